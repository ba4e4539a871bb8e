"""What a Word paragraph inherits: its style's settings, and its automatic number or bullet.

A setting is looked up in *layers*: the element itself, then its style and that style's ancestors,
then the document's defaults.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip
_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "pc": 12, "pi": 12}


def value(layers: Iterable[Any], path: str, attribute: str = "val", default: str = "") -> str:
    """The first layer's say on a setting. `default` is what the bare element means."""
    qualified = "/".join(W + step for step in path.split("/"))
    for layer in layers:
        element = layer.find(qualified)
        if element is not None and (found := element.get(W + attribute, default)):
            return str(found)
    return ""


def number(text: str) -> float:
    """A plain number, or 0."""
    return float(text) if re.fullmatch(r"-?\d{1,9}(\.\d+)?", text) else 0.0


def points(measure: str, per_point: int) -> float:
    """A length in points. Without a unit it counts in parts, `per_point` of them to the point."""
    if measure[-2:] in _POINTS:
        return number(measure[:-2]) * _POINTS[measure[-2:]]
    return number(measure) / per_point


def is_on(layers: Iterable[Any], path: str) -> bool:
    return value(layers, path, default="true") in ("1", "true", "on")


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

    def is_toggled(self, run: list[Any], paragraph: list[Any], path: str) -> bool:
        """Whether a run is bold, italic or hidden. A style of italics within italics is upright."""
        if value(run[:1], path, default="true"):
            return is_on(run[:1], path)
        return is_on(run[1:], path) != is_on(paragraph, path)

    def heading_level(self, layers: list[Any]) -> int:
        """From 1, which the document's title has too; 0 for a paragraph that is no heading."""
        if (outline := value(layers, "pPr/outlineLvl")) not in ("", "9"):
            return int(number(outline)) + 1
        named = re.match(r"heading ?([1-9])?|title", value(layers, "name").lower())
        return int(named[1] or 1) if named else 0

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
        kinds = [kind for root in roots for kind in root.iter(f"{W}abstractNum")]
        # A kind of list may only name a list style, whose levels another kind holds.
        styles = {name: kind for kind in kinds if (name := value([kind], "styleLink"))}
        self._kinds = {
            kind.get(f"{W}abstractNumId"): styles.get(value([kind], "numStyleLink"), kind)
            for kind in kinds
        }
        self._levels: dict[str, dict[int, Any]] = {}
        self._counts: defaultdict[Any, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, layers: list[Any]) -> tuple[str, int, list[Any]]:
        """The paragraph's number or bullet, its depth from 1, and its list level as a layer."""
        name = value(layers, "pPr/numPr/numId")
        kind = (
            self._kinds.get(value([self._lists[name]], "abstractNumId"))
            if name in self._lists
            else None
        )
        if kind is None:
            return "", 0, []
        if name not in self._levels:
            own = [*kind.iter(f"{W}lvl"), *self._lists[name].iter(f"{W}lvl")]
            self._levels[name] = {int(number(level.get(f"{W}ilvl", ""))): level for level in own}
        levels = self._levels[name]
        if (depth := _depth(layers, levels)) not in levels:
            return "", 0, []
        level, counts = [levels[depth]], self._count(name, kind, depth)
        if value(level, "numFmt") == "bullet":
            return "•", depth + 1, level

        def written(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = value([levels.get(at, level[0])], "numFmt")
            return numeral(counts.get(at, 1), "decimal" if is_on(level, "isLgl") else style)

        label = re.sub(r"%(\d)", written, value(level, "lvlText")).replace("\n", " ")
        return label, depth + 1, level

    def _count(self, name: str, kind: Any, depth: int) -> dict[int, int]:
        """Count an item, and return the count on each level. Lists of one kind count together."""
        levels = self._levels[name]

        def goes_on(at: int) -> bool:
            after = value([levels[at]], "lvlRestart") if at in levels else ""
            return at <= depth or (after != "" and depth >= number(after))

        counts = self._counts[kind] = {d: n for d, n in self._counts[kind].items() if goes_on(d)}
        counts[depth] = (
            counts[depth] + 1 if depth in counts else int(number(value([levels[depth]], "start")))
        )
        if (name, depth) not in self._begun:
            self._begun.add((name, depth))
            overrides = self._lists[name].iterfind(f"{W}lvlOverride[@{W}ilvl='{depth}']")
            if start := value(overrides, "startOverride"):
                counts[depth] = int(number(start))
        return counts


def _depth(layers: list[Any], levels: dict[int, Any]) -> int:
    """From 0. A level may name the style of its paragraphs, which then need not name the level."""
    if given := value(layers, "pPr/numPr/ilvl"):
        return int(number(given))
    styles = {layer.get(f"{W}styleId") for layer in layers}
    return next((at for at, level in levels.items() if value([level], "pStyle") in styles), 0)


def numeral(count: int, style: str) -> str:
    """A count as Word prints it in one of its number formats."""
    text = "" if style == "none" else str(count)
    if style.endswith("Letter") and 0 < count < 260:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif style.endswith("Roman") and 0 < count < 4000:
        text = ""
        for letters, worth in _ROMAN.items():
            text, count = text + letters * (count // worth), count % worth
    elif style == "decimalZero":
        text = text.zfill(2)
    elif style == "decimalEnclosedCircle" and 0 < count <= 20:
        text = chr(ord("①") + count - 1)
    elif style == "chicago" and 0 < count < 100:
        text = "*†‡§"[(count - 1) % 4] * ((count + 3) // 4)
    return text.upper() if style.startswith("upper") else text
