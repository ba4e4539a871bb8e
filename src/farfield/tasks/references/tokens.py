"""The tokens of a reference list, in which each line is a sequence."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from farfield.core.characters import CharacterTable, code_points
from farfield.core.document import Tokens
from farfield.features.tokenisers import TOKENISERS, line_pieces

PIECES = "reference-pieces@2"
_GLUED_AND = re.compile("and(?=[A-Z])")
_OTHER, _SMALL, _CAPITAL, _IDEOGRAPH, _HIRAGANA, _KATAKANA, _MARK = range(1, 8)
_UNSPACED = (_IDEOGRAPH, _HIRAGANA, _KATAKANA)


def _script(character: str) -> int:
    code = ord(character)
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
_SCRIPTS = CharacterTable(_script, np.uint8)


@TOKENISERS(PIECES)
def reference_pieces(text: str) -> Tokens:
    """As `line-pieces@1`, with a token for each ideograph and each run of one kana.

    A word is also cut where a space may be lost: before a capital that follows a small letter,
    and before an "and" that such a capital follows.
    """
    return cut_at_scripts(text, [found.start() for found in _GLUED_AND.finditer(text)])


def cut_at_scripts(text: str, also: Sequence[int] = ()) -> Tokens:
    scripts = _SCRIPTS.of(code_points(text))
    cuts = _CUTS.take(scripts[:-1] * len(_CUTS) + scripts[1:])
    cuts[[at - 1 for at in also if at]] = True
    return line_pieces(text, cuts)
