"""The constraints on wording, in the bundled model."""

import pytest

import farfield as ff
from farfield.tasks.references.wording import NameCues

ARTICLE = "Tolls and tides. Marine Letters, 38:10–15, 2000."
CHAPTER = (
    "Okoro, Nia. « Les bacs du nord ». Dans : Le sel et les routes de l’Europe: actes du colloque "
    "international 3-4 mai 2001 Université Lille. Sous la dir. de Claire Morel, Luc Vasseur et "
    "Anne Petit-Roux. Lille : Presses du Nord, coll. « Passages », 2005, p. 11–29."
)


def families(item, role="author"):
    return [name["family"] for name in item.get(role, [])]


@pytest.mark.parametrize(
    ("text", "book", "editors"),
    [
        (CHAPTER, "Le sel et les routes", ["Morel", "Vasseur", "Petit-Roux"]),
        ("Okoro, N. in River Ecology (ed. Vesk, O.) 1–20 (Wiley, 1999).", "River Eco", ["Vesk"]),
        (
            "Tal, E. et al. in Salt Marshes (eds Roos, P. & Finn, A.) 3–8 (Wiley, York, 2007).",
            "Salt Marshes",
            ["Roos", "Finn"],
        ),
    ],
)
def test_editors_follow_their_cue(text, book, editors):
    [item] = ff.parse_references([text])
    assert families(item, "editor") == editors
    assert item["container-title"].startswith(book)


def test_a_cue_outweighs_the_scores():
    tagger = ff.load("references")["fields"].model
    lattice, document = tagger.lattice(CHAPTER), tagger.tokenise(CHAPTER)
    scores = lattice.scores.copy()
    start, end = document.tokens.starts.searchsorted(
        [CHAPTER.index("Sous"), CHAPTER.index("Lille :")]
    )
    scores[start:end, [tag.endswith("note") for tag in lattice.labels]] += 5
    misled = ff.Lattice(scores, lattice.transitions, lattice.labels)
    for constraints, label in ([], "note"), (tagger.constraints, "editor"):
        tags = ff.decode(misled, constraints, document).labels
        assert {tag[2:] for tag in tags[start : end - 1]} == {label}


@pytest.mark.parametrize(("kind", "label"), [("Thèse de doctorat", "O"), ("Actes", "editor")])
def test_the_supervisor_of_a_thesis_need_be_no_editor(kind, label):
    text = f"{kind}, sous la direction de Claire"
    document = ff.load("references")["fields"].model.tokenise(text)
    lattice = ff.Lattice([[1, 0]] * len(document.tokens), [[0, 0], [0, 0]], ["O", "editor"])
    assert ff.decode(lattice, [NameCues()], document).labels[-1] == label


@pytest.mark.parametrize(("key", "given"), [("Lund (2019)", "Sara"), ("Lund (2019a)", "Piet")])
def test_the_author_follows_a_key_with_the_same_name(key, given):
    [item] = ff.parse_references([f"{key} {given} Lund. Weighing cargo. Mar Lett, 8:20–31, 2019."])
    assert item["author"] == [{"family": "Lund", "given": given}]
    assert item["title"] == "Weighing cargo"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("St John P Jr", ["St John"]),
        ("Santa Maria P Jr", ["Santa Maria"]),
        ("Lloyd George D Jr, Tal E, Vesk O", ["Lloyd George", "Tal", "Vesk"]),
        ("Smith John A, Doe Jane B", ["Smith", "Doe"]),
        ("P. Uma Devi", ["Uma Devi"]),
        ("K. Anitha Kumari", ["Anitha Kumari"]),
        ("W. Bruce Croft", ["Croft"]),
    ],
)
def test_a_family_name_of_two_words(names, expected):
    assert families(ff.parse_references([f"{names}. {ARTICLE}"])[0]) == expected


@pytest.mark.parametrize(
    ("others", "family"),
    [("N. Okoro, O. Vesk, E. Tal", "Uma Shankar"), ("Nia Okoro, Omar Vesk, Eli Tal", "Shankar")],
)
def test_a_sole_author_is_read_like_the_others_in_the_list(others, family):
    rows = [f"{names}. {ARTICLE}" for names in ("P. Uma Shankar", others, others)]
    assert families(ff.parse_references(rows)[0]) == [family]


def test_a_change_gives_its_reason():
    tagged = ff.load("references")["names"].model.tag("Tal E, Vesk O\nSt John P Jr")
    assert [change.reason for change in tagged.changes] == ["these two words are one name"]
