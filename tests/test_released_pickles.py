"""Pickles and a checkpoint that commit 690bcfc wrote still open. They are never regenerated."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import farfield as ff

SAVED = Path(__file__).with_name("released") / "690bcfc"
SPANS = json.loads((SAVED.parent / "spans.json").read_text("utf-8"))


def unpickled(name):
    return pickle.loads((SAVED / f"{name}.pickle").read_bytes())


def pickle_of(model_file):
    return model_file.removeprefix("v1-").removesuffix(".ff")


@pytest.mark.parametrize("name", [n for n in SPANS if (SAVED / f"{pickle_of(n)}.pickle").exists()])
def test_a_pickled_tagger_gives_the_same_spans_and_can_be_saved_again(name, tmp_path):
    tagger = unpickled(pickle_of(name))
    tagger.save(tmp_path / "again.ff")
    expected = SPANS[name]["spans"]
    for each in tagger, ff.load(tmp_path / "again.ff"), pickle.loads(pickle.dumps(tagger)):
        spans = each.tag(SPANS[name]["text"]).spans
        assert [[s.start, s.end, s.label] for s in spans] == [span[:3] for span in expected]
        assert [s.confidence for s in spans] == pytest.approx([s[3] for s in expected], abs=1e-3)


def test_a_tagger_around_a_transformer_opens_without_its_network():
    tagger = unpickled("transformer")
    for each in tagger, pickle.loads(pickle.dumps(tagger)):
        assert (each.labels, each.model.device) == (("PER",), "cpu")
    assert [c.strength for c in ff.load(SAVED / "transformer.ff").constraints] == [2.0, 0.15]


def test_a_pickled_estimator_predicts_the_same():
    crf, saved = unpickled("crfsuite"), json.loads((SAVED / "crfsuite.json").read_text("utf-8"))
    assert [list(labels) for labels in crf.predict(saved["X"])] == saved["labels"]
    for found, expected in zip(crf.predict_marginals(saved["X"]), saved["marginals"], strict=True):
        assert list(found) == [pytest.approx(row, abs=1e-6) for row in expected]


class WithoutFunctions(pickle.Unpickler):
    """That file also lists the public functions, which are code, and nobody's stored work."""

    def find_class(self, module, name):
        is_function = module.startswith("farfield") and name.islower() and name in ff.__all__
        return None if is_function else super().find_class(module, name)


def test_pickled_values_still_work(tmp_path):
    with (SAVED / "values.pickle").open("rb") as file:
        values = WithoutFunctions(file).load()
    assert ff.decode(values["lattice"]) == values["labelling"]
    assert values["constraints"][6] == ff.Reentry("b", 0)
    assert ff.decode(values["lattice"], values["constraints"][6:7]).labels == ["a", "a", "b"]
    assert values["constraints"][7] == ff.SameValue("a")
    assert values["fitted"] == ff.FittedReentry(within="sequence")
    assert (values["stacking"], values["gibbs"]) == (ff.Stacking("descriptive"), ff.Gibbs(5))
    assert values["rules"].constraints[0].label == "stime"
    assert values["document"].spans[0].text == "Barfol Denrix"
    assert "100.00" in str(values["evaluation"])
    for document, name in zip(values["read"], ("again.conll", "again.jsonl"), strict=True):
        ff.write([document], tmp_path / name)
        assert next(iter(ff.read(tmp_path / name))).spans == document.spans


def test_training_resumes_from_a_checkpoint(tmp_path):
    checkpoint, iterations = shutil.copy(SAVED / "checkpoint.safetensors", tmp_path), []
    ff.train(
        ff.read(SAVED / "checkpoint.jsonl"),
        templates=["bias@1", "word@1"],
        iterations=5,
        checkpoint=checkpoint,
        progress=lambda stage, iteration, most, loss: iterations.append(iteration),
    )
    assert iterations == [4, 5]
