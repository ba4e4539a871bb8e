"""What the field model sees of a word in an entry: its line, its phrase and their neighbours.

A phrase is a stretch of a line between dates, wide gaps and separating signs.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

import numpy as np

from farfield.compat.resume import line_views
from farfield.core.batch import Batch
from farfield.features.views import Column, line_offsets
from farfield.tasks.resume.dates import ENGLISH, is_range, periods
from farfield.tasks.resume.registries import FUNCTIONS, VIEWS
from farfield.tasks.resume.vocabulary import word_class

FUNCTIONS.add("resume-word@1", word_class)

# An entry's fields stand at its head. Words further down are only told their line's form.
_HEAD_LINES = 7
_OF_LINE = ("row", "row-form", "row-cues")
_OF_HEAD = ("above", "below", "joint", "date", "phrase", "around", "others", "so-far", "to-come")
_ROLE_LIKE, _BODY_LIKE = {"R", "r", "G", "GR"}, {"O", "S", "OP", "PS", "OS"}
_Word = tuple[str | None, ...]


def _describe(batch: Batch) -> list[Column]:
    starts, ends, text = batch.starts.tolist(), batch.ends.tolist(), batch.text
    kinds = np.array(list(map(word_class, batch.vocabulary)), object)[batch.types].tolist()
    cuts = batch.memo(line_offsets)
    words: list[_Word] = []
    for low, high in pairwise(cuts.searchsorted(batch.bounds).tolist()):
        rows = list(pairwise(cuts[low : high + 1].tolist()))
        if not rows:
            continue
        first, end = rows[0][0], rows[:_HEAD_LINES][-1][1]
        places = list(zip(starts[first:end], ends[first:end], strict=True))
        joints = _joints(text, places)
        dates = _dates(text, places)
        phrases = list(_phrases(text, places, kinds[first:end], joints, dates))
        lines = [text[starts[a] : ends[b - 1]] for a, b in rows]
        cues = [*map(line_views.cues, lines), "edge"]
        for number, ((a, b), line) in enumerate(zip(rows, lines, strict=True)):
            row = str(min(number, _HEAD_LINES)), line_views.form(line), cues[number]
            if number < _HEAD_LINES:
                near = *row, cues[number - 1], cues[number + 1]
                own = range(a - first, b - first)
                words += [(*near, joints[t], dates[t], *phrases[t]) for t in own]
            else:
                words += [(*row, *[None] * len(_OF_HEAD))] * (b - a)
    return [Column.of(word[at] for word in words) for at in range(len(_OF_LINE + _OF_HEAD))]


def _joints(text: str, places: list[tuple[int, int]]) -> list[str]:
    """What lies before each word."""
    gaps = ["\n", *(text[end:start] for (_, end), (start, _) in pairwise(places))]
    return [
        "line" if "\n" in gap else "wide" if gap[1:] or gap == "\t" else "space" if gap else "none"
        for gap in gaps
    ]


def _dates(text: str, places: list[tuple[int, int]]) -> list[str]:
    """Where each word stands in a date or a range."""
    base, marks = places[0][0], ["no"] * len(places)
    starts = np.array([start - base for start, _ in places])
    for period in periods(text[base : places[-1][1]], ENGLISH):
        first, end = starts.searchsorted(period.span()).tolist()
        kind = "range" if is_range(period) else "date"
        marks[first:end] = [f"{kind} inner"] * (end - first)
        if first < end:
            marks[end - 1] = f"{kind} last"
            marks[first] = f"{kind} first" if end - first > 1 else "year"
    return marks


def _phrases(
    text: str, places: list[tuple[int, int]], kinds: list[str], joints: list[str], dates: list[str]
) -> Iterator[_Word]:
    """For each word: what its phrase holds, what its neighbours do, and its own parts of it."""
    keys, number = [], 0
    for kind, joint, date, after in zip(kinds, joints, dates, [*joints[1:], "line"], strict=True):
        spaced = joint != "none" or after != "none"
        sign = kind in (",", "|", "(", ")", ":", ";", "at") or (kind in ("-", "/", "@") and spaced)
        number += joint in ("line", "wide")
        keys.append((number, "date" if date != "no" else "sign" if sign else "words"))
    runs = [(key[1], list(run)) for key, run in groupby(range(len(keys)), keys.__getitem__)]
    named = []
    for what, run in runs:
        held = [kinds[t] for t in run]
        if what != "words":
            named.append("D" if what == "date" else held[0])
        elif line_views.case_of(words := text[places[run[0]][0] : places[run[-1]][1]]) == "prose":
            named.append(line_views.prose_cue(words))
        else:
            named.append(f"{line_views.cues_of(held)}:{held[-1]}")
    brief = [name.split(":")[0] or "words" for name in named]
    solid = [at for at, (what, _) in enumerate(runs) if what != "sign"]
    edged = ["edge", *(brief[at] for at in solid), "edge"]
    for at, (_, run) in enumerate(runs):
        before, after = edged[bisect_left(solid, at)], edged[bisect_right(solid, at) + 1]
        others = {brief[k] for k in solid[:6] if k != at}
        rivals = brief[at] + "".join(
            " +" if others & like else " -" for like in (_ROLE_LIKE, _BODY_LIKE, {"words"})
        )
        for t in run:
            so_far = line_views.cues_of(kinds[max(run[0], t - 8) : t])
            to_come = line_views.cues_of(kinds[t + 1 : min(run[-1], t + 8) + 1])
            yield named[at], f"{before} {brief[at]} {after}", rivals, so_far, to_come


def _view(at: int) -> Callable[[Batch], Column]:
    return lambda batch: batch.memo(_describe)[at]


for _at, _name in enumerate(_OF_LINE + _OF_HEAD):
    VIEWS.add(f"resume-{_name}@1", _view(_at))
