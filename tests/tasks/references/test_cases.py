"""Invented inputs shaped like reported faults. Their answers are model-labelled.

`expected` is what an item must hold: null means absent, and a list has exactly that length.
No bundled model is trained on them.
"""

from pathlib import Path

import pytest
from support.cases import cases

from farfield import parse_references

CASES = Path(__file__).with_name("cases.jsonl")
# By line of cases.jsonl.
STILL_WRONG = {5, 21}


@pytest.mark.parametrize("case", cases(CASES, STILL_WRONG))
def test_a_reported_fault_is_mended(case):
    expected = case["expected"] if case["kind"] == "reference-list" else [case["expected"]]
    items = parse_references(case["input"])
    assert len(items) == len(expected)
    for item, wanted in zip(items, expected, strict=True):
        assert {variable: item.get(variable) for variable in wanted} == wanted
