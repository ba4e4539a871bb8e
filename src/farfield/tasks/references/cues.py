"""Where a field's own text begins and ends, among the punctuation and cue words around it.

The model labels a field together with its cues, so that one field is followed directly by the
next and the chain can learn their order. `trimmed` takes the cues off again.
"""

import re
from copy import copy
from functools import lru_cache

from farfield.core.document import Change, Document, Span
from farfield.tagger.tagger import FINISHERS

NAMES = ("author", "editor", "translator")

_IN = "in|dans|en(?=:)|em(?=:)"
_BY = "by|von|v(?=\\.)|par|por|de|di"
_EDITOR = (
    "eds?|editors?|edited|edd|hrsgg?|hgg?|hrg|herausgeber|herausgegeben|bearb|éds?|dirs?|coords?"
    "|comps?|orgs?|red|editores|éditeurs?|édité|editado|sous la dir(?:ection)?|a c(?:ura|\\.) di"
)
_TRANSLATOR = (
    "trans|transl|translated|translators?|tr|trad|traduit|traducido|traduction|übers|übersetzt"
)
_VOLUME = "vols?|volumen?|bd|band|jg|jhg|jahrg|jahrgang|tom[eo]|año"
_ISSUE = "nos?|nr|n ?[°º]|n\\.[°ºo]|n[uú]m|number|num[ée]ro|número|nummer|issue|iss|heft|fasc"
_PAGES = "pp?|pages?|p[aá]gs?|pagg|seiten?|ss?(?![\\d-])|blz"
_EDITION = "ed|edn|edition|éd|édition|edición|aufl|auflage|ausg|ausgabe"
_ONLINE = (
    "retrieved|available|online|from|at|url|verfügbar|abrufbar|abgerufen|unter|von|disponible"
    "|disponível|sur|en|em|ligne|à|recuperado|retirado|de"
)
# What may stand before a field and after it. A bare "Ed" before a name is a given name.
_CUES = {
    "editor": (
        f"{_IN}|en(?= )|(?!(?-i:Ed|Red) (?!by))(?:{_EDITOR})(?:\\.? (?:{_BY})\\b)?",
        f"{_EDITOR}",
    ),
    "translator": (f"(?:{_TRANSLATOR})(?:\\.? (?:{_BY})\\b)?", _TRANSLATOR),
    "journal": ("in(?=\\s*:)|(?-i:in)|dans", ""),
    "booktitle": (f"{_IN}|(?-i:en)", ""),
    "volume": (f"{_VOLUME}|{_ISSUE}|[vt](?=\\.\\s*\\d| \\d)|제", f"{_VOLUME}|권"),
    "issue": (f"{_ISSUE}|[nh](?=[.\\s])|제", "heft|호"),
    "pages": (_PAGES, "pp?|pages|s|seiten"),
    "edition": ("", _EDITION),
    "doi": ("doi(?!\\s*\\.\\s*org)", ""),
    "url": (f"(?:{_ONLINE})(?![.-]\\w)", ""),
    "isbn": ("is[bs]n(?:-1[03])?", ""),
}
_SIGNS = " \t\r\xa0.,;:()[]{}<>\"'“”„‟‘’‚«»‹›-‐‑–—/=*|，。：；（）"
_SIGN = f"[{re.escape(_SIGNS)}]"
_PAIRS = {"(": ")", "[": "]", "“": "”", "„": "“", "«": "»", "»": "«", "‘": "’", '"': '"'}
_LETTER = r"[^\W\d_]"


def _any_of(words: str) -> str:
    return f"(?<!{_LETTER})(?:{words})(?!{_LETTER})" if words else "(?!)"


