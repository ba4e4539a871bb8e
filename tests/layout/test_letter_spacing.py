import pytest
from support.layouts import printed_pages, rows

import farfield as ff
from farfield.layout.letter_spacing import without_letter_spacing


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("S K I L L S\nKnots", "SKILLS\nKnots"),
        ("A N N  L E E", "ANN LEE"),
        ("J o   d e   W i t, cook", "Jo de Wit, cook"),
        ("A N N E - M A R I E   O ' N E I L", "ANNE-MARIE O'NEIL"),
        ("J R R Tolkien", "J R R Tolkien"),
        ("A\tB\tC\tD", "A\tB\tC\tD"),
    ],
)
def test_typed_letters_become_words(typed, meant):
    assert without_letter_spacing(ff.Document(typed)).text == meant


def test_printed_words_part_at_the_wider_gaps_and_keep_their_places():
    lefts = 50, 61, 72, 88, 99, 110
    page = printed_pages([rows((c, x, x + 7))[0] for c, x in zip("ANNLEE", lefts, strict=True)])
    found = without_letter_spacing(page)
    assert found.text.split() == ["ANN", "LEE"]
    assert page.text[found.origin.to_whole([4])[0]] == "L"
