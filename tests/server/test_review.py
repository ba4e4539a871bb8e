"""The page's work, without a server: edits, the corrections file, and teaching."""

import json
import stat
import sys
from pathlib import Path

import pytest
from support.bills import bill
from support.papers import REFERENCES, drawn, paper

import farfield as ff
from farfield.pipeline.analysis import Known
from farfield.pipeline.exports import Export, Finding
from farfield.pipeline.sources import Source
from farfield.server import models
from farfield.server.errors import Refusal
from farfield.server.review import jobs, reading
from farfield.server.review.catalogue import Catalogue
from farfield.server.review.folder import Folder
from farfield.server.review.record import Review
from farfield.server.review.store import Store
from farfield.server.review.teaching import teach
from farfield.server.review.undoing import Steps
from farfield.tasks.loading import completed

EXAMPLES = Path(__file__).parents[2] / "examples"
LIST = (
    "[1] Tam L. Locks and weirs. Leeds: Aire Press; 2004.\n"
    "[2] Okoro N. Tolls. Canal Rev. 2016;3:1-9."
)


def opened(name, content, model=None):
    models.LOADED[name] = pipeline = completed(model or ff.load(name))
    return reading.read(Source(content), models.offer_of(name, pipeline), None).reviews[0]


def shown(review):
    return jobs.sheet_of(review).text


def edited(review, do, tab="", **edit):
    return jobs.edit(review, tab, {"do": do, **edit}).review


def marked(review, words, label):
    start = shown(review).index(words)
    return edited(review, "mark", spans=[[start, start + len(words), label]])


def typed(review, number, kind):
    return marked(review, shown(review).split("\n")[number], f"type>{kind}")


def items(review):
    return json.loads(jobs.write(review, "csl"))


def saved(review, folder):
    Store(path := folder / "c.jsonl").save([review])
    return path


def test_the_file_trains_with_unreviewed_stretches_as_unknown(tmp_path):
    review = Review(id="a", name="", document=ff.Document("tea costs 12 here\nmilk costs 3"))
    review = marked(marked(review, "12", "price"), "here", "O")
    [document] = ff.read(path := saved(review, tmp_path))
    spans = [(span.text, span.label) for span in document.spans]
    assert spans == [("tea costs", "?"), ("12", "price"), ("milk costs 3", "?")]
    assert Store(path).get("a")[0].anchors == review.anchors


def test_the_file_keeps_other_records_and_refuses_a_stale_edit(tmp_path):
    (path := tmp_path / "c.jsonl").write_text(other := '{"text": "mine",  "spans": []}\n')
    (store := Store(path)).save(
        [review := Review(id="a", name="", document=ff.Document("x \ud800"))]
    )
    seen = {"a": store.get("a")[1]}
    store.save([marked(review, "x", "letter")], seen=seen)
    with pytest.raises(Refusal, match="another tab"):
        store.save([review], seen=seen)
    assert path.read_text().startswith(other)
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    path.write_text(path.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ff.FarfieldError, match=r"line 2: it has the format 2.*newer farfield"):
        Store(path)
    path.write_text("name,age\n")
    with pytest.raises(ff.FarfieldError, match="line 1"):
        store.save([review])
    assert path.read_text() == "name,age\n"


@pytest.mark.parametrize(("old", "new"), [('"label": "a"', '"label": "b"'), ('3, "a"]', '3, "b"]')])
def test_either_the_spans_or_the_anchors_can_be_changed_by_hand(tmp_path, old, new):
    review = marked(Review(id="a", name="", document=ff.Document("tea costs 12")), "tea", "a")
    store = Store(path := saved(review, tmp_path))
    path.write_text(path.read_text().replace(old, new) + "\n")
    store.save([marked(store.get("a")[0], "12", "price")])
    assert [span.label for span in next(ff.read(path)).spans] == ["b", "?", "price"]


def test_a_step_is_undone_by_itself_unless_its_place_was_changed_since():
    first = Review(id="a", name="", document=ff.Document("tea costs 12 here"))
    second, steps = marked(first, "tea", "thing"), Steps()
    third = marked(second, "tea costs", "phrase")
    keys = steps.add(first, second, ""), steps.add(second, third, "")
    assert steps.undone(marked(third, "12", "price"), keys[1])[0].anchors == (
        marked(second, "12", "price").anchors
    )
    for review, key in (third, keys[0]), (marked(third, "costs", "verb"), keys[1]):
        with pytest.raises(Refusal, match="changed after it"):
            steps.undone(review, key)


