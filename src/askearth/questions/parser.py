"""English to a typed query: noun phrases first, then the shape of what is left."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from askearth.objects.kinds import kind_named
from askearth.questions.lexicon import UNITS, lexicon
from askearth.questions.phrases import Phrase, PhraseReader, join_quantities
from askearth.questions.query import (
    Compare,
    Compass,
    Distance,
    Every,
    Exists,
    Inside,
    Measure,
    Overview,
    Query,
    Rank,
    RefusalError,
    Things,
    Where,
    Which,
)
from askearth.questions.tokens import MAX_CHARACTERS, Token, tokenise

_CUES = ("exist", "scene", "cover", "all", "dates")
"""Words that colour a question wherever they stand."""
_GLUE = ("be", "that is", "in", "by", "land", "what")
_ASKS_FOR_A_VALUE = {"what", "count", "amount", "where", "distance"}


@dataclass(frozen=True)
class _Reading:
    """What is left of a question once its noun phrases are read."""

    tokens: list[Token]
    cues: set[str]
    yes_or_no: bool
    unit: str | None

    def values(self, kind: str) -> list[Any]:
        return [token.value for token in self.tokens if token.type == kind]

    def has(self, *kinds: str) -> bool:
        return any(token.type in kinds for token in self.tokens)

    @property
    def phrase(self) -> Phrase:
        return self.values("things")[0]

    @property
    def things(self) -> Things:
        return self.phrase.things

    @property
    def each(self) -> tuple[Things, ...]:
        return tuple(replace(self.things, kinds=(kind,)) for kind in self.things.kinds)


def _is_countable(things: Things) -> bool:
    return not any(kind_named(kind).mass for kind in things.kinds)


def _as_objects(phrase: Phrase) -> Things:
    if re.search(r"\b(trees?|crops?|farms?)\b(?! \w)", phrase.words):
        kind = kind_named(phrase.things.kinds[0])
        raise RefusalError(
            f'The map shows {kind.mass or "ground"}, and cannot tell single "{phrase.words}" apart.',
            Measure("area", Things(phrase.things.kinds)),
        )
    return phrase.things


def _subject(phrase: Phrase) -> Things:
    """The things that a predicate is about: "buildings" in "buildings are near water"."""
    things = phrase.things
    if phrase.predicates:
        return replace(things, filters=things.filters[: -phrase.predicates])
    return Things(things.kinds, when="before" if things.when == "lost" else "now")


def _share(r: _Reading) -> Measure:
    things = r.things
    of_the_scene = "scene" in r.cues or "cover" in r.cues
    is_part = r.phrase.predicates or things.when in ("lost", "gained")
    if is_part and not (of_the_scene and not r.phrase.predicates):
        return Measure("share", things, _subject(r.phrase))
    return Measure("share", things)


def _amount(r: _Reading) -> Measure:
    dimension = UNITS[r.unit][0] if r.unit else None
    if dimension == "share" or r.has("share"):
        return _share(r)
    if r.has("length") or (dimension == "length" and not r.has("area")):
        return Measure("length", r.things, unit=r.unit)
    return Measure("area", r.things, unit=r.unit)


def _how_much(r: _Reading) -> Measure:
    """ "How much of the image is forest?" asks for a share."""
    of_scene = any(token.type == "amount" and token.value for token in r.tokens)
    return Measure("share", r.things) if of_scene and not r.unit else _amount(r)


def _count(r: _Reading) -> Measure:
    return _amount(r) if r.unit else Measure("count", _as_objects(r.phrase))


def _natural(things: Things, r: _Reading, *others: Things) -> Measure:
    """Counts for things that are counted, and area for ground."""
    by_area = r.has("area", "amount", "share") or "cover" in r.cues
    by_area |= any(t.text in ("larger", "bigger", "smaller") for t in r.tokens) or r.has("rank")
    counted = r.has("count") or (not by_area and all(map(_is_countable, (things, *others))))
    plural = all(p.words.endswith("s") for p in r.values("things"))
    if not by_area and plural and not counted:
        counted = all(_as_objects(phrase) for phrase in r.values("things"))
    return Measure("count" if counted else "area", things)


def _against_number(r: _Reading) -> Query | None:
    (quantity,) = r.values("quantity")
    comparator = (r.values("cmp") or [">=" if quantity.value == 1 else "="])[0]
    left: Measure
    if r.has("mean"):
        left = Measure(r.values("mean")[0], _as_objects(r.phrase))
    elif quantity.dimension == "count":
        left = Measure("count", _as_objects(r.phrase))
    elif quantity.dimension == "share":
        left = _share(r)
    else:
        left = Measure(quantity.dimension, r.things)
    named = {"count", "area", "share", "length"} & {token.type for token in r.tokens}
    if not r.has("cmp") and quantity.dimension != "count" or named - {quantity.dimension, "area"}:
        return None
    if r.has("area", "mean") and quantity.dimension in ("count", "length"):
        return None
    return Compare(left, comparator, quantity.value) if r.yes_or_no else None


def _compare(r: _Reading) -> Query:
    left, right = (phrase.things for phrase in r.values("things"))
    measure = _natural(left, r, right)
    return Compare(measure, r.values("cmp")[0], replace(measure, things=right))


def _which(r: _Reading) -> Query | None:
    options = r.each if len(named := r.values("things")) == 1 else [p.things for p in named]
    if len(options) < 2 or r.phrase.both or len({*r.values("cmp")}) > 1:
        return None
    most = (r.values("cmp") + r.values("most") + r.values("rank"))[0] in (">", True)
    return Which(tuple(_natural(things, r, *options) for things in options), most)


def _distance(r: _Reading) -> Query | None:
    named = [phrase.things for phrase in r.values("things")]
    if len(named) == 1 and r.phrase.both and len(r.things.kinds) == 2:
        named = list(r.each)
    elif len(named) == 1 and r.has("between"):
        named *= 2
    if r.has("count") and not r.unit:
        return None
    if len(named) == 1 and not r.has("nearest"):
        return None
    summary: Any = "mean" if r.has("mean") else "least"
    if r.has("farthest") or True in r.values("rank"):
        summary = "greatest"
    if "median" in r.values("mean"):
        return None
    return Distance(named[0] if len(named) == 2 else None, named[-1], summary, r.unit)


def _bare(r: _Reading) -> Query | None:
    """A noun phrase with no question word."""
    things = r.things
    ranked = any(isinstance(f, Rank) for f in things.filters)
    if r.yes_or_no and "all" in r.cues:
        return Every(things, _subject(r.phrase)) if things.filters else None
    if r.yes_or_no:
        is_so = "exist" in r.cues or things.filters or things.when != "now" or "have" in r.cues
        return Exists(r.each if r.phrase.both else (things,)) if is_so else None
    if ranked:
        return Measure("area", _as_objects(r.phrase), unit=r.unit)
    if r.has("area") or r.unit or "cover" in r.cues:
        return _amount(r) if r.unit or r.has("area") else Measure("share", things)
    if "what" in r.cues:
        return Where(things) if things.filters or things.when != "now" else None
    return Exists(r.each if r.phrase.both else (things,))


def _net(r: _Reading) -> Query | None:
    measure = _natural(r.things, r)
    net = Measure("net count" if measure.what == "count" else "net area", r.things, unit=r.unit)
    if r.things.when != "now" or r.unit == "%":
        return None
    return Compare(net, r.values("grew")[0], 0.0) if r.yes_or_no and r.has("grew") else net


def _topic(r: _Reading) -> Query | None:
    topic = r.values("topic")[0]
    if r.has("most", "rank"):
        return (
            Which((), (r.values("most") + r.values("rank"))[0])
            if topic in ("cover", "land use")
            else None
        )
    return (
        Overview(topic)
        if topic not in ("urban", "rural") or (r.yes_or_no and "exist" not in r.cues)
        else None
    )


def _of_another(r: _Reading) -> Query | None:
    """ "What share of the residential area is green?" """
    whole, part = (phrase.things for phrase in r.values("things"))
    if whole.kinds != ("village",):
        return None
    return Measure("share", replace(part, filters=(*part.filters, Inside(whole))), whole)


def _as_a_share(r: _Reading) -> Query | None:
    things, *among = (phrase.things for phrase in r.values("things"))
    if among and among[0].kinds == ("village",) and Inside(among[0]) in things.filters:
        return Measure("share", things, among[0])
    is_part = not among or (
        among[0].kinds == things.kinds and set(among[0].filters) <= set(things.filters)
    )
    is_part &= not among or among[0].when == {"lost": "before"}.get(things.when, "now")
    return (
        Measure("share", things, *among) if is_part and (r.has("share") or r.unit == "%") else None
    )


_SIZE = r"(amount |area |share |length )"
_SHAPES: list[tuple[str, Callable[[_Reading], Query | None]]] = [
    (r"(most |rank )?(area |share )?topic (most |rank )?(area |share )?", _topic),
    (r"most (area )?", lambda r: Which((), r.values("most")[0]) if "what" in r.cues else None),
    (r"changed (topic )?|topic changed ", lambda r: Overview("change") if not r.yes_or_no else None),
    (r"things (area )?", _bare),
    (r"count things (area )?|things count ", _count),
    (rf"amount {_SIZE}?things {_SIZE}?", _how_much),
    (rf"{_SIZE}+things {_SIZE}?|things {_SIZE}+|count area things ", _amount),
    (r"(share |amount )things (area )?things (area )?", _of_another),
    (r"things as (share )?(things )?", _as_a_share),
    (r"things turned ", lambda r: Overview("change", r.things.kinds) if "what" in r.cues and not r.things.filters else None),
    (rf"compare (count |{_SIZE})?things (area )?", lambda r: Which(tuple(_natural(t, r, r.things) for t in r.each)) if len(r.each) > 1 else None),
    (r"where (area )?things (area )?", lambda r: Where(r.things)),
    (r"(amount )?mean (area |amount )?things (area )?|(amount |area )?things mean |area mean things ", lambda r: Measure(r.values("mean")[0], _as_objects(r.phrase), unit=r.unit)),
    (r"(mean |nearest |farthest |rank )?(distance |count )(between |from |to )?(nearest |farthest )?things ((to |from |and )(nearest )?(other )?things )?(mean )?", _distance),
    (rf"(mean )?(count |{_SIZE})?things (area |share |count |length )?(cmp )?quantity (area )?|(cmp )?quantity (area )?things (area )?", _against_number),
    (r"most things (area )?|things most ", lambda r: _which(r) if len(r.things.kinds) > 1 and not r.phrase.both else Compare(_share(r), ">", 50.0) if r.yes_or_no and r.values("most")[0] else None),
    (rf"cmp {_SIZE}?things (area )?than things (area )?|(count |{_SIZE})?things (area )?cmp (count |area )?(than )?things (area )?", _compare),
    (rf"(cmp |most |rank ){_SIZE}?things (area )?(or (cmp )?(area )?things (area )?)?|things cmp (area )?", _which),
    (rf"(count |{_SIZE})*things (area )?(changed |grew )|(changed |grew )(count |area )?things (area )?", _net),
]  # fmt: skip


def _prepare(tokens: list[Token]) -> list[Token]:
    """Spell out the words that stand for several tokens."""
    out: list[Token] = []
    tokens = [token for token in tokens if token.type != "skip"]
    for token, following in zip(tokens, [*tokens[1:], Token("")], strict=False):
        if token.type == "deforestation":
            out += [Token("kind", "forest", "forest"), Token("when", "lost")]
        elif token.type == "to" and "went" in {earlier.type for earlier in out}:
            out = [*(earlier for earlier in out if earlier.type != "went"), Token("turned")]
        elif token.type == "acreage":
            out += [Token("area"), Token("unit", "acres")]
        elif token.type == "amount":
            out.append(
                replace(
                    token, value=following.type in ("scene", "compass") and token.text == "how much"
                )
            )
        else:
            out.append(token)
    return out


def _place(tokens: list[Token]) -> list[Token]:
    """A compass part named before the things, as in "In the north, ...", applies to them all."""
    types = [token.type for token in tokens]
    if "things" not in types or "compass" not in types[: types.index("things")]:
        return tokens
    part = Compass(tokens[types.index("compass")].value)

    def placed(token: Token) -> Token:
        if token.type != "things":
            return token
        things = token.value.things
        return replace(
            token,
            value=replace(token.value, things=replace(things, filters=(part, *things.filters))),
        )

    return [placed(token) for at, token in enumerate(tokens) if at != types.index("compass")]


def _read(tokens: list[Token]) -> Query | None:
    tokens = _prepare(tokens)
    cues = {token.type for token in tokens if token.type in (*_CUES, "what")}
    cues |= {"have" for token in tokens if token.text in ("has", "have")}
    tokens = join_quantities([token for token in tokens if token.type not in _CUES])
    first = next((token.type for token in tokens if token.type not in ("in", "compass")), "")
    yes_or_no = first == "be" or (
        "exist" in cues
        and not _ASKS_FOR_A_VALUE & {t.type for t in tokens}
        and first in ("kind", "cmp", "quantity")
    )
    units = [token.value for token in tokens if token.type == "unit"]
    tokens = [token for token in tokens if token.type != "unit"]
    # In "Is the forest over 2 ha?" the size is the question, and not a filter.
    about_a_total = (
        yes_or_no
        and not cues & {"exist", "all"}
        and not any(t.type == "quantity" and t.value.dimension == "count" for t in tokens)
    )
    reader = PhraseReader(
        tokens, sizes_bind=not about_a_total, rank_first=yes_or_no and "exist" not in cues
    )
    left = _place([token for token in reader.read_all() if token.type not in _GLUE])
    reading = _Reading(left, cues, yes_or_no, units[0] if units else None)
    shape = "".join(f"{token.type} " for token in left)
    if len(set(units)) > 1:
        return None
    for pattern, build in _SHAPES:
        if re.fullmatch(pattern, shape) and (query := build(reading)) and _fits(query, reading):
            return query
    return None


def _fits(query: Query, r: _Reading) -> bool:
    """A yes-or-no question needs a yes or no, and a unit must suit what is measured."""
    if r.yes_or_no and isinstance(query, Measure | Distance | Where):
        return False
    if r.unit is None:
        return True
    wanted = {"mean": "area", "median": "area", "net area": "area"}
    what = (
        query.what
        if isinstance(query, Measure)
        else "length"
        if isinstance(query, Distance)
        else ""
    )
    return UNITS[r.unit][0] == wanted.get(what, what) or (
        r.unit == "%" and query == Overview("cover")
    )


def parse(text: str, classes: tuple[str, ...] = ()) -> Query:
    """The query that `text` asks, about a map that has `classes` beside the standard ones.

    Raises `RefusalError` unless every word is understood.
    """
    if len(text) > MAX_CHARACTERS:
        raise RefusalError(f"The question is longer than the limit of {MAX_CHARACTERS} characters.")
    tokens = tokenise(text, lexicon(classes))
    unknown = [token.text for token in tokens if token.type == "unknown"]
    if not unknown and (query := _read(tokens)):
        return query
    reason = "The words are known, but not this way of putting them together."
    if unknown:
        words = ", ".join(f'"{word}"' for word in dict.fromkeys(unknown))
        reason = f"{words} {'is' if len(set(unknown)) == 1 else 'are'} not understood."
    raise RefusalError(reason, _nearest(tokens))


def _nearest(tokens: list[Token]) -> Query | None:
    """The longest beginning of the question, without its unknown words, that can be read."""
    known = [token for token in tokens if token.type != "unknown"]
    for end in range(len(known), 0, -1):
        with suppress(RefusalError):
            if query := _read(known[:end]):
                return query
    kinds = [token.value for token in known if token.type == "kind"]
    return Exists((Things(kinds[0]),)) if kinds else None
