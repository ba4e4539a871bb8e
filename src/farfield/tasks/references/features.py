"""What the models of fields, names and types see of a reference."""

from collections.abc import Callable
from functools import partial

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Batch
from farfield.features.templates import window
from farfield.features.views import Column, rolled, spread
from farfield.tasks.references import context
from farfield.tasks.references.context import CODES, Reading
from farfield.tasks.references.registries import FUNCTIONS
from farfield.tasks.references.vocabulary import form, kind

_CLAUSE_WORDS = tuple(map(str, np.ndindex(6, 3, 3)))
_CHUNK = 4, 2, 2, 3
_CHUNKS, _SIXTEEN = tuple(map(str, np.ndindex(_CHUNK))), tuple(map(str, range(16)))
_SLANTS = "unknown", "before", "after", "between", "first", "later"
_QUOTES = "“”„«»\"‘’‚'‹›「」『』《》〈〉"


def reading_of(batch: Batch, kind: Callable[[str], str] = kind) -> Reading:
    """A dash between spaces parts fields, as in GOST, and "//" is that standard's "in"."""
    found = context.read(batch, kind)
    of, joined, kinds = found.of, found.joined, found.kinds.copy()
    after_sign = of(".", "]", ")", ",", at=-1)
    kinds[of("-") & ~joined & after_sign] = CODES["—"]
    kinds[(slash := of("/")) & of("/", at=1) & ~of(":", at=-1)] = CODES["—"]
    kinds[slash & of("/", at=-1) & ~of(":", at=-2)] = CODES["in"]
    return Reading(found.batch, kinds, joined)


def _words(batch: Batch) -> Bools:
    return (batch.by_word(str.isalnum) > 0).take(batch.types)


def _outer_words(reading: Reading, last: bool) -> Ints:
    """The token that is each clause's first word, or its last."""
    batch, cuts = reading.batch, reading.clauses
    places = np.where(batch.memo(_words), np.arange(len(batch)), 0 if last else len(batch))
    pick = np.maximum if last else np.minimum
    return np.asarray(
        np.minimum(np.maximum(pick.reduceat(places, cuts[:-1]), cuts[:-1]), cuts[1:] - 1)
    )


def clause_word(reading: Reading, last: bool, kind: Callable[[str], str] = kind) -> Column:
    """The kind of the clause's first or last word, or that word if it is an ideograph."""
    batch = reading.batch
    # The order of the values numbers a new model's attributes, and a checkpoint rests on those.
    types, codes = np.unique(batch.types[_outer_words(reading, last)], return_inverse=True)
    words = batch.words(types)
    values = [w if w >= "\u3400" and form(w) == "han" else kind(w) for w in words]
    return Column(spread(codes, reading.clauses), values)


def clause_ending(reading: Reading) -> Column:
    """The two tokens with which a clause ends in ideographs, as in 学会, 書房 or 学报."""
    batch, cuts, han = reading.batch, reading.clauses, reading.of("han")
    if not han.any():
        return Column(np.zeros(len(han), np.int32), [None])
    lasts = np.maximum.reduceat(np.where(han, np.arange(len(han)), 0), cuts[:-1])
    paired = (lasts > cuts[:-1]).nonzero()[0]
    pairs = zip(*(batch.types[lasts[paired] - n].tolist() for n in (1, 0)), strict=True)
    codes = np.zeros(len(lasts), np.int32)
    codes[paired] = np.arange(1, len(paired) + 1)
    values = [None, *(batch.vocabulary[a] + batch.vocabulary[b] for a, b in pairs)]
    return Column(spread(codes, cuts), values)


def chunk(reading: Reading) -> Column:
    """What the token's run without a space holds. Such a run may be a report's number or a page."""
    of, cuts = reading.of, reading.chunks
    counts = (
        np.minimum(np.add.reduceat(marks, cuts[:-1], dtype=np.int32), most)
        for marks, most in (
            (of("year", "d", "dd", "ddd", "dddd", "ddddd"), 3),
            (of("X", "S", "x", "p"), 1),
            (of("XX", "XXX", "XXXX"), 1),
            (of("-", "/"), 2),
        )
    )
    return Column(spread(np.ravel_multi_index(tuple(counts), _CHUNK), cuts), _CHUNKS)


def passed(reading: Reading) -> Column:
    """Whether a year, pages, ideographs and a notice such as "Erratum" come before the token.

    After them, what looks like a reference is one that the reference itself mentions. A notice in
    brackets ends with them.
    """
    of, inside = reading.of, reading.bracketed
    notices = of("notice") & (inside | of(*".,;", at=-1))
    codes = 8 * reading.around(of("year"))[1] + 4 * reading.page_marks[1]
    codes += 2 * reading.around(of("han"))[1]
    if notices.any():
        within = inside & (reading.around(np.where(inside, 2 * notices, 1))[1] == 2)
        codes += reading.around(notices & ~inside)[1] | within
    return Column(codes, _SIXTEEN)


