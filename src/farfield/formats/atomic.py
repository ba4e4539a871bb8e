"""Files that appear whole or not at all."""

import glob
import gzip
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from farfield.errors import FarfieldError

_OPEN_FILES = Path("/proc/self/fd")
_ABANDONED_AFTER = 24 * 3600  # seconds
_PAUSES = (0.05, 0.1, 0.2, 0.5, 1.0)  # seconds


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` when the block ends well, and vanishes otherwise."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe must be written to, not replaced.
            with Path(path).open("wb") as file:
                yield file
            return
        _refuse_protected(path)
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
        try:
            with _new_file(draft) as file:
                if target.exists():
                    _copy_mode(target, file)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(target.parent)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FarfieldError(f"cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _new_file(path: Path) -> Iterator[BinaryIO]:
    """On Linux the file gets its name only when it is complete, so a killed process leaves none."""
    descriptor = None
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):  # Not every file system has files without names.
            descriptor = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    if descriptor is None:
        _remove_abandoned(path)
        with path.open("xb") as file:
            yield file
        return
    with os.fdopen(descriptor, "wb") as file:
        yield file
        # Python follows the link in /proc only if it is given a descriptor for a folder.
        folder = os.open(_OPEN_FILES, os.O_RDONLY)
        try:
            os.link(str(descriptor), path, src_dir_fd=folder)
        finally:
            os.close(folder)


def _remove_abandoned(draft: Path) -> None:
    """Remove what killed processes left of the same file."""
    stem = draft.name.rsplit(".", 2)[0]
    for other in draft.parent.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            # Windows refuses to remove a file that is still being written. Elsewhere its age tells.
            if sys.platform == "win32" or time.time() - other.stat().st_mtime > _ABANDONED_AFTER:
                other.unlink()


def _copy_mode(target: Path, file: BinaryIO) -> None:
    if sys.platform != "win32":
        os.fchmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))


def _replace(draft: Path, target: Path) -> None:
    """Windows replaces no file that is open, and virus scanners open each new file for a moment."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    try:
        draft.replace(target)
    except PermissionError as error:
        if sys.platform != "win32":
            raise
        # The result may have taken hours, so it is kept.
        kept = draft.rename(target.with_name(f"new{draft.suffixes[-2]}.{target.name}"))
        raise FarfieldError(
            f"cannot replace {target}: it is open in another program, or read-only. "
            f"The result is in {kept}."
        ) from error


def _sync_folder(folder: Path) -> None:
    """Make the new name outlast a power cut. Windows and some file systems cannot sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def save(pieces: Iterable[str | bytes], path: str | os.PathLike[str]) -> None:
    """Write text atomically, packed if the name ends in .gz."""
    with atomic(path) as file:
        packed = str(path).lower().endswith(".gz")
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if packed else nullcontext(file) as stream:
            stream.writelines(map(encoded, pieces))


def encoded(text: str | bytes) -> bytes:
    """UTF-8. Half of a surrogate pair, which JSON can hold, goes back to its JSON escape."""
    return text if isinstance(text, bytes) else text.encode("utf-8", "backslashreplace")


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, and not after the long work whose result is to go there."""
    target = Path(path)
    if target.is_dir():
        raise FarfieldError(f"cannot write {path}: it is a folder. Name a file.")
    if not target.parent.is_dir():
        raise FarfieldError(f"cannot write {path}: the folder {target.parent} does not exist.")
    if not os.access(target.parent, os.W_OK) and not os.access(target, os.W_OK):
        raise FarfieldError(f"cannot write {path}: Permission denied.")
    _refuse_protected(path)


def _refuse_protected(path: str | os.PathLike[str]) -> None:
    """Replacing a file takes only the right to write its folder, so the system would allow it."""
    target = Path(path)
    # The superuser has access to everything, but can mark a file as read-only too.
    if target.is_file() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise FarfieldError(f"cannot write {path}: it is read-only. Write to another place.")
