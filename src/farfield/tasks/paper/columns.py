"""Features that a part works out as it cuts its excerpt, and the views that give them to a model.

They rest on the whole document and on earlier stages, which a view could not see by itself.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Longs
from farfield.core.batch import Batch
from farfield.core.document import Document, Tokens
from farfield.errors import FarfieldError
from farfield.features.views import VIEWS, Column

# For each token, a whole number below 256 in an array, or in a list a string or several.
Columns = dict[str, Any]

_KEY = "farfield features"
CODES = tuple(map(str, range(256)))
_SHARED = ("lower", "folded", "shape", "brief", "prefix3", "suffix3", "suffix2", "length", "bag")


class Described(NamedTuple):
    starts: Longs
    columns: Mapping[str, Any]


def described(document: Document, tokens: Tokens, columns: Columns) -> Document:
    """Return an excerpt with its tokens and their features."""
    meta = {**document.meta, _KEY: Described(tokens.starts.astype(np.int64), columns)}
    return replace(document, tokens=tokens, meta=meta)


def columns_of(document: Document) -> Mapping[str, Any]:
    found: Described = document.meta[_KEY]
    return found.columns


def values_at(document: Document, name: str, offsets: Sequence[int]) -> list[int]:
    """Return a feature of the tokens at these offsets."""
    starts, columns = document.meta[_KEY]
    return [int(columns[name][at - 1]) for at in starts.searchsorted(offsets, "right")]


def templates(*groups: str) -> tuple[str, ...]:
    """Return templates from a short spelling, and register the views that they name.

    "lower[-1]&gap" is "lower@1[-1] & paper-gap@1".
    """

    def spelt(atom: str) -> str:
        name, bracket, offset = atom.partition("[")
        view = f"{name}@1" if name in _SHARED else f"paper-{name}@1"
        if name not in (*_SHARED, "word-list") and view not in VIEWS:
            VIEWS.of("paper").add(view, partial(_view, name))
        return view + bracket + offset

    return tuple(" & ".join(map(spelt, x.split("&"))) for group in groups for x in group.split())


def _rows(batch: Batch) -> list[tuple[Mapping[str, Any], Longs | None]]:
    """Each document's columns, and the rows of its tokens unless it still has them all."""
    found: list[tuple[Mapping[str, Any], Longs | None]] = []
    for document, tokens in zip(batch.documents, batch.tokens, strict=True):
        if not len(tokens):
            continue
        if _KEY not in document.meta:
            raise FarfieldError("a stage of the model `paper` runs only inside its pipeline.")
        starts, columns = document.meta[_KEY]
        rows = (
            None if len(starts) == len(tokens) else starts.searchsorted(tokens.starts, "right") - 1
        )
        found.append((columns, rows))
    return found


def values_of(name: str, batch: Batch) -> list[Any]:
    """Return a column of strings, for all of a batch's tokens."""
    return [x for columns, rows in batch.memo(_rows) for x in _taken(columns[name], rows)]


def _view(name: str, batch: Batch) -> Column:
    own = [_taken(columns[name], rows) for columns, rows in batch.memo(_rows)]
    if own and isinstance(own[0], np.ndarray):
        return Column((np.concatenate(own) if own[1:] else own[0]).astype(np.uint8), CODES)
    return Column(np.arange(len(batch)), own[0] if len(own) == 1 else [*chain.from_iterable(own)])


def _taken(column: Any, rows: Longs | None) -> Sequence[Any]:
    if rows is None:
        return column  # type: ignore[no-any-return]
    return column[rows] if isinstance(column, np.ndarray) else [column[at] for at in rows]  # type: ignore[return-value]


def among(values: Any, few: Any) -> Bools:
    """As np.isin, which takes several times as long on a paper's lines."""
    found: Bools = np.logical_or.reduce(np.equal.outer(few, values))
    return found


def latest(chosen: Any) -> Longs:
    """Return for each place the last chosen one up to and including it, or -1."""
    return np.maximum.accumulate(np.where(chosen, np.arange(len(chosen)), -1))


def coming(chosen: Any) -> Longs:
    """Return for each place the next chosen one from it on, or the length."""
    return len(chosen) - 1 - latest(chosen[::-1])[::-1]


def before(values: Any, first: Any = 0) -> Any:
    """Return each place's previous value."""
    return np.concatenate([[first], values[:-1]]) if len(values) else values


def after(values: Any, last: Any = 0) -> Any:
    """Return each place's next value."""
    return np.concatenate([values[1:], [last]]) if len(values) else values
