"""The n best labellings."""

from collections.abc import Iterable
from contextlib import suppress
from heapq import heappop, heappush
from itertools import islice

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Constraint, ScoringContext, as_constraints
from farfield.core.document import Document
from farfield.core.lattice import Labelling, Lattice, labelling
from farfield.decoding.decode import context_for, decode
from farfield.decoding.exact.k_best import ranked_paths
from farfield.decoding.plan import Plan
from farfield.errors import BudgetError, check_count

# How many more paths than were asked for are rescored under constraints that cannot be searched.
_SPARE_PATHS = 2_000


def n_best(
    lattice: Lattice,
    constraints: Iterable[Constraint] = (),
    n: int = 10,
    document: Document | None = None,
    *,
    budget: int | None = None,
) -> list[Labelling]:
    """Return the n highest-scoring labellings that meet the constraints, best first.

    The list is shorter if fewer are legal. A labelling is `exact` if it is proven that only
    those before it score higher.

    Args:
        lattice: The scores of one document.
        constraints: What multiplies each labelling's weight.
        n: How many to return.
        document: Its text, with one token for each position, for constraints that read words.
        budget: As for `decode`.

    >>> lattice = ff.Lattice([[3, 0], [0, 2], [1, 0]], [[0, 0], [0, 0]], ["a", "b"])
    >>> [best.labels for best in ff.n_best(lattice, [ff.Reentry("a", 0)], n=2)]
    [['a', 'b', 'b'], ['a', 'a', 'a']]
    """
    check_count("n", n, 1)
    constraints, batch = as_constraints(constraints), context_for(lattice, document).batch
    plan = Plan(constraints, budget=budget)
    context = ScoringContext(plan.with_potentials(lattice, batch)[0], batch)
    scorers = [constraint.scorer(context) for constraint in plan.global_]
    upper_bound = sum(scorer.upper_bound for scorer in scorers)
    found: list[Labelling] = []
    waiting: list[tuple[float, int, Ints]] = []
    number, proven = 0, False
    with suppress(BudgetError):
        paths = islice(ranked_paths(context.lattice, plan.counting, budget), n + _SPARE_PATHS)
        for number, (path, score, exact) in enumerate(paths, 1):
            total = score + sum(scorer.log_factor(path) for scorer in scorers)
            if total > -np.inf:
                heappush(waiting, (-total, number, path))
            # No later path can overtake these.
            while waiting and -waiting[0][0] >= score + upper_bound:
                value, _, best = heappop(waiting)
                found.append(labelling(lattice, best, -value, exact))
            if len(found) >= n:
                return sorted(found, key=_rank)[:n]
        proven = number < n + _SPARE_PATHS
    found += [labelling(lattice, path, -value, proven) for value, _, path in sorted(waiting)[:n]]
    if not found or not found[0].exact:
        # The decoder may find what the ranking never reached, and explains if there is nothing.
        first = decode(lattice, constraints, document, budget=budget)
        found = [first, *(other for other in found if other.labels != first.labels)]
    return sorted(found, key=_rank)[:n]


def _rank(found: Labelling) -> tuple[bool, float]:
    return not found.exact, -found.score
