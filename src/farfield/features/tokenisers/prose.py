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
from farfield._kernels.arrays import Bools, Ints, Longs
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
_SHORT = 300  # characters, up to which Python finds a line break sooner than NumPy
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
        codes = code_points(f"{_MARGIN}{text}{_MARGIN}").copy()
        classes, self._one_line = _CLASS_TABLE.of(codes), len(text) < _SHORT and text.isprintable()
        self._places: tuple[Longs, Longs] | None = None
        if not text.isascii() and classes.max() >= _MARK:
            visible = (classes != _INVISIBLE).nonzero()[0]
            classes = classes[visible]
            after_space = np.isin(np.roll(classes, 1), (SPACE, BREAK))
            classes[(classes == _MARK) & after_space] = OTHER
            bases = (classes != _MARK).nonzero()[0]
            self._places = visible[bases], visible[bases - 1] + 1
            codes, classes = codes[visible[bases]], classes[bases]
        self.arrays, self.classes = (codes, classes), classes

    def words(self) -> tuple[Ints, Ints]:
        starts, ends = np.empty((2, len(self.classes)), np.int32)
        count = kernels.cut_words(self.arrays, _ABBREVIATIONS, _OPENERS, starts, ends)
        return starts[:count], ends[:count]

    def runs(self, joined: Bools) -> tuple[Ints, Ints]:
        """The tokens, given for each character but the last whether the next is in its token."""
        solid = self.classes < SPACE
        starts, ends = (solid[1:] & ~joined).nonzero()[0], (solid[:-1] & ~joined).nonzero()[0]
        return starts.astype(np.int32) + 1, ends.astype(np.int32) + 1

    def heads(self, starts: Ints, ends: Ints) -> Bools:
        """Which of the tokens of `words` begin a sentence."""
        heads = np.zeros(len(starts), np.bool_)
        kernels.mark_sentences(self.arrays, _OPENERS, starts, ends, heads)
        if not self._one_line and (breaks := np.count_nonzero(self.classes == BREAK)):
            lines = np.zeros((breaks + 5, kernels.LINE_COLUMNS), np.int32)
            kernels.mark_paragraphs(self.arrays, starts, ends, lines, heads)
        return heads

    def in_sentences(self, starts: Ints, ends: Ints) -> Tokens:
        """Tokens that are parts of words, in the sentences of those words."""
        words = self.words()
        return self.tokens(starts, ends, np.isin(starts, words[0][self.heads(*words)]))

    def tokens(self, starts: Ints, ends: Ints, heads: Bools | None = None) -> Tokens:
        if self._places is None:
            return tokens_of(starts - PADDING, ends - PADDING, heads)
        first, last = self._places[0][starts] - PADDING, self._places[1][ends] - PADDING
        found = tokens_of(first.astype(np.int32), last.astype(np.int32), heads)
        return replace(found, skip_invisible=True)


@TOKENISERS("words@2")
def whole_words(text: str) -> Tokens:
    """Words, with hyphens, numbers and abbreviations whole and "'s" apart, in sentences."""
    seen = _Text(text)
    starts, ends = seen.words()
    return seen.tokens(starts, ends, seen.heads(starts, ends))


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
    return seen.tokens(*seen.runs((letter[1:] & letter[:-1]) | (digit[1:] & digit[:-1])))


@TOKENISERS("spaces@1")
def spaces(text: str) -> Tokens:
    """Whatever stands between spaces, each line a sequence: for text that is tokenised already."""
    seen = _Text(text)
    solid = seen.classes < SPACE
    found = seen.tokens(*seen.runs(solid[1:] & solid[:-1]))
    in_lines = tokens_of(found.starts, found.ends, begins_line(text, found.starts))
    return replace(found, offsets=in_lines.offsets)
