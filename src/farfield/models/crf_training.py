"""Training a CRF: from nothing, with or without a margin, or by adapting another."""

from dataclasses import replace

import numpy as np

from farfield._kernels.arrays import Float32s, Floats
from farfield.core.attributes import Attributes
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, assemble
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder, fit_encoder
from farfield.models.base import TrainingData
from farfield.models.chain import ChainWeights, fit_chain
from farfield.models.crf import Crf

# For a new label, all weights move freely once there are this many tokens to learn from.
_FREE_FROM = 4_000


def train_crf(data: TrainingData) -> Crf:
    if data.start is not None:
        return _adapted(data)
    encoder = fit_encoder(data.batch, data.templates, data.lexicons, data.min_count)
    if not any(data.costs):
        weights = _fitted(data, encoder, encoder.encode(data.batch))
    else:
        weights = _with_margin(data, encoder)
    return Crf(data.tags.names, encoder, weights).without_zeros()


def _fitted(
    data: TrainingData,
    encoder: Encoder,
    attributes: Attributes,
    base: Lattice | None = None,
    prior: ChainWeights | None = None,
    factors: Float32s | None = None,
) -> ChainWeights:
    """`factors` (A,) turn the weights that are fitted into those of the encoder's attributes."""

    def finished(weights: ChainWeights) -> ChainWeights:
        return weights if factors is None else _scaled(weights, factors)

    def score(weights: ChainWeights) -> float:
        return metric(finished(weights).lattice(tested, data.tags))

    if data.dev:
        tested, metric = encoder.encode(data.dev[0]), data.dev[1]
    weights = fit_chain(
        attributes,
        data.allowed(),
        data.tags,
        data.options,
        base=base,
        initial=prior,
        prior=prior,
        sample_weights=None if data.weights is None else data.weights[data.batch.offsets[:-1]],
        dev=score if data.dev else None,
        progress=data.progress,
        checkpoint=data.checkpoint,
        pool=data.pool,
    )
    return finished(weights)


def _with_margin(data: TrainingData, encoder: Encoder) -> ChainWeights:
    """Softmax-margin training (Gimpel and Smith 2010): each wrong tag scores its cost as well.

    The weights are fitted for twice the margin and then halved, or the marginals would be too sure
    to serve constraints as evidence. A margin draws them apart, so their penalty grows with it.
    """
    flat = np.zeros((len(data.tags), len(data.tags)))
    costs = assemble(2 * data.margins(), flat, data.tags, data.batch.offsets)
    data = replace(
        data, options=replace(data.options, c2=data.options.c2 * (1 + 2 * max(data.costs)))
    )
    weights = _fitted(data, encoder, encoder.encode(data.batch), costs)
    return ChainWeights(*(table / 2 for table in vars(weights).values()))


def _adapted(data: TrainingData) -> Crf:
    encoder, prior = _widened(data)
    attributes = encoder.encode(data.batch)
    if data.start and len(data.tags) == len(data.start.tags):
        weights = _fitted(data, encoder, attributes, prior=prior)
        return Crf(data.tags.names, encoder, weights).without_zeros()
    freedom = _freedom(encoder, len(data.batch))
    # An attribute with a smaller value needs a larger weight, which the penalty holds back.
    amounts = freedom.take(attributes.ids)
    amounts *= 1 if attributes.values is None else attributes.values
    attributes, prior = replace(attributes, values=amounts), _scaled(prior, np.reciprocal(freedom))
    if len(data.batch) >= _FREE_FROM or data.dev:
        weights = _fitted(data, encoder, attributes, prior=prior, factors=freedom)
    else:
        # Transitions bear on every text too, so they stay as they are.
        nothing = Attributes(
            np.zeros_like(attributes.rows), attributes.ids[:0], None, attributes.offsets, 0
        )
        base = prior.lattice(nothing, data.tags)
        options = replace(data.options, fixed_transitions=True, ends=False)
        states = _fitted(
            replace(data, options=options), encoder, attributes, base, prior, freedom
        ).states
        weights = replace(prior, states=states)
    return Crf(data.tags.names, encoder, weights).without_zeros()


def _freedom(encoder: Encoder, tokens: int) -> Float32s:
    """How freely each attribute's weights move to learn a new label: a power of two up to 1.

    A template with fewer attributes than others, such as a word's shape, bears on every text. So a
    few tokens may move it only a little, and are learnt by their words and their neighbours.
    """
    sizes = np.diff(encoder.firsts)
    shares = np.minimum(2 * sizes / max(sizes.max(), 1) + tokens / _FREE_FROM, 1)
    return np.repeat(np.exp2(np.round(np.log2(shares) / 2)), sizes).astype(np.float32)


def _scaled(weights: ChainWeights, factors: Float32s) -> ChainWeights:
    return replace(weights, states=weights.states * factors[:, None])


def _widened(data: TrainingData) -> tuple[Encoder, ChainWeights]:
    """The model to adapt, with weights of zero for the attributes that are new to it.

    A new tag starts at the mean of the old tags with its prefix. A span with a new label then
    scores as the average old label would, so it displaces nothing until the data speaks for it.
    """
    if not isinstance(old := data.start, Crf):
        raise FarfieldError("only a CRF can be adapted to more data. Train a new model instead.")
    encoder, rows = old.encoder.with_templates(data.templates).extended(data.batch)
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
