"""The page's work, without a server: edits, the corrections file, and what is held out."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import farfield as ff
from farfield.server import models
from farfield.server.errors import Refusal
from farfield.server.review import jobs
from farfield.server.review.record import Review
from farfield.server.review.store import Store
from farfield.server.review.teaching import held_out, teach
from farfield.server.uploads import Upload

HERE, EXAMPLES = Path(), Path(__file__).parents[2] / "examples"
LIST = (
    "[1] Tam L. Locks and weirs. Leeds: Aire Press; 2004.\n"
    "[2] Okoro N. Tolls. Canal Rev. 2016;3:1-9."
)


def opened(model, text):
    models.LOADED[model] = tagger = ff.load(model)
    offer = models.Offer(model, models.kind_of(tagger), tagger.labels)
    return replace(jobs.read(Upload(text), offer)[0][0], id="a")


def edited(review, do, **edit):
    return jobs.edit(review, HERE, None, {"do": do, **edit}).review


def marked(review, words, label):
    start = review.text.index(words)
    return edited(review, "mark", spans=[[start, start + len(words), label]])


def items(review):
    return json.loads(jobs.write(review, HERE, "csl"))


def test_the_file_trains_with_unreviewed_stretches_as_unknown(tmp_path):
    review = Review(id="a", name="", kind="text", text="tea costs 12 here\nmilk costs 3")
    review = marked(marked(review, "12", "price"), "here", "O")
    Store(path := tmp_path / "c.jsonl").save([replace(review, version=0)])
    [document] = ff.read(path)
    spans = [(span.text, span.label) for span in document.spans]
    assert spans == [("tea costs", "?"), ("12", "price"), ("milk costs 3", "?")]
    assert Store(path).get("a").corrections == review.corrections


def test_the_file_keeps_other_records_and_refuses_a_stale_edit(tmp_path):
    (path := tmp_path / "c.jsonl").write_text(other := '{"text": "mine",  "spans": []}\n')
    one, two = Store(path), Store(path)
    one.save([review := Review(id="a", name="", kind="text", text="x \ud800")])
    two.save([replace(review, version=1)])
    with pytest.raises(Refusal, match="another tab"):
        one.save([replace(review, version=1)])
    assert path.read_text().startswith(other)
    path.write_text("name,age\n")
    with pytest.raises(ff.FarfieldError, match="line 1"):
        Store(path)


def test_without_corrections_the_page_gives_what_the_library_gives():
    assert items(opened("references", LIST)) == ff.parse_references(LIST)
    resume = opened("resume", (EXAMPLES / "resume.md").read_text("utf-8"))
    written = jobs.write(resume, HERE, "JSON Resume")
    assert json.loads(written) == ff.parse_resume(EXAMPLES / "resume.md")


def test_references_are_cut_anew_and_corrections_keep_their_words():
    review = marked(opened("references", LIST), "Canal Rev", "booktitle")
    joined = edited(review, "join", at=review.text.index("Okoro"))
    assert [item["custom"]["source"] for item in items(joined)] == [LIST.replace("\n", " ")]
    again = edited(joined, "split", at=joined.text.index("[2]"))
    assert (again.text, again.corrections) == (review.text, review.corrections)
    assert [item["citation-number"] for item in items(again)] == ["1", "2"]
    longer = edited(again, "insert", at=0, text="Bell A. Salt. York: Minster; 1999.")
    shorter = edited(edited(longer, "remove", at=0), "type", at=0, type="report")
    assert [item["title"] for item in items(shorter)] == ["Salt", "Tolls"]
    assert items(shorter)[0]["type"] == "report"
    assert [shorter.text[s.start : s.end] for s in shorter.corrections] == ["Canal Rev"]


def test_a_part_of_a_name_is_corrected_and_the_list_teaches(tmp_path):
    review = marked(opened("references", LIST), "Tam L", "author")
    review = marked(review, "Tam L", "author/literal")
    assert items(review)[0]["author"] == [{"literal": "Tam L"}]
    review = edited(review, "accept", start=0, end=review.text.index("\n"))
    Store(path := tmp_path / "c.jsonl").save([replace(review, version=0)])
    taught = ff.train(ff.read(path), start="references", iterations=20)
    assert ff.parse_references(LIST, model=taught)[0]["author"] == [{"literal": "Tam L"}]


def test_a_corrected_resume_is_written_and_taught(tmp_path):
    review = opened("resume", (EXAMPLES / "resume.md").read_text("utf-8"))
    review = edited(review, "accept", start=0, end=review.text.index("Deltaline"))
    review = marked(review, "Deltaline", "experience/entry/employer")
    assert json.loads(jobs.write(review, HERE, "JSON Resume"))["work"][0]["name"] == "Deltaline"
    result = teach([review], "resume", tmp_path / "c.jsonl")
    assert ff.parse_resume(EXAMPLES / "resume.md", model=tmp_path / result["file"])["work"]


@pytest.mark.parametrize("documents", [1, 5])
def test_held_out_corrections_are_not_learnt(documents):
    spans = tuple(ff.Span(2 * n, 2 * n + 1, "x") for n in range(8))
    one = Review(name="", kind="text", text="a\n" * 8, corrections=spans)
    reviews = [replace(one, id=str(n)) for n in range(documents)]
    learnt, tested = (
        {(r.id, s) for r in side for s in r.corrections} for side in held_out(reviews)
    )
    assert tested and not learnt & tested and len(learnt | tested) == 8 * documents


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
