"""The attributes' names."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Longs
from farfield._kernels.names import SLACK, Bytes, copy_runs, index_names
from farfield.crfsuite.errors import InputError


@dataclass(eq=False)
class Vocabulary:
    """`count` names, laid out as _kernels/names.py says. The arrays may have room for more."""

    text: Bytes
    bounds: Longs
    table: Longs
    count: int

    def __len__(self) -> int:
        return self.count

    def runs(self) -> tuple[Bytes, Longs, Longs]:
        """The text, and where each name starts in it and how long it is."""
        bounds = self.bounds[: self.count + 1]
        return self.text[: bounds[-1]], bounds[:-1], np.diff(bounds)

    def names(self) -> list[str]:
        text, bounds = self.text.tobytes(), self.bounds[: self.count + 1].tolist()
        return [text[a:b].decode("utf-8", "surrogateescape") for a, b in pairwise(bounds)]

    def select(self, numbers: Longs) -> "Vocabulary":
        text, starts, sizes = self.runs()
        return vocabulary_of(text, starts[numbers], sizes[numbers])

    def grown(self) -> "Vocabulary":
        """A copy that can take more names."""
        half_full = 2 * self.count >= len(self.bounds) - 2
        capacity = max(2 * (len(self.bounds) - 1), 1024) if half_full else len(self.bounds) - 1
        return vocabulary_of(*self.runs(), capacity, len(self.text) + 16 * capacity)


def vocabulary_of(
    source: Bytes, starts: Longs, sizes: Longs, capacity: int = 0, spare_bytes: int = 0
) -> Vocabulary:
    """The names that lie at these places of `source`, which must be within it.

    Released pickles name this function, so it keeps its name, its place and its arguments.
    """
    count = len(starts)
    bounds = np.zeros(max(count, capacity) + 1, np.int64)
    bounds[1 : count + 1] = sizes.cumsum()
    text = np.zeros(bounds[count] + spare_bytes + SLACK, np.uint8)
    source = np.require(source, np.uint8, ("C", "W"))
    copy_runs(source, starts.astype(np.int64), sizes.astype(np.int64), text, bounds)
    table = np.zeros(2 << max(len(bounds) - 2, 1).bit_length(), np.int64)
    if (twice := index_names(text, bounds[: count + 1], table)) >= 0:
        name = text[bounds[twice] : bounds[twice + 1]].tobytes()
        raise InputError(f"the name {name!r:.60} is listed twice")
    return Vocabulary(text, bounds, table, count)


def as_bytes(name: str | bytes) -> bytes:
    if isinstance(name, bytes):
        return name
    try:
        return name.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return name.encode("utf-8", "surrogatepass")


def vocabulary_from(names: tuple[str, ...] = ()) -> Vocabulary:
    encoded = list(map(as_bytes, names))
    sizes = np.array(list(map(len, encoded)), np.int64)
    return vocabulary_of(np.frombuffer(b"".join(encoded), np.uint8), sizes.cumsum() - sizes, sizes)
