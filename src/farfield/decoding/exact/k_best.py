"""The legal paths under re-entry rules, in order of score, by Lawler's method.

The paths not yet given out are split by where they first leave one that was. Each part waits in a
queue under an upper bound, and is searched only when that bound leads. The bounds count entries
for as many rules as fit the budget. If that is all of them, each path costs one search.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.counters import CLOSE, ENTER, LOSS, TALLY, score_entries
from farfield._kernels.detours import backward_bounds, detour_bounds
from farfield._kernels.passes import UNPROVEN
from farfield.constraints.base import Constraint
from farfield.constraints.counters import cuts_of, events_at
from farfield.core.lattice import Lattice, best_path, rescored, tags_of
from farfield.decoding.exact.search import search_from
from farfield.decoding.exact.tables import RuleTables, states_allowed, tables_of
from farfield.errors import BudgetError

_MOST_COMBINATIONS = 256
# A bound that ties with a path but for rounding must not lead, or every tie would be searched.
_ROUNDING = 1e-12


def ranked_paths(
    lattice: Lattice, rules: Sequence[Constraint], budget: int | None
) -> Iterator[tuple[Ints, float, bool]]:
    """Yield each legal path with its score, and whether the order so far is proven."""
    tables = tables_of(tuple(rules), tags_of(lattice))
    detours, order, proven = _Detours(lattice, tables, budget), count(), True
    # (-bound or -score, 0 if searched, -age, a path, positions fixed to it, tags banned next)
    queue: list[tuple[float, int, int, Ints, int, tuple[int, ...]]] = []
    queue.append((-np.inf, 1, 0, np.zeros(len(lattice), np.int32), 0, ()))
    while queue:
        value, waiting, _, path, fixed, banned = heappop(queue)
        if waiting:
            scores = lattice.scores.copy()
            scores[:fixed][np.arange(len(lattice.labels)) != path[:fixed, None]] = -np.inf
            scores[fixed : fixed + 1, list(banned)] = -np.inf
            narrowed = rescored(lattice, scores)
            path = best_path(narrowed)
            score, status = search_from(narrowed, tables, path, budget)
            proven &= status != UNPROVEN
            if score > -np.inf:
                heappush(queue, (-score, 0, -next(order), path, fixed, banned))
            continue
        yield path.copy(), -value, proven
        slack = _ROUNDING * (1 + abs(value))
        for t, bound in enumerate(detours.bounds(path, fixed, banned).tolist(), fixed):
            if bound > -np.inf:
                others = (*banned, int(path[t])) if t == fixed else (int(path[t]),)
                heappush(queue, (max(value, -bound) + slack, 1, -next(order), path, t, others))
    if not proven:
        raise BudgetError("the search could not prove that no path is left. Raise budget=.")


class _Detours:
    """Upper bounds on the paths that follow a given one up to a position, and there leave it."""

    def __init__(self, lattice: Lattice, tables: RuleTables, budget: int | None) -> None:
        counters, cuts = tables.counters, cuts_of(lattice.offsets)
        length, tags = lattice.scores.shape
        steps = counters.rewards[:, None].copy()
        steps[::2, :, :tags, :tags] += lattice.transitions
        following = np.zeros(steps.shape, np.int64)
        cells = steps.size + (length + 1) * (tags + 1)
        most = min(states_allowed(budget, length, tags) // cells, _MOST_COMBINATIONS)

        # The rules that the plain best path breaks are counted first.
        tallies = np.empty((counters.size, TALLY))
        score_entries(counters, cuts, best_path(lattice), tallies)
        zones = [(zone, cut) for zone in counters.zones[:-1].tolist() for cut in (False, True)]
        events = np.array([events_at(counters.rules, counters.events, *zone) for zone in zones])
        for r in tallies[:, LOSS].argsort(kind="stable").tolist():
            cap, combinations = tables.each[r].cap, steps.shape[1]
            if combinations * (cap + 1) > most:
                continue
            closes, enters = (events[:, r, None] & event > 0 for event in (CLOSE, ENTER))
            before = np.arange(cap + 1)[:, None, None]
            kept = np.where(closes, 0, before)
            losses = np.where(closes, counters.close[r, before], 0)
            losses += np.where(enters, counters.enter[r, kept], 0)
            after = np.minimum(kept + enters, cap) * combinations
            shape = len(zones), -1, tags + 1, tags + 1
            steps = (losses[:, :, None] + steps[:, None]).reshape(shape)
            following = (after[:, :, None] + following[:, None]).reshape(shape)

        by_position = 2 * (counters.zones.searchsorted(np.arange(length + 1), "right") - 1) + cuts
        beta = np.empty((length + 1, steps.shape[1], tags + 1))
        steps, following = np.ascontiguousarray(steps), np.ascontiguousarray(following)
        self._arrays = lattice.scores, steps, following, by_position, beta
        backward_bounds(*self._arrays)

    def bounds(self, path: Ints, fixed: int, banned: tuple[int, ...]) -> Floats:
        """One for each position from `fixed` on. At `fixed`, the `banned` tags are no way out."""
        length, tags = self._arrays[0].shape
        mask, bounds = np.zeros(tags, np.bool_), np.empty(length)
        mask[list(banned)] = True
        detour_bounds(*self._arrays, path, fixed, mask, bounds)
        return bounds[fixed:]
