"""Re-entry rules made ready for one tag set, and the calls into the search kernels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.counters import WORD, Counters
from farfield._kernels.search import prune
from farfield._kernels.threads import interruptibly
from farfield._kernels.workspace import Workspace, make_workspace
from farfield.constraints.base import Constraint
from farfield.constraints.counters import Counter, cuts_of, lay_out
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice

# From this many states on, a search can take longer than a user will wait for Ctrl-C.
_LONG_SEARCH = 2_000_000


@dataclass(frozen=True, eq=False)
class RuleTables:
    """Some rules laid out for the kernels.

    `plain`: plain Viterbi finds the best path if the losses are left out.
    `per_sequence`: no rule reaches across sequences, so each can be searched alone.
    """

    each: tuple[Counter, ...]
    counters: Counters
    words: int
    plain: bool
    per_sequence: bool
    least_length: int


@lru_cache(maxsize=256)
def tables_of(rules: tuple[Constraint, ...], tags: TagSet) -> RuleTables:
    each = tuple(rule.counter(tags) for rule in rules)
    counters = lay_out(each, len(tags))
    # How many spans of a label there are depends on the path, and so does the sum of their bonuses.
    paid = [counter.bonus for counter in each if counter.per_span]
    return RuleTables(
        each=each,
        counters=counters,
        words=1 << int(counters.rules[:, WORD].max(initial=0)).bit_length(),
        plain=not any(counter.multiplier for counter in each) and not any(paid),
        per_sequence=all(counter.per_sequence for counter in each),
        least_length=max((counter.least_length for counter in each), default=0),
    )


def states_allowed(budget: int | None, length: int, width: int) -> int:
    """The states that one stage of the search may make on a document."""
    if budget is None:
        return min(1_000_000 + 8 * length * width, 16_000_000)
    return min(int(budget), 2**30)


def workspace_for(tables: RuleTables, length: int, states: int, width: int) -> Workspace:
    return make_workspace(tables.counters, tables.words, length, states, width)


def solve(
    kernel: Callable[..., None],
    lattice: Lattice,
    bounds: Ints,
    counters: Counters,
    space: Workspace,
    mode: int,
    path: Ints,
) -> tuple[Floats, Ints]:
    """Improve `path` in place. Returns the score and the status of each piece."""
    totals, statuses = np.empty(len(bounds) - 1), np.empty(len(bounds) - 1, np.int32)
    scores, transitions, cuts = lattice.scores, lattice.transitions, cuts_of(lattice.offsets)
    arguments = counters, space, scores, transitions, cuts, bounds, mode, path, totals, statuses
    if space.states < _LONG_SEARCH:
        kernel(*arguments)
    else:
        interruptibly(lambda: kernel(*arguments), space.stop)
    return totals, statuses


def pruned_search(
    lattice: Lattice, counters: Counters, space: Workspace, mode: int, path: Ints
) -> tuple[float, int]:
    """The search that bounds and thins its states, on a lattice as one piece."""
    bounds = np.array([0, len(lattice)], np.int32)
    totals, statuses = solve(prune, lattice, bounds, counters, space, mode, path)
    return float(totals[0]), int(statuses[0])


def without_losses(counters: Counters) -> Counters:
    """The relaxation: its best score bounds that of the rules."""
    free = np.zeros(counters.enter.shape)
    return counters._replace(enter=free, close=free)
