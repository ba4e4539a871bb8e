"""A pull on each capitalised token toward what the local model believes of related ones."""

from dataclasses import dataclass, field, replace
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from farfield._kernels.arrays import Floats, Ints, Longs, Singles
from farfield._kernels.pooling import Pool, hear, sum_groups, weigh
from farfield._kernels.vectors import aligned, padded
from farfield.constraints.base import Judge, Scene, Violation
from farfield.constraints.evidence import RELATIONS, links_of
from farfield.constraints.links import first_and_last, witnesses
from farfield.core.batch import Batch, batch_of
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError, check_number

# One witness counts for less than many: a mean is taken as if this many more had said nothing.
_DOUBT = 0.3


@component("agreement@1")
@dataclass(frozen=True, eq=False)
class Agreement:
    """Rewards a capitalised token for taking the label that related tokens probably have.

    Being no name counts as a label, so a missed mention can be recovered. The evidence is the
    lattice's own marginals, which makes the factor a product over positions.
    """

    name: ClassVar[str] = "Agreement"

    strength: float = 1.0

    def __post_init__(self) -> None:
        check_number("strength", self.strength)

    def bias(self, lattice: Lattice, batch: Batch | None) -> Floats:
        words = Scene(lattice, batch).words(self.name)
        links, pool, logs = (
            words.memo(links_of),
            _pool(lattice, words),
            np.zeros_like(lattice.scores),
        )
        weights = _widened(pulls(self, tags_of(lattice)))
        weigh(pool, links.also_small, weights, links.tokens, aligned(2 * weights.shape[1]), logs)
        return logs

    def judge(self, scene: Scene) -> Judge:
        words = scene.words(self.name)
        alone = replace(words.documents[scene.number], tokens=words.tokens[scene.number])
        batch = batch_of([alone], None)
        return _Judge(self.bias(scene.lattice, batch))

    def testify(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        tags, links = tags_of(lattice), batch.memo(links_of)
        if not len(links.tokens):
            return [Violation("a neighbouring name changed")] * len(firsts)
        rows, relations = _strongest(self, batch, lattice, path, firsts, ends)
        width, kinds = len(tags.labels) + 1, tags.kind.take(path.take(links.tokens)) + 1
        groups = links.takes[np.minimum(relations, len(RELATIONS) - 1), rows]
        groups[relations == len(RELATIONS)] = -1
        found = first_and_last(links.tokens, links.gives, kinds, groups, kinds[rows], width)
        wordings = [*(wording for _, wording in RELATIONS), "it also occurs without a capital"]
        names = ["no name", *tags.labels]
        shown = witnesses(batch, tags, path, found, firsts, ends)
        return [
            Violation(wordings[relation].format(names[kind]), evidence=spans)
            for relation, kind, spans in zip(
                relations.tolist(), kinds[rows].tolist(), shown, strict=True
            )
        ]


@component("fitted-agreement@1")
@dataclass(frozen=True, eq=False, kw_only=True)
class FittedAgreement(Agreement):
    """weights (relations * K + 1, K): from each column of `evidence` to each of the K `tags`."""

    tags: tuple[str, ...]
    weights: Singles = field(repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        shape = len(RELATIONS) * len(self.tags) + 1, len(self.tags)
        if self.weights.shape != shape or not np.isfinite(self.weights).all():
            raise FarfieldError("Agreement's weights do not fit its tags.")


def pulls(rule: Agreement, tags: TagSet) -> Singles:
    """The weights from each column of `evidence` to each tag. Unfitted, like pulls toward like."""
    if isinstance(rule, FittedAgreement) and rule.tags == tags.names:
        weights = rule.weights
    else:
        alike = tags.kind[:, None] == tags.kind
        weights = np.vstack([*(pull * alike for pull, _ in RELATIONS), np.zeros(len(tags))])
    return (weights * rule.strength).astype(np.float32)


def evidence(lattice: Lattice, batch: Batch, rows: Longs) -> Singles:
    """For these capitalised tokens: relatives' mean marginals by relation, then `also_small`."""
    pool, labels = _pool(lattice, batch), len(lattice.labels)
    heard = np.zeros((len(rows), len(RELATIONS), pool[0].shape[1]), np.float32)
    hear(pool, rows, heard)
    means = heard[:, :, :labels].reshape(len(rows), len(RELATIONS) * labels)
    return np.column_stack([means, batch.memo(links_of).also_small[rows]])


def _pool(lattice: Lattice, batch: Batch) -> Pool:
    known: WeakKeyDictionary[Lattice, Pool] = batch.memo(_by_lattice)
    if lattice not in known:
        links = batch.memo(links_of)
        beliefs = _widened(lattice.marginals().take(links.tokens, axis=0))
        beliefs[:, -1] = 1
        sums = aligned(links.groups * beliefs.shape[1])
        known[lattice] = beliefs, links.gives, links.takes, sums, _DOUBT
        sum_groups(known[lattice])
    return known[lattice]


def _by_lattice(batch: Batch) -> WeakKeyDictionary[Lattice, Pool]:
    return WeakKeyDictionary()


def _widened(table: Floats | Singles) -> Singles:
    """The table with at least one more column of zeros, to make rows of whole vectors."""
    rows, columns = table.shape
    wide = aligned(rows * padded(columns + 1)).reshape(rows, padded(columns + 1))
    wide[:, :columns] = table
    return wide


def _strongest(
    rule: Agreement, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
) -> tuple[Ints, Ints]:
    """For each run, the capitalised token and the relation that did most for its new tag."""
    tokens, width = batch.memo(links_of).tokens, len(lattice.labels)
    lows = np.minimum(tokens.searchsorted(firsts), len(tokens) - 1)
    highs = np.maximum(tokens.searchsorted(ends), lows + 1)
    sizes = np.minimum(highs - lows, 4)
    run, step = (np.arange(4) < sizes[:, None]).nonzero()
    rows = lows[run] + step
    weights, won = pulls(rule, tags_of(lattice)).T, path[tokens[rows]]
    rivals = lattice.scores[tokens[rows]]
    rivals[np.arange(len(rows)), won] = -np.inf
    leads = evidence(lattice, batch, rows) * (weights[won] - weights[rivals.argmax(axis=1)])
    gains = np.full((len(lows), 4, len(RELATIONS) + 1), -np.inf)
    gains[run, step] = np.add.reduceat(leads, np.arange(0, leads.shape[1], width), axis=1)
    token, relation = np.divmod(gains.reshape(len(lows), -1).argmax(axis=1), gains.shape[2])
    return lows + token, relation


class _Judge:
    def __init__(self, logs: Floats) -> None:
        self._logs = logs
        self.ceiling = float(logs.max(axis=1).sum())

    def log_factor(self, path: Ints) -> float:
        return float(self._logs[np.arange(len(path)), path].sum())

    def violations(self, path: Ints) -> list[Violation]:
        return []
