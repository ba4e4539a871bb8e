"""Fitting Agreement's weights by likelihood, on top of held-out scores."""

from dataclasses import replace

import numpy as np

from farfield.constraints.agreement import Agreement, FittedAgreement, evidence, pulls
from farfield.constraints.base import Constraint
from farfield.constraints.evidence import links_of
from farfield.core.attributes import Attributes
from farfield.models.chain import ChainWeights, Options, fit_chain
from farfield.tagger.held_out import HeldOut, fit_constraint

_OPTIONS = Options(c2=0.5, max_iterations=40, all_pairs=True, ends=False, fixed_transitions=True)
# Most beliefs are all but zero. Leaving those out makes the table sparse.
_FAINT = 0.02


@fit_constraint.register
def _(rule: Agreement, held_out: HeldOut) -> tuple[Constraint, ...]:
    batch, lattice, tags = held_out.batch, held_out.lattice, held_out.course.tags
    tokens = batch.memo(links_of).tokens
    table = evidence(lattice, batch, np.arange(len(tokens)))
    rows, columns = (table > _FAINT).nonzero()
    sizes = np.bincount(tokens[rows], minlength=len(batch))
    attributes = Attributes(
        np.append(0, np.cumsum(sizes)),
        columns.astype(np.int32),
        table[rows, columns],
        batch.offsets,
        table.shape[1],
    )
    # With little data the weights stay near the unfitted ones, not near zero.
    nothing = np.zeros(len(tags))
    prior = ChainWeights(pulls(rule, tags), np.outer(nothing, nothing), nothing, nothing)
    options = replace(_OPTIONS, threads=held_out.course.options.threads)
    weights = fit_chain(
        attributes, held_out.gold, tags, options, base=lattice, initial=prior, prior=prior
    )
    return (FittedAgreement(tags=tags.names, weights=weights.states),)
