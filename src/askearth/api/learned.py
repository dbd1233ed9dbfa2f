"""A learned answer, for a scene or for each of its polygons."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from PIL import Image

from askearth import units
from askearth.api.answer import Answer
from askearth.learned.looker import Looker, Replies
from askearth.learned.picture import draw_attention
from askearth.learned.verdict import decide
from askearth.objects.collection import Objects
from askearth.objects.survey import Survey
from askearth.questions.query import RefusalError
from askearth.raster.vectors import move

_MOST_ENLARGED = 4
UNSEEN = "None of it was observed."


def learned_answer(looker: Looker, survey: Survey, question: str, wording: str) -> Answer:
    """`wording` is `question` as the model knows it."""
    zones, head = survey.zones, looker.head
    grid = looker.scene.grid
    side_m = grid.gsd_m * (grid.width * grid.height) ** 0.5
    if head.span_m and grid.has_scale and side_m < head.span_m / _MOST_ENLARGED:
        raise RefusalError(
            f"The scene is about {units.length(side_m)} across, and the model learned from images "
            f"of {units.length(head.span_m)}."
        )
    parts = [looker.replies(wording, shape, zones.grid) for shape in zones.shapes] if zones else []
    replies = Replies.join(parts) if zones else looker.replies(wording)
    if not len(replies.logits):
        raise RefusalError("Too little of the ground was observed to judge its look.")
    verdict = decide(head, wording, replies)

    def row(index: int, own: Replies) -> dict[str, Any]:
        assert zones is not None
        known = zones.row(index, survey.totals().by_zone[index][1:].sum())
        if not len(own.logits):
            return known | {"value": None, "answer": UNSEEN}
        found = decide(head, wording, own)
        return known | {
            "value": found.value,
            "answer": found.sentence,
            "confidence": found.confidence,
        }

    rows = tuple(row(index, own) for index, own in enumerate(parts)) or None
    if rows and verdict.value is False and (yes := [r for r in rows if r["value"] is True]):
        # The polygons together must not deny what one of them shows.
        best = max(yes, key=lambda row: row["confidence"])
        replies = Replies.join([own for own, r in zip(parts, rows, strict=True) if r in yes])
        verdict = replace(decide(head, wording, replies), confidence=best["confidence"])
        verdict = replace(
            verdict, sentence=f"Yes. It shows in {len(yes):,} of {len(rows):,} polygons."
        )

    def evidence() -> Objects:
        viewer, grid = looker.viewer, survey.grid
        boxes = shapely.intersection(shapely.box(*replies.boxes[verdict.windows].T), viewer.extent)
        return survey.numbered(
            np.asarray(move(boxes, lambda xy: grid.to_ground(viewer.grid.to_grid(xy, grid))))
        )

    def attention() -> Image.Image:
        class_map = survey.map if looker.model.card.classes else None
        notes = [wording, verdict.sentence]
        return draw_attention(looker, class_map, wording, replies, verdict.clearest, notes)

    return Answer(
        question, verdict.sentence, verdict.value, None, "learned", wording, rows=rows,
        find_evidence=evidence, confidence=verdict.confidence, draw_attention=attention,
    )  # fmt: skip
