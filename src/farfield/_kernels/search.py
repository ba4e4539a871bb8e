"""Viterbi over (tag, entry counts), with only the counts that matter and the states that can win.

US 6,965,861, claims 13, 14 and 18. In logs, with G the counts of the tracked rules:

    delta[t, j, G] = max over i, G' of delta[t-1, i, G'] + steps[i, j] + loss(G', i, j)
                     + scores[t, j]

A state is kept only if delta plus the plain backward bound lies above a floor.
"""

from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield._kernels.counters import CLOSE, ENTER, Counters, Records, audit, event, table_at
from farfield._kernels.jit import kernel, step

EXACT, UNPROVEN, IMPOSSIBLE = 0, 1, 2

# What is known of the path that `solve` starts from, and what to do at the limit of its space.
FROM_VITERBI, FROM_ANY, BEAM = 0, 1, 2

# `score` leaves out the state's own position; `bound` is the best total that it could reach.
STATE = np.dtype(
    [("score", np.float64), ("bound", np.float64)]
    + [(name, np.int32) for name in ("tag", "parent", "slot")],
    align=True,
)

_FULL = -2
_FIRST_GAP = 8.0


class Space(NamedTuple):
    """Scratch arrays, none of which needs initial values. N states in all, W at a position.

    steps (2 Z, K + 1, K + 1), ahead (T + 1, K + 1), states (N,), keys (N, words),
    slots (a power of two, at least 4 W), values (2 W + K,), trial (T,), tallies, tracked (R,).
    """

    steps: Floats
    ahead: Floats
    states: Records
    keys: Longs
    slots: Ints
    values: Floats
    trial: Ints
    tallies: Records
    tracked: Longs


@step
def fill_steps(transitions: Floats, lifts: Floats, steps: Floats) -> None:
    """steps[table, j, i]: what the step from i to j scores if no rule loses anything."""
    none = len(transitions)
    for table in range(len(steps)):
        for j in range(none + 1):
            for i in range(none + 1):
                plain = table % 2 == 0 and i < none and j < none
                steps[table, j, i] = lifts[table, j, i] + (transitions[i, j] if plain else 0.0)


@step
def look_ahead(scores: Floats, cuts: Bools, zones: Longs, steps: Floats, ahead: Floats) -> float:
    """Fill in the best score from each tag on, and return the best of all.

    ahead[t, i] = scores[t, i] + max over j of steps[j, i] + ahead[t+1, j]
    """
    length, none = scores.shape
    for i in range(none):
        ahead[length, i] = -np.inf
    ahead[length, none] = 0.0
    for t in range(length - 1, -1, -1):
        table = table_at(zones, t + 1, cuts[t + 1])
        for i in range(none + 1):
            ahead[t, i] = -np.inf
        for j in range(none + 1):
            rest = ahead[t + 1, j]
            if rest > -np.inf:
                for i in range(none):
                    value = steps[table, j, i] + rest
                    ahead[t, i] = value if value > ahead[t, i] else ahead[t, i]
        for i in range(none):
            ahead[t, i] += scores[t, i]
    top = -np.inf
    for j in range(none):
        top = max(top, steps[1, j, none] + ahead[0, j])
    return top


@kernel
def _find(states: Records, keys: Longs, slots: Ints, low: int, new: int) -> int:
    """The state from `low` on that equals state `new`; failing that `new`, now in the table."""
    code = states[new].tag
    for word in range(keys.shape[1]):
        code = (code ^ (code >> 29) ^ (keys[new, word] << 7) ^ keys[new, word]) * 0x2545F4914F6CDD1D
    slot = (code >> 36) & (len(slots) - 1)
    # A slot is in use only if its state points back at it, so the table is never cleared.
    while low <= slots[slot] < new and states[slots[slot]].slot == slot:
        other = slots[slot]
        same = states[other].tag == states[new].tag
        for word in range(keys.shape[1]):
            same &= keys[other, word] == keys[new, word]
        if same:
            return other  # type: ignore[no-any-return]
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot], states[new].slot = new, slot
    return new


