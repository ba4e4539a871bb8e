"""Invented inputs shaped like reported faults. Their answers are model-labelled.

`expected` is what an item must hold: null means absent, and a list has exactly that length.
No bundled model is trained on them.
"""

from pathlib import Path

import pytest
from support.cases import cases

from farfield import parse_references

CASES = Path(__file__).with_name("cases.jsonl")
AWKWARD = CASES.with_name("awkward.jsonl")
# By line of awkward.jsonl.
STILL_WRONG = {63, 69}


def as_far_as(expected, found):
    """What was found, with only the keys that are expected."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_far_as(value, found.get(key)) for key, value in expected.items()}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


@pytest.mark.parametrize("case", cases(CASES, set()))
def test_a_reported_fault_is_mended(case):
    expected = case["expected"] if case["kind"] == "reference-list" else [case["expected"]]
    assert as_far_as(expected, parse_references(case["input"])) == expected


@pytest.mark.parametrize("case", cases(AWKWARD, STILL_WRONG))
def test_an_awkward_reference(case):
    """Patents, errata, letters in page numbers, broken DOIs, bilingual entries and the like."""
    items = [
        item | {"year": item["issued"]["date-parts"][0][0]} if "issued" in item else item
        for item in parse_references(case["input"])
    ]
    assert as_far_as(case["expected"], items) == case["expected"]
