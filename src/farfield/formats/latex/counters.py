"""The numbers of headings, figures and tables, as a paper's class prints them."""

import re
from collections import Counter
from typing import NamedTuple

from farfield.formats.docx_styles import numeral

FLOATS = {"figure": "Figure", "wrapfigure": "Figure", "table": "Table"}
FLOATS |= dict.fromkeys(("longtable", "xltabular", "wraptable", "sidewaystable"), "Table")
LEVELS = ("chapter", "section", "subsection", "subsubsection")
_CLASS = re.compile(r"\\documentclass\s*+(?:\[([^\[\]]{0,1000}+)\]\s*+)?\{([^{}]{0,100}+)\}")
_DEPTH = re.compile(r"\\setcounter\s*+\{secnumdepth\}\s*+\{\s*+(-|\d)")
# Résumés, whether by their class or by their own design of a heading, and APA's manuscripts.
_UNNUMBERED_CLASS = re.compile(r"(?i)cv(?!pr)|resume|^res$|^apa\d?$")
_RESTYLED = re.compile(
    r"\\(?:titleformat|renewcommand\*?|def)\s*+\{?\\section\b(?!\}?\s*+\{\\@start)"
)
_OWN_ROMAN = re.compile(r"\\thesection\}?\s*+\{\s*+\\Roman\b")


class Numbering(NamedTuple):
    """How a paper numbers its headings.

    Attributes:
        deepest: The index in LEVELS of the last level whose headings show a number.
        style: "arabic" for 2.1, "roman" for II.1, "ieee" for II-A and "revtex" for II A.
    """

    deepest: int
    style: str


class SectionNumber(NamedTuple):
    heading: str  # as it stands before the heading
    cited: str  # as \ref prints it


def numbering_of(source: str) -> Numbering:
    options, name = found.groups("") if (found := _CLASS.search(source)) else ("", "")
    name = name.rpartition("/")[2].lower()
    style = "roman" if _OWN_ROMAN.search(source) else "arabic"
    if name.startswith(("ieeetran", "ieeeconf", "ieeeaccess")) and "compsoc" not in options:
        style = "ieee"
    elif name.startswith("revtex"):
        style = "revtex"
    if depths := _DEPTH.findall(source):
        return Numbering(int(depths[-1]) if depths[-1].isdecimal() else -1, style)
    is_restyled = _RESTYLED.search(source) and "\\thesection" not in source
    if is_restyled or _UNNUMBERED_CLASS.search(name):
        return Numbering(-1, style)
    return Numbering(
        LEVELS.index("subsection" if "\\chapter" in source else "subsubsection"), style
    )


class Counters:
    def __init__(self, numbering: Numbering) -> None:
        self._style = numbering.style
        self._sections, self._floats = [0] * len(LEVELS), Counter[str]()
        self._appendix: int | None = None  # the level that is counted in letters

    def begin_appendix(self) -> None:
        self._appendix = 0 if self._sections[0] else 1
        self._sections = [0] * len(LEVELS)

    def next_float(self, kind: str) -> str:
        self._floats[kind] += 1
        is_roman = kind == "Table" and self._style in ("ieee", "revtex")
        return (_roman if is_roman else str)(self._floats[kind])

    def next_section(self, depth: int) -> SectionNumber:
        counts, style, in_appendix = self._sections, self._style, self._appendix is not None
        counts[depth:] = [counts[depth] + 1] + [0] * (len(LEVELS) - depth - 1)
        forms = [str, str if style == "arabic" else _roman, str, str]
        if style == "ieee" or (style == "revtex" and not in_appendix):
            forms[2] = _letter
        if self._appendix is not None:
            forms[self._appendix] = _letter
        parts = [forms[level](counts[level]) for level in range(not counts[0], depth + 1)]
        if style in ("arabic", "roman") or not depth:
            return SectionNumber(".".join(parts), ".".join(parts))
        # These classes put only its own count before a heading.
        heading = parts[-1] + (")" if style == "ieee" and depth == 3 else ".")
        heading = f"Appendix {parts[-1]}:" if in_appendix and depth == 1 else heading
        if style == "revtex":
            return SectionNumber(heading, " ".join(parts))
        return SectionNumber(heading, f"{parts[0]}-{''.join(parts[1:])}".rstrip("-"))


def _letter(count: int) -> str:
    return chr(ord("A") + (count - 1) % 26)


def _roman(count: int) -> str:
    return numeral(count, "upperRoman")
