"""Aligning a list's lines to the pattern of those that are marked.

A token scores for a segment by how like it is to that segment's tokens in the marked lines. In each
later round all lines vote too, as in the style stage, so that what varies in a column is learnt.
No weight belongs to a label or a word, and so the same weights serve any list.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

import farfield.tasks.lists.views  # noqa: F401
from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield.core.batch import Batch
from farfield.core.lattice import Lattice, assemble, marginals_of, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.templates import resolve
from farfield.models.stacked.style import Clues
from farfield.models.stacked.votes import LABEL, keys_of, view_codes, views_in
from farfield.tasks.lists.pattern import TRAITS, Pattern, costs

# That a token is a segment's first, one of its others, and its last.
EVENTS = ("first", "inner", "last")
STATISTICS = 12
OPINIONS = 5
# Values of a clue with fewer tokens are taken as one, unless a marked line has them.
_RARE = 3
_PSEUDO_VOTES = 0.3
_RULED_OUT = -60.0


class Table(NamedTuple):
    """The V values that an event's C clues take.

    tokens: a sparse (T, V) table of which token has which. clue, counts (V,): each value's clue,
    and how many tokens have it. starts (C,): each clue's first value.
    """

    tokens: Any
    clue: Longs
    counts: Float32s
    starts: Longs

    def by_clue(self, amounts: Float32s) -> Float32s:
        """For each value, the sum of the amounts (V, S) over all values of its clue."""
        return np.asarray(np.add.reduceat(amounts, self.starts)[self.clue])


@component("follower@1")
@dataclass(frozen=True, eq=False)
class Follower:
    """The clues of each event, and for each of R rounds the weights that all lists share.

    A segment's weights are the sum of those of its traits. `weights` has (R, C, STATISTICS, traits)
    for each event. `trust` (R, 2, OPINIONS, traits) weighs a trained model's opinion of each tag.
    """

    clues: Clues
    weights: tuple[Floats, ...]
    trust: Floats

    def __post_init__(self) -> None:
        shapes = [(len(self.trust), len(own), STATISTICS, len(TRAITS)) for own in self.clues]
        fits = self.trust.shape[1:] == (2, OPINIONS, len(TRAITS)) and len(self.trust) > 0
        if not fits or len(shapes) != len(EVENTS) or [w.shape for w in self.weights] != shapes:
            raise FarfieldError("the weights for following a line do not fit their clues.")
        if not all(np.isfinite(w).all() for w in (*self.weights, self.trust)):
            raise FarfieldError("the weights for following a line are not all finite.")
        resolve(views_in(self.clues), {})

    def lattice(self, batch: Batch, pattern: Pattern, model: Lattice | None) -> Lattice:
        """Return the scores of the pattern's tags, given a model's scores of its own if any."""
        evidence = Evidence(batch, pattern, model, self.clues)
        lattice = self.scored(evidence, 0, evidence.statistics(None))
        for step in range(1, len(self.trust)):
            lattice = self.scored(evidence, step, evidence.statistics(marginals_of(lattice)))
        return lattice

    def scored(self, evidence: "Evidence", step: int, statistics: list[Float32s]) -> Lattice:
        """Return the lattice of one round."""
        pattern, offsets, gains = evidence.pattern, evidence.offsets, []
        for table, own, weights in zip(evidence.tables, statistics, self.weights, strict=True):
            of_segments = (weights[step, :, : len(own)] @ pattern.traits.T).astype(np.float32)
            gains.append(table.tokens @ np.einsum("fvs,vfs->vs", own, of_segments[table.clue]))
        first, inner, last = gains
        # A token is a segment's last if it is in it and the next token does not continue it.
        scores = np.stack([first + last, inner + last - np.roll(last, 1, axis=0)], axis=2)
        if evidence.opinions is not None:
            trust = (self.trust[step] @ pattern.traits.T).astype(np.float32)
            scores += np.einsum("ftsk,kfs->tsk", evidence.opinions, trust)
        flat = (scores - evidence.costs).reshape(len(scores), -1).astype(np.float64)
        flat[evidence.marked] = np.where(evidence.known[evidence.marked], 0, _RULED_OUT)
        return assemble(flat, pattern.transitions, pattern.tags, offsets)


class Evidence:
    """All that the weights apply to, for one list and one pattern."""

    def __init__(self, batch: Batch, pattern: Pattern, model: Lattice | None, clues: Clues) -> None:
        self.pattern, self.offsets, self.marked = pattern, batch.offsets, pattern.path >= 0
        self.known: Bools = pattern.path[:, None] == np.arange(2 * len(pattern.segments))
        codes = {view: view_codes(batch, view)[0] for view in views_in(clues)}
        self.opinions, codes[LABEL] = None, np.ones(len(batch), np.int64)
        if model is not None:
            marginals = marginals_of(model)
            self.opinions = _opinions(model, marginals, pattern)
            codes[LABEL] += marginals.argmax(axis=1)
        self.tables = [self._table([keys_of(x, codes, self.offsets) for x in own]) for own in clues]
        self.costs = costs(batch, pattern)
        self._lines = len(batch.offsets) - 1
        self._likeness = list(map(self._like_marks, self.tables, self.events(self.known)))

    def _table(self, keys: list[Longs]) -> Table:
        from scipy.sparse import csr_array

        columns, sizes = [], [0]
        for own in keys:
            _, values, counts = np.unique(own, return_inverse=True, return_counts=True)
            kept = counts >= _RARE
            kept[values[self.marked]] = True
            columns.append((np.cumsum(kept) * kept)[values] + sum(sizes))
            sizes.append(int(kept.sum()) + 1)
        cells, shape = np.column_stack(columns).ravel(), (len(self.marked), sum(sizes))
        rows = np.arange(0, len(cells) + 1, len(keys))
        tokens = csr_array((np.ones(len(cells), np.float32), cells, rows), shape)
        totals = np.bincount(cells, minlength=shape[1]).astype(np.float32)
        return Table(tokens, np.arange(len(keys)).repeat(sizes[1:]), totals, np.cumsum(sizes[:-1]))

    def events(self, marginals: Floats | Bools) -> list[Float32s]:
        """The chance (T, S) of each event, from those (T, 2S) of the tags."""
        first, inner = (marginals[:, n::2].astype(np.float32) for n in range(2))
        return [first, inner, first + inner - np.roll(inner, -1, axis=0)]

    def _like_marks(self, table: Table, events: Float32s) -> Float32s:
        """Six statistics (6, V, S) of how a value compares with those in the marked lines."""
        marks, counts = table.tokens.T @ events, np.maximum(table.counts, 1)[:, None]
        seen, shares = marks > 0, marks / np.maximum(table.by_clue(marks), 1)
        rarity = np.log(len(events) / counts) / 4
        # A value that stands about once in each line is a part of the list's style.
        once = np.minimum(counts / self._lines, self._lines / counts) ** 2
        # Where the marked lines agree with each other, another value is less likely.
        agreed = table.by_clue(shares * (marks > 1))
        unseen = (~seen * table.by_clue(shares * once), ~seen * agreed)
        return np.array([seen, shares, seen * rarity, seen * once, *unseen], np.float32)

    def statistics(self, marginals: Floats | None) -> list[Float32s]:
        """For each event, the statistics (F, V, S), with the votes of the round before if any."""
        if marginals is None:
            return self._likeness
        votes = map(self._votes, self.tables, self.events(marginals))
        return [np.concatenate(pair) for pair in zip(self._likeness, votes, strict=True)]

    def _votes(self, table: Table, events: Float32s) -> Float32s:
        cast, counts = np.maximum(table.tokens.T @ events, 0), table.counts[:, None]
        # Less one, which may be the token's own. Rare values are not alike.
        votes = np.maximum(cast - 1, 0)
        votes[table.starts] = 0
        total = table.by_clue(cast) + 1
        logs = np.log(votes + _PSEUDO_VOTES)
        by_chance = np.log(total * counts / len(events) + _PSEUDO_VOTES)
        usual = np.log(table.by_clue(cast * votes) / total + _PSEUDO_VOTES)
        of_lines = np.minimum(logs - np.log(self._lines), 0) / 3
        by_logs = ((logs - by_chance) / 3, (logs - usual) / 3, of_lines)
        found = [*by_logs, votes / (counts + 1), votes / total, np.minimum(votes / self._lines, 1)]
        return np.array(found, np.float32)


def _opinions(model: Lattice, marginals: Floats, pattern: Pattern) -> Float32s:
    """What a model says (OPINIONS, T, S, 2) of each tag, by how right it is on the marked lines."""
    tags, labels = tags_of(model), [segment.label for segment in pattern.segments]
    names = np.array([*tags.labels, "O"])[tags.label_ids]
    opens, outside = tags.may_start, tags.label_ids < 0
    same = [(names == x) & own for x in labels for own in (opens, ~opens | outside)]
    chances = (marginals @ np.array(same, np.float64).T).astype(np.float32)
    at = (pattern.path >= 0).nonzero()[0]
    segments: Ints = pattern.path[at] // 2
    right, sizes = chances[at, pattern.path[at]], np.bincount(segments, minlength=len(labels))
    own = np.bincount(segments, right, len(labels)) / np.maximum(sizes, 1)
    overall = own[sizes > 0].mean()
    own = np.where(sizes > 0, own, overall)[:, None].astype(np.float32)
    chances = chances.reshape(len(chances), -1, 2)
    logs, sure = np.log(chances + 0.02) / 2 + 1, np.float32(overall**4)
    return np.array([own * chances, own * logs, sure * chances, sure * logs, sure * own * logs])
