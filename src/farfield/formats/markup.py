"""Text with its spans marked in place: safe XML parsing, and tags to offsets."""

from collections.abc import Callable, Iterator, Mapping
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from farfield.core import limits
from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats.files import Input

# These mark the layout of a text, not spans in it.
STRUCTURE = frozenset({"sentence", "paragraph"})


def label_of(name: str, attributes: Mapping[str, str]) -> str | None:
    """A tag's label: PERSON for <PERSON>, <ENAMEX TYPE="PERSON"> or <name label="PERSON">."""
    if name.lower() in STRUCTURE:
        return None
    named = (value.strip() for key, value in attributes.items() if key.lower() in ("label", "type"))
    return next(named, "") or name


class Marker:
    """Collects a text and its spans. A span opened inside `a` is labelled `a/b`."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._open: list[tuple[int, str]] = []
        self._spans: list[tuple[int, int, str]] = []

    def add(self, text: str) -> None:
        self._pieces.append(text)
        self.length += len(text)

    def open(self, label: str) -> None:
        if len(self._open) >= limits.LABEL_DEPTH:
            raise FarfieldError(f"spans are nested over the limit of {limits.LABEL_DEPTH} levels.")
        self._open.append((self.length, f"{self._open[-1][1]}/{label}" if self._open else label))

    def close(self) -> None:
        start, label = self._open.pop()
        self._spans.append((start, self.length, label))

    def document(self, id: str | int, labels: bool) -> Document:
        """Spans lose the blanks at their edges. A tag around nothing marks nothing."""
        text = "".join(self._pieces)
        spans = []
        for start, end, label in self._spans if labels else ():
            if inside := text[start:end].lstrip():
                first = end - len(inside)
                spans.append(Span(first, first + len(inside.rstrip()), label))
        spans.sort(key=lambda span: (span.start, -span.end, len(span.label)))
        return Document(text, tuple(spans), id)


def elements(file: Input, is_record: Callable[[str, int], bool]) -> Iterator[tuple[int, Element]]:
    """The line and the tree of each outermost element for which is_record(name, depth) holds.

    The root has depth 0. Names lose their prefixes. Only one record is in memory at a time.
    """
    stream = _Records(file.name, is_record)
    begun = False
    for block in file.blocks():
        # Expat allows no blank line before the declaration.
        yield from stream.feed(block if begun else block.lstrip())
        begun = begun or bool(block.strip())
    yield from stream.feed("", final=True)


class _Records:
    def __init__(self, name: str, is_record: Callable[[str, int], bool]) -> None:
        self._name, self._is_record = name, is_record
        self._depth = self._unfinished = self._size = 0
        self._record: tuple[int, int, TreeBuilder] | None = None
        self._done: list[tuple[int, Element]] = []
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    @property
    def _place(self) -> str:
        return f"{self._name}, line {self._parser.CurrentLineNumber}"

    def feed(self, block: str, *, final: bool = False) -> list[tuple[int, Element]]:
        self._unfinished += len(block)
        try:
            self._parser.Parse(block, final)
        except expat.ExpatError as error:
            raise FarfieldError(
                f"{self._name}, line {error.lineno}: this is not well-formed XML "
                f"({expat.ErrorString(error.code)}). It needs one outer element, and &amp; and "
                "&lt; for & and <. For a text with tags in it that is not XML, use --format inline."
            ) from error
        limits.check_line(self._unfinished, self._place)
        done, self._done = self._done, []
        return done

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        raise FarfieldError(
            f"{self._place}: the entity {name!r:.40} is not expanded, for safety. "
            "Write out the characters that it stands for, and remove its declaration."
        )

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self._depth >= limits.NESTING:
            raise FarfieldError(
                f"{self._place}: this is nested over the limit of {limits.NESTING} levels."
            )
        name = name.rpartition(":")[2]
        if self._record is None and self._is_record(name, self._depth):
            self._record, self._size = (
                (self._parser.CurrentLineNumber, self._depth, TreeBuilder()),
                0,
            )
        if self._record is not None:
            self._record[2].start(name, attributes)
            # An element takes about as much memory as this many characters of a document.
            self._grow(10)
        self._depth += 1

    def _end(self, name: str) -> None:
        self._depth -= 1
        if self._record is not None:
            line, depth, builder = self._record
            element = builder.end(name.rpartition(":")[2])
            if depth == self._depth:
                self._done.append((line, element))
                self._record, self._unfinished = None, 0

    def _text(self, text: str) -> None:
        if self._record is not None:
            self._record[2].data(text)
            self._grow(len(text))
        elif self._is_record("", self._depth) and not text.isspace():
            raise FarfieldError(
                f"{self._place}: the text {text.strip()!r:.40} lies between the documents. "
                "Move it into one, or remove it."
            )

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > limits.DOCUMENT_CHARACTERS:
            limits.check_size(self._size, self._place)
