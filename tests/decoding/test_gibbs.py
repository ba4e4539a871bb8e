import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from support.news import SCHEMES, all_paths, context, cut, mentions, recount, scenes

import farfield as ff


def distance(samples, weights):
    """Total variation between the samples and the distribution with these log weights."""
    total = sum(map(math.exp, weights.values()))
    seen = Counter(tuple(sample.labels) for sample in samples)
    assert set(seen) <= set(weights)
    return sum(abs(seen[p] / len(samples) - math.exp(w) / total) for p, w in weights.items()) / 2


@pytest.mark.parametrize("scheme", SCHEMES)
def test_samples_follow_the_joint_distribution(scheme):
    document, lattice = context([["Bay", "Ash"], ["Ash"]], scheme, seed=1, scale=0.7)
    words, plain = document.text.split(), dict(all_paths(lattice))
    joint = {p: s + recount(words, cut(p, lattice.offsets)) / 2 for p, s in plain.items()}
    samples = ff.sample(lattice, [ff.Consistency(0.5)], document, n=4000, thin=2)
    assert distance(samples, joint) < 0.045 < 0.12 < distance(samples, plain)
    assert all(sample.score == approx(joint[tuple(sample.labels)]) for sample in samples[:50])


def test_samples_follow_constraints_that_python_judges():
    document, lattice = context([["Ash", "Bay", "Ash"]], "io", seed=2, scale=0.5)
    words, joint = document.text.split(), {}
    for path, score in all_paths(lattice):
        entries = Counter(kind for _, _, kind in mentions([path]))
        if entries["a"] < 2:
            joint[path] = score + recount(words, [path]) / 4 + math.log(5) * (entries["b"] > 1)
    rules = [ff.Consistency(0.25), ff.Reentry("a", 0), ff.Reentry("b", 5)]
    assert distance(ff.sample(lattice, rules, document, n=2500, thin=1), joint) < 0.06


@given(scenes())
def test_annealing_ends_on_the_viterbi_path(context):
    _, lattice = context
    annealed = ff.decode(lattice, decoder=ff.Gibbs(3000))
    assert annealed.score == approx(ff.decode(lattice).score, abs=0.15)
    assert not annealed.exact


def test_block_moves_retype_a_long_name():
    scores = np.tile([-30.0, 0, 0, 0, 0, 1, 1, 1, -30], (6, 1))
    transitions = np.full((9, 9), -30.0)
    transitions[[1, 2, 2, 5, 6, 6], [2, 2, 3, 6, 6, 7]] = 0
    lattice = ff.Lattice(scores, transitions, SCHEMES["bioes"])
    for seed in range(5):
        labels = ff.decode(lattice, decoder=ff.Gibbs(seed=seed)).labels
        assert labels == ["B-b", "I-b", "I-b", "I-b", "I-b", "E-b"]


def test_the_seed_decides_the_result():
    _, lattice = context([["Ash"] * 40], "bio", seed=0, scale=0.1)
    runs = [ff.sample(lattice, seed=seed)[0].labels for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_an_empty_lattice_has_an_empty_labelling():
    lattice = ff.Lattice([], np.zeros((3, 3)), SCHEMES["io"])
    assert ff.decode(lattice, decoder="gibbs").labels == ff.sample(lattice)[0].labels == []


@pytest.mark.parametrize("settings", [{"sweeps": 0}, {"schedule": "fast"}, {"seed": -1}])
def test_senseless_settings_are_refused(settings):
    with pytest.raises(ff.FarfieldError, match=next(iter(settings))):
        ff.Gibbs(**settings)


@pytest.mark.parametrize("room", [1, 1 << 15])
def test_samples_follow_field_constraints_however_much_is_remembered(room, monkeypatch):
    monkeypatch.setattr("farfield.decoding.gibbs._KNOWN_FACTORS", room)
    document, lattice = context([["Ash", "Bay"], ["Ash", "Elm"]], "io", seed=3, scale=1)
    words, joint = document.text.split(), {}
    for path, score in all_paths(lattice):
        found = mentions(cut(path, lattice.offsets))
        values = [{tuple(words[a:b]) for a, b, label in found if label == own} for own in "ab"]
        joint[path] = score + math.log(0.1) * (max(len(values[0]) - 1, 0) + (not values[1]))
    rules = [
        ff.DistinctValues("a", at_most=1, theta=0.1),
        ff.DistinctValues("b", at_least=1, theta=0.1),
    ]
    samples = ff.sample(lattice, rules, document, n=4000, thin=1)
    assert distance(samples, joint) < 0.06 < 0.15 < distance(samples, dict(all_paths(lattice)))
    assert all(sample.score == approx(joint[tuple(sample.labels)]) for sample in samples[:200])
