import pytest
from support.files import marked, read

import farfield as ff

TEXT = "Hi 🎉\nDana\nMarsh won in Zeldam"


def pair(folder, text, standoff):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "annotation.conf").write_text("[entities]")
    return read(folder, "a.ann", standoff)


@pytest.mark.parametrize("saved", [TEXT, TEXT.replace("\n", "\r\n"), "\ufeff" + TEXT])
@pytest.mark.parametrize("counted", [TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("🎉", "..")])
def test_offsets_are_counted_as_the_quotations_show(tmp_path, saved, counted):
    dana, marsh, zeldam = map(counted.index, ("Dana", "Marsh", "Zeldam"))
    [document] = pair(
        tmp_path,
        saved,
        f"T2\tLOC {zeldam} {zeldam + 6}\tZeldam\nR1\tIn Arg1:T1 Arg2:T2\n#1\tNote T1\tsure\n"
        f"T1\tPER {dana} {dana + 4};{marsh} {marsh + 5}\tDana Marsh\n",
    )
    assert document.text == TEXT
    assert marked(document) == [("Dana\nMarsh", "PER"), ("Zeldam", "LOC")]
    assert [marked(each) for each in ff.read(tmp_path)] == [marked(document)]


def test_a_discontinuous_span_is_reported(tmp_path, caplog):
    [document] = pair(tmp_path, "left and right arm", "T1\tPart 0 4;15 18\tleft arm")
    assert marked(document) == [("left", "Part"), ("arm", "Part")]
    assert "discontinuous" in caplog.text


@pytest.mark.parametrize(
    ("standoff", "message"),
    [("T1\tPER 2 6\tDana", "line 1: the span says 'Dana'"), ("\nT1\tPER 0", "line 2: expected")],
)
def test_faults_are_reported_with_their_line(tmp_path, standoff, message):
    with pytest.raises(ff.FarfieldError, match=f"a.ann, {message}"):
        pair(tmp_path, "Dana won", standoff)