def editor_cues(reading: Reading) -> Column:
    """Whether the next cue of editors, and the last, follows their names or announces them."""
    of = reading.of
    closes = of(")", "]", ",", ":", ";", at=1) | (of(".", at=1) & of(")", "]", ",", ":", ";", at=2))
    _, last, following = reading.around(of("editor", "translator") * (1 + closes))
    return Column(3 * last + following, _SIXTEEN)


def recurs(reading: Reading) -> Column:
    """Whether a name or a year stands again in its reference, or stood there before.

    A reference may open with its own short citation, and the names then begin anew. So this also
    says whether the reference's first word is still to recur, and whether another year follows.
    """
    batch, years = reading.batch, reading.of("year")
    telling, firsts = (
        reading.of("Xx", "XXXX", "year").nonzero()[0],
        spread(batch.offsets[:-1], batch.offsets),
    )
    keys = firsts.take(telling).astype(np.int64) * batch.word_count + batch.types.take(telling)
    keys = keys.take(order := keys.argsort(kind="stable"))
    pairs = (keys[1:] == keys[:-1]).nonzero()[0]
    earlier, later = telling[order[pairs]], telling[order[pairs + 1]]
    marks = np.zeros((3, len(years)), np.bool_)
    marks[0, earlier] = marks[1, later] = marks[2, later[earlier == firsts[earlier]]] = True
    awaited = reading.ahead(marks[2]) | marks[2]
    codes = marks[0] + 2 * marks[1] + 4 * awaited + 8 * (years & reading.ahead(years))
    return Column(codes, _SIXTEEN)


def clause_words(reading: Reading) -> Column:
    """How many words and how many initials the clause has, and how many words are in lower case."""
    batch, cuts = reading.batch, reading.clauses
    small = batch.by_word(str.islower).take(batch.types)
    initials = reading.of("X", "S")
    counts = (
        np.minimum(np.add.reduceat(marks, cuts[:-1], dtype=np.int32), most)
        for marks, most in ((batch.memo(_words) & ~initials, 5), (initials, 2), (small, 2))
    )
    codes = np.ravel_multi_index(tuple(counts), (6, 3, 3))
    return Column(spread(codes, cuts), _CLAUSE_WORDS)


def initials(reading: Reading) -> Column:
    """How many initials a row of names has, and how often a capitalised word follows another.

    Where the other names have only initials, the two words after an initial are one family name.
    """
    of, cuts = reading.of, reading.batch.offsets
    counts = (
        np.minimum(np.add.reduceat(marks.astype(np.int32), cuts[:-1]), 3)
        for marks in (of("X", "S", "XX", "XXX"), of("Xx") & of("Xx", at=1))
    )
    return Column(spread(np.ravel_multi_index(tuple(counts), (4, 4)), cuts), _SIXTEEN)


def clauses_before(reading: Reading) -> Column:
    cuts = reading.clauses.searchsorted(reading.batch.offsets).astype(np.int32)
    before = np.arange(len(reading.clauses) - 1) - spread(cuts[:-1], cuts)
    return Column(spread(np.minimum(before, 4), reading.clauses), [*"0123", "4+"])


def _quotes(batch: Batch) -> Ints:
    """`around`, for each quotation mark's number: by its shape and whether a space precedes it."""
    reading = batch.memo(reading_of)
    shapes = batch.by_word(_QUOTES.find).take(batch.types)
    words = batch.memo(_words)
    apostrophe = reading.of("'") & reading.joined & rolled(reading.joined & words, -1)
    return reading.around((2 * shapes + reading.joined + 1) * ((shapes >= 0) & ~apostrophe))


_QUOTE_NAMES = ("none", *(f"{space}{mark}" for mark in _QUOTES for space in ("_", "")))


def last_quote(reading: Reading) -> Column:
    return Column(reading.batch.memo(_quotes)[1], _QUOTE_NAMES)


def next_quote(reading: Reading) -> Column:
    return Column(reading.batch.memo(_quotes)[2], _QUOTE_NAMES)


def italic(reading: Reading) -> Column:
    """Whether a token is in italics, or comes before or after some. Most text does not say."""
    batch = reading.batch
    if not any(document.layout for document in batch.documents):
        return Column(np.zeros(len(batch), np.int32), _SLANTS)
    edges = np.zeros(len(batch.text) + 1, np.int32)
    for base, document in zip(batch.bases.tolist(), batch.documents, strict=False):
        if stretches := document.layout and document.layout.ranges("italic"):
            places = np.clip(np.reshape(stretches, (-1, 2)), 0, len(document.text)) + base
            np.add.at(edges, places, (1, -1))
    slanted = np.cumsum(edges).take(batch.starts) > 0
    # A sign takes after the word before it, since typesetters treat it either way.
    words = batch.memo(_words)
    slanted = np.where(words, slanted, reading.around(words * (slanted + 1))[1] == 2)
    begins = slanted & ~reading.shifted(slanted, -1)
    count, behind, ahead = reading.around(begins)
    return Column(np.where(slanted, 3 + np.minimum(count + begins, 2), 2 * behind + ahead), _SLANTS)


context.register_views(3, reading_of)
_VIEWS = clause_ending, clause_words, clauses_before, chunk, passed, recurs, editor_cues
for _view in (*_VIEWS, initials, last_quote, next_quote):
    context.register_view(f"{_view.__name__.replace('_', '-')}@1", _view, reading_of)
