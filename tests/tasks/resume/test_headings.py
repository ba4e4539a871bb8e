import pytest

from farfield.tasks.resume.headings import Heading, section_named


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
        ("Selected Publications", "publications"),
        ("BERUFLICHER WERDEGANG", "experience"),
        ("Fähigkeiten und Kenntnisse", "skills"),
        ("Expériences professionnelles", "experience"),
        ("Centres d’intérêt", "interests"),
        ("Formation continue", "certifications"),
        ("Formación académica", "education"),
    ],
)
def test_a_heading_is_known_by_its_words(line, section):
    assert section_named(line) == Heading(section, sure=True)


@pytest.mark.parametrize(
    "line", ["Gained experience.", "Skills 2019", "Harbour Master", "Rock Formation", ""]
)
def test_other_lines_are_not(line):
    assert section_named(line) is None
