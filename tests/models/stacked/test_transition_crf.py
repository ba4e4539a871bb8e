from itertools import pairwise, product

import numpy as np
import pytest

import farfield as ff
from farfield.core.batch import batch_of
from farfield.core.labels import spell
from farfield.models.stacked.mining import Mined, Miner
from farfield.models.stacked.transition_crf import TransitionCrf


@pytest.mark.parametrize("scheme", ["io", "bio", "bioes"])
def test_meta_features_score_transitions_between_labels(scheme):
    tags, random = spell("ab", scheme), np.random.default_rng(0)
    batch = batch_of([ff.Document.from_tokens(["w"] * 4)], None)
    scores, steps = random.normal(size=(4, len(tags))), random.normal(size=(len(tags),) * 2)
    lattice = ff.Lattice(scores, steps, tags.names)
    stage = TransitionCrf(
        Miner("subgroups", ("a", "b"), ("brief@1",)),
        np.array([[0, 1], [1, 0]], np.int32),
        np.array([[2.0, -1.0, 9.0], [9.0, 9.0, -0.5]]),
    )
    # A perfect rule for a then b, which fires at token 1; none for b then a.
    rule = Mined(0, 1, (), np.array([1]), 1, 1)

    expected = np.zeros_like(scores)
    for path in product(range(len(tags)), repeat=4):
        score = lattice.scores[range(4), path].sum()
        for t, (before, after) in enumerate(pairwise(path)):
            pair = tags.names[before][-1] + tags.names[after][-1]
            score += lattice.transitions[before, after]
            score += {"ab": 2.0 if t == 1 else -1.0, "ba": -0.5}.get(pair, 0)
        expected[range(4), path] += np.exp(score)
    found = np.exp(stage.rescore(batch, lattice, [rule]).scores)
    assert found == pytest.approx(expected / expected[0].sum(), abs=1e-5)
