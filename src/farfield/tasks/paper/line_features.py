"""What the tagger of zones sees of each segment: its type, its place, its words and its fellows.

Nothing is absolute. Type is measured against the body's, and places against the lines nearby.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from farfield._kernels.arrays import Floats, Longs
from farfield.features.words import brief
from farfield.tasks.paper import cues
from farfield.tasks.paper.columns import Columns, after, among, before, coming, latest
from farfield.tasks.paper.front_features import FRONT_LINES, at_the_front
from farfield.tasks.paper.segments import (
    CAPITAL,
    COMMA,
    DIGIT,
    MATH,
    MORE_LEVELS,
    PARAGRAPHS,
    PRINTED,
    SMALL,
    STOP,
    TAB,
    TWO_LEVELS,
    UNWRAPPED,
    Segments,
)
from farfield.tasks.references.finding.features.binning import bins, mean_near

_Found = Iterator[tuple[str, Any]]

_NEAR = 6  # lines on either side that show a line's margins
_END = 120  # the last segments, which like the first are searched for addresses and the like
_EQUATION_NUMBER = re.compile(r"(?:^|\s)\((?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?\)$")
_LEADER = re.compile(r"(?:\. ?){4,}\s*\w{1,5}$|[^\W\d]\t\d{1,3}$")
# One of \ { $ _, or ://, a call or an option. It begins with its rarest sign, to be found fast.
_CODE = re.compile(r"[:\\{$_(-](?:(?<=[\\{$_])|(?<=:)//|(?<=\w\()\)|(?<= -)-?[a-z])")
_INITIAL = re.compile(r"\b[A-Z]\.")
_NO_DIGITS = str.maketrans("", "", "0123456789 \t")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_SECTIONS = cues.cue_numbers(
    "introduction", "main", "section", "acknowledgement", "statement", "references", "appendix",
    "funding",
)  # fmt: skip
_LANDMARKS = cues.cue_numbers(
    "abstract", "summary", "keywords", "box", "introduction", "main", "acknowledgement",
    "funding", "availability", "statement", "appendix", "references", "contents", "authors",
    "editor", "contact", "section",
)  # fmt: skip
# The forms in which sections are numbered.
_OF_SECTIONS = cues.DECIMAL, cues.ROMAN, cues.LETTER, TWO_LEVELS, MORE_LEVELS
_FIGURE, _TABLE, _INTRODUCTION, _ABSTRACT, _SUMMARY, _KEYWORDS = cues.cue_numbers(
    "figure", "table", "introduction", "abstract", "summary", "keywords"
)


def line_features(segments: Segments) -> Columns:
    groups = _type, _place, _wording, _runs, _looks, _outline, at_the_front
    return {name: values for group in groups for name, values in group(segments)}


def _type(s: Segments) -> _Found:
    other_font = (s.type ^ s.type[s.body]) >> 2 & 0xFFFF > 0
    yield "medium", np.full(len(s.starts), s.medium)
    yield "size", bins(s.size / s.size[s.body], 0.7, 0.84, 0.93, 0.985, 1.015, 1.12, 1.3, 1.6)
    yield "face", np.where(s.type & 3, s.type & 3, 4 * other_font)
    yield "font", other_font
    yield "body", s.is_body
    yield "look", s.look.clip(max=255)
    yield (
        "restyled",
        np.where(
            s.look == before(s.look, -1),
            0,
            bins(s.size / before(s.size, 10), 0.8, 0.97, 1.03, 1.25),
        ),
    )
    yield "part", 2 * s.opens_line + after(s.opens_line, True)
    lengths, raised = s.of_words("end") - s.of_words("start"), s.of_words("raised")
    heads = s.words[2]
    yield "raised", np.where(raised[heads], 4, bins(s.sum_of(raised), 1, 2) - 1)
    yield "lead", 2 * s.of_words("bold")[heads] + s.of_words("italic")[heads]
    sizes = s.of_words("size")
    unlike = np.abs(sizes - s.size[s.words[1]]) > 0.5
    unlike |= s.of_words("font") != (s.type >> 2 & 0xFFFF)[s.words[1]]
    yield "mixed", bins(s.sum_of(lengths * (unlike & (sizes > 0))) / s.length, 0.01, 0.15, 0.3)
    marked = np.where(s.lines["table"] > 0, 4, np.where(s.lines["depth"] > 0, 5, 0))
    yield "marked", np.where(s.lines["heading"] > 0, s.lines["heading"].clip(max=3), marked)


def _place(s: Segments) -> _Found:
    (left, right), em = s.sides, s.size[s.body]
    turned = np.isnan(s.drop)
    flow = (turned | (np.diff(s.lines["column"], prepend=0) != 0)).cumsum()
    at = np.arange(len(flow))
    window = at[:, None] + np.arange(-_NEAR, _NEAR + 1)
    near = (window >= 0) & (window < len(at)) & (flow.take(window, mode="clip") == flow[:, None])
    known = near.sum(axis=1) - 1

    def margin(values: Floats) -> Floats:
        """The second least nearby, since one line may hang out."""
        around = values.take(window, mode="clip")
        return np.asarray(
            np.sort(np.where(near, around, np.inf), axis=1)[at, (known > 5).astype(int)]
        )

    indent, room = (left - margin(left)) / em, (-margin(-right) - right) / em
    wrapped = s.medium != PARAGRAPHS
    full = s.is_body & s.is_prose
    width = float(np.quantile((right - left)[full], 0.7)) if full.any() else 300.0
    edges = np.bincount(np.round(left[full] / 2).astype(int).clip(0, 999), minlength=1002)
    spot = np.round(left / 2).astype(int).clip(1, 999)
    aligned = edges[spot - 1] + edges[spot] + edges[spot + 1] >= max(0.04 * full.sum(), 2)
    sheets = s.layout.pages
    paged = s.medium == PRINTED and len(sheets)
    sheet = sheets[(s.lines["page"] - 1).clip(0, len(sheets) - 1)] if paged else None
    centred = (indent > 1) & (np.abs(indent - room) < 1)
    if sheet is not None:
        centred |= ~aligned & (np.abs(left + right - sheet["width"]) < 2 * em)
    height = (
        s.lines["baseline"] / np.maximum(sheet["height"], 1) if sheet is not None else np.nan * left
    )
    gaps = bins(s.gap, -0.25, 0.15, 0.45, 1, 2, 4)
    turns = np.where(np.diff(s.page, prepend=-1) > 0, 9, 8)
    yield "gap", np.where(turned, turns, np.where(s.opens_line, gaps, 0))
    yield "nearer", bins(s.gap - after(s.gap, np.nan), -0.8, -0.2, 0.2, 0.8)
    yield "indent", np.where(centred & wrapped, 6, bins(indent, -0.4, 0.4, 2.6, 6)) * s.opens_line
    yield "step", np.where(turned, 0, bins((left - before(left)) / em, -5, -0.4, 0.4, 5))
    yield "room", bins(room, 0.3, 2, 6, 14) * wrapped
    yield "width", bins((right - left) / max(width, 1), 0.15, 0.4, 0.7, 0.9, 1.04, 1.5) * wrapped
    yield "aligned", aligned
    yield "height", bins(height, 0.1, 0.25, 0.5, 0.75, 0.9)
    # What a column has above a segment and below it tells a footnote from a float.
    column, big = turned.cumsum(), s.size > 0.985 * em
    above, below = latest(big & s.is_prose), coming(big & s.is_prose)
    has_above = (above >= 0) & (column[above] == column)
    yield "foot", 2 * has_above + (np.append(column, -1)[below] == column)


def _wording(s: Segments) -> _Found:
    texts, count = s.texts, len(s.starts)
    words = s.sum_of(np.ones(len(s.words[0]), bool))
    yield "length", bins(s.length, 3, 8, 16, 30, 50, 90, UNWRAPPED, 500)
    yield "case", np.where(s.capitals, 0, bins(s.lower_share, 0.01, 0.25, 0.45, 0.7))
    yield "digits", bins(s.count(DIGIT) / s.length, 0.001, 0.08, 0.25, 0.5)
    yield "math", bins(s.count(MATH) / s.length, 0.001, 0.04, 0.12)
    yield "letters", bins((s.count(SMALL) + s.count(CAPITAL)) / s.length, 0.05, 0.4, 0.6, 0.75)
    yield "word-length", bins(s.length / words, 2.5, 4, 5.5)
    yield "commas", bins(s.count(COMMA) / words, 0.001, 0.12, 0.24)
    yield "stops", bins(s.count(STOP) - (s.kinds[s.ends - 1] == STOP), 1, 2, 4)
    yield "tabs", bins(s.count(TAB), 1, 2, 4)
    yield "tabs-near", bins(mean_near(s.count(TAB) > 0, 3), 0.01, 0.3, 0.6)
    yield "prose", s.is_prose
    yield "prose-near", bins(mean_near(s.is_prose, 3), 0.1, 0.35, 0.6, 0.8)
    starts = np.minimum(s.starts + [opening.words for opening in s.openings], s.ends - 1)
    yield "first", s.kinds[starts]
    yield "last", s.kinds[s.ends - 1]
    yield "end", [text[-1] if not text[-1].isalnum() else "" for text in texts]
    yield "cue", s.announced
    yield "any-cue", s.cue
    yield "standing", s.standing
    yield "form", s.form
    yield "series", _series(s)
    inside, tail, initials, code = np.zeros((4, count), np.int64)
    shapes, first_words, last_words = [""] * count, [""] * count, [""] * count
    at_an_end = (np.arange(count) < FRONT_LINES) | (np.arange(count) > count - _END)
    searched = (at_an_end & ~(s.is_body & (s.lower_share > 0.7))).tolist()
    for at in np.flatnonzero(~s.is_plain).tolist():
        text, opening = texts[at], s.openings[at]
        own = text[opening.words : opening.words + 30].split() or [""]
        shapes[at], first_words[at] = brief(text[:6])[:4], own[0].lower().rstrip(".:,")
        if len(text) < UNWRAPPED and _CODE.search(text):
            code[at] = 1
        last_words[at] = text[-20:].split()[-1].lower()
        if text[-1] == ")" or not text[-1].isalpha():
            tail[at] = (
                1 if _EQUATION_NUMBER.search(text[-12:]) else 2 * bool(_LEADER.search(text[-20:]))
            )
        if searched[at]:
            text = text[:300]
            inside[at] = sum(1 << n for n, x in enumerate(cues.INSIDE) if x.search(text))
            initials[at] = len(_INITIAL.findall(text))
    yield from {"opening": shapes, "first-word": first_words, "last-word": last_words}.items()
    yield "code", code
    yield "tail", tail
    yield "tail-near", 3 * (mean_near(tail == 1, 2) > 0) + bins(mean_near(tail == 2, 4), 0.2, 0.5)
    yield "inside", inside
    yield "initials", initials.clip(max=3)
    placed = (inside & 0b10001) > 0
    yield (
        "run-inside",
        np.bitwise_or.reduceat(inside, s.heads)[s.run],
    )
    yield "placed", placed
    yield "placed-near", bins(mean_near(placed, 2), 0.1, 0.3, 0.7)
    pages, page = dict[str, set[int]](), s.page.tolist()
    edge = np.isnan(s.drop) | after(np.isnan(s.drop), True) | ~s.is_body
    keys = {at: texts[at][:60].translate(_NO_DIGITS) for at in np.flatnonzero(edge).tolist()}
    for at, key in keys.items():
        pages.setdefault(key, set()).add(page[at])
    repeats = np.zeros(count, np.int64)
    repeats[list(keys)] = [len(pages[key]) * (len(key) > 5) for key in keys.values()]
    yield "repeated", bins(repeats, 2, 3)


def _series(s: Segments) -> Longs:
    """For a number: 2 if one before it in the same look leads up to it, and 1 if one follows.

    Either is 4 instead if the two stand as close as the items of a list. The three add up.
    """
    found = np.zeros(len(s.starts), np.int64)
    seen: dict[tuple[int, int, tuple[int, ...]], int] = {}
    for at in np.flatnonzero(among(s.form, _OF_SECTIONS)).tolist():
        number, form = s.openings[at].number, s.openings[at].form
        if form == cues.ROMAN:
            parts = (_ROMAN.index(number) + 1 if number in _ROMAN else 0,)
        else:
            parts = tuple(int(x) if x.isdecimal() else ord(x[0]) - 64 for x in number.split("."))  # type: ignore[assignment]
        look = int(s.type[at])
        earlier = seen.get((form, look, (*parts[:-1], parts[-1] - 1)))
        if earlier is None and parts[-1] == 1 and len(parts) > 1:
            earlier = seen.get((form, -1, parts[:-1]))
        if earlier is not None:
            found[earlier] |= 1 if at - earlier > 3 or parts[-1] == 1 else 4
            found[at] |= 2 if at - earlier > 3 or parts[-1] == 1 else 4
        seen[form, look, parts] = seen[form, -1, parts] = at
    return found


def _runs(s: Segments) -> _Found:
    run, heads = s.run, s.heads
    lines, length = np.bincount(run), np.bincount(run, s.length)
    at = np.arange(len(run))
    yield "in-run", 2 * (at == heads[run]) + (run != after(run, -1))
    yield "run-lines", bins(lines, 2, 3, 4, 7, 14)[run]
    yield "run-length", bins(length, 12, 30, 80, 200, 500)[run]
    yield "run-prose", bins(np.bincount(run, s.lower_share * s.length) / length, 0.1, 0.3, 0.5)[run]
    yield "run-tabs", bins(np.bincount(run, s.count(TAB) > 0) / lines, 0.01, 0.3, 0.6)[run]
    raised = np.bincount(run, s.sum_of(s.of_words("raised")))
    yield "run-raised", bins(raised / length, 0.001, 0.02)[run]
    yield "run-end", s.kinds[s.ends[np.append(heads[1:], len(run)) - 1] - 1][run]
    # A label that is cut off its line still opens the run that goes on after it.
    lead = np.where(s.opens_line[heads], heads, heads - 1)
    yield "run-cue", s.announced[lead][run]
    yield "run-opening", np.where(s.of_words("raised")[s.words[2]], 9, s.kinds[s.starts])[lead][run]
    body_prose = s.is_body[heads] & (np.bincount(run, s.is_prose) > 0)
    yield "next-run", np.where(after(body_prose), 3, after(bins(length, 80)))[run]
    yield "last-run", np.where(before(body_prose), 3, before(bins(length, 80)))[run]
    announces = (s.standing == cues.WHOLE_LINE) | (s.standing == cues.LABEL)
    yield "last-cue", before((s.cue * announces)[heads] * (length < 40))[run]


def _looks(s: Segments) -> _Found:
    """What the other runs with a segment's look are like: a paper sets its headings alike."""
    heads = s.heads
    looks, lasts = s.look[heads], np.append(heads[1:], len(s.run)) - 1
    others = np.bincount(looks)[looks] - 1

    def share(values: Any, *edges: float) -> Longs:
        sums = np.bincount(looks, values)[looks] - values
        return bins(np.where(others > 0, sums / np.maximum(others, 1), np.nan), *edges)[s.run]

    named = among(s.cue, _SECTIONS) & (s.standing == cues.WHOLE_LINE)
    captions = among(s.cue, (_FIGURE, _TABLE)) & (s.standing == cues.NUMBERED)
    body_prose = s.is_body & s.is_prose
    yield "look-runs", bins(others, 1, 3, 8, 25)[s.run]
    yield (
        "look-share",
        bins(np.bincount(s.look, s.length) / s.length.sum(), 0.003, 0.02, 0.08, 0.3)[s.look],
    )
    yield "look-named", share(named[heads], 0.01, 0.15, 0.4)
    yield "look-numbered", share(among(s.form, _OF_SECTIONS)[heads], 0.1, 0.6)
    yield (
        "look-captions",
        share((captions | before(captions & ~after(s.opens_line, True)))[heads], 0.05, 0.4),
    )
    yield "look-leads", share(after(body_prose)[lasts], 0.1, 0.35, 0.65)
    yield "look-short", share(np.bincount(s.run, s.length) < 110, 0.3, 0.8)
    yield "look-tabs", share(np.bincount(s.run, s.count(TAB)) > 0, 0.05, 0.3)
    places = s.page if s.medium == PRINTED else np.arange(len(s.run)) // 25
    pairs = np.unique(s.look * 4096 + places % 4096)
    last_page = np.zeros(s.look.max() + 1, np.int64)
    last_page[pairs // 4096] = pairs % 4096
    spread = bins(np.bincount(pairs // 4096), 2, 3)
    yield "look-pages", np.where(last_page == 0, 0, np.where(last_page == 1, 4, spread))[s.look]


def _resumes(s: Segments, under: Longs) -> Longs:
    """How the last prose in a run's look was left, if other lines or a page's end came between.

    It is 1 more if that ended in an open sentence, and 2 more if it stood under "Abstract".
    """
    prose = np.flatnonzero(np.bincount(s.run, s.is_prose)[s.run] > 0)
    prose = prose[s.look[prose].argsort(kind="stable")]
    last, own = prose[:-1], prose[1:]
    is_cut = (s.look[last] == s.look[own]) & ((own > last + 1) | (s.page[own] > s.page[last]))
    last, own = last[is_cut], own[is_cut]
    is_open = ~among(s.kinds[s.ends[last] - 1], (STOP, DIGIT))
    found = np.zeros(s.run[-1] + 1, np.int64)
    found[s.run[own]] = 1 + is_open + 2 * among(under[last], (_ABSTRACT, _SUMMARY))
    found[s.run[own]] += 4 * (s.kinds[s.starts[own]] == SMALL)
    return np.asarray(found[s.run])


def _outline(s: Segments) -> _Found:
    """Where a segment stands among the lines that name a part of the paper."""
    count, at = len(s.starts), np.arange(len(s.starts))
    page = s.page if s.medium == PRINTED else at // (25 if s.medium == PARAGRAPHS else 50)
    yield "page", np.where((page == page[-1]) & (page > 1), 5, bins(page, 1, 2, 4))
    yield "place", bins(at, 1, 3, 8, 20, 50, 120)
    announces = (s.standing == cues.WHOLE_LINE) | (s.standing == cues.LABEL)
    landmark = latest(among(s.cue, _LANDMARKS) & announces)
    yield "under", np.where(landmark < 0, 0, s.cue[landmark])
    yield "since", np.where(landmark < 0, 0, bins(s.run - s.run[landmark], 1, 2, 3, 6, 15))
    # The look that follows a landmark is that of its text.
    opened = np.minimum(landmark + 1, count - 1)
    # An abstract in a second language is a box.
    yield "abstracts", ((s.cue == _ABSTRACT) & announces).cumsum().clip(max=2)
    yield "as-opened", (landmark >= 0) * (1 + (s.look == s.look[opened]))
    states = []
    for cue in _ABSTRACT, _KEYWORDS, _INTRODUCTION:
        found = np.flatnonzero((s.cue == cue) & announces)
        # A structured abstract may have an introduction too, and a table of contents lists one.
        chosen = found[s.standing[found] == cues.WHOLE_LINE] if cue == _INTRODUCTION else found
        early = chosen[chosen < max(250, count // 5)]
        first = early[-1 if cue == _INTRODUCTION else 0] if len(early) else None
        states.append(np.zeros(count, np.int64) if first is None else 1 + (at >= first))
    yield "stage", 9 * states[0] + 3 * states[1] + states[2]
    yield "introduced", states[2]
    text = s.is_body & s.is_prose
    yield "body-before", bins((text * s.length).cumsum() - text * s.length, 1, 400, 1500, 3500)
    lists = s.follows_list.cumsum()
    yield "listed", np.where(s.follows_list, 3, (lists > 0) * (1 + (lists == lists[-1])))
    yield "before-list", after(s.follows_list)
    # A float's parts lie between its caption and the body's next lines of prose.
    captions = among(s.cue, (_FIGURE, _TABLE)) & (s.standing == cues.NUMBERED)
    captions &= ~(s.is_body & (s.run == before(s.run, -1)))
    resumed = text & (np.bincount(s.run, text * s.length)[s.run] > 150)
    resumed &= ~(np.bincount(s.run, captions) > 0)[s.run]
    above, below = latest(captions), coming(captions).clip(max=count - 1)
    is_under = (above >= 0) & (above > latest(resumed)) & (page - page[above] < 2)
    is_over = captions[below] & (below < coming(resumed)) & (page[below] == page)
    yield "caption-above", is_under * (1 + (s.cue[above] == _TABLE) + 2 * (page > page[above]))
    yield "from-caption", is_under * bins(s.run - s.run[above], 1, 2, 3)
    yield "caption-below", is_over * (1 + (s.cue[below] == _TABLE))
    resumes = _resumes(s, np.where(landmark < 0, 0, s.cue[landmark]))
    yield "resumes", resumes
    # An open sentence under "Abstract" goes on, and the introduction is yet to come.
    yield "cut-abstract", among(resumes, (4, 8)) & (states[2] == 1)
    last_text = before(latest(text), -1)
    ended = among(s.kinds[s.ends[last_text] - 1], (STOP, DIGIT))
    yield "open-sentence", (last_text >= 0) * (1 + ended + 2 * (last_text == at - 1))
