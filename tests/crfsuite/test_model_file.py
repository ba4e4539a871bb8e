from pathlib import Path

import numpy as np
import pytest
import usaddress
from support.dicts import crfsuite_open, crfsuite_train, fitted, sentences

from farfield.crfsuite import CRF, load, model_file
from farfield.errors import FarfieldError


def assert_same_predictions(crf, tagger):
    for sequence in sentences(20, seed=1)[0]:
        assert crf.predict_single(sequence) == tagger.tag(sequence)
        for t, marginals in enumerate(crf.predict_marginals_single(sequence)):
            expected = {label: tagger.marginal(label, t) for label in tagger.labels()}
            assert marginals == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("algorithm", ["lbfgs", "ap"])
def test_an_imported_model_predicts_as_crfsuite_does(tmp_path, algorithm):
    tagger, _ = crfsuite_train(tmp_path / "model", *sentences(40), algorithm)
    assert_same_predictions(load(tmp_path / "model"), tagger)


@pytest.mark.parametrize("c1", [0, 1, 1e6])
def test_an_exported_model_runs_in_crfsuite(tmp_path, c1):
    crf = CRF(c1=c1, model_filename=tmp_path / "modèle").fit(*sentences(40))
    assert_same_predictions(crf, crfsuite_open(crf.modelfile.name))
    assert load(crf.modelfile.name).state_features_ == crf.state_features_
    assert crf.size_ == (tmp_path / "modèle").stat().st_size


def test_all_but_the_weights_are_written_as_crfsuite_writes_them():
    original, crf = Path(usaddress.MODEL_PATH).read_bytes(), load(usaddress.MODEL_PATH)
    written, tables = Path(crf.modelfile.name).read_bytes(), original.index(b"CQDB")
    assert (written[:60], written[tables:]) == (original[:60], original[tables:])
    assert (len(crf.state_features_), len(crf.transition_features_)) == (2465, 140)


def test_the_dump_is_crfsuites(tmp_path):
    crf = fitted()
    crf.tagger_.dump(tmp_path / "ours")
    theirs = crfsuite_open(crf.modelfile.name)
    theirs.dump(str(tmp_path / "theirs"))
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    assert crf.tagger_.info().header == theirs.info().header


def test_a_damaged_file_is_named_and_never_crashes():
    whole, rng = model_file.serialise(fitted()._model), np.random.default_rng(0)
    for end in [*range(50), *range(50, len(whole), 97)]:
        with pytest.raises(FarfieldError, match=r"cut\.model is damaged"):
            model_file.parse(whole[:end], "cut.model")
    tables, refused = whole.index(b"CQDB"), 0
    for place in [*range(20, 60), *rng.integers(tables, len(whole), 80)]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.integers(8)
        try:
            model = model_file.parse(bytes(damaged), "bent.model")
        except FarfieldError as error:
            assert "bent.model" in str(error)
            refused += 1
        else:
            assert model.state_features == fitted().state_features_
    assert refused > 80


@pytest.mark.parametrize(
    ("place", "patch"), [(60, b"\7"), (67, b"\1"), (68, b"\77"), (78, b"\xff\x7f")]
)
def test_a_feature_out_of_range_is_refused(place, patch):
    content = bytearray(model_file.serialise(fitted()._model))
    content[place : place + len(patch)] = patch
    with pytest.raises(FarfieldError, match="features at byte 48, feature 0"):
        model_file.parse(bytes(content), "model")


def test_other_files_and_missing_places(tmp_path):
    with pytest.raises(FarfieldError, match="not a CRFsuite model"):
        load(__file__)
    with pytest.raises(FarfieldError, match="cannot read"):
        load(tmp_path / "absent")
    with pytest.raises(FarfieldError, match="does not exist"):
        CRF(model_filename=tmp_path / "absent" / "model").fit(*sentences(2))


def test_odd_names_survive_and_a_nul_is_warned_of(tmp_path):
    crf = CRF().fit([[{"w": "a\nb"}, {"w": "a\0b"}, {"w": "a\0c"}]], [["x", "y", "z"]])
    with pytest.warns(UserWarning, match="NUL"):
        crf.save(tmp_path / "model")
    assert set(load(tmp_path / "model").state_features_) == {
        ("w:a\nb", "x"),
        ("w:a\0b", "y"),
        ("w:a\0c", "z"),
    }
