"""How the other voters of a context vote on each doubtful event of a lattice.

An event is that a token is within a span of some label, is its first token, or is its last;
or that it is the first of any span, as each heading is of a section with another label.
A clue is a template, such as "brief@1[-1] & gap@1". Each token votes, with its marginals, on
the events of the tokens that have the same value of a clue and belong to other voters.
A voter is a line or a sequence.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs, ints
from farfield._kernels.votes import FIRST, LAST, add_to_keys, likely_events, sum_of_others
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, marginals_of, parts, tags_of
from farfield.features.lexicons import Lexicon
from farfield.features.templates import parse
from farfield.features.values import column_of, hashes_of
from farfield.features.views import line_offsets

EVENTS = ("within", "first", "last", "boundary")
BOUNDARY = EVENTS.index("boundary")  # its label is always 0
LABEL = "label"  # the view that holds the first stage's likeliest label
STATISTICS = ("votes", "votes by chance", "recall", "precision")
GENERAL = ("how usual", "never seen")

# An event that is less likely than this, or as sure, is settled and costs no work.
_SETTLED = 3e-4
# The marginals of so many positions are held at a time.
_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Units:
    """The T positions of a lattice, which may be words, lines or whole entries.

    codes(view): a number (T,) other than 0 for each position's value of a view.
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
        return len(set(self.contexts.tolist())) < len(self.voters)


def tokens_of(batch: Batch, by_line: bool, lexicons: Mapping[str, Lexicon]) -> Units:
    """For a lattice over the tokens. With `by_line`, each line of a sequence is a voter."""

    def counted() -> Bools:
        return np.array([any(map(str.isalnum, word)) for word in batch.vocabulary])[batch.types]

    voters = np.union1d(batch.offsets, batch.memo(line_offsets)) if by_line else batch.offsets
    return Units(lambda v: hashes_of(batch, v, lexicons), voters, batch.contexts, counted)


def sequences_of(batch: Batch, lexicons: Mapping[str, Lexicon]) -> Units:
    """For a lattice with one position for each sequence. Its first token has its views' values."""
    heads, every = batch.offsets[:-1], np.arange(len(batch.offsets), dtype=np.int32)
    return Units(
        lambda view: hashes_of(batch, view, lexicons)[heads],
        every,
        batch.offsets.searchsorted(batch.contexts).astype(np.int32),
        lambda: np.ones(len(heads), np.bool_),
    )


@dataclass(frozen=True, eq=False)
class EventVotes:
    """The statistics (F, N) of N doubtful events of one kind, and where they act on scores.

    Event n is about tokens[n] and labels[n]. For each of the C clues, keys (C, T) has every token's
    value, alike (C, N) how many tokens of other voters share the event's, and `votes` the
    sum of their votes. Event n adds its gain times signs[n] to the flat scores at places[n].
    """

    statistics: Float32s
    tokens: Longs
    labels: Longs
    keys: Longs
    votes: Float32s
    alike: Float32s
    places: Longs
    signs: Floats

    def add_to(self, scores: Floats, weights: Floats) -> None:
        gains = np.einsum("f,fn->n", weights.astype(np.float32), self.statistics)
        np.add.at(scores.reshape(-1), self.places.ravel(), (self.signs * gains[:, None]).ravel())

    def gradient(self, score_gradient: Floats) -> Floats:
        """By the weights, given the score_gradient (T, K) by the scores."""
        by_event = np.einsum("nm,nm->n", score_gradient.take(self.places), self.signs)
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
    for _ in range(abs(offset)):
        given, codes = codes, np.empty_like(codes)
        if offset > 0:
            codes[:-1], codes[offsets[1:] - 1] = given[1:], 0
        else:
            codes[1:], codes[offsets[:-1]] = given[:-1], 0
    return codes


def count_votes(
    units: Units,
    lattice: Lattice,
    clues: Sequence[Sequence[str]],
    pseudo_votes: float,
    centred: bool = False,
) -> Iterator[EventVotes]:
    """The votes of each kind of event, given its clues. Those of the last kinds may be left out.

    If `centred`, recall and precision count only the votes beyond those expected by chance.
    """
    tags, offsets, voters = tags_of(lattice), lattice.offsets, units.voters.astype(np.int64)
    groups, pseudo = voters.searchsorted(units.contexts), np.float32(pseudo_votes)
    events, best = _events(lattice)
    if len(clues) > BOUNDARY:
        events.append(_boundaries(*events[FIRST], len(tags.labels)))
    codes = {LABEL: best.astype(np.int64) + 1} | {v: units.codes(v) for v in views_in(clues)}
    # For each token: the other voters of its context, and their tokens.
    sizes, members = voters[1:] - voters[:-1], groups[1:] - groups[:-1]
    peers = (members - 1).repeat(members).astype(np.float32).repeat(sizes)
    lengths = (units.contexts[1:] - units.contexts[:-1]).repeat(members)
    peer_tokens = (lengths - sizes + 1).astype(np.float32).repeat(sizes)
    ones = np.ones(len(lattice), np.float32)

    def votes_on(event: int, own: Sequence[str]) -> EventVotes:
        cells, chances = events.pop(0)
        # The kernel lists a sequence's cells from its end, so they are sorted by sequence only.
        if len(voters) > len(offsets):
            order = cells.argsort()
            cells, chances = cells[order], chances[order]
        tokens = cells // len(tags.labels)
        labels = cells - tokens * len(tags.labels)
        doubtful = (chances < 1 - _SETTLED).nonzero()[0]
        at = tokens.take(doubtful)
        # Under the key of row 0 all tokens are alike, which gives each label's total.
        keys = np.zeros((1 + len(own), len(lattice)), np.int64)
        for row, clue in enumerate(own, 1):
            keys[row] = keys_of(clue, codes, offsets)
        with_labels, cuts = keys.take(tokens, axis=1), tokens.searchsorted(voters)
        with_labels *= len(tags.labels)
        with_labels += labels
        sums = _of_others(with_labels, chances, cuts, groups).take(doubtful, axis=1)
        total, votes = sums[0], sums[1:]
        del with_labels
        alike, others = _of_others(keys[1:], ones, voters, groups).take(at, axis=1), peers.take(at)
        by_chance = alike * (total / peer_tokens.take(at))
        telling = votes - by_chance if centred else votes
        table = np.empty((len(GENERAL) + len(own) * len(STATISTICS), len(at)), np.float32)
        table[0] = np.minimum(total / (others + 1), 1)
        table[1] = np.log1p(others) / 3 * np.exp(-total)
        table[2::4], table[3::4] = np.log1p(votes / pseudo), np.log1p(by_chance / pseudo)
        table[4::4], table[5::4] = telling / (total + (1 if centred else 2)), telling / (alike + 1)
        labels = labels.take(doubtful)
        footprint = _footprint(event, at, labels, tags, offsets)
        return EventVotes(table, at, labels, keys[1:], votes, alike, *footprint)

    return map(votes_on, count(), clues)


