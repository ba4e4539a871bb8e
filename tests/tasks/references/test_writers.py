import csv
import io
import json
import re
import subprocess
from functools import cache
from xml.etree import ElementTree

import grobid_tei_xml
import pybtex.database
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from farfield import FarfieldError, format_references
from farfield.tasks.references.writers import GRAPHS, WRITERS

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


def from_xml(items, to):
    return ElementTree.fromstring(format_references(items, to))


def from_ris(**changes):
    """The first value of each tag of one item, which is what Zotero keeps."""
    return dict(reversed(ris_lines(**changes)))


def as_jabref_keeps(**changes):
    """The last value of each tag, if it is not empty."""
    return {tag: value for tag, value in dict(ris_lines(**changes)).items() if value}


def ris_lines(**changes):
    lines = format_references([{"id": "x", **changes}], "ris").split("\r\n")
    assert lines[-2:] == ["ER  - ", ""] and "\n" not in "".join(lines)
    return [line.split("  - ") for line in lines[:-2]]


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
        "Müller Jr., Dana",
        "Office\u00a0for\u00a0Salt\u00a0and\u00a0Ferries",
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
PIECES += ["<", "</title>", "]]>", "<!--entries-->"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_stays_text(noise):
    text = f"a{noise}z"
    names = [{"family": text, "given": text}, {"literal": text}]
    items = [{**ITEM, "title": text, "author": names, "URL": text}, {**ITEM, "id": "next"}]
    on_one_line = " ".join(text.split())
    assert json.loads(format_references(items)) == items
    first, _ = rispy.loads(format_references(items, "ris"))
    assert first["title"] == on_one_line
    first, _ = grobid_tei_xml.parse_citation_list_xml(format_references(items, "tei"))
    assert first.title == from_xml(items, "jats").findtext(".//article-title") == on_one_line
    assert from_xml(items, "crossref").findtext(".//article_title") == on_one_line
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
    with pytest.raises(FarfieldError, match="bibtex, crossref, csl, csv, graphml, html, jats"):
        format_references([], "bib")


NUMBERED = {**ITEM, "citation-number": "12", "custom": {"source": "[12] Vesk OK. Tolls."}}
CHAPTER = {
    "id": "tam2012",
    "type": "chapter",
    "author": [{"family": "Tam", "given": "Jean-Luc R."}],
    "editor": [{"family": "Bell", "given": "A."}],
    "title": "Weirs",
    "container-title": "The book of dams",
    "page": "33",
    "publisher": "Quay Press",
}
PREPRINT = {
    "id": "p",
    "type": "article",
    "title": "Ferries",
    "archive": "arXiv",
    "number": "2103.1",
}


def test_a_reader_of_grobids_tei_reads_it():
    book = {"id": "b", "type": "book", "title": "Sluices", "PMID": 77}
    text = format_references([NUMBERED, CHAPTER, PREPRINT, book], "tei")
    article, chapter, preprint, book = grobid_tei_xml.parse_citation_list_xml(text)
    assert (article.id, article.title, article.journal) == ("b0", ITEM["title"], "Salt Review")
    assert [(a.given_name, a.middle_name, a.surname) for a in article.authors] == [
        ("O", "K", "van der Vesk"),
        ("Dana", None, "Müller"),
    ]
    assert (article.date, article.volume, article.issue) == ("2004-04", "12", "3")
    assert (article.pages, article.doi, article.url) == ("5-9", ITEM["DOI"], ITEM["URL"])
    assert article.unstructured == "[12] Vesk OK. Tolls." and 'n="12"' in text
    assert (chapter.book_title, chapter.editors[0].surname) == ("The book of dams", "Bell")
    assert (chapter.authors[0].given_name, chapter.pages) == ("Jean-Luc", "33")
    assert (preprint.arxiv_id, book.title, book.pmid) == ("2103.1", "Sluices", "77")


def test_jats_has_the_label_once_and_the_fields():
    article, chapter = from_xml([NUMBERED, CHAPTER], "jats")
    assert [child.text for child in article[:2]] == ["12", "Vesk OK. Tolls."]
    assert [article.findtext(f".//{tag}") for tag in ("surname", "collab", "fpage", "lpage")] == [
        "van der Vesk",
        "Office for Salt and Ferries",
        "5",
        "9",
    ]
    assert chapter.findtext(".//chapter-title") == "Weirs"
    assert chapter.findtext(".//person-group[@person-group-type='editor']//surname") == "Bell"


@pytest.mark.extras
def test_pandoc_reads_the_jats():
    article = f"<article><back>{format_references([NUMBERED], 'jats')}</back></article>"
    command = ["pandoc", "-f", "jats", "-t", "csljson"]
    run = subprocess.run(command, input=article, capture_output=True, encoding="utf-8", check=True)
    (item,) = json.loads(run.stdout)
    for variable in ("title", "container-title", "volume", "page"):
        assert item[variable].replace("–", "-") == ITEM[variable]


def test_crossref_leaves_out_what_would_fail_a_deposit():
    odd = {**NUMBERED, "DOI": "10.5/x", "edition": "second, revised and enlarged", "ISSN": "12"}
    good, bad, chapter = from_xml([NUMBERED, odd, CHAPTER], "crossref")
    assert [each.get("key") for each in (good, bad, chapter)] == ["ref12", "ref12-2", "ref3"]
    assert {child.tag: child.text for child in good} == {
        "journal_title": "Salt Review",
        "author": "van der Vesk",
        "volume": "12",
        "issue": "3",
        "first_page": "5",
        "cYear": "2004",
        "doi": ITEM["DOI"],
        "article_title": ITEM["title"],
        "unstructured_citation": "[12] Vesk OK. Tolls.",
    }
    assert {child.tag for child in bad} == {child.tag for child in good} - {"doi"}
    assert chapter.findtext("volume_title") == "The book of dams"


def test_zotero_gets_whole_names_and_loses_nothing():
    book = {**NUMBERED, "type": "book", "PMID": "77", "note": "Reprint"}
    (item,) = json.loads(format_references([book], "zotero"))
    assert item["author"] == [
        {"family": "van der Vesk", "given": "O. K."},
        {"family": "Müller", "given": "Dana, Jr."},
        ITEM["author"][2],
    ]
    assert set(item["note"].splitlines()) >= {
        *("DOI: 10.5555/a_b", "PMID: 77", "page: 5-9", "Reprint"),
        *("Printed as: [12] Vesk OK. Tolls.", "Printed number: 12"),
    }


def test_ris_uses_the_tags_that_reference_managers_read():
    book = from_ris(type="book", editor=CHAPTER["editor"], page="40-55", PMID="77")
    assert book == {"TY": "BOOK", "ID": "x", "ED": "Bell, A.", "N1": "pp. 40-55; PMID: 77"}
    paper = from_ris(**{"type": "paper-conference", "container-title": "Proc", "page": "1-4, 7-9"})
    assert (paper["TY"], paper["BT"], paper["C3"], paper["SP"]) == (
        "CONF",
        "Proc",
        "Proc",
        "1-4, 7-9",
    )
    assert from_ris(type="report", number="TR-14")["SN"] == "TR-14"
    preprint = from_ris(**PREPRINT)
    assert (preprint["TY"], preprint["N1"]) == ("MANSCPT", "arXiv:2103.1") and "M1" not in preprint


def test_ris_has_no_tag_that_jabref_would_put_in_a_wrong_field():
    book = {"type": "book", "ISBN": "9780306406157", "number-of-pages": "300"}
    assert (from_ris(**book)["SN"], from_ris(**book)["SP"]) == ("9780306406157", "300")
    assert as_jabref_keeps(**book)["N1"] == "Pages: 300; ISBN: 9780306406157"
    assert not {"SN", "SP"} & as_jabref_keeps(**book).keys()
    assert as_jabref_keeps(type="article-journal", ISSN="1234-5678")["SN"] == "1234-5678"
    report = as_jabref_keeps(type="report", number="TR-14")
    assert report["C7"] == "TR-14" and "SN" not in report
    chapter = from_ris(**CHAPTER, translator=[{"family": "Roe", "given": "T."}])
    assert (chapter["BT"], chapter["TA"]) == ("The book of dams", "Roe, T.")
    assert chapter["M2"] == "translator: Roe || T." and not {"T2", "A4"} & chapter.keys()
    page = {"type": "webpage", "accessed": {"date-parts": [[2022, 5, 4]]}}
    assert from_ris(**page) == {"TY": "ELEC", "ID": "x", "N1": "Accessed: 2022-05-04"}
    dated = from_ris(**page, issued={"date-parts": [[2015, 3]]})
    assert (dated["Y1"], dated["Y2"]) == ("2015/03", "2022/05/04")
    office = from_ris(type="report", author=[{"literal": "Office for Salt, Tolls and Ferries"}])
    assert not re.search("[ ,]", office["AU"]) and "Salt, Tolls and" in office["N1"]


@pytest.mark.parametrize(
    "cut",
    [
        {**CHAPTER, "custom": {"et-al": ["author"]}},
        {**CHAPTER, "author": [*CHAPTER["author"], {"literal": "others"}]},
    ],
)
def test_a_cut_list_of_names_says_so(cut):
    people = from_bibtex(cut)["tam2012"].persons
    assert [str(name) for name in people["author"]] == ["Tam, Jean-Luc R.", "others"]
    assert len(people["editor"]) == 1
    assert rispy.loads(format_references([cut], "ris"))[0]["authors"][1:] == ["others"]
    authors, editors = from_xml([cut], "jats").iter("person-group")
    assert [child.tag for child in (*authors, *editors)] == ["name", "etal", "name"]
    assert json.loads(format_references([cut], "zotero"))[0]["author"][1] == {"literal": "et al."}
    (row,) = csv.DictReader(io.StringIO(format_references([cut], "csv")))
    assert (row["author"], row["editor"]) == ("Tam, Jean-Luc R.; et al.", "Bell, A.")
    assert from_xml([cut], "tei").findtext(".//{*}author[@role='et-al']") == "et al."
    (read,) = grobid_tei_xml.parse_citation_list_xml(format_references([cut], "tei"))
    assert [author.surname for author in read.authors] == ["Tam"]


@pytest.mark.parametrize(
    ("page", "last"),
    [("512-27", "527"), ("S101-9", "S109"), ("98-102", "102"), ("45-3", "3"), ("xi-xv", "xv")],
)
def test_a_short_last_page_is_written_out(page, last):
    item = {**ITEM, "page": page}
    assert from_xml([item], "tei").find(".//{*}biblScope[@unit='page']").get("to") == last
    assert from_xml([item], "jats").findtext(".//lpage") == from_ris(**item)["EP"] == last
    assert f"--{last}}}" in format_references([item], "bibtex")


def test_a_translator_is_no_editor_in_tei():
    item = {**CHAPTER, "translator": [{"family": "Roe", "given": "T."}]}
    (read,) = grobid_tei_xml.parse_citation_list_xml(format_references([item], "tei"))
    assert [editor.surname for editor in read.editors] == ["Bell"]
    assert from_xml([item], "tei").findtext(".//{*}respStmt//{*}surname") == "Roe"


@pytest.mark.parametrize(
    ("page", "source", "tag"),
    [
        ("e0228123", "", "elocation-id"),
        ("061102", "", "elocation-id"),
        ("eaaw1234", "", "elocation-id"),
        ("45", "12(3), Art. no. 45.", "elocation-id"),
        ("45", "12(3), 45.", "fpage"),
        ("L45", "", "fpage"),
    ],
)
def test_jats_tells_an_articles_number_from_its_page(page, source, tag):
    citation = from_xml([{**ITEM, "page": page, "custom": {"source": source}}], "jats")
    assert [each.tag for each in citation.iter() if each.text == page] == [tag]


@pytest.mark.parametrize("to", [name for name in WRITERS.names() if name not in GRAPHS])
def test_every_format_has_the_chapters_number(to):
    assert "47" in format_references([{**CHAPTER, "chapter-number": "47"}], to)


def test_the_standard_bibtex_style_prints_where_a_misc_is():
    page = {"id": "w", "type": "webpage", "title": "Rules", "URL": "https://example.org/a"}
    entries = from_bibtex(PREPRINT, page, {**page, "id": "v", "container-title": "Site"})
    assert entries["p"].fields["eprinttype"] == "arxiv"
    assert entries["p"].fields["howpublished"] == "arXiv:2103.1"
    assert entries["w"].fields["howpublished"] == entries["v"].fields["note"] == page["URL"]


def test_a_callers_keys_are_escaped_and_stay_apart():
    keys = ["a,b} @x{", "a b} @x{", "Tam", "tam", 7, "x\nER  - "]
    items = [{"id": key, "type": "book", "title": f"T{n}"} for n, key in enumerate(keys)]
    titles = [entry.fields["title"] for entry in from_bibtex(*items).values()]
    assert titles == [f"{{T{n}}}" for n in range(len(keys))]
    assert len({entry["id"] for entry in rispy.loads(format_references(items, "ris"))}) == len(keys)
    ids = [ref.get("id") for ref in from_xml(items, "jats")]
    assert len(set(ids)) == len(keys) and all(re.fullmatch(r"[A-Za-z_][\w-]*", x) for x in ids)


@pytest.mark.parametrize("to", ["tei", "jats", "crossref"])
def test_xml_stays_well_formed_with_control_characters(to):
    item = {**ITEM, "title": "a\x00\x1b\ud800z"}
    assert "a\ufffd\ufffd\ufffdz" in "".join(from_xml([item], to).itertext())


def test_no_cell_is_a_formula():
    titles = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "-5", "Plain"]
    text = format_references([{"type": "book", "title": title} for title in titles], "csv")
    found = [row["title"] for row in csv.DictReader(io.StringIO(text))]
    assert found == ["'=1+1", "'+cmd", "'-2+3", "'@SUM(A1)", "-5", "Plain"]


