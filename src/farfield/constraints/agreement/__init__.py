"""Unary potentials on each capitalised token, from the marginals of related tokens."""

from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from farfield._kernels.arrays import Float32s, Floats, Ints, Longs
from farfield._kernels.pooling import Pool, relatives_means, sum_groups, weighted_means
from farfield._kernels.vectors import aligned, padded
from farfield.constraints.agreement.relations import RELATIONS, relations_of
from farfield.constraints.base import (
    Constraint,
    Form,
    HeldOutScores,
    ScoringContext,
    Violation,
    register_constraint,
)
from farfield.constraints.base import Scorer as Scorer
from farfield.constraints.links import evidence_spans, first_and_last
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.batch import batch_of as batch_of
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, marginals_of, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError, check_number

# One related token counts for less than many: a mean is taken as if this many more were all zero.
_PSEUDO_COUNT = 0.3
# Most marginals are all but zero. Fitting leaves those out, which makes its table sparse.
_NEGLIGIBLE = 0.02


@register_constraint("agreement@1")
@dataclass(frozen=True, eq=False)
class Agreement(Constraint):
    """Reward a capitalised token for taking the label that related tokens probably have.

    Being no name counts as a label, so a missed mention can be recovered. The evidence is the
    lattice's own marginals, which makes the factor a product over positions.

    Args:
        strength: A multiplier on all its weights. `train(fit=...)` fits the weights themselves.

    >>> document = ff.Document.from_tokens([["Dr", "Marsh", "left"], ["Ask", "Marsh"]])
    >>> scores = [[9, 0, 0], [0, 9, 0], [9, 0, 0], [9, 0, 0], [1, 0, 0]]
    >>> lattice = ff.Lattice(scores, [[0] * 3] * 3, ["O", "B-PER", "B-LOC"], [0, 3, 5])
    >>> ff.decode(lattice, [ff.Agreement()], document).labels[-1]
    'B-PER'
    """

    form = Form.UNARY
    compiled = True
    name = "Agreement"

    strength: float = 1.0

    def __post_init__(self) -> None:
        check_number("strength", self.strength)

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        words = ScoringContext(lattice, batch).words(self.name)
        related, pool, logs = (
            words.memo(relations_of),
            _pool(lattice, words),
            np.zeros_like(lattice.scores),
        )
        weights = _widened(self.weights_on(tags_of(lattice)))
        weighted_means(
            pool, related.also_small, weights, related.tokens, aligned(2 * weights.shape[1]), logs
        )
        return logs

    def weights_on(self, tags: TagSet) -> Float32s:
        """The weights from each column of `evidence` to each tag."""
        return (_unfitted_weights(tags) * self.strength).astype(np.float32)

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        batch, tags = held_out.batch, tags_of(held_out.lattice)
        tokens = batch.memo(relations_of).tokens
        table = evidence(held_out.lattice, batch, np.arange(len(tokens)))
        rows, columns = (table > _NEGLIGIBLE).nonzero()
        cuts = np.append(0, np.cumsum(np.bincount(tokens[rows], minlength=len(batch))))
        ids, values = columns.astype(np.int32), table[rows, columns]
        attributes = Attributes(cuts, ids, values, batch.offsets, table.shape[1])
        # With little data the weights stay near the unfitted ones, not near zero.
        weights = held_out.fit_unary(attributes, prior=self.weights_on(tags))
        return (FittedAgreement(tags=tags.names, weights=weights),)

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        tags, related = tags_of(lattice), batch.memo(relations_of)
        if not len(related.tokens):
            return [Violation("a neighbouring name changed")] * len(firsts)
        rows, relations = _strongest(self, batch, lattice, path, firsts, ends)
        width, label_ids = len(tags.labels) + 1, tags.label_ids.take(path.take(related.tokens)) + 1
        groups = related.takes[np.minimum(relations, len(RELATIONS) - 1), rows]
        groups[relations == len(RELATIONS)] = -1
        found = first_and_last(
            related.tokens, related.gives, label_ids, groups, label_ids[rows], width
        )
        wordings = [*(wording for _, wording in RELATIONS), "it also occurs without a capital"]
        names = ["no name", *tags.labels]
        shown = evidence_spans(batch, tags, path, found, firsts, ends)
        return [
            Violation(wordings[relation].format(names[label_id]), evidence=spans)
            for relation, label_id, spans in zip(
                relations.tolist(), label_ids[rows].tolist(), shown, strict=True
            )
        ]


