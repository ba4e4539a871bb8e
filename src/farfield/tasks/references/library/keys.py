"""The ids and the files of items from several lists."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from farfield.errors import FarfieldError
from farfield.tasks.references import variables as get

Item = dict[str, Any]


def stem_of(item: get.Item) -> str:
    """Return tam2004 for the parser's tam2004-2. A key of the user's is left whole."""
    key = str(item["id"])
    return key if get.custom(item, "key") else re.sub(r"-\d+$", "", key)


def with_unique_ids(items: Iterable[Item]) -> Iterator[Item]:
    """Number the ids of several lists afresh: tam2004, then tam2004-2."""
    try:
        with closing(sqlite3.connect("")) as keys:
            keys.execute("CREATE TABLE keys (key TEXT PRIMARY KEY, uses INTEGER)")

            def uses(key: str) -> int:
                found = keys.execute("SELECT uses FROM keys WHERE key = ?", [key]).fetchone()
                return found[0] if found else 0

            for item in items:
                key = stem = stem_of(item)
                count = uses(stem) or 1
                while uses(key):
                    count += 1
                    key = f"{stem}-{count}"
                keys.executemany("REPLACE INTO keys VALUES (?, ?)", [(key, 1), (stem, count)])
                yield {**item, "id": key}
    except sqlite3.OperationalError as error:
        raise FarfieldError(f"cannot keep the keys in a temporary file: {error}.") from error


def cited_in(files: list[str], item: Item) -> Item:
    return {**item, "custom": {**(item.get("custom") or {}), "files": files}}
