"""Training samples for answers: an `image`, windows on its tokens, and questions to each.

`corners` is each window's first column and row, and `seen` which of its tokens count. `words` and
`truth` are windows x questions, with a `truth` of -1 where there is no question.
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from askearth.datasets.questions import Question, QuestionSet, Reply
from askearth.datasets.scenes import SceneQuestions
from askearth.errors import ConfigError
from askearth.learned.phrasebook import Phrasebook
from askearth.models.dense import working_grid
from askearth.models.tokens import TOKEN_PX
from askearth.raster.scene import as_rgb, open_scene
from askearth.training.answers.config import AnswerSettings
from askearth.training.augment import Pixels, random_view, vary_appearance, warp
from askearth.training.landcover.crops import Crops
from askearth.training.loop import CACHE_BYTES, Sample

_SIDED = re.compile(r"\b(left|right|top|bottom|above|below|north|south|east|west)", re.I)


class _Pictures:
    """Images resized to a square of `side`, or else to `gsd_m` from `given_m`."""

    def __init__(
        self, side: int | None = None, given_m: float | None = None, gsd_m: float | None = None
    ) -> None:
        self.side, self.given_m, self.gsd_m = side, given_m, gsd_m
        self._cache: LRUCache[Path, Pixels] = LRUCache(CACHE_BYTES, lambda pixels: pixels.nbytes)

    def __getitem__(self, path: Path) -> Pixels:
        if (found := self._cache.get(path)) is None:
            scene = open_scene(path, self.given_m)
            grid = working_grid(scene.grid, self.gsd_m)
            pixels, _ = scene.read(grid.resized(self.side, self.side) if self.side else grid)
            found = self._cache[path] = np.ascontiguousarray(as_rgb(pixels).transpose(1, 2, 0))
        return found


class SetDraws:
    """Whole images of a question set. Every question is as likely as any other."""

    def __init__(
        self, data: QuestionSet, settings: AnswerSettings, pieces: list[str] | None
    ) -> None:
        self.settings, self.window = settings, settings.image_px // TOKEN_PX
        self.questions = [q for q in data.questions("train") if q.answer is not None]
        self.book = Phrasebook.of((q.text for q in self.questions), pieces)
        self.answers: list[Reply] = data.answers()
        self.amounts = len(data.scale())
        self._numbers = {answer: n for n, answer in enumerate(self.answers)}
        counts = Counter(q.answer for q in self.questions)
        self.frequencies = [counts[answer] for answer in self.answers]
        self._about: dict[Path, list[Question]] = {}
        for question in self.questions:
            self._about.setdefault(question.image, []).append(question)
        if missing := [image for image in self._about if not image.is_file()]:
            raise ConfigError(
                f"{missing[0]} and {len(missing) - 1:,} more of the images that the questions "
                "name are missing. Unpack the whole data set."
            )
        grid = open_scene(self.questions[0].image).grid
        self.span_m: float | None = round(
            (settings.gsd_m or data.gsd_m) * (grid.width * grid.height) ** 0.5, 1
        )
        self._pictures = _Pictures(settings.image_px)

    def __call__(self, rng: np.random.Generator) -> Sample:
        first = self.questions[rng.integers(len(self.questions))]
        about, changes = self._about[first.image], self.settings.augmentation
        asked = [
            first,
            *(about[n] for n in rng.integers(len(about), size=self.settings.per_image - 1)),
        ]
        if any(_SIDED.search(question.text) for question in asked):
            changes = changes.model_copy(update={"flip": False, "rotate": "none"})
        pixels = self._pictures[first.image]
        view = random_view(rng, changes, pixels.shape, len(pixels))
        image = vary_appearance(rng, warp(pixels, view, len(pixels)), changes)
        return {
            "image": image.transpose(2, 0, 1),
            "corners": np.zeros((1, 2), np.int64),
            "seen": np.ones((1, self.window, self.window), np.float32),
            "words": np.array([[self.book.encode(question.text) for question in asked]]),
            "truth": np.array([[self._numbers[question.answer or 0] for question in asked]]),
        }


class SceneDraws:
    """Four labelled images side by side, since in a large scene a window has neighbours."""

    _WINDOWS, _QUESTIONS = 6, 16
    _REPEATS = 4
    """How often, at most, a topic is asked of its rarest answer, so that all weigh the same."""
    _ENOUGH = 0.6
    """The share of a window that must agree on an answer."""
    _FROM_ELSEWHERE = 0.15
    """Without other sources, any unfamiliar ground is taken for the most varied thing."""

    def __init__(
        self, root: Path, scenes: SceneQuestions, settings: AnswerSettings,
        pieces: list[str] | None, crops: Crops,
    ) -> None:  # fmt: skip
        self._crops, self._rare = crops, [n for n, thing in enumerate(scenes.things) if thing.rare]
        self.changes, self.window = settings.augmentation, settings.image_px // TOKEN_PX
        self.topics, self.images = scenes.topics, scenes.images(root / "train")
        self.book = Phrasebook.of((text for t in self.topics for text in t.wordings), pieces)
        self._words = [[self.book.encode(text) for text in t.wordings] for t in self.topics]
        self._tally = [Counter(t.answer(folder) for _, folder in self.images) for t in self.topics]
        counts = sum(self._tally, Counter[str | None]())
        self.answers: list[Reply] = sorted(answer for answer in counts if answer)
        self.frequencies = [counts[str(answer)] for answer in self.answers]
        self.amounts, self.span_m = 0, None
        self._pictures = _Pictures(None, scenes.gsd_m, crops.config.gsd_m)

    def _pick(self, rng: np.random.Generator) -> tuple[Pixels, float, str]:
        """An image, its zoom, and its folder, which is empty if it is from another source."""
        crops = self._crops
        if self._rare and rng.random() < self._FROM_ELSEWHERE:
            index = int(rng.choice(len(crops.chances), p=crops.chances))
            if crops.examples[index].mask:
                return (
                    crops.loaded(index).pixels,
                    crops.loaded(index).gsd_m / crops.config.gsd_m,
                    "",
                )
        path, folder = self.images[rng.integers(len(self.images))]
        return self._pictures[path], 1.0, folder

    def _collage(self, rng: np.random.Generator) -> tuple[Pixels, NDArray[np.intp], list[str]]:
        """The picture, which image each quarter of a token shows, and each image's folder."""
        side, fine = 2 * self.window * TOKEN_PX, TOKEN_PX // 4
        image, owner = np.empty((side, side, 3), np.uint8), np.empty((side // fine,) * 2, np.intp)
        x, y = (side * rng.uniform(0.4, 0.6, 2) // fine).astype(int) * fine
        folders: list[str] = []
        for rows in (slice(0, y), slice(y, side)):
            for columns in (slice(0, x), slice(x, side)):
                (pixels, zoom, folder), (height, width) = (
                    self._pick(rng),
                    image[rows, columns].shape[:2],
                )
                size = max(height, width)
                view = random_view(rng, self.changes, pixels.shape, size, zoom)
                part = vary_appearance(rng, warp(pixels, view, size), self.changes)
                image[rows, columns] = part[(size - height) // 2 :, (size - width) // 2 :][
                    :height, :width
                ]
                owner[rows.start // fine :, columns.start // fine :] = len(folders)
                folders.append(folder)
        return image, owner, folders

    def _questions(self, rng: np.random.Generator, shares: Counter[str]) -> list[tuple[int, str]]:
        """Topics, each with its answer for a window that these folders share."""
        found = []
        for index, topic in enumerate(self.topics):
            votes = Counter[str | None]()
            for folder, share in shares.items():
                sure = folder not in topic.unsure if folder else index in self._rare
                votes[topic.answer(folder) if sure else None] += share
            ((answer, share),) = votes.most_common(1)
            if answer and share >= self._ENOUGH:
                counts = self._tally[index]
                times = (
                    min(self._REPEATS * min(counts.values()), max(counts.values())) / counts[answer]
                )
                found += [(index, answer)] * int(times + rng.random())
        return [found[n] for n in rng.permutation(len(found))[: self._QUESTIONS]]

    def __call__(self, rng: np.random.Generator) -> Sample:
        image, owner, folders = self._collage(rng)
        side = self.window
        corners = rng.integers(side + 1, size=(self._WINDOWS, 2))
        corners[:4] = np.abs(
            np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * side - (rng.random((4, 2)) < 0.25)
        )
        seen = np.ones((self._WINDOWS, side, side), np.float32)
        words = np.zeros((self._WINDOWS, self._QUESTIONS, self.book.length), np.int64)
        truth = np.full(words.shape[:2], -1)
        for index, (x, y) in enumerate(corners):
            if rng.random() < 0.2:  # The edge of a scene or of a polygon.
                for view in (seen[index], seen[index].T):
                    view[:: rng.choice([1, -1])][: rng.integers(side // 2 + 1)] = 0
            under = owner[4 * y : 4 * (y + side), 4 * x : 4 * (x + side)]
            under = under[np.kron(seen[index], np.ones((4, 4))) > 0]
            shares = Counter[str]()
            for folder, count in zip(folders, np.bincount(under, minlength=4), strict=True):
                shares[folder] += count / under.size
            for slot, (topic, answer) in enumerate(self._questions(rng, shares)):
                words[index, slot] = self._words[topic][rng.integers(len(self._words[topic]))]
                truth[index, slot] = self.answers.index(answer)
        sample = {"corners": corners, "seen": seen, "words": words, "truth": truth}
        return sample | {"image": image.transpose(2, 0, 1)}
