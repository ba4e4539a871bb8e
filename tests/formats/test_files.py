import errno
import gzip
import io
import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.files import read

import farfield as ff
from farfield.formats import files
from farfield.formats.atomic import atomic

TEXT = "Zoë paid 5 € at the “Café”.\nŒuvre\xa0two\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline, pack):
    [document] = read(tmp_path, "a b.txt", pack(TEXT.replace("\n", newline).encode(encoding)))
    assert (document.text, document.id) == (TEXT, "a b.txt")


@settings(max_examples=25)
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=9)),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
)
def test_no_character_is_lost_where_a_block_ends(tmp_path, monkeypatch, pieces, encoding):
    monkeypatch.setattr(files, "_BLOCK", 16)
    text = "  ".join(["", *pieces])
    bom = "\ufeff" * (encoding == "utf-16-be")
    (tmp_path / "x").write_bytes((bom + text.replace("\n", "\r\n")).encode(encoding))
    assert files.read_text(tmp_path / "x") == text


def test_another_encoding_must_be_named(tmp_path):
    text = "plain words\n" * 50_000 + "café\n"
    with pytest.raises(ff.FarfieldError, match=r"line 50001: this is not UTF-8.*--encoding cp1252"):
        read(tmp_path, "x", text.encode("cp1252"), format="text")
    assert read(tmp_path, "x", text.encode("cp1252"), encoding="cp1252")[0].text == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (("é\n" * 200_000).encode() + "café\n".encode("cp1252"), "line 200001: this is not UTF-8"),
        ("no mark".encode("utf-16-le"), "is not text"),
        (b"GIF89a\x0d\0\0\0\x8d", "is a photo or picture"),
        (gzip.compress(b"some words")[:-9], "damaged or cut short"),
    ],
    ids=["mixed", "utf-16", "image", "gzip"],
)
def test_what_is_not_text_is_refused(tmp_path, content, message):
    with pytest.raises(ff.FarfieldError, match=message):
        read(tmp_path, "x.txt", content)


def test_standard_input_may_be_packed(monkeypatch):
    packed = gzip.compress(b'{"id": 7, "text": "one"}\n')
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert list(ff.read("-")) == [ff.Document("one", id=7)]


def test_a_folder_is_read_in_order_without_its_litter(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.txt", "a.txt", "sub/c.txt", ".DS_Store", "~$a.docx"):
        (tmp_path / name).write_text(name)
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert [document.text for document in ff.read(tmp_path)] == ["a.txt", "b.txt", "sub/c.txt"]


def test_a_bad_file_in_a_folder_can_be_skipped(tmp_path, caplog):
    (tmp_path / "a.png").write_bytes(b"\0\1")
    (tmp_path / "b.txt").write_text("fine")
    assert [document.text for document in ff.read(tmp_path, skip_bad=True)] == ["fine"]
    assert "a.png" in caplog.text


def test_wrong_arguments_fail_before_anything_is_read(tmp_path):
    with pytest.raises(ff.FarfieldError, match="No such file"):
        ff.read(tmp_path / "missing")
    with pytest.raises(ff.FarfieldError, match="holds no files"):
        ff.read(tmp_path)
    with pytest.raises(ff.FarfieldError, match="expected the path"):
        ff.read(None)
    with pytest.raises(ff.FarfieldError, match="Did you mean 'conll'"):
        ff.read(__file__, format="conl")


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "full"), ff.FarfieldError)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, fault, raised):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(raised), atomic(path) as file:
        file.write(b"half")
        raise fault
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_replaced_file_keeps_its_link_and_its_mode(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    with atomic(link) as file:
        file.write(b"new")
    assert link.is_symlink() and real.read_text() == "new"
    assert real.stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    end = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with atomic(pipe) as file:
        file.write(b"through")
    assert os.read(end, 99) == b"through" and pipe.is_fifo()
    os.close(end)
