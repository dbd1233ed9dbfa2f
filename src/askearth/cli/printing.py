"""Results as text for people."""

from collections.abc import Iterable

from askearth.api import telling
from askearth.api.answer import Answer
from askearth.api.change import Change
from askearth.api.common import MapResult
from askearth.api.segment import Segmentation
from askearth.evaluation.scores import Scores


def table(rows: Iterable[Iterable[object]]) -> str:
    """Columns, with the first aligned left and the others right."""
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  " + "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in cells
    )


def segmentation(result: Segmentation) -> str:
    return f"{table(telling.cover_rows(result.summary['classes']))}\n{_wrote(result)}"


def _wrote(result: MapResult) -> str:
    return f"Wrote {result.path}. See preview.png or report.html beside it."


def answer(item: Answer) -> str:
    lines = [item.question, f"  {'Refused. ' * (item.method == 'refused')}{item.answer}"]
    lines += [
        f"    {row['id']} ({row['observed_percent']:g}% observed): {row['answer']}"
        for row in item.rows or ()
    ]
    if item.method != "refused":
        lines.append(f"  ({telling.how_answered(item.to_dict())})")
    return "\n".join(lines)


def change(result: Change) -> str:
    summary = result.summary
    lines = [table(telling.change_rows(summary))]
    if summary["rows"]:
        lines.append(table(telling.change_by_polygon(summary)))
    if words := summary["keywords"]:
        lines += [f"{telling.KEYWORDS_ARE}:", f"  {', '.join(w['keyword'] for w in words)}"]
        lines += [f"  {w['keyword']}: {telling.citation(p)}" for w in words for p in w["papers"]]
    return "\n".join([*lines, _wrote(result)])


def scores(result: Scores) -> str:
    parts = [table(result.headline.items())]
    for title, rows in result.tables.items():
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        body = ([name, *map(row.get, columns)] for name, row in rows.items())
        parts.append(table([[title.replace("_", " "), *columns], *body]))
    return "\n\n".join(parts)
