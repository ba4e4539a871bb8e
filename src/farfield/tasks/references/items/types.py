"""A reference's CSL type, from its words and its labelled fields, under the style of its list."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.labels import tag_set
from farfield.core.lattice import assemble
from farfield.core.registry import component
from farfield.features.encoder import Encoder, fit_encoder
from farfield.features.views import Column
from farfield.models.chain import Options, fit_chain
from farfield.models.crf import Crf
from farfield.tasks.references.features import FORM, ITALIC, KIND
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
_PSEUDO_VOTES = 1.0


def _fields(batch: Batch) -> Ints:
    """The label of each token, by the spans that its document has."""
    steps = np.zeros(len(batch) + 1, np.int32)
    for base, document in zip(batch.bases.tolist(), batch.documents, strict=False):
        spans = [(s.start, s.end, _CODES[s.label]) for s in document.spans if s.label in _CODES]
        starts, ends, codes = np.array(spans, np.int32).reshape(-1, 3).T
        np.add.at(steps, batch.starts.searchsorted(starts + base), codes)
        np.add.at(steps, batch.starts.searchsorted(ends + base), -codes)
    return np.cumsum(steps[:-1], dtype=np.int32).clip(0, len(_LABELS) - 1)


def _starts(batch: Batch) -> Ints:
    """The label of each token that begins a field, and 0 for the others."""
    codes = batch.memo(_fields)
    begins = codes != np.roll(codes, 1)
    begins[batch.offsets[:-1]] = True
    return np.where(begins, codes, 0)


@VIEWS("reference-field@1")
def field(batch: Batch) -> Column:
    names = [label if code <= _TELLING else None for code, label in enumerate(_LABELS)]
    return Column(batch.memo(_fields), names)


@VIEWS("telling-field@1")
def telling_field(batch: Batch) -> Column:
    return Column(np.minimum(batch.memo(_fields), _TELLING), [*_LABELS[:_TELLING], None])


@VIEWS("field-start@1")
def field_start(batch: Batch) -> Column:
    return Column(batch.memo(_starts), [None, *_LABELS[1:]])


def _present(batch: Batch) -> Ints:
    """For each reference, a bit for each main field that it has."""
    bits = np.array([1 << _MAIN.index(x) if x in _MAIN else 0 for x in _LABELS], np.int32)
    return np.bitwise_or.reduceat(bits.take(batch.memo(_fields)), batch.offsets[:-1])


@VIEWS("fields-present@1")
def fields_present(batch: Batch) -> Column:
    """On a reference's first token, which of the main fields it has."""
    sets, numbers = np.unique(_present(batch), return_inverse=True)
    codes = np.zeros(len(batch), np.int32)
    codes[batch.offsets[:-1]] = numbers + 1
    return Column(codes, [None, *map(str, sets.tolist())])


TYPE_TEMPLATES = (
    "fields-present@1",
    "fields-present@1 & clause-field@1",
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


def _pooled(encoder: Encoder, batch: Batch) -> Attributes:
    """One position for each reference, with the attributes of all its tokens."""
    own = encoder.encode(batch)
    alone = np.arange(len(batch.offsets), dtype=np.int32)
    return Attributes(own.rows[batch.offsets], own.ids, None, alone, own.count)


def fit_types(
    batch: Batch,
    types: Sequence[str],
    options: Options,
    min_count: int = 1,
    base: "TypeModel | None" = None,
) -> Crf:
    """A classifier of the batch's sequences. With `base`, its scores add to that model's."""
    tags = tag_set(tuple(dict.fromkeys((*(base.names if base else ()), *sorted(set(types))))))
    encoder = fit_encoder(batch, TYPE_TEMPLATES, None, min_count)
    attributes, gold = _pooled(encoder, batch), np.array(list(map(tags.names.index, types)))
    given = None
    if base is not None:
        flat = np.zeros((len(tags), len(tags)))
        given = assemble(_widened(base.scores(batch), len(tags)), flat, tags, attributes.offsets)
    weights = fit_chain(attributes, gold.astype(np.int32), tags, options, base=given)
    return Crf(tags.names, encoder, weights)


def _widened(scores: Floats, width: int) -> Floats:
    """Types that a model does not know score as its least likely one."""
    return np.pad(scores, ((0, 0), (0, width - scores.shape[1])), "minimum")


@component("reference-types@1")
@dataclass(frozen=True, eq=False)
class TypeModel:
    """Classifiers whose scores add up. A type that the first does not know starts from its least.

    `style` weighs the log of the votes of the list's other references with the same fields.
    """

    classifiers: tuple[Crf, ...]
    style: float = 0.0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.classifiers for name in each.names))

    def scores(self, batch: Batch) -> Floats:
        """The score (S, K) of each type for each sequence of a batch of tagged documents."""
        first, *rest = (
            each.weights.scores(_pooled(each.encoder, batch)) for each in self.classifiers
        )
        total = _widened(first, len(self.names))
        for each, own in zip(self.classifiers[1:], rest, strict=True):
            total[:, list(map(self.names.index, each.names))] += own
        return total

    def probabilities(self, batch: Batch, *, local: bool = False) -> Floats:
        scores = self.scores(batch)
        chances = _softmax(scores)
        if local:
            return chances
        lists = np.repeat(
            np.arange(len(batch.documents)), np.diff(batch.offsets.searchsorted(batch.bounds))
        )
        keys = _present(batch) + (lists.astype(np.int64) << len(_MAIN))
        groups = np.unique(keys, return_inverse=True)[1]
        votes = np.zeros_like(chances)
        np.add.at(votes, groups, chances)
        return _softmax(scores + self.style * np.log(votes[groups] - chances + _PSEUDO_VOTES))


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
