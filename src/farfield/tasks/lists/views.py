"""Views of a list's shapes, separators and columns.

A *cell* is a run of tokens with no space or separator between them, such as "10:32:07" or
"dfs.DataNode". A separator is a cell by itself. A *column* is the nth cell of each line.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield.core.batch import Batch
from farfield.core.registry import FUNCTIONS
from farfield.features.views import VIEWS, Column, gap, line_offsets, spread
from farfield.features.words import brief, shape

_VIEWS = VIEWS.of("lists")
_SEPARATOR = re.compile(r"""[][(){}<>|;="«»“”•·—，、；：（）]|(?<!\d),|,(?!\d)|:(?!\S)""")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_KINDS = {
    "address": r"\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?",
    "time": r"\d\d?:\d\d(?::\d\d(?:[.,:]\d{1,9})?)?(?: ?[ap]m\b|z\b| ?[+-]\d\d:?[03]0\b)?",
    "date": r"\d{1,4}(?P<sign>[-/.])\d\d?(?P=sign)\d{2,4}|\d\d[-/.]\d\d(?= \d\d:)"
    rf"|\d\d?[-/ ]{_MONTH}[-/ ]\d{{2,4}}(?!:\d\d:\d\d\b(?!:))"
    rf"|\b(?:(?:mon|tue|wed|thu|fri|sat|sun),? )?{_MONTH} {{1,2}}\d\d?(?:, \d{{4}})?",
    "mail": r"(?<![\w.-])[\w.-]{1,64}@[\w-]+\.[\w.]+\w",
    "link": r"(?:https?://|www\.)[^\s|;,]+",
    "price": r"[$€£¥] ?\d[\d,.]*|\d[\d,.]{0,15} ?[$€£¥]",
    "severity": r"\b(?:trace|debug|verbose|fine|info|notice|note|warn|warning|error|err|severe"
    r"|crit|critical|fatal|alert)\b(?![-.]\w)",
}
KIND = re.compile("|".join(rf"(?P<{k}>(?<!\d)(?:{v})(?!\d))" for k, v in _KINDS.items()), re.I)
_LETTERS, _ALPHANUMERIC = re.compile("[Xx]+"), re.compile("[Xxd]+")
_REPEATS = re.compile(r"(..)\1+")
_NUMBERS = tuple(map(str, range(200)))
_SHARES = (0.1, 0.4, 0.7, 0.95)


@FUNCTIONS.of("lists")("sign@1")
def sign(word: str) -> str:
    """A sign itself, and for any other token "a"."""
    return "a" if word[0].isalnum() else word


@dataclass(frozen=True, eq=False)
class _Cells:
    """cuts: the token at which each cell begins, then T. The rest has an entry for each cell."""

    cuts: Ints
    texts: list[str]
    lines: Ints
    contexts: Longs
    separates: Bools


def _cells(batch: Batch) -> _Cells:
    separates = np.zeros(len(batch.text), np.bool_)
    separates[[found.start() for found in _SEPARATOR.finditer(batch.text)]] = True
    separates = separates[batch.starts]
    heads = (batch.memo(gap).codes > 0) | separates | np.roll(separates, 1)
    cuts = np.append(heads.nonzero()[0], len(batch)).astype(np.int32)
    places = zip(batch.starts[cuts[:-1]].tolist(), batch.ends[cuts[1:] - 1].tolist(), strict=True)
    lines = batch.memo(line_offsets).searchsorted(cuts[:-1], "right").astype(np.int32)
    contexts = batch.contexts.searchsorted(cuts[:-1], "right")
    return _Cells(cuts, [batch.text[a:b] for a, b in places], lines, contexts, separates[cuts[:-1]])


def _numbered(values: Sequence[str]) -> tuple[Longs, list[str]]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(x, len(numbers)) for x in values], np.int64), [*numbers]


def _form(text: str) -> str:
    return _REPEATS.sub(r"\1+", _LETTERS.sub(_case, brief(text[:60])))[:14]


def _case(letters: re.Match[str]) -> str:
    return letters[0] if len(letters[0]) < 3 else "M"


def _sort(text: str) -> str:
    """Coarser than the form: which of letters, digits and signs a cell has."""
    if len(text) == 1 and not text.isalnum():
        return text
    own = brief(text[:60])
    signs = _ALPHANUMERIC.sub("", own)
    return (
        ("x" if _LETTERS.search(own) else "") + ("d" if "d" in own else "") + ("." if signs else "")
    )


def _digits(text: str) -> str:
    return str(min(len(text), 14)) if text.isdigit() else shape(text[:12])


