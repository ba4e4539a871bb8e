"""Tokenised documents laid end to end, so that one kernel call serves them all."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints, Longs, ints
from farfield._kernels.spelling import Spelling, describe_sequences
from farfield.core.caching import cached
from farfield.core.characters import code_points
from farfield.core.document import Document, Span, Tokens, spans_of
from farfield.core.lattice import Lattice
from farfield.core.limits import check_size
from farfield.core.traits import traits_of
from farfield.core.vocabulary import KnownWords, Vocabulary, remembered
from farfield.errors import FarfieldError

T = TypeVar("T")
Tokeniser = Callable[[str], Tokens]

# The soft hyphen, the zero-width space, direction marks, the word joiner, the byte order mark.
INVISIBLE = "\xad\u200b\u200e\u200f\u2060\ufeff"

# As `group_by`, this gives the excerpts of one document a shared style.
SAME_WHOLE = "farfield whole"


@dataclass(frozen=True, eq=False)
class Batch:
    """D documents with T tokens in S sequences.

    text: the documents' texts, each followed by a line break. bases (D + 1,): where each begins.
    starts, ends (T,): the tokens, as offsets into `text`.
    offsets (S + 1,), bounds (D + 1,), contexts: the token at which each sequence, each document
    and each group of documents that share a style begins.
    """

    documents: tuple[Document, ...]
    tokens: tuple[Tokens, ...]
    text: str
    bases: Ints
    starts: Ints
    ends: Ints
    offsets: Ints
    bounds: Ints
    contexts: Ints

    def __len__(self) -> int:
        return len(self.starts)

    @cached
    def codes(self) -> NDArray[np.uint32]:
        """The code points of `text`."""
        return code_points(self.text)

    @cached
    def _interned(self) -> tuple[Ints, Vocabulary]:
        distinct = Vocabulary(len(self), len(self.text))
        codes, starts, ends = self.codes, self.starts, self.ends
        skips = [tokens.skip_invisible for tokens in self.tokens]
        if any(skips) and any(mark in self.text for mark in INVISIBLE):
            hidden = np.isin(codes, code_points(INVISIBLE)) & np.repeat(skips, np.diff(self.bases))
            places = hidden.nonzero()[0]
            starts, ends = (ints(at - places.searchsorted(at)) for at in (starts, ends))
            codes = codes[~hidden]
            codes.flags.writeable = False  # as code points always are, so that intern compiles once
        return distinct.add(codes, starts, ends), distinct

    @property
    def types(self) -> Ints:
        """Each token's (T,) index in `vocabulary`."""
        return self._interned[0]

    @property
    def word_count(self) -> int:
        return len(self._interned[1])

    @cached
    def vocabulary(self) -> list[str]:
        """The distinct words, with accents composed. Two entries may then be equal."""
        return self._interned[1].words()

    @cached
    def _known(self) -> tuple[KnownWords, Ints]:
        return remembered(self._interned[1])

    def by_word(self, function: Callable[[str], Any], *, hashed: bool = False) -> Longs:
        """The function's whole number, or the hash of its value, for each word of `vocabulary`.

        Results are kept for later batches, so the function must be the same object each time.
        """
        known, numbers = self._known
        return known.column(function, numbers, hashed)

    def words(self, types: Ints) -> list[str]:
        """These entries of `vocabulary`, with no string made for the others."""
        known, numbers = self._known
        return known.words(numbers.take(types))

    @cached
    def spelling(self) -> Spelling:
        """The words of `vocabulary` as kernels read them."""
        return self._interned[1].spelling()

    @cached
    def traits(self) -> Longs:
        """A column for each word of `vocabulary`; see core.traits."""
        return traits_of(self.spelling)

    @cached
    def cases(self) -> Ints:
        """How each token's sequence is cased (2, T), by the views `sequence-case` and `casing`."""
        cases = np.empty((2, len(self)), np.int32)
        describe_sequences(self.traits, self.types, self.offsets, cases)
        return cases

    @cached
    def _memos(self) -> dict[Any, Any]:
        return {}

    def memo(self, compute: Callable[["Batch"], T], *, keep: bool = True) -> T:
        """compute(self), worked out once however many parts ask, if the first lets it be kept."""
        found: T | None = self._memos.get(compute)
        if found is None:
            found = compute(self)
            if keep:
                self._memos[compute] = found
        return found

    def forget(self) -> None:
        """Give up what `memo` holds, to save memory."""
        self._memos.clear()

    def of_lattice(self, lattice: Lattice, compute: Callable[[Lattice], T]) -> T:
        """compute(lattice), worked out once while that lattice of this batch is the latest."""
        known, found = self._memos.get((compute, "of a lattice"), (None, None))
        if known is None or known() is not lattice:
            found = compute(lattice)
            self._memos[compute, "of a lattice"] = weakref.ref(lattice), found
        return cast(T, found)

    def spans(
        self,
        firsts: Ints,
        ends: Ints,
        labels: Iterable[str],
        confidences: Iterable[float | None] | None = None,
    ) -> list[Span]:
        """Runs of tokens as spans, each with offsets into its own document."""
        starts, stops, text = self.starts.take(firsts), self.ends.take(ends - 1), self.text
        texts = [text[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]
        if len(self.documents) > 1:
            bases = self.bases[self.bounds.searchsorted(firsts, "right") - 1]
            starts, stops = starts - bases, stops - bases
        known = [None] * len(texts) if confidences is None else confidences
        return spans_of(starts.tolist(), stops.tolist(), labels, texts, known)


def batch_of(
    documents: Sequence[Document], tokeniser: Tokeniser | None, group_by: str | None = None
) -> Batch:
    """Tokenise the documents that bring no tokens, and join them all.

    Neighbours with equal meta[group_by] form one context. Otherwise each document is its own.
    """
    tokens = []
    for document in documents:
        check_size(len(document.text), document.name)
        if document.tokens is not None:
            tokens.append(document.tokens)
        elif tokeniser is not None:
            tokens.append(tokeniser(document.text))
        else:
            raise FarfieldError(f"{document.name} has no tokens. Use Document.from_tokens.")
    return _join(documents, tokens, group_by)


def same_context(before: Document, after: Document, group_by: str | None) -> bool:
    if group_by == SAME_WHOLE:
        return bool(before.origin and after.origin and before.origin.whole is after.origin.whole)
    if group_by is None or group_by not in before.meta:
        return False
    return bool(before.meta[group_by] == after.meta.get(group_by))


def _join(documents: Sequence[Document], tokens: Sequence[Tokens], group_by: str | None) -> Batch:
    if len(tokens) == 1:
        [own], text = tokens, documents[0].text + "\n"
        bases, bounds = np.array((0, len(text)), np.int32), np.array((0, len(own)), np.int32)
        starts, ends, cuts = ints(own.starts), ints(own.ends), ints(own.offsets)
        return Batch(tuple(documents), (own,), text, bases, starts, ends, cuts, bounds, bounds)
    text = "".join([document.text + "\n" for document in documents])
    if len(text) >= 2**31:
        raise FarfieldError("these documents hold over 2 billion characters. Use fewer at once.")
    bases = np.array([0, *accumulate(len(document.text) + 1 for document in documents)], np.int32)
    bounds = np.array([0, *accumulate(map(len, tokens))], np.int32)
    shifts = np.repeat(bases[:-1], bounds[1:] - bounds[:-1])
    nothing = np.zeros(0, np.int32)
    offsets = [each.offsets[:-1] + first for each, first in zip(tokens, bounds, strict=False)]
    heads = [
        d
        for d in range(len(documents))
        if d == 0 or not same_context(documents[d - 1], documents[d], group_by)
    ]
    return Batch(
        documents=tuple(documents),
        tokens=tuple(tokens),
        text=text,
        bases=bases,
        starts=np.concatenate([nothing, *(each.starts for each in tokens)]) + shifts,
        ends=np.concatenate([nothing, *(each.ends for each in tokens)]) + shifts,
        offsets=np.concatenate([*offsets, bounds[-1:]]),
        bounds=bounds,
        contexts=bounds[[*heads, len(documents)]],
    )
