"""Crossref: the <citation_list> of a deposit.

It has no namespace, so that it takes that of the deposit it is put in, whatever the version.
Crossref refuses a whole deposit for one value that its schema forbids, so such a value is left to
the printed string.
"""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from farfield.core.keys import UniqueKeys
from farfield.formats.xml_writing import add, streamed
from farfield.tasks.references import variables as get
from farfield.tasks.references.variables import Item

SUFFIXES = (".crossref.xml", ".xml")

# The schema's restrictions.
_ALLOWED = {
    "issn": r"\d{4}-?\d{3}[\dX]",
    "isbn": r"(?=.{10,17}$)(97[89]-)?\d[\d -]+[\dX]",
    "doi": r"10\.[0-9]{4,9}/.{1,200}",
    "volume": r".{1,32}",
    "issue": r".{1,32}",
    "first_page": r".{1,32}",
    "edition_number": r".{1,15}",
    "component_number": r".{1,50}",
}
_LONGEST_KEY = 100


def write(items: Iterable[Item]) -> Iterator[str]:
    root, keys = Element("citation_list"), UniqueKeys()
    citations = (
        _citation(keys.add(f"ref{get.printed_number(item) or place}"[:_LONGEST_KEY]), item)
        for place, item in enumerate(items, 1)
    )
    return streamed(root, root, citations)


def _citation(key: str, item: Item) -> Element:
    title, container = get.plain(item, "title"), get.plain(item, "container-title")
    in_journal = item["type"].startswith("article")
    people, issued = (
        get.names(item, "author") or get.names(item, "editor"),
        get.date_parts(item, "issued"),
    )
    values = {
        "issn": get.text(item, "ISSN"),
        "journal_title": container if in_journal else "",
        "author": (get.literal(people[0]) or get.family(people[0])) if people else "",
        "volume": get.text(item, "volume"),
        "issue": get.text(item, "issue"),
        "first_page": re.split("[,;–-]", get.text(item, "page"))[0].strip(),
        "cYear": str(issued[0]) if issued else "",
        "doi": get.text(item, "DOI"),
        "isbn": get.text(item, "ISBN"),
        "series_title": get.plain(item, "collection-title"),
        "volume_title": "" if in_journal else container or title,
        "edition_number": get.text(item, "edition"),
        "component_number": get.text(item, "chapter-number"),
        "article_title": title if in_journal or container else "",
        "unstructured_citation": get.custom(item, "source"),
    }
    citation = Element("citation", key=key)
    for tag, value in values.items():
        if re.fullmatch(_ALLOWED.get(tag, ".*"), value):
            add(citation, tag, value)
    return citation
