"""What an encoder reads: the word pieces of whole sentences, in windows, with cues added."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Longs
from farfield.core.batch import Batch
from farfield.core.registry import FUNCTIONS, component
from farfield.errors import FarfieldError, require
from farfield.features.encoder import Encoder
from farfield.models.networks import Window, windows

# An address or a formula would otherwise fill a window by itself.
_MOST_PIECES, _MOST_CHARACTERS = 8, 80


@FUNCTIONS("letter-case@1")
def letter_case(word: str) -> str:
    """What an uncased encoder would not otherwise see."""
    if word == word.lower():
        return "none"
    if word.isupper():
        return "all" if len(word) > 1 else "initial"
    return "first" if word.istitle() else "mixed"


@dataclass(frozen=True, eq=False)
class Pieces:
    """The P word pieces of some of a batch's sentences, and which token each belongs to.

    ids, owners (P,): each piece's number in the encoder's vocabulary, and its token in the batch.
    heads (P,): whether a piece is its token's first, at which the token is scored.
    sentences, documents: the pieces at which each begins, and then P.
    cues (T, C): a sparse table of each token's attributes.
    """

    ids: Longs
    owners: Longs
    heads: Bools
    sentences: Longs
    documents: Longs
    cues: Any

    def windows(self, room: int, random: np.random.Generator | None = None) -> list[Window]:
        """Windows of whole sentences of one document. With `random`, they begin at other ones.

        What a document's windows hold depends on no other document, and so nor do its scores.
        """
        return list(windows([0, *self._window_ends(room, random)], room))

    def _window_ends(self, room: int, random: np.random.Generator | None) -> Iterator[int]:
        for first, end in pairwise(self.documents.tolist()):
            # Windows of even length leave none with too little context.
            size = (end - first) / np.ceil((end - first) / room)
            wanted = (
                size if random is None or end - first <= room else random.uniform(0.3, 1) * room
            )
            while first < end:
                following = self.sentences.searchsorted(first, "right")
                enough = self.sentences.searchsorted(min(first + wanted, end))
                fitting = self.sentences.searchsorted(first + room, "right") - 1
                first, wanted = int(self.sentences[max(following, min(enough, fitting))]), size
                yield first


@component("piece-reader@1")
@dataclass(frozen=True, eq=False)
class PieceReader:
    """Turns a batch into an encoder's input.

    tokenizer: a tokenizer.json. opening, closing: the special pieces around a window.
    unknown: the piece for a word that has none. room: the most other pieces in a window.
    cues: the templates whose attributes are embedded, and added to a word's pieces.
    """

    tokenizer: str
    opening: tuple[int, ...]
    closing: tuple[int, ...]
    unknown: int
    room: int
    cues: Encoder

    def __post_init__(self) -> None:
        if not 8 <= self.room <= 4096:
            raise FarfieldError(f"an encoder's window of {self.room} pieces is out of range.")

    @property
    def width(self) -> int:
        """The cues of a piece: its token's attributes, and whether a sentence begins at it."""
        return self.cues.count + 1

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizers = require("tokenizers", "encoder")
        try:
            tokenizer = tokenizers.Tokenizer.from_str(self.tokenizer)
        # The library raises nothing more particular.
        except Exception as error:
            raise FarfieldError(f"the encoder's tokenizer is damaged: {error}") from error
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # "[SEP]" in a user's text is text.
        tokenizer.encode_special_tokens = True
        return tokenizer

    def pieces(self, batch: Batch, sentences: Bools | None = None) -> Pieces:
        """The pieces of the sentences (S,) that are chosen, by default all."""
        from scipy.sparse import csr_array

        lengths = np.diff(batch.offsets)
        chosen = np.ones(len(batch), np.bool_) if sentences is None else sentences.repeat(lengths)
        types = batch.types[chosen].tolist()
        spelt = {word: self._spell(batch.vocabulary[word]) for word in set(types)}
        sizes = np.zeros(len(batch), np.int64)
        sizes[chosen] = [len(spelt[word]) for word in types]
        owners, firsts = np.arange(len(batch)).repeat(sizes), np.append(0, sizes.cumsum())
        found = self.cues.encode(batch)
        amounts = np.ones(len(found.ids), np.float32) if found.values is None else found.values
        return Pieces(
            ids=np.fromiter(chain.from_iterable(map(spelt.__getitem__, types)), np.int64),
            owners=owners,
            heads=np.diff(owners, prepend=-1) > 0,
            sentences=np.unique(firsts[batch.offsets]),
            documents=np.unique(firsts[batch.bounds]),
            cues=csr_array((amounts, found.ids, found.rows), (len(batch), self.width)),
        )

    def _spell(self, word: str) -> list[int]:
        text = word[:_MOST_CHARACTERS].encode(errors="replace").decode()
        ids = self._tokenizer.encode([text], is_pretokenized=True, add_special_tokens=False).ids
        return ids[:_MOST_PIECES] or [self.unknown]

    def inputs(self, pieces: Pieces, window: Window) -> tuple[Longs, Float32s]:
        """A window's pieces (N,) between the special ones, and their cues (N, width)."""
        own = slice(window.first, window.end)
        cues = pieces.cues[pieces.owners[own]].toarray()
        low, high = pieces.sentences.searchsorted((window.first, window.end))
        cues[pieces.sentences[low:high] - window.first, -1] = 1
        ids = np.array([*self.opening, *pieces.ids[own].tolist(), *self.closing], np.int64)
        return ids, np.pad(cues, ((len(self.opening), len(self.closing)), (0, 0)))

    def answers(self, pieces: Pieces, window: Window) -> tuple[Longs, Longs]:
        """The tokens that a window answers for, and the rows of its input where they begin."""
        heads = window.low + pieces.heads[window.low : window.high].nonzero()[0]
        return pieces.owners[heads], heads - window.first + len(self.opening)
