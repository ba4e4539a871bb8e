"""What the tagger of zones sees of the first lines: where the title is, and what reads as names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.tasks.paper import cues
from farfield.tasks.paper.naming import PARTICLES
from farfield.tasks.paper.segments import CAPITAL, SMALL, UNWRAPPED, Segments
from farfield.tasks.references.finding.features.binning import bins

FRONT_LINES = 150
_OWN_WORDS = 40_000  # so many characters show which words a paper has in lower case

_OF_TITLE_PAGES = cues.cue_numbers("organisation", "genre")
_NAME = re.compile(r"[A-ZÀ-ÞА-Я][^\W\d_]{3,}")
_BETWEEN_NAMES = re.compile(r"[,;·•|&\t，、；・(]| (?:and|und|et|AND|[yeи]) ")
_WORD = re.compile(r"[^\W\d_]+(?:[-‐'’][^\W\d_]+)*")
_HAN_NAME = re.compile(r"\W*[\u3040-\u9fff]{1,2}\s?[\u3040-\u9fff]{1,3}\W*\d?\W*")


def around_title(s: Segments) -> Iterator[tuple[str, Any]]:
    """The likeliest title is the largest run on the first pages that has a few words."""
    run, heads = s.run, np.flatnonzero(np.diff(s.run, prepend=-1))
    lines = np.bincount(run)
    first_page = s.page[heads] if not s.medium else (heads > 12) * 3
    words = np.bincount(run, s.count(SMALL) + s.count(CAPITAL))
    uncued = (s.cue * (s.standing == cues.WHOLE_LINE))[heads] == 0
    worth = s.size[heads] * (1 + 0.04 * (s.type[heads] >> 1 & 1)) * (1 - 0.15 * first_page)
    worth *= np.interp(words, (0, 12, 35, 220, 400), (0.1, 0.45, 1, 1, 0.6)) * (0.5 + 0.5 * uncued)
    worth *= (first_page < 3) * (1 - heads / (40 * len(run)))
    worth *= 1 - 0.15 * np.isin(s.cue[heads], _OF_TITLE_PAGES)
    title = int(worth.argmax())
    yield (
        "prominence",
        np.where(run == title, 5, bins(worth / max(worth[title], 1), 0.01, 0.7, 0.9)[run]),
    )
    yield "from-title", bins(run - title, -3, -1, 0, 1, 2, 3, 5, 9, 20, 50)
    like_title = s.look == s.look[heads[title]]
    baseline, last = s.lines["baseline"], heads[title] + lines[title] - 1
    on_page = (s.page == s.page[last]) & (s.medium == 0)
    under = np.where(on_page, (baseline - baseline[last]) / s.size[s.body], np.nan)
    yield "under-title", np.where(like_title & on_page, 7, bins(under, -0.1, 5, 10, 20, 40))
    long = (np.bincount(run, s.is_prose * s.length) > 250) & (np.arange(len(heads)) > title)
    yield "prose-rank", (bins(long.cumsum(), 1, 2, 3, 5, 9) * 2 + long)[run]
    # A cover sheet, or the first page of the text, may print the title again.
    spelt = "".join(cues.plain(" ".join(s.texts[heads[title] : last + 1])).split())
    bare = ("".join(cues.plain(text[:200]).split()) for text in s.texts[:FRONT_LINES])
    again = np.zeros(len(run), bool)
    again[:FRONT_LINES] = [len(text) > 10 and text[2:-2] in spelt for text in bare]
    yield "titled", again * (1 + (run >= title) + (run > title))
    is_covered = (again & (s.page == 0)).any() and (again & (s.page == 1) & ~s.is_body).any()
    yield "covered", is_covered * (1 + (s.page == 0))


def as_names(s: Segments) -> Iterator[tuple[str, Any]]:
    is_read = (~s.is_plain & (s.length <= UNWRAPPED)).tolist()
    front = [text * is_read[at] for at, text in enumerate(s.texts[:FRONT_LINES])]
    rest, own = len(s.texts) - len(front), set(s.text[:_OWN_WORDS].split())
    names = [_NAME.findall(text) if "@" not in text else [] for text in front]
    # A word that the paper has in lower case too is seldom a name.
    common = [sum(x.lower() in own for x in each) / len(each) if each else np.nan for each in names]
    yield "front-words", front + [""] * rest
    yield "mailed", np.pad(_mailed(front, names, s.margins), (0, rest))
    yield "han", np.pad(list(map(_han, front)), (0, rest))
    yield "name-shaped", np.pad(list(map(_shaped, front)), (0, rest))
    yield "common", np.pad(bins(np.array(common), 0.01, 0.5), (0, rest))


def _shaped(text: str) -> int:
    """0 if a line does not open as a name does, 1 if it is one, 2 if more follows, 3 if names."""
    parts = (part for part in _BETWEEN_NAMES.split(text) if len(part.strip("0123456789*† ")) > 1)
    if not text or not _is_name(next(parts, "")):
        return 0
    others = list(map(_is_name, parts))
    return 1 + bool(others) + (2 * sum(others) > len(others))


def _is_name(text: str) -> bool:
    words = [x for x in _WORD.findall(text) if x[1:] or x.isupper()]
    is_cased = all(x[0].isupper() or PARTICLES.fullmatch(x) for x in words)
    return (1 < len(words) < 6 and is_cased) or bool(_HAN_NAME.fullmatch(text))


def _mailed(texts: list[str], names: list[list[str]], margins: str) -> Longs:
    """1 if one of a line's names is in another line's e-mail address, and 2 if in a margin."""
    local = " ".join(word.partition("@")[0] for x in texts for word in x.split() if "@" in word)
    mailed, headed = (
        np.array([any(cues.plain(name) in place for name in own) for own in names], np.int64)
        for place in map(cues.plain, (local, margins))
    )
    return mailed + 2 * headed


def _han(text: str) -> int:
    """0 without Chinese or Japanese script, 1 if its stretches are as short as names, else more."""
    longest = 0 if text.isascii() else max(map(len, cues.HAN.findall(text)), default=0)
    return bisect_right((1, 5, 9, 25), longest)
