"""From an image to its land cover, tile by tile."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio import features
from rasterio.windows import Window

from askearth.classes import NO_DATA, colours
from askearth.errors import RasterError
from askearth.landcover.classmap import MAP_TAG, MapRecord
from askearth.models import dense
from askearth.models.blending import Blender
from askearth.models.folder import Model
from askearth.raster import windows
from askearth.raster.grid import Grid
from askearth.raster.scene import Scene, as_rgb
from askearth.raster.tiling import cores, run_tiles, workers_for
from askearth.raster.writing import map_writer
from askearth.raster.zones import Totals, Zones

FINEST_OUTPUT_M = 0.25
SPECK_M2 = 10.0
"""A smaller patch of any class joins its largest neighbour."""


@dataclass(frozen=True)
class Mapper:
    """A scene and a model that suit each other."""

    scene: Scene
    model: Model
    grid: Grid
    """The map's grid."""
    assumed_gsd: bool

    @classmethod
    def prepare(cls, scene: Scene, model: Model, native: bool = False) -> "Mapper":
        dense.check_resolution(
            model.card,
            scene.grid,
            scene.name,
            "Use aerial imagery of about 0.5 m, a --model trained for this resolution, "
            "`askearth change` for satellite pairs, or `askearth ask --legend` for a class map.",
        )
        assumed = not scene.grid.has_scale
        if assumed:
            scene = scene.with_gsd(model.card.gsd_m or 1.0)
        factor = 1 if native else math.ceil(FINEST_OUTPUT_M / scene.grid.gsd_m - 0.01)
        return cls(scene, model, scene.grid.coarsened(max(1, factor)), assumed)

    def notes(self) -> list[str]:
        scene = self.scene
        notes = [scene.roles.note] if scene.roles.note else []
        if self.assumed_gsd:
            notes.append(
                f"{scene.name} has no georeferencing, so the model's own {scene.grid.gsd_m:g} m a "
                "pixel is assumed. Give --gsd for a better map and for answers in metres."
            )
        if len(scene.fill) == 1:
            notes.append(f"{scene.name} is grey. The model learned from colour and will do worse.")
        return notes

    def tiles(self, zones: Zones | None = None) -> Iterator[tuple[Window, NDArray[np.uint8]]]:
        """The map, a window at a time. Windows outside `zones` are left out."""
        working = dense.working_grid(self.scene.grid, self.model.card.gsd_m)
        side = dense.tile_side(self.grid, working)
        tiles = windows.split(self.grid.window, side)
        tiles = [tile for tile in tiles if not zones or len(zones.touching(tile))]
        blender = Blender(self.grid, working, tiles, side)
        threads = cores() // workers_for(len(tiles))
        return run_tiles(lambda tile: self._map(tile, blender, threads), tiles, "Mapping")

    def _map(self, window: Window, blender: Blender, threads: int) -> NDArray[np.uint8]:
        tile, context = self.grid.part(window), blender.working.part(blender.context(window))
        has_gaps = True

        def predict() -> dense.Prediction | None:
            nonlocal has_gaps
            pixels, valid = self.scene.read(context)
            if not valid.any():
                return None
            if has_gaps := not valid.all():
                pixels = dense.mirror_into_gaps(pixels, valid)
            return dense.predict(self.model, as_rgb(pixels), context, threads)

        prediction = blender.blend(window, predict)
        if prediction is None:
            return np.full((tile.height, tile.width), NO_DATA, np.uint8)
        best = dense.best_class(prediction.logits)
        cell_m = (self.model.card.gsd_m or context.gsd_m) * prediction.stride
        if 1 < (speck := round(SPECK_M2 / cell_m**2)) < best.size:
            best = features.sieve(best, speck)
        codes = np.array(list(self.model.card.classes), np.uint8)
        classes = codes.take(dense.classes_on(tile, prediction, best))
        return classes * self.scene.read(tile)[1] if has_gaps else classes

    def write(self, path: Path, zones: Zones | None = None) -> Totals:
        """Write the map, blank outside `zones`, and return the area of each class."""
        classes = self.model.card.classes
        record = MapRecord(
            legend=classes,
            model=self.model.provenance(),
            gsd_m=None if self.grid.on_earth else self.grid.gsd_m,
            assumed_gsd=self.assumed_gsd,
        )
        tags = {MAP_TAG: record.model_dump_json()}
        tags |= {f"CLASS_{code}": name for code, name in classes.items()}
        totals = Totals(self.grid, zones)
        with map_writer(path, self.grid, NO_DATA, colours(classes), tags) as dataset:
            for window, values in self.tiles(zones):
                totals.add(values, window)
                dataset.write(values * zones.cover(window) if zones else values, 1, window=window)
            if not totals.overall[1:].any():
                raise RasterError(
                    f"{self.scene.name} shows no ground{' inside the polygons' * bool(zones)}: "
                    "every pixel is no-data or blank. Check the image and its no-data value."
                )
        return totals
