"""Letters beyond ASCII that spell no words in any language, as a wrong character map gives them.

Shifted codes and glyph numbers run across scripts, cases and rare characters, and a code page that
is read as another gives words of nothing but accents: "Ïðèâåò" for "Привет".
"""

import unicodedata
import zlib

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.characters import CharacterTable

# A character's kind is its script's number, shifted past these flags.
_UPPER, _LOWER, _RARE, _VOWEL, _SCRIPT = 1, 2, 4, 8, 4
_ASCII, _SIGN, _LATIN, _GREEK, _CYRILLIC, _EASTERN, _OTHERS = range(1, 8)
_SCRIPTS = {"LATIN": _LATIN, "GREEK": _GREEK, "CYRILLIC": _CYRILLIC}
_SCRIPTS |= dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO"), _EASTERN)
_VOWELS = "аеиоуыэюяіїєәөүұӑӗαεηιουω"
# The codes that each country's standard gives to its kana, syllables and everyday ideographs.
_EVERYDAY = {
    "gb2312": (0xA4A1, 0xD7F9),
    "big5": (0xA440, 0xC67E),
    "euc_jp": (0xA4A1, 0xCFD3),
    "euc_kr": (0xB0A1, 0xC8FE),
}
# Word names the signs of a formula by their numbers in Cambria Math. That spoils no prose.
_FORMULAS = 0x700, 0xE00
_FEWEST_PAIRS, _FEWEST_LETTERS = 30, 15  # a formula has fewer different letters
# Three accented letters may stand together, as in "đường". Abbreviations need no vowels, and
# phonetic spellings no plain letters, but neither go on so for long.
_WORD, _LONG_WORD = 4, 7
_MOST_ODD = 0.25  # of neighbours: two scripts, or a capital after a small letter
_MOST_RARE = 0.35  # of the different characters but kana. Of all ideographs, 2 in 3 are rare
_LEAST_ALTERNATION = 0.55  # 7 in 10 neighbours are a vowel and a consonant. Chance gives under half


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character.isascii():
        return _ASCII << _SCRIPT
    if category in ("Cn", "Co"):
        return _OTHERS << _SCRIPT | _RARE
    # Full-width letters, and marks such as those of length, go with any script.
    name = unicodedata.name(character, "").partition(" ")[0]
    if category not in ("Lu", "Ll", "Lo") or name in ("FULLWIDTH", "HALFWIDTH") or character < "À":
        return _SIGN << _SCRIPT
    script = _SCRIPTS.get(name) or _OTHERS + zlib.crc32(name.encode()) % 1000
    flags = {
        _UPPER: category == "Lu",
        _LOWER: category == "Ll",
        _RARE: script == _EASTERN and not _is_everyday(unicodedata.normalize("NFKC", character)),
        _VOWEL: unicodedata.normalize("NFD", character.lower().replace("й", "j"))[0] in _VOWELS,
    }
    return script << _SCRIPT | sum(flag for flag, holds in flags.items() if holds)


def _is_everyday(character: str) -> bool:
    return any(
        first <= int.from_bytes(character.encode(standard, "ignore")) <= last
        for standard, (first, last) in _EVERYDAY.items()
    )


_KINDS = CharacterTable(_kind, np.uint16)


def spell_no_words(codes: Longs, words: Longs) -> bool:
    """Return whether one font's glyphs do, given the rising number of each one's word."""
    kinds = _KINDS.of(codes := codes.clip(0, 0xFFFF))
    letters = kinds >> _SCRIPT > _SIGN
    # An ASCII character parts a word, and any other sign is passed over.
    words = (words + (kinds >> _SCRIPT == _ASCII).cumsum())[letters]
    codes, kinds, lengths = codes[letters], kinds[letters], np.bincount(words)[words]
    at = ((words[1:] == words[:-1]) & (lengths[1:] >= _WORD)).nonzero()[0]
    if len(at) < _FEWEST_PAIRS or len(distinct := np.unique(codes[at])) < _FEWEST_LETTERS:
        return False
    if ((distinct >= _FORMULAS[0]) & (distinct < _FORMULAS[1])).mean() > 0.8:
        return False
    before, after, is_long = kinds[at], kinds[at + 1], lengths[at] >= _LONG_WORD
    script = before >> _SCRIPT
    odd = (script != after >> _SCRIPT) | ((before & _LOWER > 0) & (after & _UPPER > 0))
    # KOI8 has its capitals where other code pages have their small letters: "оПХБЕР".
    inverted = odd & (words[at - 1] != words[at]) & (lengths[at] > _WORD) & (before & _LOWER > 0)
    accents = (script == _LATIN) & (is_long | ((codes[at] | codes[at + 1]) <= 0xFF))
    spoken = ((script == _GREEK) | (script == _CYRILLIC)) & (is_long | (after & _LOWER > 0))
    changes = (before ^ after)[spoken] & _VOWEL > 0
    doubt = np.sqrt(len(changes)) + 5  # two standard deviations of their count, and a little
    rare = _KINDS.of(distinct[(distinct < ord("ぁ")) | (distinct > ord("ヿ"))]) & _RARE > 0
    return bool(
        odd.mean() > _MOST_ODD
        or inverted.sum() > max((before & after & _LOWER > 0).sum(), 3)
        or rare.sum() > _MOST_RARE * max(len(rare), _FEWEST_LETTERS)
        or accents.sum() >= _FEWEST_PAIRS
        or changes.sum() + doubt < _LEAST_ALTERNATION * len(changes)
    )
