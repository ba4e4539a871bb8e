"""Files that appear whole or not at all."""

import gzip
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from farfield.errors import FarfieldError


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` when the block ends well, and vanishes otherwise."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe must be written to, not replaced.
            with Path(path).open("wb") as file:
                yield file
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FarfieldError(f"cannot write {path}: {error.strerror or error}.") from error


def save(pieces: Iterable[str], path: str | os.PathLike[str]) -> None:
    """Write text atomically, packed if the name ends in .gz."""
    with atomic(path) as file:
        packed = str(path).lower().endswith(".gz")
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if packed else nullcontext(file) as stream:
            stream.writelines(map(encoded, pieces))


def encoded(text: str) -> bytes:
    """UTF-8. Half of a surrogate pair, which JSON can hold, goes back to its JSON escape."""
    return text.encode("utf-8", "backslashreplace")


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, and not after the long work whose result is to go there."""
    target = Path(path)
    if target.is_dir():
        raise FarfieldError(f"cannot write {path}: it is a folder. Name a file.")
    if not target.parent.is_dir():
        raise FarfieldError(f"cannot write {path}: the folder {target.parent} does not exist.")
    if not os.access(target.parent, os.W_OK) and not os.access(target, os.W_OK):
        raise FarfieldError(f"cannot write {path}: Permission denied.")
