"""RIS, with the tags that both Zotero and JabRef read rightly. What has no such tag is a note.

It is written by hand because the choice of tags is all the work: the syntax is one line a value.
"""

from collections.abc import Iterable, Iterator

from farfield.tasks.references import variables as get
from farfield.tasks.references.variables import Item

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
_ROLES = {"AU": "author", "ED": "editor", "A4": "translator"}
# In these types SP is the number of pages, and in the next SN is the work's own number.
_WHOLE_WORKS = ("BOOK", "THES", "MANSCPT")
_NUMBERED = ("RPRT", "PAT")


def write(items: Iterable[Item]) -> Iterator[str]:
    for number, (key, item) in enumerate(get.with_keys(items, r"\s")):
        lines = (f"{tag}  - {value}\r\n" for tag, value in _tags(key, item) if value)
        yield "\r\n" * bool(number) + "".join(lines) + "ER  - \r\n"


def _tags(key: str, item: Item) -> list[tuple[str, str]]:
    kind = _TYPES.get(item["type"], "GEN")
    issued, eprint = get.date_parts(item, "issued"), get.arxiv_id(item)
    # Each is taken out when it gets a tag, and what remains goes to the note.
    left = {
        "pp. ": get.text(item, "page"),
        "Pages: ": get.text(item, "number-of-pages"),
        "No. ": get.report_number(item),
        **{f"{name}: ": get.text(item, name) for name in ("ISBN", "ISSN", "PMID", "PMCID")},
        "arXiv:": eprint,
        "Original date: ": get.iso_date(item, "original-date"),
    }
    if kind in _WHOLE_WORKS:
        first, last = left.pop("Pages: "), ""
    else:
        first, last = get.page_range(item)
        del left["pp. "]
    serial = left.pop("No. ") if kind in _NUMBERED else left.pop("ISBN: ") or left.pop("ISSN: ")
    return [
        ("TY", kind),
        ("ID", key),
        *((tag, get.inverted(n)) for tag, role in _ROLES.items() for n in get.names(item, role)),
        ("TI", get.text(item, "title")),
        ("T2", get.text(item, "container-title")),
        ("C3", get.text(item, "container-title") if kind == "CONF" else ""),
        ("T3", get.text(item, "collection-title")),
        ("PY", str(issued[0]) if issued else ""),
        ("DA", get.iso_date(item, "issued").replace("-", "/") if len(issued) > 1 else ""),
        ("VL", get.text(item, "volume")),
        ("NV", get.text(item, "number-of-volumes")),
        ("IS", get.text(item, "issue")),
        ("SP", first),
        ("EP", last),
        ("ET", get.text(item, "edition")),
        ("M3", get.text(item, "genre") or ("Preprint" if item["type"] == "article" else "")),
        ("PB", get.text(item, "publisher")),
        ("CY", get.text(item, "publisher-place")),
        ("SN", serial),
        ("DB", get.text(item, "archive")),
        ("DO", get.text(item, "DOI")),
        ("UR", get.text(item, "URL") or (eprint and f"https://arxiv.org/abs/{eprint}")),
        ("Y2", get.iso_date(item, "accessed").replace("-", "/")),
        ("N1", get.note(item, *(name + value for name, value in left.items() if value))),
        ("U1", get.custom(item, "source")),
        ("U2", get.custom(item, "confidence")),
        ("U3", get.printed_number(item)),
        ("U4", get.custom(item, "files")),
    ]
