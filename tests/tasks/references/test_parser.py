"""From input to CSL-JSON with the bundled model."""

from pathlib import Path

import pytest
from support.papers import REFERENCES, paper

import farfield as ff
from farfield import parse_references

EXAMPLE = Path(__file__).parents[3] / "examples/references.txt"
BELL = [{"family": "Bell", "given": "A."}]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("(1999). Salt roads (A. Bell, Trans.). Quill.", {"translator": BELL, "editor": None}),
        (
            "(1999). Salt roads (A. Bell, Ed. & Trans.). Quill.",
            {"translator": BELL, "editor": BELL},
        ),
        (
            "(1999). Salt roads. Quill. (Original work published 1921)",
            {"original-date": {"date-parts": [[1921]]}, "issued": {"date-parts": [[1999]]}},
        ),
        ("(in press). Salt roads. Upland Journal.", {"status": "in press", "issued": None}),
        (
            "(2018). Salt roads [Doctoral dissertation, Halbrin University]. Thesis Archive.",
            {"type": "thesis", "publisher": "Halbrin University"},
        ),
        ("(2004). Salt roads. 2 vols. Leeds: Quill.", {"number-of-volumes": "2", "volume": None}),
        ("(2019). Salt roads. Upland Review, 12, Article e1042.", {"page": "e1042"}),
        (
            "Salt roads. J Orv Med. 2020;12(3):1-9. Epub 2020 Jan 12.",
            {"issued": {"date-parts": [[2020]]}},
        ),
        ("(2022). Salt roads. PsyArXiv. https://example.org/1", {"type": "article"}),
    ],
)
def test_the_set_phrases_of_style_manuals(rest, expected):
    [item] = parse_references(f"Vesk, O. {rest}")
    assert item["title"] == "Salt roads"
    assert {variable: item.get(variable) for variable in expected} == expected


def test_the_example():
    items = parse_references(EXAMPLE)
    assert [(item["id"], item["type"]) for item in items] == [
        ("amrani2016", "article-journal"),
        ("northmere2021", "webpage"),
        ("okoro2009", "chapter"),
        ("pellinore1998", "book"),
        ("pellinore2004", "thesis"),
    ]
    assert items[0]["DOI"] == "10.5555/jtm.2016.0412"
    assert items[1]["accessed"] == {"date-parts": [[2023, 5, 12]]}
    assert all(0 < item["custom"]["confidence"] <= 1 for item in items)


def test_text_bytes_and_a_path_give_the_same():
    text = EXAMPLE.read_text(encoding="utf-8")
    windows = text.replace("\n", "\r\n").encode("utf-16")
    assert parse_references(text) == parse_references(windows) == parse_references(EXAMPLE)


def test_a_paper_gives_the_items_of_its_list():
    items = parse_references(paper(REFERENCES, columns=2))
    assert [item["custom"]["source"] for item in items] == REFERENCES
    assert [item["title"] for item in items] == [
        text.split("). ")[1].split(". Journal")[0] for text in REFERENCES
    ]


def test_a_model_for_another_task_is_refused():
    tagger = ff.train([ff.Document("Dana rows", (ff.Span(0, 4, "PER"),))], iterations=1)
    with pytest.raises(ff.FarfieldError, match="does not label references"):
        parse_references(REFERENCES[0], model=tagger)


def test_a_list_of_strings_gives_one_item_for_each_in_order():
    strings = ["", f"[7] {REFERENCES[0]}", "  ", REFERENCES[1].replace(" ", "\r\n", 2), "?", ""]
    items = parse_references(strings)
    assert [item["custom"]["source"] for item in items] == strings
    assert ["title" in item for item in items] == [False, True, False, True, False, False]
    assert items[1]["citation-number"] == "7"
    assert len({item["id"] for item in items}) == len(strings)
    assert parse_references(iter(strings)) == items
    assert parse_references([]) == []


@pytest.mark.parametrize(
    ("row", "way_out"), [(None, "fillna"), (float("nan"), "fillna"), (EXAMPLE, "each file")]
)
def test_a_row_that_is_no_string_is_named(row, way_out):
    with pytest.raises(ff.FarfieldError, match=f"index 1: .*{way_out}"):
        parse_references([REFERENCES[0], row])
