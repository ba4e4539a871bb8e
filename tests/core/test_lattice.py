"""A lattice that its owner has changed is checked again before any kernel reads it."""

import numpy as np
import pytest

import farfield as ff

CALLS = [
    ff.decode,
    ff.sample,
    ff.n_best,
    ff.verify_and_anchor,
    ff.Lattice.marginals,
    lambda lattice: ff.decode(lattice, [ff.Reentry("a", 0)]),
]


def small():
    return ff.Lattice([[1, 0], [0, 1], [1, 0]], np.zeros((2, 2)), ["a", "b"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("scores", np.zeros((2, 2))),
        ("scores", np.zeros((3, 5))),
        ("scores", np.full((3, 2), np.nan)),
        ("scores", np.full((3, 2), np.inf)),
        ("scores", None),
        ("transitions", np.zeros((1, 1))),
        ("transitions", np.full((2, 2), np.nan)),
        ("offsets", np.array([0, 10**6], np.int32)),
        ("offsets", np.array([0, 5, 3], np.int32)),
        ("offsets", np.array([], np.int32)),
        ("offsets", [[0], [1, 3]]),
        ("labels", ("a",)),
        ("labels", ("a", "a")),
        ("labels", None),
    ],
)
def test_a_bad_change_is_an_error(name, value):
    for call in CALLS:
        lattice = small()
        setattr(lattice, name, value)
        with pytest.raises(ff.FarfieldError):
            call(lattice)


def test_a_nan_written_in_place_is_found():
    lattice = small()
    lattice.scores[1, 0] = np.nan
    with pytest.raises(ff.FarfieldError, match=r"scores\[1, 0\] is nan"):
        ff.decode(lattice)


def test_valid_changes_keep_working():
    lattice = small()
    lattice.scores[1, 0] = 5
    assert ff.decode(lattice).labels == ["a", "a", "a"]
    lattice.scores, lattice.offsets = np.float32([[0, 0, 9, 0], [1, 1, 1, 1]]).T, [0, 2, 2, 4]
    lattice.labels = ["x", "y"]
    assert ff.decode(lattice, [ff.Reentry("y", 0)]).labels == ["y", "y", "x", "x"]


@pytest.mark.parametrize("arguments", [(None,), ("ab", [[0], [1, 3]])])
def test_no_labels_and_ragged_offsets_are_errors(arguments):
    with pytest.raises(ff.FarfieldError):
        ff.Lattice(np.zeros((3, 2)), np.zeros((2, 2)), *arguments)
