import numpy as np
import pytest

from farfield.tasks.references.finding.features.binning import bins, mean_near


def test_bins_count_the_edges_reached_and_keep_zero_for_unknown_values():
    values = np.array([[np.nan, -np.inf, 0.49], [0.5, 2, np.inf]])
    assert bins(values, 0.5, 2).tolist() == [[0, 1, 1], [2, 3, 3]]
    assert bins(values.T, 0.5, 2).tolist() == [[0, 2], [1, 3], [1, 3]]


@pytest.mark.parametrize("count", [0, 1, 4, 30])
def test_a_mean_takes_in_the_neighbours_that_there_are(count):
    values = np.random.default_rng(count).integers(9, size=count)
    expected = [values[max(at - 3, 0) : at + 4].mean() for at in range(count)]
    assert mean_near(values, 3).tolist() == pytest.approx(expected)
