import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from support.enumeration import enumerate_scores, lattices_with_rules

import farfield as ff
from farfield.constraints.base import Scorer


class FewerA(ff.Constraint, Scorer):
    """A constraint that the search cannot take in: it costs the square of the number of a's."""

    name, upper_bound = "fewer a", 0.0

    def scorer(self, context):
        return self

    def log_factor(self, path):
        return -float((path == 0).sum() ** 2)

    def violations(self, path):
        return []


@given(lattices_with_rules(anchored=True, max_length=4))
def test_n_best_agrees_with_enumeration(case):
    lattice, rules = case
    truth = enumerate_scores(lattice, rules)
    if not truth:
        with pytest.raises(ff.InfeasibleError):
            ff.n_best(lattice, rules, 12)
        return
    found = ff.n_best(lattice, rules, 12)
    assert [each.score for each in found] == approx(list(truth.values())[:12])
    assert all(each.exact and each.score == approx(truth[tuple(each.labels)]) for each in found)
    assert len({tuple(each.labels) for each in found}) == len(found)


def test_n_best_rescores_under_other_constraints():
    lattice = ff.Lattice(np.random.default_rng(0).normal(size=(5, 3)), np.eye(3), "abc")
    rules = [ff.Reentry("b", 0)]
    truth = [s - tags.count("a") ** 2 for tags, s in enumerate_scores(lattice, rules).items()]
    found = ff.n_best(lattice, [*rules, FewerA()], 20)
    assert [each.score for each in found] == approx(sorted(truth, reverse=True)[:20])
    assert all(each.exact for each in found)


def twice():
    scores = [[1, 0], [0, 3], [0, 3], [4, 0], [4, 0], [0, 3]]
    return ff.Lattice(scores, np.zeros((2, 2)), ["date", "O"])


def test_the_likelier_occurrence_is_anchored_by_default():
    assert ff.decode(twice()).labels == ["date", "O", "O", "date", "date", "O"]
    assert ff.verify_and_anchor(twice()).labels == ["O", "O", "O", "date", "date", "O"]


def test_a_verifier_of_ones_own_decides():
    document = ff.Document.from_tokens(["1999", "saw", "the", "May", "Queen", "."])
    seen = []

    def numeric(spans):
        seen.extend(spans)
        return next(span for span in spans if span.text.isdigit())

    best = ff.verify_and_anchor(twice(), document=document, verifier=numeric)
    assert best.labels == ["date", "O", "O", "O", "O", "O"]
    assert [span.text for span in seen] == ["1999", "May Queen"]
    assert [span.confidence for span in seen] == approx(1 / (1 + np.exp([-1, -4])))


def test_a_verifier_may_abstain_but_not_invent():
    assert ff.verify_and_anchor(twice(), verifier=lambda spans: None) == ff.decode(twice())
    with pytest.raises(ff.FarfieldError, match="one of the spans"):
        ff.verify_and_anchor(twice(), verifier=lambda spans: 0)


def test_every_label_ends_up_occurring_once():
    for seed in range(10):
        scores = np.random.default_rng(seed).normal(size=(20, 4))
        tags = ff.verify_and_anchor(ff.Lattice(scores, np.eye(4), "abcd")).labels
        entered = [tag for t, tag in enumerate(tags) if t == 0 or tags[t - 1] != tag]
        assert len(entered) == len(set(entered))
