"""What is known by its shape alone: DOIs, arXiv ids, URLs, ISBNs, and when a page was seen."""

import re
from typing import Any
from urllib.parse import unquote

from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.patterns import YEAR

_ARCHIVES = (
    "astro-ph|cond-mat|gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nlin|nucl-(?:ex|th)|physics|quant-ph"
    "|math|cs|q-bio|q-alg|alg-geom|dg-ga|chao-dyn|solv-int|cmp-lg|patt-sol|adap-org|funct-an"
)
_OLD_ID = rf"(?:{_ARCHIVES})(?:\.[A-Za-z-]{{2,9}})?/\d{{7}}(?:v\d+)?"
_ARXIV = re.compile(
    rf"(?:(?:ar[Xχ]iv(?: e-?prints?| preprint)?|CoRR)(?:\.org)?[\s:,./]*(?:vol\. )?){{1,2}}"
    rf"(?:abs/|pdf/)?(?P<id>\d{{4}}\. ?\d{{4,5}}(?:v\d+)?|{_OLD_ID})(?: ?\[[a-z-]+(?:\.[\w-]+)?\])?"
    rf"|(?<![\w/])(?P<old>{_OLD_ID})",
    re.I,
)
_DOI = re.compile(
    r"(?:(?:https?: ?// ?)?(?:dx\. ?|www\.)?doi\. ?org/ ?|\bdoi[:.\s]*){0,2}"
    r"(?<![\d.])(?P<id>10\. ?\d{4,9} ?(?:/|%2F) ?[^\s\"“”]+)",
    re.I,
)
_URL = re.compile(r"(?:(?:https?|ftp): ?// ?|(?<![\w.])www\.)[^\s<>\"“”]+", re.I)
_NUMBERS = {
    "PMID": re.compile(r"\b(?:PubMed )?(?:PMID|PubMed):? ?(\d{4,9})\b", re.I),
    "PMCID": re.compile(r"\b(?:PubMed Central )?(?:PMCID:? ?)?(PMC\d{4,9})\b"),
    "ISBN": re.compile(r"\bISBN(?:-1[03])?:? ?((?:97[89][- ]?)?(?:\d[-‐– ]?){9}[\dX])", re.I),
    "ISSN": re.compile(r"\be?ISSN:? ?(\d{4}[-–]?\d{3}[\dX])", re.I),
}
_MONTH = r"[^\W\d_]{3,10}\.?"
_DATE = (
    rf"\d\d?[./-] ?\d\d?[./-] ?{YEAR}|{YEAR}-\d\d-\d\d|{YEAR},? {_MONTH} \d\d?(?!\d)"
    rf"|(?:\d\d?(?:st|nd|rd|th|\.)? (?:de )?)?{_MONTH},? (?:de )?"
    rf"(?:\d\d?(?:st|nd|rd|th)?,? )?{YEAR}"
)
_ACCESSED = re.compile(
    r"\b(?:(?:last|date|zuletzt|letzter) )?(?:accessed|access date|retrieved|viewed|visited|cited"
    r"|(?:ab|auf)gerufen|zugriff|zugegriffen|geprüft|stand(?=:)|consulté|consultado|recuperado"
    rf"|acesso|geraadpleegd)(?: (?:on|am|vom|le|el|em|op|online))?[:,]? ?(?P<date>{_DATE})",
    re.I,
)
_MEDIUM = re.compile(
    r"\[(?:(?i:(?:[a-z ]+ )?(?:on-?line|internet)|en l[ií]nea|en ligne|electronic version)"
    r"|(?:[JMCDR]|EB)(?:/OL)?)\]"
)
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}


def identifiers(text: str) -> tuple[dict[str, Any], list[tuple[int, int]]]:
    """The CSL fields that shapes give, and the stretches of the text that they take up."""
    fields: dict[str, Any] = {}
    taken = [marker.span() for marker in _MEDIUM.finditer(text)]
    for match in _URL.finditer(text):
        address = _without_punctuation(match[0])
        taken.append((match.start(), match.start() + len(address)))
        if not re.search(r"\bdoi\.(?:org|$)|\bdoi$", address):
            fields.setdefault("URL", address.replace(" ", ""))
    for match in _DOI.finditer(text):
        doi = _without_punctuation(match["id"])
        taken.append((match.start(), match.start("id") + len(doi)))
        if doi in fields.get("URL", ""):
            doi = re.sub(r"[?#&].*|/(?:full|abstract|e?pdf|meta)$|\.pdf$", "", doi)
        fields.setdefault("DOI", unquote(doi.replace(" ", "")).replace("–", "-").replace("‐", "-"))
    for match in _ARXIV.finditer(text):
        taken.append(match.span())
        fields.setdefault("archive", "arXiv")
        fields.setdefault("number", (match["id"] or match["old"]).replace(" ", ""))
    for field, pattern in _NUMBERS.items():
        if found := pattern.search(text):
            taken.append(found.span())
            fields[field] = found[1]
    if (seen := _ACCESSED.search(text)) and (date := parse_date(seen["date"])):
        taken.append(seen.span())
        fields["accessed"] = date
    return fields, taken


def _without_punctuation(address: str) -> str:
    """Take off what the sentence added: stops, and brackets that were opened outside."""
    while address[-1] in ".,;:'’" or (
        address[-1] in _CLOSERS
        and address.count(address[-1]) > address.count(_CLOSERS[address[-1]])
    ):
        address = address[:-1]
    return address
