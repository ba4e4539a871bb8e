"""The best path, and the next best, under re-entry rules.

The search starts from plain Viterbi and tracks only the rules that a pass shows broken, until
none is. A few are expanded in full; more go to a pruned search, and then to prices and a beam.

`budget` is the number of (position, tag, counts) states that each stage may make on one document:
by default a million, plus eight for each score in the lattice, up to 16 million.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.expansion import expand
from farfield._kernels.passes import EXACT, FROM_ANY, FROM_VITERBI, IMPOSSIBLE, UNPROVEN
from farfield._kernels.room import make_room
from farfield.constraints.counters import cuts_of
from farfield.constraints.reentry import Reentry
from farfield.core.document import Document
from farfield.core.lattice import Lattice, best_path, part, rescored, tags_of
from farfield.decoding.pricing import priced_search
from farfield.decoding.solver import (
    Plan,
    plan_of,
    pruned_search,
    room_for,
    solve,
    states_allowed,
    without_losses,
)
from farfield.errors import BudgetError, FarfieldError, InfeasibleError


def search(
    lattice: Lattice, rules: Sequence[Reentry], *, budget: int | None = None
) -> tuple[Ints, float, bool]:
    """The best legal path, its score with the rules' log factors, and whether it is proven best."""
    path = best_path(lattice)
    score, status = _search(lattice, plan_of(tuple(rules), tags_of(lattice)), path, budget)
    if score == -np.inf:
        raise _failure(lattice, rules, status, budget)
    return path, score, status == EXACT


def search_many(
    lattice: Lattice,
    rules: Sequence[Reentry],
    bounds: Ints,
    start: Ints,
    *,
    budget: int | None = None,
    documents: Sequence[Document] = (),
) -> tuple[Ints, Bools]:
    """The best path (T,) through the D documents between `bounds`, and which (D,) are proven.

    `start` is the plain Viterbi path. An error names the one at fault among the `documents`.
    """
    plan, path = plan_of(tuple(rules), tags_of(lattice)), start.astype(np.int32)
    pieces = lattice.offsets if plan.per_sequence else bounds
    totals, statuses = _solve_pieces(lattice, plan, pieces, path, budget)
    exact = np.ones(len(bounds) - 1, np.bool_)
    for piece in statuses.nonzero()[0].tolist():
        first, end = pieces[piece : piece + 2]
        number = int(bounds.searchsorted(first, "right")) - 1 if plan.per_sequence else piece
        if totals[piece] == -np.inf:
            error = _failure(part(lattice, first, end), rules, statuses[piece], budget)
            raise type(error)(f"{documents[number].name}: {error}") if documents else error
        exact[number] = False
    return path, exact


def _search(lattice: Lattice, plan: Plan, path: Ints, budget: int | None) -> tuple[float, int]:
    """Improve the plain Viterbi path in place. Returns its score and a status."""
    whole = plan.per_sequence or len(lattice.offsets) == 2
    pieces = lattice.offsets if whole else np.array([0, len(lattice)], np.int32)
    totals, statuses = _solve_pieces(lattice, plan, pieces, path, budget)
    return sum(totals.tolist(), 0.0), max(statuses.tolist(), default=EXACT)


def _solve_pieces(
    lattice: Lattice, plan: Plan, pieces: Ints, path: Ints, budget: int | None
) -> tuple[Floats, Ints]:
    tags = len(lattice.labels)
    longest = len(lattice) if len(pieces) <= 2 else int(np.diff(pieces).max())
    states = min(states_allowed(budget, longest, tags), 128 * (longest + tags + 16) * (tags + 8))
    mode = FROM_VITERBI if plan.plain else FROM_ANY
    room = make_room(plan.counters, 1, longest, states, 0)
    totals, statuses = solve(expand, lattice, pieces, plan.counters, room, mode, path)
    if plan.least_length:
        short = np.diff(pieces) < plan.least_length
        totals[short], statuses[short] = -np.inf, IMPOSSIBLE
    for piece in statuses.nonzero()[0].tolist():
        if statuses[piece] == UNPROVEN:
            first, end = pieces[piece : piece + 2].tolist()
            allowed = states_allowed(budget, end - first, tags)
            found = _hard_piece(part(lattice, first, end), plan, path[first:end], allowed)
            totals[piece], statuses[piece] = found
    return totals, statuses