@step
def _nth_highest(values: Floats, count: int, n: int) -> float:
    """Quickselect, which reorders values[:count]."""
    low, high = 0, count - 1
    while low < high:
        pivot, left, right = values[n], low, high
        while left <= right:
            while values[left] > pivot:
                left += 1
            while values[right] < pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        if right < n:
            low = left
        if n < left:
            high = right
    return values[n]  # type: ignore[no-any-return]


@kernel
def _thin(space: Space, low: int, end: int, width: int) -> float:
    """Keep the `width` best states from `low` on. Returns the best bound of the others."""
    states, keys, values = space.states, space.keys, space.values
    for n in range(low, end):
        values[n - low] = states[n].bound
    limit = _nth_highest(values, end - low, width)
    ties = width
    for n in range(low, end):
        ties -= states[n].bound > limit
    kept = low
    for n in range(low, end):
        ties -= states[n].bound == limit
        if states[n].bound > limit or (states[n].bound == limit and ties >= 0):
            states[kept] = states[n]
            for word in range(keys.shape[1]):
                keys[kept, word] = keys[n, word]
            _find(states, keys, space.slots, low, kept)
            kept += 1
    return limit


@kernel
def _sweep(
    scores: Floats,
    cuts: Bools,
    counters: Counters,
    space: Space,
    tracking: int,
    floor: float,
    beam: bool,
) -> tuple[int, int, float]:
    """One pass of the recurrence under the first `tracking` rules of `space.tracked`.

    Returns the last state of the best path (-1 if none beats the floor, or _FULL), the number of
    states made, and the best bound among the states left out.
    """
    rules, events, _, _, enter, close, zones, _, busy = counters
    steps, ahead, states, keys, slots, values, _, _, tracked = space
    length, none = scores.shape
    width = (len(values) - none) // 2
    states[0].score, states[0].tag = 0.0, none
    for word in range(keys.shape[1]):
        keys[0, word] = 0
    low, high, dropped = 0, 1, -np.inf
    for t in range(length + 1):
        cut = cuts[t]
        table = table_at(zones, t, cut)
        end, bar = high, floor
        for n in range(low, high):
            if end + none >= len(states):
                return _FULL, end, dropped
            i = states[n].tag
            so_far = states[n].score + (scores[t - 1, i] if t else 0.0)
            for j in range(none + 1):
                score = so_far + steps[table, j, i]
                if score + ahead[t, j] > bar:
                    for word in range(keys.shape[1]):
                        keys[end, word] = keys[n, word]
                    for k in range(tracking if busy[table, j, i] else 0):
                        r = tracked[k]
                        rule = rules[r]
                        what = event(events, rule, r, t, cut, i, j)
                        if what:
                            old = count = (keys[end, rule.word] >> rule.shift) & rule.mask
                            if what & CLOSE:
                                score, count = score + close[r, count], 0
                            if what & ENTER:
                                score, count = score + enter[r, count], min(count + 1, rule.cap)
                            keys[end, rule.word] ^= (old ^ count) << rule.shift
                bound = score + ahead[t, j]
                if bound <= bar:
                    dropped = max(dropped, bound)
                    continue
                states[end].tag, states[end].bound = j, -np.inf
                found = _find(states, keys, slots, high, end)
                end += found == end
                state = states[found]
                if bound > state.bound:
                    state.score, state.bound, state.parent = score, bound, n
            if end - high > (width if beam and n == high - 1 else 2 * width):
                if not beam:
                    return _FULL, end, dropped
                bar = _thin(space, high, end, width)
                end, dropped = high + width, max(dropped, bar)
        if end == high:
            return -1, end, dropped
        low, high = high, end
    return low, high, dropped


@kernel
def _score(scores: Floats, transitions: Floats, cuts: Bools, path: Ints) -> float:
    total = 0.0
    for t in range(len(path)):
        total += scores[t, path[t]] + (0.0 if cuts[t] else transitions[path[t - 1], path[t]])
    return total


