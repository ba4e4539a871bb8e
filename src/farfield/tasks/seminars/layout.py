"""Views of an announcement's layout. None looks further than the neighbouring lines."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.core.batch import Batch
from farfield.features import views
from farfield.features.views import Column, breaks_before, line_offsets, spread
from farfield.features.words import brief, folded

VIEWS = views.VIEWS.of("seminars")

_KEY = re.compile(r"[^\w:]*(?:[^\W\d]+[ /-]){0,2}([^\W\d]+) ?:")
_CLOCK = r"(?:\b\d\d?(?:[:.]\d\d ?(?:[ap]\.?m\b|noon)?| ?(?:[ap]\.?m\b|noon))|\bnoon\b)"
_TIMES = re.compile(
    rf"(?=[\dn])(?:({_CLOCK}|\b\d\d?)\.?\s*(?:-+|–|to|until|till)\s*)?({_CLOCK})", re.IGNORECASE
)
_LONGEST_SHORT_LINE = 8


def _lines(batch: Batch) -> list[str]:
    cuts = batch.memo(line_offsets)
    places = zip(batch.starts[cuts[:-1]].tolist(), batch.ends[cuts[1:] - 1].tolist(), strict=True)
    return [batch.text[start:end] for start, end in places]


def _by_line(batch: Batch, values: Iterable[str | None]) -> Column:
    lines = Column.of(values)
    return Column(spread(lines.codes, batch.memo(line_offsets)), lines.values)


def _opens_paragraph(batch: Batch) -> list[bool]:
    opens: list[bool] = (batch.memo(breaks_before)[batch.memo(line_offsets)[:-1]] > 1).tolist()
    return opens


def _folded_vocabulary(batch: Batch) -> list[str]:
    return ["", *map(folded, batch.vocabulary)]


def _words(batch: Batch, tokens: Ints) -> Column:
    """The folded word of each of these tokens, where -1 is none."""
    return Column(np.append(batch.types + 1, 0)[tokens], batch.memo(_folded_vocabulary))


@VIEWS("line-key@1")
def line_key(batch: Batch) -> Column:
    """The word before the colon in "Speaker: ...", with a + for each of the next lines."""
    keys, key = [], "-"
    for line, opens in zip(batch.memo(_lines), batch.memo(_opens_paragraph), strict=True):
        if found := _KEY.match(line):
            key = found[1].casefold()
        else:
            key = "-" if opens or key == "-" or key.endswith("++") else key + "+"
        keys.append(key)
    return _by_line(batch, keys)


@VIEWS("line-part@1")
def line_part(batch: Batch) -> Column:
    """How many colons, commas and opening brackets of its line come before the token."""
    cuts = batch.memo(line_offsets)
    codes = np.zeros(len(batch), np.int32)
    for mark, most in ((":", 1), (",", 2), ("(", 1)):
        here = np.array([word == mark for word in batch.vocabulary], np.bool_)[batch.types]
        before: Ints = np.cumsum(here, dtype=np.int32) - here
        codes = 3 * codes + np.minimum(before - spread(before[cuts[:-1]], cuts), most)
    return Column(codes, [np.base_repr(code, 3) for code in range(27)])


@VIEWS("line-form@1")
def line_form(batch: Batch) -> Column:
    """The shapes of a short line's tokens."""
    shapes = [brief(word) for word in batch.vocabulary]
    types = batch.types.tolist()
    forms = (
        " ".join([shapes[k] for k in types[a:b]]) if b - a <= _LONGEST_SHORT_LINE else "long"
        for a, b in pairwise(batch.memo(line_offsets).tolist())
    )
    return _by_line(batch, forms)


@VIEWS("line-setting@1")
def line_setting(batch: Batch) -> Column:
    """Whether the line is short, and whether blank lines come before and after it."""
    cuts, opens = batch.memo(line_offsets), np.array([*batch.memo(_opens_paragraph), True])
    codes = 4 * (np.diff(cuts) <= _LONGEST_SHORT_LINE) + 2 * opens[:-1] + opens[1:]
    return Column(spread(codes, cuts), [f"{code:03b}" for code in range(8)])


