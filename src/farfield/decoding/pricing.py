"""The search on a lattice that breaks too many rules for plain bounds to prune.

Lagrangian relaxation finds a price for entering each group at which Viterbi nearly keeps the
rules by itself. Prices change no path's score, but they tighten the bound: often enough for a
proof, and otherwise enough to steer a beam that would spend every label at once.
"""

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.counters import CAP, ENTRIES, LOSS, SCOPES, TALLY, Counters, audit
from farfield._kernels.passes import BEAM, FROM_ANY, UNPROVEN
from farfield.constraints.counters import cuts_of, lay_out
from farfield.core.lattice import Lattice, path_score
from farfield.decoding.solver import Plan, pruned_search, room_for, without_losses

_PRICE_ROUNDS = 60
_SCOUT_ROUNDS = 24
_SCOUT_WIDTH = 24


def priced_search(lattice: Lattice, plan: Plan, path: Ints, budget: int) -> tuple[float, int]:
    """Improve `path` in place. Returns its score, -inf if it is not legal, and a status."""
    length, tags = lattice.scores.shape
    width = max(budget // (length + 1), 1)
    slopes = _prices(lattice, plan, path.copy(), min(_PRICE_ROUNDS, width))
    _scout(lattice, plan, slopes.copy(), path, min(_SCOUT_WIDTH, width))
    counters = lay_out(plan.each, tags, slopes)
    # A proof may spend its states unevenly, since few positions are in doubt.
    room = room_for(plan, length, budget, min(8 * width, budget))
    score, status = pruned_search(lattice, counters, room, FROM_ANY, path)
    if status == UNPROVEN:
        return pruned_search(lattice, counters, room._replace(width=width), BEAM, path)
    return score, status


def _audit(lattice: Lattice, counters: Counters, path: Ints) -> tuple[float, Floats]:
    tallies = np.empty((counters.size, TALLY))
    factor = audit(counters, cuts_of(lattice.offsets), path, tallies)
    return path_score(lattice, path) + factor, tallies


def _excess(counters: Counters, tallies: Floats) -> Floats:
    """For each rule: 1 if a path enters more often than loses nothing, -1 if less often, else 0."""
    counts = np.arange(counters.enter.shape[1])
    within = counts <= counters.rules[:, CAP, None]
    stops, goes = (counters.close == 0) & within, (counters.enter == 0) & within
    fewest = stops.argmax(axis=1)
    most = np.where((goes == within).all(axis=1), 2**31, goes.argmin(axis=1))
    entries, scopes = tallies[:, ENTRIES], tallies[:, SCOPES]
    signs: Floats = 1.0 * (entries > most * scopes) - (entries < fewest * scopes)
    return signs


def _lowest(plan: Plan) -> Floats:
    """A price above what a rule itself charges for ever would make the bound false."""
    return np.array([counter.costs[-1] for counter in plan.each])


def _prices(lattice: Lattice, plan: Plan, path: Ints, rounds: int) -> Floats:
    """The slopes (R,) with the lowest bound found by sign steps, each rule at its own pace."""
    length, tags = lattice.scores.shape
    slopes = best = np.array([counter.slope for counter in plan.each])
    room = room_for(plan, length, (length + 1) * tags, tags)
    paces, before = np.ones(len(slopes)), np.zeros(len(slopes))
    lowest_bound, lowest = np.inf, _lowest(plan)
    for _ in range(rounds):
        counters = lay_out(plan.each, tags, slopes)
        bound, _ = pruned_search(lattice, without_losses(counters), room, FROM_ANY, path)
        if bound < lowest_bound:
            best, lowest_bound = slopes, bound
        signs = _excess(counters, _audit(lattice, counters, path)[1])
        if not signs.any():
            break
        paces *= np.select([signs * before > 0, signs * before < 0], [1.3, 0.6], 0.93)
        slopes, before = np.maximum(slopes - signs * paces, lowest), signs
    return best


def _scout(lattice: Lattice, plan: Plan, slopes: Floats, path: Ints, width: int) -> None:
    """Put a legal path in `path`, if narrow beams find one that is better.

    A beam can use up a label that it needs later, or put off a required one until too late. So
    the beams may break rules at a great cost, and the prices of the broken rules then move.
    """
    length, tags = lattice.scores.shape
    best, trial = _audit(lattice, plan.counters, path)[0], path.copy()
    paces, lowest = np.full(len(slopes), 0.5), _lowest(plan)
    room = room_for(plan, length, (length + 1) * width, width)
    for _ in range(min(_SCOUT_ROUNDS, width)):
        counters = lay_out(plan.each, tags, slopes)
        fine = -1e9 - 1e3 * np.abs(slopes).max()
        lenient = counters._replace(
            enter=np.maximum(counters.enter, fine), close=np.maximum(counters.close, fine)
        )
        pruned_search(lattice, lenient, room, BEAM, trial)
        score, tallies = _audit(lattice, counters, trial)
        if score > best:
            path[:] = trial
        if score > -np.inf:
            return
        broken = tallies[:, LOSS] == -np.inf
        slopes = np.maximum(slopes - broken * _excess(counters, tallies) * paces, lowest)
        paces[broken] *= 2
