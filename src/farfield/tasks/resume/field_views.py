"""What the field model sees of a word in an entry: its type, its cell, its phrase and their like.

A phrase is a stretch of a cell between dates, separating signs and changes of type.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from farfield.core.batch import Batch
from farfield.core.document import Tokens
from farfield.features.tokenisers import TOKENISERS, pieces
from farfield.features.views import Column
from farfield.tasks.resume.cell_views import SHORT_DEGREE, case_of, cues, cues_of, form
from farfield.tasks.resume.cells import Cell
from farfield.tasks.resume.dates import is_range, periods
from farfield.tasks.resume.layout import CellTable, bucket, cell_tokens, located
from farfield.tasks.resume.layout_views import compared
from farfield.tasks.resume.registries import FUNCTIONS, VIEWS
from farfield.tasks.resume.words import kind_of, lists_of

FUNCTIONS.add("resume-word@2", kind_of)
FUNCTIONS.add("resume-lists@1", lists_of)

HEAD_PIECES = "entry-pieces@2"
# An entry's fields stand at its head: in its first cells, or in short ones not far below them.
_FIRST_CELLS, _HEAD_CELLS, _SHORT, _MOST_PIECES = 3, 14, 110, 70
_PROSE_CELL = 4
_NAMES = (
    "cell", "form", "cues", "above", "below", "type", "joint", "date", "phrase", "around",
    "others", "so-far", "to-come", "slot", "lists", "first", "last", "caption", "top",
)  # fmt: skip
_RIVALS = {"R", "r", "G", "GR"}, {"O", "S", "OP", "PS", "OS"}, {"words"}, {"P"}
_SIGNS = (",", "|", "(", ")", ":", ";", "at", "“", "”")


@TOKENISERS(HEAD_PIECES)
def head_pieces(text: str, with_prose: bool = True) -> Tokens:
    """As `pieces` in the head of an entry. Each cell of its description is one token.

    `with_prose` takes the first paragraph for a part of the head, since it may name the employer.
    """
    found, cells = pieces(text), cell_tokens(text)
    cuts = found.starts.searchsorted([*cells.starts, len(text)]).tolist()
    heads: list[int] = []
    for number, (first, end) in enumerate(pairwise(cuts)):
        cell = text[cells.starts[number] : cells.ends[number]]
        near = number < _HEAD_CELLS and len(cell) < _SHORT
        is_prose = cues(cell) in ("bp", "p")
        whole = number < _FIRST_CELLS - is_prose or (near and not is_prose) or cues(cell) == "D"
        if with_prose and is_prose:
            whole, with_prose = whole or (cues(cell) == "p" and number <= _PROSE_CELL), False
        heads += range(first, min(end, first + (_MOST_PIECES if whole else 1)))
    starts, ends = found.starts[heads], found.ends[np.array([*heads, len(found)], np.int32)[1:] - 1]
    return Tokens(starts, ends, np.unique([0, len(starts)]).astype(np.int32))


def _describe(batch: Batch) -> list[Column]:
    words: list[tuple[str, ...]] = []
    for document, tokens, (layout, offsets) in zip(
        batch.documents, batch.tokens, batch.memo(located), strict=True
    ):
        if len(tokens):
            places = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
            words += _entry(document.text, places, layout, offsets)
    return [Column.of(word[at] for word in words) for at in range(len(_NAMES))]


def _entry(
    text: str, places: list[tuple[int, int]], layout: CellTable, offsets: list[int]
) -> Iterator[tuple[str, ...]]:
    numbers = list(map(layout.index, offsets))
    cells = layout.cells[numbers[0] : numbers[-1] + 1]
    styles = [
        layout.cells[number].style_at(offset - layout.starts[number])
        for number, offset in zip(numbers, offsets, strict=True)
    ]
    words = [text[start:end] for start, end in places]
    joints = ["line"]
    for t, ((_, end), (start, _)) in enumerate(pairwise(places), 1):
        if numbers[t] != numbers[t - 1]:
            joints.append("wide" if layout.cells[numbers[t]].beside else "line")
        else:
            retyped = styles[t] != styles[t - 1] and start > end
            joints.append("retyped" if retyped else "space" if start > end else "none")
    dates, of_cells = _dates(text, places), _of_cells(cells)
    phrases = _phrases(text, places, words, joints, dates)
    for number, style, joint, date, phrase in zip(
        numbers, styles, joints, dates, phrases, strict=True
    ):
        *of_cell, size = of_cells[number - numbers[0]]
        yield *of_cell, f"{style} {size}", joint, date, *phrase, str(min(number, 4))


def _of_cells(cells: Sequence[Cell]) -> list[tuple[str, ...]]:
    """For each cell: its row and place in it, its form and cues, its neighbours', and its size."""
    found, row, place = list[tuple[str, ...]](), -1, 0
    held = [*(cues(cell.text) for cell in cells), "edge"]
    ranks = sorted({(-round(2 * cell.size), cell.level or 9) for cell in cells[:_HEAD_CELLS]})
    for at, cell in enumerate(cells):
        row, place = (row, place + 1) if cell.beside and at else (row + 1, 0)
        rank = bisect_left(ranks, (-round(2 * cell.size), cell.level or 9))
        after = compared(cell.size, cells[min(at + 1, len(cells) - 1)].size)
        size = f"{min(rank, 2)}/{min(len(ranks), 3)} {after}"
        where = f"{min(row, 6)} {min(place, 2)}"
        found.append((where, form(cell.text), held[at], held[at - 1], held[at + 1], size))
    return found


