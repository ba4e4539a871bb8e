"""Re-entry rules made ready for one tag set, and the call into the search kernel."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from farfield._kernels import search as kernels
from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.counters import TALLY, Counters
from farfield.constraints.counters import Counter, cuts_of, lay_out
from farfield.constraints.reentry import Reentry, counter_of, least_length
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice
from farfield.errors import FarfieldError


@dataclass(frozen=True, eq=False)
class Plan:
    """`plain`: plain Viterbi finds the best path if the losses are left out.

    `per_sequence`: no rule reaches across sequences, so each can be searched alone.
    """

    each: tuple[Counter, ...]
    counters: Counters
    plain: bool
    per_sequence: bool
    least_length: int


@lru_cache(maxsize=256)
def plan_of(rules: tuple[Reentry, ...], tags: TagSet) -> Plan:
    each = tuple(counter_of(rule, tags) for rule in rules)
    counters = lay_out(each, len(tags))
    in_spans = [str(rule.within).startswith("span:") for rule in rules]
    return Plan(
        each=each,
        counters=counters,
        plain=not counters.slopes.any() and not counters.bonuses[np.array(in_spans, bool)].any(),
        per_sequence=all(counter.per_sequence for counter in each),
        least_length=max(map(least_length, rules), default=0),
    )


def states_allowed(budget: int | None, length: int, width: int) -> int:
    """The states that one stage of the search may make on a document."""
    if budget is None:
        return 1_000_000 + 8 * length * width
    if isinstance(budget, bool) or not isinstance(budget, int | np.integer) or budget < 1:
        raise FarfieldError(f"budget must be a number of states from 1 up, not {budget!r:.40}.")
    return min(int(budget), 2**30)


def space_for(counters: Counters, length: int, states: int, width: int) -> kernels.Space:
    """Room for `states` in all and about `width` at a position, and at least for a greedy pass."""
    count, tags = len(counters.rules), counters.events.shape[1] - 1
    states = max(states, length + 1) + 2 * (width + tags + 2)
    words = counters.rules[-1].item()[4] + 1 if count else 1
    return kernels.Space(
        np.empty(counters.lifts.shape),
        np.empty((length + 1, tags + 1)),
        np.empty(states, kernels.STATE),
        np.empty((states, words), np.int64),
        np.empty(2 << (2 * width + tags).bit_length(), np.int32),
        np.empty(2 * width + tags),
        np.empty(length, np.int32),
        np.empty(count, TALLY),
        np.empty(count, np.int64),
    )


def solve(
    lattice: Lattice, bounds: Ints, counters: Counters, space: kernels.Space, mode: int, path: Ints
) -> tuple[Floats, Ints]:
    """Improve `path` in place. Returns the score and the status of each piece."""
    totals, statuses = np.empty(len(bounds) - 1), np.empty(len(bounds) - 1, np.int32)
    scores, transitions, cuts = lattice.scores, lattice.transitions, cuts_of(lattice.offsets)
    kernels.solve(scores, transitions, cuts, bounds, counters, space, mode, path, totals, statuses)
    return totals, statuses
