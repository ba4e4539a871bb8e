import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas
import pytest
from seqeval.metrics.sequence_labeling import get_entities

import farfield as ff


def test_seqeval_finds_the_spans_in_the_tags():
    spans = [
        ff.Span(0, 4, "PER"),
        ff.Span(5, 8, "PER"),
        ff.Span(14, 16, "LOC"),
        ff.Span(0, 2, "PER/x"),
    ]
    document = ff.Document("Dana Lin won.\n北京很大", spans)
    assert document.words() == [["Dana", "Lin", "won", "."], [*"北京很大"]]
    assert get_entities(document.tags()) == [("PER", 0, 0), ("PER", 1, 1), ("LOC", 5, 6)]


def test_two_labellings_of_a_text_have_the_same_words():
    whole, part = (ff.Document("Danas won", [ff.Span(0, end, "PER")]) for end in (5, 4))
    assert whole.tags() == part.tags() == [["B-PER", "O"]]
    assert ff.Document("").tags() == []


def test_a_document_turns_into_plain_json():
    span = ff.Span(np.int32(0), np.int32(4), "PER", confidence=np.float32(0.5))
    assert json.loads(json.dumps(ff.Document("Dana", [span], np.int64(7)).to_dict())) == {
        "id": 7,
        "text": "Dana",
        "spans": [{"start": 0, "end": 4, "label": "PER", "text": "Dana", "confidence": 0.5}],
    }


def test_a_notebook_shows_the_text_as_text():
    label = '"><img src=x>'
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(ff.Document("<b>Dana</b> & co", [ff.Span(3, 7, label)])._repr_html_())
    assert tags == ["div", "div", "mark", "small"]
    assert texts == ["<b>", "Dana", label, "</b> & co"]


def test_a_missing_value_in_a_pandas_column_is_reported_by_its_row():
    tagger = ff.load(Path(__file__).parents[1] / "released/v1-crf.ff")
    column = pandas.Series(["Dana won", None], index=["first", "second"])
    with pytest.raises(ff.FarfieldError, match=r"row 1 \(index 'second'\).*fillna"):
        list(tagger.tag_many(column))
