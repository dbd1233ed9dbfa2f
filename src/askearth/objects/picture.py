"""A picture of a scene with some objects marked."""

from collections.abc import Sequence

import shapely
from PIL import Image

from askearth import pictures
from askearth.objects.collection import Objects
from askearth.objects.survey import Survey
from askearth.raster.scene import Scene
from askearth.raster.vectors import move
from askearth.raster.zones import burn

MARK, _ZONE = (255, 40, 220), (255, 255, 255)


class Backdrop:
    """The image and its map, drawn once for any number of answers."""

    def __init__(self, survey: Survey, image: Scene | None) -> None:
        self.survey = survey
        shown = survey.grid.part(survey.mapped.surroundings(0)) if survey.mapped else survey.grid
        self.view = view = shown.upright().fitted(pictures.PANEL_PX)
        self.map = pictures.paint(survey.map.skim(view), survey.map.colours)
        self.image = pictures.photograph(*image.skim(view)) if image else self.map

    def marked(self, objects: Objects | None, notes: Sequence[str]) -> Image.Image:
        survey, view = self.survey, self.view
        picture = self.image.copy()
        if objects is not None and len(objects):
            shapes = move(
                objects.whole(), lambda xy: survey.grid.to_grid(survey.grid.from_ground(xy), view)
            )
            filled = burn(shapes[shapely.area(shapes) > 0], view.window)
            picture = pictures.paint(filled.view("uint8"), {1: MARK}, picture, 0.3)
            pictures.outline(picture, shapely.simplify(shapes, 0.5), MARK)
        if survey.zones:
            pictures.outline(
                picture, move(survey.zones.shapes, lambda xy: survey.grid.to_grid(xy, view)), _ZONE
            )
        legend = [(MARK, "evidence")]
        legend += [(survey.map.colours[n], label.name) for n, label in survey.map.labels.items()]
        panels = {"Evidence": picture, "Map": self.map}
        return pictures.sheet(panels, legend, notes, view if survey.map.knows_metres else None)
