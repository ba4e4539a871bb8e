"""Collects the paragraphs of HTML, ODT, RTF and LaTeX, as their readers come upon the text."""

import re
from dataclasses import replace
from itertools import count, groupby
from typing import Any

from farfield.core import limits
from farfield.core.document import Document
from farfield.formats.files import Needed
from farfield.formats.pasted_scans import Picture, without_scans
from farfield.layout.lines import Line, Piece

# A publisher's links after each reference. They are not part of it.
_SERVICES = (
    r"cross ?ref(?: full text)?|pub ?med(?: central| abstract)?|google scholar|scopus"
    r"|web of science®?|pmc free article|(?:free )?full[ -]text|green version|pubmed/ncbi|medline"
    r"|view (?:article|pdf|at publisher|in scopus)|mathscinet|publisher full text|worldcat"
)
_AS_LINK = re.compile(rf"(?i)[\s\[(]*(?:{_SERVICES}|article|cas|ads|math|doi|↩\W?|↑|\^)[\s\])]*")
_OWN_LABEL = re.compile(r"\s*(?:\[[^\]\s]{1,12}\]|\(\d{1,4}\)|\d{1,4}[.)]\s)")
# In the order in which they follow one another in a document, as they do for DOCX.
_ROLES = {"": 1, "sidebar": 1, "endnote": 2, "footnote": 3, "margin": 4}
_COST_OF_PIECE = 2  # in characters, so that a file of nothing but markup has a limit too


def without_lookup_links(pieces: list[Piece]) -> list[Piece]:
    """Return a line's pieces without links such as "[CrossRef]" and "Google Scholar"."""
    kept = [x for x in pieces if not (x.link and _AS_LINK.fullmatch(x.text) and _ends(x, pieces))]
    if len(kept) < len(pieces):
        while kept and not (kept[-1].mark or kept[-1].text.strip(" \n[]()|•")):
            kept.pop()
        if kept:
            kept[-1] = kept[-1]._replace(text=kept[-1].text.rstrip(" \n[|"))
    return kept


def _ends(piece: Piece, pieces: list[Piece]) -> bool:
    """Whether the link is among the line's last, or is a mere arrow. In prose it is a word."""
    if not any(map(str.isalpha, piece.text)):
        return True
    for other in reversed(pieces[-30:]):
        if other is piece:
            return True
        if not other.link and any(map(str.isalnum, other.text)):
            break
    return False


def labelled(label: str, pieces: list[Piece]) -> list[Piece]:
    """Return an item of a list behind its number or bullet, unless it has a number of its own."""
    if not label or _OWN_LABEL.match("".join(piece.text for piece in pieces[:8])):
        return pieces
    return [Piece(f"{label} ", pieces[0].size), *pieces]


class Flow:
    """The lines so far. `place` says what the next has besides its text, and `label` its number."""

    def __init__(self, name: str) -> None:
        self.place, self.label = Line(), ""
        self._name, self._size, self._continues = name, 0, False
        self._pieces: list[Piece] = []
        self._lines: list[Line] = []
        self._marks = count(1)

    @property
    def is_empty(self) -> bool:
        """Whether the current line has no text yet."""
        return not self._pieces

    def ends_with(self, line: re.Pattern[str]) -> bool:
        """Return whether the last finished line is all of this pattern."""
        return any(line.fullmatch(last.text) for last in self._lines[-1:])

    def add(self, text: str, look: Piece) -> None:
        if not text or (not self._pieces and text.isspace()):
            return
        self._size += len(text) + _COST_OF_PIECE
        if self._size > limits.DOCUMENT_CHARACTERS:
            limits.check_size(self._size, self._name)
        self._pieces.append(Piece(text, *look[1:]))

    def add_mark(self, mark: int) -> None:
        """Put here the mark of the note whose lines have this `mark`."""
        self._pieces.append(Piece("", mark=mark))

    def add_picture(self, data: bytes) -> None:
        if not self.place.role:
            self._lines.append(Picture(data=data))

    def break_line(self) -> None:
        """End the line. Two breaks in a row end the paragraph."""
        pieces, self._pieces = without_lookup_links(_merged(self._pieces)), []
        filled = any(piece.text.strip() for piece in pieces)
        if filled:
            pieces, self.label = labelled(self.label, pieces), ""
            self._lines.append(replace(self.place, pieces=pieces, continues=self._continues))
        self._continues = filled

    def end_paragraph(self) -> None:
        if self._pieces:
            self.break_line()
        self._continues = False

    def move(self, **changes: Any) -> None:
        """End the paragraph, and put those that follow in another place."""
        self.end_paragraph()
        self.place = replace(self.place, **changes)

    def suspend(self, place: Line) -> tuple[Any, ...]:
        """Leave the paragraph unfinished while a note is read. `resume` takes what this returns."""
        if place.role in ("footnote", "endnote") and self._pieces:
            place = replace(place, mark=next(self._marks))
            self.add_mark(place.mark)
        state = self.place, self.label, self._pieces, self._continues
        self.place, self.label, self._pieces, self._continues = place, "", [], False
        return state

    def resume(self, state: tuple[Any, ...]) -> None:
        self.end_paragraph()
        self.place, self.label, self._pieces, self._continues = state

    def document(self, needed: Needed | None = None) -> Document:
        """Return the document, with the notes after the body. Headers stay before it."""
        self.end_paragraph()
        body = next((at for at, line in enumerate(self._lines) if line.role != "margin"), 0)
        rest = sorted(self._lines[body:], key=lambda line: _ROLES[line.role])
        return without_scans([*self._lines[:body], *rest], self._name, needed)


def _merged(pieces: list[Piece]) -> list[Piece]:
    groups = groupby(pieces, lambda piece: piece[1:])
    return [Piece("".join(piece.text for piece in group), *look) for look, group in groups]
