"""Lets a registry have the built-in names registered, without importing the floors above it.

Tasks are slow to import, so that waits until a name is looked up and not found.
"""

from collections.abc import Callable

IMPORTERS: list[Callable[[Callable[[], bool]], object]] = []
# Likewise, what the command wants done when a process first has to compile a kernel.
BEFORE_COMPILING: list[Callable[[], object]] = []


def import_built_ins(until: Callable[[], bool] = lambda: False) -> None:
    for importer in IMPORTERS:
        importer(until)
