"""Whole names of journals, meetings, publishers, organisations and places, as a lexicon.

A name is held as the sum of its words' hashes. So finding the clauses and fields that are listed
takes one hash for each distinct word, and the order of the words does not count.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints
from farfield.core.batch import Batch
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.views import BatchView, Column, Lexicon, spread
from farfield.tasks.references.features import reading_of
from farfield.tasks.references.items.types import field_cuts

LISTS = ("journal", "meeting", "publisher", "organisation", "place", "newspaper")
Keys = NDArray[np.uint32]

# These stand beside a name or within it without changing it, as numbers and signs do.
_SILENT = frozenset("the and in en dans vol volume no p pp pages st nd rd th".split())  # noqa: SIM905
_VALUES = (
    *(
        "+".join(name for bit, name in enumerate(LISTS) if bits >> bit & 1) or "unlisted"
        for bits in range(1 << len(LISTS))
    ),
    "no words",
)


def _word_key(word: str) -> int:
    lower = word.lower()
    return zlib.crc32(lower.encode()) if word.isalpha() and lower not in _SILENT else 0


def _word_keys(batch: Batch) -> Keys:
    return batch.by_word(_word_key).astype(np.uint32).take(batch.types)


def keys_between(batch: Batch, cuts: Ints) -> Keys:
    """Return the key of each stretch of tokens, which is 0 if it has no words."""
    return np.add.reduceat(batch.memo(_word_keys), cuts[:-1], dtype=np.uint32)


@component("reference-phrases@1")
@dataclass(frozen=True, eq=False)
class Phrases(Lexicon):
    """`keys` are in order, and `lists` has for each a bit for every one of LISTS that holds it."""

    keys: Keys
    lists: NDArray[np.uint8]

    def __post_init__(self) -> None:
        fits = self.keys.ndim == 1 and self.keys.shape == self.lists.shape and len(self.keys)
        if not fits or self.lists.max() >> len(LISTS):
            raise FarfieldError("the table of names does not fit its lists.")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Phrases, (self.keys, self.lists)

    def _listed(self, cuts_of: Callable[[Batch], Ints], batch: Batch) -> Column:
        keys = keys_between(batch, cuts := cuts_of(batch))
        at = self.keys[:-1].searchsorted(keys)
        codes = np.where(keys, self.lists[at] * (self.keys[at] == keys), len(_VALUES) - 1)
        return Column(spread(codes.astype(np.int32), cuts), _VALUES)

    @cached_property
    def views(self) -> dict[str, BatchView]:
        """The lists that hold a token's clause, and those that hold its labelled field."""
        return {
            "listed-clause@1": partial(self._listed, lambda batch: batch.memo(reading_of).clauses),
            "listed-field@1": partial(self._listed, field_cuts),
        }

    def batch_views(self, name: str) -> dict[str, BatchView]:
        return self.views

    def templates(self, name: str) -> tuple[str, ...]:
        return ("listed-clause@1",)
