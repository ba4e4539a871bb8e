"""The places that a field chooses among: the tagger's proposals, and those of its kind."""

import re
from collections.abc import Iterable
from itertools import islice

from farfield.tasks.records.features import Page
from farfield.tasks.records.field import Field
from farfield.tasks.records.span_chances import SpanChances
from farfield.tasks.records.values.firms import MOST_FIRMS, firms
from farfield.tasks.records.values.kinds import Mention

_MOST_REPEATS, _FIRST_CELLS, _LAST_CELLS, _LONGEST_CELL = 12, 70, 20, 70
_PIECE = re.compile(r"(?:(?! [/–—-]+ )[^·•|])+")
_AFTER_CAPTION = re.compile(r"(?:[^:]*:\s*)?[\W_]*(.*[^\W_])", re.S)


def candidates(
    field: Field, page: Page, tagged: SpanChances | None, more: Iterable[Mention] = ()
) -> list[Mention]:
    """Return the places that a field chooses among, in order."""
    kind, text = field.kind, page.text
    found = kind.mentions(text)
    if kind.is_open:
        places = tagged.proposed(field.label) if tagged else []
        if kind.name == "text":
            # A letterhead or a footer may have several things in one line.
            pieces = (x.span() for a, b in page.cells for x in _PIECE.finditer(text, a, b))
            cells = (_AFTER_CAPTION.match(text, a, b) for a, b in pieces if b - a < _LONGEST_CELL)
            more_places = [cell.span(1) for cell in cells if cell]
            places += [*more_places[:_FIRST_CELLS], *more_places[-_LAST_CELLS:]]
            places += islice(firms(text), MOST_FIRMS) if field.party else ()
        own = [kind.at(text, a, b) for a, b in places if kind.values(text[a:b])]
        for value in dict.fromkeys((*(mention.values[0] for mention in own), *field.seen)):
            found += islice(page.spelling.places(value), _MOST_REPEATS)
        found += own
    return sorted({mention[:2]: mention for mention in (*found, *more)}.values())
