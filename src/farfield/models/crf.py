"""The linear-chain conditional random field."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from farfield._kernels.arrays import Float32s, Floats
from farfield.core.batch import Batch
from farfield.core.labels import TagSet, tag_set
from farfield.core.lattice import Lattice
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder, fit_encoder
from farfield.models.base import TRAINERS, Model, TrainingData
from farfield.models.chain import ChainWeights, fit_chain

# From this many tokens on, words recur enough for each to be worth scoring once.
_LONG_BATCH = 5_000
# In adapting, a template moves freely once its attributes and the new tokens are this many.
_FREE_FROM = 4_000


@component("crf@1")
@dataclass(frozen=True, eq=False)
class Crf(Model):
    names: tuple[str, ...]
    encoder: Encoder
    weights: ChainWeights

    def __post_init__(self) -> None:
        if self.weights.states.shape != (self.encoder.count, len(self.names)):
            raise FarfieldError("a CRF's weights do not fit its attributes and tags.")

    @cached_property
    def tags(self) -> TagSet:
        return tag_set(self.names)

    def features(self) -> Encoder:
        return self.encoder

    def lattice(self, batch: Batch) -> Lattice:
        if len(batch) < _LONG_BATCH:
            return self.weights.lattice(self.encoder.encode(batch), self.tags)
        attributes, of_words = self.encoder.encode_apart(batch)
        lattice = self.weights.lattice(attributes, self.tags)
        if of_words:
            lattice.scores += self.weights.word_scores(of_words)
        return lattice

    def strongest(self, label: str, count: int) -> list[tuple[float, str]]:
        own = self.tags.label_ids == self.tags.labels.index(label)
        weights = self.weights.states[:, own].max(axis=1)
        best = np.argsort(-weights, kind="stable")[:count].tolist()
        return [(float(weights[a]), self.encoder.name(a)) for a in best if weights[a] > 0]

    def pruned(self, threshold: float) -> "Crf":
        """A model for a small file: no weight under `threshold`, the rest to half precision."""
        states = self.weights.states.astype(np.float16).astype(np.float32)
        states[np.abs(states) < threshold] = 0
        return replace(self, weights=replace(self.weights, states=states)).without_zeros()

    def without_zeros(self) -> "Crf":
        kept = np.asarray(self.weights.states.any(axis=1))
        if kept.all():
            return self
        weights = replace(self.weights, states=self.weights.states[kept])
        return Crf(self.names, self.encoder.only(kept), weights)


def train_crf(data: TrainingData) -> Crf:
    prior, freedom = None, None
    if data.start is None:
        encoder = fit_encoder(data.batch, data.templates, data.lexicons, data.min_count)
        attributes = encoder.encode(data.batch)
    else:
        encoder, prior = _widened(data)
        attributes, freedom = encoder.encode(data.batch), _freedom(encoder, len(data.batch))
        # An attribute with a smaller value needs a larger weight, which the penalty holds back.
        amounts = freedom.take(attributes.ids)
        amounts *= 1 if attributes.values is None else attributes.values
        attributes, prior = replace(attributes, values=amounts), _scaled(prior, 1 / freedom)
    weights = fit_chain(
        attributes,
        data.allowed(),
        data.tags,
        data.options,
        initial=prior,
        prior=prior,
        sample_weights=None if data.weights is None else data.weights[data.batch.offsets[:-1]],
        dev=_dev_score(data, encoder, freedom),
        progress=data.progress,
        checkpoint=data.checkpoint,
        pool=data.pool,
    )
    return Crf(data.tags.names, encoder, _scaled(weights, freedom)).without_zeros()


def _freedom(encoder: Encoder, tokens: int) -> Float32s:
    """How freely each attribute's weights move in adapting, as a power of two up to 1.

    A template with few attributes, such as a word's shape, bears on every text. So a few tokens
    may move it only a little, and are learnt by their words and their neighbours.
    """
    sizes = np.diff(encoder.firsts)
    shares = np.minimum((sizes + tokens) / _FREE_FROM, 1)
    return np.repeat(np.exp2(np.round(np.log2(shares) / 2)), sizes).astype(np.float32)


def _scaled(weights: ChainWeights, factors: Float32s | None) -> ChainWeights:
    return (
        weights if factors is None else replace(weights, states=weights.states * factors[:, None])
    )


def _dev_score(
    data: TrainingData, encoder: Encoder, freedom: Float32s | None
) -> Callable[[ChainWeights], float] | None:
    if data.dev is None:
        return None
    batch, metric = data.dev
    attributes = encoder.encode(batch)
    return lambda weights: metric(_scaled(weights, freedom).lattice(attributes, data.tags))


def _widened(data: TrainingData) -> tuple[Encoder, ChainWeights]:
    """The model to adapt, with weights of zero for the attributes that are new to it.

    A new tag starts at the mean of the old tags with its prefix. A span with a new label then
    scores as the average old label would, so it displaces nothing until the data speaks for it.
    """
    if not isinstance(old := data.start, Crf):
        raise FarfieldError("only a CRF can be adapted to more data. Train a new model instead.")
    encoder, rows = old.encoder.extended(data.batch)
    tags, weights = data.tags, old.weights
    shares = np.array([_like(old.tags, name, tags.prefix[k]) for k, name in enumerate(tags.names)])
    states = np.zeros((encoder.count, len(tags)), np.float32)
    states[rows] = weights.states @ shares.T.astype(np.float32)
    transitions = shares @ weights.transitions @ shares.T
    for i, j in zip(*tags.continues.nonzero(), strict=True):
        if (within := np.outer(shares[i], shares[j]) * old.tags.continues).any():
            transitions[i, j] = np.average(weights.transitions, weights=within)
    return encoder, ChainWeights(states, transitions, shares @ weights.start, shares @ weights.end)


def _like(old: TagSet, name: str, prefix: str) -> Floats:
    """The share (K,) of each old tag in a tag's first weights."""
    chosen = np.array([each == name for each in old.names])
    if not chosen.any():
        chosen = np.array([each == prefix or prefix not in old.prefix for each in old.prefix])
    return np.asarray(chosen / chosen.sum())


TRAINERS["crf"] = train_crf
