"""Putting questions to a model's head, window by window."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from askearth.documents import validate
from askearth.errors import ModelError
from askearth.learned.phrasebook import Phrasebook
from askearth.learned.views import Batch, Resized, Sliding
from askearth.models.card import LOOK_FILE, PHRASEBOOK_FILE, REPLY_FILE, AnswerHead
from askearth.models.folder import Model
from askearth.models.tokens import Tokens
from askearth.raster.grid import Grid
from askearth.raster.scene import Scene
from askearth.raster.tiling import cores, run_tiles, workers_for
from askearth.raster.vectors import move

Floats = NDArray[Any]

_KEPT_BYTES = 64 * 2**20
_IMPOSSIBLE = -1e4
_FULL_ENOUGH = 0.6
"""A window counts if it shows this share of the ground that the fullest one shows."""


@dataclass(frozen=True)
class Replies:
    """What each window says to one question."""

    boxes: Floats
    logits: Floats
    batches: list[tuple[Batch, int]]
    """Where each window came from."""

    @classmethod
    def join(cls, parts: list["Replies"]) -> "Replies":
        return cls(
            np.concatenate([part.boxes for part in parts]),
            np.concatenate([part.logits for part in parts]),
            [origin for part in parts for origin in part.batches],
        )


@lru_cache(maxsize=4)
def phrasebook_of(model: Model) -> Phrasebook:
    content = json.loads(model.read(PHRASEBOOK_FILE))
    return validate(Phrasebook, content, model.folder / PHRASEBOOK_FILE, ModelError)


class Looker:
    """One scene and one model. What does not depend on the question is kept, within a bound.

    `tokens` are those from mapping. With `whole`, an image is one window whatever its size.
    """

    def __init__(
        self, model: Model, scene: Scene, tokens: Tokens | None = None, *, whole: bool = False
    ) -> None:
        assert model.card.answers is not None
        self.model, self.scene = model, scene
        self.head: AnswerHead = model.card.answers
        side, span_m = self.head.window, None if whole else self.head.span_m
        self.viewer = Sliding(tokens, side) if tokens else Resized(scene, model, side, span_m)
        self._batches: dict[Any, list[Batch]] = {}
        self._sights: dict[int, tuple[Floats, Floats]] = {}
        self._kept_bytes = 0

    @property
    def phrasebook(self) -> Phrasebook:
        return phrasebook_of(self.model)

    def _sight(self, batch: Batch, threads: int) -> tuple[Floats, Floats]:
        if (found := self._sights.get(id(batch))) is None:
            cells = batch.read().astype(np.float32)
            tokens, seen = (np.ascontiguousarray(v) for v in (cells[..., :-1], cells[..., -1]))
            found = self.model.run_graph(LOOK_FILE, threads, tokens=tokens, seen=seen)[0], seen
            if self._kept_bytes < _KEPT_BYTES:
                self._sights[id(batch)] = found
                self._kept_bytes += found[0].nbytes
        return found

    def _reply(self, wording: str, sight: Floats, seen: Floats, threads: int = 0) -> list[Floats]:
        words = self.phrasebook.encode(wording)[None]
        return self.model.run_graph(REPLY_FILE, threads, sight=sight, seen=seen, words=words)

    def replies(self, wording: str, shape: Any = None, grid: Grid | None = None) -> Replies:
        """For the whole scene, or for a `shape` in the pixels of `grid`."""
        if shape not in self._batches:
            area = None
            if grid is not None:
                placed = move(shape, lambda points: grid.to_grid(points, self.viewer.grid))
                area = shapely.intersection(shapely.make_valid(placed), self.viewer.extent)
            self._batches[shape] = self.viewer.batches(area) if area is None or area.area else []
        batches = self._batches[shape]
        if not batches:
            return Replies(np.empty((0, 4)), np.empty((0, len(self.head.answers))), [])
        threads = cores() // workers_for(len(batches))

        def ask(batch: Batch) -> tuple[Floats, Floats]:
            sight, seen = self._sight(batch, threads)
            return self._reply(wording, sight, seen, threads)[0], seen.sum((1, 2))

        results = [result for _, result in run_tiles(ask, batches, "Looking")]
        logits, shown = (np.concatenate(values) for values in zip(*results, strict=True))
        if possible := self.phrasebook.answers_to(wording):
            logits[:, [answer not in possible for answer in self.head.answers]] = _IMPOSSIBLE
        kept = np.flatnonzero(shown >= max(1, _FULL_ENOUGH * shown.max()))
        origins = [(batch, n) for batch in batches for n in range(len(batch.boxes))]
        boxes = np.concatenate([batch.boxes for batch in batches])
        return Replies(boxes[kept], logits[kept], [origins[n] for n in kept])

    def attention(self, wording: str, batch: Batch, index: int) -> Floats:
        """Where the question's key words attend in one window: layers x rows x columns."""
        sight, seen = (values[[index]] for values in self._sight(batch, 0))
        keys = self.phrasebook.key_words(wording)
        attention = self._reply(wording, sight, seen)[1][0]
        return attention[:, keys if keys.any() else [0]].mean(1).reshape(-1, *seen.shape[1:])
