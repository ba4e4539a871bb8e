"""Re-entry factors, fitted on held-out scores."""

from farfield.constraints.base import Constraint
from farfield.constraints.reentry import FittedReentry, Reentry
from farfield.decoding.factors import fit_factors, fit_rules
from farfield.tagger.held_out import HeldOut, fit_constraint


@fit_constraint.register
def fit_each_label(wanted: FittedReentry, held_out: HeldOut) -> tuple[Constraint, ...]:
    bounds = held_out.batch.bounds
    return fit_factors(held_out.lattice, held_out.gold, bounds, wanted.within, wanted.labels)


@fit_constraint.register
def fit_group(rule: Reentry, held_out: HeldOut) -> tuple[Constraint, ...]:
    return fit_rules(held_out.lattice, held_out.gold, held_out.batch.bounds, [rule])
