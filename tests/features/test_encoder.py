import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import farfield as ff
from farfield.core import vocabulary
from farfield.core.batch import batch_of
from farfield.features.encoder import fit_encoder
from farfield.features.lexicons import lexicon
from farfield.features.tokenisers import pieces

ff.register("letters@1", lambda word: sorted(set(word)))
ff.register("long@1", lambda word: "yes" if len(word) > 1 else None)
TEMPLATES = [
    "word@1",
    "lower@1[-2] & word@1[1]",
    "letters@1[-1]",
    "letters@1",
    "long@1 & word@1[-1]",
]
WORD = st.text("aAb", min_size=1, max_size=2)
SENTENCES = st.lists(st.lists(WORD, min_size=1, max_size=5), min_size=1, max_size=4)


def spelt_out(sentences):
    """The attributes of TEMPLATES, one string at a time."""
    for words in sentences:
        padded = ["<edge>"] * 2 + words + ["<edge>"]
        for t, word in enumerate(words):
            found = {
                f"word@1={word}",
                f"lower@1[-2]={padded[t].lower()} & word@1[1]={padded[t + 3]}",
            }
            found |= {f"letters@1={letter}" for letter in word}
            found |= {f"letters@1[-1]={letter}" for letter in (words[t - 1] if t else "")}
            yield found | ({f"long@1=yes & word@1[-1]={padded[t + 1]}"} if len(word) > 1 else set())


def batch(sentences, **options):
    return batch_of([ff.Document.from_tokens(sentences, **options)], None)


def named(encoder, batch):
    found = encoder.encode(batch)
    return [set(map(encoder.name, ids)) for ids in np.split(found.ids, found.rows[1:-1])]


@given(SENTENCES, SENTENCES)
def test_a_token_gets_its_attributes_that_training_saw(seen, new):
    known = set().union(*spelt_out(seen))
    encoder = pickle.loads(pickle.dumps(fit_encoder(batch(seen), TEMPLATES)))
    assert named(encoder, batch(new)) == [found & known for found in spelt_out(new)]


@given(SENTENCES, SENTENCES)
def test_extending_and_pruning_keep_each_attributes_meaning(seen, new):
    old = fit_encoder(batch(seen), TEMPLATES)
    wide, moved = old.extended(batch(new))
    assert list(map(wide.name, moved)) == list(map(old.name, range(old.count)))
    assert named(wide, batch(new)) == list(spelt_out(new))
    kept = np.arange(wide.count) % 3 == 0
    names = set(map(wide.name, kept.nonzero()[0]))
    assert named(wide.only(kept), batch(new)) == [found & names for found in spelt_out(new)]


def test_large_vocabularies_are_hashed_and_forgotten_without_error(monkeypatch):
    monkeypatch.setattr(vocabulary, "_REMEMBERED", 700)
    words = [f"w{n * n % 1999}" for n in range(1800)]
    encoder = fit_encoder(batch(words), TEMPLATES)
    known = set().union(*spelt_out([words]))
    for part in (words[:600], words[900:300:-1], words[500:1100]):
        assert named(encoder, batch(part)) == [found & known for found in spelt_out([part])]


def test_lexicons_and_columns():
    lexicons = {
        "towns": lexicon("towns", ["new  york", "York"]),
        "classes": lexicon("classes", {"New": "1", "Yo": "2"}),
    }
    words = batch(["NEW", "York", "York", "is"], columns=[["a", "b", "b", "c"]])
    assert named(fit_encoder(words, ["towns", "classes", "column2"], lexicons), words) == [
        {"towns=first", "classes=1", "column2=a"},
        {"towns=last", "classes=~2", "column2=b"},
        {"towns=only", "classes=~2", "column2=b"},
        {"column2=c"},
    ]


def test_layout_views():
    text = batch_of([ff.Document("At: 3\n\n     x")], pieces)
    found = named(fit_encoder(text, ["gap@1 & indent@1 & line-head@1"]), text)
    assert found[1] == {"gap@1=none & indent@1=0 & line-head@1=at"}
    assert found[3] == {"gap@1=paragraph & indent@1=4-8 & line-head@1=x"}


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("shap@1", "Did you mean 'shape@1'"),
        ("shape@1[x]", "cannot read the template"),
        ("letters@1 & word@1", "stand alone"),
        ("column2", "column 2, which this input lacks"),
        ("broken@1", "broken@1 failed on 'a'"),
    ],
)
def test_a_bad_template_is_refused(template, message):
    ff.register("broken@1", lambda word: word[5])
    with pytest.raises(ff.FarfieldError, match=message):
        fit_encoder(batch(["a"]), [template])


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(ff.FarfieldError, match="registered already"):
        ff.register("shape@1", lambda word: word)
