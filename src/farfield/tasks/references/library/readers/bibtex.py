"""BibTeX and biblatex. bibtexparser finds the entries and the names, and pylatexenc reads TeX."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares import names
from bibtexparser.model import Entry, ParsingFailedBlock, String
from pylatexenc.latex2text import LatexNodes2Text

from farfield.errors import FarfieldError
from farfield.tasks.references import variables as get
from farfield.tasks.references.library.readers.values import date_of, doi_of

Item = dict[str, Any]

# Both log what they cannot read. `read` raises an error that names the file instead.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.ERROR)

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
_MOST_MACRO_TEXT = 100_000
_SIGNS = re.compile(r'\\.|[{}"#=%]')
_DOLLAR = re.compile(r"(?<!\\)\$")
# pylatexenc would drop these logos, and the arguments of these macros, or fail on them.
_UNPRINTED = re.compile(
    r"\\(?=(?:La|Bib)?TeX\b)|\\(?:[hm]box|url|text(?:tt|sf|up|md))\b|\\href\{[^{}]*\}"
    r"|\\vphantom\{\\[{}]\}"
)
_TEX = LatexNodes2Text()


def read(text: str, name: str) -> list[Item]:
    """Return the entries as items. What stands between them is kept with the next, or the last."""
    macros: dict[str, str] = {}
    entries: list[tuple[str, Item, list[str]]] = []
    between: list[str] = []
    for block in parse_string(text, parse_stack=[]).blocks:
        place = f"{name}, line {(block.start_line or 0) + 1}"
        while isinstance(block, ParsingFailedBlock):
            # An entry with a repeated key or field is whole, and common in libraries to be cleaned.
            if block.ignore_error_block is None:
                raise FarfieldError(
                    f"{place}: this entry is not closed, or a brace, a comma or = is missing in it."
                )
            block = block.ignore_error_block
        if isinstance(block, String):
            macros[block.key.lower()] = _expanded(block.value, macros, place)
        if isinstance(block, Entry) and between and between[-1].endswith("%"):
            between[-1] += block.raw or ""  # commented out
        elif isinstance(block, Entry):
            fields, comments = _without_comments(block)
            entry = _entry(block.entry_type, fields, macros, place)
            entries.append((block.key, entry, between + comments))
            between = []
        else:
            between.append(block.raw or "")
    if not entries:
        raise FarfieldError(f"{name} holds no BibTeX entries.")
    items = list(_items(entries))
    if between:
        items[-1]["custom"]["bibtex-after"] = "\n\n".join(between)
    return items


def _without_comments(block: Entry) -> tuple[list[list[str]], list[str]]:
    """Biber allows comments in an entry, and bibtexparser leaves them in the names and values."""
    fields, comments = [], []
    for field in block.fields:
        *remarks, name = field.key.split("\n")
        end = next((at for sign, at in _outer_signs(field.value) if sign == "%"), len(field.value))
        if name.lstrip().startswith("%"):
            remarks += f"{name} = {field.value}".split("\n")
        else:
            fields.append([name.strip(), field.value[:end].rstrip()])
            remarks += field.value[end:].split("\n")
        comments += ["% " + line.lstrip(" \t%") for line in remarks if line.strip()]
    return fields, comments


def _entry(kind: str, fields: list[list[str]], macros: Mapping[str, str], place: str) -> Item:
    entry: Item = {"format": "bibtex", "type": kind, "fields": fields}
    for field, value in fields:
        text = _expanded(value, macros, f"{place}, {field}")
        if any(piece.lower() in macros for piece in _pieces(value)):
            entry.setdefault("expanded", {})[value] = text
    return entry


def _items(entries: list[tuple[str, Item, list[str]]]) -> Iterator[Item]:
    by_key = {key.lower(): entry for key, entry, _ in entries}
    parents = [by_key.get(_values(entry).get("crossref", "").lower()) for _, entry, _ in entries]
    referenced = {id(parent) for parent in parents}
    for number, ((key, entry, before), parent) in enumerate(zip(entries, parents, strict=True), 1):
        if parent:
            inherited = _values(parent)
            inherited.setdefault("booktitle", inherited.pop("title", ""))
            shared = (
                "booktitle",
                "editor",
                "publisher",
                "address",
                "series",
                "volume",
                "year",
                "date",
            )
            entry["inherited"] = {name: inherited[name] for name in shared if name in inherited}
        item = {"id": key or f"entry{number}", **item_of(entry)}
        item["custom"] |= {"key": item["id"], "entry": entry}
        if id(entry) in referenced:
            item["custom"]["cross-referenced"] = True
        if before:
            item["custom"]["bibtex-before"] = "\n\n".join(before)
        yield item


def _outer_signs(value: str) -> Iterator[tuple[str, int]]:
    """Yield each #, = and % that stands outside braces and quotation marks, with its place."""
    depth, quoted = 0, False
    for sign in _SIGNS.finditer(value):
        depth += (sign[0] == "{") - (sign[0] == "}")
        quoted ^= sign[0] == '"' and not depth
        if sign[0] in "#=%" and not depth and not quoted:
            yield sign[0], sign.start()


def _pieces(value: str, place: str = "") -> Iterator[str]:
    """Cut a value at each # that joins two of its pieces."""
    start = 0
    for sign, at in _outer_signs(value):
        if sign == "=":
            # bibtexparser has taken the next field for more of this one.
            raise FarfieldError(f"{place}: a comma is missing after this field.")
        if sign == "#":
            yield value[start:at].strip()
            start = at + 1
    yield value[start:].strip()


def _expanded(value: str, macros: Mapping[str, str], place: str = "") -> str:
    """Return the TeX of a value. A macro that the file does not define stands for its name."""
    text = "".join(
        piece[1:-1] if piece.startswith(("{", '"')) else macros.get(piece.lower(), piece)
        for piece in _pieces(value, place)
    )
    if len(text) > max(len(value), _MOST_MACRO_TEXT):
        raise FarfieldError(f"{place}: its macros stand for over {_MOST_MACRO_TEXT:,} characters.")
    return text


def _values(entry: get.Item) -> dict[str, str]:
    """Return the TeX of each field. BibTeX reads the first of two with one name."""
    expanded = entry.get("expanded", {})
    values = {
        name.lower(): expanded[value] if value in expanded else _expanded(value, {})
        for name, value in reversed(entry["fields"])
    }
    return {
        **entry.get("inherited", {}),
        **{k: v for k, v in reversed(values.items()) if v.strip()},
    }


@lru_cache(maxsize=10_000)
def plain(tex: str) -> str:
    """Return TeX as the text that it prints."""
    text = _UNPRINTED.sub("", tex)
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


def item_of(entry: get.Item) -> Item:
    """Return the CSL variables of an entry, with the fields that have none in `custom.fields`."""
    values = _values(entry)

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
        people += [{"literal": person["family"]} if in_one_piece else person] * bool(person)
    return people
