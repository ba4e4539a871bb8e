"""The files that a LaTeX paper names and does not have: whether the job needs them, and why not."""

import re
from dataclasses import replace

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Needed

_OUTSIDE = re.compile(r"(?:\./)*\.\./|[/~]|[A-Za-z]:")


def missing_file(paper: str, name: str) -> FarfieldError:
    return _refusal(f"{paper} includes", name, "that file")


def missing_list(paper: str, database: str) -> FarfieldError:
    """`database` is "" if the paper leaves it to its class to name one."""
    name = database and database.removesuffix(".bib") + ".bib"
    return _refusal(f"{paper} takes its references from", name, "the .bbl or the .bib")


def _refusal(opening: str, name: str, wanted: str) -> FarfieldError:
    if _OUTSIDE.match(name):
        return FarfieldError(
            f"{opening} {name[:80]!r}, which is outside its folder. Nothing is read there, so that "
            f"a stranger's paper cannot quote your other files. Copy {wanted} into the folder and "
            "change the path, or give the PDF."
        )
    return FarfieldError(
        f"{opening} {repr(name[:80]) if name else 'another file'}, which is not with it. Give the "
        f"path of the main file, with {wanted} in its folder or below, or give the PDF."
    )


def needs_only_its_list(document: Document, needed: Needed | None) -> bool:
    """Return whether the job can do without text that is known to be no part of the list."""
    if needed is None or document.layout is None:
        return False
    # A job is asked about pages. The lost text is the first, and one line parts it from the rest.
    lines = document.layout.lines.copy()
    lines["page"][:1], lines["page"][1:] = 2, 3
    return not needed(replace(document, layout=replace(document.layout, lines=lines)), [1])
