"""Typeset a design as a PDF: columns, a first page with its areas, floats, notes and heads."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from farfield.tasks.paper import lines

from .articles import BOLD, CITATION, ITALIC, LOWERED, RAISED, Block
from .designs import Design, Style

# Regular, bold, italic, and both.
_FACES = ("Regular", "Bold", "Italic", "BoldItalic")
_FONTS = {
    "times": [f"LiberationSerif-{face}" for face in _FACES],
    "arial": [f"LiberationSans-{face}" for face in _FACES],
    "narrow": [f"LiberationSansNarrow-{face}" for face in _FACES],
    "mono": [f"LiberationMono-{face}" for face in _FACES],
    "modern": ["cmunrm", "cmunbx", "cmunti", "cmunbi"],
    "bright": ["cmunss", "cmunsx", "cmunsi", "cmunso"],
    "vera": [f"DejaVuSerifCondensed{face}" for face in ("", "-Bold", "-Italic", "-BoldItalic")],
    "verdana": [f"DejaVuSansCondensed{face}" for face in ("", "-Bold", "-Oblique", "-BoldOblique")],
}
_HAN_FONT, _HAN = "DroidSansFallbackFull", "\u3001-\u9fff\uff00-\uffef"
_WIDTH, _HEIGHT = 595, 842
_PIECE = re.compile(f"[^\x01-\x06\x0e\x0f\n\t {_HAN}]+|.", re.DOTALL)
_SYLLABLE = re.compile(r"(?<=[a-z]{2}[aeiou])(?=[^aeiou\W][aeiou][a-z]{2})")


def register_fonts(folder: Path) -> None:
    """`folder` holds the Liberation, DejaVu, Droid and Computer Modern Unicode fonts."""
    for name in (_HAN_FONT, *(name for family in _FONTS.values() for name in family)):
        pdfmetrics.registerFont(TTFont(name, next(folder.rglob(f"{name}.ttf"))))


class Run(NamedTuple):
    text: str
    font: str
    size: float
    rise: float = 0.0

    @property
    def width(self) -> float:
        return self.size * _ems(self.text, self.font)


@cache
def _ems(text: str, font: str) -> float:
    return 2.2 if text == "\t" else float(pdfmetrics.stringWidth(text, font, 1))


def runs_of(text: str, style: Style) -> Iterator[tuple[str, set[str]]]:
    """Yield the words and spaces of a text, each with the marks that are open."""
    marks = {BOLD} if style.bold else set()
    marks |= {ITALIC} if style.italic else set()
    for piece in _PIECE.findall(CITATION.sub(r"\2", text)):
        if pair := next((x for x in (RAISED, LOWERED, ITALIC, BOLD) if piece in x), None):
            kept = (pair == BOLD and style.bold) or (pair == ITALIC and style.italic)
            marks = marks | {pair} if piece == pair[0] or kept else marks - {pair}
        else:
            yield piece, marks


def _words(block: Block) -> list[list[Run]]:
    """Each word as its runs. A space, a line break or a Chinese character is a word too."""
    found, style = [[]], block.style
    for piece, marks in runs_of(block.text, style):
        font = _FONTS[style.font][(BOLD in marks) + 2 * (ITALIC in marks)]
        font = _HAN_FONT if re.match(f"[{_HAN}]", piece) else font
        rise = style.size * (0.35 * (RAISED in marks) - 0.15 * (LOWERED in marks))
        run = Run(piece, font, style.size * (0.7 if rise else 1), rise)
        is_word = piece.isspace() or font == _HAN_FONT
        found += [[run], []] if is_word else []
        found[-1] += [] if is_word else [run]
    return [word for word in found if word]


@dataclass
class Frame:
    left: float
    width: float
    top: float
    bottom: float


class Printer:
    def __init__(self, design: Design) -> None:
        self.design, self.rng, self.file = design, design.rng, io.BytesIO()
        self.canvas, self.page, self.line = (
            Canvas(self.file, (_WIDTH, _HEIGHT), pageCompression=0),
            0,
            0,
        )
        self.margin = self.rng.uniform(38, 60) if design.columns == 2 else self.rng.uniform(55, 100)
        self.hyphenates, self.wide_floats = self.rng.random() < 0.6, self.rng.random() < 0.5
        self.frames: list[Frame] = []
        self.floats: list[list[Block]] = []
        self.notes: list[tuple[list[Block], Frame]] = []
        self.dry = False

    def pdf(self) -> bytes:
        blocks = self.design.article.blocks
        if cover := [x for x in blocks if x.area == "cover"]:
            self._fill(cover, self._whole())
            self.canvas.showPage()
        self._first_page(blocks)
        flow = [x for x in blocks if x.area in ("flow", "float", "note")]
        for group in groups(flow):
            if group[0].area == "float":
                self.floats.append(group)
                if self.design.columns == 1 and self.rng.random() < 0.5:
                    self._place_floats(self.frames[0])
            elif group[0].area == "note":
                self._note(group)
            else:
                if group[0].style.new_page and self.frames[0].top > 150:
                    self._new_page()
                self._paragraph(group, None)
        while self.floats:
            self._place_floats(self.frames[0]) or self._new_page()
        self._end_frame()
        self.canvas.save()
        return self.file.getvalue()

    def _whole(self) -> Frame:
        return Frame(self.margin, _WIDTH - 2 * self.margin, 66, _HEIGHT - 70)

    def _columns(self, area: Frame) -> list[Frame]:
        if self.design.columns == 1 or area.width < 400:
            return [area]
        width = area.width / 2 - 9
        return [replace(area, width=width), replace(area, left=area.left + width + 18, width=width)]

    def _first_page(self, blocks: list[Block]) -> None:
        rng, area, self.page = self.rng, self._whole(), 1
        side, beside, foot = (
            [x for x in blocks if x.area == name] for name in ("side", "beside", "foot")
        )
        self._heads(rng.random() < 0.6)
        on_left, late = rng.random() < 0.7, []

        def split(whole: Frame) -> tuple[Frame, Frame]:
            narrow = replace(
                whole, width=125, left=whole.left + (whole.width - 125) * (not on_left)
            )
            return narrow, replace(whole, width=whole.width - 143, left=whole.left + 143 * on_left)

        def aside(own: list[Block], frame: Frame) -> None:
            """What stands aside is drawn before the main text or after it."""
            self._fill(own, replace(frame)) if rng.random() < 0.5 else late.append(
                (own, replace(frame))
            )

        if side:
            narrow, area = split(area)
            narrow.top = max(
                narrow.top, rng.choice((60, 160, narrow.bottom - self._height(side, narrow)))
            )
            aside(side, narrow)
        grid = [x for x in blocks if x.area == "grid"]
        for group in groups([x for x in blocks if x.area in ("top", "abstract") or x in grid[:1]]):
            if group[0].area == "grid":
                self._grid(grid, area)
            elif group[0].area == "abstract" and beside:
                narrow, wide = split(area)
                aside(beside, narrow)
                after = narrow.top + self._height(beside, narrow)
                self._fill([x for x in blocks if x.area == "abstract"], wide)
                area.top = max(wide.top, after)
                break
            else:
                self._paragraph(group, area)
        area.top += rng.uniform(6, 24)
        if self.design.is_crowded:
            area.top = max(area.top, area.bottom - rng.uniform(110, 200))
        self.frames = self._columns(area)
        if foot:
            frame = rng.choice((self.frames[0], area))
            if (height := self._height(foot, frame) + 14) < frame.bottom - frame.top:
                aside(foot, replace(frame, top=frame.bottom - height + 14, bottom=_HEIGHT))
                for each in self.frames if frame is area else [frame]:
                    each.bottom = _HEIGHT - 70 - height
            else:
                self.floats.append(foot)
        self.notes += late

    def _grid(self, grid: list[Block], area: Frame) -> None:
        heads = [at for at, block in enumerate(grid) if block.zone == lines.AUTHORS]
        across = min(len(heads), self.rng.choice((2, 3, 3, 4)))
        width, tops = area.width / across, []
        for number, (first, end) in enumerate(zip(heads, [*heads[1:], None], strict=True)):
            if not number % across and tops:
                area.top = max(tops)
            frame = replace(area, left=area.left + number % across * width, width=width - 14)
            self._fill(grid[first:end], frame)
            tops.append(frame.top)
        area.top = max(tops)

    def _heads(self, both: bool = True) -> None:
        if self.dry:
            return
        heads, small = self.design.heads, replace(self.design.small, size=7.5)
        for text, y in (
            (heads[self.page % 2] * both, 40),
            (f"{heads[2]}\t\t{self.page}".strip(), _HEIGHT - 38),
        ):
            self._draw(
                [run for word in _words(Block("", text, style=small)) for run in word],
                self.margin,
                y,
            )

    def _end_frame(self) -> None:
        notes, self.notes = self.notes, []
        for own, frame in notes:
            self._fill(own, frame)

    def _new_page(self) -> None:
        self._end_frame()
        self.canvas.showPage()
        self.page += 1
        self._heads()
        area = self._whole()
        if self.wide_floats or self.design.columns == 1:
            self._place_floats(area, True)
        self.frames = self._columns(area)

    def _next_frame(self) -> None:
        if len(self.frames) == 1:
            self._new_page()
        else:
            self._end_frame()
            del self.frames[0]
        if not self.wide_floats:
            self._place_floats(self.frames[0], True)

    def _place_floats(self, frame: Frame, at_top: bool = False) -> bool:
        placed = False
        while self.floats:
            height = self._height(self.floats[0], frame) + 22
            if height > frame.bottom - frame.top and frame.top > 70:
                break
            if at_top and self.rng.random() < 0.25 and height < frame.bottom - frame.top:
                frame.bottom -= height
                self.notes.append(
                    (self.floats.pop(0), replace(frame, top=frame.bottom + 16, bottom=_HEIGHT))
                )
            else:
                frame.top += 8 * (not at_top)
                self._fill(self.floats.pop(0), frame)
                frame.top += 14
            placed = True
        return placed

    def _note(self, group: list[Block]) -> None:
        frame = self.frames[0]
        earlier = next((each for each in self.notes if each[0][0].zone == lines.FOOTNOTE), None)
        if frame.top + (height := self._height(group, frame) + 10 * (not earlier)) < frame.bottom:
            frame.bottom -= height
            self.notes = [each for each in self.notes if each is not earlier]
            self.notes.append(
                (
                    [*(earlier[0] if earlier else ()), *group],
                    replace(frame, top=frame.bottom + 10, bottom=_HEIGHT),
                )
            )

    def _height(self, blocks: list[Block], frame: Frame) -> float:
        state, self.dry, trial = self.rng.getstate(), True, replace(frame, top=0)
        self._fill(blocks, trial)
        self.dry = False
        self.rng.setstate(state)
        return trial.top

    def _fill(self, blocks: list[Block], frame: Frame) -> None:
        for group in groups(blocks, False):
            if group[0].zone == lines.TABLE and not group[0].role:
                self._table(group[0], frame)
            elif group[0].zone == lines.FIGURE and not group[0].role:
                for row in filter(None, group[0].text.split("\n")):
                    runs = [run for word in _words(replace(group[0], text=row)) for run in word]
                    self._draw(
                        runs,
                        frame.left + self.rng.random() * frame.width * 0.7,
                        frame.top + 8 + self.rng.random() * 110,
                    )
                frame.top += 125
            else:
                self._paragraph(group, frame)

    def _table(self, block: Block, frame: Frame) -> None:
        rows = [row.split("\t") for row in block.text.split("\n")]
        count = max(map(len, rows))
        weights = [
            min(max(len(row[n]) for row in rows if n < len(row)), 40) + 8 for n in range(count)
        ]
        frame.top += block.style.above
        style = replace(
            block.style, above=1.5, size=min(block.style.size, frame.width / count / 5.5)
        )
        for number, row in enumerate(rows):
            left, tops = frame.left, []
            for text, weight in zip(row, weights, strict=False):
                cell = replace(frame, left=left, width=frame.width * weight / sum(weights) - 8)
                self._paragraph(
                    [Block("", text, style=replace(style, bold=not number and count % 2 == 0))],
                    cell,
                )
                left += cell.width + 8
                tops.append(cell.top)
            frame.top = max(tops)

    def _paragraph(self, group: list[Block], fixed: Frame | None) -> None:
        """Set blocks that run on, in one frame or else in the flow."""
        style, words = group[-1].style, []
        for block in group:
            words += [
                *_words(block),
                [Run(" ", _FONTS[style.font][0], style.size * (1 + len(group[0].text) % 2))],
            ]
        words.reverse()
        indent = group[0].style.indent
        (fixed or self.frames[0]).top += group[0].style.above
        while words:
            needed = style.size * style.leading * (3 if group[-1].zone == lines.HEADING else 1)
            while not fixed and self.frames[0].top + needed > self.frames[0].bottom:
                self._next_frame()
            frame = fixed or self.frames[0]
            room = frame.width - indent - style.left * (1 + (style.indent >= 0))
            runs, is_last = self._line(words, room, style.align == "justified" and self.hyphenates)
            frame.top += style.size * style.leading
            spare, left = room - sum(run.width for run in runs), frame.left + style.left + indent
            if group[0].zone == lines.FORMULA and len(runs) > 2 and runs[-2].text == "\t":
                self._draw(runs[-1:], frame.left + frame.width - runs[-1].width, frame.top)
                runs = runs[:-2]
            spaces = sum(run.text == " " for run in runs) * (
                style.align == "justified" and not is_last
            )
            self._draw(
                runs,
                left + spare * {"centre": 0.5, "right": 1}.get(style.align, 0),
                frame.top,
                spare / spaces if spaces else 0,
            )
            if self.design.line_numbers and not fixed:
                self.line += 1
                self._draw(
                    [Run(str(self.line), _FONTS[style.font][0], 9)], self.margin - 32, frame.top
                )
            indent = 0

    def _line(
        self, words: list[list[Run]], room: float, hyphenates: bool
    ) -> tuple[list[Run], bool]:
        """Take a line's words from the end of the list, and say whether it ends a paragraph."""
        runs: list[Run] = []
        is_last = False
        while words and not is_last:
            word = words.pop()
            width, is_last = sum(run.width for run in word), word[0].text == "\n"
            if width > room and runs and not word[0].text.isspace():
                cuts = [x.start() for x in _SYLLABLE.finditer(word[0].text)] if hyphenates else []
                cut = max(
                    (
                        at
                        for at in cuts
                        if word[0]._replace(text=word[0].text[:at] + "-").width < room
                    ),
                    default=0,
                )
                runs += [word[0]._replace(text=word[0].text[:cut] + "-")] * bool(cut)
                words.append([word[0]._replace(text=word[0].text[cut:]), *word[1:]])
                break
            if not is_last and (runs or word[0].text != " "):
                runs, room = runs + word, room - width
        while runs and runs[-1].text == " ":
            runs.pop()
        return runs, is_last or not words

    def _draw(self, runs: list[Run], left: float, y: float, stretch: float = 0.0) -> None:
        if self.dry or not runs:
            return
        text, at = self.canvas.beginText(left, _HEIGHT - y), 0
        text.setWordSpace(stretch)
        while at < len(runs):
            end = at + 1
            while (
                end < len(runs)
                and runs[end][1:] == runs[at][1:]
                and "\t" not in (runs[end].text, runs[at].text)
            ):
                end += 1
            if runs[at].text == "\t":
                text.setTextOrigin(
                    left + sum(run.width + stretch * (run.text == " ") for run in runs[:end]),
                    _HEIGHT - y,
                )
            else:
                text.setFont(runs[at].font, runs[at].size)
                text.setRise(runs[at].rise)
                text._code.append(text._formatText("".join(run.text for run in runs[at:end])))
            at = end
        text.setRise(0)
        self.canvas.drawText(text)


def groups(blocks: list[Block], floats: bool = True) -> Iterator[list[Block]]:
    """Blocks that run on, or that make one float, come together."""
    group: list[Block] = []
    for block in blocks:
        last = group[-1] if group else block
        runs_on = (
            last.style.runs_in
            and block.area == last.area
            and block.zone not in (lines.HEADING, lines.FORMULA)
        )
        opens_float = block.zone == lines.FIGURE or (
            block.role == "table" and block.zone == lines.CAPTION
        )
        if (
            group
            and not runs_on
            and not (floats and block.area == last.area == "float" and not opens_float)
        ):
            yield group
            group = []
        group.append(block)
    yield from [group] * bool(group)
