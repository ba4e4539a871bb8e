"""A text with its layout, its labelled spans, their links and, where given, its tokens."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.core.html import in_notebook
from farfield.core.labels import read_tags
from farfield.core.layout import Layout
from farfield.core.origin import Origin as Origin
from farfield.core.spans import Change as Change
from farfield.core.spans import Link, change_record, link_record, span_record
from farfield.core.spans import Span as Span
from farfield.core.spans import spans_of as spans_of
from farfield.errors import FarfieldError

# Thai, Lao, Chinese and Japanese are written without spaces, so each character is a word.
_PLAIN_WORD = re.compile(r"(?:[^\W\u0e00-\u0eff\u3040-\u9fff]|[\u0300-\u036f])+|\S")
_EXPLAIN = "_explain"
_TRIMMED = re.compile(r"\S(?:.*\S)?")


@dataclass(frozen=True, eq=False)
class Tokens:
    """Token t is text[starts[t]:ends[t]]. Sequence s is tokens offsets[s] to offsets[s + 1].

    No sequence is empty. `columns` are a CoNLL file's other columns, each with a value a token.
    """

    starts: Ints
    ends: Ints
    offsets: Ints
    columns: tuple[tuple[str, ...], ...] = ()
    # Whether features see each token without its soft hyphens and other invisible characters.
    skip_invisible: bool = False

    def __len__(self) -> int:
        return len(self.starts)

    def words(self, text: str) -> list[str]:
        return [text[a:b] for a, b in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def in_sentences(self, values: list[str]) -> list[list[str]]:
        """Cut a list with a value for each token into a list for each sequence."""
        return [values[first:end] for first, end in pairwise(self.offsets.tolist())]


def tokens_at(text: str, places: list[tuple[int, int]]) -> Tokens:
    """Return the tokens with these offsets. Each line is a sequence."""
    breaks = [t for t, (a, b) in enumerate(pairwise(places), 1) if "\n" in text[a[1] : b[0]]]
    starts, ends = np.array(places, np.int32).reshape(-1, 2).T
    return Tokens(starts, ends, np.array(sorted({0, *breaks, len(places)}), np.int32))


def iob2_tags(tokens: Tokens, spans: Iterable[Span]) -> list[str]:
    """Return a tag for each token. Of nested spans it gets the innermost."""
    ordered = sorted(spans, key=lambda span: (span.start - span.end, span.label.count("/")))
    firsts = tokens.ends.searchsorted([span.start for span in ordered], "right").tolist()
    ends = tokens.starts.searchsorted([span.end for span in ordered]).tolist()
    owners = np.full(len(tokens), -1)
    for number, (first, end) in enumerate(zip(firsts, ends, strict=True)):
        owners[first:end] = number
    begins = np.diff(owners, prepend=-1) != 0
    begins[tokens.offsets[:-1]] = True
    spelt = [(x, x) if (x := s.label) == "?" else (f"I-{x}", f"B-{x}") for s in ordered]
    return [
        "O" if owner < 0 else spelt[owner][begun]
        for owner, begun in zip(owners.tolist(), begins.tolist(), strict=True)
    ]


@dataclass(frozen=True)
class Document:
    """A text with its labelled spans: what farfield learns from, tags and returns.

    In a notebook it shows itself with its spans marked.

    Args:
        text: The text.
        spans: Its labelled spans.
        id: What messages and reports call it.
        meta: A record's other keys, which pass through tagging untouched.
        layout: Where its words stand and how they are set. None for plain text.
        links: Links from span to span.
        partial: Whether only the spans are known, and the rest of the text is unlabelled.
        changes: After tagging, where the whole document overruled the local model.
        tokens: Its words, as `from_tokens` sets them. Without them the tagger cuts the text.
        source: What a reader keeps so that a writer can repeat the input.
        origin: If it is an excerpt, the document that it is taken from, and where.

    >>> ff.Document("Ask Dana Marsh.", [ff.Span(4, 14, "PER")]).tags()
    [['O', 'B-PER', 'I-PER', 'O']]
    """

    text: str
    spans: tuple[Span, ...] = ()
    id: str | int | None = None
    meta: Mapping[str, Any] = field(default_factory=dict, kw_only=True, hash=False)
    layout: Layout | None = field(default=None, kw_only=True, compare=False, repr=False)
    links: tuple[Link, ...] = field(default=(), kw_only=True, repr=False)
    partial: bool = field(default=False, kw_only=True, repr=False)
    changes: tuple[Change, ...] = field(default=(), kw_only=True, compare=False, repr=False)
    tokens: Tokens | None = field(default=None, kw_only=True, compare=False, repr=False)
    source: Any = field(default=None, kw_only=True, compare=False, repr=False)
    origin: Origin | None = field(default=None, kw_only=True, compare=False, repr=False)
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
        if self.links != ():
            object.__setattr__(self, "links", tuple(map(self._filled_link, self.links)))
        if self._has_only_italics():
            object.__setattr__(self, "layout", Layout.of_italics(self.text, self.meta["italics"]))
        elif self.layout is not None and (
            not isinstance(self.layout, Layout) or self.layout.extent > len(self.text)
        ):
            raise FarfieldError(
                f"{self.name}: its layout is not that of its text. "
                "A document with another text needs layout=None."
            )

    def _has_only_italics(self) -> bool:
        """Whether `meta["italics"]` says all that there is of its layout."""
        if "italics" not in self.meta or self.origin is not None:
            return False
        return self.layout is None or self.layout.medium == "text"

    def _filled_link(self, link: Link) -> Link:
        if not isinstance(link, Link):
            raise FarfieldError(f"{self.name}: expected a Link, found {link!r}.")
        source, target = self._filled(link.source), self._filled(link.target)
        is_same = source is link.source and target is link.target
        return link if is_same else replace(link, source=source, target=target)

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

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "changes": self.changes, _EXPLAIN: None}

    @property
    def name(self) -> str:
        """How a message refers to this document."""
        return f"document {self.text[:30]!r}" if self.id is None else f"document {self.id}"

    def words(self) -> list[list[str]]:
        """Return the words of each sentence, as `tags` counts them.

        They are the document's own tokens. If it has none, they are runs of letters and digits and
        single other signs, and a line is a sentence. They never depend on the spans.

        >>> ff.Document("Ask Dana.").words()
        [['Ask', 'Dana', '.']]
        """
        tokens = self._own_or_plain_tokens()
        return tokens.in_sentences(tokens.words(self.text))

    def tags(self) -> list[list[str]]:
        """Return an IOB2 tag for each of `words`, in the shape that seqeval takes.

        Of nested spans, the outer ones are given.

        >>> ff.Document.from_tokens(["Dana", "left"], ["S-PER", "O"]).tags()
        [['B-PER', 'O']]
        """
        tokens, labels = self._own_or_plain_tokens(), {span.label for span in self.spans}
        outer = [s for s in self.spans if "/" not in s.label or s.label.split("/")[0] not in labels]
        return tokens.in_sentences(iob2_tags(tokens, outer))

    def _own_or_plain_tokens(self) -> Tokens:
        if self.tokens is not None:
            return self.tokens
        return tokens_at(self.text, [word.span() for word in _PLAIN_WORD.finditer(self.text)])

    def to_dict(self) -> dict[str, Any]:
        """Return the document as plain JSON values: the record that `write` gives as JSON Lines.

        >>> ff.Document("Ask Dana.", [ff.Span(4, 8, "PER")]).to_dict()
        {'text': 'Ask Dana.', 'spans': [{'start': 4, 'end': 8, 'label': 'PER', 'text': 'Dana'}]}
        """
        id = self.id.item() if isinstance(self.id, np.generic) else self.id
        record: dict[str, Any] = {} if id is None else {"id": id}
        record |= {"text": self.text, **self.meta}
        record |= {"text": self.text, "spans": list(map(span_record, self.with_unknown().spans))}
        own: dict[str, Any] = {
            "changes": list(map(change_record, self.changes)),
            "links": list(map(link_record, self.links)),
        }
        if self.layout is not None and not self._has_only_italics():
            own["layout"] = self.layout.to_dict()
        for key, value in own.items():
            if value:
                record[f"farfield_{key}" if key in self.meta else key] = value
        return record

    def with_unknown(self) -> "Document":
        """Return the document with, if it is partial, a span `?` over all that has no other.

        >>> known = ff.Document("Dana met Lin", [ff.Span(0, 4, "PER")], partial=True)
        >>> known.with_unknown().spans[1].text
        'met Lin'
        """
        if not self.partial:
            return self
        spans, at = list(self.spans), 0
        for start, end in [*sorted((s.start, s.end) for s in self.spans), (len(self.text), 0)]:
            spans += [Span(*line.span(), "?") for line in _TRIMMED.finditer(self.text, at, start)]
            at = max(at, end)
        return replace(self, spans=tuple(sorted(spans, key=lambda s: s.start)), partial=False)

    def _repr_html_(self) -> str:
        return in_notebook(self.text, self.spans, self.changes)

    @classmethod
    def from_tokens(
        cls,
        sentences: Iterable[str] | Iterable[Sequence[str]],
        tags: Iterable[str] | Iterable[Sequence[str]] | None = None,
        id: str | int | None = None,
        *,
        columns: Iterable[Iterable[str] | Iterable[Sequence[str]]] = (),
    ) -> "Document":
        """Return a document of given words. Its text has spaces between them, a sentence a line.

        Args:
            sentences: One list of words, or a list of such sentences.
            tags: A tag for each word in the same shape, in IO, IOB1, IOB2, BILOU, IOBES or BMES.
            id: What messages and reports call the document.
            columns: Further values for each word, each in the same shape, for templates to use.

        >>> ff.Document.from_tokens(["Dana", "Marsh"], ["B-PER", "I-PER"]).spans[0].text
        'Dana Marsh'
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


