"""The planner: which solver takes which constraints. Every way of decoding goes through it.

1. Unary constraints are added to the scores, and Viterbi finds the best path.
2. If that breaks a counting constraint, the exact search finds the best that does not.
3. Global constraints are met from there by local search, or else all are left to the sampler.

`budget` limits the work of each solver on one document. It counts the states of each stage of the
exact search, and the edited paths or groups of mentions that local search tries.
"""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.constraints.base import Constraint, Form, ScoringContext, context_of
from farfield.constraints.places import is_whole
from farfield.core.batch import Batch
from farfield.core.lattice import (
    Lattice,
    best_path,
    is_forbidden,
    is_spent,
    position_scores,
    rescored,
)
from farfield.decoding.exact.search import search, search_many
from farfield.decoding.gibbs import Gibbs, Sampler, cooling, random_sampler
from farfield.decoding.local.search import local_search
from farfield.errors import FarfieldError, InfeasibleError, unknown

Decoder = Literal["auto", "gibbs"] | Gibbs

# Up to this many tokens, the general search is cheap and nearly always proves its result, so it
# follows even a constraint's own search.
_SHORT_DOCUMENT = 16


class Decoded(NamedTuple):
    """A batch's path, for each document whether it is proven best, and how it came about.

    lattice: the scores with all `potentials` added. start: its Viterbi path.
    """

    path: Ints
    exact: Bools
    lattice: Lattice
    start: Ints
    potentials: list[Floats]


class Plan:
    """Constraints sorted by their form, with the decoder and the budget."""

    def __init__(
        self,
        constraints: Sequence[Constraint],
        decoder: Decoder = "auto",
        budget: int | None = None,
    ) -> None:
        if not isinstance(decoder, Gibbs) and decoder not in ("auto", "gibbs"):
            raise unknown("decoder", decoder, ("auto", "gibbs"))
        if budget is not None and not (is_whole(budget) and budget >= 1):
            raise FarfieldError(f"budget must be a number of states from 1 up, not {budget!r:.40}.")
        self.gibbs = (
            decoder if isinstance(decoder, Gibbs) else None if decoder == "auto" else Gibbs()
        )
        self.budget = budget
        self.unary = [c for c in constraints if c.form is Form.UNARY]
        self.searched = [c for c in constraints if c.form is not Form.UNARY]
        self.counting = [c for c in self.searched if c.form is Form.COUNTING]
        self.global_ = [c for c in self.searched if c.form is Form.GLOBAL]

    def with_potentials(
        self, lattice: Lattice, batch: Batch | None
    ) -> tuple[Lattice, list[Floats]]:
        """The lattice with the unary constraints added, and what each of them added."""
        potentials = [constraint.potentials(lattice, batch) for constraint in self.unary]
        for each in potentials:
            room = lattice.scores if is_spent(lattice) else None
            lattice = rescored(lattice, np.add(lattice.scores, each, out=room))
        return lattice, potentials

    def best(self, context: ScoringContext) -> tuple[Ints, float, bool]:
        """One document's best path, its score, and whether it is proven best."""
        if not (self.unary or self.global_ or self.gibbs):
            return search(context.lattice, self.counting, budget=self.budget)
        decoded = self.decode(context.lattice, context.batch)
        score = ScoringContext(decoded.lattice, context.batch).score(self.searched, decoded.path)
        return decoded.path, score, bool(decoded.exact[0])

    def decode(self, lattice: Lattice, batch: Batch | None) -> Decoded:
        """Decode each document of a batch, or one bare lattice."""
        lattice, potentials = self.with_potentials(lattice, batch)
        start = best_path(lattice)
        self._check_possible(lattice, start, batch)
        bounds = np.array([0, len(lattice)], np.int32) if batch is None else batch.bounds
        return Decoded(*self.improve(lattice, batch, bounds, start), lattice, start, potentials)

    def improve(
        self, lattice: Lattice, batch: Batch | None, bounds: Ints, start: Ints
    ) -> tuple[Ints, Bools]:
        """Steps 2 and 3, from the Viterbi path, on the documents between `bounds`."""
        path, exact = start.copy(), np.empty(len(bounds) - 1, np.bool_)
        exact.fill(True)
        if self.counting:
            documents = () if batch is None else batch.documents
            path, exact = search_many(
                lattice, self.counting, bounds, start, budget=self.budget, documents=documents
            )
        if self.gibbs:
            for number in range(len(exact)):
                own = path[bounds[number] : bounds[number + 1]]
                sampler = self.sampler(context_of(lattice, batch, number), own, self.gibbs.seed)
                sampler.run(cooling(self.gibbs))
                own[:], exact[number] = sampler.path, False
        elif self.global_:
            return self._search_locally(lattice, batch, bounds, path, exact)
        return path, exact

    def sampler(self, context: ScoringContext, best: Ints, seed: int) -> Sampler:
        """A sampler for one document. `best` is its best path under the counting constraints."""
        return random_sampler(context, self.searched, lambda: self._climb(context, best)[0], seed)

    def _climb(self, context: ScoringContext, start: Ints) -> tuple[Ints, bool]:
        return local_search(context, self.counting, self.global_, start, self.budget)

    def _search_locally(
        self, lattice: Lattice, batch: Batch | None, bounds: Ints, start: Ints, exact: Bools
    ) -> tuple[Ints, Bools]:
        """A constraint's own search, if one has any, and then the general one. The better wins."""
        searches = (c.search(lattice, batch, start, self.budget) for c in self.global_)
        path, satisfied = next(filter(None, searches), (start.copy(), None))
        numbers = np.arange(len(exact))
        if satisfied is not None and len(self.searched) == 1:
            short = np.diff(bounds) <= _SHORT_DOCUMENT
            numbers, exact = (short & ~satisfied).nonzero()[0], short | satisfied
        for number in numbers.tolist():
            context, own = context_of(lattice, batch, number), slice(*bounds[number : number + 2])
            found, proven = self._climb(context, start[own])
            exact[number] &= proven
            if proven or satisfied is None or (path[own] == start[own]).all():
                path[own] = found
            else:
                path[own] = max(found, path[own], key=partial(context.score, self.searched))
        return path, exact

    def _check_possible(self, lattice: Lattice, best: Ints, batch: Batch | None) -> None:
        if is_forbidden(lattice, best):
            blocked = (position_scores(lattice, best) == -np.inf).nonzero()[0]
            sequence = lattice.offsets.searchsorted(blocked[0], "right") - 1
            where = f"sequence {sequence} of the lattice"
            if batch is not None:
                where = batch.documents[batch.bounds.searchsorted(blocked[0], "right") - 1].name
            names = "".join(f" and {constraint.name}" for constraint in self.unary)
            raise InfeasibleError(f"no labelling of {where} is allowed by its scores{names}.")
