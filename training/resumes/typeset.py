"""Paragraphs in a design, written as PDF, DOCX, Markdown or plain text."""

import io
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

import docx
from designs import Design, Font
from docx.shared import Pt
from markup import Paragraph
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

_WIDTH, _HEIGHT, _TOP, _BOTTOM = 612, 792, 50, 60
_ITEMS = ("item", "subitem")
_Word = tuple[str, Font]


def _rows(paragraphs: list[Paragraph], design: Design) -> Iterator[tuple[list, list]]:
    """Each heading or entry, as what stands in its side column and the rest."""
    pending: list[Paragraph] = []
    for _, group in groupby(paragraphs, lambda p: (p.part, p.entry, p.kind == "heading")):
        group = list(group)
        if design.gutter and group[0].kind == "heading":
            pending = group
            continue
        yield pending + [p for p in group if p.aside], [p for p in group if not p.aside]
        pending = []


@dataclass
class _Pdf:
    """Places words on one endless page, which `save` cuts into pages."""

    design: Design
    placed: list[tuple[float, float, str, Font]]

    def name(self, font: Font) -> str:
        if self.design.family == "Times":
            return "Times-" + ("Bold" * font.bold + "Italic" * font.italic or "Roman")
        return f"Helvetica-{'Bold' * font.bold}{'Oblique' * font.italic}".rstrip("-")

    def width(self, words: list[_Word]) -> float:
        return sum(
            stringWidth(text, self.name(font), font.size) + font.tracking * font.size * len(text)
            for text, font in words
        )

    def wrapped(self, words: list[_Word], width: float) -> list[list[_Word]]:
        lines, room = [[]], width
        for word in words:
            needed = self.width([(word[0].rstrip(), word[1])])
            if needed > room and lines[-1] and lines[-1][-1][0][-1] in " -/":
                lines, room = [*lines, []], width
            while needed > width > 60 and not lines[-1]:
                # An address that is wider than its column is broken anywhere.
                fits = int(len(word[0]) * width / needed)
                lines[-1:], word = [[(word[0][:fits], word[1])], []], (word[0][fits:], word[1])
                needed = self.width([word])
            lines[-1].append(word)
            room -= self.width([word])
        return lines

    def put(self, words: list[_Word], x: float, y: float) -> None:
        for font, run in groupby(words, lambda word: word[1]):
            text = "".join(word[0] for word in run)
            self.placed.append((y, x, text, font))
            x += self.width([(text, font)])

    def paragraph(self, p: Paragraph, left: float, right: float, y: float) -> float:
        design = self.design
        cells = [
            [
                (word, design.font(p, field))
                for text, field in cell
                for word in re.findall(
                    r"[^ /-]*[ /-]+|[^ /-]+", design.text_of(p, text, field).replace("－", "–")
                )
            ]
            for cell in p.cells
        ]
        if design.two_weights and p.section == "contact" and p.cells[0][-1][1] == "name":
            text, font = cells[0][-1]
            cells[0][-1] = text, replace(font, bold=not font.bold)
        # Large type is set smaller rather than broken within a word.
        widest = max(self.width([word]) for cell in cells for word in cell)
        if widest > right - left and (p.kind == "heading" or p.is_head):
            scale = max((right - left) / widest - 0.01, 0.6)
            cells = [[(x, replace(font, size=font.size * scale)) for x, font in c] for c in cells]
        size = max(font.size for cell in cells for _, font in cell)
        step = size * (design.head_leading if p.is_head else design.leading)
        within = design.sidebar_leading if p.sidebar else min(design.leading, step / size)
        step = size * design.leading if p.sidebar else step
        y += step + design.between + design.gap * (p.spaced + 0.5 * (p.kind == "heading"))
        if p.kind in _ITEMS:
            left += design.indent + 14 * (p.kind == "subitem") * design.hanging
            bullet = [(design.bullet, Font(design.size))] * bool(design.bullet)
            if design.hanging:
                self.put(bullet, left, y)
                left += max(self.width(bullet), 8)
            else:
                cells[0] = bullet + cells[0]
        widths = [self.width(cell) for cell in cells]
        if len(cells) > 1 and sum(widths) + 22 * len(cells) > right - left < 95 * len(cells):
            # In a narrow column, what would stand side by side is stacked.
            y -= step
            for cell in p.cells:
                own = replace(p, cells=[cell], kind="text", spaced=False)
                y = self.paragraph(own, left, right, y)
            return y
        if sum(widths) + 22 * (len(cells) - 1) > right - left:
            widths = [min(width, (right - left) / len(cells) - 22) for width in widths]
            widest = widths.index(max(widths))
            widths[widest] += right - left - sum(widths) - 22 * (len(cells) - 1)
        slack = max(right - left - sum(widths) - 22 * (len(cells) - 1), 0)
        flush = len(cells) > 1 and design.flush_right and p.is_head and p.section != "contact"
        align = 0 if flush or p.kind in _ITEMS else self._alignment(p)
        bottom, x = y, left + align * slack
        for at, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            for number, line in enumerate(self.wrapped(cell, width + 0.1)):
                start = x + align * (width - self.width(line))
                if flush and at == len(cells) - 1:
                    start = right - self.width(line)
                self.put(line, start, y + number * size * within)
                bottom = max(bottom, y + number * size * within)
            x += width + 22
            stop = left + (at + 1) * (right - left) / len(cells)
            if design.tab_stops and not align and 0 < stop - x < slack:
                x, slack = stop, slack - (stop - x)
        return bottom + 0.3 * design.gap * (p.kind == "heading")

    def _alignment(self, p: Paragraph) -> float:
        design = self.design
        if p.sidebar:
            return design.sidebar_align
        if p.aside or (design.gutter and p.kind == "heading"):
            return design.aside_align
        if p.section in ("contact", "headline") and p.part <= 3:
            return design.top_align * (not design.gutter)
        return design.heading_align * (p.kind == "heading")

    def column(self, paragraphs: list[Paragraph], left: float, right: float, y: float) -> float:
        design, room = self.design, self.design.gutter_width
        sided = (bool(design.gutter) or any(p.aside for p in paragraphs)) and right - left > 300
        for side, main in _rows(paragraphs, design):
            if sided and (
                side or (design.gutter and main[0].section not in ("contact", "headline"))
            ):
                first = design.aside == "left" or design.gutter
                boxes = [(left, left + room), (left + room + 16, right)]
                boxes = boxes if first else [(right - room, right), (left, right - room - 16)]
                spaced = (side or main)[0].spaced
                ends = []
                for stack, box in sorted(zip((side, main), boxes, strict=True), key=lambda x: x[1]):
                    end, begun = y + design.gap * spaced, len(self.placed)
                    for at, p in enumerate(stack):
                        p.spaced &= at > 0
                        end = self.paragraph(p, *box, end)
                    ends.append(self._levelled(begun, y + design.gap * spaced + 16, end))
                y = max(ends)
            else:
                main = side + main
                is_set_in = main[0].kind != "heading" and main[0].part > 2 and not main[0].sidebar
                for p in main:
                    begun = len(self.placed)
                    y = self.paragraph(p, left + design.inset * is_set_in, right, y)
                    if is_set_in and design.inset > 10 and p is main[0] and p.is_head:
                        self.put([(design.marker, Font(design.size))], left, self.placed[begun][0])
        return y

    def _levelled(self, begun: int, baseline: float, end: float) -> float:
        """The cells of a table's row begin on one baseline."""
        shift = baseline - self.placed[begun][0] if self.placed[begun:] else 0
        self.placed[begun:] = [(y + shift, *rest) for y, *rest in self.placed[begun:]]
        return end + shift

    def save(self) -> bytes:
        canvas, height = Canvas(file := io.BytesIO(), (_WIDTH, _HEIGHT)), _HEIGHT - _TOP - _BOTTOM
        pages = int(max(y for y, *_ in self.placed) // height) + 1
        for page in range(pages):
            for y, x, text, font in self.placed:
                if y // height == page:
                    canvas.setFont(self.name(font), font.size)
                    spacing = font.tracking * font.size
                    canvas.drawString(x, _HEIGHT - _TOP - y % height, text, charSpace=spacing)
            canvas.setFont("Helvetica", 9)
            canvas.drawString(385, 18, self.design.foot.format(page + 1, pages))
            canvas.showPage()
        canvas.save()
        return file.getvalue()


def pdf(paragraphs: list[Paragraph], design: Design) -> bytes:
    page, left, right = _Pdf(design, []), design.margin, _WIDTH - design.right_margin
    side, main = [p for p in paragraphs if p.sidebar], [p for p in paragraphs if not p.sidebar]
    if not side:
        page.column(main, left, right, 0)
        return page.save()
    top = list(takewhile(lambda p: design.banner and p.section in ("contact", "headline"), main))
    y, room = page.column(top, left, right, 0), design.sidebar_width
    main = main[len(top) :]
    if design.sidebar == "left":
        page.column(side, left, left + room - 28, y)
        page.column(main, left + room, right, y)
    else:
        page.column(main, left, right - room, y)
        page.column(side, right - room + 28, right, y)
    return page.save()


def word(paragraphs: list[Paragraph], design: Design) -> bytes:
    """Word's own styles and lists, or else formatting by hand; tables for side columns."""
    document, styled, tabled = docx.Document(), design.banner, not design.flush_right
    styles = {name: document.styles[name].style_id for name in _WORD_STYLES.values()}

    def write(box, p: Paragraph, cells) -> None:
        if p.spaced and design.gap > 9:
            box.add_paragraph()
        paragraph = box.add_paragraph()
        if p.kind in _WORD_STYLES and (styled or (p.kind in _ITEMS and not design.bullet)):
            paragraph._p.style = styles[_WORD_STYLES[p.kind]]
        elif p.kind in _ITEMS:
            paragraph.paragraph_format.left_indent = Pt(design.indent + 14 * (p.kind == "subitem"))
            paragraph.add_run(design.bullet)
        for at, cell in enumerate(cells):
            for number, (text, field) in enumerate(cell):
                tab = "\t" * (at > 0 and not number)
                run = paragraph.add_run(tab + design.text_of(p, text, field))
                font = design.font(p, field)
                run.font.size, run.bold, run.italic = Pt(font.size), font.bold, font.italic

    def column(box, some: list[Paragraph]) -> None:
        for side, main in _rows(some, design):
            if side:
                stacks = (side, main) if design.aside == "left" or design.gutter else (main, side)
                for cell, stack in zip(box.add_table(1, 2).rows[0].cells, stacks, strict=True):
                    for p in stack:
                        write(cell, p, p.cells)
                continue
            for p in main:
                if tabled and len(p.cells) > 1:
                    row = box.add_table(1, len(p.cells)).rows[0].cells
                    for cell, content in zip(row, p.cells, strict=True):
                        write(cell, p, [content])
                else:
                    write(box, p, p.cells)

    side, main = [p for p in paragraphs if p.sidebar], [p for p in paragraphs if not p.sidebar]
    if side:
        stacks = (side, main) if design.sidebar == "left" else (main, side)
        for cell, stack in zip(document.add_table(1, 2).rows[0].cells, stacks, strict=True):
            column(cell, stack)
    else:
        column(document, main)
    document.save(file := io.BytesIO())
    return file.getvalue()


_WORD_STYLES = {
    "heading": "Heading 1",
    "subheading": "Heading 3",
    "item": "List Bullet",
    "subitem": "List Bullet 2",
}


def markdown(paragraphs: list[Paragraph], design: Design) -> bytes:
    lines, level = [], 1 + (design.gap > 5) + (design.gap > 14)
    for p in paragraphs:
        fields = [field for cell in p.cells for _, field in cell if field]
        marks = {"heading": level, "subheading": (level + 3) * design.centred}.get(p.kind, 0)
        if p.section == "contact" and "name" in fields:
            marks = int(design.hanging)
        elif design.banner and p.entry and p.section != "contact" and p.kind == "text":
            large = [design.font(p, f) for f in fields if f not in ("dates", "location")]
            marks = marks or (level + 2 - any(font.bold for font in large)) * bool(large)

        def run(text: str, field: str, p: Paragraph = p, plain: int = marks) -> str:
            font = design.font(p, field)
            stars = "" if plain or text != text.strip() else "**" * font.bold + "*" * font.italic
            return stars + text.replace("*", "\\*") + stars

        joint = "    " if design.flush_right else " | "
        text = joint.join("".join(run(*each) for each in cell) for cell in p.cells)
        start = {"item": "- ", "subitem": "    - "}.get(p.kind, "#" * marks + " " * bool(marks))
        after_item = lines and lines[-1].lstrip().startswith("- ") and p.kind not in _ITEMS
        lines += [""] * bool(p.spaced or marks or after_item) + [start + text]
    return "\n".join(lines).encode()


def plain(paragraphs: list[Paragraph], design: Design) -> bytes:
    lines = []
    for p in paragraphs:
        cells = ["".join(design.text_of(p, *run) for run in cell) for cell in p.cells]
        text = ("\t" if design.banner else " " * int(design.gap + 1)).join(cells)
        lead = " " * int(design.indent / 5 + 3 * (p.kind == "subitem")) + design.bullet
        lead *= p.kind in _ITEMS
        if len(cells) == 1 and p.kind != "heading":
            # Lists were often in narrow columns before the text was copied.
            narrow = p.section == "skills" and p.kind == "item" and design.centred
            width = min(design.width, 30) if narrow and design.width < 200 else design.width
            hang = " " * len(lead) * design.hanging
            text = textwrap.fill(text, width, subsequent_indent=hang, break_long_words=False)
        lines += [""] * p.spaced + [lead + text]
    return "\n".join(lines).encode()


WRITERS = {"pdf": pdf, "docx": word, "md": markdown, "txt": plain, "copied": plain}
