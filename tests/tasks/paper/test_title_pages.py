"""The bundled model on invented first pages of many kinds."""

import re
import textwrap
from itertools import accumulate
from pathlib import Path

import pytest
from support.papers import drawn

import farfield as ff
from farfield.core.excerpts import excerpt
from farfield.formats.opening import read_document
from farfield.tasks.paper import header, parsing
from farfield.tasks.paper.columns import columns_of
from farfield.tasks.paper.lines import LINES, SEGMENTS
from farfield.tasks.paper.mending import mended_zones
from farfield.tasks.paper.segments import Zone
from farfield.tasks.paper.writers import written

TITLE = "Soil salinity and the decline of rice yields"
ABSTRACT = (
    "Rising salinity threatens rice in deltas, but its effect on yields has seldom been measured "
    "on the same fields for long. We followed 412 plots in nine polders for twenty years. Each "
    "further unit of salt lowered the yield by four per cent, and the loss was twice as large "
    "where the sluices were in disrepair. Farmers who changed to tolerant varieties recovered a "
    "third of it, and those who dug deeper drains recovered somewhat more at a higher cost."
)
PROSE = (
    "About a tenth of the world's rice grows within reach of the tide. The embankments kept the "
    "sea out for a generation, but the rivers outside them have since silted up, and the land "
    "inside has sunk. In the dry season, brackish water now seeps through the gates and rises "
    "through the soil. Trials on research stations suggest that modern varieties lose little. "
)
LICENCE = (
    "Copyright and moral rights for the publications in this portal are retained by the authors, "
    "and it is a condition of access that users abide by the legal requirements associated with "
    "these rights. You may not distribute the material further or use it for any profit."
)


def text_at(top, text):
    rows = textwrap.wrap(text, 100)
    return [(60, top + 13 * n, row, "Times-Roman", 10) for n, row in enumerate(rows)]


def heading(top, text):
    return (60, top, text, "Times-Bold", 12)


def body(top):
    first = [heading(top, "1 Introduction"), *text_at(top + 20, PROSE * 3)]
    return [*first, heading(top + 200, "2 Methods"), *text_at(top + 220, PROSE * 3)]


def first_page(*rows):
    top = [(60, 80, TITLE, "Times-Bold", 18), *rows]
    return [*top, heading(230, "Abstract"), *text_at(248, ABSTRACT), *body(340)]


def names(paper):
    return [(x.get("given"), x["family"]) for x in paper["authors"]]


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Smith J, van der Berg AB, Li X", [("J", "Smith"), ("AB", "van der Berg"), ("X", "Li")]),
        ("Nia Okoro and Lee Tam March 2021", [("Nia", "Okoro"), ("Lee", "Tam")]),
        ("ÁLVAREZ PEÑA M.J., NGUYEN T.", [("M.J.", "ÁLVAREZ PEÑA"), ("T.", "NGUYEN")]),
        ("Okoro, Nia", [("Nia", "Okoro")]),
        ("Okoro, Nia; Tam, Lee; Vesk, Oda", [("Nia", "Okoro"), ("Lee", "Tam"), ("Oda", "Vesk")]),
        ("Thanh Nguyen, MPH; Pieter de Groot, MD", [("Thanh", "Nguyen"), ("Pieter", "de Groot")]),
        ("王小明，李华，欧阳明月", [("小明", "王"), ("华", "李"), ("明月", "欧阳")]),
        ("山田 太郎，佐藤 花子", [("太郎", "山田"), ("花子", "佐藤")]),
        ("Соколова Анна Петровна", [("Анна Петровна", "Соколова")]),
    ],
)
def test_names_in_any_order_and_script(printed, expected):
    assert names({"authors": parsing.parse_names(parsing.paper_model(), printed)}) == expected


def test_a_chinese_header():
    paper = ff.parse_paper(
        text="# 沿海圩田土壤盐分对水稻产量的影响\n\n王小明，李华\n\n"
        "南京农业大学 资源与环境科学学院，江苏 南京\n\n"
        "摘要：盐分上升威胁着三角洲的水稻生产。本文对九个圩田的农田进行了二十年的跟踪调查，"
        f"结果表明水闸失修处的减产最为严重。\n\n关键词：盐分；水稻；圩田\n\n## 1 引言\n\n{PROSE}"
    )
    assert names(paper) == [("小明", "王"), ("华", "李")]
    assert paper["keywords"] == ["盐分", "水稻", "圩田"]
    assert "王小明, 李华" in written(paper, "markdown")


