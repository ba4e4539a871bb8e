from dataclasses import replace

import pytest
from support.announcements import announcements, labelled, seminar_tagger

import farfield as ff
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
