"""Tokenisers for running text in any script.

In all of them but `spaces@1`, each character of a script that is written without spaces is a
token. A combining mark goes with the character before it. Soft hyphens, zero-width spaces and the
like neither cut a word nor count as part of it.
"""

import unicodedata
from dataclasses import replace

import numpy as np
import regex

from farfield._kernels import tokens as kernels
from farfield._kernels.arrays import Bools, Ints, Longs, ints
from farfield._kernels.tokens import (
    BREAK,
    CAPITAL,
    CASELESS,
    CLOSER,
    DIGIT,
    OTHER,
    PADDING,
    SMALL,
    SPACE,
    STOP,
    UNSPACED,
)
from farfield.core.batch import INVISIBLE
from farfield.core.characters import CharacterTable, code_points
from farfield.core.document import Tokens
from farfield.features.tokenisers.base import TOKENISERS, begins_line, tokens_of

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_MARK, _INVISIBLE = BREAK + 1, BREAK + 2
_MARGIN = " " * PADDING
_PATTERNS = {
    BREAK: r"[\n\f\v\x85\u2028\u2029]",
    _INVISIBLE: f"[{INVISIBLE}]",
    _MARK: r"[\p{M}\u200c\u200d\p{Emoji_Modifier}]",
    SPACE: r"[\s\x1c-\x1f]",
    DIGIT: r"\d",
    STOP: r"[…\p{Sentence_Terminal}]",
    CLOSER: r"""["'\p{Pe}\p{Pf}]""",
    UNSPACED: f"[{UNSPACED_SCRIPTS}]",
    SMALL: r"\p{Ll}",
    CAPITAL: r"[\p{Lu}\p{Lt}]",
    CASELESS: r"[\p{L}\p{N}]",
    OTHER: r"(?s:.)",
}
_BEFORE_AT = regex.compile(r"(?<![\w.+-])\w[\w.+-]{0,63}@(?=\w)")
_CLASSES = [(number, regex.compile(pattern)) for number, pattern in _PATTERNS.items()]


def _word_list(words: str) -> Longs:
    return np.sort([kernels.key(word) for word in words.split()])


_ABBREVIATIONS = _word_list(
    "Mr Mrs Ms Dr Prof St Mt Jr Sr Inc Corp Co Ltd Bros Gen Gov Sen Rep Rev Lt Col Capt Sgt "
    "Feb Aug Sep Sept Oct Nov Dec vs"
)
# After an abbreviation, these show that its full stop ended the sentence too.
_OPENERS = _word_list(
    "The This That These Those There It Its He She His Her They Their We Our You But However "
    "In On At As For If When While After Although Here To"
)


def _class_of(character: str) -> int:
    # A composed letter takes its base's class, as it does when typed in two parts.
    base = unicodedata.normalize("NFD", character)[0]
    return next(found for found, pattern in _CLASSES if pattern.match(base))


_CLASS_TABLE = CharacterTable(_class_of, np.uint8)


