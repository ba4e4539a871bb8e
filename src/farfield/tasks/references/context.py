"""Views of where a token stands in its reference: its clause, and the landmarks around it.

Each view is a function of a `Reading`, and has a version for each version of the kinds of word.
"""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Batch
from farfield.features.views import Column, spread
from farfield.tasks.references.registries import VIEWS
from farfield.tasks.references.vocabulary import KINDS

NAMES = (
    *("other", "year", "d", "dd", "ddd", "dddd", "ddddd", "X", "XX", "XXX", "XXXX", "Xx", "x"),
    *("xx", "p", "S", "abstract", "caseless", "han", *".,:;()[]\"'-—?/·", *KINDS),
)
CODES = {name: code for code, name in enumerate(NAMES)}
_NUMBERS = ("d", "dd", "ddd", "dddd", "ddddd")
# The word that speaks for a clause, the most telling last.
_TOPICS = (
    *("other", "Xx", "X", "dd", "xx", "abstract", "link-word", "year", "month", "notice"),
    *("place", "medium", "software", "newspaper", "collection", "series", "group", "standard"),
    *("institution", "report", "patent", "thesis", "journal", "publisher", "meeting"),
    *("translator", "edition", "editor", "access", "identifier", "web"),
)


@dataclass(frozen=True, eq=False)
class Reading:
    """Each token's kind (T,), whether it touches the one before, and its reference's extent."""

    batch: Batch
    kinds: Ints
    joined: Bools
    firsts: Ints
    ends: Ints

    def of(self, *names: str, at: int = 0) -> Bools:
        """Whether the token `at` places on is of one of these kinds."""
        return self.shifted(_among(names).take(self.kinds), at)

    def shifted(self, marks: Bools, at: int) -> Bools:
        if not at:
            return marks
        moved = np.zeros(len(marks), np.bool_)
        if at > 0:
            moved[:-at] = marks[at:] & (self.firsts[:-at] == self.firsts[at:])
        else:
            moved[-at:] = marks[:at] & (self.firsts[:at] == self.firsts[-at:])
        return moved

    def count(self, marks: Bools) -> Ints:
        """How many marked tokens of its reference come before each token."""
        before: Ints = marks.cumsum(dtype=np.int32) - marks
        return before - before.take(self.firsts)

    def ahead(self, marks: Bools) -> Bools:
        """Whether a marked token of its reference comes after each token."""
        seen = marks.cumsum(dtype=np.int32)
        return seen.take(self.ends - 1) > seen

    def last(self, values: Ints) -> Ints:
        """The nearest value other than 0 before each token, or 0."""
        marks = values > 0
        found = np.append(0, values[marks]).take(np.cumsum(marks) - marks)
        return np.where(self.count(marks) > 0, found, 0)

    def next(self, values: Ints) -> Ints:
        marks = values > 0
        return np.where(self.ahead(marks), np.append(values[marks], 0).take(np.cumsum(marks)), 0)

    @cached_property
    def stops(self) -> Bools:
        """Full stops that end no initial or abbreviation, as far as length can tell."""
        long = rolled(self.batch.ends - self.batch.starts > 3, 1)
        ends: Bools = self.of(".") & (long | self.of(")", "]", '"', "han", at=-1))
        return ends | self.of("?")

    @cached_property
    def clauses(self) -> Ints:
        """The token at which each run of words begins, then T. A run keeps its closing signs."""
        closes = self.of(*',:;)]"—') | self.stops
        signs = self.of(*".,:;)]?")
        heads = (self.shifted(closes, -1) | self.of("(", "[")) & ~signs
        heads |= self.of(".", at=-1) & self.shifted(closes, -2) & ~signs
        heads[self.batch.offsets[:-1]] = True
        return np.append(heads.nonzero()[0], len(heads)).astype(np.int32)

    @cached_property
    def chunks(self) -> Ints:
        """The token at which each run without a space begins, then T."""
        return np.append((~self.joined).nonzero()[0], len(self.kinds)).astype(np.int32)

    @cached_property
    def bracketed(self) -> Bools:
        return self.count(self.of("(", "[")) > self.count(self.of(")", "]"))

    @cached_property
    def topics(self) -> Ints:
        """The most telling word of each clause, as an index into _TOPICS."""
        ranks = np.array([_TOPICS.index(n) if n in _TOPICS else 0 for n in NAMES], np.int32)
        ranks[[CODES[name] for name in _NUMBERS]] = _TOPICS.index("dd")
        return np.maximum.reduceat(ranks.take(self.kinds), self.clauses[:-1])

    @cached_property
    def landmarks(self) -> Ints:
        return _landmarks(self)

    def of_neighbour(self, values: Ints, step: int, missing: int) -> Ints:
        """For each token, the value of the next (1) or the last (-1) clause of its reference."""
        heads, ends = self.clauses[:-1], self.clauses[1:]
        edge = ends == self.ends[heads] if step > 0 else heads == self.firsts[heads]
        return spread(np.where(edge, missing, rolled(values, -step)), self.clauses)


def rolled(values: NDArray[Any], step: int) -> NDArray[Any]:
    """As np.roll, which takes ten times as long on the few tokens of a list."""
    return np.concatenate((values[-step:], values[:-step]))


@cache
def _among(names: tuple[str, ...]) -> Bools:
    return np.isin(NAMES, names)


def read(batch: Batch, kind: Callable[[str], str]) -> Reading:
    kinds = np.fromiter(map(CODES.get, map(kind, batch.vocabulary), repeat(0)), np.int32)
    cuts = batch.offsets
    joined = batch.starts == rolled(batch.ends, 1)
    firsts, ends = spread(cuts[:-1], cuts), spread(cuts[1:], cuts)
    # The batch remembers its reading. A strong reference back would keep both in memory.
    return Reading(weakref.proxy(batch), kinds[batch.types], joined, firsts, ends)


