"""Views of where a token stands in its reference: its clause, and the landmarks around it.

Each view is a function of a `Reading`, and has a version for each version of the kinds of word.
"""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Ints, Longs, ints
from farfield._kernels.runs import scan
from farfield.core.batch import Batch
from farfield.core.caching import cached
from farfield.features.views import Column, cuts_at, rolled, spread
from farfield.models.stacked.votes import shifted
from farfield.tasks.references.registries import VIEWS
from farfield.tasks.references.vocabulary import KINDS

NAMES = (
    *("other", "year", "d", "dd", "ddd", "dddd", "ddddd", "X", "XX", "XXX", "XXXX", "Xx", "x"),
    *("xx", "p", "S", "abstract", "caseless", "han", *".,:;()[]\"'-—?/·", *KINDS),
)
CODES = {name: code for code, name in enumerate(NAMES)}
_LENGTHS = np.array([3, 4, 5, 7, 10])
_NUMBERS = ("d", "dd", "ddd", "dddd", "ddddd")
# The word that speaks for a clause, the most telling last.
_TOPICS = (
    *("other", "Xx", "X", "dd", "xx", "abstract", "link-word", "year", "month", "notice"),
    *("place", "medium", "software", "newspaper", "collection", "series", "group", "standard"),
    *("institution", "report", "patent", "thesis", "journal", "publisher", "meeting"),
    *("translator", "edition", "editor", "access", "identifier", "web"),
)
_RANKS = np.array([_TOPICS.index(n) if n in _TOPICS else 0 for n in NAMES], np.int32)
_RANKS[[CODES[name] for name in _NUMBERS]] = _TOPICS.index("dd")


@dataclass(frozen=True, eq=False)
class Reading:
    """Each token's kind (T,), and whether it touches the one before."""

    batch: Batch
    kinds: Longs
    joined: Bools

    @cached
    def _neighbours(self) -> dict[int, Longs]:
        return {0: self.kinds}

    def of(self, *names: str, at: int = 0) -> Bools:
        """Whether the token `at` places on is of one of these kinds."""
        if at not in self._neighbours:
            self._neighbours[at] = self.shifted(self.kinds, at)
        return _among(names).take(self._neighbours[at])

    def shifted(self, values: NDArray[Any], at: int) -> NDArray[Any]:
        """The value `at` tokens on, or 0 beyond the reference. As a kind, that is "other"."""
        return shifted(values, at, self.batch.offsets)

    def around(self, values: NDArray[Any]) -> Ints:
        """(3, T): how many values other than 0 its reference has before each token, the last of
        those, and the next after it. Where there is none, that is 0.
        """
        found = np.empty((3, len(values)), np.int32)
        scan(ints(values), self.batch.offsets, found)
        return found

    def count(self, marks: Bools) -> Ints:
        """How many marked tokens of its reference come before each token."""
        return np.asarray(self.around(marks)[0])

    def ahead(self, marks: Bools) -> Ints:
        """1 where a marked token of its reference comes after a token, else 0."""
        return np.asarray(self.around(marks)[2])

    @cached
    def stops(self) -> Bools:
        """Full stops that end no initial or abbreviation, as far as length can tell."""
        long = rolled(self.batch.ends - self.batch.starts > 3, 1)
        ends = self.of(".") & (long | self.of(")", "]", '"', "han", at=-1))
        return np.asarray(ends | self.of("?"))

    @cached
    def clauses(self) -> Ints:
        """The token at which each run of words begins, then T. A run keeps its closing signs."""
        closes = self.of(*',:;)]"—') | self.stops
        signs = self.of(*".,:;)]?")
        heads = (self.shifted(closes, -1) | self.of("(", "[")) & ~signs
        heads |= self.of(".", at=-1) & self.shifted(closes, -2) & ~signs
        heads[self.batch.offsets[:-1]] = True
        return cuts_at(heads)

    @cached
    def chunks(self) -> Ints:
        """The token at which each run without a space begins, then T."""
        return cuts_at(~self.joined)

    @cached
    def bracketed(self) -> Bools:
        return self.count(self.of("(", "[")) > self.count(self.of(")", "]"))

    @cached
    def topics(self) -> Ints:
        """The most telling word of each clause, as an index into _TOPICS."""
        return np.maximum.reduceat(_RANKS.take(self.kinds), self.clauses[:-1])

    @cached
    def landmarks(self) -> Ints:
        return _landmarks(self)

    @cached
    def nearest_landmarks(self) -> Ints:
        return self.around(self.landmarks)[1:]

    @cached
    def page_marks(self) -> Ints:
        """`around`, for the dash of each range of numbers and each cue of pages."""
        range_, pages = _LANDMARKS.index("range"), _LANDMARKS.index("pages")
        return self.around((self.landmarks == range_) | (self.landmarks == pages))

    def of_neighbour(self, values: Ints, step: int, missing: int) -> Ints:
        """For each token, the value of the next (1) or the last (-1) clause of its reference."""
        cuts = self.clauses.searchsorted(self.batch.offsets)
        found = rolled(values, -step)
        found[cuts[1:] - 1 if step > 0 else cuts[:-1]] = missing
        return spread(found, self.clauses)


