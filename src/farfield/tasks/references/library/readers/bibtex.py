"""BibTeX and biblatex as items. bibtexparser cuts up the names, and pylatexenc reads TeX."""

import logging
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from bibtexparser.middlewares import names
from pylatexenc.latex2text import LatexNodes2Text

from farfield.errors import FarfieldError
from farfield.formats.latex.databases import entries_in, parents_of, values_of
from farfield.tasks.references import variables as get
from farfield.tasks.references.library.readers.values import date_of, doi_of

Item = dict[str, Any]

# It logs the TeX that it cannot read, which then stays as it is.
logging.getLogger("pylatexenc").setLevel(logging.ERROR)

_TYPES = {
    "article": "article-journal",
    **dict.fromkeys(("book", "mvbook", "collection", "proceedings", "booklet", "manual"), "book"),
    **dict.fromkeys(("incollection", "inbook", "bookinbook", "inreference"), "chapter"),
    **dict.fromkeys(("inproceedings", "conference"), "paper-conference"),
    **dict.fromkeys(("phdthesis", "mastersthesis", "thesis"), "thesis"),
    **dict.fromkeys(("techreport", "report"), "report"),
    **dict.fromkeys(("online", "electronic", "www"), "webpage"),
    **{kind: kind for kind in ("patent", "software", "dataset", "standard")},
    "unpublished": "manuscript",
}
# Each variable is read from the first of its fields that the entry has.
_TEXTS = {
    "title": ("title",),
    "container-title": ("journal", "journaltitle", "booktitle"),
    "collection-title": ("series",),
    "publisher": ("publisher", "school", "institution", "organization"),
    "publisher-place": ("address", "location"),
    "genre": ("type",),
    "page": ("pages",),
    "number-of-pages": ("pagetotal",),
    "number-of-volumes": ("volumes",),
    "chapter-number": ("chapter",),
    "keyword": ("keywords",),
    **{name: (name,) for name in ("volume", "issue", "edition", "version", "note", "abstract")},
    **{name: (name.lower(),) for name in ("language", "ISBN", "ISSN", "PMID", "PMCID")},
}
_NUMBERED_BY_ISSUE = ("article-journal", "paper-conference", "chapter")
_DOLLAR = re.compile(r"(?<!\\)\$")
# pylatexenc would drop these logos, and the arguments of these macros, or fail on them.
_UNPRINTED = re.compile(
    r"\\(?=(?:La|Bib)?TeX\b)|\\(?:[hm]box|url|text(?:tt|sf|up|md))\b|\\href\{[^{}]*\}"
    r"|\\vphantom\{\\[{}]\}"
)
_TEX = LatexNodes2Text()
_ADDRESS = re.compile(r"(?:https?://|www\.)(?:\\~\{\}|[^\s{}])+")
_TILDE = re.compile(r"\\~(?:\{\})?|\$\\sim\$|(?<=/)~")


def read(text: str, name: str) -> list[Item]:
    """Return the entries as items. What stands between them is kept with the next, or the last."""
    entries, after = entries_in(text, name)
    if not entries:
        raise FarfieldError(f"{name} holds no BibTeX entries.")
    items, referenced = [], set(map(id, parents_of(entries)))
    for number, (key, entry, before) in enumerate(entries, 1):
        items.append(item := {"id": key or f"entry{number}", **item_of(entry)})
        item["custom"] |= {"key": item["id"], "entry": entry}
        if id(entry) in referenced:
            item["custom"]["cross-referenced"] = True
        if before:
            item["custom"]["bibtex-before"] = "\n\n".join(before)
    if after:
        items[-1]["custom"]["bibtex-after"] = "\n\n".join(after)
    return items


@lru_cache(maxsize=10_000)
def plain(tex: str) -> str:
    """Return TeX as the text that it prints."""
    text = _ADDRESS.sub(_verbatim, _UNPRINTED.sub("", tex))
    if re.search(r"[\\$]", text):
        # Libraries are full of these signs without their backslash.
        escaped = re.sub(r"(?<!\\)([%&])", r"\\\1", text)
        if len(_DOLLAR.findall(escaped)) % 2:
            escaped = _DOLLAR.sub(r"\\$", escaped)
        # pylatexenc fails in many ways on a macro without its arguments. Such TeX stays as it is.
        with suppress(LookupError, ValueError, TypeError, AttributeError, RecursionError):
            return get.one_line(_TEX.latex_to_text(escaped))
    for written, printed in {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}.items():
        text = text.replace(written, printed)
    return get.one_line(re.sub("[{}]", "", text))


