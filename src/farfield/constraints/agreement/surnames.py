"""Telling a surname from its namesake: "York" after "Grace York" is she, or else the city.

A local model goes mostly by the word, and so is sure of the city in both cases. No fixed reward for
the full name's label can then be right. Where the two labels conflict, the word's own evidence is
set aside, and a classifier that sees only the surroundings decides, with the odds on the full name.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield._kernels.relations import OF_MENTIONS
from farfield._kernels.spelling import SMALL, SORT
from farfield.constraints.agreement.relations import Relations, capitals
from farfield.constraints.links import tokens_in
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, best_path, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError

# The classifier sees the words at each of these groups of offsets. Model files number them.
_WINDOWS = (-1,), (1,), (-2,), (2,), (-2, -1), (1, 2), (-1, 1), (-3, -2, -1)
_REACH = 3
_LEAST_COUNT, _PENALTY, _ITERATIONS = 2, 1.0, 60
# Its weights are drawn toward this share of naive Bayes', which count so many more examples.
# Drawn toward zero, "born in" would say no more than "in".
_BAYES, _PSEUDO_COUNT = 0.35, 2
# The log odds that a lone word means the full name's bearer are
#     _ODDS + the evidence of its surroundings
#     + _OTHERS * that of the word's other mentions, if in sum they speak for the namesake
#     + _LOCAL * (the local model's log odds here + their mean over all its mentions)
#     + _FULL_NAME * the log probability that the full name has the label.
# The other mentions never speak for the bearer: "York said" shows nothing that the full name did
# not, and leaves "born in York" a place. The local model adds little unless a person has fixed a
# label. These and the following were chosen on development sets.
_ODDS, _OTHERS, _LOCAL, _FULL_NAME = 4.4, 0.4, 0.08, 6.0
# In the sentence of the full name a writer would have used a pronoun: "Grace York moved to York".
_SAME_SENTENCE = -5.5
# Nor does a name follow its own pronoun, as in "She moved to York". But it may be another's, as in
# "He turned to York", so it only adds to surroundings that lean to the namesake, at most this much.
_AFTER_PRONOUN, _PRONOUN_REACH = -3.0, 10
_PRONOUNS = frozenset(("he", "she"))
# The namesake has a full name too: "Henry Ford" and "Ford Motor".
_BOTH_NAMED = -3.0
# A writer also gives the full name first, but for a headline.
_BEFORE = -4.0
# With lower log odds than these for the namesake, the model hardly knows one, and Agreement's
# fitted weights do better, unless a mention's surroundings alone outweigh _ODDS: "moved to York".
_KNOWN = 1.5
# The word also misleads the model in the full name, by this share of what it does alone.
_MISLEADING = 0.5
_LEAST_CHANCE = 1e-60


class Conflict(NamedTuple):
    """A word that ends full names with one label, and somewhere stands alone with another.

    ends (m,), lone (n,): the tokens where it ends those names, and where it is a mention by itself.
    borne: the labels of all the longer names that have the word.
    """

    label: int
    ends: Longs
    lone: Longs
    borne: set[int]


@component("surnames@1")
@dataclass(frozen=True, eq=False)
class Surnames:
    """The classifier of surroundings, and the labels whose names are shortened to their last word.

    weights (surroundings + 1, labels): their sum over a word's surroundings, with the last row, is
    each label's log likelihood, up to a constant.
    """

    shortened: tuple[str, ...]
    labels: tuple[str, ...]
    surroundings: tuple[str, ...] = field(repr=False)
    weights: Float32s = field(repr=False)

    def __post_init__(self) -> None:
        fits = self.weights.shape == (len(self.surroundings) + 1, len(self.labels))
        if not (fits and np.isfinite(self.weights).all() and {*self.shortened} <= {*self.labels}):
            raise FarfieldError("the weights for surnames do not fit their labels.")

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {each: row for row, each in enumerate(self.surroundings)}

    def likelihoods(self, batch: Batch, tags: TagSet, path: Ints, tokens: Longs) -> Floats:
        """The log likelihood (n, C) of each token's surroundings under each label of `tags`."""
        rows = [
            [self._rows[x] for x in own if x in self._rows]
            for own in _around(batch, tags, path, tokens)
        ]
        sums = np.array([self.weights[[*own, -1]].sum(axis=0) for own in rows], np.float64)
        # A label that was added later is taken for an average one.
        sums = np.column_stack([sums, sums.mean(axis=1)])
        return sums[:, [self.labels.index(x) if x in self.labels else -1 for x in tags.labels]]

    def decide(
        self, batch: Batch, lattice: Lattice, related: Relations, marginals: Float32s, logs: Floats
    ) -> None:
        """Rewrite Agreement's potentials `logs` (T, K) where a full name and a lone word conflict.

        marginals (N, K or more) are those of the related tokens, each row at any scale.
        """
        tags, path = tags_of(lattice), batch.of_lattice(lattice, best_path)
        conflicts = list(_conflicts(related, tags, path, self.shortened))
        firsts = tags.spans(path, batch.offsets)[0] if conflicts else path[:0]
        for conflict in conflicts:
            label, ends, lone, borne = conflict
            full, alone = (
                _label_logs(marginals[related.tokens.searchsorted(x)], tags) for x in (ends, lone)
            )
            contested = (own := tags.label_ids[path[lone]]) != label
            rival = int(np.bincount(own[contested]).argmax())
            local = alone[:, label] - alone[:, rival]
            around, each = self.likelihoods(batch, tags, path, lone), np.arange(len(lone))
            evidence = around[:, label] - around[each, np.where(contested, own, rival)]
            if -local[contested].mean() < _KNOWN and -evidence[contested].min() < _ODDS:
                continue
            full[:, rival] += _MISLEADING * min(local.mean(), 0)
            trust = (full[:, label] - np.logaddexp.reduce(full, axis=1)).max()
            evidence += _after_pronoun(batch, lone) * (2 * evidence).clip(_AFTER_PRONOUN, 0)
            evidence += _SAME_SENTENCE * _beside_full_name(batch, conflict)
            evidence += _BEFORE * _before_full_name(batch, conflict)
            odds = _ODDS + evidence + _OTHERS * (evidence.sum() - evidence).clip(max=0)
            odds += _LOCAL * (local + local.mean()) + _FULL_NAME * trust
            odds += _BOTH_NAMED * (rival in borne)
            # The winner gets the best local score, which leaves the odds on "no name" as they were.
            gaps = alone[each, own] - alone[:, label]
            shifts = -np.outer(odds.clip(min=0), tags.label_ids >= 0)
            shifts[:, tags.label_ids == label] = (gaps + odds.clip(max=0))[:, None]
            # The namesake's mentions would otherwise draw a word that the model has right.
            chosen = contested | (odds > 0)
            logs[lone[chosen]] = shifts[chosen]
            # Nor may its short forms outvote a likely full name, whose score has the word in it.
            if trust > np.log(0.5) and odds.max() > 0:
                logs[tokens_in(firsts[firsts.searchsorted(ends, "right") - 1], ends + 1)] = 0


