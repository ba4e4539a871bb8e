"""Viterbi over (tag, entry counts), with only the counts that matter and the states that can win.

This serves where too many rules are broken to expand in full.
In logs, with G the counts of the tracked rules:

    delta[t, j, G] = max over i, G' of delta[t-1, i, G'] + steps[i, j] + loss(G', i, j)
                     + scores[t, j]

A state is kept only if delta plus the plain backward bound lies above a floor, and no other
state with its tag scores as much on counts that are no worse. The floor starts just under the best
bound and falls until a path is found.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, long
from farfield._kernels.counters import (
    CAP,
    CLOSE,
    ENTER,
    MASK,
    RULE,
    SHIFT,
    WORD,
    Counters,
    event,
    pointed,
    table_at,
)
from farfield._kernels.jit import kernel, step
from farfield._kernels.passes import (
    BEAM,
    EXACT,
    FROM_VITERBI,
    IMPOSSIBLE,
    NO_RULE,
    UNPROVEN,
    fill_steps,
    keep_better,
    track,
)
from farfield._kernels.vectors import (
    DOUBLE_LANES,
    Pointer,
    doubles,
    load,
    maximum,
    pointer,
    shift,
    store,
)
from farfield._kernels.workspace import (
    BOUND,
    FRONT,
    KEY,
    PARENT,
    SCORE,
    TAG,
    Workspace,
    dominated,
    find,
    keep_best,
    pointed_workspace,
)

_NONE, _FULL = -1, -2
_FIRST_GAP = 8.0


@step
def _backward_bounds(
    c: Counters, space: Workspace, scores: Pointer, cuts: Pointer, length: int
) -> float:
    """Fill in the best score from each tag on, and return the best of all.

    ahead[t, i] = scores[t, i] + max over j of backward_steps[j, i] + ahead[t+1, j]

    Position t is kept in row T - t, so that a vector may spill over into the row written next.
    """
    side, top = c.tags + 1, 0.0
    for t in range(length, -2, -1):
        row = shift(space.ahead, (length - t) * side)
        table = shift(
            space.backward_steps,
            table_at(c.zones, t + 1, long(cuts[t + (t < length)])) * side * side,
        )
        for column in range(0, side, DOUBLE_LANES):
            best = doubles(-np.inf)
            for j in range(side if t < length else 0):
                best = maximum(load(table, j * side + column) + row[j - side], best)
            store(row, column, best)
        if 0 <= t < length:
            for i in range(c.tags):
                row[i] += scores[t * c.tags + i]
        top, row[c.tags] = row[c.tags], 0.0 if t == length else -np.inf
    return top


@step
def _count(c: Counters, tracked: Pointer, t: int, cut: int, i: int, j: int, key: Pointer) -> float:
    """Update a key's counts for one step, and return what the tracked rules lose by it."""
    loss, k = 0.0, 0
    while tracked[k] != NO_RULE:
        r, k = tracked[k], k + 1
        what = event(c, r, t, cut, i, j)
        if what:
            rule = shift(c.rules, r * RULE)
            old = count = (key[rule[WORD]] >> rule[SHIFT]) & rule[MASK]
            if what & CLOSE:
                count, loss = 0, loss + c.close[r * c.counts + count]
            if what & ENTER:
                loss += c.enter[r * c.counts + count]
                count += count < rule[CAP]
            key[rule[WORD]] ^= (old ^ count) << rule[SHIFT]
    return loss


