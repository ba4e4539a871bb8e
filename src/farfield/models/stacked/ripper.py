"""RIPPER (Cohen 1995) for one target, on the bitsets of subgroups.py.

It runs for every target of every context while tagging, so it cannot afford data frames.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from farfield.models.stacked.subgroups import Rule, covered

_SLACK_BITS = 64
_OPTIMISATIONS = 2


def ripper(selectors: Sequence[int], target: int, size: int) -> list[Rule]:
    """Rules that together cover the target among `size` tokens."""
    learner = _Learner(selectors, target, size, random.Random(0))
    rules = learner.cover([])
    for _ in range(_OPTIMISATIONS):
        rules = learner.cover(learner.optimised(rules))
    return rules


@dataclass(frozen=True)
class _Learner:
    selectors: Sequence[int]
    target: int
    size: int
    rng: random.Random

    def cover(self, rules: list[Rule]) -> list[Rule]:
        """Add rules while they pay, then drop those that lengthen the description."""
        shortest = self._bits(rules)
        while (left := self._uncovered(rules)) & self.target:
            growing, pruning = self._split(left)
            rule = self._pruned(self._grown((), growing), pruning)
            hits, misses = self._counts(rule, left)
            bits = self._bits([*rules, rule])
            if not rule or misses >= hits or bits > shortest + _SLACK_BITS:
                break
            rules, shortest = [*rules, rule], min(shortest, bits)
        for n in reversed(range(len(rules))):
            rules = min(rules, rules[:n] + rules[n + 1 :], key=self._bits)
        return rules

    def optimised(self, rules: list[Rule]) -> list[Rule]:
        """Each rule against a replacement grown from nothing, and a revision grown from itself."""
        for n, rule in enumerate(rules):
            before, after = rules[:n], rules[n + 1 :]
            growing, pruning = self._split(self._uncovered(before + after))
            rivals = [
                self._pruned(self._grown(r, growing), pruning, errors=True) for r in ((), rule)
            ]
            rules = min(([*before, r, *after] for r in (rule, *rivals) if r), key=self._bits)
        return rules

    def _uncovered(self, rules: list[Rule]) -> int:
        left = (1 << self.size) - 1
        for rule in rules:
            left &= ~covered(rule, self.selectors, left)
        return left

    def _counts(self, rule: Rule, among: int) -> tuple[int, int]:
        cover = covered(rule, self.selectors, among)
        hits = (cover & self.target).bit_count()
        return hits, cover.bit_count() - hits

    def _split(self, among: int) -> tuple[int, int]:
        """Two thirds to grow a rule on and one to prune it on, with every third positive."""
        first, second = (self.rng.getrandbits(self.size) for _ in range(2))
        # Each token is drawn with chance 1/4 + 1/16 + 1/64, which is close to a third.
        drawn, undecided = 0, among & ~self.target
        for _ in range(3):
            drawn |= undecided & first & second
            undecided &= first & ~second
            first, second = (self.rng.getrandbits(self.size) for _ in range(2))
        positives, rest = [], among & self.target
        while rest:
            positives.append(rest & -rest)
            rest ^= positives[-1]
        drawn |= sum(self.rng.sample(positives, len(positives) // 3))
        return among & ~drawn, drawn

    def _grown(self, rule: Rule, among: int) -> Rule:
        """Add the selector with the best FOIL gain until the rule covers no negative."""
        among = covered(rule, self.selectors, among)
        while (positives := among & self.target) and positives != among:
            before = math.log2(positives.bit_count() / among.bit_count())
            gains = [
                (hits * (math.log2(hits / (among & selector).bit_count()) - before), -n)
                for n, selector in enumerate(self.selectors)
                if (hits := (positives & selector).bit_count())
            ]
            gain, chosen = max(gains, default=(0, 0))
            if gain <= 0:
                break
            rule, among = (*rule, -chosen), among & self.selectors[-chosen]
        return rule

    def _pruned(self, rule: Rule, among: int, *, errors: bool = False) -> Rule:
        """The best prefix, by its precision or by the errors of the whole set of rules."""

        def worth(prefix: Rule) -> float:
            hits, misses = self._counts(prefix, among)
            return hits - misses if errors else (hits + 1) / (hits + misses + 2)

        return max((rule[:end] for end in range(1, len(rule) + 1)), key=worth, default=())

    def _bits(self, rules: list[Rule]) -> float:
        """The description length: half the bits of the rules, and those of their exceptions."""
        theory = sum(
            math.log2(len(r) + 1) + _choice_bits(len(self.selectors), len(r)) for r in rules
        )
        left = self._uncovered(rules)
        missed, rest = (left & self.target).bit_count(), left.bit_count()
        false = self.size - rest - (self.target.bit_count() - missed)
        return theory / 2 + _choice_bits(self.size - rest, false) + _choice_bits(rest, missed)


def _choice_bits(count: int, chosen: int) -> float:
    ways = math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)
    return ways / math.log(2)
