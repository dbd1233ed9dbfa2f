"""Opening a scene, or a pair, as something that questions can be put to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from askearth.api import common
from askearth.api.change import Change, change
from askearth.api.common import PathInput
from askearth.changes.codes import CHANGED, NOT_OBSERVED, UNCHANGED
from askearth.changes.pair import on_common_ground, refuse_swapped
from askearth.documents import validate
from askearth.landcover.classmap import ClassMap, is_class_map, open_class_map
from askearth.landcover.mapping import Mapper
from askearth.legend import Legend, read_legend
from askearth.models.dense import serves
from askearth.models.folder import Model, ModelInput, load_model
from askearth.raster.bands import BandChoice
from askearth.raster.scene import Scene, SceneInput, open_scene, open_source
from askearth.raster.source import Source, open_file

LegendInput = PathInput | Legend | dict[int, str]

FOREST_LOSS = "forest loss"


@dataclass
class Look:
    """The maps behind a scene's answers. Predicted ones live in `scratch`."""

    map: ClassMap
    earlier: ClassMap | None = None
    image: Scene | None = None
    notes: list[str] = field(default_factory=list)
    change: Change | None = None
    """For a satellite pair, whose `map` shows nothing but forest loss."""
    scratch: object = None


def _legend(given: LegendInput | None) -> Legend | None:
    if isinstance(given, dict):
        return validate(Legend, {"values": given}, "The legend")
    return given if given is None or isinstance(given, Legend) else read_legend(Path(given))


def _forest_loss(
    before: SceneInput,
    after: SceneInput,
    gsd_m: float | None,
    model: Model | None,
    bands: BandChoice | None,
    corpus: Sequence[PathInput],
) -> Look:
    found = change(before, after, gsd_m=gsd_m, model=model, bands=bands, corpus=corpus)
    source = open_source(after, gsd_m)
    values = {UNCHANGED: "unchanged", CHANGED: FOREST_LOSS}
    class_map = open_class_map(
        replace(open_file(found.path), grid=source.grid),
        Legend.model_validate({"unlabelled": NOT_OBSERVED, "values": values}),
    )
    class_map = replace(class_map, model=found.summary["model"])
    return Look(class_map, None, open_scene(source, bands=bands), list(found.notes), found)


def look_at(
    scene: SceneInput,
    before: SceneInput | None,
    gsd_m: float | None,
    model: ModelInput | None,
    legend: LegendInput | None,
    bands: BandChoice | None,
    corpus: Sequence[PathInput],
) -> Look:
    """A class map is read as it is, an image is mapped, and a satellite pair goes to `change`."""
    names = _legend(legend)
    sources = [open_source(given, gsd_m) for given in (scene, before) if given is not None]
    images = [source for source in sources if names is None and not is_class_map(source)]
    if before is not None:
        refuse_swapped(sources[1], sources[0])
        sources = list(on_common_ground(sources[1], sources[0]))[::-1]
    chosen = load_model(model) if model is not None or images else None
    if before is not None and chosen and len(images) == 2:
        too_coarse = model is None and not all(serves(chosen.card, s.grid) for s in images)
        if too_coarse or chosen.card.task == "change":
            return _forest_loss(before, scene, gsd_m, None if too_coarse else chosen, bands, corpus)
    scratch, notes = common.Scratch(), list[str]()

    def as_map(source: Source, name: str) -> tuple[ClassMap, Scene | None]:
        if names is not None or is_class_map(source):
            return open_class_map(source, names), None
        mapper = Mapper.prepare(open_scene(source, bands=bands), load_model(chosen, "landcover"))
        notes.extend(common.announce(mapper.notes()))
        mapper.write(scratch.path / name)
        return open_class_map(open_file(scratch.path / name)), mapper.scene

    class_map, image = as_map(sources[0], common.LANDCOVER_FILE)
    earlier = as_map(sources[1], "before.tif")[0] if before is not None else None
    return Look(class_map, earlier, image, notes, scratch=scratch)
