"""Unary potentials on each token of a possible mention, from the marginals of related tokens."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield._kernels.pooling import Pool, relatives_means, sum_groups, weighted_means
from farfield._kernels.relations import OTHER_NAMES, SURROUNDINGS
from farfield._kernels.vectors import aligned, padded
from farfield.constraints.agreement.explaining import reasons
from farfield.constraints.agreement.full_names import WEIGHED_RELATIONS, weighed_relations
from farfield.constraints.agreement.mentions import MENTION_RELATIONS, mention_relations
from farfield.constraints.agreement.relations import (
    RELATIONS,
    Relations,
    capitals,
    relations_of,
)
from farfield.constraints.agreement.surnames import Surnames, fit_surnames, shortened_labels
from farfield.constraints.base import (
    Constraint,
    Form,
    HeldOutScores,
    ScoringContext,
    Violation,
    register_constraint,
)
from farfield.constraints.base import Scorer as Scorer
from farfield.constraints.links import ENOUGH_SPANS, repeated_words, tokens_in
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.batch import batch_of as batch_of
from farfield.core.labels import TagSet, tag_set
from farfield.core.lattice import Lattice, marginals_of, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError, check_number

# One related token counts for less than many: a mean is taken as if this many more were all zero.
_PSEUDO_COUNT = 0.3
# Most marginals are all but zero. Fitting leaves those out, which makes its table sparse.
_NEGLIGIBLE = 0.02
_CELLS_AT_ONCE = 1 << 23
# Weights move freely once so many tokens take part. With fewer they would fit chance, and most of
# all those between unrelated names.
_FREE_FROM, _UNRELATED_FREE_FROM = 5_000, 50_000
# A change is explained by so many of its first tokens.
_EXPLAINED = 8
# With fewer repeated words in spans than these, no gain could be told from chance.
_LEAST_REPEATS, _LEAST_REPEATED_SHARE = 200, 0.1
# The held-out F1 that is worth the slower tagging.
_LEAST_GAIN = 0.002


@register_constraint("agreement@1")
@dataclass(frozen=True, eq=False)
class Agreement(Constraint):
    """Reward a token for taking the label that related tokens of its document probably have.

    Being no name counts as a label, so a missed mention can be recovered. The evidence is the
    lattice's own marginals, which makes the factor a product over positions. Unfitted, it relates
    capitalised words. Fitted, it also learns how far to trust words without capitals, repeated
    phrases, abbreviations and full names, and counts each relative by how sure it is.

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
    # Each relation's unfitted weight and its explanation.
    relations: ClassVar[tuple[tuple[float, str], ...]] = RELATIONS

    strength: float = 1.0

    def __post_init__(self) -> None:
        check_number("strength", self.strength)

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        related, pool = _pooled(self, lattice, ScoringContext(lattice, batch).words(self.name))
        logs, weights = np.zeros(lattice.scores.shape), _wide_weights(self, lattice.labels)
        weighted_means(
            pool, related.also_small, weights, related.tokens, aligned(2 * weights.shape[1]), logs
        )
        return logs

    @staticmethod
    def relate(batch: Batch, lattice: Lattice, marginals: Floats) -> Relations:
        """Which tokens are related under each of `relations`."""
        return batch.memo(relations_of)

    def weights_on(self, tags: TagSet) -> Float32s:
        """The weights from each column of `evidence` to each tag."""
        return (_unfitted_weights(self.relations, tags) * self.strength).astype(np.float32)

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        unfitted = WeighedAgreement.unfitted(tags_of(held_out.lattice), self.strength)
        return (_fitted(unfitted.with_surnames(held_out), held_out),)

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        tags, related = tags_of(lattice), _pooled(self, lattice, batch)[0]
        lows = related.tokens.searchsorted(firsts)
        rows = tokens_in(lows, np.minimum(related.tokens.searchsorted(ends), lows + _EXPLAINED))
        gains, wordings = _gains(self, batch, lattice, path, rows), [x for _, x in self.relations]
        return reasons(batch, tags, path, (firsts, ends), related, wordings, rows, gains)


