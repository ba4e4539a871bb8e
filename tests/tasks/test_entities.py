"""Invented inputs shaped like reported faults. Their answers are model-labelled.

The bundled model is not trained on them.
"""

import json
from pathlib import Path

import pytest

import farfield as ff

LINES = Path(__file__).with_name("entity_cases.jsonl").read_text(encoding="utf-8").splitlines()
STILL_WRONG = {6}


def marked(number, line):
    marks = [pytest.mark.xfail(strict=True)] * (number in STILL_WRONG)
    return pytest.param(json.loads(line), id=f"line {number}", marks=marks)


@pytest.mark.parametrize("case", [marked(*each) for each in enumerate(LINES, 1)])
def test_the_bundled_model_finds_the_names(case):
    spans = ff.load("entities").tag(case["input"]).spans
    assert [[span.text, span.label] for span in spans] == case["expected"]


@pytest.mark.parametrize("name", ["Dana Marsh", "Emily Wood", "Carl Field", "Peter Banks"])
def test_a_surname_that_is_also_a_word_belongs_to_a_person(name):
    spans = ff.load("entities").tag(f"{name} flew to Oslo.").spans
    assert [(span.text, span.label) for span in spans] == [(name, "PER"), ("Oslo", "LOC")]
