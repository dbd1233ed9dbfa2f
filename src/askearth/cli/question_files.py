"""Questions from a file, and answers to a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path

from askearth.api.ask import Answer
from askearth.errors import ConfigError
from askearth.staging import staged

_COLUMNS = (
    "question",
    "polygon",
    "answer",
    "value",
    "unit",
    "method",
    "understood",
    "observed_percent",
)


def read_questions(path: Path) -> list[str]:
    """One question a line, or the `question` column of a CSV file."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as cause:
        raise ConfigError(f"{path}: {cause.strerror}. Check the path.") from cause
    except UnicodeError as cause:
        raise ConfigError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from cause
    if "\0" in text:
        raise ConfigError(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    lines = _column(text) if path.suffix.lower() in (".csv", ".tsv") else text.splitlines()
    questions = [
        line.strip() for line in lines if line.strip() and not line.lstrip().startswith("#")
    ]
    if not questions:
        raise ConfigError(f"{path} holds no questions. Put one on each line.")
    return questions


def _column(text: str) -> list[str]:
    for delimiter in ",;\t":
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter))
        for start, row in enumerate(rows):
            names = [cell.strip().lower().removesuffix("s") for cell in row]
            if "question" in names:
                column = names.index("question")
                return [row[column] for row in rows[start + 1 :] if len(row) > column]
    return [",".join(row).strip(",;\t") for row in csv.reader(io.StringIO(text))]


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run text that starts like a formula.
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def write_csv(path: Path, answers: Iterable[Answer], inputs: Iterable[Path]) -> None:
    """A row for each answer, followed by one for each of its polygons."""
    with (
        staged(path.parent, inputs) as stage,
        (stage / path.name).open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.DictWriter(file, _COLUMNS, extrasaction="ignore")
        writer.writeheader()
        for item in answers:
            whole = item.to_dict()
            for row in (whole, *(whole | row | {"polygon": row["id"]} for row in item.rows or ())):
                writer.writerow({key: _cell(value) for key, value in row.items()})
