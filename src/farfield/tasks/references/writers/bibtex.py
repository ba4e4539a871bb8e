"""BibTeX, written by hand because libraries leave the escaping of TeX to their caller."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from farfield.core.keys import UniqueKeys
from farfield.tasks.references import variables as get
from farfield.tasks.references.library import entries
from farfield.tasks.references.variables import Item, Name

SUFFIXES = (".bib", ".bibtex")

_TYPES = {
    "article-journal": "article",
    "article-magazine": "article",
    "article-newspaper": "article",
    "book": "book",
    "chapter": "incollection",
    "paper-conference": "inproceedings",
    "thesis": "phdthesis",
    "report": "techreport",
    "manuscript": "unpublished",
}
_MASTERS = re.compile(r"master|\bM\.? ?(?:A|Sc?)\b", re.I)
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
_TAGS = {"i": r"\textit", "b": r"\textbf", "sc": r"\textsc", "span": ""}
_TAGS |= {"sub": r"\textsubscript", "sup": r"\textsuperscript"}
# The names that biblatex has for BibTeX's fields.
_SAME_FIELD = {"journaltitle": "journal", "location": "address", "date": "year"}


def write(items: Iterable[Item]) -> Iterator[str]:
    dialect = entries.Dialect(
        "bibtex",
        _all_fields,
        lambda name: _SAME_FIELD.get(name.lower(), name.lower()),
        own=("ids", "possiblerepeats", "citedin", "confidence", "sourcenumber"),
    )
    keyed = get.with_keys(items, r"[^\w.:/+*!?&;<>|\[\]-]", in_own_keys=r"[\s,{}]")
    for number, (key, item) in enumerate(keyed):
        kind, entry = _kind(item), entries.entry_of(item, "bibtex")
        if entry and entries.as_read(item, "bibtex")["type"] == item["type"]:
            kind = entry["type"]
        fields, left_over = entries.restored(item, dialect)
        names = UniqueKeys()
        for name, _ in fields:
            names.add(name)
        fields += [(names.add(name), value) for name, value in left_over]
        lines = "".join(f"  {name} = {value},\n" for name, value in fields)
        before, after = (_between(item, side) for side in ("bibtex-before", "bibtex-after"))
        blocks = filter(None, (before, f"@{kind}{{{key},\n{lines}}}", after))
        yield ("\n" if number else "") + "\n\n".join(blocks) + "\n"


def _between(item: Item, side: str) -> str:
    """Return the comments, macros and preamble that stood beside an entry of the user's."""
    return str((item.get("custom") or {}).get(side) or "")


def _kind(item: Item) -> str:
    kind = _TYPES.get(item["type"], "misc")
    masters = kind == "phdthesis" and _MASTERS.search(get.text(item, "genre"))
    return "mastersthesis" if masters else kind


def _all_fields(item: Item) -> list[tuple[str, str]]:
    fields = dict(_fields(item, _kind(item)))
    for name, value in entries.unwritten(item).items():
        name = "keywords" if name == "keyword" else re.sub(r"[^a-z\d_-]", "", name.lower())
        fields.setdefault(name or "unnamed", "{" + _tex(value) + "}")
    if keys := (item.get("custom") or {}).get("keys"):
        fields["ids"] = "{" + re.sub(r"[\s{}]", "_", ",".join(map(str, keys))) + "}"
    return list(fields.items())


def _fields(item: Item, kind: str) -> Iterator[tuple[str, str]]:
    for role in get.ROLES:
        if people := get.names(item, role):
            others = " and others" if get.is_cut(item, role) else ""
            yield role, "{" + " and ".join(map(_name, people)) + others + "}"
    container = {"article": "journal", "misc": "howpublished"}.get(kind, "booktitle")
    titles = {"title": "title", container: "container-title", "series": "collection-title"}
    for field, variable in titles.items():
        if tex := _with_type(get.rich(item, variable)):
            # The second pair of braces keeps styles from changing the capitals. Journals' stay.
            yield field, ("{%s}" if field == "journal" else "{{%s}}") % tex
    if pages := "-".join(filter(None, get.page_range(item))):
        yield "pages", "{" + _tex(re.sub("-+", "-", pages)).replace("-", "--") + "}"
    if len(issued := get.date_parts(item, "issued")) > 1:
        yield "month", _MONTHS[issued[1] - 1]
    links = {
        "doi": get.text(item, "DOI"),
        "url": get.text(item, "URL"),
        "eprint": get.arxiv_id(item),
    }
    for field, address in links.items():
        if address:
            # These are read verbatim, so what would end them early is written as a URL would.
            yield field, "{" + re.sub(r"[{}\\\s]", lambda sign: quote(sign[0]), address) + "}"
    for field, value in _plain_fields(item, kind).items():
        if value:
            yield field, "{" + _tex(value) + "}"


def _plain_fields(item: Item, kind: str) -> dict[str, str]:
    issued, eprint = get.date_parts(item, "issued"), get.arxiv_id(item)
    publisher = "school" if "thesis" in kind else "institution" if "report" in kind else "publisher"
    # The standard styles print none of url, eprint and doi, so a @misc would not say where it is.
    where = ""
    if kind == "misc":
        doi = get.text(item, "DOI")
        where = f"arXiv:{eprint}" if eprint else get.text(item, "URL") or (doi and f"doi:{doi}")
    in_note = bool(get.text(item, "container-title"))
    return {
        "year": str(issued[0]) if issued else "",
        "volume": get.text(item, "volume"),
        "volumes": get.text(item, "number-of-volumes"),
        "number": get.text(item, "issue") or get.report_number(item),
        "chapter": get.text(item, "chapter-number"),
        "pagetotal": get.text(item, "number-of-pages"),
        "edition": get.text(item, "edition"),
        "type": get.text(item, "genre"),
        publisher: get.text(item, "publisher"),
        "address": get.text(item, "publisher-place"),
        **{name.lower(): get.text(item, name) for name in ("ISBN", "ISSN", "PMID", "PMCID")},
        "archiveprefix": "arXiv" if eprint else "",
        "eprinttype": "arxiv" if eprint else "",
        "howpublished": "" if in_note else where,
        "origdate": get.iso_date(item, "original-date"),
        "urldate": get.iso_date(item, "accessed"),
        "note": get.note(item, where if in_note else ""),
        "source": get.custom(item, "source"),
        "sourcenumber": get.printed_number(item),
        "citedin": get.custom(item, "files"),
        "possiblerepeats": get.custom(item, "possible-repeats"),
        "confidence": get.custom(item, "confidence"),
    }


def _tex(value: str) -> str:
    # TeX would join these pairs into dashes and quotation marks.
    return re.sub(r"([-`'])(?=\1)", r"\1{}", value.translate(_TEX))


def _with_type(pieces: list[str | get.Styled]) -> str:
    """Return a title as TeX, with commands for CSL's tags."""
    return "".join(
        _tex(x) if isinstance(x, str) else f"{_TAGS[x.tag]}{{{_with_type(x.content)}}}"
        for x in pieces
    )


def _name(name: Name) -> str:
    if get.literal(name):
        return "{" + _tex(get.literal(name)) + "}"
    parts = [_tex(p) for p in (get.family(name), get.text(name, "suffix"), get.given(name)) if p]
    if not get.given(name):
        return "{" + " ".join(parts) + "}"
    return ", ".join(f"{{{p}}}" if re.search(r",|\band\b", p, re.I) else p for p in parts)
