"""What the tagger of zones sees of the first lines: where the title is, and what reads as names."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.tasks.paper import cues
from farfield.tasks.paper.columns import among
from farfield.tasks.paper.naming import PARTICLES, WORD
from farfield.tasks.paper.segments import CAPITAL, PRINTED, SMALL, UNWRAPPED, Segments
from farfield.tasks.references.finding.features.binning import bins

FRONT_LINES, _COVER_LINES = 150, 70
TERMS_OF_USE = 3  # as "cover", which is 2 for the rest of that sheet, and 1 above the title
_OWN_WORDS = 40_000  # so many characters show which words a paper has in lower case

_OF_TITLE_PAGES = cues.cue_numbers("organisation", "genre")
_AFTER_NAMES = cues.cue_numbers("abstract", "summary", "keywords", "introduction", "editor")
_NAME = re.compile(r"[A-ZÀ-ÞА-Я][^\W\d_]{3,}")
_BETWEEN_NAMES = re.compile(r"[,;·•|&\t，、；・(]| (?:and|und|et|AND|[yeи]) ")
_LEGAL = re.compile(
    r"(copyright|©|li[cz]en[scz]|rights|urheber|nutzungs|droits|derechos|direitos)|permi[st]"
    r"|distribut|download|terms|commercial|reposit|publi[cs]|reproduc|legal|archiv|verbreit"
)
_NO_NAME = re.compile(rf"{cues.INSIDE[0].pattern}|\d{{4}}")
_LIKELIEST = 5  # the prominence of the likeliest title, above that of all other runs
_HAN_NAME = re.compile(r"\W*[\u3040-\u9fff]{1,2}\s?[\u3040-\u9fff]{1,3}\W*\d?\W*")


def at_the_front(s: Segments) -> Iterator[tuple[str, Any]]:
    found = dict(_around_title(s))
    yield from found.items()
    yield from _as_names(s, title := int((found["prominence"] == _LIKELIEST).argmax()))
    # Terms of use have many of these words, and an abstract seldom two.
    words, has_rights = defaultdict[int, set[str]](set), np.zeros(s.run[-1] + 1, bool)
    for run, text in zip(s.run[:_COVER_LINES].tolist(), s.texts, strict=False):
        for word in _LEGAL.finditer(text[:1000].lower()):
            words[run].add(word[0])
            has_rights[run] |= bool(word[1])
    counts = np.zeros(len(has_rights))
    counts[list(words)] = list(map(len, words.values()))
    legal = bins(np.where(has_rights, counts, counts.clip(max=1)), 1, 2, 3)[s.run]
    yield "legal", legal
    on_cover = (s.page < s.page[title]) | (found["covered"] == 2)
    yield "cover", np.where(on_cover, TERMS_OF_USE - (legal <= 2), np.arange(len(legal)) < title)


def _around_title(s: Segments) -> Iterator[tuple[str, Any]]:
    """The likeliest title is the largest run on the first pages that has a few words."""
    run, heads = s.run, s.heads
    lines = np.bincount(run)
    first_page = s.page[heads] if s.medium == PRINTED else (heads > 12) * 3
    words = np.bincount(run, s.count(SMALL) + s.count(CAPITAL))
    uncued = (s.cue * (s.standing == cues.WHOLE_LINE))[heads] == 0
    worth = s.size[heads] * (1 + 0.04 * s.is_bold[heads]) * (1 - 0.15 * first_page)
    worth *= np.interp(words, (0, 12, 35, 220, 400), (0.1, 0.45, 1, 1, 0.6)) * (0.5 + 0.5 * uncued)
    worth *= (first_page < 3) * (1 - heads / (40 * len(run)))
    worth *= 1 - 0.15 * among(s.cue[heads], _OF_TITLE_PAGES)
    title = _behind_a_cover(s, worth) or int(worth.argmax())
    yield (
        "prominence",
        np.where(run == title, _LIKELIEST, bins(worth / max(worth[title], 1), 0.01, 0.7, 0.9)[run]),
    )
    yield "from-title", bins(run - title, -3, -1, 0, 1, 2, 3, 5, 9, 20, 50)
    like_title = s.look == s.look[heads[title]]
    baseline, last = s.lines["baseline"], heads[title] + lines[title] - 1
    on_page = (s.page == s.page[last]) & (s.medium == PRINTED)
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


def _behind_a_cover(s: Segments, worth: Any) -> int:
    """The second page's largest run, if the first page cites it under a banner of its own."""
    pages = s.page[s.heads]
    banner, title = int(worth.argmax()), int((worth * (pages == 1)).argmax())
    if pages[banner] or pages[title] != 1 or worth[title] < 0.7 * worth[banner]:
        return 0
    cover, own, large = (
        "".join(filter(str.isalpha, "".join(compress(s.texts, chosen)).lower()))
        for chosen in (s.page == 0, s.run == title, s.run == banner)
    )
    return title * (len(own) > 20 and own in cover and own[:20] not in large and large not in own)