def _beside_full_name(batch: Batch, conflict: Conflict) -> Bools:
    """Whether each lone word is in a full name's sentence, and not in brackets to define it."""
    lone, ends = (batch.offsets.searchsorted(x, "right") for x in (conflict.lone, conflict.ends))
    after_word = batch.traits[SORT, batch.types[conflict.lone - 1]] == SMALL
    return np.asarray(np.isin(lone, ends) & after_word)


def _after_pronoun(batch: Batch, tokens: Longs) -> Bools:
    """Whether "he" or "she" comes shortly before each token in its sentence."""
    starts = batch.offsets[batch.offsets.searchsorted(tokens, "right") - 1]
    starts = np.maximum(starts, tokens - _PRONOUN_REACH)
    before = (batch.words(batch.types[a:b]) for a, b in zip(starts, tokens, strict=True))
    return np.array([not _PRONOUNS.isdisjoint(map(str.lower, words)) for words in before])


def _before_full_name(batch: Batch, conflict: Conflict) -> Bools:
    """Whether each lone word comes before any full name, and after the document's headline."""
    start = batch.bounds[batch.bounds.searchsorted(conflict.ends[0], "right") - 1]
    body = batch.offsets[batch.offsets.searchsorted(start, "right")]
    return np.asarray((body <= conflict.lone) & (conflict.lone < conflict.ends[0]))


def _label_logs(marginals: Float32s, tags: TagSet) -> Floats:
    """The log probability (n, C + 1) of each label, and then of none."""
    chances = marginals[:, : len(tags)] @ np.eye(len(tags.labels) + 1)[tags.label_ids]
    return np.asarray(np.log(chances / chances.sum(axis=1, keepdims=True) + _LEAST_CHANCE))


