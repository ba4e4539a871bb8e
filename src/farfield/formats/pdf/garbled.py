"""Fonts that draw the right letters and name the wrong ones.

No dictionary is needed to notice them. In any Latin typeface a, c, e and o are equally tall, and so
are the capitals. If the glyphs that claim these names are not, the names are wrong. Other alphabets
have such letters too, and nonwords.py judges what the names spell.
"""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from farfield._kernels.arrays import Bools, Longs
from farfield._kernels.words import first_alike
from farfield.core.characters import CharacterTable
from farfield.core.vocabulary import empty_table
from farfield.formats.pdf.nonwords import spell_no_words

# Of each alphabet: short letters, which have one height, those that rise or descend beyond them,
# and capitals, which have one height too. Bulgarian type has long forms of в, ж, з, к and ю.
_ALPHABETS = (
    ("acemnorsuvwx", "bdghklpqy", "ABCDEFGHIKLMNOPRSTUVWXYZ"),
    ("агеилмнопстхчшыэя", "бйруф", "АБВГЕЖЗИКЛМНОПРСТУХЧШЭЮЯ"),
    ("αεικνοπστυω", "βγδηθλμρφχάέήίό", "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΧΩ"),
    ("אבגדהוזחטכםמנספצרשת", "לקךןףץ", ""),
)
_BLOCKS = {1: [range(0x400, 0x530)], 2: [range(0x370, 0x400), range(0x1F00, 0x2000)]}  # by alphabet
_IDEOGRAPHS = range(0x4E00, 0xA000)  # nearly all have one height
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
# TeX draws diagrams and large signs with these fonts, whose pieces are named as letters.
_DRAWING = re.compile(r"(\w{6}\+)?(xy[a-z]+|(cm|eu|lm)ex|ms[ab]m|lcirclew?|linew?)\d+$", re.I)
# A letter of a formula, such as 𝑥, comes as a surrogate.
_PLAIN = CharacterTable(lambda x: 1 + (x.isalnum() or "\ud800" <= x <= "\udfff"), np.uint8)

Reach = tuple[float, float]  # how far a glyph's ink reaches above and below the baseline, in ems
Font = tuple[int, str]  # its address and its name
Measure = Callable[[int], Reach]  # for a glyph's index


class GarbledFonts:
    """Judges the pages of one document, and remembers the fonts that have proved sound."""

    def __init__(self) -> None:
        self._sound: set[tuple[Font, int]] = set()  # each with the number of an alphabet
        self._shaped: set[tuple[Font, int]] = set()  # where letters' shapes bear out their names

    def are_on(
        self, codes: Longs, fonts: Longs, keys: Sequence[Font], measure: Measure, spaces: Bools
    ) -> bool:
        """Return whether some of a page's prose is in such a font.

        Its glyphs come in order, each with its font's index in `keys`, which hold on all pages, and
        with whether a space stands before it.
        """
        if len(codes) < _FEWEST_GLYPHS:
            return False
        if _are_signs(codes):
            return True
        bounds = np.concatenate([[0], (fonts[1:] != fonts[:-1]).nonzero()[0] + 1, [len(fonts)]])
        lengths = bounds[1:] - bounds[:-1]
        stretches = np.where(lengths >= _WORD, fonts[bounds[:-1]], len(keys))
        counts = np.bincount(stretches, lengths)[: len(keys)]
        # A font whose Latin letters are sound may still name its others wrongly.
        beyond = codes > 0x7F
        is_latin = int(np.count_nonzero(beyond[1:] & beyond[:-1])) < _FEWEST_GLYPHS / 2
        for font, count in enumerate(counts.tolist()):
            if count < max(_FEWEST_GLYPHS, _LEAST_SHARE * len(codes)):
                continue
            if is_latin and (keys[font], 0) in self._sound:
                continue
            if _DRAWING.match(keys[font][1]):
                continue
            own = (stretches == font).repeat(lengths).nonzero()[0]
            firsts = _firsts(own_codes := codes[own], own)
            if (
                _names_no_letters(own_codes, len(firsts))
                or (
                    self._has_false_shapes(keys[font], firsts, measure, is_latin)
                    # A Type 3 font has no name, and its size is guessed anew for each word.
                    and not (keys[font][1] and _mixes_cases(own_codes, own, measure))
                )
                or (not is_latin and self._spells_no_words(keys[font], own_codes, own, spaces))
            ):
                return True
        return False

    def _spells_no_words(self, key: Font, codes: Longs, glyphs: Longs, spaces: Bools) -> bool:
        """Letters whose shapes are right may spell anything, as in a table of the alphabet."""
        if not spell_no_words(codes, words := _words(glyphs, spaces)):
            return False
        for number, blocks in _BLOCKS.items():
            for block in blocks if (key, number) in self._shaped else ():
                codes = np.where(np.isin(codes, block), ord("?"), codes)
        return spell_no_words(codes, words)

    def _has_false_shapes(
        self, key: Font, firsts: dict[int, int], measure: Measure, is_latin: bool
    ) -> bool:
        """`firsts` has a glyph of the font for each of its codes."""
        ideographs = [] if is_latin else [firsts[x] for x in firsts if x in _IDEOGRAPHS][:20]
        if len(reaches := [*map(measure, ideographs)]) >= 3 * _FEWEST_LETTERS and (
            sum(_unlike(_usual(reaches), reaches)) > _MOST_UNLIKE * len(reaches)
        ):
            return True
        signs = {sign: firsts[ord(sign)] for sign in _SIGNS if ord(sign) in firsts}
        for number, alphabet in enumerate(_ALPHABETS[: 1 if is_latin else None]):
            if (key, number) in self._sound:
                continue
            short, long, capitals = (
                [firsts[ord(x)] for x in each if ord(x) in firsts] for each in alphabet
            )
            if len(short) >= _FEWEST_LETTERS:
                reaches = [*map(measure, short)]
                if (
                    _is_uneven(reaches)
                    or _are_exchanged(reaches, map(measure, long))
                    or _has_false_signs(signs, short[0], measure)
                ):
                    return True
                if number and _are_apart(reaches, [*map(measure, long)]):
                    self._shaped.add((key, number))
            reaches = [*map(measure, capitals)] if len(capitals) >= _FEWEST_LETTERS else []
            # Beside small letters that are right, capitals that are too low are small capitals.
            if (reaches and _is_uneven(reaches)) and (
                any(map(_descends, reaches))
                or not _are_apart([*map(measure, short)], [*map(measure, long)])
            ):
                return True
            if len(short) >= 2 * _FEWEST_LETTERS and len(signs) > 2:
                self._sound.add((key, number))
        return False


