"""The pairwise model: gradient-boosted trees from the features of a pair to its log odds."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from farfield.errors import FarfieldError
from farfield.tagger import model_file
from farfield.tasks.references.library.features import FEATURES

FILE = "reference-pairs.ff"


@dataclass(frozen=True, eq=False)
class Trees:
    """Complete binary trees, one a row. The children of node n are 2n + 1 and 2n + 2."""

    names: tuple[str, ...]
    # A column below len(names) is that feature with NaN as -inf. One above has NaN as +inf.
    columns: NDArray[np.int32]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]

    def __post_init__(self) -> None:
        if tuple(self.names) != tuple(FEATURES):
            raise FarfieldError("this model of pairs was trained on other features.")

    def __call__(self, table: NDArray[np.float32]) -> NDArray[np.float32]:
        absent = np.isnan(table)
        values = np.hstack([np.where(absent, -np.inf, table), np.where(absent, np.inf, table)])
        flat, rows = values.ravel(), np.arange(len(values)) * values.shape[1]
        scores, inner = np.zeros(len(table), np.float32), self.columns.shape[1]
        for columns, thresholds, leaves in zip(
            self.columns, self.thresholds, self.leaves, strict=True
        ):
            nodes = np.zeros(len(table), np.intp)
            for _ in range(inner.bit_length()):
                nodes = 2 * nodes + 1 + (flat[rows + columns[nodes]] > thresholds[nodes])
            scores += leaves[nodes - inner]
        return scores


@cache
def bundled_trees() -> Trees:
    return Trees(**model_file.loads((files("farfield") / "bundled" / FILE).read_bytes(), FILE))
