"""Text to tokens and sequences, with offsets kept."""

import unicodedata
from functools import cache
from itertools import accumulate, chain, pairwise

import numpy as np
import regex
import sentencex

from farfield._kernels.arrays import Bools, Ints
from farfield.core.batch import Tokeniser, code_points
from farfield.core.document import Tokens
from farfield.core.registry import Registry

TOKENISERS: Registry[Tokeniser] = Registry("tokeniser")

SPACE, LETTER, DIGIT, MARK, OTHER = range(5)

_WORD = regex.compile(
    r"""[ ]?+\K(?:
      [A-Za-z0-9]++(?=[ \n])                        # only a short cut, for most words
    | (?:https?://|www\.)[^\s<>"]*[\w/]
    | (?:\p{L}\p{M}*\.){2,6}(?!\w)                  # U.S.
    | (?:\p{Lu}\p{M}*|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Corp|Co|Ltd|Bros|Gen|Gov|Sen|Rep|Rev
        |Lt|Col|Capt|Sgt|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs)\.(?!\w)
    | (?<=\w)['’](?i:s|re|ve|ll|d|m)(?!\w)
    | [\p{L}\p{N}]\w*(?:(?:[-&@]|\.(?=\p{Ll})|['’](?!(?i:s|re|ve|ll|d|m)(?!\w))
        |(?<=\d)[.,:/](?=\d))\w+)*
    | \.{2,}|-{2,}
    | (?![\s\ufeff\u200b])\X
    )""",
    regex.VERBOSE,
)


@cache
def _class_of(code: int) -> int:
    character = chr(code)
    if character.isspace() or character in "\ufeff\u200b":
        return SPACE
    if unicodedata.category(character)[0] == "M" or character in "\u200d\xad":
        return MARK
    return LETTER if character.isalpha() else DIGIT if character.isdigit() else OTHER


_ASCII = np.array([_class_of(code) for code in range(128)], np.int32)


def _classes(text: str) -> Ints:
    codes = code_points(text)
    classes: Ints = _ASCII.take(codes, mode="clip")
    if not text.isascii():
        rare = (codes > 127).nonzero()[0]
        classes[rare] = list(map(_class_of, codes[rare].tolist()))
    return classes


def line_numbers(text: str, positions: Ints) -> Ints:
    """How many line breaks come before each position."""
    breaks = (code_points(text) == 10).nonzero()[0]
    return np.asarray(breaks.searchsorted(positions), np.int32)


def _tokens(starts: Ints, ends: Ints, heads: Bools | None = None) -> Tokens:
    """`heads` marks the tokens that begin a sequence. Without it there is one sequence."""
    cuts = np.zeros(len(starts) + 1, np.bool_)
    if heads is not None:
        cuts[:-1] = heads
    cuts[0] = cuts[-1] = True
    return Tokens(
        starts.astype(np.int32), ends.astype(np.int32), cuts.nonzero()[0].astype(np.int32)
    )


def _begins_line(text: str, starts: Ints) -> Bools:
    return np.diff(line_numbers(text, starts), prepend=-1) > 0


@TOKENISERS("pieces@1")
def pieces(text: str) -> Tokens:
    """Runs of letters, runs of digits and single other characters, in one sequence."""
    classes = _classes(f" {text} ")
    # An accent typed as a character of its own belongs to what it follows.
    marks = classes == MARK
    if marks.any():
        bearer = np.maximum.accumulate(np.where(marks, 0, np.arange(len(classes))))
        classes = np.where(marks & (classes[bearer] == SPACE), OTHER, classes[bearer])
    edge = (classes[1:] != classes[:-1]) | ((classes[1:] == OTHER) & ~marks[1:])
    cuts = edge.nonzero()[0].astype(np.int32)
    kept = classes[cuts[:-1] + 1] != SPACE
    return _tokens(cuts[:-1][kept], cuts[1:][kept])


@TOKENISERS("line-pieces@1")
def line_pieces(text: str) -> Tokens:
    """The same tokens as `pieces`, each line a sequence."""
    found = pieces(text)
    return _tokens(found.starts, found.ends, _begins_line(text, found.starts))


@TOKENISERS("lines@1")
def lines(text: str) -> Tokens:
    """Each line that is not blank as one token, all in one sequence."""
    found = line_pieces(text)
    return _tokens(found.starts[found.offsets[:-1]], found.ends[found.offsets[1:] - 1])


@TOKENISERS("words@1")
def words(text: str) -> Tokens:
    """Prose: words, with abbreviations whole and "'s" apart, each sentence a sequence."""
    # By default regex gives up the GIL at every match, and two threads then spend their time on it.
    matches = _WORD.finditer(text, concurrent=False)
    places = np.fromiter(chain.from_iterable(map(regex.Match.span, matches)), np.int32)
    starts, ends = places[::2], places[1::2]
    if not len(starts):
        return _tokens(starts, ends)
    # The splitter sees one spelling of the text, whatever its spaces, line ends and accents were.
    spaces = np.append(starts[1:] > ends[:-1], False).tolist()
    tidy = [
        unicodedata.normalize("NFC", text[start:end]) + " " * space
        for start, end, space in zip(starts.tolist(), ends.tolist(), spaces, strict=True)
    ]
    columns = np.array([0, *accumulate(map(len, tidy))], np.int32)
    heads = _paragraph_heads(line_numbers(text, starts), columns)
    for first, end in pairwise([*heads.nonzero()[0].tolist(), len(starts)]):
        paragraph = "".join(tidy[first:end]).encode(errors="replace").decode()
        found = [s["start_index"] for s in sentencex.get_sentence_boundaries("en", paragraph)]
        inside = columns[first:end].searchsorted(columns[first] + np.array(found, np.int32))
        heads[first + inside[inside < end - first]] = True
    return _tokens(starts, ends, heads)


def _paragraph_heads(line: Ints, columns: Ints) -> Bools:
    """The tokens after a blank line, or after a line that was not cut short by wrapping."""
    firsts = np.diff(line, prepend=-1).nonzero()[0]
    widths = np.diff(columns[np.append(firsts, len(line))])
    blank = np.diff(line[firsts]) > 1
    next_word = columns[firsts[1:] + 1] - columns[firsts[1:]]
    around = np.maximum(widths[1:], np.append(0, widths[:-2])[: len(blank)])
    short = widths[:-1] + next_word < 0.7 * around
    unwrapped = widths[:-1] > 160
    heads = np.zeros(len(line), np.bool_)
    heads[firsts] = np.append(True, blank | short | unwrapped)
    return heads
