"""Where a field's own text begins and ends, among the punctuation and cue words around it.

The model labels a field together with its cues, so that one field is followed directly by the
next and the chain can learn their order. `trimmed` takes the cues off again.
"""

import re
from collections.abc import Mapping
from copy import copy
from functools import cache, lru_cache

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
_AND = "\\.? (?:&|and|und|u\\.|et) "
# The editors are the translators too.
BOTH = f"(?:{_EDITOR}){_AND}(?:{_TRANSLATOR})|(?:{_TRANSLATOR}){_AND}(?:{_EDITOR})"
_VOLUME = "vols?|volumen?|bd|band|jg|jhg|jahrg|jahrgang|tom[eo]|año"
_ISSUE = "nos?|nr|n ?[°º]|n\\.[°ºo]|n[uú]m|number|num[ée]ro|número|nummer|issue|iss|heft|fasc|№|第"
# A capital that touches a number is part of it, as in P01999 and 1550S, but for an index's P512.
_PAGES = (
    "(?:article|art\\.?|paper) (?:no|number|id)|article|art|pages?|p[aá]gs?|pagg|p[aá]ginas?"
    "|(?!(?-i:P)(?:0|\\d{5}|\\d+[-–]))pp?|seiten?|ss?(?![\\d-])|blz|стр|[сc](?=\\. ?\\d)|第"
)
_ONLINE = (
    "retrieved|available|online|from|at|url|verfügbar|abrufbar|abgerufen|unter|von|disponible"
    "|disponível|disponibile|sur|su|en|em|ligne|à|recuperado|retirado|de|adresse|adresa"
    "|режим доступа"
)
_PRESENTED = (
    "(?:(?:paper|poster|talk|work) )?(?:to be )?(?:presented|read|given) (?:at|to|in|during)"
    "(?: the)?|(?:to appear|appeared|accepted|published) (?:at|in|to)|submitted to"
)
# What may stand before a field and after it. A bare "Ed" before a name is a given name.
_WORDS = {
    "editor": (
        "editado por|organizado por|sous la direction de|dirigé par|unter Mitarbeit von"
        "|(?:под )?(?:(?:общ|науч|отв|гл)\\. ?)?ред(?:акцией)?|сост|在"
        f"|{_IN}|en(?= )|(?!(?-i:Ed|Red) (?!by|and|&))(?:{BOTH}|{_EDITOR})(?:\\.? (?:{_BY})\\b)?",
        f"{BOTH}|{_EDITOR}|organizadore?s?|coordinadore?s?|a cura|ред|сост"
        "|主编|编著|編著|編集|監修|[编編]",
    ),
    "translator": (
        "trad(?:uit|uction|\\.) d(?:e l['’]|u )\\w+ par|translated from the \\w+(?: by)?"
        "|aus dem \\w+en (?:übersetzt )?von|tradução(?: de)?|traduzido por|traduzione di"
        "|пер(?:евод)?(?:\\. с [а-я]{2,6})?"
        f"|(?:{_TRANSLATOR})(?:\\.? (?:{_BY})\\b)?",
        f"{_TRANSLATOR}|пер|[監共]?[译訳]",
    ),
    "author": ("", "共?著"),
    "journal": (f"{_PRESENTED}|(?:in|en|em)(?=\\s*:|$)|(?-i:in)|dans", ""),
    "series": ("(?-i:of)", ""),
    "booktitle": (f"{_PRESENTED}|{_IN}|(?-i:en|of)|(?:en|em)$|в кн|в сб|见(?=[:：])", "所収"),
    "volume": (
        f"{_VOLUME}|{_ISSUE}|[nvt](?=\\.\\s*\\d| \\d)|v(?=\\d)|том|т(?=\\. ?\\d)|ann?o|제",
        f"{_VOLUME}|[卷巻권]",
    ),
    "issue": (f"{_ISSUE}|[nh](?=[.\\s])|вып(?:уск)?|numero|제", "heft|[期号號호]"),
    "pages": (_PAGES, "pp?|pages|(?<!\\d)s|seiten|[сf]|стр|p[aá]gs?|[页頁]|ページ"),
    "edition": (
        "第",
        "ed|edn|edition|éd|édition|edición|edição|edizione|aufl|auflage|ausg|ausgabe|изд|版",
    ),
    "doi": ("doi(?!\\s*\\.\\s*org)", ""),
    "url": (f"(?:{_ONLINE})(?![.-]\\w)", ""),
    "isbn": ("is[bs]n(?:-1[03])?", ""),
}
_SIGNS = (
    " \t\r\xa0.,;:()[]{}<>\"'“”„‟‘’‚«»‹›-‐‑–—/=*|"
    "，。：；（）、．［］【】「」『』《》〈〉／・·•\u3000"
)
_PAIRS = dict(zip('([“„«»‘"（「『《〈【', ')]”“»«’"）」』》〉】', strict=True))
_LETTER = r"[^\W\d_]"
# A wide range of characters is very slow to compile where case is ignored.
_SPACED_LETTER = r"(?-i:[^\W\d_\u3040-\u9fff])"
_DITTO = re.compile(r"[-‐‑–—―_]{2,}|[—–―]")
# "Smith, J." and "J. A." end in an initial's own stop; in "Smith J." it ends the field.
_LAST_INITIAL = rf"(?:[.,]\s*-?{_LETTER}|\b(?:al|Jr|Sr|u\. ?a))\Z"
_ABBREVIATED = {
    "journal": rf"\.(?:\s*(?:{_LETTER}{{2,9}}|J)|.* {_LETTER}{{2,7}})\Z",
    **dict.fromkeys((*NAMES, "location", "publisher", "institution", "series"), _LAST_INITIAL),
}


