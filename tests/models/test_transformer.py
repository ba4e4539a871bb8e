import pickle
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import farfield as ff
from farfield.core.labels import tag_set
from farfield.features.tokenisers.for_classifiers import words_or_ideographs
from farfield.models.networks import windows
from farfield.models.transformer import _let_inner_tags_begin, standard_names

TAGS = ("O", "B-PER", "I-PER")
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "Dana", "Mar", "##sh", "met", "us", "."]


@given(st.lists(st.integers(0, 90), max_size=4), st.integers(1, 32))
def test_windows_answer_for_every_piece_once(lengths, room):
    cuts = np.cumsum([0, *lengths]).tolist()
    found = list(windows(cuts, room))
    assert [piece for w in found for piece in range(w.low, w.high)] == list(range(cuts[-1]))
    for first, end, low, high in found:
        assert end - first <= room
        assert not any(first < cut < end for cut in cuts)
        assert first in cuts or low - first >= room // 8
        assert end in cuts or end - high >= room // 8


def test_a_classifier_taught_in_iob1_keeps_its_spans():
    sure = {"O": [0.99, 1e-5, 0.01], "I": [0.01, 1e-9, 0.99], "B": [0.01, 0.98, 0.01]}
    logs = np.log([sure[tag] for tag in "IIOIBI"])
    _let_inner_tags_begin(logs, tag_set(TAGS), np.array([0, 5, 6]))
    best = ff.decode(ff.Lattice(logs, np.zeros((3, 3)), TAGS, [0, 5, 6]))
    assert best.labels == ["B-PER", "I-PER", "O", "B-PER", "B-PER", "B-PER"]


def test_ideographs_are_tokens():
    text = "Café 北京abc is big.\n\n東京"
    tokens = words_or_ideographs(text)
    found = [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    assert found == ["Café", "北", "京", "abc", "is", "big", ".", "東", "京"]
    assert tokens.offsets.tolist() == [0, 7, 9]


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ff.FarfieldError, match=r'pip install "\.\[transformers\]"'):
        ff.load("hf:some/model")


def save_tiny(folder, head="BertForTokenClassification", layers=1, tags=TAGS):
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(PIECES), hidden_size=8, num_hidden_layers=layers, num_attention_heads=1,
        intermediate_size=8, max_position_embeddings=24, initializer_range=1.0,
        id2label=dict(enumerate(tags)),
    )  # fmt: skip
    model = getattr(transformers, head)(config).eval()
    if not layers:
        model.bert.embeddings.position_embeddings.weight.data.zero_()
    vocabulary = {piece: number for number, piece in enumerate(PIECES)}
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    return model


@pytest.mark.extras
def test_a_word_has_the_scores_of_its_first_piece(tmp_path):
    import torch

    model = save_tiny(tmp_path)
    document = ff.Document.from_tokens([["Marsh", "met", "\x07", "Marsh", "."], ["us"]])
    expected = [
        model(torch.tensor([ids])).logits.log_softmax(-1)[0, heads, 0].tolist()
        for ids, heads in (([2, 6, 7, 8, 1, 6, 7, 10, 3], [1, 3, 4, 5, 7]), ([2, 9, 3], [1]))
    ]
    found = ff.load(f"hf:{tmp_path}", device="cpu").lattice(document).scores[:, 0]
    assert found == approx(expected[0] + expected[1], abs=1e-4)


@pytest.mark.extras
def test_a_sentence_longer_than_the_model_loses_nothing(tmp_path):
    # Without layers or positions, a word's scores are the same in any window.
    save_tiny(tmp_path, layers=0)
    tagger, words = ff.load(f"hf:{tmp_path}"), ["Dana", "Marsh", "met", "Mar" + "sh" * 40, "us"]
    short, long = (tagger.lattice(ff.Document.from_tokens(words * n)).scores[:, 0] for n in (1, 60))
    assert long == approx(np.tile(short, 60), abs=1e-4)
    assert tagger.tag("").spans == ()


