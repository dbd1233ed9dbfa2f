"""Results as text for people."""

from collections.abc import Iterable

from askearth import units
from askearth.api.ask import Answer
from askearth.api.change import KEYWORDS_ARE, Change, describe
from askearth.api.segment import Segmentation
from askearth.changes.codes import CHANGED, NOT_OBSERVED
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
    rows = [
        [
            name,
            units.percent(cover.share_percent),
            *([] if cover.area_m2 is None else [units.area(cover.area_m2)]),
        ]
        for name, cover in result.classes.items()
    ]
    return f"{table(rows)}\nWrote {result.path}, with preview.png and summary.json beside it."


def answer(item: Answer) -> str:
    lines = [item.question, f"  {'Refused. ' * (item.method == 'refused')}{item.answer}"]
    lines += [
        f"    {row['id']} ({row['observed_percent']:g}% observed): {row['answer']}"
        for row in item.rows or ()
    ]
    if item.method != "refused":
        lines.append(f"  [{item.method}; understood as: {item.understood}]")
    return "\n".join(lines)


def change(result: Change) -> str:
    summary = result.summary
    amounts = describe(summary)
    rows = [[summary["change"], amounts[CHANGED]], ["patches", f"{len(result.patches):,}"]]
    if result.changed_percent is None:
        rows = [[summary["change"], "unknown"]]
    if result.forest_before_m2 is not None:
        rows.append(["forest at the first date", units.hectares(result.forest_before_m2)])
    rows.append(["not observed", amounts[NOT_OBSERVED]])
    if shift := summary["shift"]:
        rows.append(["shift corrected", f"{shift['columns_px']:g}, {shift['rows_px']:g} px"])
    if (share := (summary["ndvi_check"] or {}).get("share_of_loss_with_drop")) is not None:
        rows.append(["loss where NDVI also fell", units.percent(100 * share)])
    lines = [table(rows)]
    if summary["rows"]:
        head = ["polygon", summary["change"], "not observed"]
        lines.append(
            table([head, *([row["id"], *describe(row).values()] for row in summary["rows"])])
        )
    lines += [f"{KEYWORDS_ARE}:"] * bool(result.keywords)
    if any(word.papers for word in result.keywords):
        for word in result.keywords:
            lines.append(f"  {word.keyword}")
            lines += [
                f"    {p.title} ({p.year or 'no year'}) {p.doi or ''}".rstrip() for p in word.papers
            ]
    elif result.keywords:
        lines.append(f"  {', '.join(word.keyword for word in result.keywords)}")
    return "\n".join(
        [*lines, f"Wrote {result.path}, with patches.gpkg, preview.png and summary.json."]
    )


def scores(result: Scores) -> str:
    parts = [table(result.headline.items())]
    for title, rows in result.tables.items():
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        body = ([name, *map(row.get, columns)] for name, row in rows.items())
        parts.append(table([[title.replace("_", " "), *columns], *body]))
    return "\n\n".join(parts)