def test_a_set_of_labels_never_takes_over_a_pipeline_of_its_name(tmp_path):
    review = Review(id="a", name="", document=ff.Document("tea"), model="resume", labels=("x",))
    path, resume = saved(review, tmp_path), models.offer_of("resume", ff.load("resume"))
    catalogue = Catalogue({"resume": resume}, Store(path), Folder(path))
    assert catalogue.offer("resume") == resume and not catalogue.documents("resume")
    assert catalogue.document("a").review.labels == ("x",)
    with pytest.raises(Refusal, match="already"):
        catalogue.new_offer("References", ["x"])


def test_a_model_saved_under_an_earlier_name_is_read_anew(tmp_path):
    review = Review(name="", document=ff.Document("tea costs 12"), taught=str(tmp_path / "m.ff"))
    for label in "price", "number":
        ff.train([ff.Document("tea costs 12", [ff.Span(10, 12, label)])] * 3).save(review.taught)
        assert [span.label for span in jobs.sheet_of(review).spans()] == [label]


def test_without_corrections_the_page_gives_what_the_library_gives(tmp_path):
    for source in LIST, (EXAMPLES / "footnotes.docx").read_bytes(), paper(REFERENCES[:6]):
        review = opened("references", source)
        jobs._LATEST.clear()
        assert items(Store(saved(review, tmp_path)).get(review.id)[0]) == ff.parse_references(
            source
        )
    resume = opened("resume", (EXAMPLES / "resume.md").read_text("utf-8"))
    written = jobs.write(resume, "JSON Resume").decode()
    assert json.loads(written) == ff.parse_resume(EXAMPLES / "resume.md")


def test_references_are_cut_anew_and_corrections_keep_their_words():
    review = marked(opened("references", LIST), "Canal Rev", "booktitle")
    joined = edited(review, "join", at=shown(review).index("Okoro"))
    assert [item["custom"]["source"] for item in items(joined)] == [LIST.replace("\n", " ")]
    again = edited(joined, "split", at=shown(joined).index("[2]"))
    assert shown(again) == shown(review)
    assert [item["citation-number"] for item in items(again)] == ["1", "2"]
    longer = edited(again, "insert", at=0, text="Bell A. Salt. York: Minster; 1999.")
    shorter = typed(edited(longer, "remove", at=0), 0, "report")
    assert [item["title"] for item in items(shorter)] == ["Salt", "Tolls"]
    assert items(shorter)[0]["type"] == "report"
    assert [span.text for span in jobs.sheet_of(shorter).known()] == ["Canal Rev"]


def test_a_reference_is_split_in_the_middle_of_a_printed_line_and_keeps_its_type():
    review = typed(opened("references", paper(REFERENCES[:4])), 0, "report")
    split = edited(review, "split", at=shown(review).index("stiffness"))
    first, second, *rest = items(split)
    assert first["custom"]["source"].endswith("Tendon") and first["type"] == "report"
    assert f"{first['custom']['source']} {second['custom']['source']}" == REFERENCES[0]
    assert [item["custom"]["source"] for item in rest] == REFERENCES[1:4]
    assert [item["type"] for item in items(typed(split, 1, "thesis"))[:2]] == ["report", "thesis"]
    assert shown(edited(split, "join", at=shown(split).index("stiffness"))) == shown(review)


def test_works_that_notes_cite_are_corrected_removed_and_added():
    review = opened("references", (EXAMPLES / "footnotes.docx").read_bytes())
    review = marked(review, "LQR", "journal")
    review = edited(review, "insert", at=0, text="Ann Bell, Salt (Minster 1999).")
    vesk, bell = sorted(items(edited(review, "remove", at=0)), key=lambda item: item["id"])[::-1]
    assert (vesk["container-title"], vesk["custom"]["notes"]) == ("LQR", ["3", "5"])
    assert bell["custom"]["source"] == "Ann Bell, Salt (Minster 1999)."


def test_a_deleted_citation_stays_deleted():
    review = opened("references", (EXAMPLES / "footnotes.docx").read_bytes())
    start = review.document.text.index("Vesk (n 3)")
    review = edited(review, "mark", "citation", spans=[[start, start + 10, "O"]])
    assert items(review)[1]["custom"]["notes"] == ["3"]