def _hard_piece(lattice: Lattice, plan: Plan, path: Ints, budget: int) -> tuple[float, int]:
    # A piece that needs more room than this is better served by prices.
    width = min(128 + 8 * len(lattice.labels), budget)
    room = room_for(plan, len(lattice), min(budget, 4 * (len(lattice) + 1) * width), width)
    score, status = pruned_search(lattice, plan.counters, room, FROM_ANY, path)
    return priced_search(lattice, plan, path, budget) if status == UNPROVEN else (score, status)


def _failure(
    lattice: Lattice, rules: Sequence[Reentry], status: int, budget: int | None
) -> FarfieldError:
    hard = [rule for rule in rules if rule.hard]
    allowed = states_allowed(budget, *lattice.scores.shape)
    if status != IMPOSSIBLE:
        return BudgetError(
            f"the search made its {allowed:,} states without finding a labelling that meets "
            f"{_listed(hard)}. There may be one: raise budget=, or soften a rule."
        )
    # Name only rules that the proof needs.
    for rule in hard[:64]:
        others = [other for other in hard if other is not rule]
        plan = plan_of(tuple(others), tags_of(lattice))
        if _search(lattice, plan, best_path(lattice), min(allowed, 20_000))[1] == IMPOSSIBLE:
            hard = others
    if not hard:
        return InfeasibleError(
            "no labelling exists: scores and transitions of -inf, and any anchors, forbid them all."
        )
    together = " together" if len(hard) > 1 else ""
    return InfeasibleError(
        f"no labelling of these {len(lattice)} positions meets {_listed(hard)}{together}, "
        "given any anchors and what the lattice itself forbids."
    )


def _listed(rules: Sequence[Reentry]) -> str:
    return " and ".join(rule.name for rule in rules)


def ranked(
    lattice: Lattice, rules: Sequence[Reentry], *, budget: int | None = None
) -> Iterator[tuple[Ints, float]]:
    """Every legal path with its score, best first. BudgetError ends an order that is unproven."""
    for path, score, exact in ranking(lattice, rules, budget):
        if not exact:
            raise BudgetError("the search could not prove the order of the paths. Raise budget=.")
        yield path, score


def ranking(
    lattice: Lattice, rules: Sequence[Reentry], budget: int | None
) -> Iterator[tuple[Ints, float, bool]]:
    """Legal paths with their scores, and whether the order so far is proven.

    Lawler's method: the paths not yet given out are split by where they first leave one that
    was. A part waits in the queue under a bound, and is searched only when that bound leads.
    """
    plan = plan_of(tuple(rules), tags_of(lattice))
    detours, order, proven = _Detours(lattice, plan), count(), True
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
            score, status = _search(narrowed, plan, path, budget)
            proven &= status != UNPROVEN
            if score > -np.inf:
                heappush(queue, (-score, 0, -next(order), path, fixed, banned))
            continue
        yield path.copy(), -value, proven
        for t, bound in enumerate(detours.bounds(path, fixed, banned).tolist(), fixed):
            if bound > -np.inf:
                others = (*banned, int(path[t])) if t == fixed else (int(path[t]),)
                heappush(queue, (max(value, -bound), 1, -next(order), path, t, others))
    if not proven:
        raise BudgetError("the search could not prove that no path is left. Raise budget=.")


class _Detours:
    """Bounds on the paths that follow a given one up to a position, and there leave it."""

    def __init__(self, lattice: Lattice, plan: Plan) -> None:
        length, side = len(lattice), len(lattice.labels) + 1
        # A search without losses leaves the steps and the backward bounds in its room.
        room = room_for(plan, length, 0, 1)
        pruned_search(lattice, without_losses(plan.counters), room, FROM_ANY, best_path(lattice))
        self._places = np.arange(length)
        zones = plan.counters.zones.searchsorted(self._places, "right") - 1
        self._tables = 2 * zones + cuts_of(lattice.offsets)[:-1]
        self._scores, self._steps = lattice.scores, room.forth
        self._ahead = room.ahead[side : (length + 1) * side].reshape(length, side)[::-1]

    def bounds(self, path: Ints, fixed: int, banned: tuple[int, ...]) -> Floats:
        """One for each position from `fixed` on. At `fixed`, the `banned` tags are no way out."""
        places = self._places
        steps = self._steps[self._tables, np.append(self._scores.shape[1], path)[:-1]]
        so_far = np.append(0.0, np.cumsum(steps[places, path] + self._scores[places, path]))[:-1]
        ways = steps + self._ahead
        ways[places, path] = -np.inf
        ways[fixed : fixed + 1, list(banned)] = -np.inf
        found: Floats = (so_far + ways.max(axis=1))[fixed:]
        return found
