"""Objects as layers of a GeoPackage."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely

from askearth.objects.collection import Objects
from askearth.objects.survey import Survey
from askearth.raster.vectors import move, write_layer


def write_evidence(
    path: Path, layer: str, objects: Objects, survey: Survey, **constants: str
) -> None:
    """One feature an object, with its area or length if the map's scale is known."""
    shapes = objects.whole()
    fields: dict[str, Any] = {
        name: np.full(len(shapes), text, object) for name, text in constants.items()
    }
    kinds = shapely.get_dimensions(shapes)
    if survey.map.knows_metres and (kinds == 1).any():
        fields["length_m"] = shapely.length(shapes)
    elif survey.map.knows_metres and not (kinds == 0).any():
        fields["area_m2"] = objects.areas_m2
    write_layer(path, layer, move(shapes, survey.grid.from_ground), survey.grid, fields)


def write_objects(survey: Survey, path: Path) -> None:
    """One layer a class."""
    for name in survey.catalogue.classes:
        if name != "background":
            write_evidence(path, name, survey.of_kind(name), survey)