class _Changes:
    """Stands behind `Document.changes`, for a document whose tagger has not explained it yet."""

    def __get__(self, document: Document | None, owner: type | None = None) -> tuple[Change, ...]:
        if document is None or (explain := vars(document).get(_EXPLAIN)) is None:
            return () if document is None else vars(document).get("changes", ())
        vars(document).update({"changes": (changes := tuple(explain())), _EXPLAIN: None})
        return changes


Document.changes = _Changes()  # type: ignore[assignment]


def with_results(
    document: Document,
    spans: Sequence[Span],
    changes: tuple[Change, ...] | Callable[[], tuple[Change, ...]],
) -> Document:
    """Return the document as tagged. `changes` may be a function to call when they are read."""
    # The spans are known to be sound, and checking each again would cost a tenth of the tagging.
    result = object.__new__(Document)
    fields = vars(result)
    fields.update(vars(document), spans=tuple(spans), changes=changes)
    fields[_EXPLAIN] = fields.pop("changes") if callable(changes) else None
    return result


def _sentences(values: Iterable[Any], what: str) -> list[list[str]]:
    if isinstance(values, str):
        raise FarfieldError(f"{what} must be a list of strings, or of such lists, not one string.")
    items = list(values)
    lines = [items] if any(isinstance(item, str) for item in items) else items
    for line in lines:
        if not isinstance(line, Iterable) or not all(map(isinstance, line, repeat(str))):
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
