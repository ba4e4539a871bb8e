"""What the models of fields, names and types see of a reference."""

from dataclasses import replace

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Batch
from farfield.features.templates import window
from farfield.features.views import Column, spread
from farfield.tasks.references import context
from farfield.tasks.references.context import CODES, Reading
from farfield.tasks.references.registries import FUNCTIONS
from farfield.tasks.references.vocabulary import form, kind

_CLAUSE_WORDS = tuple(map(str, np.ndindex(6, 3, 3)))
_QUOTES = "“”„«»\"‘’‚'‹›「」『』《》〈〉"


def reading_of(batch: Batch) -> Reading:
    """A dash between spaces parts fields, as in GOST, and "//" is that standard's "in"."""
    found = context.read(batch, kind)
    of, joined, kinds = found.of, found.joined, found.kinds.copy()
    after_sign = of(".", "]", ")", ",", at=-1)
    kinds[of("-") & ~joined & after_sign] = CODES["—"]
    kinds[of("/") & of("/", at=1) & ~of(":", at=-1)] = CODES["—"]
    kinds[of("/") & of("/", at=-1) & ~of(":", at=-2)] = CODES["in"]
    return replace(found, kinds=kinds)


def _words(batch: Batch) -> Bools:
    return np.fromiter(map(str.isalnum, batch.vocabulary), np.bool_).take(batch.types)


def _telling(word: str) -> str:
    return word if form(word) == "han" else kind(word)


def _clause_word(reading: Reading, pick: np.ufunc, default: int) -> Column:
    batch, cuts = reading.batch, reading.clauses
    places = np.where(batch.memo(_words), np.arange(len(batch)), default)
    chosen = pick.reduceat(places, cuts[:-1]).clip(cuts[:-1], cuts[1:] - 1)
    types, codes = np.unique(batch.types[chosen], return_inverse=True)
    return Column(spread(codes, cuts), [_telling(batch.vocabulary[k]) for k in types.tolist()])


def clause_first(reading: Reading) -> Column:
    """The kind of the clause's first word, or that word if it is an ideograph."""
    return _clause_word(reading, np.minimum, len(reading.kinds))


def clause_last(reading: Reading) -> Column:
    return _clause_word(reading, np.maximum, 0)


def clause_words(reading: Reading) -> Column:
    """How many words and how many initials the clause has, and how many words are in lower case."""
    batch, cuts = reading.batch, reading.clauses
    small = np.fromiter(map(str.islower, batch.vocabulary), np.bool_).take(batch.types)
    initials = reading.of("X", "S")
    counts = (
        np.minimum(np.add.reduceat(marks.astype(np.int32), cuts[:-1]), most)
        for marks, most in ((batch.memo(_words) & ~initials, 5), (initials, 2), (small, 2))
    )
    codes = np.ravel_multi_index(tuple(counts), (6, 3, 3))
    return Column(spread(codes, cuts), _CLAUSE_WORDS)


def clauses_before(reading: Reading) -> Column:
    heads = np.zeros(len(reading.kinds), np.bool_)
    heads[reading.clauses[:-1]] = True
    return Column(np.minimum(reading.count(heads) + heads - 1, 4), [*"0123", "4+"])


def _quotes(batch: Batch) -> Ints:
    """Each quotation mark's number from 1, by its shape and by whether a space precedes it."""
    reading = batch.memo(reading_of)
    shapes = np.fromiter(map(_QUOTES.find, batch.vocabulary), np.int32).take(batch.types)
    words = batch.memo(_words)
    apostrophe = reading.of("'") & reading.joined & np.roll(reading.joined & words, -1)
    return np.where((shapes < 0) | apostrophe, 0, 2 * shapes + reading.joined + 1)


_QUOTE_NAMES = ("none", *(f"{space}{mark}" for mark in _QUOTES for space in ("_", "")))


def last_quote(reading: Reading) -> Column:
    return Column(reading.last(reading.batch.memo(_quotes)), _QUOTE_NAMES)


def next_quote(reading: Reading) -> Column:
    return Column(reading.next(reading.batch.memo(_quotes)), _QUOTE_NAMES)


