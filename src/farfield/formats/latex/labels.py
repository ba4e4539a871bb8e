r"""What \cite and \ref print. TeX knows that from its last run, and here a first look tells."""

import re
from collections import Counter
from collections.abc import Sequence

FLOATS = {"figure": "Figure", "wrapfigure": "Figure", "table": "Table", "longtable": "Table"}

_LEVELS = ("chapter", "section", "subsection", "subsubsection")
COMMENT = re.compile(r"(?<!\\)%.*")
_LOOK = re.compile(
    r"\\(?:(?P<level>chapter|(?:sub){0,2}section)\s*+[\[{]|label\{(?P<label>[^{}]{1,200})\}"
    r"|begin\{(?P<environment>[a-z]{1,20})(?P<star>\*?)\}|(?P<caption>caption)\s*+[\[{]"
    r"|bibitem\s*+(?:\[(?P<shown>[^\[\]]{0,2000}+)\][\s%]*+)?\{(?P<key>[^{}]{1,200})\})"
)
_COUNTED = ("equation", "theorem", "lemma", "proposition", "corollary", "definition")
_EQUATIONS = ("align", "eqnarray", "gather", "multline")
# natbib's label, as in Tam et al.(2004)Tam, Okoro and Lee; and that of apalike and of Springer.
_NAMED = re.compile(r"\{?([^()]{2,200}?)(?:\(|, |\}\{)\{*(\d{4}(?:\{?\\natexlab\{\w\}\}?|[a-z])?)")
_AUTHOR_AND_YEAR = re.compile(r"^.*\\citeauthoryear\s*\{")
_NATBIB_LETTER = re.compile(r"\{?\\natexlab\{(\w)\}\}?")


class Labels:
    """The number of each label, and each entry's own label or else its names and its year."""

    def __init__(self, source: str) -> None:
        self.numbers: dict[str, str] = {}
        self._entries: dict[str, tuple[str, str]] = {}
        counts, sections, latest, floating = Counter[str](), [0] * len(_LEVELS), "", "Figure"
        for found in _LOOK.finditer(COMMENT.sub("", source)):
            name = "equation" if found["environment"] in _EQUATIONS else found["environment"]
            if found["level"]:
                depth = _LEVELS.index(found["level"])
                sections[depth:] = [sections[depth] + 1] + [0] * (len(_LEVELS) - depth - 1)
                latest = ".".join(map(str, sections[not sections[0] : depth + 1]))
            elif name in FLOATS:
                floating = FLOATS[name]
            elif found["caption"] or (name in _COUNTED and not found["star"]):
                counts[name or floating] += 1
                latest = str(counts[name or floating])
            elif found["label"]:
                self.numbers[found["label"]] = latest
            elif found["key"]:
                counts["entry"] += found["shown"] is None
                self._entries[found["key"]] = _entry(found["shown"] or str(counts["entry"]))

    def citation(self, keys: Sequence[str], notes: Sequence[str], in_text: bool) -> str:
        """Return TeX for a citation with its notes before and after.

        An unknown key is printed, with a question mark if the file has a list that lacks it.
        """
        mark = "?" if self._entries else ""
        entries = [self._entries.get(key, (key.replace("_", r"\_") + mark, "")) for key in keys]
        before, after = ["", "", *notes][-2:]
        before, after = before and f"{before} ", after and f", {after}"
        if not all(year for _, year in entries):
            return f"{{[}}{before}{', '.join(' '.join(x).strip() for x in entries)}{after}]"
        if in_text:
            return "; ".join(f"{names} ({before}{year}{after})" for names, year in entries)
        return f"({before}{'; '.join(map(', '.join, entries))}{after})"


def _entry(shown: str) -> tuple[str, str]:
    named = _NAMED.match(_AUTHOR_AND_YEAR.sub("", " ".join(shown.split())))
    if not named:
        return shown if shown.count("{") == shown.count("}") else "?", ""
    names = named[1].rpartition("}{")[2]
    names = names if names.count("{") == names.count("}") else re.sub("[{}]", "", names)
    return names, _NATBIB_LETTER.sub(r"\1", named[2])
