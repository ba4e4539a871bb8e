"""How the other voters of a context vote on each doubtful event of a lattice.

An event is that a token is within a span of some label, is its first token, or is its last;
or that it is the first of any span, as each heading is of a section with another label.
A clue is a template, such as "brief@1[-1] & gap@1". Each token votes, with its marginals, on
the events of the tokens that have the same value of a clue and belong to other voters.
A voter is a line or a sequence.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield._kernels.votes import FIRST, LAST, likely_events, sum_of_others
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, marginals_of, tags_of
from farfield.features.lexicons import Lexicon
from farfield.features.templates import parse
from farfield.features.values import column_of
from farfield.features.views import line_offsets, spread

EVENTS = ("within", "first", "last", "boundary")
BOUNDARY = EVENTS.index("boundary")  # its label is always 0
LABEL = "label"  # the view that holds the first stage's likeliest label
STATISTICS = ("votes", "votes by chance", "recall", "precision")
GENERAL = ("how usual", "never seen")

# An event that is less likely than this, or as sure, is settled and costs no work.
_SETTLED = 3e-4


@dataclass(frozen=True, eq=False)
class Units:
    """The T positions of a lattice, which may be words, lines or whole entries.

    codes(view): a number (T,) from 1 for each position's value of a view.
    voters, contexts: the position at which each voter and each context begins, then T.
    counted (T,): the positions whose errors matter, which a sign between two fields does not.
    """

    codes: Callable[[str], Longs]
    voters: Ints
    contexts: Ints
    counted: Callable[[], Bools]

    @property
    def can_vote(self) -> bool:
        """Whether any context has more than one voter."""
        return len(np.unique(self.contexts)) < len(self.voters)


def tokens_of(batch: Batch, by_line: bool, lexicons: Mapping[str, Lexicon]) -> Units:
    """For a lattice over the tokens. With `by_line`, each line of a sequence is a voter."""

    def counted() -> Bools:
        return np.array([any(map(str.isalnum, word)) for word in batch.vocabulary])[batch.types]

    voters = np.union1d(batch.offsets, batch.memo(line_offsets)) if by_line else batch.offsets
    return Units(lambda v: view_codes(batch, v, lexicons)[0], voters, batch.contexts, counted)


def sequences_of(batch: Batch, lexicons: Mapping[str, Lexicon]) -> Units:
    """For a lattice with one position for each sequence. Its first token has its views' values."""
    heads, every = batch.offsets[:-1], np.arange(len(batch.offsets), dtype=np.int32)
    return Units(
        lambda view: view_codes(batch, view, lexicons)[0][heads],
        every,
        batch.offsets.searchsorted(batch.contexts).astype(np.int32),
        lambda: np.ones(len(heads), np.bool_),
    )


@dataclass(frozen=True, eq=False)
class EventVotes:
    """The statistics (F, N) of N doubtful events of one kind, and where they act on scores.

    Event n is about tokens[n] and labels[n]. For each of the C clues, `keys` has every token's
    value, alike (C, N) how many tokens of other voters share the event's, and `votes` the
    sum of their votes. Event owners[i] adds signs[i] times its gain to the flat scores at
    places[i].
    """

    statistics: Float32s
    tokens: Longs
    labels: Longs
    keys: list[Longs]
    votes: list[Float32s]
    alike: list[Float32s]
    owners: Longs
    places: Longs
    signs: Floats

    def add_to(self, scores: Floats, weights: Floats) -> None:
        gains = np.einsum("f,fn->n", weights.astype(np.float32), self.statistics)
        np.add.at(scores.reshape(-1), self.places, gains[self.owners] * self.signs)

    def gradient(self, score_gradient: Floats) -> Floats:
        """By the weights, given the score_gradient (T, K) by the scores."""
        by_cell = score_gradient.take(self.places) * self.signs
        by_event = np.bincount(self.owners, by_cell, self.statistics.shape[1])
        return np.asarray(self.statistics @ by_event.astype(np.float32), np.float64)


def view_codes(
    batch: Batch, view: str, lexicons: Mapping[str, Lexicon] | None = None
) -> tuple[Longs, list[str]]:
    """A code for each token's value of a view, and the values: code n is values[n - 1]."""
    column = column_of(batch, view, lexicons or {})
    values = list(map(str, column.values))
    numbers: dict[str, int] = {}
    known = np.fromiter(map(numbers.setdefault, values, count(1)), np.int64, len(values))
    return known.take(column.codes), values


def shifted(codes: Longs, offset: int, offsets: Ints) -> Longs:
    """The code `offset` tokens on, or 0 where that is outside the sequence."""
    if not offset:
        return codes
    moved = np.roll(codes, -offset)
    for step in range(abs(offset)):
        edge = offsets[1:] - 1 - step if offset > 0 else offsets[:-1] + step
        moved[edge[(edge >= offsets[:-1]) & (edge < offsets[1:])]] = 0
    return moved