def views_in(clues: Sequence[Sequence[str]]) -> set[str]:
    return {view for atoms in map(parse, chain(*clues)) for view, _ in atoms} - {LABEL}


def _events(lattice: Lattice) -> tuple[list[tuple[Longs, Float32s]], Ints]:
    """The cells and the chances of the likely events of each kind, and the likeliest labels."""
    tags, best = tags_of(lattice), np.empty(len(lattice), np.int32)
    labels, found = len(tags.labels), []
    for first, own in parts(lattice, _AT_ONCE):
        # Memory that is never written costs nothing.
        shape, counts = (3, len(own) * labels), np.zeros(3, np.int64)
        cells, chances = np.empty(shape, np.int64), np.empty(shape, np.float32)
        given = marginals_of(own), tags.label_ids, ~tags.may_start, own.offsets, _SETTLED
        likely_events(*given, np.empty((3, labels + 1)), cells, chances, counts, best[first:])
        ends = enumerate(counts.tolist())
        found.append([(cells[e, :n] + first * labels, chances[e, :n].copy()) for e, n in ends])
    if len(found) == 1:
        return found[0], best
    columns = (zip(*event, strict=True) for event in zip(*found, strict=True))
    return [(np.concatenate(cells), np.concatenate(chances)) for cells, chances in columns], best


def _boundaries(cells: Longs, chances: Float32s, labels: int) -> tuple[Longs, Float32s]:
    """The events that any span begins, from those that a span of each label does."""
    tokens, places = np.unique(cells // labels, return_inverse=True)
    return tokens * labels, np.bincount(places, chances).astype(np.float32)


def _of_others(keys: Longs, weights: Float32s, cuts: Longs, groups: Longs) -> Float32s:
    """Sum the weights of the items with equal keys (C, N) over the other voters of each context."""
    count, out = len(weights), np.empty(keys.shape, np.float32)
    table = np.empty(count + (2 << count.bit_length()), np.int32)
    sum_of_others(keys, weights, cuts, groups, table, np.empty((count, 2)), out)
    return out


def keys_of(clue: str, codes: dict[str, Longs], offsets: Ints) -> Longs:
    keys = np.zeros(offsets.item(-1), np.int64)
    for view, offset in parse(clue):
        add_to_keys(np.ascontiguousarray(codes[view], np.int64), offset, ints(offsets), keys)
    return keys


def _footprint(
    event: int, tokens: Longs, labels: Longs, tags: TagSet, offsets: Ints
) -> tuple[Longs, Floats]:
    """The places (N, M) in the flat scores that each event is a sum of, and their signs."""
    places, signs = _terms(event, tags)
    places, signs = places.take(labels, axis=0), signs.take(labels, axis=0)
    places += (tokens * len(tags))[:, None]
    if event == LAST:
        ends = offsets.take(offsets.searchsorted(tokens, "right")).astype(np.int64)
        beyond = places >= (ends * len(tags))[:, None]
        places[beyond] = signs[beyond] = 0
    return places, signs


@lru_cache(maxsize=64)
def _terms(event: int, tags: TagSet) -> tuple[Longs, Floats]:
    """Each label's event as a signed sum of tags, by the identities in `likely_events`.

    The tags from K on are the next token's. Signs of 0 fill a row.
    """
    members = tags.label_ids == np.arange(len(tags.labels))[:, None]
    if event == BOUNDARY:
        members = members.any(axis=0, keepdims=True)
    here = members & tags.may_start if event in (FIRST, BOUNDARY) else members
    signs = np.hstack([here, -1.0 * (members & ~tags.may_start & (event == LAST))])
    places = np.argsort(signs == 0, axis=1, kind="stable")[:, : (signs != 0).sum(axis=1).max()]
    return places.copy(), np.take_along_axis(signs, places, axis=1)
