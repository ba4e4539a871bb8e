"""Tokenisers for records and lines of a page, where every sign may matter."""

import unicodedata

import numpy as np

from farfield._kernels.arrays import Bools, Ints, ints
from farfield.core.characters import CharacterTable, code_points
from farfield.core.document import Tokens
from farfield.features.tokenisers.base import TOKENISERS, begins_line, tokens_of

SPACE, LETTER, DIGIT, MARK, OTHER = range(1, 6)


def _class_of(character: str) -> int:
    if character.isspace() or character in "\ufeff\u200b":
        return SPACE
    if unicodedata.category(character)[0] == "M" or character in "\u200d\xad":
        return MARK
    return LETTER if character.isalpha() else DIGIT if character.isdigit() else OTHER


_CLASSES = CharacterTable(_class_of, np.uint8)


def _pieces(text: str, cuts: Bools | None = None) -> tuple[Ints, Ints]:
    classes = _CLASSES.of(code_points(f" {text} "))
    # An accent typed as a character of its own belongs to what it follows.
    marks = classes == MARK
    if marks.any():
        bearer = np.maximum.accumulate(np.where(marks, 0, np.arange(len(classes))))
        classes = np.where(marks & (classes[bearer] == SPACE), OTHER, classes[bearer])
    edges = (classes[1:] != classes[:-1]) | ((classes[1:] == OTHER) & ~marks[1:])
    if cuts is not None:
        edges[1:-1] |= cuts
    solid = classes != SPACE
    return ints((edges & solid[1:]).nonzero()[0]), ints((edges & solid[:-1]).nonzero()[0])


@TOKENISERS("pieces@1")
def pieces(text: str) -> Tokens:
    """Runs of letters, runs of digits and single other characters, in one sequence."""
    return tokens_of(*_pieces(text))


@TOKENISERS("line-pieces@1")
def line_pieces(text: str, cuts: Bools | None = None) -> Tokens:
    """The same tokens as `pieces`, each line a sequence.

    `cuts` says, for each character but the last, whether a token must also end after it.
    """
    starts, ends = _pieces(text, cuts)
    return tokens_of(starts, ends, begins_line(text, starts))


@TOKENISERS("lines@1")
def lines(text: str) -> Tokens:
    """Each line that is not blank as one token, all in one sequence."""
    found = line_pieces(text)
    return tokens_of(found.starts[found.offsets[:-1]], found.ends[found.offsets[1:] - 1])
