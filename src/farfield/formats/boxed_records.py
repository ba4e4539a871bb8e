"""JSON records with a box for each word, as LayoutLM's data sets have them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from farfield.core import limits
from farfield.core.document import Document
from farfield.core.layout import LINE, PAGE, Layout, visible, words_of
from farfield.errors import FarfieldError
from farfield.formats.boxes import on_one_line, with_even_sizes
from farfield.formats.label_studio import objects
from farfield.formats.ocr_files import page_of_lines, spread
from farfield.layout.glyphs import BoxedWord
from farfield.layout.printed import printed

BOX_KEYS = ("bboxes", "boxes", "bbox", "box")
WORD_KEYS = ("tokens", "words")


def with_boxes(document: Document, record: dict[str, Any]) -> Document:
    """Return a record's document with the layout that its boxes give, if it has any."""
    words = _boxed_words(record)
    return replace(document, layout=_layout_of(document.text, words)) if words else document


def _boxed_words(record: dict[str, Any]) -> list[BoxedWord] | None:
    """Return the words with the boxes that the record has for them, if it has any."""
    words = next((record[key] for key in WORD_KEYS if isinstance(record.get(key), list)), None)
    if not words:
        return None
    key = next((key for key in BOX_KEYS if isinstance(record.get(key), list)), None)
    if key is not None:
        boxes = record[key]
    elif key := next((x for x in BOX_KEYS if x in (objects(words) or [{}])[0]), None):
        boxes = [word.get(key) for word in objects(words)]
    else:
        return None
    texts = [word.get("text") if isinstance(word, dict) else word for word in words]
    if not all(isinstance(text, str) for text in texts):
        return None
    try:
        corners = np.array(boxes, float).reshape(len(words), -1, 2)
        if (
            len(boxes) != len(words)
            or corners.shape[1] not in (2, 4)
            or not (abs(corners) < 1e6).all()
        ):
            raise ValueError(key)
    except (TypeError, ValueError, OverflowError) as error:
        raise FarfieldError(
            f"{key!r} must have [left, top, right, bottom] for each of the {len(words)} words, "
            f"found {len(boxes)}: {boxes!r:.60}."
        ) from error
    sides = np.hstack([corners.min(axis=1), corners.max(axis=1)])
    # Some sets count in fractions of the page, and most in thousandths or in pixels.
    sides *= 1000 if sides.max(initial=0) <= 1 else 1
    return [BoxedWord(str(text), *box) for text, box in zip(texts, sides.tolist(), strict=True)]


def _layout_of(text: str, words: list[BoxedWord]) -> Layout:
    """Return the layout of a text that is these words in order, with any white space between."""
    if "".join(text.split()) != "".join("".join(word.text for word in words).split()):
        raise FarfieldError('the words that have boxes do not spell "text". Remove one of the two.')
    lines = _lines(words)
    words = with_even_sizes([word for line in lines for word in on_one_line(line)])
    counts = [int(visible(word.text).sum()) for word in words]
    columns = {
        name: np.repeat([getattr(word, name) for word in words], counts)
        for name in ("left", "top", "right", "bottom", "size")
    }
    owners = np.repeat(np.arange(len(words)), counts)
    line_of = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    table, firsts = np.zeros(len(lines), LINE), line_of.searchsorted(np.arange(len(lines)))
    for name in ("left", "baseline", "size"):
        table[name] = [getattr(words[first], name) for first in firsts]
    table["page"], table["right"] = 1, [line[-1].right for line in lines]
    table["indent"] = table["left"] - table["left"].min(initial=np.inf)
    places = np.flatnonzero(visible(text))
    apart = (np.diff(owners, prepend=-1) > 0) & (np.diff(places, prepend=-2) == 1)
    page = np.zeros(1, PAGE)
    page["width"], page["height"] = (columns[x].max(initial=0) for x in ("right", "bottom"))
    found = words_of(places, line=line_of[owners], apart=apart, **columns)
    return Layout("printed", found, table, page)


def read_pages(records: Iterable[Any], name: str) -> Document:
    """Return records as the pages of one document, with their words in reading order."""
    pages = []
    for number, record in enumerate(records, 1):
        limits.check_pages(number, name)
        try:
            if not isinstance(record, dict) or (words := _boxed_words(record)) is None:
                raise FarfieldError('expected "words", and a box for each in "bboxes".')
        except FarfieldError as error:
            raise FarfieldError(f"{name}, record {number}: {error}") from error
        pages.append(page_of_lines(number, _lines(words), 0, 0, 0.6))
    return printed(pages)


def _lines(words: list[BoxedWord]) -> list[list[BoxedWord]]:
    """Cut the words wherever one is not to the right of the one before it, and level with it."""
    lines = [words[:1]] if words else []
    for before, word in pairwise(words):
        shared = min(before.bottom, word.bottom) - max(before.top, word.top)
        lower = min(before.bottom - before.top, word.bottom - word.top)
        sign = not (any(map(str.isalnum, before.text)) and any(map(str.isalnum, word.text)))
        if word.left < before.left or shared < (-2 if sign else 0.4) * lower:
            lines.append([])
        lines[-1].append(word)
    return list(map(_with_own_boxes, lines))


def _with_own_boxes(line: list[BoxedWord]) -> list[BoxedWord]:
    """LayoutLMv3's sets give each word the box of its whole phrase."""
    found: list[BoxedWord] = []
    for _, group in groupby(line, lambda word: word[1:5]):
        first, *others = group
        text = " ".join(word.text for word in (first, *others))
        found += spread(first._replace(text=text)) if others else [first]
    return found
