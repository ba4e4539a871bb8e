"""Mapping offsets between an excerpt and the document that it is taken from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from farfield._kernels.arrays import Ints, Longs

if TYPE_CHECKING:
    from farfield.core.document import Document


@dataclass(frozen=True, eq=False)
class Origin:
    """Where an excerpt comes from: its text[starts[p]:ends[p]] is the whole's [firsts[p]:lasts[p]].

    Text between these pieces, such as the space that joins two lines, is the excerpt's own. A piece
    may be spelt differently from its source, as "fi" is for a ligature.
    """

    whole: "Document"
    starts: Ints
    ends: Ints
    firsts: Ints
    lasts: Ints
    # Whether it is a span's text, which a tagger gives to its inner tagger for that label.
    nested: bool = False

    def to_whole(self, offsets: Any) -> Any:
        """Return where these characters are in the whole. Added text ends the piece before it."""
        piece = np.maximum(self.starts.searchsorted(offsets, "right") - 1, 0)
        moved = self.firsts[piece] + np.maximum(offsets - self.starts[piece], 0)
        return np.minimum(moved, self.lasts[piece])

    def stretches(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the stretches of the whole that the excerpt's text[start:end] is made of."""
        own = slice(int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end)))
        columns = (x[own].tolist() for x in (self.starts, self.ends, self.firsts, self.lasts))
        return [
            (min(a + max(start - at, 0), b - 1), b if end >= stop else min(a + end - at, b))
            for at, stop, a, b in zip(*columns, strict=True)
            if at < stop
        ]

    def lifted(self, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
        """Return stretches of the whole, each from the first character of one of these to its last.

        A stretch that is empty, or lies in added text, comes back empty.
        """
        first, last = self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends) - 1
        shared = (starts < ends) & (first <= last)
        first, last = first * shared, last * shared
        lows = self.firsts[first] + np.maximum(starts - self.starts[first], 0)
        lows = np.minimum(lows, self.lasts[first] - 1)
        highs = np.minimum(self.firsts[last] + ends - self.starts[last], self.lasts[last])
        highs = np.where(ends >= self.ends[last], self.lasts[last], highs)
        for n in np.flatnonzero(shared & (lows >= highs)):
            found = self.stretches(starts[n], ends[n])
            lows[n], highs[n] = min(found)[0], max(end for _, end in found)
        return lows * shared, highs * shared

    def lowered(self, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
        """Return stretches of the excerpt, each from the first to the last that it has of one.

        So a stretch that was lifted comes back as it was, even if its pieces had changed places.
        """
        order = self.firsts.argsort(kind="stable")
        reach = np.maximum.accumulate(self.lasts[order])
        low, high = reach.searchsorted(starts, "right"), self.firsts[order].searchsorted(ends)
        shared = (starts < ends) & (low < high)
        first, last = order[low * shared], order[(high - 1) * shared]

        def start_in(piece: Any, at: Any) -> Any:
            moved = self.starts[piece] + np.maximum(at - self.firsts[piece], 0)
            return np.minimum(moved, self.ends[piece] - 1)

        def end_in(piece: Any, at: Any) -> Any:
            moved = np.minimum(self.starts[piece] + at - self.firsts[piece], self.ends[piece])
            return np.where(at >= self.lasts[piece], self.ends[piece], moved)

        lows, highs = start_in(first, starts), end_in(last, ends)
        for n in np.flatnonzero(shared & (lows >= highs)):
            pieces = order[low[n] : high[n]]
            lows[n], highs[n] = start_in(pieces, starts[n]).min(), end_in(pieces, ends[n]).max()
        return lows * shared, highs * shared
