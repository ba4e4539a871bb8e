import numpy as np
from hypothesis import given
from pytest import approx
from support.news import SCHEMES, all_paths, cut, recount, scenes

import farfield as ff
from farfield.core.batch import batch_of
from farfield.core.lattice import best_path, path_score


def settle(document, lattice):
    batch = batch_of([document], None)
    return ff.Consistency().search(lattice, batch, best_path(lattice), None)[0]


@given(scenes())
def test_settling_never_scores_less_than_viterbi(context):
    document, lattice = context

    def score(path):
        tags = cut([lattice.labels[k] for k in path], lattice.offsets)
        return path_score(lattice, path) + recount(document.text.split(), tags)

    assert score(settle(document, lattice)) >= score(best_path(lattice)) - 1e-9


@given(scenes(longest=2, schemes=["io", "bio"]))
def test_decode_finds_the_optimum_of_a_small_problem(context):
    document, lattice = context
    words = document.text.split()
    best = max(s + recount(words, cut(tags, lattice.offsets)) for tags, s in all_paths(lattice))
    assert ff.decode(lattice, [ff.Consistency()], document).score == approx(best)


def test_a_whole_group_moves_where_no_single_mention_would():
    repeats = 10_000
    document = ff.Document.from_tokens([["Dana", "Marsh"]] * repeats)
    scores = np.tile([-1e6, 0, 0, 0.1, 0.1], (2 * repeats, 1))
    scores[:2, 1:3] = 1e5
    lattice = ff.Lattice(
        scores, np.diag([0, -9, 0, -9, 0]), SCHEMES["bio"], document.tokens.offsets
    )
    assert best_path(lattice)[2] == 3
    assert settle(document, lattice).tolist() == [1, 2] * repeats
