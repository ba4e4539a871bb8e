"""From the paths that a user gives to files. It imports little, so a command can begin with it."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from farfield.errors import FarfieldError

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"
# What operating systems, Word and brat leave beside the documents.
_LITTER = (".*", "~$*", "__MACOSX", "Thumbs.db", "desktop.ini", "*.conf")


def find_files(paths: PathLike | Iterable[PathLike]) -> tuple[list[PathLike], bool]:
    """Return the files given or in the folders given, and whether just one file was given."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    files = [file for path in given for file in _files(path)]
    return files, len(files) == 1 and not Path(given[0]).is_dir()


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
