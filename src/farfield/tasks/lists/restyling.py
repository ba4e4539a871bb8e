"""The training lists' own values, set in other styles.

A few lists show only a few orders, separators and words, and a model would lean on those. From
these copies it learns what each field's values look like, and roughly where they stand.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from string import ascii_lowercase, digits
from typing import NamedTuple

from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN
from farfield.tasks.lists.views import KIND

_LISTS, _LINES = 150, 8
_DELIMITERS = (*[" "] * 8, "  ", "\t", ", ", "|", " | ", " - ", "; ", ": ")
_FRAMES = (*["{}"] * 24, "[{}]", "[{}]", "({})", "{}:", "{},", "{} -", '"{}"', "<{}>")
_ALPHABETS = (digits, digits + "abcdef", ascii_lowercase + "_", "ABCDEFGH0123-")


class _Column(NamedTuple):
    """A label's values in one list. `place` is 0 for a line's first field and 1 for its last."""

    label: str
    place: float
    values: list[str]


def restyled(documents: Sequence[Document]) -> Iterator[Document]:
    """Yield short lists with the fields of one or two documents, and the values of any."""
    dice, by_label = Random(0), defaultdict(list)
    lists = [columns for document in documents if (columns := _columns(document))]
    for column in (column for own in lists for column in own):
        by_label[column.label].append(column)
    for _ in range(_LISTS if lists else 0):
        labels = {
            column.label for own in dice.choices(lists, k=dice.randint(1, 2)) for column in own
        }
        columns = [_respelt(dice.choice(by_label[label]), dice) for label in sorted(labels)]
        columns = [each for each in columns if each.place == 1 or dice.random() < 0.8] or columns
        columns += [_unlabelled(dice) for _ in range(dice.choice((0, 0, 0, 1, 2)))]
        # A field that always ends its line, such as a message, stays there.
        spread = dice.choice((0.03, 0.1, 0.3))
        columns.sort(key=lambda c: 9 if c.place == 1 else c.place + dice.gauss(0, spread))
        yield _set(columns, dice)


def labels_in_order(documents: Sequence[Document]) -> list[str]:
    """Return the labels by where they usually stand in a line."""
    places = defaultdict(list)
    for column in (column for document in documents for column in _columns(document)):
        places[column.label].append(column.place)
    return sorted(places, key=lambda label: sum(places[label]) / len(places[label]))


def _columns(document: Document) -> list[_Column]:
    lines, places, values = defaultdict(list), defaultdict(list), defaultdict(list)
    for span in sorted(document.spans, key=lambda span: span.start):
        if span.label != UNKNOWN and "/" not in span.label:
            lines[document.text.rfind("\n", 0, span.start)].append(span)
    for spans in lines.values():
        for number, span in enumerate(spans):
            places[span.label].append(number / max(len(spans) - 1, 1))
            values[span.label].append(span.text)
    return [_Column(label, sum(own) / len(own), values[label]) for label, own in places.items()]


def _respelt(column: _Column, dice: Random) -> _Column:
    """Some values of a column, perhaps in another case, or with other letters or signs."""
    values, table = dice.choices(column.values, k=_LINES), dict[int, int]()
    if dice.random() < 0.5 and not KIND.fullmatch(values[0]):
        letters = "".join(dice.sample(ascii_lowercase, len(ascii_lowercase)))
        table |= str.maketrans(ascii_lowercase + ascii_lowercase.upper(), letters + letters.upper())
    if dice.random() < 0.2:
        table |= str.maketrans("./-", "".join(dice.sample("./-", 3)))
    case = dice.choice((str.upper, str.lower, str.capitalize)) if dice.random() < 0.3 else str
    return column._replace(values=[case(value.translate(table)) for value in values])


def _unlabelled(dice: Random) -> _Column:
    alphabet, size = dice.choice(_ALPHABETS), dice.choice((1, 2, 4, 8, 20))
    stock = ["".join(dice.choices(alphabet, k=size)) for _ in range(dice.choice((1, 3, 20)))]
    return _Column("", dice.random(), dice.choices(stock, k=_LINES))


def _set(columns: Sequence[_Column], dice: Random) -> Document:
    usual = dice.choice(_DELIMITERS)
    gaps = ["", *(usual if dice.random() < 0.85 else dice.choice(_DELIMITERS) for _ in columns[1:])]
    frames = [(dice.choice(_FRAMES) if each.place < 1 else "{}").split("{}") for each in columns]
    text, spans = "", []
    for line in range(_LINES):
        for (label, _, values), gap, (opens, closes) in zip(columns, gaps, frames, strict=True):
            text += gap + opens
            if label:
                spans.append(Span(len(text), len(text) + len(values[line]), label))
            text += values[line] + closes
        text += "\n"
    return Document(text, tuple(spans))
