"""Which rows belong to reference lists.

After a heading, or in a paper without one from the likeliest place, the rows are cut into blocks
where the layout changes. Each block is in or out by how much it looks like references, and every
change between in and out has a price, so that an odd reference stays and a table goes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from farfield.tasks.references.finding.labels import unpacked
from farfield.tasks.references.finding.rows import Row
from farfield.tasks.references.finding.signs import (
    DATED,
    could_be_reference,
    ends_list,
    is_caption,
    is_heading,
    likeness,
)

_LEAVE = 1.0
_RESUME = 2.5
_UNANNOUNCED = 6.0  # how much a list without a heading must look like one: some four references
_ADDRESS = re.compile(r"://|\.\w+/")
_TITLE = re.compile(r"[^.,(]{1,50}")
_RUN_IN = re.compile(r"([^\d:.\t\[]{5,30})(?:[:.\t]\s*(?=\S)|\s(?=\[1\]|1\. ))")
_SUBHEADING = re.compile(
    r"(?:books|(?:journal )?articles|web ?sites|(?:online|internet|other) (?:re)?sources|reports"
    r"|sources|internetquellen|monogra(?:ph|f)ien):?|[A-Z]",
    re.I,
)

_Rows = Sequence[Row]


def sections(rows: _Rows, *, printed: bool) -> list[list[Row]]:
    """The rows of each list. Typed text that is nothing but a list is taken whole."""
    rows = list(_with_headings_apart(rows))
    headings = [index for index, row in enumerate(rows) if _announces(rows, index)]
    if not printed and _is_all_list(rows[: headings[0]] if headings else rows, not headings):
        titled = len(rows) > 2 and (rows[1].drop or 0) > 1.5 and _TITLE.fullmatch(rows[0].text)
        headings.insert(0, 0 if titled else -1)
    found = [
        _list_in(rows[heading + 1 : end], printed=printed, opens=heading <= 0)
        for heading, end in pairwise([*headings, len(rows)])
    ]
    if sum(map(_worth, found)) < _UNANNOUNCED:
        first = _likeliest_start(rows)
        unannounced = [] if first is None else _list_in(rows[first:], printed=printed, opens=False)
        found = [unannounced] if len(unannounced) > sum(map(len, found)) else found
    return [unpacked(section) for section in found if section]


def _worth(rows: _Rows) -> float:
    return sum(likeness(row.text) for row in rows)


def _with_headings_apart(rows: _Rows) -> Iterator[Row]:
    for row in rows:
        run_in = _RUN_IN.match(row.text)
        rest = row.text[run_in.end() :] if run_in else ""
        if run_in and is_heading(run_in[1]) and (likeness(rest) > 0.5 or re.match(r"\W?1\W", rest)):
            yield replace(row, text=run_in[1])
            yield replace(row, text=rest, drop=None)
        else:
            yield row


def _announces(rows: _Rows, index: int) -> bool:
    """Whether the row is a list's heading, and not the last word of a wrapped title."""
    row = rows[index]
    apart = index == 0 or row.bold or row.heading or row.drop is None or row.drop > 1.7
    return is_heading(row.text) and (apart or not row.text.endswith("."))


def _is_all_list(rows: _Rows, alone: bool) -> bool:
    """`alone` says that no heading follows, which would mark these rows as a paper's text."""
    text = " ".join(row.text for row in rows)
    prose = sum(len(row.text) for row in rows if likeness(row.text) < -0.9)
    if alone and len(text) < 1000 and could_be_reference(text):
        return True
    if not alone:
        return sum(likeness(row.text) > 1 for row in rows) > 0.7 * len(rows)
    return prose <= 0.25 * len(text) and _is_list(rows)


def _is_list(rows: _Rows) -> bool:
    text = " ".join(row.text for row in rows)
    dated = sum(bool(DATED.search(row.text)) for row in rows)
    # A table's column of "Marsh et al. 2004" has too many dates, and prose too few.
    return 0 < 28 * dated <= len(text) <= min(1000 * dated, 500 * _worth(rows))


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
    near = range(max(0, best_first - 6), min(len(rows), best_first + 25))
    numbered = (at for at in near if re.match(r"\[1\]|\(1\) |1\.? ?[A-Z]", rows[at].text))
    apart = (at for at in range(best_first, near[0] - 1, -1) if _opens_block(rows, at))
    return min(numbered, key=lambda at: abs(at - best_first), default=next(apart, best_first))


def _opens_block(rows: _Rows, at: int) -> bool:
    drop = rows[at].drop
    return drop is None or drop > 1.5 or not _fits(rows[at - 1], rows[at].size)


