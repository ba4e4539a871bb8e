"""Correcting on the page, in Chromium: each edit does what it says, and says what it did."""

from io import BytesIO
from pathlib import Path

import docx
import pytest

pytestmark = pytest.mark.extras

EXAMPLES = Path(__file__).parents[2] / "examples"
REFERENCES = (EXAMPLES / "references.txt").read_text("utf-8")
RESUME = (EXAMPLES / "resume.md").read_text("utf-8")
NUMBERED = (
    "[1] Tam L. Locks and weirs. Leeds: Aire Press; 2004. Bell A. Salt. York: Minster; 1999.\n"
    "[2] Okoro N. Tolls. Canal Rev. 2016;3:1-9.\n"
    "[3] Marsh D. Drovers. Canal Rev. 2004;9:33-41.\n"
    "[4] Voss K. Ferries. Orvan Stud. 2011;2:5-8."
)


def test_names_with_the_mouse_and_what_follows_can_be_put_back(tab):
    text = "😀 <img src=x> Dana Marsh flew to Oslo, said <b>staff</b>. She likes Oslo in June."
    tab.paste(text, "entities")
    assert tab["#rows"] == text and not tab.all("#rows img, #rows b")
    tab.click("mark:text-is('Oslo')")
    tab.click("#labels [value=ORG]")
    assert tab.marks("ORG") == ["Oslo", "Oslo"]
    assert "the same words were corrected" in tab["#changes"]
    tab.click("#changes button")
    tab.reload()
    assert tab.marks("ORG") == tab.marks("LOC") == ["Oslo"] and len(tab.all("mark.known")) == 1
    tab.click("mark:text-is('Dana Marsh')")
    tab.click("[data-action=startRight]")
    assert "Marsh" in tab.marks("PER")
    for _ in range(3):
        tab.click("#undo")
    assert tab.marks("LOC") == ["Oslo", "Oslo"] and "Dana Marsh" in tab.marks("PER")
    assert tab.page.is_disabled("#undo")
    for to in ("jsonl", "conll", "text", "record", "html"):
        assert "Oslo" in tab.download(to)


def test_references_with_the_keyboard_alone(tab):
    tab.page.keyboard.insert_text(REFERENCES)
    tab.press("Tab", "Enter")
    shown = [int(text.split("·")[1].split("%")[0]) for text in tab.all(".about > span")]
    assert shown == sorted(shown) and len(shown) == 5
    tab.press("Shift+Tab", "Space", "Escape", *["ArrowUp"] * 4, "ArrowDown", "ArrowDown")
    assert tab["#selected"].startswith("Okoro")
    tab.press("j")
    assert len(tab.all(".line")) == 4 and tab["#status"].startswith("Joined “Okoro")
    assert "labelled anew" in tab["#changes"]
    tab.press("u")
    while "Weighing" not in tab["#selected"]:
        tab.press("ArrowRight")
    tab.press("Shift+ArrowLeft", "Shift+ArrowLeft", "t", "t", "h", "Enter")
    item = tab.json("csl")[2]
    assert (item["title"], item["type"]) == ("Weighing salt at", "thesis")
    tab.press("l", *"note", "Enter")
    assert "Weighing salt at" in tab.marks("note")
    tab.press("s")
    assert len(tab.all(".line")) == 6
    tab.press("x")
    assert tab["#status"].startswith("Deleted the row “Weighing")
    tab.press("a", "i", *"Bell A.", "Enter")
    assert len(tab.all(".line")) == 6 and tab.all(".about:has-text('checked')")
    assert tab.download("bibtex").count("@") == 6


def test_what_is_deleted_or_relabelled_leaves_nothing_behind(tab):
    tab.paste(REFERENCES, "references")
    tab.click("mark:has-text('10.5555')")
    tab.press("Delete")
    assert tab["#status"].startswith("Took the label off “https://doi.org")
    assert "10.5555" not in str(tab.json("csl")[0] | {"custom": None})
    tab.mark("Salt roads of the", "booktitle")
    assert "interior" not in tab.marks("title")


def test_words_in_prose_become_the_field_that_they_are_marked_as(tab):
    lines = ["Jo Avery", "jo@example.org", "Experience", "Freelance Designer\t2021 – Present"]
    lines += ["Most of my work has been for publishers, where I design covers."]
    lines += ["Junior Designer\t2018 – 2021", "I joined Pentagram after college and drew brands."]
    word = docx.Document()
    for line in (*lines, "Intern\t2017", "Set type by hand."):
        word.add_paragraph(line, "Heading 1" if line == "Experience" else None)
    word.save(file := BytesIO())
    tab.upload("resume", {"jo.docx": file.getvalue()})
    tab.mark("Pentagram", "experience/entry/employer")
    assert [x.get("name") for x in tab.json("JSON Resume")["work"]] == [None, "Pentagram", None]


