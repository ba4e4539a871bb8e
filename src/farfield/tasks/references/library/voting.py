"""The citations of one work as one item: each variable by vote, then in its fullest form.

A citation's vote weighs what the parser's confidence does. One that prints a value and reads it as
something else votes against it, which is how most citations mend the parsing of a few. An entry
of the user's library is never overruled by a parsed citation.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum
from typing import Any

from farfield.tasks.references import variables as get
from farfield.tasks.references.library.features import unabbreviated
from farfield.tasks.references.library.profiles import letters, words
from farfield.tasks.references.variables import Item, Name

# A report or a preprint may be joined with the published work, whose imprint it must not spoil.
_UNPUBLISHED = ("report", "article", "manuscript", "thesis")
_SHARE_PUBLISHED = 1 / 4
_TELLING = {"title", "author", "container-title"}
_OF_ANY_VERSION = ("title", "author", "DOI", "URL", "PMID", "PMCID", "abstract", "keyword")
# These say where a citation stands in its list, and come with the printed string that is shown.
_OF_THE_CITATION = ("id", "citation-number", "citation-label", "custom")
# The share of the citations that must give a variable. A note is often one writer's remark, a
# book's page the one that one writer means, and what hardly anyone gives a parser's error.
_QUORUM, _QUORUM_OF_REMARKS = 0.1, 0.5
_REMARKS = ("note", "status", "accessed")
_NOT_OF_WHOLE_WORKS, _WHOLE_WORKS = ("page", "container-title"), ("book", "thesis")
_KNOWN_BY_SHAPE = ("DOI", "URL", "PMID", "PMCID", "ISBN", "ISSN", "issued", "page")
# A form with more in it wins if it has this share of the shorter one's votes. One that only spells
# out the shorter one, which is seldom an error, also wins with this many votes.
_SHARE_FULLER, _VOTES_SPELT_OUT = 0.25, 1.5
_MOST_CANDIDATES = 8
_ORDER = ("type", *get.ROLES, "title", "container-title", *get.DATES, *get.VARIABLES)
_ENCODER = json.JSONEncoder(sort_keys=True, default=str, ensure_ascii=False)
_BETWEEN_KEYWORDS = re.compile(r"\s*[,;]\s*")
# Databases export "LINDQVIST M", which is read as a name in one piece.
_INITIALS = re.compile(r" (?:[A-Z]\.?){1,3}$")
_SUBTITLE = re.compile(r"[:.?!] | [-–—] |：")


@dataclass
class _Voter:
    item: Item

    def __post_init__(self) -> None:
        self.custom: Item = self.item.get("custom") or {}
        self.is_entry = "key" in self.custom

    @cached_property
    def text(self) -> str:
        return "" if self.is_entry else f" {words(str(self.custom.get('source', '')))} "

    def weight(self, variable: str) -> float:
        confidence = self.custom.get("confidence")
        if self.is_entry or not isinstance(confidence, float):
            return 1.0
        return (1 + confidence) / (4 if variable in self.custom.get("doubtful", ()) else 2)


@dataclass
class _Candidate:
    """Values that differ only in case, accents and punctuation."""

    key: str
    votes: float = 0.0
    values: list[Any] = field(default_factory=list)


def voted(items: Sequence[Item]) -> tuple[dict[str, Any], Item]:
    """Return the work's variables, and the citation that is most like them. Order is no matter."""
    voters = [_Voter(item) for item in items]
    of_version = _of_one_version(voters)
    work: dict[str, Any] = {}
    for variable in sorted({name for item in items for name in item}, key=_place):
        if variable not in _OF_THE_CITATION:
            among = voters if variable in _OF_ANY_VERSION else of_version
            if (value := _value(variable, among, work.get("type"))) is not None:
                work[variable] = value
    if "number" not in work and (preprint := max(map(get.arxiv_id, items))):
        work |= {"archive": "arXiv", "number": preprint}

    def likeness(voter: _Voter) -> tuple[int, float, str, str]:
        same = sum(voter.item.get(variable) == value for variable, value in work.items())
        return same, voter.weight(""), str(voter.custom.get("source")), str(voter.item.get("id"))

    return work, max(of_version, key=likeness).item


def _place(variable: str) -> tuple[int, str]:
    return _ORDER.index(variable) if variable in _ORDER else len(_ORDER), variable


