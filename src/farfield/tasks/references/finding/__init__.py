"""From a file or pasted text to its references and notes, one string each.

document ─body_of─▶ its body ─segments.py, features/─▶ the finder ─entries.py─▶ entries, notes

The finder is a tagger of the task in recipe.py. It labels lines, with the labels of labels.py.
"""

import os
import re
from dataclasses import dataclass

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.lattice import rescored, tags_of
from farfield.decoding.decode import decode
from farfield.errors import FarfieldError
from farfield.formats.opening import read_document, typed_document
from farfield.layout.body import body_of
from farfield.layout.joining import Joiner
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.entries import (
    Entry,
    Labelled,
    Note,
    entries_of,
    entry_of,
    marked_notes,
    notes_of,
)
from farfield.tasks.references.finding.features import described, description

__all__ = ["Entry", "Found", "Note", "entry_of", "find", "labelled_lines"]

Source = str | bytes | os.PathLike[str]
Finder = str | os.PathLike[str] | Tagger


@dataclass(frozen=True, slots=True)
class Found:
    """What a document holds. Either list may be empty."""

    name: str  # of the source, for messages
    entries: list[Entry]
    notes: list[Note]
    headed: bool = False  # whether a heading announces a list


def read_source(source: Source, name: str | None, encoding: str | None) -> Document:
    """The document of a file, or of pasted text, which is what a string is."""
    if not isinstance(source, str):
        return read_document(source, name, encoding)
    if re.fullmatch(r"\S+\.(?:pdf|docx|txt)", source, re.I) and "://" not in source:
        raise FarfieldError(f"a string is read as pasted text. For a file, pass Path({source!r}).")
    return typed_document(source, name or "the text")


def find(
    source: Source, name: str | None = None, encoding: str | None = None, finder: Finder = "finder"
) -> Found:
    """The entries of a document's reference lists, and its footnotes and endnotes."""
    return find_in(read_source(source, name, encoding), finder)


def find_in(document: Document, finder: Finder = "finder", *, local: bool = False) -> Found:
    """The same for a document that is already read. `local` turns off style and re-entry."""
    body, marked = described(body_of(document)), list(marked_notes(document))
    if body.tokens is None:
        return Found(str(document.id), [], marked)
    found = _labelled(body, finder, local)
    joiner = Joiner(found.segments.texts)
    entries, notes = entries_of(found, joiner), [*notes_of(found, joiner), *marked]
    return Found(str(document.id), entries, notes, labels.LIST_HEADING in found.labels)


def labelled_lines(
    source: Source, name: str | None = None, encoding: str | None = None, finder: Finder = "finder"
) -> Document:
    """The document's body with its layout and a span for each line: ready to be corrected."""
    body = described(body_of(read_source(source, name, encoding)))
    if body.tokens is None:
        return body
    found = _labelled(body, finder, False)
    spans = [
        Span(*place, label, confidence=min(1.0, float(found.chances[label][at])))
        for at, (place, label) in enumerate(zip(found.segments.places, found.labels, strict=True))
    ]
    return Document(body.text, tuple(spans), body.id, layout=body.layout)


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
    assert document.tokens is not None
    segments = description(document, document.tokens)
    return Labelled(document, segments, [name_of[tag] for tag in path], chances)
