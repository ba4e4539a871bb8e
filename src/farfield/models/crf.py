"""The linear-chain conditional random field."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Batch
from farfield.core.labels import TagSet, tag_set
from farfield.core.lattice import Lattice
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder, fit_encoder
from farfield.models.base import Course
from farfield.models.chain import ChainWeights, fit_chain


@component("crf@1")
@dataclass(frozen=True, eq=False)
class Crf:
    names: tuple[str, ...]
    encoder: Encoder
    weights: ChainWeights

    def __post_init__(self) -> None:
        if self.weights.states.shape != (self.encoder.count, len(self.names)):
            raise FarfieldError("a CRF's weights do not fit its attributes and tags.")

    @property
    def tags(self) -> TagSet:
        return tag_set(self.names)

    def lattice(self, batch: Batch) -> Lattice:
        return self.weights.lattice(self.encoder.encode(batch), self.tags)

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


def train_crf(course: Course) -> Crf:
    prior = None
    if course.start is None:
        encoder = fit_encoder(course.batch, course.templates, course.lexicons, course.min_count)
    else:
        encoder, prior = _widened(course)
    weights = fit_chain(
        encoder.encode(course.batch),
        _allowed(course),
        course.tags,
        course.options,
        initial=prior,
        prior=prior,
        sample_weights=None
        if course.weights is None
        else course.weights[course.batch.offsets[:-1]],
        dev=_dev_score(course, encoder),
        progress=course.progress,
        checkpoint=course.checkpoint,
        pool=course.pool,
    )
    return Crf(course.tags.names, encoder, weights).without_zeros()


def _allowed(course: Course) -> Ints | Bools:
    """The gold tags (T,), or with partial labels the tags (T, K) that each token may have."""
    if course.unknown is None:
        return course.gold
    return np.eye(len(course.tags), dtype=np.bool_)[course.gold] | course.unknown[:, None]


def _dev_score(course: Course, encoder: Encoder) -> Callable[[ChainWeights], float] | None:
    if course.dev is None:
        return None
    batch, judge = course.dev
    attributes = encoder.encode(batch)
    return lambda weights: judge(weights.lattice(attributes, course.tags))


def _widened(course: Course) -> tuple[Encoder, ChainWeights]:
    """The model to adapt, with weights of zero for the attributes and tags that are new to it."""
    if not isinstance(old := course.start, Crf):
        raise FarfieldError("only a CRF can be adapted to more data. Train a new model instead.")
    encoder, rows = old.encoder.extended(course.batch)
    width = len(course.tags)
    columns = np.array([course.tags.names.index(name) for name in old.names])
    states, transitions = np.zeros((encoder.count, width), np.float32), np.zeros((width, width))
    start, end = np.zeros(width), np.zeros(width)
    states[np.ix_(rows, columns)] = old.weights.states
    transitions[np.ix_(columns, columns)] = old.weights.transitions
    start[columns], end[columns] = old.weights.start, old.weights.end
    return encoder, ChainWeights(states, transitions, start, end)
