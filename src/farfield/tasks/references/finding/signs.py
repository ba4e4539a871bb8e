"""The signs by which text looks like a reference, or like something else."""

import re
from functools import lru_cache

from farfield.tasks.references.patterns import UNDATED, UPPER, YEAR

_REFERENCES = (
    "references?(?:cited|list|andnotes|andlinks|andfurtherreading|andrecommendedreading)?"
    "|notesandreferences|listof(?:references|workscited)|bibliograph(?:y|ies?|icalreferences)"
    "|(?:literature|works|sources)(?:cited|consulted)|cited(?:literature|references|works)"
    "|literature|furtherreading|(?:primary|secondary)(?:sources|literature)"
    "|(?:zitierte|verwendete|weiterführende|primär|sekundär|quellenund)?literatur"
    "(?:verzeichnis|liste|angaben|hinweise|nachweis|undquellen|undquellenverzeichnis)?"
    "|quellen(?:verzeichnis)?|schrifttum|referenzen|références(?:bibliographiques|citées)?"
    "|ouvragescités|refer[eê]n[cç](?:ias|es)(?:bibliográficas|citadas)?|literaturacitada"
    "|obrascitadas|bibliograf(?:[ií]a|ie|ija|i)(?:citada)?|riferimenti(?:bibliografici)?"
    "|literatuur(?:lijst)?|referenties|referenser|referencer|referanser|litteratur(?:liste)?"
    "|lähteet|kirjallisuus|literatura|piśmiennictwo|irodalom(?:jegyzék)?|kaynak(?:ça|lar)"
    "|daftarpustaka|(?:список)?(?:использованной)?литератур[аы]|література|библиография"
    "|βιβλιογραφία|参考文献|參考文獻|引用文献|文献|참고문헌"
)
_HEADING = re.compile(
    rf"(?:[ivx]{{1,4}}|[a-h])??(?:selected|select|supplementa(?:ry|l)|additional|methods?|data)?"
    rf"(?:{_REFERENCES}){{1,2}}(?:continued)?"
)
_AFTERWARDS = re.compile(
    r"(?:\W*\d+\W*|[A-Z]\W+|\W+)?(?:acknowledge?ments?|appendi(?:x|ces)|annexe?s?|anexos?|anhang"
    r"|apéndices?|supp(?:lement(?:ary|al)|orting) (?:information|materials?|data|figures?|tables?)"
    r"|(?:figure|table) (?:legends?|captions?)|figures|tables|index|(?:end)?notes|glossary"
    r"|authors?['’s]* (?:biograph|contribution|information|details|address)\w*|biograph(?:y|ies)"
    r"|about the authors?|notes on contributors?|funding|(?:conflicts? of|competing) interests?"
    r"|publisher['’]?s note|disclaimer|(?:how to )?cite this (?:article|paper)(?: as)?|abstract"
    r"|open peer review|data availability|danksagung|anmerkungen|remerciements|agradecimi?entos"
    r"|correspondence|affiliations?|pre-publication history)"
    r"(?: statement)?(?: [A-Z\d]{1,3}\b.{0,80}|\s*[:/].*|\W*)",
    re.I,
)
# What a journal prints straight after the list, with no heading.
_COLOPHON = re.compile(
    r"©|\(c\) \d|Copyright:? (?:©|\d)"
    r"|\(?(?:Manuscript r|R)eceived(?: for publication| on)?[:,]? (?:\d|[A-Z][a-z]+\.? \d)"
    r"|Submitted: |Citation: "
    r"|[\w .’'-]{5,40}(?:\(.{3,40}\),? )?(?:received (?:the|his|her|an?) |was born (?:in|on) )"
    r"|(?:Publisher['’]s [Nn]ote|Open Access This|Springer Nature remains)|(?:\* ?){5}"
    r"|(?:E-?mail(?: address)?|Corresponding author|Disclaimer/Publisher)\b"
)
_CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|tab\.|abb(?:ildung|\.)|tabelle) ?S?[\dIVX]+\b", re.I)

_SIGNS = [
    (re.compile(pattern), weight)
    for pattern, weight in (
        (
            rf"{UPPER}[^\W\d]+,? {UPPER}{{1,3}}(?:[.,:;]| \(?\d{{4}})|(?<!\w){UPPER}\. ?{UPPER}\w",
            1.0,
        ),
        (YEAR, 0.7),
        (r"\d ?[-–‐‑] ?\d+\.?(?:$|[,. ])|\d ?\(\d+\)|\d: ?\d|\b(?:pp?|S|[Vv]ol)\. ?\d", 0.6),
        (r"https?:|www\.|\b10\.\d{4}|arXiv|\b[a-z-]{4,8}/\d{7}", 0.9),
        (
            r"\b(?:Press|Journal|Proc|Proceedings|Verlag|Publish\w+|Univ\w*|Rev|Review|[Ee]ds?\."
            r"|Hrsg|Hg|In:|Conference|[Tt]hesis|Books|Zeitschrift|Revue|Revista)(?!\w)",
            0.6,
        ),
        (rf"^{UPPER}\w+, {UPPER}\w+[ .,:]|\. {UPPER}\w+(?: \w+)?: {UPPER}\w+", 0.6),
    )
]
DATED = re.compile(f"{YEAR}|{UNDATED}|https?:")
_MARKS = re.compile(rf"[.,;:(]|(?<!\w){UPPER}")
_PROSE = re.compile(
    r"\b(?:[Ww]e|our|is|are|was|were|be|been|has|have|had|that|[Tt]his|[Tt]hese|which|will|would"
    r"|should|may|also|[Hh]owever|[Hh]e|[Ss]he|his|her|they|it|It|there|such|than|received"
    r"|ist|sind|wird|werden|wurden?|dass|sich|auch|nicht|est|sont|nous|qui|que|cette|fue|são)\b"
)


def is_heading(text: str) -> bool:
    """Whether the line is the heading of a reference list, however it is numbered or spaced."""
    if len(text) > 70 or text[0].islower() or re.search(r"\w.*[\s.]\d+$|,$", text):
        return False
    return bool(_HEADING.fullmatch("".join(filter(str.isalpha, text)).lower()))


def ends_list(text: str) -> bool:
    """Whether the line begins something that follows reference lists."""
    return not text[0].islower() and bool(_AFTERWARDS.fullmatch(text) or _COLOPHON.match(text))


def could_be_reference(text: str) -> bool:
    """A lenient test, for a few lines that were handed over as they are."""
    dense = 20 * len(_MARKS.findall(text)) > len(text) > 40 * len(_PROSE.findall(text))
    return dense and (bool(DATED.search(text)) or text.count(".") + text.count(",") > 1)


def is_caption(text: str) -> bool:
    return not text[0].islower() and bool(_CAPTION.match(text))


@lru_cache(maxsize=1 << 14)
def likeness(text: str) -> float:
    """Above 0 for a line that looks like part of a reference, below for prose and tables.

    It adds up over lines, so that a list is worth the same in a narrow column as in a wide one.
    """
    text = text[:600]
    lines = max(1.0, len(text) / 150)
    signs = sum(weight for pattern, weight in _SIGNS if pattern.search(text))
    marks = min(len(_MARKS.findall(text)), len(text) / 6)
    prose = 0.7 * min(len(_PROSE.findall(text)), 3 * lines) + 0.009 * len(text)
    cells = min(max(text.count("\t") - 1, 0), 3)
    return signs + (0.05 * marks - prose) / lines - 0.1 - 0.8 * cells