def _verbatim(address: re.Match[str]) -> str:
    """In a web address, ~ is no space and -- is no dash."""
    return re.sub("-(?=-)", "-{}", _TILDE.sub(r"\\textasciitilde{}", address[0]))


def item_of(entry: get.Item) -> Item:
    """Return the CSL variables of an entry, with the fields that have none in `custom.fields`."""
    values = values_of(entry)

    def take(*fields: str) -> str:
        return next((values.pop(field) for field in fields if field in values), "")

    item: Item = {"type": _TYPES.get(entry["type"].lower(), "document")}
    item |= {role: _people(take(role)) for role in get.ROLES}
    item |= {variable: plain(take(*fields)) for variable, fields in _TEXTS.items()}
    item["page"] = re.sub(" ?[-–—]+ ?", "-", item["page"])
    if not item["issue"] or item["type"] not in _NUMBERED_BY_ISSUE:
        item["issue" if item["type"] in _NUMBERED_BY_ISSUE else "number"] = plain(take("number"))
    if entry["type"].lower() == "mastersthesis":
        item["genre"] = item["genre"] or "Master's thesis"
    item |= {name: re.sub(r"\\url\b|[\\{}\s]", "", take(name.lower())) for name in ("DOI", "URL")}
    item["DOI"] = doi_of(item["DOI"])
    dated = take("date") or f"{take('day')} {_month(take('month'))} {take('year')}"
    dates = {"issued": dated, "accessed": take("urldate"), "original-date": take("origdate")}
    for variable, date in dates.items():
        if text := plain(date):
            item[variable] = date_of(text) or {"literal": text}
    _add_whereabouts(item, values)
    custom: Item = {
        "keys": [key.strip() for key in take("ids").split(",") if key.strip()],
        "possible-repeats": [key for key in plain(take("possiblerepeats")).split("; ") if key],
        "files": [file for file in plain(take("citedin")).split("; ") if file],
    }
    if "confidence" in values:  # farfield wrote it
        custom["source"] = plain(take("source"))
    custom["fields"] = {
        name: plain(value) if name != "file" else value for name, value in values.items()
    }
    item = {variable: value for variable, value in item.items() if value}
    return item | {"custom": {name: value for name, value in custom.items() if value}}


def _month(tex: str) -> str:
    number = int(tex) if tex.strip().isdecimal() and len(tex) < 4 else 0
    return (
        "jan feb mar apr may jun jul aug sep oct nov dec"[4 * number - 4 :][:3] if number else tex
    )


def _add_whereabouts(item: Item, values: dict[str, str]) -> None:
    """Read an arXiv id or an address from the fields in which libraries hide them."""
    how = values.get("howpublished", "")
    archive = values.get("archiveprefix") or values.get("eprinttype") or ""
    container = item["container-title"] or how
    if named := re.search(r"(?i)arxiv:\s*([\w./-]+\d)", container):
        item |= {"archive": "arXiv", "number": named[1], "type": "article", "container-title": ""}
    elif "arxiv" in archive.lower() and "eprint" in values and not item.get("number"):
        item |= {"archive": "arXiv", "number": plain(values.pop("eprint"))}
        item["type"] = "article" if item["type"] == "document" else item["type"]
        for field in ("archiveprefix", "eprinttype"):
            values.pop(field, None)
    elif address := re.search(r"(?:https?://|www\.)[^\s{}]+", how):
        item["URL"] = item["URL"] or address[0].replace("\\", "")
    elif how and not item["container-title"]:
        item["container-title"] = plain(values.pop("howpublished"))


def _people(tex: str) -> list[dict[str, str]]:
    people = []
    for name in names.split_multiple_persons_names(get.one_line(tex)) if tex else ():
        parts = names.parse_single_name_into_parts(name, strict=False)
        person = {
            "family": plain(" ".join(parts.last)),
            "given": plain(" ".join(parts.first)),
            "non-dropping-particle": plain(" ".join(parts.von)),
            "suffix": plain(" ".join(parts.jr)),
        }
        person = {part: value for part, value in person.items() if value}
        in_one_piece = list(person) == ["family"] and name.lstrip().startswith(("{", "others"))
        if person:
            people.append({"literal": person["family"]} if in_one_piece else person)
    return people
