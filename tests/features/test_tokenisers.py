import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.news import cut

from farfield.features.tokenisers import line_pieces, lines, pieces, words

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


def test_prose_is_cut_into_sentences_and_words():
    assert sentences(words, PROSE) == [
        "Café|deal",
        "Quillfeather|Inc.|hired|Dr.|Zoë|O'Neil|at|3:30|.",
        "It|'s|the|U.S.|firm|'s|long-planned|Easter|move|,|and|it|cost|$|1,200.50|in|all|,|which|"
        "was|more|than|the|board|had|hoped|.",
        "Nobody|left",
    ]


def test_pieces_and_lines():
    assert sentences(line_pieces, "a1b..\n\n  été ") == ["a|1|b|.|.", "été"]
    assert sentences(lines, " one two \n\nthree") == ["one two|three"]


@pytest.mark.parametrize("tokeniser", [words, pieces, line_pieces])
def test_the_way_a_file_was_saved_changes_nothing(tokeniser):
    messy = unicodedata.normalize("NFD", PROSE).replace("\n", " \r\n").replace(" h", "\xa0h")
    assert sentences(tokeniser, "\ufeff" + messy) == sentences(tokeniser, PROSE)


@pytest.mark.parametrize("tokeniser", [words, pieces, line_pieces, lines])
@given(
    text=st.text(st.sampled_from("aZé1.'-&  \n\n\r\t\u0301\u200d😀漢\ud800\x00\x1c"), max_size=30)
)
def test_tokens_are_ordered_and_leave_out_only_space(tokeniser, text):
    tokens = tokeniser(text)
    found = [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    assert all(found) and (tokens.starts[1:] >= tokens.ends[:-1]).all()
    assert "".join("".join(found).split()) == "".join(text.split())
    assert tokens.offsets.tolist() == sorted({0, len(found), *tokens.offsets.tolist()})
