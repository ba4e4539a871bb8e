"""Each format, as an independent reader takes it. A benchmark checks the schemas."""

import copy
from functools import cache
from pathlib import Path

import grobid_tei_xml
import pytest
from lxml import etree
from markdown_it import MarkdownIt

import farfield as ff
from farfield.tasks.paper.writers import tei, written

TEI = {"t": "http://www.tei-c.org/ns/1.0"}


@cache
def _example():
    return ff.parse_paper(Path(__file__).parents[3] / "examples/paper.pdf", places=True)


@pytest.fixture
def paper():
    return copy.deepcopy(_example())


def xml(text):
    return etree.fromstring(text.encode())


def text_of(element):
    return "".join(element.itertext())


def paragraphs(paper):
    body = (
        x for section in paper["sections"] if section["kind"] == "body" for x in section["content"]
    )
    return [text["text"] for text in body if text["type"] == "paragraph"]


def test_a_reader_of_grobids_tei_finds_the_header_the_text_and_the_references(paper):
    read = grobid_tei_xml.parse_document_xml(written(paper, "tei"))
    header, author = read.header, read.header.authors[0]
    assert (header.title, header.doi, header.date) == (paper["title"], paper["doi"], paper["date"])
    assert (author.surname, author.email) == ("Okoro", "n.okoro@example.org")
    assert author.affiliation.institution == "University of Hull"
    assert read.abstract == paper["abstract"][0]["text"] and "county record" in read.acknowledgement
    assert [each.id for each in read.citations] == [f"b{n}" for n in range(6)]


def test_tei_with_sentences_coordinates_and_ids(paper):
    options = tei.Options(
        sentences=True, coordinates=("s", "ref"), ids=True, raw_affiliations=False
    )
    root = xml(tei.write(paper, options))
    found = root.xpath("//t:body/t:div/t:p", namespaces=TEI)
    assert list(map(text_of, found)) == paragraphs(paper) and len(found[0]) == 4
    placed = {etree.QName(each).localname for each in root.xpath("//*[@coords]")}
    assert placed == {"s", "ref"} and not root.xpath("//t:s[not(@coords)]", namespaces=TEI)
    ids = root.xpath("//@xml:id")
    assert len(set(ids)) == len(ids) > 30 and not root.xpath("//*[@type='raw_affiliation']")


def test_a_range_has_a_target_for_each_work(paper):
    citation = paper["sections"][0]["content"][0]["citations"][0]
    citation["references"] = [item["id"] for item in paper["references"][:3]]
    refs = xml(written(paper, "tei")).xpath("//t:body//t:ref", namespaces=TEI)[:3]
    assert [(x.get("target"), x.text) for x in refs] == [
        ("#b0", "Finch, 1998"),
        ("#b1", None),
        ("#b2", None),
    ]
    assert xml(written(paper, "jats")).xpath("//body//xref/@rid")[0] == "b0 b1 b2"


def test_jats_nests_sections_and_its_links_lead_somewhere(paper):
    root = xml(written(paper, "jats"))
    assert root.xpath("body/sec[2]/sec/label/text()") == ["2.1", "2.2"]
    assert list(map(text_of, root.xpath("body//p"))) == paragraphs(paper)
    assert set(root.xpath("//@rid")) == set(root.xpath("//ref/@id | //aff/@id"))


@pytest.mark.parametrize(
    "text",
    [
        "# a *b* _c_ `d` <b>e</b> &amp; [f](g) ![h](i) \\* ~~j~~",
        "1. a_b < c",
        "> [a]: b",
        "---",
        "to <163@example.org>",
        "a\x00]]>",
    ],
)
def test_a_papers_text_stays_text(paper, text):
    paper["sections"][0]["content"][0] |= {"text": text, "citations": [], "sentences": []}
    shown = etree.HTML(MarkdownIt().enable("strikethrough").render(written(paper, "markdown")))
    found = shown.xpath("//h2[.='1 Introduction']/following-sibling::*")[0]
    readable = text.replace("\0", "\ufffd")
    assert (found.tag, found.text, len(found)) == ("p", readable, 0)
    assert xml(written(paper, "jats")).xpath("body//p")[0].text == readable
    assert xml(written(paper, "tei")).xpath("//t:body//t:p", namespaces=TEI)[0].text == readable


def test_jats_keeps_a_section_of_a_kind_that_a_model_was_taught(paper):
    first = paragraphs(paper)[0]
    paper["sections"][0]["kind"] = "preface"
    assert first in map(text_of, xml(written(paper, "jats")).xpath("//p"))


def test_a_title_keeps_a_hash_at_its_end(paper):
    paper["title"] = "The sign #"
    assert MarkdownIt().render(written(paper, "markdown")).startswith("<h1>The sign #</h1>")


def test_markdown_links_each_citation_to_its_entry(paper):
    shown = etree.HTML(MarkdownIt().render(written(paper, "markdown")))
    links = [(link.text, link.get("href")[1:]) for link in shown.xpath("//a[@href]")]
    entries = {x.get("id"): text_of(x.getparent()) for x in shown.xpath("//a[@id]")}
    assert len(links) == 10 and all(entries[key][:4] in (text[:4], "Tam,") for text, key in links)


def test_a_heading_loses_the_mark_of_a_note_and_keeps_the_sign_of_a_name(tmp_path):
    headings = "1 Search with A*", "2 Methods*", "3 The code in C#"
    text = "<p>The canals leak, as the ledgers of all the years that we have studied show.</p>"
    body = "".join(f"<h2>{heading}</h2>{text}" for heading in headings)
    (path := tmp_path / "paper.html").write_text(f"<h1>Routes on the canals by A*</h1>{body}")
    found = ff.parse_paper(path)
    assert found["title"] == "Routes on the canals by A*"
    kept = [section["heading"]["text"] for section in found["sections"]]
    assert kept == ["Search with A*", "Methods", "The code in C#"]
