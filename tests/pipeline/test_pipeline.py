"""A pipeline of three stages, from training to its export."""

import io
import pickle
from dataclasses import replace
from functools import partial

import openpyxl
import pytest
from support.bills import bill
from support.bills import bills as plan

import farfield as ff
from farfield.pipeline.analysis import Known
from farfield.pipeline.anchors import as_anchors, as_labelled
from farfield.pipeline.files import Extraction, over_files
from farfield.pipeline.teaching import folds, teach
from farfield.training import recipe

TEXT = "Bill 7\nThank you, come again\n- tea : 4 EUR\n- saw : 30 EUR\n"


@pytest.fixture(scope="module")
def model():
    return ff.train(map(bill, range(12)), "test-bills")


def marked(words, label, text=TEXT):
    return ff.Span(text.index(words), text.index(words) + len(words), label)


def test_each_stage_runs_inside_the_earlier_ones_and_keeps_the_documents_offsets(model):
    for gold in map(bill, range(20, 24)):
        tagged = model.tag(gold.text)
        assert set(tagged.spans) == set(gold.spans)
        assert all(span.text == gold.text[span.start : span.end] for span in tagged.spans)
    assert ff.evaluate(model, map(bill, range(20, 24))).f1 == 100
    assert ff.cross_validate(model, map(bill, range(12)), folds=2).f1 > 95


def test_one_file_holds_the_stages_and_the_export(model, tmp_path):
    model.save(tmp_path / "bills.ff")
    for copy in ff.load(tmp_path / "bills.ff"), pickle.loads(pickle.dumps(model)):
        assert isinstance(copy, ff.Tagger) and copy.stage_names == ("lines", "fields", "kind")
        assert copy.extract(TEXT) == [
            {"Bill": "Bill 7", "Name": "tea", "Price": "4", "Kind": "food"},
            {"Bill": "Bill 7", "Name": "saw", "Price": "30", "Kind": "tool"},
        ]


def test_a_file_on_which_the_program_fails_can_be_skipped(model, tmp_path, monkeypatch, caplog):
    def result(table, analysis):
        return ["number"][analysis.source.text.count("Bill") - 1]

    monkeypatch.setattr(ff.Table, "result", result)
    files = [tmp_path / "odd.txt", tmp_path / "plain.txt"]
    files[0].write_text(2 * TEXT)
    files[1].write_text(TEXT)
    skipping = partial(map, Extraction(model, skip_bad=True))
    assert list(over_files(files, None, skipping, True)) == [[], [(str(files[1]), "number")]]
    assert "odd.txt: farfield failed on it, with IndexError" in caplog.text
    with pytest.raises(IndexError):
        list(over_files(files, None, partial(map, Extraction(model)), False))


def test_a_table_gives_its_cells_with_their_spans(model):
    [analysis] = model.run([ff.Document(TEXT)])
    rows = model.export.cells(analysis)
    assert [{k: cell["value"] for k, cell in row.items()} for row in rows] == model.extract(TEXT)
    [price] = rows[1]["Price"]["spans"]
    assert (price["start"], price["page"]) == (TEXT.index("30"), None)
    assert rows[1]["Price"]["label"] == "item/price" and not rows[1]["Price"]["doubtful"]


def test_a_workbook_keeps_text_as_text(model):
    row = {"Bill": "=1+1", "Name": "a\x07b", "Price": "007", "Kind": ""}
    book = openpyxl.load_workbook(io.BytesIO(model.export.file([("#N/A", [row])], "xlsx", True)))
    assert [(cell.value, cell.data_type) for cell in book.active[2][:4]] == [
        (text, "s") for text in ("#N/A", "=1+1", "a_x0007_b", "007")
    ]


def test_a_correction_goes_to_its_stage_and_the_later_ones_follow(model):
    items = [marked("- saw : 30 EUR", "O"), marked("- tea : 4 EUR", "item")]
    fixed = ff.correct(model, TEXT, [*items, marked("tea", "item/kind>tool")])
    assert [(s.text, s.label) for s in fixed.spans if s.label != "number"] == [
        ("- tea : 4 EUR", "item"),
        ("- tea : 4 EUR", "item/kind>tool"),
        ("tea", "item/name"),
        ("4", "item/price"),
    ]


def test_a_corrected_document_is_exported_with_its_corrections(model, tmp_path):
    items = [marked("- saw : 30 EUR", "O"), marked("- tea : 4 EUR", "item")]
    fixed = ff.correct(model, TEXT, [*items, marked("tea", "item/kind>tool")])
    ff.write([fixed], tmp_path / "fixed.jsonl")
    for document in fixed, *ff.read(tmp_path / "fixed.jsonl"):
        assert [(row["Name"], row["Kind"]) for row in model.extract(document)] == [("tea", "tool")]
    [bare] = ff.read(tmp_path / "fixed.jsonl", labels=False)
    assert model.extract(bare) == model.extract(TEXT)
    assert not model.analyse(ff.correct(model, TEXT, [ff.Span(0, len(TEXT), "O")])).spans


