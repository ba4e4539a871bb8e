"""How far a reference list goes, and what interrupts it.

The rows are cut into blocks where the layout changes. Each block is in or out by how much it looks
like references, and every change between in and out has a price, so that an odd reference stays
and a table goes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from farfield.tasks.references.finding.rows import Row
from farfield.tasks.references.finding.signs import (
    DATED,
    could_be_reference,
    ends_list,
    is_caption,
    likeness,
)

NEAR = 40  # a list begins within so many rows of its heading
_LEAVE = 1.0
_RESUME = 2.5
_NEVER = -1e6
_ADDRESS = re.compile(r"://|\.\w+/")

_Rows = Sequence[Row]


@dataclass(frozen=True, slots=True)
class _Type:
    """What the references are set in."""

    size: float
    bold: bool

    def is_large(self, row: Row) -> bool:
        large = row.size > 1.12 * self.size and not fits(row, self.size)
        return large and likeness(row.text) < 0.3 and any(map(str.isalpha, row.text))

    def is_heading(self, row: Row) -> bool:
        apart = (row.drop is None or row.drop > 1.6) and "," not in row.text
        emphasised = row.bold > self.bold and apart and likeness(row.text) < 0.3
        return row.heading or emphasised or self.is_large(row)


class _Choice(NamedTuple):
    """The blocks taken so far: the last of them, and the choice before it."""

    score: float
    block: _Rows = ()
    before: "_Choice | None" = None

    def paying(self, price: float) -> "_Choice":
        return self._replace(score=self.score - price)


def list_at_start(rows: _Rows) -> list[Row]:
    """The rows of the list that begins about here, if there is one."""
    like = [row for row in rows[:NEAR] if likeness(row.text) > 0.5][:12]
    if not like:
        return []
    size, count = Counter(row.size for row in like).most_common(1)[0]
    if 2 * count < len(like):
        # Text that was recognised in a scan has a slightly different size in every line.
        rows = [_at_size(row, size) if abs(row.size - size) < 0.3 * size else row for row in rows]
    usual = _Type(size, 2 * sum(row.bold for row in like) > len(like))
    kept = _choose(_blocks(rows, usual), usual)
    return kept if is_list(kept) and kept[0] in rows[:NEAR] else []


def without_tail(reference: _Rows, usual: float) -> _Rows:
    """A printed reference up to any gap much wider than the usual: what follows is other text."""
    gaps = (at for at, row in enumerate(reference) if at and (row.drop or 0) > 1.7 * usual)
    return reference[: next(gaps, None)]


def leading(rows: _Rows) -> float:
    """The usual drop from one line of a reference to the next."""
    drops = sorted(row.drop for row in rows if row.drop is not None and row.drop > 0.7) or [1.2]
    return drops[len(drops) // 4]


def worth(rows: _Rows) -> float:
    return sum(likeness(row.text) for row in rows)


def is_list(rows: _Rows) -> bool:
    length = sum(len(row.text) + 1 for row in rows)
    dated = sum(bool(DATED.search(row.text)) for row in rows)
    # A table's column of "Marsh et al. 2004" has too many dates, and prose too few.
    return 0 < 24 * dated <= length <= min(1000 * dated, 500 * worth(rows))


def fits(row: Row, size: float) -> bool:
    # Addresses are often set in a font of another size, and small capitals are small.
    capitals = row.size < size and sum(map(str.isupper, row.text)) > len(row.text) / 3
    address = " " not in row.text or _ADDRESS.search(row.text)
    return abs(row.size - size) <= (0.25 if address or capitals else 0.06) * size


def runs_on(before: Row, row: Row) -> bool:
    """Whether the row is the rest of a sentence, as "Index." may be of a title."""
    return row.bold <= before.bold and (row.text.endswith(".") or before.text[-1] in ",:&")


def _at_size(row: Row, size: float) -> Row:
    return replace(row, size=size, drop=row.drop and row.drop * row.size / size)


def _interrupts(row: Row) -> bool:
    return ends_list(row.text) or is_caption(row.text)


def _blocks(rows: _Rows, usual: _Type) -> Iterator[list[Row]]:
    near = rows[:60]
    paragraphs = 2 * sum(row.drop == 2.0 for row in near) > len(near)
    wide = 1.5 if paragraphs else max(1.25 * leading(near), leading(near) + 0.3)
    block = [rows[0]]
    for row in rows[1:]:
        if (
            row.drop is None
            or row.drop > wide
            or fits(row, usual.size) != fits(block[-1], usual.size)
            or usual.is_heading(row) != usual.is_heading(block[-1])
            or (_interrupts(row) and not runs_on(block[-1], row))
            or _interrupts(block[0])
        ):
            yield block
            block = []
        block.append(row)
    yield block


def _choose(blocks: Iterator[list[Row]], usual: _Type) -> list[Row]:
    """The rows of the best choice of blocks, by Viterbi over in and out."""
    inside, outside = _Choice(0.0), _Choice(-_LEAVE)
    closed = in_float = False
    for block in blocks:
        first = block[0]
        # Another section has begun, and the list has not shown beyond doubt that it goes on.
        closed = closed and inside.score < outside.score + _RESUME
        closed = closed or ends_list(first.text) or usual.is_large(first)
        in_float = is_caption(first.text) or (in_float and not _resumes(block, usual.size))
        gain = _NEVER if in_float else _gain(block, usual, closed)
        price = _RESUME * (1 + closed) if outside.block else 0.0
        best = max(inside, outside.paying(price), key=_score)
        outside = max(outside, inside.paying(_LEAVE), key=_score)
        # The space above a block says nothing once what stood there is left out.
        rows = (
            block if best is inside or not best.block else [replace(first, drop=None), *block[1:]]
        )
        inside = _Choice(best.score + gain, rows, best)
    choice: _Choice | None = max(inside, outside.paying(-_LEAVE), key=_score)
    chosen = []
    while choice is not None:
        chosen.append(choice.block)
        choice = choice.before
    return [row for block in reversed(chosen) for row in block]


def _score(choice: _Choice) -> float:
    return choice.score


def _gain(block: _Rows, usual: _Type, closed: bool) -> float:
    if ends_list(block[0].text) or usual.is_heading(block[0]):
        return _NEVER
    gain = worth(block) + 0.1 * len(block)
    if closed:
        gain -= sum(0.004 * min(len(row.text), 150) + 0.1 for row in block)
        if not any("," in row.text for row in block):
            gain = min(gain, 0.0)  # a table's column of addresses or dates
    if fits(block[0], usual.size):
        return gain
    return gain - 0.5 * len(block) if _may_be_pasted(block, usual.size) else _NEVER


def _may_be_pasted(block: _Rows, size: float) -> bool:
    """Authors paste references in whatever size they come in. A footnote has its mark."""
    first, text = block[0], " ".join(row.text for row in block)
    footnote = first.size < size and not first.text[0].isalpha()
    near = abs(first.size - size) <= 0.2 * size
    return near and not footnote and "," in text and could_be_reference(text)


def _resumes(block: _Rows, size: float) -> bool:
    """Whether the block is the list again, and no longer a caption or the table under it."""
    text = " ".join(row.text for row in block)
    cells = sum("\t" in row.text for row in block) > len(block) / 2
    return fits(block[0], size) and not cells and (could_be_reference(text) or is_list(block))
