"""JSON Lines, and the JSON arrays that annotation tools export."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.records import Records
from farfield.formats.registry import Documents, Evidence, reader

_RECORDS = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|[\s\[]+"(?>[^"\\\n]|\\.)*+"\s*,\s*\{\s*"')
# An array, or an object printed over several lines.
_NOT_BY_LINE = re.compile(r"\s*(\[\s*(\{|\[|\]\s*$)|\{\s*\n)")
# A bracket before a string begins one of spaCy's pairs.
_BETWEEN_RECORDS = re.compile(r'(?>[],\s]|\[(?=\s*[^\s"]))*+')


def recognises(file: Input) -> bool:
    return file.suffix in (".jsonl", ".json", ".ndjson") or bool(_RECORDS.match(file.opening))


@reader("jsonl", recognises, Evidence.SYNTAX)
def read_jsonl(file: Input, labels: bool) -> Documents:
    records = Records(file, labels)
    if _NOT_BY_LINE.match(file.opening):
        yield from _documents(_by_value(file), records)
    else:
        yield from in_lines(enumerate(file.lines(), 1), file.name, records)
    yield from records.rest()


def json_values(file: Input) -> Iterator[Any]:
    """Yield the file's records as they are."""
    return (record for _, record in _by_value(file))


def in_lines(lines: Iterable[tuple[int, str]], name: str, records: Records) -> Documents:
    """Yield the documents of these numbered lines."""
    return _documents(_by_line(lines, name), records)


def _documents(values: Iterator[tuple[str, Any]], records: Records) -> Documents:
    for place, record in _unpaired(values):
        if isinstance(record, FarfieldError):
            yield record
            continue
        try:
            _check_nesting(record, place)
            if (document := records.document(record, place)) is not None:
                yield document
        except FarfieldError as error:
            yield error


def _unpaired(values: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Make a record of each of spaCy's pairs: [text, {"entities": [...]}]."""
    for place, value in values:
        match value:
            case [str(text), dict(labels)]:
                yield place, {"text": text, **labels}
            case {"classes": list(), "annotations": list(pairs)} if "text" not in value:
                numbered = enumerate(filter(None, pairs), 1)
                yield from _unpaired((f"{place}, pair {n}", pair) for n, pair in numbered)
            case _:
                yield place, value


def _by_line(lines: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[str, Any]]:
    for number, line in lines:
        if line and not line.isspace():
            place = f"{name}, line {number}"
            try:
                yield place, json.loads(line.strip().removeprefix("\ufeff"))
            except (ValueError, RecursionError) as error:
                yield place, _invalid(error, place)


def _by_value(file: Input) -> Iterator[tuple[str, Any]]:
    """The records one at a time, however they are spread over lines and gathered in arrays."""
    blocks, decode = file.blocks(), json.JSONDecoder().raw_decode
    text, at, lines_before, count, open_arrays = "", 0, 0, 0, 0
    while True:
        gap = _BETWEEN_RECORDS.match(text, at)[0]  # type: ignore[index]
        at, open_arrays = at + len(gap), open_arrays + gap.count("[") - gap.count("]")
        try:
            record, at = decode(text, at)
        except json.JSONDecodeError as error:
            place = f"{file.name}, line {lines_before + error.lineno}"
            if error.pos < len(text) - 16 and not error.msg.startswith("Unterminated string"):
                raise _invalid(error, place) from error
            limits.check_line(len(text) - at, place)
            # Doubling keeps the repeated attempts at a long record linear.
            if more := "".join(islice(blocks, 2 + (len(text) - at) // len(file.head))):
                lines_before += text.count("\n", 0, at)
                text, at = text[at:] + more, 0
            elif at < len(text) or open_arrays:
                raise _invalid(error, place) from error
            else:
                return
        except (ValueError, RecursionError) as error:
            raise _invalid(error, f"{file.name}, record {count + 1}") from error
        else:
            count += 1
            yield f"{file.name}, record {count}", record


def _invalid(error: Exception, place: str) -> FarfieldError:
    if isinstance(error, RecursionError):
        return _too_deep(place)
    cause = "a number is too long"
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return FarfieldError(f"{place}: this is not valid JSON: {cause}.")


def _check_nesting(record: Any, place: str) -> None:
    """What Python could only just parse, it could not write out again."""
    level = [record]
    for _ in range(limits.NESTING + 1):
        nests = [each for each in level if isinstance(each, dict | list)]
        if not nests:
            return
        level = [v for nest in nests for v in (nest.values() if isinstance(nest, dict) else nest)]
    raise _too_deep(place)


def _too_deep(place: str) -> FarfieldError:
    return FarfieldError(f"{place}: this is nested over the limit of {limits.NESTING} levels.")
