"""`ask`: questions about a scene, with the evidence behind each answer."""

import copy
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import shapely

from askearth.api import common, telling
from askearth.api.change import PATCHES_FILE
from askearth.api.common import PREVIEW_FILE, PathInput
from askearth.api.look import FOREST_LOSS, LegendInput, look_at
from askearth.api.segment import OBJECTS_FILE
from askearth.documents import validate
from askearth.errors import ConfigError, RasterError, VectorError
from askearth.models.folder import ModelInput
from askearth.objects.export import write_evidence, write_objects
from askearth.objects.picture import Backdrop
from askearth.objects.rules import Rules
from askearth.objects.survey import ANY_LABEL, Survey
from askearth.questions import wording
from askearth.questions.answering import answer
from askearth.questions.checks import ensure_answerable
from askearth.questions.loss import about_loss
from askearth.questions.measures import Evidence, Finding, Scope
from askearth.questions.parser import parse
from askearth.questions.query import Overview, Query, RefusalError, Things
from askearth.questions.suggestions import SUGGESTIONS
from askearth.raster.bands import BandChoice
from askearth.raster.scene import SceneInput
from askearth.raster.tiling import gdal_session
from askearth.raster.vectors import PolygonInput, Shapes, move, polygons_of
from askearth.raster.zones import Zones
from askearth.report import Report
from askearth.staging import staged

ANSWERS_FILE = "answers.json"
EVIDENCE_FILE = "evidence.gpkg"


@dataclass(frozen=True)
class Answer:
    """`value` is in m, m² or percent, whatever unit the sentence in `answer` uses."""

    question: str
    answer: str
    value: Any
    unit: str | None
    method: Literal["measured", "learned", "refused"]
    understood: str | None
    suggestion: str | None = None
    """For a refusal, the nearest question that can be answered."""
    rows: tuple[dict[str, Any], ...] | None = None
    query: Query | None = field(default=None, repr=False)
    _evidence: Evidence | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        always = ("question", "answer", "value", "unit", "method", "understood")
        extra = {"suggestion": self.suggestion, "rows": self.rows and list(self.rows)}
        return {key: getattr(self, key) for key in always} | {k: v for k, v in extra.items() if v}

    def _repr_html_(self) -> str:
        report = Report()
        telling.add_answer(report, self.to_dict())
        return report.fragment()

    def __str__(self) -> str:
        return self.answer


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
        if answer._evidence is None:
            return np.empty(0, object)
        with gdal_session():
            return move(answer._evidence().whole(), self.survey.grid.from_ground)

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
        with staged(Path(out), common.paths_among(*self._inputs.values())) as stage:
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
        with gdal_session(), staged(Path(out), common.paths_among(*self._inputs.values())) as stage:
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
            rows=rows, query=query, _evidence=found.evidence,
        )  # fmt: skip

    def _rows(self, query: Query) -> Iterable[dict[str, Any]]:
        zones = self.survey.zones
        for index in range(len(zones.ids) if zones else 0):
            assert zones is not None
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
        answers, look, survey = list(answers), self.look, self.survey
        inputs = common.paths_among(*self._inputs.values())
        stale = [EVIDENCE_FILE, "answer-[0-9].png", "answer-[0-9]*[0-9].png"]
        with gdal_session(), staged(Path(out), inputs, outdates=stale) as stage:
            records = [item.to_dict() for item in answers]
            backdrop = Backdrop(survey, look.image)
            for number, (item, record) in enumerate(zip(answers, records, strict=True), 1):
                if item.method == "refused":
                    continue
                objects = item._evidence() if item._evidence else None
                record["picture"] = f"answer-{number}.png"
                backdrop.marked(objects, [item.understood or "", item.answer]).save(
                    stage / record["picture"], compress_level=2
                )
                if objects is not None:
                    record["layer"] = f"answer_{number}"
                    write_evidence(
                        stage / EVIDENCE_FILE,
                        record["layer"],
                        objects,
                        survey,
                        question=item.question,
                    )
            summary = common.summary_of(
                {role: common.name_of(given) for role, given in self._inputs.items()},
                {
                    "gsd_m": survey.grid.gsd_m if look.map.knows_metres else None,
                    "rules": self.rules.model_dump(),
                },
                look.map.model,
                answers=records,
                notes=look.notes,
            )
            common.write_json(stage / ANSWERS_FILE, summary)
            self._report(records, stage).write(stage)

    def _report(self, records: list[dict[str, Any]], folder: Path) -> Report:
        look = self.look
        dates = (self._inputs[role] for role in ("before", "scene"))
        names = [common.name_of(given) for given in dates if given is not None]
        report = Report(telling.title_of("Questions", *names))
        if look.change:
            telling.add_change(report, look.change.summary, look.change.folder / PREVIEW_FILE)
        else:
            report.table(telling.cover_rows(self.cover()))
        for record in records:
            telling.add_answer(report, record, folder)
        telling.add_notes(report, look.notes, *names)
        report.model(look.map.model)
        report.model(look.change.summary["annotator"] if look.change else None)
        return report

    def cover(self) -> dict[str, dict[str, Any]]:
        """The share, the area and the colour of each class."""
        areas, class_map = self.survey.totals().overall, self.look.map
        return {
            label.name: {
                "share_percent": float(100 * areas[position] / areas[1:].sum()),
                "area_m2": float(areas[position]) if class_map.knows_metres else None,
                "colour": class_map.colours[position],
            }
            for position, label in class_map.labels.items()
        }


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
