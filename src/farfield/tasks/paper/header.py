"""The words of the header, wherever it is printed, and the words of its affiliations."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise, takewhile
from typing import Any

import numpy as np

from farfield.core.characters import code_points
from farfield.core.document import Document, Span
from farfield.core.excerpts import excerpt
from farfield.core.layout import WORD, Layout
from farfield.core.registry import component
from farfield.features.tokenisers.base import tokens_of
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import Part
from farfield.tasks.paper import blocks, cues, lines, naming
from farfield.tasks.paper.blocks import Block
from farfield.tasks.paper.columns import (
    Columns,
    after,
    among,
    before,
    coming,
    described,
    latest,
    values_at,
)
from farfield.tasks.references.finding.features.binning import bins
from farfield.tasks.references.items.dates import parse_date

GIVEN, FAMILY, SUFFIX, GROUP = "given", "family", "suffix", "group"
MARK, LABEL = "mark", "label"  # the same sign after an author, and before an affiliation
AFFILIATION, EMAIL, ORCID, KEYWORD = "affiliation", "email", "orcid", "keyword"
DOI, DATE, JOURNAL = "doi", "date", "journal"

# The zone of each of the header's lines, and whether it stands by the title.
_Zones = Sequence[tuple[str, bool]]
_ZONES: tuple[str, ...] = (
    lines.AUTHORS,
    lines.AFFILIATION,
    lines.KEYWORDS,
    lines.FRONT,
    lines.FOOTNOTE,
)
_ZONES += (lines.MARGIN,)
_NOTES, _FRONT_LINES = 6, 300  # the most that are read
_LONGEST_DATE = 30
_CITED_NAMES = 60  # the most that are looked for, each in the whole text
_OTHERS = cues.cue_numbers("contact", "editor")
_KINDS = ("email", "doi", "url", "orcid", "word", "number", "sign")
# What parts a token from the one before.
_TOUCHING, _SPACE, _WIDE, _NEW_LINE, NEW_BLOCK = range(5)
_GAPS = {"\t": _WIDE, "\n": _NEW_LINE}
# In the text that this reads, \1 stands for a raised letter and \2 for a raised digit.
_TOKEN = re.compile(
    r"(?P<email>(?:[{\[][\w\s,.|-]{1,200}[}\]] ?|\b[\w.+'-]{1,64})@[\w-]+(?:\.[\w-]+)+)"
    r"|(?P<doi>10\.\d{4,9} ?/[^\s|]*[^\W_])"
    r"|(?P<url>(?:https?://|www\.)(?>(?!10\.\d{4}|\d{4}-\d{4}-)\S)*+)"
    r"|(?P<orcid>\d{4}[-‐–]\d{4}[-‐–]\d{4}[-‐–]\d{3}[\dX])"
    r"|(?P<word>[\u3040-\u9fff]|[^\W\d_¹²³⁰-⁹ᵃ-ᶻ](?>[-‐'’]?[^\W\d_¹²³⁰-⁹ᵃ-ᶻ\u3040-\u9fff]|[\u0300-\u036f])*+)"
    r"|(?P<number>\d+|\x02+|[¹²³⁰⁴-⁹]+)|(?P<sign>\*+|∗+|\S)"
)
_ORCID_ICON = re.compile(r"(?<=[^\W\dA-Z])ID(?![^\W\d])")
_PARTING = code_points(",;:()|·•&，；：（）、")
_RAISED_SIGNS = code_points("⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ")


@component("paper-header@1")
@dataclass(frozen=True)
class Header(Part):
    """A block on each line. Titles and abstracts are not in it, but the first notes and heads."""

    @property
    def prefix(self) -> str:
        return "header>"

    def cut(self, analysis: Analysis) -> list[Document]:
        source, all_blocks = analysis.source, blocks.blocks_of(analysis)
        found = [block for block in all_blocks if block.label in _ZONES[:3]]
        front = [block for block in all_blocks if block.label == lines.FRONT]
        so_far = np.cumsum([len(block.places) for block in front])
        found += front[: so_far.searchsorted(_FRONT_LINES)]
        notes = [block for block in all_blocks if block.label == lines.FOOTNOTE]
        found += list(blocks.marked_notes(source).values())[:_NOTES]
        for s in (each.meta[lines.SEGMENTS] for each in analysis.of(lines.LINES)):
            found += [note for note in notes[:_NOTES] if s.page[note.first] < 2]
            found += [Block(lines.MARGIN, [place]) for place in s.margins]
        if not found:
            return []
        found.sort(key=lambda block: block.places[0])
        text = blocks.one_a_line(source, blocks.joined(analysis, found))
        titles = (place for x in all_blocks if x.label == lines.TITLE for place in x.places)
        title = " ".join(source.text[start:end] for start, end in titles)
        near = _by_the_title(analysis, all_blocks)
        return [with_words(text, [(x.label, x.places[0] in near) for x in found], title)]

    def declared(self, document: Document) -> list[Span]:
        """The first line that has the style of a date, unless it says what happened then."""
        if (layout := document.layout) is None or not (layout.lines["kind"] == "date").any():
            return []
        own = layout.words[layout.lines["kind"][layout.words["line"]] == "date"]
        if not len(own := own[own["line"] == own["line"][:1]]):
            return []
        start, end = int(own["start"][0]), int(own["end"][-1])
        text = document.text[start:end]
        is_date = len(text) <= _LONGEST_DATE and not cues.opening_of(text).cue and parse_date(text)
        return [Span(start, end, DATE, text)] if is_date else []

    def mended(self, document: Document, spans: Sequence[Span]) -> Sequence[Span]:
        """Beyond the abstract, a few names that the byline lacks are reviewers' or editors'."""
        names = [span for span in spans if span.label in (GIVEN, FAMILY, SUFFIX, MARK)]
        byline, others = set[str](), defaultdict[int, list[Span]](list)
        tops = values_at(document, "top", [span.start for span in names]) if names else []
        for span, is_top in zip(names, tops, strict=True):
            if not is_top:
                others[document.text.rfind("\n", 0, span.start)].append(span)
            elif span.label == FAMILY:
                byline.add(cues.plain(span.text))
        strange = set[Span]()
        for own in others.values():
            families = {cues.plain(span.text) for span in own if span.label == FAMILY}
            if len(families) < len(byline) and families.isdisjoint(byline):
                strange.update(own)
        return [span for span in spans if span not in strange] if strange else spans


HEADER = Header()


def _by_the_title(analysis: Analysis, own: list[Block]) -> set[blocks.Place]:
    """Authors mostly stand just above the title, or between it and the first prose after it."""
    at = next((n for n, block in enumerate(own) if block.label == lines.TITLE), 0)
    if at:
        pages = analysis.of(lines.LINES)[0].meta[lines.SEGMENTS].page
        at -= int(pages[own[at - 1].last] == pages[own[at].first])
    under = takewhile(lambda x: x.label not in (lines.ABSTRACT, lines.PARAGRAPH), own[at + 1 :])
    return {block.places[0] for block in (*own[at : at + 1], *under)}


def header_of_text(document: Document, zone: str, end: int | None = None) -> Document:
    """Return the excerpt for a bare string of names or of affiliations, up to `end`."""
    words = [word.span() for word in re.finditer(r"\S+", document.text[:end])]
    joined = excerpt(document, [x for word in words for x in (" ", word)][1:])
    return with_words(joined, [(zone, True)])


def with_words(header: Document, zones: _Zones, title: str = "") -> Document:
    """Return the header with its tokens and their features."""
    matches = list(_TOKEN.finditer(_with_raised_hidden(header)))
    starts, ends = np.array([match.span() for match in matches], np.int32).reshape(-1, 2).T
    kinds = np.array([_KINDS.index(str(match.lastgroup)) for match in matches])
    columns = _features(header, zones, title, starts, ends, kinds) if matches else {}
    return described(header, tokens_of(starts, ends), columns)


def _with_raised_hidden(header: Document) -> str:
    text = _ORCID_ICON.sub("  ", header.text)
    if header.layout is None:
        return text
    signs, words = list(text), header.layout.words
    for start, end in words[words["raised"]][["start", "end"]].tolist():
        for at in range(start, end):
            signs[at] = "\2" if signs[at].isdigit() else "\1" if signs[at].isalpha() else signs[at]
    return "".join(signs)


def _features(
    header: Document, zones: _Zones, title: str, starts: Any, ends: Any, kinds: Any
) -> Columns:
    assert header.origin is not None
    text, whole, at = header.text, header.origin.whole.text, np.arange(len(starts))
    words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    codes, layout = code_points(text), header.layout
    block = (codes == 10).cumsum()[starts]
    zone, top = np.array([(_ZONES.index(x), is_top) for x, is_top in zones]).T[:, block]
    set_as = _set_as(layout, starts)
    raised = set_as["raised"] | among(codes[starts], _RAISED_SIGNS)
    # What parts two tokens is read in the document, where the lines are not joined.
    places = header.origin.to_whole(starts).tolist()
    parted = [whole[max(place - 40, 0) : place].rstrip(" ")[-1:] for place in places]
    gap = np.array([_GAPS.get(sign, _SPACE) for sign in parted])
    gap[(gap == _SPACE) & set_as["apart"]] = _WIDE
    gap[starts <= before(ends, -1)] = _TOUCHING
    gap[np.diff(block, prepend=-1) > 0] = NEW_BLOCK

    is_word = (kinds == _KINDS.index("word")) & ~raised
    folded = [word.lower() for word in words]
    joining = [x in ("and", "und", "et") or y == "y" for x, y in zip(folded, words, strict=True)]
    is_year = (kinds == _KINDS.index("number")) & (ends - starts == 4) & ~raised & (gap < _WIDE)
    # The last word before a year is its month, and no part of a name.
    dated = is_word & np.append(is_year, False)[after(coming(is_year | is_word), len(words))]
    parting = among(codes[starts], _PARTING) | raised | joining | (dated & (zone == 0))
    opens = (gap >= _WIDE) | before(parting, True) | parting
    clause, heads = opens.cumsum() - 1, np.flatnonzero(opens)
    counted = is_word.cumsum()
    done = counted - (counted - is_word)[heads][clause]
    length = np.bincount(clause, is_word)[clause]
    organised = np.array([bool(cues.INSIDE[0].match(word.title())) for word in words])

    cue = np.zeros(len(words), np.int64)
    for n in np.flatnonzero(is_word & ((gap >= _WIDE) | ~before(is_word, False))).tolist():
        opening = cues.opening_of(text[starts[n] : starts[n] + 70].partition("\n")[0])
        cue[n] = opening.cue if opening.standing != cues.IN_TEXT or opening.end > 5 else 0
    said = latest(cue > 0)
    same_block = (said >= 0) & (block[said] == block)
    of_others = same_block & among(cue[said], _OTHERS)
    line = (gap >= _NEW_LINE).cumsum() - 1

    def in_line(chosen: Any) -> Any:
        return np.bincount(line, chosen)[line] > 0

    named = {word for word, own in zip(folded, is_word & (zone == 0), strict=True) if own}
    elsewhere = {word for word, own in zip(folded, is_word & (zone > 0), strict=True) if own}
    # A name may go on in the next line.
    names = (parting | (gap == _WIDE) | (gap == NEW_BLOCK)).cumsum()
    counts, is_doi = Counter(folded), kinds == _KINDS.index("doi")
    face = 2 * set_as["bold"] + set_as["italic"] + 4 * set_as["font"].astype(np.int64)
    last_word = before(latest(is_word)).clip(0)
    pages = layout.lines["page"][set_as["line"]] if layout is not None else 0 * at
    brackets = np.cumsum((codes[starts] == ord("(")) * 1 - (codes[starts] == ord(")")))
    title_words, in_byline = naming.WORD.findall(title.lower()), is_word & (zone == 0)
    in_title = set(title_words)
    is_titled = is_word & [word in in_title for word in folded]
    titled, line_length = np.bincount(clause, is_titled)[clause], np.bincount(line, is_word)[line]
    mails = " ".join(word.partition("@")[0] for word in folded if "@" in word)
    # A word that the paper has in lower case too is seldom a name.
    common = np.zeros(len(words), bool)
    for n in np.flatnonzero(in_byline & (ends - starts > 2))[: 3 * _CITED_NAMES].tolist():
        common[n] = f" {folded[n]} " in whole
    han = is_word & (codes[starts] >= 0x3040) & (codes[starts] <= 0x9FFF)
    return {
        "titled": bins(titled / np.maximum(length, 1), 0.4, 0.9) * (length > 1),
        "line-titled": bins(np.bincount(line, is_titled)[line], 2, 4, 6),
        "quotes": _quotes(folded, is_word, title_words),
        "dated": dated,
        "line-length": bins(line_length, 2, 3, 4, 6, 10),
        "mailed": np.array([len(word) > 3 and word in mails for word in folded]),
        "top": top,
        "common": common,
        "han": han,
        "han-name": han * (1 + (np.bincount(names, han & (gap == _SPACE))[names] > 0)),
        "line-digits": in_line((kinds == _KINDS.index("number")) & (ends - starts > 1) & ~raised),
        "semicolons": np.bincount(block, codes[starts] == ord(","))[block].clip(max=2).astype(int)
        + 3 * (np.bincount(block, codes[starts] == ord(";"))[block] > 0),
        "alone": bins(np.bincount(block, is_word)[block], 2, 3, 5),
        "zone": zone,
        "gap": gap,
        "kind": kinds,
        "raised": raised,
        "any-raised": np.bincount(block, raised)[block] > 0,
        "restyled": (face != face[last_word])
        + 2 * (set_as["size"] < 0.9 * set_as["size"][last_word]),
        "page": bins(pages - pages.min(), 1, 2),
        "clause": np.where(
            parting, 0, 1 + 3 * done.clip(max=3) + (length - done).clip(max=2)
        ).astype(int),
        "clause-length": bins(length, 1, 2, 3, 5, 8),
        "organised": 2 * (np.bincount(clause, organised)[clause] > 0) + in_line(organised),
        "organised-ahead": np.append(block, -1)[coming(organised)] == block,
        "organised-before": (latest(organised) >= 0) & (block[latest(organised)] == block),
        "said": np.where(said < 0, 0, cue[said]) * (same_block | (block[said] == block - 1)),
        "since-said": np.where(same_block, bins(at - said, 1, 3, 8, 20), 0),
        "line-has": 2 * in_line(is_doi) + in_line(kinds == _KINDS.index("email")),
        "named": np.array([word in named for word in folded]) & (zone > 0),
        "cited-as": _cited_as(folded, in_byline & ~parting, names, whole),
        "as-authors": _as_authors(set_as, in_byline & ~of_others, block),
        **_in_names(is_word & ~parting, ends - starts, names, block),
        "particle": naming.particles(words),
        "recurs": np.array([word in elsewhere for word in folded]) & (zone == 0),
        "repeats": bins(np.array([counts[word] for word in folded]), 2, 3),
        "doi-rank": is_doi * bins(is_doi.cumsum(), 2, 3),
        "authors-seen": bins(
            np.cumsum((zone == _ZONES.index(lines.AUTHORS)) & (gap == NEW_BLOCK)), 1, 2
        ),
        "bracketed": brackets > (brackets - (codes[starts] == ord("(")))[latest(gap == NEW_BLOCK)],
        "block-end": after(gap, NEW_BLOCK) == NEW_BLOCK,
    }


def _quotes(words: list[str], is_word: Any, title: list[str]) -> Any:
    """2 for a word in a stretch of the title's, as of a running head, and 1 for its first word."""
    places, pairs = np.flatnonzero(is_word), set(pairwise(title))
    own = [words[at] for at in places.tolist()]
    goes_on = np.array([pair in pairs for pair in pairwise([*own, ""])], bool)
    found = np.zeros(len(words), np.int64)
    found[places] = np.where(goes_on | before(goes_on, False), 2, [[x] == title[:1] for x in own])
    return found


