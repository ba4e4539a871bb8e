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


def test_the_only_head_that_names_an_employer():
    job = ff.parse_resume(FOLDER / "employers-in-prose.docx")["work"][2]
    assert (job["position"], job.get("name")) == ("Intern", "Leeds Print Workshop")


@pytest.mark.parametrize(
    ("head", "position", "name"),
    [
        ("Warehouse Supervisor – Brynmor Freight", "Warehouse Supervisor", "Brynmor Freight"),
        ("Bookkeeper | Tarnwell", "Bookkeeper", "Tarnwell"),
        ("Freelance Consultant, Marketing", "Freelance Consultant, Marketing", None),
    ],
)
def test_a_title_holds_no_name_where_the_other_job_has_no_employer(head, position, name):
    jobs = (
        f"{head}\t2020 – present\nLed a small team.\n\nMarket Trader\t2016 – 2020\nSold cheeses.\n"
    )
    job = ff.parse_resume(text=f"Owen Pryce\nowen@example.org\n\nEmployment\n{jobs}")["work"][0]
    assert (job["position"], job.get("name")) == (position, name)


@pytest.mark.parametrize(
    "end",
    ["Berlin, 12.03.2024\nAnn Lee", "Kiel, den 2. Mai 2024", "Fait à Kiel, le 3 juin 2024"],
)
def test_a_signature_is_in_no_section(end):
    top = "Ann Lee\nann@example.org\n24103 Kiel\n\nExperience\nClerk, Deltaline Ltd, 2019 - 2021\n"
    found = ff.parse_resume(text=f"{top}\nSprachen\nDeutsch, Englisch\n\n{end}\n")
    assert found["languages"] == [{"language": "Deutsch"}, {"language": "Englisch"}]
    assert found["meta"]["unparsed"] == [{"section": "signature", "text": end}]


def test_a_last_certificate_with_its_day_is_no_signature():
    text = "Ann Lee\nann@example.org\n24103 Kiel\n\nCertificates\nFirst Aid, 12.03.2024\n"
    assert ff.parse_resume(text=text)["certificates"][0]["date"] == "2024-03-12"


def test_each_row_of_a_table_is_a_degree():
    rows = (
        "Course\tInstitute\tYear of Passing\tPercentage",
        "B.E. Mechanical Engineering\tCollege of Engineering Pune\t2017\t74%",
        "HSC\tFergusson College\t2013\t82%",
    )
    found = ff.parse_resume(text="\n".join(["Ann Lee\nann@example.org\n\nEducation", *rows]))
    schools = [degree["institution"] for degree in found["education"]]
    assert schools == ["College of Engineering Pune", "Fergusson College"]


def test_a_sentence_that_names_the_employer_stays_whole():
    job = ff.parse_resume(FOLDER / "employers-in-prose.docx")["work"][1]
    assert job["summary"] == "I joined Pentagram after college and worked on brand identities."
