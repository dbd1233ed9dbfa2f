"""Adapting a model that has never seen Dubai to one image of it.

    python benchmarks/adapting.py DATA SCRATCH MODEL [MINUTES]

MODEL is the `shipped` recipe of landcover_recipes.py, which leaves Dubai out. The GeoTIFF is four
of its training images side by side, and the polygons are a sample of their masks' regions.
"""

import sys
from pathlib import Path

import numpy as np
import rasterio
import shapely
from affine import Affine
from rasterio.windows import Window

import askearth
from askearth.datasets.landcover import masked_examples
from askearth.legend import read_legend
from askearth.raster import tracing, windows
from askearth.raster.source import open_file
from askearth.raster.tiling import gdal_session
from askearth.raster.vectors import write_layer

SIDE, PIECE, POLYGONS_OF_A_CLASS = 512, 128, 15
CLASSES = {"building": "building", "road": "road", "water": "water", "land": "barren"}


def prepare(source, folder):
    legend = read_legend(source / "legend.json")
    examples = [
        e
        for e in masked_examples(source / "train", legend)
        if min(e.open().grid.width, e.open().grid.height) >= SIDE
    ]
    chosen = examples[:: len(examples) // 4][:4]
    pixels = np.concatenate([e.open().read()[0][:, :SIDE, :SIDE] for e in chosen], 2)
    labels = np.concatenate([e.read_labels(e.open().grid)[:SIDE, :SIDE] for e in chosen], 1)
    place = {"crs": "EPSG:32640", "transform": Affine(1, 0, 320_000, 0, -1, 2_780_000)}
    with rasterio.open(
        folder / "dubai.tif", "w", width=4 * SIDE, height=SIDE, count=3, dtype="uint8", **place
    ) as out:
        out.write(pixels)
    rng, shapes, names = np.random.default_rng(0), [], []
    for number, label in enumerate(legend.values.values(), 1):
        if label.name in CLASSES:
            pieces = windows.split(Window(0, 0, 4 * SIDE, SIDE), PIECE)
            found = np.concatenate(
                [tracing.trace(labels[w.toslices()] == number, w) for w in pieces]
            )
            found = rng.permutation(found[shapely.area(found) > 300])[:POLYGONS_OF_A_CLASS]
            shapes += list(found)
            names += [CLASSES[label.name]] * len(found)
    grid = open_file(folder / "dubai.tif").grid
    write_layer(
        folder / "dubai.gpkg", "labels", np.array(shapes), grid, {"class": np.array(names, object)}
    )
    print(len(shapes), "polygons")


def main(data, scratch, model, minutes="5", *settings):
    source, folder = Path(data) / "landcover/dubai", Path(scratch)
    folder.mkdir(parents=True)
    with gdal_session():
        prepare(source, folder)
    settings = [f"model={model}", f"schedule.minutes={minutes}", *settings]
    adapted = askearth.train(
        folder / "dubai.tif", folder / "model", settings, labels=folder / "dubai.gpkg"
    )
    print("held-out polygons:", adapted.card.training, adapted.card.scores)
    for name, each in (("before", model), ("after", adapted)):
        print(
            "Dubai's validation images",
            name,
            askearth.evaluate(each, source).tables["iou_by_source"],
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
