"""What the server keeps beside the corrections file. Only its owner can read any of it."""

import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from farfield.errors import FarfieldError
from farfield.formats.atomic import atomic
from farfield.server.errors import Refusal

_UPLOAD = re.compile(r"[0-9a-f]{16}\.upload")


def stamp_of(path: Path) -> tuple[int, ...]:
    """Return what changes whenever a file does. A file that is not there has ()."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def private(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` when the block ends well, and is its owner's alone."""
    try:
        with atomic(path) as file:
            if sys.platform != "win32":
                os.fchmod(file.fileno(), 0o600)
            yield file
    except Refusal:
        raise
    except FarfieldError as error:
        raise Refusal(507, f"not saved: {error} Mend that, and try again.") from error


@contextmanager
def claimed(corrections: Path, address: str) -> Iterator[None]:
    """Keep other servers off a corrections file, for as long as this process lives."""
    file = corrections.resolve()
    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise FarfieldError(f"cannot keep corrections in {corrections}. Name a file in a folder.")
    lock, note = (file.with_name(f".{file.name}.{suffix}") for suffix in ("lock", "server"))
    with ExitStack() as stack:
        # A server that cannot write here cannot overwrite anything, and can still parse.
        if os.access(file.parent, os.W_OK):
            try:
                stack.enter_context(FileLock(lock, timeout=0))
                note.write_text(f"the server at {address} (process {os.getpid()})", "utf-8")
            except Timeout:
                holder = note.read_text("utf-8") if note.exists() else "another server"
                raise FarfieldError(
                    f"{corrections} is in use by {holder}. Stop that one, or name another file "
                    "with --corrections."
                ) from None
            except OSError as error:
                raise FarfieldError(f"cannot lock {corrections}: {error.strerror}.") from error
            stack.callback(note.unlink, missing_ok=True)
        yield


class Folder:
    """`corrections.jsonl.files`: the PDFs and scans to draw, and the choice of models."""

    def __init__(self, corrections: Path) -> None:
        self.path = corrections.with_name(f"{corrections.name}.files")
        self._choices = self.path / "models.json"

    def upload(self, id: str) -> Path:
        """Return where a document's file is kept. An id is anyone's text, so it names no path."""
        digest = blake2b(id.encode(errors="replace"), digest_size=8).hexdigest()
        return self.path / f"{digest}.upload"

    def keep(self, id: str, content: bytes) -> None:
        self._write(self.upload(id), content)

    def discard(self, files: Iterable[Path]) -> None:
        for file in files:
            file.unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()

    def discard_all_but(self, ids: Collection[str]) -> None:
        """Delete the files of documents that were taken out of the corrections by hand."""
        with suppress(OSError):
            own = {file for file in self.path.iterdir() if _UPLOAD.fullmatch(file.name)}
            self.discard(own - set(map(self.upload, ids)))

    def choices(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._choices.read_bytes()))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError) as error:
            raise FarfieldError(f"cannot read {self._choices}. Mend or delete it.") from error

    def save_choices(self, choices: dict[str, Any]) -> None:
        self._write(self._choices, json.dumps(choices, indent=2).encode())

    def _write(self, path: Path, content: bytes) -> None:
        with suppress(OSError):  # Writing then says what is wrong.
            self.path.mkdir(0o700, exist_ok=True)
        with private(path) as file:
            file.write(content)
