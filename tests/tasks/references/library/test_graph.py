import shutil
from pathlib import Path

import networkx as nx
import pytest
from support.serving import chromium

import farfield as ff
from farfield.cli import run
from farfield.tasks.references.library.merging import Paper, merged

HOSTILE = '<img src=x onerror="document.title=1"></script> & \x0b'
TIDES = "Marsh, D. (1999). Tides of the inner sea. Journal of Harbours, 4(2), 3-19."
SILT = "Veld, J. (2004). Silt and salt in the lower locks. Journal of Harbours, 9(1), 20-31."


@pytest.fixture(scope="module")
def library():
    tides, silt = ff.parse_references([TIDES, SILT])
    sentences = [{"text": "Silt builds up (Veld 2004).", "section": "Methods", "page": 3}, HOSTILE]
    header = {"title": "Silt and Salt in the Lower Locks", "author": [{"family": "Veld"}]}
    papers = [
        Paper("new.pdf", [tides, silt | {"custom": silt["custom"] | {"sentences": sentences}}]),
        Paper("veld.pdf", [tides], header),
        Paper(HOSTILE, [{"id": "x", "type": "book", "title": HOSTILE}]),
    ]
    return list(merged(papers))


def test_a_cited_work_that_is_in_the_folder_is_one_node(library):
    graph = nx.parse_graphml(ff.format_references(library, "graphml"))
    assert len(graph) == 5 and graph.is_directed()
    assert {edge for edge in graph.edges(data="weight") if edge[1] != "x"} == {
        ("new.pdf", "marsh1999", 1),
        ("new.pdf", "veld2004", 2),
        ("veld2004", "marsh1999", 1),
    }
    veld, marsh = graph.nodes["veld2004"], graph.nodes["marsh1999"]
    assert (veld["file"], veld["in_folder"], veld["year"]) == ("veld.pdf", True, 2004)
    assert (marsh["label"], marsh["in_folder"], marsh["cited_by"]) == ("Marsh 1999", False, 2)


def test_the_page_keeps_text_as_text(library):
    page = ff.format_references(library, "html")
    assert "<img" not in page and page.count("</script>") == 1 and 'src="' not in page
    assert page.index("Tides of the inner sea</bdi>") < page.index("lower locks</bdi>")
    assert "Silt builds up" in page and "Methods, p. 3" in page
    assert "new.pdf cites Veld 2004: 2" in page
    assert "No work has a year" in ff.format_references([], "html")


@pytest.fixture
def browser():
    with chromium() as running:
        yield running


@pytest.mark.extras
def test_the_page_in_a_browser(library, browser):
    page = browser.new_page()
    errors = []
    page.on("pageerror", errors.append)
    page.set_content(ff.format_references(library, "html"))
    shown = page.locator("#works li:visible .title")
    assert shown.count() == 3
    page.fill("input", "builds")
    assert shown.all_inner_texts() == ["Silt and salt in the lower locks"]
    page.fill("input", "")
    page.click('[data-paper="veld2004"] circle')
    assert shown.all_inner_texts() == ["Tides of the inner sea"]
    assert (errors, page.title()) == ([], "What these papers cite")


def test_the_command_knows_the_folders_own_papers_and_their_sentences(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    examples = Path(__file__).parents[4] / "examples"
    shutil.copy(examples / "paper.pdf", folder)
    ferries = (
        "Okoro, N., Tam, L. H., & van der Vesk, O. (2016). Tolls and tides: Why the ferries of the "
        "lower Orvan outlasted its bridges. Journal of Transport Memory, 31, 512-515."
    )
    later = (examples / "manuscript.md").read_text("utf-8").replace("# Why the", "# After the")
    later = later.replace("Kessandru, 1999", "Okoro et al., 2016").replace("Nia Okoro", "Ada Bell")
    (folder / "later.md").write_text(f"{later}\n{ferries}\n", encoding="utf-8")
    (folder / "list.txt").write_text(f"References\n{ferries}\n{TIDES}\n", encoding="utf-8")
    (folder / "mine.bib").write_text("@book{mine, title={Locks and weirs}, year=1901}")
    for name in "graph.graphml", "page.html", "library.json":
        assert run(["references", str(folder), "-o", str(tmp_path / name), "--threads", "1"]) == 0
    graph = nx.read_graphml(tmp_path / "graph.graphml")
    files = {Path(file).name: node for node, file in graph.nodes(data="file") if file}
    assert files["paper.pdf"] == "okoro2016" and files["list.txt"].endswith("list.txt")
    assert {*graph.predecessors("okoro2016")} == {files["later.md"], files["list.txt"]}
    assert graph.edges["okoro2016", "amrani2011"]["weight"] == 3 and "mine" in graph
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "recommended for canals.</bdi> <small>The toll books, p. 1" in page
    library = (tmp_path / "library.json").read_text("utf-8")
    assert "After the" not in library and "sentences" not in library


def test_copies_of_a_paper_count_once_and_namesakes_get_letters():
    tides, salt = ff.parse_references([TIDES, "Marsh, D. (1999). Salt roads. Leeds: Aire Press."])
    often = tides | {"custom": tides["custom"] | {"sentences": ["One.", "Two."]}}
    header = {"title": "Silt and Salt in the Lower Locks", "author": [{"family": "Veld"}]}
    papers = [Paper("a.pdf", [tides, salt], header), Paper("copy.pdf", [often], header)]
    graph = nx.parse_graphml(ff.format_references(merged(papers), "graphml"))
    weights = {graph.nodes[work]["label"]: weight for _, work, weight in graph.edges(data="weight")}
    assert weights == {"Marsh 1999a": 1, "Marsh 1999b": 2}
