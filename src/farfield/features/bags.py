"""The values of a view that gives each token several, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np

from farfield._kernels.arrays import Float32s, Longs
from farfield.core.caching import cached


@dataclass(frozen=True, eq=False)
class Bags(Sequence[Any]):
    """Stands for a list of lists of names, or with `amounts` for one of vectors.

    `members` has the indices in `names` of all lists end to end, and `sizes` their lengths.
    """

    names: Sequence[str]
    members: Longs
    sizes: Longs
    amounts: Float32s | None = None

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[str]]) -> "Bags":
        names = list(chain.from_iterable(lists))
        return cls(names, np.arange(len(names)), np.fromiter(map(len, lists), np.int64, len(lists)))

    @classmethod
    def of_vectors(cls, rows: Float32s) -> "Bags":
        count, width = rows.shape
        members = np.arange(rows.size) % width
        return cls(list(map(str, range(width))), members, np.full(count, width), rows.ravel())

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    @cached
    def _listed(self) -> list[Any]:
        names = list(map(self.names.__getitem__, self.members.tolist()))
        values = names if self.amounts is None else self.amounts
        return [values[a:b] for a, b in pairwise([0, *self.sizes.cumsum().tolist()])]
