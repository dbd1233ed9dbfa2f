"""Summaries in words, for the terminal, the report and the page alike."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from askearth import units
from askearth.report import Report

Summary = Mapping[str, Any]
Rows = list[list[str]]

KEYWORDS_ARE = "Keywords (context from the literature, not the cause)"


def amount(findings: Summary, name: str) -> str:
    """The `changed` or `unobserved` ground of a change summary, or of one of its rows."""
    share, m2 = findings[f"{name}_percent"], findings[f"{name}_m2"]
    if share is None:
        return "unknown"
    return units.percent(share) if m2 is None else f"{units.hectares(m2)} ({units.percent(share)})"


def cover_rows(classes: Summary) -> Rows:
    return [
        [name, units.percent(cover["share_percent"])]
        + ([] if cover["area_m2"] is None else [units.area(cover["area_m2"])])
        for name, cover in classes.items()
    ]


def change_rows(summary: Summary) -> Rows:
    rows = [[summary["change"], amount(summary, "changed")], ["patches", f"{summary['patches']:,}"]]
    if summary["forest_before_m2"] is not None:
        rows.append(["forest at the first date", units.hectares(summary["forest_before_m2"])])
    rows.append(["not observed", amount(summary, "unobserved")])
    if shift := summary["shift"]:
        rows.append(["shift corrected", f"{shift['columns_px']:g}, {shift['rows_px']:g} px"])
    if (share := (summary["ndvi_check"] or {}).get("share_of_loss_with_drop")) is not None:
        rows.append(["loss where NDVI also fell", units.percent(100 * share)])
    return rows


def change_by_polygon(summary: Summary) -> Rows:
    """With a heading row."""
    rows = [[str(r["id"]), amount(r, "changed"), amount(r, "unobserved")] for r in summary["rows"]]
    return [["polygon", summary["change"], "not observed"], *rows]


def citation(paper: Summary) -> str:
    return f"{paper['title']} ({paper['year'] or 'no year'}) {paper['doi'] or ''}".rstrip()


def _how_sure(record: Summary) -> str:
    """A clause on the range or the confidence of an answer, if it has either."""
    if "confidence" in record:
        return f", with {100 * record['confidence']:.0f}% confidence"
    if "range" not in record:
        return ""
    as_text = {"m": units.length, "m²": units.area, "percent": units.percent}
    return ", with a 90% range of {} to {}".format(
        *map(as_text.get(record["unit"], "{:,}".format), record["range"])
    )


def how_answered(record: Summary) -> str:
    how = f"{record['method'].capitalize()}{_how_sure(record)}"
    return f"{how}. Understood as: {record['understood']}"


def title_of(kind: str, *names: str | None) -> str:
    """Without folders, since a report is made to be passed on."""
    return f"{kind}: {' to '.join(Path(name or 'array').name for name in names)}"


def add_notes(report: Report, notes: Iterable[str], *names: str | None) -> None:
    for note in notes:
        for name in filter(None, names):
            note = note.replace(name, Path(name).name)
        report.text(note, faint=True)


def add_cover(report: Report, summary: Summary, preview: Path) -> None:
    report.picture(preview, "The image beside its land cover")
    report.table(cover_rows(summary["classes"]))
    if rows := summary.get("rows"):
        report.heading("By polygon")
        cells = (
            [
                row["id"],
                f"{row['observed_percent']:g}%",
                *(c[-1] for c in cover_rows(row["classes"])),
            ]
            for row in rows
        )
        report.table(cells, ["polygon", "observed", *summary["classes"]])


def add_change(report: Report, summary: Summary, preview: Path) -> None:
    report.picture(preview, "Before, after and change")
    report.table(change_rows(summary))
    if summary["rows"]:
        head, *rows = change_by_polygon(summary)
        report.table(rows, head)
    if words := summary["keywords"]:
        report.heading(KEYWORDS_ARE)
        report.text(", ".join(word["keyword"] for word in words))
        cited = [[w["keyword"], citation(paper)] for w in words for paper in w["papers"]]
        report.table(cited, ["keyword", "paper"] if cited else [])


def add_answer(report: Report, record: Summary, folder: Path | None = None) -> None:
    report.heading(record["question"])
    report.text(record["answer"])
    report.text("Refused." if record["method"] == "refused" else how_answered(record), faint=True)
    if rows := record.get("rows"):
        cells = ([row["id"], f"{row['observed_percent']:g}%", row["answer"]] for row in rows)
        report.table(cells, ["polygon", "observed", "answer"])
    if folder and "picture" in record:
        report.picture(folder / record["picture"], "The evidence, marked on the image")
    if folder and "attention" in record:
        report.picture(folder / record["attention"], "Where the question's words attend")
