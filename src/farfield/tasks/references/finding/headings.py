"""What a short line may announce. These are features: the model decides what they are worth."""

import re

_LIST = (
    "references?(?:cited|list|andnotes|andlinks|andfurtherreading|andrecommendedreading)?"
    "|notesandreferences|listof(?:references|workscited)|bibliograph(?:y|ies?|icalreferences)"
    "|(?:literature|works|sources)(?:cited|consulted)|cited(?:literature|references|works)"
    "|literature|furtherreading|(?:primary|secondary)(?:sources|literature)"
    "|(?:zitierte|verwendete|weiterführende|ausgewählte|primär|sekundär|quellenund)?literatur"
    "(?:verzeichnis|liste|angaben|hinweise|nachweis|undquellen|undquellenverzeichnis)?"
    "|quellen(?:verzeichnis)?|schrifttum|referenzen|références(?:bibliographiques|citées)?"
    "|ouvragescités|refer[eê]n[cç](?:ias|es)(?:bibliográficas|citadas)?|literaturacitada"
    "|obras(?:citadas|consultadas)|bibliograf(?:[ií]a|ie|ija|i)(?:citada)?|operecitate"
    "|riferimenti(?:bibliografici)?|literatuur(?:lijst)?|referenties|referenser|referencer"
    "|referanser|litteratur(?:liste)?|lähteet|kirjallisuus|literatura|piśmiennictwo"
    "|irodalom(?:jegyzék)?|kaynak(?:ça|lar)|daftarpustaka|література|βιβλιογραφία"
    "|(?:список)?(?:использ\\w{5,7})?(?:литератур[аы]|источник(?:и|ов)и?)"
    "|библиограф(?:ия|ическийсписок)|(?:主要|引用)?[参參]考文[献獻](?:一覧)?|引用文献|文献|참고문헌"
)
# Matched against a line's letters alone, so that any numbering and spacing will do.
_WHOLE = {
    "list": rf"(?:select(?:ed)?|supplementa(?:ry|l)|additional|methods?|data)?(?:{_LIST}){{1,2}}"
    "(?:continued)?",
    "notes": r"(?:end|foot)?notes(?:tochapter|andcomments)?|note|anmerkungen|(?:end|fuß|fuss)noten"
    "|notas|noten|примечания|сноски|注释|注釋|脚注|注|註",
    "index": r"\w{0,10}(?:index|register)(?:of\w{4,10}|desnoms|nominum|rerum)?|[ií]ndice\w{0,14}"
    r"|(?:tableof)?contents|listof(?:figures|tables)|inhalt|\w{5,11}verzeichnis|sommaire|sumário"
    r"|tabledes\w{7,8}|listadefiguras|\w{0,10}указатель\w{0,5}|содержание|оглавление|\w{0,2}索引|目[录次]",
}
_WHOLE_LINE = re.compile(
    "(?:[ivx]{1,4}|[a-h]|chapter|kapitel)??(?:"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _WHOLE.items())
    + ")"
)
_OPENINGS = {
    "after": r"(?i:(?:\W{0,3}\d+\W{0,3}|[A-Z]\W{1,3}|\W{1,4})?(?:acknowledge?ments?|appendi(?:x|ce)"
    r"|annexe?s?\b|anexos?|anhang|ap[éê]ndices?|allegati|supp(?:lement(?:ary|al)|orting) \w+"
    r"|(?:figure|table) (?:legends?|captions?)|figures|tables|glossary|funding|abstract|summary"
    r"|authors?['’s]* (?:biograph|contribution|information|details|address)|biograph(?:y|ies)"
    r"|about the authors?|notes on contributors?|(?:conflicts? of|competing) interests?"
    r"|open peer review|data availability|danksagung|remerciements|agradecimi?entos"
    r"|ringraziamenti|zusammenfassung|résumé|resum(?:en|o)|zur person|über d\w\w autor|impressum"
    r"|eidesstattliche|correspondence|affiliations?|pre-publication history|приложени[ея]"
    r"|сведения об|附 ?录|致 ?谢|作者简介|付録|謝辞))",
    "colophon": r"©|\(c\) \d|Copyright\b|\(?(?:Manuscript r|R)eceived\b"
    r"|(?:Submitted|Accepted|Published|Eingereicht)\b"
    r"|Citation: |How to [Cc]ite|Cite this|Publisher['’]s [Nn]ote|Open Access|Disclaimer"
    r"|E-?mail|Corresponding author|(?:Dr|Prof)\. |Empfohlene Zit|收稿日期"
    r"|[\w .,’'()-]{5,70} (?:received (?:the|his|her|an?) |was born |is an? \w+ |geb\. )",
    "caption": r"(?i:(?:fig(?:ur[ae]|\.)|tab(?:le|leau|la|ell?[ae]|\.)|abb(?:ildung|\.)|таблица"
    r"|рис(?:унок|\.)|[表图図]) ?(?:S?[\dIVX]+\b|:))",
    "source": r"(?:Sources?|Notes?|Quellen?|Fuente|Fonte|Источник|资料来源|出典) ?[:：]",
}
_OPENING = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _OPENINGS.items()))
_LIST_WORD = re.compile(
    r"l[ie]t+[eé]ratur|bibliogra|r[eé]f[eé]ren[cz]|sources|quellen|reading|lesen|citations|fuentes"
    r"|fonti|литератур|источник|文献|参考"
)
_SERIES_WORD = re.compile(
    r"publi[ck]a[tcz]i|erschienen|reihe|\bseries\b|(?:working|discussion) papers|schriften"
    r"|collection|titles|issues|berichte|veröffentlich|публикаци"
)
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_LONGEST = 70
LIST_KINDS = ("list", "list-word")


def _is_short(text: str) -> bool:
    return len(text) <= _LONGEST and not (text[-1].isdigit() or text[-1] == ",")


def whole_line_kind(text: str) -> str:
    """list, notes, index, or ""."""
    match = _is_short(text) and _WHOLE_LINE.fullmatch(_NOT_LETTERS.sub("", text).lower())
    return str(match.lastgroup) if match else ""


def heading_kind(text: str) -> str:
    """list, notes, index, after, colophon, caption, source, list-word, series, or ""."""
    if text[0].islower():
        return ""
    if kind := whole_line_kind(text):
        return kind
    if (match := _OPENING.match(text)) and (match.lastgroup != "after" or len(text) <= _LONGEST):
        return str(match.lastgroup)
    if len(text) < 45 and _is_short(text) and _LIST_WORD.search(text.lower()):
        return "list-word"
    short = len(text) <= _LONGEST + 20 and not text[-1].isdigit() and text[-1] != "."
    return "series" if short and "," not in text and _SERIES_WORD.search(text.lower()) else ""
