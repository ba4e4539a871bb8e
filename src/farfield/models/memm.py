"""A maximum-entropy Markov model: one classifier of each tag, given the words and the tag before.

    P(j at t | i at t-1) = exp(states[t, j] + steps[i, j]) / Z[t, i]

Z[t, i] depends on the earlier tag alone, so its log is taken from that tag's score at t-1. What is
left is a plain lattice, in which every path scores its log probability.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, assemble
from farfield.core.registry import component
from farfield.features.encoder import Encoder, fit_encoder
from farfield.models.base import ChainModel, TrainingData
from farfield.models.chain import ChainWeights, fit_chain


@component("memm@1")
@dataclass(frozen=True, eq=False)
class Memm(ChainModel):
    def lattice(self, batch: Batch) -> Lattice:
        return _normalised(self.weights, self.encoder.encode(batch), self.tags)


def _normalised(weights: ChainWeights, attributes: Attributes, tags: TagSet) -> Lattice:
    local = weights.lattice(attributes, tags)
    scores, firsts = local.scores, attributes.offsets[:-1]
    scores -= scores.max(axis=1, keepdims=True)
    # The only tags that may follow can be so unlikely that their sum would underflow.
    np.maximum(scores, -500.0, out=scores, where=scores > -np.inf)
    odds, steps = np.exp(scores), local.transitions - local.transitions.max()
    totals: Floats = odds @ np.exp(steps).T
    totals[firsts] = 1.0
    scores[firsts] -= np.log(odds[firsts].sum(axis=1, keepdims=True))
    scores[:-1] -= np.log(np.where(totals > 0, totals, 1.0))[1:]
    return assemble(scores, steps, tags, attributes.offsets)


def train_memm(data: TrainingData) -> Memm:
    """Each position is a sequence of one to the CRF's trainer, with the tag before as attribute."""
    data.refuse_what_needs_a_crf()
    encoder = fit_encoder(data.batch, data.templates, data.lexicons, data.min_count)
    tags, attributes = data.tags, encoder.encode(data.batch)
    before = np.roll(data.gold, 1)
    before[attributes.offsets[:-1]] = len(tags)
    singles = _with_tag_before(attributes, before, len(tags))
    choices = np.where(_choices(tags, before, attributes.offsets), 0.0, -np.inf)
    nothing = np.zeros((len(tags), len(tags)))
    weights = fit_chain(
        singles,
        data.gold,
        tags,
        replace(data.options, ends=False, fixed_transitions=True),
        base=Lattice(choices, nothing, tags.names, singles.offsets, well_formed=False),
        well_formed=False,
        dev=_dev_score(data, encoder),
        progress=data.progress,
        checkpoint=data.checkpoint,
        pool=data.pool,
    )
    return Memm(tags.names, encoder, _as_chain(weights))


def _with_tag_before(attributes: Attributes, before: Ints, width: int) -> Attributes:
    places = np.arange(len(attributes) + 1, dtype=np.int32)
    ids = np.insert(attributes.ids, attributes.rows[1:], attributes.count + before)
    values = attributes.values
    if values is not None:
        values = np.insert(values, attributes.rows[1:], 1.0)
    return Attributes(attributes.rows + places, ids, values, places, attributes.count + width + 1)


def _choices(tags: TagSet, before: Ints, offsets: Ints) -> Bools:
    """The tags (T, K) that would be well formed at each position."""
    choices: Bools = np.vstack([tags.may_follow, tags.may_start])[before]
    choices[offsets[1:] - 1] &= tags.may_end
    return choices


def _as_chain(weights: ChainWeights) -> ChainWeights:
    """The last K + 1 attributes' weights as the transitions and the start."""
    width = len(weights.start)
    states, steps = weights.states[: -width - 1], weights.states[-width - 1 :].astype(np.float64)
    return ChainWeights(states, steps[:-1], steps[-1], np.zeros(width))


def _dev_score(data: TrainingData, encoder: Encoder) -> Callable[[ChainWeights], float] | None:
    if data.dev is None:
        return None
    batch, metric = data.dev
    attributes = encoder.encode(batch)
    return lambda weights: metric(_normalised(_as_chain(weights), attributes, data.tags))
