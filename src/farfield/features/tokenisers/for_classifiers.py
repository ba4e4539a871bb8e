"""The tokeniser for Hugging Face's token classifiers."""

import unicodedata
from itertools import accumulate, chain, pairwise

import numpy as np
import regex

from farfield._kernels.arrays import Bools, Ints
from farfield.core.document import Tokens
from farfield.errors import FarfieldError
from farfield.features.tokenisers.base import TOKENISERS, line_numbers, tokens_of

WORDS_OR_IDEOGRAPHS = "words-or-ideographs@1"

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
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*")


@TOKENISERS(WORDS_OR_IDEOGRAPHS)
def words_or_ideographs(text: str) -> Tokens:
    """As `words`, but each Chinese or Japanese character is a token, as classifiers expect."""
    found = words(text)
    if text.isascii():
        return found
    edges = np.array([match.span() for match in _UNSPACED.finditer(text)], np.int32).ravel()
    inner = edges[found.starts.searchsorted(edges) > found.ends.searchsorted(edges, "right")]
    starts, ends = np.union1d(found.starts, inner), np.union1d(found.ends, inner)
    offsets = np.append(starts.searchsorted(found.starts[found.offsets[:-1]]), len(starts))
    return Tokens(starts, ends, offsets.astype(np.int32))


def words(text: str) -> Tokens:
    """Prose: words, with abbreviations whole and "'s" apart, each sentence a sequence."""
    try:
        import sentencex
    except ImportError as error:
        raise FarfieldError(
            "this model finds sentences with the package sentencex, which has no wheel for Windows "
            "on Arm. Install Rust, then run pip install sentencex; or use a Python for x86-64."
        ) from error
    # By default regex gives up the GIL at every match, and two threads then spend their time on it.
    matches = _WORD.finditer(text, concurrent=False)
    places = np.fromiter(chain.from_iterable(map(regex.Match.span, matches)), np.int32)
    starts, ends = places[::2], places[1::2]
    if not len(starts):
        return tokens_of(starts, ends)
    # The splitter sees one spelling of the text, whatever its spaces, line ends and accents were.
    spaces = np.append(starts[1:] > ends[:-1], False).tolist()
    tidy = [
        unicodedata.normalize("NFC", text[start:end]) + (" " if space else "")
        for start, end, space in zip(starts.tolist(), ends.tolist(), spaces, strict=True)
    ]
    columns = np.array([0, *accumulate(map(len, tidy))], np.int32)
    heads = _paragraph_heads(line_numbers(text, starts), columns)
    for first, end in pairwise([*heads.nonzero()[0].tolist(), len(starts)]):
        paragraph = "".join(tidy[first:end]).encode(errors="replace").decode()
        found = [s["start_index"] for s in sentencex.get_sentence_boundaries("en", paragraph)]
        inside = columns[first:end].searchsorted(columns[first] + np.array(found, np.int32))
        heads[first + inside[inside < end - first]] = True
    return tokens_of(starts, ends, heads)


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
