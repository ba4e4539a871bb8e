"""Held-out scores with their right tags, and the ways in which a constraint is fitted on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from farfield._kernels.arrays import Float32s, Floats, Ints
from farfield.constraints.base import Constraint, ScoringContext, context_of
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.document import Document
from farfield.core.lattice import Lattice, best_path, rescored, tags_of
from farfield.decoding.local.search import local_search
from farfield.decoding.plan import Plan
from farfield.errors import FarfieldError
from farfield.models import chain
from farfield.models.chain import ChainWeights, Options
from farfield.training.gold import span_f1

_UNARY = Options(c2=1.5, max_iterations=40, all_pairs=True, ends=False, fixed_transitions=True)


@dataclass(frozen=True, eq=False)
class Validation:
    """Implements `HeldOutScores`. Without `words`, only constraints on tags can be fitted."""

    lattice: Lattice
    gold: Ints
    bounds: Ints
    words: Batch | None = None
    threads: int | None = None
    # Those (T, K) that the model was trained with. A fit without them would undo their effect.
    margins: Floats | None = None

    def __post_init__(self) -> None:
        known = ((self.gold >= 0) & (self.gold < len(self.lattice.labels))).all()
        if self.gold.shape != (len(self.lattice),) or not known:
            length = len(self.lattice)
            raise FarfieldError(f"fitting needs a known tag for each of {length} positions.")
        if not np.isin(self.bounds, self.lattice.offsets).all():
            raise FarfieldError("each document must begin and end where a sequence does.")

    @property
    def batch(self) -> Batch:
        return ScoringContext(self.lattice, self.words).words("fitting this constraint")

    @property
    def documents(self) -> Sequence[Document]:
        return self.batch.documents

    @cached_property
    def _viterbi(self) -> Ints:
        return best_path(self.lattice)

    def decode(self, constraints: Sequence[Constraint]) -> Ints:
        if (plan := Plan(constraints)).unary:
            return plan.decode(self.lattice, self.batch).path
        return plan.improve(self.lattice, self.words, self.bounds, self._viterbi)[0]

    def span_f1(self, path: Ints) -> float:
        return span_f1(tags_of(self.lattice), self.lattice.offsets, self.gold, path)

    def best(self, candidates: Iterable[Constraint], probe: Constraint | None = None) -> Constraint:
        if probe is None:
            return max(candidates, key=lambda each: self._merit(self.decode([each])))
        violating = []
        for number in range(len(self.documents)):
            own = slice(*self.bounds[number : number + 2])
            context = context_of(self.lattice, self.batch, number)
            if probe.scorer(context).log_factor(self._viterbi[own]) < 0:
                violating.append((context, own))

        def merit(candidate: Constraint) -> float:
            path = self._viterbi.copy()
            for context, own in violating:
                # A new context forgets the scorers of earlier candidates.
                path[own] = local_search(replace(context), (), [candidate], self._viterbi[own])[0]
            return self._merit(path)

        return max(candidates, key=merit)

    def _merit(self, path: Ints) -> float:
        """The F1 of spans plus that of tokens, which is steadier if few documents change."""
        wanted, given = tags_of(self.lattice).label_ids[[self.gold, path]]
        right = int(((wanted == given) & (given >= 0)).sum())
        return self.span_f1(path) + 2 * right / max(
            int((wanted >= 0).sum() + (given >= 0).sum()), 1
        )

    def fit_unary(self, attributes: Attributes, prior: Float32s) -> Float32s:
        tags, options = tags_of(self.lattice), replace(_UNARY, threads=self.threads)
        zeros = np.zeros(len(tags))
        start = ChainWeights(prior, np.outer(zeros, zeros), zeros, zeros)
        base = self.lattice
        if self.margins is not None:
            base = rescored(base, base.scores + self.margins)
        return chain.fit_chain(
            attributes, self.gold, tags, options, base=base, initial=start, prior=start
        ).states