def _of_one_version(voters: list[_Voter]) -> list[_Voter]:
    def is_published(voter: _Voter) -> bool:
        return voter.item["type"] not in _UNPUBLISHED

    # A bare DOI or link does not say what kind of work it leads to.
    telling = [voter for voter in voters if voter.item.keys() & _TELLING] or voters
    deciding = [voter for voter in voters if voter.is_entry] or telling
    published = sum(map(is_published, deciding)) >= _SHARE_PUBLISHED * len(deciding)
    return [voter for voter in voters if is_published(voter) == published]


def _value(variable: str, voters: list[_Voter], kind: str | None) -> Any:
    having = [voter for voter in voters if voter.item.get(variable) not in (None, "", [], {})]
    if entries := [voter for voter in having if voter.is_entry]:
        voters = having = entries
    if variable == "keyword" and having:
        return _all_keywords([voter.item[variable] for voter in having])
    if variable == "type":
        voters = having = [v for v in having if _says_its_type(v.item)] or having
    elif variable == "DOI":
        having = [v for v in having if str(v.item[variable]).startswith("10.")] or having
    quorum = 0.0 if variable in _KNOWN_BY_SHAPE else _QUORUM
    if variable in _REMARKS or (variable in _NOT_OF_WHOLE_WORKS and kind in _WHOLE_WORKS):
        quorum = _QUORUM_OF_REMARKS
    if not having or len(having) < quorum * len(voters):
        return None
    first = having[0].item[variable]
    if len(having) == len(voters) and all(voter.item[variable] == first for voter in having):
        return first
    keyed = [(_key(variable, voter.item), voter) for voter in having]
    candidates = _candidates([(key, v.item[variable], v.weight(variable)) for key, v in keyed])
    fuller = _FULLER.get(variable, lambda short, long: False)
    if isinstance(first, str) and variable != "type":
        silent = [voter for voter in voters if not voter.item.get(variable)]
        readings = [*keyed, *(("", voter) for voter in silent)]
        credible = [each for each in candidates if each.votes >= _against(each, readings, variable)]
        if credible or len(having) <= len(silent):
            candidates = credible
    if not candidates:
        return None
    winner = _fullest(candidates, fuller)
    if variable in get.ROLES:
        return _people(winner.values, [name for v in having for name in v.item[variable]])
    return _best_written(winner.values)


def _says_its_type(item: Item) -> bool:
    return item["type"] != "document" and bool(item.keys() & _TELLING)


def _all_keywords(lists: list[Any]) -> Any:
    """Return the longest list, and after it the keywords that only others have."""
    ranked = sorted(lists, key=lambda each: (-len(str(each)), str(each)))
    if not all(isinstance(each, str) for each in ranked):
        return ranked[0]
    own = {word.casefold() for word in _BETWEEN_KEYWORDS.split(ranked[0])}
    every = {word.casefold(): word for each in ranked for word in _BETWEEN_KEYWORDS.split(each)}
    between = "; " if ";" in ranked[0] else ", "
    return between.join([ranked[0], *(word for key, word in every.items() if key not in own)])


def _against(candidate: _Candidate, readings: list[tuple[str, _Voter]], variable: str) -> float:
    """The votes of those who print the value, and give the variable nothing or only part of it."""
    others = [voter for key, voter in readings if key != candidate.key and key in candidate.key]
    printed = f" {words(candidate.values[0])} " if others else ""
    return fsum(voter.weight(variable) for voter in others if printed in voter.text)


def _key(variable: str, item: Item) -> str:
    value = item[variable]
    if variable in get.ROLES:
        return " ".join([name for name in map(_surname, value) if name not in ("others", "etal")])
    if variable in get.DATES:
        return get.iso_date(item, variable)
    if variable == "page":
        return "-".join(filter(None, get.page_range(item)))
    return words(value).replace(" ", "") if isinstance(value, str) else _as_json(value)


def _as_json(value: object) -> str:
    return _ENCODER.encode(value)


def _surname(name: Name) -> str:
    parts = ("dropping-particle", "non-dropping-particle", "family")
    family = "".join([name.get(part) or "" for part in parts])
    literal = name.get("literal")
    return letters(_INITIALS.sub("", literal) if literal else family or name.get("given") or "")


