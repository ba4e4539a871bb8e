"""Cut prose into words and sentences.

A text is (codes, classes): its code points and the class of each, without combining marks and
invisible characters, and with PADDING spaces at each end. A word list is a sorted array of `key`s.
"""

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints, Longs, long
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import pointer

Text = tuple[NDArray[np.uint32], NDArray[np.uint8]]

# Words are made of the classes up to DIGIT. UNSPACED is a letter of a script without spaces.
SMALL, CAPITAL, CASELESS, DIGIT, UNSPACED, OTHER, STOP, CLOSER, SPACE, BREAK = range(1, 11)
PADDING = 8

_DOT, _HYPHEN, _COLON, _SLASH, _COMMA, _AMPERSAND, _AT = map(ord, ".-:/,&@")
_APOSTROPHE, _CURLY_APOSTROPHE, _QUOTE, _LESS, _GREATER, _STAR = map(ord, "'’\"<>*")
_BULLET = ord("•")
# From here on the stops are those of Chinese and Japanese, which no space follows.
_WIDE = 0x3000
# Widths in characters. Lists and signatures seldom have lines as wide as the first two.
_PROSE_WIDTH, _SURE_WIDTH, _UNWRAPPED_WIDTH = 36, 56, 160
# A wrapped line, with the word that did not fit, is at least this share of its neighbours' width.
_FULL = 0.7
_LEAST_SMALL_SHARE = 0.4
# The columns of the table of lines.
_FIRST, _WIDTH, _WORDS, _SMALL, _STOPS = range(5)
LINE_COLUMNS = 5


def key(word: str) -> int:
    """Up to eight ASCII characters as one number, whatever their case."""
    return int.from_bytes(bytes(code | 32 for code in word.encode("ascii")), "big")


_HTTP, _HTTPS, _WWW = map(key, ("http://", "https://", "www."))
_CLITICS = tuple(map(key, ("s", "re", "ve", "ll", "d", "m")))


@step
def _key(text: Text, start: int, end: int) -> int:
    found = 0
    for i in range(start, end):
        if end - start > 8 or text[0][i] > 127:
            return -1
        found = found << 8 | long(text[0][i]) | 32
    return found


@step
def _listed(words: Longs, wanted: int) -> bool:
    low, high = 0, len(words) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if words[middle] < wanted else (low, middle)
    return bool(words[low] == wanted)


@step
def _clitic_end(text: Text, at: int) -> int:
    """Where the "'s" or the like that begins here ends, or 0."""
    if text[0][at] != _APOSTROPHE and text[0][at] != _CURLY_APOSTROPHE:
        return 0
    end = at + 2 if text[1][at + 2] > DIGIT else at + 3
    return end if text[1][end] > DIGIT and _key(text, at + 1, end) in _CLITICS else 0


@step
def _joins(text: Text, at: int) -> bool:
    """Whether this sign, between two letters or digits, is inside a word."""
    code, classes = long(text[0][at]), text[1]
    if code in (_HYPHEN, _AMPERSAND, _AT) or (code == _DOT and classes[at + 1] == SMALL):
        return True
    if code in (_APOSTROPHE, _CURLY_APOSTROPHE):
        return _clitic_end(text, at) == 0
    numeric = classes[at - 1] == DIGIT and classes[at + 1] == DIGIT
    return bool(numeric and code in (_DOT, _COMMA, _COLON, _SLASH))


@step
def _word_end(text: Text, start: int, abbreviations: Longs) -> int:
    codes, classes = text
    end = start + 1
    while classes[end] <= DIGIT:
        end += 1
    if classes[end] >= SPACE:
        return end
    schemes = _key(text, start, end + 3)
    if schemes in (_HTTP, _HTTPS) or _key(text, start, end + 1) == _WWW:
        at = end
        while classes[at] < SPACE and long(codes[at]) not in (_QUOTE, _LESS, _GREATER):
            if codes[at] >= _WIDE:
                break
            at += 1
            end = at if classes[at - 1] <= DIGIT or codes[at - 1] == _SLASH else end
        return end
    dotted = start
    while dotted < start + 12 and classes[dotted] <= CASELESS and codes[dotted + 1] == _DOT:
        dotted += 2
    if dotted >= start + 4 and classes[dotted] > DIGIT:
        return dotted
    while classes[end] < SPACE and classes[end + 1] <= DIGIT and _joins(text, end):
        end += 1
        while classes[end] <= DIGIT:
            end += 1
    if codes[end] == _DOT and codes[end + 1] != _DOT:
        initial = end == start + 1 and classes[start] == CAPITAL
        return end + (initial or _listed(abbreviations, _key(text, start, end)))
    return end


@step
def _begins_sentence(text: Text, at: int, openers: Longs) -> bool:
    """Whether a word such as "The", or the end of the text, comes next."""
    classes = text[1]
    while classes[at] >= SPACE:
        at += 1
        if at == len(classes):
            return True
    end = at
    while classes[end] <= DIGIT:
        end += 1
    word = classes[at] == CAPITAL and text[0][end] != _DOT
    return bool(word and _listed(openers, _key(text, at, end)))


