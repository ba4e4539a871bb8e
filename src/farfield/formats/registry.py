"""The input formats by name. A module in `readers/`, or a task, adds one with `@reader`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError, unknown
from farfield.formats.files import Input

# A reader yields the error for a bad document that it can read past, and raises any other.
Documents = Iterator[Document | FarfieldError]
Read = Callable[[Input, bool], Documents]
ReadWhole = Callable[[Input], Document]


class Evidence(IntEnum):
    """What a format is recognised by. Formats are asked in this order."""

    SIGNATURE = 0  # magic bytes or a companion file; asked before any text is decoded
    VOCABULARY = 1  # particular names within a syntax
    SYNTAX = 2
    LAYOUT = 3
    MARKS = 4
    NONE = 5


@dataclass(frozen=True)
class Format:
    """read(file, labels) gives the documents; with labels false it ignores any in the file."""

    read: Read
    recognises: Callable[[Input], bool]
    evidence: Evidence


_FORMATS: dict[str, Format] = {}
_CONTAINERS: dict[str, ReadWhole] = {}


def reader(
    name: str, recognises: Callable[[Input], bool], evidence: Evidence
) -> Callable[[Read], Read]:
    """Register the function that this decorates as the reader of a format."""

    def register(read: Read) -> Read:
        _FORMATS[name] = Format(read, recognises, evidence)
        return read

    return register


def container(
    name: str, recognises: Callable[[Input], bool], evidence: Evidence
) -> Callable[[ReadWhole], ReadWhole]:
    """The same for a format whose file is one unlabelled document, which every task then reads."""

    def register(read: ReadWhole) -> ReadWhole:
        @reader(name, recognises, evidence)
        def documents(file: Input, labels: bool) -> Documents:
            document = read(file)
            limits.check_size(len(document.text), file.name)
            yield replace(document, id=file.id())

        _CONTAINERS[name] = read
        return read

    return register


def container_of(file: Input) -> ReadWhole | None:
    """Return the reader of a file that is one document, unless that is plain text."""
    names = sorted(_CONTAINERS, key=lambda name: _FORMATS[name].evidence)
    return next((_CONTAINERS[name] for name in names if _FORMATS[name].recognises(file)), None)


def container_named(name: str) -> ReadWhole:
    if name not in _CONTAINERS:
        raise unknown("format", name, [*_CONTAINERS, "text"])
    return _CONTAINERS[name]


def format_named(name: str) -> Format:
    if name not in _FORMATS:
        raise unknown("format", name, _FORMATS)
    return _FORMATS[name]


def format_of(file: Input) -> Format:
    in_order = sorted(_FORMATS.values(), key=lambda each: each.evidence)
    return next(each for each in in_order if each.recognises(file))
