"""What the local model sees of a reference: words, their clauses, and the landmarks around."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Batch
from farfield.features.templates import window
from farfield.features.views import VIEWS, Column, spread
from farfield.tasks.references.vocabulary import KINDS, kind

_NAMES = (
    *("other", "year", "d", "dd", "ddd", "dddd", "ddddd", "X", "XX", "XXX", "XXXX", "Xx", "x"),
    *("xx", "p", "S", "abstract", "roman", "caseless", *".,:;()[]\"'-—?/", *KINDS),
)
_CODES = {name: code for code, name in enumerate(_NAMES)}
_NUMBERS = ("d", "dd", "ddd", "dddd", "ddddd")
# The word that speaks for a clause, the most telling last.
_TOPICS = (
    *("other", "Xx", "X", "dd", "xx", "abstract", "link-word", "year", "month", "place"),
    *("collection", "series", "institution", "report", "journal", "publisher", "meeting"),
    *("translator", "edition", "editor", "access", "identifier", "web"),
)


@dataclass(frozen=True, eq=False)
class _Reading:
    """Each token's kind (T,), whether it touches the one before, and its reference's extent."""

    kinds: Ints
    joined: Bools
    firsts: Ints
    ends: Ints

    def of(self, *names: str, at: int = 0) -> Bools:
        """Whether the token `at` places on is of one of these kinds."""
        wanted = np.zeros(len(_NAMES), np.bool_)
        wanted[[_CODES[name] for name in names]] = True
        return self.shifted(wanted.take(self.kinds), at)

    def shifted(self, marks: Bools, at: int) -> Bools:
        if not at:
            return marks
        places = np.arange(at, len(marks) + at, dtype=np.int32)
        inside = places < self.ends if at > 0 else places >= self.firsts
        return marks.take(places, mode="clip") & inside

    def count(self, marks: Bools) -> Ints:
        """How many marked tokens of its reference come before each token."""
        before: Ints = np.cumsum(marks, dtype=np.int32) - marks
        return before - before.take(self.firsts)

    def ahead(self, marks: Bools) -> Bools:
        """Whether a marked token of its reference comes after each token."""
        seen = np.cumsum(marks, dtype=np.int32)
        return seen.take(self.ends - 1) > seen

    def last(self, values: Ints) -> Ints:
        """The nearest value other than 0 before each token, or 0."""
        marks = values > 0
        found = np.append(0, values[marks]).take(np.cumsum(marks) - marks)
        return np.where(self.count(marks) > 0, found, 0)

    def next(self, values: Ints) -> Ints:
        marks = values > 0
        return np.where(self.ahead(marks), np.append(values[marks], 0).take(np.cumsum(marks)), 0)


def _read(batch: Batch) -> _Reading:
    kinds = np.fromiter(map(_CODES.get, map(kind, batch.vocabulary), repeat(0)), np.int32)
    cuts = batch.offsets
    joined = batch.starts == np.roll(batch.ends, 1)
    return _Reading(kinds[batch.types], joined, spread(cuts[:-1], cuts), spread(cuts[1:], cuts))


def _stops(batch: Batch) -> Bools:
    """Full stops that end no initial or abbreviation, as far as length can tell."""
    reading = batch.memo(_read)
    long = np.roll(batch.ends - batch.starts > 3, 1) | reading.of(")", "]", '"', at=-1)
    return (reading.of(".") & long) | reading.of("?")


def _clauses(batch: Batch) -> Ints:
    """The token at which each run of words begins, then T. A run keeps its closing signs."""
    reading = batch.memo(_read)
    closes = reading.of(*',:;)]"—') | batch.memo(_stops)
    signs = reading.of(*".,:;)]?")
    heads = (reading.shifted(closes, -1) | reading.of("(", "[")) & ~signs
    heads |= reading.of(".", at=-1) & reading.shifted(closes, -2) & ~signs
    heads[batch.offsets[:-1]] = True
    return np.append(heads.nonzero()[0], len(batch)).astype(np.int32)


def _topics(batch: Batch) -> Ints:
    ranks = np.array([_TOPICS.index(name) if name in _TOPICS else 0 for name in _NAMES], np.int32)
    ranks[[_CODES[name] for name in _NUMBERS]] = _TOPICS.index("dd")
    return np.maximum.reduceat(ranks.take(batch.memo(_read).kinds), batch.memo(_clauses)[:-1])


@VIEWS("spaced@1")
def spaced(batch: Batch) -> Column:
    """Unlike gap@1, this is the same whether a reference opens its list or not."""
    return Column(batch.memo(_read).joined, ["yes", "no"])


@VIEWS("clause-topic@1")
def clause_topic(batch: Batch) -> Column:
    return Column(spread(batch.memo(_topics), batch.memo(_clauses)), _TOPICS)


def _neighbour_topic(batch: Batch, step: int) -> Column:
    cuts, reading = batch.memo(_clauses), batch.memo(_read)
    edge = (
        cuts[1:] == reading.ends[cuts[:-1]] if step > 0 else cuts[:-1] == reading.firsts[cuts[:-1]]
    )
    topics = np.where(edge, len(_TOPICS), np.roll(batch.memo(_topics), -step))
    return Column(spread(topics, cuts), (*_TOPICS, "none"))


@VIEWS("next-clause-topic@1")
def next_clause_topic(batch: Batch) -> Column:
    return _neighbour_topic(batch, 1)


@VIEWS("last-clause-topic@1")
def last_clause_topic(batch: Batch) -> Column:
    return _neighbour_topic(batch, -1)


@VIEWS("clause-length@1")
def clause_length(batch: Batch) -> Column:
    cuts = batch.memo(_clauses)
    codes = np.digitize(np.diff(cuts), [3, 4, 5, 7, 10])
    return Column(spread(codes, cuts), ["1-2", "3", "4", "5-6", "7-9", "10+"])


@VIEWS("clause-end@1")
def clause_end(batch: Batch) -> Column:
    cuts = batch.memo(_clauses)
    return Column(spread(batch.memo(_read).kinds[cuts[1:] - 1], cuts), _NAMES)


@VIEWS("stops-before@1")
def stops_before(batch: Batch) -> Column:
    reading = batch.memo(_read)
    count = reading.count(batch.memo(_stops) | reading.of(":"))
    return Column(np.minimum(count, 4), ["0", "1", "2", "3", "4+"])


_LANDMARKS = (
    *("none", "year", "in", "editor", "range", "pages", "volume", "quote", "web", "place:"),
    "publisher",
)


def _landmarks(batch: Batch) -> Ints:
    """The tokens that tell how far a reference has got, as indices into _LANDMARKS."""
    reading = batch.memo(_read)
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
    codes = np.zeros(len(batch), np.int32)
    for code, marked in enumerate(marks, 1):
        codes[marked] = code
    return codes


@VIEWS("last-landmark@1")
def last_landmark(batch: Batch) -> Column:
    return Column(batch.memo(_read).last(batch.memo(_landmarks)), _LANDMARKS)


@VIEWS("next-landmark@1")
def next_landmark(batch: Batch) -> Column:
    return Column(batch.memo(_read).next(batch.memo(_landmarks)), _LANDMARKS)


@VIEWS("container-cues@1")
def container_cues(batch: Batch) -> Column:
    """Whether "in" and an editor's cue lie behind the token, ahead of it, or nowhere."""
    reading, landmarks = batch.memo(_read), batch.memo(_landmarks)
    inside, editor = (
        np.where(reading.count(marks) > 0, 1, 2 * reading.ahead(marks))
        for marks in (landmarks == _LANDMARKS.index(name) for name in ("in", "editor"))
    )
    sides = ("none", "behind", "ahead")
    return Column(3 * inside + editor, [f"in {a}, editor {b}" for a in sides for b in sides])


