"""One library from many lists: the same work once, and different works apart.

    items ─profiles, marks─▶ blocking ─▶ features, model ─▶ clustering ─▶ voting ─▶ one item a work

`grouping` runs the first steps and `merging` all of them. `readers` opens libraries that users
have, `entries` writes their fields back, and `graph` says who cites whom.
"""

from collections.abc import Iterable, Mapping
from typing import Any


def group_references(items: Iterable[Mapping[str, Any]]) -> list[int]:
    """Return, for each CSL-JSON item, the number of the work that it cites.

    Works are numbered from 0 as they first come. Which items are of one work does not depend on
    their order. Items in doubt stay apart, and so do any whose identifiers, parts, volumes or
    editions differ.

    Args:
        items: What `parse_references` returns, or CSL-JSON items from elsewhere. They are read
            once and not kept, so a generator may give more than would fit in memory.

    Raises:
        FarfieldError: An item has no type, or one of its values has the wrong shape.

    >>> ff.group_references(ff.parse_references([
    ...     "Okoro N. Tolls and tides. J Transp Mem. 2016;31:512-27.",
    ...     "Okoro N. Tolls and tides, part II. J Transp Mem. 2017;32:1-19.",
    ...     "Okoro, Ngozi (2016). Tolls and Tides. Journal of Transport Memory, 31(4), 512–527.",
    ... ]))
    [0, 1, 0]
    """
    from farfield.tasks.references.library.grouping import grouped
    from farfield.tasks.references.writers._checks import checked

    return list(grouped(checked(items)).works.tolist())
