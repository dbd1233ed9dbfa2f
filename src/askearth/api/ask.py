"""`ask`: questions about a scene, with the evidence behind each answer."""

import copy
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from askearth.api import common
from askearth.api.answer import Answer
from askearth.api.answer_files import OUTDATED, cover_of, write_answers
from askearth.api.change import PATCHES_FILE
from askearth.api.common import PathInput
from askearth.api.look import FOREST_LOSS, LegendInput, look_at
from askearth.api.segment import OBJECTS_FILE
from askearth.documents import validate
from askearth.errors import ConfigError, RasterError, VectorError
from askearth.models.folder import ModelInput
from askearth.objects.export import write_objects
from askearth.objects.rules import Rules
from askearth.objects.survey import ANY_LABEL, Survey
from askearth.questions import wording
from askearth.questions.answering import answer
from askearth.questions.checks import ensure_answerable
from askearth.questions.loss import about_loss
from askearth.questions.measures import Finding, Scope
from askearth.questions.parser import parse
from askearth.questions.query import Overview, Query, RefusalError, Things
from askearth.questions.suggestions import SUGGESTIONS
from askearth.raster.bands import BandChoice
from askearth.raster.scene import SceneInput
from askearth.raster.tiling import gdal_session
from askearth.raster.vectors import PolygonInput, Shapes, move, polygons_of
from askearth.raster.zones import Zones
from askearth.staging import staged


