"""One field's model, which ranks the places where its values could stand.

A value's chance is the sum over its places, so training needs to know the value, but not which of
its places is meant. Values are taken one by one until "no more" is the likeliest option, whose
weights learn how many values the field has and whether it may be empty.

Each document is learnt from twice, once without the features that name a word or its supplier.
Those would explain a few suppliers' documents alone, and leave nothing learnt for a new one.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, product, repeat
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.core.document import Span
from farfield.core.registry import component
from farfield.models.chain import Options as Limits
from farfield.models.ranker import Choice, Options, bagged, fit_log_linear
from farfield.tasks.records.captions import SORTS, meanings
from farfield.tasks.records.features import GENERAL, Page
from farfield.tasks.records.places import Places, shares
from farfield.tasks.records.styles import EMPTY, FILLED, LEVELS, Hints
from farfield.tasks.records.values import firms
from farfield.tasks.records.values.kinds import Kind, Match, Mention, words_of

# What is likely of any field. It decides while the sheet is too short to show it.
_PRIOR = {
    "heading in caption": 1.0,
    "caption means the heading's sort": 1.0,
    "caption means the heading": 2.0,
    "caption means no more or less": 1.0,
    "caption means another": -2.0,
    "typed before": 1.0,
    "typed elsewhere": -1.0,
    "bare number": -1.5,
    "cuts a word": -2.5,
    "cuts a code": -1.5,
    "part of a date": -3.0,
    "it is=caption": -2.0,
    "colon follows": -2.0,
    "in a caption": -2.0,
    "two sizes": -1.0,
    "tabs=1": -1.5,
    "tabs=2": -1.5,
    "means=invoice": -1.5,
    "means=number": -1.0,
    "means=bank": -1.0,
    "opens=cell": 0.5,
    "closes=cell": 0.5,
    "in most documents": -6.0,
    "a firm": 2.5,
    "a firm in short": -1.5,
    "the end of a firm": -1.5,
    "more than a firm": -1.5,
    "no name": -1.5,
    "ends in a date": -2.0,
    **{f"sender {x}": 1.5 for x in ("in the letterhead", "in a mail address")},
    **{f"receiver {x}": -1.5 for x in ("in the letterhead", "in a mail address")},
    **{f"either {x}": 0.7 for x in ("in the letterhead", "in a mail address")},
    "sender addressed": -2.0,
    "receiver addressed": 2.0,
    **{
        f"in its style={clue},{level}": 0.5
        for clue, level in product(("caption", "row above", "place", "value"), LEVELS)
    },
}
# What a caption means holds for more suppliers than a word does, so its weight is freer.
_PENALTY_OF_MEANINGS = 0.3
# A document whose value is hidden shows what it looks like to lack one. It counts for so much.
_WEIGHT_OF_HIDDEN = 0.1
# A first value, and a further one, is not given if it is less likely than this.
_LEAST_CHANCE = 0.25, 0.35
# Training drops a feature that is rarer than this.
_FEWEST_TIMES = 3
_SMALLEST_WEIGHT = 0.003


class Example(NamedTuple):
    """A document, and for each right value of one field the places that could be meant.

    If it is `complete`, there are no other values. `wrong` are places that a person has rejected.
    Its `weight` is less if many documents have its style.
    """

    page: Page
    matches: list[list[Match]]
    complete: bool
    wrong: Sequence[Span] = ()
    weight: float = 1.0


class Seen(NamedTuple):
    """The features of each place, and those of "no more" after each count of values."""

    mentions: Sequence[Mention]
    rows: list[list[str]]
    stops: list[list[str]]


class Value(NamedTuple):
    mention: Mention
    confidence: float


@component("record-field@1")
@dataclass(frozen=True, eq=False)
class Field:
    """A column of the sheet. A cell has up to `most` values, and `seen` counts the typed texts.

    `several` is the share of its filled cells that had more than one, and `optional` says whether
    any was empty. A column of firms has a `party`: "sender", "receiver" or "either".
    """

    heading: str
    kind: Kind
    most: int = 0
    several: float = 0.0
    optional: bool = False
    weights: Mapping[str, float] = field(default_factory=lambda: _PRIOR)
    seen: Mapping[str, int] = field(default_factory=dict)
    party: str = ""

    @property
    def label(self) -> str:
        return label_of(self.heading)

    def features(
        self,
        page: Page,
        mentions: Sequence[Mention],
        hints: Hints,
        others: Collection[str],
        is_usual: Callable[[str], bool],
        own: Collection[str] = (),
    ) -> Seen:
        """`others` are the values of other columns. `own`, in training, are this document's."""
        places, named = defaultdict(list), {word[:5] for word in words_of(self.heading)}
        meant = set(meanings(*words_of(self.heading))[0])
        for mention in mentions:
            places[mention.values[0]].append(mention)
        relations, shared = self.kind.relations(page.text, mentions), {}
        if self.party:
            relations = firms.compared(page.text, mentions)
        known = [value for value in places if self.seen.get(value, 0) > (value in own)]
        for value, found in places.items():
            shared[value] = [*page.repeats(found), *relations.get(value, ())]
            if any(x != value and x in value for x in known):
                shared[value].append("more than was typed")
            if any(x != value and value in x for x in known):
                shared[value].append("less than was typed")
            if (count := self.seen.get(value, 0) - (value in own)) > 0:
                shared[value] += ["typed before", f"typed={min(count, 3)}"]
            elif value in others:
                shared[value].append("typed elsewhere")
            elif self.party and is_usual(page.text[found[0].start : found[0].end]):
                shared[value].append("in most documents")
        rows = []
        for mention in mentions:
            found, beside = places[mention.values[0]], page.beside(mention.start)
            row = [*page.features(mention, self.kind), *shared[mention.values[0]]]
            row += [f"{self.party} {x}" for x in page.as_party(mention)] if self.party else ()
            means = set(beside.means)
            # The letters of PO-123 are no caption of its digits.
            if not beside.side.startswith("far") and "cuts a word" not in row:
                if named & {x[:5] for x in beside.caption}:
                    row.append("heading in caption")
                row += ["caption means the heading's sort"] * len(meant & means & SORTS)
                row += ["caption means the heading"] * len(meant & means - SORTS)
                if meant and meant == means:
                    row.append("caption means no more or less")
            if means - meant - SORTS:
                row.append("caption means another")
            row.append(f"turn={mention is found[0]},{mention is found[-1]}")
            is_hinted = hints and "in most documents" not in shared[mention.values[0]]
            for clue, level in product(page.clues(mention) if is_hinted else (), hints):
                if clue in hints[level]:
                    row.append(f"in its style={clue.partition('=')[0]},{level}")
            rows.append(row)
        stops = [["no more", f"no more={count}"] for count in range(self.most + 1)]
        stops[0] += [
            f"{x} in its style={y}" for x in (EMPTY, FILLED) for y in hints if x in hints[y]
        ]
        return Seen(mentions, rows, stops)

    def scores(self, rows: Sequence[Sequence[str]]) -> Floats:
        weight = self.weights.get
        return np.array([sum(map(weight, row, repeat(0.0))) for row in rows])

    def chosen(
        self, places: Places, scores: Floats, stops: Floats, given: Sequence[Mention]
    ) -> tuple[list[Value], float]:
        """Return the values, the `given` ones first, and the chance that there are no more.

        To have none is always doubtful if the sheet had no empty cell.
        """
        found = [Value(mention, 1.0) for mention in given]
        while (count := len({value.mention.values[0] for value in found})) < self.most:
            free = places.free([value.mention for value in found])
            chances, none = shares(np.where(free, scores, -np.inf), stops[count])
            sums = np.bincount(places.values, chances, 1)
            if not (chance := float(sums.max())):
                return found, 1.0 if found or self.optional else 0.5
            mention = places.mentions[int((chances * (places.values == sums.argmax())).argmax())]
            # Another value is no rival if both can be right. Other readings of these words are.
            chance /= 1 - self.several * float(chances[places.free([mention])].sum())
            if chance < _LEAST_CHANCE[count > 0] or (not count and chance < none):
                return found, none if found or self.optional else min(none, 0.5)
            found.append(Value(mention, min(chance, 1.0)))
        return found, 1.0

    def trained(
        self, examples: Sequence[Example], seen: Iterator[Seen], limits: Limits
    ) -> tuple["Field", list[list[Floats]]]:
        """Return it trained further, and for each example's values the chance of each match."""
        options, choices, meant = Options(self.weights), list[Choice](), []
        for example, (mentions, features, stops) in zip(examples, seen, strict=True):
            rows = options.add(features)
            choices += _choices(example, Places(mentions), rows, options.add(stops), self.most)
            row_of = {mention[:2]: row for mention, row in zip(mentions, rows, strict=True)}
            meant.append([[row_of[m.mention[:2]] for m in found] for found in example.matches])
        table, weights = options.table(), options.vector(self.weights)
        if choices:
            # A feature of one wrong option tells nothing, and most features are such.
            kept = (np.bincount(table.indices, minlength=len(weights)) >= _FEWEST_TIMES) | (
                weights != 0
            )
            kept[table[np.concatenate([each.rows[each.right] for each in choices])].indices] = True
            names = list(compress(options.index, kept))
            general = np.array([bool(GENERAL.match(name)) for name in names])
            trusted = [name in _PRIOR or "means" in name for name in names]
            weights[kept] = fit_log_linear(
                *bagged(table[:, kept], choices, general),
                limits.c2 * np.where(trusted, _PENALTY_OF_MEANINGS, 1.0),
                weights[kept],
                maxiter=limits.max_iterations,
                ftol=1e-4,
            )
        scores, pairs = table @ weights, zip(options.index, weights.round(3).tolist(), strict=True)
        chances = [[np.exp(scores[x] - scores[x].max()) for x in own] for own in meant]
        return replace(
            self, weights={k: w for k, w in pairs if abs(w) >= _SMALLEST_WEIGHT}
        ), chances


