"""RIS, with the tags that both Zotero and JabRef read rightly. What has no such tag is a note.

It is written by hand because the choice of tags is all the work: the syntax is one line a value.
"""

import re
from collections.abc import Iterable, Iterator

from farfield.tasks.references import variables as get
from farfield.tasks.references.library import entries
from farfield.tasks.references.variables import Item, Name

SUFFIXES = (".ris",)

_TYPES = {
    "article-journal": "JOUR",
    "article-magazine": "MGZN",
    "article-newspaper": "NEWS",
    # RIS has no preprints, and Zotero takes UNPB for a journal article.
    "article": "MANSCPT",
    "book": "BOOK",
    "chapter": "CHAP",
    "paper-conference": "CONF",
    "thesis": "THES",
    "report": "RPRT",
    "webpage": "ELEC",
    "manuscript": "MANSCPT",
    "patent": "PAT",
    "dataset": "DATA",
    "software": "COMP",
    "motion_picture": "MPCT",
    "personal_communication": "PCOMM",
}
_PERIODICALS = ("JOUR", "MGZN", "NEWS")
# In these types SP is the number of pages, and in the next SN is the work's own number.
_WHOLE_WORKS = ("BOOK", "THES", "MANSCPT")
_NUMBERED = ("RPRT", "PAT")
# JabRef takes A2 to A4 for authors. It reads TA as the translator, and Zotero reads that in M2.
_ROLES = {"AU": "author", "ED": "editor", "TA": "translator"}
_MORE_TAGS = {"abstract": "AB", "keyword": "KW", "language": "LA"}
# For a user's own records: other programs' tags for ours, and the tags that may be repeated.
_SAME_TAG = {"T1": "TI", "A1": "AU", "A2": "ED", "N2": "AB", "JF": "T2", "JO": "T2", "BT": "T2"}
_REPEATABLE = ("KW", "UR", "L1", "L2", "L4", "N1")
_SEPARATORS = re.compile(" ?[,;] ?")

Tags = Iterator[tuple[str, str]]


def write(items: Iterable[Item]) -> Iterator[str]:
    dialect = entries.Dialect(
        "ris", _tags, lambda tag: _SAME_TAG.get(tag, tag), ("U2", "U3", "U4"), ("KW",)
    )
    for number, (key, item) in enumerate(get.with_keys(items, r"\s", in_own_keys=r"[\r\n]")):
        kind, entry = _TYPES.get(item["type"], "GEN"), entries.entry_of(item, "ris")
        if entry and entries.as_read(item, "ris")["type"] == item["type"]:
            kind = entry["type"]
        tags, left_over = entries.restored(item, dialect)
        tags += [(t, v) if t in _REPEATABLE else ("N1", f"{t}: {v}") for t, v in left_over]
        tags.append(_note("Other keys: ", get.custom(item, "keys")))
        tags.append(_note("Possible repeat of ", get.custom(item, "possible-repeats")))
        lines = ["\n"] if number else []
        for tag, value in [("TY", kind), ("ID", key), *tags]:
            if value:
                lines.append(f"{tag}  - {value}\n")
                if not entry and _jabref_misreads(tag, kind):
                    lines.append(f"{tag}  - \n")
        yield ("".join(lines) + "ER  - \n").replace("\n", "\r\n")


def _tags(item: Item) -> list[tuple[str, str]]:
    kind = _TYPES.get(item["type"], "GEN")
    tags = [*_people(item), *_titles(item, kind), *_dates(item), *_place_in_whole(item, kind)]
    tags += [*_imprint(item, kind), *_own(item)]
    for name, value in entries.unwritten(item).items():
        tags.append((_MORE_TAGS[name], value) if name in _MORE_TAGS else _note(f"{name}: ", value))
    note = get.note(item, *(value for tag, value in tags if tag == "N1"))
    tags = [*((tag, value) for tag, value in tags if tag != "N1"), ("N1", note)]
    return [(tag, value) for tag, value in tags if value]


def _jabref_misreads(tag: str, kind: str) -> bool:
    """Whether JabRef would take an ISBN or a number for an ISSN, or a book's length for its pages.

    Such a tag is written once more, empty. JabRef keeps a tag's last value and Zotero its first.
    """
    return (tag == "SN" and kind not in _PERIODICALS) or (tag == "SP" and kind in _WHOLE_WORKS)


def _note(name: str, value: str) -> tuple[str, str]:
    return "N1", value and name + value


