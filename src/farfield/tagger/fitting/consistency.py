"""Counting Consistency's thetas, and choosing its strength."""

from dataclasses import replace

from farfield.constraints.base import Constraint
from farfield.constraints.consistency import Consistency, counted
from farfield.core.lattice import best_path
from farfield.decoding.settling import settled
from farfield.tagger.gold import span_f1
from farfield.tagger.held_out import HeldOut, fit_constraint

_STRENGTHS = (0.0, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1.0)


@fit_constraint.register
def _(rule: Consistency, held_out: HeldOut) -> tuple[Constraint, ...]:
    rule = counted(rule, held_out.batch, held_out.course.tags, held_out.gold)
    if rule.strength is not None:
        return (rule,)
    lattice, batch = held_out.lattice, held_out.batch
    start = best_path(lattice)

    def f1(candidate: Consistency) -> float:
        path, _ = settled(candidate, lattice, batch, start)
        return span_f1(held_out.course.tags, batch.offsets, held_out.gold, path)

    best = max((replace(rule, strength=strength) for strength in _STRENGTHS), key=f1)
    return (best,) if best.strength else ()
