"""Tokenisers for records and lines of a page, where every sign may matter."""

import unicodedata
from functools import cache

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.core.characters import code_points
from farfield.core.document import Tokens
from farfield.features.tokenisers.base import TOKENISERS, begins_line, tokens_of

SPACE, LETTER, DIGIT, MARK, OTHER = range(5)


@cache
def _class_of(code: int) -> int:
    character = chr(code)
    if character.isspace() or character in "\ufeff\u200b":
        return SPACE
    if unicodedata.category(character)[0] == "M" or character in "\u200d\xad":
        return MARK
    return LETTER if character.isalpha() else DIGIT if character.isdigit() else OTHER


_ASCII = np.array([_class_of(code) for code in range(128)], np.int32)


def _classes(text: str) -> Ints:
    codes = code_points(text)
    classes: Ints = _ASCII.take(codes, mode="clip")
    if not text.isascii():
        rare = (codes > 127).nonzero()[0]
        classes[rare] = list(map(_class_of, codes[rare].tolist()))
    return classes


@TOKENISERS("pieces@1")
def pieces(text: str) -> Tokens:
    """Runs of letters, runs of digits and single other characters, in one sequence."""
    classes = _classes(f" {text} ")
    # An accent typed as a character of its own belongs to what it follows.
    marks = classes == MARK
    if marks.any():
        bearer = np.maximum.accumulate(np.where(marks, 0, np.arange(len(classes))))
        classes = np.where(marks & (classes[bearer] == SPACE), OTHER, classes[bearer])
    edge = (classes[1:] != classes[:-1]) | ((classes[1:] == OTHER) & ~marks[1:])
    cuts = edge.nonzero()[0].astype(np.int32)
    kept = classes[cuts[:-1] + 1] != SPACE
    return tokens_of(cuts[:-1][kept], cuts[1:][kept])


@TOKENISERS("line-pieces@1")
def line_pieces(text: str) -> Tokens:
    """The same tokens as `pieces`, each line a sequence."""
    found = pieces(text)
    return tokens_of(found.starts, found.ends, begins_line(text, found.starts))


@TOKENISERS("lines@1")
def lines(text: str) -> Tokens:
    """Each line that is not blank as one token, all in one sequence."""
    found = line_pieces(text)
    return tokens_of(found.starts[found.offsets[:-1]], found.ends[found.offsets[1:] - 1])