def test_corrected_types_alone_are_tested_and_taught(tmp_path):
    review = opened("references", "\n".join(REFERENCES[:6]))
    for number in range(4):
        review = typed(review, number, "article-magazine")
    result = teach([review], "references", tmp_path / "c.jsonl")
    assert "held-out correction" in result["outcome"]
    found = ff.parse_references(REFERENCES[:6], model=tmp_path / result["file"])
    assert {item["type"] for item in found[:4]} == {"article-magazine"}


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
    assert json.loads(jobs.write(review, "JSON Resume"))["work"][0]["name"] == "Deltaline"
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
    assert jobs.write(review, "csv").splitlines()[1].startswith(b'"Bill 7 Thank')
    assert b'"tea | bags","4"' in jobs.write(marked(review, "tea", "item/name"), "csv")
    assert ff.load(tmp_path / teach([review], file, tmp_path / "c.jsonl")["file"]).export


@pytest.mark.parametrize("alone", [False, True])
def test_a_deleted_citation_teaches(tmp_path, alone):
    def cited(model):
        spans = ff.load(model).analyse(review.document).spans
        return [span.text for span in spans if span.label == "marker>exact"]

    text = "Tolls\nNia Okoro\n\n1 Introduction\n\nTolls rose [1], and then fell [2]. "
    text += "Locks paid [1]. Weirs did not [2]. The tide is read at the gauges [1,2].\n\n"
    review = opened("paper", f"{text}References\n{LIST}")
    first, deleted = text.index("1]"), text.index("1,2")
    spans = [[first, first + 1, "exact"], [deleted, deleted + 3, "O"]][alone:]
    result = teach([edited(review, "mark", "marker", spans=spans)], "paper", tmp_path / "c.jsonl")
    assert len(cited("paper")) > 4 and cited(tmp_path / result["file"]) == ["1", "2", "1", "2"]


def test_an_exports_findings_are_in_the_view():
    class Lonely(Export):
        def findings(self, analysis):
            return [Finding("alone", span.text, span) for span in analysis.document.spans]

    model = ff.Pipeline("names", [ff.Tagging("names", ff.load("entities"))], Lonely())
    view = json.loads(jobs.show(opened("lonely", "We met Dana Marsh.", model)))
    assert view["findings"] == [["alone", "Dana Marsh", [7, 17, "PER"]]]


@pytest.mark.parametrize(
    "edit",
    [
        {"do": "mark", "spans": [[0, 10**6, "title"]]},
        {"do": "mark", "spans": [[0, 3, "titel"]]},
        {"do": "mark", "spans": [["0", 3]]},
        {"do": "mark", "spans": [[0, 3, "type>novel"]]},
        {"do": "keep", "spans": [[0, 3, "title"]]},
        {"do": "link", "span": [0, 3, "title"], "targets": []},
        {"do": "join", "at": 0},
        {"do": "split", "at": -1},
        {"do": None},
    ],
)
def test_a_bad_edit_is_refused(edit):
    with pytest.raises(Refusal):
        edited(opened("references", LIST), **edit)


def test_deletions_alone_teach_and_the_other_spans_stay(tmp_path):
    text = "Dana Marsh flew to Oslo.\nAsk Python about Java.\nOmar Vesk stayed in Leeds."
    review = opened("entities", text)
    deleted = min(jobs.sheet_of(review).spans(), key=lambda span: span.confidence).text
    result = teach([marked(review, deleted, "O")], "entities", tmp_path / "c.jsonl")
    after = {span.text for span in ff.load(tmp_path / result["file"]).tag(text).spans}
    assert deleted not in after and {"Dana Marsh", "Omar Vesk"} <= after
    assert "all deletions" in result["outcome"]


def test_deletions_with_no_span_beside_them_are_refused(tmp_path):
    anchors = Known((ff.Span(0, 4, "O"),))
    review = Review(name="a", document=ff.Document("Dana left."), anchors=anchors)
    with pytest.raises(ff.FarfieldError, match="some right spans"):
        teach([review], "entities", tmp_path / "c.jsonl")


@pytest.mark.parametrize(("words", "label"), [("Tam L", "editor"), ("Locks", "series")])
def test_what_keeps_its_label_in_or_beside_a_correction_is_no_change(words, label):
    review = opened("references", LIST)
    start = shown(review).index(words)
    edit = {"do": "mark", "spans": [[start, start + len(words), label]]}
    changes = json.loads(jobs.edit(review, "", edit).view)["changes"]
    assert all(change["before"] for change in changes)