LEADING = {label: _any_of(before) for label, (before, _) in _CUES.items()}
TRAILING = {label: _any_of(after) for label, (_, after) in _CUES.items()}
_HEADS = {
    label: re.compile(f"(?:{_SIGN}*+{cue}){{1,4}}", re.I)
    for label, cue in LEADING.items()
    if _CUES[label][0]
}
_TAILS = {
    label: re.compile(f"{cue}\\Z", re.I) for label, cue in TRAILING.items() if _CUES[label][1]
}
_DITTO = re.compile(r"[-‐‑–—―_]{2,}|[—–―]")
_ENCLOSING = re.compile('[][()“”„«»‘"]')
# "Smith, J." and "J. A." end in an initial's own stop; in "Smith J." it ends the field.
_LAST_INITIAL = re.compile(rf"(?:[.,]\s*-?{_LETTER}|\b(?:al|Jr|Sr|u\. ?a))\Z")
_LAST_ABBREVIATION = re.compile(rf"\.(?:\s*{_LETTER}{{2,7}}|.* {_LETTER}{{2,4}})\Z")


# Years, volumes, journals and places recur, within a list and from one to the next.
@lru_cache(4096)
def core(label: str, text: str) -> tuple[int, int]:
    """The start and end of the field itself within `text`. They are equal if it holds none."""
    end = len(text.rstrip(_SIGNS))
    start = 0 if text[:1].isalnum() else len(text) - len(text.lstrip(_SIGNS))
    if label in NAMES and start and (ditto := _DITTO.search(text, 0, start)):
        start, end = ditto.start(), max(end, ditto.end())
    if label in _HEADS and (head := _HEADS[label].match(text, start, end)):
        start = len(text) - len(text[head.end() :].lstrip(_SIGNS))
    if label in _TAILS and (tail := _TAILS[label].search(text, max(start + 1, end - 24), end)):
        end = len(text[: tail.start()].rstrip(_SIGNS))
    if start >= end:
        return 0, 0
    after = text[end : end + 1]
    if (after == "." and _abbreviates(label, text, start, end)) or (after, label) == ("/", "url"):
        end += 1
    return _balanced(text, start, end) if _ENCLOSING.search(text, start, end) else (start, end)


def _abbreviates(label: str, text: str, start: int, end: int) -> bool:
    """Whether the full stop at `end` belongs to the word before it."""
    if label in NAMES:
        pattern = _LAST_INITIAL
    elif label in ("journal", "location", "publisher", "institution", "series"):
        pattern = _LAST_ABBREVIATION if label == "journal" else _LAST_INITIAL
    else:
        return False
    followed = text[end + 1 : end + 2] in (",", ";", ":")
    return followed or bool(pattern.search(text, max(start, end - 20), end))


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """Take back the brackets and quotation marks whose partners are inside."""
    for opener, closer in _PAIRS.items():
        opened, closed = text.count(opener, start, end), text.count(closer, start, end)
        if opener == closer and opened % 2:
            inner = text.index(opener, start, end)
            opened, closed = (1, 0) if text[inner - 1].isspace() else (0, 1)
        if opened > closed and (found := text.find(closer, end, end + 2)) >= 0:
            end = found + 1
        elif closed > opened and start and text[start - 1] == opener:
            start -= 1
    return start, end


def cores(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Each span without its cues. One that holds nothing else is dropped."""
    found = []
    for span in spans:
        text = span.text
        start, end = core(span.label, text)
        if end - start == len(text) or "/" in span.label:
            found.append(span)
        elif end:
            first = span.start
            found.append(
                Span(first + start, first + end, span.label, text[start:end], span.confidence)
            )
    return tuple(found)


@FINISHERS("reference-cores@1")
def trimmed(document: Document) -> Document:
    """The document with punctuation and cue words outside its spans."""
    changes = []
    for change in document.changes:
        before, after = cores(change.before), cores(change.after)
        if before != after:
            evidence = cores(change.evidence)
            changes.append(Change(before, after, change.rule, change.reason, evidence))
    # The spans only shrank, so they need no second check.
    result = copy(document)
    vars(result).update(spans=cores(document.spans), changes=tuple(changes))
    return result
