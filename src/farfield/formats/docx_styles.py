"""What a Word paragraph inherits: its style's settings, and its automatic number or bullet.

A setting is looked up in *layers*: the element itself, then its style and that style's ancestors,
then the document's defaults.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_ROMAN = {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def value(layers: Iterable[Any], path: str, attribute: str = "val", default: str = "") -> str:
    """The first layer's say on a setting. `default` is what the bare element means."""
    qualified = "/".join(W + step for step in path.split("/"))
    for layer in layers:
        element = layer.find(qualified)
        if element is not None and (found := element.get(W + attribute, default)):
            return str(found)
    return ""


def number(text: str) -> float:
    """A plain measure; 0 for none, and for the rare one that is written with a unit."""
    return float(text) if re.fullmatch(r"-?\d{1,9}(\.\d+)?", text) else 0.0


class Styles:
    def __init__(self, roots: list[Any]) -> None:
        styles = [style for root in roots for style in root.iter(f"{W}style")]
        self._by_id = {style.get(f"{W}styleId"): style for style in styles}
        self._defaults = [layer for root in roots for layer in root.iterfind(f"{W}docDefaults/*")]
        self._normal = next(
            (
                style.get(f"{W}styleId")
                for style in styles
                if style.get(f"{W}type") == "paragraph" and style.get(f"{W}default") == "1"
            ),
            "",
        )

    def of_paragraph(self, paragraph: Any) -> list[Any]:
        name = value([paragraph], "pPr/pStyle") or self._normal
        return [paragraph, *self._lineage(name), *self._defaults]

    def of_run(self, run: Any) -> list[Any]:
        return [run, *self._lineage(value([run], "rPr/rStyle"))]

    def is_heading(self, layers: list[Any]) -> bool:
        named = value(layers, "name").lower().startswith(("heading", "title"))
        return named or value(layers, "pPr/outlineLvl") not in ("", "9")

    def _lineage(self, name: str) -> list[Any]:
        found: list[Any] = []
        while name in self._by_id and self._by_id[name] not in found:
            found.append(self._by_id[name])
            name = value(found[-1:], "basedOn")
        return found


class Numbering:
    """Counts the items of each list as their paragraphs go by."""

    def __init__(self, roots: list[Any]) -> None:
        self._lists = {e.get(f"{W}numId"): e for root in roots for e in root.iter(f"{W}num")}
        self._levels = {
            (kind.get(f"{W}abstractNumId"), int(number(level.get(f"{W}ilvl", "")))): level
            for root in roots
            for kind in root.iter(f"{W}abstractNum")
            for level in kind.iter(f"{W}lvl")
        }
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, layers: list[Any]) -> tuple[str, list[Any]]:
        """The paragraph's number or bullet, and its list level as a layer; or "" and []."""
        name = value(layers, "pPr/numPr/numId")
        if name not in self._lists:
            return "", []
        kind = value([self._lists[name]], "abstractNumId")
        depth = int(number(value(layers, "pPr/numPr/ilvl")))
        if (kind, depth) not in self._levels:
            return "", []
        level = [self._levels[kind, depth]]
        counts = self._counts[kind] = {d: n for d, n in self._counts[kind].items() if d <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else int(number(value(level, "start")))
        if (name, depth) not in self._begun:
            self._begun.add((name, depth))
            overrides = self._lists[name].iterfind(f"{W}lvlOverride[@{W}ilvl='{depth}']")
            counts[depth] = int(number(value(overrides, "startOverride"))) or counts[depth]
        if value(level, "numFmt") == "bullet":
            return "•", level

        def written(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = value([self._levels.get((kind, at), level[0])], "numFmt")
            return _numeral(counts.get(at, 1), style)

        return re.sub(r"%(\d)", written, value(level, "lvlText")).replace("\n", " "), level


def _numeral(count: int, style: str) -> str:
    text = "" if style == "none" else str(count)
    if style.endswith("Letter") and 0 < count < 260:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif style.endswith("Roman") and 0 < count < 40:
        text = ""
        for letters, worth in _ROMAN.items():
            text, count = text + letters * (count // worth), count % worth
    return text.upper() if style.startswith("upper") else text
