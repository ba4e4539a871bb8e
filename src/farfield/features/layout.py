"""Views of how a token is set and where it stands, for any task.

A token has the values of the word that it begins in, in the whole document if it is in an excerpt.
Plain text has no type, and its places are measured in characters and lines.
"""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from farfield.core.batch import Batch
from farfield.core.layout import Layout
from farfield.features.views import VIEWS, Column
from farfield.features.words import folded
from farfield.layout.lines import commonest_sizes
from farfield.layout.neighbours import Places, neighbours, places_of

_LETTERS = re.compile(r"[^\W\d_](?:.{0,40}[^\W\d_])?")
_SIZES = ("tiny", "small", "usual", "large", "larger", "huge")
_SIZE_BOUNDS = (0.8, 0.95, 1.05, 1.25, 1.7)  # as shares of the usual size
_CAPTION_WORDS = 3


class _Words:
    """A document's words, and what has been worked out of them."""

    def __init__(self, text: str, layout: Layout | None) -> None:
        self.text, self.layout = text, layout or Layout.of_styles("text", text)
        self.table, self.lines = self.layout.words, self.layout.lines[self.layout.words["line"]]

    @cached_property
    def places(self) -> Places:
        return places_of(self.text, self.layout)

    @cached_property
    def spelt(self) -> Any:
        """Each word from its first letter to its last, folded, and then "" for no word."""
        starts, ends = (offsets.tolist() for offsets in self.layout.offsets)
        found = map(partial(_LETTERS.search, self.text), starts, ends)
        return np.array([*(folded(word[0]) if word else "" for word in found), ""], object)

    @cached_property
    def near(self) -> dict[str, Any]:
        """The word at the left of each and that above it, with -1 for none and for its own."""
        found = neighbours(self.places, self.spelt[:-1] != "")
        return {side: np.append(x, -1) for side, x in zip(("left", "above"), found, strict=True)}


_words_of = lru_cache(maxsize=16)(_Words)


def _located(batch: Batch) -> list[tuple[_Words, Any]]:
    """For each document with tokens: the words of its whole, and the number of each token's."""
    found = []
    for document, tokens in zip(batch.documents, batch.tokens, strict=True):
        offsets = tokens.starts
        while (origin := document.origin) and (origin.whole.layout or not document.layout):
            document, offsets = origin.whole, origin.to_whole(offsets)
        if len(tokens):
            words = _words_of(document.text, document.layout)
            # A text that is all white space has no word for its tokens to begin in.
            words = words if len(words.table) else _words_of("?", None)
            numbers = words.layout.offsets[1].searchsorted(offsets, "right")
            found.append((words, numbers.clip(max=len(words.table) - 1)))
    return found


def _view(name: str) -> Callable[[Callable[[_Words, Any], Any]], None]:
    """Register a function that gives the values of some words, given their numbers."""

    def register(values: Callable[[_Words, Any], Any]) -> None:
        @VIEWS(name)
        def view(batch: Batch) -> Column:
            index: dict[Any, int] = {}
            each = (x for words, at in batch.memo(_located) for x in values(words, at).tolist())
            codes = np.array([index.setdefault(x, len(index)) for x in each], np.int32)
            return Column(codes, [_value(x) for x in index])

    return register


def _value(found: Any) -> str | list[str]:
    return [*filter(None, found)] if isinstance(found, tuple) else str(found)


def _flag(column: str, words: _Words, at: Any) -> Any:
    return np.where(words.table[column][at], "yes", "no")


def _of_line(column: str, most: int, words: _Words, at: Any) -> Any:
    return np.minimum(words.lines[column][at], most)


for _name in ("bold", "italic", "raised", "link"):
    _view(f"{_name}@1")(partial(_flag, _name))
_view("heading@1")(partial(_of_line, "heading", 4))
_view("list-depth@1")(partial(_of_line, "depth", 3))
_view("table-row@1")(partial(_of_line, "row", 3))
_view("table-cell@1")(partial(_of_line, "cell", 6))


@_view("role@1")
def _role(words: _Words, at: Any) -> Any:
    return np.where((roles := words.lines["role"][at]) == "", "body", roles)


@_view("size@1")
def _size(words: _Words, at: Any) -> Any:
    [usual] = commonest_sizes(words.table, np.zeros(len(words.table), np.int64), 1)
    sizes = words.table["size"][at]
    shares = np.where(sizes > 0, sizes / (usual or 10.0), 1)
    return np.take(_SIZES, np.digitize(shares, _SIZE_BOUNDS))


@_view("page@1")
def _page(words: _Words, at: Any) -> Any:
    pages = words.places.page
    codes = 2 * (pages[at] == pages.min()) + (pages[at] == pages.max())
    return np.take(("inner", "last", "first", "only"), codes)


def _tenths(words: _Words, at: Any, starts: Any, ends: Any) -> Any:
    """In which tenth each start lies of the stretch that its page's words take up."""
    pages = np.unique(words.places.page, return_inverse=True)[1]
    low, high = np.full(pages.max() + 1, np.inf), np.full(pages.max() + 1, -np.inf)
    np.minimum.at(low, pages, starts)
    np.maximum.at(high, pages, ends)
    shares = (starts[at] - low[pages[at]]) / np.maximum(high - low, 1)[pages[at]]
    return (10 * shares).astype(np.int64).clip(0, 9)


@_view("across@1")
def _across(words: _Words, at: Any) -> Any:
    return _tenths(words, at, words.places.left, words.places.right)


@_view("down@1")
def _down(words: _Words, at: Any) -> Any:
    if words.table["bottom"].any():
        return _tenths(words, at, words.table["top"], words.table["bottom"])
    return _tenths(words, at, words.places.row, words.places.row + 1)


def _neighbour(side: str, words: _Words, at: Any) -> Any:
    return words.spelt[words.near[side][at]]


def _caption(side: str, words: _Words, at: Any) -> Any:
    """The neighbour, and the words at its left."""
    chain = [words.near[side][at]]
    while len(chain) < _CAPTION_WORDS:
        chain.append(words.near["left"][chain[-1]])
    return np.rec.fromarrays([words.spelt[each] for each in chain])


for _name in ("left", "above"):
    _view(f"word-{_name}@1")(partial(_neighbour, _name))
    _view(f"words-{_name}@1")(partial(_caption, _name))
