"""The bundled model on invented papers, which it has not learnt from."""

import io
from dataclasses import replace
from functools import cache
from pathlib import Path

import docx
import pytest
from support.papers import drawn

import farfield as ff
from farfield.formats.opening import read_document
from farfield.tasks.paper import parsing

EXAMPLES = Path(__file__).parents[3] / "examples"
TITLE = "Tolls and tides: Why the ferries of the lower Orvan outlasted its bridges"
OUTLINE = [
    *(("body", 1, "Introduction"), ("body", 1, "Sources and methods")),
    *(("body", 2, "The toll books"), ("body", 2, "The tides"), ("body", 1, "Results")),
    *(("body", 1, "Conclusion"), ("acknowledgement", 1, "Acknowledgements")),
]


@cache
def parsed(name="paper.pdf"):
    return ff.parse_paper(EXAMPLES / name, places=True)


def texts(paper):
    return [text for section in paper["sections"] for text in section["content"]]


def citations(paper):
    ids = [item["id"] for item in paper["references"]]
    return [
        (each["text"], *(ids.index(key) + 1 for key in each["references"]), each["match"])
        for text in texts(paper)
        for each in text["citations"]
    ]


@pytest.mark.parametrize("name", ["paper.pdf", "paper.tex"])
def test_the_header(name):
    paper = parsed(name)
    assert paper["title"] == TITLE
    assert [(x["given"], x["family"], x["affiliations"]) for x in paper["authors"]] == [
        ("Nia", "Okoro", [0]),
        ("Lee H.", "Tam", [0, 1]),
        ("Oda", "van der Vesk", [1]),
    ]
    assert [x["email"] for x in paper["authors"]] == ["n.okoro@example.org", None, None]
    place = paper["affiliations"][1]
    assert (place["institution"], place["city"]) == (["Utrecht University"], "Utrecht")
    [abstract] = paper["abstract"]
    assert abstract["text"].startswith("Ferries carried") and abstract["text"].endswith("dredged.")
    assert paper["keywords"] == ["ferries", "river tolls", "transport history"]


def test_the_journal_is_read_in_the_margins_and_stays_out_of_the_text():
    paper = parsed()
    assert (paper["doi"], paper["date"]) == ("10.5555/jtm.2016.031", "2016-03-14")
    assert paper["journal"] == "Journal of Transport Memory"
    assert not [text for text in texts(paper) if "Transport Memory" in text["text"]]


@pytest.mark.parametrize("name", ["paper.pdf", "paper.tex"])
def test_sections_have_their_levels_and_floats_and_notes_stand_apart(name):
    paper = parsed(name)
    assert [(x["kind"], x["level"], x["heading"]["text"]) for x in paper["sections"]] == OUTLINE
    [table] = paper["floats"]
    assert (table["type"], table["label"]) == ("table", "Table 1")
    assert "Aldwick\t2,104\t310" in table["content"][0]["text"]
    assert {row.count("\t") for row in table["content"][0]["text"].split("\n")} == {2}
    assert [x["text"][:22] for x in paper["footnotes"] if x["number"] == "1"] == [
        "The catalogue leaves o"
    ]
    types = [text["type"] for text in paper["sections"][3]["content"]]
    assert types == ["paragraph", "formula", "paragraph"]


def test_paragraphs_are_those_of_the_source_although_pages_floats_and_hyphens_cut_them():
    def paragraphs(paper):
        found = (x["text"].replace("’", "'") for x in texts(paper) if x["type"] == "paragraph")
        return [text.removesuffix("¹") for text in found]

    assert paragraphs(parsed()) == paragraphs(parsed("paper.tex"))
    assert "40 km² lay under water" in paragraphs(parsed())[1]


@pytest.mark.parametrize("name", ["paper.pdf", "paper.tex"])
def test_each_citation_finds_its_entry_and_a_year_or_an_exponent_is_none(name):
    found = citations(parsed(name))
    assert found[:5] == [
        ("Finch, 1998", 2, "exact"),
        ("Tam, 2004a", 5, "exact"),
        ("Amrani and Duarte (2011)", 1, "exact"),
        ("Müller et al., 2007", 3, "exact"),
        ("Tam, 2004b", 6, "exact"),
    ]
    assert found[9:] == [("Kessandru, 1999", "unlisted")]


