"""A design as a file that has paragraphs and no pages: DOCX, HTML, Markdown or typed text."""

import html
import io
import re
import textwrap
from itertools import groupby

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.shared import Pt

from farfield.tasks.paper import lines

from .articles import BOLD, ITALIC, LOWERED, RAISED, Block, bare
from .designs import Design
from .printing import groups, runs_of

_FONTS = {"times": "Times New Roman", "modern": "Cambria", "vera": "Georgia", "arial": "Arial"}
_FONTS["mono"] = "Courier New"
_ALIGNED = {"centre": ALIGN.CENTER, "justified": ALIGN.JUSTIFY, "right": ALIGN.RIGHT}
_TAGS = {RAISED: "sup", LOWERED: "sub", ITALIC: "i", BOLD: "b"}


def _shown(design: Design) -> list[list[Block]]:
    """The text in a figure is a picture here, and notes are left out."""
    hidden = lines.FIGURE, lines.FOOTNOTE
    blocks = [x for x in design.article.blocks if x.zone not in hidden or x.role == "listing"]
    design.article.blocks = blocks
    return list(groups(blocks, False))


def _runs(block: Block) -> list[tuple[str, set[str]]]:
    each = groupby(runs_of(block.text, block.style), lambda run: run[1])
    return [("".join(text for text, _ in own), marks) for marks, own in each]


def _level(block: Block) -> int:
    is_heading = block.zone == lines.HEADING and not block.style.runs_in
    return is_heading * (int(block.role) if block.role.isdecimal() else 1)


def _is_table(block: Block) -> bool:
    return block.zone == lines.TABLE and not block.role


def as_docx(design: Design) -> bytes:
    """Half of all writers use Word's styles for headings, and the others only their type."""
    document, with_styles = docx.Document(), design.rng.random() < 0.55

    def fill(paragraph, block: Block) -> None:
        for text, marks in _runs(block):
            font = paragraph.add_run(re.sub("[\x00-\x08\x0b-\x1f]", "", text)).font
            font.name, font.size = (
                _FONTS.get(block.style.font, "Calibri"),
                Pt(round(block.style.size)),
            )
            font.bold, font.italic = BOLD in marks, ITALIC in marks
            if RAISED in marks or LOWERED in marks:
                setattr(font, "superscript" if RAISED in marks else "subscript", True)

    for group in _shown(design):
        first, style = group[0], group[-1].style
        if _is_table(first):
            rows = [row.split("\t") for row in first.text.split("\n")]
            table = document.add_table(len(rows), max(map(len, rows)))
            for row, own in zip(table.rows, rows, strict=True):
                for cell, text in zip(row.cells, own, strict=False):
                    fill(cell.paragraphs[0], Block("", text, style=style))
            continue
        name = (
            "Title" if first.zone == lines.TITLE else _level(first) and f"Heading {_level(first)}"
        )
        paragraph = document.add_paragraph(style=name if with_styles and name else None)
        form = paragraph.paragraph_format
        form.alignment, form.line_spacing = _ALIGNED.get(style.align), style.leading / 1.15
        form.first_line_indent, form.left_indent = Pt(style.indent), Pt(style.left)
        form.space_before, form.space_after = Pt(first.style.above), Pt(0)
        form.page_break_before = first.style.new_page
        for block in group:
            fill(paragraph, block)
            if block is not group[-1]:
                paragraph.add_run(" ")
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_html(design: Design) -> bytes:
    def inline(block: Block) -> str:
        found = []
        for text, marks in _runs(block):
            tags = [_TAGS[mark] for mark in sorted(marks)]
            found += [
                *(f"<{x}>" for x in tags),
                html.escape(text).replace("\n", "<br>"),
                *(f"</{x}>" for x in tags[::-1]),
            ]
        return "".join(found)

    found, title = [], design.rng.choice((1, 1, 1, 0))
    for group in _shown(design):
        first = group[0]
        if _is_table(first):
            rows = (
                "<td>".join(inline(Block("", x, style=first.style)) for x in row.split("\t"))
                for row in first.text.split("\n")
            )
            found.append(f"<table><tr><td>{'<tr><td>'.join(rows)}</table>")
            continue
        is_label = (
            first.zone == lines.FRONT
            and len(group) == 1
            and first.style.bold
            and len(first.text) < 20
        )
        level = (
            1
            if first.zone == lines.TITLE
            else (_level(first) or is_label) and (_level(first) or 1) + title
        )
        tag = f"h{level}" if level else "p"
        found.append(f"<{tag}>{' '.join(map(inline, group))}</{tag}>")
    return ("<!DOCTYPE html><html><meta charset='utf-8'><body>" + "\n".join(found)).encode()


def as_text(design: Design) -> bytes:
    rng, found = design.rng, []
    width, is_markdown = rng.choice((72, 80, 10**6, 10**6)), rng.random() < 0.4
    parting = "\n" if width > 80 and not is_markdown and rng.random() < 0.4 else "\n\n"
    for group in _shown(design):
        text, first = " ".join(bare(block.text) for block in group), group[0]
        if is_markdown and (first.zone == lines.TITLE or _level(first)):
            text = f"{'#' * (_level(first) + 1)} {' '.join(text.split())}"
        elif _is_table(first):
            text = text.replace("\t", " | " if is_markdown else "    ")
        else:
            text = "\n".join(textwrap.fill(line, width) for line in text.split("\n"))
        is_tight = first.area == "top" and not first.style.above
        found += ("  \n" if is_tight else parting), text
    return "".join(found[1:]).encode()
