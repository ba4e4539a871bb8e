"""The page's work, without a server: edits, the corrections file, and teaching."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from support.bills import bill
from support.papers import REFERENCES, drawn, paper

import farfield as ff
from farfield.pipeline.analysis import Known
from farfield.pipeline.sources import Source
from farfield.server import models
from farfield.server.errors import Refusal
from farfield.server.review import jobs
from farfield.server.review.record import Review
from farfield.server.review.store import Store
from farfield.server.review.teaching import Teacher, teach
from farfield.tasks.loading import completed

HERE, EXAMPLES = Path(), Path(__file__).parents[2] / "examples"
LIST = (
    "[1] Tam L. Locks and weirs. Leeds: Aire Press; 2004.\n"
    "[2] Okoro N. Tolls. Canal Rev. 2016;3:1-9."
)


def opened(name, content, model=None):
    models.LOADED[name] = pipeline = completed(model or ff.load(name))
    return jobs.read(Source(content), models.offer_of(name, pipeline))[0][0]


def shown(review):
    return jobs.sheet_of(review, HERE).text


def edited(review, do, **edit):
    return jobs.edit(review, HERE, {"do": do, **edit})[0]


def marked(review, words, label):
    start = shown(review).index(words)
    return edited(review, "mark", spans=[[start, start + len(words), label]])


def items(review):
    return json.loads(jobs.write(review, HERE, "csl"))


def saved(review, folder):
    Store(path := folder / "c.jsonl").save([replace(review, version=0)])
    return path


def test_the_file_trains_with_unreviewed_stretches_as_unknown(tmp_path):
    review = Review(id="a", name="", document=ff.Document("tea costs 12 here\nmilk costs 3"))
    review = marked(marked(review, "12", "price"), "here", "O")
    [document] = ff.read(path := saved(review, tmp_path))
    spans = [(span.text, span.label) for span in document.spans]
    assert spans == [("tea costs", "?"), ("12", "price"), ("milk costs 3", "?")]
    assert Store(path).get("a").anchors == review.anchors


def test_the_file_keeps_other_records_and_refuses_a_stale_edit(tmp_path):
    (path := tmp_path / "c.jsonl").write_text(other := '{"text": "mine",  "spans": []}\n')
    one, two = Store(path), Store(path)
    one.save([review := Review(id="a", name="", document=ff.Document("x \ud800"))])
    two.save([replace(review, version=1)])
    with pytest.raises(Refusal, match="another tab"):
        one.save([replace(review, version=1)])
    assert path.read_text().startswith(other)
    path.write_text(path.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ff.FarfieldError, match=r"line 2: it has the format 2.*newer farfield"):
        Store(path)
    path.write_text("name,age\n")
    with pytest.raises(ff.FarfieldError, match="line 1"):
        Store(path)


def test_without_corrections_the_page_gives_what_the_library_gives(tmp_path):
    for source in LIST, (EXAMPLES / "footnotes.docx").read_bytes(), paper(REFERENCES[:6]):
        review = opened("references", source)
        jobs._LATEST.clear()
        assert items(Store(saved(review, tmp_path)).get(review.id)) == ff.parse_references(source)
    resume = opened("resume", (EXAMPLES / "resume.md").read_text("utf-8"))
    written = jobs.write(resume, HERE, "JSON Resume").decode()
    assert json.loads(written) == ff.parse_resume(EXAMPLES / "resume.md")


def test_references_are_cut_anew_and_corrections_keep_their_words():
    review = marked(opened("references", LIST), "Canal Rev", "booktitle")
    joined = edited(review, "join", at=shown(review).index("Okoro"))
    assert [item["custom"]["source"] for item in items(joined)] == [LIST.replace("\n", " ")]
    again = edited(joined, "split", at=shown(joined).index("[2]"))
    assert shown(again) == shown(review)
    assert [item["citation-number"] for item in items(again)] == ["1", "2"]
    longer = edited(again, "insert", at=0, text="Bell A. Salt. York: Minster; 1999.")
    shorter = edited(edited(longer, "remove", at=0), "type", at=0, type="report")
    assert [item["title"] for item in items(shorter)] == ["Salt", "Tolls"]
    assert items(shorter)[0]["type"] == "report"
    assert [span.text for span in jobs.sheet_of(shorter, HERE).known()] == ["Canal Rev"]


def test_a_reference_is_split_in_the_middle_of_a_printed_line_and_keeps_its_type():
    review = edited(opened("references", paper(REFERENCES[:4])), "type", at=0, type="report")
    split = edited(review, "split", at=shown(review).index("stiffness"))
    first, second, *rest = items(split)
    assert first["custom"]["source"].endswith("Tendon") and first["type"] == "report"
    assert f"{first['custom']['source']} {second['custom']['source']}" == REFERENCES[0]
    assert [item["custom"]["source"] for item in rest] == REFERENCES[1:4]
    assert shown(edited(split, "join", at=shown(split).index("stiffness"))) == shown(review)


def test_works_that_notes_cite_are_corrected_removed_and_added():
    review = opened("references", (EXAMPLES / "footnotes.docx").read_bytes())
    review = marked(review, "LQR", "journal")
    review = edited(review, "insert", at=0, text="Ann Bell, Salt (Minster 1999).")
    vesk, bell = sorted(items(edited(review, "remove", at=0)), key=lambda item: item["id"])[::-1]
    assert (vesk["container-title"], vesk["custom"]["notes"]) == ("LQR", ["3", "5"])
    assert bell["custom"]["source"] == "Ann Bell, Salt (Minster 1999)."


def test_a_part_of_a_name_is_corrected_and_the_list_teaches(tmp_path):
    review = marked(opened("references", LIST), "Tam L", "author")
    review = marked(review, "Tam L", "author/literal")
    assert items(review)[0]["author"] == [{"literal": "Tam L"}]
    review = edited(review, "accept", start=0, end=shown(review).index("\n"))
    taught = ff.train(ff.read(saved(review, tmp_path)), start="references", iterations=20)
    assert ff.parse_references(LIST, model=taught)[0]["author"] == [{"literal": "Tam L"}]


def test_a_corrected_resume_is_written_and_taught(tmp_path):
    review = opened("resume", (EXAMPLES / "resume.md").read_text("utf-8"))
    review = edited(review, "accept", start=0, end=shown(review).index("Deltaline"))
    review = marked(review, "Deltaline", "experience/entry/employer")
    assert json.loads(jobs.write(review, HERE, "JSON Resume"))["work"][0]["name"] == "Deltaline"
    result = teach([review], "resume", tmp_path / "c.jsonl")
    assert ff.parse_resume(EXAMPLES / "resume.md", model=tmp_path / result["file"])["work"]


def test_a_corrected_resume_keeps_its_type_and_fields_that_wrap_side_by_side(tmp_path):
    page = [(50, 60, "Ann Lee", "Helvetica", 22), (50, 100, "Experience", "Helvetica", 14)]
    page += [
        (50, 120, "Deckhand and Assistant to the Cook of the Night Watch and"),
        (420, 120, "March 2016 –"),
    ]
    page += [(50, 132, "of the Galley"), (420, 132, "May 2019"), (50, 150, "North Sea Fish Ltd")]
    review = opened("resume", drawn(page))
    title = "Deckhand and Assistant to the Cook of the Night Watch and of the Galley"
    marks = {title: "experience/entry/title", "March 2016 – May 2019": "experience/entry/dates"}
    for words, label in marks.items():
        review = marked(review, words, label)
    [document] = ff.read(saved(review, tmp_path))
    assert marks.items() <= {(span.text, span.label) for span in document.spans}
    assert document.layout.words["size"][:3].tolist() == [22, 22, 14]


def test_a_pipeline_of_ones_own_is_corrected_written_and_taught(tmp_path):
    ff.train(map(bill, range(8)), "test-bills").save(file := tmp_path / "bills.ff")
    text = "Bill 7\nThank you, come again\n- tea bags : 4 EUR\n"
    review = edited(opened("bills", text, ff.load(file)), "accept", start=0, end=len(text))
    review = marked(review, "bags", "item/name")
    assert jobs.write(review, HERE, "csv").splitlines()[1].startswith(b'"Bill 7 Thank')
    assert b'"tea | bags","4"' in jobs.write(marked(review, "tea", "item/name"), HERE, "csv")
    assert ff.load(tmp_path / teach([review], file, tmp_path / "c.jsonl")["file"]).export


@pytest.mark.parametrize(
    "edit",
    [
        {"do": "mark", "spans": [[0, 10**6, "title"]]},
        {"do": "mark", "spans": [[0, 3, "titel"]]},
        {"do": "mark", "spans": [["0", 3]]},
        {"do": "type", "at": 0, "type": "novel"},
        {"do": "join", "at": 0},
        {"do": "split", "at": -1},
        {"do": None},
    ],
)
def test_a_bad_edit_is_refused(edit):
    with pytest.raises(Refusal):
        edited(opened("references", LIST), **edit)


def test_deletions_alone_are_refused_as_such(tmp_path):
    anchors = Known((ff.Span(0, 4, "O"),))
    review = Review(name="a", document=ff.Document("Dana left."), anchors=anchors)
    with pytest.raises(ff.FarfieldError, match="not only deletions"):
        Teacher().start("entities", [review], "entities", tmp_path / "c.jsonl")
