"""What shows a reference's CSL type: its words and its labelled fields."""

from itertools import chain

import numpy as np

from farfield._kernels.arrays import Bools, Ints, Longs
from farfield.core.batch import Batch
from farfield.features.views import Column, cuts_at, rolled, spread
from farfield.tasks.references.features import FORM, ITALIC, KIND, reading_of
from farfield.tasks.references.registries import VIEWS

# A document's meta holds the type of each of its lines under this key.
TYPES = "types"

_LABELS = (
    *("outside", "journal", "booktitle", "publisher", "institution", "tech", "note", "url"),
    *("series", "title", "author", "editor", "translator", "date", "volume", "issue", "pages"),
    *("location", "edition", "doi", "isbn", "number"),
)
_CODES = {label: code for code, label in enumerate(_LABELS)}
_TELLING = _CODES["title"]  # The words of the fields before this one bear on the type.
_MAIN = [
    "journal",
    "booktitle",
    "publisher",
    "institution",
    "tech",
    "url",
    "volume",
    "pages",
    "location",
    "editor",
]
_BITS = np.array([1 << _MAIN.index(x) if x in _MAIN else 0 for x in _LABELS], np.int32)


def _fields(batch: Batch) -> Ints:
    """The label of each token, by the spans that its document has."""
    steps = np.zeros(len(batch) + 1, np.int32)
    for base, document in zip(batch.bases.tolist(), batch.documents, strict=False):
        spans = [(s.start, s.end, _CODES[s.label]) for s in document.spans if s.label in _CODES]
        starts, ends, codes = np.fromiter(chain.from_iterable(spans), np.int32).reshape(-1, 3).T
        np.add.at(steps, batch.starts.searchsorted(starts + base), codes)
        np.add.at(steps, batch.starts.searchsorted(ends + base), -codes)
    return np.cumsum(steps[:-1], dtype=np.int32).clip(0, len(_LABELS) - 1)


def _begins(batch: Batch) -> Bools:
    codes = batch.memo(_fields)
    begins: Bools = codes != rolled(codes, 1)
    begins[batch.offsets[:-1]] = True
    return begins


def field_cuts(batch: Batch) -> Ints:
    """Return the token at which each field begins, and each gap between two, then T."""
    return cuts_at(batch.memo(_begins))


@VIEWS("reference-field@1")
def field(batch: Batch) -> Column:
    names = [label if code <= _TELLING else None for code, label in enumerate(_LABELS)]
    return Column(batch.memo(_fields), names)


@VIEWS("telling-field@1")
def telling_field(batch: Batch) -> Column:
    return Column(np.minimum(batch.memo(_fields), _TELLING), [*_LABELS[:_TELLING], None])


@VIEWS("field-start@1")
def field_start(batch: Batch) -> Column:
    return Column(batch.memo(_fields) * batch.memo(_begins), [None, *_LABELS[1:]])


def _present(batch: Batch) -> tuple[Ints, Longs]:
    """The sets of main fields that occur, as bits, and which of them each reference has."""
    own = np.bitwise_or.reduceat(_BITS.take(batch.memo(_fields)), batch.offsets[:-1])
    sets = np.array(sorted(set(own.tolist())), np.int32)
    return sets, sets.searchsorted(own)


@VIEWS("fields-present@1")
def fields_present(batch: Batch) -> Column:
    """On a reference's first token, which of the main fields it has."""
    sets, numbers = batch.memo(_present)
    codes = np.zeros(len(batch), np.int32)
    codes[batch.offsets[:-1]] = numbers + 1
    return Column(codes, [None, *map(str, sets.tolist())])


@VIEWS("fields-anywhere@1")
def fields_anywhere(batch: Batch) -> Column:
    """The same on the first token of each title, which can so be judged by its company."""
    sets, numbers = batch.memo(_present)
    titles = batch.memo(_begins) & (batch.memo(_fields) == _CODES["title"])
    return Column(spread(numbers + 1, batch.offsets) * titles, [None, *map(str, sets.tolist())])


@VIEWS("last-field@1")
def last_field(batch: Batch) -> Column:
    """On a field's first token, the label of the field before it."""
    codes = batch.memo(_fields)
    before = batch.memo(reading_of).around(codes)[1] + 1
    return Column(before * (batch.memo(_begins) & (codes > 0)), [None, "none", *_LABELS[1:]])


TYPE_TEMPLATES = (
    "fields-present@1",
    "fields-present@1 & clause-field@1",
    f"fields-anywhere@1 & {ITALIC} & {FORM}[-1]",
    f"fields-anywhere@1 & {FORM} & {FORM}[1]",
    "last-field@1 & field-start@1",
    "field-start@1 & listed-field@1",
    "field-start@1 & clause-ending@1",
    f"field-start@1 & {KIND}",
    "field-start@1",
    f"field-start@1 & {FORM}[-1]",
    f"field-start@1 & {KIND}[-2] & {KIND}[-1]",
    f"field-start@1 & {FORM} & {FORM}[1] & {FORM}[2]",
    f"field-start@1 & {ITALIC}",
    "field-start@1 & clause-field@1",
    f"reference-field@1 & {KIND}",
    "telling-field@1 & folded@1",
    "telling-field@1 & word-field@1",
    "telling-field@1 & ideograph@1 & ideograph@1[1]",
    f"telling-field@1 & {FORM}[-1] & folded@1",
)
