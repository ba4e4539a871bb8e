"""Labelling what a typesetter printed, by finding each record's values in it."""

import random
import re
from collections.abc import Iterator, Sequence

from pieces import Piece, Reference, damaged, document_of, pieces_of
from records import NOT_CSL
from shelves import Record

import farfield as ff
from farfield.tasks.references.alignment import aligned, letters

_LABEL = re.compile(r"\s*(?:\[[^\]]{1,40}\]|\(\d+\)|\d+[.)]?(?!\w))\s*")
_LINES_A_LIST = 14


def as_printed(record: Record, rng: random.Random) -> Record:
    """The record as a reference manager would hold it, with only the variables of CSL."""
    item = {k: v for k, v in record.items() if k not in NOT_CSL}
    for role in {"author", "editor", "translator"} & item.keys():
        item[role] = [{k: v for k, v in name.items() if k != "parts"} for name in item[role]]
    item["type"] = record.get("filed-as", record["type"])
    if item["type"] == "issuer as journal":
        item |= {"type": "article-journal", "container-title": item.pop("publisher")}
    if "event-date" in record:
        parts = (record.get(k) for k in ("container-title", "event-place", "event-date"))
        item["container-title"] = ", ".join(filter(None, parts))
    if "arxiv" in record:
        form = rng.choice(("arXiv preprint arXiv:{}", "arXiv preprint arXiv:{}", "arXiv:{}"))
        item["container-title"] = form.format(record["arxiv"])
    if record["type"] == "article" and "container-title" in item:
        item["type"] = "article-journal"
    return item


def labelled(record: Record, text: str, italics: Sequence[Sequence[int]]) -> Reference | None:
    """None if the style changed a value beyond finding, or left out what makes a reference."""
    cut = label.end() if (label := _LABEL.match(text)) and not text[:4].isdigit() else 0
    text = text[cut:].rstrip()
    also = [("date", record["event-date"])] if "event-date" in record else []
    spans, missing = aligned(record, text, also)
    spans = _with_surroundings(spans, text)
    slanted = [(max(a - cut, 0), min(max(b - cut, 0), len(text))) for a, b in italics]
    pieces = pieces_of(text, spans, [(a, b) for a, b in slanted if a < b])
    rest = " ".join(piece.text for piece in pieces if not piece.label)
    own = set(map(letters, re.findall(r"\w{4,}", str([*record.values()]))))
    stray = own.intersection(map(letters, re.findall(r"\w{4,}", rest)))
    stray -= {"thesis", "report", "paper", "journal", "article", "conference", "date", "parts"}
    titled = "title" not in missing or ("page" in record and "container-title" in record)
    if stray or re.search(r"\d", rest) or len(letters(rest)) > 40 or not titled:
        return None
    if {"author", "container-title"} & {*missing}:
        return None
    return Reference([_with_genre(piece, record) for piece in pieces], record["type"])


def _with_surroundings(spans: list[ff.Span], text: str) -> list[ff.Span]:
    """An edition takes its ordinal ending, and a name's last initial its full stop."""
    wider = []
    for span in spans:
        pattern = {"edition": r"(?:st|nd|rd|th|e|ª|º|a)\b"}.get(span.label)
        more = re.compile(pattern).match(text, span.end) if pattern else None
        wider.append(ff.Span(span.start, more.end(), span.label) if more else span)
    return wider


def _with_genre(piece: Piece, record: Record) -> Piece:
    """Styles have their own words for a thesis or a report."""
    own = record["type"] in ("thesis", "report") and not piece.label
    genre = own and re.search(r"(?i)th[eè]s|tes[ei]|diss|rep|rapp|bericht|дис", piece.text)
    return piece._replace(label="tech") if genre else piece


def lists_of(
    references: list[Reference | None], name: str, rng: random.Random
) -> Iterator[ff.Document]:
    """The references that could be labelled, in lists of a usual length."""
    kept = [reference for reference in references if reference]
    for first in range(0, len(kept), _LINES_A_LIST):
        if len(chunk := kept[first : first + _LINES_A_LIST]) > 3:
            yield document_of(damaged(chunk, rng), name)
