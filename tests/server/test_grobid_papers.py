"""GROBID's routes for whole papers, through its own clients and readers, and /v1/paper."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import grobid_tei_xml
import lxml.html
import pybtex.database
import pypdfium2
import pytest
from grobid_client.format.TEI2LossyJSON import TEI2LossyJSONConverter
from grobid_client.grobid_client import GrobidClient

import farfield as ff
from farfield.tasks.paper.writers import tei

pytestmark = pytest.mark.extras

PAPER = Path(__file__).parents[2] / "examples" / "paper.pdf"
TITLE = "Tolls and tides: Why the ferries of the lower Orvan outlasted its bridges"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def sent(server, route="processFulltextDocument", **options):
    return server.post(f"/api/{route}", files={"input": PAPER.read_bytes()}, data=options)


def tree(answer):
    assert answer.status_code == 200, answer.text
    text = answer.text if answer.text.startswith("<?xml") else f"<run>{answer.text}</run>"
    root = ElementTree.fromstring(text)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


@pytest.mark.parametrize("service", ["processFulltextDocument", "processHeaderDocument"])
def test_grobids_client_and_readers_take_a_paper(server, tmp_path, service):
    shutil.copy(PAPER, tmp_path)
    options = ("generate_ids", "include_raw_affiliations", "tei_coordinates", "segment_sentences")
    client = GrobidClient(grobid_server=server.url)
    client.process(service, str(tmp_path), n=1, **dict.fromkeys(options, True))
    file = tmp_path / "paper.grobid.tei.xml"
    paper = grobid_tei_xml.parse_document_xml(file.read_text("utf-8"))
    assert (paper.header.title, paper.header.doi) == (TITLE, "10.5555/jtm.2016.031")
    assert [author.surname for author in paper.header.authors[:2]] == ["Okoro", "Tam"]
    assert paper.header.authors[0].affiliation.institution == "University of Hull"
    assert paper.abstract.startswith("Ferries carried most")
    if service == "processHeaderDocument":
        assert not paper.body and not paper.citations
        return
    assert len(paper.citations) == 6 and "Historians have long assumed" in paper.body
    converted = TEI2LossyJSONConverter().convert_tei_file(file)
    first = next(x for x in converted["body_text"] if x["text"].startswith("Historians"))
    assert first["head_section"] == "Introduction"
    assert [ref["target"] for ref in first["refs"]] == ["#b1", "#b4"]


def test_tei_without_a_title_or_a_figures_label_can_be_read_as_html_as_scipdf_does():
    paper = ff.parse_paper(PAPER)
    floats = [each | {"label": None, "number": None} for each in paper["floats"]]
    root = lxml.html.fromstring(tei.write(paper | {"title": None, "floats": floats}).encode())
    assert len(root.findall(".//figure/label")) == len(floats) > 0
    assert len(root.findall(".//listbibl/biblstruct")) == 6


def test_jabref_gets_one_entry_of_bibtex(server):
    answer = server.post(
        "/api/processHeaderDocument",
        files={"input": (r"C:\Papers\tolls.pdf", PAPER.read_bytes())},
        headers={"Accept": "application/x-bibtex"},
    )
    [entry] = pybtex.database.parse_string(answer.text, "bibtex").entries.values()
    assert (entry.type, entry.fields["title"]) == ("article", f"{{{TITLE}}}")
    assert [str(person) for person in entry.persons["author"][:2]] == ["Okoro, Nia", "Tam, Lee H."]
    assert (entry.fields["year"], entry.fields["doi"]) == ("2016", "10.5555/jtm.2016.031")
    assert entry.fields.get("keywords", "") == ", ".join(ff.parse_paper(PAPER)["keywords"])
    assert entry.fields["abstract"].startswith("Ferries carried most")


@pytest.mark.parametrize(
    ("option", "path"),
    [
        ("segmentSentences", ".//body/div/p/s"),
        ("includeRawAffiliations", ".//note[@type='raw_affiliation']"),
        ("includeRawCitations", ".//note[@type='raw_reference']"),
        ("generateIDs", f".//body/div/p[@{XML_ID}]"),
    ],
)
def test_an_option_adds_its_elements(server, option, path):
    assert tree(sent(server, **{option: "0"})).find(path) is None
    assert tree(sent(server, **{option: "1"})).find(path) is not None


def test_coordinates_are_on_the_named_elements_and_enclose_their_words(server):
    named = ["ref", "biblStruct", "persName", "figure", "formula", "head", "s", "p", "note"]
    named += ["title", "affiliation"]
    root = tree(sent(server, teiCoordinates=named, segmentSentences="1"))
    assert {element.tag for element in root.iterfind(".//*[@coords]")} == set(named)
    pages = pypdfium2.PdfDocument(PAPER)
    assert len(root.findall("facsimile/surface")) == len(pages)
    for head in root.iterfind(".//body/div/head"):
        number, x, y, width, height = map(float, head.get("coords").split(","))
        page = pages[int(number) - 1]
        top = page.get_height() - y
        assert head.text in page.get_textpage().get_text_bounded(x, top - height, x + width, top)
    # LangChain's parser fails on a paragraph without a sentence that has a box.
    assert all(p.find("s[@coords]") is not None for p in root.iterfind(".//div/p"))
    only = tree(sent(server, teiCoordinates="head"))
    assert {element.tag for element in only.iterfind(".//*[@coords]")} == {"head"}


def test_start_and_end_choose_pages_which_keep_their_numbers(server):
    def pages(**limits):
        root = tree(sent(server, teiCoordinates=["p", "head", "biblStruct"], **limits))
        return {
            box[0] for x in root.iterfind(".//*[@coords]") for box in x.get("coords").split(";")
        }

    assert (pages(start=-1, end=-1), pages(end=1), pages(start=2)) == ({*"12"}, {"1"}, {"2"})
    for limits, status in (
        ({"start": "two"}, 400),
        ({"start": 2, "end": 1}, 400),
        ({"start": 9}, 500),
    ):
        assert sent(server, **limits).status_code == status


def test_a_stream_without_a_name_is_a_file(server):
    answer = server.post("/api/processHeaderDocument", files={"input": (None, PAPER.read_bytes())})
    assert tree(answer).findtext(".//titleStmt/title") == TITLE


def test_bare_names_and_affiliations(server):
    names = tree(server.post("/api/processHeaderNames", data={"names": "Nia Okoro1*, Lee H. Tam"}))
    assert [[part.text for part in name] for name in names] == [
        ["Nia", "Okoro"],
        ["Lee", "H", "Tam"],
    ]
    form = {"affiliations": "Department of History, University of Hull, Hull, United Kingdom"}
    [place] = tree(server.request("PUT", "/api/processAffiliations", data=form))
    assert place.findtext("orgName[@type='institution']") == "University of Hull"
    assert place.findtext("address/country") == "United Kingdom"
    assert server.post("/api/processAffiliations", data={"affiliations": " "}).status_code == 204
    assert server.post("/api/processHeaderNames").status_code == 400


def test_the_json_route_gives_what_python_gives(server):
    described = server.get("/openapi.json").json()["paths"]["/v1/paper"]["post"]["parameters"]
    [formats] = (each["schema"] for each in described if each["name"] == "to")
    assert {*formats["enum"]} == {"tei", "jats", "markdown", "json"}
    file = {"file": ("paper.pdf", PAPER.read_bytes())}
    found = server.post("/v1/paper?to=json&places=true", files=file).json()
    assert found == json.loads(json.dumps(ff.parse_paper(PAPER, places=True)))
    assert tree(server.post("/v1/paper", files=file)).findtext(".//titleStmt/title") == TITLE
