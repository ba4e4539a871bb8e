"""Real papers, in which the publisher's JATS says where each reference begins and ends."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

import farfield as ff
from farfield.core.excerpts import excerpt
from farfield.formats.pdf import read_pdf
from farfield.layout.body import body_of
from farfield.tasks.references.alignment import letters
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.features import Described, described, description

_WORD = re.compile(r"[^\W\d_]{3,}|\d{2,}")
# A style prints these of its own.
_ADDED = re.compile(r"(?i)\b(?:https?|doi|org|www|dx|vol|no|pp|and|et al|eds?|crossref|pubmed)\b")
_LINES_BEFORE, _MOST_REFERENCES = 110, 45


def papers(corpora: Path) -> Iterator[ff.Document]:
    """Every third is also given without its list's heading, as some papers are printed."""
    for number, path in enumerate(sorted((corpora / "data/papers/train").glob("*.pdf"))):
        body = body_of(read_pdf(path.read_bytes(), path.name))
        for headed in (True, False)[: 1 + (number % 3 == 0)]:
            if found := labelled(body, path, headed):
                yield found


def labelled(body: ff.Document, path: Path, headed: bool) -> ff.Document | None:
    """The end of a paper, unless several of its references cannot be found in it."""
    works, body = _works(path), described(body)
    segments = description(body, body.tokens)
    found = _listed(segments, works)
    starts = [at for at, label in found.items() if label == labels.REFERENCE]
    if len(starts) < len(works) - 2 or not starts:
        return None
    # A long list loses its middle.
    first, half = max(starts[0] - _LINES_BEFORE, 0), _MOST_REFERENCES // 2
    gap = (starts[half], starts[-half]) if len(starts) > _MOST_REFERENCES else (first, first)
    numbered = segments.markers[starts[0]].number is not None
    kept = [range(first, gap[0]), range(gap[1], len(segments.texts))]
    if numbered and gap[0] < gap[1]:  # a gap in its numbers would be no true example
        kept = [range(first, starts[_MOST_REFERENCES])]
    if not headed and segments.columns["heading"][starts[0] - 1] == "list":
        kept[:1] = range(first, starts[0] - 1), range(starts[0], kept[0].stop)
    pieces, spans, length = [], [], 0
    for own in filter(None, kept):
        low, high = segments.places[own[0]][0], segments.places[own[-1]][1]
        for at in own:
            start, end = (place - low + length for place in segments.places[at])
            spans.append(ff.Span(start, end, found.get(at) or _outside(segments, at, starts)))
        pieces += [(low, high), "\n"]
        length += high - low + 1
    return replace(excerpt(body, pieces[:-1]), spans=tuple(spans), origin=None, id=path.stem)


def _works(path: Path) -> list[tuple[str, str]]:
    """The letters of each reference's first name or word, and of all of it."""
    jats = gzip.decompress(path.with_suffix(".xml.gz").read_bytes())
    root = etree.fromstring(jats, etree.XMLParser(recover=True, resolve_entities=False))
    found = []
    for reference in root.iter("ref"):
        texts = [text for text in reference.xpath("*[not(self::label)]//text()") if letters(text)]
        opening = reference.xpath("string(.//surname)") or "".join(texts[:1])
        found.append((letters(opening)[:10], letters("".join(texts))))
    return found


def _share(text: str, work: str) -> float:
    words = [letters(word) for word in _WORD.findall(_ADDED.sub("", text))]
    return sum(word in work for word in words) / len(words) if words else 1.0


def _listed(segments: Described, works: list[tuple[str, str]]) -> dict[int, str]:
    """The labels of the segments that print these works, each of which is sought from the end."""
    texts = [t[len(m.text) :] for t, m in zip(segments.texts, segments.markers, strict=True)]
    heads, found = [letters(text[:40]) for text in texts], {}
    for opening, work in works:
        fits = {
            at: _share(" ".join([texts[at], *texts[at + 1 : at + 2]]), work)
            + _share(texts[at], work)
            for at, head in enumerate(heads)
            if opening in head[: len(opening) + 3]
            and at not in found
            and _share(texts[at], work) > 0.7
        }
        if fits:
            found[max(fits, key=lambda at: (round(fits[at], 1), at))] = work
    result = dict.fromkeys(sorted(found), labels.REFERENCE)
    for first, work in found.items():
        for at in range(first + 1, len(texts)):
            if at in found or _share(texts[at], work) < 0.5 or segments.columns["heading"][at]:
                break
            result[at] = labels.REFERENCE_CONTINUED
    return result


def _outside(segments: Described, at: int, starts: list[int]) -> str:
    """The JATS does not say what is a heading or a note, nor what a PDF adds to a reference."""
    if segments.columns["heading"][at] == "list" and at < starts[0]:
        return labels.LIST_HEADING
    lines, row = segments.geometry, segments.rows[at]
    small = lines.size[row] < 0.95 * lines.body_size
    if segments.columns["opened"][at] == "colophon" and "cit" not in segments.texts[at].lower():
        return labels.BODY
    doubtful = small or segments.columns["prominent"][at] or len(segments.texts[at]) < 45
    return "?" if doubtful or starts[0] - 4 < at < starts[-1] + 6 else labels.BODY
