import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.news import SCHEMES, cut, recount, scenes

import farfield as ff
from farfield.constraints.consistency import counted
from farfield.core.batch import batch_of
from farfield.core.labels import tag_set
from farfield.core.lattice import best_path
from farfield.decoding.decode import context_for
from farfield.training.gold import gold_spans


@given(scenes(), st.integers(0, 1000))
def test_incremental_factor_equals_a_recount(context, seed):
    document, lattice = context
    scorer = ff.Consistency(0.5).scorer(context_for(lattice, document))
    rng, path = np.random.default_rng(seed), best_path(lattice)
    for _ in range(12):
        tags = cut([lattice.labels[k] for k in path], lattice.offsets)
        assert scorer.log_factor(path) == approx(recount(document.text.split(), tags) / 2, abs=1e-9)
        first = rng.integers(len(path))
        path[first : first + rng.integers(1, 10)] = rng.integers(len(lattice.labels))


def test_counted_thetas_follow_the_papers_formulas():
    words = [["Ash"], ["Ash"], ["Ash"], ["Bay", "Ash"]]
    batch = batch_of(
        [ff.Document.from_tokens(words, [["B-a"], ["B-a"], ["B-b"], ["B-b", "I-b"]])], None
    )
    tags = tag_set(tuple(SCHEMES["bio"]))
    gold = gold_spans(batch).path(tags, len(batch))
    rule = counted(ff.Consistency(1), batch, tags, gold)
    lattice = ff.Lattice(np.zeros((5, 5)), np.zeros((5, 5)), tags.names, batch.offsets)
    # Identical pairs: a-a 2, a-b 2, b-a 2, b-b 0. Inside the longer b: a twice, b once.
    exact = math.sqrt((2 + 1) / (4 + 2) * (2 + 1) / (2 + 2))
    within = (2 + 1) / (3 + 2)
    scorer = rule.scorer(context_for(lattice, batch.documents[0]))
    assert scorer.log_factor(gold) == approx(math.log(exact**2 * within**2))


def test_violations_name_the_rival():
    document = ff.Document.from_tokens([["Dana", "Marsh", "saw", "Marsh"]])
    lattice = ff.Lattice(np.zeros((4, 5)), np.zeros((5, 5)), SCHEMES["bio"])
    scorer = ff.Consistency().scorer(context_for(lattice, document))
    found = {v.span.text: v for v in scorer.violations(np.array([1, 2, 0, 3], np.int32))}
    assert [span.text for span in found["Marsh"].evidence] == ["Dana Marsh"]
    assert found["Marsh"].reason == "'Marsh' is b, but 'Dana Marsh' is a"


def test_it_asks_for_the_words():
    with pytest.raises(ff.FarfieldError, match="document="):
        ff.decode(ff.Lattice(np.zeros((2, 3)), np.zeros((3, 3)), SCHEMES["io"]), [ff.Consistency()])


@pytest.mark.parametrize("strength", [-1, math.nan, math.inf, "1"])
def test_a_senseless_strength_is_refused(strength):
    with pytest.raises(ff.FarfieldError, match="strength"):
        ff.Consistency(strength)