def _neighbour(batch: Batch, step: int, last: bool) -> Column:
    """For the tokens of a short line, the first or last word of the line above or below."""
    cuts = batch.memo(line_offsets)
    tokens = np.roll(cuts[1:] - 1 if last else cuts[:-1], -step)
    edge = np.isin(cuts[1:] if step > 0 else cuts[:-1], batch.bounds)
    column = _words(batch, np.where(edge | (np.diff(cuts) > _LONGEST_SHORT_LINE), -1, tokens))
    return Column(spread(column.codes, cuts), column.values)


VIEWS.add("above-first@1", lambda batch: _neighbour(batch, -1, last=False))
VIEWS.add("above-last@1", lambda batch: _neighbour(batch, -1, last=True))
VIEWS.add("below-first@1", lambda batch: _neighbour(batch, 1, last=False))
VIEWS.add("below-last@1", lambda batch: _neighbour(batch, 1, last=True))


@VIEWS("clock@1")
def clock(batch: Batch) -> Column:
    """Whether the token is in a time that stands alone, opens a range or closes one."""
    codes = np.zeros(len(batch), np.int32)
    for found in _TIMES.finditer(batch.text):
        for group, code in ((1, 2), (2, 3)) if found[1] else ((2, 1),):
            codes[slice(*batch.starts.searchsorted(found.span(group)))] = code
    return Column(codes, ["no", "alone", "from", "to"])


def _phrases(batch: Batch) -> tuple[Ints, Ints]:
    """For each token in a run of capitalised words, the run's first and end token; else -1."""
    capital = np.array([word[0].isupper() for word in batch.vocabulary], np.bool_)[batch.types]
    joiner = np.array([word in (".", "-", "'") for word in batch.vocabulary], np.bool_)[batch.types]
    abbreviation = np.array(
        [len(word) <= 2 or word == "Prof" for word in batch.vocabulary], np.bool_
    )
    tight = batch.starts == np.roll(batch.ends, 1)
    joins = joiner & tight & (np.roll(abbreviation[batch.types], 1) | np.roll(tight, -1))
    member = capital | (joins & np.roll(capital, 1) & np.roll(capital, -1))
    goes_on = member & np.roll(member, 1) & (batch.memo(breaks_before) == 0)
    cuts = np.append((~goes_on).nonzero()[0], len(batch)).astype(np.int32)
    return np.where(member, spread(cuts[:-1], cuts), -1), np.where(
        member, spread(cuts[1:], cuts), -1
    )


def _around_phrase(batch: Batch, step: int) -> Column:
    """For a capitalised run, the word so far past its end, or before its start if negative."""
    firsts, ends = batch.memo(_phrases)
    tokens = firsts + step if step < 0 else ends + step - 1
    low, high = spread(batch.bounds[:-1], batch.bounds), spread(batch.bounds[1:], batch.bounds)
    return _words(batch, np.where((firsts >= 0) & (low <= tokens) & (tokens < high), tokens, -1))


VIEWS.add("before-phrase@1", lambda batch: _around_phrase(batch, -1))
VIEWS.add("before-phrase2@1", lambda batch: _around_phrase(batch, -2))
VIEWS.add("after-phrase@1", lambda batch: _around_phrase(batch, 1))
VIEWS.add("after-phrase2@1", lambda batch: _around_phrase(batch, 2))
VIEWS.add("after-phrase3@1", lambda batch: _around_phrase(batch, 3))
VIEWS.add("phrase-head@1", lambda batch: _words(batch, batch.memo(_phrases)[0]))


@VIEWS("phrase-size@1")
def phrase_size(batch: Batch) -> Column:
    firsts, ends = batch.memo(_phrases)
    return Column(np.minimum(ends - firsts, 7), [str(size) for size in range(8)])
