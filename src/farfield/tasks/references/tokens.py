"""The tokens of a reference list, in which each line is a sequence."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from farfield.core.characters import code_points
from farfield.core.document import Tokens
from farfield.features.tokenisers import TOKENISERS, line_pieces

PIECES = "reference-pieces@2"
_GLUED_AND = re.compile("and(?=[A-Z])")
_OTHER, _SMALL, _CAPITAL, _IDEOGRAPH, _HIRAGANA, _KATAKANA, _MARK = range(7)
_UNSPACED = (_IDEOGRAPH, _HIRAGANA, _KATAKANA)


@cache
def _script(code: int) -> int:
    character = chr(code)
    if unicodedata.category(character)[0] == "M":
        return _MARK
    if 0x3400 <= code < 0xA000 or 0xF900 <= code < 0xFB00 or code >= 0x20000 or character == "々":
        return _IDEOGRAPH
    if 0x3040 <= code < 0x3100:
        return _HIRAGANA if code < 0x30A0 else _KATAKANA
    return _SMALL if character.islower() else _CAPITAL if character.isupper() else _OTHER


def _cuts() -> np.typing.NDArray[np.bool_]:
    """Whether a token ends between a character of one script and a character of the next."""
    before, after = np.indices((_MARK + 1, _MARK + 1))
    changes = (before != after) & (np.isin(before, _UNSPACED) | np.isin(after, _UNSPACED))
    cuts = changes | (after == _IDEOGRAPH) | ((before == _SMALL) & (after == _CAPITAL))
    return np.asarray(cuts & (before != _MARK) & (after != _MARK))


_CUTS = _cuts()
_ASCII = np.array([_script(code) for code in range(128)], np.int32)


@TOKENISERS(PIECES)
def reference_pieces(text: str) -> Tokens:
    """As `line-pieces@1`, with a token for each ideograph and each run of one kana.

    A word is also cut where a space may be lost: before a capital that follows a small letter,
    and before an "and" that such a capital follows.
    """
    return cut_at_scripts(text, [found.start() for found in _GLUED_AND.finditer(text)])


def cut_at_scripts(text: str, also: Sequence[int] = ()) -> Tokens:
    found, codes = line_pieces(text), code_points(text)
    scripts = _ASCII.take(codes, mode="clip")
    rare = (codes > 127).nonzero()[0]
    scripts[rare] = np.fromiter(map(_script, codes[rare].tolist()), np.int32)
    edges = (_CUTS[scripts[:-1], scripts[1:]].nonzero()[0] + 1).astype(np.int32)
    edges = np.union1d(edges, np.array(also, np.int32)) if also else edges
    inner = edges[found.starts.searchsorted(edges) > found.ends.searchsorted(edges, "right")]
    if not len(inner):
        return found
    starts, ends = (np.sort(np.append(own, inner)) for own in (found.starts, found.ends))
    offsets = np.append(starts.searchsorted(found.starts[found.offsets[:-1]]), len(starts))
    return Tokens(starts, ends, offsets.astype(np.int32))
