"""Manuscripts in the formats that say what their paragraphs are, and that no text is lost."""

import io
import json
import re
from pathlib import Path
from random import Random

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from lxml import etree
from support.papers import drawn

import farfield as ff
from farfield.formats.opening import read_document
from farfield.layout.lines import kind_of
from farfield.pipeline.analysis import Known
from farfield.tasks.paper import parsing
from farfield.tasks.paper.writers import written

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
TITLE = "Tolls and tides of the lower Orvan"
ABSTRACT = (
    "Ferries are thought to end when a bridge is built beside them. We read the toll books of "
    "nine crossings. Those on tidal water kept a third of their traffic for fifty years."
)
PROSE = (
    "Historians have long assumed that a bridge ends the ferry beside it (Finch, 1998). The lower "
    "Orvan is an exception, since its ferries were still profitable after the flood (Tam, 2004)."
)
ENTRIES = [
    "Finch, T. (1998). Canals and their accounts. River Studies, 12(2), 11–29.",
    "Tam, L. (2004). A catalogue of toll books. Archives Quarterly, 6(1), 30–41.",
]
HEAD = [("Title", TITLE), ("Normal", "Nia Okoro and Lee Tam")]
BODY = [("Heading 1", "Introduction"), ("Normal", PROSE), ("Heading 1", "Results")]
BODY += [("Normal", "The traffic rose with the height of the water, as earlier writers found.")]
LIST = [("Heading 1", "References"), *(("Normal", entry) for entry in ENTRIES)]
ROWS = [("Place", "Carts"), ("Hull", "11.2"), ("Vesk", "8.1")]


def as_docx(blocks):
    """A block is a style and a text, in which ^ is a footnote's mark; or "table" and its rows."""
    document, notes = docx.Document(), 0
    for style, content in blocks:
        if style == "table":
            for row, cells in zip(document.add_table(len(content), 2).rows, content, strict=True):
                row.cells[0].text, row.cells[1].text = cells
            continue
        if style not in document.styles:
            document.styles.add_style(style, WD_STYLE_TYPE.PARAGRAPH)
        first, *others = content.split("^")
        paragraph = document.add_paragraph(first, style)
        for text in others:
            notes += 1
            mark = f'<w:footnoteReference xmlns:w="{W}" w:id="{notes + 10}"/>'
            paragraph.add_run()._r.append(parse_xml(mark))
            paragraph.add_run(text)
    note = '<w:footnote w:id="{}"><w:p><w:r><w:t>A remark.</w:t></w:r></w:p></w:footnote>'
    xml = f'<w:footnotes xmlns:w="{W}">{"".join(map(note.format, range(11, 20)))}</w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), "text/xml", xml.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_html(blocks):
    tags, found = {"Title": "h1", "Heading 1": "h2", "Heading 2": "h3"}, "<!DOCTYPE html>"
    for style, content in blocks:
        if style == "table":
            found += f"<table>{''.join(f'<tr><td>{a}<td>{b}' for a, b in content)}</table>"
        else:
            found += '<{0} class="{1}">{2}</{0}>'.format(tags.get(style, "p"), style, content)
    return found.encode()


def as_odt(blocks):
    note = (
        '<t:note t:note-class="footnote"><t:note-citation>{}</t:note-citation>'
        "<t:note-body><t:p>A remark.</t:p></t:note-body></t:note>"
    )
    found, numbers = "", iter(range(1, 10))
    for style, content in blocks:
        if style == "table":
            cell = "<t:table-cell><t:p>{}</t:p></t:table-cell>".format
            rows = (f"<t:table-row>{cell(a)}{cell(b)}</t:table-row>" for a, b in content)
            found += f"<t:table>{''.join(rows)}</t:table>"
        elif style.startswith("Heading"):
            found += f'<t:h t:outline-level="{style[-1]}">{content}</t:h>'
        else:
            content = re.sub(r"\^", lambda _: note.format(next(numbers)), content)
            found += f'<t:p t:style-name="{style}">{content}</t:p>'
    name = "urn:oasis:names:tc:opendocument:xmlns"
    return (
        f'<?xml version="1.0"?><office:document xmlns:office="{name}:office:1.0" '
        f'xmlns:t="{name}:text:1.0" office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<office:body><office:text>{found}</office:text></office:body></office:document>"
    ).encode()


def as_markdown(blocks):
    signs, found = {"Title": "# ", "Heading 1": "## ", "Heading 2": "### "}, []
    for style, content in blocks:
        if style == "table":
            found.append(
                "\n".join(f"|{a}|{b}|" for a, b in [content[0], ["---"] * 2, *content[1:]])
            )
        else:
            found.append(signs.get(style, "") + content)
    file = io.BytesIO("\n\n".join(found).encode())
    file.name = "paper.md"
    return file