def _people(item: Item) -> Tags:
    for tag, role in _ROLES.items():
        for name in get.names(item, role):
            yield tag, _name(name)
            if _SEPARATORS.search(get.literal(name)):
                yield _note(f"{role.capitalize()}: ", get.literal(name))
        if get.is_cut(item, role):
            yield tag, "others"
    translators = get.names(item, "translator")
    for name in translators:
        # M2 is Zotero's field Extra, in which this is how a name is given.
        parts = get.literal(name) or f"{get.family(name)} || {get.given(name)}"
        yield "M2", f"translator: {parts}"
    yield _note("Translated by ", "; ".join(map(get.inverted, translators)))


def _name(name: Name) -> str:
    """Both programs cut a name at its commas, and JabRef at "and" and between its words too."""
    if get.literal(name):
        return _SEPARATORS.sub(" ", get.literal(name)).strip().replace(" ", "\u00a0")
    # After a second comma Zotero expects "Jr.", and JabRef the given names.
    family = " ".join(filter(None, (get.family(name), get.text(name, "suffix"))))
    return f"{family}, {get.given(name)}" if get.given(name) else family.replace(" ", "\u00a0")


def _titles(item: Item, kind: str) -> Tags:
    container, series = get.plain(item, "container-title"), get.plain(item, "collection-title")
    yield "TI", get.plain(item, "title")
    # To JabRef T2 is always a journal, and to Zotero that of a book or a report is its series.
    if kind in ("CHAP", "CONF"):
        yield "BT", container
        yield "C3", container if kind == "CONF" else ""
    elif kind in (*_PERIODICALS, "ELEC"):
        yield "T2", container
    else:
        yield _note("In: ", container)
    yield "T3", series
    if kind not in ("BOOK", "CHAP", "CONF", "JOUR"):
        yield _note("Series: ", series)


def _dates(item: Item) -> Tags:
    issued, accessed = get.date_parts(item, "issued"), get.iso_date(item, "accessed")
    if issued:
        yield "PY", str(issued[0])
        # JabRef looks for the month only in the first that it finds of Y1, PY and DA.
        for tag in ("DA", "Y1") if len(issued) > 1 else ():
            yield tag, get.iso_date(item, "issued").replace("-", "/")
    # Where there is no other date, JabRef takes Y2 for the date of publication.
    yield ("Y2", accessed.replace("-", "/")) if issued else _note("Accessed: ", accessed)
    yield _note("Original date: ", get.iso_date(item, "original-date"))


def _place_in_whole(item: Item, kind: str) -> Tags:
    issue, length = get.text(item, "issue"), get.text(item, "number-of-pages")
    yield "VL", get.text(item, "volume")
    yield "NV", get.text(item, "number-of-volumes")
    # Zotero takes a chapter's IS for the number of volumes.
    yield _note("Issue: ", issue) if kind == "CHAP" else ("IS", issue)
    yield "SE", get.text(item, "chapter-number") if kind == "CHAP" else ""
    yield _note("Chapter ", get.text(item, "chapter-number"))
    if kind in _WHOLE_WORKS:
        yield "SP", length
        yield _note("pp. ", get.text(item, "page"))
    else:
        yield from zip(("SP", "EP"), get.page_range(item), strict=True)
    yield _note("Pages: ", length)


def _imprint(item: Item, kind: str) -> Tags:
    number, eprint = get.report_number(item), get.arxiv_id(item)
    yield "ET", get.text(item, "edition")
    yield "M3", get.text(item, "genre") or ("Preprint" if item["type"] == "article" else "")
    yield "N1", get.text(item, "genre")  # JabRef reads M3 only if it is a DOI.
    yield "PB", get.text(item, "publisher")
    yield "CY", get.text(item, "publisher-place")
    if kind in _NUMBERED:
        yield "SN", number
        yield "C7", number  # JabRef's number
    else:
        yield "SN", get.text(item, "ISSN" if kind in _PERIODICALS else "ISBN")
        yield _note("No. ", number)
    for name in ("ISBN", "PMID", "PMCID"):
        yield _note(f"{name}: ", get.text(item, name))
    if kind not in _PERIODICALS:
        yield _note("ISSN: ", get.text(item, "ISSN"))
    yield _note("arXiv:", eprint)
    yield "DB", get.text(item, "archive")
    yield "DO", get.text(item, "DOI")
    yield "UR", get.text(item, "URL") or (eprint and f"https://arxiv.org/abs/{eprint}")


def _own(item: Item) -> Tags:
    yield "U1", get.custom(item, "source")
    yield "U2", get.custom(item, "confidence")
    yield "U3", get.printed_number(item)
    yield "U4", get.custom(item, "files")
