import weakref
from itertools import tee

import numpy as np
import pytest
from support.dicts import crfsuite_train, fitted, sentences

from farfield.crfsuite import CRF

ALGORITHMS = ["lbfgs", "l2sgd", "ap", "pa", "arow"]
THEIR_NAMES = {
    "min_freq": "feature.minfreq",
    "all_possible_states": "feature.possible_states",
    "all_possible_transitions": "feature.possible_transitions",
    "pa_type": "type",
}


def beside_crfsuite(tmp_path, X, y, **parameters):
    theirs = {THEIR_NAMES.get(name, name): value for name, value in parameters.items()}
    return CRF(**parameters).fit(X, y), *crfsuite_train(tmp_path / "model", X, y, **theirs)


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"c1": 0.3, "c2": 0.1, "delta": 1e-8},
        {"min_freq": 3},
        {"all_possible_states": True, "all_possible_transitions": True},
        {"algorithm": "l2sgd", "max_iterations": 300},
    ],
    ids=str,
)
def test_the_optimum_is_crfsuites(tmp_path, parameters):
    crf, tagger, log = beside_crfsuite(tmp_path, *sentences(50), **parameters)
    ours, slack = crf.training_log_, 10 if crf.algorithm else 1
    assert ours.featgen_num_features == log.featgen_num_features
    assert ours.last_iteration["loss"] == pytest.approx(
        log.last_iteration["loss"], rel=1e-3 * slack
    )
    assert crf.classes_ == tagger.labels()
    theirs = tagger.info().state_features
    for pair in theirs.keys() | crf.state_features_.keys():
        assert crf.state_features_.get(pair, 0) == pytest.approx(
            theirs.get(pair, 0), abs=0.02 * slack
        )


def test_a_pair_seen_only_as_false_has_a_weight_as_in_crfsuite(tmp_path):
    X, y = sentences(50)
    X = [[{"word": t["word"], "title": t["title"], "one": t["length"] == 1} for t in s] for s in X]
    crf, tagger, _ = beside_crfsuite(tmp_path, X, y)
    assert crf.state_features_ == pytest.approx(tagger.info().state_features, abs=0.02)


@pytest.mark.parametrize(
    "parameters",
    [
        {"algorithm": "ap"},
        {"algorithm": "pa", "pa_type": 0, "averaging": False},
        {"algorithm": "pa", "pa_type": 1, "c": 0.05},
        {"algorithm": "pa", "pa_type": 2, "error_sensitive": False},
        {"algorithm": "arow", "variance": 0.5, "gamma": 2.0},
    ],
    ids=str,
)
def test_online_updates_are_crfsuites(tmp_path, parameters):
    # With one sequence there is no shuffling to differ in.
    X, y = ([[item for sequence in part for item in sequence]] for part in sentences(3, seed=2))
    for t, token in enumerate(X[0]):
        token["length"] += t / 97
    crf, tagger, _ = beside_crfsuite(tmp_path, X, y, max_iterations=3, **parameters)
    theirs = tagger.info().state_features | tagger.info().transitions
    ours = crf.state_features_ | crf.transition_features_
    for pair in theirs.keys() | ours.keys():
        assert ours.get(pair, 0) == pytest.approx(theirs.get(pair, 0), abs=1e-4)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_learns_and_repeats_itself(algorithm):
    first, second = (CRF(algorithm, max_iterations=20).fit(*sentences(80)) for _ in range(2))
    assert first.score(*sentences(40, seed=1)) > 0.75
    assert first.state_features_ == second.state_features_


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_years_and_negative_features_are_learned(algorithm):
    X = [[{"year": 1000 + 25 * n, "bias": 1}] for n in range(40) if not 15 < n < 25] * 5
    y = [["old" if token["year"] < 1500 else "new"] for (token,) in X]
    assert CRF(algorithm).fit(X, y).score(X, y) > 0.9
    X, y = [[{"v": np.array([-1.0, 0])}], [{"v": np.array([0, -1.0])}]] * 9, [["a"], ["b"]] * 9
    assert CRF(algorithm, all_possible_states=True).fit(X, y).score(X, y) == 1


