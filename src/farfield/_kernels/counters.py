"""Re-entry rules as counters that a path drives.

A step from tag i to tag j can close a rule's scope, open one and enter its group, in that order.
Tag K stands for no tag: before the first position, after the last, or outside a rule's range.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield._kernels.jit import kernel, step

CLOSE, OPEN, ENTER = 1, 2, 4

Records = NDArray[Any]
Events = NDArray[np.uint8]

# A rule holds from position `first` to `end`, and counts up to `cap`. A search state keeps that
# count at (key[word] >> shift) & mask.
RULE = np.dtype(
    [(name, np.int64) for name in ("first", "end", "per_sequence", "cap", "word", "shift", "mask")]
)
TALLY = np.dtype(
    [("count", np.int64), ("scopes", np.int64), ("entries", np.int64), ("loss", np.float64)]
)


class Counters(NamedTuple):
    """R rules over K tags.

    A rule's log factor is split in two. `slopes` (R,) for each entry and `bonuses` (R,) for each
    scope need no count, so Viterbi can take them in. The losses `enter` and `close` (R, C) depend
    on the count so far and are never positive, so leaving them out gives an upper bound.

    `zones` (Z,) are the positions at which the rules in force change. `lifts` and `busy`
    (2 Z, K + 1, K + 1) hold, for steps within a sequence and across a cut in each zone, the
    slopes and bonuses earned and whether any rule sees an event, indexed by [j, i].
    """

    rules: Records
    events: Events
    slopes: Floats
    bonuses: Floats
    enter: Floats
    close: Floats
    zones: Longs
    lifts: Floats
    busy: Bools


@step
def event(events: Events, rule: Any, r: int, t: int, cut: bool, i: int, j: int) -> int:
    """What the step from tag i to tag j at position t means to rule r."""
    none = events.shape[1] - 1
    before = i if (rule.first < t or rule.first == 0) and t <= rule.end else none
    after = j if rule.first <= t < rule.end else none
    if cut and rule.per_sequence:
        return events[r, before, none] | events[r, none, after]  # type: ignore[no-any-return]
    return events[r, before, after]  # type: ignore[no-any-return]


@step
def table_at(zones: Longs, t: int, cut: bool) -> int:
    """Which of `lifts` and `busy` serves the step into position t."""
    zone = len(zones) - 1
    while zones[zone] > t:
        zone -= 1
    return 2 * zone + cut


@kernel
def tabulate(counters: Counters) -> None:
    """Fill `lifts` and `busy`, which start as zeros."""
    rules, events, slopes, bonuses, _, _, zones, lifts, busy = counters
    for table in range(len(lifts)):
        for r in range(len(rules)):
            for i in range(events.shape[1]):
                for j in range(events.shape[1]):
                    what = event(events, rules[r], r, zones[table // 2], table % 2 == 1, i, j)
                    busy[table, j, i] |= what != 0
                    if what & OPEN:
                        lifts[table, j, i] += bonuses[r]
                    if what & ENTER:
                        lifts[table, j, i] += slopes[r]


@kernel
def audit(counters: Counters, cuts: Bools, path: Ints, tallies: Records) -> float:
    """The log of the factors on a path (T,). Each rule's share goes in `tallies` (R,).

    cuts (T + 1,) marks where sequences begin and end.
    """
    rules, events, _, _, enter, close, zones, lifts, busy = counters
    for r in range(len(rules)):
        tally = tallies[r]
        tally.count, tally.scopes, tally.entries, tally.loss = 0, 0, 0, 0.0
    total = 0.0
    j = none = events.shape[1] - 1
    for t in range(len(path) + 1):
        i, j = j, path[t] if t < len(path) else none
        table = table_at(zones, t, cuts[t])
        if not busy[table, j, i]:
            continue
        total += lifts[table, j, i]
        for r in range(len(rules)):
            what = event(events, rules[r], r, t, cuts[t], i, j)
            tally = tallies[r]
            if what & CLOSE:
                tally.loss += close[r, tally.count]
                tally.count = 0
            if what & OPEN:
                tally.scopes += 1
            if what & ENTER:
                tally.loss += enter[r, tally.count]
                tally.count = min(tally.count + 1, rules[r].cap)
                tally.entries += 1
    for r in range(len(rules)):
        total += tallies[r].loss
    return total