context.register_view("clause-first@2", partial(clause_word, last=False), reading_of)
context.register_view("clause-last@2", partial(clause_word, last=True), reading_of)
context.register_view("reference-italic@1", italic, reading_of)


@FUNCTIONS("ideograph@1")
def ideograph(word: str) -> str | None:
    """A token of Chinese or Japanese. Pairs of them stand in for the words that have no spaces."""
    return word if word >= "\u3040" and form(word) in ("han", "hiragana") else None


KIND, FORM, ITALIC = "reference-kind@3", "reference-form@2", "reference-italic@1"
_IDEOGRAPHS = ("ideograph@1[-1] & ideograph@1", "ideograph@1 & ideograph@1[1]")
_FORMS = (
    f"{FORM} & length@1",
    f"{FORM}[-1] & length@1[-2] & {FORM}[-2]",
    f"spaced@3 & {FORM} & spaced@3[1]",
    f"{FORM}[-1] & spaced@3 & {FORM}",
    f"{FORM}[-3] & {FORM}[-2] & {FORM}[-1]",
    f"{FORM}[-2] & {FORM}[-1] & {FORM}",
    f"{FORM}[-1] & {FORM} & {FORM}[1]",
    f"{FORM} & {FORM}[1] & {FORM}[2]",
    f"{FORM}[1] & {FORM}[2] & {FORM}[3]",
)

TEMPLATES = (
    "bias@1",
    *window("folded@1", range(-2, 2)),
    *window(KIND, range(-3, 4)),
    *_IDEOGRAPHS,
    "ideograph@1[-2] & ideograph@1[-1]",
    "suffix3@1",
    *_FORMS,
    f"{KIND}[-2] & {KIND}[-1]",
    f"{KIND}[-1] & {KIND}",
    f"{KIND} & {KIND}[1]",
    f"{KIND}[1] & {KIND}[2]",
    "in-sequence@1",
    "stops-before@3 & prose-before@1",
    f"prose-before@1 & {FORM}[-1]",
    f"enclosure@3 & {FORM}",
    "enclosure@3[-1] & enclosure@3",
    "last-quote@1 & next-quote@1",
    f"last-quote@1 & {FORM}[-1]",
    "clause-topic@3 & clause-length@3",
    f"clause-topic@3 & {FORM}[-1]",
    "clause-topic@3 & clause-end@3",
    "clause-end@3 & next-clause-topic@3",
    "last-clause-topic@3 & clause-topic@3",
    "clause-first@2",
    "clause-last@2",
    "clause-ending@1",
    f"clause-words@1 & {FORM}[-1]",
    f"chunk@1 & {FORM} & spaced@3",
    "chunk@1 & last-landmark@3",
    f"passed@1 & {FORM}[-1]",
    "passed@1 & clause-field@1",
    f"recurs@1 & {FORM} & prose-before@1",
    f"listed-clause@1 & {FORM}[-1]",
    "listed-clause@1 & prose-before@1",
    "last-landmark@3 & next-landmark@3",
    f"last-landmark@3 & {FORM}[-1]",
    f"next-landmark@3 & {FORM}[-1]",
    f"container-cues@3 & {FORM}[-1]",
    "editor-cues@1 & last-landmark@3",
    f"locators-ahead@3 & {FORM}[-1]",
    "locators-ahead@3 & container-cues@3",
    f"word-field@1 & {FORM}",
    "word-rarities@1",
    "word-field@1[1]",
    f"word-field@1[-2] & {FORM}[-1]",
    f"phrase-field@1 & {FORM}[-1]",
    f"clause-field@1 & {FORM}[-1]",
    "clause-field@1 & clauses-before@1",
    "clause-field@1 & next-clause-field@1",
    "last-clause-field@1 & clause-field@1",
    "clause-field@1 & locators-ahead@3",
    f"{ITALIC}[-1] & {ITALIC} & {FORM}[-1]",
    f"{ITALIC} & clause-field@1",
    f"{ITALIC} & container-cues@3",
)

NAME_TEMPLATES = (
    "bias@1",
    *window("folded@1", (-1, 0, 1)),
    *window(KIND, range(-2, 3)),
    *_IDEOGRAPHS,
    "suffix3@1",
    *_FORMS,
    f"name-part@1 & {FORM}",
    f"name-part@1 & name-part@1[1] & {FORM}[-1]",
    f"name-part@1[-1] & name-part@1 & {FORM}[1]",
    f"name-part@1[-2] & {FORM}[-1] & name-part@1",
    f"name-part@1 & {FORM}[1] & name-part@1[2]",
    f"word-field@1 & {FORM}",
    "word-rarities@1",
    "clause-field@1 & clause-topic@3",
    "clause-words@1 & clause-end@3",
    f"clause-words@1 & clauses-before@1 & {FORM}",
    "clause-first@2",
    "clause-last@2",
    "clause-ending@1",
    "listed-clause@1 & clause-words@1",
    f"initials@1 & {FORM}[-1] & {FORM} & {FORM}[1]",
)
