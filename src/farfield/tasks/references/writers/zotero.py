"""CSL-JSON as Zotero imports it.

Of a name Zotero reads only `family`, `given` and `literal`, and it drops `custom` and every
variable that the item's type has no field for. So particles are folded into the names, and the
rest is repeated in `note`, which becomes the field Extra. Zotero cites from "name: value" there.
"""

from collections.abc import Iterable, Iterator

from farfield.tasks.references import variables as get
from farfield.tasks.references.library import entries
from farfield.tasks.references.variables import Item, Name
from farfield.tasks.references.writers import csl

SUFFIXES = (".zotero.json",)

# For each variable, the types that have a field for it in Zotero 6 and later.
_HAS_FIELD = {
    "DOI": {"article-journal", "paper-conference", "article", "dataset"},
    "PMID": set(),
    "PMCID": set(),
    "ISBN": {"book", "chapter", "paper-conference", "software"},
    "ISSN": {"article-journal", "article-magazine", "article-newspaper"},
    "container-title": {"article-journal", "article-magazine", "article-newspaper", "chapter"}
    | {"paper-conference", "webpage"},
    "volume": {"article-journal", "article-magazine", "book", "chapter", "paper-conference"},
    "issue": {"article-journal", "article-magazine"},
    "page": {"article-journal", "article-magazine", "article-newspaper", "chapter", "report"}
    | {"paper-conference", "patent"},
    "edition": {"book", "chapter", "article-newspaper"},
    "genre": {"article", "manuscript", "report", "speech", "thesis", "webpage"},
    "number": {"article", "patent", "report"},
    "publisher": {"article", "book", "chapter", "dataset", "document", "paper-conference"}
    | {"report", "software", "thesis"},
    "status": set(),
    "chapter-number": set(),
}


def write(items: Iterable[Item]) -> Iterator[str]:
    return csl.write(map(_for_zotero, items))


def _for_zotero(item: Item) -> Item:
    people = {role: _names(item, role) for role in get.ROLES if role in item}
    extra = {
        **{v: get.text(item, v) for v, types in _HAS_FIELD.items() if item["type"] not in types},
        "original-date": get.iso_date(item, "original-date"),
        "Printed as": get.custom(item, "source"),
        # Not "citation-number", which would take the place of the number in the user's own paper.
        "Printed number": get.printed_number(item),
        "Cited in": get.custom(item, "files"),
        "Other keys": get.custom(item, "keys"),
        "Possible repeat of": get.custom(item, "possible-repeats"),
        **(entries.unwritten({"custom": item["custom"]}) if item.get("custom") else {}),
    }
    lines = [f"{name}: {value}" for name, value in extra.items() if value]
    note = "\n".join(filter(None, [*lines, get.text(item, "note")]))
    return {**item, **people, **({"note": note} if note else {})}


def _names(item: Item, role: str) -> list[Name]:
    names = list(map(_name, get.names(item, role)))
    return [*names, {"literal": "et al."}] if get.is_cut(item, role) else names


def _name(name: Name) -> Name:
    if get.literal(name):
        return {"literal": get.literal(name)}
    given = ", ".join(filter(None, (get.given(name), get.text(name, "suffix"))))
    return {"family": get.family(name), "given": given}
