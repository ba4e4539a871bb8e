"""Re-entry rules as counters that a path drives.

A step from tag i to tag j can close a rule's scope, open one and enter its group, in that order.
Tag K stands for no tag: before the first position, after the last, or outside a rule's range.
"""

from typing import Any, NamedTuple

from farfield._kernels.arrays import Bools, Floats, Ints, long
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import Pointer, pointer, shift

CLOSE, OPEN, ENTER = 1, 2, 4
ENDLESS = 2**31

# The columns of `rules`. A rule holds from position FIRST to END and counts up to CAP. A search
# state keeps that count at (key[WORD] >> SHIFT) & MASK.
FIRST, END, PER_SEQUENCE, CAP, WORD, SHIFT, MASK = range(7)
RULE = 7

# The columns of a rule's tally on a path.
COUNT, SCOPES, ENTRIES, LOSS = range(4)
TALLY = 4


class Counters(NamedTuple):
    """R rules over K tags, with counts below C. In kernels, the arrays become pointers.

    A rule's log factor is split in two. A (Lagrange) multiplier for each entry and a bonus for each
    scope need no count, so Viterbi can take them in. The losses `enter` and `close` (R, C) depend
    on the count so far and are never positive, so leaving them out gives an upper bound. `ordered`
    marks the bits, in a key's first word, of the rules under which a lower count never loses more.

    `zones` are the Z positions at which the rules in force change, and then ENDLESS. `rewards` and
    `has_event` (2 Z, K + 1, K + 1) hold, for the steps within a sequence and across a cut in each
    zone, the multipliers and bonuses earned and whether any rule sees an event.
    """

    size: int
    tags: int
    counts: int
    ordered: int
    rules: Any  # (R, RULE) int64
    events: Any  # (R, K + 1, K + 1) uint8
    enter: Any
    close: Any
    zones: Any
    rewards: Any
    has_event: Any


@step
def pointed(c: Counters) -> Counters:
    rules, events, zones = pointer(c.rules), pointer(c.events), pointer(c.zones)
    enter, close, rewards, has_event = (
        pointer(c.enter),
        pointer(c.close),
        pointer(c.rewards),
        pointer(c.has_event),
    )
    return Counters(
        c.size, c.tags, c.counts, c.ordered, rules, events, enter, close, zones, rewards, has_event
    )


@step
def event(c: Counters, r: int, t: int, cut: int, i: int, j: int) -> Any:
    """What the step from tag i to tag j at position t means to rule r."""
    side = c.tags + 1
    rule, events = shift(c.rules, r * RULE), shift(c.events, r * side * side)
    before = i if (rule[FIRST] < t + (t == 0)) & (t <= rule[END]) else c.tags
    after = j if (rule[FIRST] <= t) & (t < rule[END]) else c.tags
    if cut & rule[PER_SEQUENCE]:
        return events[before * side + c.tags] | events[c.tags * side + after]
    return events[before * side + after]


@step
def table_at(zones: Pointer, t: int, cut: int) -> int:
    """Which of `rewards` and `has_event` serves the step into position t."""
    zone = 1
    while zones[zone] <= t:
        zone += 1
    return 2 * zone - 2 + cut


@step
def count_entries(
    c: Counters, cuts: Pointer, path: Pointer, length: int, tallies: Pointer
) -> float:
    for n in range(c.size * TALLY):
        tallies[n] = 0.0
    total, side, j = 0.0, c.tags + 1, c.tags
    for t in range(length + 1):
        i, j, cut = j, path[t] if t < length else c.tags, long(cuts[t])
        cell = (table_at(c.zones, t, cut) * side + i) * side + j
        if not c.has_event[cell]:
            continue
        total += c.rewards[cell]
        for r in range(c.size):
            what = event(c, r, t, cut, i, j)
            if what:
                tally = shift(tallies, r * TALLY)
                count, loss = int(tally[COUNT]), 0.0
                if what & CLOSE:
                    count, loss = 0, c.close[r * c.counts + count]
                if what & ENTER:
                    loss += c.enter[r * c.counts + count]
                    count += count < c.rules[r * RULE + CAP]
                tally[COUNT] = count
                tally[SCOPES] += what & OPEN > 0
                tally[ENTRIES] += what & ENTER > 0
                tally[LOSS] += loss
                total += loss
    return total


@kernel
def score_entries(counters: Counters, cuts: Bools, path: Ints, tallies: Floats) -> float:
    """The log of the factors on a path (T,). Each rule's share goes in `tallies` (R, TALLY).

    cuts (T + 1,) marks where sequences begin and end.
    """
    return count_entries(
        pointed(counters), pointer(cuts), pointer(path), len(path), pointer(tallies)
    )