def test_a_reference_has_the_sentences_that_cite_it():
    contexts = parsed()["references"][2]["custom"]["contexts"]
    assert [(x["section"], x["page"]) for x in contexts] == [("Introduction", 1), ("Results", 2)]
    assert contexts[0]["sentence"] == (
        "Amrani and Duarte (2011) explained this by habit, and others by the stubbornness of the "
        "ferrymen (Müller et al., 2007)."
    )


def test_a_citations_box_is_where_pdfium_finds_its_text():
    import pypdfium2

    [(number, left, top, right, bottom)] = texts(parsed())[0]["citations"][1]["boxes"]
    page = pypdfium2.PdfDocument(EXAMPLES / "paper.pdf")[number - 1]
    height, words = page.get_height(), page.get_textpage()
    assert words.get_text_bounded(left + 1, height - bottom + 2, right - 1, height - top - 2) == (
        "Tam, 2004a"
    )


ENTRIES = [
    f"{name} {'ABC'[at % 3]}, Okoro N. Tolls and tides, part {'ABCDEFG'[at]}. J Transp Mem. "
    f"{2001 + at};{at + 3}(2):{at + 11}-{at + 27}."
    for at, name in enumerate(["Vesk", "Amrani", "Finch", "Tam", "Duarte", "Orvanne", "Teszlik"])
]
SENTENCES = [
    "Historians have long assumed that a bridge ends the ferry beside it{}.",
    "The ferries of the lower Orvan were still profitable half a century later{}.",
    "An area of 40 km^2^ lay under water for a month, as equation (3) shows on [0, 1].",
    "The share of the traffic that went by ferry rose with the height of the water{}.",
    "Habit hardly mattered at all, although earlier writers made much of it{}.",
]


def numbered(form):
    markers = iter(form.format(x) for x in ("1", "2–5", "2,6", "7,9"))
    return " ".join(x.format(next(markers)) if "{}" in x else x for x in SENTENCES)


def as_docx(prose, titled=True):
    document = docx.Document()
    if titled:
        document.add_heading(TITLE, 0)
        document.add_paragraph("Nia Okoro and Lee Tam")
    document.add_heading("Introduction", 1)
    paragraph = document.add_paragraph()
    for at, piece in enumerate(prose.split("^")):
        paragraph.add_run(piece).font.superscript = bool(at % 2)
    document.add_heading("References", 1)
    for number, entry in enumerate(ENTRIES, 1):
        document.add_paragraph(f"{number}. {entry}")
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_html(prose):
    raised = "".join(f"<sup>{x}</sup>" if at % 2 else x for at, x in enumerate(prose.split("^")))
    listed = "".join(f"<li>{entry}" for entry in ENTRIES)
    head = f"<!DOCTYPE html><h1>{TITLE}</h1><p>Nia Okoro and Lee Tam</p><h2>Introduction</h2>"
    return f"{head}<p>{raised}</p><h2>References</h2><ol>{listed}</ol>".encode()


def as_text(prose):
    listed = "\n".join(f"{number}. {entry}" for number, entry in enumerate(ENTRIES, 1))
    head = f"{TITLE}\n\nNia Okoro and Lee Tam\n\nIntroduction\n\n"
    return f"{head}{prose.replace('^', '')}\n\nReferences\n\n{listed}\n".encode()


@pytest.mark.parametrize(
    ("make", "form"),
    [(as_docx, " [{}]"), (as_html, " ({})"), (as_text, " [{}]"), (as_html, "^{}^")],
)
def test_numbers_and_ranges_are_linked_in_the_papers_own_style_only(make, form):
    paper = ff.parse_paper(make(numbered(form)))
    assert (paper["title"], [x["family"] for x in paper["authors"]]) == (TITLE, ["Okoro", "Tam"])
    found = [each[1:] for each in citations(paper)]
    assert found[:5] == [(1, "exact"), (2, 3, 4, 5, "exact"), *((n, "exact") for n in (2, 6, 7))]
    assert found[5:] == [("unlisted",)]


def test_a_manuscript_without_a_title_keeps_its_first_section():
    paper = ff.parse_paper(as_docx(numbered(" [{}]"), titled=False))
    assert (paper["title"], paper["authors"]) == (None, [])
    assert paper["sections"][0]["heading"]["text"] == "Introduction" and len(citations(paper)) == 6


