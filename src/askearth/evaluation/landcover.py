"""Intersection over union, where a label decides a class."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from askearth.datasets.landcover import Example
from askearth.evaluation.scores import Scores, overlap_scores
from askearth.landcover.mapping import Mapper
from askearth.models.folder import Model
from askearth.raster.tiling import run_tiles
from askearth.units import ratio


def count_outcomes(
    confusion: NDArray[np.int64], may_be: Sequence[Sequence[str]], classes: Mapping[int, str]
) -> NDArray[np.int64]:
    """Hits, false alarms and misses by class, from pixel counts by label and predicted value.

    A pixel is positive if the class is its only choice, and negative if it is not a choice.
    """
    outcomes = []
    for value, name in classes.items():
        positive = confusion[[list(choices) == [name] for choices in may_be]]
        negative = confusion[[name not in choices for choices in may_be]]
        hits = positive[:, value].sum()
        outcomes.append([hits, negative[:, value].sum(), positive[:, 1:].sum() - hits])
    return np.array(outcomes)


def _score_image(model: Model, example: Example) -> NDArray[np.int64]:
    mapper = Mapper.prepare(example.open(), model, native=True)
    labels = example.read_labels(mapper.grid)
    counts = np.zeros(256 * 256, np.int64)
    for window, values in mapper.tiles():
        joint = labels[window.toslices()].astype(np.uint16) << 8 | values
        counts += np.bincount(joint.ravel(), minlength=counts.size)
    may_be = [label.classes for label in example.legend.values.values()]
    return count_outcomes(counts.reshape(256, 256)[1 : len(may_be) + 1], may_be, model.card.classes)


def score_landcover(model: Model, sources: Mapping[str, list[Example]]) -> Scores:
    """Pixels are pooled over every source, at the masks' own resolution."""
    names = list(model.card.classes.values())
    outcomes = {source: np.zeros((len(names), 3), np.int64) for source in sources}
    work = [(source, example) for source, examples in sources.items() for example in examples]
    for (source, _), counts in run_tiles(lambda w: _score_image(model, w[1]), work, "Scoring"):
        outcomes[source] += counts

    def by_class(counts: NDArray[np.int64]) -> dict[str, dict[str, float | None]]:
        rows = zip(names, counts, strict=True)
        return {name: overlap_scores(*row) for name, row in rows if row[0] + row[2]}

    pooled = by_class(np.sum(list(outcomes.values()), 0))
    averaged = [
        row["iou"] or 0.0 for n, row in pooled.items() if n in (model.card.scored_classes or names)
    ]
    by_source = {
        source: {name: row["iou"] for name, row in by_class(counts).items()}
        for source, counts in outcomes.items()
    }
    return Scores(
        {"miou": ratio(sum(averaged), len(averaged)), "images": len(work)},
        {"classes": pooled, "iou_by_source": by_source},
    )