class Cues:
    """The words that may stand before and after each field, and the signs that may surround any.

    `letter` is the pattern of a character that must not touch a cue word. `abbreviated` has, for
    some fields, the pattern of an ending that owns the full stop after it.
    """

    def __init__(
        self,
        words: Mapping[str, tuple[str, str]],
        signs: str,
        pairs: Mapping[str, str],
        letter: str,
        abbreviated: Mapping[str, str],
    ) -> None:
        def any_of(cues: str) -> str:
            return f"(?<!{letter})(?:{cues})(?!{letter})" if cues else "(?!)"

        self.leading = {label: any_of(before) for label, (before, _) in words.items()}
        self.trailing = {label: any_of(after) for label, (_, after) in words.items()}
        self._signs, self._pairs = signs, pairs
        self._abbreviated = {label: re.compile(ending) for label, ending in abbreviated.items()}
        marks = "".join([*pairs, *pairs.values()]).replace("’", "")  # mostly an apostrophe
        self._enclosing = re.compile(f"[{re.escape(marks)}]")
        self._heads = {
            label: f"(?i)(?:[{re.escape(signs)}]*+{cue}){{1,4}}"
            for label, cue in self.leading.items()
            if words[label][0]
        }
        self._tails = {
            label: f"(?i){cue}\\Z" for label, cue in self.trailing.items() if words[label][1]
        }
        # Years, volumes, journals and places recur, within a list and from one to the next.
        self.core = lru_cache(4096)(self._core)

    def _core(self, label: str, text: str) -> tuple[int, int]:
        """The start and end of the field itself within `text`. They are equal if it holds none."""
        signs = self._signs
        end = len(text.rstrip(signs))
        start = 0 if text[:1].isalnum() else len(text) - len(text.lstrip(signs))
        if label in NAMES and start and (ditto := _DITTO.search(text, 0, start)):
            start, end = ditto.start(), max(end, ditto.end())
        if label in self._heads and (
            head := _fit(self._heads[label], text).match(text, start, end)
        ):
            start = len(text) - len(text[head.end() :].lstrip(signs))
        if label in self._tails and (
            tail := _fit(self._tails[label], text).search(text, max(start + 1, end - 24), end)
        ):
            end = len(text[: tail.start()].rstrip(signs))
        if start >= end:
            return 0, 0
        after = text[end : end + 1]
        if after == "." and label in self._abbreviated:
            followed = text[end + 1 : end + 2] in (",", ";", ":")
            end += followed or bool(
                self._abbreviated[label].search(text, max(start, end - 30), end)
            )
        elif after == "/" and label == "url":
            end += 1
        enclosed = self._enclosing.search(text, start, end)
        return self._balanced(text, start, end) if enclosed else (start, end)

    def _balanced(self, text: str, start: int, end: int) -> tuple[int, int]:
        """Take back the brackets and quotation marks whose partners are inside."""
        for opener, closer in self._pairs.items():
            opened, closed = text.count(opener, start, end), text.count(closer, start, end)
            if opener == closer and opened % 2:
                inner = text.index(opener, start, end)
                opened, closed = (1, 0) if text[inner - 1].isspace() else (0, 1)
            if opened > closed and (found := text.find(closer, end, end + 2)) >= 0:
                end = found + 1
            elif closed > opened and start and text[start - 1] == opener:
                start -= 1
        return start, end

    def cores(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        """Each span without its cues. One that holds nothing else is dropped."""
        found = []
        for span in spans:
            text = span.text
            start, end = self.core(span.label, text)
            if end - start == len(text) or "/" in span.label:
                found.append(span)
            elif end:
                first = span.start
                found.append(
                    Span(first + start, first + end, span.label, text[start:end], span.confidence)
                )
        return tuple(found)

    def trimmed(self, document: Document) -> Document:
        """The document with punctuation and cue words outside its spans."""
        changes = []
        for change in document.changes:
            before, after = self.cores(change.before), self.cores(change.after)
            if before != after:
                evidence = self.cores(change.evidence)
                changes.append(Change(before, after, change.rule, change.reason, evidence))
        # The spans only shrank, so they need no second check.
        result = copy(document)
        vars(result).update(spans=self.cores(document.spans), changes=tuple(changes))
        return result


def _fit(pattern: str, text: str) -> re.Pattern[str]:
    """The pattern for this text. Without ideographs, it compiles several times as fast."""
    return _compiled(pattern, text.isascii() or max(text) < "\u3040")


@cache
def _compiled(pattern: str, is_alphabetic: bool) -> re.Pattern[str]:
    return re.compile(pattern.replace(_SPACED_LETTER, _LETTER) if is_alphabetic else pattern)


CUES = Cues(_WORDS, _SIGNS, _PAIRS, _SPACED_LETTER, _ABBREVIATED)
FINISHERS.add("reference-cores@3", CUES.trimmed)
