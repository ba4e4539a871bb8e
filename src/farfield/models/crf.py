"""The linear-chain conditional random field."""

from dataclasses import dataclass, replace

import numpy as np

from farfield.core.batch import Batch
from farfield.core.lattice import Lattice
from farfield.core.registry import component
from farfield.features.views import reach
from farfield.models.base import ChainModel

# From this many tokens on, words recur enough for each to be worth scoring once.
_LONG_BATCH = 5_000


@component("crf@1")
@dataclass(frozen=True, eq=False)
class Crf(ChainModel):
    def lattice(self, batch: Batch) -> Lattice:
        if len(batch) < _LONG_BATCH:
            return self.weights.lattice(self.encoder.encode(batch), self.tags)
        attributes, of_words = self.encoder.encode_apart(batch)
        lattice = self.weights.lattice(attributes, self.tags)
        del attributes  # to make room for the words' scores
        self.weights.add_word_scores(of_words, (batch.types, *batch.memo(reach)), lattice.scores)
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
