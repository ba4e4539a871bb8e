"""One page that needs no other file: the most cited works, their years, and who cites whom."""

from collections.abc import Iterable, Iterator

from farfield.tasks.references.library.graph import graph_of
from farfield.tasks.references.library.page import page
from farfield.tasks.references.variables import Item

SUFFIXES = (".html", ".htm")


def write(items: Iterable[Item]) -> Iterator[str]:
    yield page(graph_of(items))