@cache
def _among(names: tuple[str, ...]) -> Bools:
    return np.array([name in names for name in NAMES])


@cache
def coded(kind: Callable[[str], str]) -> Callable[[str], int]:
    """Return the function that gives a word's kind as an index into NAMES."""
    return lambda word: CODES.get(kind(word), 0)


def read(batch: Batch, kind: Callable[[str], str]) -> Reading:
    kinds, joined = (
        batch.by_word(coded(kind)).take(batch.types),
        batch.starts == rolled(batch.ends, 1),
    )
    # The batch remembers its reading. A strong reference back would keep both in memory.
    return Reading(weakref.proxy(batch), kinds, joined)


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
    codes = _LENGTHS.searchsorted(cuts[1:] - cuts[:-1], "right")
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
    return Column(reading.nearest_landmarks[0], _LANDMARKS)


def next_landmark(reading: Reading) -> Column:
    return Column(reading.nearest_landmarks[1], _LANDMARKS)


_SIDES = ("none", "behind", "ahead")
_CONTAINER_CUES = tuple(f"in {a}, editor {b}" for a in _SIDES for b in _SIDES)
_LOCATORS = tuple(f"{a}{b}" for a in ("none", "number", "pages") for b in ("", ", imprint"))


def container_cues(reading: Reading) -> Column:
    """Whether "in" and an editor's cue lie behind the token, ahead of it, or nowhere."""
    found = (reading.around(reading.landmarks == _LANDMARKS.index(x)) for x in ("in", "editor"))
    inside, editor = (behind + 2 * (ahead > behind) for _, behind, ahead in found)
    return Column(3 * inside + editor, _CONTAINER_CUES)


def locators_ahead(reading: Reading) -> Column:
    """What follows tells a book's subtitle from the name of a journal."""
    numbers = np.maximum(2 * reading.page_marks[2], reading.ahead(reading.of(*_NUMBERS)))
    return Column(2 * numbers + reading.ahead(reading.landmarks >= 9), _LOCATORS)


def enclosure(reading: Reading) -> Column:
    """Whether the token is in brackets, in quotation marks, or in a web address or DOI."""
    of, chunks, codes = reading.of, reading.chunks, reading.bracketed.astype(np.int32)
    codes[reading.count(of('"')) % 2 == 1] = 2
    doi = of("dd") & of(".", at=1) & of("dddd", "ddddd", "year", at=2) & of("/", at=3)
    linked = np.logical_or.reduceat(of("web") | doi, chunks[:-1]) & (chunks[1:] - chunks[:-1] > 3)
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
