"""The paper's second stage: a CRF whose meta-features belong to a transition between two labels.

A lattice has one table of transitions for all positions. To let a feature depend on the previous
label too, each tag that can begin label y gets a copy for each label x before it. The copy is the
only way from x into that tag, so a weight on the copy is a weight on the transition (x, y).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from farfield._kernels.arrays import Float32s, Floats, Ints
from farfield.constraints.base import Violation
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, best_path, marginals_of, rescored, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.views import spread
from farfield.models.stacked.mining import Mined, Miner
from farfield.models.stacked.style import expected_errors
from farfield.models.stacked.votes import tokens_of

# A transition's meta-features: its rule fires here; its context's rule does not; there is no rule.
_FEATURES = 3
# The penalties on the weights that all transitions share, and on each one's departure from them.
_SHARED_PENALTY, _OWN_PENALTY = 0.1, 1.0
_EVALUATIONS = 25
_NUDGE = 1e-3
_LEAST_MARGINAL = 1e-30


class _States:
    """The tags, then their copies. tag (S,): each state's tag. pair (S,): a copy's transition."""

    def __init__(self, tags: TagSet, miner: Miner, pairs: Ints) -> None:
        self._label = miner.label_of_tags(tags)
        before, after = pairs[:, :1], pairs[:, 1:]
        reached = (self._label == before) @ tags.may_follow
        pair, tag = (reached & (self._label == after)).nonzero()
        self.tag = np.append(np.arange(len(tags)), tag)
        self.pair = np.append(np.full(len(tags), -1), pair)
        # The state of a tag (column) after a label of the miner's (row; the last is any other).
        self._state = np.tile(np.arange(len(tags)), (len(miner.labels) + 1, 1))
        self._state[pairs[pair, 0], tag] = len(tags) + np.arange(len(tag))

    def lattice(self, lattice: Lattice) -> Lattice:
        """The same distribution over paths, in states."""
        states = np.arange(len(self.tag))
        allowed = self._state[self._label[self.tag]][:, self.tag] == states
        steps = np.where(allowed, lattice.transitions[np.ix_(self.tag, self.tag)], -np.inf)
        scores = lattice.scores.take(self.tag, axis=1)
        scores[lattice.offsets[:-1], len(lattice.labels) :] = -np.inf
        return Lattice(scores, steps, tuple(map(str, states)), lattice.offsets)


@component("transition-crf@1")
@dataclass(frozen=True, eq=False)
class TransitionCrf:
    """The first CRF's scores, plus weights (P, 3) for the meta-features of P transitions.

    pairs (P, 2): each transition's labels, as indices into the miner's. What a meta-feature means
    is fixed, "author ends and date begins"; where it fires differs from one context to the next.
    """

    miner: Miner
    pairs: Ints
    weights: Floats

    def __post_init__(self) -> None:
        size = len(self.pairs)
        known = ((self.pairs >= 0) & (self.pairs < len(self.miner.labels))).all()
        shapes = (self.pairs.shape, self.weights.shape) == ((size, 2), (size, _FEATURES))
        if not (known and shapes and np.isfinite(self.weights).all()):
            raise FarfieldError("the second CRF's weights do not fit its transitions.")

    @property
    def name(self) -> str:
        return "mined rules"

    def for_tags(self, tags: TagSet) -> "TransitionCrf":
        return self

    def rules(self, batch: Batch, tags: TagSet, path: Ints) -> list[str]:
        return list(map(self.miner.in_words, self.miner.mine(batch, tags, path)))

    def refine(self, batch: Batch, lattice: Lattice) -> Lattice:
        if not len(batch):
            return lattice
        rules = self.miner.mine(batch, tags_of(lattice), best_path(lattice))
        return self.rescore(batch, lattice, rules)

    def rescore(self, batch: Batch, lattice: Lattice, rules: Iterable[Mined]) -> Lattice:
        """A lattice on the first one's tags, whose scores are the logs of this CRF's marginals."""
        states, width = _States(tags_of(lattice), self.miner, self.pairs), len(lattice.labels)
        wide = states.lattice(lattice)
        added = np.einsum("tpf,pf->tp", _meta_features(batch, self.pairs, rules), self.weights)
        wide.scores[:, width:] += added[:, states.pair[width:]]
        marginals = marginals_of(wide) @ np.eye(width)[states.tag]
        scores = np.log(marginals + _LEAST_MARGINAL)
        scores[lattice.scores == -np.inf] = -np.inf
        return rescored(lattice, scores, np.where(lattice.transitions > -np.inf, 0.0, -np.inf))

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        reasons = [Violation("the second CRF prefers this")] * len(firsts)
        tags = tags_of(lattice)
        labels = self.miner.label_of_tags(tags)[path]
        for rule in self.miner.mine(batch, tags, best_path(lattice)):
            at = rule.tokens[labels[rule.tokens] == rule.before]
            runs = firsts.searchsorted(at, "right") - 1
            for run in runs[(runs >= 0) & (at < ends[runs])].tolist():
                reasons[run] = Violation(self.miner.in_words(rule))
        return reasons


def fit_transition_crf(
    batch: Batch,
    realistic: Lattice,
    gold: Ints,
    miner: Miner,
    rules: Iterable[Mined] | None = None,
    progress: Callable[[int, float], None] | None = None,
) -> TransitionCrf:
    """Fit the meta-features' weights on scores with realistic errors, by default on their rules.

    The paper estimates the first CRF's weights anew beside these, by likelihood. But those alone
    can fit the training data, which leaves the meta-features little to learn from. Here they stay
    fixed, and the aim is the fewest expected wrong words, as for the style stage.
    """
    from scipy.optimize import minimize

    tags = tags_of(realistic)
    found = list(miner.mine(batch, tags, best_path(realistic)) if rules is None else rules)
    pairs = np.array(sorted({(rule.before, rule.after) for rule in found}), np.int32).reshape(-1, 2)
    states, width = _States(tags, miner, pairs), len(tags)
    wide, copied = states.lattice(realistic), states.pair[width:]
    features = _meta_features(batch, pairs, found)[:, copied]
    words = tokens_of(batch, False, {}).counted()
    wrong = (tags.label_ids[states.tag] != tags.label_ids[gold][:, None]) & words[:, None]
    # Row 0 of a point holds the shared weights, and the others each transition's departure.
    penalties = np.append(_SHARED_PENALTY, np.full(len(pairs), _OWN_PENALTY))[:, None]
    evaluations = count(1)

    def risk(flat: Floats) -> tuple[float, Floats]:
        point, scores = flat.reshape(-1, _FEATURES), wide.scores.copy()
        scores[:, width:] += np.einsum("tcf,cf->tc", features, (point[0] + point[1:])[copied])
        loss, growth = expected_errors(rescored(wide, scores), wrong, _NUDGE)
        loss += (penalties * point**2).sum()
        by_copy = np.einsum("tcf,tc->cf", features, growth[:, width:])
        gradient = 2 * penalties * point
        gradient[0] += by_copy.sum(axis=0)
        np.add.at(gradient, copied + 1, by_copy)
        if progress:
            progress(next(evaluations), loss)
        return loss, gradient.ravel()

    start, limits = np.zeros(len(penalties) * _FEATURES), {"maxfun": _EVALUATIONS, "ftol": 1e-4}
    best = minimize(risk, start, jac=True, method="L-BFGS-B", options=limits).x
    return TransitionCrf(miner, pairs, best[:_FEATURES] + best[_FEATURES:].reshape(-1, _FEATURES))


def _meta_features(batch: Batch, pairs: Ints, rules: Iterable[Mined]) -> Float32s:
    """(T, P, 3): the meta-features of each transition on the way into each token.

    A rule counts by its F1 on the predictions that it was mined from.
    """
    numbers = {(before, after): n for n, (before, after) in enumerate(pairs.tolist())}
    best = np.zeros((len(batch.contexts) - 1, len(pairs)), np.float32)
    fires = np.zeros((len(batch) + 1, len(pairs)), np.float32)
    for rule in rules:
        if len(rule.tokens) and (n := numbers.get((rule.before, rule.after))) is not None:
            quality = 2 * rule.hits / (len(rule.tokens) + rule.examples)
            context = batch.contexts.searchsorted(rule.tokens[0], "right") - 1
            fires[rule.tokens + 1, n] = np.maximum(fires[rule.tokens + 1, n], quality)
            best[context, n] = max(best[context, n], quality)
    everywhere = best[spread(np.arange(len(best)), batch.contexts)]
    return np.stack([fires[:-1], everywhere * (fires[:-1] == 0), everywhere == 0], axis=2)
