"""JSON Lines: a record for each document."""

import json
import re
from typing import Any

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.records import Record

SUFFIXES = (".jsonl", ".ndjson", ".json")

# JSON allows these inside a string, but many readers of lines would break at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def render(document: Document) -> str:
    """One line: the record that was read, if any, with this document's spans."""
    record = document.to_dict()
    if isinstance(document.source, Record):
        record = {key: None for key in document.source.keys if key in record} | record
    try:
        return json_line(record)
    except (TypeError, ValueError) as error:
        raise FarfieldError(f"{document.name}: its meta is not JSON: {error}.") from error


def json_line(value: Any) -> str:
    line = json.dumps(value, ensure_ascii=False)
    if not line.isascii():
        line = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line + "\n"


def json_file(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
