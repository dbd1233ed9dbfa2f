"""A map of classes on disk, whoever made it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat

from askearth.classes import NO_DATA, Colour, colours
from askearth.documents import Document, validate
from askearth.errors import RasterError
from askearth.legend import Label, Legend
from askearth.raster.grid import Grid
from askearth.raster.masks import read_labels
from askearth.raster.resample import footprint
from askearth.raster.source import Source

MAP_TAG = "ASKEARTH_LANDCOVER"


class MapRecord(Document):
    """What a predicted map carries in its tags."""

    format_version: int = 1
    legend: dict[int, str]
    model: dict[str, Any]
    gsd_m: PositiveFloat | None = None
    assumed_gsd: bool = False


@dataclass(frozen=True, eq=False)
class ClassMap:
    """Read as labels: positions in the legend, counted from 1, with 0 for no data."""

    source: Source
    legend: Legend
    model: dict[str, Any] | None = None
    """The name, hash, terms and limits of the model, if the map is predicted."""
    assumed_gsd: bool = False

    @property
    def grid(self) -> Grid:
        return self.source.grid

    @property
    def knows_metres(self) -> bool:
        return self.grid.has_scale and not self.assumed_gsd

    @cached_property
    def labels(self) -> dict[int, Label]:
        return dict(enumerate(self.legend.values.values(), 1))

    @property
    def colours(self) -> dict[int, Colour]:
        standard = colours({n: label.classes[0] for n, label in self.labels.items()})
        return {n: label.colour or standard[n] for n, label in self.labels.items()}

    def read(self, grid: Grid) -> NDArray[np.uint8]:
        return read_labels(self.source, self.legend, grid)

    def skim(self, grid: Grid) -> NDArray[np.uint8]:
        """Like `read`, for a coarse view. Another program's overviews may blend classes."""
        shrink = footprint(grid, self.grid).width // grid.width if self.model else 1
        return read_labels(self.source.overview(shrink), self.legend, grid)


def is_class_map(source: Source) -> bool:
    return MAP_TAG in source.tags


def open_class_map(source: Source, legend: Legend | None = None) -> ClassMap:
    """A map that askearth wrote, or any other with its `legend`."""
    if legend is not None:
        return ClassMap(_with_scale(source, legend.gsd_m), legend)
    try:
        content = json.loads(source.tags[MAP_TAG])
    except ValueError as cause:
        raise RasterError(f"The legend in {source.name} is damaged. Give --legend.") from cause
    record = validate(MapRecord, content, f"The legend in {source.name}", RasterError)
    legend = Legend.model_validate({"unlabelled": NO_DATA, "values": record.legend})
    assumed = record.assumed_gsd and not source.grid.has_scale
    return ClassMap(_with_scale(source, record.gsd_m), legend, record.model, assumed)


def _with_scale(source: Source, gsd_m: float | None) -> Source:
    if gsd_m is None or source.grid.has_scale:
        return source
    return replace(source, grid=source.grid.with_gsd(gsd_m))
