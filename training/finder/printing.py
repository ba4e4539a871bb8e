"""Typeset a plan as a PDF, and read it back with the truth of each line."""

import io
import random
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from farfield import Document
from farfield.formats.pdf import read_pdf
from farfield.layout.body import body_of
from farfield.layout.measures import lines_of

from .marks import BOLD, ITALIC, RAISED, SMALL, Atom, Truth, atoms, truths
from .plans import Paragraph, Planner
from .wrapping import wrapped

# Regular, italic, bold, and both.
_FAMILIES = {
    "times": ("Times-Roman", "Times-Italic", "Times-Bold", "Times-BoldItalic"),
    "helvetica": ("Helvetica", "Helvetica-Oblique", "Helvetica-Bold", "Helvetica-BoldOblique"),
    "ru": tuple(f"LiberationSerif-{face}" for face in ("Regular", "Italic", "Bold", "BoldItalic")),
    "zh": ("STSong-Light",) * 4,
    "ja": ("HeiseiMin-W3",) * 4,
}


def register_fonts(folder: Path) -> None:
    """`folder` holds the Liberation fonts, for Cyrillic."""
    for name in _FAMILIES["ru"]:
        pdfmetrics.registerFont(TTFont(name, next(folder.rglob(f"{name}.ttf"))))
    for language in ("zh", "ja"):
        pdfmetrics.registerFont(UnicodeCIDFont(_FAMILIES[language][0]))


@dataclass(frozen=True)
class _Row:
    """A line that waits for its place on a page."""

    atoms: list[Atom]
    truth: Truth
    size: float
    indent: float
    height: float  # from the baseline before
    justified: bool
    new_page: bool = False
    notes: tuple["_Row", ...] = ()


def printed(planner: Planner, plan: list[Paragraph]) -> tuple[Document, list[Truth]]:
    """The body of a PDF, read back, and the truth of each of its lines."""
    press = _Press(planner, planner.rng)
    body, found = body_of(read_pdf(press.print(plan), "generated")), []
    for page, left, baseline, size in (
        lines_of(body).table[["page", "left", "baseline", "size"]].tolist()
    ):
        level = [
            (abs(x - left), truth)
            for x, y, truth in press.drawn[page]
            if abs(y - baseline) < 0.5 * size
        ]
        found.append(min(level)[1] if level else [(0, "aside")])
    return body, found


