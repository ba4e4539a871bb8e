"""Word classes from word vectors, by k-means on their directions."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.cluster.vq import kmeans2, vq

from farfield._kernels.arrays import Float32s, Ints

SIZES = (100, 400, 1600)
# The centres are fitted on a sample, and hardly move after this many iterations.
_SAMPLE, _ITERATIONS = 100_000, 12
_CHUNK = 4096


def default_sizes(words: int) -> list[int]:
    """Those of SIZES that leave a class ten words on average, or else one smaller size."""
    return [size for size in SIZES if 10 * size <= words] or [max(words // 10, 2)]


def cluster(vectors: Float32s, sizes: Sequence[int] = SIZES, seed: int = 0) -> list[Ints]:
    """For each size, the class (N,) of each of the vectors (N, D), whose commonest come first.

    Common words count for more, or most classes would go to misspellings and numbers.
    """
    points = _unit(vectors - vectors[:_SAMPLE].mean(axis=0))
    random = np.random.default_rng(seed)
    weights = (np.arange(len(points), dtype=np.float32) + 1000) ** -0.75
    # Sorting by exponential draws over weights samples without replacement.
    drawn = np.argsort(random.exponential(size=len(points)) / weights)[:_SAMPLE]
    return [_classes(points, points[drawn], size) for size in sizes]


def _classes(points: Float32s, sample: Float32s, size: int) -> Ints:
    # A class that loses all its words does no harm.
    with warnings.catch_warnings(action="ignore"):
        centres = _unit(kmeans2(sample, sample[:size], _ITERATIONS, minit="matrix")[0])
    chunks = np.array_split(points, len(points) // _CHUNK + 1)
    return np.concatenate([vq(chunk, centres)[0] for chunk in chunks], dtype=np.int32)


def _unit(vectors: Float32s) -> Float32s:
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return np.asarray(vectors / lengths, np.float32)
