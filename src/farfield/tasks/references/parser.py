"""From a list, a paper or single references to CSL-JSON items."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from farfield.errors import FarfieldError

if TYPE_CHECKING:
    from farfield.tagger.tagger import Tagger
    from farfield.tasks.references.finding import Entry


def parse_references(
    source: str | bytes | os.PathLike[str] | Iterable[str],
    *,
    model: "str | os.PathLike[str] | Tagger" = "references",
    local: bool = False,
    name: str | None = None,
    notes: bool = False,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Return the works that a document cites, as CSL-JSON items.

    A document with a reference list gives that list. One without gives the works that its
    footnotes or endnotes cite, each once, with the numbers of those notes in `custom.notes`.

    Args:
        source: Pasted text (a str), a file (a Path) or a file's content (bytes); a file is a PDF,
            a DOCX or plain text. Or a list of strings, each one reference: then there is exactly
            one item for each string, in order, empty ones too.
        model: The tagger that labels each reference's fields: a name, a path or a Tagger.
        local: Read each reference without regard to the style of the others.
        name: What messages call the source.
        notes: After the list, add the works that only the notes cite.
        encoding: That of a plain text file, such as "cp1251", if it is not UTF-8.

    >>> items = ff.parse_references(["Okoro N. Tolls and tides. J Transp Mem. 2016;31:512-27.", ""])
    >>> items[0]["title"], items[1]["custom"]["source"]
    ('Tolls and tides', '')
    """
    from farfield.tagger.tagger import Tagger
    from farfield.tasks.loading import load
    from farfield.tasks.references.finding import find_references
    from farfield.tasks.references.items import parse_entries

    if isinstance(source, str | bytes | os.PathLike):
        entries = find_references(source, name)
    else:
        entries = _given_entries(source, name or "the list")
    tagger = model if isinstance(model, Tagger) else load(model)
    if not {"author", "title"} & set(tagger.labels):
        raise FarfieldError(
            f"this model does not label references: its labels are {', '.join(tagger.labels)}. "
            "Use `references`, or a model trained with --task references."
        )
    return parse_entries(entries, tagger, local=local)


def _given_entries(strings: Iterable[str], name: str) -> list["Entry"]:
    from farfield.tasks.references.finding import entry_of

    if isinstance(strings, Mapping | bytearray) or not isinstance(strings, Iterable):
        raise FarfieldError(
            f"expected text, bytes, a Path or a list of strings, not {type(strings).__name__}."
        )
    entries = []
    for row, string in enumerate(strings):
        if not isinstance(string, str):
            way_out = (
                "Pass each file in a call of its own."
                if isinstance(string, bytes | os.PathLike)
                else 'Give "" for a missing value; in pandas, use fillna("").'
            )
            raise FarfieldError(
                f"{name}, index {row}: expected a reference as a string, found {string!r:.60}. "
                + way_out
            )
        entries.append(entry_of(string))
    return entries
