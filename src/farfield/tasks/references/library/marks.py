"""The cannot-link rules: what proves that two citations are of different works.

A mark is a kind and the values that a citation has for it. Two marks of one kind conflict unless
one holds all the other's values: "Report 51" may be "Report 51, 2020", but not "Report 52".
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from farfield.tasks.references.variables import Item

Mark = tuple[str, tuple[str, ...]]
Marks = tuple[Mark, ...]

IDENTIFIERS = ("DOI", "PMID", "PMCID", "arXiv")
# A mark of this kind also conflicts with its own absence.
KEPT_APART = "key"

_ROMAN = re.compile(r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
# A lone X, the v of a version, and an I that begins a title are seldom numerals.
_NUMERAL = re.compile(r"\d+|(?<= )(?!x\b|v \d)[ivx]+\b")
_NUMERAL_SIGN = re.compile(r"\d| [ivx]+\b")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_SPELT = {
    word: str(number)
    for number, names in enumerate(
        (
            "one first erste erster premiere primera primeira prima 一",
            "two second zweite zweiter deuxieme seconde segunda seconda 二",
            "three third dritte dritter troisieme tercera terceira terza 三",
            "four fourth vierte vierter quatrieme cuarta quarta 四",
            "five fifth funfte cinquieme quinta 五",
            *("six sixth 六", "seven seventh 七", "eight eighth 八", "nine ninth 九", "ten tenth"),
        ),
        1,
    )
    for word in names.split()
}
_PART_WORDS = "part|pt|teil|partie|parte|deel|часть|ч"
_VOLUME_WORDS = "vol|volume|band|bd|teilband|teilbd|tome|tomo|том|кн"
_EDITION_WORDS = "edition|edn|aufl|auflage|edicion|edicao|edizione|изд|издание"
_NUMBER_WORDS, _VERSION_WORDS = "no|nr|number|heft|вып", "version|v|release"
_CUES = frozenset(
    f"{_PART_WORDS}|{_VOLUME_WORDS}|{_EDITION_WORDS}|ed|{_NUMBER_WORDS}|{_VERSION_WORDS}".split("|")
)
_TOKEN = re.compile(r"\d+|[^\W\d]+")
_NAMED_PART = re.compile(rf"\b(?:{_PART_WORDS}|{_VOLUME_WORDS}) (\w+)")
_PRINTED_PART = re.compile(rf" (?:{_PART_WORDS}) (\w+)")
_PRINTED_VOLUME = re.compile(rf" (?:{_VOLUME_WORDS}) (\w+)")
# After the authors of a book, "t." is no initial, and the number may come first: "2. Bd."
_BOOKS_VOLUME = re.compile(
    r" [tт] (\d\d?|[ivx]+)\b| (\d\d?) (?:band|bd)\b(?! \d\d?\b)"
    r"| (?:vol|volume) (?:the )?([^\W\d]+)"
)
_PRINTED_NUMBER = re.compile(rf" (?:{_NUMBER_WORDS}) (\d+)")
_PRINTED_EDITION = re.compile(
    rf" (\w+) (?:(?:(?:st|nd|rd|th|e|a) )?(?:{_EDITION_WORDS})|(?:st|nd|rd|th|e|a) ed)\b"
)
_VERSION = re.compile(rf" (?:{_VERSION_WORDS}) (\d\d?(?: \d\d?){{0,2}})\b")
_ARXIV = re.compile(r"(?:arxiv\.org/(?:abs|pdf)/|10\.48550/arxiv\.)(.+?)(?:v\d+)?(?:\.pdf)?/?$")
# These have one address at their publisher's and others in repositories.
_HELD_IN_MANY_PLACES = ("paper-conference", "chapter", "thesis")


def marks_of(item: Item, title: str, volume: str, text: str, year: int) -> Marks:
    """Return the marks of an item, given the words of its title, its volume and all its text."""
    custom, contained = item.get("custom") or {}, "container-title" in item
    # Most texts have none of the words that the patterns look for.
    cued = not _CUES.isdisjoint(text.split())

    def printed(pattern: re.Pattern[str]) -> list[str]:
        return pattern.findall(text) if cued else []

    def given(variable: str) -> list[str]:
        return _TOKEN.findall(str(item[variable]).lower()) if item.get(variable) else []

    marks = {kind: [value] for kind, value in _identifiers(item).items() if value}
    placed = marks or (contained and ("volume" in item or "page" in item))
    if item.get("URL") and not placed and item["type"] not in _HELD_IN_MANY_PLACES:
        marks["URL"] = [_address(str(item["URL"]))]
    if cued or _NUMERAL_SIGN.search(title):
        named = _parts(_NAMED_PART.findall(title))
        marks["numbers in the title"] = _numbers(_NUMERAL.findall(title)) + named
    if parts := printed(_PRINTED_PART) or given("part"):
        marks["part"] = _parts(parts)
    # A number that the parser only guesses to be the volume proves nothing.
    guessed = "volume" in (custom.get("doubtful") or ()) or not (volume or contained)
    volumes = _numbers(printed(_PRINTED_VOLUME) if guessed else volume.split())
    if title and not (volumes or contained):
        found = _BOOKS_VOLUME.findall(title + text.partition(title)[2])
        volumes = _parts(list(map("".join, found)))
    # Many journals number their volumes by the year too, and parsers take a year for a volume.
    marks["volume"] = [number for number in volumes if number != str(year)]
    if edition := given("edition") or printed(_PRINTED_EDITION):
        marks["edition"] = _numbers(edition)
    if not contained:
        marks["version"] = [" ".join(given("version"))] if "version" in item else printed(_VERSION)
        if item.get("archive") != "arXiv":
            digits = [word for word in given("number") if word.isdecimal()]
            marks["number"] = _numbers(digits or printed(_PRINTED_NUMBER))
    marks["jurisdiction"] = given("jurisdiction")
    if custom.get("cross-referenced"):
        marks[KEPT_APART] = [str(item.get("id"))]
    return _shared(tuple([(kind, tuple(sorted({*each}))) for kind, each in marks.items() if each]))


def conflict(ones: Iterable[Mark], others: Iterable[Mark]) -> bool:
    """Whether a citation with these marks cannot be of the same work as one with those."""
    if any(kind == KEPT_APART for kind, _ in ones) != any(kind == KEPT_APART for kind, _ in others):
        return True
    return any(
        kind == other_kind and not ({*values} <= {*other} or {*other} <= {*values})
        for kind, values in ones
        for other_kind, other in others
    )


@lru_cache(maxsize=10_000)
def _shared(marks: Marks) -> Marks:
    """Return an equal tuple that is in memory already: most citations have only a volume."""
    return marks


def _identifiers(item: Item) -> dict[str, str]:
    if item.keys().isdisjoint(("DOI", "URL", "PMID", "PMCID", "archive")):
        return {}
    doi, url = (str(item.get(name) or "").strip().lower() for name in ("DOI", "URL"))
    arxiv = str(item.get("number") or "") if item.get("archive") == "arXiv" else ""
    if "arxiv" in doi + url and (linked := _ARXIV.search(doi) or _ARXIV.search(url)):
        arxiv = arxiv or linked[1]
    if not doi and "doi.org/" in url:
        doi = url
    doi = "" if "10.48550/" in doi or "10." not in doi else doi[doi.index("10.") :]
    return {
        # A hyphen at the end of a line may have been added or lost.
        "DOI": doi and re.sub(r"[-\s\\]", "", doi).rstrip("./"),
        "PMID": str(item.get("PMID") or "").strip(),
        "PMCID": str(item.get("PMCID") or "").strip().upper().removeprefix("PMC"),
        "arXiv": arxiv and re.sub(r"v\d+$|\.[a-z-]+(?=/)", "", arxiv.lower()),
    }


def _address(url: str) -> str:
    bare = re.sub(r"^\w+://|[-\s]|[?&]utm_.*", "", url.lower()).removeprefix("www.")
    return bare.removesuffix("/index.html").rstrip("./")


def _parts(words: list[str]) -> list[str]:
    return _numbers(words) + [word for word in words if len(word) == 1 and word in "abcdef"]


def _numbers(words: list[str]) -> list[str]:
    """Return those of the words that are numbers, in digits."""
    numbers = []
    for word in words:
        if word.isdecimal():
            numbers.append(word.lstrip("0") or "0")
        elif word in _SPELT:
            numbers.append(_SPELT[word])
        elif len(word) < 9 and word != "c" and _ROMAN.fullmatch(word):
            digits = pairwise([*map(_ROMAN_DIGITS.__getitem__, word), 0])
            numbers.append(str(sum(-this if this < after else this for this, after in digits)))
    return numbers
