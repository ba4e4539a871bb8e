"""Each label's re-entry factors, chosen apart from the others' on held-out scores (claim 5)."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.counters import ENTRIES, LOSS, TALLY, audit
from farfield.constraints.counters import cuts_of
from farfield.constraints.reentry import Reentry, Scope
from farfield.core.labels import covers
from farfield.core.lattice import Lattice, best_path, tags_of
from farfield.decoding.search import search_many
from farfield.decoding.solver import plan_of
from farfield.errors import FarfieldError

# Prices are minus the logs of factors. An HMM's scores can be tens of nats apart.
_PRICES = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
# A label that the right answers re-enter once in this many scopes, or less, is taken not to repeat.
_SELDOM = 20
_MOST_UNTESTED_PRICE = 4.0
_ENOUGH_DOCUMENTS = 20


def fit_factors(
    lattice: Lattice,
    gold: Ints,
    bounds: Ints,
    within: Scope | None = None,
    labels: Iterable[str] | None = None,
) -> tuple[Reentry, ...]:
    """A rule for each label that is better for having one.

    The lattice holds the documents between `bounds`, scored by a model that did not learn from
    them, and `gold` (T,) their right tags.
    """
    if labels is None:
        labels = tags_of(lattice).labels
        if isinstance(within, str) and within != (parent := within.removeprefix("span:")):
            tags_of(lattice).mask(parent)
            labels = [label for label in labels if label != parent and covers(parent, label)]
    return fit_rules(lattice, gold, bounds, [Reentry(x, 1, within=within) for x in labels])


def fit_rules(
    lattice: Lattice, gold: Ints, bounds: Ints, rules: Iterable[Reentry]
) -> tuple[Reentry, ...]:
    """The rules with fitted factors, less those that would then do nothing.

    A fitted factor is never 0, so it cannot make a document impossible to label.
    """
    rules = [replace(rule, factors=(1.0,)) for rule in rules]
    trial = _Trial(lattice, gold, bounds, all(rule.within == "sequence" for rule in rules))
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
    def __init__(self, lattice: Lattice, gold: Ints, bounds: Ints, by_sequence: bool) -> None:
        self.gold, self.bounds = np.asarray(gold, np.int32), np.asarray(bounds, np.int32)
        known = ((self.gold >= 0) & (self.gold < len(lattice.labels))).all()
        if self.gold.shape != (len(lattice),) or not known:
            raise FarfieldError(f"fitting needs a known tag for each of {len(lattice)} positions.")
        if not np.array_equal(np.intersect1d(bounds, lattice.offsets), np.unique(bounds)):
            raise FarfieldError("each document must begin and end where a sequence does.")
        self.lattice, self.start = lattice, best_path(lattice)
        # The sequences of a document err alike, so documents are the sample if there are enough.
        few = by_sequence and len(bounds) <= _ENOUGH_DOCUMENTS
        self._units = lattice.offsets if few else self.bounds

    def errors(self, rules: Iterable[Reentry]) -> Floats:
        """The wrong tags in each unit of the sample."""
        path, _ = search_many(self.lattice, tuple(rules), self.bounds, self.start)
        return np.diff(np.append(0.0, np.cumsum(path != self.gold))[self._units])

    def repeats(self, rule: Reentry) -> tuple[float, float]:
        """In how many scopes the right answers enter a group, and how often they re-enter it."""
        probe = Reentry(rule.labels, math.exp(-1), within=rule.within)
        counters = plan_of((probe,), tags_of(self.lattice)).counters
        cuts, tally, total = cuts_of(self.lattice.offsets), np.empty(TALLY), np.zeros(TALLY)
        for first, end in pairwise(self.bounds.tolist()):
            audit(counters, cuts[first : end + 1], self.gold[first:end], tally)
            total += tally
        return total[ENTRIES] + total[LOSS], -total[LOSS]


def _fit_one(trial: _Trial, rule: Reentry) -> tuple[Reentry, float]:
    """The factors that save most errors beyond one standard error of the saving, and that margin.

    One price is tried on all re-entries, and then another on all but the first.
    """
    before = trial.errors([rule])

    def priced(*prices: float) -> Reentry:
        return replace(rule, factors=tuple(math.exp(-price) for price in prices))

    def margin(candidate: Reentry) -> float:
        saved = before - trial.errors([candidate])
        return float(saved.sum() - np.sqrt((saved**2).sum()))

    best, most, second = rule, 0.0, 0.0
    for price in _PRICES:
        if (found := margin(priced(price))) > most:
            best, most, second = priced(price), found, price
    for price in _PRICES:
        if price > second and (found := margin(priced(second, price))) > most:
            best, most = priced(second, price), found
    if best is rule:
        # The model made too few such errors here to tell, but on other text it may make more.
        entered, reentered = trial.repeats(rule)
        if (rarity := entered / (reentered + 1)) >= _SELDOM:
            mild = priced(min(math.log(rarity), _MOST_UNTESTED_PRICE))
            best = mild if trial.errors([mild]).sum() <= before.sum() else rule
    return best, most


def _active(rules: Iterable[Reentry]) -> tuple[Reentry, ...]:
    return tuple(rule for rule in rules if rule.min_entries or {rule.first, *rule.factors} != {1})