def label_of(heading: str) -> str:
    """Return a heading without the signs that mean something in a label."""
    label = heading.replace("/", "_").replace(">", "_")
    return f"{label}_" if label in ("O", "?") else label


def _choices(
    example: Example, places: Places, rows: Longs, stops: Longs, most: int
) -> Iterator[Choice]:
    """The steps by which a document's right values are taken, in the order of the text."""
    index = {mention[:2]: number for number, mention in enumerate(places.mentions)}
    found = sorted([match.mention for match in own] for own in example.matches)

    def choice(among: Bools, right: Sequence[int], count: int, weight: float = 1.0) -> Choice:
        marked = np.zeros(len(rows) + 1, bool)
        marked[right] = True
        kept = np.append(among, True) | marked
        return Choice(np.append(rows, stops[count])[kept], marked[kept], weight * example.weight)

    for count, own in enumerate(found):
        others = [mention for each in found if each is not own for mention in each]
        right = [index[mention[:2]] for mention in own]
        yield choice(
            places.free(others) & ~np.isin(places.values, places.values[right]), right, count
        )
    rest = places.free([mention for own in found for mention in own])
    if example.complete and len(found) < most:
        yield choice(rest, [-1], len(found))
    if example.complete and found:
        yield choice(rest, [-1], 0, _WEIGHT_OF_HIDDEN)
    if not example.complete and (wrong := rest & places.touching(example.wrong)).any():
        yield choice(wrong, [*(rest & ~wrong).nonzero()[0], -1], len(found))
