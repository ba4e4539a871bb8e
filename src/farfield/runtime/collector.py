"""The garbage collector's setting, for the processes that farfield starts itself."""

import gc

# Importing, compiling and parsing make many objects and few cycles. At Python's default of a few
# hundred, the collector would search the same lasting objects again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
