"""Invented inputs shaped like reported faults. Their answers are model-labelled.

The bundled models are not trained on them, but on variants of real text that cover their kinds.
"""

from pathlib import Path

import pytest
from support.cases import cases

import farfield as ff

CASES = Path(__file__).with_name("entity_cases.jsonl")
MODELS = "entities", pytest.param("entities-large", marks=pytest.mark.extras)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("case", cases(CASES, ()))
def test_the_bundled_models_find_the_names(case, model):
    spans = ff.load(model).tag(case["input"]).spans
    assert [[span.text, span.label] for span in spans] == case["expected"]


@pytest.mark.parametrize("name", ["Dana Marsh", "Emily Wood", "Carl Field", "Peter Banks"])
def test_a_surname_that_is_also_a_word_belongs_to_a_person(name):
    spans = ff.load("entities").tag(f"{name} flew to Oslo.").spans
    assert [(span.text, span.label) for span in spans] == [(name, "PER"), ("Oslo", "LOC")]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mr Adeyemi KC appeared for the claimant.", "Adeyemi"),
        ("Mr Okonjo KC, for the respondent, relies on the speech.", "Okonjo"),
        ("I agree with Hale LJ.", "Hale"),
        ("I agree with Castle LJ.", "Castle"),
        ("Sir Tom Hunter OBE opened the school.", "Tom Hunter"),
    ],
)
def test_letters_after_a_name_are_no_part_of_it(text, name, model):
    assert [(s.text, s.label) for s in ff.load(model).tag(text).spans] == [(name, "PER")]


def test_a_place_that_is_named_again_does_not_become_a_person():
    text = "They crossed the River Jordan at dawn. Jordan was quiet. Later they wrote about Jordan."
    assert [span.label for span in ff.load("entities").tag(text).spans] == ["LOC"] * 3


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Dr Grace York examined him. The notes were sent to York. York disagreed.", "PER PER PER"),
        ("Grace York moved to York.", "PER LOC"),
        ("Dr Grace York moved to York last year. York said that she was happy.", "PER LOC PER"),
        ("Daniel Paris sells tools. He was born in Paris and grew up in Lyon.", "PER LOC LOC"),
        ('The lease is between Ruth Chester ("Chester") and the council.', "PER PER"),
        ("Beijing warned Washington. Washington said that it would go ahead.", "LOC LOC LOC"),
        ("Max Berlin broke the story. Officials in Berlin deny it.", "PER LOC"),
        ("Ben Montgomery teaches. Montgomery sings. His son moved to Montgomery.", "PER PER LOC"),
        ("Maria Siemens heads the union. Workers at Siemens will strike.", "PER ORG"),
    ],
)
def test_a_surname_is_told_from_the_place_of_that_name(text, labels, model):
    assert [span.label for span in ff.load(model).tag(text).spans] == labels.split()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Morgan Stanley raised its forecast. Analysts at Morgan Stanley expect two cuts.", "ORG"),
        ("Dr Morgan Stanley examined him. Morgan Stanley said she was glad.", "PER"),
    ],
)
def test_a_listed_firm_is_told_from_a_person_of_that_name(text, label, model):
    assert [span.label for span in ff.load(model).tag(text).spans] == [label] * 2


def test_a_surname_is_explained_by_its_full_name():
    text = "Ms Ruth Chester signed the lease. The agent wrote to Chester twice."
    [change] = ff.load("entities").tag(text).changes
    assert [span.text for span in change.evidence] == ["Ruth Chester"]
