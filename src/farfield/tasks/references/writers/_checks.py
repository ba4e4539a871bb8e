"""The check that a caller's items have the shapes that CSL-JSON prescribes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from farfield.errors import FarfieldError
from farfield.tasks.references.variables import DATES, ROLES, VARIABLES, Item

_NAME_PARTS = ("family", "given", "literal", "suffix", "dropping-particle", "non-dropping-particle")


def checked(items: object) -> Iterator[Item]:
    """Yield the items, and raise FarfieldError at the first that is malformed."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise FarfieldError(f"expected a list of CSL-JSON items, found {items!r:.60}.")
    for number, item in enumerate(items, 1):
        if not isinstance(item, Mapping):
            raise FarfieldError(f"item {number}: expected a CSL-JSON object, found {item!r:.60}.")
        place = f"item {number}" + (f" (id {item['id']!r:.60})" if "id" in item else "")
        if not (isinstance(item.get("type"), str) and item["type"]):
            raise FarfieldError(f'{place} has no type. Give it one, such as "book" or "document".')
        for variable, value in item.items():
            if value is not None and variable in _SHAPES and not _SHAPES[variable][0](value):
                raise FarfieldError(
                    f'{place}: "{variable}" must be {_SHAPES[variable][1]}, not {value!r:.80}.'
                )
        yield item


def _is_text(value: object) -> bool:
    return isinstance(value, str | int | float)


def _are_names(value: object) -> bool:
    return isinstance(value, list | tuple) and all(
        isinstance(name, Mapping)
        and all(isinstance(name.get(part) or "", str) for part in _NAME_PARTS)
        for name in value
    )


def _is_date(value: object) -> bool:
    if not isinstance(value, Mapping):
        return False
    dates = value.get("date-parts") or []
    return isinstance(dates, list | tuple) and all(
        isinstance(parts, list | tuple) and all(map(_is_date_part, parts)) for parts in dates
    )


def _is_date_part(part: object) -> bool:
    digits = str(part).removeprefix("-")
    return part is None or (digits.isdecimal() and len(digits) < 10)


_SHAPES: dict[str, tuple[Callable[[Any], bool], str]] = {
    **dict.fromkeys(("id", *VARIABLES), (_is_text, "a string or a number")),
    **dict.fromkeys(ROLES, (_are_names, 'a list like [{"family": "Tam", "given": "R"}]')),
    **dict.fromkeys(DATES, (_is_date, 'a date like {"date-parts": [[2004, 4]]}')),
    "custom": (lambda value: isinstance(value, Mapping), "an object"),
}