def as_latex(blocks):
    forms = {"Title": r"\title{%s}\maketitle", "Heading 1": r"\section*{%s}"}
    text = "\n\n".join(forms.get(style, "%s") % content for style, content in blocks)
    text = text.replace("^", r"\footnote{A remark.}")
    return rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}".encode()


def texts(own):
    return [each["text"] for each in own]


STYLED = [as_docx, as_html, as_odt]


@pytest.mark.parametrize("make", [*STYLED, as_markdown])
def test_a_table_of_two_columns_is_a_table(make):
    paper = ff.parse_paper(make([*HEAD, *BODY, ("table", ROWS), *LIST]))
    [table] = paper["floats"]
    assert (table["type"], texts(table["content"])) == ("table", ["\n".join(map("\t".join, ROWS))])


@pytest.mark.parametrize("make", STYLED)
def test_a_table_may_arrange_the_title_page(make):
    names = [("Nia Okoro", "University of Hull, UK"), ("Lee Tam", "Utrecht University")]
    paper = ff.parse_paper(make([HEAD[0], ("table", names), *BODY, *LIST]))
    assert "Okoro" in [author["family"] for author in paper["authors"]]


@pytest.mark.parametrize("make", STYLED)
@pytest.mark.parametrize("above", [True, False])
def test_the_styles_of_an_abstract_a_date_and_a_caption_are_believed(make, above):
    front = [("Normal", "School of History, University of Leeds, Leeds, UK")]
    front += [("Date", "14 March 2024"), ("Abstract", "Ferries outlasted the bridges.")]
    table = [("TableCaption", "Carts in an hour at each place."), ("table", ROWS)]
    paper = ff.parse_paper(make([*HEAD, *front, *BODY, *table[:: 1 if above else -1], *LIST]))
    assert (texts(paper["abstract"]), paper["date"]) == ([front[2][1]], "2024-03-14")
    assert texts(paper["affiliations"]) == [front[0][1]]
    [own] = paper["floats"]
    assert (own["type"], own["caption"]["text"], len(own["content"])) == ("table", table[0][1], 1)


def test_a_heading_and_keywords_in_the_abstracts_style_are_no_part_of_it():
    front = [("Abstract", x) for x in ("Abstract", ABSTRACT, "Keywords: ferries, river tolls")]
    paper = ff.parse_paper(as_docx([*HEAD, *front, *BODY, *LIST]))
    assert (texts(paper["abstract"]), paper["keywords"]) == ([ABSTRACT], ["ferries", "river tolls"])


def test_the_names_of_styles():
    names = "MDPI_1.7_abstract", "Image Caption", "Date", "AbstractTitle", "Captioned Figure"
    assert list(map(kind_of, names)) == ["abstract", "caption", "date", "", ""]


def test_a_correction_overrules_a_style():
    document = read_document(as_docx([*HEAD, ("Abstract", ABSTRACT), *BODY, *LIST]))
    start, model = document.text.index(ABSTRACT), parsing.paper_model()
    known = Known((ff.Span(start, start + len(ABSTRACT), "zone>box", ABSTRACT),))
    paper = model.exporter.result(model.run([document], anchors=[known])[0])
    assert ABSTRACT not in texts(paper["abstract"])
    assert texts(paper["floats"][0]["content"]) == [ABSTRACT]


def test_a_correction_inside_a_paragraph_loses_neither_of_its_ends():
    document, words = read_document(as_docx([*HEAD, *BODY, *LIST])), "lower Orvan is an exception"
    start, model = document.text.index(words), parsing.paper_model()
    known = Known((ff.Span(start, start + len(words), "zone>box", words),))
    paper = model.exporter.result(model.run([document], anchors=[known])[0])
    assert texts(paper.pop("floats")[0]["content"]) == [words] and paper.pop("references")
    assert "Historians have long" in str(paper) and "after the flood" in str(paper)


@pytest.mark.parametrize("make", [as_docx, as_markdown])
def test_the_only_prose_on_a_title_page_is_the_abstract_unless_it_is_a_licence(make):
    licence = (
        "The authors keep the copyright of this work, and permit anyone to distribute it under the "
        "terms of a licence that they will name when it is published, but not for commercial use."
    )
    for text, abstract in (ABSTRACT, [ABSTRACT]), (licence, []):
        front = [("Normal", "14 March 2024"), ("Normal", text)]
        assert texts(ff.parse_paper(make([*HEAD, *front, *BODY, *LIST]))["abstract"]) == abstract


@pytest.mark.parametrize("make", [as_docx, as_html, as_markdown])
@pytest.mark.parametrize("first", ["Background", "Introduction"])
def test_an_abstract_with_headings_runs_up_to_the_body(make, first):
    parts = zip((first, "Methods", "Conclusions"), re.split(r"(?<=\.) ", ABSTRACT), strict=True)
    front = [x for name, text in parts for x in (("Heading 2", name), ("Normal", text))]
    paper = ff.parse_paper(make([*HEAD, ("Heading 1", "Abstract"), *front, *BODY, *LIST]))
    assert texts(paper["abstract"]) == [text for _, text in front]
    assert texts(x["heading"] for x in paper["sections"]) == ["Introduction", "Results"]