def _as_names(s: Segments, title: int) -> Iterator[tuple[str, Any]]:
    is_read = (~s.is_plain & (s.length <= UNWRAPPED)).tolist()
    front = [text * is_read[at] for at, text in enumerate(s.texts[:FRONT_LINES])]
    blank = np.zeros(len(s.texts) - len(front), np.int64)
    names = [_NAME.findall(text) if "@" not in text else [] for text in front]
    # A word that the paper has in lower case too is seldom a name.
    own = {x.lower() for each in names for x in each}.intersection(s.text[:_OWN_WORDS].split())
    common = [sum(x.lower() in own for x in each) / len(each) if each else np.nan for each in names]
    yield "front-words", front + [""] * len(blank)
    margins = " ".join(s.text[start:end] for start, end in s.margins)
    yield "mailed", np.concatenate([_mailed(front, names, margins), blank])
    yield "han", np.concatenate([list(map(_han, front)), blank])
    yield "common", np.concatenate([bins(np.array(common), 0.01, 0.5), blank])
    shaped = np.concatenate([list(map(_shaped, front)), blank]) * (s.announced == 0)
    yield "name-shaped", shaped
    # A paper sets its authors alike: as the first line of names under its title.
    named = np.flatnonzero((shaped > 0) & (s.run > s.run[title]) & (s.run < s.run[title] + 5))
    yield "byline", _byline(s, int(named[0])) if len(named) else 0 * shaped


def _byline(s: Segments, first: int) -> Longs:
    """3 for the first names. From there to the text, 2 for a line in their type, and else 1."""
    at = np.arange(len(s.starts))
    is_text = among(s.announced, _AFTER_NAMES) | s.is_plain | (s.length > 2 * UNWRAPPED)
    is_over = ((is_text | (s.page > s.page[first])) & (at > first)).cumsum() > 0
    return np.asarray((1 + (s.type == s.type[first]) + (at == first)) * ((at >= first) & ~is_over))


def _shaped(text: str) -> int:
    """0 if a line does not open as a name does, 1 if it is one, 2 if more follows, 3 if names."""
    parts = (part for part in _BETWEEN_NAMES.split(text) if len(part.strip("0123456789*† ")) > 1)
    if not text or not _is_name(next(parts, "")):
        return 0
    others = list(map(_is_name, parts))
    return 1 + bool(others) + (2 * sum(others) > len(others))


def _is_name(text: str) -> bool:
    words = [x for x in WORD.findall(text) if x[1:] or x.isupper()]
    is_cased = all(x[0].isupper() or PARTICLES.fullmatch(x) for x in words)
    is_shaped = (1 < len(words) < 6 and is_cased) or _HAN_NAME.fullmatch(text)
    return bool(is_shaped) and not _NO_NAME.search(text)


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
