r"""What \cite and \ref print. TeX knows that from its last run, and here a first look tells."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from farfield.formats.latex.counters import FLOATS, LEVELS, Counters, numbering_of

COMMENT = re.compile(r"(?<!\\)%.*")
_LOOK = re.compile(
    r"\\(?:(?P<level>chapter|(?:sub){0,2}section)\s*+[\[{]|label\{(?P<label>[^{}]{1,200})\}"
    r"|begin\{(?P<environment>[a-z]{1,20})(?P<star>\*?)\}|(?P<caption>caption)\s*+[\[{]"
    r"|(?P<appendix>appendi(?:x|ces))\b"
    r"|bibitem\s*+(?:\[(?P<shown>[^\[\]]{0,2000}+)\][\s%]*+)?\{(?P<key>[^{}]{1,200})\})"
)
_COUNTED = ("equation", "theorem", "lemma", "proposition", "corollary", "definition")
_EQUATIONS = ("align", "eqnarray", "gather", "multline")
# natbib's label, as in Tam et al.(2004)Tam, Okoro and Lee; and that of apalike and of Springer.
_NAMED = re.compile(r"\{?([^()]{2,200}?)(?:\(|, |\}\{)\{*(\d{4}(?:\{?\\natexlab\{\w\}\}?|[a-z])?)")
_UNDATED = re.compile(r"([^()]{2,200})\(")
_AUTHOR_AND_YEAR = re.compile(r"^.*\\citeauthoryear\s*\{")
_NATBIB_LETTER = re.compile(r"\{?\\natexlab\{(\w)\}\}?")
_NUMERIC = re.compile(
    r"\\(?:usepackage\s*+\[(?=[^\[\]]{0,200}+\]\s*+\{natbib\})|(?:setcitestyle|biboptions)\s*+\{"
    r"|PassOptionsToPackage\s*+\{(?=[^{}]{0,200}+\}\s*+\{natbib\}))"
    r"[^\]{}]{0,200}?\b(?:numbers|super)\b"
)


class _Entry(NamedTuple):
    mark: str  # its number or its own label, or "" if it is cited by its names and year
    names: str = ""
    year: str = ""


class Labels:
    """The number of each label, and how each entry is cited.

    Attributes:
        numbers_entries: Whether natbib is told to number the entries, whatever their labels.
        numbering: How its headings and tables are numbered.
    """

    def __init__(self, source: str) -> None:
        source = COMMENT.sub("", source)
        self.numbers: dict[str, str] = {}
        self.numbers_entries, self.numbering = bool(_NUMERIC.search(source)), numbering_of(source)
        self._entries: dict[str, _Entry] = {}
        counts, counters = Counter[str](), Counters(self.numbering)
        latest, floating = "", "Figure"
        for found in _LOOK.finditer(source):
            name = "equation" if found["environment"] in _EQUATIONS else found["environment"]
            if found["level"]:
                latest = counters.next_section(LEVELS.index(found["level"])).cited
            elif found["appendix"] or name == "appendices":
                counters.begin_appendix()
            elif name in FLOATS:
                floating = FLOATS[name]
            elif found["caption"]:
                latest = counters.next_float(floating)
            elif name in _COUNTED and not found["star"]:
                counts[name] += 1
                latest = str(counts[name])
            elif found["label"]:
                self.numbers[found["label"]] = latest
            elif found["key"]:
                entry = _entry(found["shown"] or "")
                if self.numbers_entries or found["shown"] is None:
                    counts["entry"] += 1
                    entry = entry._replace(mark=str(counts["entry"]))
                self._entries[found["key"]] = entry

    def is_listed(self, key: str) -> bool:
        return key in self._entries

    def citation(self, keys: Sequence[str], notes: Sequence[str], form: str) -> str:
        r"""Return TeX for a citation with its notes before and after.

        `form` is what follows \cite in natbib's command: p, t, author or year. An unknown key is
        printed, with a question mark if the file has a list that lacks it.
        """
        doubt = "?" if self._entries else ""
        entries = [self._entries.get(key, _Entry(key.replace("_", r"\_") + doubt)) for key in keys]
        before, after = ["", "", *notes][-2:]
        before, after = before and f"{before} ", after and f", {after}"
        if form == "year" and all(x.year for x in entries):
            return f"{before}{', '.join(x.year for x in entries)}{after}"
        if form == "author" and all(x.names for x in entries):
            return ", ".join(x.names for x in entries)
        if form == "t" and any(x.names for x in entries):
            return "; ".join(
                f"{names} {{[}}{before}{mark}{after}]".strip()
                if mark
                else f"{names} ({before}{year}{after})"
                for mark, names, year in entries
            )
        if any(x.mark for x in entries):
            marks = (x.mark or f"{x.names} {x.year}" for x in entries)
            return f"{{[}}{before}{', '.join(marks)}{after}]"
        return f"({before}{'; '.join(f'{x.names}, {x.year}' for x in entries)}{after})"


def _entry(shown: str) -> _Entry:
    named = _NAMED.match(_AUTHOR_AND_YEAR.sub("", " ".join(shown.split())))
    if not named:
        if (undated := _UNDATED.match(shown)) and _is_balanced(undated[1]):
            return _Entry("", undated[1], "n.d.")
        return _Entry(shown if shown and _is_balanced(shown) else "?")
    names = named[1].rpartition("}{")[2]
    names = names if _is_balanced(names) else re.sub("[{}]", "", names)
    return _Entry("", names, _NATBIB_LETTER.sub(r"\1", named[2]))


def _is_balanced(tex: str) -> bool:
    return tex.count("{") == tex.count("}")