class Asker:
    """A scene that is mapped once and then answers any number of questions.

    Args:
        scene: An image, a folder of tiles, an array, or a class map.
        gsd_m: The pixel size of a scene with no georeferencing.
        model: A model folder, in place of the bundled model.
        legend: What the values of a class map mean: a file, or a dictionary of names.
        bands: The numbers of the red, green and blue bands, counted from 1.
        within: Polygons to answer inside; each gets a row in every answer.
        before: An earlier image or map of the same place, for questions about change.
        rules: Thresholds to use in place of the defaults, such as `{"near_m": 50}`.
        corpus: Literature exports, for the keywords of a satellite pair in the report.
    """

    def __init__(
        self,
        scene: SceneInput,
        *,
        gsd_m: float | None = None,
        model: ModelInput | None = None,
        legend: LegendInput | None = None,
        bands: BandChoice | None = None,
        within: PolygonInput | None = None,
        before: SceneInput | None = None,
        rules: Rules | Mapping[str, Any] | None = None,
        corpus: Sequence[PathInput] = (),
    ) -> None:
        self.rules = validate(Rules, rules or {}, "A --rule")
        self._inputs = {"scene": scene, "before": before, "within": within, "legend": legend}
        with gdal_session():
            self.look = look = look_at(scene, before, gsd_m, model, legend, bands, corpus)
            name = common.name_of(scene) or "the array"
            zones = Zones.read(within, look.map.grid, name) if within else None
            self.survey = Survey(look.map, self.rules, zones, look.earlier)
            if not self.survey.totals().overall[1:].any():
                where = " inside the polygons" if zones else ""
                raise RasterError(f"{name} shows no ground{where}: it is all no-data or cloud.")

    def inside(self, area: shapely.Geometry) -> "Asker":
        """The same scene, to be asked about one area alone, given in its pixel coordinates."""
        zones = Zones(self.survey.grid, ["area"], polygons_of(np.array([area])))
        narrowed = copy.copy(self)
        narrowed.survey = self.survey.within(zones)
        with gdal_session():
            if not narrowed.survey.totals().overall[1:].any():
                raise VectorError("The area holds no observed ground. Choose one on the image.")
        return narrowed

    def evidence(self, answer: Answer) -> Shapes:
        """The objects behind an answer, in the scene's pixel coordinates."""
        if answer.find_evidence is None:
            return np.empty(0, object)
        with gdal_session():
            return move(answer.find_evidence().whole(), self.survey.grid.from_ground)

    def suggestions(self) -> list[str]:
        """Questions that can be answered, about things that this scene has."""
        fitting = []
        for text, needs in SUGGESTIONS.items():
            with suppress(RefusalError), gdal_session():
                self._checked(self._parse(text))
                if all(Scope(self.survey).area_m2(Things(kind)) for kind in needs):
                    fitting.append(text)
        return fitting

    def _copy(self, file: Path, out: PathInput) -> Path:
        with self._staged(out) as stage:
            shutil.copy(file, stage)
        return Path(out) / file.name

    def save_map(self, out: PathInput) -> Path:
        """Copy the GeoTIFF that the answers are measured on into the folder `out`."""
        file = Path(self.look.map.source.name)
        if not file.is_file():
            raise ConfigError(f"The map is {file}, which is not one file. Use it as it is.")
        return self._copy(file, out)

    def save_objects(self, out: PathInput) -> Path:
        """Write a GeoPackage of every class, or of a satellite pair's patches, into `out`."""
        if self.look.change:
            return self._copy(self.look.change.folder / PATCHES_FILE, out)
        with self._staged(out) as stage:
            write_objects(self.survey, stage / OBJECTS_FILE)
        return Path(out) / OBJECTS_FILE

    def _parse(self, text: str) -> Query:
        dates = [] if self.look.change else filter(None, [self.survey, self.survey.earlier])
        return parse(text, tuple(name for date in dates for name in date.catalogue.classes))

    def _checked(self, query: Query) -> Query:
        """`query` as it applies to this scene's maps."""
        query = about_loss(query, FOREST_LOSS) if self.look.change else query
        ensure_answerable(self.survey, query)
        return query

    def ask(self, question: str | Query) -> Answer:
        """Answer English or a typed query. One that cannot be answered is refused, not raised."""
        text = question if isinstance(question, str) else wording.question(question, self.rules)
        survey, understood = self.survey, None
        try:
            query = self._parse(question) if isinstance(question, str) else question
            understood = wording.question(query, self.rules)
            checked = self._checked(query)
        except RefusalError as refusal:
            return self._refuse(text, understood, refusal)
        with gdal_session():
            found = answer(Scope(survey), checked)
            rows = tuple(self._rows(checked)) or None
        return Answer(
            text, found.sentence, found.value, found.unit, "measured", understood,
            rows=rows, query=query, find_evidence=found.evidence,
        )  # fmt: skip

    def _rows(self, query: Query) -> Iterable[dict[str, Any]]:
        if (zones := self.survey.zones) is None:
            return
        for index in range(len(zones.ids)):
            scope = Scope(self.survey, index)
            observed = scope.areas(ANY_LABEL if self.survey.earlier else None)[1:].sum()
            seen = observed or scope.areas()[1:].any() or scope.observed_m2()
            found = answer(scope, query) if seen else Finding(None, "None of it was observed.")
            yield zones.row(index, observed) | {"value": found.value, "answer": found.sentence}

    def _refuse(self, text: str, understood: str | None, refusal: RefusalError) -> Answer:
        suggestion = None
        for nearest in filter(None, [refusal.suggestion, Overview("cover")]):
            with suppress(RefusalError):
                offered = wording.question(nearest, self.rules)
                self._checked(self._parse(offered))
                suggestion = suggestion or offered
        sentence = refusal.reason + (
            f' The nearest question that can be answered is "{suggestion}"' if suggestion else ""
        )
        return Answer(text, sentence, None, None, "refused", understood, suggestion)

    def save(self, answers: Iterable[Answer], out: PathInput) -> None:
        """Write `answers.json`, the report, and for each answer its objects and a picture."""
        names = {role: common.name_of(given) for role, given in self._inputs.items()}
        with self._staged(out, OUTDATED) as stage:
            write_answers(list(answers), self.look, self.survey, names, stage)

    def cover(self) -> dict[str, dict[str, Any]]:
        """The share, the area and the colour of each class."""
        return cover_of(self.survey)

    @contextmanager
    def _staged(self, out: PathInput, outdates: Iterable[str] = ()) -> Iterator[Path]:
        inputs = common.paths_among(*self._inputs.values())
        with gdal_session(), staged(Path(out), inputs, outdates=outdates) as stage:
            yield stage


def ask(
    scene: SceneInput, *questions: str | Query, out: PathInput | None = None, **options: Any
) -> list[Answer]:
    """Answer each question about `scene`, in order. The options are those of `Asker`.

    With `out`, the objects behind each answer and a picture of them are written to that folder.
    """
    if not questions:
        raise ConfigError("There is no question. Give at least one, or use askearth.Asker.")
    asker = Asker(scene, **options)
    answers = [asker.ask(question) for question in questions]
    if out is not None:
        asker.save(answers, out)
    return answers