def _firsts(codes: Longs, glyphs: Longs) -> dict[int, int]:
    """The first glyph with each code. The code that was used last comes first."""
    codes, alike = codes[::-1].copy(), np.empty(len(codes), np.int32)
    first_alike(codes, empty_table(len(codes)), alike)
    # Of several glyphs for one place, the last that is assigned stays.
    found = np.full(len(codes), -1)
    found[alike] = glyphs[::-1]
    kept = (found >= 0).nonzero()[0]
    return dict(zip(codes[kept].tolist(), found[kept].tolist(), strict=True))


def _words(glyphs: Longs, spaces: Bools) -> Longs:
    """The number of each glyph's word, which a space or another font ends."""
    return (spaces[glyphs] | (np.diff(glyphs, prepend=0) > 1)).cumsum()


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
    return distinct > 20 and bool(
        np.count_nonzero(unnamed | ((codes >= 0x7F) & (codes <= 0xFF))) / len(codes) > 0.6
    )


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


def _mixes_cases(codes: Longs, glyphs: Longs, measure: Measure) -> bool:
    """Whether letters are uneven only by their case: one name has two heights, and none descends.

    Many fonts name small capitals as capitals, and capitals that were typed as small letters so.
    """
    level = set(map(ord, "".join(short + capitals for short, _, capitals in _ALPHABETS)))
    reaches: dict[int, list[Reach]] = {}
    for code, glyph in zip(codes.tolist(), glyphs.tolist(), strict=True):
        if code in level:
            reaches.setdefault(code, []).append(measure(glyph))
    if any(_descends(x) for each in reaches.values() for x in each):
        return False
    return any(any(_unlike(max(each), each)) for each in reaches.values())


def _descends(reach: Reach) -> bool:
    return reach[1] > _UNLIKE * reach[0]


def _are_apart(short: list[Reach], long: list[Reach]) -> bool:
    """Whether enough short letters all have one height, which none of several long ones has."""
    if len(short) < _FEWEST_LETTERS or len(long) < _FEWEST_LETTERS / 2:
        return False
    return not any(_unlike(usual := _usual(short), short)) and all(_unlike(usual, long))


def _unlike(reach: Reach, others: Iterable[Reach]) -> list[bool]:
    above, below = reach
    most = _UNLIKE * abs(above + below)
    return [abs(above - a) > most or abs(below - b) > most for a, b in others]


def _usual(reaches: list[Reach]) -> Reach:
    """A short one, though nearly half of them be long."""
    return sorted(reaches, key=sum)[len(reaches) // 3]


def _is_uneven(reaches: list[Reach]) -> bool:
    return all(sum(_unlike(x, reaches)) > _MOST_UNLIKE * len(reaches) for x in reaches)


def _are_exchanged(short: list[Reach], long: Iterable[Reach]) -> bool:
    """Whether long letters are short and short ones long. In small capitals, only the first holds.

    Most Cyrillic letters are short, so under wrong names they still seem to have one height.
    """
    usual = _usual(short)
    return any(_unlike(usual, short)) and _unlike(usual, long).count(False) > 1
