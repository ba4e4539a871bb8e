"""Files as other tools write them. The files in cases/ are invented, and model-labelled."""

import json
from pathlib import Path

import pytest
from support.files import marked, read

import farfield as ff
from farfield.formats.tags import parse_tag_names

CASES = Path(__file__).with_name("cases")
BOTH = [("Dana", "PER"), ("Oslo", "LOC")]
WHOLE = [("Dana Marsh", "PER"), ("Oslo", "LOC")]
NAMES = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC"]
MEANT = {
    "two-tag-columns.tsv": [
        [("Ilka Brandt", "PER"), ("Hochschule Lindau", "ORG"), ("Bayern", "LOC")]
    ],
    "ragged.tsv": [[("Zeldam Court", "Organization")]],
    "doccano-corrected.jsonl": [[("Marsh", "PER"), ("Oslo", "LOC")]],
    "doccano-emoji.jsonl": [WHOLE],
    "doccano-grapheme-crlf.jsonl": [WHOLE],
    "prodigy-span-reject.jsonl": [BOTH[:1]],
    "prodigy-binary.jsonl": [BOTH],
    "ls-corrected-min.json": [BOTH],
    "ls-two-controls-min.json": [BOTH],
    "ls-full-min.json": [BOTH, BOTH],
    "ls-full.conll": [BOTH, [], BOTH],
    "ls-ground-truth.json": [BOTH],
    "ls-per-region.json": [BOTH[:1]],
    "hf-with-text.jsonl": [BOTH],
    "hf-words-ner.jsonl": [BOTH],
    "spacy2-pairs.json": [BOTH],
    "bmes.conll": [[("王 小 明", "PER")]],
    "pubtator.txt": [[("Zorbane", "Chemical"), ("gout", "Disease")]],
    "kaggle.csv": [[("Dana", "per"), ("Oslo", "geo")]],
    "conllu-nametag.conllu": [[WHOLE[0], ("Lin", "PER"), WHOLE[1]]],
    "suffix-tags.conll": [WHOLE],
    "bare-bio.conll": [[("Renal failure", "ENTITY"), ("gout", "ENTITY")]],
}


def spans(documents):
    return [marked(document) for document in documents]


@pytest.mark.parametrize("name", MEANT)
def test_the_spans_are_those_meant(name):
    assert spans(ff.read(CASES / name)) == MEANT[name]


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("webanno.tsv", "WebAnno"),
        ("ontonotes.conll", "OntoNotes"),
        ("bioc.xml", "BioC"),
        ("grobid-output.tei.xml", "GROBID's output"),
    ],
)
def test_a_format_that_is_not_read_is_named(name, format):
    with pytest.raises(ff.FarfieldError, match=f"{name} is .*{format}"):
        list(ff.read(CASES / name))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.parquet", b"PAR1\x15\x04\0", "Parquet"),
        ("a.xlsx", b"PK\3\4\0\0xl/workbook.xml", "spreadsheet"),
        ("a.csv", "text,topic\nDana won,sport\n", "no header such as"),
        ("a.csv", "tokens,tags\n\"['a', 'b']\",\"['O', 'O']\"\n", "line 2: expected one word"),
        ("a.csv", "word,tag,label\na,O,O\n", "--tag-column"),
        ("a.conll", "Dana (PER*\nMarsh *)\n", "is not a tag"),
        ("a.xml", '<all><s text="a"><e charOffset="0-1" type="x"/></s></all>', "offsets"),
        ("a.txt", "1|t|Gout hurts.\n1\t1\t5\tGout\tDisease\n", "line 2: the mention says 'Gout'"),
    ],
)
def test_what_would_be_nonsense_is_refused(tmp_path, name, content, message):
    with pytest.raises(ff.FarfieldError, match=message):
        read(tmp_path, name, content)


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("two-tag-columns.tsv", "column 3, not 4. --tag-column"),
        ("doccano-corrected.jsonl", "its own labels are read instead"),
        ("doccano-grapheme-crlf.jsonl", "count graphemes"),
        ("ls-full.conll", "Label Studio's one document mark"),
        ("ls-ground-truth-min.json", "the same text as an earlier record, but differently"),
        ("label-case.jsonl", "'item' and 'ITEM' differ only in case"),
    ],
)
def test_what_is_in_doubt_is_reported(name, warning, caplog):
    list(ff.read(CASES / name))
    assert warning in caplog.text