def test_a_generators_dicts_are_not_kept():
    class Token(dict):
        pass

    def stream():
        alive = []
        for sequence in sentences(60)[0]:
            assert sum(token() is not None for token in alive) <= 2
            tokens = [Token(token) for token in sequence]
            alive.append(weakref.ref(tokens[0]))
            yield tokens
            del tokens

    crf = CRF(c2=0.1).fit(stream(), iter(sentences(60)[1]))
    assert crf.state_features_ == fitted().state_features_
    left, right = tee(zip(*sentences(60), strict=True))
    crf.fit((pair[0] for pair in left), (pair[1] for pair in right))
    assert crf.state_features_ == fitted().state_features_


def test_partly_labelled_sequences_teach():
    X, y = sentences(150)
    hints = [
        [(None, label, {label, "O"})[(s + t) % 3] for t, label in enumerate(labels)]
        for s, labels in enumerate(y)
    ]
    assert CRF().fit(X, hints).score(*sentences(40, seed=1)) > 0.75
    with pytest.raises(ValueError, match="lbfgs"):
        CRF("ap").fit(X, hints)


def test_sample_weights_act_like_copies():
    X, y = sentences(12)
    weighted = CRF().fit([[], *X], [[], *y], sample_weight=[5, 0, 3, *[1] * 10])
    copied = CRF().fit(X[1:] + X[1:2] * 2, y[1:] + y[1:2] * 2)
    assert weighted.state_features_ == pytest.approx(copied.state_features_, abs=0.01)


def test_a_warm_start_goes_on_and_takes_new_labels():
    X, y = sentences(60)
    crf = CRF(warm_start=True, max_iterations=10).fit(X, y)
    reached = crf.training_log_.last_iteration["loss"]
    assert crf.fit(X, y).training_log_.iterations[0]["loss"] < reached
    crf.set_params(c2=1e-3, max_iterations=3).fit([[{"word": "1999"}]] * 3, [["B-DATE"]] * 3)
    assert crf.predict_single([{"word": "1999"}]) == ["B-DATE"]
    assert crf.score(X, y) > 0.7


def test_held_out_scores_are_logged(capsys):
    dev = sentences(20, seed=1)
    crf = CRF(max_iterations=5, verbose=True).fit(*sentences(40), *dev)
    last = crf.training_log_.last_iteration
    assert (last["num"], last["item_accuracy_float"]) == (5, crf.score(*dev))
    assert last["scores"]["O"].ref == sum(labels.count("O") for labels in dev[1])
    assert "Iter 5" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "no labelled token"),
        ([[{}], [{}]], [["a"]], "y ends after 1 sequences"),
        ([[{}]], [["a"], ["a"]], "X ends after 1 sequences"),
        ([[{}], [{}, {}]], [["a"], ["a"]], r"y\[1\] has 1 labels for 2 tokens"),
        ([["raw"]], [["a"]], r"X\[0\]\[0\] is 'raw'"),
        ([{"a": 1}], ["a"], r"X\[0\] is \{"),
        ([[{}]], ["a"], r"y\[0\] is 'a'"),
        ([[{}]], [[3]], r"y\[0\]\[0\] is 3"),
        ([[{}]], [[np.nan]], r"y\[0\]\[0\] is nan"),
        ([[{}]], None, "y must be"),
    ],
)
def test_bad_data_is_located(X, y, message):
    with pytest.raises(ValueError, match=message):
        CRF().fit(X, y)


@pytest.mark.parametrize(
    "parameters",
    [
        {"c2": -1},
        {"c1": "much"},
        {"linesearch": "Exact"},
        {"algorithm": "sgd"},
        {"c1": 0.1, "algorithm": "ap"},
        {"max_iterations": -1},
        {"gamma": 0, "algorithm": "arow"},
        {"n_jobs": 0},
        {"random_state": "x"},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        CRF(**parameters).fit(*sentences(2))