def count_votes(
    units: Units,
    lattice: Lattice,
    clues: Sequence[Sequence[str]],
    pseudo_votes: float,
    centred: bool = False,
) -> list[EventVotes]:
    """The votes of each kind of event, given its clues. Those of the last kinds may be left out.

    If `centred`, recall and precision count only the votes beyond those expected by chance.
    """
    tags, offsets = tags_of(lattice), lattice.offsets
    voters, contexts = units.voters, units.contexts
    groups, pseudo = voters.searchsorted(contexts), np.float32(pseudo_votes)
    continuing = ~tags.may_start
    events, best = _events(lattice, continuing)
    if len(clues) > BOUNDARY:
        events.append(_boundaries(*events[FIRST], len(tags.labels)))
    codes = {LABEL: best.astype(np.int64) + 1} | {v: units.codes(v) for v in views_in(clues)}
    count_tokens = _VoteCounter(voters.astype(np.int64), groups, np.ones(len(lattice), np.float32))
    peers = spread(spread(np.diff(groups) - 1, groups.astype(np.int32)), voters)
    peer_tokens = spread(np.diff(contexts), contexts) - spread(np.diff(voters), voters)

    found = []
    for event, ((cells, chances), own) in enumerate(zip(events, clues, strict=False)):
        # The kernel lists a sequence's cells from its end, so they are sorted by sequence only.
        if len(voters) > len(offsets):
            order = cells.argsort()
            cells, chances = cells[order], chances[order]
        tokens, labels = np.divmod(cells, len(tags.labels))
        count_events = _VoteCounter(tokens.searchsorted(voters), groups, chances)
        doubtful = (chances < 1 - _SETTLED).nonzero()[0]
        at = tokens[doubtful]
        total, others = count_events(labels)[doubtful], peers[at].astype(np.float32)
        rate = total / (peer_tokens[at] + 1).astype(np.float32)
        rows = [np.minimum(total / (others + 1), 1), np.log1p(others) / 3 * np.exp(-total)]
        keys = [keys_of(clue, codes, offsets) for clue in own]
        all_votes = [
            count_events(each[tokens] * len(tags.labels) + labels)[doubtful] for each in keys
        ]
        all_alike = [count_tokens(each)[at] for each in keys]
        for votes, alike in zip(all_votes, all_alike, strict=True):
            rows += [np.log1p(votes / pseudo), np.log1p(alike * rate / pseudo)]
            telling = votes - alike * rate if centred else votes
            rows += [telling / (total + (1 if centred else 2)), telling / (alike + 1)]
        footprint = _footprint(event, at, labels[doubtful], tags, continuing, offsets)
        found.append(
            EventVotes(np.array(rows), at, labels[doubtful], keys, all_votes, all_alike, *footprint)
        )
    return found


def views_in(clues: Sequence[Sequence[str]]) -> set[str]:
    return {view for own in clues for clue in own for view, _ in parse(clue)} - {LABEL}


def _events(lattice: Lattice, continuing: Bools) -> tuple[list[tuple[Longs, Float32s]], Ints]:
    tags, length = tags_of(lattice), len(lattice)
    # Memory that is never written costs nothing.
    shape = 3, length * len(tags.labels)
    cells, chances = np.empty(shape, np.int64), np.empty(shape, np.float32)
    counts, best = np.zeros(3, np.int64), np.empty(length, np.int32)
    work = np.empty((3, len(tags.labels) + 1))
    likely_events(
        marginals_of(lattice),
        tags.label_ids,
        continuing,
        lattice.offsets,
        _SETTLED,
        work,
        cells,
        chances,
        counts,
        best,
    )
    return [(cells[e, :n], chances[e, :n]) for e, n in enumerate(counts)], best


def _boundaries(cells: Longs, chances: Float32s, labels: int) -> tuple[Longs, Float32s]:
    """The events that any span begins, from those that a span of each label does."""
    tokens, places = np.unique(cells // labels, return_inverse=True)
    return tokens * labels, np.bincount(places, chances).astype(np.float32)


class _VoteCounter:
    """Sums the weights of items with equal keys over the other voters of their context."""

    def __init__(self, cuts: Longs, groups: Longs, weights: Float32s) -> None:
        largest = int(np.diff(cuts[groups]).max(initial=0))
        slots = np.empty(2 << largest.bit_length(), np.int32)
        scratch = np.empty(len(weights), np.int32), np.empty((len(weights), 2))
        self._arguments = (weights, cuts, groups, slots, *scratch)

    def __call__(self, keys: Longs) -> Float32s:
        out = np.empty(len(keys), np.float32)
        sum_of_others(keys, *self._arguments, out)
        return out


def keys_of(clue: str, codes: dict[str, Longs], offsets: Ints) -> Longs:
    first, *rest = (shifted(codes[view], offset, offsets) for view, offset in parse(clue))
    for more in rest:
        # Wrapping around is harmless: this is a 64-bit hash.
        first = first * 0x1F3D5B79A1C5E3 + more
    return first


def _footprint(
    event: int, tokens: Longs, labels: Longs, tags: TagSet, continuing: Bools, offsets: Ints
) -> tuple[Longs, Longs, Floats]:
    """Each event as a signed sum of tags, by the identities in `likely_events`."""
    members = tags.label_ids == np.arange(len(tags.labels))[:, None]
    if event == BOUNDARY:
        members = members.any(axis=0, keepdims=True)
    begins = event in (FIRST, BOUNDARY)
    owners, tag = _members(members & ~continuing if begins else members, labels)
    places, signs = tokens[owners] * len(tags) + tag, np.ones(len(owners))
    if event != LAST:
        return owners, places, signs
    followed = np.ones(offsets[-1], np.bool_)
    followed[offsets[1:] - 1] = False
    later, tag = _members(members & continuing, labels)
    kept = followed[tokens[later]]
    later, tag = later[kept], tag[kept]
    return (
        np.append(owners, later),
        np.append(places, (tokens[later] + 1) * len(tags) + tag),
        np.append(signs, -np.ones(len(later))),
    )


def _members(table: Bools, labels: Longs) -> tuple[Longs, Longs]:
    """table[labels].nonzero(), for a table (L, K) with few tags a label."""
    ranked = np.argsort(~table, axis=1, kind="stable")[:, : table.sum(axis=1).max()]
    ranked = np.where(np.take_along_axis(table, ranked, axis=1), ranked, -1).T
    tags = ranked.take(labels, axis=1)
    kept = tags >= 0
    return np.broadcast_to(np.arange(len(labels)), tags.shape)[kept], tags[kept]
