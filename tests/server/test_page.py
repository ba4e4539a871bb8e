"""Whole jobs on the page, in Chromium."""

import json
from pathlib import Path

import pytest
from support.serving import Server, chromium, settled

import farfield as ff

pytestmark = pytest.mark.extras

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if a script does, or if a request leaves the server."""
    faults, context = [], browser.new_context(viewport={"width": 1280, "height": 800})

    def opened(url):
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        tab.goto(url)
        settled(tab)
        return tab

    yield opened
    context.close()
    assert faults == []


def click(tab, selector, **options):
    tab.click(selector, **options)
    settled(tab)


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
    settled(tab)


def paste(tab, text, model=None):
    if model is not None:
        tab.select_option("#model", model)
    tab.fill("#text", text)
    click(tab, "#read")


def marks(tab, label):
    return tab.locator(f'mark[data-label="{label}"]').all_text_contents()


def downloaded(tab, to):
    tab.select_option("#format", to)
    with tab.expect_download() as download:
        tab.click("#download")
    return Path(download.value.path()).read_text("utf-8")


def test_names_with_the_mouse_through_a_reload_and_a_second_tab(server, visit):
    text = "😀 <img src=x> Dana Marsh flew to Oslo, said <b>staff</b>. She likes Oslo in June."
    paste(tab := visit(server.url), text, "entities")
    assert tab.text_content("#rows") == text and not tab.locator("#rows img, #rows b").count()
    second = visit(tab.url)
    click(tab, "mark:text-is('Oslo')")
    click(tab, "#labels [value=ORG]")
    assert marks(tab, "ORG") == ["Oslo", "Oslo"]
    assert "the same words were corrected" in tab.text_content("#changes")
    saved = next(each for each in ff.read(server.corrections) if each.text == text)
    assert [span.label for span in saved.spans] == ["?", "ORG", "?"]

    click(second, "mark:text-is('Dana Marsh')")
    click(second, "[data-action=erase]")
    assert "another tab" in second.text_content("#error") and marks(second, "ORG") == ["Oslo"] * 2

    tab.reload()
    settled(tab)
    click(tab, "mark:text-is('Dana Marsh')")
    click(tab, "[data-action=startRight]")
    assert "Marsh" in marks(tab, "PER")
    click(tab, "#undo")
    click(tab, "#undo")
    assert marks(tab, "LOC") == ["Oslo", "Oslo"] and "Dana Marsh" in marks(tab, "PER")
    for to in ("jsonl", "conll", "text", "record", "html"):
        assert "Oslo" in downloaded(tab, to)


def test_references_with_the_keyboard_alone(server, visit):
    tab = visit(server.url)
    tab.keyboard.insert_text((EXAMPLES / "references.txt").read_text("utf-8"))
    press(tab, "Tab", "Enter")
    shown = [
        int(text.split("·")[1].split("%")[0])
        for text in tab.locator(".about > span").all_text_contents()
    ]
    assert shown == sorted(shown) and len(shown) == 5
    press(tab, "Shift+Tab", "Space", "Escape", *["ArrowUp"] * 4, "ArrowDown", "ArrowDown")
    assert tab.text_content("#selected").startswith("Okoro")
    press(tab, "j")
    assert tab.locator(".line").count() == 4
    press(tab, "u")
    while "Weighing" not in tab.text_content("#selected"):
        press(tab, "ArrowRight")
    press(tab, "Shift+ArrowLeft", "Shift+ArrowLeft", "t", "t", "h", "Enter")
    item = json.loads(downloaded(tab, "csl"))[2]
    assert (item["title"], item["type"]) == ("Weighing salt at", "thesis")
    press(tab, "Escape", "l", *"note", "Enter")
    assert "Weighing salt at" in marks(tab, "note")
    press(tab, "s")
    assert tab.locator(".line").count() == 6
    press(tab, "x", "a")
    assert tab.locator(".line").count() == 5 and tab.locator(".about:has-text('checked')").count()
    assert downloaded(tab, "bibtex").count("@") == 5


def test_files_on_a_narrow_screen_and_one_of_them_damaged(server, visit):
    tab = visit(server.url)
    tab.set_viewport_size({"width": 400, "height": 800})
    tab.select_option("#model", "resume")
    good = {
        "name": "cv.md",
        "mimeType": "text/plain",
        "buffer": (EXAMPLES / "resume.md").read_bytes(),
    }
    tab.set_input_files("#files", [good | {"name": "torn.pdf", "buffer": b"%PDF-1.4"}, good])
    settled(tab)
    assert "torn.pdf" in tab.text_content("#error")
    click(tab, "mark:text-is('Deltaline Dredging')")
    click(tab, "[data-action=endLeft]")
    assert json.loads(downloaded(tab, "JSON Resume"))["work"][0]["name"] == "Deltaline"
    assert tab.evaluate("document.documentElement.scrollWidth") <= 400


def test_own_labels_are_taught_and_survive_a_killed_server(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("FARFIELD_TOKEN", "a+secret")
    (tmp_path / "corrections-1.ff").write_text("older")
    with Server(tmp_path, "entities", "--workers", 1) as server:
        assert "token" in visit(server.url).text_content("#error")
        tab = visit(f"{server.url}/#token=a%2Bsecret")
        tab.select_option("#model", "")
        tab.fill("#own-labels", "price, shop")
        for text in (
            "Tea costs 12 here",
            "Milk costs 3 now",
            "Jam costs 45 there",
            "Oil costs 7 too",
        ):
            paste(tab, text)
            press(tab, "ArrowRight", "ArrowRight", "l", "p", "Enter", "Shift+A")
            click(tab, "#new")
        paste(tab, "Rice costs 99 today")
        assert marks(tab, "price") == []
        tab.click("#teach")
        click(tab, "#use", timeout=120_000)
        assert "1 were wrong before teaching and 0 after" in tab.text_content("#teaching")
        assert marks(tab, "price") == ["99"]
        server.process.kill()
    press(tab, "Escape", "Shift+A")
    assert "not saved" in tab.text_content("#status")
    with Server(tmp_path, "entities", "--workers", 1, port=server.port):
        tab.reload()
        settled(tab)
        assert marks(tab, "price") == ["99"] and "corrections-2.ff" in tab.text_content("#teaching")
    assert (tmp_path / "corrections-1.ff").read_text() == "older"
