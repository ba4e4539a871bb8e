"""Keeping the garbage collector from searching the same objects again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Importing, compiling and parsing make many objects and few cycles. At Python's default of a few
# hundred, the collector would search the same lasting objects again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def collect_seldom() -> None:
    """For the processes that farfield starts itself."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def not_collecting() -> Iterator[None]:
    """For one batch, in any process. Most of its objects are soon gone, and never searched."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
