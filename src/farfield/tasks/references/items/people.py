"""Each reference's authors, editors and translators, some of whom the reference before names."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from farfield.core.document import Span
from farfield.tasks.references.cues import BOTH, NAMES
from farfield.tasks.references.items.fields import Fields
from farfield.tasks.references.items.names import Name, csl_names
from farfield.tasks.references.patterns import OTHERS, YEAR

# "In: ders. (Hrsg.)" says that the book's editor is the chapter's author.
_SAME = re.compile(r"(?:ders|dies|id|ead|idem|eadem)(?:\.|$|(?=[/;,]))", re.I)
_SAME_IN = re.compile(r"[Ii]n:? (?:(?:[Dd]ers|[Dd]ies)\. ?/|(?:_{3,}|[—–]{2,})\.? \()")
_BOTH = re.compile(BOTH, re.I)
_LONGEST_CUE = 36
# Some styles leave out repeated authors altogether, and open with the year.
_YEAR_FIRST = re.compile(rf"[(\[]?{YEAR}[a-z]?[\]).:,]")
_ET_AL = re.compile(rf"[\s.,;/(、，]{{0,4}}(?i:{OTHERS})")
# APA leaves out the middle of a long list, and not its end.
_ELLIPSIS = re.compile(r"…|\.(?<=[\s,]\.) ?\. ?\.")
# This stands among the names wherever some were left out, so that a dash repeats it with them.
_OTHERS: Name = {"literal": "et al."}


def people_of(fields: Sequence[Fields]) -> Iterator[dict[str, Any]]:
    """The names of each reference by role, with a dash read as those of the reference before.

    `custom.et-al` lists the roles whose names the reference cuts short.
    """
    previous: list[Name] = []
    repeated: list[Name] = []  # what the last dash stood for
    for each in fields:
        names = {role: _printed(each, role) if role in each.spans else [] for role in NAMES}
        role = "editor" if each.opening == "editor" else "author"
        blank = each.opening == "date" and not names["author"] and _YEAR_FIRST.match(each.text)
        if each.dashes or blank:
            if each.dashes > 1:
                repeated = previous[: each.dashes]
            elif not (names[role] and repeated):
                repeated = previous
            names[role] = [*map(dict, repeated), *names[role]]
        else:
            repeated = []
        if role == "author" and _author_edits(each):
            others = [name for name in names["editor"] if not _SAME.fullmatch(_key(name))]
            names["editor"] = [*map(dict, names["author"]), *others]
        for own, other in ("editor", "translator"), ("translator", "editor"):
            if names[own] and not names[other] and _did_both(each, own):
                names[other] = [*map(dict, names[own])]
        previous = names[role]
        people: dict[str, Any] = {}
        cut = []
        for role, listed in names.items():
            if listed and (named := [name for name in listed if name != _OTHERS]):
                people[role] = named
                if len(named) < len(listed):
                    cut.append(role)
        yield {**people, "custom": {"et-al": cut}} if cut else people


def _author_edits(fields: Fields) -> bool:
    if "editor" in fields.spans and _SAME.match(fields.first("editor")):
        return True
    return "booktitle" in fields.spans and bool(_SAME_IN.search(fields.text))


def _did_both(fields: Fields, role: str) -> bool:
    """Whether "edited and translated by" or the like stands beside the names of this role."""
    return any(
        _BOTH.search(fields.text, max(span.start - _LONGEST_CUE, 0), span.end + _LONGEST_CUE // 2)
        for span in fields.spans.get(role, ())
    )


def _key(name: Name) -> str:
    return (name.get("family") or name["literal"]).casefold()


def _printed(fields: Fields, role: str) -> list[Name]:
    """The names in a role's spans. A span that opens with the same person repeats the first.

    GOST names the first author before the title and all after it, and some styles put a short
    citation before the whole one. The longer list counts.
    """
    names: list[Name] = []
    parts = [part for part in fields.parts if part.label.startswith(role)]
    for span in fields.spans.get(role, ()):
        count = bisect_left(parts, span.end, key=attrgetter("start"))
        inside, parts = parts[:count], parts[count:]
        more = csl_names(inside, fields.text)
        more += [_OTHERS] * _is_cut(inside, fields.text)
        if names and more and _key(more[0]) == _key(names[0]):
            names = max(names, more, key=_fullness)
        else:
            names += more
    return names


def _fullness(names: Sequence[Name]) -> tuple[int, bool]:
    return sum(name != _OTHERS for name in names), "given" in names[0]


def _is_cut(parts: Sequence[Span], text: str) -> bool:
    """Whether "et al." or the like follows the names that these parts spell, or is among them."""
    named = [part for part in parts if not part.label.endswith("/others")]
    if not named:
        return bool(parts and _ET_AL.match(text, parts[0].start))
    start, end = named[0].start, named[-1].end
    return bool(_ET_AL.match(text, end) or _ELLIPSIS.search(text, start, end))
