"""Each label's re-entry factors, chosen apart from the others' on held-out scores (claim 5)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from farfield._kernels.arrays import Floats
from farfield._kernels.counters import ENTRIES, LOSS, TALLY, score_entries
from farfield.constraints.base import HeldOutScores
from farfield.constraints.counters import cuts_of, lay_out
from farfield.core.lattice import tags_of

if TYPE_CHECKING:
    from farfield.constraints.reentry import Reentry

# Penalties are minus the logs of factors. An HMM's scores can be tens of nats apart.
_PENALTIES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
# A label that the right answers re-enter once in this many scopes, or less, is taken not to repeat.
_SELDOM = 20
_MOST_UNTESTED_PENALTY = 4.0
_ENOUGH_DOCUMENTS = 20


def fit_factors(rules: Iterable[Reentry], held_out: HeldOutScores) -> tuple[Reentry, ...]:
    """The rules with fitted factors, less those that would then do nothing.

    A fitted factor is never 0, so it cannot make a document impossible to label.
    """
    rules = [replace(rule, factors=(1.0,)) for rule in rules]
    trial = _Trial(held_out, all(rule.within == "sequence" for rule in rules))
    fitted, merits = [], []
    for rule in rules:
        best, merit = _fit_one(trial, rule)
        fitted.append(best)
        merits.append(merit)
    # Rules that each help can push errors onto one another's labels.
    allowed = trial.errors(_active(rules)).sum()
    for weakest in np.argsort(merits, kind="stable").tolist():
        if fitted[weakest] != rules[weakest]:
            if trial.errors(_active(fitted)).sum() <= allowed:
                break
            fitted[weakest] = rules[weakest]
    return _active(fitted)


class _Trial:
    def __init__(self, held_out: HeldOutScores, by_sequence: bool) -> None:
        self._held_out = held_out
        # The sequences of a document err alike, so documents are the sample if there are enough.
        few = by_sequence and len(held_out.bounds) <= _ENOUGH_DOCUMENTS
        self._units = held_out.lattice.offsets if few else held_out.bounds

    def errors(self, rules: Iterable[Reentry]) -> Floats:
        """The wrong tags in each unit of the sample."""
        wrong = self._held_out.decode(tuple(rules)) != self._held_out.gold
        return np.diff(np.append(0.0, np.cumsum(wrong))[self._units])

    def repeats(self, rule: Reentry) -> tuple[float, float]:
        """In how many scopes the right answers enter a group, and how often they re-enter it."""
        lattice, gold = self._held_out.lattice, self._held_out.gold
        probe = replace(rule, factors=(math.exp(-1),), first=1.0, min_entries=0)
        counters = lay_out([probe.counter(tags_of(lattice))], len(lattice.labels))
        cuts, tally, total = cuts_of(lattice.offsets), np.empty(TALLY), np.zeros(TALLY)
        for first, end in pairwise(self._held_out.bounds.tolist()):
            score_entries(counters, cuts[first : end + 1], gold[first:end], tally)
            total += tally
        return total[ENTRIES] + total[LOSS], -total[LOSS]


def _fit_one(trial: _Trial, rule: Reentry) -> tuple[Reentry, float]:
    """The factors that save most errors beyond one standard error of the saving, and that margin.

    One penalty is tried on all re-entries, and then another on all but the first.
    """
    before = trial.errors([rule])

    def penalised(*penalties: float) -> Reentry:
        return replace(rule, factors=tuple(math.exp(-penalty) for penalty in penalties))

    def margin(candidate: Reentry) -> float:
        saved = before - trial.errors([candidate])
        return float(saved.sum() - np.sqrt((saved**2).sum()))

    best, most, second = rule, 0.0, 0.0
    for penalty in _PENALTIES:
        if (found := margin(penalised(penalty))) > most:
            best, most, second = penalised(penalty), found, penalty
    for penalty in _PENALTIES:
        if penalty > second and (found := margin(penalised(second, penalty))) > most:
            best, most = penalised(second, penalty), found
    if best is rule:
        # The model made too few such errors here to tell, but on other text it may make more.
        entered, reentered = trial.repeats(rule)
        if (rarity := entered / (reentered + 1)) >= _SELDOM:
            mild = penalised(min(math.log(rarity), _MOST_UNTESTED_PENALTY))
            best = mild if trial.errors([mild]).sum() <= before.sum() else rule
    return best, most


def _active(rules: Iterable[Reentry]) -> tuple[Reentry, ...]:
    return tuple(rule for rule in rules if rule.min_entries or {rule.first, *rule.factors} != {1})