def test_a_correction_that_no_stage_can_take_is_refused_unless_it_is_overruled(model):
    tea, thanks = marked("tea", "item/name"), marked("Thank", "item/name")
    with pytest.raises(ff.FarfieldError, match="item/name at 7-12 lies outside"):
        ff.correct(model, TEXT, [thanks])
    with pytest.raises(ff.FarfieldError, match="links from the label item/name"):
        ff.correct(model, TEXT, [ff.Link(tea, thanks)])
    assert (
        thanks in ff.correct(model, TEXT, [marked("Thank you, come again", "item"), thanks]).spans
    )
    gone = [marked("tea", "item/kind>tool"), marked("- tea : 4 EUR", "O")]
    assert tea not in ff.correct(model, TEXT, gone).spans


def test_running_again_keeps_the_stages_before_an_edit(model):
    [before] = model.run([ff.Document(TEXT)])
    anchors = Known((marked("tea", "item/kind>tool"),))
    after = model.runner.run_again(before, anchors)
    assert after.previous is before.previous and after is not before
    assert after.document == model.run([ff.Document(TEXT)], anchors=[anchors])[0].document


def test_a_rule_goes_to_the_stage_whose_label_it_names(model):
    ruled = model.with_constraints([ff.Reentry("item/price", 0, first=0)])
    assert {row["Price"] for row in ruled.extract(TEXT)} == {""}
    with pytest.raises(ff.FarfieldError, match="Did you mean 'price'"):
        model.with_constraints([ff.Reentry("item/prise", 0)])


def test_one_stage_is_adapted_alone(model):
    def swapped(document):
        spans = [replace(s, label=s.label.replace(">food", ">grocery")) for s in document.spans]
        return replace(document, spans=spans)

    adapted = ff.train([swapped(bill(n)) for n in range(12)], start=model, stage="kind", c2=0.01)
    assert [row["Kind"] for row in adapted.extract(TEXT)] == ["grocery", "tool"]
    assert adapted["fields"] is model["fields"]


@pytest.mark.parametrize("stage", ["kind", None])
def test_options_for_a_tagger_that_is_not_trained_get_a_warning(model, caplog, stage):
    bills = map(bill, range(4))
    bills = [replace(d, spans=[s for s in d.spans if ">" in s.label]) for d in bills]
    ff.train(bills, start=model, stage=stage, c1=1, extra_templates=["a@1"], stacking=ff.Stacking())
    assert [r.message.split()[0] for r in caplog.records] == ["extra_templates", "stacking"]


def test_the_kind_of_model_is_for_the_last_tagger():
    trained = ff.train(map(bill, range(4)), "test-bills", kind="hmm")
    assert [type(trained[x].tagger.model).__name__ for x in ("lines", "fields")] == ["Crf", "Hmm"]


def test_what_is_unknown_around_a_stage_is_not_learnt_as_empty(model):
    def first_item_only(document):
        end = next(span.end for span in document.spans if span.label == "item")
        rest = ff.Span(end + 1, len(document.text) - 1, "?")
        return replace(document, spans=[*(s for s in document.spans if s.end <= end), rest])

    adapted = ff.train([first_item_only(bill(n)) for n in range(3)], start=model, c2=0.001)
    assert adapted.extract(TEXT) == model.extract(TEXT)


def test_what_nobody_has_reviewed_is_not_scored(model, tmp_path):
    """One item is accepted but for its price, one is deleted, and its class is left open."""
    said = [("- tea : 4 EUR", "item"), ("tea", "item/name"), ("- saw : 30 EUR", "O")]
    spans = as_labelled(TEXT, [marked(*each) for each in said], model.all_labels)
    result = ff.evaluate(model, [ff.Document(TEXT, spans)])
    counts = {x: (c.right, c.predicted, c.gold) for x, c in result.whole.labels.items()}
    assert counts == {"item": (1, 2, 1), "item/name": (1, 2, 1), "item/price": (0, 1, 0)}
    assert "labelled their place: 4." in str(result) and "has no label" not in str(result)
    assert sum(result.whole.confusion.values()) == len(["tea", "-", "saw", ":", "30", "EUR"])
    ff.write_report(result, tmp_path / "scores.html")
    assert "item/?" not in (tmp_path / "scores.html").read_text("utf-8")


def test_a_layer_that_the_page_left_out_is_not_scored(model):
    gold = bill(20)
    gold = replace(gold, spans=[span for span in gold.spans if ">" not in span.label])
    assert ff.evaluate(model, [gold]).f1 < 100
    assert ff.evaluate(model, [replace(gold, meta={"pipeline": "", "review": {}})]).f1 == 100


def test_partly_labelled_documents_are_cross_validated(model):
    partly = [replace(d, spans=d.spans[:5], partial=True) for d in map(bill, range(12, 16))]
    assert ff.cross_validate(model, [*map(bill, range(12)), *partly], folds=2).f1 > 95


