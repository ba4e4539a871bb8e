import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from farfield import FarfieldError
from farfield.formats import atomic


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes and syncs no folder")
def test_the_file_is_synced_and_then_its_folder(tmp_path, monkeypatch):
    target, synced = tmp_path / "out.txt", []
    target.write_text("old")
    target.chmod(0o640)

    def fsync(descriptor):
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), target.read_text()))

    monkeypatch.setattr(os, "fsync", fsync)
    atomic.save(["new"], target)
    assert synced == [(False, "old"), (True, "new")]
    assert list(tmp_path.iterdir()) == [target] and target.stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files without names")
def test_a_killed_process_leaves_nothing(tmp_path):
    program = f"""
import os
from {atomic.__name__} import atomic
with atomic("out.txt") as file:
    file.write(bytes(100_000))
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 9
    assert not list(tmp_path.iterdir())


def test_elsewhere_the_next_writer_removes_an_old_draft(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    old, running = tmp_path / ".a[1].txt.0123abcd.part", tmp_path / ".a[1].txt.4567abcd.part"
    old.touch()
    running.touch()
    os.utime(old, (0, 0))
    atomic.save(["new"], tmp_path / "a[1].txt")
    assert set(tmp_path.iterdir()) == {running, tmp_path / "a[1].txt"}


@pytest.mark.parametrize("refusals", [2, 99])
def test_windows_waits_for_an_open_file_and_never_loses_the_result(tmp_path, monkeypatch, refusals):
    target, tries, replace = tmp_path / "out.csv", iter(range(99)), Path.replace
    target.write_text("old")

    def refusing(draft, to):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, to)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(atomic.time, "sleep", lambda seconds: None)
    if refusals == 2:
        atomic.save(["new"], target)
        assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]
    else:
        with pytest.raises(FarfieldError, match=r"open in another program.* is in .*\.out\.csv"):
            atomic.save(["new"], target)
        assert [file.read_text() for file in sorted(tmp_path.glob("*.csv"))] == ["new", "old"]