@pytest.mark.parametrize(
    "rows",
    [
        ["Nia Okoro", "Khulna University", "Lee Tam", "Wageningen University"],
        ["Nia Okoro", "Lee Tam", "12 March 2021"],
        ["Nia Okoro, Academy of Lagado, Balnibarbi", "Lee Tam, Orvan University, Boston, MA"],
        ["Nia Okoro and Lee Tam", "Working Paper No. 12", "March 2021"],
    ],
)
def test_what_stands_by_the_names_is_no_author(rows):
    page = first_page(*((60, 120 + 20 * n, x, "Times-Roman", 11) for n, x in enumerate(rows)))
    assert names(ff.parse_paper(drawn(page))) == [("Nia", "Okoro"), ("Lee", "Tam")]


def test_a_repositorys_cover_sheet_gives_neither_the_abstract_nor_the_date():
    cover = [(60, 80, "Orvan Research Online", "Helvetica", 20)]
    cover += [(60, 140, TITLE, "Helvetica", 14), (60, 165, "Okoro, Nia; Tam, Lee", "Helvetica", 11)]
    cover += [(60, 400, "General rights", "Helvetica-Bold", 10), *text_at(415, LICENCE)]
    cover += [(60, 500, "Download date: 12 March 2024", "Helvetica", 10)]
    page = first_page((60, 120, "Nia Okoro and Lee Tam", "Times-Roman", 11))
    paper = ff.parse_paper(drawn(cover, [row for row in page if row[2] != "Abstract"]))
    assert (paper["title"], paper["date"]) == (TITLE, None)
    assert names(paper) == [("Nia", "Okoro"), ("Lee", "Tam")]
    assert [x["text"] for x in paper["abstract"]] == [ABSTRACT]


def test_terms_of_use_are_no_abstract_though_the_real_one_has_no_heading():
    cover = [(60, 80, "Orvan Research Online", "Helvetica", 28)]
    cover += text_at(130, f"Okoro, N., and Tam, L. (2021). {TITLE}. Delta Studies, 12(3), 44–61.")
    cover += [(60, 200, "General rights", "Helvetica-Bold", 10), *text_at(215, LICENCE)]
    page = first_page((60, 120, "Nia Okoro and Lee Tam", "Times-Roman", 11))
    paper = ff.parse_paper(drawn(cover, [row for row in page if row[2] != "Abstract"]))
    assert [x["text"] for x in paper["abstract"]] == [ABSTRACT]


def test_an_author_after_anothers_affiliation_has_her_own():
    rows = []
    for top, name in (120, "Nia Okoro"), (135, "Lee Tam"), (180, "Oda Vesk"):
        address = f"{name[0]}{name[4]}@orvan.example".lower()
        rows += [(60, top, name, "Times-Bold", 10), (400, top, address, "Times-Roman", 8)]
    rows.insert(4, (60, 150, "Department of Soil Science, Khulna University", "Times-Italic", 10))
    rows.append((60, 195, "Water Resources Group, Wageningen University", "Times-Italic", 10))
    authors = ff.parse_paper(drawn(first_page(*rows)))["authors"]
    found = [(x["family"], x["affiliations"]) for x in authors]
    assert found == [("Okoro", [0]), ("Tam", [0]), ("Vesk", [1])]


def test_a_running_title_is_no_journal():
    head = [(60, 40, "Okoro/Tam · Soil salinity and the decline of rice", "Times-Italic", 8)]
    page = first_page((60, 120, "Nia Okoro and Lee Tam", "Times-Roman", 11))
    assert ff.parse_paper(drawn(page, *[[*head, *body(90)]] * 3))["journal"] is None


def test_numbered_acknowledgements_are_end_matter():
    page = first_page((60, 120, "Nia Okoro and Lee Tam", "Times-Roman", 11))
    last = [heading(90, "3 Conclusion"), *text_at(110, PROSE), heading(190, "4 Acknowledgements")]
    last += text_at(210, "We thank the enumerators and the nine committees for their patience.")
    kinds = [x["kind"] for x in ff.parse_paper(drawn(page, last))["sections"]]
    assert kinds == ["body", "body", "body", "acknowledgement"]


def test_an_institution_may_be_given_by_its_capitals():
    [own] = parsing.parse_affiliations(parsing.paper_model(), "MIT, Cambridge, MA, USA")
    assert (own["institution"], own["city"]) == (["MIT"], "Cambridge")


