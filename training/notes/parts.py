"""From the fields of a citation to the parts that the tagger of notes learns."""

from itertools import groupby

import farfield as ff
from farfield.tasks.references.notes.features import note_pieces

from .templates import Piece

_OPENING = set("([<“‘„«»\"'《「『（")
_CLOSING = set(".,;:。，、")


def with_parts(pieces: list[Piece]) -> list[Piece]:
    """One citation, in which each piece has its part; "sign" is that of a neighbour."""
    parts, last = [], ""
    for piece in pieces:
        field = piece.label.partition("/")[0]
        if piece.part or not field:
            part = piece.part
        elif field in ("author", "editor") and last in ("", "author", "back"):
            part = "author"
        elif field == "date" and last in ("author", "role", "idem", "date"):
            part = "date"
        elif field == "title" and "imprint" not in parts:
            part = "title"
        else:
            part = "locator" if field == "pages" else "imprint"
        parts.append(part)
        announces_editors = not field and last == "author" and "in" in piece.text
        last = "imprint" if announces_editors else part or last
    # A cue such as "in" or "pp." goes with the field that it announces.
    result, following = [], last
    for piece, part in zip(reversed(pieces), reversed(parts), strict=True):
        following = part or following
        worded = any(map(str.isalnum, piece.text))
        result.append(piece._replace(part=following if part or worded else "sign"))
    return result[::-1]


def spans_of_parts(pieces: list[Piece]) -> tuple[ff.Span, ...]:
    """Signs go with the word before them, unless they open what follows or end the citation."""
    text = "".join(piece.text for piece in pieces)
    owners = [piece for piece in pieces for _ in piece.text]
    tokens = note_pieces(text)
    places = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    spans = []
    for _, group in groupby(places, lambda place: (p := owners[place[0]]).part and p.citation):
        own = list(group)
        while own and text[slice(*own[-1])] in _CLOSING:
            own.pop()
        parts = [owners[start].part if text[start].isalnum() else "" for start, _ in own]
        if not (worded := [part for part in parts if part and part != "sign"]):
            continue
        for at in reversed(range(len(own) - 1)):
            start = own[at][0]
            opens = text[start] in _OPENING and text[start - 1 : start] in ("", " ", "：", "，")
            if not parts[at] and (opens or text[start] in "§¶《「『"):
                parts[at] = parts[at + 1]
        for at, part in enumerate(parts):
            if part in ("", "sign"):
                parts[at] = parts[at - 1] if at else worded[0]
        for part, run in groupby(zip(parts, own, strict=True), lambda pair: pair[0]):
            found = [place for _, place in run]
            spans.append(ff.Span(found[0][0], found[-1][1], part))
    return tuple(spans)
