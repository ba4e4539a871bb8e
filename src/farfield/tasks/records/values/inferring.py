"""The kind of a column, as its cells and their documents show it."""

import re
from collections.abc import Sequence

from farfield.tasks.records.values.amounts import Amount, Currency
from farfield.tasks.records.values.dates import Date, Duration
from farfield.tasks.records.values.kinds import Kind, Spelling
from farfield.tasks.records.values.text import Identifier, Text

_SAMPLE = 40
# A kind must read this share of the cells, and find this share of what is found as plain text.
_READ, _FOUND = 0.6, 0.8


def kind_of(cells: Sequence[tuple[str, Spelling]]) -> Kind:
    """Return the kind as which the most values are found, given each with its document."""
    typed, sample = [value for value, _ in cells], cells[:: len(cells) // _SAMPLE + 1]

    def found(kind: Kind) -> int:
        if sum(bool(kind.values(value)) for value in typed) < _READ * len(typed):
            return -1
        return sum(bool(kind.find(*cell)) for cell in sample)

    numbers = [Identifier(), Amount()] if _are_codes(sample) else [Amount(), Identifier()]
    # "3 years" would pass for an amount with a unit, and a bare 3 is found in any long text.
    if found(Duration()) > 0:
        numbers = []
    kinds = (kind.for_column(typed) for kind in (Date(), Currency(), Duration(), *numbers))
    score, best = max(((found(kind), kind) for kind in kinds), key=lambda pair: pair[0])
    return best if score >= max(_FOUND * found(Text()), 0) else Text()


def _are_codes(cells: Sequence[tuple[str, Spelling]]) -> bool:
    """An amount has decimals or a sign for its unit, or else is printed with decimals or commas."""
    plain = 0
    for typed, document in cells:
        if not re.search(r"[.,][0-9]{1,3}\b|[^\w\s/.#-]", typed):
            plain += bool(re.search(rf"{re.escape(typed)}(?![.,]?[0-9])", document.text))
    return plain >= _FOUND * len(cells)
