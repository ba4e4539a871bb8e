import json

import pytest
from support.files import marked, read

import farfield as ff
from farfield.formats import files
from farfield.formats.writers.jsonl import render as to_jsonl

TEXT = "🎉 Dana won"
CHOICE = {"type": "choices", "value": {"choices": ["happy"]}}
OWN = {"start": 2, "end": 6, "label": "PER"}


def studio(start=2, end=6, **more):
    value = {"start": start, "end": end, "text": "Dana", "labels": ["PER"]}
    return {"result": [CHOICE, {"type": "labels", "value": value}], **more}


EXPORTS = {
    "own": {"text": TEXT, "spans": [OWN]},
    "through a spreadsheet": {"text": TEXT, "spans": [{"start": 2.0, "end": "6", "label": "PER"}]},
    "doccano": {"text": TEXT, "label": [[2, 6, "PER"]], "Comments": []},
    "older doccano": {"data": TEXT, "labels": [[2, 6, "PER"]]},
    "doccano with relations": {
        "text": TEXT,
        "entities": [{"id": 0, "label": "PER", "start_offset": 2, "end_offset": 6}],
        "relations": [],
    },
    "Label Studio": {"data": {"body": TEXT}, "annotations": [studio(), {"was_cancelled": True}]},
    "Label Studio in UTF-16 units": {"data": {"text": TEXT}, "annotations": [studio(3, 7)]},
    "Label Studio, short": {"text": TEXT, "ner": [studio()["result"][1]["value"]]},
    "Prodigy": {
        "text": TEXT,
        "tokens": [{"text": "🎉", "start": 0, "end": 1, "id": 0}],
        "spans": [{**OWN, "token_start": 1, "token_end": 1}],
        "answer": "accept",
    },
    "tokens and tags": {"tokens": TEXT.split(), "ner_tags": ["O", "B-PER", "O"]},
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports_are_read_alike_in_every_layout(tmp_path, name):
    record = EXPORTS[name]
    line, spread = json.dumps(record), json.dumps(record, indent=2)
    for content in (f"{line}\r\n\r\n{line}", f"[{line}, {line}]", f"{spread}\n{spread}\n"):
        documents = read(tmp_path, "export", content)
        assert [(d.text, marked(d)) for d in documents] == [(TEXT, [("Dana", "PER")])] * 2


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "spans": [OWN], "answer": "reject"},
        {"data": {"text": TEXT}, "annotations": [studio(was_cancelled=True)]},
    ],
)
def test_rejected_records_are_reported_and_not_learnt_but_still_tagged(tmp_path, caplog, record):
    assert read(tmp_path, "x.jsonl", json.dumps(record)) == []
    assert "line 1 was rejected" in caplog.text
    assert len(read(tmp_path, "x.jsonl", json.dumps(record), labels=False)) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a"', "line 2: this is not valid JSON"),
        ('"a"', "line 2: expected a JSON object"),
        ('{"id": "x7", "body": "a"}', r'line 2 \(id x7\): found no "text" among the keys'),
        ('{"text": null}', '"text" must be a string'),
        ('{"text": "a", "spans": [{"start": 0, "end": 2, "label": "x"}]}', "outside the text"),
        ('{"text": "a", "spans": [{"start": 0.5, "end": 1, "label": "x"}]}', "whole numbers"),
        ('{"text": "a", "spans": [[0, 1, 4]]}', "and a label"),
        ('{"tokens": ["a"], "ner_tags": [0]}', "whole numbers.*--tag-names"),
        ('{"tokens": ["a"], "fine": ["B-x"]}', "if 'fine' holds the tags, give it as --tag-column"),
        ('{"text": "a", "tags": ["B-x"]}', "no words"),
        ('{"text": "a", "found": [{"begin": 0, "type": "x"}]}', "'found' seems to hold spans"),
        (json.dumps({"data": TEXT, "annotations": [studio(5, 9)]}), "says 'Dana'"),
    ],
)
def test_a_bad_record_stops_the_run_or_is_skipped(tmp_path, caplog, line, message):
    content = f'{{"text": "first"}}\n{line}\n{{"text": "last"}}\n'
    with pytest.raises(ff.FarfieldError, match=message):
        read(tmp_path, "x.jsonl", content)
    assert [d.text for d in read(tmp_path, "x.jsonl", content, skip_bad=True)] == ["first", "last"]
    assert "skipped" in caplog.text and "line 2" in caplog.text


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_is_streamed_and_its_end_is_checked(tmp_path, monkeypatch, indent):
    monkeypatch.setattr(files, "_BLOCK", 16)
    texts = ["[é], " * size for size in range(30)]
    content = json.dumps([{"text": text, "ok": False} for text in texts], indent=indent)
    assert [document.text for document in read(tmp_path, "x.json", content)] == texts
    for cut in (content[:-1], content[:-9]):
        with pytest.raises(ff.FarfieldError, match=f"line {cut.count(chr(10)) + 1}: .* not valid"):
            read(tmp_path, "x.json", cut)


def test_broken_spans_do_not_matter_without_labels(tmp_path):
    assert read(tmp_path, "x.jsonl", '{"text": "a", "spans": 7}', labels=False)[0].spans == ()


def test_a_record_is_repeated_with_its_keys_in_order_and_its_text_untouched(tmp_path):
    record = {"z": [1, {"a": None}], "text": "e\u0301\r\n\u2028\ud83d", "id": [1], "spans": []}
    line = to_jsonl(read(tmp_path, "x.jsonl", json.dumps(record))[0])
    assert list(json.loads(line).items()) == list(record.items())
    assert len(line.splitlines()) == 1


def test_explanations_are_written_and_do_not_outlive_their_run(tmp_path):
    span = ff.Span(0, 4, "PER", "Dana", 0.987654)
    change = ff.Change((), (span,), "Consistency", "so it is elsewhere")
    line = to_jsonl(ff.Document("Dana", (span,), changes=(change,)))
    assert json.loads(line)["changes"][0]["after"][0]["confidence"] == 0.9877
    assert "changes" not in to_jsonl(read(tmp_path, "x.jsonl", line)[0])
    own = ff.Document("Dana", (span,), meta={"changes": 3}, changes=(change,))
    assert json.loads(to_jsonl(own))["changes"] == 3
