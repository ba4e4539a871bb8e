"""The paper's second stage: a CRF with the first one's features and a context's meta-features."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from farfield._kernels.arrays import Ints, Longs
from farfield.constraints.base import Violation
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, best_path, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder
from farfield.models.base import TrainingData
from farfield.models.chain import ChainWeights, fit_chain
from farfield.models.crf import Crf
from farfield.models.stacked.mining import Miner
from farfield.models.stacked.style_rules import StyleRules
from farfield.models.stacked.votes import shifted

_NEIGHBOURS = (-1, 0, 1)


@component("second-crf@1")
@dataclass(frozen=True, eq=False)
class SecondCrf:
    """The meta-features are a miner's rules or, without one, the predicted tags themselves.

    A rule has two, for the tokens on either side of its boundary. What they mean is fixed,
    "author ends here and date begins"; where they fire differs from one context to the next.
    """

    encoder: Encoder
    miner: Miner | None
    weights: ChainWeights

    def __post_init__(self) -> None:
        rows, width = self.weights.states.shape
        if rows != self.encoder.count + _meta_count(self.miner, width):
            raise FarfieldError("the second CRF's weights do not fit its attributes.")

    @property
    def name(self) -> str:
        return "mined rules" if self.miner else "stacked CRF"

    def for_tags(self, tags: TagSet) -> "SecondCrf":
        if len(tags) != len(self.weights.start):
            raise FarfieldError(
                f"the second stage, {self.name}, has weights for its own labels only, so this "
                "model cannot learn a new one. Train a new model on all the data instead."
            )
        return self

    def rules(self, batch: Batch, tags: TagSet, path: Ints) -> list[str]:
        if self.miner is None:
            return list(StyleRules(batch, tags, path, batch.offsets).rules())
        return list(map(self.miner.in_words, self.miner.mine(batch, tags, path)))

    def refine(self, batch: Batch, lattice: Lattice) -> Lattice:
        if not len(batch):
            return lattice
        attributes = _attributes(self.encoder, self.miner, batch, lattice)
        return self.weights.lattice(attributes, tags_of(lattice))

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        reasons = [Violation("the second CRF prefers this")] * len(firsts)
        if miner := self.miner:
            tags, plain = tags_of(lattice), best_path(lattice)
            names = np.array([*tags.labels, ""])
            for rule in miner.mine(batch, tags, plain):
                ending = miner.labels[rule.before]
                at = rule.tokens[names[tags.label_ids[path[rule.tokens]]] == ending]
                runs = firsts.searchsorted(at, "right") - 1
                for run in runs[(runs >= 0) & (at < ends[runs])].tolist():
                    reasons[run] = Violation(miner.in_words(rule))
        return reasons


def fit_second_crf(
    data: TrainingData,
    model: Crf,
    realistic: Lattice,
    miner: Miner | None,
    progress: Callable[[int, float], None] | None = None,
) -> SecondCrf:
    """Estimate every weight anew. `realistic` scores the training data with realistic errors."""
    attributes = _attributes(model.encoder, miner, data.batch, realistic)
    extra = attributes.count - model.encoder.count
    initial = replace(model.weights, states=np.pad(model.weights.states, ((0, extra), (0, 0))))
    weights = fit_chain(
        attributes,
        data.gold,
        data.tags,
        # It starts from the first model's weights, and so has half the way to go.
        replace(data.options, max_iterations=-(-data.options.max_iterations // 2)),
        initial=initial,
        progress=progress,
        pool=data.pool,
    )
    return SecondCrf(model.encoder, miner, weights)


def _meta_count(miner: Miner | None, width: int) -> int:
    return 2 * len(miner.labels) ** 2 if miner else len(_NEIGHBOURS) * (width + 1)


def _meta(miner: Miner | None, batch: Batch, tags: TagSet, path: Ints) -> Longs:
    """The meta-features that fire, each as token * their number + its own."""
    count, found = _meta_count(miner, len(tags)), [np.zeros(0, np.int64)]
    if miner is None:
        for n, offset in enumerate(_NEIGHBOURS):
            ids = n * (len(tags) + 1) + shifted(path.astype(np.int64) + 1, offset, batch.offsets)
            found.append(np.arange(len(path)) * count + ids)
    else:
        followed = shifted(np.ones(len(path), np.int64), 1, batch.offsets) > 0
        for rule in miner.mine(batch, tags, path):
            target = 2 * (rule.before * len(miner.labels) + rule.after)
            cells = rule.tokens[followed[rule.tokens]] * count + target
            found += [cells, cells + count + 1]
    return np.unique(np.concatenate(found))


def _attributes(encoder: Encoder, miner: Miner | None, batch: Batch, first: Lattice) -> Attributes:
    own, tags = encoder.encode(batch), tags_of(first)
    count = _meta_count(miner, len(tags))
    tokens, extra = np.divmod(_meta(miner, batch, tags, best_path(first)), count)
    ids = np.insert(own.ids, own.rows[tokens + 1], extra + own.count)
    rows = own.rows + np.append(0, np.cumsum(np.bincount(tokens, minlength=len(batch))))
    return Attributes(rows, ids, None, own.offsets, own.count + count)
