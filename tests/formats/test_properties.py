"""Any labelled words, spelt out by each format's own rules, are read back as they were."""

import json
import random
from xml.sax.saxutils import escape

import fuzz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.files import marked, read

import farfield as ff

WORDS = st.text("abZ#&\"'\\-=é\u0301😀中", min_size=1, max_size=4)
# A sentence is a list of phrases, each with a label or none.
PHRASES = st.tuples(st.lists(WORDS, min_size=1, max_size=3), st.sampled_from([None, "xx", "Y_y"]))
SENTENCES = st.lists(PHRASES, min_size=1, max_size=4)


def plain(sentence):
    return " ".join(word for words, _ in sentence for word in words)


def places(sentence):
    at = 0
    for words, label in sentence:
        if label:
            yield at, at + len(" ".join(words)), label
        at += len(" ".join(words)) + 1


def tagged(sentence, quote=str, tag=str):
    return " ".join(
        f"<{tag(label)}>{quote(' '.join(words))}</{tag(label)}>"
        if label
        else quote(" ".join(words))
        for words, label in sentence
    )


def as_conll(sentence):
    return "-DOCSTART- O\n\n" + "".join(
        f"{word} {'BI'[n > 0] + '-' + label if label else 'O'}\n"
        for words, label in sentence
        for n, word in enumerate(words)
    )


def as_brat(sentence):
    text = plain(sentence)
    return "".join(f"T{a}\t{label} {a} {b}\t{text[a:b]}\n" for a, b, label in places(sentence))


def as_studio(sentence):
    values = [{"value": {"start": a, "end": b, "labels": [x]}} for a, b, x in places(sentence)]
    return json.dumps([{"data": {"text": plain(sentence)}, "annotations": [{"result": values}]}])


SPELLINGS = {
    "a.conll": as_conll,
    "a.jsonl": lambda s: json.dumps({"text": plain(s), "label": list(places(s))}),
    "a.json": as_studio,
    "a.ann": as_brat,
    "a.xml": lambda s: f"<all><one>{tagged(s, escape)}</one></all>",
    "inline.txt": tagged,
    "anystyle.xml": lambda s: f"<dataset><sequence>{tagged(s, escape)}</sequence></dataset>",
}


@settings(max_examples=25)
@given(SENTENCES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_every_reader_finds_the_same_spans(tmp_path, sentence, encoding):
    (tmp_path / "a.txt").write_text(plain(sentence), encoding)
    for name, spell in SPELLINGS.items():
        [document] = read(tmp_path, name, spell(sentence).encode(encoding))
        found = [(span.start, span.end, span.label) for span in document.spans]
        assert (name, document.text, found) == (name, plain(sentence), list(places(sentence)))


@settings(max_examples=25)
@given(st.lists(SENTENCES, min_size=1, max_size=3))
def test_a_tei_list_has_a_reference_a_line(tmp_path, references):
    lines = [f"<bibl>\n\t{tagged(each, escape, lambda _: 'date')} </bibl>" for each in references]
    [document] = read(tmp_path, "a.xml", f"<TEI><listBibl>{''.join(lines)}</listBibl></TEI>")
    assert document.text == "\n".join(map(plain, references))
    assert marked(document) == [(" ".join(w), "date") for s in references for w, x in s if x]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.text(min_size=1), st.text(), st.integers()), max_size=3))
def test_json_lines_hold_any_text(tmp_path, parts):
    documents = [
        ff.Document(inside + rest, [ff.Span(0, len(inside), "a/b")], id, meta={"note": rest})
        for inside, rest, id in parts
    ]
    ff.write(documents, tmp_path / "a.jsonl.gz")
    assert list(ff.read(tmp_path / "a.jsonl.gz")) == documents


@settings(max_examples=25)
@given(st.lists(SENTENCES, max_size=3))
def test_conll_output_keeps_the_letters_and_their_labels(tmp_path, sentences):
    documents = [ff.Document(plain(s), [ff.Span(*place) for place in places(s)]) for s in sentences]
    ff.write(documents, tmp_path / "a.conll", format="conll")

    def squeezed(document):
        spans = [(words.replace(" ", ""), label) for words, label in marked(document)]
        return document.text.replace(" ", ""), spans

    assert list(map(squeezed, ff.read(tmp_path / "a.conll"))) == list(map(squeezed, documents))


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_damaged_files_raise_only_farfield_errors(tmp_path, target):
    sample, use = fuzz.TARGETS[target](tmp_path)
    draw, refused = random.Random(0), 0
    for _ in range(100):
        try:
            use(fuzz.damaged(sample, draw))
        except ff.FarfieldError:
            refused += 1
    assert refused