def _candidates(votes: list[tuple[str, Any, float]]) -> list[_Candidate]:
    found: dict[str, _Candidate] = {}
    # Summed in one order, so that rounding cannot break a tie.
    for key, value, weight in sorted(votes, key=lambda vote: vote[2]):
        candidate = found.setdefault(key, _Candidate(key))
        candidate.votes += weight
        candidate.values.append(value)
    ranked = sorted(found.values(), key=lambda each: (each.votes, len(each.key), each.key))
    return ranked[::-1][:_MOST_CANDIDATES]


Fuller = Callable[[_Candidate, _Candidate], bool]


def _fullest(ranked: list[_Candidate], fuller: Fuller) -> _Candidate:
    winner = ranked[0]
    for other in ranked[1:]:
        needed = _SHARE_FULLER * winner.votes
        if fuller is _spells_out_given or winner.key not in other.key:
            needed = min(needed, _VOTES_SPELT_OUT)
        if other.votes >= needed and len(other.key) > len(winner.key) and fuller(winner, other):
            winner = other
    return winner


def _goes_on(short: _Candidate, long: _Candidate) -> bool:
    """A year goes on to its month, a first page to the last, and "Tam et al." to the others."""
    return long.key.startswith((short.key + "-", short.key + " "))


def _has_subtitle(short: _Candidate, long: _Candidate) -> bool:
    starts = (text[: mark.start()] for text in long.values for mark in _SUBTITLE.finditer(text))
    return any(words(start).replace(" ", "") == short.key for start in starts)


def _spells_out(short: _Candidate, long: _Candidate) -> bool:
    few, many = (words(_best_written(each.values)).split() for each in (short, long))
    telling = [word for word in few if word.isalpha() and word not in ("proc", "of", "the", "in")]
    return not unabbreviated(telling, many)


def _spells_out_given(short: _Candidate, long: _Candidate) -> bool:
    few, many = short.key.split(), long.key.split()
    return len(few) <= len(many) and all(map(str.startswith, many, few))


_FULLER: dict[str, Fuller] = {
    **dict.fromkeys((*get.ROLES, *get.DATES, "page"), _goes_on),
    **dict.fromkeys(("container-title", "collection-title", "publisher"), _spells_out),
    "title": _has_subtitle,
}


def _best_written(values: list[Any]) -> Any:
    """Ordinary case before capitals, then letters with their accents, then the commonest."""
    if values.count(values[0]) == len(values):
        return values[0]
    alike = defaultdict(list)
    for value in values:
        alike[value if isinstance(value, str) else _as_json(value)].append(value)

    def merit(text: str) -> tuple[bool, bool, bool, int, int, str]:
        accented = not text.isascii() and any(x.isalpha() and not x.isascii() for x in text)
        capitals = sum(map(str.isupper, text)) > 2 * sum(map(str.islower, text)) and len(text) > 3
        return not capitals, not text.islower(), accented, len(alike[text]), -len(text), text

    return alike[max(alike, key=merit)][0]


def _people(lists: list[list[Name]], everyone: list[Name]) -> list[Name]:
    """Return the names of these lists of the same surnames, each as fully as anyone gives it."""
    people = min(lists, key=lambda names: (-len(names), _as_json(names)))
    surnames = list(map(_surname, people))
    namesakes = defaultdict(list)
    for name in everyone:
        namesakes[_surname(name)].append(name)
    for place, surname in enumerate(surnames):
        if surnames.count(surname) > 1:
            namesakes[f"{surname} {place}"] = [each[place] for each in lists if each[place:]]
    return [
        _person(namesakes.get(f"{surname} {place}") or namesakes[surname])
        for place, surname in enumerate(surnames)
    ]


def _person(names: list[Name]) -> Name:
    if names.count(names[0]) == len(names):
        return names[0]
    given = [name for name in names if name.get("given")] or names
    candidates = _candidates([(words(get.given(name)), name, 1.0) for name in given])
    fullest = _fullest(candidates, _spells_out_given).values
    person = dict(min(fullest, key=lambda name: (-len(name), _as_json(name))))
    for part, value in person.items():
        if isinstance(value, str):
            spellings = (str(name.get(part)) for name in (fullest if part == "given" else names))
            person[part] = _best_written([s for s in spellings if letters(s) == letters(value)])
    return person