def _in_names(is_word: Any, lengths: Any, name: Any, block: Any) -> Columns:
    """A word's place between the signs that part names, and what its block's names are like."""
    counted, sizes = is_word.cumsum(), np.bincount(name, is_word)
    done = counted - (counted - is_word)[latest(np.diff(name, prepend=-1) > 0)]
    ends_name = is_word & (done == sizes[name])
    count = np.bincount(block, ends_name)
    usual = np.bincount(block, is_word) / np.maximum(count, 1)
    short = np.bincount(block, ends_name & (lengths < 3)) / np.maximum(count, 1)
    # "Ann Lee MD" ends in a degree, but "Lee MD" cannot.
    is_sure = np.bincount(block, ends_name & (lengths < 3) & (done == 2)) > 0
    return {
        "in-name": is_word * (4 * done.clip(max=4) + (sizes[name] - done).clip(max=3).astype(int)),
        "parted": ((count > 1) * bins(usual, 1.7, 3.7))[block],
        "initials-last": ((short > 0.6) * (1 + is_sure))[block],
    }


def _as_authors(set_as: Any, in_names: Any, block: Any) -> Any:
    """0 without a block of authors; else whether a word is in the first, or in its type."""
    if not in_names.any():
        return np.zeros(len(block), np.int64)
    first = in_names.argmax()
    alike = np.abs(set_as["size"] - set_as["size"][first]) < 0.3
    alike &= (set_as["bold"] == set_as["bold"][first]) & (set_as["font"] == set_as["font"][first])
    return np.where(block == block[first], 1, 2 + alike + 2 * (np.abs(block - block[first]) > 4))


