import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.enumeration import lattices_with_rules, rule_factor

import farfield as ff
from farfield.constraints.base import ScoringContext
from farfield.tagger import model_file


def leaning_to(text, margin=2.0):
    """A lattice whose best path is the text's tags, with | between sequences."""
    sequences = [part.split() for part in text.split("|")]
    tags = [tag for sequence in sequences for tag in sequence]
    labels = sorted(set(tags))
    scores = margin * np.eye(len(labels))[[labels.index(tag) for tag in tags]]
    offsets = np.cumsum([0, *map(len, sequences)])
    return ff.Lattice(scores, np.zeros((len(labels),) * 2), labels, offsets)


def remaining(text, rule):
    lattice = leaning_to(text)
    return rule.scorer(ScoringContext(lattice)), lattice.scores.argmax(axis=1).astype(np.int32)


def factor(text, rule):
    scorer, path = remaining(text, rule)
    return math.exp(scorer.log_factor(path))


def decoded(text, *rules):
    return " ".join(ff.decode(leaning_to(text), rules).labels)


@given(lattices_with_rules(anchored=True), st.randoms())
def test_judges_agree_with_the_oracle(case, random):
    lattice, rules = case
    path = np.array([random.randrange(len(lattice.labels)) for _ in lattice.scores], np.int32)
    for rule in rules:
        scorer = rule.scorer(ScoringContext(lattice))
        truth = rule_factor(rule, [lattice.labels[k] for k in path], lattice.offsets.tolist())
        assert math.exp(scorer.log_factor(path)) == approx(truth)
        assert scorer.log_factor(path) <= scorer.upper_bound + 1e-9
        assert truth >= 1 or scorer.violations(path)


def test_each_reentry_has_its_own_factor_and_the_last_repeats():
    rule = ff.Reentry("a", [2, 3], first=5)
    found = [factor("b a a " * n, rule) for n in range(1, 5)]
    assert found == approx([5, 5 * 2, 5 * 2 * 3, 5 * 2 * 3 * 3])


@pytest.mark.parametrize(
    ("text", "labels", "reentries"),
    [
        ("a b c a", ["a", "b"], 1),
        ("B-a I-a B-a", "a", 1),
        ("B-a I-a B-a B-b", ["a", "b"], 0),
        ("a | a", "a", 0),
        ("B-a | B-a", "a", 1),
        ("a/x a/y a ab a/x", "a", 1),
        ("B-a/x B-a/x", "a", 0),
        ("O O a O", "O", 1),
    ],
)
def test_what_counts_as_an_entry(text, labels, reentries):
    assert factor(text, ff.Reentry(labels, 2)) == approx(2**reentries)


def test_a_reward_makes_reentry_likelier():
    assert decoded("a a a b b b", ff.Reentry("a", [100, 0])).count("b a") == 1


def test_reentry_can_be_required():
    assert decoded("a a a b b b", ff.Reentry("a", 1, min_entries=2)).count("b a") == 1


def test_a_penalty_yields_to_strong_evidence():
    assert decoded("a a b b a", ff.Reentry("a", 0.5)) == "a a b b a"
    assert decoded("a a b b a", ff.Reentry("a", 0.1)) == "a a b b b"


def test_a_factor_of_zero_prohibits():
    best = ff.decode(leaning_to("a a b b a", margin=1e6), [ff.Reentry("a", 0)])
    assert best.labels == list("aabbb")


def test_the_first_entry_can_be_penalised():
    assert decoded("b a b", ff.Reentry("a", 1, first=0.1)) == "b b b"


def test_the_first_entry_can_be_encouraged():
    lattice = ff.Lattice([[-1, 0], [-5, 0]], np.zeros((2, 2)), "ab")
    assert ff.decode(lattice, [ff.Reentry("a", 1, first=3)]).labels == ["a", "b"]


def test_a_sub_state_has_its_own_factor():
    assert factor("job/title job/dates job/title", ff.Reentry("job/title", 3)) == approx(3)
    assert factor("job/title job/dates job/title", ff.Reentry("job", 3)) == approx(1)


def test_each_level_of_a_hierarchy_has_its_factor():
    lattice = leaning_to("w/job/x w/job/y w/job/x w/note w/job/x O w/job/x", margin=9)
    rules = [
        ff.Reentry("w", 0.5),
        ff.Reentry("w/job", 0.3, within="span:w"),
        ff.Reentry("w/job/x", 0.7, within="span:w/job"),
    ]
    assert ff.decode(lattice, rules).score == approx(7 * 9 + math.log(0.5 * 0.3 * 0.7))


@pytest.mark.parametrize(
    ("within", "reentries"), [(None, 3), ("sequence", 2), ("span:p", 1), (range(2, 5), 1)]
)
def test_counts_restart_in_local_scopes(within, reentries):
    text = "p/x p p/x O p/x | O p/x"
    assert factor(text, ff.Reentry("p/x", 2, within=within)) == approx(2**reentries)


def test_a_violation_shows_the_stay_at_fault_and_the_one_before():
    scorer, path = remaining("a a b a a a b", ff.Reentry("a", 0, min_entries=3))
    again, short = scorer.violations(path)
    assert again.reason == "entry 2 into a is forbidden"
    assert (again.span, again.evidence) == (ff.Span(3, 6, "a"), (ff.Span(0, 2, "a"),))
    assert short.reason == "a must be entered at least 3 times, but the count is 2"


def test_anchors_fix_and_exclude():
    assert decoded("a a b b", ff.Anchor(0, "b"), ff.Anchor(-1, "a")) == "b a b a"
    assert decoded("a a b b", ff.Anchor(range(1, 3), "a", exclude=True)) == "a b b b"
    with pytest.raises(ff.InfeasibleError, match=r"Anchor\(0, 'b'\)"):
        decoded("a b", ff.Anchor(0, "a"), ff.Anchor(0, "b"))


def test_rules_survive_a_model_file():
    rules = (ff.Reentry(["a", "b"], np.array([2, 0]), within=[1, 4]), ff.Anchor((0, 2), "a"))
    assert model_file.loads(model_file.dumps(rules), "rules") == rules


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ff.Reentry("skils", 0), "Did you mean 'skills'"),
        (lambda: ff.Reentry([], 0), "needs a label"),
        (lambda: ff.Reentry("skills", []), "at least one factor"),
        (lambda: ff.Reentry("skills", -2.3), "not a logarithm"),
        (lambda: ff.Reentry("skills", [1, math.nan]), "finite number"),
        (lambda: ff.Reentry("skills", "0.5"), "finite number"),
        (lambda: ff.Reentry("skills", 1, min_entries=1.5), "whole number"),
        (lambda: ff.Reentry("skills", 0, within="job"), '"span:job"'),
        (lambda: ff.Reentry("skills", 0, within="span:job"), "not inside 'job'"),
        (lambda: ff.Reentry("skills", 0, within=(3, 3)), "start < end"),
        (lambda: ff.Anchor(2, "job"), "outside the lattice"),
        (lambda: ff.Anchor("0", "job"), "must be a range"),
    ],
)
def test_a_bad_rule_says_what_is_wrong(make, message):
    with pytest.raises(ff.FarfieldError, match=message):
        decoded("job skills", make())