def _list_in(rows: _Rows, *, printed: bool, opens: bool) -> list[Row]:
    """The list that these rows begin with. `opens` says that nothing comes before it."""
    like = [row for row in rows[:40] if likeness(row.text) > 0.5]
    if not like and not (opens and not printed):
        return []
    size = Counter(row.size for row in like[:12] or rows[:1]).most_common(1)[0][0] if rows else 0
    if printed and 2 * sum(row.size == size for row in like[:12]) < len(like[:12]):
        # Text that was recognised in a scan has a slightly different size in every line.
        rows = [_at_size(row, size) if abs(row.size - size) < 0.3 * size else row for row in rows]
    bold = 2 * sum(row.bold for row in like) > len(like)
    if opens and not printed:
        end = next(
            (
                at
                for at, row in enumerate(rows)
                if at and ends_list(row.text) and not _runs_on(rows[at - 1], row)
            ),
            len(rows),
        )
        if sum(likeness(row.text) > 0.5 for row in rows[end:]) > 0.5 * (len(rows) - end):
            end = len(rows)
        kept = [
            row
            for row in rows[:end]
            if not ((row.heading or row.bold > bold) and likeness(row.text) < 0.3)
        ]
    else:
        blocks = list(_blocks(rows, size, bold))
        chosen = _choose(blocks, size, bold)
        kept = [row for block in chosen for row in block]
        if not _is_list(kept) or not any(row is kept[0] for row in rows[:40]):
            return []
    return [row for row in kept if not _SUBHEADING.fullmatch(row.text)]


def _at_size(row: Row, size: float) -> Row:
    return replace(row, size=size, drop=row.drop and row.drop * row.size / size)


def _fits(row: Row, size: float) -> bool:
    # Addresses are often set in a font of another size, and small capitals are small.
    capitals = row.size < size and sum(map(str.isupper, row.text)) > len(row.text) / 3
    address = " " not in row.text or _ADDRESS.search(row.text)
    return abs(row.size - size) <= (0.25 if address or capitals else 0.06) * size


def _may_be_pasted(block: _Rows, size: float) -> bool:
    """Authors paste references in whatever size they come in. A footnote has its mark."""
    first, text = block[0], " ".join(row.text for row in block)
    footnote = first.size < size and not first.text[0].isalpha()
    near = abs(first.size - size) <= 0.2 * size
    return near and not footnote and "," in text and could_be_reference(text)


def _stands_out(row: Row, size: float, bold: bool) -> bool:
    """Whether the row is set as a heading."""
    return row.heading or _is_large(row, size) or (row.bold and not bold and _is_apart(row))


def _is_large(row: Row, size: float) -> bool:
    return (
        row.size > 1.12 * size
        and not _fits(row, size)
        and likeness(row.text) < 0.3
        and any(map(str.isalpha, row.text))
    )


def _is_apart(row: Row) -> bool:
    return (row.drop is None or row.drop > 1.6) and likeness(row.text) < 0.3 and "," not in row.text


def _blocks(rows: _Rows, size: float, bold: bool) -> Iterator[list[Row]]:
    drops = sorted(row.drop for row in rows[:60] if row.drop is not None) or [1.2]
    wide = max(1.25 * drops[len(drops) // 4], drops[len(drops) // 4] + 0.3)
    block: list[Row] = []
    for row in rows:
        if block and (
            row.drop is None
            or row.drop > wide
            or median(drops) == 2.0 == row.drop  # typed paragraphs
            or _fits(row, size) != _fits(block[-1], size)
            or ((ends_list(row.text) or is_caption(row.text)) and not _runs_on(block[-1], row))
            or _stands_out(row, size, bold) != _stands_out(block[-1], size, bold)
        ):
            yield block
            block = []
        block.append(row)
    if block:
        yield block


def _runs_on(before: Row, row: Row) -> bool:
    """Whether the row is the rest of a sentence, as "Index." may be of a title."""
    return row.bold <= before.bold and (row.text.endswith(".") or before.text[-1] in ",:&")


def _resumes(block: _Rows, size: float) -> bool:
    """Whether the block is the list again, and no longer the table under a caption."""
    text = " ".join(row.text for row in block)
    cells = sum("\t" in row.text for row in block) > len(block) / 2
    return _fits(block[0], size) and not cells and (could_be_reference(text) or _is_list(block))


def _choose(blocks: list[list[Row]], size: float, bold: bool) -> list[list[Row]]:
    """The best choice of blocks, by Viterbi over in and out. The list begins in."""
    inside: tuple[float, _Chain] = (0.0, None)
    outside: tuple[float, _Chain] = (-_LEAVE, None)
    closed = in_float = False
    for block in blocks:
        first = block[0]
        worth = _worth(block) + 0.1 * len(block)
        alien = ends_list(first.text) or is_caption(first.text) or _stands_out(first, size, bold)
        closed = closed or ends_list(first.text) or _is_large(first, size)
        if closed:
            # What comes after another section has begun must be references beyond doubt.
            worth -= sum(0.004 * min(len(row.text), 150) + 0.1 for row in block)
        in_float = is_caption(first.text) or (in_float and not _resumes(block, size))
        if alien or in_float or (not _fits(first, size) and not _may_be_pasted(block, size)):
            worth = -1e6
        elif not _fits(first, size):
            worth -= 0.5 * len(block)
        left = max(outside, (inside[0] - _LEAVE, inside[1]), key=lambda path: path[0])
        resumed = (outside[0] - _RESUME * (2 if closed else 1) * bool(outside[1]), outside[1])
        score, chain = max(inside, resumed, key=lambda path: path[0])
        inside, outside = (score + worth, (block, chain)), left
    chain = max(inside, (outside[0] + _LEAVE - 0.01, outside[1]), key=lambda path: path[0])[1]
    chosen = []
    while chain:
        block, chain = chain
        chosen.append(block)
    return chosen[::-1]


_Chain = tuple[list[Row], "_Chain"] | None
