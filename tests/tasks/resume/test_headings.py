import pytest

from farfield.tasks.resume.headings import Heading, heading_of, judge_headings


@pytest.mark.parametrize(
    ("line", "section"),
    [
        ("## Relevant Work Experience", "experience"),
        ("W O R K  E X P E R I E N C E", "experience"),
        ("W O R K E X P E R I E N C E", "experience"),
        ("Volunteer Experience", "activities"),
        ("Education & Certifications:", "education"),
        ("Academic Qualifications", "education"),
        ("Programming Languages", "skills"),
        ("Language Skills", "languages"),
    ],
)
def test_a_heading_is_known_by_its_words(line, section):
    assert heading_of(line) == Heading(section, sure=True)


@pytest.mark.parametrize("line", ["Gained experience.", "Skills 2019", "Harbour Master", ""])
def test_other_lines_are_not(line):
    assert heading_of(line) is None


def test_the_sure_headings_show_what_the_others_look_like():
    lines = ["## Education", "Training", "## Training", "## Boats I Have Sunk", "SKILLS"]
    assert judge_headings(lines, [False] * 5) == [
        "education sure",
        None,
        "education marked",
        "unknown marked",
        "skills unlike",
    ]
