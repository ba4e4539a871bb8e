"""From input to CSL-JSON with the bundled model. The cases' answers are model-labelled."""

import json
from pathlib import Path

import pytest
from support.papers import REFERENCES, paper

import farfield as ff
from farfield import parse_references

CASES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
EXAMPLE = Path(__file__).parents[3] / "examples/references.txt"


@pytest.mark.parametrize("case", [*map(json.loads, CASES)], ids=lambda case: case["input"][:12])
def test_hard_cases(case):
    items = parse_references(case["input"])
    for item, expected in zip(items, case["expected"], strict=True):
        assert {variable: item.get(variable) for variable in expected} == expected
        assert ("title" in item) == ("title" in expected)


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
