"""What whole-document constraints need to know of each word, worked out once a word."""

import struct

import numpy as np
from numpy.typing import NDArray

from farfield.core.vocabulary import Remembered

LONGEST_ACRONYM = 6
# The sort of a word, by its first character. Any other character is its own code point.
CAPITAL, SMALL, DIGIT = -1, -2, -3

_STEM = 4
_RECORD = struct.Struct("=qqqqqiib7x")
_FIELDS = np.dtype(
    [
        ("exact", "i8"),  # a hash of the word
        ("folded", "i8"),  # a hash of the word in lower case
        ("undotted", "i8"),  # the same, without full stops
        ("stem", "i8"),  # a hash of its start in lower case
        ("acronym", "i8"),  # its letters, ten bits each, if it may be an acronym; else -1
        ("initial", "i4"),  # its first letter, in ten bits
        ("sort", "i4"),
        ("case", "i1"),  # 2 if it begins with a small letter, 1 if it has one, else 0
    ],
    align=True,
)


def _describe_all(words: list[str]) -> NDArray[np.void]:
    return np.frombuffer(b"".join(map(_describe, words)), _FIELDS)


def _describe(word: str) -> bytes:
    first, lower, acronym = word[0], word.lower(), -1
    if word.isupper() and 2 <= len(letters := word.replace(".", "")) <= LONGEST_ACRONYM:
        acronym = sum((ord(letter) & 1023) << 10 * place for place, letter in enumerate(letters))
    if first.isalpha():
        sort = CAPITAL if first.isupper() else SMALL
    else:
        sort = DIGIT if first.isdigit() else ord(first)
    case = 2 if first.islower() else word != word.upper()
    hashes = hash(word), hash(lower), hash(lower.replace(".", "")), hash(lower[:_STEM])
    return _RECORD.pack(*hashes, acronym, ord(first) & 1023, sort, case)


traits_of = Remembered(_describe_all, _FIELDS)
