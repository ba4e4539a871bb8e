"""The places among which a value is chosen."""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Bools, Floats
from farfield.core.document import Span
from farfield.tasks.records.values.kinds import Mention

# Training sees about so many of a document's places.
_MOST_PLACES = 400


class Places:
    """Mentions as arrays, with a number for each different value."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.mentions, self.numbers = mentions, dict[str, int]()
        self.starts, self.ends = np.array([m[:2] for m in mentions], np.int64).reshape(-1, 2).T
        each = (self.numbers.setdefault(m.values[0], len(self.numbers)) for m in mentions)
        self.values = np.fromiter(each, np.int64, len(mentions))

    def touching(self, others: Sequence[Mention | Span]) -> Bools:
        starts, ends = np.array(sorted((x.start, x.end) for x in others), np.int64).reshape(-1, 2).T
        reach = np.maximum.accumulate(np.append(0, ends))
        return reach[starts.searchsorted(self.ends)] > self.starts

    def free(self, taken: Sequence[Mention]) -> Bools:
        """Those that overlap no place of the values that are taken."""
        same = np.isin(self.values, [self.numbers.get(each.values[0], -1) for each in taken])
        return ~self.touching([*taken, *(self.mentions[n] for n in same.nonzero()[0].tolist())])


def shares(scores: Floats, stop: float) -> tuple[Floats, float]:
    """Return the chance of each place, and that of none."""
    logs = np.append(scores, stop)
    chances = np.exp(logs - np.logaddexp.reduce(logs))
    return chances[:-1], float(chances[-1])


def thinned(mentions: list[Mention], right: Sequence[Mention], length: int) -> list[Mention]:
    """Return fewer places of a very long document: those at its ends, and near the right ones."""
    if len(mentions) <= _MOST_PLACES:
        return mentions
    places = Places(mentions)
    marks = np.sort([0, length, *(mention.start for mention in right)])
    after = marks.searchsorted(places.starts).clip(1, len(marks) - 1)
    distances = np.minimum(places.starts - marks[after - 1], marks[after] - places.starts)
    kept = distances <= np.sort(distances)[_MOST_PLACES * 3 // 4]
    kept[:: 4 * len(mentions) // _MOST_PLACES] = True
    return [mentions[number] for number in kept.nonzero()[0]]
