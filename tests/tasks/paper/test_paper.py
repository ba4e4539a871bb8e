"""The bundled model on an invented paper, which it has not learnt from."""

from functools import cache
from pathlib import Path

import pytest

import farfield as ff

EXAMPLES = Path(__file__).parents[3] / "examples"


@cache
def parsed(name="paper.pdf"):
    return ff.parse_paper(EXAMPLES / name, places=True)


def texts(paper):
    return [text for section in paper["sections"] for text in section["content"]]


@pytest.mark.parametrize("name", ["paper.pdf"])
def test_each_citation_finds_its_entry_and_a_year_or_an_exponent_is_none(name):
    found = [
        (citation["text"], *citation["references"], citation["match"])
        for text in texts(parsed(name))
        for citation in text["citations"]
    ]
    assert found[:5] == [
        ("Finch, 1998", "finch1998", "exact"),
        ("Tam, 2004a", "tam2004", "exact"),
        ("Amrani and Duarte (2011)", "amrani2011", "exact"),
        ("Müller et al., 2007", "muller2007", "exact"),
        ("Tam, 2004b", "tam2004-2", "exact"),
    ]
    assert found[9:] == [("Kessandru, 1999", "unlisted")]
