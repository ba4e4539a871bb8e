from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from support.chains import enumerated

from farfield._kernels import chain, logspace
from farfield.core.labels import spell
from farfield.core.lattice import Lattice


@st.composite
def lattices(draw, labels=None):
    """Scores, transitions and offsets, from gentle to far beyond the range of exp."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    labels = labels or draw(st.sampled_from([1, 2, 3, 8, 9, 17]))
    lengths = rng.integers(1, 6 if labels < 6 else 4, 3)
    scales = st.sampled_from([1, 30, 200, 5000])
    tables = [rng.normal(size=(n, labels)) * draw(scales) for n in (lengths.sum(), labels)]
    for table in tables:
        table[rng.random(table.shape) < draw(st.sampled_from([0, 0.3]))] = -np.inf
    return *tables, np.cumsum([0, *lengths], dtype=np.int32)


@given(lattices())
def test_viterbi_and_marginals_agree_with_enumeration(lattice):
    scores, transitions, offsets = lattice
    path, found = chain.viterbi(*lattice), chain.marginals(*lattice)
    assert 0 <= path.min() <= path.max() < len(transitions)
    for first, end in pairwise(offsets):
        paths, totals = enumerated(scores[first:end], transitions)
        expected = np.zeros((end - first, len(transitions)))
        if totals.max() > -np.inf:
            assert path[first:end].tolist() == paths[totals.argmax()].tolist()
            np.add.at(expected, (np.arange(end - first), paths), softmax(totals)[:, None])
        assert found[first:end] == pytest.approx(expected, abs=1e-10)


@given(lattices(labels=5), st.sampled_from([("ab", "bio"), ("a", "bioes"), ("abcd", "io")]))
def test_span_probabilities_agree_with_enumeration(lattice, scheme):
    scores, transitions, offsets = lattice
    tags, path = spell(*scheme), chain.viterbi(*lattice)
    firsts, ends, _ = tags.spans(path, offsets)
    found = chain.span_probabilities(*lattice, tags.continues, path, firsts, ends)
    for first, end, probability in zip(firsts, ends, found, strict=True):
        low, high = offsets[offsets.searchsorted(first, "right") - 1 :][:2]
        paths, totals = enumerated(scores[low:high], transitions)
        same = (paths[:, first - low : end - low] == path[first:end]).all(axis=1)
        if first > low:
            same &= ~tags.continues[paths[:, first - low - 1], path[first]]
        if end < high:
            same &= ~tags.continues[path[end - 1], paths[:, end - low]]
        expected = softmax(totals)[same].sum() if totals.max() > -np.inf else 0
        assert probability == pytest.approx(expected, abs=1e-10)


def test_ties_go_to_the_lowest_label():
    scores = np.zeros((3, 20))
    scores[:, :9] = -1
    assert chain.viterbi(scores, np.zeros((20, 20)), np.int32([0, 3])).tolist() == [9, 9, 9]


def test_a_path_that_is_hopeless_from_either_end_can_still_win():
    scores = np.zeros((50, 2))
    scores[:, 1] = [-100] * 10 + [100] * 30 + [-100] * 10
    stay = np.where(np.eye(2), 0, -np.inf)
    assert chain.marginals(scores, stay, np.int32([0, 50]))[:, 1] == pytest.approx(1)


def test_nothing_in_gives_nothing_out():
    empty = np.zeros((0, 3)), np.zeros((3, 3)), np.int32([0])
    assert chain.viterbi(*empty).shape == (0,)
    assert chain.marginals(*empty).shape == (0, 3)


def test_a_very_long_sequence():
    rng, tags = np.random.default_rng(0), spell("abcd", "bioes")
    lattice = Lattice(rng.normal(size=(100_000, 17)) * 5, rng.normal(size=(17, 17)), tags.names)
    path = chain.viterbi(lattice.scores, lattice.transitions, lattice.offsets)
    assert tags.may_follow[path[:-1], path[1:]].all()
    nearby = logspace.marginals(lattice.scores[-200:], lattice.transitions)
    assert lattice.marginals()[-100:] == pytest.approx(nearby[-100:], abs=1e-9)
