import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.news import cut

import farfield as ff
from farfield.core.batch import batch_of
from farfield.features.tokenisers import TOKENISERS, line_pieces, lines, pieces
from farfield.features.tokenisers.choosing import CANDIDATES, choose_tokeniser
from farfield.features.tokenisers.for_classifiers import words
from farfield.features.tokenisers.prose import whole_words

DEFAULTS = {"generic": "pieces@2", "entities": "words@2"}
FOR_ANY_SCRIPT = [TOKENISERS[name] for name in CANDIDATES]
PROSE = (
    "Café deal\n"
    "Quillfeather Inc. hired Dr. Zoë O'Neil at 3:30. It's the U.S. firm's long-planned\n"
    "Easter move, and it cost $1,200.50 in all, which was more than the board had hoped.\n\n"
    "Nobody left"
)


def sentences(tokeniser, text):
    tokens = tokeniser(text)
    found = [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    return [unicodedata.normalize("NFC", "|".join(line)) for line in cut(found, tokens.offsets)]


@pytest.mark.parametrize("tokeniser", [words, whole_words])
def test_prose_is_cut_into_sentences_and_words(tokeniser):
    assert sentences(tokeniser, PROSE) == [
        "Café|deal",
        "Quillfeather|Inc.|hired|Dr.|Zoë|O'Neil|at|3:30|.",
        "It|'s|the|U.S.|firm|'s|long-planned|Easter|move|,|and|it|cost|$|1,200.50|in|all|,|which|"
        "was|more|than|the|board|had|hoped|.",
        "Nobody|left",
    ]


def test_pieces_and_lines():
    assert sentences(line_pieces, "a1b..\n\n  été ") == ["a|1|b|.|.", "été"]
    assert sentences(lines, " one two \n\nthree") == ["one two|three"]


@pytest.mark.parametrize("tokeniser", [words, pieces, line_pieces, *FOR_ANY_SCRIPT])
def test_the_way_a_file_was_saved_changes_nothing(tokeniser):
    messy = unicodedata.normalize("NFD", PROSE).replace("\n", " \r\n").replace(" h", "\xa0h")
    assert sentences(tokeniser, "\ufeff" + messy) == sentences(tokeniser, PROSE)


@pytest.mark.parametrize("tokeniser", [words, pieces, line_pieces, lines, *FOR_ANY_SCRIPT])
@given(
    text=st.text(st.sampled_from("aZé1.'-&  \n\n\r\t\u0301\u200d😀漢\ud800\x00\x1c"), max_size=30)
)
def test_tokens_are_ordered_and_leave_out_only_space(tokeniser, text):
    tokens = tokeniser(text)
    found = [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    assert all(found) and (tokens.starts[1:] >= tokens.ends[:-1]).all()
    assert "".join("".join(found).split()) == "".join(text.split())
    assert tokens.offsets.tolist() == sorted({0, len(found), *tokens.offsets.tolist()})


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("words@2", "他在IBM工作。「好。」", ["他|在|IBM|工|作|。", "「|好|。|」"]),
        ("words-and-addresses@1", "Al.Bo@Co.org. Or @Di.Ed", ["Al.Bo@Co.org|.", "Or|@|Di|.|Ed"]),
        ("words-and-addresses@1", "a@b", ["a@b"]),
        ("words@2", "ラーメンと", ["ラ|ー|メ|ン|と"]),
        ("words@2", "ที่กรุงเทพ", ["ที่|ก|รุ|ง|เ|ท|พ"]),
        ("words@2", "भारत में। 한국 정부", ["भारत|में|।", "한국|정부"]),
        ("words@2", "In the U.S. The end of vitamin A.", ["In|the|U.S.", "The|end|of|vitamin|A|."]),
        ("words@2", 'He said "Go." Ann left', ['He|said|"|Go|.|"', "Ann|left"]),
        ("words@2", "See https://a.org/b?c=1, E. coli", ["See|https://a.org/b?c=1|,|E.|coli"]),
        ("split-words@1", "Dr. Li's G6PD-low cells. No", ["Dr|.|Li|'|s|G6PD|-|low|cells|.", "No"]),
        ("pieces@2", "a1b.. 北京\n\nété", ["a|1|b|.|.|北|京|été"]),
        ("characters@1", "ab 12。北", ["a|b|1|2|。", "北"]),
        ("spaces@1", "北京 a-b ,\nc", ["北京|a-b|,", "c"]),
    ],
)  # fmt: skip
def test_each_tokeniser_cuts_as_it_says(name, text, expected):
    assert sentences(TOKENISERS[name], text) == expected


