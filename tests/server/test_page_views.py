"""The views that serve any pipeline, in Chromium: pages, tabs, links, classes and tables."""

import csv
import stat
from pathlib import Path

import pytest
from support.bills import bill
from support.papers import REFERENCES, paper
from support.serving import Server

import farfield as ff

pytestmark = pytest.mark.extras

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_pdf_is_drawn_selected_on_either_side_kept_privately_and_deleted(server, tab):
    folder = server.corrections.with_suffix(".jsonl.files")
    others = set(folder.glob("*"))
    tab.upload("references", {"paper.pdf": (data := paper(REFERENCES[:4]))})
    [kept] = set(folder.glob("*")) - others
    assert kept.read_bytes() == data
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, kept)] == [0o700, 0o600]

    tab.click("#sorted")
    tab.click("mark[data-label=date]")
    tab.page.wait_for_selector("#pages image")
    [date, chosen] = (
        tab.page.locator(f"#pages rect{x}").first.bounding_box()
        for x in ("[data-label=date]", ".chosen")
    )
    assert date == pytest.approx(chosen, abs=8) and 0 < chosen["y"] < 800
    tab.click("#pages rect[data-label=pages]")
    assert tab.all("mark.chosen") == tab.marks("pages")[:1]
    title = tab.page.locator("#pages rect[data-label=title]").first.bounding_box()
    tab.page.mouse.move(title["x"] + 3, y := title["y"] + title["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(title["x"] + 12, y)
    tab.page.mouse.up()
    tab.click("#labels [value=note]")
    assert tab.marks("note")[0] == "Tendon"

    tab.click("#tabs button:text('Lines')")
    tab.click("mark[data-label=reference]")
    tab.click("#labels [value=body]")
    assert "The tab References changed" in tab["#changes"]
    tab.pick("#more", "Remove")
    tab.pick(None, "Remove")
    assert not kept.exists()


def test_a_link_is_followed_and_corrected(server, tab):
    tab.upload("references", {"notes.docx": (EXAMPLES / "footnotes.docx").read_bytes()})
    tab.click("#tabs button:text('Cited in notes')")
    tab.click("mark:has-text('Pellinore (n 1)')")
    tab.press("k")
    tab.pick(None, "Vesk")
    tab.click("mark:has-text('Vesk (n 3)')")
    tab.click("#linking button:text('×')")
    tab.click("mark:has-text('ibid')")
    tab.press("Enter")
    assert [item["custom"]["notes"] for item in tab.json("csl")] == [["1", "2"], ["3"]]
    saved = list(ff.read(server.corrections))[-1].links
    assert [(x.source.text[:4], x.target.text[:4]) for x in saved] == [
        ("Pell", "Omar"),
        ("ibid", "Ruth"),
    ]
    tab.click("mark:has-text('ibid')")
    tab.click("#linking a")
    assert tab["#tabs [aria-current=true]"] == "References" and "Pellinore" in tab[".line.current"]


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    ff.train(map(bill, range(8)), "test-bills").save(folder / "bills.ff")
    ff.train(ff.read(EXAMPLES / "invoices/values.csv"), "records").save(folder / "invoices.ff")
    with Server(folder, "bills.ff", "invoices.ff", "references", "--workers", 1) as running:
        yield running


def test_a_class_and_a_cell_of_ones_own_pipeline_are_corrected_and_taught(own_server, visit):
    tab = visit(own_server.url)
    tab.paste("Bill 7\nThank you, come again\n- tea : 4 EUR\n- claw hammer : 31 EUR\n", "bills")
    tab.pick(".class", "tool")
    tab.click("#table td:has-text('claw')")
    assert tab.all("mark.chosen") == ["claw hammer"]
    tab.select("hammer")
    tab.press("Enter")
    rows = list(csv.reader(tab.download("csv").splitlines()))
    assert [row[2:] for row in rows[1:]] == [["tea", "4", "tool"], ["hammer", "31", "tool"]]
    assert "item/kind>tool" in own_server.corrections.read_text()
    tab.teach()
    tab.paste("Bill 8\nThank you, come again\n- tea : 5 EUR\n")
    assert tab.all(".class") == ["tool"]


def test_records_have_a_row_for_each_file_with_the_doubtful_first(own_server, visit):
    tab = visit(own_server.url)
    files = {x.name: x.read_bytes() for x in sorted((EXAMPLES / "invoices/inbox").iterdir())}
    tab.upload("invoices", files)
    names, doubtful = tab.all("#table tbody th"), tab.all("#table tbody tr:has(.doubtful) th")
    assert sorted(names) == list(files) and "31.pdf" in doubtful and "21.pdf" not in doubtful
    assert names[: len(doubtful)] == doubtful
    assert tab["#documents"] == names[0] and tab.all("#table .current .doubtful.chosen")
    tab.click("#table tr:has-text('31.pdf') .doubtful:has-text('2025-07-01')")
    assert tab["#documents"] == "31.pdf" and "ambiguous" in tab["#cell"]
    assert tab.all("mark.chosen") == ["01/07/2025"] and tab.all("#pages .chosen")
    tab.press("v")
    tab.pick(None, "2025-01-07")
    assert not tab.all("#table .current .doubtful")
    tab.click("#table .current td:has-text('495.44')")
    tab.select("412.87")
    tab.press("Enter")
    rows = list(csv.DictReader(tab.download("csv, of all").splitlines()))
    assert [row["file"] for row in rows] == list(files)
    assert (rows[3]["date"], rows[3]["total"]) == ("2025-01-07", "412.87")
    tab.press("u", "u")
    assert tab.all("#table .current .doubtful") and "495.44" in tab["#table .current"]


def test_a_list_follows_one_marked_line_into_a_table_and_teaches(tab):
    tab.upload("lists", {"nursery.txt": (EXAMPLES / "nursery.txt").read_bytes()})
    assert "give them a label" in tab["#teaching"]
    for words, label in ("P-104", "item"), ("£3.20", "price"):
        tab.select(words)
        tab.press("l")
        tab.pick(None, label)
    assert tab.all("#table thead th") == ["Row", "item", "price"] and "£48.00" in tab["#table"]
    tab.click("#put-back")
    assert tab.marks("price") == ["£3.20"] and len(tab.marks("item")) > 5
    tab.press("u")
    assert '"T-7","£48.00"' in tab.download("csv")
    tab.teach()
    tab.paste("P-31  Iris sibirica, 2 l pot, £6.40\nT-2  Betula pendula, 12 l pot, £39.00")
    assert tab.marks("price") == ["£6.40", "£39.00"]


def test_corrected_types_are_enough_to_teach(own_server, visit):
    tab = visit(own_server.url)
    tab.paste("\n".join(REFERENCES[:5]), "references")
    for number in range(4):
        tab.pick(f".class >> nth={number}", "article-magazine")
    tab.teach()
    assert "held-out correction" in tab["#teaching"] and "are read with" in tab["#teaching"]


def test_a_papers_findings_lead_to_their_places_and_go_when_they_are_mended(tab):
    tab.upload("paper", {"ferries.md": (EXAMPLES / "manuscript.md").read_bytes()})
    assert tab.marks("family") == ["Okoro"] and not tab["#notices"]
    tab.click("#findings a:has-text('uncited')")
    assert tab["#tabs [aria-current=true]"] == "References" and "Sandoval" in tab[".line.current"]
    tab.click("#findings a:has-text('Kessandru')")
    assert tab.all("mark.chosen") == tab.marks("unlisted") == ["Kessandru, 1999"]
    tab.press("k")
    tab.pick(None, "Sandoval")
    assert "Sandoval" not in tab["#findings"] and "Kessandru" not in tab["#findings"]
    tab.click("#findings a:has-text('mismatch')")
    tab.click("#labels [value=exact]")
    assert "Müller" in tab["#linking"] and "mismatch" not in tab["#findings"]
    assert "[Kessandru, 1999](#b6)" in tab.download("markdown")


def test_a_paper_is_not_said_to_be_a_resume(tab):
    tab.upload("paper", {"paper.pdf": (EXAMPLES / "paper.pdf").read_bytes()})
    assert "Okoro" in tab.marks("family") and not tab["#notices"]
