import html
import io
import json
import re
import unicodedata
import zipfile
from pathlib import Path

import docx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas
from support.resumes import EXPECTED, SAMPLES, compare

import farfield as ff

DATE = re.compile(r"[12]\d{3}(-[01]\d(-[0-3]\d)?)?")
_URI_PART = r"(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-fA-F]{2})*"
URI = re.compile(rf"[a-zA-Z]+://{_URI_PART}(?:#{_URI_PART})?", re.ASCII)
LISTS = {"highlights", "keywords", "courses"}


def strings(value, key=""):
    """Every (key, string) of a résumé, checked against the types that JSON Resume gives them."""
    if isinstance(value, dict):
        assert value
        for name, inner in value.items():
            assert isinstance(inner, list) or name not in LISTS
            yield from strings(inner, name)
    elif isinstance(value, list):
        for item in value:
            yield from strings(item, key)
    elif key == "confidence":
        assert 0 <= value <= 1
    else:
        assert isinstance(value, str)
        assert value
        assert DATE.fullmatch(value) or not key.lower().endswith("date")
        assert URI.fullmatch(value) or key != "url"
        yield key, value


def parsed(tmp_path, data, name="cv.txt"):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return ff.parse_resume(tmp_path / name)


def wrong_fields(name):
    rows = compare(name, ff.parse_resume(SAMPLES / name))
    return {place for place, expected, found in rows if found != expected}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_field_of_an_invented_resume(name):
    assert wrong_fields(name) == set()


def words_of(path):
    """A sample's words, read without farfield: a PDF's are those of its source."""
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            parts = [name for name in archive.namelist() if re.match(r"word/(doc|head|foot)", name)]
            text = "".join(archive.read(name).decode() for name in parts)
        text = re.sub(r"<[^>]*>", "", re.sub(r"</w:p>|<w:(?:tab|br)/>", " ", text))
    elif path.suffix == ".pdf":
        text = (SAMPLES / "sources" / path.name).with_suffix(".html").read_text(encoding="utf-8")
        text = re.sub(r"(?s)<(title|style)>.*?</\1>|<[^>]*>", " ", text)
    else:
        text = path.read_text(encoding="utf-8")
    return set(re.findall(r"[^\W_]{4,}", html.unescape(text).lower()))


# The words of the samples' headings, captions and durations, which JSON Resume has no place for.
DROPPED = set(
    """about academic address appointments areas awards career cell certifications class clearance
    clinical computer contact education email employment experience expertise grants history hobbies
    home interests languages licences licenses mail mailto mobile months name objective personal
    phone professional profile projects publications qualifications relevant security selected side
    skills software statement strengths summary technical telephone training volunteering
    work""".split()  # noqa: SIM905
)


@pytest.mark.parametrize("name", EXPECTED)
def test_no_word_is_lost_but_headings_captions_and_durations(name):
    kept = " ".join(text for _, text in strings(ff.parse_resume(SAMPLES / name))).lower()
    words = words_of(SAMPLES / name) - DROPPED
    assert len(words) > 20
    assert [word for word in words if word not in kept] == []


def test_the_example_in_full():
    resume = ff.parse_resume(Path(__file__).parents[3] / "examples/resume.md")
    assert resume["basics"] == {
        "name": "Noor Vandersloot",
        "label": "Marine Survey Technician",
        "email": "noor@example.com",
        "phone": "+31 6 5550 1234",
        "location": {"city": "Rotterdam", "region": "Netherlands"},
    }
    assert resume["work"][0] == {
        "name": "Deltaline Dredging",
        "position": "Survey Technician",
        "startDate": "2021-03",
        "dates": "March 2021 – Present",
        "highlights": [
            "Map harbour floors with multibeam sonar.",
            "Train each season's deck crew.",
        ],
    }
    assert resume["skills"][0] == {"name": "Software", "keywords": ["QGIS", "Python"]}
    assert resume["meta"]["unparsed"] == [
        {"section": "other", "heading": "References", "text": "On request."}
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\n\n" + text.replace("\n", " \n").replace("Charge Nurse", "Charge\xa0Nurse"),
    ],
)
def test_how_a_file_was_saved_does_not_matter(saved, tmp_path):
    text = (SAMPLES / "nurse.txt").read_text(encoding="utf-8").replace("MARISOL", "MARÍA")
    assert parsed(tmp_path, saved(text)) == parsed(tmp_path, text)


_LINES = sorted(
    line
    for path in (*SAMPLES.glob("*.txt"), *SAMPLES.glob("*.md"))
    for line in path.read_text(encoding="utf-8").splitlines()
)
_SCRAPS = st.text("ab Z,:;|()-–•#*/@.\t12", max_size=12)


@example(lines=["## Academic appointments"])
@given(st.lists(st.sampled_from(_LINES) | _SCRAPS, max_size=25))
def test_any_text_gives_valid_json_resume(tmp_path_factory, lines):
    resume = parsed(tmp_path_factory.getbasetemp(), "\n".join([*lines, "", "Zanzibar quokka"]))
    assert json.loads(json.dumps(resume)) == resume
    assert any("quokka" in text for _, text in strings(resume))


def pdf(text="", **options):
    canvas = Canvas(file := io.BytesIO(), **options)
    canvas.rect(50, 50, 400, 600, fill=True)
    canvas.drawString(72, 720, text)
    canvas.save()
    return file.getvalue()


