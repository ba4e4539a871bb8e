"""Files with an entry a line: templates, gazetteers and word classes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from farfield.errors import FarfieldError
from farfield.formats.files import read_text


def read_list(path: Path, encoding: str | None = None) -> list[str]:
    """The lines, without blank ones and comments, which begin with "# "."""
    lines = [line.strip() for line in read_text(path, encoding).split("\n")]
    if not (entries := [line for line in lines if line and not line.startswith("# ")]):
        raise FarfieldError(f"{path} has no entries. Write one on each line.")
    return entries


def read_lexicons(
    paths: Iterable[Path], encoding: str | None = None
) -> dict[str, list[str] | Mapping[str, Sequence[str]]]:
    """Each file under its stem: word classes if lines are WORD<tab>CLASS..., else phrases."""
    lexicons: dict[str, list[str] | Mapping[str, Sequence[str]]] = {}
    for path in paths:
        name = re.sub(r"[^\w-]", "-", path.name.split(".")[0])
        if name in lexicons:
            raise FarfieldError(f"two lexicons are both called {name}. Rename one of the files.")
        entries = read_list(path, encoding)
        rows = [entry.split("\t") for entry in entries]
        if all(len(row) == 2 for row in rows):
            lexicons[name] = {word.strip(): value.strip() for word, value in rows}
        elif len(rows[0]) > 2 and all(len(row) == len(rows[0]) for row in rows):
            lexicons[name] = {word.strip(): classes for word, *classes in rows}
        elif any(len(row) > 1 for row in rows):
            raise FarfieldError(
                f"{path}: write either one phrase on each line, or a word and its classes, "
                "with tabs between them and as many on every line."
            )
        else:
            lexicons[name] = entries
    return lexicons