def _dates(text: str, places: list[tuple[int, int]]) -> list[str]:
    """Where each word stands in a date or a range."""
    marks, starts = ["no"] * len(places), [start for start, _ in places]
    for period in periods(text):
        first, end = bisect_left(starts, period.start()), bisect_left(starts, period.end())
        kind = "range" if is_range(period) else "date"
        marks[first:end] = [f"{kind} inner"] * (end - first)
        if first < end:
            marks[end - 1] = f"{kind} last"
            marks[first] = f"{kind} first" if end - first > 1 else "year"
    return marks


def _phrases(
    text: str, places: list[tuple[int, int]], words: list[str], joints: list[str], dates: list[str]
) -> Iterator[tuple[str, ...]]:
    """For each word: what its phrase holds, what its neighbours do, and its own parts of it."""
    kinds, keys, number = list(map(kind_of, words)), [], 0
    for kind, joint, date, after in zip(kinds, joints, dates, [*joints[1:], "line"], strict=True):
        spaced = joint != "none" or after != "none"
        is_sign = kind in _SIGNS or (kind in ("-", "/", "@") and spaced)
        number += joint in ("line", "wide", "retyped")
        keys.append((number, "date" if date != "no" else "sign" if is_sign else "words"))
    runs = [(key[1], list(run)) for key, run in groupby(range(len(keys)), keys.__getitem__)]
    brief = []
    for what, run in runs:
        held, whole = [kinds[t] for t in run], text[places[run[0]][0] : places[run[-1]][1]]
        if SHORT_DEGREE.match(whole):
            held.append("degree")
        if what != "words":
            brief.append("D" if what == "date" else held[0])
        else:
            brief.append(cues(whole) if case_of(whole) == "prose" else cues_of(held) or "words")
    solid = [at for at, (what, _) in enumerate(runs) if what != "sign"]
    edged = ["edge", *(brief[at] for at in solid), "edge"]
    slot, sign, caption = 0, "", ""
    for at, (what, run) in enumerate(runs):
        before, after = edged[bisect_left(solid, at)], edged[bisect_right(solid, at) + 1]
        others = {brief[k] for k in solid[:6] if k != at}
        rivals = brief[at] + "".join(" +" if others & like else " -" for like in _RIVALS)
        if joints[run[0]] in ("line", "wide"):
            slot, sign = 0, ""
        first, last = words[run[0]].lower()[:20], words[run[-1]].lower()[:20]
        lists = "".join(sorted(set("".join(lists_of(words[t]) for t in run[:6])) & set("tocgw")))
        phrase = f"{brief[at]} {kinds[run[-1]]}", f"{before} {brief[at]} {after}", rivals
        place = f"{min(slot, 3)} {sign}", f"{lists} {bucket(len(run), 2, 3, 6, 10)}", first, last
        for t in run:
            so_far = cues_of(kinds[max(run[0], t - 8) : t])
            yield *phrase, so_far, cues_of(kinds[t + 1 : min(run[-1], t + 8) + 1]), *place, caption
        if what != "sign":
            caption = last if len(run) < 3 else ""
        slot, sign = (slot, brief[at]) if what == "sign" else (slot + 1, "")


def _view(at: int) -> Callable[[Batch], Column]:
    return lambda batch: batch.memo(_describe)[at]


for _at, _name in enumerate(_NAMES):
    VIEWS.add(f"entry-{_name}@1", _view(_at))
