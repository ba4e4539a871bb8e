"""Rules mined from one context's predicted transitions between labels (Kluegl et al. 2012)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Bools, Ints, Longs
from farfield.core.batch import Batch
from farfield.core.labels import OUTSIDE, TagSet
from farfield.core.registry import component
from farfield.errors import FarfieldError, check_count, check_number, unknown
from farfield.features.templates import resolve
from farfield.models.stacked.ripper import ripper
from farfield.models.stacked.subgroups import best_subgroups, covered
from farfield.models.stacked.votes import shifted, view_codes

_LEARNERS = ("subgroups", "ripper")
_SHAPES = {"Xx": "a capitalised word", "x": "a lower-case word", "X": "capitals", "d": "a number"}
# One example cannot show a habit: a rule for it would only repeat the prediction.
_LEAST_EXAMPLES = 2


@dataclass(frozen=True, eq=False)
class Mined:
    """A rule for the target `before` then `after`, which are indices into the miner's labels.

    tokens: where it fires, each taken as the last of `before`. hits: how many of the context's
    `examples` of the transition are among them.
    """

    before: int
    after: int
    conditions: tuple[tuple[str, int, str | None], ...]
    tokens: Longs
    hits: int
    examples: int


@component("miner@1")
@dataclass(frozen=True)
class Miner:
    """A selector is one value of one view, at most `window` tokens away."""

    learner: str
    labels: tuple[str, ...]
    views: tuple[str, ...]
    window: int = 1
    selectors: int = 3
    rules: int = 1
    threshold: float = 0.5

    def __post_init__(self) -> None:
        if self.learner not in _LEARNERS:
            raise unknown("rule learner", self.learner, _LEARNERS)
        check_settings(self.window, self.selectors, self.rules, self.threshold)
        resolve(self.views, {})

    def label_of_tags(self, tags: TagSet) -> Longs:
        """Each tag's (K,) index in `labels`, which may hold O, or -1."""
        index = [self.labels.index(x) if x in self.labels else -1 for x in (*tags.labels, OUTSIDE)]
        return np.asarray(np.array(index)[tags.label_ids])

    def mine(self, batch: Batch, tags: TagSet, path: Ints) -> Iterator[Mined]:
        """The rules of each context in turn."""
        label = self.label_of_tags(tags)[path]
        following = shifted(label + 1, 1, batch.offsets) - 1
        changes = (label != following) & (label >= 0) & (following >= 0)
        targets = np.where(changes, label * len(self.labels) + following, -1)
        found = {view: view_codes(batch, view) for view in self.views}
        atoms = [
            (view, at)
            for at in sorted(range(-self.window, self.window + 1), key=abs)
            for view in found
        ]
        table = np.array([shifted(found[view][0], at, batch.offsets) for view, at in atoms])
        for first, end in pairwise(batch.contexts.tolist()):
            own = targets[first:end]
            for target in (np.bincount(own + 1)[1:] >= _LEAST_EXAMPLES).nonzero()[0].tolist():
                examples = own == target
                for rule, fires in self._learn(table[:, first:end], examples):
                    conditions = tuple(
                        (*atoms[row], found[atoms[row][0]][1][code - 1] if code else None)
                        for row, code in rule
                    )
                    counts = int((fires & examples).sum()), int(examples.sum())
                    before, after = divmod(target, len(self.labels))
                    yield Mined(before, after, conditions, first + fires.nonzero()[0], *counts)

    def _learn(
        self, table: Longs, examples: Bools
    ) -> Iterator[tuple[list[tuple[int, int]], Bools]]:
        """Each rule as (row, code) pairs, and where it fires."""
        size, by_f1 = len(examples), self.learner == "subgroups"
        # A selector with fewer hits than this cannot be part of a rule that reaches the threshold.
        least = examples.sum() * self.threshold / (2 - self.threshold) - 1e-9 if by_f1 else 1
        names = []
        for row, codes in enumerate(table[:, examples]):
            values, counts = np.unique(codes, return_counts=True)
            names += [(row, code) for code in values[counts >= least].tolist()]
        selectors, target = [_bitset(table[row] == code) for row, code in names], _bitset(examples)
        if by_f1:
            rules = best_subgroups(
                selectors, target, length=self.selectors, count=self.rules, threshold=self.threshold
            )
        else:
            rules = ripper(selectors, target, size)
        for rule in rules:
            cover = covered(rule, selectors, (1 << size) - 1).to_bytes(-(-size // 8), "little")
            fires = np.unpackbits(np.frombuffer(cover, np.uint8), count=size, bitorder="little")
            yield [names[selector] for selector in rule], fires.astype(np.bool_)

    def in_words(self, rule: Mined) -> str:
        ordered = sorted(rule.conditions, key=lambda condition: (abs(condition[1]), condition[1]))
        where = " ".join(_condition(*condition) for condition in ordered)
        labels = self.labels[rule.before], self.labels[rule.after]
        before, after = ("unlabelled text" if label == OUTSIDE else label for label in labels)
        return f"{before} ends {where}, and {after} begins ({rule.hits} of {rule.examples})"


def check_settings(window: int, selectors: int, rules: int, threshold: float) -> None:
    check_count("selectors", selectors)
    check_count("rules", rules)
    check_number("threshold", threshold)
    check_count("window", window, 0)
    if window > 20 or threshold > 1:
        raise FarfieldError(
            f"window must be from 0 to 20 and threshold from 0 to 1, not {window} and {threshold}."
        )


def _condition(view: str, offset: int, value: str | None) -> str:
    if value is None:
        what = "the end" if offset > 0 else "the start"
    elif view == "brief@1" and value in _SHAPES:
        what = _SHAPES[value]
    elif view == "lower@1" or not any(map(str.isalnum, value)):
        what = f"'{value}'"
    else:
        what = f"a token whose {view.partition('@')[0]} is {value}"
    distance = f"{abs(offset)} tokens " if abs(offset) > 1 else ""
    return f"{distance}{'before' if offset > 0 else 'after' if offset else 'at'} {what}"


def _bitset(members: Bools) -> int:
    return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")
