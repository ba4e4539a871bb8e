import numpy as np
import pytest

import farfield as ff
from farfield.core.lattice import best_path
from farfield.decoding.exact.search import search_many
from farfield.training.validation import Validation

LABELS = ("skills", "experience", "education")
ORDER = np.repeat([0, 1, 2, 0], 4)


def held_out(documents, seed, noise=1.0, order=ORDER):
    rng = np.random.default_rng(seed)
    gold = np.tile(order, documents).astype(np.int32)
    scores = 2 * np.eye(3)[gold] + rng.normal(0, noise, (len(gold), 3))
    bounds = np.arange(documents + 1, dtype=np.int32) * len(order)
    return ff.Lattice(scores, 0.5 * np.eye(3), LABELS, bounds), gold, bounds


def fit_factors(lattice, gold, bounds, within=None, labels=None):
    return ff.FittedReentry(labels, within=within).fit(Validation(lattice, gold, bounds))


def errors(rules, lattice, gold, bounds):
    return (search_many(lattice, rules, bounds, best_path(lattice))[0] != gold).sum()


def test_fitting_finds_that_skills_repeats_and_education_does_not():
    rules = fit_factors(*held_out(200, seed=0))
    factors = {rule.labels[0]: rule.factors for rule in rules}
    assert 0 < factors["education"][0] < 0.2
    assert factors["skills"][0] > 2 * factors["skills"][-1]
    assert factors["skills"][0] > 2 * factors["education"][0]
    fresh = held_out(200, seed=1)
    assert errors(rules, *fresh) < 0.7 * errors((), *fresh)


def test_a_label_is_fitted_alone_as_among_others():
    data = held_out(60, seed=0)
    assert fit_factors(*data, labels=["education"])[0] in fit_factors(*data)


@pytest.mark.parametrize("seed", range(4))
def test_rules_fitted_on_a_few_documents_without_structure_do_no_harm(seed):
    order = np.random.default_rng(seed).integers(3, size=16)
    rules = fit_factors(*held_out(15, seed, order=order))
    fresh = held_out(300, seed=9, order=order)
    assert errors(rules, *fresh) <= 1.02 * errors((), *fresh)


def test_without_errors_to_learn_from_only_labels_that_never_repeat_get_a_mild_rule():
    rules = fit_factors(*held_out(40, seed=0, noise=0))
    assert [rule.labels[0] for rule in rules] == ["experience", "education"]
    assert all(0.01 < rule.factors[0] < 0.1 for rule in rules)


def test_a_given_rule_keeps_all_but_its_factors():
    given = ff.Reentry(LABELS[1:], 0, min_entries=1, within="sequence")
    (rule,) = given.fit(Validation(*held_out(60, seed=0)))
    assert (rule.labels, rule.min_entries, rule.within) == (LABELS[1:], 1, "sequence")
    assert 0 < rule.factors[0] < 1


def test_gold_that_does_not_fit_is_refused():
    lattice, gold, bounds = held_out(3, seed=0)
    with pytest.raises(ff.FarfieldError, match="a known tag for each"):
        fit_factors(lattice, gold[1:], bounds)
