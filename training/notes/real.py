"""Citations by real hands: the notes of Linked Books, and references from labelled lists."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import farfield as ff

from .parts import spans_of_parts, with_parts
from .templates import Piece

_NOTE_NUMBER = re.compile(r"\(?\d{1,3}(?:[.)] ?| (?=[A-Z])|(?=[A-Z]))")
_INITIALS = re.compile(r"(?:\b[A-Z]\. ?){1,4}$")
# Outside every reference, these show that the annotators missed one.
_MISSED = re.compile(r"\b(?:pp?|pagg?|cit|vol|[Ii]bid\w*|[Ii]vi)\b|, 1[5-9]\d\d|\b[A-Z]\. ?[A-Z]")
_CUES = {
    "locator": r"\b(?:pp?|pagg?)\. ?(?=\d)",
    "back": r"\b(?:(?:[Oo]p|[Aa]rt|[Ll]oc)\. ?)?cit\.|\b[ol]\. ?c\.",
    "ibid": r"(?i)\b(?:ibid(?:em)?|ivi)\b",
    "idem": r"(?i)\b(?:id|ead)(?:em\b|\.)",
    "role": r"\((?:a cura di|eds?\.)\)",
}
_MISLABELLED = {
    "locator": r"[a-z]{5}|\bin\b",
    "title": r"^\(|, \w+,? \d|\.\.\., \w",
    "author": r"\d",
}
_FIELDS = {"author": "author", "title": "title", "year": "date"}
_LOCATORS = ("pagination", "column", "foliation", "cartulation", "ref")
_IMPRINT = ("year", "publicationplace", "publisher", "publicationnumber-year")


def linked_books(corpora: Path) -> Iterator[ff.Document]:
    """The pieces of notes whose labels pass some checks, with their lines joined."""
    with gzip.open(corpora / "data/references/linked-books/train.jsonl.gz") as file:
        for line in file:
            if pieces := _pieces(json.loads(line)):
                yield ff.Document("".join(piece.text for piece in pieces), spans_of_parts(pieces))


def _pieces(record: dict) -> list[Piece]:
    text = record["text"]
    number = _NOTE_NUMBER.match(text)
    position, pieces = number.end() if number else 0, []
    for count, reference in enumerate(record["references"], 1):
        start, end = max(reference["start"], position), reference["end"]
        spans = [span for span in record["spans"] if start <= span["start"] < end]
        if not spans or (end == len(text) and text[-1] not in ".;)"):
            return []
        if initials := _INITIALS.search(text, position, start):
            start = initials.start()
        if text[start] in "([" or text[start:end].rstrip(".,;:").endswith(")"):
            start += text[start] in "(["
            if text.count(")", start, end) > text.count("(", start, end):
                end = text.rindex(")", start, end)
        if reference["label"] == "primary":
            if re.search(_CUES["ibid"], text[start:end]):
                return []
            own = [Piece(text[start:end], part="other")]
        elif not (own := _citation(text, start, end, spans)):
            return []
        pieces += [Piece(text[position:start]), *(p._replace(citation=count) for p in own)]
        position = end
    pieces.append(Piece(text[position:]))
    prose = " ".join(piece.text for piece in pieces if not piece.part)
    # Without a number or prose it is an entry of a bibliography, of which there are enough.
    if _MISSED.search(prose) or not (number or len(prose) > 3):
        return []
    return [p._replace(text=p.text.replace("-\n", "").replace("\n", " ")) for p in pieces]


def _citation(text: str, start: int, end: int, spans: list[dict]) -> list[Piece]:
    if spans[0]["label"] not in ("author", "abbreviation"):
        return []
    full = any(span["label"] in _IMPRINT for span in spans)
    fields = [(_FIELDS.get(spans[0]["label"], "note"), "")] * len(text)
    for span in spans:
        label = _FIELDS.get(span["label"], "note" if full else "pages")
        label = "pages" if span["label"] in _LOCATORS else label
        fields[span["start"] :] = [(label, "")] * (len(text) - span["start"])
        # The corpus counts the name of a journal or containing book as title.
        if container := re.search(r"(?<=, )in\s|(?<=, )[«“]", text[span["start"] : span["end"]]):
            at = span["start"] + container.start()
            fields[at:] = [("note", "")] * (len(text) - at)
    for part, cue in _CUES.items():
        for match in re.compile(cue).finditer(text, start, end):
            if part not in ("idem", "ibid") or not full or match.start() == start:
                fields[match.start() : match.end()] = [("", part)] * len(match[0])
    runs = groupby(range(start, end), fields.__getitem__)
    pieces = with_parts(
        [Piece("".join(text[at] for at in run), label, part=part) for (label, part), run in runs]
    )
    doubtful = (re.search(_MISLABELLED.get(piece.part, "$^"), piece.text) for piece in pieces)
    return [] if any(doubtful) else pieces


def listed_references(corpora: Path) -> list[list[Piece]]:
    """References of lists that open with their authors and have a date."""
    found = []
    for name in ("anystyle", "anystyle-extra", "grobid-single"):
        for document in ff.read(corpora / f"data/references/{name}/{name}.jsonl"):
            spans = [span for span in document.spans if span.label != "number"]
            labels = [span.label for span in spans]
            if "\n" in document.text or labels[:1] != ["author"] or "date" not in labels:
                continue
            pieces, text = [], document.text.rstrip(".,; ")
            for span, end in zip(spans, [*(s.start for s in spans[1:]), len(text)], strict=True):
                pieces += [Piece(text[span.start : span.end], span.label)]
                pieces += [Piece(text[span.end : end])]
            found.append([piece for piece in pieces if piece.text])
    return found
