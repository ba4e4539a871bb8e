import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from seqeval.metrics import f1_score
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.validation import check_is_fitted
from support.dicts import crfsuite_open, features, fitted, sentences

import farfield as ff
from farfield.crfsuite import CRF, metrics, scorers


def sequence(text):
    return [features(text.split(), t) for t in range(len(text.split()))]


def test_it_works_with_scikit_learn():
    X, y = sentences(24)
    assert clone(CRF("ap", 2, n_jobs=1)).get_params() == CRF("ap", 2, n_jobs=1).get_params()
    pipeline = make_pipeline(FunctionTransformer(list), CRF())
    for scoring in scorers.flat_accuracy, make_scorer(metrics.flat_f1_score, average="macro"), None:
        search = GridSearchCV(pipeline, {"crf__c1": [1e4, 0]}, cv=2, scoring=scoring).fit(X, y)
        assert search.best_params_ == {"crf__c1": 0}
    assert search.predict(X) == CRF().fit(X, y).predict(X)
    assert list(cross_val_predict(CRF(), X, y, cv=2))[:12] == CRF().fit(X[12:], y[12:]).predict(
        X[:12]
    )


def test_a_subclass_may_have_its_own_parameters():
    class Sparse(CRF):
        def __init__(self, sparsity=0.0):
            super().__init__(c1=sparsity)
            self.sparsity = sparsity

    assert clone(Sparse(1e4)).fit(*sentences(3)).state_features_ == {}


def test_importing_it_leaves_scikit_learn_alone():
    code = "import sys, farfield.crfsuite; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_predictions_are_lists_whatever_their_lengths():
    X, y = [sequence("saw Ada"), sequence("in Oslo")], [["O", "B-PER"], ["O", "B-LOC"]]
    predicted = fitted().predict(X)
    assert predicted == y
    assert f1_score(y, predicted) == metrics.sequence_accuracy_score(y, predicted) == 1
    assert fitted().predict([[], X[0], []]) == [[], y[0], []]
    assert fitted().predict([]) == fitted().predict_marginals_single([]) == []


def test_one_sequence_and_a_batch_are_not_confused():
    with pytest.raises(ValueError, match="_single"):
        fitted().predict(sequence("Ada met"))
    with pytest.raises(ValueError, match="_single"):
        fitted().predict_single([sequence("Ada met")])


def test_an_unfitted_model_says_so():
    assert CRF().classes_ is CRF().tagger_ is CRF().state_features_ is CRF().training_log_ is None
    for use in check_is_fitted, lambda crf: crf.predict([[{}]]):
        with pytest.raises(NotFittedError):
            use(CRF())


def test_a_model_comes_from_a_pickle_or_its_file(tmp_path):
    X, path = sentences(10)[0], tmp_path / "model"
    fitted().tagger_.set(X[0])
    assert pickle.loads(pickle.dumps(fitted())).predict_marginals(X) == fitted().predict_marginals(
        X
    )
    other = CRF(max_iterations=1).set_params(model_filename=path).fit(*sentences(5))
    assert CRF(model_filename=path).predict(X) == other.predict(X) != fitted().predict(X)
    assert copy.copy(fitted()).set_params(model_filename=path).predict(X) == other.predict(X)


def test_threads_share_a_model():
    crf, X = fitted(), sentences(200, seed=3)[0]

    def ask(features):
        crf.tagger_.set(features)
        return (
            crf.predict_marginals_single(features),
            crf.tagger_.marginal("O", 0),
            crf.tagger_.tag(),
        )

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, X)) == list(map(ask, X))


def test_a_huge_value_leaves_marginals_sound():
    for token in fitted().predict_marginals_single([{"length": 2000}, {"length": -1e12}]):
        assert sum(token.values()) == pytest.approx(1)


def test_a_label_may_be_empty():
    crf = CRF().fit([[{"w": "a"}, {"w": "b"}]], [["", "x"]])
    assert crf.tagger_.tag([{"w": "a"}]) == [""]
    assert crf.predict_marginals_single([{"w": "a"}])[0][""] > 0.5


