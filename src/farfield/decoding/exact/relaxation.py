"""The search on a lattice that breaks too many rules for plain bounds to prune.

Lagrangian relaxation finds a multiplier for entering each group at which Viterbi nearly keeps the
rules by itself. They change no path's score, but they tighten the bound: often enough for a
proof, and otherwise enough to steer a beam that would spend every label at once.
"""

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.counters import CAP, ENTRIES, LOSS, SCOPES, TALLY, Counters, score_entries
from farfield._kernels.passes import BEAM, FROM_ANY, UNPROVEN
from farfield.constraints.counters import cuts_of, lay_out
from farfield.core.lattice import Lattice, path_score
from farfield.decoding.exact.tables import RuleTables, pruned_search, without_losses, workspace_for

_SUBGRADIENT_STEPS = 60
_BEAM_ROUNDS = 24
_BEAM_WIDTH = 24


def relaxed_search(
    lattice: Lattice, tables: RuleTables, path: Ints, budget: int
) -> tuple[float, int]:
    """Improve `path` in place. Returns its score, -inf if it is not legal, and a status."""
    length, tags = lattice.scores.shape
    width = max(budget // (length + 1), 1)
    multipliers = _multipliers(lattice, tables, path.copy(), min(_SUBGRADIENT_STEPS, width))
    _find_legal_path(lattice, tables, multipliers.copy(), path, min(_BEAM_WIDTH, width))
    counters = lay_out(tables.each, tags, multipliers)
    # A proof may spend its states unevenly, since few positions are in doubt.
    space = workspace_for(tables, length, budget, min(8 * width, budget))
    score, status = pruned_search(lattice, counters, space, FROM_ANY, path)
    if status == UNPROVEN:
        return pruned_search(lattice, counters, space._replace(width=width), BEAM, path)
    return score, status


def _scored(lattice: Lattice, counters: Counters, path: Ints) -> tuple[float, Floats]:
    tallies = np.empty((counters.size, TALLY))
    factor = score_entries(counters, cuts_of(lattice.offsets), path, tallies)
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


def _lowest(tables: RuleTables) -> Floats:
    """A multiplier above what a rule itself charges for ever would make the bound false."""
    return np.array([counter.costs[-1] for counter in tables.each])


def _multipliers(lattice: Lattice, tables: RuleTables, path: Ints, rounds: int) -> Floats:
    """The multipliers (R,) with the lowest bound that sign steps find, each with its own size."""
    length, tags = lattice.scores.shape
    multipliers = best = np.array([counter.multiplier for counter in tables.each])
    space = workspace_for(tables, length, (length + 1) * tags, tags)
    step_sizes, before = np.ones(len(multipliers)), np.zeros(len(multipliers))
    lowest_bound, lowest = np.inf, _lowest(tables)
    for _ in range(rounds):
        counters = lay_out(tables.each, tags, multipliers)
        bound, _ = pruned_search(lattice, without_losses(counters), space, FROM_ANY, path)
        if bound < lowest_bound:
            best, lowest_bound = multipliers, bound
        signs = _excess(counters, _scored(lattice, counters, path)[1])
        if not signs.any():
            break
        step_sizes *= np.select([signs * before > 0, signs * before < 0], [1.3, 0.6], 0.93)
        multipliers, before = np.maximum(multipliers - signs * step_sizes, lowest), signs
    return best


def _find_legal_path(
    lattice: Lattice, tables: RuleTables, multipliers: Floats, path: Ints, width: int
) -> None:
    """Put a legal path in `path`, if narrow beams find one that is better.

    A beam can use up a label that it needs later, or put off a required one until too late. So
    the beams may break rules at a great cost; the multipliers of the broken rules then move.
    """
    length, tags = lattice.scores.shape
    best, trial = _scored(lattice, tables.counters, path)[0], path.copy()
    step_sizes, lowest = np.full(len(multipliers), 0.5), _lowest(tables)
    space = workspace_for(tables, length, (length + 1) * width, width)
    for _ in range(min(_BEAM_ROUNDS, width)):
        counters = lay_out(tables.each, tags, multipliers)
        fine = -1e9 - 1e3 * np.abs(multipliers).max()
        lenient = counters._replace(
            enter=np.maximum(counters.enter, fine), close=np.maximum(counters.close, fine)
        )
        pruned_search(lattice, lenient, space, BEAM, trial)
        score, tallies = _scored(lattice, counters, trial)
        if score > best:
            path[:] = trial
        if score > -np.inf:
            return
        broken = tallies[:, LOSS] == -np.inf
        multipliers = np.maximum(
            multipliers - broken * _excess(counters, tallies) * step_sizes, lowest
        )
        step_sizes[broken] *= 2