def test_a_composed_and_a_decomposed_label_are_one(tmp_path):
    records = [{"text": "a", "spans": [[0, 1, label]]} for label in ("caf\xe9", "cafe\u0301")]
    assert spans(read(tmp_path, "a.json", json.dumps(records))) == [[("a", "café")]] * 2


@pytest.mark.parametrize(
    ("name", "meant"), [("hf-numeric.jsonl", BOTH), ("numeric-tags.conll", WHOLE)]
)
def test_whole_numbers_need_their_names(name, meant):
    with pytest.raises(ff.FarfieldError, match="--tag-names"):
        list(ff.read(CASES / name))
    with pytest.raises(ff.FarfieldError, match="the names are for 0 to 2"):
        list(ff.read(CASES / name, tag_names=NAMES[:3]))
    assert spans(ff.read(CASES / name, tag_names=NAMES)) == [meant]


@pytest.mark.parametrize(
    "text",
    [
        "O\r\nB-x\n\n",
        "O, B-x",
        '["O", "B-x"]',
        '{"B-x": 1, "O": 0}',
        '{"id2label": {"0": "O", "1": "B-x"}}',
    ],
)
def test_tag_names_as_people_have_them(text):
    assert parse_tag_names(text, "names") == ["O", "B-x"]


@pytest.mark.parametrize(
    ("rows", "column", "meant"),
    [
        # Chunks are not the tags, even where there are no names.
        (["Dana NNP I-NP B-PER", "won VBD I-VP O"], None, [("Dana", "PER")]),
        (["It PRP I-NP O", "won VBD I-VP O"], None, []),
        (["Dana NNP I-NP B-PER", "won VBD I-VP O"], 3, [("Dana", "NP"), ("won", "VP")]),
        (["Dana B-PER O O", "won O O O"], None, [("Dana", "PER")]),
        (["her B-PER B-PER", "son I-PER O", "won O O"], None, [("her son", "PER")]),
        (["her B-PER B-PER", "son I-PER", "won O"], 3, [("her", "PER")]),
        (["her B-PER|B-PER", "son I-PER", "won O"], None, [("her son", "PER")]),
        # A column added by `tag`, and a gazetteer's column before the tags.
        (["Dana B-LOC B-PER", "won O O"], None, [("Dana", "PER")]),
        (["Dana O B-PER", "Bath B-TOWN O", "won O O"], None, [("Dana", "PER")]),
        # Labels that only look like parts of a scheme.
        (["a A", "b B", "c O"], None, [("a", "A"), ("b", "B")]),
        (["a TYPE_A", "b TYPE_B", "c O"], None, [("a", "TYPE_A"), ("b", "TYPE_B")]),
    ],
)
def test_which_column_holds_the_tags(tmp_path, rows, column, meant):
    assert spans(read(tmp_path, "a.conll", "\n".join(rows), tag_column=column)) == [meant]


def test_ids_and_offsets_before_the_words_are_not_the_words(tmp_path, caplog):
    words = ["Dana", "left", "for", "Oslo", "on", "4", "May", "."]
    rows = [f"doc/7 {10 * n} {word} {'O' if n else 'B-PER'}" for n, word in enumerate(words)]
    [document] = read(tmp_path, "a.conll", "\n".join(rows))
    assert document.words() == [words] and "words are taken from column 3" in caplog.text


def test_a_tag_column_that_is_not_there_is_refused():
    with pytest.raises(ff.FarfieldError, match="--tag-column is 5, but found 4 columns"):
        list(ff.read(CASES / "two-tag-columns.tsv", tag_column=5))


def test_a_row_that_lost_its_tag_does_not_make_the_chunks_the_tags(tmp_path):
    with pytest.raises(ff.FarfieldError, match="line 2: found 3 columns"):
        read(tmp_path, "a.conll", "Dana NNP I-NP B-PER\nwon VBD I-VP\nit PRP I-NP O\n")


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_of_words_has_sentences_and_documents(tmp_path, delimiter):
    rows = ["doc_id|sentence_id|token|label", "a|1|Dana|B-PER", "a|2|Oslo|B-LOC", "b|3|It|O"]
    documents = read(tmp_path, "a.csv", "\r\n".join(rows).replace("|", delimiter))
    assert [(d.id, d.text, marked(d)) for d in documents] == [
        ("a", "Dana\nOslo", BOTH),
        ("b", "It", []),
    ]


