"""From a file or pasted text to its references and notes, one string each.

source ─sources.py─▶ document ─segments.py, features.py─▶ the finder ─entries.py─▶ entries, notes

The finder is a tagger of the task in recipe.py. It labels lines, with the labels of labels.py.
"""

import os
from dataclasses import dataclass, replace

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.lattice import rescored, tags_of
from farfield.decoding.decode import decode
from farfield.errors import FarfieldError
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.entries import (
    Entry,
    Labelled,
    Note,
    entries_of,
    entry_of,
    notes_of,
    word_notes,
)
from farfield.tasks.references.finding.features import described
from farfield.tasks.references.finding.joining import Joiner
from farfield.tasks.references.finding.sources import Source, read_source

__all__ = ["Entry", "Found", "Note", "entry_of", "find", "find_references", "labelled_lines"]

Finder = str | os.PathLike[str] | Tagger


@dataclass(frozen=True, slots=True)
class Found:
    """What a document holds. Either list may be empty."""

    name: str  # of the source, for messages
    entries: list[Entry]
    notes: list[Note]
    headed: bool = False  # whether a heading announces a list


def find(
    source: Source, name: str | None = None, encoding: str | None = None, finder: Finder = "finder"
) -> Found:
    """The entries of a document's reference lists, and its footnotes and endnotes."""
    document, marked = read_source(source, name, encoding)
    found = find_in(document, finder)
    return replace(found, notes=[*found.notes, *word_notes(marked)])


def find_in(document: Document, finder: Finder = "finder", *, local: bool = False) -> Found:
    """The same for a document that is already read. `local` turns off style and re-entry."""
    if not document.text.strip():
        return Found(str(document.id), [], [])
    found = _labelled(described(document), finder, local)
    joiner = Joiner(found.segments.texts)
    entries, notes = entries_of(found, joiner), list(notes_of(found, joiner))
    return Found(str(document.id), entries, notes, labels.LIST_HEADING in found.labels)


def find_references(source: Source, name: str | None = None) -> list[Entry]:
    """The entries alone, of which there must be some."""
    found = find(source, name)
    if not found.entries:
        raise FarfieldError(
            f"{found.name}: found no reference section, and nothing else that looks like a list of "
            "references. If there is one, copy it into a text file of its own, under the "
            "heading References."
        )
    return found.entries


def labelled_lines(
    source: Source, name: str | None = None, encoding: str | None = None, finder: Finder = "finder"
) -> Document:
    """The document with a span for each line, and its layout in `meta`: ready to be corrected."""
    document = described(read_source(source, name, encoding)[0])
    if document.tokens is None:
        return document
    found = _labelled(document, finder, False)
    places = zip(document.tokens.starts.tolist(), document.tokens.ends.tolist(), strict=True)
    spans = [
        Span(start, end, label, confidence=min(1.0, float(found.chances[label][at])))
        for at, ((start, end), label) in enumerate(zip(places, found.labels, strict=True))
    ]
    meta = {} if found.segments.medium == "text" else {"layout": found.segments.as_json()}
    return Document(document.text, tuple(spans), document.id, meta=meta)


def _labelled(document: Document, finder: Finder, local: bool) -> Labelled:
    from farfield.tasks.loading import load

    tagger = finder if isinstance(finder, Tagger) else load(finder)
    if labels.REFERENCE not in tagger.labels or tagger.task != "finder":
        raise FarfieldError(
            f"this model does not find references: it is for the task {tagger.task}, with the "
            f"labels {', '.join(tagger.labels)}. Use `finder`, or a model trained with --task "
            f"finder on lines labelled {labels.REFERENCE}."
        )
    lattice = tagger.lattice(document, local=local)
    tags, sharpness = tags_of(lattice), tagger.sharpness
    names = np.array([*tags.labels, labels.BODY])[tags.label_ids]
    name_of = dict(zip(tags.names, names.tolist(), strict=True))
    path = decode(lattice, () if local else tagger.constraints, document=document).labels
    marginals = rescored(
        lattice, lattice.scores * sharpness, lattice.transitions * sharpness
    ).marginals()
    chances = {name: marginals[:, names == name].sum(axis=1) for name in set(names.tolist())}
    return Labelled(document.source, [name_of[tag] for tag in path], chances)