@pytest.mark.parametrize("name", CANDIDATES)
def test_invisible_characters_change_no_word(name):
    clean = "The Northern Association met in Manchester"
    pasted = "\ufeffThe North\xadern Asso\xadciation\u200b met in Man\u200bchester"
    batch = batch_of([ff.Document(clean), ff.Document(pasted)], TOKENISERS[name])
    first, second = np.split(batch.types, batch.bounds[1:2])
    assert first.tolist() == second.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "These people came:\nLaura Benning\nDavid Okafor\nMaria Castellanos",
        "Best regards,\nDana Marsh\nHead of Sales\nQuillfeather Ltd.\nLondon",
        "Bank of England\nBank of Japan\nUniversity of California at Berkeley\nHarvard University",
        "dana marsh\njohn smith\nann lee",
        "- the new office in Madrid\n- Toronto gets one too.",
        "王小明\n李大同\n张三丰",
    ],
)
def test_the_lines_of_a_list_stay_apart(text):
    assert len(sentences(whole_words, text)) == len(text.split("\n"))


@pytest.mark.parametrize("width", [24, 30, 40, 60, 72, 100])
def test_hard_wrapping_changes_no_sentence(width):
    text = (
        "The prize was given to Maria Gonzalez at a dinner in Buenos Aires. She had left the Bank "
        "of England in spring, and now works with David Okafor for the World Health Organization."
    )
    wrapped = textwrap.fill(text, width, subsequent_indent="  ")
    assert sentences(whole_words, wrapped) == sentences(whole_words, text)


def given_tokens(*lines):
    rows = [line.split() for line in lines]
    return [ff.Document.from_tokens(rows, [["B-x", *"O" * (len(row) - 1)] for row in rows])]


@pytest.mark.parametrize("task", ["generic", "entities"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Ann 's long-planned move cost 1,200 .", "It failed ."], "words@2"),
        (["G6PD - deficient cells ( 0 . 05 ) grew .", "It failed ."], "split-words@1"),
        (["北 京 在 2 0 0 8 年 。", "他 去 I B M 。"], "characters@1"),
        (["12 Main St., Apt#4", "7 High Rd., Leeds"], "spaces@1"),
    ],
)
def test_given_tokens_choose_the_tokeniser(task, lines, expected, caplog):
    assert choose_tokeniser(given_tokens(*lines), DEFAULTS[task], CANDIDATES) == expected
    assert not caplog.records


def test_tokens_that_no_tokeniser_gives_are_warned_of(caplog):
    ff.train(given_tokens("北京 大学 很 有名 。"))
    assert "'北京' is one that it does not" in caplog.text


def test_spans_inside_words_choose_a_finer_tokeniser():
    whole, part = (ff.Document("cancer-prone mice", [ff.Span(0, end, "x")]) for end in (12, 6))
    assert choose_tokeniser([whole], "words@2", CANDIDATES) == "words@2"
    assert choose_tokeniser([part], "words@2", CANDIDATES) == "split-words@1"


def test_a_model_of_characters_in_rows_reads_raw_text():
    rows = [list(f"{who}住在{where}。") for who in "他她我" for where in ("北京", "上海")]
    tagger = ff.train([ff.Document.from_tokens(r, [*"OOO", "B-LOC", "I-LOC", "O"]) for r in rows])
    assert [span.text for span in tagger.tag("我住在上海。").spans] == ["上海"]


def test_a_chosen_tokeniser_is_saved(tmp_path):
    ff.register_tokeniser("semicolons@1", lambda text: text.split(";"))
    row = ff.Document("red wine; 12", [ff.Span(0, 8, "item")])
    ff.train([row], tokeniser="semicolons").save(tmp_path / "m.ff")
    assert ff.load(tmp_path / "m.ff").tokenise("a b; c").tokens.starts.tolist() == [0, 5]
    ff.register_tokeniser("changing@1", lambda text: text.upper().split())
    with pytest.raises(ff.FarfieldError, match="'RED', which is not in the text"):
        ff.train([row], tokeniser="changing@1")
    with pytest.raises(ff.FarfieldError, match="words"):
        ff.train([row], tokeniser="wrds")