def _of_cell(describe: Callable[[str], str], step: int, batch: Batch) -> Column:
    """What `describe` says of a token's cell, or of a neighbour that is no separator."""
    cells = batch.memo(_cells)
    codes, texts = _numbered(cells.texts)
    kinds, values = _numbered([*map(describe, texts), "none"])
    own = kinds[codes]
    if step:
        kept = (~cells.separates).nonzero()[0]
        at = kept.searchsorted(np.arange(len(own)), "right" if step > 0 else "left")
        other = np.append(kept, [-1] * 2)[np.clip(at + step - (step > 0), -1, len(kept))]
        own = np.where((other >= 0) & (cells.lines[other] == cells.lines), own[other], kinds[-1])
    return Column(spread(own, cells.cuts), values)


for _name, _describe in {"form": _form, "sort": _sort, "shape": _digits, "text": str.lower}.items():
    for _side, _step in {"": 0, "-before": -1, "-after": 1}.items():
        _VIEWS.add(f"cell-{_name}{_side}@1", partial(_of_cell, _describe, _step))


@_VIEWS("in-cell@1")
def in_cell(batch: Batch) -> Column:
    cuts, codes = batch.memo(_cells).cuts, np.zeros(len(batch), np.int32)
    codes[cuts[:-1]] += 1
    codes[cuts[1:] - 1] += 2
    return Column(codes, ("inner", "first", "last", "only"))


@_VIEWS("value-kind@1")
def value_kind(batch: Batch) -> Column:
    """Whether a token begins or continues a date, a price or the like."""
    codes, kinds = np.zeros(len(batch.text), np.int32), list(_KINDS)
    for found in KIND.finditer(batch.text):
        codes[found.start() : found.end()] = 2 * kinds.index(str(found.lastgroup)) + 2
        codes[found.start()] -= 1
    return Column(codes[batch.starts], ("none", *(k + end for k in kinds for end in ("", "+"))))


def _running(batch: Batch, amounts: Bools | Longs, backwards: bool = False) -> Longs:
    """The sum of the amounts (T,) from the start of the line up to each token, or from its end."""
    cuts, sums = batch.memo(line_offsets), np.append(0, np.cumsum(amounts))
    if backwards:
        return np.asarray(spread(sums[cuts[1:]], cuts) - sums[1:])
    return np.asarray(sums[1:] - spread(sums[cuts[:-1]], cuts))


def _count(counts: Longs, most: int = len(_NUMBERS) - 1) -> Column:
    return Column(np.clip(counts, 0, most), _NUMBERS)


def _cell_heads(batch: Batch) -> Bools:
    cells, heads = batch.memo(_cells), np.zeros(len(batch), np.bool_)
    heads[cells.cuts[:-1]] = ~cells.separates
    return heads


_VIEWS.add("nth-cell@1", lambda batch: _count(_running(batch, _cell_heads(batch))))
_VIEWS.add("cells-left@1", lambda batch: _count(_running(batch, _cell_heads(batch), True)))
_VIEWS.add("wide-gaps@1", lambda batch: _count(_running(batch, batch.memo(gap).codes == 2)))


@_VIEWS("line-offset@1")
def line_offset(batch: Batch) -> Column:
    """How many characters of its line come before a token."""
    breaks = np.append(-1, (batch.codes == 10).nonzero()[0])
    return _count(batch.starts - breaks[breaks.searchsorted(batch.starts) - 1] - 1)


@_VIEWS("end-offset@1")
def end_offset(batch: Batch) -> Column:
    return _count(batch.memo(line_offset).codes.astype(np.int64) + batch.ends - batch.starts)


def _is_among(batch: Batch, signs: str) -> Bools:
    return np.isin(batch.codes[batch.starts], list(map(ord, signs)))


@_VIEWS("bracketed@1")
def bracketed(batch: Batch) -> Column:
    """How many brackets and quotation marks are open."""
    steps = _is_among(batch, "([{“«（").astype(np.int64) - _is_among(batch, ")]}”»）")
    return _count(_running(batch, steps) + _running(batch, _is_among(batch, '"')) % 2, 2)


@_VIEWS("tabs@1")
def tabs(batch: Batch) -> Column:
    """How many tabs of its line come before a token. Unlike a gap, this counts empty cells."""
    counts = np.cumsum(batch.codes == 9)
    return _count((counts - np.maximum.accumulate(counts * (batch.codes == 10)))[batch.starts])


def _occurrence(backwards: bool, batch: Batch) -> Column:
    """How often the token's word has come in its line so far, or is still to come."""
    cuts = batch.memo(line_offsets)
    keys = spread(np.arange(len(cuts) - 1), cuts).astype(np.int64) << 32 | batch.types
    order = keys.argsort(kind="stable")
    ends = keys[order].searchsorted(keys[order], "right" if backwards else "left")
    ranks = np.empty_like(keys)
    ranks[order] = np.abs(np.arange(len(keys)) - ends)
    return _count(ranks)