class _Text:
    """A text as the kernels see it, and the way back to offsets in the original."""

    def __init__(self, text: str) -> None:
        codes = code_points(f"{_MARGIN}{text}{_MARGIN}")
        classes = np.empty(len(codes), np.uint8)
        highest, self._breaks = kernels.classify((codes, classes), _CLASS_TABLE.known)
        if not highest:
            _CLASS_TABLE.of(codes)
            highest, self._breaks = kernels.classify((codes, classes), _CLASS_TABLE.known)
        self._places: tuple[Longs, Longs] | None = None
        if highest >= _MARK:
            visible = (classes != _INVISIBLE).nonzero()[0]
            classes = classes[visible]
            after_space = np.isin(np.roll(classes, 1), (SPACE, BREAK))
            classes[(classes == _MARK) & after_space] = OTHER
            bases = (classes != _MARK).nonzero()[0]
            self._places = visible[bases], visible[bases - 1] + 1
            codes, classes = codes[visible[bases]], classes[bases]
            codes.flags.writeable = False  # as code points always are, so that kernels compile once
        self.arrays, self.classes = (codes, classes), classes

    def words(self) -> Tokens:
        """The words in sentences, by their offsets among the characters that the kernels see."""
        found = np.empty((3, len(self.classes)), np.int32)
        lines = np.zeros((self._breaks + 5, kernels.LINE_COLUMNS), np.int32)
        count, cuts = kernels.cut_prose(self.arrays, _ABBREVIATIONS, _OPENERS, lines, found)
        return Tokens(found[0, :count].copy(), found[1, :count].copy(), found[2, :cuts].copy())

    def runs(self, joined: Bools) -> tuple[Ints, Ints]:
        """The tokens, given for each character but the last whether the next is in its token."""
        solid = self.classes < SPACE
        starts, ends = (solid[1:] & ~joined).nonzero()[0], (solid[:-1] & ~joined).nonzero()[0]
        return ints(starts + 1 - PADDING), ints(ends + 1 - PADDING)

    def in_sentences(self, starts: Ints, ends: Ints) -> Tokens:
        """Tokens that are parts of words, in the sentences of those words."""
        words = self.words()
        heads = np.isin(starts, words.starts[words.offsets[:-1]])
        return self.placed(tokens_of(starts, ends, heads))

    def placed(self, tokens: Tokens) -> Tokens:
        """The same tokens, by their offsets in the original."""
        if self._places is None:
            return tokens
        starts = self._places[0][tokens.starts + PADDING] - PADDING
        ends = self._places[1][tokens.ends + PADDING] - PADDING
        return Tokens(ints(starts), ints(ends), tokens.offsets, skip_invisible=True)


@TOKENISERS("words@2")
def whole_words(text: str) -> Tokens:
    """Words, with hyphens, numbers and abbreviations whole and "'s" apart, in sentences."""
    seen = _Text(text)
    return seen.placed(seen.words())


@TOKENISERS("words-and-addresses@1")
def words_and_addresses(text: str) -> Tokens:
    """As `words@2`, which cuts "Ann.Lee@example.org" where a sentence might end, but that whole."""
    found = whole_words(text)
    if "@" not in text:
        return found
    parts = np.array([match.span() for match in _BEFORE_AT.finditer(text)], np.int32).ravel()
    heads = np.isin(np.arange(len(found)), found.offsets)
    # A token goes on with the one before it if it begins within an address.
    begins = parts.searchsorted(found.starts) % 2 == 0
    joined = tokens_of(found.starts[begins], found.ends[np.roll(begins, -1)], heads[begins])
    return replace(joined, skip_invisible=found.skip_invisible)


@TOKENISERS("split-words@1")
def split_words(text: str) -> Tokens:
    """Runs of letters and digits, and single other characters, in sentences."""
    seen = _Text(text)
    inside = seen.classes <= DIGIT
    return seen.in_sentences(*seen.runs(inside[1:] & inside[:-1]))


@TOKENISERS("characters@1")
def characters(text: str) -> Tokens:
    """Single characters, in sentences."""
    seen = _Text(text)
    return seen.in_sentences(*seen.runs(np.zeros(len(seen.classes) - 1, np.bool_)))


@TOKENISERS("pieces@2")
def pieces(text: str) -> Tokens:
    """Runs of letters, runs of digits and single other characters, in one sequence."""
    seen = _Text(text)
    letter, digit = seen.classes < DIGIT, seen.classes == DIGIT
    joined = (letter[1:] & letter[:-1]) | (digit[1:] & digit[:-1])
    return seen.placed(tokens_of(*seen.runs(joined)))


@TOKENISERS("spaces@1")
def spaces(text: str) -> Tokens:
    """Whatever stands between spaces, each line a sequence: for text that is tokenised already."""
    seen = _Text(text)
    solid = seen.classes < SPACE
    found = seen.placed(tokens_of(*seen.runs(solid[1:] & solid[:-1])))
    in_lines = tokens_of(found.starts, found.ends, begins_line(text, found.starts))
    return replace(found, offsets=in_lines.offsets)
