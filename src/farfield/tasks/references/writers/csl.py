"""CSL-JSON: one array of the items as they are."""

import json
from collections.abc import Iterable, Iterator

from farfield.errors import FarfieldError
from farfield.tasks.references.variables import Item

SUFFIXES = (".json",)


def write(items: Iterable[Item]) -> Iterator[str]:
    number = 0
    for number, item in enumerate(items, 1):
        try:
            array = json.dumps([dict(item)], ensure_ascii=False, indent=2, allow_nan=False)
        except (TypeError, ValueError, RecursionError) as error:
            raise FarfieldError(f"item {number} cannot be written as JSON: {error}.") from error
        yield ("[" if number == 1 else ",") + array[1:-2]
    yield "\n]\n" if number else "[]\n"
