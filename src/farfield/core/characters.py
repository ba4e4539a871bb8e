"""Texts as code points, and tables of what is known of each character."""

import codecs
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from farfield._kernels import spelling
from farfield._kernels.arrays import Ints, Longs
from farfield._kernels.words import Codes


def code_points(text: str) -> Codes:
    # `str.encode` would look the codec up each time, which a short text feels.
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], np.uint32)


def text_of(codes: Codes) -> str:
    """Return the text of these contiguous code points."""
    return codecs.utf_32_le_decode(codes.data, "surrogatepass", True)[0]


def line_bounds(text: str) -> tuple[Longs, Longs]:
    """Return the start and the end of each line that is not blank, less the white space around."""
    lines = text.split("\n")
    whole, trimmed, bare = (
        np.fromiter(map(len, each), np.int64, len(lines))
        for each in (lines, map(str.rstrip, lines), map(str.strip, lines))
    )
    ends, kept = (whole + 1).cumsum() - whole - 1 + trimmed, bare.nonzero()[0]
    return (ends - bare)[kept], ends[kept]


def packed(words: Sequence[str]) -> tuple[Codes, Ints]:
    """Return the words' code points end to end, and their bounds (N + 1,)."""
    bounds = np.zeros(len(words) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, words), np.int32, len(words)), out=bounds[1:])
    return code_points("".join(words)), bounds


class CharacterTable:
    """A function of one character, which is never 0, as an array by code point.

    Beyond ASCII, a character is entered when it is first met.
    """

    def __init__(self, function: Callable[[str], int], dtype: DTypeLike) -> None:
        self._function, self.known = function, np.zeros(0x110000, dtype)
        self.known[:128] = [function(chr(code)) for code in range(128)]

    def of(self, codes: Codes) -> NDArray[Any]:
        found = self.known.take(codes)
        if np.count_nonzero(found) == len(found):
            return found
        for code in set(codes[found == 0].tolist()):
            self.known[code] = self._function(chr(code))
        return self.known.take(codes)


def shape_of(character: str) -> str:
    """Return X, x or d for a capital, another letter or a digit, and - for any dash."""
    if character.isalpha():
        return "X" if character.isupper() else "x"
    if character.isdigit():
        return "d"
    return "-" if unicodedata.category(character) == "Pd" else character


def _facts(character: str) -> int:
    flags = {
        spelling.IS_LETTER: character.isalpha(),
        spelling.IS_UPPER: character.isupper(),
        spelling.IS_LOWER: character.islower(),
        spelling.IS_TITLE: unicodedata.category(character) == "Lt",
        spelling.IS_DIGIT: character.isdigit(),
        spelling.IS_DECIMAL: character.isdecimal(),
        spelling.HAS_UPPER: character != character.upper(),
        1 << 30: True,  # or the null character would never count as entered
    }
    return ord(shape_of(character)) + sum(flag for flag, holds in flags.items() if holds)


FACTS = CharacterTable(_facts, np.int32)
