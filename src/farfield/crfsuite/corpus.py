"""Labelled sequences, read in one pass so that they can come from generators."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeAlias

import numpy as np

from farfield._kernels.arrays import Bools, Ints
from farfield.crfsuite.encoding import Encoder, Features, is_sequence, sequences_of
from farfield.crfsuite.errors import InputError

# A token's label, or the labels that it may have, or None if it may have any.
PartialLabel: TypeAlias = str | Iterable[str] | None

_MISSING = object()


@dataclass(frozen=True, eq=False)
class Labels:
    """gold is an index into `names` for each token (T,), or the possible ones (T, K)."""

    names: tuple[str, ...]
    gold: Ints | Bools


def paired(first: Any, second: Any, names: tuple[str, str]) -> Iterator[tuple[Any, Any]]:
    """Pairs of sequences, of which there must be equally many."""
    pairs = zip_longest(*map(sequences_of, (first, second), names), fillvalue=_MISSING)
    for number, pair in enumerate(pairs):
        if pair[0] is _MISSING or pair[1] is _MISSING:
            short, long = names if pair[0] is _MISSING else names[::-1]
            raise InputError(f"{short} ends after {number} sequences, but {long} has more.")
        yield pair


def label_list(labels: Any, length: int | None, place: str) -> list[Any]:
    """One sequence's labels, checked against its number of tokens."""
    if type(labels) is not list and not is_sequence(labels):
        raise InputError(f"{place} is {labels!r:.60}, where a list of labels was expected.")
    found = list(labels)
    if length not in (None, len(found)):
        raise InputError(f"{place} has {len(found)} labels for {length} tokens.")
    return found


def choices(partial: Any, place: str) -> list[str] | None:
    """The labels that a partial label allows; None for all."""
    if partial is None:
        return None
    found = (
        [partial]
        if isinstance(partial, str | bytes) or not isinstance(partial, Iterable)
        else [*partial]
    )
    if not found or not all(isinstance(label, str | bytes) for label in found):
        raise InputError(
            f"{place} is {partial!r:.60}. A label is a string; a set of them means any of those, "
            "and None means unknown."
        )
    names = [
        label.decode("utf-8", "surrogateescape") if isinstance(label, bytes) else str(label)
        for label in found
    ]
    return sorted(names)


def read_labelled(
    encoder: Encoder,
    sequences: Iterable[Features],
    labellings: Iterable[Iterable[PartialLabel]],
    known: Sequence[str] = (),
    names: tuple[str, str] = ("X", "y"),
) -> Labels:
    """Encode the sequences, and number their labels after the known ones, as they first appear."""
    index = {label: number for number, label in enumerate(known)}
    gold, ambiguous, template = array("i"), dict[int, list[int]](), names[0] + "[{}]"
    for number, (sequence, labelling) in enumerate(paired(sequences, labellings, names)):
        place = f"{names[1]}[{number}]"
        labels = label_list(labelling, encoder.add(sequence, template), place)
        try:
            gold.extend([index[label] for label in labels])
        except (KeyError, TypeError):
            for t, partial in enumerate(labels):
                allowed = choices(partial, f"{place}[{t}]") or ()
                numbers = [index.setdefault(label, len(index)) for label in allowed]
                if len(numbers) > 1:
                    ambiguous[len(gold)] = numbers
                gold.append(numbers[0] if numbers else -1)
    path = np.array(gold, np.int32)
    if not (path >= 0).any():
        raise InputError(f"{names[0]} and {names[1]} hold no labelled token.")
    if not ambiguous and path.min() >= 0:
        return Labels(tuple(index), path)
    possible = (path[:, None] == np.arange(len(index))) | (path[:, None] < 0)
    for position, numbers in ambiguous.items():
        possible[position, numbers] = True
    return Labels(tuple(index), possible)
