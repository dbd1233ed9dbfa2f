"""Whether a map can answer a query, decided before anything is measured."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace

from askearth.objects.kinds import kind_named
from askearth.objects.survey import Survey
from askearth.questions import query as q
from askearth.questions.query import RefusalError
from askearth.questions.wording import listed

_TOPIC_NEEDS = {
    "setting": ("building", "road"),
    "urban": ("building", "road"),
    "rural": ("building", "road"),
    "land use": ("village",),
    "traffic": ("intersection",),
    "greening": ("village", "greenery"),
    "water types": ("river",),
    "road types": ("village", "wide road"),
    "road condition": ("road",),
}


def parts_of(node: object) -> Iterator[object]:
    """`node` and everything inside it."""
    yield node
    if isinstance(node, tuple):
        for item in node:
            yield from parts_of(item)
    elif is_dataclass(node):
        for field in fields(node):
            yield from parts_of(getattr(node, field.name))


def _check_kind(survey: Survey, kind: str) -> None:
    if lacking := survey.catalogue.missing(kind):
        what = kind_named(lacking)
        mapper = (
            f"The model {survey.map.model['name']}" if survey.map.model else "This map's legend"
        )
        raise RefusalError(
            f"{mapper} does not tell {what.mass or what.many} apart. "
            f"Its classes are {listed(survey.catalogue.classes) or 'all mixed'}."
        )
    if not survey.grid.has_scale and survey.catalogue.labels(kind) is None:
        raise RefusalError(f"Finding {kind_named(kind).many} needs the map's scale. Give --gsd.")


def _check_things(survey: Survey, things: q.Things) -> None:
    dates = [survey]
    if not things.kinds:
        raise RefusalError("The query names no kind of thing.")
    if things.when != "now":
        if survey.earlier is None:
            raise RefusalError("A question about change needs an earlier date. Give --before.")
        dates = [survey.earlier] if things.when == "before" else [survey.earlier, survey]
    for date in dates:
        for kind in things.kinds + things.other:
            _check_kind(date, kind)
            derived = date.catalogue.labels(kind) is None
            if derived and len(dates) > 1:
                raise RefusalError(
                    f"Loss and gain are measured for classes, and {kind_named(kind).many} are "
                    "derived from them.",
                    q.Measure("net count", q.Things(kind)),
                )
            floods = date.catalogue.flooded.intersection(date.catalogue.labels(kind) or ())
            if not floods and any(isinstance(f, q.Flooded) for f in things.filters):
                raise RefusalError(
                    f'This map does not tell "flooded" {kind_named(kind).many} from others.',
                    q.Exists((q.Things(kind),)),
                )
    if any(isinstance(f, q.Size | q.Rank) for f in things.filters):
        _check_area(things)


def _check_area(things: q.Things) -> None:
    if flat := [kind for kind in things.kinds if not kind_named(kind).has_area]:
        raise RefusalError(
            f"{kind_named(flat[0]).many.capitalize()} have no area here.",
            q.Measure("count", q.Things(flat[0])),
        )


def _in_metres(node: object) -> bool:
    if isinstance(node, q.Measure):
        return node.what not in ("count", "share", "net count")
    return isinstance(node, q.Distance | q.Size) or (
        isinstance(node, q.Near) and node.within_m != 0
    )


def ensure_answerable(survey: Survey, query: q.Query) -> None:
    """Raise `RefusalError` if `query` needs a class, a scale or a date that `survey` lacks."""
    # Comparing two areas needs no unit.
    unitless = isinstance(query, q.Which) or isinstance(getattr(query, "right", None), q.Measure)
    parts = list(parts_of(query))
    for node in parts:
        if isinstance(node, q.Things):
            _check_things(survey, node)
        elif isinstance(node, q.Overview):
            _check_topic(survey, node.topic)
            if node.of:
                _check_things(survey, q.Things(node.of, when="lost"))
        elif isinstance(node, q.Measure):
            _check_measure(survey, node)
    for node in parts:
        if (
            _in_metres(node)
            and not survey.map.knows_metres
            and not (unitless and isinstance(node, q.Measure))
        ):
            share = None
            if isinstance(query, q.Measure) and query.what == "area":
                share = q.Measure("share", query.things)
            raise RefusalError(
                "The image has no georeferencing, so metres are not known. Give --gsd.", share
            )


def _check_measure(survey: Survey, measure: q.Measure) -> None:
    things = measure.things
    if measure.what == "length" and things.kinds not in (("road",), ("wide road",)):
        raise RefusalError("Length is measured for roads only.", q.Measure("area", things))
    if measure.what in ("area", "mean", "median", "net area") or (
        measure.what == "share" and not measure.among
    ):
        _check_area(things)
    if measure.what.startswith("net"):
        _check_things(survey, replace(things, when="before"))


def _check_topic(survey: Survey, topic: str) -> None:
    for kind in _TOPIC_NEEDS.get(topic, ()):
        _check_kind(survey, kind)
    if topic.endswith("condition") and not survey.catalogue.flooded:
        raise RefusalError('"Condition" is read from flooded classes, and this map has none.')
    if topic == "change" and survey.earlier is None:
        raise RefusalError("A question about change needs an earlier date. Give --before.")
