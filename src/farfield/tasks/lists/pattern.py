"""The pattern of some marked lines: their fields and what stands between them, in order.

Any other line is aligned to it as to a profile HMM. It may skip segments, and insert text.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield.core.batch import Batch
from farfield.core.labels import OUTSIDE, TagSet, tag_set
from farfield.features.views import gap

# The first token, the end token and the label of each field of a line.
Fields = Sequence[tuple[int, int, str]]

# Of going back to an earlier segment, and of entering or leaving a field that has no place.
_BACK_COST = 7.0
_FLOATING_COST = 3.0
# Of a field in another column than its own, if this share of lines has as many delimiters.
_COLUMN_COST, _REGULAR, _DELIMITERS = 30.0, 0.8, "\t;|,"
# For a word of a cell that its field filled in the marked lines, and for a cut inside a word.
_FILLING_GAIN, _CUT_COST = 4.0, 4.0
# Of a space in a field that was a decimal number.
_SPACE_COST, _DECIMAL = 4.0, re.compile(r"\D?[\d.,]*\d[.,]\d+")
# Further lines add no segments past this, since decoding takes time by their number squared.
_MOST_SEGMENTS = 80
TRAITS = (
    *("any", "sign", "inserted", "floating", "unlabelled", "one token", "digits"),
    *("spaced", "long", "ends the line", "before a sign", "several lines"),
)


class Segment(NamedTuple):
    """`role` is "field", "sign", "unlabelled", "inserted" or "floating".

    A floating field is one that the model knows and no marked line has. `name` tells those of one
    role apart, such as by the field that they follow.
    """

    role: str
    name: tuple[object, ...]
    label: str = OUTSIDE


@dataclass(frozen=True, eq=False)
class Pattern:
    """S segments. Segment s has the tags 2s and 2s + 1, for its first token and for the others.

    path (T,): the tag of each token of a marked line, and -1 elsewhere.
    """

    segments: tuple[Segment, ...]
    path: Ints
    lines: int
    transitions: Floats
    traits: Floats

    @property
    def tags(self) -> TagSet:
        names = (f"{x}-{each.label}/{n}" for n, each in enumerate(self.segments) for x in "BI")
        return tag_set(tuple(names))


def pattern_of(batch: Batch, marked: Mapping[int, Fields], known: Sequence[str] = ()) -> Pattern:
    """Return the pattern of the `marked` sequences. `known` labels may stand anywhere in it."""
    order, lines = [Segment("inserted", ())], list[list[tuple[Segment, int, int]]]()
    for number, fields in marked.items():
        line = list(_cut(batch, number, fields))
        merged = _merged(order, [segment for segment, _, _ in line])
        if not lines or len(merged) <= max(len(order), _MOST_SEGMENTS):
            order = merged
            lines.append(line)
    placed, labels = len(order), {segment.label for segment in order}
    order += [Segment("floating", (), label) for label in known if label not in labels]
    index = {segment: n for n, segment in enumerate(order)}
    steps = -_BACK_COST * np.tri(len(order))
    steps[placed:, :] = steps[:, placed:] = -_FLOATING_COST
    path, seen = np.full(len(batch), -1, np.int32), [list[list[bool]]() for _ in order]
    for line in lines:
        for (segment, first, end), after in zip(line, [*line[1:], None], strict=True):
            path[first:end] = 2 * index[segment] + (np.arange(end - first) > 0)
            if after:
                steps[index[segment], index[after[0]]] = 0
            spaces = int((batch.memo(gap).codes[first + 1 : end] > 0).sum())
            digits = batch.text[batch.starts[first] : batch.ends[end - 1]].isdigit()
            sign_follows = after is not None and after[0].role == "sign"
            facts = [end - first == 1, digits, spaces > 0, spaces > 2, not after, sign_follows]
            seen[index[segment]].append(facts)
    traits = [
        [1, *(each.role == x for x in TRAITS[1:5]), *np.mean(own or [[False] * 6], 0), len(own) > 1]
        for each, own in zip(order, seen, strict=True)
    ]
    transitions = np.zeros((2 * len(order),) * 2)
    transitions[:, ::2] = steps.repeat(2, axis=0)
    return Pattern(tuple(order), path, len(lines), transitions, np.array(traits, np.float64))


def costs(batch: Batch, pattern: Pattern) -> Floats:
    """Return what each tag (T, S, 2) costs for breaking the syntax of the marked lines.

    If lines are the rows of a delimited table, a field stays in its column, also beside empty ones.
    And a field that was marked between spaces does not begin or end in the middle of a word.
    Nor does it end inside brackets, and one that was an amount takes in no word beside it.
    """
    found, sizes = np.zeros((len(batch), len(pattern.segments), 2)), np.diff(batch.offsets)
    marked = pattern.path >= 0
    fields = {
        n: pattern.path // 2 == n for n, x in enumerate(pattern.segments) if x.role == "field"
    }
    words = np.array([word[0].isalnum() for word in batch.vocabulary], bool)[batch.types]
    for delimiter in _DELIMITERS:
        counts = np.append(0, np.cumsum(batch.codes == ord(delimiter)))[batch.starts]
        columns = counts - counts[batch.offsets[:-1]].repeat(sizes)
        widths = columns[batch.offsets[1:] - 1].repeat(sizes)
        regular = widths == widths[marked].max(initial=0)
        own = {n: np.unique(columns[tokens]) for n, tokens in fields.items()}
        is_table = widths[marked].all() and regular[batch.offsets[:-1]].mean() > _REGULAR
        if is_table and all(len(each) == 1 for each in own.values()):
            for n, column in own.items():
                found[regular & (columns != column), n] += _COLUMN_COST
                cells = regular & words & (columns == column)
                if fields[n][cells & marked].all():
                    found[cells, n] -= _FILLING_GAIN
    glued = batch.starts == np.roll(batch.ends, 1)
    # The sign of "Bray-Chapman" or "1,293" has a word on each side.
    joins = glued & np.roll(glued & words, -1) & np.roll(words, 1) & ~words
    inside = joins | np.roll(joins, 1) | (glued & words & np.roll(words, 1))
    steps = np.array([(x in "([") - (x in ")]") for x in batch.vocabulary])[batch.types].cumsum()
    bracketed = steps > np.append(0, steps)[batch.offsets[:-1]].repeat(sizes)
    for n, tokens in fields.items():
        opens = pattern.path == 2 * n
        last = tokens & ~np.roll(tokens, -1)
        places = zip(batch.starts[opens].tolist(), batch.ends[last].tolist(), strict=False)
        if all(_DECIMAL.fullmatch(batch.text, *place) for place in places):
            found[~glued, n, 1] += _SPACE_COST
        if not (bracketed & last).any():
            found[bracketed, n] += _CUT_COST
            found[np.roll(bracketed, 1), n, 1] -= _CUT_COST
        if not (opens & glued).any():
            found[inside, n, 0] += _CUT_COST
        if not (np.roll(tokens, 1) & ~tokens & glued).any():
            # The cost of ending after a token is paid there, and given back if the field goes on.
            found[np.roll(inside, -1), n] += _CUT_COST
            found[inside, n, 1] -= _CUT_COST
    return found


def _cut(batch: Batch, number: int, fields: Fields) -> Iterator[tuple[Segment, int, int]]:
    """Each segment of a line, with its first and its end token."""
    low, high = batch.offsets[number : number + 2].tolist()
    counts, before = Counter[str](), tuple[object, ...]()
    for first, end, label in [*fields, (high, high, "")]:
        words = [batch.vocabulary[k] for k in batch.types[low:first]]
        # Signs are literal. All that lies between the first word and the last may vary.
        inner = [n for n, word in enumerate(words) if word[0].isalnum()]
        if inner:
            words[inner[0] : inner[-1] + 1] = [""] * (inner[-1] + 1 - inner[0])
        signs = Counter[str]()
        for word, run in groupby(words):
            signs[word] += 1
            role, size = "sign" if word else "unlabelled", len(list(run))
            yield Segment(role, (*before, word, signs[word])), low, low + size
            low += size
        if label:
            counts[label] += 1
            before, low = (label, counts[label]), end
            yield Segment("field", before, label), first, end


def _merged(order: Sequence[Segment], line: Sequence[Segment]) -> list[Segment]:
    """The order with a line's new segments, each after the one that it follows there."""
    merged = list(order)
    for before, segment in pairwise([order[0], *line]):
        if segment not in merged:
            at = merged.index(before) + 1 + (before.role == "field")
            merged[at:at] = [segment, Segment("inserted", segment.name)][
                : 1 + (segment.role == "field")
            ]
    return merged
