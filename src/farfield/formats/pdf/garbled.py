"""Fonts that draw the right letters and name the wrong ones.

No dictionary is needed to notice them. In any Latin typeface a, c, e and o are equally tall, and so
are the capitals. If the glyphs that claim these names are not, the names are wrong.
"""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from farfield._kernels.arrays import Bools, Longs
from farfield.core.characters import CharacterTable

# Each class stands on the baseline, and has one height. Tall letters are no such class, since a
# font may have small capitals under the same names.
_CLASSES = "acemnorsuvwx", "ABCDEFGHIKLMNOPRSTUVWXYZ"
# What a sign's reach above and below the baseline must be, in ems.
_SIGNS: dict[str, Callable[[float, float], bool]] = {
    **dict.fromkeys(".,", lambda above, below: above < 0.3),
    **dict.fromkeys("'\"-*=", lambda above, below: below < -0.04),
    "(": lambda above, below: above > 0.5 and below > 0.02,
}
_SHORT = 0.48  # the height of a, c, e and o
_FEWEST_LETTERS = 5  # of a class, to judge by
_UNLIKE = 0.2  # of a letter's height
_MOST_UNLIKE = 0.3  # the share of a class that may be unlike the others, in a fancy typeface
# A font of symbols often has wrong names, but sets no words.
_WORD, _FEWEST_GLYPHS = 4, 40
_LEAST_SHARE = 0.05  # of the page. The labels of a figure have less.
_PLAIN = CharacterTable(lambda character: 1 + character.isalnum(), np.uint8)

# For a glyph's index: how far its ink reaches above and below the baseline, in ems.
Measure = Callable[[int], tuple[float, float]]


class GarbledFonts:
    """Judges the pages of one document, and remembers the fonts that have proved sound."""

    def __init__(self) -> None:
        self._sound: set[Hashable] = set()

    def are_on(
        self, codes: Longs, fonts: Longs, keys: Sequence[Hashable], measure: Measure
    ) -> bool:
        """Return whether some of a page's prose is in such a font.

        Its glyphs come in order, each with its font's index in `keys`, which hold on all pages.
        """
        if len(codes) < _FEWEST_GLYPHS:
            return False
        if _are_signs(codes):
            return True
        bounds = np.concatenate([[0], (fonts[1:] != fonts[:-1]).nonzero()[0] + 1, [len(fonts)]])
        lengths = bounds[1:] - bounds[:-1]
        stretches = np.where(lengths >= _WORD, fonts[bounds[:-1]], len(keys))
        counts = np.bincount(stretches, lengths)[: len(keys)]
        for font, count in enumerate(counts.tolist()):
            if count < max(_FEWEST_GLYPHS, _LEAST_SHARE * len(codes)) or keys[font] in self._sound:
                continue
            own = (stretches == font).repeat(lengths).nonzero()[0]
            firsts = dict(zip(codes[own][::-1].tolist(), own[::-1].tolist(), strict=True))
            short, tall = ([firsts[ord(x)] for x in each if ord(x) in firsts] for each in _CLASSES)
            signs = {sign: firsts[ord(sign)] for sign in _SIGNS if ord(sign) in firsts}
            if (
                _names_no_letters(codes[own], len(firsts))
                or _is_uneven(short, measure)
                or _is_uneven(tall, measure)
                or (len(short) >= _FEWEST_LETTERS and _has_false_signs(signs, short[0], measure))
            ):
                return True
            if len(short) >= 2 * _FEWEST_LETTERS and len(signs) > 2:
                self._sound.add(keys[font])
        return False


def _are_signs(codes: Longs) -> bool:
    """Whether hardly any are letters or digits. The signs of leaders and rules do not count."""
    if 3 * np.count_nonzero((codes >= ord("a")) & (codes <= ord("z"))) >= len(codes):
        return False
    points = codes.clip(0, 0x10FFFF)
    signs = points[_PLAIN.of(points) == 1]
    most = max(2 * (len(codes) - len(signs)), _FEWEST_GLYPHS / 2)
    return len(signs) > most and np.sort(np.unique_counts(signs).counts)[:-2].sum() > most


def _names_no_letters(codes: Longs, distinct: int) -> bool:
    """Whether an alphabet's worth of glyphs is named by controls, private codes or only accents."""
    unnamed: Bools = (codes < 32) | ((codes >= 0xE000) & (codes < 0xF900)) | (codes == 0xFFFD)
    return distinct > 20 and bool((unnamed | ((codes >= 0x7F) & (codes <= 0xFF))).mean() > 0.6)


def _has_false_signs(signs: dict[str, int], letter: int, measure: Measure) -> bool:
    """Whether two glyphs that claim to be punctuation are shaped otherwise, as letters would be.

    That is how a map goes wrong which has the right names for only some of its letters.
    """
    # A Type 3 font has a scale of its own, so lengths go by the height of a short letter.
    short = measure(letter)
    if (em := sum(short) / _SHORT) <= 0:
        return False
    reaches = {sign: [x / em for x in measure(glyph)] for sign, glyph in signs.items()}
    # The invisible font of an OCR layer has one shape for all.
    if all(abs(x[side] - short[side] / em) <= 0.02 for x in reaches.values() for side in (0, 1)):
        return False
    return sum(not _SIGNS[sign](*reach) for sign, reach in reaches.items() if any(reach)) > 1


def _is_uneven(glyphs: list[int], measure: Measure) -> bool:
    if len(glyphs) < _FEWEST_LETTERS:
        return False
    reaches = list(map(measure, glyphs))

    def unlike(above: float, below: float) -> int:
        most = _UNLIKE * abs(above + below)
        return sum(abs(above - a) > most or abs(below - b) > most for a, b in reaches)

    return all(unlike(*reach) / len(reaches) > _MOST_UNLIKE for reach in reaches)
