"""Each reference's authors, editors and translators, some of whom the reference before names."""

import re
from collections.abc import Iterator, Sequence

from farfield.tasks.references.cues import NAMES
from farfield.tasks.references.items.fields import Fields
from farfield.tasks.references.items.names import Name, csl_names
from farfield.tasks.references.patterns import YEAR

# "In: ders. (Hrsg.)" says that the book's editor is the chapter's author.
_SAME = re.compile(r"(?:ders|dies|id|ead|idem|eadem)(?:\.|$|(?=[/;,]))", re.I)
_BOTH = re.compile(r"[ ,(]{1,3}eds?\. (?:&|and) trans\b", re.I)
# Some styles leave out repeated authors altogether, and open with the year.
_YEAR_FIRST = re.compile(rf"[(\[]?{YEAR}[a-z]?[\]).:,]")


def people_of(fields: Sequence[Fields]) -> Iterator[dict[str, list[Name]]]:
    """The names of each reference by role, with a dash read as those of the reference before."""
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
        if role == "author" and _SAME.match(each.first("editor")):
            others = [name for name in names["editor"] if not _SAME.fullmatch(_key(name))]
            names["editor"] = [*map(dict, names["author"]), *others]
        editors = each.spans.get("editor")
        if editors and not names["translator"] and _BOTH.match(each.text, editors[0].end):
            names["translator"] = [*map(dict, names["editor"])]
        previous = names[role]
        yield {role: people for role, people in names.items() if people}


def _key(name: Name) -> str:
    return (name.get("family") or name["literal"]).casefold()


def _printed(fields: Fields, role: str) -> list[Name]:
    """The names in a role's spans. A span that opens with the same person repeats the first.

    GOST names the first author before the title and all after it, and some styles put a short
    citation before the whole one. The longer list counts.
    """
    names: list[Name] = []
    parts = iter(part for part in fields.parts if part.label.startswith(role))
    part = next(parts, None)
    for span in fields.spans.get(role, ()):
        inside = []
        while part and part.start < span.end:
            inside.append(part)
            part = next(parts, None)
        more = csl_names(inside, fields.text)
        if names and more and _key(more[0]) == _key(names[0]):
            names = max(names, more, key=lambda found: (len(found), "given" in found[0]))
        else:
            names += more
    return names