def test_an_empty_abstract_does_not_take_the_body():
    paper = ff.parse_paper(as_docx([*HEAD, ("Heading 1", "Abstract"), *BODY, *LIST]))
    assert PROSE in [x["text"] for section in paper["sections"] for x in section["content"]]


def test_a_title_keeps_all_its_passages():
    parts = ["Tolls and tides:", "Why the ferries of the Orvan", "outlasted its bridges"]
    document = read_document(as_docx([*(("Title", x) for x in parts), HEAD[1], *BODY, *LIST]))
    places = [(document.text.index(x), x) for x in parts]
    known = Known(tuple(ff.Span(at, at + len(x), "zone>title", x) for at, x in places))
    model = parsing.paper_model()
    paper = model.exporter.result(model.run([document], anchors=[known])[0])
    assert paper["title"] == " ".join(parts)


def test_a_tables_caption_ends_before_its_cells():
    rows = [(60, 60, TITLE, "Times-Bold", 18), (60, 90, "Nia Okoro", "Times-Roman", 11)]
    rows += [(60, 130, "1 Introduction", "Times-Bold", 12)]
    rows += [(60, 150 + 12 * n, PROSE[:100], "Times-Roman", 10) for n in range(8)]
    rows += [(60, 270, "Table 1: Carts in an hour at each of the places", "Times-Roman", 9)]
    cells = [("Place of the crossing", "Number of carts"), ("Hull", "many"), ("Vesk", "few")]
    for n, own in enumerate(cells):
        rows += [(60 + 130 * at, 281 + 11 * n, x, "Times-Roman", 9) for at, x in enumerate(own)]
    [table] = ff.parse_paper(drawn(rows))["floats"]
    assert table["caption"]["text"] == "Carts in an hour at each of the places"
    assert texts(table["content"]) == ["\n".join(map("\t".join, cells))]


@pytest.mark.parametrize("make", [as_docx, as_odt, as_latex])
def test_a_notes_mark_is_in_the_text_and_is_no_citation(make):
    marked = PROSE.replace("assumed", "assumed^").replace("1998).", "1998).^^") + "^"
    paper = ff.parse_paper(make([*HEAD, BODY[0], ("Normal", marked), *LIST]), places=True)
    [text] = paper["sections"][0]["content"]
    raised = iter(["¹", "²", ",³", "⁴"])
    assert text["text"] == re.sub(r"\^", lambda _: next(raised), marked)
    cited = [text["text"][x["start"] : x["end"]] for x in text["citations"]]
    assert cited == ["Finch, 1998", "Tam, 2004"]
    assert [text["text"][x["end"] - 1] for x in text["sentences"]] == ["³", "⁴"]
    assert [note["number"] for note in paper["footnotes"]] == ["1", "2", "3", "4"]


def absent(make):
    """The words of a document that one of the three formats lacks."""
    paper = ff.parse_paper(make())
    files = [etree.fromstring(written(paper, to).encode()) for to in ("tei", "jats")]
    files = [json.dumps(paper, ensure_ascii=False), *("".join(x.itertext()) for x in files)]
    words = re.findall("[A-Za-z]{4,}", read_document(make()).text)
    return {word for word in words for file in files if word not in file.replace("-", "")}


@pytest.mark.parametrize("seed", range(24))
def test_no_text_is_absent_whatever_its_zone(seed):
    random = Random(seed)

    def word():
        return "".join(random.choice("bdklmnrst") + random.choice("aeiou") for _ in range(4))

    forms = [
        *("Received 3 May 2020 by {}", "© 2020 {} Press. All rights reserved.", "Contents", "{}"),
        *("Keywords: {}, {}", "Department of {}, University of {}, UK", "Ann {} and Bo {}"),
        *("Correspondence: {}@example.org", "2 The {} . . . . . 12", "Abstract", "Table 1. {}"),
        *(ABSTRACT + " {}.", PROSE + " {}.", "Edited by Lee {}", "Tam, L. (2001). {}. Hull."),
    ]
    styles = ["Normal"] * 5 + ["Title", "Heading 1", "Heading 2", "Abstract", "Date", "Caption"]
    blocks = [*HEAD, *BODY, *LIST]
    for _ in range(12):
        block = random.choice(styles), random.choice(forms).format(word().title(), word())
        table = "table", [(word(), word()) for _ in range(random.randint(1, 3))]
        blocks.insert(random.randint(0, len(blocks)), table if random.random() < 0.2 else block)
    assert not absent(lambda: [*STYLED, as_markdown][seed % 4](blocks))


def test_no_text_of_a_pdf_is_absent():
    assert not absent((Path(__file__).parents[3] / "examples/paper.pdf").read_bytes)
