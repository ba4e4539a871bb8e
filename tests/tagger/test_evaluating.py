from dataclasses import replace

import numpy as np
import pytest
from support.announcements import announcements, labelled, seminar_tagger
from support.news import stories

import farfield as ff
from farfield.constraints.consistency import CountedConsistency
from farfield.tagger import model_file
from farfield.training import cross_validation


def test_the_table_has_local_beside_whole_document():
    result = ff.evaluate(seminar_tagger(), [*announcements(20, seed=1), labelled("[topic Bees]")])
    rows = {line.split()[0]: line.split() for line in str(result).splitlines() if line}
    assert rows["all"][4::3] == [f"{result.local.f1:.2f}", f"{result.f1:.2f}"]
    assert rows["topic"][1:3] == ["1", "0.00"]
    for phrase in ("whole document", "bootstrap over 21 documents", "conlleval", "no label topic"):
        assert phrase in str(result)


@pytest.mark.parametrize("documents", [[], [ff.Document("no labels")], "gold.jsonl"])
def test_nothing_to_score_is_an_error(documents):
    with pytest.raises(ff.FarfieldError, match=r"no labelled spans|farfield\.read"):
        ff.evaluate(seminar_tagger(), documents)


def test_no_fold_is_tagged_by_a_model_that_saw_it(monkeypatch):
    documents = [labelled(f"see [thing {word}] here", word) for word in "abcdef"]
    documents.append(replace(documents[0], id="a again"))
    rule = ff.SameValue("thing")
    tagger = ff.train(documents, extra_templates=["length@1"], constraints=[rule], iterations=5)
    trained, retrain = [], cross_validation.train_tagger

    def spy(recipe, documents, job):
        trained.append(({d.id for d in documents}, retrain(recipe, documents, job)))
        return trained[-1][1]

    monkeypatch.setattr(cross_validation, "train_tagger", spy)
    result = ff.cross_validate(tagger, documents, folds=3)
    assert [d.id for d in result.predicted] == [d.id for d in documents]
    assert all(sum(d.id not in seen for seen, _ in trained) == 1 for d in documents)
    for seen, model in trained:
        assert ("a" in seen) == ("a again" in seen)
        assert model.constraints == (rule,)
        assert "length@1" in model.model.encoder.templates
    with pytest.raises(ff.FarfieldError, match="the data has 6"):
        ff.cross_validate(tagger, documents, folds=7)

    given = [replace(d, meta={"fold": n // 4}) for n, d in enumerate(documents)]
    assert "given by the records" in str(ff.cross_validate(tagger, given, folds=2))
    assert trained[-1][0] == set("abcd")


@pytest.fixture
def fold_models(monkeypatch):
    models, train = [], cross_validation.train_tagger
    monkeypatch.setattr(
        cross_validation, "train_tagger", lambda *a: models.append(train(*a)) or models[-1]
    )
    return models


NEWS = list(stories(8, seed=0))
SMALL = {"templates": ["lower@1", "lower@1[-1]", "towns"], "lexicons": {"towns": ["Hull"]}}


@pytest.mark.parametrize(
    "arguments",
    [
        {"task_constraints": False, "c2": 5.0},
        {"task_constraints": False, "kind": "memm", "fit": [ff.SameValue("LOC")]},
        {"stacking": ff.Stacking("stacked-crf"), "constraints": [ff.Anchor(0, "O")]},
    ],
)
def test_each_fold_is_trained_as_the_saved_tagger_was(arguments, fold_models, tmp_path):
    arguments = {**arguments, **SMALL, "task": "entities", "iterations": 5}
    ff.train(NEWS, **arguments).save(tmp_path / "model.ff")
    given = [replace(d, meta={"fold": n % 2}) for n, d in enumerate(NEWS)]
    ff.cross_validate(ff.load(tmp_path / "model.ff"), given, folds=2)
    by_hand = replace(ff.train(given[1::2], **arguments), training=None)
    assert model_file.dumps(fold_models[0]) == model_file.dumps(by_hand)


def test_an_adapted_models_folds_start_where_it_did(fold_models, tmp_path):
    base = ff.train([labelled("see [thing a] here")])
    ff.train(NEWS, start=base, iterations=3).save(tmp_path / "adapted.ff")
    ff.cross_validate(ff.load(tmp_path / "adapted.ff"), NEWS, folds=2)
    assert [model.labels for model in fold_models] == [("LOC", "PER", "thing")] * 2


@pytest.mark.parametrize("stores_training", [True, False])
def test_a_fold_that_rejects_a_constraint_gets_none(stores_training, fold_models):
    tagger = ff.train(NEWS, "entities", iterations=5, **SMALL)
    fitted = CountedConsistency(0.3, kinds=("PER",), pairs=np.ones((2, 1, 1)))
    tagger = replace(
        tagger, constraints=(fitted,), training=tagger.training if stores_training else None
    )
    unrelated = [labelled(f"see [PER {word}] here", word) for word in "abcdef"]
    result = ff.cross_validate(tagger, unrelated, folds=2)
    assert not any(c.name == "Consistency" for model in fold_models for c in model.constraints)
    assert ("does not store" in str(result)) != stores_training
