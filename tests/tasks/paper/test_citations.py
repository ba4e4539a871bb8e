"""The bundled model on citations that are easily missed, or seen where there are none."""

import pytest

import farfield as ff

OPENING = (
    "# The river as a road\n\nNia Okoro\n\n## Introduction\n\nThe river was never only a border "
    "for those who lived beside it, and the ferries show this well. "
)
WORKS_CITED = """
Finch, Thea. *Canals and Their Accounts*. Hull UP, 1998.

Tam, Lee. *Tolls and Tides*. Penguin, 2004.

---. “Winter Crossings.” *River Studies*, vol. 12, no. 2, 2006, pp. 11–29.

Tam, Lee, and Ivo Harbin. *The Last Bridge*. Routledge, 2011.

Van der Vesk, Oda, et al. *A Catalogue of Ferries*. Brill, 2015.
"""
CANALS, TOLLS, WINTER, BRIDGE, CATALOGUE = range(5)


def links(text):
    paper = ff.parse_paper(text=text)
    ids = [item["id"] for item in paper["references"]]
    texts = (text for section in paper["sections"] for text in section["content"])
    return [
        (x["text"], *map(ids.index, x["references"])) for own in texts for x in own["citations"]
    ]


def essay(sentence):
    known = "It was a road (Finch 12). It was a market too (Tam and Harbin 101–03).\n\n"
    return f"{OPENING}{known}The carters knew it. {sentence}\n\n## Works Cited\n{WORKS_CITED}"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("It froze (Tam, “Winter” 14).", [("Tam, “Winter” 14", WINTER)]),
        ("It paid (see Tam, Tolls xi; Finch).", [("Tam, Tolls xi", TOLLS), ("Finch", CANALS)]),
        ("Few were left (van der Vesk et al. 7).", [("van der Vesk et al. 7", CATALOGUE)]),
        ("Finch calls it “a road of water” (3).", [("(3)", CANALS)]),
        ("Tam says that it froze (“Winter” 14).", [("“Winter” 14", WINTER)]),
        ("It froze (Finch 4), and it thawed (5).", [("Finch 4", CANALS), ("(5)", CANALS)]),
        ("It has two banks (Figure 2) and a toll (as Finch knew).", []),
        ("Finch has two kinds: (1) boats and (2) rafts.", []),
    ],
)
def test_citations_by_author_and_page(sentence, expected):
    assert links(essay(sentence)) == [
        ("Finch 12", CANALS),
        ("Tam and Harbin 101–03", BRIDGE),
        *expected,
    ]


def test_the_check_takes_no_page_for_the_number_of_an_entry():
    text = essay("Finch calls it a road (3), a market (41) and a wall (2).")
    assert [x["kind"] for x in ff.check_citations(text=text) if x["kind"] != "style"] == []


def numbered(prose, third="Vesk O. Ferries. Arch Q. 2015;6(1):30-41."):
    return (
        f"{OPENING}{prose}\n\n## References\n\n"
        "[1] Finch T. Canals and their accounts. River Stud. 1998;12(2):11-29.\n\n"
        "[2] Tam L. Tolls and tides. J Transp Mem. 2004;31(2):512-27.\n\n"
        f"[3] {third}\n\n"
        "[4] Harbin I. The last bridge. J Transp Mem. 2011;38(1):1-20.\n"
    )


def test_an_interval_is_no_citation():
    text = numbered("It was a road [1, 2]. Its scores lay in the range [1, 4]. It paid [3].")
    assert links(text) == [("1", 0), ("2", 1), ("3", 2)]


def test_an_entry_of_markup_alone_does_not_shift_the_others():
    text = numbered("It was a road [1, 2]. It paid [4].", r"\newblock\bibitem{vesk}")
    assert links(text.replace("#", "")) == [("1", 0), ("2", 1), ("4", 3)]


def test_a_year_is_no_page_though_few_entries_are_cited():
    text = f"{OPENING}It froze (Tam, 2006: 14).\n\n## Works Cited\n{WORKS_CITED}"
    assert links(text) == [("Tam, 2006", WINTER)]


@pytest.mark.parametrize("name", ["Harbi", "Harben"])
def test_a_misspelt_second_author_is_a_near_citation(name):
    text = (
        f"{OPENING}It was a road (Finch, 1998; Tam & {name}, 2011).\n\n## References\n\n"
        "Finch, T. (1998). Canals and their accounts. River Studies, 12(2), 11–29.\n\n"
        "Tam, L., & Harbin, I. (2011). The last bridge. Archives Quarterly, 6(1), 30–41.\n"
    )
    assert links(text) == [("Finch, 1998", 0), (f"Tam & {name}, 2011", 1)]
    [finding] = ff.check_citations(text=text)
    assert finding["kind"] == "mismatch" and "Harbin" in finding["message"]