_VIEWS.add("occurrence@1", partial(_occurrence, False))
_VIEWS.add("occurrences-left@1", partial(_occurrence, True))


@_VIEWS("separators-before@1")
def separators_before(batch: Batch) -> Column:
    """The last separator before a token's cell, and how many cells lie between."""
    cells, values, line, last, since = batch.memo(_cells), [], 0, "", 0
    for text, own, separates in zip(
        cells.texts, cells.lines.tolist(), cells.separates.tolist(), strict=True
    ):
        if own != line:
            line, last, since = own, "^", 0
        values.append(f"{last} {min(since, 3)}")
        last, since = (text, 0) if separates else (last, since + 1)
    codes, names = _numbered(values)
    return Column(spread(codes, cells.cuts), names)


def _shares(cells: _Cells, keys: Longs) -> Floats:
    """For each cell, the share of its context's lines that have a cell with the same key."""
    _, alike, counts = np.unique(keys * 1_000_003 + cells.contexts, False, True, True)
    heads = np.diff(cells.lines, prepend=-1) > 0
    return np.asarray(counts[alike] / np.bincount(cells.contexts, heads)[cells.contexts])


def _in_column(view: str, whole_prefix: bool, batch: Batch) -> Column:
    """How many lines have this value of a view in this column, or in all columns up to it."""
    cells = batch.memo(_cells)
    codes = batch.memo(VIEWS[view]).codes[cells.cuts[:-1]].astype(np.int64)
    firsts = cells.lines.searchsorted(cells.lines)
    keys = ((np.arange(len(codes)) - firsts + 1) * 0x1F3D5B79A1C5E3 + codes) ** 3
    if whole_prefix:
        keys = np.cumsum(keys) - (np.cumsum(keys) - keys)[firsts]
    return Column(spread(np.digitize(_shares(cells, keys), _SHARES), cells.cuts), _NUMBERS)


_VIEWS.add("usual-text@1", partial(_in_column, "cell-text@1", False))
_VIEWS.add("usual-sort@1", partial(_in_column, "cell-sort@1", False))
_VIEWS.add("usual-start@1", partial(_in_column, "cell-sort@1", True))


def _landmarks(batch: Batch) -> Bools:
    """The tokens (T,) that begin a sign, a kind of value or a wide gap which nearly all lines have.

    The second colon of a line is one if nearly all lines have two.
    """
    cells, keys, seen = batch.memo(_cells), [], Counter[tuple[int, object]]()
    heads = cells.cuts[:-1]
    kinds, wide = batch.memo(value_kind).codes[heads].tolist(), batch.memo(gap).codes[heads] == 2
    for line, text, kind, is_wide in zip(
        cells.lines.tolist(), cells.texts, kinds, wide, strict=True
    ):
        is_sign = len(text) < 4 and not any(map(str.isalnum, text))
        mark = kind or (text if is_sign else " " * int(is_wide))
        seen[line, mark] += 1
        keys.append(f"{mark} {seen[line, mark]}" if mark else "")
    found = np.zeros(len(batch), np.bool_)
    found[heads] = (_shares(cells, _numbered(keys)[0]) > 0.85) & np.array(keys, np.bool_)
    return found


_VIEWS.add(
    "landmarks-left@1", lambda batch: _count(_running(batch, batch.memo(_landmarks), True), 2)
)


@_VIEWS("past-landmarks@1")
def past_landmarks(batch: Batch) -> Column:
    """1 for a line's last landmark, 2 for the cell after it, and so on up to 4."""
    cells = batch.memo(_cells)
    heads = np.zeros(len(batch), np.bool_)
    heads[cells.cuts[:-1]] = True
    return _count(_running(batch, heads & (_running(batch, batch.memo(_landmarks), True) == 0)), 4)


@_VIEWS("column-variety@1")
def column_variety(batch: Batch) -> Column:
    """How many different texts a token's column has, for its number of cells."""
    cells = batch.memo(_cells)
    place = np.arange(len(cells.lines)) - cells.lines.searchsorted(cells.lines)
    columns = np.unique(cells.contexts << 32 | place, return_inverse=True)[1]
    distinct = np.bincount(np.unique(columns << 32 | _numbered(cells.texts)[0]) >> 32)
    share = (distinct - 1) / np.bincount(columns)
    return Column(spread(np.digitize(share, (1e-9, 0.12, 0.5))[columns], cells.cuts), _NUMBERS)