def _cited_as(words: list[str], in_name: Any, clause: Any, whole: str) -> Any:
    """Where the paper's citations of each name put its family name."""
    # Most lines are ASCII, and so quickly made plain.
    found, text = np.zeros(len(words), np.int64), "\n".join(map(cues.plain, whole.split("\n")))
    names = groupby(np.flatnonzero(in_name).tolist(), clause.__getitem__)
    for _, own in islice(names, _CITED_NAMES):
        if 1 < len(places := list(own)) < 9:
            found[places] = naming.cited_parts([cues.plain(words[at]) for at in places], text)
    return found


def _set_as(layout: Layout | None, starts: Any) -> Any:
    if layout is None or not len(layout.words):
        return np.zeros(len(starts), WORD)
    words = layout.words_at(starts)
    words["apart"] &= words["start"] == starts
    return words


@component("paper-affiliations@1")
@dataclass(frozen=True)
class Affiliations(Part):
    """An affiliation on each line."""

    @property
    def prefix(self) -> str:
        return f"{HEADER.prefix}{AFFILIATION}/"

    def cut(self, analysis: Analysis) -> list[Document]:
        return [found for header in analysis.of(HEADER) for found in affiliations_in(header)]


AFFILIATIONS = Affiliations()


def affiliations_in(header: Document) -> list[Document]:
    places = [
        (x.start, x.end, x.text.replace("\n", " ")) for x in header.spans if x.label == AFFILIATION
    ]
    pieces = [piece for place in places for piece in ("\n", place)][1:]
    return [excerpt(header, pieces, with_layout=False)] if pieces else []