@VIEWS("locators-ahead@1")
def locators_ahead(batch: Batch) -> Column:
    """What follows tells a book's subtitle from the name of a journal."""
    reading, landmarks = batch.memo(_read), batch.memo(_landmarks)
    pages = reading.ahead((landmarks == 4) | (landmarks == 5))
    numbers = np.where(pages, 2, reading.ahead(reading.of(*_NUMBERS)))
    names = [f"{a}{b}" for a in ("none", "number", "pages") for b in ("", ", imprint")]
    return Column(2 * numbers + reading.ahead(landmarks >= 9), names)


@VIEWS("enclosure@1")
def enclosure(batch: Batch) -> Column:
    """Whether the token is in brackets, in quotation marks, or in a web address or DOI."""
    reading = batch.memo(_read)
    of, joined = reading.of, reading.joined
    codes = (reading.count(of("(", "[")) > reading.count(of(")", "]"))).astype(np.int32)
    codes[reading.count(of('"')) % 2 == 1] = 2
    chunks = np.append((~joined).nonzero()[0], len(batch)).astype(np.int32)
    doi = of("dd") & of(".", at=1) & of("dddd", "ddddd", "year", at=2) & of("/", at=3)
    linked = np.logical_or.reduceat(of("web") | doi, chunks[:-1]) & (np.diff(chunks) > 3)
    codes[spread(linked, chunks) > 0] = 3
    return Column(codes, ["none", "brackets", "quotes", "link"])


_KIND, _FORM = "reference-kind@1", "reference-form@1"

TEMPLATES = (
    "bias@1",
    *window("folded@1", range(-2, 3)),
    *window(_KIND, range(-4, 5)),
    "prefix4@1",
    "suffix3@1",
    f"{_FORM} & length@1",
    f"{_FORM}[-1] & length@1[-2] & {_FORM}[-2]",
    f"spaced@1 & {_FORM} & spaced@1[1]",
    f"{_FORM}[-1] & spaced@1 & {_FORM}",
    f"{_KIND}[-2] & {_KIND}[-1]",
    f"{_KIND}[-1] & {_KIND}",
    f"{_KIND} & {_KIND}[1]",
    f"{_KIND}[1] & {_KIND}[2]",
    f"{_FORM}[-3] & {_FORM}[-2] & {_FORM}[-1]",
    f"{_FORM}[-2] & {_FORM}[-1] & {_FORM}",
    f"{_FORM}[-1] & {_FORM} & {_FORM}[1]",
    f"{_FORM} & {_FORM}[1] & {_FORM}[2]",
    f"{_FORM}[1] & {_FORM}[2] & {_FORM}[3]",
    "in-sequence@1",
    "stops-before@1",
    f"enclosure@1 & {_FORM}",
    "enclosure@1[-1] & enclosure@1",
    "clause-topic@1 & clause-length@1",
    f"clause-topic@1 & {_FORM}[-1]",
    "clause-topic@1 & clause-end@1",
    "clause-end@1 & next-clause-topic@1",
    "last-clause-topic@1 & clause-topic@1",
    "last-landmark@1 & next-landmark@1",
    f"last-landmark@1 & {_FORM}[-1]",
    f"next-landmark@1 & {_FORM}[-1]",
    "container-cues@1",
    f"container-cues@1 & {_FORM}[-1]",
    f"locators-ahead@1 & {_FORM}[-1]",
    "locators-ahead@1 & container-cues@1",
)