@component("fitted-agreement@1")
@dataclass(frozen=True, eq=False, kw_only=True)
class FittedAgreement(Agreement):
    """weights (relations * K + 1, K): from each column of `evidence` to each of the K `tags`."""

    tags: tuple[str, ...]
    weights: Float32s = field(repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        shape = len(self.relations) * len(self.tags) + 1, len(self.tags)
        if self.weights.shape != shape or not np.isfinite(self.weights).all():
            raise FarfieldError("Agreement's weights do not fit its tags.")

    @classmethod
    def unfitted(cls, tags: TagSet, strength: float = 1.0) -> Self:
        weights = _unfitted_weights(cls.relations, tags).astype(np.float32)
        return cls(strength, tags=tags.names, weights=weights)

    def freedom(self, tokens: int, capitalised: float) -> Floats:
        """How freely (R + 1,) each relation's weights move in a fit on so many tokens, up to 1.

        `capitalised` is the share of the labelled tokens that begin with a capital.
        """
        return np.ones(len(self.relations) + 1)

    def refit(self, held_out: HeldOutScores) -> Constraint:
        return _fitted(self.for_tags(tags_of(held_out.lattice)), held_out)

    def for_tags(self, tags: TagSet) -> Self:
        """New tags get the unfitted weights. On another tag scheme, all tags do."""
        if self.tags == tags.names:
            return self
        if not set(self.tags) <= set(tags.names):
            return self.unfitted(tags, self.strength)
        columns = np.array([tags.names.index(name) for name in self.tags])
        rows = np.append(np.arange(len(self.relations))[:, None] * len(tags) + columns, -1)
        weights = _unfitted_weights(self.relations, tags).astype(np.float32)
        weights[np.ix_(rows, columns)] = self.weights
        return replace(self, tags=tags.names, weights=weights)

    def weights_on(self, tags: TagSet) -> Float32s:
        if self.tags != tags.names:
            if type(self) is FittedAgreement:
                # 0.1 left these weights behind when it adapted a model to a new label.
                return super().weights_on(tags)
            return self.for_tags(tags).weights_on(tags)
        return (self.weights * self.strength).astype(np.float32)


@component("fitted-agreement@2")
@dataclass(frozen=True, eq=False, kw_only=True)
class MentionAgreement(FittedAgreement):
    """Fitted agreement for mentions of any kind, with or without capitals."""

    relations = MENTION_RELATIONS
    relate = staticmethod(mention_relations)


@component("fitted-agreement@3")
@dataclass(frozen=True, eq=False, kw_only=True)
class WeighedAgreement(FittedAgreement):
    """As `MentionAgreement`, with evidence weighed by its confidence and full names told apart."""

    relations = WEIGHED_RELATIONS
    relate = staticmethod(weighed_relations)

    surnames: Surnames | None = field(default=None, repr=False)

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        logs = super().potentials(lattice, batch)
        if self.surnames and batch is not None:
            related, pool = _pooled(self, lattice, batch)
            self.surnames.decide(batch, lattice, related, pool[0], logs)
        return logs

    def with_surnames(self, held_out: HeldOutScores) -> Self:
        """Return it with a classifier for surnames, if the names of any label are so shortened."""
        batch, lattice, gold = held_out.batch, held_out.lattice, held_out.gold
        labels = shortened_labels(batch, lattice, _pooled(self, lattice, batch)[0], gold)
        found = fit_surnames(labels, batch, tags_of(lattice), gold) if labels else None
        return replace(self, surnames=found)

    def freedom(self, tokens: int, capitalised: float) -> Floats:
        # The unfitted weights suit names. How far other mentions agree, only the data can say.
        needed = np.full(len(self.relations) + 1, _FREE_FROM * capitalised + 1)
        needed[[SURROUNDINGS, OTHER_NAMES]] = _UNRELATED_FREE_FROM
        return np.asarray(np.minimum((tokens + 1) / needed, 1))


@dataclass(frozen=True, eq=False)
class CapitalAgreement(Agreement):
    """For a recipe: agreement that is fitted for capitalised words alone."""

    needs_fitting = True

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        unfitted = FittedAgreement.unfitted(tags_of(held_out.lattice), self.strength)
        return (_fitted(unfitted, held_out),)


@dataclass(frozen=True, eq=False)
class AgreementIfBetter(Agreement):
    """For a recipe: agreement that is kept only if it helps on documents it was not fitted on."""

    needs_fitting = True

    def worth_fitting(self, batch: Batch, labelled: Bools) -> bool:
        words = batch.memo(repeated_words)[0][labelled]
        repeated = int((np.bincount(words[words >= 0]) - 1).clip(0).sum())
        # Where most of the text is labelled, the spans are fields of records and not mentions.
        sparse = 2 * len(words) < len(labelled)
        return sparse and repeated >= max(_LEAST_REPEATS, _LEAST_REPEATED_SHARE * len(words))

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        gain, _ = _gain(self.strength, held_out)
        return super().fit(held_out) if gain >= _LEAST_GAIN else ()


@dataclass(frozen=True, eq=False)
class AgreementUnlessWorse(Agreement):
    """For a recipe: agreement that is left out where it may as well harm, as on single posts."""

    needs_fitting = True

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        spans = tags_of(held_out.lattice).spans(held_out.gold, held_out.batch.offsets)[0]
        if len(spans) >= ENOUGH_SPANS:
            gain, changes = _gain(self.strength, held_out)
            # A change moves F1 by 0.5 to 1 over the spans, so this is about two standard errors.
            if gain < 1.5 * np.sqrt(changes) / len(spans):
                return ()
        return super().fit(held_out)


def _gain(strength: float, held_out: HeldOutScores) -> tuple[float, int]:
    """The F1 that agreement adds, and its changes, with each half fitted on the other."""
    plain = held_out.decode([])
    path, heads = plain.copy(), held_out.batch.offsets
    units = held_out.bounds if len(held_out.bounds) > 2 else heads
    odd = np.repeat(np.arange(len(units) - 1) % 2 == 1, np.diff(units))
    unfitted = WeighedAgreement.unfitted(tags_of(held_out.lattice), strength)
    for half in odd, ~odd:
        path[half] = held_out.decode([_fitted(unfitted, held_out, ~half)])[half]
    changes = tags_of(held_out.lattice).differences(plain, path, heads)[0]
    return held_out.span_f1(path) - held_out.span_f1(plain), len(changes)


def _fitted(
    rule: FittedAgreement, held_out: HeldOutScores, used: Bools | None = None
) -> FittedAgreement:
    """Weights that make the right tags likeliest, at the tokens (T,) that are `used`."""
    batch, lattice, tags = held_out.batch, held_out.lattice, tags_of(held_out.lattice)
    tokens = _pooled(rule, lattice, batch)[0].tokens
    wanted = np.arange(len(tokens)) if used is None else used[tokens].nonzero()[0]
    parts = []
    for chunk in np.array_split(wanted, len(wanted) * len(rule.weights) // _CELLS_AT_ONCE + 1):
        table = evidence(rule, lattice, batch, chunk)
        rows, columns = (table > _NEGLIGIBLE).nonzero()
        parts.append((tokens[chunk[rows]], columns.astype(np.int32), table[rows, columns]))
    places, ids, values = map(np.concatenate, zip(*parts, strict=True))
    cuts = np.append(0, np.cumsum(np.bincount(places, minlength=len(batch))))
    # An attribute with a smaller value needs a larger weight, which the penalty holds back.
    labelled = batch.memo(capitals)[tags.label_ids[held_out.gold] >= 0]
    by_relation = rule.freedom(len(wanted), labelled.sum() / max(len(labelled), 1))
    freedom = by_relation.astype(np.float32).repeat(len(tags))[: len(rule.weights)]
    attributes = Attributes(cuts, ids, values * freedom[ids], batch.offsets, len(rule.weights))
    # With little data the weights stay near the rule's own, not near zero.
    weights = held_out.fit_unary(attributes, rule.weights_on(tags) / freedom[:, None])
    return replace(rule, strength=1.0, tags=tags.names, weights=weights * freedom[:, None])


def _unfitted_weights(relations: tuple[tuple[float, str], ...], tags: TagSet) -> Floats:
    """Each relation rewards the tags of the label that the related tokens have."""
    alike = tags.label_ids[:, None] == tags.label_ids
    return np.vstack([*(weight * alike for weight, _ in relations), np.zeros(len(tags))])


def evidence(rule: Agreement, lattice: Lattice, batch: Batch, rows: Longs) -> Float32s:
    """For these of the related tokens: relatives' mean marginals by relation, then `also_small`."""
    (related, pool), labels = _pooled(rule, lattice, batch), len(lattice.labels)
    means = np.zeros((len(rows), len(rule.relations), pool[0].shape[1]), np.float32)
    relatives_means(pool, rows, means)
    flat = means[:, :, :labels].reshape(len(rows), len(rule.relations) * labels)
    return np.column_stack([flat, related.also_small[rows]])


def _pooled(rule: Agreement, lattice: Lattice, batch: Batch) -> tuple[Relations, Pool]:
    known = batch.of_lattice(lattice, _pools)
    if rule.relate not in known:
        everywhere = marginals_of(lattice)
        related = rule.relate(batch, lattice, everywhere)
        count, width = len(related.tokens), padded(len(lattice.labels) + 1)
        rows = aligned((count + related.groups) * width).reshape(-1, width)
        pool = rows[:count], related.gives, related.takes, rows[count:], _PSEUDO_COUNT
        weights = np.ones(count) if related.weights is None else related.weights
        sum_groups(pool, everywhere, related.tokens, weights)
        known[rule.relate] = related, pool
    return known[rule.relate]


def _pools(lattice: Lattice) -> dict[object, tuple[Relations, Pool]]:
    return {}


@lru_cache(maxsize=16)
def _wide_weights(rule: Agreement, tags: tuple[str, ...]) -> Float32s:
    """The weights with at least one more column of zeros, to make rows of whole vectors."""
    table = rule.weights_on(tag_set(tags))
    rows, columns = table.shape
    wide = aligned(rows * padded(columns + 1)).reshape(rows, padded(columns + 1))
    wide[:, :columns] = table
    return wide


def _gains(rule: Agreement, batch: Batch, lattice: Lattice, path: Ints, rows: Longs) -> Floats:
    """How much (n, R + 1) each relation, and `also_small`, favours these tokens' tags in `path`.

    That is measured against the best other tag by the lattice.
    """
    tokens = _pooled(rule, lattice, batch)[0].tokens[rows]
    weights, won = rule.weights_on(tags_of(lattice)).T, path[tokens]
    rivals = lattice.scores[tokens]
    rivals[np.arange(len(rows)), won] = -np.inf
    leads = evidence(rule, lattice, batch, rows) * (weights[won] - weights[rivals.argmax(axis=1)])
    return np.add.reduceat(leads, np.arange(0, leads.shape[1], len(weights)), axis=1, dtype=float)
