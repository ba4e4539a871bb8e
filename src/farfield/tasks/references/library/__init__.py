"""The references of many files as one library, with one item for each work."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from farfield.errors import FarfieldError
from farfield.tasks.references import variables as get

Item = dict[str, Any]

_IDENTIFIERS = ("DOI", "PMID", "PMCID")
# A title with fewer letters, such as "Editorial", does not say which work is meant.
_TELLING_TITLE = 15
# Citations that disagree can share a signature. Only so many are compared, to keep time linear.
_MOST_CANDIDATES = 20
_TABLES = """
    CREATE TABLE works (work INTEGER PRIMARY KEY, item TEXT);
    CREATE TABLE signatures (signature TEXT, work INTEGER, PRIMARY KEY (signature, work));
    CREATE TABLE citations (work INTEGER, file TEXT, source TEXT, UNIQUE (work, file));
"""


def merged(lists: Iterable[tuple[str, list[Item]]]) -> Iterator[Item]:
    """Yield one item for each work in these (file, items), with its files in `custom.files`.

    The item is the work's first citation, with any identifier that a later one adds. The works wait
    in a temporary database on disk, so memory does not grow with the number of files.
    """
    try:
        with closing(sqlite3.connect("")) as library:
            library.executescript(_TABLES)
            for file, items in lists:
                for item in items:
                    _add(library, json.dumps(file), item)
            for work, stored in library.execute("SELECT work, item FROM works ORDER BY work"):
                query = "SELECT file FROM citations WHERE work = ? ORDER BY rowid"
                files = [json.loads(file) for (file,) in library.execute(query, [work])]
                yield cited_in(files, json.loads(stored))
    except sqlite3.OperationalError as error:
        raise FarfieldError(
            f"cannot keep the library in a temporary file: {error}. "
            "Set TMPDIR to a folder with room."
        ) from error


def cited_in(files: list[str], item: Item) -> Item:
    return {**item, "custom": {**item.get("custom", {}), "files": files}}


def with_unique_ids(items: Iterable[Item]) -> Iterator[Item]:
    """Number the ids of several lists afresh: tam2004, then tam2004-2."""
    try:
        with closing(sqlite3.connect("")) as stems:
            stems.execute("CREATE TABLE stems (stem TEXT PRIMARY KEY, uses INTEGER)")
            for item in items:
                stem = re.sub(r"-\d+$", "", item["id"])
                found = stems.execute("SELECT uses FROM stems WHERE stem = ?", [stem]).fetchone()
                uses = found[0] + 1 if found else 1
                stems.execute("REPLACE INTO stems VALUES (?, ?)", [stem, uses])
                yield {**item, "id": f"{stem}-{uses}" if found else stem}
    except sqlite3.OperationalError as error:
        raise FarfieldError(f"cannot keep the keys in a temporary file: {error}.") from error


def _add(library: sqlite3.Connection, file: str, item: Item) -> None:
    signatures, source = _signatures(item), _printed(item)
    work: int | None
    for work, known in _candidates(library, signatures):
        query = "SELECT source FROM citations WHERE work = ? AND file = ?"
        # Two entries of one file are two works, unless they are printed alike.
        before = library.execute(query, [work, file]).fetchone()
        if (not before or before[0] == source) and _agree(known, item):
            if added := {v: item[v] for v in _IDENTIFIERS if v in item and v not in known}:
                query = "UPDATE works SET item = ? WHERE work = ?"
                library.execute(query, [json.dumps(known | added), work])
            break
    else:
        work = library.execute("INSERT INTO works (item) VALUES (?)", [json.dumps(item)]).lastrowid
    library.execute("INSERT OR IGNORE INTO citations VALUES (?, ?, ?)", [work, file, source])
    rows = [(signature, work) for signature in signatures]
    library.executemany("INSERT OR IGNORE INTO signatures VALUES (?, ?)", rows)


def _candidates(library: sqlite3.Connection, signatures: list[str]) -> Iterator[tuple[int, Item]]:
    query = "SELECT work, item FROM signatures JOIN works USING (work) WHERE signature = ? LIMIT ?"
    for signature in signatures:
        for work, stored in library.execute(query, [signature, _MOST_CANDIDATES]).fetchall():
            yield work, json.loads(stored)


def _signatures(item: Item) -> list[str]:
    """Return strings of which two citations of one work are likely to share at least one."""
    author, year, title = _first_author(item), _year(item), _letters(get.text(item, "title"))
    container = _letters(get.text(item, "container-title"))
    signatures = [
        ("printed", author or "-", _printed(item) or get.custom(item, "source")),
        *((variable, get.text(item, variable).casefold()) for variable in _IDENTIFIERS),
        ("arXiv", re.sub(r"v\d+$", "", get.arxiv_id(item))),
        (
            "title",
            author,
            year,
            title,
            container if container and len(title) < _TELLING_TITLE else "-",
        ),
        ("place", author, year, _first_number(item, "volume"), _first_number(item, "page")),
    ]
    return [json.dumps(parts) for parts in signatures if all(parts)]


def _agree(known: Item, item: Item) -> bool:
    """Whether nothing says that two citations with a signature in common are of different works."""

    def differ(one: str, other: str) -> bool:
        return bool(one and other and one != other)

    if _printed(known) == _printed(item):
        return True
    ids = [(get.text(known, v).casefold(), get.text(item, v).casefold()) for v in _IDENTIFIERS]
    if any(differ(*pair) for pair in ids):
        return False
    titles = [set(map(_letters, get.text(each, "title").split())) for each in (known, item)]
    unlike = 2 * len(titles[0] & titles[1]) < min(map(len, titles))
    if any(one and one == other for one, other in ids):
        # Chapters are often cited with their book's DOI.
        return not unlike
    # The pages of a book, and those in a note, are the ones referred to, not the work's own.
    paged = all("container-title" in x and not get.custom(x, "notes") for x in (known, item))
    numbers = ["volume", "edition", *["page"] * paged]
    return not unlike and not any(
        differ(_first_number(known, v), _first_number(item, v)) for v in numbers
    )


def _printed(item: Item) -> str:
    number = _letters(get.text(item, "citation-number") or get.text(item, "citation-label"))
    return _letters(get.custom(item, "source")).removeprefix(number)


def _first_author(item: Item) -> str:
    people = get.names(item, "author") or get.names(item, "editor")
    return _letters(get.literal(people[0]) or get.family(people[0])) if people else ""


def _year(item: Item) -> str:
    return get.iso_date(item, "issued")[:4]


def _first_number(item: Item, variable: str) -> str:
    found = re.search(r"\d+", get.text(item, variable))
    return found[0] if found else ""


def _letters(text: str) -> str:
    """Return the letters and digits, without case and accents."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text.casefold()))
