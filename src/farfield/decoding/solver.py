"""Re-entry rules made ready for one tag set, and the calls into the search kernels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.counters import WORD, Counters
from farfield._kernels.room import Room, make_room
from farfield._kernels.search import prune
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
    words: int
    plain: bool
    per_sequence: bool
    least_length: int


@lru_cache(maxsize=256)
def plan_of(rules: tuple[Reentry, ...], tags: TagSet) -> Plan:
    each = tuple(counter_of(rule, tags) for rule in rules)
    counters = lay_out(each, len(tags))
    # How many spans of a label there are depends on the path, and so does the sum of their bonuses.
    paid = [c.bonus for c, r in zip(each, rules, strict=True) if str(r.within).startswith("span:")]
    return Plan(
        each=each,
        counters=counters,
        words=1 << int(counters.rules[:, WORD].max(initial=0)).bit_length(),
        plain=not any(counter.slope for counter in each) and not any(paid),
        per_sequence=all(counter.per_sequence for counter in each),
        least_length=max(map(least_length, rules), default=0),
    )


def states_allowed(budget: int | None, length: int, width: int) -> int:
    """The states that one stage of the search may make on a document."""
    if budget is None:
        return min(1_000_000 + 8 * length * width, 16_000_000)
    if isinstance(budget, bool) or not isinstance(budget, int | np.integer) or budget < 1:
        raise FarfieldError(f"budget must be a number of states from 1 up, not {budget!r:.40}.")
    return min(int(budget), 2**30)


def room_for(plan: Plan, length: int, states: int, width: int) -> Room:
    return make_room(plan.counters, plan.words, length, states, width)


def solve(
    kernel: Callable[..., None],
    lattice: Lattice,
    bounds: Ints,
    counters: Counters,
    room: Room,
    mode: int,
    path: Ints,
) -> tuple[Floats, Ints]:
    """Improve `path` in place. Returns the score and the status of each piece."""
    totals, statuses = np.empty(len(bounds) - 1), np.empty(len(bounds) - 1, np.int32)
    scores, transitions, cuts = lattice.scores, lattice.transitions, cuts_of(lattice.offsets)
    kernel(counters, room, scores, transitions, cuts, bounds, mode, path, totals, statuses)
    return totals, statuses


def pruned_search(
    lattice: Lattice, counters: Counters, room: Room, mode: int, path: Ints
) -> tuple[float, int]:
    """The search that bounds and thins its states, on a lattice as one piece."""
    bounds = np.array([0, len(lattice)], np.int32)
    totals, statuses = solve(prune, lattice, bounds, counters, room, mode, path)
    return float(totals[0]), int(statuses[0])


def without_losses(counters: Counters) -> Counters:
    """The relaxation: its best score bounds that of the rules."""
    free = np.zeros(counters.enter.shape)
    return counters._replace(enter=free, close=free)
