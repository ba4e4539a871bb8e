"""Lay a plan out as plain text or as a DOCX, with the truth of each line."""

import io
import random
from dataclasses import replace

import docx
from docx.shared import Pt

from farfield import Document
from farfield.formats.docx import read_docx
from farfield.layout.body import body_of

from .marks import BOLD, ITALIC, RAISED, Atom, Truth, atoms, spelled, truths
from .plans import Paragraph, Planner
from .wrapping import wrapped


def _columns(atom: Atom) -> float:
    return len(atom.space) + len(atom.text) * (1 + (atom.text[0] >= "\u3000"))


def typed(planner: Planner, plan: list[Paragraph]) -> list[tuple[str, Truth]]:
    """Text as it is typed, or copied from a PDF. A blank line has no truth."""
    rng = planner.rng
    width = rng.choice([10**6, 10**6, rng.randint(45, 80), rng.randint(60, 120)])
    copied = rng.random() < 0.35  # and so without indents or blank lines
    doubled = not copied and rng.random() < (0.4 if width > 1000 else 0.15)
    every_line = width < 1000 and rng.random() < 0.04
    markdown, hyphenation = rng.random() < 0.1, rng.choice([0, 0, 0.5])
    found: list[tuple[str, Truth]] = []
    waiting: list[Paragraph] = []
    page_end = rng.randint(20, 50)

    def add(paragraph: Paragraph) -> None:
        if every_line or doubled or (paragraph.above >= 0.5 and not copied):
            found.append(("", []))
        first, rest = (0 if copied else round(2 * ems) for ems in (paragraph.first, paragraph.rest))
        lines = wrapped(
            atoms(paragraph.text), width - first, width - rest, _columns, hyphenation, rng
        )
        marker = "## " * (markdown and paragraph.label.endswith("heading"))
        for at, (line, truth) in enumerate(zip(lines, truths(lines, paragraph.label), strict=True)):
            found.extend([("", [])] * (every_line and at > 0))
            found.append(
                (marker * (len(truth) == 1) + " " * (rest if at else first) + spelled(line), truth)
            )

    for paragraph in plan:
        add(paragraph)
        waiting += paragraph.notes
        if len(found) > page_end or paragraph is plan[-1]:
            for at, note in enumerate(waiting):
                add(note if at else replace(note, above=1))
            if width < 1000 and paragraph is not plan[-1] and rng.random() < 0.4:
                for text in (str(page_end // 4), planner.filler.running_head())[
                    : rng.randint(1, 2)
                ]:
                    add(Paragraph("aside", text, above=1))
            waiting, page_end = [], len(found) + rng.randint(35, 55)
    return found


def in_word(rng: random.Random, plan: list[Paragraph]) -> tuple[Document, list[Truth]]:
    """A DOCX, read back. Its footnotes need no finding, so it has none."""
    document, file, known = docx.Document(), io.BytesIO(), {}
    styled, sized = rng.random() < 0.5, rng.random() < 0.5
    # What is pasted from a PDF keeps its line ends, as paragraphs or as line breaks.
    broken, soft = rng.choice([0, 0, 0, 0.1, 0.3, 1]), rng.random() < 0.3
    heading = document.styles["Heading 1"].style_id
    for paragraph in plan:
        width = rng.randint(80, 95) if rng.random() < broken else 10**6
        lines = wrapped(atoms(paragraph.text), width, width, _columns, 0.2, rng)
        for at, (line, truth) in enumerate(zip(lines, truths(lines, paragraph.label), strict=True)):
            known["".join(spelled(line).split())] = truth
            if at and soft:
                own.add_run().add_break()  # noqa: F821
            else:
                own = document.add_paragraph()
                own.paragraph_format.left_indent = Pt(11 * paragraph.rest)
                own.paragraph_format.first_line_indent = Pt(11 * (paragraph.first - paragraph.rest))
            if styled and paragraph.label.endswith("heading") and len(truth) == 1:
                own._p.style = heading
            for run_atoms in _runs(line):
                run = own.add_run("".join(atom.space + atom.text for atom in run_atoms))
                styles = run_atoms[0].styles
                if styles:
                    run.italic, run.bold = ITALIC in styles, BOLD in styles
                    run.font.superscript = RAISED in styles
                if sized and paragraph.size != 1:
                    run.font.size = Pt(round(11 * paragraph.size))
    document.save(file)
    body = body_of(read_docx(file.getvalue(), "generated"))
    return body, [known.get("".join(line.split()), [(0, "body")]) for line in body.text.split("\n")]


def _runs(line: list[Atom]) -> list[list[Atom]]:
    found: list[list[Atom]] = []
    for atom in line:
        if not found or found[-1][0].styles != atom.styles:
            found.append([])
        found[-1].append(atom)
    return found