@step
def _cut_words(text: Text, abbreviations: Longs, openers: Longs, starts: Ints, ends: Ints) -> int:
    """Fill in the tokens, and return how many there are."""
    codes, classes = text
    at, count = long(PADDING), 0
    while at < len(codes):
        end = at + 1
        if classes[at] >= SPACE:
            at = end
            continue
        if classes[at] <= DIGIT:
            end = _word_end(text, at, abbreviations)
            # In "vitamin A. The", the stop is the sentence's.
            if end == at + 2 and codes[at + 1] == _DOT and _begins_sentence(text, end, openers):
                end -= 1
        elif codes[at] == _DOT or codes[at] == _HYPHEN:
            while codes[end] == codes[at]:
                end += 1
        elif classes[at - 1] <= DIGIT or codes[at - 1] == _DOT:
            end = max(end, _clitic_end(text, at))
        starts[count], ends[count] = at, end
        at, count = end, count + 1
    return count


@step
def _mark_sentences(text: Text, openers: Longs, starts: Ints, ends: Ints, heads: Ints) -> None:
    """Mark the tokens that follow the end of a sentence, with its closing quotes and brackets."""
    codes, classes = text
    stop = -1
    for t in range(len(starts)):
        here, spaced = classes[starts[t]], classes[starts[t] - 1] >= SPACE
        if stop >= 0 and here != STOP and (here != CLOSER or spaced):
            if classes[starts[stop]] != STOP:
                heads[t] = spaced and _begins_sentence(text, long(starts[t]), openers)
            elif codes[starts[stop]] >= _WIDE:
                heads[t] = True
            elif spaced:
                # Before a small letter, a stop after a short word is likelier an abbreviation's.
                before = max(stop - 1, 0)
                sure = codes[starts[stop]] != _DOT or ends[before] - starts[before] > 4
                heads[t] = here != SMALL or (sure and stop == t - 1)
            stop = -1
        if classes[ends[t] - 1] == STOP:
            stop = t


@step
def _mark_paragraphs(text: Text, starts: Ints, ends: Ints, lines: Ints, heads: Ints) -> None:
    """Mark the first token of each line that does not go on from a hard-wrapped one.

    A line was wrapped if it is about as wide as its neighbours and reads like prose: it is wide,
    or shows two of these signs: many words in small letters, a sentence's end soon after it, and
    a wrapped line before it.
    lines (number of lines + 4, LINE_COLUMNS) starts as zeros.
    """
    codes, classes = text
    count = 0
    for t in range(len(starts)):
        breaks = 0 if t else 2
        for at in range(ends[t - 1] if t else starts[t], starts[t]):
            breaks += classes[at] == BREAK
        if breaks:
            count += 1
            lines[count, _FIRST] = t
            heads[t] |= breaks > 1
        line, first = lines[count], classes[starts[t]]
        line[_WIDTH] += ends[t] - starts[t] + (classes[starts[t] - 1] >= SPACE or first == UNSPACED)
        line[_WORDS] += first <= UNSPACED and first != DIGIT
        line[_SMALL] += first in (SMALL, CASELESS, UNSPACED)
        line[_STOPS] += first == STOP
    for n in range(1, count):
        line, below = lines[n], lines[n + 1]
        t, width = below[_FIRST], line[_WIDTH]
        around = max(lines[n - 1, _WIDTH], below[_WIDTH])
        full = _FULL * min(around, _UNWRAPPED_WIDTH) <= width + ends[t] - starts[t] + 1
        small = line[_SMALL] + below[_SMALL] >= _LEAST_SMALL_SHARE * (line[_WORDS] + below[_WORDS])
        stops = below[_STOPS] + lines[n + 2, _STOPS] + lines[n + 3, _STOPS]
        signs = long(small) + long(stops > 0) + long(not heads[line[_FIRST]])
        prose = width >= _SURE_WIDTH or signs >= 2 or (small and width >= _PROSE_WIDTH)
        bullet = long(codes[starts[t]]) in (_HYPHEN, _STAR, _BULLET)
        listing = bullet or codes[starts[t - 1]] == _COLON
        heads[t] |= listing or not (full and prose) or width > _UNWRAPPED_WIDTH


@kernel
def classify(text: Text, table: NDArray[np.uint8]) -> tuple[int, int]:
    """Fill in the classes from a table by code point, in which 0 is a character not yet entered.

    Returns the highest class, or 0 if one is missing; and the number of line breaks.
    """
    codes, classes, lowest, highest, breaks = pointer(text[0]), pointer(text[1]), 1, 0, 0
    for at in range(len(text[0])):
        own = classes[at] = long(pointer(table)[codes[at]])
        lowest, highest, breaks = min(lowest, own), max(highest, own), breaks + (own == BREAK)
    return highest * lowest, breaks


@kernel
def cut_prose(
    text: Text, abbreviations: Longs, openers: Longs, lines: Ints, found: Ints
) -> tuple[int, int]:
    """Fill found (3, N) with the words' starts and ends, less the padding, and then with the word
    at which each sentence begins and the count of words. Returns the lengths of the two kinds.
    """
    count, cuts = _cut_words(text, abbreviations, openers, found[0], found[1]), 0
    starts, ends, heads = found[0, :count], found[1, :count], found[2]
    for t in range(count):
        heads[t] = t == 0
    _mark_sentences(text, openers, starts, ends, heads)
    _mark_paragraphs(text, starts, ends, lines, heads)
    for t in range(count):
        starts[t], ends[t] = starts[t] - PADDING, ends[t] - PADDING
        heads[cuts], cuts = t, cuts + heads[t]
    heads[cuts] = count
    return count, cuts + 1