def italic(reading: Reading) -> Column:
    """Whether a token is in italics, or comes before or after some. Most text does not say."""
    batch = reading.batch
    edges = np.zeros(len(batch.text) + 1, np.int32)
    for base, document in zip(batch.bases.tolist(), batch.documents, strict=False):
        if stretches := document.layout and document.layout.ranges("italic"):
            places = np.clip(np.reshape(stretches, (-1, 2)), 0, len(document.text)) + base
            np.add.at(edges, places, (1, -1))
    slanted = np.cumsum(edges).take(batch.starts) > 0
    # A sign takes after the word before it, since typesetters treat it either way.
    words = batch.memo(_words)
    slanted = np.where(words, slanted, reading.last(words * (slanted + 1)) == 2)
    begins = slanted & ~reading.shifted(slanted, -1)
    codes = np.where(reading.count(begins) > 0, 2 + reading.ahead(begins), reading.ahead(begins))
    codes = np.where(slanted, 3 + np.minimum(reading.count(begins) + begins, 2), codes)
    return Column(codes, ["unknown", "before", "after", "between", "first", "later"])


context.register_views(2, reading_of)
for _view in (clause_first, clause_last, clause_words, clauses_before, last_quote, next_quote):
    context.register_view(f"{_view.__name__.replace('_', '-')}@1", _view, reading_of)
context.register_view("reference-italic@1", italic, reading_of)


@FUNCTIONS("ideograph@1")
def ideograph(word: str) -> str | None:
    """A token of Chinese or Japanese. Pairs of them stand in for the words that have no spaces."""
    return word if word >= "\u3040" and form(word) in ("han", "hiragana") else None


KIND, FORM, ITALIC = "reference-kind@2", "reference-form@2", "reference-italic@1"
_IDEOGRAPHS = ("ideograph@1[-1] & ideograph@1", "ideograph@1 & ideograph@1[1]")
_FORMS = (
    f"{FORM} & length@1",
    f"{FORM}[-1] & length@1[-2] & {FORM}[-2]",
    f"spaced@2 & {FORM} & spaced@2[1]",
    f"{FORM}[-1] & spaced@2 & {FORM}",
    f"{FORM}[-3] & {FORM}[-2] & {FORM}[-1]",
    f"{FORM}[-2] & {FORM}[-1] & {FORM}",
    f"{FORM}[-1] & {FORM} & {FORM}[1]",
    f"{FORM} & {FORM}[1] & {FORM}[2]",
    f"{FORM}[1] & {FORM}[2] & {FORM}[3]",
)

TEMPLATES = (
    "bias@1",
    *window("folded@1", range(-2, 2)),
    *window(KIND, range(-4, 5)),
    *_IDEOGRAPHS,
    "ideograph@1[-2] & ideograph@1[-1]",
    "suffix3@1",
    *_FORMS,
    f"{KIND}[-2] & {KIND}[-1]",
    f"{KIND}[-1] & {KIND}",
    f"{KIND} & {KIND}[1]",
    f"{KIND}[1] & {KIND}[2]",
    "in-sequence@1",
    "stops-before@2 & prose-before@1",
    f"prose-before@1 & {FORM}[-1]",
    f"enclosure@2 & {FORM}",
    "enclosure@2[-1] & enclosure@2",
    "last-quote@1 & next-quote@1",
    f"last-quote@1 & {FORM}[-1]",
    "clause-topic@2 & clause-length@2",
    f"clause-topic@2 & {FORM}[-1]",
    "clause-topic@2 & clause-end@2",
    "clause-end@2 & next-clause-topic@2",
    "last-clause-topic@2 & clause-topic@2",
    "clause-first@1",
    "clause-last@1",
    f"clause-words@1 & {FORM}[-1]",
    "last-landmark@2 & next-landmark@2",
    f"last-landmark@2 & {FORM}[-1]",
    f"next-landmark@2 & {FORM}[-1]",
    f"container-cues@2 & {FORM}[-1]",
    f"locators-ahead@2 & {FORM}[-1]",
    "locators-ahead@2 & container-cues@2",
    f"word-field@1 & {FORM}",
    "word-rarities@1",
    "word-field@1[1]",
    f"word-field@1[-2] & {FORM}[-1]",
    f"phrase-field@1 & {FORM}[-1]",
    f"clause-field@1 & {FORM}[-1]",
    "clause-field@1 & clauses-before@1",
    "clause-field@1 & next-clause-field@1",
    "last-clause-field@1 & clause-field@1",
    "clause-field@1 & locators-ahead@2",
    f"{ITALIC}[-1] & {ITALIC} & {FORM}[-1]",
    f"{ITALIC} & clause-field@1",
    f"{ITALIC} & container-cues@2",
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
    "phrase-field@1",
    "clause-field@1 & clause-topic@2",
    "clause-words@1 & clause-end@2",
    f"clause-words@1 & clauses-before@1 & {FORM}",
    "clause-first@1",
    "clause-last@1",
    "clause-end@2 & next-clause-topic@2",
    "clause-field@1 & next-clause-field@1",
)
