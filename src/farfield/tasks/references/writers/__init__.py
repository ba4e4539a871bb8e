"""CSL-JSON items as text. Each module here is one format, and whatever a value holds stays text."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol

from farfield.formats.outputs import OutputFormat, OutputFormats
from farfield.tasks.references.writers._checks import checked


class Writer(OutputFormat, Protocol):
    """A module of this package."""

    def write(self, items: Iterable[Mapping[str, Any]]) -> Iterator[str]:
        """Yield the file piece by piece, holding one item at a time. The items are checked."""


def _writers() -> list[Writer]:
    from farfield.tasks.references.writers import (
        bibtex,
        crossref,
        csl,
        csv,
        graphml,
        html,
        jats,
        ris,
        tei,
        zotero,
    )

    return [csl, bibtex, crossref, csv, jats, ris, tei, zotero, graphml, html]


# These show who cites whom, and hold all the items at once.
GRAPHS = ("graphml", "html")
WRITERS = OutputFormats(
    ("csl", "bibtex", "crossref", "csv", "jats", "ris", "tei", "zotero", *GRAPHS), _writers
)


def format_references(items: Iterable[Mapping[str, Any]], to: str = "csl") -> str:
    """Return CSL-JSON items as the text of one file.

    Args:
        items: What `parse_references` returns, or CSL-JSON items from elsewhere.
        to: "csl", "zotero" (CSL-JSON as Zotero imports it), "bibtex", "ris", "csv",
            "tei" (as GROBID writes it), "jats" (a `ref-list`) or "crossref" (a `citation_list`).
            "graphml" and "html" show who cites whom in a merged library.

    Raises:
        FarfieldError: An item has no type, or one of its values has the wrong shape.

    >>> item = {"id": "tam2004", "type": "book", "title": "Locks & weirs"}
    >>> print(ff.format_references([item], "bibtex"), end="")
    @book{tam2004,
      title = {{Locks \\& weirs}},
    }
    """
    return "".join(WRITERS[to].write(checked(items)))
