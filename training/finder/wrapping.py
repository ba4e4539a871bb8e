"""Breaking a paragraph into lines."""

import random
import re
from collections.abc import Callable

from .marks import Atom

_ADDRESS_BREAK = re.compile(r"(?<=[/.\-_=])(?=\w)")
_CLOSERS = "，。．、）」』：；"


def wrapped(
    atoms: list[Atom],
    first: float,
    rest: float,
    measure: Callable[[Atom], float],
    hyphenation: float,
    rng: random.Random,
) -> list[list[Atom]]:
    """Lines of at most these widths. `hyphenation` is the chance that a long word is broken."""
    lines: list[list[Atom]] = [[]]
    room, pending = first, atoms[::-1]
    while pending:
        atom = pending.pop()
        width = measure(atom if lines[-1] else atom._replace(space=""))
        attached = not atom.space and (atom.text[0] < "\u3000" or atom.text[0] in _CLOSERS)
        if width <= room or (attached and len(atom.text) < 8):
            lines[-1].append(atom)
            room -= width
            continue
        fits = int(len(atom.text) * room / width) - 1
        if parts := _broken(atom.text, fits, rng.random() < hyphenation, not lines[-1]):
            lines[-1].append(atom._replace(text=parts[0]))
            pending.append(Atom(parts[1], atom.styles, " "))
        elif lines[-1]:
            pending.append(atom)
        else:
            lines[-1].append(atom)
        lines.append([])
        room = rest
    return [line for line in lines if line]


def _broken(word: str, fits: int, hyphenate: bool, must: bool) -> tuple[str, str] | None:
    if fits < 3:
        return None
    if "/" in word or "-" in word or "–" in word:
        places = [match.start() for match in _ADDRESS_BREAK.finditer(word[: fits + 1])]
        places += [at + 1 for at, character in enumerate(word[:fits]) if character == "–"]
        if places and (must or hyphenate or len(word) > 25) and max(places) < len(word):
            return word[: max(places)], word[max(places) :]
    at = min(fits, len(word) - 4)
    if hyphenate and at >= 3 and word[: at + 2].isalpha():
        return word[:at] + "-", word[at:]
    return (word[:fits], word[fits:]) if must else None
