"""Text to tokens and sequences, with offsets kept."""

from farfield.features.tokenisers import prose
from farfield.features.tokenisers.base import TOKENISERS, line_numbers
from farfield.features.tokenisers.custom import register_tokeniser
from farfield.features.tokenisers.records import line_pieces, lines, pieces

__all__ = [
    "TOKENISERS",
    "line_numbers",
    "line_pieces",
    "lines",
    "pieces",
    "prose",
    "register_tokeniser",
]