@component("fitted-agreement@1")
@dataclass(frozen=True, eq=False, kw_only=True)
class FittedAgreement(Agreement):
    """weights (relations * K + 1, K): from each column of `evidence` to each of the K `tags`."""

    tags: tuple[str, ...]
    weights: Float32s = field(repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        shape = len(RELATIONS) * len(self.tags) + 1, len(self.tags)
        if self.weights.shape != shape or not np.isfinite(self.weights).all():
            raise FarfieldError("Agreement's weights do not fit its tags.")

    def for_tags(self, tags: TagSet) -> Agreement:
        """New tags get the unfitted weights. On another tag scheme, all tags do."""
        if self.tags == tags.names:
            return self
        if not set(self.tags) <= set(tags.names):
            return Agreement(self.strength)
        columns = np.array([tags.names.index(name) for name in self.tags])
        rows = np.append(np.arange(len(RELATIONS))[:, None] * len(tags) + columns, -1)
        weights = _unfitted_weights(tags).astype(np.float32)
        weights[np.ix_(rows, columns)] = self.weights
        return replace(self, tags=tags.names, weights=weights)

    def weights_on(self, tags: TagSet) -> Float32s:
        if self.tags != tags.names:
            return self.for_tags(tags).weights_on(tags)
        return (self.weights * self.strength).astype(np.float32)


def _unfitted_weights(tags: TagSet) -> Floats:
    """Each relation rewards the tags of the label that the related tokens have."""
    alike = tags.label_ids[:, None] == tags.label_ids
    return np.vstack([*(weight * alike for weight, _ in RELATIONS), np.zeros(len(tags))])


def evidence(lattice: Lattice, batch: Batch, rows: Longs) -> Float32s:
    """For these capitalised tokens: relatives' mean marginals by relation, then `also_small`."""
    pool, labels = _pool(lattice, batch), len(lattice.labels)
    means = np.zeros((len(rows), len(RELATIONS), pool[0].shape[1]), np.float32)
    relatives_means(pool, rows, means)
    flat = means[:, :, :labels].reshape(len(rows), len(RELATIONS) * labels)
    return np.column_stack([flat, batch.memo(relations_of).also_small[rows]])


def _pool(lattice: Lattice, batch: Batch) -> Pool:
    known: WeakKeyDictionary[Lattice, Pool] = batch.memo(_by_lattice)
    if lattice not in known:
        related = batch.memo(relations_of)
        marginals = _widened(marginals_of(lattice).take(related.tokens, axis=0))
        marginals[:, -1] = 1
        sums = aligned(related.groups * marginals.shape[1])
        known[lattice] = marginals, related.gives, related.takes, sums, _PSEUDO_COUNT
        sum_groups(known[lattice])
    return known[lattice]


def _by_lattice(batch: Batch) -> WeakKeyDictionary[Lattice, Pool]:
    return WeakKeyDictionary()


def _widened(table: Floats | Float32s) -> Float32s:
    """The table with at least one more column of zeros, to make rows of whole vectors."""
    rows, columns = table.shape
    wide = aligned(rows * padded(columns + 1)).reshape(rows, padded(columns + 1))
    wide[:, :columns] = table
    return wide


def _strongest(
    rule: Agreement, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
) -> tuple[Ints, Ints]:
    """For each run, the capitalised token and the relation that did most for its new tag."""
    tokens, width = batch.memo(relations_of).tokens, len(lattice.labels)
    lows = np.minimum(tokens.searchsorted(firsts), len(tokens) - 1)
    highs = np.maximum(tokens.searchsorted(ends), lows + 1)
    sizes = np.minimum(highs - lows, 4)
    run, step = (np.arange(4) < sizes[:, None]).nonzero()
    rows = lows[run] + step
    weights, won = rule.weights_on(tags_of(lattice)).T, path[tokens[rows]]
    rivals = lattice.scores[tokens[rows]]
    rivals[np.arange(len(rows)), won] = -np.inf
    leads = evidence(lattice, batch, rows) * (weights[won] - weights[rivals.argmax(axis=1)])
    gains = np.full((len(lows), 4, len(RELATIONS) + 1), -np.inf)
    gains[run, step] = np.add.reduceat(leads, np.arange(0, leads.shape[1], width), axis=1)
    token, relation = np.divmod(gains.reshape(len(lows), -1).argmax(axis=1), gains.shape[2])
    return lows + token, relation
