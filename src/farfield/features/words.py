"""The built-in functions of one word. For the lines@1 tokeniser, a word is a whole line.

In tagging, a kernel stands in for the commonest of them: see hashed.py.
"""

import re
from functools import lru_cache
from operator import itemgetter

from farfield.core.characters import shape_of
from farfield.core.registry import FUNCTIONS


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return self.setdefault(code, shape_of(chr(code)))


_SHAPES = _Shapes()
_LONG_RUN = re.compile(r"(.)\1{4,}")
_RUN = re.compile(r"(.)\1+")
_DIGIT = re.compile(r"\d")
_PIECE = re.compile(r"[^\W\d_]+|\d+|\S")

FUNCTIONS.add("word@1", str)
FUNCTIONS.add("lower@1", str.lower)
for _length in range(1, 7):
    FUNCTIONS.add(f"prefix{_length}@1", itemgetter(slice(_length)))
    FUNCTIONS.add(f"suffix{_length}@1", itemgetter(slice(-_length, None)))


@FUNCTIONS("folded@1")
def folded(word: str) -> str:
    """Lower case, with every digit a 0."""
    return word.lower() if word.isalpha() else _DIGIT.sub("0", word.lower())


@FUNCTIONS("shape@1")
def shape(word: str) -> str:
    """X, x and d for capitals, small letters and digits, at most four in a row: Xxxxx-dd."""
    return _LONG_RUN.sub(lambda run: run[0][:4], word.translate(_SHAPES))


@FUNCTIONS("brief@1")
def brief(word: str) -> str:
    """The shape with each run as one character: Xx-d."""
    shapes = word.translate(_SHAPES)
    return _without_runs(shapes) if len(shapes) < 30 else _without_runs.__wrapped__(shapes)


@lru_cache(maxsize=4096)
def _without_runs(shapes: str) -> str:
    return _RUN.sub(itemgetter(1), shapes)


@FUNCTIONS("length@1")
def length(word: str) -> str:
    """The length, exact up to 7 and then to within a factor of 1.5."""
    if len(word) <= 7:
        return "01234567"[len(word)]
    dropped = len(word).bit_length() - 2
    return str(len(word) >> dropped << dropped)


@FUNCTIONS("trigrams@1")
def trigrams(word: str) -> list[str]:
    lower = word.lower()
    return [lower[i : i + 3] for i in range(1, len(lower) - 3)]


@FUNCTIONS("bag@1")
def bag(line: str) -> list[str]:
    """The distinct folded words and signs of a line."""
    return list(dict.fromkeys(_PIECE.findall(folded(line))))


@FUNCTIONS("first-word@1")
def first_word(line: str) -> str | None:
    found = _PIECE.search(line)
    return folded(found[0]) if found else None


@FUNCTIONS("last-word@1")
def last_word(line: str) -> str | None:
    found = _PIECE.findall(line[-40:])
    return folded(found[-1]) if found else None
