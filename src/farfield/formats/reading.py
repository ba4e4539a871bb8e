"""Files and folders to a stream of documents."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import STANDARD_INPUT, Input, PathLike, log
from farfield.formats.registry import Format, format_named, format_of

# What operating systems, Word and brat leave beside the documents.
_LITTER = (".*", "~$*", "__MACOSX", "Thumbs.db", "desktop.ini", "*.conf")


def read(
    paths: PathLike | Iterable[PathLike],
    *,
    format: str | None = None,
    labels: bool = True,
    skip_bad: bool = False,
) -> Iterator[Document]:
    """The documents in files, folders or "-" (standard input), in order and one at a time.

    Each file's format is recognised unless `format` names it. With `labels=False` documents have
    no spans, and faults in the file's labels do not matter. With `skip_bad` a document that
    cannot be read is logged and left out, where otherwise it raises FarfieldError.
    """
    files, alone = find_files(paths)
    chosen = None if format is None else format_named(format)
    return _documents(files, alone, chosen, labels, skip_bad)


def find_files(paths: PathLike | Iterable[PathLike]) -> tuple[list[PathLike], bool]:
    """Return the files given or in the folders given, and whether just one file was given."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    files = [file for path in given for file in _files(path)]
    return files, len(files) == 1 and not Path(given[0]).is_dir()


def _documents(
    files: list[PathLike], alone: bool, chosen: Format | None, labels: bool, skip_bad: bool
) -> Iterator[Document]:
    for path in files:
        for found in _contents(path, alone, chosen, labels):
            if isinstance(found, Document):
                yield found
            elif skip_bad:
                log.warning("skipped %s", found)
            else:
                raise found


def _contents(
    path: PathLike, alone: bool, chosen: Format | None, labels: bool
) -> Iterator[Document | FarfieldError]:
    begun = False
    try:
        with closing(Input(path, alone=alone)) as file:
            for found in (chosen or format_of(file)).read(file, labels):
                begun = True
                yield found
    except FarfieldError as error:
        # One bad file among many can be skipped. The unknown remainder of a file cannot.
        if begun or alone:
            raise
        yield error


def _files(path: object) -> list[PathLike]:
    if not isinstance(path, str | os.PathLike):
        raise FarfieldError(f"expected the path of a file or folder, found {path!r:.80}.")
    if path == STANDARD_INPUT:
        return [path]
    try:
        if not Path(path).is_dir():
            Path(path).stat()
            return [path]
        found: list[PathLike] = list(_walk(Path(path)))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise FarfieldError(f"cannot read {path!s:.200}: {cause}.") from error
    if not found:
        raise FarfieldError(f"the folder {path} holds no files.")
    return found


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if any(map(path.match, _LITTER)):
            continue
        if path.is_dir():
            if not folder.resolve().is_relative_to(path.resolve()):
                yield from _walk(path)
        elif not (path.suffix == ".ann" and path.with_suffix(".txt").exists()):
            yield path