@pytest.mark.extras
def test_training_fits_only_penalties_and_the_file_holds_the_name(tmp_path):
    save_tiny(tmp_path / "tiny")
    gold = [ff.Document.from_tokens(["Dana", "met", "Dana"], ["B-PER", "O", "B-PER"])] * 3
    base = ff.load(f"hf:{tmp_path / 'tiny'}")
    fitted = ff.train(gold, start=base)
    fitted.save(tmp_path / "fitted.ff")
    assert repr(fitted.constraints) != repr(base.constraints)
    for again in (ff.load(tmp_path / "fitted.ff"), pickle.loads(pickle.dumps(fitted))):
        assert again.lattice(gold[0]).scores == approx(base.lattice(gold[0]).scores)
        assert again.tag(gold[0]).spans == fitted.tag(gold[0]).spans
    with pytest.raises(ff.FarfieldError, match="cannot learn pet"):
        ff.train([ff.Document.from_tokens(["Rex"], ["B-pet"])], start=base)


@pytest.mark.extras
def test_what_cannot_be_used_is_refused(tmp_path):
    save_tiny(tmp_path / "bare", "BertModel")
    save_tiny(tmp_path / "tiny")
    save_tiny(tmp_path / "texts", "BertForSequenceClassification")
    save_tiny(tmp_path / "unnamed", tags=["LABEL_0", "LABEL_1"])
    save_tiny(tmp_path / "numbers", tags=["0", "1", "2"])
    for folder, device, message in (
        ("texts", None, "is a sequence classifier"),
        ("unnamed", None, "such as LABEL_0.*id2label"),
        ("numbers", None, "such as 0.*id2label"),
        ("bare", None, "not trained to label tokens"),
        ("", None, "cannot load hf:"),
        ("missing", None, "no such folder"),
        ("tiny", "abacus", "cannot use the device 'abacus'"),
        ("tiny", "meta", "cannot use the device 'meta'"),
    ):
        with pytest.raises(ff.FarfieldError, match=message):
            ff.load(f"hf:{tmp_path / folder}", device=device)


@pytest.mark.parametrize(
    ("names", "meant"),
    [
        ("0 B-PER I-PER", "O B-PER I-PER"),
        ("OTHER PER LOC", "O PER LOC"),
        ("O OTHER PER", "O OTHER PER"),
        ("o b-per i-per", "O B-per I-per"),
        ("O B_PER I_PER", "O B-PER I-PER"),
        ("O PER-B PER-I", "O B-PER I-PER"),
        ("O B I", "O B-ENTITY I-ENTITY"),
        ("[PAD] O B-PER X [CLS]", "O O B-PER O O"),
        ("NOUN X E_MAIL", "NOUN X E_MAIL"),
    ],
)
def test_odd_label_names_are_respelt(names, meant):
    assert standard_names(tuple(names.split())) == tuple(meant.split())


@pytest.mark.extras
@pytest.mark.parametrize(
    ("odd", "plain"),
    [("B_PER 0 I_PER", "B-PER O I-PER"), ("M-x O B-x E-x S-x", "I-x O B-x E-x S-x")],
)
def test_odd_label_names_give_the_spans_of_plain_ones(tmp_path, odd, plain):
    found = []
    for folder, names in (tmp_path / "odd", odd), (tmp_path / "plain", plain):
        save_tiny(folder, tags=names.split())
        found.append(ff.load(f"hf:{folder}").tag("Dana met us. Marsh met Dana Marsh.").spans)
    assert found[0] == found[1] != ()


@pytest.mark.extras
def test_the_labels_of_padding_count_toward_no_label(tmp_path):
    save_tiny(tmp_path, tags=["[PAD]", "O", "PER", "[SEP]"])
    lattice = ff.load(f"hf:{tmp_path}").lattice("Dana met us.")
    assert lattice.labels == ("O", "PER") and np.exp(lattice.scores).sum(1) == approx(1, abs=1e-5)
