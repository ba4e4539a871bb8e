"""Label Studio's exports with other keys and controls, and texts under other keys."""

import json

import pytest
from support.files import marked, read

import farfield as ff

TEXT = "Ann went home"
ANN = {"start": 0, "end": 3, "text": "Ann"}
PER, WOMAN = {**ANN, "labels": ["PER"]}, {**ANN, "taxonomy": [["Person", "Woman"]]}
SHORT = {"id": 1, "annotator": 1, "annotation_id": 3, "created_at": "2024", "lead_time": 1.0}


def task(*values, data=None, under="annotations"):
    result = [{"value": value} for value in values]
    return {"id": 1, "data": data or {"text": TEXT}, under: [{"result": result}]}


def documents(folder, *records, **options):
    return read(folder, "export.json", json.dumps(records), **options)


@pytest.mark.parametrize(
    "record",
    [
        task(PER, WOMAN),
        task(PER, {"taxonomy": [["News"]]}),
        task(PER, under="completions"),
        task(PER, data={"source": "mail", "review": TEXT}),
        task(PER, data={"text": "A heading", "review": TEXT}),
        {"source": "mail", "sentence": TEXT, "label": [PER], "kind": [WOMAN], **SHORT},
    ],
)
def test_the_labelled_text_and_its_labels_are_found(tmp_path, record):
    (document,) = documents(tmp_path, record)
    assert (document.text, marked(document)) == (TEXT, [("Ann", "PER")])
    assert documents(tmp_path, record, labels=False)[0].text == TEXT


@pytest.mark.parametrize("record", [task(WOMAN), {"text": TEXT, "kind": [WOMAN], **SHORT}])
def test_a_taxonomy_alone_gives_nested_labels(tmp_path, record):
    assert marked(documents(tmp_path, record)[0]) == [("Ann", "Person"), ("Ann", "Person/Woman")]


def test_a_task_without_regions_follows_the_one_before_or_needs_the_key(tmp_path):
    data = {"source": "mail", "review": TEXT}
    assert documents(tmp_path, task(PER, data=data), task(data=data))[1].text == TEXT
    with pytest.raises(ff.FarfieldError, match=r"'source', 'review'.*--text-key"):
        documents(tmp_path, task(data=data))
    assert documents(tmp_path, task(data=data), text_key="review")[0].text == TEXT


def test_a_task_without_completions_is_left_out(tmp_path, caplog):
    assert not documents(tmp_path, {"data": {"text": TEXT}, "completions": []})
    assert "never annotated" in caplog.text


def test_the_key_of_the_text_can_be_named(tmp_path):
    record = {"text": "Re: home", "mail": {"body": TEXT}, "spans": [{**ANN, "label": "PER"}]}
    (document,) = documents(tmp_path, record, text_key="mail.body")
    assert marked(document) == [("Ann", "PER")] and document.meta["other_text"] == "Re: home"
    words = {"forms": TEXT.split(), "tags": ["B-PER", "O", "O"]}
    assert marked(documents(tmp_path, words, text_key="forms")[0]) == [("Ann", "PER")]
    for key, message in (None, "--text-key"), ("body", "found no 'body'"), ("n", "must be a text"):
        with pytest.raises(ff.FarfieldError, match=message):
            documents(tmp_path, {"content": TEXT, "n": 1}, text_key=key)


@pytest.mark.parametrize("key", [None, "turns"])
def test_paragraphs_are_refused_by_name(tmp_path, key):
    region = {"start": "0", "end": "0", "startOffset": 0, "endOffset": 3, "paragraphlabels": ["A"]}
    data = {"turns": [{"author": "A", "text": TEXT}]}
    for record in task(region, data=data), {**SHORT, **data, "label": [region]}:
        with pytest.raises(ff.FarfieldError, match="Label Studio's Paragraphs"):
            documents(tmp_path, record, text_key=key)
