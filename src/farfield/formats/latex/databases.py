"""The entries of a .bib file, with their fields as TeX. bibtexparser finds them."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Block, Entry, ParsingFailedBlock, String

from farfield.errors import FarfieldError

# It logs what it cannot read. `entries_in` raises an error that names the file instead.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)

_MOST_MACRO_TEXT = 100_000
_SIGNS = re.compile(r'\\.|[{}"#=%]')
_KEY = re.compile(r"@\w+\s*[{(]\s*([^\s,{}]+)")
_LAST_NAME = re.compile(r"(?<![\w-])[\w-]++\s*+$")
_INHERITED = ("booktitle", "editor", "publisher", "address", "series", "volume", "year", "date")


class Keyed(NamedTuple):
    """An entry as JSON values, with its key and the comments and macros that stand before it."""

    key: str
    entry: dict[str, Any]
    before: list[str]


def entries_in(text: str, name: str) -> tuple[list[Keyed], list[str]]:
    """Return the entries, and what stands after the last."""
    database = Database(forgiving=False)
    after = database.add(text, name)
    return database.entries(), after


class Database:
    """The entries of several files, which share their macros and may refer to one another.

    One that is `forgiving` reads on after a fault, as BibTeX does. It supplies a missing comma, and
    keeps the error of an entry that it cannot read in `faults`, under its key in lower case.
    """

    def __init__(self, *, forgiving: bool) -> None:
        self.faults: dict[str, FarfieldError] = {}
        self._forgiving = forgiving
        self._macros: dict[str, str] = {}
        self._entries: list[Keyed] = []

    def add(self, text: str, name: str) -> list[str]:
        """Read a file, and return what stands after its last entry."""
        between: list[str] = []
        for block in parse_string(text, parse_stack=[]).blocks:
            try:
                between = self._take(block, between, f"{name}, line {(block.start_line or 0) + 1}")
            except FarfieldError as fault:
                if not self._forgiving:
                    raise
                if key := _KEY.match(block.raw or ""):
                    self.faults.setdefault(key[1].lower(), fault)
        return between

    def entries(self) -> list[Keyed]:
        for (_, entry, _), parent in zip(self._entries, parents_of(self._entries), strict=True):
            if parent:
                inherited = values_of(parent)
                inherited.setdefault("booktitle", inherited.pop("title", ""))
                entry["inherited"] = {x: inherited[x] for x in _INHERITED if x in inherited}
        return self._entries

    def _take(self, block: Block, between: list[str], place: str) -> list[str]:
        """Return the comments and macros since the last entry, given those before this block."""
        while isinstance(block, ParsingFailedBlock):
            # An entry with a repeated key or field is whole, and common in libraries to be cleaned.
            if block.ignore_error_block is None:
                raise FarfieldError(
                    f"{place}: this entry is not closed, or a brace, a comma or = is missing in it."
                )
            block = block.ignore_error_block
        if isinstance(block, String):
            self._macros[block.key.lower()] = _expanded(block.value, self._macros, place)
        if not isinstance(block, Entry):
            between.append(block.raw or "")
        elif between and between[-1].endswith("%"):
            between[-1] += block.raw or ""  # commented out
        else:
            fields, comments = _without_comments(block)
            if self._forgiving:
                fields = [each for field in fields for each in _parted(*field)]
            entry = _entry(block.entry_type, fields, self._macros, place)
            self._entries.append(Keyed(block.key, entry, between + comments))
            return []
        return between


def parents_of(entries: list[Keyed]) -> list[dict[str, Any] | None]:
    """Return, for each entry, the one that its `crossref` names."""
    by_key = {key.lower(): entry for key, entry, _ in entries}
    return [by_key.get(values_of(entry).get("crossref", "").lower()) for _, entry, _ in entries]


def _without_comments(block: Entry) -> tuple[list[list[str]], list[str]]:
    """Biber allows comments in an entry, and bibtexparser leaves them in the names and values."""
    fields, comments = [], []
    for field in block.fields:
        *remarks, name = field.key.split("\n")
        end = next((at for sign, at in _outer_signs(field.value) if sign == "%"), len(field.value))
        if name.lstrip().startswith("%"):
            remarks += f"{name} = {field.value}".split("\n")
        else:
            fields.append([name.strip(), field.value[:end].rstrip()])
            remarks += field.value[end:].split("\n")
        comments += ["% " + line.lstrip(" \t%") for line in remarks if line.strip()]
    return fields, comments


def _parted(name: str, value: str) -> Iterator[list[str]]:
    """Yield the fields that have become one value for want of commas."""
    start = 0
    for sign, at in _outer_signs(value):
        if sign == "=" and (following := _LAST_NAME.search(value, start, at)):
            yield [name, value[start : following.start()].strip()]
            name, start = following[0].strip(), at + 1
    yield [name, value[start:].strip()]


def _entry(
    kind: str, fields: list[list[str]], macros: Mapping[str, str], place: str
) -> dict[str, Any]:
    entry: dict[str, Any] = {"format": "bibtex", "type": kind, "fields": fields}
    for field, value in fields:
        text = _expanded(value, macros, f"{place}, {field}")
        if any(piece.lower() in macros for piece in _pieces(value)):
            entry.setdefault("expanded", {})[value] = text
    return entry


def _outer_signs(value: str) -> Iterator[tuple[str, int]]:
    """Yield each #, = and % that stands outside braces and quotation marks, with its place."""
    depth, quoted = 0, False
    for sign in _SIGNS.finditer(value):
        depth += (sign[0] == "{") - (sign[0] == "}")
        quoted ^= sign[0] == '"' and not depth
        if sign[0] in "#=%" and not depth and not quoted:
            yield sign[0], sign.start()


def _pieces(value: str, place: str = "") -> Iterator[str]:
    """Cut a value at each # that joins two of its pieces."""
    start = 0
    for sign, at in _outer_signs(value):
        if sign == "=":
            # bibtexparser has taken the next field for more of this one.
            raise FarfieldError(f"{place}: a comma is missing after this field.")
        if sign == "#":
            yield value[start:at].strip()
            start = at + 1
    yield value[start:].strip()


def _expanded(value: str, macros: Mapping[str, str], place: str = "") -> str:
    """Return the TeX of a value. A macro that the file does not define stands for its name."""
    text = "".join(
        piece[1:-1] if piece.startswith(("{", '"')) else macros.get(piece.lower(), piece)
        for piece in _pieces(value, place)
    )
    if len(text) > max(len(value), _MOST_MACRO_TEXT):
        raise FarfieldError(f"{place}: its macros stand for over {_MOST_MACRO_TEXT:,} characters.")
    return text


def values_of(entry: Mapping[str, Any]) -> dict[str, str]:
    """Return the TeX of each field. BibTeX reads the first of two with one name."""
    expanded = entry.get("expanded", {})
    values = {
        name.lower(): expanded[value] if value in expanded else _expanded(value, {})
        for name, value in reversed(entry["fields"])
    }
    return {
        **entry.get("inherited", {}),
        **{k: v for k, v in reversed(values.items()) if v.strip()},
    }
