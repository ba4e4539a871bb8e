"""Lay re-entry rules out as the tables that the kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.counters import RULE, Counters, Events, tabulate

NO_END = 2**31


@dataclass(frozen=True, eq=False)
class Counter:
    """One rule on one tag set.

    events (K + 1, K + 1): what each step means to it. costs[c]: the log factor on an entry that
    follows c others in its scope; the last repeats.
    """

    events: Events
    costs: tuple[float, ...]
    minimum: int
    per_sequence: bool
    first: int
    end: int

    @property
    def cap(self) -> int:
        """The count from which further entries change nothing."""
        return max(len(self.costs) - 1, self.minimum)

    @property
    def slope(self) -> float:
        """What a pass that does not count charges an entry. Rewards that repeat must be in it."""
        highest = max(self.costs)
        return highest if -np.inf < highest < 0 else max(self.costs[-1], 0.0)


def cuts_of(offsets: Ints) -> Bools:
    """Whether a sequence begins or ends at each place (T + 1,)."""
    cuts = np.zeros(offsets[-1] + 1, np.bool_)
    cuts[offsets] = True
    return cuts


def lay_out(counters: Sequence[Counter], width: int, slopes: Floats | None = None) -> Counters:
    """The tables for `width` tags. Any slopes of at least each rule's last cost give the same
    scores; they only move weight between the part that Viterbi sees and the losses.
    """
    rules = np.zeros(len(counters), RULE)
    events = np.zeros((len(counters), width + 1, width + 1), np.uint8)
    word = shift = 0
    for r, counter in enumerate(counters):
        bits = counter.cap.bit_length()
        if shift + bits > 63:
            word, shift = word + 1, 0
        scope = (counter.first, counter.end, counter.per_sequence)
        rules[r] = (*scope, counter.cap, word, shift, (1 << bits) - 1)
        events[r] = counter.events
        shift += bits
    if slopes is None:
        slopes = np.array([counter.slope for counter in counters], np.float64)
    bonuses = np.zeros(len(counters))
    enter, close = np.zeros((2, len(counters), rules["cap"].max(initial=0) + 1))
    for r, counter in enumerate(counters):
        bonuses[r] = _split(counter, float(slopes[r]), enter[r], close[r])
    edges = {edge for c in counters for edge in (c.first, c.end) if 0 < edge < NO_END}
    zones = np.array(sorted({0, *edges, *(edge + 1 for edge in edges)}), np.int64)
    shape = (2 * len(zones), width + 1, width + 1)
    tables = Counters(
        rules, events, slopes, bonuses, enter, close, zones, np.zeros(shape), np.zeros(shape, bool)
    )
    tabulate(tables)
    return tables


def _split(counter: Counter, slope: float, enter: Floats, close: Floats) -> float:
    """Fill in a rule's losses, and return its bonus.

    hope[c], the most that a scope can still earn beyond the slopes after c entries, is paid when
    the scope opens. Each choice then loses the amount by which it lowers that hope.
    """
    last = len(counter.costs) - 1
    hope = 0.0
    for count in range(counter.cap, -1, -1):
        go = counter.costs[min(count, last)] - slope + hope
        stop = 0.0 if count >= counter.minimum else -np.inf
        hope = max(go, stop)
        paid = hope if hope > -np.inf else 0.0
        enter[count], close[count] = go - paid, stop - paid
    return paid