def test_only_like_references_follow_and_a_split_keeps_type_and_numbers(tab):
    tab.paste(NUMBERED, "references")
    tab.click("#sorted")
    tab.mark("Voss", "editor")
    assert tab.marks("editor")[0].startswith("Voss") and len(tab.marks("editor")) == 1
    tab.pick(".line .class", "report")
    tab.select("Bell")
    tab.page.dblclick("[data-action=split]")
    tab.settle()
    assert tab.all(".about b") == ["1", "–", "2", "3", "4"] and not tab["#notices"]
    assert "labelled anew" in tab["#changes"]
    items = tab.json("csl")
    assert items[0]["type"] == "report" != items[1]["type"]
    assert [item.get("citation-number") for item in items] == ["1", None, "2", "3", "4"]
    tab.page.dblclick("[data-action=removeRow]")
    tab.settle()
    assert len(tab.all(".line")) == 4


def test_keys_change_no_menu_and_a_type_that_is_not_saved_is_not_shown(tab):
    tab.paste(NUMBERED, "references")
    types, name = tab.all(".class"), tab["#documents"]
    for menu in ".class", "#documents":
        tab.click(menu)
        tab.press("Escape", "n", "b", "w")
    assert (tab.all(".class"), tab["#documents"]) == (types, name)
    tab.page.route("**/review/documents/*", lambda route: route.abort())
    tab.pick(".class", "thesis")
    assert tab.all(".class") == types and "not saved" in tab["#status"]


def test_typed_text_outlasts_a_dropped_file_and_back_stays_on_the_page(tab):
    tab.begin("entities")
    tab.page.fill("#text", "Half a thought")
    tab.drop("cv.md", RESUME)
    assert "A résumé" in tab["#notices"]
    tab.click("#notices button")
    assert "Deltaline Dredging" in tab.marks("experience/entry/employer")
    tab.click("#documents")
    assert tab.all("#picker li:has-text('cv.md') small").count("Names") == 0
    tab.press("Escape")
    tab.page.go_back()
    tab.page.wait_for_selector("#start")
    assert tab.page.input_value("#text") == "Half a thought" and not tab["#notices"]
    tab.begin("entities")
    tab.drop("cv.md", RESUME)
    tab.paste((EXAMPLES / "news.txt").read_text("utf-8"), "entities")
    assert not tab["#notices"]


def test_files_on_a_narrow_screen_and_some_that_cannot_be_read(tab):
    tab.page.set_viewport_size({"width": 400, "height": 800})
    photo = b"\0\0\0\x18ftypheic" + bytes(99)
    tab.upload("resume", {"torn.pdf": b"%PDF-1.4", "me.heic": photo, "cv.md": RESUME.encode()})
    assert "torn.pdf" in tab["#notices"] and "me.heic is a photo" in tab["#notices"]
    tab.click("mark:text-is('Deltaline Dredging')")
    tab.click("[data-action=endLeft]")
    assert tab.json("JSON Resume")["work"][0]["name"] == "Deltaline"
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 400
    russian = "1. Иванов И. И. Соль и дороги. Москва: Наука, 1998.\n2. Петров П. П. Каналы. 2004."
    tab.upload("references", {"list.txt": russian.encode("cp1251")})
    assert "list.txt, line 1: this is not UTF-8" in tab["#notices"]
    tab.pick("#notices button", "cp1251")
    assert "Иванов" in tab["#rows"]
    raw_form = """body => fetch("api/processCitation", {
      method: "POST", body, headers: { "Content-Type": "application/x-www-form-urlencoded" },
    }).then(answer => answer.text())"""
    assert ">Müller<" in tab.page.evaluate(raw_form, "citations=Müller J. Salz. Bonn: Aire; 2003.")


def test_labels_that_begin_alike_stay_apart_and_can_be_renamed(tab):
    tab.begin("")
    tab.page.fill("#own-labels", "price range")
    tab.page.fill("#own-name", "resume")
    tab.paste("Tea costs 12 or from 3 to 9")
    assert "Choose another name" in tab["#notices"]
    tab.page.fill("#own-name", "prices")
    tab.click("#read")
    for words, typed in ("12", "price"), ("3 to 9", "price range"), ("Tea", "price"):
        tab.select(words)
        tab.press("l")
        tab.pick(None, typed)
    assert (tab.marks("price"), tab.marks("price range")) == (["Tea", "12"], ["3 to 9"])
    tab.pick("#more", "Rename the label “price”")
    tab.pick(None, "cost")
    assert [x["label"] for x in tab.json("jsonl")["spans"]] == ["cost", "cost", "price range"]
    assert tab.all("#labels .chip") == ["price range", "cost"]
