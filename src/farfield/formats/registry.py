"""The input formats by name. A module in `readers/`, or a task, adds one with `@reader`."""

import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib import import_module

from farfield.core.document import Document
from farfield.deferred import import_built_ins
from farfield.errors import FarfieldError, unknown
from farfield.formats.files import Input

# A reader yields the error for a bad document that it can read past, and raises any other.
Documents = Iterator[Document | FarfieldError]
Read = Callable[[Input, bool], Documents]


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


def reader(
    name: str, recognises: Callable[[Input], bool], evidence: Evidence
) -> Callable[[Read], Read]:
    """Register the function that this decorates as the reader of a format."""

    def register(read: Read) -> Read:
        _FORMATS[name] = Format(read, recognises, evidence)
        return read

    return register


def format_named(name: str) -> Format:
    _import_readers()
    if name not in _FORMATS:
        import_built_ins()
    if name not in _FORMATS:
        raise unknown("format", name, _FORMATS)
    return _FORMATS[name]


def format_of(file: Input) -> Format:
    _import_readers()
    # The tasks are slow to import, and all that they add are vocabularies of XML and of JSON.
    found = _first_to_recognise(file)
    ours = (
        found is _FORMATS["jsonl"]
        and file.opening.startswith(('{"id"', '{"text"'))
        and '"text"' in file.opening
    )
    if ours or found not in (_FORMATS["xml"], _FORMATS["jsonl"]):
        return found
    import_built_ins()
    return _first_to_recognise(file)


def _first_to_recognise(file: Input) -> Format:
    in_order = sorted(_FORMATS.values(), key=lambda each: each.evidence)
    return next(each for each in in_order if each.recognises(file))


@cache
def _import_readers() -> None:
    readers = import_module("farfield.formats.readers")
    for module in pkgutil.iter_modules(readers.__path__):
        import_module(f"{readers.__name__}.{module.name}")
