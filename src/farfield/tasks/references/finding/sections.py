"""Which rows belong to reference lists.

A list begins after each heading that announces one or, in a paper without such a heading, at the
likeliest place. blocks.py says how far it goes. Typed text that is nothing but a list is taken
whole, however odd some of its references look.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from farfield.tasks.references.finding.blocks import (
    NEAR,
    fits,
    is_list,
    list_at_start,
    runs_on,
    worth,
)
from farfield.tasks.references.finding.labels import unpacked
from farfield.tasks.references.finding.rows import Row
from farfield.tasks.references.finding.signs import (
    could_be_reference,
    ends_list,
    is_heading,
    likeness,
)

_UNANNOUNCED = 6.0  # how much a list without a heading must look like one: some four references
_TITLE = re.compile(r"[^.,(]{1,50}")
_RUN_IN = re.compile(r"([^\W\d][\w ]{4,30}?)(?:[:.\t]\s*(?=\S)|\s(?=\[1\]|1\. ))")
_FIRST_LABEL = re.compile(r"\[1\]|\(1\) |1\.? ?[A-Z]")
_LATER_LABEL = re.compile(r"\[?(?!1\D)\d{1,3}[\].]")
_SUBHEADING = re.compile(
    r"(?:books|(?:journal )?articles|web ?sites|(?:online|internet|other) (?:re)?sources|reports"
    r"|sources|internetquellen|monogra(?:ph|f)ien):?|[A-Z]",
    re.I,
)

_Rows = Sequence[Row]


def sections(rows: _Rows, *, printed: bool) -> list[list[Row]]:
    """The rows of each list."""
    rows = list(_with_headings_apart(rows))
    if not rows:
        return []
    headings = [index for index in range(len(rows)) if _announces(rows, index)]
    if not printed and _is_all_list(rows[: headings[0]] if headings else rows, not headings):
        titled = len(rows) > 2 and (rows[1].drop or 0) > 1.5 and _TITLE.fullmatch(rows[0].text)
        headings.insert(0, 0 if titled else -1)
    found = [
        (list_at_start if printed or heading > 0 else _whole)(rows[heading + 1 : end])
        for heading, end in pairwise([*headings, len(rows)])
    ]
    if sum(map(worth, found)) < _UNANNOUNCED and (first := _likeliest_start(rows)) is not None:
        unannounced = list_at_start(rows[first:])
        found = [unannounced] if len(unannounced) > sum(map(len, found)) else found
    opening = next((each[0] for each in found if each), None)
    if opening and _LATER_LABEL.match(opening.text):
        # Some journals number on in a second list, and give only that one a heading.
        before = rows[: rows.index(opening) if opening in rows else 0]
        if (first := _likeliest_start(before)) is not None and _FIRST_LABEL.match(rows[first].text):
            found.insert(0, list_at_start(before[first:]))
    found = [[row for row in each if not _SUBHEADING.fullmatch(row.text)] for each in found]
    return [unpacked(section) for section in found if section]


def _with_headings_apart(rows: _Rows) -> Iterator[Row]:
    """Break "References: Marsh, D. ..." in two."""
    for index, row in enumerate(rows):
        run_in = _RUN_IN.match(row.text)
        rest = row.text[run_in.end() :] if run_in else ""
        opens = _FIRST_LABEL.match(rest) or (_is_apart(rows, index) and likeness(rest) > 0.5)
        if run_in and is_heading(run_in[1]) and opens:
            yield replace(row, text=run_in[1])
            yield replace(row, text=rest, drop=None)
        else:
            yield row


def _announces(rows: _Rows, index: int) -> bool:
    """Whether the row is a list's heading, and not the last word of a wrapped title."""
    text = rows[index].text
    return is_heading(text) and (_is_apart(rows, index) or not re.search("[.?;)”“’]", text[-3:]))


def _is_apart(rows: _Rows, index: int) -> bool:
    row = rows[index]
    after_sentence = index == 0 or rows[index - 1].text[-1] in ".)"
    return row.heading or (after_sentence and (row.bold or row.drop is None or row.drop > 1.5))


def _is_all_list(rows: _Rows, alone: bool) -> bool:
    """`alone` says that no heading follows, which would mark these rows as a paper's text."""
    mostly = sum(likeness(row.text) > 1 for row in rows) > 0.7 * len(rows)
    if not alone:
        return mostly and not any(map(_is_paragraph, rows))
    text = " ".join(row.text for row in rows)
    if mostly or (len(text) < 1000 and could_be_reference(text)):
        return True
    prose = sum(len(row.text) for row in rows if likeness(row.text) < -0.9)
    return prose <= 0.25 * len(text) and is_list(rows)


def _is_paragraph(row: Row) -> bool:
    """Whether the row is plainly prose, such as an annotation."""
    return len(row.text) > 300 and likeness(row.text) < -1.2 and not could_be_reference(row.text)


def _whole(rows: _Rows) -> list[Row]:
    """All but subheadings, prose, and what follows "Appendix" or the like and is no list."""
    closing = (
        at
        for at, (before, row) in enumerate(pairwise(rows), 1)
        if ends_list(row.text) and not runs_on(before, row)
    )
    end = next(closing, len(rows))
    if end < len(rows) and is_list(rows[end + 1 :]):
        rows = [*rows[:end], *rows[end + 1 :]]
    else:
        rows = rows[:end]
    rows = [row for row in rows if not _is_paragraph(row)]
    all_bold = 2 * sum(row.bold for row in rows) > len(rows)
    return [
        row for row in rows if not (row.heading or row.bold > all_bold) or likeness(row.text) > 0.3
    ]


def _likeliest_start(rows: _Rows) -> int | None:
    """The first row of the stretch that looks most like references."""
    best, best_first, total, first = _UNANNOUNCED, None, 0.0, 0
    for index, row in enumerate(rows):
        if total <= 0:
            total, first = 0.0, index
        total += likeness(row.text) - 0.1 - 0.003 * min(len(row.text), 150)
        if total > best:
            best, best_first = total, first
    if best_first is None:
        return None
    near = range(max(0, best_first - 6), min(len(rows), best_first + NEAR))
    numbered = (at for at in near if _FIRST_LABEL.match(rows[at].text))
    apart = (at for at in range(best_first, near[0] - 1, -1) if _opens_block(rows, at))
    return min(numbered, key=lambda at: abs(at - best_first), default=next(apart, best_first))


def _opens_block(rows: _Rows, at: int) -> bool:
    drop = rows[at].drop
    return drop is None or drop > 1.5 or not fits(rows[at - 1], rows[at].size)
