"""Libraries that users have, as CSL-JSON items: BibTeX, RIS and CSL-JSON.

Each item has the user's key in `custom.key`. One from BibTeX or RIS has its entry as it was written
in `custom.entry`, from which `entries` writes back what no CSL variable holds.
"""

import re
from importlib import import_module
from typing import Any

from farfield.formats.files import Input, suffix_of

_SUFFIXES = {".bib": "bibtex", ".bibtex": "bibtex", ".ris": "ris", ".json": "csl"}
# A paper may quote such a file, so under another name it has to begin like one.
_OPENINGS = {
    "bibtex": re.compile(r"(?>\s|%.*\n)*+@[A-Za-z]+\s*(?:\{|\([^\s,()]+,)"),
    "ris": re.compile(r"(?>\s|[\w -]{1,20}:.*\n)*+TY\s{0,2}-\s"),
    "csl": re.compile(r'\s*+\[?\s*+\{\s*+"'),
}
_WORDS_WITH_BOXES = re.compile(r'"(?:words|tokens|bboxes)"\s*:\s*\[')
_OPENING = 20_000


def read_library(
    data: bytes | str, name: str, encoding: str | None = None
) -> list[dict[str, Any]] | None:
    """Return the items of a library, or None if this is some other kind of file."""
    if isinstance(data, str):
        data = re.sub(r"\r\n?", "\n", data.removeprefix("\ufeff"))
    opening = data[:_OPENING]
    if isinstance(opening, bytes):
        # The signs are in ASCII. This keeps them whatever the encoding, and drops a BOM.
        opening = opening.decode("ascii", "ignore").replace("\0", "").replace("\r", "\n")
    found = next((kind for kind, sign in _OPENINGS.items() if sign.match(opening)), None)
    kind = found or _SUFFIXES.get(suffix_of(name))
    if kind is None or (kind == "csl" and _WORDS_WITH_BOXES.search(opening)):
        return None
    if isinstance(data, bytes):
        data = "".join(Input(name, encoding=encoding, content=data).blocks())
    items: list[dict[str, Any]] = import_module(f"{__name__}.{kind}").read(data, name)
    return items
