"""Code written for python-crfsuite, with that library as the oracle."""

import pickle
import pickletools
import subprocess
import sys

import pycrfsuite
import pytest
from pytest import approx
from support.dicts import crfsuite_open, fitted, sentences

from farfield import crfsuite

PARAMETERS = {"c1": "0.1", "c2": 0.1, "feature.possible_transitions": True, "delta": 1e-8}


def trained(library, path, **options):
    trainer = library.Trainer(params=PARAMETERS, verbose=False)
    for number, (xseq, yseq) in enumerate(zip(*sentences(60), strict=True)):
        trainer.append(library.ItemSequence(xseq) if number % 2 else xseq, yseq, number % 3)
        xseq[0].clear()
    trainer.train(str(path), **options)
    return trainer.logparser.last_iteration


def test_the_trainer_reaches_crfsuites_model(tmp_path):
    ours, theirs = (trained(x, tmp_path / x.__name__, holdout=2) for x in (crfsuite, pycrfsuite))
    assert ours["loss"] == approx(theirs["loss"], rel=1e-3)
    assert ours["item_accuracy"] == theirs["item_accuracy"]
    tagger, oracle = crfsuite.Tagger(), crfsuite_open(tmp_path / crfsuite.__name__)
    with tagger.open(tmp_path / crfsuite.__name__):
        for xseq in [[], *sentences(20, seed=1)[0]]:
            assert tagger.tag(crfsuite.ItemSequence(xseq)) == oracle.tag(xseq)
        assert tagger.marginal("O", 0) == approx(oracle.marginal("O", 0), abs=1e-5)
        assert pickle.loads(pickle.dumps(tagger)).tag(xseq) == oracle.tag(xseq)
    with pytest.raises(ValueError, match="closed"):
        tagger.tag(xseq)


@pytest.mark.parametrize("algorithm", ["lbfgs", "l2sgd", "ap", "passive-aggressive", "arow"])
def test_the_parameters_have_crfsuites_names_and_defaults(algorithm):
    trainer = crfsuite.Trainer(algorithm)
    assert trainer.get_params() == pycrfsuite.Trainer(algorithm).get_params()
    assert all(map(trainer.help, trainer.params()))


def test_an_item_sequence_has_the_same_items():
    xseq = [{"a": "b", "c": 2, "d": {"e": {"x", "y"}}, b"f": True}, ["g"]]
    assert crfsuite.ItemSequence(xseq).items() == pycrfsuite.ItemSequence(xseq).items()


def test_faults_raise_what_callers_catch(tmp_path):
    trainer = crfsuite.Trainer()
    with pytest.raises(FileNotFoundError):
        crfsuite.Tagger().open(tmp_path / "missing")
    for wrong, message in [
        (lambda: trainer.set("gamma", 1), "parameter of lbfgs 'gamma'"),
        (lambda: trainer.append([["a"]], ["x", "y"]), "2 labels for 1 tokens"),
        (lambda: trainer.append([{"a": None}], ["x"]), "the feature 'a' is None"),
        (lambda: trainer.train(str(tmp_path / "m")), "nothing to learn from"),
    ]:
        with pytest.raises(ValueError, match=message):
            wrong()


def test_a_subclass_follows_the_iterations():
    class Counting(crfsuite.Trainer):
        def on_iteration(self, log, info):
            seen.append((info["num"], len(self.logparser.iterations)))

    seen, trainer = [], Counting("ap", {"max_iterations": 2})
    trainer.append((token for token in [["a"], ["b"]]), "x y".split())  # noqa: SIM905
    trainer.train("")
    assert seen == [(1, 1), (2, 2)]


@pytest.mark.parametrize("algorithm", ["lbfgs", "l2sgd"])
def test_settings_as_sklearn_crfsuite_takes_them(algorithm):
    X, y = sentences(20)
    loose = {"c2": "0.5", "max_iterations": 12.7, "all_possible_transitions": "1", "delta": 9}
    exact = {"c2": 0.5, "max_iterations": 12, "all_possible_transitions": True, "period": 12}
    first = crfsuite.CRF(algorithm, period=0, **loose).fit(X, y)
    assert len(first.training_log_.iterations) == 12
    assert first.state_features_ == crfsuite.CRF(algorithm, **exact).fit(X, y).state_features_


def test_a_pickle_names_no_class_of_ours_but_the_estimator():
    X, y = sentences(20)
    crf = crfsuite.CRF(max_iterations=2).fit(X, y, X, y)
    data = pickle.dumps(crf)
    named = {x for _, x, _ in pickletools.genops(data) if isinstance(x, str) and "farfield" in x}
    assert named == {"farfield.crfsuite.estimator"}
    again = pickle.loads(data)
    assert again.training_log_ == crf.training_log_ and again.state_features_ == crf.state_features_
    assert again.training_log_.last_iteration["scores"]["O"].ref > 0


@pytest.mark.extras
@pytest.mark.parametrize(
    "how",
    [{}, {"top": (2, 1), "targets": ["B-PER", "O"]}, {"top": None, "feature_re": "^word"}],
    ids=str,
)
def test_eli5_explains_it_as_it_does_sklearn_crfsuite(how):
    import eli5

    ours = eli5.explain_weights(fitted(), **how)
    theirs = eli5.explain_weights_sklearn_crfsuite(fitted(), **how)
    # Features of equal weight may come in either order.
    assert [
        [f.weight for f in t.feature_weights.pos + t.feature_weights.neg] for t in ours.targets
    ] == [[f.weight for f in t.feature_weights.pos + t.feature_weights.neg] for t in theirs.targets]
    assert [t.target for t in ours.targets] == [t.target for t in theirs.targets]
    assert (ours.transition_features.coef == theirs.transition_features.coef).all()
    assert "word:Ada" in eli5.format_as_html(eli5.explain_weights(fitted()))


@pytest.mark.extras
def test_an_old_pickled_model_is_brought_over_as_the_manual_shows():
    import sklearn_crfsuite

    X, y = sentences(20)
    old = pickle.loads(pickle.dumps(sklearn_crfsuite.CRF(c1=0.1).fit(X, y)))
    crf = crfsuite.load(old.modelfile.name).set_params(**old.get_params())
    assert crf.c1 == 0.1 and crf.predict(X) == [list(labels) for labels in old.predict(X)]


@pytest.mark.extras
def test_usaddress_runs_on_it():
    program = "import usaddress; print(usaddress.parse('12 N Quay Rd Apt 4, Zeldam, IL 60601'))"
    swap = "import sys, farfield.crfsuite; sys.modules['pycrfsuite'] = farfield.crfsuite;"
    ours, theirs = (
        subprocess.check_output([sys.executable, "-c", x + program]) for x in (swap, "")
    )
    assert ours == theirs and b"ZipCode" in ours
