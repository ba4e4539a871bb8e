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
    finder: "str | os.PathLike[str] | Tagger" = "finder",
    note_model: "str | os.PathLike[str] | Tagger" = "notes",
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """Return the works that a document cites, as CSL-JSON items.

    A document with a reference list gives that list. One without gives the works that its
    footnotes or endnotes cite, each once, with the numbers of those notes in `custom.notes`. A
    library in BibTeX, RIS or CSL-JSON gives its entries.

    Args:
        source: Pasted text (a str), a file (a Path) or a file's content (bytes); a file is a PDF,
            a DOCX or plain text. Or a list of strings, each one reference: then there is exactly
            one item for each string, in order, empty ones too.
        model: The tagger that labels each reference's fields: a name, a path or a Tagger.
        local: Read each reference without regard to the style of the others.
        name: What messages call the source.
        notes: After the list, add the works that only the notes cite.
        finder: The tagger that finds a document's lists and notes, and cuts them up.
        note_model: The tagger that finds the citations in a note.
        encoding: That of a plain text file, such as "cp1251", if it is not UTF-8.

    >>> items = ff.parse_references(["Okoro N. Tolls and tides. J Transp Mem. 2016;31:512-27.", ""])
    >>> items[0]["title"], items[1]["custom"]["source"]
    ('Tolls and tides', '')
    """
    from farfield.formats.files import Input
    from farfield.tasks.references.finding import find
    from farfield.tasks.references.items import parse_entries
    from farfield.tasks.references.library.readers import read_library
    from farfield.tasks.references.notes.works import with_cited_works

    def parse(entries: list["Entry"]) -> list[dict[str, Any]]:
        return parse_entries(entries, _tagger(model, "references"), local=local)

    if not isinstance(source, str | bytes | os.PathLike):
        return parse(_given_entries(source, name or "the list"))
    if isinstance(source, os.PathLike):
        file = Input(source)
        source, name = file.data(), name or file.name
    if library := read_library(source, name or "the text", encoding):
        return library
    found = find(source, name, encoding, finder)
    items = parse(found.entries) if found.entries else []
    if found.notes and (notes or not items or not found.headed):
        cited = with_cited_works(items, found.notes, _tagger(note_model, "notes"), parse)
        # A few lines with no heading do not make a paper that cites in its notes one with a list.
        items = cited if notes or len(cited) > 2 * len(items) else items
    if not items:
        in_notes = ", and its notes cite no work in full" if found.notes else ""
        raise FarfieldError(
            f"{found.name}: found no reference section, and nothing else that looks like a list of "
            f"references{in_notes}. If there is one, copy it into a text file of its own, under "
            "the heading References."
        )
    return items


def _tagger(model: "str | os.PathLike[str] | Tagger", task: str) -> "Tagger":
    from farfield.tagger.tagger import Tagger
    from farfield.tasks.loading import load

    tagger = model if isinstance(model, Tagger) else load(model)
    # Both tasks label authors and titles, so the labels alone cannot tell their models apart.
    if not {"author", "title"} & {*tagger.labels} or (tagger.task == "notes") != (task == "notes"):
        raise FarfieldError(
            f"this model does not label {task}: its labels are {', '.join(tagger.labels)}. "
            f"Use `{task}`, or a model trained with --task {task}."
        )
    return tagger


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
