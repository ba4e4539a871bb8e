"""Invented résumés shaped like public bug reports, with model-labelled answers."""

import json
from pathlib import Path

import pytest

import farfield as ff

FOLDER = Path(__file__).parent / "cases"
CASES = list(map(json.loads, (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()))


def shaped_like(expected, found):
    """What was found at the places that are expected. None is absent, and a list stays whole."""
    if isinstance(expected, dict):
        return {key: shaped_like(value, (found or {}).get(key)) for key, value in expected.items()}
    if isinstance(expected, list) and len(found or []) == len(expected):
        return list(map(shaped_like, expected, found))
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_a_reported_layout(case):
    found = ff.parse_resume(
        FOLDER / case["file"] if "file" in case else None, text=case.get("input")
    )
    assert shaped_like(case["expected"], found) == case["expected"]


@pytest.mark.xfail(strict=True, reason="the other heads, all title, outvote its employer")
def test_the_only_head_that_names_an_employer():
    job = ff.parse_resume(FOLDER / "employers-in-prose.docx")["work"][2]
    assert (job["position"], job.get("name")) == ("Intern", "Leeds Print Workshop")


def test_a_sentence_that_names_the_employer_stays_whole():
    job = ff.parse_resume(FOLDER / "employers-in-prose.docx")["work"][1]
    assert job["summary"] == "I joined Pentagram after college and worked on brand identities."
