"""The running service, through GROBID's own client and plain requests."""

import signal
import socket
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import grobid_tei_xml
import jsonschema
import openapi_spec_validator
import pybtex.database
import pytest
from grobid_client.grobid_client import GrobidClient
from reportlab.pdfgen.canvas import Canvas
from support.serving import Server

import farfield as ff

pytestmark = pytest.mark.extras

EXAMPLES = Path(__file__).parents[2] / "examples"
CITATIONS = [
    "Okoro N, Tam L. Tolls & tides. J Transp Mem. 2016;31(2):512-527.",
    "Bell A. Salt roads. Canal Rev. 1998;4:10-19.",
    "Marsh D. The last drovers. Canal Rev. 2004;9:33-41.",
]


def pdf(lines):
    canvas = Canvas(file := BytesIO())
    for n, line in enumerate(lines):
        canvas.drawString(60, 760 - 16 * n, line)
    canvas.save()
    return file.getvalue()


def test_grobids_client_changes_only_the_address(server, tmp_path):
    (tmp_path / "list.txt").write_text("\n".join(CITATIONS))
    numbered = [f"{n}. {text}" for n, text in enumerate(CITATIONS, 1)]
    (tmp_path / "paper.pdf").write_bytes(pdf(["References", *numbered]))
    client = GrobidClient(grobid_server=server.url)
    for service, stem in ("processCitationList", "list"), ("processReferences", "paper"):
        client.process(service, str(tmp_path), n=1, include_raw_citations=True)
        tei = (tmp_path / f"{stem}.grobid.tei.xml").read_text("utf-8")
        first, *others = grobid_tei_xml.parse_citation_list_xml(tei)
        assert (first.title, first.volume, first.last_page) == ("Tolls & tides", "31", "527")
        assert [author.surname for author in first.authors] == ["Okoro", "Tam"]
        assert first.unstructured.endswith(CITATIONS[0]) and len(others) == 2


def test_one_citation_as_tei_and_as_jabref_asks(server):
    form = {"citations": CITATIONS[1], "consolidateCitations": "1"}
    tei = server.request("PUT", "/api/processCitation", data=form).text
    assert ElementTree.fromstring(tei).tag == "biblStruct" and "raw_reference" not in tei
    assert grobid_tei_xml.parse_citation_xml(tei).date == "1998"
    bibtex = server.post(
        "/api/processCitation", data=form, headers={"Accept": "application/x-bibtex"}
    )
    [entry] = pybtex.database.parse_string(bibtex.text, "bibtex").entries.values()
    assert entry.fields["volume"] == "4"


def test_the_format_of_a_text_can_be_named(server):
    text = {"text": f"<ol><li>{CITATIONS[0]}<li>{CITATIONS[1]}</ol>"}
    assert len(server.post("/v1/references?format=html", json=text).json()) == 2
    assert "Did you mean 'html'" in server.post("/v1/references?format=htm", json=text).text


def test_names_and_dates(server):
    names = server.post("/api/processCitationNames", data={"names": "Okoro, N., & Tam, L."}).text
    surnames = ElementTree.fromstring(f"<a>{names}</a>").iter(
        "{http://www.tei-c.org/ns/1.0}surname"
    )
    assert [x.text for x in surnames] == ["Okoro", "Tam"]
    assert server.get("/api/version").json()["version"] == ff.__version__
    date = server.post("/api/processDate", data={"date": "3 March 2021"}).text
    assert ElementTree.fromstring(date).get("when") == "2021-03-03"


