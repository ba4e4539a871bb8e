"""What is known by its shape alone: DOIs, arXiv ids, URLs, ISBNs, and when a page was seen."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.patterns import YEAR

_ARCHIVES = (
    "astro-ph|cond-mat|gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nlin|nucl-(?:ex|th)|physics|quant-ph"
    "|math|cs|q-bio|q-alg|alg-geom|dg-ga|chao-dyn|solv-int|cmp-lg|patt-sol|adap-org|funct-an"
)
_OLD_ID = rf"(?:{_ARCHIVES})(?:\.[A-Za-z-]{{2,9}})?/\d{{7}}(?:v\d+)?"
# Without "arXiv" before it, an id must begin with a year and a month and stand by itself.
_BARE_ID = (
    r"(?<=[ \[(])(?<!Zbl )(?:0[7-9]|[1-3]\d)(?:0[1-9]|1[0-2])\.\d{4,5}(?:v\d+)?(?![\w/-]|\.\w)"
)
# This and _ACCESSED are compiled when they are first needed.
_ARXIV = (
    r"(?i)(?:(?:ar ?[Xχ]iv(?: e-?prints?| pre-?print)?|CoRR)"
    r"(?:\.org)?[\s:,./]{0,4}(?:vol\. )?){1,2}"
    rf"(?:abs/|pdf/)?(?P<id>\d{{4}}\. ?\d{{4,5}}(?:v\d+)?|{_OLD_ID})"
    r"(?: ?\[[a-z-]{2,12}(?:\.[\w-]{2,12})?\])?"
    rf"|(?<![\w/])(?P<bare>{_OLD_ID}|{_BARE_ID})"
)
# Extraction may put a space into an address: after a sign, and before what still looks like one.
_GAP = (
    r"(?:(?<=[-/_=.~%?&]) | (?=[./]\w))"
    r"(?=(?:s?html?|pdf|php|aspx?|org|com)\b|(?-i:(?:[a-z\d-]{1,30}+\. ){1,3}(?:org|com|edu|net)\b)"
    r"|(?!doi|https?:|www\.|arxiv)(?-i:[a-z\d./])"
    r"[\w%]{0,80}+(?:[/_=]|-\w{1,40}+[-./]|\.(?-i:[a-z]{2})))"
)
_ADDRESS = r"[^\s<>\"“”«»，。；（）「」『』]++"
# What follows a stop in a DOI is more of it if it has a stop before a digit, or is a long number.
_DOI_GAP = r"(?<=[./]) (?!\d\d?\.\d\d?\.\d{4}|doi|arxiv|10\.\d{4})(?=[\w-]{1,30}\.\d|\d{5})"
_DOI = re.compile(
    r"(?:(?:https?: ?// ?)?(?:dx\. ?|www\.)?doi\. ?org/ ?|\bdoi[:：.\s]{0,4}){0,2}"
    r"(?<![\d.])(?P<id>10\. ?\d{4,9} ?(?:/|%2F) ?[^\s\"“”，。；]++"
    rf"(?:(?:{_GAP}|{_DOI_GAP})[^\s\"“”]++)*)",
    re.I,
)
_URL = re.compile(
    rf"(?:(?:https?|ftp) ?: ?/ ?/ ?|(?<![\w.])www\.){_ADDRESS}(?:{_GAP}{_ADDRESS})*", re.I
)
_NUMBERS = {
    "PMID": re.compile(r"\b(?:PubMed )?(?:PMID|PubMed):? ?(\d{4,9})\b", re.I),
    "PMCID": re.compile(r"\b(?:PubMed Central )?(?:PMCID:? ?)?(?:PMC)?(PMC\d{4,9})\b"),
    "ISBN": re.compile(r"\bISBN(?:-1[03])? ?:? ?((?:97[89][- ]?)?(?:\d[-‐– ]?){9}[\dX])", re.I),
    "ISSN": re.compile(r"\be?ISSN ?:? ?(\d{4}[-–]?\d{3}[\dX])", re.I),
}
_MONTH = r"[^\W\d_]{3,10}\.?"
_DATE = (
    rf"\d\d?[./-] ?\d\d?[./-] ?{YEAR}|{YEAR} ?[-–/.年] ?\d\d? ?[-–/.月] ?\d\d?(?: ?日)?"
    rf"|{YEAR},? {_MONTH} \d\d?(?!\d)"
    rf"|(?:\d\d?(?:st|nd|rd|th|er|\.)? (?:de )?)?{_MONTH},? (?:de )?"
    rf"(?:\d\d?(?:st|nd|rd|th)?,? )?{YEAR}"
)
_ACCESSED = (
    r"(?i)(?:\b(?:(?:last|date|zuletzt|letzter|ultimo|último|última|dernière|fecha de|date of) )?"
    r"(?:accessed|(?<!early )(?<!advance )(?<!ieee )(?<!open )access(?: date)?"
    r"|retrieved|viewed|visited|cited|seen|consulted"
    r"|(?:ab|auf)gerufen|abruf|zugriff|zugegriffen|geprüft|besucht|zitiert|stand(?=:)|consultée?"
    r"|consultation|visité|cité|consultad[oa]|consulta|recuperado|visitado|citado|accedido|acceso"
    r"|acesso|acessado|acedido|consultato|visitato|citato|accesso|geraadpleegd"
    r"|дата (?:обращения|обр\.|доступа))(?: (?:on|am|vom|le|el|em|en|il|op|online))?"
    r"|(?:最終)?(?:アクセス|閲覧)日?|参照|入手|访问(?:日期|时间|于)|引用日期)"
    rf" ?[:：,]? ?(?P<date>{_DATE})"
    rf"|\[(?P<bracketed>{YEAR}-\d\d?-\d\d?)\]"
    rf"|(?P<before>{YEAR} ?[/年] ?\d\d? ?[/月] ?\d\d? ?日?)"
    r" ?(?:最終)?(?:アクセス|閲覧|参照|取得|访问)"
)
_OF_DOI = re.compile(r"doi(?<!\wdoi)(?:\. ?org|\. ?$|$)")
_STOPS = ".,;:'’．"
_PARTNERS = {")": "(", "]": "[", ">": "<", "}": "{"}
# These patterns are slow to search for. Each has a sign, near its start, that is quick to find.
_SIGN_OF_URL, _SIGN_OF_DOI = re.compile(r"/ ?/|www\."), re.compile(r"10\. ?\d{4}")
_SIGN_OF_ARXIV = re.compile(r"[./](?:(?<=\d{4}\.) ?\d{4}|(?<=\D/)\d{7})")
_SIGN_OF_NUMBER = re.compile("pmid|pubmed|pmc|is[bs]n")
_SIGN_OF_DATE = re.compile(
    "acc|ace|retr|view|visit|cit|seen|consul|ruf|griff|geprüft|besucht|zit|stand|recup|geraad|дата"
    r"|アクセス|閲覧|参照|入手|取得|访问|引用日期|\[\d{4}-"
)
_DATED = re.compile(r"\D{0,40}+\d")
_LONGEST_SCHEME, _LONGEST_LEAD = len("https : "), 48

Stretch = tuple[int, int]


def identifiers(text: str) -> tuple[dict[str, Any], list[Stretch]]:
    """The CSL fields that shapes give, and the stretches of the text that they take up."""
    fields: dict[str, Any] = {}
    taken: list[Stretch] = []
    lower = text.lower()
    if len(lower) > len(text):
        lower = text.replace("İ", "i").lower()
    sign = ("/" in text or "www." in lower) and _SIGN_OF_URL.search(lower)
    for match in _URL.finditer(text, sign.start() - _LONGEST_SCHEME) if sign else ():
        address = _without_punctuation(match[0])
        taken.append((match.start(), match.start() + len(address)))
        if not _OF_DOI.search(address):
            fields.setdefault("URL", address.replace(" ", ""))
    for match in _dois(text, lower):
        doi = _without_punctuation(match["id"])
        taken.append((match.start(), match.start("id") + len(doi)))
        if "DOI" not in fields:
            if doi in fields.get("URL", ""):
                doi = re.sub(r"[?#&].*|/(?:full|abstract|e?pdf|meta)$|\.pdf$", "", doi)
            fields["DOI"] = unquote(doi.replace(" ", "")).replace("–", "-").replace("‐", "-")
    for match in re.finditer(_ARXIV, text) if _SIGN_OF_ARXIV.search(text) else ():
        taken.append(match.span())
        fields.setdefault("archive", "arXiv")
        fields.setdefault("number", (match["id"] or match["bare"]).replace(" ", ""))
    for field, pattern in _NUMBERS.items() if _SIGN_OF_NUMBER.search(lower) else ():
        if found := pattern.search(text):
            taken.append(found.span())
            fields[field] = found[1]
    seen = _accessed(text, lower)
    if seen and (date := parse_date(seen["date"] or seen["bracketed"] or seen["before"])):
        taken.append(seen.span())
        fields["accessed"] = date
    return fields, taken


def _dois(text: str, lower: str) -> Iterable[re.Match[str]]:
    if not (sign := _SIGN_OF_DOI.search(text)):
        return ()
    cue = lower.find("doi", max(sign.start() - _LONGEST_LEAD, 0), sign.start())
    return _DOI.finditer(text, sign.start() if cue < 0 else cue - len("https: // www. "))


def _accessed(text: str, lower: str) -> re.Match[str] | None:
    for sign in _SIGN_OF_DATE.finditer(lower):
        if not sign[0].isascii() or _DATED.match(lower, sign.start()):
            return re.compile(_ACCESSED).search(text, sign.start() - _LONGEST_LEAD // 2)
    return None


def _without_punctuation(address: str) -> str:
    """Take off what the sentence added: stops, and brackets that were opened outside."""
    if (bare := address.rstrip(_STOPS))[-1] not in _PARTNERS:
        return bare
    excess = {closer: address.count(closer) - address.count(o) for closer, o in _PARTNERS.items()}
    end = len(address)
    while (last := address[end - 1]) in _STOPS or excess.get(last, 0) > 0:
        excess[last], end = excess.get(last, 0) - 1, end - 1
    return address[:end]
