import itertools
import re

import numpy as np
import pytest
from hypothesis import given
from support.news import SCHEMES, cut, mentions, scenes

import farfield as ff
from farfield.core.labels import read_tags, tag_set
from farfield.core.lattice import best_path


@pytest.mark.parametrize(
    "tags",
    ["I-x I-x B-x O I-y", "B-x I-x B-x O B-y", "B-x L-x U-x O U-y", "B-x E-x S-x O S-y"],
)
def test_schemes_are_read_alike(tags):
    assert list(read_tags([tags.split()])) == [(0, 2, "x"), (2, 3, "x"), (4, 5, "y")]


@pytest.mark.parametrize("single", ["U-PER", "S-PER"])
def test_an_unknown_word_is_no_bare_label(single):
    assert list(read_tags([[single, "O", "?"]])) == [(0, 1, "PER"), (2, 3, "?")]


def test_bare_labels_keep_their_first_letters():
    found = read_tags([["E-mail", "ORG", "ORG"], ["ORG"]])
    assert list(found) == [(0, 1, "E-mail"), (1, 3, "ORG"), (3, 4, "ORG")]


@pytest.mark.parametrize(
    ("scheme", "grammar"),
    [("bio", r"(O|B-(.)(I-\2)*)*"), ("bioes", r"(O|S-.|B-(.)(I-\2)*E-\2)*"), ("io", ".*")],
)
def test_a_lattice_allows_just_the_well_formed_paths(scheme, grammar):
    names = SCHEMES[scheme]
    lattice = ff.Lattice(np.zeros((3, len(names))), np.zeros((len(names),) * 2), names)
    for path in itertools.product(range(len(names)), repeat=3):
        score = (
            lattice.scores[[0, 1, 2], path].sum() + lattice.transitions[path[:2], path[1:]].sum()
        )
        assert (score == 0) == bool(re.fullmatch(grammar, "".join(names[k] for k in path)))


@given(scenes())
def test_paths_and_spans_convert_both_ways(scene):
    _, lattice = scene
    tags, path = tag_set(lattice.labels), best_path(lattice)
    firsts, ends, kinds = tags.spans(path, lattice.offsets)
    expected = mentions(cut([lattice.labels[k] for k in path], lattice.offsets))
    assert [[a, b, tags.labels[k]] for a, b, k in zip(firsts, ends, kinds, strict=True)] == expected
    assert tags.path(firsts, ends, kinds, len(path)).tolist() == path.tolist()