def test_a_form_is_utf_8_however_it_is_sent_and_another_encoding_must_be_named(server):
    form, text = {"Content-Type": "application/x-www-form-urlencoded"}, "Müller K. Salz. 1998."
    for data in f"citations={text}".encode(), {"citations": text}:
        assert "Müller" in server.post("/api/processCitation", data=data, headers=form).text
    assert "Müller" in server.post("/api/processCitation", files={"citations": (None, text)}).text
    russian = "1. Иванов И. И. Соль и дороги. Москва: Наука, 1998.\n2. Петров П. П. Каналы. 2004.\n"
    old = russian.encode("cp1251")
    for path, options in [
        ("/api/processCitationList", {"data": {"citations": old}}),
        ("/api/processCitationList", {"files": {"citations": (None, old)}}),
        ("/api/processReferences", {"files": {"input": ("список.txt", old)}}),
        ("/v1/references", {"files": {"file": ("список.txt", old)}}),
    ]:
        refused = server.post(path, **options)
        assert not refused.ok and "?encoding=" in refused.text
        assert "Иванов" in server.post(f"{path}?encoding=cp1251", **options).text
    assert "список.txt, line 1: this is not UTF-8" in refused.text


@pytest.mark.parametrize(
    ("path", "options", "status"),
    [
        ("/api/processCitation", {"data": {"citations": " "}}, 204),
        ("/api/processDate", {"data": {"date": "soon"}}, 204),
        ("/api/processReferences", {"files": {"input": pdf(["Dear Ann, the tide is out."])}}, 204),
        ("/api/processCitation", {}, 400),
        ("/api/processReferences", {"data": {"input": "paper.pdf"}}, 400),
        ("/api/processReferences", {"files": {"input": b"%PDF-1.4 cut short"}}, 500),
        ("/api/processReferences", {"files": {"input": b"x" * 3_000_000}}, 413),
        ("/api/processFulltextDocument", {}, 400),
        ("/api/processCitationPatentST36", {}, 501),
        ("/v1/tag", {"data": b"[" * 9999}, 400),
        ("/v1/tag?model=corrections.ff", {"json": {"text": "a"}}, 400),
        ("/v1/references?model=entities", {"json": {"text": "a"}}, 400),
        ("/v1/references", {"json": {"references": [1]}}, 422),
        ("/v1/resume", {"files": {"file": ("cv.pdf", b"%PDF-1.4")}}, 422),
        ("/v1/tag", {"json": {"text": "a\ud800"}}, 200),
        ("/v1/tag", {"json": {"text": "a"}, "headers": {"Origin": "https://site.example"}}, 403),
    ],
    ids=lambda value: value if isinstance(value, str | int) else "",
)
def test_statuses(server, path, options, status):
    answer = server.post(path, **options)
    assert answer.status_code == status, answer.text
    assert "farfield-" not in answer.text


def test_the_json_routes_give_what_python_gives_and_match_their_description(server):
    description = server.get("/openapi.json").json()
    openapi_spec_validator.validate(description)
    news, resume = (EXAMPLES / "news.txt").read_text("utf-8"), EXAMPLES / "resume.md"
    tagged = {"documents": [ff.load("entities").tag(news).to_dict()]}
    for path, options, expected in [
        ("/v1/tag", {"json": {"text": news}}, tagged),
        ("/v1/references", {"json": {"references": CITATIONS}}, ff.parse_references(CITATIONS)),
        (
            "/v1/resume",
            {"files": {"file": ("cv.md", resume.read_bytes())}},
            ff.parse_resume(resume),
        ),
    ]:
        assert server.post(path, **options).json() == expected
        content = description["paths"][path]["post"]["responses"]["200"]["content"]
        jsonschema.validate(expected, content["application/json"]["schema"])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_lets_a_request_finish(tmp_path, number):
    with Server(tmp_path, "entities", "--workers", 1) as server:
        body, workers = b'{"text": "Dana Marsh left."}', server.workers()
        head = f"POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
        with socket.create_connection(("127.0.0.1", server.port), 60) as client:
            client.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
            assert b" 100 " in client.recv(1000)
            for process in (server.process, *workers):
                process.send_signal(number)
            client.sendall(body)
            assert b'"PER"' in client.makefile("rb").read()
        server.process.wait(60)
    assert "Traceback" not in server.log and not any(each.is_running() for each in workers)
