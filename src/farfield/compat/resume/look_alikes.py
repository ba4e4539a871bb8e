"""The style stage of the résumé models of version 0.2: cells that are set alike vote on tags."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield.constraints.base import Violation
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, rescored, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.templates import parse
from farfield.features.values import column_of
from farfield.features.views import spread
from farfield.models.stacked.style_rules import line_rules
from farfield.models.stacked.votes import tokens_of

# For each clue: the share of votes that a label's span begins, and that any does; then for each
# the share of that event's occurrences that have this clue's value.
_STATISTICS = 4


@component("look-alikes@1")
@dataclass(frozen=True, eq=False)
class LookAlikes:
    """`clues` are templates. Tokens with the same value of one are set alike.

    No weight belongs to a label, so the stage carries a résumé's own style and not a template's.
    """

    clues: tuple[str, ...]
    weights: Floats

    def __post_init__(self) -> None:
        if np.shape(self.weights) != (_STATISTICS * len(self.clues),):
            raise FarfieldError("the second stage's weights do not fit its clues.")

    @property
    def name(self) -> str:
        return "style"

    def refine(self, batch: Batch, lattice: Lattice) -> Lattice:
        if not len(batch):
            return lattice
        votes = zip(self.weights, _statistics(batch, lattice, self.clues), strict=True)
        return rescored(lattice, lattice.scores + sum(weight * each for weight, each in votes))

    def for_tags(self, tags: TagSet) -> "LookAlikes":
        return self

    def rules(self, batch: Batch, tags: TagSet, path: Ints) -> list[str]:
        return line_rules(batch, tokens_of(batch, True, {}), self.clues[0], tags, path)

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        return [Violation("other lines that are set like this one are read so")] * len(firsts)


def _keys(batch: Batch, clue: str) -> Ints:
    """Number the tokens so that those of one document with one value of a clue are equal."""
    keys = documents = spread(np.arange(len(batch.documents)), batch.bounds)
    for view, offset in parse(clue):
        found = column_of(batch, view, {})
        names = np.unique(list(map(str, found.values)), return_inverse=True)[1]
        codes = np.roll(names[found.codes.astype(np.intp)], -offset)
        codes[np.roll(documents, -offset) != documents] = len(names)
        joined = keys.astype(np.int64) * (len(names) + 1) + codes
        keys = np.unique(joined, return_inverse=True)[1].astype(np.int32)
    return keys


def _statistics(batch: Batch, lattice: Lattice, clues: tuple[str, ...]) -> Iterator[Floats]:
    """Yield each statistic (T, K), from the marginals of the other tokens of the document."""
    marginals, begins = lattice.marginals(), tags_of(lattice).may_start
    events = np.column_stack([marginals, marginals @ begins, np.ones(len(batch))])
    documents = spread(np.arange(len(batch.documents)), batch.bounds)

    def of_others(keys: Ints) -> Floats:
        totals = [np.bincount(keys, event)[keys] for event in events.T]
        return np.asarray(np.column_stack(totals) - events)

    everywhere = of_others(documents)
    for clue in clues:
        votes = of_others(_keys(batch, clue))
        expected = votes[:, -1:] * everywhere / (everywhere[:, -1:] + 1)
        for share in (
            (votes - expected) / (votes[:, -1:] + 1),
            (votes - expected) / (everywhere + 1),
        ):
            yield share[:, :-2] * begins
            yield share[:, -2:-1] * begins
