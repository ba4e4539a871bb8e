"""Fonts that draw the right letters and name the wrong ones.

No dictionary is needed to notice them. In any Latin typeface a, c, e and o are equally tall, and so
are the capitals. If the glyphs that claim these names are not, the names are wrong.
"""

from collections.abc import Callable

import numpy as np

from farfield._kernels.arrays import Bools, Longs

# Each class stands on the baseline, and has one height. Tall letters are no such class, since a
# font may have small capitals under the same names.
_CLASSES = [
    np.array([ord(x) for x in letters]) for letters in ("acemnorsuvwx", "ABCDEFGHIKLMNOPRSTUVWXYZ")
]
# What a sign's reach above and below the baseline must be, in ems.
_SIGNS: dict[str, Callable[[float, float], bool]] = {
    **dict.fromkeys(".,", lambda above, below: above < 0.3),
    **dict.fromkeys("'\"-*=", lambda above, below: below < -0.04),
    "(": lambda above, below: above > 0.5 and below > 0.02,
}
_SHORT = 0.48  # the height of a, c, e and o
_SIGN_CODES = frozenset(map(ord, _SIGNS))
_FEWEST_LETTERS = 5  # of a class, to judge by
_UNLIKE = 0.2  # of a letter's height
_MOST_UNLIKE = 0.3  # the share of a class that may be unlike the others, in a fancy typeface
# A font of symbols often has wrong names, but sets no words.
_WORD, _FEWEST_GLYPHS = 4, 40
_LEAST_SHARE = 0.05  # of the page. The labels of a figure have less.

# For a glyph's index: how far its ink reaches above and below the baseline, in ems.
Measure = Callable[[int], tuple[float, float]]


class GarbledFonts:
    """Judges the pages of one document, and remembers the fonts that have proved sound."""

    def __init__(self) -> None:
        self._sound: set[tuple[int, int]] = set()

    def are_on(self, codes: Longs, fonts: Longs, names: Longs, measure: Measure) -> bool:
        """Return whether some of a page's prose is in such a font.

        Its glyphs come in order, each with the address of its font and a hash of the font's name.
        """
        if len(codes) >= _FEWEST_GLYPHS and _are_signs(codes):
            return True
        lengths = np.diff(np.flatnonzero(np.diff(fonts, prepend=-1)), append=len(fonts))
        in_words = np.repeat(lengths >= _WORD, lengths)
        for font, count in zip(*np.unique(fonts[in_words], return_counts=True), strict=True):
            if count < max(_FEWEST_GLYPHS, _LEAST_SHARE * len(codes)):
                continue
            own = np.flatnonzero(in_words & (fonts == font))
            if (key := (int(font), int(names[own[0]]))) in self._sound:
                continue
            distinct, places = np.unique(codes[own], return_index=True)
            classes = [own[places[np.isin(distinct, each)]] for each in _CLASSES]
            if _names_no_letters(codes[own], len(distinct)) or any(
                _is_uneven(each, measure) for each in classes
            ):
                return True
            signs = {
                chr(code): int(own[at])
                for code, at in zip(distinct.tolist(), places, strict=True)
                if code in _SIGN_CODES
            }
            if len(classes[0]) >= _FEWEST_LETTERS and _has_false_signs(
                signs, classes[0][0], measure
            ):
                return True
            if len(classes[0]) >= 2 * _FEWEST_LETTERS and len(signs) > 2:
                self._sound.add(key)
        return False


def _are_signs(codes: Longs) -> bool:
    """Whether hardly any are letters or digits. The signs of leaders and rules do not count."""
    distinct, counts = np.unique(codes.clip(0, 0x10FFFF), return_counts=True)
    plain = np.array([chr(code).isalnum() for code in distinct.tolist()])
    signs = np.sort(counts[~plain])[:-2].sum()
    return bool(signs > max(2 * counts[plain].sum(), _FEWEST_GLYPHS / 2))


def _names_no_letters(codes: Longs, distinct: int) -> bool:
    """Whether an alphabet's worth of glyphs is named by controls, private codes or only accents."""
    unnamed: Bools = (codes < 32) | ((codes >= 0xE000) & (codes < 0xF900)) | (codes == 0xFFFD)
    return distinct > 20 and bool((unnamed | ((codes >= 0x7F) & (codes <= 0xFF))).mean() > 0.6)


def _has_false_signs(signs: dict[str, int], letter: int, measure: Measure) -> bool:
    """Whether two glyphs that claim to be punctuation are shaped otherwise, as letters would be.

    That is how a map goes wrong which has the right names for only some of its letters.
    """
    # A Type 3 font has a scale of its own, so lengths go by the height of a short letter.
    short = np.array(measure(letter))
    if (em := short.sum() / _SHORT) <= 0:
        return False
    reaches = {sign: np.array(measure(glyph)) / em for sign, glyph in signs.items()}
    # The invisible font of an OCR layer has one shape for all.
    if all(np.allclose(reach, short / em, atol=0.02) for reach in reaches.values()):
        return False
    return sum(not _SIGNS[sign](*reach) for sign, reach in reaches.items() if reach.any()) > 1


def _is_uneven(glyphs: Longs, measure: Measure) -> bool:
    if len(glyphs) < _FEWEST_LETTERS:
        return False
    reach = np.array([measure(glyph) for glyph in glyphs.tolist()])
    differences = np.abs(reach[:, None] - reach).max(axis=2)
    unlike = differences > _UNLIKE * np.abs(reach.sum(axis=1, keepdims=True))
    return bool(unlike.mean(axis=1).min() > _MOST_UNLIKE)
