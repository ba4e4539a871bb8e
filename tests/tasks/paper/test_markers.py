import pytest

from farfield.tasks.paper import markers
from farfield.tasks.paper.prose import sentences


@pytest.mark.parametrize(
    ("text", "form", "keys"),
    [
        ("tolls [1, 3–5].", "brackets", "1|3 4 5"),
        ("tolls [2]–[4] and", "brackets", "2 3 4"),
        ("tolls [see 7, p. 12]", "brackets", "7"),
        ("tolls [18-21;23-5]", "brackets", "18 19 20 21|23 24 25"),
        ("tolls (4,9) and", "parentheses", "4|9"),
        ("tolls.¹²,¹⁴⁻¹⁶ The", "superscript", "12|14 15 16"),
        ("tolls[³] and", "brackets", "3"),
        ("as in refs. 3 and 8", "worded", "3|8"),
        ("tolls.12,13 The", "glued", "12|13"),
    ],
)
def test_numbers_and_ranges(text, form, keys):
    found = list(markers.numbers_in(text, 0, len(text), glued=form == "glued"))
    assert {each.form for each in found} == {form}
    assert "|".join(" ".join(each.keys) for each in found) == keys


@pytest.mark.parametrize(
    "text", ["rose by 3.5 in 12 years", "(p = 0.05)", "[0.2, 0.4]", "Ca²⁺, SO4²⁻ ions"]
)
def test_other_numbers_are_no_candidates(text):
    assert not list(markers.numbers_in(text, 0, len(text), glued=True))


def test_years_with_their_letters_and_names():
    text = "as van Dam et al. (2004a,b) and (Tam & Lee, 1999; Finch in press) say of 12004.5"
    found = list(markers.years_in(text, 0, len(text)))
    assert [each.keys for each in found] == [("2004", "a"), ("2004", "b"), ("1999", ""), ("", "")]
    names = [text[markers.names_before(text, each) : each.start] for each in found]
    assert names == ["van Dam et al. (", "", "Tam & Lee, ", "Finch "]


@pytest.mark.parametrize(
    "parts",
    [
        ["Tam et al. (2004) saw it, e.g. in Fig. 2.", "Tolls rose by 0.5 a year."],
        ["Tolls rose.¹² ", "Did L. H. Tam know?", "“No.”", "pH fell."],
        ["Tolls rose.[3, 4]", "Ferries stayed"],
    ],
)
def test_sentences(parts):
    parts = [part.strip() for part in parts]
    text = " ".join(parts)
    assert [text[start:end] for start, end in sentences(text)] == parts


def test_german_names_and_letters():
    text = "wie bei (Tam/Okoro 2003a und b)"
    found = list(markers.years_in(text, 0, len(text)))
    assert [each.keys for each in found] == [("2003", "a"), ("2003", "b")]
    assert text[markers.names_before(text, found[0]) : found[0].start] == "Tam/Okoro "


@pytest.mark.parametrize(
    "text",
    [
        "Scores lay in the range [1, 5].",
        "for all x ∈ [2, 3], and",
        "f is continuous on (1, 2) and",
        "for t in [1,4] we have",
        "the square [1, 2] × [3, 4]",
        "with weights w = [1, 4, 2]",
        "on the closed interval [2; 7]",
    ],
)
def test_intervals_and_vectors_are_no_candidates(text):
    assert not list(markers.numbers_in(text, 0, len(text), glued=False))


@pytest.mark.parametrize(
    "text",
    [
        "within the normal range [1, 5].",
        "it prolongs the QT interval [3, 4].",
        "as is shown in [1, 5]",
        "this builds on [2, 3]",
        "see e.g. in [2, 3]",
        "the values in [4]",
    ],
)
def test_citations_after_such_words_stay_candidates(text):
    assert list(markers.numbers_in(text, 0, len(text), glued=False))