@step
def _sweep(
    c: Counters,
    space: Workspace,
    scores: Pointer,
    cuts: Pointer,
    length: int,
    floor: float,
    beam: bool,
) -> tuple[int, int, float]:
    """One pass of the recurrence under the tracked rules.

    Returns the last state of the best path (_NONE if none beats the floor, or _FULL), the number
    of states made, and the best bound among the states left out.
    """
    values, links, side, size = space.values, space.links, c.tags + 1, KEY + len(space.words)
    values[SCORE], values[BOUND], links[TAG] = 0.0, 0.0, c.tags
    for word in range(KEY, size):
        links[word] = 0
    low, high, dropped = long(0), long(1), -np.inf
    for t in range(length + 1):
        cut, ahead = long(cuts[t]), shift(space.ahead, (length - t) * side)
        table, end, bar, fresh = table_at(c.zones, t, cut), high, floor, True
        for n in range(low, high):
            if (end + side >= space.states) | (space.stop[0] != 0):
                return _FULL, end, dropped
            for j in range(side if fresh else 0):
                space.fronts[j * FRONT] = 0
            fresh = False
            old = shift(links, n * size)
            i = old[TAG]
            row = (table * side + i) * side
            so_far = values[2 * n + SCORE] + (scores[(t - 1) * c.tags + i] if t else 0.0)
            for j in range(side if values[2 * n + BOUND] > -np.inf else 0):
                score, new = so_far + space.forward_steps[row + j], shift(links, end * size)
                if score + ahead[j] > bar:
                    new[TAG] = j
                    for word in range(KEY, size):
                        new[word] = old[word]
                    if c.has_event[row + j]:
                        score += _count(c, space.tracked, t, cut, i, j, shift(new, KEY))
                bound = score + ahead[j]
                if bound <= bar:
                    dropped = bound if bound > dropped else dropped
                    continue
                if dominated(space, c.ordered, end, bound):
                    continue
                found, front = find(space, high, end), shift(space.fronts, j * FRONT)
                if found == end or bound > values[2 * found + BOUND]:
                    values[2 * found + SCORE], values[2 * found + BOUND] = score, bound
                    links[found * size + PARENT] = n
                    if (front[0] < FRONT - 1) & (c.ordered != 0):
                        front[0] += 1
                        front[front[0]] = found
                end += found == end
            if end - high > (space.width if beam & (n == high - 1) else 2 * space.width):
                if not beam:
                    return _FULL, end, dropped
                limit, end, fresh = keep_best(space, high, end), high + space.width, True
                bar, dropped = limit if limit > bar else bar, limit if limit > dropped else dropped
        if end == high:
            return _NONE, end, dropped
        low, high = high, end
    return low, high, dropped


@kernel
def prune(
    counters: Counters,
    arrays: Workspace,
    all_scores: Floats,
    all_transitions: Floats,
    all_cuts: Bools,
    bounds: Ints,
    mode: int,
    paths: Ints,
    totals: Floats,
    statuses: Ints,
) -> None:
    """Improve the path (T,) on each of the D pieces between `bounds`, which share no scope.

    Fills `totals` and `statuses` (D,).
    """
    c, space, transitions = pointed(counters), pointed_workspace(arrays), pointer(all_transitions)
    beam, size, ready = mode == BEAM, KEY + len(space.words), False
    for d in range(len(bounds) - 1):
        first, length = long(bounds[d]), long(bounds[d + 1] - bounds[d])
        scores, cuts = shift(pointer(all_scores), first * c.tags), shift(pointer(all_cuts), first)
        path = subject = shift(pointer(paths), first)
        space.tracked[0], status, remaining, passes, last = NO_RULE, UNPROVEN, space.states, 0, 0
        best, top, gap, slack, dropped = -np.inf, 0.0, 0.0, 0.0, 0.0
        while True:
            # Score the path of the last pass, and track the rules that it breaks.
            grew = False
            if last >= 0:
                best = keep_better(c, space, scores, transitions, cuts, length, subject, path, best)
                grew = track(c.size, space.tallies, space.tracked, beam)
            if passes == 0:
                if (length == 0) | ((mode == FROM_VITERBI) & (not grew) & (best > -np.inf)):
                    status = EXACT
                    break
                if not ready:
                    fill_steps(c, space, transitions)
                ready, top = True, _backward_bounds(c, space, scores, cuts, length)
                slack = 1e-12 * (1.0 + abs(top)) if top > -np.inf else 0.0
                gap = np.inf if beam else _FIRST_GAP * grew
            elif (last >= 0) & (not grew) & (not beam):
                status = EXACT
                break
            if (best + slack >= top) | ((passes > 0) & (not grew) & (dropped <= best + slack)):
                status = EXACT if best > -np.inf else IMPOSSIBLE
                break
            if (remaining <= 0) | (beam & (passes > 0)):
                break
            if last == _NONE:
                gap = top - dropped + gap + _FIRST_GAP
            floor = best + slack if best > top - gap else top - gap - slack
            last, spent, dropped = _sweep(c, space, scores, cuts, length, floor, beam)
            if last == _FULL:
                break
            remaining, passes, subject, state = remaining - spent, passes + 1, space.trial, last
            for t in range(length - 1 if last >= 0 else -1, -1, -1):
                state = space.links[state * size + PARENT]
                subject[t] = space.links[state * size + TAG]
        totals[d], statuses[d] = best, status
