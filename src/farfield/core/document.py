"""A text, its labelled spans and, where they are given, its tokens."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.core.labels import read_tags
from farfield.errors import FarfieldError


@dataclass(frozen=True, slots=True)
class Span:
    """text[start:end], in code points, with its label. `a/b` is a label inside `a`."""

    start: int
    end: int
    label: str
    text: str = field(default="", compare=False)
    confidence: float | None = field(default=None, compare=False)


def spans_of(starts: Sequence[int], *columns: Iterable[Any]) -> list[Span]:
    """Spans from a column for each field, in a third of the time that calling Span takes."""
    spans = list(map(object.__new__, repeat(Span, len(starts))))
    for name, column in zip(Span.__slots__, (starts, *columns), strict=True):
        deque(map(vars(Span)[name].__set__, spans, column), maxlen=0)
    return spans


@dataclass(frozen=True, slots=True)
class Change:
    """A place where the whole document overruled the local model, and why."""

    before: tuple[Span, ...]
    after: tuple[Span, ...]
    rule: str
    reason: str
    evidence: tuple[Span, ...] = ()


@dataclass(frozen=True, eq=False)
class Tokens:
    """Token t is text[starts[t]:ends[t]]. Sequence s is tokens offsets[s] to offsets[s + 1].

    No sequence is empty. `columns` are a CoNLL file's other columns, each with a value a token.
    """

    starts: Ints
    ends: Ints
    offsets: Ints
    columns: tuple[tuple[str, ...], ...] = ()

    def __len__(self) -> int:
        return len(self.starts)


@dataclass(frozen=True)
class Document:
    """What farfield tags. Without `tokens`, the tagger's own tokeniser cuts the text.

    `meta` holds a record's other keys, which pass through tagging untouched. `source` is what
    a reader keeps so that a writer can repeat the input.
    """

    text: str
    spans: tuple[Span, ...] = ()
    id: str | int | None = None
    meta: Mapping[str, Any] = field(default_factory=dict, kw_only=True, hash=False)
    changes: tuple[Change, ...] = field(default=(), kw_only=True, compare=False, repr=False)
    tokens: Tokens | None = field(default=None, kw_only=True, compare=False, repr=False)
    source: Any = field(default=None, kw_only=True, compare=False, repr=False)
    # The task and the labels of the tagger that found its spans.
    tagged_by: tuple[str, tuple[str, ...]] | None = field(
        default=None, kw_only=True, compare=False, repr=False
    )

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise FarfieldError(
                f"a document's text must be a string, not {type(self.text).__name__}. "
                "For a list of words, use Document.from_tokens."
            )
        object.__setattr__(self, "spans", tuple(map(self._filled, self.spans)))

    def _filled(self, span: Span) -> Span:
        if not isinstance(span, Span):
            raise FarfieldError(f"{self.name}: expected a Span, found {span!r}.")
        if not 0 <= span.start < span.end <= len(self.text):
            raise FarfieldError(
                f"{self.name}: the span {span.label} at {span.start}-{span.end} is empty or "
                f"outside the text, which has {len(self.text)} characters."
            )
        if span.text:
            return span
        text = self.text[span.start : span.end]
        return Span(span.start, span.end, span.label, text, span.confidence)

    @property
    def name(self) -> str:
        """How a message refers to this document."""
        return f"document {self.text[:30]!r}" if self.id is None else f"document {self.id}"

    @classmethod
    def from_tokens(
        cls,
        sentences: Iterable[str] | Iterable[Sequence[str]],
        tags: Iterable[str] | Iterable[Sequence[str]] | None = None,
        id: str | int | None = None,
        *,
        columns: Iterable[Iterable[str] | Iterable[Sequence[str]]] = (),
    ) -> "Document":
        """A document of one list of words, or of a list of such sentences.

        `tags` (in any scheme) and each of `columns` have the same shape. The text is the words
        joined by spaces, one sentence a line.
        """
        lines = _sentences(sentences, "tokens")
        words = list(chain.from_iterable(lines))
        if not all(words):
            raise FarfieldError(f"token {words.index('')} is empty. Leave it out.")
        lengths = np.fromiter(map(len, words), np.int32, len(words))
        ends = np.cumsum(lengths + 1, dtype=np.int32) - 1
        offsets = np.cumsum([0, *map(len, lines)], dtype=np.int32)
        extra = tuple(tuple(chain(*_alike(column, lines, "column"))) for column in columns)
        tokens = Tokens(ends - lengths, ends, offsets, extra)
        text = "\n".join(map(" ".join, lines))
        spans = []
        if tags is not None:
            starts, stops = tokens.starts.tolist(), ends.tolist()
            for first, end, label in read_tags(_alike(tags, lines, "tags")):
                start, stop = starts[first], stops[end - 1]
                spans.append(Span(start, stop, label, text[start:stop]))
        return cls(text, tuple(spans), id, tokens=tokens)


def _sentences(values: Iterable[Any], what: str) -> list[list[str]]:
    if isinstance(values, str):
        raise FarfieldError(f"{what} must be a list of strings, or of such lists, not one string.")
    items = list(values)
    lines = [items] if any(isinstance(item, str) for item in items) else items
    for line in lines:
        if not isinstance(line, Iterable) or not all(isinstance(word, str) for word in line):
            raise FarfieldError(f"{what} must be a list of strings, or of such lists: {line!r:.80}")
    return [list(line) for line in lines if len(line)]


def _alike(values: Iterable[Any], lines: list[list[str]], what: str) -> list[list[str]]:
    found = _sentences(values, what)
    if len(found) != len(lines):
        raise FarfieldError(f"found {what} for {len(found)} sentences, but there are {len(lines)}.")
    for number, (line, words) in enumerate(zip(found, lines, strict=True), 1):
        if len(line) != len(words):
            raise FarfieldError(
                f"sentence {number} has {len(words)} tokens but {len(line)} {what}."
            )
    return found
