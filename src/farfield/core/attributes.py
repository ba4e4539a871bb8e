"""The attributes of every position, as numbers."""

from dataclasses import dataclass

from farfield._kernels.arrays import Float32s, Ints, Longs


@dataclass(frozen=True, eq=False)
class Attributes:
    """A sparse (T, count) table: position t has ids[rows[t]:rows[t + 1]].

    `values` lies beside `ids`; None means that all are 1. `offsets` cut T into sequences.
    """

    rows: Longs
    ids: Ints
    values: Float32s | None
    offsets: Ints
    count: int

    def __len__(self) -> int:
        return len(self.rows) - 1
