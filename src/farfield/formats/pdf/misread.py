"""Mend the fonts whose Windows-1252 codes PDFium reads as Mac Roman: "M·ster" for "Máster".

It does so for an embedded TrueType font that has only a Macintosh character map, and gives no sign
of it. So each font's own text is the evidence, counted over the pages read so far.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from farfield.layout.glyphs import Glyphs

_MEANT = {
    bytes([code]).decode("mac_roman"): bytes([code]).decode("cp1252", "replace")
    for code in range(0x80, 0x100)
}
_ODD_IN_WORDS = "·‰ÁËÈÍÌÒÛÙˆ˙¸"  # for áäçèéêíñóôöúü
_ODD_IN_NUMBERS = "ñó"  # for dashes
_SOUND = "áéäöüèàçãú–“”’"  # these would stand for codes that are hardly ever used
_TELLING = np.zeros(0x2100, bool)  # by code point
_TELLING[[*map(ord, _ODD_IN_WORDS + _ODD_IN_NUMBERS + _SOUND)]] = True


class MisreadFonts:
    def __init__(self) -> None:
        self._odd: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._sound: Counter[str] = Counter()

    def mended(self, glyphs: Glyphs, names: Sequence[str]) -> Glyphs:
        """`names` has the name of each font, by its number less the lowest 16 bits."""
        text, font = glyphs.text, glyphs.font >> 16
        telling = _TELLING.take(glyphs.codes[:, 0], mode="clip").nonzero()[0]
        for at, own in zip(telling.tolist(), text[telling].tolist(), strict=True):
            if own in _SOUND:
                self._sound[names[font[at]]] += 1
            elif _is_odd(glyphs, at):
                self._odd[names[font[at]]][own] += 1
        suspects = {name for name, odd in self._odd.items() if odd.total() > 3 * self._sound[name]}
        # One kind of sign may be meant, as in "mg·kg", unless another font is past doubt.
        if not any(len(self._odd[name]) > 1 or "ñ" in self._odd[name] for name in suspects):
            return glyphs
        misread = np.isin(font, [number for number, name in enumerate(names) if name in suspects])
        for at in np.flatnonzero(misread & (glyphs.codes[:, 0] > 0x7F)).tolist():
            text[at] = _MEANT.get(text[at], text[at])
        # The code of ß is that of the ligature fl, which PDFium has already taken apart.
        second = (np.roll(text, 1) == "f") & (text == "l") & misread
        second &= glyphs.left == np.roll(glyphs.left, 1)
        text[np.roll(second, -1)] = "ß"
        return glyphs.only(~second)


def _is_odd(glyphs: Glyphs, at: int) -> bool:
    if not 0 < at < len(glyphs.text) - 1 or len(set(glyphs.font[at - 1 : at + 2].tolist())) > 1:
        return False
    before, own, after = glyphs.text[at - 1 : at + 2].tolist()
    if own in _ODD_IN_NUMBERS:
        return bool((before + after).isdigit())
    # An accent that is meant lies over a neighbour, and a space would end the word.
    gaps = (glyphs.left[at : at + 2] - glyphs.right[at - 1 : at + 1]) / glyphs.size[at]
    in_word = before.isalpha() and after.islower() and (np.abs(gaps) < 0.15).all()
    return bool(own in _ODD_IN_WORDS and in_word and (before.islower() or not own.isalpha()))
