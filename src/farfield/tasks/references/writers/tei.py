"""TEI as GROBID writes it: a <biblStruct> for each reference, in a <listBibl>."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement

from farfield.formats.xml_writing import add, streamed
from farfield.tasks.references import variables as get
from farfield.tasks.references.variables import Item, Name
from farfield.tasks.references.writers._rich import add_rich

SUFFIXES = (".tei.xml", ".tei", ".xml")
NAMESPACE = "http://www.tei-c.org/ns/1.0"

_PERIODICALS = ("article-journal", "article-magazine", "article-newspaper", "article")
_RENDITIONS = {"i": "italic", "b": "bold", "sub": "subscript", "sup": "superscript"}
_STYLES = {tag: ("hi", {"rend": rend}) for tag, rend in _RENDITIONS.items()}


def write(items: Iterable[Item], *, raw: bool = True) -> Iterator[str]:
    """Yield a whole TEI document. `raw=False` leaves out the printed strings."""
    root = Element("TEI", xmlns=NAMESPACE)
    description = SubElement(SubElement(root, "teiHeader"), "fileDesc")
    add(SubElement(description, "titleStmt"), "title", "References")
    SubElement(SubElement(description, "publicationStmt"), "publisher")
    add(SubElement(description, "sourceDesc"), "p", "Parsed by farfield.")
    text = SubElement(root, "text")
    SubElement(SubElement(text, "body"), "p")
    holder = SubElement(SubElement(SubElement(text, "back"), "div", type="references"), "listBibl")
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield from streamed(root, holder, (bibl_struct(x, n, raw=raw) for n, x in enumerate(items)))


def bibl_struct(item: Item, index: int | None = None, *, raw: bool = True) -> Element:
    """Return one reference, without a namespace. Its xml:id is "b" and the index, if given."""
    entry = Element("biblStruct", {} if index is None else {"xml:id": f"b{index}"})
    if number := get.printed_number(item):
        entry.set("n", number)
    title, container = get.rich(item, "title"), get.rich(item, "container-title")
    work = SubElement(entry, "analytic" if container else "monogr")
    if title:
        add_rich(work, "title", title, _STYLES, level="a" if container else "m", type="main")
    else:
        SubElement(work, "title")
    _add_people(work, item, "author")
    _add_identifiers(work, item)
    whole = SubElement(entry, "monogr") if container else work
    add_rich(whole, "title", container, _STYLES, level="j" if item["type"] in _PERIODICALS else "m")
    add_rich(whole, "title", get.rich(item, "collection-title"), _STYLES, level="s")
    for kind in ("ISSN", "ISBN"):
        add(whole, "idno", get.text(item, kind), {"type": kind})
    _add_people(whole, item, "editor")
    _add_translators(whole, item)
    add(whole, "edition", get.text(item, "edition"))
    whole.append(_imprint(item))
    add(entry, "note", get.note(item))
    add(entry, "note", get.text(item, "genre"), {"type": "report_type"})
    add(entry, "note", get.custom(item, "files"), {"type": "cited_in"})
    if raw:
        add(entry, "note", get.custom(item, "source"), {"type": "raw_reference"})
    return entry


def pers_name(name: Name) -> Element:
    """Return a CSL name as a <persName>. A name in one piece is a surname."""
    person = Element("persName")
    if not (literal := get.literal(name)):
        # GROBID gives each initial by itself, without its full stop.
        forenames = get.given(name).replace(".-", "-").replace(".", " ").split()
        for place, forename in enumerate(forenames):
            add(person, "forename", forename, {"type": "middle" if place else "first"})
    add(person, "surname", literal or get.family(name))
    add(person, "genName", get.text(name, "suffix"))
    return person


def _add_people(parent: Element, item: Item, role: str) -> None:
    for name in get.names(item, role):
        _add_name(SubElement(parent, role), name)
    if get.is_cut(item, role):
        add(parent, role, "et al.", {"role": "et-al"})


def _add_translators(parent: Element, item: Item) -> None:
    """TEI allows <editor role="translator"> too, but readers of GROBID's files ignore the role."""
    if people := get.names(item, "translator"):
        statement = SubElement(parent, "respStmt")
        add(statement, "resp", "translator")
        for name in people:
            _add_name(statement, name)
        if get.is_cut(item, "translator"):
            add(statement, "name", "et al.", {"role": "et-al"})


def _add_name(parent: Element, name: Name) -> None:
    # Chinese, Japanese and Korean personal names are in one piece too, but short and unspaced.
    if (literal := get.literal(name)) and not re.fullmatch(r"[\u3040-\ud7af]{2,4}", literal):
        add(parent, "orgName", literal, {"type": "collaboration"})
    else:
        parent.append(pers_name(name))


def _add_identifiers(work: Element, item: Item) -> None:
    for kind in ("DOI", "PMID", "PMCID"):
        add(work, "idno", get.text(item, kind), {"type": kind})
    if eprint := get.arxiv_id(item):
        add(work, "idno", f"arXiv:{eprint}", {"type": "arXiv"})
    add(work, "idno", get.report_number(item))
    if url := get.text(item, "URL"):
        SubElement(work, "ptr", target=url)


def _imprint(item: Item) -> Element:
    imprint = Element("imprint")
    add(imprint, "publisher", get.text(item, "publisher"))
    add(imprint, "pubPlace", get.text(item, "publisher-place"))
    for unit in ("volume", "issue"):
        add(imprint, "biblScope", get.text(item, unit), {"unit": unit})
    add(imprint, "biblScope", get.text(item, "chapter-number"), {"unit": "chapter"})
    first, last = get.page_range(item)
    if last:
        SubElement(imprint, "biblScope", {"unit": "page", "from": first, "to": last})
    else:
        add(imprint, "biblScope", first, {"unit": "page"})
    for kind, variable in {
        "published": "issued",
        "original": "original-date",
        "accessed": "accessed",
    }.items():
        if variable in item:
            date = get.iso_date(item, variable)
            add(imprint, "date", date, {"type": kind, "when": date})
    if not len(imprint):
        SubElement(imprint, "date")  # TEI allows no empty imprint.
    return imprint
