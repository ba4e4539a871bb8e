import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from support.news import SCHEMES, all_paths, scenes

import farfield as ff
from farfield.constraints.agreement import FittedAgreement, evidence
from farfield.constraints.agreement.relations import RELATIONS, relations_of
from farfield.core.batch import batch_of
from farfield.decoding.decode import context_for

LABELS = SCHEMES["bio"]


def lattice_for(document, marginals):
    """Sure of O everywhere, but for the given {position: {tag: score}}."""
    scores = np.tile([0.0, -9, -9, -9, -9], (len(document.tokens), 1))
    for position, row in marginals.items():
        scores[position, [LABELS.index(tag) for tag in row]] = list(row.values())
    return ff.Lattice(scores, np.zeros((5, 5)), LABELS, document.tokens.offsets)


def decoded(text, marginals):
    document = ff.Document.from_tokens([line.split() for line in text.split("\n")])
    return ff.decode(lattice_for(document, marginals), [ff.Agreement()], document).labels


def test_a_mention_missed_in_a_headline_is_recovered():
    labels = decoded("MARSH QUITS\nso says Marsh", {0: {"B-a": -1}, 1: {"B-a": -1}, 4: {"B-a": 9}})
    assert labels == ["B-a", "O", "O", "O", "B-a"]


def test_an_acronym_follows_its_name():
    name = {1: {"B-b": 9}, 2: {"I-b": 9}, 3: {"I-b": 9}}
    unsure = {"B-a": 9.5, "B-b": 9}
    labels = decoded("the Bank of Ash or BA not BC", {**name, 5: unsure, 7: unsure})
    assert (labels[5], labels[7]) == ("B-b", "B-a")


@given(scenes(longest=2, schemes=["io", "bio"]))
def test_evidence_is_the_mean_belief_about_the_other_tokens(context):
    document, lattice = context
    paths, scores = zip(*all_paths(lattice), strict=True)
    weights = np.exp(scores) / np.exp(scores).sum()
    marginals = np.einsum(
        "p,ptk->tk", weights, np.array(paths)[..., None] == np.array(lattice.labels)
    )
    words, width = document.text.lower().split(), len(lattice.labels)
    found = evidence(ff.Agreement(), lattice, batch_of([document], None), np.arange(len(words)))
    for t, word in enumerate(words):
        others = [u for u, other in enumerate(words) if other == word and u != t]
        # No word here begins with a small letter, so all count as headline words.
        assert found[t, width : 2 * width] == approx(
            marginals[others].sum(0) / (len(others) + 0.3), abs=1e-5
        )


@given(scenes(longest=2, schemes=["io", "bio"]))
def test_decode_gives_the_best_path_under_the_judges_factor(context):
    document, lattice = context
    scorer = ff.Agreement(3).scorer(context_for(lattice, document))
    best = max(
        score + scorer.log_factor(np.array([lattice.labels.index(tag) for tag in tags]))
        for tags, score in all_paths(lattice)
    )
    assert ff.decode(lattice, [ff.Agreement(3)], document).score == approx(best)


@pytest.mark.parametrize("width", [2, 15, 16, 17, 40])
def test_the_bias_is_the_evidence_times_the_weights(width):
    random, labels = np.random.default_rng(width), tuple(f"k{n}" for n in range(width))
    words = random.choice(["Ash", "Bay", "AB", "ash", "of", "Inc", "Ashby"], (30, 5)).tolist()
    batch = batch_of([ff.Document.from_tokens(words)], None)
    lattice = ff.Lattice(random.normal(size=(150, width)), np.zeros((width, width)), labels)
    weights = random.normal(size=(len(RELATIONS) * width + 1, width)).astype(np.float32)
    tokens, expected = relations_of(batch).tokens, np.zeros((150, width))
    expected[tokens] = evidence(ff.Agreement(), lattice, batch, np.arange(len(tokens))) @ weights
    found = FittedAgreement(tags=labels, weights=weights).potentials(lattice, batch)
    assert found == approx(expected, abs=1e-4)


def test_documents_of_one_batch_are_no_evidence_about_each_other():
    related = relations_of(batch_of([ff.Document.from_tokens(["so", "Ash", "left"])] * 2, None))
    assert not ((related.gives[:, 0] == related.takes[:, 1]) & (related.takes[:, 1] >= 0)).any()
