"""From a file or pasted text to its references, one string each.

rows.py gives the three kinds of source one shape, sections.py picks the rows of the reference
lists, starts.py says where each reference begins, and joining.py makes one line of it.
"""

import os
import re
from dataclasses import dataclass
from itertools import pairwise

from farfield.errors import FarfieldError
from farfield.formats.layout import Ranges
from farfield.tasks.references.finding.blocks import leading, without_tail
from farfield.tasks.references.finding.joining import Joiner
from farfield.tasks.references.finding.rows import read_rows
from farfield.tasks.references.finding.sections import sections
from farfield.tasks.references.finding.starts import starts

# What publishers and databases print after a reference, for the reader to click on.
_BUTTON = (
    r"Cross ?[Rr]ef(?: Full Text)?|PubMed(?: Central| Abstract)?|Google Scholar|Medline|ADS|CAS"
    r"|(?:Publisher|Free) Full Text|PMC free article|View Article|Web of Science®?|Green Version"
    r"|Reference Source|Ref list|INSPIRE|SPIRES|NASA ADS"
)
_BUTTONS = re.compile(
    rf" ?\[(?:{_BUTTON})\]|(?<=[\d.)]) (?!ADS|CAS)(?:{_BUTTON})(?:[ |]+(?:{_BUTTON})){{0,6}}$"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """One reference: as it stands in the list, and as the tagger is to see it."""

    source: str
    text: str
    label: str = ""  # "12" of "[12]"
    page: int = 0  # where it begins, from 1; 0 if the source has no pages
    italics: Ranges = ()  # of `text`
    bolds: Ranges = ()
    confidence: float = 1.0  # the chance that it is a reference, and begins and ends where it does


@dataclass(frozen=True, slots=True)
class Note:
    """A footnote or an endnote."""

    number: str  # as printed
    text: str  # without the number
    italics: Ranges = ()
    page: int = 0


@dataclass(frozen=True, slots=True)
class Found:
    """What a document holds. Either list may be empty."""

    name: str  # of the source, for messages
    entries: list[Entry]
    notes: list[Note]


def find(source: str | bytes | os.PathLike[str], name: str | None = None) -> Found:
    rows, name, printed = read_rows(source, name)
    joiner = Joiner([row.text for row in rows])
    entries = []
    for section in sections(rows, printed=printed):
        found, usual = starts(section), leading(section)
        for (first, label), (end, _) in pairwise([*found.items(), (len(section), "")]):
            own = without_tail(section[first:end], usual) if printed else section[first:end]
            whole = joiner.join([row.text for row in own])
            text = _BUTTONS.sub("", whole.removeprefix(label)).strip()
            if any(map(str.isalnum, text)):
                entries.append(Entry(whole, text, re.sub(r"^\W+|[^\w+]+$", "", label)))
    return Found(name, entries, [])


def find_references(source: str | bytes | os.PathLike[str], name: str | None = None) -> list[Entry]:
    found = find(source, name)
    if not found.entries:
        raise FarfieldError(
            f"{found.name}: found no reference section, and nothing else that looks like a list of "
            "references. If there is one, copy it into a text file of its own, under the "
            "heading References."
        )
    return found.entries
