"""Writing a user's own entries back, so that nothing of them is lost.

An entry keeps every field as it was written, unless the item now says something else there. The
fields of entries that were joined to it are added, and a value that lost the vote is left over.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from farfield.tasks.references import variables as get
from farfield.tasks.references.variables import Item

Fields = list[tuple[str, str]]
_KNOWN = {"id", "type", "custom", *get.ROLES, *get.DATES, *get.VARIABLES}
# A shorter form of one of these says nothing new. A shorter note, path or link may.
_DESCRIBING = _KNOWN - {"custom", "note", "URL"}


@dataclass(frozen=True)
class Dialect:
    """What a writer says of its format.

    Attributes:
        fields: The fields that it writes for an item.
        name_of: The one name for the names of a field, such as "journal" and "JournalTitle".
        own: The fields in which farfield describes the library.
        repeated: The fields of which joined entries keep all, each as it was written.
    """

    format: str
    fields: Callable[[Item], Fields]
    name_of: Callable[[str], str]
    own: tuple[str, ...]
    repeated: tuple[str, ...] = ()


def entry_of(item: Item, format: str) -> Mapping[str, Any] | None:
    """Return the entry that the item was read from, if it is in this format."""
    entry = (item.get("custom") or {}).get("entry")
    return entry if isinstance(entry, Mapping) and entry.get("format") == format else None


def as_read(item: Item, format: str) -> Item:
    """Return the item as its entry gave it."""
    if not (entry := entry_of(item, format)):
        return item
    read = import_module(f"farfield.tasks.references.library.readers.{format}").item_of(entry)
    return {**read, "custom": {**read["custom"], "key": get.custom(item, "key")}}


def unwritten(item: Item) -> dict[str, str]:
    """Return what an item of the user's holds besides the variables that every writer knows."""
    if not get.custom(item, "key"):
        return {}
    found = {name: value for name, value in item.items() if name not in _KNOWN}
    fields = item["custom"].get("fields")
    found |= fields if isinstance(fields, Mapping) else {}
    return {name: text for name, value in found.items() if (text := _as_text(value))}


def _as_text(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(map(_as_text, value.values()))
    return "; ".join(map(_as_text, value)) if isinstance(value, list) else get.one_line(value)


def restored(item: Item, dialect: Dialect) -> tuple[Fields, Fields]:
    """Return the fields to write, and those that are left over."""
    if not get.custom(item, "key"):
        return dialect.fields(item), []
    citations = [each for each in item["custom"].get("citations", ()) if isinstance(each, Mapping)]
    originals = [_Original(each["item"], dialect, True) for each in citations if "item" in each]
    if all("key" in each for each in citations):  # no paper cites it
        item = {**item, "custom": {**item["custom"], "files": []}} if citations else item
    lead, fresh = _Original(item, dialect, False), _by_name(dialect.fields(item), dialect)
    fields = dict(lead.written)
    for name in {**lead.meant, **fresh}:
        if fresh.get(name) != lead.meant.get(name) and not (originals and name in dialect.repeated):
            givers = (x for x in originals if x.meant.get(name) == fresh.get(name))
            giver = next((x for x in givers if name in x.written and name in fresh), None)
            fields[name] = giver.written[name] if giver else fresh.get(name, [])
    left: Fields = []
    described = {name: value for name, value in item.items() if name in _DESCRIBING}
    describing = {*_by_name(dialect.fields(described), dialect), "keywords"}
    for original in originals:
        for name, written in original.written.items():
            if name not in dialect.own and not fields.get(name):
                fields[name] = written
            elif name not in dialect.own:
                kept = [*fields[name], *(x for x in left if dialect.name_of(x[0]) == name)]
                is_said = _is_within if name in describing else _is_among
                left += [field for field in written if not is_said(field[1], kept, lead)]
    kept_in_place = [field for field in lead.in_order if field in fields[dialect.name_of(field[0])]]
    added = [field for each in fields.values() for field in each if field not in kept_in_place]
    return kept_in_place + added, left


class _Original:
    """An entry's fields as it wrote them, and as the writer would write what they mean."""

    def __init__(self, item: Item, dialect: Dialect, expand: bool) -> None:
        entry = entry_of(item, dialect.format)
        meant = dialect.fields(as_read(item, dialect.format))
        # The macros of an entry that moves may not be defined yet where it goes.
        self.macros = {k: "{" + v + "}" for k, v in (entry or {}).get("expanded", {}).items()}
        self.in_order = [
            (name, self.macros.get(value, value) if expand else value)
            for name, value in (entry["fields"] if entry else meant)
        ]
        self.meant, self.written = _by_name(meant, dialect), _by_name(self.in_order, dialect)


def _by_name(fields: Iterable[tuple[str, str]], dialect: Dialect) -> dict[str, Fields]:
    found = defaultdict(list)
    for field in fields:
        found[dialect.name_of(field[0])].append(field)
    return dict(found)


def _is_among(value: str, kept: Fields, lead: _Original) -> bool:
    """Whether a kept field is the same, but for the braces or quotes around it."""
    return value.strip('{}"') in (lead.macros.get(each, each).strip('{}"') for _, each in kept)


def _is_within(value: str, kept: Fields, lead: _Original) -> bool:
    """Whether the kept fields say all that the value does, as "Tam, Rui" does of "TAM, R."."""
    text = " ".join(lead.macros.get(each, each) for _, each in kept).casefold()
    known = set(re.findall(r"\w+", text))
    initials = {word[0] for word in known if word.isalpha()}
    return set(re.findall(r"\w+", value.casefold())) <= known | initials
