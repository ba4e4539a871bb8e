"""What views and whole-document constraints need to know of each word, as a table (TRAITS, N).

EXACT, CASELESS, UNDOTTED, STEM: a hash of the word; of it in lower case; of that without full
    stops; and of its start in lower case.
ACRONYM: its letters, ten bits each, if it may be an acronym; else -1. INITIAL: its first letter.
SORT: CAPITAL, SMALL, DIGIT, or the code point of its first character.
CASE: 2 if it begins with a small letter, 1 if it has one, else 0.
CHECKSUM: its `checksum`, by which gazetteers know it.
"""

import unicodedata
from functools import lru_cache
from itertools import filterfalse
from zlib import crc32

import numpy as np

from farfield._kernels.arrays import Longs
from farfield._kernels.spelling import CHECKSUM, TRAITS, Spelling, describe_words
from farfield.core.characters import text_of

_CRC_TABLE = np.array([crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)])


def traits_of(spelling: Spelling) -> Longs:
    codes, bounds = spelling[:2]
    traits = np.empty((TRAITS, len(bounds) - 1), np.int64)
    if describe_words(spelling, _CRC_TABLE, traits):
        rare = (traits[CHECKSUM] < 0).nonzero()[0]
        text = text_of(codes)
        places = map(slice, bounds.take(rare).tolist(), bounds.take(rare + 1).tolist())
        traits[CHECKSUM].put(rare, [checksum(text[place]) for place in places])
    return traits


@lru_cache(maxsize=1 << 14)
def checksum(word: str) -> int:
    """Return a word's CRC-32, whatever its case, accents and full stops."""
    if not word.isascii():
        parts = unicodedata.normalize("NFD", word.replace("’", "'"))
        word = "".join(filterfalse(unicodedata.combining, parts))
    return crc32((word.replace(".", "") or word).lower().encode(errors="replace"))
