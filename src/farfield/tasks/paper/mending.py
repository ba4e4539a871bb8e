"""Rules for the zones that follow from a paper's structure, which a chain of lines cannot see."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from farfield.tasks.paper import cues
from farfield.tasks.paper.front_features import TERMS_OF_USE
from farfield.tasks.paper.lines import (
    ABSTRACT,
    AUTHORS,
    CAPTION,
    FRONT,
    HEADING,
    KEYWORDS,
    PARAGRAPH,
    TABLE,
    TITLE,
)
from farfield.tasks.paper.segments import PRINTED, TAB, Segments, Zone

_RUNNING = (HEADING, PARAGRAPH, ABSTRACT)
_ABSTRACT, _INTRODUCTION, _BOX, _TABLE, _KEYWORDS = cues.cue_numbers(
    "abstract", "introduction", "box", "table", "keywords"
)
_FIRST_PARTS = cues.cue_numbers("aim", "introduction")
_TYPED = re.compile(r"\\[@A-Za-z]|https?://|\S+@\w+\.\w")
_ONE_LEGAL_WORD = 2  # the bin of that feature
_LONGEST_LABEL, _SHORTEST_ABSTRACT, _LONGEST_ABSTRACT = 50, 100, 5000  # in characters


def mended_zones(zones: list[Zone], s: Segments, columns: Mapping[str, Any]) -> list[Zone]:
    # A cover's terms of use may be set so like an abstract that the tagger is in doubt.
    title = next((zone.first for zone in zones if zone.label == TITLE), 0)
    labels = {
        at: FRONT
        for at, (label, first, _) in enumerate(zones)
        if label == ABSTRACT and first < title and columns["cover"][first] == TERMS_OF_USE
    }
    labels |= dict.fromkeys(_bare_byline(zones, columns), AUTHORS)
    # A command or an address on a line of its own stands out as a heading does.
    labels |= {
        at: PARAGRAPH
        for at, (label, first, _) in enumerate(zones)
        if label == HEADING and s.medium == PRINTED and _TYPED.match(s.texts[first])
    }
    parts = _structured_abstract(zones, s) or _bare_abstract(zones, s, columns)
    # An abstract that breaks off in a sentence goes on, whatever a second one may cost.
    parts += [
        at
        for last, at in pairwise(n for n, zone in enumerate(zones) if zone.label in _RUNNING)
        if (zones[last].label, zones[at].label) == (ABSTRACT, PARAGRAPH)
        if columns["cut-abstract"][zones[at].first] and s.texts[zones[at].first][0].islower()
    ]
    labels |= dict.fromkeys(parts, ABSTRACT)
    relabelled = (zone._replace(label=labels.get(at, zone.label)) for at, zone in enumerate(zones))
    return _with_rows_freed(list(relabelled), s)


def _bare_byline(zones: list[Zone], columns: Mapping[str, Any]) -> list[int]:
    """The names right under the title, if no authors stand beside it."""
    labels = [zone.label for zone in zones]
    at = labels.index(TITLE) + 1 if TITLE in labels[:-1] else 0
    if not at or labels[at] != FRONT or AUTHORS in labels[max(at - 3, 0) : at + 2]:
        return []
    first = zones[at].first
    return [at] if columns["name-shaped"][first] and columns["common"][first] <= 1 else []


def _structured_abstract(zones: list[Zone], s: Segments) -> list[int]:
    """An abstract whose parts have headings on lines of their own, which look like sections.

    It ends at the keywords, or at a heading that is larger, is numbered, or begins anew.
    """
    is_label = (s.cue == _ABSTRACT) & (s.standing == cues.WHOLE_LINE)
    named = next((at for at, zone in enumerate(zones) if is_label[zone.first]), len(zones))
    # A sidebar may be read between the two.
    start = next((at for at in range(named + 1, len(zones)) if zones[at].label != FRONT), 0)
    if not start:
        return []
    top = zones[start].first
    if s.cue[top] not in _FIRST_PARTS or s.length[top] > _LONGEST_LABEL or s.form[top]:
        return []
    found, length = list[int](), 0
    for at, (label, first, end) in enumerate(zones[start:], start):
        is_higher = s.size[first] > s.size[top] + 0.4 or s.form[first] > 0
        is_higher |= 0 < s.lines["heading"][first] < s.lines["heading"][top]
        begins = s.cue[first] in (_INTRODUCTION, _BOX) or s.texts[first] == s.texts[top]
        if label == KEYWORDS or (found and label == HEADING and (is_higher or begins)):
            return found
        if label in _RUNNING:
            found.append(at)
            length += s.length[first:end].sum()
        if length > _LONGEST_ABSTRACT:
            break
    return []


def _bare_abstract(zones: list[Zone], s: Segments, columns: Mapping[str, Any]) -> list[int]:
    """The only prose before the first heading, if the paper has no abstract otherwise."""
    labels = [zone.label for zone in zones]
    if ABSTRACT in labels or HEADING not in labels:
        return []
    stop = labels.index(HEADING)
    # Running text does not begin before its introduction.
    is_introduced = (
        s.cue[zones[stop].first] == _INTRODUCTION and labels[:stop].count(PARAGRAPH) == 1
    )
    found = [
        at
        for at, (label, first, end) in enumerate(zones[:stop])
        # A page has notes and sidebars too, but those do not lead up to the keywords.
        if (label == FRONT and (s.medium != PRINTED or s.announced[end] == _KEYWORDS))
        or (label == PARAGRAPH and is_introduced and AUTHORS in labels[:at])
        if s.is_prose[first] and s.length[first:end].sum() > _SHORTEST_ABSTRACT
        if not s.cue[first] and columns["legal"][first] <= _ONE_LEGAL_WORD
        if "@" not in s.text[s.starts[first] : s.ends[end - 1]]
    ]
    return found if len(found) == 1 else []


def _with_rows_freed(zones: list[Zone], s: Segments) -> list[Zone]:
    """A table's caption ends before a line that has cells."""
    found, cut = list[Zone](), 0
    for label, first, end in zones:
        if cut and label == TABLE:
            first = found.pop().first
        is_of_table = label == CAPTION and s.cue[first] == _TABLE
        rows = range(first + 1, end) if is_of_table else ()
        cut = next((at for at in rows if s.opens_line[at] and _has_cells(s, at, end)), 0)
        found += [Zone(label, first, cut or end), *([Zone(TABLE, cut, end)] if cut else ())]
    return found


def _has_cells(s: Segments, at: int, end: int) -> bool:
    """On the first pages a line is cut at its wide gaps."""
    is_cut = at + 1 < end and s.text[s.ends[at]] == "\t"
    return bool(is_cut or s.count(TAB)[at]) and not s.is_prose[at]
