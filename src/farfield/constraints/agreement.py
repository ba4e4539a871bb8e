"""A pull on each capitalised token toward what the local model believes of related ones."""

from dataclasses import dataclass, field, replace
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from farfield._kernels.arrays import Floats, Ints, Singles
from farfield._kernels.pooling import pool_others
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
        logs = np.zeros(lattice.scores.shape)
        logs[words.memo(links_of).tokens] = evidence(lattice, words) @ pulls(self, tags_of(lattice))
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
        width, kinds = len(tags.labels) + 1, tags.kind[path[links.tokens]].astype(np.int64) + 1
        found = np.full((len(rows), 2), -1)
        for relation in set(relations.tolist()) - {len(RELATIONS)}:
            asking = relations == relation
            keys = links.gives[relation].astype(np.int64) * width + kinds
            wanted = (
                links.takes[relation, rows[asking]].astype(np.int64) * width + kinds[rows[asking]]
            )
            found[asking] = first_and_last(links.tokens, keys, wanted)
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


def evidence(lattice: Lattice, batch: Batch) -> Singles:
    """For each capitalised token: its relatives' mean marginals by relation, then `also_small`."""
    known: WeakKeyDictionary[Lattice, Singles] = batch.memo(_by_lattice)
    if lattice not in known:
        links = batch.memo(links_of)
        beliefs = lattice.marginals()[links.tokens].astype(np.float32)
        width, groups = (
            len(lattice.labels),
            max(links.takes.max(initial=0), links.gives.max(initial=0)),
        )
        pooled = np.zeros((len(beliefs), len(RELATIONS) * width + 1), np.float32)
        sums = np.empty((groups + 1, width + 1), np.float32)
        pool_others(beliefs, links.gives, links.takes, _DOUBT, sums, pooled)
        pooled[:, -1] = links.also_small
        known[lattice] = pooled
    return known[lattice]


def _by_lattice(batch: Batch) -> WeakKeyDictionary[Lattice, Singles]:
    return WeakKeyDictionary()


def _strongest(
    rule: Agreement, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
) -> tuple[Ints, Ints]:
    """For each run, the capitalised token and the relation that did most for its new tag."""
    tokens, width = batch.memo(links_of).tokens, len(lattice.labels)
    lows = np.minimum(tokens.searchsorted(firsts), len(tokens) - 1)
    highs = np.maximum(tokens.searchsorted(ends), lows + 1)
    rows = np.minimum(lows[:, None] + np.arange(4), highs[:, None] - 1)
    places, weights = tokens[rows], pulls(rule, tags_of(lattice)).T
    rivals = lattice.scores[places]
    np.put_along_axis(rivals, path[places][..., None], -np.inf, axis=2)
    leads = evidence(lattice, batch)[rows] * (
        weights[path[places]] - weights[rivals.argmax(axis=2)]
    )
    gains = np.add.reduceat(leads, np.arange(0, leads.shape[2], width), axis=2)
    token, relation = np.divmod(gains.reshape(len(rows), -1).argmax(axis=1), gains.shape[2])
    return rows[np.arange(len(rows)), token], relation


class _Judge:
    def __init__(self, logs: Floats) -> None:
        self._logs = logs
        self.ceiling = float(logs.max(axis=1).sum())

    def log_factor(self, path: Ints) -> float:
        return float(self._logs[np.arange(len(path)), path].sum())

    def violations(self, path: Ints) -> list[Violation]:
        return []
