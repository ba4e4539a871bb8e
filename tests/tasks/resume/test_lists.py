import pytest

from farfield.tasks.resume.lists import dated_items, grouped, languages


def test_skills_keep_their_groups_and_their_brackets():
    lines = ["• Cloud: AWS (S3, EC2), GCP", "Tools", "Git, make, and jq", "CI/CD | Go"]
    assert list(grouped(lines)) == [
        {"name": "Cloud", "keywords": ["AWS (S3, EC2)", "GCP"]},
        {"name": "Tools", "keywords": ["Git", "make", "jq"]},
        {"name": "CI/CD"},
        {"name": "Go"},
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Welsh (native), Dutch (basic)"],
        ["Welsh: native", "Dutch – basic"],
        ["Welsh\tnative", "Dutch\tbasic"],
        ["Welsh", "native", "Dutch", "basic"],
        ["native Welsh and basic Dutch"],
        ["native in Welsh; basic in Dutch"],
    ],
)
def test_a_language_is_parted_from_its_level(lines):
    assert languages(lines) == [
        {"language": "Welsh", "fluency": "native"},
        {"language": "Dutch", "fluency": "basic"},
    ]


def test_only_a_date_that_is_set_off_is_taken_out_of_an_item():
    lines = ["First Aid (May 2020)", "Windows Server 2012", "Rigging", "2019", "2018 – Gold Medal"]
    assert dated_items(lines, "name") == [
        {"name": "First Aid", "date": "2020-05"},
        {"name": "Windows Server 2012", "date": None},
        {"name": "Rigging", "date": "2019"},
        {"name": "Gold Medal", "date": "2018"},
    ]
    assert dated_items(["Top 2000 Prize, 2019"], "name") == [
        {"name": "Top 2000 Prize", "date": "2019"}
    ]