def test_a_badge_beside_the_title_does_not_cut_it():
    first, second = TITLE[:35], TITLE[36:]
    top = [(50, 60, "Research article of the Journal of Transport Memory, " * 2, "Helvetica", 9)]
    top += [(50, 100, first, "Helvetica", 18), (400, 78, "Open Access", "Helvetica", 8)]
    top += [(50, 122, second, "Helvetica", 18), (50, 150, "Nia Okoro and Lee Tam", "Helvetica", 11)]
    prose = [x.format("") for x in SENTENCES * 4]
    page = drawn([*top, *((50, 190 + 12 * n, x, "Helvetica", 10) for n, x in enumerate(prose))])
    assert ff.parse_paper(page)["title"] == TITLE


def test_a_citation_with_another_year_or_spelling_nearly_matches():
    source = (EXAMPLES / "paper.tex").read_text("utf-8")
    source = source.replace(r"\citet{pellinore}", "Pelinore (1987)")
    found = citations(ff.parse_paper(text=source.replace(r"\citet{finch}", "Finch (1999)")))
    assert [x for x in found if x[-1] == "near"] == [
        ("Finch (1999)", 2, "near"),
        ("Pelinore (1987)", 4, "near"),
    ]


@pytest.mark.parametrize("text", ["Hello", "— …", "1\n\n2\n", "\n".join(["References", *ENTRIES])])
def test_what_is_no_paper_gives_a_result_too(text):
    paper = ff.parse_paper(text=text, places=True)
    assert len(paper["references"]) == text.count("J Transp") and not citations(paper)


def test_the_header_alone_and_a_range_of_pages():
    model, document = parsing.paper_model(), read_document(EXAMPLES / "paper.pdf")
    header = parsing.header_alone(model).extract(document)
    assert (header["title"], len(header["authors"]), header["references"]) == (TITLE, 3, [])
    second = model.extract(parsing.of_pages(document, 2, 9))
    assert {text["page"] for text in texts(second)} == {2} and len(second["references"]) == 6
    with pytest.raises(ff.FarfieldError, match="no text on the pages asked for"):
        parsing.of_pages(document, 3, 9)


def test_bare_names_and_affiliations():
    model = parsing.paper_model()
    names = parsing.parse_names(model, "N. Okoro 1*, Lee H. Tam, PhD 2 and Oda van der Vesk 1,2")
    assert [(x["given"], x["family"]) for x in names] == [
        ("N.", "Okoro"),
        ("Lee H.", "Tam"),
        ("Oda", "van der Vesk"),
    ]
    names = parsing.parse_names(model, "Nia Okoro1*, Lee H. Tam III2 and Eva Del Vesco2")
    assert [x["family"] for x in names] == ["Okoro", "Tam", "Del Vesco"]
    places = (
        "1 Department of Physics, University of Oslo, Oslo, Norway\n2 Aire Institute, Leeds, UK"
    )
    found = parsing.parse_affiliations(model, places)
    assert [(x["label"], x["country"]) for x in found] == [("1", "Norway"), ("2", "UK")]
    assert parsing.parse_names(model, " ") == parsing.parse_affiliations(model, "") == []


def test_a_name_that_is_printed_again_is_one_author():
    model = parsing.paper_model()
    found = model.analyse(
        as_text("Tolls rose [1].\n\nN. Okoro and Ada Tam\n\nThey fell [2].").decode()
    )
    at = found.text.index("N. Okoro")
    again = ff.Span(at, at + len("N. Okoro and Ada Tam"), "zone>authors")
    authors = model.extract(ff.correct(model, found, [again]))["authors"]
    assert [x["given"] for x in authors] == ["Nia", "Lee", "Ada"]


def test_a_correspondent_who_is_named_first_keeps_their_place_among_the_authors():
    model = parsing.paper_model()
    found = model.analyse("L. Tam\n\n" + as_text("Tolls rose [1].").decode())
    authors = model.extract(ff.correct(model, found, [ff.Span(0, 6, "zone>authors")]))["authors"]
    assert [x["given"] for x in authors] == ["Nia", "Lee"]


def test_corrections_of_a_zone_and_of_a_link_reach_the_result():
    model = parsing.paper_model()
    found = model.analyse(EXAMPLES / "paper.pdf")

    def span(label, text):
        return next(x for x in found.spans if x.label == label and text in x.text)

    marker = replace(span("marker>unlisted", "Kessandru"), label="marker>near")
    link = ff.Link(marker, span("reference", "Pellinore"), "marker")
    aside = replace(span("zone>paragraph", "A bridge replaces"), label="zone>box")
    paper = model.extract(ff.correct(model, found, [aside, marker, link]))
    assert citations(paper)[-1] == ("Kessandru, 1999", 4, "near")
    assert paper["floats"][-1]["content"][0]["text"].startswith("A bridge replaces")
