"""Whether one labelling's lead over another could be chance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from farfield._kernels.arrays import Floats, Longs
from farfield.errors import FarfieldError
from farfield.evaluation.scores import Scores

SAMPLES = 10_000


@dataclass(frozen=True)
class Gain:
    """A difference in F1, its 95% interval, and the one-sided p-value of there being no gain."""

    points: float
    low: float
    high: float
    p: float

    def __str__(self) -> str:
        p = "p < 0.001" if self.p < 0.001 else f"p = {self.p:.3f}"
        return f"{self.points:+.2f} F1, 95% interval {self.low:+.2f} to {self.high:+.2f}, {p}"


def paired_bootstrap(before: Scores, after: Scores) -> Gain:
    """Resample whole documents, since the errors within one are not independent."""
    return resampled_gain(before.by_document, after.by_document, f1_of, seed=0)


def f1_of(counts: Floats) -> Floats:
    """F1 from a last axis of right, predicted and true."""
    return 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def resampled_gain(
    before: Longs, after: Longs, measure: Callable[[Floats], Floats], seed: int
) -> Gain:
    """`measure` takes rows of counts, each summed over documents, to one figure a row."""
    if before.shape != after.shape or not len(before):
        raise FarfieldError("a paired test needs scores of the same documents, and at least one.")
    # Documents with equal counts are drawn as one kind, so a large corpus costs little more.
    kinds, sizes = np.unique(np.hstack([before, after]), axis=0, return_counts=True)

    def gains(draws: Longs) -> Floats:
        old, new = np.hsplit(draws.astype(np.float64) @ kinds.astype(np.float64), 2)
        return measure(new) - measure(old)

    random, shares = np.random.default_rng(seed), sizes / len(before)
    drawn = [gains(random.multinomial(len(before), shares, 100)) for _ in range(SAMPLES // 100)]
    found = np.concatenate(drawn)
    low, high = np.percentile(found, [2.5, 97.5]).tolist()
    # However the draws fall, n documents are no more evidence than n tosses of a coin.
    changed = int((before != after).any(axis=1).sum())
    p = max((int((found <= 0).sum()) + 1) / (SAMPLES + 1), 0.5**changed)
    return Gain(float(gains(sizes[None])[0]), low, high, p)
