"""Making a confidence of 0.9 mean right nine times in ten."""

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.core.lattice import Lattice, best_path, rescored, tags_of
from farfield.tagger.annotating import probabilities
from farfield.training.gold import right_spans

_ENOUGH_SPANS = 200


def fit_sharpness(lattice: Lattice, gold: Ints) -> float:
    """The multiplier of held-out scores under which spans' confidences have the least log loss."""
    tags, path = tags_of(lattice), best_path(lattice)
    firsts, ends, _ = tags.spans(path, lattice.offsets)
    if len(firsts) < _ENOUGH_SPANS:
        return 1.0
    right = right_spans(tags, lattice.offsets, gold, path)

    def loss(sharpness: float) -> float:
        scaled = rescored(lattice, lattice.scores * sharpness, lattice.transitions * sharpness)
        confidences = probabilities(scaled, path, firsts, ends)
        # The floor keeps a few confident errors, often the labeller's own, from deciding.
        return float(-np.log(np.where(right, confidences, 1 - confidences) + 1e-3).sum())

    coarse = min((2.0**power for power in range(-5, 2)), key=loss)
    return min((coarse * 2 ** (step / 8) for step in range(-4, 5)), key=loss)
