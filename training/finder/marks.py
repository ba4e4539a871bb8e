"""The marks that carry styles and true labels through a generated text.

A text opens and closes each style with one character. Another kind of character says that a line
of some label begins there, even in the middle of a printed line.
"""

import re
from typing import NamedTuple

ITALIC, BOLD, RAISED, SMALL = "\x01", "\x02", "\x03", "\x04"
OPENS = {"reference": "\x05", "reference-part": "\x06", "note": "\x07", "list-heading": "\x08"}
CONTINUED = {
    "reference": "reference-continued",
    "reference-part": "reference-continued",
    "note": "note-continued",
}
_LABELS = {mark: label for label, mark in OPENS.items()}
_MARK = re.compile("[\x01-\x08]")
_ATOM = re.compile("[\x01-\x08]|[ \t]+|[\u3000-\u9fff\uff00-\uffef]|[^\x01-\x08 \t\u3000-\u9fff]+")

# For one printed line: how many visible characters precede each label, and the label.
Truth = list[tuple[int, str]]


class Atom(NamedTuple):
    """A word, or as much of one as is in one style."""

    text: str
    styles: frozenset[str] = frozenset()
    space: str = ""  # before it
    opens: str = ""  # the label that begins with it


def marked(text: str, style: str) -> str:
    return f"{style}{text}{style}" if text and style else text


def plain(text: str) -> str:
    return _MARK.sub("", text)


def atoms(text: str) -> list[Atom]:
    found, styles, space, opens = [], frozenset(), "", ""
    for part in _ATOM.findall(text):
        if part in _LABELS:
            opens = _LABELS[part]
        elif part in (ITALIC, BOLD, RAISED, SMALL):
            styles ^= {part}
        elif part.isspace():
            space = part[0]
        else:
            found.append(Atom(part, styles, space, opens))
            space = opens = ""
    return found


def truths(lines: list[list[Atom]], label: str) -> list[Truth]:
    """The truth of each line of one paragraph, which begins with this label."""
    found = []
    for line in lines:
        truth, count = [], 0
        for atom in line:
            if atom.opens or not truth:
                truth.append((count, atom.opens or label))
                label = CONTINUED.get(truth[-1][1], truth[-1][1])
            count += len(atom.text)
        found.append(truth)
    return found


def spelled(line: list[Atom]) -> str:
    return "".join(atom.space + atom.text for atom in line).lstrip()
