"""Invented inputs shaped like reported faults. Their answers are model-labelled.

`expected` is what an item must hold: null means absent, and a list has exactly that length.
No bundled model is trained on them.
"""

import json
from pathlib import Path

import pytest

from farfield import parse_references

LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
# By line of cases.jsonl.
STILL_WRONG = {5, 21}


def marked(number, line):
    marks = [pytest.mark.xfail(strict=True)] * (number in STILL_WRONG)
    return pytest.param(json.loads(line), id=f"line {number}", marks=marks)


@pytest.mark.parametrize("case", [marked(*each) for each in enumerate(LINES, 1)])
def test_a_reported_fault_is_mended(case):
    expected = case["expected"] if case["kind"] == "reference-list" else [case["expected"]]
    items = parse_references(case["input"])
    assert len(items) == len(expected)
    for item, wanted in zip(items, expected, strict=True):
        assert {variable: item.get(variable) for variable in wanted} == wanted
