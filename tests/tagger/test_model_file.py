import random

import numpy as np
import pytest
from support.news import stories

import farfield as ff
from farfield.core.registry import FUNCTIONS
from farfield.features.tables import word_table
from farfield.tagger import model_file


@pytest.fixture(scope="module")
def tagger():
    ff.register("mine@1", lambda word: word[::-1])
    return ff.train(stories(3, seed=0), templates=["mine@1", "brief@1[-1]"], iterations=5)


def test_values_come_back_whole():
    array = np.arange(6, dtype=np.float32).reshape(2, 3).T
    value = {
        "a": (1, -np.inf, None, "é\ud800"),
        "component": range(2, 5),
        "rule": ff.Reentry("x", 0),
    }
    found, transposed, empty = model_file.loads(model_file.dumps([value, array, array[:0]]), "x")
    assert found == value and np.array_equal(transposed, array) and empty.shape == (0, 2)


def test_a_lexicon_that_several_parts_read_is_stored_once():
    words = {f"w{random.Random(n).random()}": [str(n % 7)] for n in range(2000)}
    one, equal, other = (word_table("t", each) for each in (words, words, {"w": ["0"]}))
    data = model_file.dumps([one, other, equal])
    assert len(data) < 1.05 * len(model_file.dumps([one]))
    first, second, third = model_file.loads(data, "x")
    assert first is third and (first.words, second.words) == (one.words, "w")


def test_any_damage_is_an_error_that_names_the_file(tagger):
    data, rng = model_file.dumps(tagger), random.Random(0)
    for _ in range(150):
        at = rng.randrange(len(data))
        flipped = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        for damaged in flipped, data[:at]:
            with pytest.raises(ff.FarfieldError, match=r"^news\.ff"):
                model_file.loads(damaged, "news.ff")


def test_a_newer_file_says_so(tagger, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "VERSION", model_file.VERSION + 1)
        data = model_file.dumps(tagger)
    with pytest.raises(ff.FarfieldError, match="Install a newer farfield"):
        model_file.loads(data, "x")


def test_a_name_that_is_not_registered_says_so(tagger, monkeypatch):
    data = model_file.dumps(tagger)
    monkeypatch.delitem(FUNCTIONS.entries, "mine@1")
    with pytest.raises(ff.FarfieldError, match=r"'mine@1'.*farfield\.register"):
        model_file.loads(data, "x")


def test_code_cannot_be_saved_and_the_old_file_stays(tagger, tmp_path):
    (path := tmp_path / "model.ff").write_text("old")
    with pytest.raises(ff.FarfieldError, match="holds no code"):
        tagger.with_constraints([ff.Rule(lambda document, spans: [])]).save(path)
    assert path.read_text() == "old"


def test_a_bundled_name_wins_over_a_file(tagger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tagger.save("entities")
    assert (ff.load("entities").task, ff.load("./entities").task) == ("entities", "generic")
    with pytest.raises(ff.FarfieldError, match="cannot open the model missing"):
        ff.load("missing")
