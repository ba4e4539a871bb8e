"""A reference as labelled pieces of text, and what extraction from a file does to them."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import farfield as ff
from farfield.tasks.references.items.types import TYPES
from farfield.tasks.references.vocabulary import KINDS, kind


class Piece(NamedTuple):
    text: str
    label: str = ""
    part: str = ""  # of a name
    italic: bool = False


class Reference(NamedTuple):
    pieces: list[Piece]
    type: str


def pieces_of(text: str, spans: Sequence[ff.Span], italics: Sequence[Sequence[int]]) -> list[Piece]:
    labels, parts, slanted = [""] * len(text), [""] * len(text), [False] * len(text)
    for span in spans:
        label, _, part = span.label.partition("/")
        (parts if part else labels)[span.start : span.end] = [part or label] * (
            span.end - span.start
        )
    for start, end in italics:
        slanted[start:end] = [True] * (end - start)
    runs = groupby(zip(text, labels, parts, slanted, strict=True), key=lambda each: each[1:])
    return [Piece("".join(each[0] for each in run), *key) for key, run in runs]


# (share of lists, chance at each place, pattern, replacement)
_DAMAGE = (
    (0.45, 1.0, "–", "-"),
    (0.08, 0.8, r"(?<=\d)([-–])(?=\d)", r" \1 "),
    (0.15, 0.01, r"(?<=[a-z]{3})(?=[a-z]{3})", "- "),
    (0.1, 0.01, r"(?<=[a-z]{3})(?=[a-z]{3})", "-"),
    (0.05, 0.05, r"(?<![,.;:]) ", ""),
    (0.1, 0.25, r"(?<=[.,:]) ", ""),
    (0.05, 0.4, r"(?=[.,:;)])", " "),
    (0.2, 0.04, r"(?<=\w/)(?=\w)", " "),
    (0.25, 1.0, r"(?<=[\u3040-\u9fff])(?=\d)|(?<=\d)(?=[\u3040-\u9fff])", " "),
    (0.3, 0.02, r"(?<=[\u3040-\u9fff])(?=[\u3040-\u9fff])", " "),
    (0.02, 1.0, "[áéíóúãç]", "·"),
    (0.02, 1.0, "–", "--"),
)
_ACRONYM = re.compile(r"\)? ?\([A-Z]+ ?’\d\d\)")
_WORD = re.compile(r"\b[^\W\d_]{5,}\b")
_TWO_WORDS = re.compile(r"(?<= )\w{4,}(?: \w{4,})?")
_CUE_WORD = re.compile(
    r"(?i)journal|proceed|confer|univers|press|verlag|instit|sympos|worksh|review|revi|zeitschr"
)
# A stranger's words are less often known than those of the records that the word table counted.
# In some lists most are unknown, as in another language, and only the layout can tell the fields.
_UNKNOWN_WORDS = (0.02, 0.05, 0.05, 0.05, 0.05, 0.1, 0.3, 0.7)
_FREE_TEXT = ("author", "editor", "title", "journal", "booktitle", "publisher", "location")


def damaged(references: list[Reference], rng: random.Random) -> list[Reference]:
    """The list with the faults of extraction, some unknown words, and often without its italics."""
    faults = [fault[1:] for fault in _DAMAGE if rng.random() < fault[0]]
    keeps_italics, strange = rng.random() < 0.45, rng.choice(_UNKNOWN_WORDS)
    # A database may keep a list in one case, or lose the spaces beside the tags that it strips.
    case = rng.choices((str, str.upper, str.lower), (98, 1.5, 0.5))[0]
    glued = rng.choice((0.3, 0.9)) * (rng.random() < 0.03)

    def unknown(word: re.Match[str]) -> str:
        is_cue = _CUE_WORD.match(word[0]) or (strange < 0.5 and kind(word[0]) in KINDS)
        if rng.random() > strange or is_cue or word[0] > "\u3000":
            return word[0]
        return word[0][0] + "".join(rng.sample(word[0][1:-2], len(word[0]) - 3)) + word[0][-2:]

    def changed(piece: Piece) -> list[Piece]:
        text = _WORD.sub(unknown, piece.text) if piece.label in _FREE_TEXT else piece.text
        for chance, pattern, new in faults:
            text = re.sub(
                pattern, lambda m, c=chance, n=new: m.expand(n) if rng.random() < c else m[0], text
            )
        between = not piece.part and piece.label in ("", "author", "editor")
        if between and rng.random() < glued and case is str and (text.strip() or piece.label):
            text = text.strip()
        piece = piece._replace(text=text if piece.label == "url" else case(text))
        piece = piece._replace(italic=piece.italic and keeps_italics)
        # Names of species and of books stand in italics within titles.
        names_one = keeps_italics and piece.label == "title" and rng.random() < 0.06
        if names_one and text and (inner := _TWO_WORDS.search(text, rng.randrange(len(text)))):
            before, words, after = text.partition(inner[0])
            other = piece._replace(text=words, italic=not piece.italic)
            return [piece._replace(text=before), other, piece._replace(text=after)]
        return [piece]

    return [
        Reference([new for piece in each.pieces if piece.text for new in changed(piece)], each.type)
        for each in references
    ]


def with_acronyms(document: ff.Document) -> ff.Document:
    """A conference's acronym in brackets is part of its name, also where it was set as a series."""
    spans: list[ff.Span] = []
    for span in document.spans:
        last = spans[-1] if spans else span
        if (last.label, span.label) == ("booktitle", "series") and _ACRONYM.fullmatch(
            document.text, last.end, span.end + 1
        ):
            span = ff.Span(spans.pop().start, span.end + 1, "booktitle")
        spans.append(span)
    return replace(document, spans=tuple(spans))


def document_of(references: Sequence[Reference], name: str) -> ff.Document:
    """The list as training data: a reference a line, with its type and its italics in `meta`."""
    text, spans, italics = "", [], []
    for reference in references:
        for label, field in groupby(reference.pieces, key=lambda piece: piece.label):
            first = len(text)
            for part, run in groupby(field, key=lambda piece: piece.part):
                start = len(text)
                for piece in run:
                    italics += [(len(text), len(text) + len(piece.text))] * piece.italic
                    text += piece.text
                if part and text[start:].strip():
                    spans.append(ff.Span(start, len(text), f"{label}/{part}"))
            if label and text[first:].strip():
                spans.append(ff.Span(first, len(text), label))
        text += "\n"
    meta = {TYPES: [reference.type for reference in references], "italics": italics}
    return ff.Document(text[:-1], tuple(spans), name, meta=meta)