def cut_abstract():
    rows = text_at(660, ABSTRACT)
    top = [
        (60, 480, TITLE, "Times-Bold", 18),
        (60, 520, "Nia Okoro and Lee Tam", "Times-Roman", 11),
    ]
    notes = ["Received: 7 August 2015", "© 2015 The Authors. All rights reserved."]
    foot = [(60, 740 + 10 * n, note, "Helvetica", 7) for n, note in enumerate(notes)]
    rest = [(left, y - 630, *own) for left, y, *own in rows[3:]]
    pages = [*top, heading(640, "Abstract"), *rows[:3], *foot], [*rest, *body(140)]
    return drawn(*pages)


def test_an_abstract_goes_on_after_the_first_pages_notes():
    assert [x["text"] for x in ff.parse_paper(cut_abstract())["abstract"]] == [ABSTRACT]


def test_the_two_ends_of_an_abstract_are_one_paragraph():
    model = parsing.paper_model()
    found = model.analyse(read_document(cut_abstract(), "paper.pdf"))
    end = ff.Span(found.text.index("disrepair"), found.text.index("cost.") + 5, "zone>abstract")
    paper = model.extract(ff.correct(model, found, [end]))
    assert [x["text"] for x in paper["abstract"]] == [ABSTRACT]


def test_later_pages_have_no_header():
    document = read_document(Path(__file__).parents[3] / "examples/paper.pdf")
    # Its second page stands in for the third of a longer paper.
    model = parsing.from_page(parsing.paper_model(), document, 3)
    paper = model.extract(parsing.of_pages(document, 2, 2))
    assert (paper["title"], paper["authors"], paper["abstract"]) == (None, [], [])


@pytest.mark.parametrize(
    ("foot", "journal"),
    [
        ("Preprint submitted to Elsevier", None),
        ("American Institute of Soil Science", None),
        ("Journal of the Institute of Soil Science", "Journal of the Institute of Soil Science"),
    ],
)
def test_a_publisher_is_no_journal(foot, journal):
    foot = (200, 770, foot, "Times-Italic", 8)
    page = first_page((60, 120, "Nia Okoro and Lee Tam", "Times-Roman", 11))
    assert ff.parse_paper(drawn([*page, foot], *[[*body(90), foot]] * 3))["journal"] == journal


def zones_mended(page, *labelled):
    """The zones after the rules, if the tagger gives these labels to the first lines."""
    [lines] = parsing.paper_model().run([read_document(drawn(page), "p.pdf")])[0].of(LINES)
    ends = list(accumulate(count for _, count in labelled))
    zones = [Zone(x, end - count, end) for (x, count), end in zip(labelled, ends, strict=True)]
    return [x.label for x in mended_zones(zones, lines.meta[SEGMENTS], columns_of(lines))]


@pytest.mark.parametrize(("row", "label"), [("Nia Okoro", "authors"), ("12 March 2021", "front")])
def test_names_under_a_title_that_has_no_authors_are_its_authors(row, label):
    page = first_page((60, 120, row, "Times-Roman", 11))
    assert zones_mended(page, ("title", 1), ("front", 1), ("front", 1))[1] == label


@pytest.mark.parametrize(
    ("given", "after", "label"),
    [
        ("front", "Keywords:", "abstract"),
        ("front", "Methods", "front"),
        ("paragraph", "1 Introduction", "abstract"),
        ("paragraph", "Methods", "paragraph"),
    ],
)
def test_prose_that_leads_up_to_keywords_or_the_introduction_is_the_abstract(given, after, label):
    page = [(60, 80, TITLE, "Times-Bold", 18), (60, 120, "Nia Okoro", "Times-Roman", 11)]
    page += [*(prose := text_at(160, ABSTRACT)), heading(260, after), *body(340)]
    zones = ("title", 1), ("authors", 1), (given, len(prose)), ("heading", 1)
    assert zones_mended(page, *zones)[2] == label


@pytest.mark.parametrize("row", [r"\usepackage{tides}", "https://orvan.example/tides"])
def test_a_command_or_an_address_is_no_heading(row):
    page = [heading(80, row), *body(120)]
    assert zones_mended(page, ("heading", 1), ("heading", 1)) == ["paragraph", "heading"]


def test_a_reviewer_after_the_abstract_is_no_author():
    text = "Nia Okoro, Lee Tam\nOda Vesk\nL. Tam"
    words = header.with_words(
        excerpt(ff.Document(text), [(0, len(text))]), [("authors", top) for top in (1, 0, 0)]
    )
    families = [ff.Span(*x.span(), "family", x[0]) for x in re.finditer("Okoro|Tam|Vesk", text)]
    assert [x.text for x in header.HEADER.mended(words, families)] == ["Okoro", "Tam", "Tam"]
