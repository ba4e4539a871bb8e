"""JATS: a <ref-list> for an article's <back>, with each reference as printed and in fields."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement

from farfield.formats.xml_writing import add, streamed
from farfield.tasks.references import variables as get
from farfield.tasks.references.variables import Item
from farfield.tasks.references.writers._rich import Styles, add_rich

SUFFIXES = (".jats.xml", ".jats", ".nxml", ".xml")

_TYPES = {
    "article-journal": "journal",
    "article-magazine": "journal",
    "article-newspaper": "newspaper",
    "article": "preprint",
    "book": "book",
    "chapter": "book",
    "paper-conference": "confproc",
    "thesis": "thesis",
    "report": "report",
    "webpage": "webpage",
    "patent": "patent",
    "dataset": "data",
    "software": "software",
    "personal_communication": "commun",
}
_STYLES: Styles = {
    "i": ("italic", {}),
    "b": ("bold", {}),
    **{x: (x, {}) for x in ("sub", "sup", "sc")},
}
_ELEMENTS = {
    "collection-title": "series",
    "edition": "edition",
    "publisher-place": "publisher-loc",
    "publisher": "publisher-name",
    "volume": "volume",
    "issue": "issue",
    "ISBN": "isbn",
    "ISSN": "issn",
}
_XLINK = {"xmlns:xlink": "http://www.w3.org/1999/xlink"}


def write(items: Iterable[Item]) -> Iterator[str]:
    root = Element("ref-list")
    # An XML id cannot begin with a digit, a hyphen or a full stop.
    keyed = get.with_keys(items, r"^(?=[\d.-])|[^A-Za-z0-9_.-]")
    return streamed(root, root, (ref_of(key, item) for key, item in keyed))


def ref_of(key: str, item: Item) -> Element:
    ref = Element("ref", id=key)
    number, printed = get.printed_number(item), get.custom(item, "source")
    add(ref, "label", number)
    if number:
        # The label is shown before the citation, so the string must not repeat it.
        printed = re.sub(rf"^[\[(]?{re.escape(number)}(?!\w)[\]).:]* ?", "", printed)
    kind = {"publication-type": _TYPES.get(item["type"], "other")}
    add(ref, "mixed-citation", printed, kind)
    citation = SubElement(ref, "element-citation", kind)
    _add_names(citation, item)
    _add_fields(citation, item)
    if not len(citation):
        ref.remove(citation)
        if not printed:
            SubElement(ref, "mixed-citation", kind)  # A <ref> needs a citation.
    return ref


def _add_names(citation: Element, item: Item) -> None:
    for role in get.ROLES:
        if not (people := get.names(item, role)):
            continue
        group = SubElement(citation, "person-group", {"person-group-type": role})
        for name in people:
            if get.literal(name):
                add(group, "collab", get.literal(name))
                continue
            person = SubElement(group, "name")
            add(person, "surname", get.family(name))
            add(person, "given-names", get.text(name, "given"))
            add(person, "suffix", get.text(name, "suffix"))
        if get.is_cut(item, role):
            SubElement(group, "etal")


def _add_fields(citation: Element, item: Item) -> None:
    title, container = get.rich(item, "title"), get.rich(item, "container-title")
    if container or item["type"] in ("article-journal", "article"):
        tag = "chapter-title" if item["type"] == "chapter" else "article-title"
        add_rich(citation, tag, title, _STYLES)
        add_rich(citation, "source", container or get.rich(item, "archive"), _STYLES)
    else:
        add_rich(citation, "source", title, _STYLES)
    for tag, part in zip(("year", "month", "day"), get.date_parts(item, "issued"), strict=False):
        add(citation, tag, f"{part:02}")
    for variable, tag in _ELEMENTS.items():
        add(citation, tag, get.plain(item, variable))
    if number := get.article_number(item):
        add(citation, "elocation-id", number)
    else:
        first, last = get.page_range(item)
        add(citation, "page-range" if re.search("[,;]", first) else "fpage", first)
        add(citation, "lpage", last)
    add(citation, "size", get.text(item, "number-of-pages"), {"units": "pages"})
    for kind in ("DOI", "PMID", "PMCID"):
        add(citation, "pub-id", get.text(item, kind), {"pub-id-type": kind.lower()})
    add(citation, "pub-id", get.arxiv_id(item), {"pub-id-type": "arxiv"})
    if item["type"] == "patent":
        add(citation, "patent", get.report_number(item))
    else:
        add(citation, "pub-id", get.report_number(item), {"pub-id-type": "other"})
    url, accessed = get.text(item, "URL"), get.iso_date(item, "accessed")
    add(citation, "ext-link", url, {"ext-link-type": "uri", **_XLINK, "xlink:href": url})
    add(
        citation,
        "date-in-citation",
        accessed,
        {"content-type": "access-date", "iso-8601-date": accessed},
    )
    add(citation, "comment", get.note(item, get.text(item, "genre")))
    add(citation, "comment", get.text(item, "chapter-number"), {"content-type": "chapter-number"})
    add(citation, "comment", get.custom(item, "files"), {"content-type": "cited-in"})
