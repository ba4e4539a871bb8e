"""CSL-JSON items as text: CSL-JSON itself, BibTeX or RIS. Whatever the values hold stays text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from farfield.errors import unknown

_Item = Mapping[str, Any]

# For each CSL type: BibTeX's and RIS's.
_TYPES = {
    "article-journal": ("article", "JOUR"),
    "article": ("misc", "UNPB"),
    "book": ("book", "BOOK"),
    "chapter": ("incollection", "CHAP"),
    "paper-conference": ("inproceedings", "CPAPER"),
    "thesis": ("phdthesis", "THES"),
    "report": ("techreport", "RPRT"),
    "webpage": ("misc", "ELEC"),
    "manuscript": ("unpublished", "MANSCPT"),
    "patent": ("misc", "PAT"),
    "dataset": ("misc", "DATA"),
    "software": ("misc", "COMP"),
    "motion_picture": ("misc", "MPCT"),
    "personal_communication": ("misc", "PCOMM"),
}
_OTHER = ("misc", "GEN")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "#$%&_"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        # BibTeX counts braces even after a backslash, so each is written with a hidden partner.
        "{": r"\{\vphantom{\}}",
        "}": r"\vphantom{\{}\}",
    }
)


def format_references(items: Iterable[Mapping[str, Any]], to: str = "csl") -> str:
    """The items as one CSL-JSON array ("csl"), as BibTeX ("bibtex") or as RIS ("ris")."""
    if to == "csl":
        return json.dumps(list(items), ensure_ascii=False, indent=2) + "\n"
    writers: dict[str, Callable[[_Item], str]] = {"bibtex": _bibtex, "ris": _ris}
    if to not in writers:
        raise unknown("format", to, ["csl", *writers])
    return "\n".join(map(writers[to], items))


def _line(value: object) -> str:
    return " ".join(str(value).split())


def _parts(item: _Item, variable: str) -> list[int]:
    return [int(part) for part in item.get(variable, {}).get("date-parts", [[]])[0]]


def _note(item: _Item) -> str:
    return "; ".join(dict.fromkeys(item[key] for key in ("status", "note") if key in item))


def _family(name: Mapping[str, str]) -> str:
    parts = ("dropping-particle", "non-dropping-particle", "family")
    return " ".join(name[part] for part in parts if part in name)


def _given(name: Mapping[str, str]) -> str:
    """Both formats would take the initials "PL" for one name, and print "P."."""
    given = name.get("given", "")
    initials = len(given) <= 4 and given.isalpha() and given.isupper()
    short = initials and (len(given) <= 2 or not name.get("family", "").isupper())
    return " ".join(f"{letter}." for letter in given) if short else given


def _bibtex(item: _Item) -> str:
    kind = _TYPES.get(item["type"], _OTHER)[0]
    if kind == "phdthesis" and re.search(
        r"master|\bM\.? ?(?:A|Sc?)\b", item.get("genre", ""), re.I
    ):
        kind = "mastersthesis"
    fields = "".join(f"  {field} = {value},\n" for field, value in _bibtex_fields(item, kind))
    return f"@{kind}{{{item['id']},\n{fields}}}\n"


def _bibtex_fields(item: _Item, kind: str) -> Iterator[tuple[str, str]]:
    for role in ("author", "editor", "translator"):
        if role in item:
            yield role, "{" + " and ".join(map(_bibtex_name, item[role])) + "}"
    issued, on_arxiv = _parts(item, "issued"), item.get("archive") == "arXiv"
    container = {"article": "journal", "misc": "howpublished"}.get(kind, "booktitle")
    publisher = "school" if "thesis" in kind else "institution" if "report" in kind else "publisher"
    titles = {"title": "title", container: "container-title", "series": "collection-title"}
    for field, variable in titles.items():
        if variable in item:
            # The second pair of braces keeps styles from changing the capitals. Journals' stay.
            yield field, ("{%s}" if field == "journal" else "{{%s}}") % _tex(item[variable])
    plain = {
        "year": issued[0] if issued else None,
        "volume": item.get("volume"),
        "volumes": item.get("number-of-volumes"),
        "number": item.get("issue") or (None if on_arxiv else item.get("number")),
        "pagetotal": item.get("number-of-pages"),
        "edition": item.get("edition"),
        "type": item.get("genre"),
        publisher: item.get("publisher"),
        "address": item.get("publisher-place"),
        "isbn": item.get("ISBN"),
        "issn": item.get("ISSN"),
        "pmid": item.get("PMID"),
        "pmcid": item.get("PMCID"),
        "archiveprefix": "arXiv" if on_arxiv else None,
        "urldate": "-".join(f"{part:02}" for part in _parts(item, "accessed")),
        "note": _note(item),
        "source": item.get("custom", {}).get("source"),
        "confidence": item.get("custom", {}).get("confidence"),
    }
    if "page" in item:
        yield "pages", "{" + _tex(item["page"]).replace("-", "--") + "}"
    if len(issued) > 1:
        yield "month", _MONTHS[issued[1] - 1]
    eprint = item.get("number") if on_arxiv else None
    for field, address in {
        "doi": item.get("DOI"),
        "url": item.get("URL"),
        "eprint": eprint,
    }.items():
        if address:
            # These are read verbatim, so what would end them early is written as a URL would.
            yield field, "{" + re.sub(r"[{}\\\s]", lambda sign: quote(sign[0]), address) + "}"
    for field, value in plain.items():
        if value not in (None, ""):
            yield field, "{" + _tex(value) + "}"


def _tex(value: object) -> str:
    # TeX would join these pairs into dashes and quotation marks.
    return re.sub(r"([-`'])(?=\1)", r"\1{}", _line(value).translate(_TEX))


def _bibtex_name(name: Mapping[str, str]) -> str:
    if "literal" in name:
        return "{" + _tex(name["literal"]) + "}"
    parts = [_tex(part) for part in (_family(name), name.get("suffix", ""), _given(name)) if part]
    if not name.get("given"):
        return "{" + " ".join(parts) + "}"
    return ", ".join(f"{{{p}}}" if re.search(r",|\band\b", p, re.I) else p for p in parts)


def _ris(item: _Item) -> str:
    issued, custom = _parts(item, "issued"), item.get("custom", {})
    first, _, last = str(item.get("page", "")).partition("-")
    tags = [
        ("TY", _TYPES.get(item["type"], _OTHER)[1]),
        ("ID", item["id"]),
        *(
            (tag, _ris_name(name))
            for tag, role in (("AU", "author"), ("A2", "editor"), ("A4", "translator"))
            for name in item.get(role, ())
        ),
        ("TI", item.get("title")),
        ("T2", item.get("container-title")),
        ("T3", item.get("collection-title")),
        ("PY", issued[0] if issued else None),
        ("DA", _ris_date(issued) if len(issued) > 1 else None),
        ("VL", item.get("volume")),
        ("NV", item.get("number-of-volumes")),
        ("IS", item.get("issue")),
        ("SP", first or item.get("number-of-pages")),
        ("EP", last),
        ("ET", item.get("edition")),
        ("M3", item.get("genre")),
        ("PB", item.get("publisher")),
        ("CY", item.get("publisher-place")),
        ("SN", item.get("ISBN") or item.get("ISSN")),
        ("DB", item.get("archive")),
        ("M1", item.get("number")),
        ("AN", item.get("PMID")),
        ("DO", item.get("DOI")),
        ("UR", item.get("URL")),
        ("Y2", _ris_date(_parts(item, "accessed"))),
        ("N1", _note(item)),
        ("U1", custom.get("source")),
        ("U2", custom.get("confidence")),
    ]
    lines = (f"{tag}  - {_line(value)}\n" for tag, value in tags if value not in (None, ""))
    return "".join(lines) + "ER  - \n"


def _ris_date(parts: list[int]) -> str:
    return "/".join(f"{part:02}" for part in parts)


def _ris_name(name: Mapping[str, str]) -> str:
    parts = (_family(name), _given(name), name.get("suffix", ""))
    return name.get("literal") or ", ".join(filter(None, parts))
