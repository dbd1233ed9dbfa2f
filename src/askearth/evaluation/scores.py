"""What `evaluate` returns."""

from dataclasses import dataclass
from typing import Any

from askearth.units import ratio

Table = dict[str, dict[str, float | None]]


@dataclass(frozen=True)
class Scores:
    """Headline figures, and tables of row name to column name to figure."""

    headline: dict[str, float | None]
    tables: dict[str, Table]

    def to_dict(self) -> dict[str, Any]:
        return {**self.headline, **self.tables}


def overlap_scores(hits: float, false: float, missed: float) -> dict[str, float | None]:
    return {
        "precision": ratio(hits, hits + false),
        "recall": ratio(hits, hits + missed),
        "f1": ratio(2 * hits, 2 * hits + false + missed),
        "iou": ratio(hits, hits + false + missed),
    }
