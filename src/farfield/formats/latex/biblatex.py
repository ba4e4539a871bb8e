"""biblatex's .bbl, which holds the fields of the cited works in the order of the list."""

import re

from farfield.errors import FarfieldError

_SIGN = re.compile(r"\\entry\{|biblatex auxiliary file")
# Biber and BibTeX write each of these on a line of its own.
_ENTRY = re.compile(r"(?m)^[ \t]*+\\entry\{([^{}\n]*+)\}\{(\w*+)\}(.*)")
_COMMAND = re.compile(r"\\(field|list|name|verb|true)\{(\w+)\}")
_BRACE = re.compile(r"\\.|[{}]")
_NAME_PART = re.compile(r"(\w+)=\s*$")
_OLD_NAME_PARTS = ("family", "", "given", "", "prefix", "", "suffix")


def is_biblatex(text: str) -> bool:
    return bool(_SIGN.search(text[:5000]))


def entries_of(text: str, name: str) -> dict[str, tuple[str, dict[str, str]]]:
    """Return each key's type, and its fields as a .bib file would have them."""
    pieces, found = _ENTRY.split(text), dict[str, tuple[str, dict[str, str]]]()
    for key, kind, options, rest in zip(*(pieces[at::4] for at in range(1, 5)), strict=True):
        body, end, _ = rest.partition("\\endentry")
        if not end:
            raise FarfieldError(f"{name}: biblatex's entry {key[:80]!r} is cut short.")
        if not re.search(r"skipbib(?!=false)|dataonly", options):
            found.setdefault(key, (kind, _fields(body)))
    return found


def _fields(body: str) -> dict[str, str]:
    pieces, fields, more = _COMMAND.split(body), dict[str, str](), set[str]()
    for command, name, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if command == "true":
            more.add(name)
        elif command == "verb":
            fields[name] = re.sub(r"\s*\\verb ", "", rest.partition("\\endverb")[0]).strip()
        else:
            arguments = [inner for _, inner in _groups(rest.partition("\n")[0] + "}")]
            if command == "field":
                fields[name] = next((inner for _, inner in _groups(rest)), "")
            elif arguments and (members := _groups(rest)[len(arguments) - 1 :]):
                each = (inner for _, inner in _groups(members[0][1]))
                fields[name] = " and ".join(map(_person, each) if command == "name" else each)
    return {
        name: f"{value} and others" if f"more{name}" in more else value
        for name, value in fields.items()
    }


def _person(tex: str) -> str:
    """Before version 2.7 of the format, a name's parts are known by their places."""
    groups = [inner for _, inner in _groups(tex)]
    if len(groups) == 2:
        named = ((_NAME_PART.search(before), inner) for before, inner in _groups(groups[1]))
        parts = {name[1]: inner for name, inner in named if name}
    else:
        parts = dict(zip(_OLD_NAME_PARTS, groups[1:], strict=False))
    family = f"{parts.get('prefix', '')} {{{parts.get('family', '')}}}".strip()
    return ", ".join(filter(None, (family, parts.get("suffix"), parts.get("given"))))


def _groups(tex: str) -> list[tuple[str, str]]:
    """Return, for each outermost pair of braces, the text just before it and what it holds."""
    found, depth, start = [], 0, 0
    for sign in _BRACE.finditer(tex):
        if sign[0] == "{":
            start, depth = start if depth else sign.end(), depth + 1
        elif sign[0] == "}" and depth and not (depth := depth - 1):
            found.append((tex[max(start - 20, 0) : start - 1], tex[start : sign.start()]))
    return found
