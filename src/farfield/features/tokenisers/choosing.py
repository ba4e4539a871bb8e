"""The choice of the tokeniser that fits the training data."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from farfield._kernels.arrays import Ints, Longs
from farfield.core.document import Document, Tokens
from farfield.errors import FarfieldError, unknown
from farfield.features.tokenisers.base import TOKENISERS
from farfield.features.tokenisers.prose import UNSPACED_SCRIPTS

log = logging.getLogger("farfield")

# From coarse to fine. Of two that fit equally well, the earlier is taken.
CANDIDATES = ("words@2", "split-words@1", "pieces@2", "spaces@1", "characters@1")
_SAMPLE_CHARACTERS = 300_000
# Treebanks differ from words@2 in 1 to 3% of their tokens, mostly harmlessly, as in "do n't".
_MOST_LOST_TOKENS = 0.05
# A tokeniser is given up for a finer one if more of the spans than this end inside its tokens.
_MOST_CUT_SPANS = 0.01

# The spaces that a list of tokens has and running text would not.
_UNWRITTEN = regex.compile(
    rf"""[ ](?=[,.;:!?%)\]}}]+(?:\s|$)|['’](?:s|re|ve|ll|d|m)\b|n't\b)
    | (?<=(?:^|\s)[(\[{{$£#@])[ ]
    | (?<=[{UNSPACED_SCRIPTS}]\p{{M}}*)[ ] | [ ](?=[{UNSPACED_SCRIPTS}])
    | (?<=(?:^|\s)[^\W_])[ ](?=[^\W_][ ][^\W_](?:\s|$))
    | (?<=(?:^|\s)[^\W_][ ][^\W_])[ ](?=[^\W_](?:\s|$))""",
    regex.VERBOSE,
)
# Those around a sign that joins words. In data whose tokens hold hyphens, " - " is a real dash.
_AROUND_JOINER = regex.compile(r"(?<=\w) (?=[-/'’] \w)|(?<=\w [-/'’]) (?=\w)|(?<=\d \.) (?=\d)")
_HYPHENATED, _DASHED = regex.compile(r"\w-\w"), regex.compile(r"\w - \w")


@dataclass(frozen=True)
class _Fit:
    """How far a tokeniser is from given tokens: the share lost, and wrong sequence ends."""

    lost: float
    cut: float
    example: str


def full_name(name: str) -> str:
    """The name of a registered tokeniser. Without a version, it stands for the latest."""
    if not isinstance(name, str):
        raise FarfieldError(
            f"a tokeniser is given by its name, not as {name!r:.60}. "
            "Name one of your own with farfield.register_tokeniser."
        )
    if name in TOKENISERS:
        return name
    versions = [known for known in TOKENISERS.entries if known.partition("@")[0] == name]
    if not versions:
        raise unknown("tokeniser", name, TOKENISERS.entries)
    return max(versions, key=lambda known: int(known.partition("@")[2]))


def choose_tokeniser(documents: Sequence[Document], default: str, others: Sequence[str]) -> str:
    """The tokeniser that best reproduces given tokens, or else the first that fits the spans.

    It warns if even the best would cut raw text into other tokens than the model learns from.
    """
    names = list(dict.fromkeys((default, *others)))
    if given := _sample([d for d in documents if d.tokens is not None and len(d.tokens)]):
        whole = "\n".join(document.text for document in given)
        split = len(_DASHED.findall(whole)) >= len(_HYPHENATED.findall(whole))
        texts = [_as_written(d.text, d.tokens, split) for d in given if d.tokens is not None]
        fits = {name: _fit(name, texts) for name in names}
        best = min(names, key=lambda name: fits[name].lost + fits[name].cut / 2)
        if fits[best].lost > _MOST_LOST_TOKENS:
            log.warning(
                f"the tokeniser {best} reproduces only {1 - fits[best].lost:.0%} of the training "
                f"tokens; {fits[best].example!r:.40} is one that it does not. The model will do "
                "worse on raw text than on tokens like these. Give it such tokens, register the "
                "tokeniser that made them, or train on raw text with offsets."
            )
        return best
    if len(names) == 1:
        return default
    sample = _sample([document for document in documents if document.spans])
    finer = [name for name in names if name not in ("spaces@1", "characters@1")]
    return next((name for name in finer if _cut_spans(name, sample) <= _MOST_CUT_SPANS), default)


def spacing_is_lost(document: Document) -> bool:
    """Whether its text is only its given tokens, joined by spaces."""
    return document.tokens is not None and _all_apart(document.tokens)


def _all_apart(tokens: Tokens) -> bool:
    return bool((tokens.starts[1:] == tokens.ends[:-1] + 1).all())


def _sample(documents: list[Document]) -> list[Document]:
    return documents[:: sum(len(d.text) for d in documents) // _SAMPLE_CHARACTERS + 1]


def _as_written(text: str, tokens: Tokens, split_hyphens: bool) -> tuple[str, Tokens]:
    """A guess at the running text that these tokens were cut from, with their places in it."""
    if not _all_apart(tokens):
        return text, tokens
    patterns = (_UNWRITTEN, _AROUND_JOINER) if split_hyphens else (_UNWRITTEN,)
    spaces = [found.start() for pattern in patterns for found in pattern.finditer(text)]
    gone = np.intersect1d(np.array(spaces, np.int32), tokens.ends)
    cuts = pairwise([-1, *gone.tolist(), len(text)])
    written = "".join([text[before + 1 : after] for before, after in cuts])
    starts, ends = (a - gone.searchsorted(a).astype(np.int32) for a in (tokens.starts, tokens.ends))
    return written, Tokens(starts, ends, tokens.offsets)


def _fit(name: str, texts: list[tuple[str, Tokens]]) -> _Fit:
    lost = cut = total = 0
    example = ""
    for text, given in texts:
        found = TOKENISERS[name](text)
        missing = (~np.isin(_keys(given), _keys(found))).nonzero()[0]
        if len(missing) and not example:
            example = text[given.starts[missing[0]] : given.ends[missing[0]]]
        lost, total = lost + len(missing), total + len(given)
        cut += len(np.setxor1d(_heads(given), _heads(found)))
    return _Fit(lost / total, cut / total, example)


def _keys(tokens: Tokens) -> Longs:
    return tokens.starts.astype(np.int64) << 32 | tokens.ends


def _heads(tokens: Tokens) -> Ints:
    return tokens.starts[tokens.offsets[:-1]]


def _cut_spans(name: str, documents: list[Document]) -> float:
    """The share of spans that begin or end inside a token."""
    cut = total = 0
    for document in documents:
        tokens = TOKENISERS[name](document.text)
        edges = np.array([(span.start, span.end) for span in document.spans])
        inside = tokens.starts.searchsorted(edges) > tokens.ends.searchsorted(edges, "right")
        cut, total = cut + int(inside.any(axis=1).sum()), total + len(edges)
    return cut / max(total, 1)
