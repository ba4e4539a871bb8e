"""A tagger around a Hugging Face token classifier."""

import numpy as np
import regex

from farfield.core.document import Tokens
from farfield.features.tokenisers import TOKENISERS, words
from farfield.models.transformer import load_transformer
from farfield.tagger.tagger import Tagger

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*")


def pretrained_tagger(name: str, device: str | None = None) -> Tagger:
    """The classifier of this name or folder, with the default penalties for names."""
    from farfield.tasks import entities

    tagger = Tagger("entities", "words-or-ideographs@1", load_transformer(name, device))
    return tagger.with_constraints(entities.for_pretrained())


@TOKENISERS("words-or-ideographs@1")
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
