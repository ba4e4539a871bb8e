"""The template language: views at offsets, joined by `&`, as in "lower@1[-1] & shape@1"."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from farfield.core.registry import FUNCTIONS, TextFunction, UnregisteredError
from farfield.errors import FarfieldError, unknown
from farfield.features import layout  # noqa: F401
from farfield.features.lexicons import Lexicon
from farfield.features.views import VIEWS, BatchView, given_column

Atom = tuple[str, int]  # a view and its offset from the token

_ATOM = re.compile(r"\s*([\w.@-]+)\s*(?:\[\s*([+-]?\d{1,3})\s*\])?\s*")
_COLUMN = re.compile(r"column([2-9]|[1-9]\d)")


@lru_cache(maxsize=1024)
def parse(template: str) -> tuple[Atom, ...]:
    atoms = []
    for text in template.split("&"):
        if not (match := _ATOM.fullmatch(text)):
            raise FarfieldError(
                f"cannot read the template {template!r}. Write views with offsets, "
                "joined by &, such as 'lower@1[-1] & shape@1'."
            )
        atoms.append((match[1], int(match[2] or 0)))
    return tuple(atoms)


def window(view: str, offsets: Iterable[int]) -> tuple[str, ...]:
    """One template for each offset."""
    return tuple(f"{view}[{offset}]" if offset else view for offset in offsets)


def resolve(
    views: Iterable[str], lexicons: Mapping[str, Lexicon]
) -> tuple[dict[str, TextFunction], dict[str, BatchView]]:
    """The code behind each name: the functions of a word, and the views of a whole batch."""
    functions: dict[str, TextFunction] = {}
    placed: dict[str, BatchView] = {}
    of_words: dict[str, TextFunction] = {}
    of_batches: dict[str, BatchView] = {}
    for name, lexicon in lexicons.items():
        # Of two lexicons with a view of one name, the later counts: a user's follows a recipe's.
        of_words |= lexicon.word_views(name)
        of_batches |= lexicon.batch_views(name)
    for name in views:
        if name in of_batches:
            placed[name] = of_batches[name]
        elif name in of_words:
            functions[name] = of_words[name]
        elif column := _COLUMN.fullmatch(name):
            placed[name] = partial(given_column, number=int(column[1]))
        elif name in FUNCTIONS:
            functions[name] = FUNCTIONS[name]
        elif name in VIEWS:
            placed[name] = VIEWS[name]
        else:
            known = [*FUNCTIONS.entries, *VIEWS.entries, *of_words, *of_batches]
            error = unknown("view", name, known)
            raise UnregisteredError(f"{error} Add one of your own with farfield.register first.")
    return functions, placed


def lexicons_for(views: Iterable[str], lexicons: Mapping[str, Lexicon]) -> dict[str, Lexicon]:
    """Those of the lexicons that give one of these views."""
    wanted = set(views)
    return {
        name: each
        for name, each in lexicons.items()
        if wanted & {*each.word_views(name), *each.batch_views(name)}
    }
