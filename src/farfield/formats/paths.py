"""From the paths that a user gives to files. It imports little, so a command can begin with it."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from farfield.errors import FarfieldError

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"
# What operating systems, Word and brat leave beside the documents.
_LITTER = (".*", "~$*", "__MACOSX", "Thumbs.db", "desktop.ini", "*.conf")
LATEX_SUFFIXES = (".tex", ".ltx")

log = logging.getLogger("farfield")


def find_files(
    paths: PathLike | Iterable[PathLike], encoding: str | None = None, *, projects: bool = True
) -> tuple[list[PathLike], bool]:
    """Return the files given or in the folders given, and whether just one file was given.

    With `projects`, a LaTeX paper in a folder is its main file alone.
    """
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    files = [file for path in given for file in _files(path, encoding, projects)]
    return files, len(files) == 1 and not Path(given[0]).is_dir()


def _files(path: object, encoding: str | None, projects: bool) -> list[PathLike]:
    if not isinstance(path, str | os.PathLike):
        raise FarfieldError(f"expected the path of a file or folder, found {path!r:.80}.")
    if path == STANDARD_INPUT:
        return [path]
    try:
        if not Path(path).is_dir():
            Path(path).stat()
            return [path]
        found = list(_walk(Path(path)))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise FarfieldError(f"cannot read {path!s:.200}: {cause}.") from error
    if not found:
        raise FarfieldError(f"the folder {path} holds no files.")
    if projects and any(x.name.lower().removesuffix(".gz").endswith(LATEX_SUFFIXES) for x in found):
        from farfield.formats.latex.projects import without_parts

        kept = without_parts(found, encoding) or found
        if parts := sorted(str(file.relative_to(path)) for file in set(found).difference(kept)):
            log.info(f"{path}: parts of a LaTeX paper are not read alone: {', '.join(parts):.300}")
        found = kept
    return [*found]


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if any(map(path.match, _LITTER)):
            continue
        if path.is_dir():
            if not folder.resolve().is_relative_to(path.resolve()):
                yield from _walk(path)
        elif not (path.suffix == ".ann" and path.with_suffix(".txt").exists()):
            yield path
