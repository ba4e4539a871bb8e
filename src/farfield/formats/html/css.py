"""How an element is set: by its tag, the page's own style sheets and its `style`.

Only rules for a tag, a class or an id are followed, which is all that word processors write.
"""

import re
from collections import defaultdict
from typing import Any

from farfield.layout.lines import Piece

_SIMPLE = re.compile(r"(?:[a-z][a-z\d]*)?(?:[.#][\w-]+)?", re.I)
_READ = re.compile(r"font-(?:size|style|weight)|display|float|list-style|vertical-align|-left")
_LENGTH = re.compile(r"(-?\d{0,5}\.?\d+)(pt|px|in|cm|mm|pc|r?em|%)")
_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "pc": 12, "rem": 12}
_SIZES = {"h1": 2, "h2": 1.5, "h3": 1.17, "h5": 0.83, "h6": 0.67, "small": 0.83, "big": 1.2}
_BOLD = ("b", "strong", "th", "h1", "h2", "h3", "h4", "h5", "h6")
_ITALIC = ("i", "em", "var", "dfn")
_LONGEST_SHEET = 1_000_000  # characters. A longer one is a site's framework, and sets no text.


class Sheet:
    def __init__(self, root: Any) -> None:
        import tinycss2

        self._rules: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._inline: dict[str, dict[str, str]] = {}
        source = "\n".join(style.text or "" for style in root.iter("style"))
        for rule in tinycss2.parse_stylesheet(source[:_LONGEST_SHEET], True, True):
            if rule.type == "qualified-rule":
                for selector in tinycss2.serialize(rule.prelude).split(","):
                    if _SIMPLE.fullmatch(selector.strip()):
                        self._rules[selector.strip().lower()] |= _declarations(rule.content)

    def of(self, element: Any) -> dict[str, str]:
        """Return the properties that are given for this element, in lower case."""
        found: dict[str, str] = {}
        if self._rules:
            marks = ["." + name for name in element.get("class", "").split()]
            marks += ["#" + name for name in element.get("id", "").split()]
            for selector in [element.tag, *marks, *(element.tag + mark for mark in marks)]:
                found |= self._rules.get(selector.lower(), {})
        if own := element.get("style"):
            if own not in self._inline:
                self._inline[own] = _declarations(own)
            found |= self._inline[own]
        return found


def _declarations(block: Any) -> dict[str, str]:
    import tinycss2

    return {
        each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in tinycss2.parse_blocks_contents(block, True, True)
        if each.type == "declaration" and _READ.search(each.lower_name)
    }


def length(value: str, em: float) -> float:
    """Return a length in points, or 0."""
    if not (found := _LENGTH.fullmatch(value)):
        return 0.0
    return float(found[1]) * _POINTS.get(found[2], em / 100 if found[2] == "%" else em)


def look_of(element: Any, style: dict[str, str], outer: Piece) -> Piece:
    tag = element.tag
    size = length(style.get("font-size", ""), outer.size) or outer.size * _SIZES.get(tag, 1)
    bold, italic = outer.bold or tag in _BOLD, outer.italic or tag in _ITALIC
    # Wikis and publishers put a whole reference in <cite>, and set it upright in another file.
    italic |= tag == "cite" and not len(element) and len(element.text or "") < 80
    if weight := style.get("font-weight"):
        bold = bool(re.match("bold|[6-9]00", weight))
    if slant := style.get("font-style"):
        italic = slant.startswith(("italic", "oblique"))
    raised = outer.raised or tag == "sup" or style.get("vertical-align") == "super"
    link = element.get("href", "").strip() if tag == "a" else outer.link
    return Piece("", min(max(size, 1), 999), bold, italic, raised, link)
