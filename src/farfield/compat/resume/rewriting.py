"""Laid-out lines as the plain text that those models read.

Layout becomes what a typist would write: wrapped lines are joined, a gap is a blank line, an
indented item has a bullet, and a line set like the known headings begins with "## ".
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from farfield.compat.resume.line_views import case_of, cues, dated, inline_heading
from farfield.compat.resume.lines import BLANK, Line, row_of
from farfield.core.document import Document
from farfield.tasks.resume.dates import ENGLISH
from farfield.tasks.resume.headings import BULLET, HEADING_MARK, heading_of
from farfield.tasks.resume.page import PAGE_NUMBER, with_context

# Icon fonts draw their telephones and envelopes from the private use area.
_ICON = re.compile(r"[\ue000-\uf8ff\u260e\u260f\u2706\u2709\ufe0f\U0001f300-\U0001faff]+ ?")
_CUT_LINK = re.compile(r"\w\.\w{2,3}/\S{0,200}[-/]$")
_OPEN_RANGE = re.compile(r"(.{2,20}\d ?(?:[-–—]|to))(\t.*)")
_UNFINISHED = re.compile(r"(?:\b(?:of|in|and|for|the|to|with)|[,&]|\w[-\xad])$")


def rewritten(lines: Sequence[Line]) -> Document:
    lines = [_without_icons(line) for line in _in_rows(lines)]
    lines = [x for x in lines if not (x.margin and PAGE_NUMBER.fullmatch(x.text))]
    # The first page's header is often where the name and the address are.
    header = list(takewhile(lambda line: line.margin, lines))
    margins = {line.text: None for line in lines if line.margin}
    body = _name_first([*header, *(line for line in lines if not line.margin)])
    body = _marked(_dates_joined(list(_headings_apart(body))))
    text, links = "", []
    for line in _spaced(_bulleted(_unwrapped(body))):
        links += [(len(text), target) for target in line.links]
        if line.text or not text.endswith("\n\n"):
            text += line.text.replace("\xad", "") + ("\n" if text or line.text else "")
    links += [(0, target) for line in lines if line.margin for target in line.links]
    kept = tuple(margin for margin in margins if margin not in text)
    return with_context(Document(text), links, kept)


def _without_icons(line: Line) -> Line:
    """Icons go from contact details and from before short lines. Every bullet becomes "•"."""
    text = line.text
    if _ICON.search(text) and cues(text) == "@":
        return replace(line, text=_ICON.sub("\t", text).strip())
    if bullet := BULLET.match(text):
        return replace(line, text=f"• {text[bullet.end() :]}" if text[bullet.end() :] else "")
    icon = _ICON.match(text) if len(text) < 45 else None
    return replace(line, text=text[icon.end() :].strip()) if icon else line


def _section_of(line: Line) -> str | None:
    heading = heading_of(line.text) if line.text and not BULLET.match(line.text) else None
    return heading.section if heading and heading.sure else None


def _name_first(lines: list[Line]) -> list[Line]:
    """The largest type is the name. Where a sidebar was read before it, it moves to the top."""
    top = max((line.size for line in lines if line.page <= 1 and line.text[1:]), default=0)
    largest = [at for at, line in enumerate(lines) if line.size == top and line.text[1:]]
    if not top or len(largest) > 2 or any(_section_of(lines[at]) for at in largest):
        return lines
    first = largest[0]
    name, rest = lines[first], lines[first + 1 :]
    if largest[1:] == [first + 1] and " " not in name.text:
        name, rest = replace(name, text=f"{name.text} {rest[0].text}"), rest[1:]
    if re.fullmatch(r"(?:\w )+\w(?:\t(?:\w )*\w)*", name.text):
        name = replace(name, text=name.text.replace(" ", "").replace("\t", " "))
    if not any(map(_section_of, lines[:first])):
        # A sidebar that begins just below the name is read between it and the lines under it.
        at = next((at for at, line in enumerate(rest) if _is_under(name, line)), 0)
        under = _until_heading(rest[at:], rest[at].column) if at else []
        return [*lines[:first], name, *under, *rest[:at], *rest[at + len(under) :]]
    under = _until_heading(rest, name.column)
    return [name, *under, *lines[:first], *rest[len(under) :]]


def _is_under(name: Line, line: Line) -> bool:
    near = line.page == name.page and 0 < line.baseline - name.baseline < 2 * name.size
    return near and line.left < name.right and name.left < line.right


def _until_heading(lines: list[Line], column: int) -> list[Line]:
    return list(takewhile(lambda line: not _section_of(line) and line.column == column, lines[:8]))


def _headings_apart(lines: list[Line]) -> Iterator[Line]:
    """Headings in a column of their own share a line with the text beside them."""
    inline = [inline_heading(line.text) for line in lines]
    beside = {found[0].section for found in inline if found} - set(map(_section_of, lines))
    for line, found in zip(lines, inline, strict=True):
        if found and beside & {"experience", "education"} and found[0].section in beside:
            yield Line(line.text[: found[1]].rstrip(":\t "), line.page, line.column, heading=True)
            yield replace(line, text=line.text[found[1] :], left=0)
        else:
            yield line


def _dates_joined(lines: list[Line]) -> list[Line]:
    """In a narrow column of dates, the end of a range stands before the entry's second line."""
    lines = lines.copy()
    for at, below in enumerate(lines[1:]):
        found, (end, _, rest) = _OPEN_RANGE.fullmatch(lines[at].text), below.text.partition("\t")
        if found and end and ENGLISH.pattern.fullmatch(f"{found[1]} {end}"):
            lines[at] = replace(lines[at], text=f"{found[1]} {end}{found[2]}")
            lines[at + 1] = replace(below, text=rest)
    return lines