def test_tags_beside_a_text_are_moved_to_it(tmp_path):
    record = {"text": "(Dana  Marsh)", "tokens": ["(", "Dana", "Marsh", ")"], "fine": [0, 1, 2, 0]}
    [document] = read(tmp_path, "a.jsonl", json.dumps(record), tag_column="fine", tag_names=NAMES)
    assert (document.text, marked(document)) == (record["text"], [("Dana  Marsh", "PER")])


@pytest.mark.parametrize("indent", [None, 2])
def test_spacys_pairs_in_every_layout(tmp_path, indent):
    pair = ["Dana left", {"entities": [[0, 4, "PER"]]}]
    layouts = [[pair, pair], {"classes": ["PER"], "annotations": [pair, None, pair]}]
    for text in [*(json.dumps(x, indent=indent) for x in layouts), f"{json.dumps(pair)}\n" * 2]:
        assert spans(read(tmp_path, "train", text)) == [BOTH[:1]] * 2


def test_a_span_deleted_in_doccano_stays_deleted(tmp_path):
    stale = [{"start": 0, "end": 2, "label": "PER", "confidence": 0.5}]
    record = {"text": "It won", "spans": stale, "label": [], "Comments": []}
    assert spans(read(tmp_path, "a.jsonl", json.dumps(record))) == [[]]


def test_doccanos_offsets_in_code_points_are_left_alone(tmp_path):
    record = {"text": "🎉 Dana won", "label": [[2, 6, "PER"]], "Comments": []}
    assert spans(read(tmp_path, "a.jsonl", json.dumps(record))) == [BOTH[:1]]


def test_yes_or_no_answers_say_nothing_of_the_other_words(tmp_path):
    [document] = ff.read(CASES / "prodigy-binary.jsonl")
    assert document.with_unknown().tags() == [["B-PER", "?", "?", "B-LOC", "?"]]
    ff.write(document, tmp_path / "again.jsonl")
    assert (
        next(ff.read(tmp_path / "again.jsonl")).with_unknown().tags()
        == document.with_unknown().tags()
    )


def test_unknown_words_are_not_learnt_as_having_no_label():
    def documents(partial):
        dana, oslo = ff.Span(0, 4, "PER"), ff.Span(10, 14, "LOC")
        return [ff.Document("Dana left Oslo", [dana], partial=partial)] * 9 + [
            ff.Document("Dana left Oslo", [dana, oslo])
        ] * 2

    found = [
        ff.train(documents(partial), iterations=20).tag(documents(partial)[0])
        for partial in (True, False)
    ]
    assert spans(found) == [BOTH, BOTH[:1]] and not found[0].partial


@pytest.mark.extras
def test_a_docbin(tmp_path):
    import spacy

    whole, partly = spacy.blank("en").pipe(["Dana left Oslo", "Dana left Oslo"])
    whole.ents = [whole.char_span(0, 4, "PER"), whole.char_span(10, 14, "LOC")]
    partly.set_ents([partly.char_span(0, 4, "PER")], default="missing")
    data = spacy.tokens.DocBin(docs=[whole, partly]).to_bytes()
    assert spans(read(tmp_path, "train", data)) == [BOTH, [BOTH[0], ("left Oslo", "?")]]
    with pytest.raises(ff.FarfieldError, match="damaged"):
        read(tmp_path, "train.spacy", data[:-9])


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "Москва"), ("gbk", "北京"), ("utf-32", "北京")]
)
def test_an_encoding_can_be_named(tmp_path, caplog, encoding, word):
    content = f"-DOCSTART- O\n\n{word} B-LOC\n"
    for data in content.encode(encoding), content.encode("utf-8-sig"):
        assert spans(read(tmp_path, "a.conll", data, encoding=encoding)) == [[(word, "LOC")]]
    assert not caplog.text


def test_a_wrong_encoding_is_refused(tmp_path):
    with pytest.raises(ff.FarfieldError, match="unknown encoding 'rot13'"):
        read(tmp_path, "a.txt", "a", encoding="rot13")
    with pytest.raises(ff.FarfieldError, match="line 2: this is not utf-8"):
        read(tmp_path, "a.txt", b"a\n\xff", encoding="utf-8")
