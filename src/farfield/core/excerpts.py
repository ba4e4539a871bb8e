"""Documents made of pieces of another. They keep the pieces' layout and their offsets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from farfield.core.document import Document, Origin
from farfield.core.layout import Layout, cut

# The (start, end) of a stretch of the whole, perhaps with a new spelling; or text to add.
Piece = tuple[int, int] | tuple[int, int, str] | str
_AT_ONCE = 500  # characters that are compared, so that a huge line takes linear time


def excerpt(whole: Document, pieces: Iterable[Piece], *, with_layout: bool = True) -> Document:
    """Return these pieces end to end, in any order, as a document with no spans and no meta."""
    texts, places, at = [], list[int](), 0
    for piece in pieces:
        if not isinstance(piece, str):
            first, last = piece[0], piece[1]
            piece = piece[2] if len(piece) == 3 else whole.text[first:last]
            if piece and first < last:
                places += at, at + len(piece), first, last
        texts.append(piece)
        at += len(piece)
    origin = Origin(whole, *np.fromiter(places or [0] * 4, np.int32).reshape(-1, 4).T.copy())
    return _document("".join(texts), origin, with_layout)


def excerpt_of_lines(
    whole: Document, firsts: Any, lasts: Any, *, with_layout: bool = True
) -> Document:
    """Return the excerpt that has each of these stretches, of which none is empty, on a line."""
    if not len(firsts):
        return excerpt(whole, (), with_layout=with_layout)
    text, ends = whole.text, (lasts - firsts + 1).cumsum() - 1
    lines = [text[first:last] for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)]
    origin = Origin(whole, *np.array([ends - lasts + firsts, ends, firsts, lasts], np.int32))
    return _document("\n".join(lines), origin, with_layout)


def _document(text: str, origin: Origin, with_layout: bool) -> Document:
    whole = origin.whole
    layout = _layout_of(whole.layout, origin) if with_layout and whole.layout else None
    return Document(text, id=whole.id, layout=layout, origin=origin)


def _layout_of(layout: Layout, origin: Origin) -> Layout:
    starts, ends = layout.offsets
    firsts = ends.searchsorted(origin.firsts, "right")
    counts = np.maximum(starts.searchsorted(origin.lasts) - firsts, 0)
    rows = (firsts - counts.cumsum() + counts).repeat(counts)
    rows += np.arange(len(rows))
    lasts, stop = origin.lasts.repeat(counts), origin.ends.repeat(counts)
    words = cut(layout.words.take(rows), origin.firsts.repeat(counts), lasts)
    shift = (origin.starts - origin.firsts).repeat(counts)
    starts, ends = words["start"] + shift, words["end"].copy()
    ends = np.where(ends == lasts, stop, np.minimum(ends + shift, stop))
    words["start"], words["end"] = starts, ends
    return replace(layout, words=words if (kept := starts < ends).all() else words.compress(kept))


def matched(source: str, places: Sequence[tuple[int, int]], text: str) -> Iterator[Piece]:
    """Yield `text` as pieces, given that it was made from these stretches of the source.

    Making it may have left characters out, such as hyphens, and changed the white space.
    """
    at = 0
    for start, end in places:
        while start < end and at < len(text):
            if text[at].isspace() and text[at] != source[start]:
                yield text[at]
                at += 1
                continue
            ahead = source[start : end if end < start + _AT_ONCE else start + _AT_ONCE]
            length = len(ahead)
            if not text.startswith(ahead, at):
                hyphenated = length > 1 and text.startswith(ahead[:-1], at)
                length = length - 1 if hyphenated else 0
                while text.startswith(ahead[length], at + length):
                    length += 1
            if length:
                yield start, start + length
                start, at = start + length, at + length
            else:
                start += 1
    yield text[at:]


def outermost(document: Document, offsets: Any) -> tuple[Document, Any]:
    """Return the document that is no excerpt of another, and where these characters are in it."""
    while (origin := document.origin) is not None:
        document, offsets = origin.whole, origin.to_whole(offsets)
    return document, offsets
