"""From spans to CSL, with the spans given as <label text>, so that no tagger is involved."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import farfield as ff
from farfield.pipeline.analysis import How
from farfield.tasks.references.finding.entries import Entry
from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.items.identifiers import identifiers
from farfield.tasks.references.lists import ENTRIES, LIST, PARSED, list_of

VESK = "<author <author/family Vesk>, <author/given O.>>"


def items(*marked, kind="book", unsure=(), **entry):
    text, spans, opened = "", [], []
    for label, closer, plain in re.findall(r"<([\w/]+) |(>)|([^<>]+)", "\n".join(marked)):
        opened += [(len(text), label)] * bool(label)
        text += plain
        if closer:
            start, label = opened.pop()
            spans.append(ff.Span(start, len(text), label, confidence=0.4 if label in unsure else 1))
    rows = [row for row in LIST.rows(ff.Document(text)) if row[0] < row[1]]
    spans += [ff.Span(*row, f"type>{kind}", confidence=1.0) for row in rows]
    entries = [Entry(line, line, **entry) for line in text.split("\n")]
    listed = ff.Document(text, tuple(spans), meta={ENTRIES: entries})
    return ff.load("references")["confidence"].apply([listed], [[]], How())[0].meta[PARSED]()


ARTICLE = (
    f"{VESK} (<date 2004>). “<title Tolls>.” <journal Salt Review>, "
    "<volume 12>(<issue 3>), pp. <pages 5–9>."
)


def test_spans_become_variables():
    (item,) = items(ARTICLE, kind="article-journal", page=7)
    assert item.pop("custom").keys() == {"source", "confidence", "page"}
    assert item == {
        "id": "vesk2004",
        "type": "article-journal",
        "author": [{"family": "Vesk", "given": "O."}],
        "title": "Tolls",
        "container-title": "Salt Review",
        "issued": {"date-parts": [[2004]]},
        "volume": "12",
        "issue": "3",
        "page": "5-9",
    }


@pytest.mark.parametrize(
    ("doubt", "named"),
    [
        ({"unsure": ["journal"]}, ["container-title"]),
        ({"unsure": ["author/given"]}, ["author"]),
        ({"confidence": 0.5}, ["source"]),
    ],
)
def test_any_doubt_lowers_the_confidence_and_is_named(doubt, named):
    sure, unsure = (items(ARTICLE, kind="article-journal", **each)[0] for each in ({}, doubt))
    assert unsure["custom"]["confidence"] < sure["custom"]["confidence"] - 0.01
    assert unsure["custom"]["doubtful"] == named


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("<publisher Gate>, <pages 240> p.", {"number-of-pages": "240", "page": None}),
        ("<location Bonn>, S. <pages 88> f.", {"number-of-pages": None, "page": "88"}),
        ("<journal SALT>, V<volume 102>, <pages P16569>", {"page": "16569"}),
        ("<journal JINST> <volume 7> <pages P10902>", {"page": "P10902"}),
        ("<journal Salt>;<volume 388(10050)>", {"volume": "388", "issue": "10050"}),
        ("<pages 136> с.", {"number-of-pages": "136"}),
        ("<pages str. 12 – 19>", {"page": "12-19"}),
        ("<tech PhD thesis>, <institution York>", {"genre": "PhD thesis", "publisher": "York"}),
        ("<tech Working Paper No. 7>", {"genre": "Working Paper", "number": "7"}),
        ("<title https://example.org/a>.", {"URL": "https://example.org/a", "note": None}),
        (
            "<journal arXiv preprint arXiv:2113.00001>",
            {"container-title": None, "archive": "arXiv"},
        ),
        ("<date 2010>. <journal Salt> (<date Jan. 2010>)", {"issued": {"date-parts": [[2010, 1]]}}),
        ("<date [1867] 1990>", {"original-date": {"date-parts": [[1867]]}}),
        ("(<note Original work published 1867>)", {"original-date": {"date-parts": [[1867]]}}),
        ("<note 2 vols>.", {"number-of-volumes": "2", "note": None}),
        ("<volume 2> vols. Leeds", {"number-of-volumes": "2", "volume": None}),
        ("<tech Working Paper> No. <tech 7>", {"genre": "Working Paper", "number": "7"}),
        ("<tech U.S. Patent> <tech 3 624 125>", {"genre": "U.S. Patent", "number": "3 624 125"}),
        ("<tech EP 1999999 A1>", {"genre": None, "number": "EP 1999999 A1"}),
        ("<date (1867) 1990>", {"original-date": {"date-parts": [[1867]]}}),
        ("(<date 1998>) <pages 2045>", {"issued": {"date-parts": [[1998]]}, "original-date": None}),
        ("(<date in press>)", {"status": "in press", "issued": None}),
        ("(<date n.d.>) Accessed <date 3 May 2011>", {"issued": None, "note": None}),
    ],
)
def test_variables(rest, expected):
    (item,) = items(f"{VESK} <title Tolls>. {rest}")
    assert {variable: item.get(variable) for variable in expected} == expected


def test_a_medium_in_brackets_is_no_part_of_the_title():
    found = items("<title Tolls [Internet]>", "<title Zoll [Tolls]>")
    assert [item["title"] for item in found] == ["Tolls", "Zoll [Tolls]"]


def test_the_type_says_what_a_lone_container_is_and_where_a_missing_year_may_be():
    marked = f"{VESK} <booktitle 2019 Salt Conference>"
    (book,), (paper,) = items(marked), items(marked, kind="paper-conference")
    assert book["title"] == paper["container-title"] == "2019 Salt Conference"
    assert "issued" not in book and paper["issued"] == {"date-parts": [[2019]]}


def person(family, role="author"):
    return f"<{role}/given A.> <{role}/family {family}>"


def initials(item):
    return "".join(name["family"][0] for name in item.get("author") or item["editor"])


def test_dashes_repeat_the_names_before_and_keys_stay_unique():
    openings = [
        f"<author {person('Vesk')} and {person('Okoro')}>",
        "<author ———>",
        f"<author ——, and {person('Marsh')}>",
        f"<author ——, and {person('Finch')}>",
        "<author ——, ——>",
        "<author <author/family Ders>.>",
        "",
        "<author ___>, eds.",
    ]
    found = items(*(f"{opening} (<date 2004>) <title Tolls>".strip() for opening in openings))
    assert list(map(initials, found)) == ["VO", "VO", "VOM", "VOF", "VO", "VO", "VO", "VO"]
    assert "author" not in found[-1]
    assert [item["id"] for item in found[:3]] == ["vesk2004", "vesk2004-2", "vesk2004-3"]


def test_an_author_that_was_missed_is_not_replaced_by_the_one_before():
    _, missed = items(f"{VESK} <title Tolls>.", "<date WSF 2017>. <title Members>.")
    assert "author" not in missed


def test_a_dash_repeats_the_names_but_not_their_role():
    _, own, chapter = items(
        f"<editor {person('Vesk', 'editor')}> (Hrsg.) (<date 2001>): <title Zoll>",
        "<author Ders.> (<date 2002>): <title Salz>",
        f"<author Ders.>: <title Watt>. In: <editor ders./{person('Okoro', 'editor')}> (Hrsg.)",
    )
    assert own["author"] == [{"family": "Vesk", "given": "A."}] and "editor" not in own
    assert [name["family"] for name in chapter["editor"]] == ["Vesk", "Okoro"]


@pytest.mark.parametrize("editors", ["______ (Org.).", "ders./{} (Hrsg.),"])
def test_a_sign_for_the_same_person_makes_the_author_the_books_editor(editors):
    editors = editors.format(f"<editor {person('Okoro', 'editor')}>")
    (item,) = items(f"{VESK} <title Watt>. In: {editors} <booktitle Zoll>", kind="chapter")
    assert item["editor"][0] == item["author"][0]


def test_authors_that_are_printed_twice_count_once():
    (item,) = items(f"{VESK} <title Tolls> / <author {person('Vesk')}, {person('Okoro')}>")
    assert initials(item) == "VO"


def test_marks_in_a_reference_become_its_italics():
    entries = [Entry("", "A <i>b"), Entry("", "<b>C</b> <i>d e</i> 1<2")]
    document = list_of(entries)
    assert document.text == "A b\nC d e 1<2"
    assert [document.text[a:b] for a, b in document.layout.ranges("italic")] == ["d e"]


@pytest.mark.parametrize(
    ("marked", "text", "italics"),
    [
        ("M&uuml;ller &amp;amp; <i>Lund</i>, 4&#x2013;9", "Müller & Lund, 4–9", ["Lund"]),
        (
            "**Vesk**, *Salt & Tides* (_York_)",
            "Vesk, Salt & Tides (York)",
            ["Salt & Tides", "York"],
        ),
        ("A&#10;B", "A B", []),
        ('<span id="p-3"></span>Vesk, *Tolls*, *7*', "Vesk, Tolls, 7", ["Tolls", "7"]),
        ("[*Tolls*](http://x.org/a_(b)). York", "Tolls. York http://x.org/a_(b)", ["Tolls"]),
        ("[[1]](#p-2) A \\& B. [10.5555/x](https://doi.org/10.5555/x)", "[1] A & B. 10.5555/x", []),
        (
            r"H.~M\"{u}ller, ``Tolls,'' \emph{The {DNA} Age}",
            "H. Müller, “Tolls,” The DNA Age",
            ["The DNA Age"],
        ),
        (
            r"{\v S}ik \newblock {\em Salt}, 4--9. \url{a.org/~b--c}",
            "Šik Salt, 4–9. a.org/~b--c",
            ["Salt"],
        ),
        ("Tolls [J](2). a < b, <http://x.org/~a.~b>", None, []),
        ("A* and C*-rings, R&D; x.org/_a_/b_c_?d&copy=1", None, []),
    ],
)
def test_html_markdown_and_tex_are_read(marked, text, italics):
    document = list_of([Entry("", marked)])
    stretches = document.layout.ranges("italic") if document.layout else ()
    assert document.text == (text or marked)
    assert [document.text[a:b] for a, b in stretches] == italics


@pytest.mark.parametrize(
    ("before", "after", "both"),
    [("Translated and edited by ", "", True), ("", " (Ed. & Trans.)", True), ("Ed. ", "", False)],
)
def test_an_editor_may_be_the_translator_too(before, after, both):
    (item,) = items(f"{VESK} <title Tolls>. {before}<editor {person('Tam', 'editor')}>{after}.")
    assert item.get("translator") == (item["editor"] if both else None)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("2010b", [[2010]]),
        ("2021, March 3", [[2021, 3, 3]]),
        ("3 de marzo de 2021", [[2021, 3, 3]]),
        ("Dez. 1999", [[1999, 12]]),
        ("2021-03-04", [[2021, 3, 4]]),
        ("3.4.2021", [[2021, 4, 3]]),
        ("4/23/2021", [[2021, 4, 23]]),
        ("3/4/2021", [[2021]]),
        ("February 31, 2021", [[2021, 2]]),
        ("16 марта 2025", [[2025, 3, 16]]),
        ("２０２３ 年 9 月", [[2023, 9]]),
        ("1988–1992", [[1988], [1992]]),
    ],
)
def test_dates_give_only_what_is_certain(text, parts):
    assert parse_date(text) == {"date-parts": parts}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(doi:10.5555/S01(11)6-X).", {"DOI": "10.5555/S01(11)6-X"}),
        ("https://doi.org/10.5555%2Fa.b.", {"DOI": "10.5555/a.b"}),
        ("10.5555/(SICI)1:2<3::AID>3.0.CO;2-X", {"DOI": "10.5555/(SICI)1:2<3::AID>3.0.CO;2-X"}),
        ("http://data. example. org/salt/, 1998.", {"URL": "http://data.example.org/salt/"}),
        ("https://example.org. accessed twice", {"URL": "https://example.org"}),
        ("<https://example.org/a_(b)>.", {"URL": "https://example.org/a_(b)"}),
        ("arXiv:2113.00001v2 [cs.CL]", {"archive": "arXiv", "number": "2113.00001v2"}),
        ("[math.AG/9713588]", {"archive": "arXiv", "number": "math.AG/9713588"}),
        ("PMID: 12345678; PMCID: PMC123456", {"PMID": "12345678", "PMCID": "PMC123456"}),
        ("ISBN 978-0-00-000000-2.", {"ISBN": "978-0-00-000000-2"}),
        ("[cited 2002 Jul 9]", {"accessed": {"date-parts": [[2002, 7, 9]]}}),
        ("(2015), 1502.99871.", {"archive": "arXiv", "number": "1502.99871"}),
        ("https://example.org/a/b. html (see it)", {"URL": "https://example.org/a/b.html"}),
        (
            "https://example.org/salt- and-tides. Leeds",
            {"URL": "https://example.org/salt-and-tides"},
        ),
        ("https://example.org/ and elsewhere", {"URL": "https://example.org/"}),
        ("(дата обращения: 16.03.2025)", {"accessed": {"date-parts": [[2025, 3, 16]]}}),
        ("（2021年4月5日閲覧）", {"accessed": {"date-parts": [[2021, 4, 5]]}}),
        ("vol. 10.1234, 2113.00001", {}),
        ("MR2652207, Zbl 1205.18004.", {}),
        ("early access, Mar. 3, 2021", {}),
        ("IEEE Access, Mar. 2021", {}),
        ("doi:10.5555/j. salt.2011.03. 00412", {"DOI": "10.5555/j.salt.2011.03.00412"}),
        ("doi:10.5555/salt. 12.03.2020", {"DOI": "10.5555/salt"}),
        ("[EB/OL]. [2010-6-15].", {"accessed": {"date-parts": [[2010, 6, 15]]}}),
        ("PMCID: PMCPMC123456", {"PMCID": "PMC123456"}),
    ],
)
def test_identifiers_are_known_by_their_shape(text, expected):
    assert identifiers(text)[0] == expected


WORDS = "Vesk O. van de y Jr. III and & , ; / ( ) [ ] — . et al. eds. In 2004 12 May WHO of 王 é"


@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join), max_size=4))
def test_whatever_the_text_nothing_is_invented(strings):
    for item, source in zip(ff.parse_references(strings), strings, strict=True):
        assert 0 <= item.pop("custom")["confidence"] <= 1
        names = [name for role in ("author", "editor") for name in item.pop(role, [])]
        assert all(name.get("family") or name.get("literal") for name in names)
        own = [value for value in item.values() if isinstance(value, str)][2:]
        assert all(word in source for value in own for word in re.findall(r"\w+", value))
        parts = [word for name in names for part in name.values() for word in part.split()]
        assert all(word in " ".join(strings) for word in parts)


def test_names_that_are_cut_short_are_marked_and_a_dash_repeats_the_mark():
    tam = "<author/family Tam>, <author/given R.>"
    found = items(
        f"{VESK} et al. (<date 2004>). <title Tolls>.",
        "———. (<date 2005>). <title Tides>.",
        f"<author {tam} <author/others u. a.>> (<date 2004>). <title Tolls>.",
        f"<author {tam}, … <author/family Roe>, <author/given T.>> <title Tolls>.",
        f"{VESK} <title Tolls>. In <editor <editor/family Bell>> et al. (Eds.), <booktitle Dams>.",
        f"{VESK} <title A reply to Tam et al.>",
    )
    assert [item["custom"].get("et-al") for item in found] == [*[["author"]] * 4, ["editor"], None]
    assert [len(item["author"]) for item in found] == [1, 1, 1, 2, 1, 1]


@pytest.mark.parametrize(
    ("marked", "chapter", "container"),
    [
        ("<title Weirs>. In <booktitle Dams (Chapter 4>, pp. <pages 3-5>).", "4", "Dams"),
        ("<title Weirs>. In <booktitle Dams>, Chap. <pages 12>.", "12", "Dams"),
        ("<title Matthew, chapter 5, in context>. In <booktitle Dams>.", None, "Dams"),
        ("<journal Z. Phys. Ch.> <volume 12>, <pages 3>.", None, "Z. Phys. Ch."),
    ],
)
def test_a_chapters_number_is_taken_out_of_its_neighbours(marked, chapter, container):
    (item,) = items(f"{VESK} {marked}", kind="chapter")
    assert (item.get("chapter-number"), item["container-title"]) == (chapter, container)
    assert item.get("page") != "12"