@step
def _track(space: Space, tracking: int, every: bool) -> int:
    """Also track the rules under which the path last audited lost something."""
    tallies, tracked = space.tallies, space.tracked
    for r in range(len(tallies)):
        new = every or tallies[r].loss < 0.0
        for k in range(tracking if new else 0):
            new &= tracked[k] != r
        if new:
            tracked[tracking] = r
            tracking += 1
    return tracking


@kernel
def _improve(
    scores: Floats,
    transitions: Floats,
    cuts: Bools,
    counters: Counters,
    space: Space,
    path: Ints,
    best: float,
    tracking: int,
    beam: bool,
) -> tuple[int, float]:
    """Replace `path`, which scores `best`, by the best path. Returns a status and the score."""
    states, trial = space.states, space.trial[: len(path)]
    top = look_ahead(scores, cuts, counters.zones, space.steps, space.ahead)
    if top == -np.inf:
        return IMPOSSIBLE, top
    slack = 1e-12 * (1.0 + abs(top))
    gap = np.inf if beam else _FIRST_GAP if tracking else 0.0
    fuel = len(states)
    while fuel > 0 and best + slack < top:
        floor = max(best + slack, top - gap - slack)
        last, spent, dropped = _sweep(scores, cuts, counters, space, tracking, floor, beam)
        if last == _FULL:
            return UNPROVEN, best
        fuel -= spent
        if last < 0:
            if dropped <= best + slack:
                return EXACT if best > -np.inf else IMPOSSIBLE, best
            gap = max(2.0 * gap, _FIRST_GAP, top - dropped + _FIRST_GAP)
        else:
            for t in range(len(path) - 1, -1, -1):
                last = states[last].parent
                trial[t] = states[last].tag
            score = _score(scores, transitions, cuts, trial)
            score += audit(counters, cuts, trial, space.tallies)
            if score > best:
                best = score
                for t in range(len(path)):
                    path[t] = trial[t]
            before, tracking = tracking, _track(space, tracking, beam)
            if tracking == before and (not beam or dropped <= best + slack):
                return EXACT, best
        if beam:
            return UNPROVEN, best
    return UNPROVEN if best + slack < top else EXACT, best


@kernel
def solve(
    scores: Floats,
    transitions: Floats,
    cuts: Bools,
    bounds: Ints,
    counters: Counters,
    space: Space,
    mode: int,
    path: Ints,
    totals: Floats,
    statuses: Ints,
) -> None:
    """Improve `path` (T,) on each of the D pieces between `bounds`, which share no scope.

    FROM_VITERBI promises that the path is best if the losses are left out. BEAM tracks every
    rule and thins the states where the other modes give up. Fills `totals` and `statuses` (D,).
    """
    fill_steps(transitions, counters.lifts, space.steps)
    for d in range(len(bounds) - 1):
        first, end = bounds[d], bounds[d + 1]
        own_scores, own_cuts, own = scores[first:end], cuts[first : end + 1], path[first:end]
        best = _score(own_scores, transitions, own_cuts, own)
        best += audit(counters, own_cuts, own, space.tallies)
        beam = mode == BEAM
        tracking = _track(space, np.int64(0), beam)  # type: ignore[arg-type]
        if first == end or (mode == FROM_VITERBI and not tracking and best > -np.inf):
            statuses[d], totals[d] = EXACT, best
        else:
            statuses[d], totals[d] = _improve(
                own_scores, transitions, own_cuts, counters, space, own, best, tracking, beam
            )


@kernel
def bound_detours(
    scores: Floats, transitions: Floats, cuts: Bools, counters: Counters, space: Space
) -> None:
    """Fill `space.steps` and `space.ahead`, which bound any path that goes on from a tag."""
    fill_steps(transitions, counters.lifts, space.steps)
    look_ahead(scores, cuts, counters.zones, space.steps, space.ahead)