def spaced(reading: Reading) -> Column:
    """Unlike gap@1, this is the same whether a reference opens its list or not."""
    return Column(reading.joined, ["yes", "no"])


def clause_topic(reading: Reading) -> Column:
    return Column(spread(reading.topics, reading.clauses), _TOPICS)


def _neighbour_topic(reading: Reading, step: int) -> Column:
    return Column(reading.of_neighbour(reading.topics, step, len(_TOPICS)), (*_TOPICS, "none"))


def next_clause_topic(reading: Reading) -> Column:
    return _neighbour_topic(reading, 1)


def last_clause_topic(reading: Reading) -> Column:
    return _neighbour_topic(reading, -1)


def clause_length(reading: Reading) -> Column:
    cuts = reading.clauses
    codes = np.digitize(np.diff(cuts), [3, 4, 5, 7, 10])
    return Column(spread(codes, cuts), ["1-2", "3", "4", "5-6", "7-9", "10+"])


def clause_end(reading: Reading) -> Column:
    cuts = reading.clauses
    return Column(spread(reading.kinds[cuts[1:] - 1], cuts), NAMES)


def stops_before(reading: Reading) -> Column:
    count = reading.count(reading.stops | reading.of(":"))
    return Column(np.minimum(count, 4), ["0", "1", "2", "3", "4+"])


_LANDMARKS = (
    *("none", "year", "in", "editor", "range", "pages", "volume", "quote", "web", "place:"),
    "publisher",
)


def _landmarks(reading: Reading) -> Ints:
    """The tokens that tell how far a reference has got, as indices into _LANDMARKS."""
    of = reading.of
    marks = (
        of("year"),
        of("in") & (of(*".,\"'?)-—", at=-1) | of(":", at=1)),
        of("editor"),
        of("-", "—") & of(*_NUMBERS, at=-1) & of(*_NUMBERS, at=1),
        of("pages") | (of("p", "S") & of(".", at=1) & of(*_NUMBERS, at=2)),
        of("volume", "issue"),
        of('"'),
        of("web", "doi"),
        of("place") & of(":", ",", "/", ".", at=1),
        of("publisher"),
    )
    codes = np.zeros(len(reading.kinds), np.int32)
    for code, marked in enumerate(marks, 1):
        codes[marked] = code
    return codes


def last_landmark(reading: Reading) -> Column:
    return Column(reading.last(reading.landmarks), _LANDMARKS)


def next_landmark(reading: Reading) -> Column:
    return Column(reading.next(reading.landmarks), _LANDMARKS)


def container_cues(reading: Reading) -> Column:
    """Whether "in" and an editor's cue lie behind the token, ahead of it, or nowhere."""
    landmarks = reading.landmarks
    inside, editor = (
        np.where(reading.count(marks) > 0, 1, 2 * reading.ahead(marks))
        for marks in (landmarks == _LANDMARKS.index(name) for name in ("in", "editor"))
    )
    sides = ("none", "behind", "ahead")
    return Column(3 * inside + editor, [f"in {a}, editor {b}" for a in sides for b in sides])


def page_marks(reading: Reading) -> Bools:
    """The dash of each range of numbers, and each cue of pages."""
    ranges: Bools = reading.landmarks == _LANDMARKS.index("range")
    cues: Bools = reading.landmarks == _LANDMARKS.index("pages")
    return ranges | cues


def locators_ahead(reading: Reading) -> Column:
    """What follows tells a book's subtitle from the name of a journal."""
    landmarks = reading.landmarks
    pages = reading.ahead(page_marks(reading))
    numbers = np.where(pages, 2, reading.ahead(reading.of(*_NUMBERS)))
    names = [f"{a}{b}" for a in ("none", "number", "pages") for b in ("", ", imprint")]
    return Column(2 * numbers + reading.ahead(landmarks >= 9), names)


def enclosure(reading: Reading) -> Column:
    """Whether the token is in brackets, in quotation marks, or in a web address or DOI."""
    of, chunks, codes = reading.of, reading.chunks, reading.bracketed.astype(np.int32)
    codes[reading.count(of('"')) % 2 == 1] = 2
    doi = of("dd") & of(".", at=1) & of("dddd", "ddddd", "year", at=2) & of("/", at=3)
    linked = np.logical_or.reduceat(of("web") | doi, chunks[:-1]) & (np.diff(chunks) > 3)
    codes[spread(linked, chunks) > 0] = 3
    return Column(codes, ["none", "brackets", "quotes", "link"])


_VIEWS = (
    spaced,
    clause_topic,
    next_clause_topic,
    last_clause_topic,
    clause_length,
    clause_end,
    stops_before,
    last_landmark,
    next_landmark,
    container_cues,
    locators_ahead,
    enclosure,
)


def register_view(
    name: str, view: Callable[[Reading], Column], reader: Callable[[Batch], Reading]
) -> None:
    VIEWS.add(name, partial(_apply, view, reader))


def register_views(version: int, reader: Callable[[Batch], Reading]) -> None:
    """Register every view of this module, such as `clause-topic@3`, under one version."""
    for view in _VIEWS:
        register_view(f"{view.__name__.replace('_', '-')}@{version}", view, reader)


def _apply(
    view: Callable[[Reading], Column], reader: Callable[[Batch], Reading], batch: Batch
) -> Column:
    return view(batch.memo(reader))
