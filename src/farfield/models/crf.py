"""The linear-chain conditional random field."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from farfield._kernels.arrays import Bools, Ints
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
    prior = None
    if data.start is None:
        encoder = fit_encoder(data.batch, data.templates, data.lexicons, data.min_count)
    else:
        encoder, prior = _widened(data)
    weights = fit_chain(
        encoder.encode(data.batch),
        _allowed(data),
        data.tags,
        data.options,
        initial=prior,
        prior=prior,
        sample_weights=None if data.weights is None else data.weights[data.batch.offsets[:-1]],
        dev=_dev_score(data, encoder),
        progress=data.progress,
        checkpoint=data.checkpoint,
        pool=data.pool,
    )
    return Crf(data.tags.names, encoder, weights).without_zeros()


def _allowed(data: TrainingData) -> Ints | Bools:
    """The gold tags (T,), or with partial labels the tags (T, K) that each token may have."""
    if data.unknown is None:
        return data.gold
    return np.eye(len(data.tags), dtype=np.bool_)[data.gold] | data.unknown[:, None]


def _dev_score(data: TrainingData, encoder: Encoder) -> Callable[[ChainWeights], float] | None:
    if data.dev is None:
        return None
    batch, metric = data.dev
    attributes = encoder.encode(batch)
    return lambda weights: metric(weights.lattice(attributes, data.tags))


def _widened(data: TrainingData) -> tuple[Encoder, ChainWeights]:
    """The model to adapt, with weights of zero for the attributes and tags that are new to it."""
    if not isinstance(old := data.start, Crf):
        raise FarfieldError("only a CRF can be adapted to more data. Train a new model instead.")
    encoder, rows = old.encoder.extended(data.batch)
    width = len(data.tags)
    columns = np.array([data.tags.names.index(name) for name in old.names])
    states, transitions = np.zeros((encoder.count, width), np.float32), np.zeros((width, width))
    start, end = np.zeros(width), np.zeros(width)
    states[np.ix_(rows, columns)] = old.weights.states
    transitions[np.ix_(columns, columns)] = old.weights.transitions
    start[columns], end[columns] = old.weights.start, old.weights.end
    return encoder, ChainWeights(states, transitions, start, end)


TRAINERS["crf"] = train_crf