def test_a_saved_model_is_cross_validated_without_its_task(model, tmp_path, monkeypatch):
    """Only the first bill calls its first price a cost, so its own fold cannot know the label."""
    first, *rest = map(bill, range(8))
    price = next(span for span in first.spans if span.label == "item/price")
    spans = [replace(s, label="item/cost") if s == price else s for s in first.spans]
    bills = [replace(first, spans=spans), *rest]
    ff.register_task("test-lone")(lambda kind: ff.Recipe("", "lines@1", ("first-word@1",)))
    outer = [replace(d, spans=[s for s in d.spans if "/" not in s.label]) for d in bills]
    cases = [
        (ff.train(bills, "test-bills", extra_templates=["lower@1"], c2=0.001), bills),
        (ff.train(bills, start=model, c2=0.001), bills),
        (lone := ff.train(outer, "test-lone"), outer),
        (ff.train(outer, start=lone), outer),
    ]
    for task in "test-bills", "test-lone":
        monkeypatch.delitem(recipe._TASKS, task)
    for trained, gold in cases:
        trained.save(tmp_path / "own.ff")
        result = ff.cross_validate(ff.load(tmp_path / "own.ff"), gold, folds=2)
        assert result.f1 > 90
        assert all(span.label != "item/cost" for span in result.predicted[0].spans)
    assert ff.Span(price.start, price.end, "item/cost") in cases[0][0].tag(first).spans


def test_teaching_that_does_harm_keeps_the_old_model(model):
    def spoilt(document):
        other = {"item/name": "item/price", "item/price": "item/name"}
        spans = [replace(s, label=other.get(s.label, s.label)) for s in document.spans]
        return replace(document, spans=spans)

    documents = [bill(0), bill(1), bill(2), bill(3)]
    harmful = ff.train(list(map(spoilt, documents)), "test-bills")

    taught = teach(model, documents, lambda documents, as_test: harmful)
    assert taught.kept and taught.model is model and "old model is kept" in str(taught)
    assert (taught.wrong_before, taught.wrong_after) == (0, 24)
    assert not ff.teach(harmful, documents).kept


def test_missing_and_misspelt_labels_are_refused():
    outer = [
        replace(d, spans=[s for s in d.spans if "/" not in s.label]) for d in map(bill, (0, 1))
    ]
    with pytest.raises(ff.FarfieldError, match=r"no labels for the stage fields\. They begin"):
        ff.train(outer, "test-bills")
    unnumbered = [replace(d, spans=d.spans[1:]) for d in map(bill, (0, 1))]
    with pytest.raises(ff.FarfieldError, match="the table has the label 'number'"):
        ff.train(unnumbered, "test-bills")


def test_anchors_and_labelled_spans_say_the_same_in_each_layer():
    text, labels = "ab cd ef\ngh", ("x", "x/y", "part>z")
    anchors = {
        ff.Span(0, 5, "x"),
        ff.Span(0, 2, "x/y"),
        ff.Span(6, 8, "O"),
        ff.Span(3, 8, "part>z"),
    }
    labelled = as_labelled(text, anchors, labels)
    unknown = {(s.start, s.end, s.label) for s in labelled if s.label.endswith("?")}
    assert unknown == {(3, 5, "x/?"), (9, 11, "?"), (0, 2, "part>?"), (9, 11, "part>?")}
    assert set(as_anchors(text, labelled, labels)) == anchors


@pytest.mark.parametrize("count", [1, 5])
def test_each_correction_is_held_out_once_and_never_learnt_then(count):
    spans = tuple(ff.Span(2 * n, 2 * n + 1, "x") for n in range(8))
    documents = [ff.Document("a\n" * 8, spans, id=n) for n in range(count)]
    held = []
    for sides in folds(documents, None):
        learnt, tested = ({(d.id, s) for d in x for s in d.spans if s.label == "x"} for x in sides)
        assert tested and not learnt & tested and len(learnt | tested) == 8 * count
        held += tested
    assert len(held) == len(set(held)) == 8 * count


def test_stages_in_the_wrong_order_and_a_class_without_its_sign_are_named():
    lines, fields, kind = plan("crf").stages
    for stages, columns, message in [
        ([fields, lines], {}, "lines comes after fields"),
        ([kind, lines], {}, "Put each stage after"),
        ([lines, kind], {"Kind": "item/kind"}, "write 'item/kind>'"),
    ]:
        pipeline = ff.Pipeline("test-wrong", stages, ff.Table({"Bill": "number", **columns}))
        ff.register_task("test-wrong")(lambda _, pipeline=pipeline: pipeline)
        with pytest.raises(ff.FarfieldError, match=message):
            ff.train(map(bill, range(2)), "test-wrong")


def test_a_document_without_rows_keeps_its_other_values(model):
    fixed = ff.correct(model, "Bill 7", [ff.Span(0, 6, "number")])
    assert model.extract(fixed) == [{"Bill": "Bill 7", "Name": "", "Price": "", "Kind": ""}]
