"""RIS, whose syntax is one tagged value a line.

rispy is not used: it silently drops a last record that has no ER line, and it cannot tell the
second line of a note or a name from a second note or name.
"""

import re
from collections import defaultdict
from typing import Any

from farfield.errors import FarfieldError
from farfield.tasks.references import variables as get
from farfield.tasks.references.library.readers.values import date_of, doi_of

Item = dict[str, Any]

_LINE = re.compile(r"[\ufeff\s]*([A-Z][A-Z0-9])\s{1,2}[-–](?:\s(.*))?")
_WITH_SUFFIX = re.compile(r"(.+) ([JS]r\.?|II|III|IV|2nd|3rd)")
_TYPES = {
    **dict.fromkeys(("JOUR", "EJOUR", "JFULL", "INPR", "ABST"), "article-journal"),
    **dict.fromkeys(("BOOK", "EBOOK", "EDBOOK"), "book"),
    **dict.fromkeys(("CHAP", "ECHAP"), "chapter"),
    **dict.fromkeys(("CONF", "CPAPER"), "paper-conference"),
    **dict.fromkeys(("ELEC", "WEB", "BLOG"), "webpage"),
    **dict.fromkeys(("MANSCPT", "UNPB"), "manuscript"),
    **{"MGZN": "article-magazine", "NEWS": "article-newspaper", "THES": "thesis", "PAT": "patent"},
    **{"RPRT": "report", "DATA": "dataset", "COMP": "software", "STAND": "standard"},
    **{"MPCT": "motion_picture", "PCOMM": "personal_communication"},
}
# Each variable is read from the first of its tags that the record has.
_TEXTS = {
    "title": ("TI", "T1"),
    "collection-title": ("T3",),
    "volume": ("VL",),
    "issue": ("IS",),
    "number-of-volumes": ("NV",),
    "edition": ("ET",),
    "genre": ("M3",),
    "publisher": ("PB",),
    "publisher-place": ("CY",),
    "DOI": ("DO",),
    "URL": ("UR",),
    "abstract": ("AB", "N2"),
    "language": ("LA",),
}
_CONTAINERS = ("JF", "T2", "BT", "JO", "C3", "JA", "J2")


def read(text: str, name: str) -> list[Item]:
    records: list[list[list[str]]] = []
    is_open = False
    for number, line in enumerate(text.split("\n"), 1):
        tagged = _LINE.fullmatch(line.rstrip())
        tag, value = (tagged[1], (tagged[2] or "").strip()) if tagged else ("", line.strip())
        if tag == "TY":
            records.append([])
        elif tag and not is_open and tag != "ER":
            raise FarfieldError(
                f"{name}, line {number}: found {tag} where TY should begin a record."
            )
        is_open = tag != "ER" and (is_open or tag == "TY")
        if is_open and tag:
            records[-1].append([tag, value])
        elif is_open and value:
            records[-1][-1][1] += "\n" + value
    if not records:
        raise FarfieldError(f"{name} holds no RIS records, which begin with a line `TY  - `.")
    items = []
    for number, ((_, kind), *fields) in enumerate(records, 1):
        entry = {"format": "ris", "type": kind, "fields": [f for f in fields if f[0] != "ID"]}
        keys = [value for tag, value in fields if tag == "ID" and value]
        item = item_of(entry)
        item = {"id": keys[0] if keys else _key(item, number), **item}
        item["custom"] |= {"key": item["id"], "entry": entry} | (
            {"keys": keys[1:]} if keys[1:] else {}
        )
        items.append(item)
    return items


def _key(item: Item, number: int) -> str:
    people = get.names(item, "author") or get.names(item, "editor")
    name = re.sub(r"\W", "", get.literal(people[0]) or get.family(people[0])) if people else "ref"
    return f"{name.lower()}{get.iso_date(item, 'issued')[:4]}-r{number}"


def item_of(entry: get.Item) -> Item:
    """Return the CSL variables of a record, with the tags that have none in `custom.fields`."""
    values = defaultdict[str, list[str]](list)
    for tag, value in entry["fields"]:
        if value:
            values[tag].append(value)

    def take(*tags: str) -> str:
        return get.one_line(next((values[tag].pop(0) for tag in tags if values[tag]), ""))

    def lines(*tags: str) -> list[str]:
        return [line for tag in tags for value in values.pop(tag, ()) for line in value.split("\n")]

    kind = _TYPES.get(entry["type"].upper(), "document")
    item: Item = {"type": kind}
    roles = {"author": ("AU", "A1"), "editor": ("ED", "A2"), "translator": ("TA", "A4")}
    item |= {role: list(map(_person, filter(None, lines(*tags)))) for role, tags in roles.items()}
    item |= {variable: take(*tags) for variable, tags in _TEXTS.items()}
    item["DOI"] = doi_of(item["DOI"])
    if kind == "book":
        item["title"] = item["title"] or take("BT")
        item["collection-title"] = item["collection-title"] or take("T2")
    else:
        item["container-title"] = take(*_CONTAINERS)
    pages = "-".join(filter(None, (take("SP"), take("EP"))))
    item["number-of-pages" if kind in ("book", "thesis") and pages.isdigit() else "page"] = pages
    standard = take("SN")
    by_shape = "ISSN" if re.match(r"\d{4}-?\d{3}[\dXx]\b", standard) else "ISBN"
    item["number" if kind in ("report", "patent", "standard") else by_shape] = standard
    written = lines("PY", "Y1", "DA")
    dates = [date_of(text) for text in written]
    year = next((date["date-parts"][0][0] for date in dates if date), None)
    of_that_year = [date for date in dates if date and date["date-parts"][0][0] == year]
    item["issued"] = max(of_that_year, key=lambda date: len(date["date-parts"][0]), default=None)
    if written and not year:
        item["issued"] = {"literal": written[0]}
    item["accessed"] = date_of(take("Y2"))
    item["keyword"], item["note"] = ", ".join(lines("KW")), "; ".join(lines("N1"))
    if preprint := re.search(r"arxiv\.org/abs/(\S+)", item["URL"]):
        item |= {"archive": "arXiv", "number": preprint[1]}
        item["type"] = "article" if kind in ("manuscript", "document") else kind
    custom: Item = {}
    if re.fullmatch(r"[01]\.\d+", "".join(values["U2"])):  # farfield wrote it
        custom = {"source": take("U1"), "files": take("U4").split("; ")}
        custom["files"] = list(filter(None, custom["files"]))
    custom["fields"] = {tag: "; ".join(each) for tag, each in values.items() if each}
    item = {variable: value for variable, value in item.items() if value}
    return item | {"custom": {name: value for name, value in custom.items() if value}}


def _person(text: str) -> dict[str, str]:
    family, given, suffix = (*map(get.one_line, text.split(",", 2)), "", "")[:3]
    if not given:
        return {"literal": family} if " " in family or family == "others" else {"family": family}
    if not suffix and (found := _WITH_SUFFIX.fullmatch(family)):
        family, suffix = found.groups()
    return {"family": family, "given": given} | ({"suffix": suffix} if suffix else {})
