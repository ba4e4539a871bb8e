"""Theta for a template or a user's rule: the one that labels held-out documents best."""

import math
from dataclasses import dataclass, replace

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Constraint, Judge, Scene
from farfield.constraints.rule import Rule
from farfield.constraints.templates import Template
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, best_path, tags_of
from farfield.decoding.improve import scenes
from farfield.decoding.repair import repair
from farfield.errors import FarfieldError
from farfield.tagger.held_out import HeldOut, fit_constraint
from farfield.tagger.nesting import check_labels

# Prices, as -log theta, in the order of preference on a tie: the default, then its neighbours.
_PRICES = (4.0, 2.0, 8.0, 1.0, 16.0, 0.5, 0.0)


@dataclass(frozen=True)
class IfLabelled:
    """A recipe's own constraint, which is left out if the training data lacks its labels."""

    constraint: Constraint

    @property
    def name(self) -> str:
        return self.constraint.name

    def judge(self, scene: Scene) -> Judge:
        return self.constraint.judge(scene)


def applies(constraint: Constraint, tags: TagSet) -> bool:
    try:
        check_labels([constraint], tags)
    except FarfieldError:
        return False
    return True


@fit_constraint.register
def fit_if_labelled(wanted: IfLabelled, held_out: HeldOut) -> tuple[Constraint, ...]:
    if not applies(wanted.constraint, held_out.course.tags):
        return ()
    return fit_constraint(wanted.constraint, held_out)


@fit_constraint.register
def fit_theta(constraint: Template | Rule, held_out: HeldOut) -> tuple[Constraint, ...]:
    lattice, start = held_out.lattice, best_path(held_out.lattice)
    probe = replace(constraint, theta=0.5)
    troubled = [
        (scene, own)
        for scene, own in scenes(lattice, held_out.batch)
        if probe.judge(scene).log_factor(start[own]) < 0
    ]

    def merit(price: float) -> float:
        path, trial = start.copy(), replace(constraint, theta=math.exp(-price))
        for scene, own in troubled:
            # A new scene forgets the judges of earlier trials.
            path[own] = repair(replace(scene), (), [trial], start[own])[0]
        return _merit(lattice, held_out.gold, path)

    return (replace(constraint, theta=math.exp(-max(_PRICES, key=merit))),)


def _merit(lattice: Lattice, gold: Ints, path: Ints) -> float:
    """The F1 of spans plus that of tokens, which is steadier on the few documents that change."""
    tags = tags_of(lattice)
    truth, found = (
        set(map(tuple, np.transpose(tags.spans(each, lattice.offsets)).tolist()))
        for each in (gold, path)
    )
    wanted, given = tags.kind[gold], tags.kind[path]
    tokens = ((wanted == given) & (given >= 0)).sum() / max(
        (wanted >= 0).sum() + (given >= 0).sum(), 1
    )
    return float(tokens) + len(truth & found) / max(len(truth) + len(found), 1)
