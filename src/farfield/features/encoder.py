"""Templates, with the attributes that they produced in training."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Ints, Longs
from farfield.core.attributes import Attributes
from farfield.core.batch import Batch
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.lexicons import Lexicon
from farfield.features.lookup import Lookup, lookup_for
from farfield.features.templates import Atom, lexicons_for, parse
from farfield.features.values import Numbering, column_of, names_in
from farfield.features.views import reach

EDGE = "<edge>"


@component("encoder@1")
@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns a batch into attributes.

    values: each view's known values, numbered from 1. bags: the views with several a token.
    entries: for each template, its attributes as rows of value numbers, a column an atom.
    An attribute's id is its row, counting through all templates.
    """

    templates: tuple[str, ...]
    lexicons: Mapping[str, Lexicon]
    values: Mapping[str, tuple[str, ...]]
    bags: tuple[str, ...]
    entries: tuple[Ints, ...]

    def __post_init__(self) -> None:
        for template, atoms, rows in zip(self.templates, self._atoms, self.entries, strict=True):
            radices = self._radices(atoms)
            if math.prod(radices) >= 2**63:
                raise FarfieldError(f"the template {template!r} joins too many views. Split it.")
            if len(atoms) > 1 and any(view in self.bags for view, _ in atoms):
                raise FarfieldError(f"in {template!r}, a view that gives a list must stand alone.")
            if rows.shape[1:] != (len(atoms),) or ((rows < 0) | (rows >= radices)).any():
                raise FarfieldError(f"the attributes of {template!r} do not fit its views.")
        _ = self._numbering  # A name that is not registered is an error now, not at first use.

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.templates, self.lexicons, self.values, self.bags, self.entries)

    @cached_property
    def _atoms(self) -> list[tuple[Atom, ...]]:
        return [parse(template) for template in self.templates]

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering(self.values, self.bags, self.lexicons)

    @cached_property
    def firsts(self) -> Longs:
        """The id of each template's first attribute, then the number of attributes."""
        return np.cumsum([0, *map(len, self.entries)])

    @cached_property
    def count(self) -> int:
        return int(self.firsts[-1])

    def _radices(self, atoms: tuple[Atom, ...]) -> tuple[int, ...]:
        return tuple(len(self.values[view]) + 1 for view, _ in atoms)

    def _keys(self, template: int) -> Longs:
        radices = self._radices(self._atoms[template])
        return np.asarray(np.ravel_multi_index(tuple(self.entries[template].T), radices), np.int64)

    @cached_property
    def _lookup(self) -> Lookup:
        templates = []
        for atoms, bounds in zip(self._atoms, pairwise(self.firsts.tolist()), strict=True):
            if atoms[0][0] not in self.bags:
                row_of, radices = self._numbering.views.index, self._radices(atoms)
                own = [
                    (row_of(v), at, radix) for (v, at), radix in zip(atoms, radices, strict=True)
                ]
                templates.append((own, *bounds))
        keys = np.concatenate([self._keys(p) for p in range(len(self.templates))])
        return lookup_for(templates, keys)

    @cached_property
    def _parted(self) -> tuple[Lookup, list[int], dict[int, Lookup]]:
        rest, of_words = self._lookup.parted(self._numbering.word_views)
        return rest, rest.views(), of_words

    def encode(self, batch: Batch) -> Attributes:
        return self._attributes(batch, self._lookup, self._numbering.table(batch))

    def encode_apart(self, batch: Batch) -> tuple[Attributes, dict[int, Attributes]]:
        """`encode` for a long batch, which finds what depends on one word once for each word.

        Returns the tokens' other attributes. Then, by offset, the attributes that each distinct
        word gives the token it is that far from. A last word stands for what is beyond a sequence.
        """
        rest, views, of_words = self._parted
        by_word = self._numbering.by_word(batch)
        words = np.concatenate([by_word, np.zeros((len(by_word), 1), np.int32)], axis=1)
        alone = np.zeros(words.shape[1], np.int32)
        found = {
            offset: Attributes(*lookup(words, alone, alone), None, alone[:1], self.count)
            for offset, lookup in of_words.items()
        }
        return self._attributes(batch, rest, self._numbering.table(batch, by_word, views)), found

    def _attributes(self, batch: Batch, lookup: Lookup, values: Ints) -> Attributes:
        rows, ids = lookup(values, *batch.memo(reach))
        if not self.bags:
            return Attributes(rows, ids, None, batch.offsets, self.count)
        parts = [(t, self._bag_ids[p].take(n), x) for p, t, n, x in self._bag_values(batch)]
        tokens, extra, sizes = map(np.concatenate, zip(*parts, strict=True))
        known = (extra >= 0).nonzero()[0]
        order = known.take(tokens.take(known).argsort(kind="stable"))
        tokens, sizes, amounts = tokens.take(order), sizes.take(order), None
        # A token's values from bags follow its other attributes.
        places = rows.take(tokens + 1) + np.arange(len(order))
        others = np.ones(len(ids) + len(order), np.bool_)
        others[places] = False
        both = np.empty(len(others), np.int32)
        both[others], both[places] = ids, extra.take(order)
        if (sizes != 1).any():
            amounts = others.astype(np.float32)
            amounts[places] = sizes
        rows[1:] += np.bincount(tokens, minlength=len(batch)).cumsum()
        return Attributes(rows, both, amounts, batch.offsets, self.count)

    @cached_property
    def _bag_ids(self) -> dict[int, Ints]:
        """For each bag template, the attribute of each value number. An unknown -1 finds a -1."""
        found = {}
        for p, atoms in enumerate(self._atoms):
            if atoms[0][0] in self.bags:
                found[p] = np.full(self._radices(atoms)[0] + 1, -1, np.int32)
                found[p][self.entries[p][:, 0]] = np.arange(self.firsts[p], self.firsts[p + 1])
        return found

    def _bag_values(self, batch: Batch) -> Iterator[tuple[int, Longs, Ints, Float32s]]:
        """For each bag template: its number, and the (tokens, value numbers, amounts) it gives."""
        found = {view: self._numbering.bag(batch, view) for view in self.bags}
        for p in self._bag_ids:
            [(view, offset)] = self._atoms[p]
            tokens, numbers, amounts = found[view]
            if offset:
                inside = batch.memo(reach)[offset < 0].take(tokens) >= abs(offset)
                tokens, numbers, amounts = tokens[inside] - offset, numbers[inside], amounts[inside]
            yield p, tokens, numbers, amounts

    def _observed_keys(self, batch: Batch) -> Iterator[tuple[int, Longs]]:
        for p, _, numbers, _ in self._bag_values(batch):
            yield p, numbers[numbers >= 0].astype(np.int64)
        table = dict(zip(self._numbering.views, self._numbering.table(batch), strict=True))
        sides = batch.memo(reach)
        for p, atoms in enumerate(self._atoms):
            if atoms[0][0] not in self.bags:
                digits = np.array(
                    [np.roll(table[v], -at) * (sides[at > 0] >= abs(at)) for v, at in atoms]
                )
                whole = tuple(digits[:, (digits >= 0).all(axis=0)])
                yield p, np.asarray(np.ravel_multi_index(whole, self._radices(atoms)), np.int64)

    def with_templates(self, templates: Iterable[str]) -> "Encoder":
        """This encoder with more templates, which have no attributes yet."""
        new = {parse(each): each for each in templates if parse(each) not in self._atoms}
        return replace(
            self,
            templates=(*self.templates, *new.values()),
            values={**self.values, **{v: self.values.get(v, ()) for x in new for v, _ in x}},
            entries=(*self.entries, *(np.zeros((0, len(atoms)), np.int32) for atoms in new)),
        )

    def extended(self, batch: Batch, min_count: int = 1) -> tuple["Encoder", Longs]:
        """This encoder with the attributes that a batch adds, and the new ids of the old ones."""
        values, bags = {}, dict.fromkeys(self.bags)
        for view, known in self.values.items():
            given = column_of(batch, view, self.lexicons).values
            if any(isinstance(value, list | np.ndarray) for value in given):
                bags[view] = None
            found = [*known, *chain.from_iterable(map(names_in, given))]
            if wrong := [value for value in found if not isinstance(value, str)]:
                raise FarfieldError(
                    f"{view} gave {wrong[0]!r}. It must give strings, a vector or None."
                )
            values[view] = tuple(dict.fromkeys(found))
        wider = replace(self, values=values, bags=tuple(bags))
        entries = list(self.entries)
        for p, observed in wider._observed_keys(batch):
            keys, counts = np.unique(observed, return_counts=True)
            new = keys[(counts >= min_count) & ~np.isin(keys, wider._keys(p))]
            rows = np.transpose(np.unravel_index(new, wider._radices(self._atoms[p])))
            entries[p] = np.concatenate([entries[p], rows], dtype=np.int32)
        wider = replace(wider, entries=tuple(entries))
        shifts = np.repeat(wider.firsts[:-1] - self.firsts[:-1], np.diff(self.firsts))
        return wider, np.arange(self.count) + shifts

    def only(self, kept: Bools) -> "Encoder":
        """This encoder with some of its attributes, and without the values that they do not use."""
        masks = np.split(kept, self.firsts[1:-1])
        entries = [rows[mask] for rows, mask in zip(self.entries, masks, strict=True)]
        used = {view: np.arange(len(values) + 1) == 0 for view, values in self.values.items()}
        columns = [
            (view, rows[:, column])
            for atoms, rows in zip(self._atoms, entries, strict=True)
            for column, (view, _) in enumerate(atoms)
        ]
        for view, numbers in columns:
            used[view][numbers] = True
        for view, numbers in columns:
            numbers[:] = np.cumsum(used[view])[numbers] - 1
        values = {
            view: tuple(known[i] for i in used[view][1:].nonzero()[0])
            for view, known in self.values.items()
        }
        return replace(self, values=values, entries=tuple(entries))

    def name(self, attribute: int) -> str:
        """An attribute in words, such as "lower@1[-1]=mr & brief@1=Xx"."""
        p = int(self.firsts.searchsorted(attribute, "right")) - 1
        numbers = self.entries[p][attribute - self.firsts[p]].tolist()
        return " & ".join(
            f"{view}{f'[{offset}]' if offset else ''}={self.values[view][n - 1] if n else EDGE}"
            for (view, offset), n in zip(self._atoms[p], numbers, strict=True)
        )


def fit_encoder(
    batch: Batch,
    templates: Iterable[str],
    lexicons: Mapping[str, Lexicon] | None = None,
    min_count: int = 1,
) -> Encoder:
    """An encoder for the attributes that occur at least `min_count` times in a batch."""
    distinct = {parse(template): template for template in templates}
    if not distinct:
        raise FarfieldError("a model needs at least one template.")
    values: dict[str, tuple[str, ...]] = {view: () for atoms in distinct for view, _ in atoms}
    used = lexicons_for(values, lexicons or {})
    entries = tuple(np.zeros((0, len(atoms)), np.int32) for atoms in distinct)
    empty = Encoder(tuple(distinct.values()), used, values, (), entries)
    return empty.extended(batch, min_count)[0]