def blank_docx():
    docx.Document().save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("cv.pdf", pdf, "no text"),
        ("cv.pdf", lambda: pdf("Ann Lee", encrypt="secret"), "encrypted"),
        ("cv.pdf", bytes, "empty"),
        ("cv.docx", bytes, "empty"),
        ("cv.docx", blank_docx, "no text"),
        ("cv.txt", lambda: " \n\n", "empty"),
        ("cv.rtf", lambda: r"{\rtf1 Ann Lee", "RTF"),
        ("cv.bib", lambda: "% Nightingale, 1820–1910", "BibTeX"),
        ("cv.txt", lambda: "@book{lee,\n  title = {Nightingale, 1820–1910}}", "BibTeX"),
        ("cv.txt", lambda: "TY  - BOOK\nER  - ", "RIS"),
        ("cv.txt", lambda: '{"basics": {}}', "JSON"),
        ("cv.txt", lambda: "name,born,died\nNightingale,1820,1910\n", "CSV"),
    ],
)
def test_a_file_without_readable_text_gets_a_message(name, make, message, tmp_path):
    with pytest.raises(ff.FarfieldError, match=f"{name}.*{message}"):
        parsed(tmp_path, make(), name)


def test_a_model_of_another_task_is_refused():
    other = ff.train([ff.Document("a b", (ff.Span(0, 1, "x"),))], task="generic")
    with pytest.raises(ff.FarfieldError, match="generic task"):
        ff.parse_resume(SAMPLES / "nurse.txt", model=other)


@pytest.mark.parametrize("name", ["nurse.txt", "developer.md", "chef.docx", "sales.pdf"])
def test_bytes_and_file_objects_give_what_the_path_does(name):
    path = SAMPLES / name
    with path.open("rb") as file:
        given = [path.read_bytes(), io.BytesIO(path.read_bytes()), file]
        assert list(map(ff.parse_resume, given)) == [ff.parse_resume(path)] * 3


def test_text_is_passed_by_name_or_as_an_open_file():
    text = (SAMPLES / "nurse.txt").read_text(encoding="utf-8")
    expected = ff.parse_resume(SAMPLES / "nurse.txt")
    assert ff.parse_resume(text=text) == ff.parse_resume(io.StringIO(text)) == expected
    for arguments in ([text], [], [7]):
        with pytest.raises(ff.FarfieldError, match=r"text=|open file"):
            ff.parse_resume(*arguments)


@pytest.mark.parametrize(
    ("line", "phone"),
    [
        ("Dayton, OH 45402 | (937) 555-0142", "(937) 555-0142"),
        ("Dayton, OH 45402 937.555.0142", "937.555.0142"),
        ("Tel. 030 / 12345678", "030 / 12345678"),
        ("06 12 34 56 78", "06 12 34 56 78"),
        ("+44 (0)20 7946 0123", "+44 (0)20 7946 0123"),
        ("Licence 4410 2291 0034\nMobile: 07700 900123", "07700 900123"),
        ("Born 12.05.1990, Dayton 45402-1234", None),
        ("Nurse, 1820–1910", None),
    ],
)
def test_a_phone_number_is_kept_as_it_is_written(line, phone):
    assert ff.parse_resume(text=f"Ann Lee\n{line}")["basics"].get("phone") == phone


@pytest.mark.parametrize("name", ["Sofia Rossi", "Mark Field", "Jordan Marsh", "Austin Brook"])
def test_a_name_that_could_be_a_place_is_the_name_at_the_top(name):
    assert ff.parse_resume(text=f"{name}\nann@example.org")["basics"]["name"] == name


def test_a_link_becomes_a_valid_uri():
    resume = ff.parse_resume(text="Ann Lee\nann@example.org\nhttps://ann.example/100%/a%20b#x#y")
    assert resume["basics"]["url"] == "https://ann.example/100%25/a%20b#x%23y"


@pytest.mark.parametrize(
    ("heading", "title", "employer", "dates"),
    [
        ("Berufserfahrung", "Pflegefachkraft", "Klinikum Nord GmbH", "März 2019 – Okt. 2021"),
        ("Expérience professionnelle", "Chef de rayon", "Marché Lenoir", "mars 2019 – oct. 2021"),
        ("Experiencia laboral", "Jefa de ventas", "Aceites Sol S.L.", "marzo 2019 – octubre 2021"),
    ],
)
def test_a_job_in_another_language(heading, title, employer, dates):
    text = f"Ann Lee\nann@example.org\n\n{heading}\n\n{dates}\n{title}, {employer}\n"
    assert ff.parse_resume(text=text)["work"] == [
        {"name": employer, "position": title, "startDate": "2019-03", "endDate": "2021-10"}
        | {"dates": dates}
    ]


def test_a_resume_is_surer_than_other_text():
    prose = "It was a dark night.\n\nThe ferry had left Hull in 1999, and nobody knew where to."
    found = ff.parse_resume(text=prose), ff.parse_resume(SAMPLES / "developer.md")
    assert found[0]["meta"]["confidence"] < 0.5 < found[1]["meta"]["confidence"]


@pytest.mark.parametrize(("address", "is_own"), [("a.lindqvist", True), ("bob.hart", False)])
def test_details_at_the_foot_are_the_writers_if_the_address_has_her_name(address, is_own):
    duties = "".join(f"- Cooked meal {n} of each day for a crew of nine people\n" for n in range(9))
    foot = f"07700 900412 | {address}@example.org"
    text = f"Ann Lindqvist\n\nExperience\nCook, Oak Inn Ltd, 2019 - 2021\n{duties}\n{foot}\n"
    resume = ff.parse_resume(text=text)
    details = [resume["basics"].get(key) for key in ("phone", "email")]
    assert details == (foot.split(" | ") if is_own else [None, None])
    assert len(resume["work"]) == 1
    assert (foot in str(resume)) != is_own
