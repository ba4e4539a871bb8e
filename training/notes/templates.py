"""The small language in which styles/*.toml describe notes.

$name       a value, or else the style's template of that name
{a|b}       a choice that a document makes once: its house style
{~a|b}      a choice that is made afresh each time
<...>       left out if a value in it is missing
*...*       italics          ^...^  capitals          \\x  the character x itself
"""

import random
import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

_TOKEN = re.compile(r"\\.|\$[A-Za-z_]+|\{~?|[}|<>*^]|[^\\${}|<>*^]+")


class Piece(NamedTuple):
    """`label` is a field, or "" for the style's own signs. `part` is set by labelled templates."""

    text: str
    label: str = ""
    italic: bool = False
    part: str = ""
    citation: int = -1


Values = Callable[[str], list[Piece] | None]


class MissingValue(Exception):
    pass


def read_styles() -> dict[str, dict]:
    styles = {}
    for path in sorted(Path(__file__).with_name("styles").glob("*.toml")):
        for name, own in tomllib.loads(path.read_text(encoding="utf-8")).items():
            styles[name] = {**styles.get(own.get("like"), {}), **own}
    return styles


@cache
def _parsed(template: str) -> list:
    """A list of nodes: a token, or (opening sign, alternatives)."""
    stack = [("", [[]])]
    for token in _TOKEN.findall(template):
        if token[0] in "{<":
            stack.append((token, [[]]))
        elif token == "|":
            stack[-1][1].append([])
        elif token in "}>":
            group = stack.pop()
            stack[-1][1][-1].append(group)
        else:
            stack[-1][1][-1].append(token)
    [(_, [nodes])] = stack
    return nodes


class HouseStyle:
    """A style with one document's choices, from which it slips with the chance `slips`."""

    def __init__(self, style: dict, rng: random.Random, slips: float) -> None:
        self.style, self.rng, self.slips = style, rng, slips
        self._chosen: dict[int, list] = {}

    def expand(self, template: str, values: Values) -> list[Piece]:
        return self._expand(_parsed(template), values)

    def _expand(self, nodes: list, values: Values) -> list[Piece]:
        pieces, italic, capitals = [], False, False
        for node in nodes:
            if node == "*":
                italic = not italic
            elif node == "^":
                capitals = not capitals
            else:
                for piece in self._node(node, values):
                    text = piece.text.upper() if capitals else piece.text
                    pieces.append(piece._replace(text=text, italic=italic or piece.italic))
        return pieces

    def _node(self, node: str | tuple, values: Values) -> list[Piece]:
        if isinstance(node, str):
            if node[0] != "$":
                return [Piece(node.removeprefix("\\"))]
            if (found := values(node[1:])) is not None:
                return found
            if node[1:] not in self.style:
                raise MissingValue(node)
            return self.expand(self.style[node[1:]], values)
        sign, alternatives = node
        if sign == "<":
            try:
                return self._expand(alternatives[0], values)
            except MissingValue:
                return []
        fresh = self.rng.choice(alternatives)
        if sign == "{" and self.rng.random() >= self.slips:
            fresh = self._chosen.setdefault(id(node), fresh)
        return self._expand(fresh, values)
