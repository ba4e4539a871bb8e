import gzip

import pytest
from support.files import read

import farfield as ff
from farfield.core import limits
from farfield.formats.files import Input

TOO_MUCH = {
    "a.txt": ("word " * 300, "1,000 characters"),
    "a.conll": ("-DOCSTART- O\n" + "word O\n" * 200, "1,000 characters"),
    "a.jsonl": ('{"text": "' + "x" * 1001 + '"}', "1,000 characters"),
    "a.xml": ("<a><b>" + "x" * 1001 + "</b></a>", "1,000 characters"),
    "empty-tags.xml": ("<a><b>" + "<c/>" * 200 + "</b></a>", "1,000 characters"),
    "line.jsonl": ('{"text": "' + "x" * 600_000, "5,000 characters"),
    "array.json": ("[{" + " " * 600_000, "5,000 characters"),
    "deep.jsonl": ('{"text": "a", "b": ' + "[" * 200 + "]" * 200 + "}", "100 levels"),
    "deeper.jsonl": ('{"b": ' + "[" * 2400 + "]" * 2400 + "}", "100 levels"),
    "deep.xml": ("<a><b>" + "<c>" * 20 + "x" + "</c>" * 20 + "</b></a>", "16 levels"),
    "deep.txt": ("<c>" * 20 + "x" + "</c>" * 20, "16 levels"),
    "packed.jsonl": (gzip.compress(b"\n" * 2_000_000), "500 times its size"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 5000)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5000)
    content, message = TOO_MUCH[name]
    with pytest.raises(ff.FarfieldError, match=message):
        read(tmp_path, name, content)


def test_a_file_that_is_read_whole_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 5000)
    (tmp_path / "a.pdf").write_bytes(bytes(600_000))
    with pytest.raises(ff.FarfieldError, match="read whole"):
        Input(tmp_path / "a.pdf").data()


def test_xml_nesting_is_limited(tmp_path):
    with pytest.raises(ff.FarfieldError, match="100 levels"):
        read(tmp_path, "a.xml", "<a>" * 100_000)


def test_too_many_labels_are_refused_before_training():
    documents = [ff.Document("a", [ff.Span(0, 1, f"x{n}")]) for n in range(limits.LABELS + 1)]
    with pytest.raises(ff.FarfieldError, match="1,001 labels"):
        ff.train(documents)