def _conflicts(
    related: Relations, tags: TagSet, path: Ints, labels: tuple[str, ...]
) -> Iterator[Conflict]:
    """The conflicts on a path whose full names have one of these labels."""
    alone = related.takes[OF_MENTIONS]
    if not len(alone) or alone.item(alone.argmax()) < 0:
        return
    ending, inside = related.gives[OF_MENTIONS], related.gives[OF_MENTIONS + 1]
    own = tags.label_ids.take(path.take(related.tokens))
    lone = ((alone >= 0) & (own >= 0)).nonzero()[0]
    for label in (tags.labels.index(x) for x in labels if len(lone) and x in tags.labels):
        ends = ((ending >= 0) & (own == label)).nonzero()[0]
        contested = {*alone[lone[own[lone] != label]].tolist()} & {*ending[ends].tolist()}
        if not contested:
            continue
        found: dict[int, tuple[list[int], list[int]]] = {group: ([], []) for group in contested}
        for side, (rows, groups) in enumerate([(ends, ending), (lone, alone)]):
            for row, group in zip(rows.tolist(), groups[rows].tolist(), strict=True):
                if group in found:
                    found[group][side].append(row)
        borne: dict[int, set[int]] = {inside[a[0]]: set() for a, _ in found.values()}
        for row in np.isin(inside, [*borne]).nonzero()[0]:
            borne[inside[row]].add(own[row])
        for a, b in found.values():
            yield Conflict(label, related.tokens[a], related.tokens[b], borne[inside[a[0]]])


def _around(batch: Batch, tags: TagSet, path: Ints, tokens: Longs) -> Iterator[list[str]]:
    """Each token's surroundings. Another name is its label, a number is 0, and nothing is |."""
    sequences = batch.offsets.searchsorted(tokens, "right")
    firsts, ends = (batch.offsets[each].tolist() for each in (sequences - 1, sequences))
    for token, first, end in zip(tokens.tolist(), firsts, ends, strict=True):
        near = slice(max(token - _REACH, first), min(token + _REACH + 1, end))
        pairs = zip(batch.words(batch.types[near]), tags.label_ids[path[near]], strict=True)
        words = [
            f"<{tags.labels[label]}>" if label >= 0 else "0" if word[:1].isdigit() else word.lower()
            for word, label in pairs
        ]
        seen = dict(enumerate(words, near.start - token))
        yield [
            " ".join([str(n), *(seen.get(at, "|") for at in window)])
            for n, window in enumerate(_WINDOWS)
        ]


def shortened_labels(
    batch: Batch, lattice: Lattice, related: Relations, gold: Ints
) -> tuple[str, ...]:
    """The labels whose full names are right about a lone word far more often than the model is."""
    tags, path = tags_of(lattice), batch.of_lattice(lattice, best_path)
    wins, losses = np.zeros((2, len(tags.labels)))
    for label, _, lone, _ in _conflicts(related, tags, path, tags.labels):
        given, right = tags.label_ids[path[lone]], tags.label_ids[gold[lone]]
        wins[label] += ((given != label) & (right == label)).any()
        losses[label] += ((given != label) & (right == given)).any()
    return tuple(compress(tags.labels, wins > 3 * losses + 1))


def fit_surnames(shortened: tuple[str, ...], batch: Batch, tags: TagSet, gold: Ints) -> Surnames:
    """Fit a logistic regression from the surroundings of each one-word name to its label."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array
    from scipy.special import log_softmax

    firsts, ends, label_ids = tags.spans(gold, batch.offsets)
    lone = (ends - firsts == 1) & batch.memo(capitals)[firsts]
    examples = list(_around(batch, tags, gold, firsts[lone]))
    truth = np.eye(len(tags.labels))[label_ids[lone]]
    counts = Counter(each for own in examples for each in own)
    kept = {x: n for n, x in enumerate(x for x in counts if counts[x] >= _LEAST_COUNT)}
    cells = [(n, kept[x]) for n, own in enumerate(examples) for x in own if x in kept]
    cells += [(n, len(kept)) for n in range(len(examples))]
    places = np.array(cells, np.int64).reshape(-1, 2).T
    table = csr_array((np.ones(len(cells)), places), (len(examples), len(kept) + 1))
    # With the labels' shares as a fixed offset, the weights are left to give the likelihood.
    shares = np.log(truth.sum(axis=0) + 1)

    seen = table.T @ truth
    usual = np.exp(shares) / np.exp(shares).sum()
    ratios = np.log(
        (seen + _PSEUDO_COUNT * usual) / (seen.sum(axis=1, keepdims=True) + _PSEUDO_COUNT) / usual
    )
    start = (_BAYES * ratios).ravel()

    def loss(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(table @ flat.reshape(-1, len(shares)) + shares, axis=1)
        gradient = (table.T @ (np.exp(logs) - truth)).ravel() + 2 * _PENALTY * (flat - start)
        return _PENALTY * np.square(flat - start).sum() - (logs * truth).sum(), gradient

    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
    weights = best.reshape(-1, len(shares)).astype(np.float16).astype(np.float32)
    return Surnames(shortened, tags.labels, tuple(kept), weights)
