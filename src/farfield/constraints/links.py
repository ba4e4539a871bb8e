"""Which tokens of a document repeat each other."""

import numpy as np

from farfield._kernels.arrays import Ints
from farfield._kernels.mentions import number_pairs
from farfield.core.batch import Batch


def repeats(left: Ints, right: Ints) -> tuple[Ints, int]:
    """Number the pairs that occur more than once, and count them. Others, and negatives, get -1."""
    numbers = np.empty(len(left), np.int32)
    table = np.empty(2 << len(left).bit_length(), np.int32)
    return numbers, number_pairs(left, right, table, numbers)


def numbered(values: list[str]) -> Ints:
    """Equal strings get equal numbers."""
    index: dict[str, int] = {}
    return np.fromiter(map(index.setdefault, values, range(len(values))), np.int32, len(values))


def folded_words(batch: Batch) -> Ints:
    """A number for each token's (T,) word, whatever its case."""
    return numbered(list(map(str.lower, batch.vocabulary)))[batch.types]


def document_numbers(batch: Batch) -> Ints:
    return np.repeat(np.arange(len(batch.documents), dtype=np.int32), np.diff(batch.bounds))
