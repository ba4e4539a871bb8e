"""Lay re-entry rules out as the tables that the kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield._kernels.counters import (
    CAP,
    END,
    ENDLESS,
    ENTER,
    FIRST,
    MASK,
    OPEN,
    PER_SEQUENCE,
    RULE,
    SHIFT,
    WORD,
    Counters,
)

Events = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Counter:
    """One rule on one tag set.

    events (K + 1, K + 1): what each step means to it. costs[c]: the log factor on an entry that
    follows c others in its scope; the last repeats. A scope is each sequence, each span of a
    parent label, or else the positions from `first` to `end`.
    """

    events: Events
    costs: tuple[float, ...]
    minimum: int
    per_sequence: bool
    per_span: bool
    first: int
    end: int

    @property
    def hard(self) -> bool:
        """Whether it forbids anything."""
        return self.minimum > 0 or -np.inf in self.costs

    @property
    def least_length(self) -> int:
        """The length below which its one scope is empty, and yet must be entered."""
        return self.first + 1 if self.minimum and not (self.per_sequence or self.per_span) else 0

    @property
    def cap(self) -> int:
        """The count from which further entries change nothing."""
        return max(len(self.costs) - 1, self.minimum)

    @property
    def multiplier(self) -> float:
        """What a pass that does not count charges an entry. Rewards that repeat must be in it."""
        highest = max(self.costs)
        return highest if -np.inf < highest < 0 else max(self.costs[-1], 0.0)

    @cached_property
    def bonus(self) -> float:
        """What such a pass adds for each scope, to allow for the rewards that do not repeat."""
        return _split(self, self.multiplier, *np.empty((2, self.cap + 1)))


def cuts_of(offsets: Ints) -> Bools:
    """Whether a sequence begins or ends at each place (T + 1,)."""
    cuts = np.zeros(offsets[-1] + 1, np.bool_)
    cuts[offsets] = True
    return cuts


def lay_out(counters: Sequence[Counter], width: int, multipliers: Floats | None = None) -> Counters:
    """The tables for `width` tags. Any multipliers of at least each rule's last cost give the same
    scores; they only move weight between the part that Viterbi sees and the losses.
    """
    rules = np.zeros((len(counters), RULE), np.int64)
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
    if multipliers is None:
        multipliers = np.array([counter.multiplier for counter in counters], np.float64)
    bonuses, ordered = np.zeros(len(counters)), 0
    enter, close = np.zeros((2, len(counters), rules[:, CAP].max(initial=0) + 1))
    for r, counter in enumerate(counters):
        bonuses[r] = _split(counter, float(multipliers[r]), enter[r], close[r])
        losses = np.array([enter[r, : counter.cap + 1], close[r, : counter.cap + 1]])
        if rules[r, WORD] == 0 and (losses[:, 1:] <= losses[:, :-1]).all():
            ordered |= int(rules[r, MASK] << rules[r, SHIFT])
    edges = {edge for c in counters for edge in (c.first, c.end) if 0 < edge < ENDLESS - 1}
    zones = sorted({0, *edges, *(edge + 1 for edge in edges)})
    rewards = np.zeros((2 * len(zones), width + 1, width + 1))
    has_event = np.zeros(rewards.shape, np.bool_)
    for table in range(len(rewards)):
        what = events_at(rules, events, zones[table // 2], cut=table % 2 == 1)
        has_event[table] = what.any(axis=0)
        for amounts, event in ((multipliers, ENTER), (bonuses, OPEN)):
            paid = amounts.nonzero()[0]
            rewards[table] += np.einsum("r,rij->ij", amounts[paid], what[paid] & event > 0)
    starts = np.array([*zones, ENDLESS], np.int64)
    return Counters(
        len(rules),
        width,
        enter.shape[1],
        ordered,
        rules,
        events,
        enter,
        close,
        starts,
        rewards,
        has_event,
    )


def events_at(rules: Longs, events: Events, t: int, cut: bool) -> Events:
    """What each step into position t means to each rule (R, K + 1, K + 1)."""
    was = (rules[:, FIRST] < max(t, 1)) & (t <= rules[:, END])
    now = (rules[:, FIRST] <= t) & (t < rules[:, END])
    closing, opening = events[:, :, -1:] * was[:, None, None], events[:, -1:] * now[:, None, None]
    goes_on = was & now & ~(cut & (rules[:, PER_SEQUENCE] > 0))
    return np.where(goes_on[:, None, None], events, closing | opening)


def _split(counter: Counter, multiplier: float, enter: Floats, close: Floats) -> float:
    """Fill in a rule's losses, and return its bonus.

    best_future[c], the most that a scope can still earn beyond the multipliers after c entries, is
    paid when the scope opens. Each choice then loses the amount by which it lowers that.
    """
    last = len(counter.costs) - 1
    best_future = 0.0
    for count in range(counter.cap, -1, -1):
        go = counter.costs[min(count, last)] - multiplier + best_future
        stop = 0.0 if count >= counter.minimum else -np.inf
        best_future = max(go, stop)
        paid = best_future if best_future > -np.inf else 0.0
        enter[count], close[count] = go - paid, stop - paid
    return paid