def test_one_option_forbids_ill_formed_tags():
    crf = CRF().fit([[{"w": "a"}, {"w": "b"}], [{"w": "c"}]] * 20, [["B-X", "I-X"], ["O"]] * 20)
    assert crf.predict_single([{"w": "b"}]) == ["I-X"]
    assert crf.set_params(well_formed=True).predict_single([{"w": "b"}]) != ["I-X"]
    assert crf.predict_marginals_single([{"w": "b"}])[0]["I-X"] == 0
    with pytest.raises(ff.InfeasibleError, match=r"known\[1\]"):
        crf.predict([[{}], [{}, {}]], known=[None, ["O", "I-X"]])


def test_nbest_and_known_labels_agree_with_crfsuites_probabilities():
    crf, tokens = fitted(), sequence("May saw Paris")
    tagger = crfsuite_open(crf.modelfile.name)
    tagger.set(tokens)
    every = sorted(map(list, product(crf.classes_, repeat=3)), key=tagger.probability, reverse=True)
    best = crf.predict_nbest([tokens, []], 5)
    assert best == [
        [(labels, pytest.approx(tagger.probability(labels), rel=1e-4)) for labels in every[:5]],
        [([], 1)],
    ]
    assert crf.tagger_.tag(tokens) == every[0]
    assert crf.tagger_.probability(every[7]) == pytest.approx(
        tagger.probability(every[7]), rel=1e-4
    )

    known = [{"B-LOC", "I-LOC"}, None, "O"]
    fitting = [labels for labels in every if labels[0] in known[0] and labels[2] == "O"]
    assert crf.predict_single(tokens, known=known) == fitting[0]
    assert [labels for labels, _ in crf.predict_nbest_single(tokens, 99, known=known)] == fitting
    assert crf.predict_marginals_single(tokens, known=known)[2]["O"] == pytest.approx(1)
    with pytest.raises(ValueError, match=r"known\[1\]: unknown label 'B-PRE'"):
        crf.predict_single(tokens, known=[None, "B-PRE", None])


def test_constraints_see_a_group_as_one_document():
    X, once = (
        [sequence("Ada met"), sequence("in Oslo"), [], sequence("saw Åse")],
        ff.Reentry("PER", 0),
    )
    crf = copy.copy(fitted()).set_params(constraints=[once])

    def people(predicted):
        return sum(labels.count("B-PER") for labels in predicted)

    assert people(crf.predict(X)) == 2
    together = crf.predict(X, groups=["a", "b", "c", "a"])
    assert (people(together), together[1]) == (1, ["O", "B-LOC"])
    assert people(crf.predict(X, groups=[0] * 4, constraints=[])) == 2
    assert clone(crf).constraints == [once]


def test_constraints_may_read_the_words():
    texts = ["in Oslo", "saw Ada", "in Oslo", "saw Åse"]
    X, words, rule = (
        list(map(sequence, texts)),
        list(map(str.split, texts)),
        ff.SameValue("PER", theta=0),
    )
    apart = fitted().predict(X, constraints=[rule], words=words)
    together = fitted().predict(X, constraints=[rule], words=words, groups=[0, 1, 0, 1])
    assert [labels[1] for labels in apart] == ["B-LOC", "B-PER", "B-LOC", "B-PER"]
    assert [labels[1] for labels in together].count("B-PER") == 1


def test_metrics_count_tokens_and_refuse_misaligned_ones():
    true, found = [["a", "b"], ["b", None]], [["a", "a"], ["b", "a"]]
    assert metrics.flat_accuracy_score(true, found) == 2 / 3
    assert metrics.sequence_accuracy_score(true, found) == 1 / 2
    assert metrics.flat_precision_score(true, found, pos_label="a") == 1 / 2
    assert metrics.flat_recall_score(true, found, pos_label="b") == 1 / 2
    assert metrics.flat_fbeta_score(true, found, 2, pos_label="a") == pytest.approx(5 / 6)
    assert (
        metrics.flat_classification_report(true, found, ["a"], output_dict=True)["a"]["recall"] == 1
    )
    with pytest.raises(ValueError, match=r"y_pred\[0\] has 1 labels for 2"):
        metrics.flat_f1_score(true, [["a"], ["a", "b", "a"]])
