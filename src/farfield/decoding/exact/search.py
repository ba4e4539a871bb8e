"""The best path under re-entry rules.

The search starts from plain Viterbi and tracks only the rules that a pass shows broken, until
none is. A few are expanded in full; more go to a pruned search, then to Lagrangian relaxation.
"""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.expansion import expand
from farfield._kernels.passes import EXACT, FROM_ANY, FROM_VITERBI, IMPOSSIBLE, UNPROVEN
from farfield._kernels.workspace import make_workspace
from farfield.constraints.base import Constraint
from farfield.core.document import Document
from farfield.core.lattice import Lattice, best_path, part, tags_of
from farfield.decoding.exact.relaxation import relaxed_search
from farfield.decoding.exact.tables import (
    RuleTables,
    pruned_search,
    solve,
    states_allowed,
    tables_of,
    workspace_for,
)
from farfield.errors import BudgetError, FarfieldError, InfeasibleError


def search(
    lattice: Lattice, rules: Sequence[Constraint], *, budget: int | None = None
) -> tuple[Ints, float, bool]:
    """The best legal path, its score with the rules' log factors, and whether it is proven best."""
    path = best_path(lattice)
    score, status = search_from(lattice, tables_of(tuple(rules), tags_of(lattice)), path, budget)
    if score == -np.inf:
        raise _failure(lattice, rules, status, budget)
    return path, score, status == EXACT


def search_many(
    lattice: Lattice,
    rules: Sequence[Constraint],
    bounds: Ints,
    start: Ints,
    *,
    budget: int | None = None,
    documents: Sequence[Document] = (),
) -> tuple[Ints, Bools]:
    """The best path (T,) through the D documents between `bounds`, and which (D,) are proven.

    `start` is the plain Viterbi path. An error names the one at fault among the `documents`.
    """
    tables, path = tables_of(tuple(rules), tags_of(lattice)), start.astype(np.int32)
    pieces = lattice.offsets if tables.per_sequence else bounds
    totals, statuses = _solve_pieces(lattice, tables, pieces, path, budget)
    exact = np.ones(len(bounds) - 1, np.bool_)
    for piece in statuses.nonzero()[0].tolist():
        first, end = pieces[piece : piece + 2]
        number = int(bounds.searchsorted(first, "right")) - 1 if tables.per_sequence else piece
        if totals[piece] == -np.inf:
            error = _failure(part(lattice, first, end), rules, statuses[piece], budget)
            raise type(error)(f"{documents[number].name}: {error}") if documents else error
        exact[number] = False
    return path, exact


def search_from(
    lattice: Lattice, tables: RuleTables, path: Ints, budget: int | None
) -> tuple[float, int]:
    """Improve the plain Viterbi path in place. Returns its score and a status."""
    whole = tables.per_sequence or len(lattice.offsets) == 2
    pieces = lattice.offsets if whole else np.array([0, len(lattice)], np.int32)
    totals, statuses = _solve_pieces(lattice, tables, pieces, path, budget)
    return sum(totals.tolist(), 0.0), max(statuses.tolist(), default=EXACT)


def _solve_pieces(
    lattice: Lattice, tables: RuleTables, pieces: Ints, path: Ints, budget: int | None
) -> tuple[Floats, Ints]:
    tags = len(lattice.labels)
    longest = len(lattice) if len(pieces) <= 2 else int(np.diff(pieces).max())
    states = min(states_allowed(budget, longest, tags), 128 * (longest + tags + 16) * (tags + 8))
    mode = FROM_VITERBI if tables.plain else FROM_ANY
    space = make_workspace(tables.counters, 1, longest, states, 0)
    totals, statuses = solve(expand, lattice, pieces, tables.counters, space, mode, path)
    if tables.least_length:
        short = np.diff(pieces) < tables.least_length
        totals[short], statuses[short] = -np.inf, IMPOSSIBLE
    for piece in statuses.nonzero()[0].tolist():
        if statuses[piece] == UNPROVEN:
            first, end = pieces[piece : piece + 2].tolist()
            allowed = states_allowed(budget, end - first, tags)
            found = _hard_piece(part(lattice, first, end), tables, path[first:end], allowed)
            totals[piece], statuses[piece] = found
    return totals, statuses


def _hard_piece(lattice: Lattice, tables: RuleTables, path: Ints, budget: int) -> tuple[float, int]:
    # A piece that needs more states than this is better served by the relaxation.
    width = min(128 + 8 * len(lattice.labels), budget)
    space = workspace_for(tables, len(lattice), min(budget, 4 * (len(lattice) + 1) * width), width)
    score, status = pruned_search(lattice, tables.counters, space, FROM_ANY, path)
    return relaxed_search(lattice, tables, path, budget) if status == UNPROVEN else (score, status)


def _failure(
    lattice: Lattice, rules: Sequence[Constraint], status: int, budget: int | None
) -> FarfieldError:
    hard = [rule for rule in rules if rule.counter(tags_of(lattice)).hard]
    allowed = states_allowed(budget, *lattice.scores.shape)
    if status != IMPOSSIBLE:
        return BudgetError(
            f"the search made its {allowed:,} states without finding a labelling that meets "
            f"{_listed(hard)}. There may be one: raise budget=, or soften a rule."
        )
    # Name only rules that the proof needs.
    for rule in hard[:64]:
        others = [other for other in hard if other is not rule]
        tables = tables_of(tuple(others), tags_of(lattice))
        if search_from(lattice, tables, best_path(lattice), min(allowed, 20_000))[1] == IMPOSSIBLE:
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


def _listed(rules: Sequence[Constraint]) -> str:
    return " and ".join(rule.name for rule in rules)