@pytest.mark.parametrize("to", WRITERS.names())
def test_every_format_takes_what_other_programs_write_and_refuses_what_is_malformed(to):
    others = {"volume": 12, "page": None, "author": [{"given": "Homer"}], "accessed": {"raw": "x"}}
    for date in {"date-parts": [["2004", "21"]]}, {"date-parts": [[2004, 2, 31]]}, {"raw": "2004"}:
        text = format_references([{"id": 1, "type": "book", "issued": date, **others}], to)
        assert "2004" in text and "Homer" in text
    for wrong, message in [
        ([ITEM, {"id": "x"}], "item 2 .*has no type"),
        ([{**ITEM, "author": "Vesk"}], '"author" must be a list'),
        ([{**ITEM, "author": [{"family": 3}]}], '"author" must be a list'),
        ([{**ITEM, "issued": 2004}], '"issued" must be a date'),
        ([{**ITEM, "issued": {"date-parts": [2004]}}], '"issued" must be a date'),
        ([{**ITEM, "title": ["a"]}], '"title" must be a string'),
        ([{**ITEM, "custom": "a"}], '"custom" must be an object'),
        (["Vesk 2004"], "item 1: expected a CSL-JSON object"),
        (ITEM, "expected a list"),
        (None, "expected a list"),
    ]:
        with pytest.raises(FarfieldError, match=message):
            format_references(wrong, to)
