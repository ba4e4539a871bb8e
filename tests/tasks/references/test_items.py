"""From spans to CSL, with the spans given as <label text>, so that no model is involved."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from farfield import Document, Span
from farfield.tasks.references.finding import Entry
from farfield.tasks.references.items import csl_items
from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.items.identifiers import identifiers


def items(*marked):
    text, spans = "", []
    for label, inside, outside in re.findall(r"<(\w+) ([^>]*)>|([^<]+)", "\n".join(marked)):
        spans += [Span(len(text), len(text) + len(inside), label, confidence=0.9)] if label else []
        text += inside + outside
    return csl_items([Entry(line, line) for line in text.split("\n")], Document(text, tuple(spans)))


def test_both_span_conventions_give_the_same_item():
    (inside,) = items(
        "<author Vesk, O.> <date (2004).> <title “Tolls.”> <journal Salt Review,> "
        "<volume 12(3),> <pages pp. 5–9.>"
    )
    (outside,) = items(
        "<author Vesk, O.> (<date 2004>). “<title Tolls>.” <journal Salt Review>, "
        "<volume 12>(<issue 3>), pp. <pages 5–9>."
    )
    assert inside.pop("custom")["source"] == outside["custom"]["source"]
    assert outside.pop("custom")["confidence"] == pytest.approx(0.9**7, abs=1e-3)
    assert inside == outside
    assert inside == {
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
    ("rest", "expected"),
    [
        ("<location York>: <publisher Gate>", {"type": "book"}),
        ("<publisher Gate>, <pages 240> p.", {"type": "book", "number-of-pages": "240"}),
        ("In <editor Okoro> (Ed.), <booktitle Salt>", {"type": "chapter"}),
        ("In <booktitle Proc. of SALT>", {"type": "paper-conference"}),
        ("<tech PhD thesis>, <institution York>", {"type": "thesis", "publisher": "York"}),
        ("<tech Working Paper No. 7>", {"type": "report", "genre": "Working Paper", "number": "7"}),
        ("<url https://example.org/a>.", {"type": "webpage", "URL": "https://example.org/a"}),
        ("<journal arXiv preprint arXiv:2113.00001>", {"type": "article", "number": "2113.00001"}),
        ("<journal Salt. avril> <date 2016>", {"issued": {"date-parts": [[2016, 4]]}}),
        ("<journal Salt>. <volume 2016>:<pages 1-8>", {"issued": {"date-parts": [[2016]]}}),
        (
            "<date 2010>. <journal Salt> (<date Jan. 2010>), <date 1714–1747>",
            {"page": "1714-1747", "issued": {"date-parts": [[2010, 1]]}},
        ),
        ("[<tech Online>] <url https://example.org>", {"type": "webpage", "genre": None}),
        ("(<date 1867>) [<date 1990>]", {"type": "document"}),
        ("<date [1867] 1990>", {"original-date": {"date-parts": [[1867]]}}),
        ("(<date in press>)", {"status": "in press", "issued": None}),
        ("(<date n.d.>) <note Accessed 3 May 2011>", {"issued": None, "note": None}),
    ],
)
def test_types_and_variables(rest, expected):
    (item,) = items(f"<author Vesk, O.> <title Tolls>. {rest}")
    assert {variable: item.get(variable) for variable in expected} == expected


def test_a_missing_title_is_looked_for_only_where_one_is_expected():
    page, article = items(
        "<author WSF>. <journal Ferry Goals>. <url https://example.org>",
        "<author O. Vesk>, <journal Phys. Salt> <volume 3>, <pages 7> (<date 1999>)",
    )
    assert (page["title"], page["type"]) == ("Ferry Goals", "webpage")
    assert "title" not in article


def test_what_a_reference_cannot_do_without_is_taken_from_its_neighbours():
    report, article, later = items(
        "<institution Salt Office> (<date 2004>). <title Tolls>.",
        "<author Vesk, O.> <title Who paid the ferryman? Salt Rev>. <volume 3>, <pages 7-9>",
        "<date 2005>. <title Tolls>.",
    )
    assert report["author"] == [{"literal": "Salt Office"}]
    assert (article["title"], article["container-title"]) == ("Who paid the ferryman?", "Salt Rev")
    assert later["author"] == article["author"]


def test_an_author_that_was_missed_is_not_replaced_by_the_one_before():
    _, missed = items("<author Vesk, O.> <title Tolls>.", "<date WSF 2017>. <title Members>.")
    assert "author" not in missed


def test_a_quoted_title_ends_at_its_closing_mark():
    (item,) = items("<author Vesk, O.>, <title “Tolls,” Version 4>, <date 2005>")
    assert (item["title"], item["note"]) == ("Tolls", "Version 4")


def test_dashes_repeat_the_names_before_and_keys_stay_unique():
    openings = [
        "<author Vesk, O., and N. Okoro>",
        "<author ———>",
        "<author ——, and D. Marsh>",
        "<author ——, and R. Finch>",
        "<author ——, ——>",
        "<author Ders.>",
        "<author ___>, eds.",
    ]
    found = items(*(f"{opening} (<date 2004>) <title Tolls>" for opening in openings))
    assert ["".join(n["family"][0] for n in i.get("author") or i["editor"]) for i in found] == [
        *("VO", "VO", "VOM", "VOF", "VO", "VO", "VO")
    ]
    assert "author" not in found[-1]
    assert [item["id"] for item in found[:3]] == ["vesk2004", "vesk2004-2", "vesk2004-3"]


def test_a_dash_repeats_the_names_but_not_their_role():
    _, own, chapter = items(
        "<editor Vesk, Omar (Hrsg.)> (<date 2001>): <title Zoll>",
        "<author Ders.> (<date 2002>): <title Salz>",
        "<author Ders.> (<date 2003>): <title Watt>. In: <editor ders./Okoro, N.> (Hrsg.)",
    )
    assert own["author"] == [{"family": "Vesk", "given": "Omar"}] and "editor" not in own
    assert [name["family"] for name in chapter["editor"]] == ["Vesk", "Okoro"]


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
        ("<https://example.org/a_(b)>.", {"URL": "https://example.org/a_(b)"}),
        ("arXiv:2113.00001v2 [cs.CL]", {"archive": "arXiv", "number": "2113.00001v2"}),
        ("[math.AG/9713588]", {"archive": "arXiv", "number": "math.AG/9713588"}),
        ("PMID: 12345678; PMCID: PMC123456", {"PMID": "12345678", "PMCID": "PMC123456"}),
        ("ISBN 978-0-00-000000-2.", {"ISBN": "978-0-00-000000-2"}),
        ("[cited 2002 Jul 9]", {"accessed": {"date-parts": [[2002, 7, 9]]}}),
        ("vol. 10.1234, 2113.00001", {}),
    ],
)
def test_identifiers_are_known_by_their_shape(text, expected):
    assert identifiers(text)[0] == expected


WORDS = "Vesk O. van de y Jr. III and & , ; / ( ) [ ] — . et al. eds. In 2004 12 May WHO of 王 é"
LABELS = "author author editor title journal booktitle date volume pages tech note url isbn"


@given(
    st.lists(
        st.tuples(
            st.sampled_from(LABELS.split()),
            st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=6).map(" ".join),
        ),
        min_size=1,
        max_size=5,
    )
)
def test_whatever_the_labels_nothing_is_invented(spans):
    (item,) = items(" ".join(f"<{label} {text}>" for label, text in spans))
    source = item.pop("custom")["source"]
    names = [name for role in ("author", "editor") for name in item.pop(role, [])]
    values = [value for each in (item, *names) for value in each.values() if isinstance(value, str)]
    assert all(word in source for value in values[2:] for word in re.findall(r"\w+", value))
    assert all(name.get("family") or name.get("literal") for name in names)
