"""The registry of tokenisers, and what they share."""

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Tokeniser
from farfield.core.characters import code_points
from farfield.core.document import Tokens
from farfield.core.registry import Registry

TOKENISERS: Registry[Tokeniser] = Registry("tokeniser")


def line_numbers(text: str, positions: Ints) -> Ints:
    """How many line breaks come before each position."""
    breaks = (code_points(text) == 10).nonzero()[0]
    return np.asarray(breaks.searchsorted(positions), np.int32)


def tokens_of(starts: Ints, ends: Ints, heads: Bools | None = None) -> Tokens:
    """`heads` marks the tokens that begin a sequence. Without it there is one sequence."""
    cuts = {0, len(starts), *(() if heads is None else heads.nonzero()[0].tolist())}
    offsets = np.array(sorted(cuts), np.int32)
    return Tokens(np.asarray(starts, np.int32), np.asarray(ends, np.int32), offsets)


def begins_line(text: str, starts: Ints) -> Bools:
    heads = np.zeros(len(starts) + 1, np.bool_)
    heads[0] = heads[starts.searchsorted((code_points(text) == 10).nonzero()[0], "right")] = True
    return heads[:-1]
