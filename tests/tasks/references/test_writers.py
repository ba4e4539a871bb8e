import json
import subprocess
from functools import cache

import pybtex.database
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from farfield import FarfieldError, format_references

AWKWARD = r"50% of {x, \input{y}} } & a_b #1 $2 ~^ -- @misc{z,"
ITEM = {
    "id": "vesk2004",
    "type": "article-journal",
    "author": [
        {"family": "Vesk", "given": "OK", "non-dropping-particle": "van der"},
        {"family": "Müller", "given": "Dana", "suffix": "Jr."},
        {"literal": "Office for Salt and Ferries"},
    ],
    "title": "Tolls on the Orvan",
    "container-title": "Salt Review",
    "issued": {"date-parts": [[2004, 4]]},
    "volume": "12",
    "issue": "3",
    "page": "5-9",
    "DOI": "10.5555/a_b",
    "URL": "https://example.org/a%20b#c",
    "custom": {"source": "Vesk OK. Tolls.", "confidence": 0.5},
}


def from_bibtex(*items):
    return pybtex.database.parse_string(format_references(items, "bibtex"), "bibtex").entries


def test_bibtex_is_read_back():
    entry = from_bibtex(ITEM)["vesk2004"]
    vesk, mueller, office = entry.persons["author"]
    assert (vesk.prelast_names, vesk.last_names) == (["van", "der"], ["Vesk"])
    assert vesk.bibtex_first_names == ["O.", "K."]
    assert (mueller.last_names, mueller.lineage_names) == (["Müller"], ["Jr."])
    assert office.last_names == ["{Office for Salt and Ferries}"]
    assert (entry.type, dict(entry.fields)) == (
        "article",
        {
            "title": "{Tolls on the Orvan}",
            "journal": "Salt Review",
            "year": "2004",
            "month": "April",
            "volume": "12",
            "number": "3",
            "pages": "5--9",
            "doi": "10.5555/a_b",
            "url": "https://example.org/a%20b#c",
            "source": "Vesk OK. Tolls.",
            "confidence": "0.5",
        },
    )


def test_ris_is_read_back():
    (entry,) = rispy.loads(format_references([ITEM], "ris"))
    assert entry["authors"] == [
        "van der Vesk, O. K.",
        "Müller, Dana, Jr.",
        ITEM["author"][2]["literal"],
    ]
    assert (entry["type_of_reference"], entry["title"]) == ("JOUR", ITEM["title"])
    assert (entry["year"], entry["start_page"], entry["end_page"]) == ("2004", "5", "9")
    assert (entry["doi"], entry["urls"]) == (ITEM["DOI"], [ITEM["URL"]])


@cache
def typesetter():
    context = get_default_latex_context_db()
    signs = {
        "textasciicircum": "^",
        "textasciitilde": "~",
        "textbraceleft": "{",
        "textbraceright": "}",
    }
    macros = [MacroTextSpec(name, lambda _, sign=sign: sign) for name, sign in signs.items()]
    context.add_context_category("signs", macros=macros, prepend=True)
    return LatexNodes2Text(context)


PIECES = [*"{}\\%&#$_~^@\",=-`'é \n\r\u2028", "ER  - ", "TY  - BOOK", " and ", "\\end"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_stays_text(noise):
    text = f"a{noise}z"
    names = [{"family": text, "given": text}, {"literal": text}]
    items = [{**ITEM, "title": text, "author": names, "URL": text}, {**ITEM, "id": "next"}]
    on_one_line = " ".join(text.split())
    assert json.loads(format_references(items)) == items
    first, _ = rispy.loads(format_references(items, "ris"))
    assert first["title"] == on_one_line
    first, _ = from_bibtex(*items).values()
    assert typesetter().latex_to_text(first.fields["title"]) == on_one_line
    assert len(first.persons["author"]) == 2


@pytest.mark.extras
@pytest.mark.parametrize(
    ("to", "dialect"), [("bibtex", "bibtex"), ("csl", "csljson"), ("ris", "ris")]
)
def test_pandoc_reads_it_back(to, dialect):
    known = subprocess.run(["pandoc", "--list-input-formats"], capture_output=True, text=True)
    if dialect not in known.stdout.split():
        pytest.skip(f"this pandoc does not read {dialect}")
    text = format_references([ITEM, {**ITEM, "id": "odd", "title": AWKWARD}], to)
    command = ["pandoc", "-f", dialect, "-t", "csljson"]
    run = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    plain, odd = json.loads(
        run.stdout.replace('<span class=\\"nocase\\">', "").replace("</span>", "")
    )
    assert odd["title"] == AWKWARD
    for variable in ("type", "title", "container-title", "volume", "page", "DOI", "URL"):
        assert plain[variable] == ITEM[variable]
    assert [name.get("family") for name in plain["author"][:2]] == ["Vesk", "Müller"]


def test_an_unknown_format_names_the_known():
    with pytest.raises(FarfieldError, match="bibtex, csl, ris"):
        format_references([], "bib")