def _marked(lines: list[Line]) -> list[Line]:
    """A look is that of headings if it is set off and mostly names sections, several of them."""

    def look(line: Line) -> tuple[object, ...]:
        return round(line.size * 2), line.bold, line.heading, line.text.isupper()

    sections = defaultdict(list)
    for line in lines:
        if line.text:
            sections[look(line)].append(_section_of(line))
    looks = {
        style
        for style, named in sections.items()
        if len({*named} - {None}) > 1 and 2 * named.count(None) <= len(named)
    }
    first = next((line for line in lines if line.text), None)
    return [
        replace(line, text=HEADING_MARK + line.text, heading=True)
        if line.text
        and look(line) in looks
        and (_section_of(line) or (line is not first and _could_be_heading(line)))
        else line
        for line in lines
    ]


def _could_be_heading(line: Line) -> bool:
    if len(line.text) > 45 or re.search(r"\d\d|\t|@", line.text) or BULLET.match(line.text):
        return False
    # In plain text, capitals alone are as likely an employer; the model weighs those.
    return line.heading or line.size > 0 or line.bold


def _unwrapped(lines: list[Line]) -> list[Line]:
    edges: dict[int, float] = defaultdict(float)
    for line in lines:
        edges[line.column] = max(edges[line.column], line.right)
    joined: list[Line] = []
    for before, line in zip([BLANK, *lines], lines, strict=False):
        if before.text and line.text and _wraps(joined[-1], before, line, edges[before.column]):
            whole = joined.pop()
            glue = "" if re.search(r"\w[-/\xad]$", whole.text) else " "
            text, links = whole.text + glue + line.text, whole.links + line.links
            line = replace(whole, text=text, links=links, baseline=line.baseline, page=line.page)
        joined.append(line)
    return joined


def _wraps(paragraph: Line, before: Line, line: Line, edge: float) -> bool:
    """Whether `line` goes on with a paragraph that so far ends with `before`."""
    if before.heading or line.heading or BULLET.match(line.text) or "\t" in line.text:
        return False
    if not (before.right or line.continues) or abs(before.size - line.size) > 0.3:
        return False
    if _CUT_LINK.search(before.text) and before.page and not line.text[0].isupper():
        return before.text[-1] != "/" or (before.right > 0.9 * edge and cues(line.text) != "@")
    if "@" in (cues(before.text), cues(line.text)) and len(before.text) < 70:
        return False
    is_item = bool(BULLET.match(paragraph.text))
    if is_item and line.left > paragraph.left + line.size / 4 and not _is_dated(line):
        return True
    if before.page and line.page == before.page and not _is_next(before, line):
        return False
    if _UNFINISHED.search(before.text) and before.bold == line.bold:
        return True
    word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    room = (edge - before.left) * (0.05 if before.page else 0.25)
    is_full = before.right + word + room > edge and before.text.count(" ") > 1
    if line.text.split()[0].islower():
        return is_full and not before.text.endswith(".")
    is_prose = case_of(before.text) == "prose" and before.text.count(" ") > 5
    is_open = before.text[-1] not in ".:" and before.bold == line.bold and not _is_dated(line)
    return bool(before.page) and is_full and is_prose and is_open and line.left >= before.left - 1


def _is_next(before: Line, line: Line) -> bool:
    return 0 < line.baseline - before.baseline < 1.75 * line.size


def _is_dated(line: Line) -> bool:
    return not dated(line.text).endswith(("none", "prose"))


def _bulleted(lines: list[Line]) -> list[Line]:
    """Many PDFs draw their bullets as shapes, and leave only the indent to show an item."""
    if any(BULLET.match(line.text) for line in lines):
        return lines
    found, base = [], BLANK
    for line in lines:
        indented = line.page and base.page and 7 < line.left - base.left < 45
        is_text = indented and not line.bold and "\t" not in line.text and not _is_dated(line)
        if is_text and (not base.heading or case_of(line.text) == "prose"):
            line = replace(line, text=f"• {line.text}")
        elif not indented or not is_text:
            base = line
        found.append(line)
    return found


def _spaced(lines: list[Line]) -> Iterator[Line]:
    for before, line in zip([BLANK, *lines], lines, strict=False):
        # Only the last line of a joined paragraph has kept its baseline.
        apart = (
            line.page and len(line.text) < 80 and line.baseline - before.baseline > 1.7 * line.size
        )
        emboldened = line.bold and not before.bold and BULLET.match(before.text)
        if line.heading or emboldened or (apart and not BULLET.match(line.text)):
            yield BLANK
        yield line


def _in_rows(lines: Sequence[Line]) -> Iterator[Line]:
    """A row of one-line cells is a line. Otherwise they join the first line of the longer cells."""
    for row, group in groupby(lines, lambda line: line.cell and line.cell[:2]):
        if row is None:
            yield from group
            continue
        cells = [list(cell) for _, cell in groupby(group, lambda line: line.cell)]
        yield BLANK
        if len(cells) > 1 and len(cells[0]) == 1 and _is_heading(cells[0][0]):
            yield cells.pop(0)[0]
        notes = [c for c in cells if len(c) == 1 and not BULLET.match(c[0].text)]
        longer = [cell for cell in cells if cell not in notes]
        if longer and _is_heading(longer[0][0]):
            notes, longer = [], cells
        head = [cell[0] for cell in cells if cell in notes or cell in longer[:1]]
        yield row_of(head)
        for cell in longer:
            yield from cell[cell is longer[0] :]


def _is_heading(line: Line) -> bool:
    heading = heading_of(line.text)
    return heading is not None and heading.sure