class _Press:
    """One document's page design."""

    def __init__(self, planner: Planner, rng: random.Random) -> None:
        self.rng, self.filler, pick = rng, planner.filler, rng.choice
        language = planner.language
        self.fonts = _FAMILIES.get(language) or _FAMILIES[pick(["times", "times", "helvetica"])]
        self.latin = language not in _FAMILIES
        self.columns = pick([1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3])
        if rng.random() < 0.02:  # some fonts call themselves bold
            self.fonts = self.fonts[2:] * 2
        self.size = pick([9, 10, 10, 11, 12, 12, 14] if self.columns == 1 else [8, 9, 9.5, 10])
        self.leading = pick([1.1, 1.2, 1.2, 1.2, 1.3] + [1.5, 1.75, 2] * (self.columns == 1))
        self.small_leading = pick([self.leading, min(self.leading, 1.2)])
        self.left, self.top = rng.uniform(45, 110), rng.uniform(70, 100)
        self.bottom = pick([480, 620, 720, 770])
        whole = rng.uniform(300, 460) if self.columns == 1 else 490
        self.width = (whole + 18) / self.columns - 18
        self.shift = pick([0, 0, 0, rng.uniform(-30, 30)])  # of every second page
        self.justified, self.hyphenation = rng.random() < 0.7, pick([0, 0.4, 0.7])
        self.scanned = rng.random() < 0.1
        self.flush_notes = rng.random() < 0.06
        self.head = self.filler.running_head() if rng.random() < 0.7 else ""
        self.stray_heads = rng.random() < 0.2  # they differ, so the reader cannot know them
        self.drawn: defaultdict[int, list[tuple[float, float, Truth]]] = defaultdict(list)

    def print(self, plan: list[Paragraph]) -> bytes:
        file = io.BytesIO()
        self.canvas = Canvas(file, pagesize=(640, self.bottom + 70), pageCompression=0)
        rows = [row for paragraph in plan for row in self._rows(paragraph)][::-1]
        notes: list[_Row] = []
        self.page = 1
        while rows or notes:
            left = self.left + self.shift * (self.page % 2)
            self._furniture(left)
            for column in range(self.columns):
                if column and rows and rows[-1].new_page:
                    break
                notes = self._column(left + column * (self.width + 18), rows, notes)
            self.canvas.showPage()
            self.page += 1
        self.canvas.save()
        return file.getvalue()

    def _column(self, left: float, rows: list[_Row], notes: list[_Row]) -> list[_Row]:
        """Fill a column from the end of `rows`. Returns the lines of notes that did not fit."""
        y = self.top
        while rows and (y == self.top or not rows[-1].new_page):
            foot = min(sum(note.height for note in notes) + 12 * bool(notes), 0.75 * self.bottom)
            step = rows[-1].height if y > self.top else rows[-1].size
            if y > self.top and y + step + foot + 30 * bool(rows[-1].notes) > self.bottom:
                break
            y += step
            notes = [*notes, *rows[-1].notes]
            self._draw(rows.pop(), left, y)
        y += self.rng.uniform(6, 16)
        # The last line or two of a note often go to the foot of the next page.
        cut = len(notes) - self.rng.randint(1, 2)
        splits = rows and cut > 0 and notes[cut].truth[0][1] == "note-continued"
        later = notes[cut:] if splits and self.rng.random() < 0.5 else []
        notes = notes[: len(notes) - len(later)]
        if not self.flush_notes:
            y = max(y, self.bottom - sum(note.height for note in notes))
        while notes and y + notes[0].height <= self.bottom + 1:
            y += notes[0].height
            self._draw(notes[0], left, y)
            notes = notes[1:]
        return [*notes, *later]

    def _furniture(self, left: float) -> None:
        head = self.filler.running_head() if self.stray_heads else self.head
        number = str(self.page + 40)
        foot = f"{self.filler.running_head()}\t{number}" if self.stray_heads else number
        for text, y in (head, self.top - 25), (foot, self.bottom + 30):
            for row in self._rows(Paragraph("aside", text, 0.85))[:1]:
                self._draw(replace(row, justified=False), left, y)

    def _rows(self, paragraph: Paragraph) -> list[_Row]:
        size = round(self.size * paragraph.size, 1)
        text = _latin(paragraph.text) if self.latin else paragraph.text
        first, rest = paragraph.first * size, paragraph.rest * size

        def measure(atom: Atom) -> float:
            gap = {"": 0, " ": 0.27, "\t": 1.6}[atom.space]
            return size * (gap + _width(atom.text, self._font(atom)) * _scale(atom))

        widths = self.width - first, self.width - rest
        lines = wrapped(atoms(text), *widths, measure, self.hyphenation, self.rng)
        leading = self.leading if paragraph.label == "body" else self.small_leading
        notes, rows = list(paragraph.notes), []
        for at, (line, truth) in enumerate(zip(lines, truths(lines, paragraph.label), strict=True)):
            indent = rest if at else first
            if paragraph.centred:
                indent = max(0, self.width - sum(map(measure, line))) / 2
            last = at == len(lines) - 1
            called = len(notes) if last else sum(RAISED in atom.styles for atom in line)
            own = tuple(row for note in notes[:called] for row in self._rows(note))
            del notes[:called]
            height = size * leading + (0 if at else paragraph.above * self.size * 1.2)
            justified = self.justified and not last and not paragraph.centred
            new_page = paragraph.new_page and not at
            rows.append(_Row(line, truth, size, indent, height, justified, new_page, own))
        return rows

    def _font(self, atom: Atom) -> str:
        return self.fonts[(ITALIC in atom.styles) + 2 * (BOLD in atom.styles)]

    def _draw(self, row: _Row, left: float, y: float) -> None:
        rng, size, x = self.rng, row.size, left + row.indent
        if self.scanned:
            size, x, y = size * rng.gauss(1, 0.05), x + rng.gauss(0, 0.7), y + rng.gauss(0, 0.4)
        self.drawn[self.page].append((x, y, row.truth))
        widths = [
            row.size * _width(atom.text, self._font(atom)) * _scale(atom) for atom in row.atoms
        ]
        gaps = [
            0,
            *({"": 0, " ": 0.27, "\t": 1.6}[atom.space] * row.size for atom in row.atoms[1:]),
        ]
        if row.justified and any(gaps):
            spare = (self.width - row.indent - sum(widths) - sum(gaps)) / sum(map(bool, gaps))
            gaps = [gap and gap + max(0, min(spare, 0.45 * row.size)) for gap in gaps]
        text, font = self.canvas.beginText(), None
        text.setHorizScale(100 * row.size / size)
        for atom, width, gap in zip(row.atoms, widths, gaps, strict=True):
            if font != (font := (self._font(atom), size * _scale(atom))):
                text.setFont(*font)
            text.setTextOrigin(
                x + gap, self.bottom + 70 - y + 0.35 * size * (RAISED in atom.styles)
            )
            text.textLine(atom.text)
            x += gap + width
        self.canvas.drawText(text)


def _scale(atom: Atom) -> float:
    return 0.65 if RAISED in atom.styles else 0.8 if SMALL in atom.styles else 1.0


@cache
def _width(text: str, font: str) -> float:
    return pdfmetrics.stringWidth(text, font, 1)


def _latin(text: str) -> str:
    """The text in the characters that the standard fonts have."""
    return text if text.isascii() else "".join(map(_latin_character, text))


@cache
def _latin_character(character: str) -> str:
    for form in (character, unicodedata.normalize("NFKD", character)[0]):
        if form.encode("cp1252", "ignore"):
            return form
    return "x" if character.isalpha() else "-" if unicodedata.category(character) == "Pd" else "+"
