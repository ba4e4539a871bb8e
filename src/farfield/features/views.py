"""Views that depend on where a token stands, not only on its word."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Ints, ints
from farfield._kernels.runs import fill_reach
from farfield.core.batch import Batch
from farfield.core.registry import Registry, TextFunction, Value
from farfield.errors import FarfieldError
from farfield.features.words import folded


class Column(NamedTuple):
    """Token t has the value values[codes[t]]: a string, a list of them, a vector or None.

    Values that are the same as in the batch before are not numbered again.
    """

    codes: NDArray[np.integer] | NDArray[np.bool_]
    values: Sequence[Value]

    @classmethod
    def of(cls, values: Iterable[str | None]) -> "Column":
        """Return the column in which the tokens have these values, in turn."""
        numbers: dict[str | None, int] = {}
        codes = [numbers.setdefault(value, len(numbers)) for value in values]
        return cls(np.array(codes, np.int32), list(numbers))


_TRUE = np.ones(1, np.bool_)

BatchView = Callable[[Batch], Column]
VIEWS: Registry[BatchView] = Registry("view")


class Lexicon:
    """A word list in a model. It offers views, given the name under which the model holds it."""

    def word_views(self, name: str) -> dict[str, TextFunction]:
        """Its views that are functions of one word."""
        return {}

    def batch_views(self, name: str) -> dict[str, BatchView]:
        """Its views that depend on a token's neighbours."""
        return {}

    def templates(self, name: str) -> tuple[str, ...]:
        """The templates that a recipe gains when a user adds it."""
        return (name,)


def spread(values: NDArray[np.generic], cuts: Ints) -> Ints:
    """One value for each stretch between cuts, repeated for each of its tokens."""
    return values.astype(np.int32, copy=False).repeat(cuts[1:] - cuts[:-1])


def rolled(values: NDArray[Any], step: int) -> NDArray[Any]:
    """As np.roll, which takes ten times as long on a short array."""
    return np.concatenate((values[-step:], values[:-step]))


def cuts_at(heads: Bools) -> Ints:
    """The places of the tokens that begin a stretch, then T."""
    return np.concatenate((heads, _TRUE)).nonzero()[0].astype(np.int32)


def reach(batch: Batch) -> tuple[Ints, Ints]:
    """How many tokens of its sequence lie before, and after, each token."""
    before, after = np.empty(len(batch), np.int32), np.empty(len(batch), np.int32)
    fill_reach(ints(batch.offsets), before, after)
    return before, after


def breaks_before(batch: Batch) -> Ints:
    """The number of line breaks (T,) before each token; 2 at the start of a document."""
    breaks = (batch.codes == 10).nonzero()[0].searchsorted(batch.starts).astype(np.int32)
    breaks[1:] -= breaks[:-1].copy()
    breaks[batch.bounds[batch.bounds < len(batch)]] = 2
    return np.asarray(breaks)


def line_offsets(batch: Batch) -> Ints:
    """The token at which each line begins, then T."""
    return cuts_at(batch.memo(breaks_before) > 0)


def _tenths(cuts: Ints) -> Column:
    sizes = spread(cuts[1:] - cuts[:-1], cuts)
    place = np.arange(cuts[-1]) - spread(cuts[:-1], cuts)
    return Column(place * 10 // sizes, "0123456789")


@VIEWS("bias@1")
def bias(batch: Batch) -> Column:
    return Column(np.zeros(len(batch), np.int32), ("always",))


@VIEWS("gap@1")
def gap(batch: Batch) -> Column:
    """What lies between a token and the one before."""
    breaks = batch.memo(breaks_before)
    codes = 2 + np.minimum(breaks, 2)
    np.copyto(codes[1:], (batch.starts[1:] - batch.ends[:-1]).clip(0, 2), where=breaks[1:] == 0)
    return Column(codes, ["none", "space", "spaces", "line", "paragraph"])


@VIEWS("indent@1")
def indent(batch: Batch) -> Column:
    """How far the token's line is indented."""
    cuts = batch.memo(line_offsets)
    starts = batch.starts[cuts[:-1]]
    newlines = np.append(-1, (batch.codes == 10).nonzero()[0])
    widths = starts - newlines[newlines.searchsorted(starts) - 1] - 1
    codes = np.digitize(widths, [1, 4, 9, 17])
    return Column(spread(codes, cuts), ["0", "1-3", "4-8", "9-16", "17+"])


@VIEWS("line-head@1")
def line_head(batch: Batch) -> Column:
    """The first word of the token's line, folded."""
    cuts = batch.memo(line_offsets)
    types, codes = np.unique(batch.types[cuts[:-1]], return_inverse=True)
    return Column(spread(codes, cuts), [folded(batch.vocabulary[k]) for k in types.tolist()])


@VIEWS("in-sequence@1")
def in_sequence(batch: Batch) -> Column:
    """Which tenth of its sequence the token is in."""
    return _tenths(batch.offsets)


@VIEWS("in-document@1")
def in_document(batch: Batch) -> Column:
    return _tenths(batch.bounds)


@VIEWS("sequence-case@1")
def sequence_case(batch: Batch) -> Column:
    """Whether capitals in this sequence can mean anything: not so in headlines and tables."""
    return Column(batch.cases[0], ("upper", "title", "prose"))


@VIEWS("casing@1")
def casing(batch: Batch) -> Column:
    """How the sequence is cased. A title may leave a quarter of its words without a capital."""
    return Column(batch.cases[1], ("lower", "upper", "title", "prose"))


def given_column(batch: Batch, number: int) -> Column:
    """A CoNLL file's column, where the word is column 1."""
    index: dict[str, int] = {}
    codes = []
    for document, tokens in zip(batch.documents, batch.tokens, strict=True):
        if not len(tokens):
            continue
        if number - 2 >= len(tokens.columns):
            raise FarfieldError(
                f"{document.name}: the model reads column {number}, which this input lacks. "
                "Give it CoNLL input with the columns that it was trained on."
            )
        codes += [index.setdefault(value, len(index)) for value in tokens.columns[number - 2]]
    return Column(np.array(codes, np.int32), list(index))
