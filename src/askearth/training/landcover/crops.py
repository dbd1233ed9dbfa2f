"""Random training crops from several sources, at the model's resolution."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from askearth.datasets.landcover import Example
from askearth.raster.scene import as_rgb
from askearth.training.augment import Pixels, random_view, vary_appearance, warp
from askearth.training.landcover.config import LandcoverConfig
from askearth.training.loop import CACHE_BYTES, Sample, chances_of

_OUTSIDE = 255
_SKETCH_STEP = 8
_WATER_COLOURS = np.array([[165, 135, 105], [85, 115, 85], [55, 105, 135], [15, 22, 26]])


@dataclass(frozen=True)
class Loaded:
    """An example in memory, no finer than training needs."""

    pixels: Pixels
    gsd_m: float
    labels: NDArray[np.uint8]
    allowed: NDArray[np.int32]
    places: list[NDArray[np.float64]]
    """For each label that is present, a thinned list of its (x, y) positions in `pixels`."""

    def stride_of(self, layer: NDArray[np.uint8]) -> tuple[float, float]:
        """The size, in image pixels, of a pixel of another layer over the same ground."""
        return self.pixels.shape[1] / layer.shape[1], self.pixels.shape[0] / layer.shape[0]


def load(example: Example, classes: Sequence[str], finest_m: float) -> Loaded:
    scene = example.open()
    picture, valid = scene.read()
    pixels = np.ascontiguousarray(as_rgb(picture).transpose(1, 2, 0))
    labels, gsd_m = example.read_labels(scene.grid) * valid, scene.grid.gsd_m
    shrink = min(1.0, gsd_m / finest_m)
    if shrink < 1:
        smaller = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        pixels = np.asarray(smaller, np.uint8)
    sketch = labels[::_SKETCH_STEP, ::_SKETCH_STEP]
    places = [
        np.argwhere(sketch == label)[:, ::-1].astype(float) * _SKETCH_STEP * shrink
        for label in np.unique(sketch[sketch > 0])
    ]
    return Loaded(pixels, gsd_m / shrink, labels, example.allowed(classes), places)


class Crops:
    """Draws `pixels`, the `allowed` classes as bits and, with a teacher, its `hints`."""

    def __init__(self, config: LandcoverConfig, sources: list[list[Example]]) -> None:
        self.config = config
        self.examples = [example for source in sources for example in source]
        self.chances = chances_of([s.weight for s in config.sources], list(map(len, sources)))
        self.hints: list[NDArray[np.uint8]] = []
        self._cache: LRUCache[int, Loaded] = LRUCache(CACHE_BYTES, _size_in_bytes)

    def loaded(self, index: int) -> Loaded:
        if (found := self._cache.get(index)) is None:
            # A little finer than the model, so that enlarged crops keep real detail.
            found = load(self.examples[index], self.config.classes, self.config.gsd_m * 0.8)
            self._cache[index] = found
        return found

    def __call__(self, rng: np.random.Generator) -> Sample:
        sample, outside = self._crop(rng)
        # Another image fills what a small one leaves empty, so that no computation is wasted.
        if outside.mean() > 0.1:
            other, _ = self._crop(rng)
            stride = self.config.label_stride
            for key, layer in sample.items():
                where = outside.repeat(stride, 0).repeat(stride, 1) if key == "pixels" else outside
                np.copyto(layer, other[key], where=where[..., None] if layer.ndim == 3 else where)
        return {k: v.transpose(2, 0, 1) if v.ndim == 3 else v for k, v in sample.items()}

    def _crop(self, rng: np.random.Generator) -> tuple[Sample, NDArray[np.bool_]]:
        config = self.config
        index = int(rng.choice(len(self.chances), p=self.chances))
        item = self.loaded(index)
        focus = None
        if item.places and rng.random() < config.balance:
            focus = rng.choice(item.places[rng.integers(len(item.places))])
        zoom = item.gsd_m / config.gsd_m
        view = random_view(rng, config.augmentation, item.pixels.shape, config.crop, zoom, focus)

        def coarse(layer: NDArray[np.uint8], outside: int | None = None) -> NDArray[np.uint8]:
            return warp(
                layer,
                view,
                config.crop // config.label_stride,
                labels=outside is not None,
                stride=config.label_stride,
                source_stride=item.stride_of(layer),
                outside=outside,
            )

        labels = coarse(item.labels, _OUTSIDE)
        outside = labels == _OUTSIDE
        pixels = warp(item.pixels, view, config.crop)
        allowed = item.allowed[np.where(outside, 0, labels)]
        if "water" in config.classes and rng.random() < config.recolour_water:
            pixels = _recolour(rng, pixels, allowed == 1 << config.classes.index("water"))
        sample = {"pixels": vary_appearance(rng, pixels, config.augmentation), "allowed": allowed}
        if self.hints:
            sample["hints"] = coarse(self.hints[index])
        return sample, outside


def _recolour(rng: np.random.Generator, pixels: Pixels, water: NDArray[np.bool_]) -> Pixels:
    """Give water a colour between muddy, green, blue and black, and keep its texture."""
    if not water.any():
        return pixels
    share = cv2.resize(cv2.blur(water.astype(np.float32), (3, 3)), pixels.shape[1::-1])[..., None]
    present = (pixels * share).sum((0, 1)) / share.sum()
    wanted = rng.dirichlet([0.35] * len(_WATER_COLOURS)) @ _WATER_COLOURS
    return np.asarray((pixels + share * (wanted - present)).clip(0, 255), np.uint8)


def _size_in_bytes(item: Loaded) -> int:
    return min(CACHE_BYTES, item.pixels.nbytes + item.labels.nbytes)
