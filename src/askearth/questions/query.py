"""Typed queries. Programs may pass these to `askearth.ask` in place of English."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, is_dataclass
from typing import Literal

Comparator = Literal[">", ">=", "<", "<=", "="]
When = Literal["now", "before", "lost", "gained"]
Direction = Literal[
    "north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest"
]


class RefusalError(Exception):
    """A question that cannot be answered. It becomes an answer whose method is `refused`."""

    def __init__(self, reason: str, suggestion: "Query | None" = None) -> None:
        super().__init__(reason)
        self.reason, self.suggestion = reason, suggestion


@dataclass(frozen=True)
class Size:
    comparator: Comparator
    area_m2: float


@dataclass(frozen=True)
class Near:
    """Within a distance of other things, edge to edge. 0 is touching; None is the `near_m` rule."""

    of: "Things"
    within_m: float | None = None
    negated: bool = False


@dataclass(frozen=True)
class Inside:
    """In the part of the map that `of` covers, such as a residential area."""

    of: "Things"
    negated: bool = False


@dataclass(frozen=True)
class Compass:
    """In a half or a quarter of the scene."""

    direction: Direction
    negated: bool = False


@dataclass(frozen=True)
class Flooded:
    """For maps that tell flooded things from others."""

    negated: bool = False


@dataclass(frozen=True)
class Rank:
    """Only the largest or smallest few of what earlier filters left."""

    largest: bool = True
    count: int = 1


Filter = Size | Near | Inside | Compass | Flooded | Rank


@dataclass(frozen=True, init=False)
class Things:
    """Things of any of `kinds` that pass every filter, in order.

    With an earlier date, `when` picks what was there `before`, or what was `lost` or `gained`;
    `other` then names what it turned into, or came from.
    """

    kinds: tuple[str, ...]
    filters: tuple[Filter, ...]
    when: When
    other: tuple[str, ...]

    def __init__(
        self,
        kinds: str | Iterable[str],
        filters: Iterable[Filter] = (),
        when: When = "now",
        other: str | Iterable[str] = (),
    ) -> None:
        kinds, other = ((names,) if isinstance(names, str) else names for names in (kinds, other))
        vars(self).update(kinds=tuple(kinds), filters=tuple(filters), when=when, other=tuple(other))


@dataclass(frozen=True)
class Measure:
    """A number about things.

    `share` is of the observed ground, or of `among`. `unit` changes the sentence, not the value.
    """

    what: Literal["count", "area", "share", "length", "mean", "median", "net area", "net count"]
    things: Things
    among: Things | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Distance:
    """From each of `things` (or the scene's centre) to the nearest of `to`, summarised."""

    things: Things | None
    to: Things
    summary: Literal["least", "mean", "greatest"] = "least"
    unit: str | None = None


@dataclass(frozen=True)
class Exists:
    """Whether each of `things` is there."""

    things: tuple[Things, ...]


@dataclass(frozen=True)
class Every:
    """Whether all of `among` are also `things`."""

    things: Things
    among: Things


@dataclass(frozen=True)
class Compare:
    """A number on the right is in m, m² or percent."""

    left: Measure | Distance
    comparator: Comparator
    right: Measure | float


@dataclass(frozen=True)
class Which:
    """Which of `options` has the most, or least; with none, which class."""

    options: tuple[Measure, ...] = ()
    most: bool = True


@dataclass(frozen=True)
class Where:
    things: Things


@dataclass(frozen=True)
class Overview:
    """A judgement on the whole scene, by the rules."""

    topic: Literal[
        "cover", "land use", "setting", "urban", "rural", "traffic", "greening", "water types",
        "road types", "condition", "road condition", "change",
    ]  # fmt: skip
    of: tuple[str, ...] = ()
    """For `change`: only what these classes became."""


Query = Measure | Distance | Exists | Every | Compare | Which | Where | Overview


def things_in(part: object, *, nested: bool = True) -> Iterator[Things]:
    """Every `Things` in a query, outermost first; with `nested`, those in filters too."""
    if isinstance(part, Things):
        yield part
        part = part.filters * nested
    if isinstance(part, tuple) or is_dataclass(part):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from things_in(inner, nested=nested)
