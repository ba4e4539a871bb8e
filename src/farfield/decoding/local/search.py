"""Hill climbing under global constraints.

It starts from the best path without them and edits only what their violations point to. The
number of paths that it tries is bounded, so its time is linear in the document.
"""

import heapq
import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import gt
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Constraint, Mention, Scorer, ScoringContext
from farfield.core.lattice import marginals_of, path_score, rescored, tags_of
from farfield.decoding.exact.k_best import ranked_paths
from farfield.decoding.exact.search import search
from farfield.decoding.local.edits import Edit, Editor, edited, touches
from farfield.decoding.local.moves import (
    Penalty,
    group_moves,
    likely_misses,
    penalties,
    single_edits,
)
from farfield.errors import BudgetError, InfeasibleError

_ROUNDS = 12
_TRIALS = 200  # in a round, of combinations and again of single edits
_PLACES = 32
_MISSES = 8
_EPSILON = 1e-9


def local_search(
    context: ScoringContext,
    rules: Sequence[Constraint],
    constraints: Sequence[Constraint],
    start: Ints,
    budget: int | None = None,
) -> tuple[Ints, bool]:
    """A path that keeps every hard rule and scores no less than `start`, and whether it is best.

    The context's lattice holds the unary potentials, and `start` is its best path under the
    counting `rules`. `constraints` are the global ones.
    """
    scorers = [constraint.scorer(context) for constraint in constraints]
    if all(scorer.log_factor(start) >= scorer.upper_bound for scorer in scorers):
        return start, True
    upper_bound = sum(scorer.upper_bound for scorer in scorers)
    scorers += [rule.scorer(context) for rule in rules]
    climber = HillClimber(context, scorers, start, budget)
    climber.climb(_MISSES)
    if climber.best.hard_violations:
        climber.climb(8 * _MISSES)
    if climber.best.hard_violations:
        _keep_surest_values(context, rules, climber, budget)
        climber.climb(8 * _MISSES)
    if climber.best.hard_violations:
        _ban_and_decode(context, rules, climber, budget)
        climber.climb(_MISSES)
    exact = _try_ranked_paths(context, rules, upper_bound, climber, budget)
    if climber.best.hard_violations:
        named = zip([*constraints, *rules], climber.scorers, strict=True)
        hard = [c.name for c, scorer in named if scorer in climber.broken]
        where = "the lattice" if context.document is None else context.document.name
        if exact:
            others = " along with the other rules" if rules else ""
            raise InfeasibleError(f"no labelling of {where} meets {' and '.join(hard)}{others}.")
        raise BudgetError(
            f"the search found no labelling of {where} that meets {' and '.join(hard)}. "
            "There may be none: raise any budget=, or give a theta above 0 to allow a violation."
        )
    return climber.best.path, exact


class Candidate(NamedTuple):
    """A path, its lattice score less the start's, and each scorer's log factor.

    Fewer violations of hard rules win. Then `score` does, which leaves those rules out.
    """

    path: Ints
    gain: float
    factors: list[float]
    hard_violations: float
    score: float

    def beats(self, other: "Candidate") -> bool:
        if abs(self.hard_violations - other.hard_violations) > _EPSILON:
            return self.hard_violations < other.hard_violations
        return self.score > other.score + _EPSILON


class HillClimber:
    """Keeps the best path found, and scores at most `budget` edited ones."""

    def __init__(
        self, context: ScoringContext, scorers: list[Scorer], start: Ints, budget: int | None
    ) -> None:
        self._trials_left = math.inf if budget is None else budget
        self._context, self.scorers, self.start = context, scorers, start
        self._upper_bound = sum(scorer.upper_bound for scorer in scorers)
        self.broken: list[Scorer] = []
        self.best = self._base = self.evaluate(start, 0.0)

    def evaluate(self, path: Ints, gain: float) -> Candidate:
        factors = [scorer.log_factor(path) for scorer in self.scorers]
        if (total := sum(factors)) > -math.inf:
            return Candidate(path, gain, factors, 0.0, gain + total)
        hard_violations = total = 0.0
        for scorer, factor in zip(self.scorers, factors, strict=True):
            if factor > -math.inf:
                total += factor
                continue
            hard_violations += max(scorer.count(path), 1e-6)
            if scorer not in self.broken:
                self.broken.append(scorer)
        return Candidate(path, gain, factors, hard_violations, gain + total)

    def offer(self, path: Ints, gain: float) -> Candidate:
        self._trials_left -= 1
        if (candidate := self.evaluate(path, gain)).beats(self.best):
            self.best = candidate
        return candidate

    def climb(self, misses: int) -> None:
        """Rounds of edits, while they bring a better path or show a new place to edit."""
        visited: dict[Mention, None] = {}
        finished, rounds = True, 0.0
        while rounds < _ROUNDS and self._trials_left > 0:
            base = self._base = self.best
            editor = Editor(self._context.lattice, base.path, self._floor())
            violated = [
                (scorer, penalties(self._context, scorer, base.path))
                for scorer, factor in zip(self.scorers, base.factors, strict=True)
                if factor < 0
            ]
            mentions = [
                mention
                for _, found in violated
                for penalty in found
                for mention in penalty.mentions
            ]
            for scorer, _ in violated:
                mentions += likely_misses(self._context, scorer, base.path, misses)
            fresh = [mention for mention in dict.fromkeys(mentions) if mention not in visited]
            if finished and not fresh:
                return
            stretches = fresh[: _PLACES + misses]
            earlier = list(islice(reversed(visited), _PLACES))
            visited.update(dict.fromkeys(stretches))

            for scorer, found in violated:
                if len(found) > 1 or any(len(penalty.mentions) > 2 for penalty in found):
                    for edits in group_moves(editor, scorer, found):
                        self._try(edits)
            # Soft field constraints seldom need more than one edit of the obvious sort.
            plain = not base.hard_violations and all(
                scorer.missing_labels == set() for scorer, _ in violated
            )
            edits = single_edits(editor, stretches + earlier, 6 if plain else 16)
            if plain:
                edits = _promising(edits, [found for _, found in violated])
            edits = self._try_each(edits[:_TRIALS], plain)
            if not (complete := self._try_sets(edits, _TRIALS // 16 if plain else _TRIALS)):
                self._keep_each_that_pays(edits)
            finished = self.best is base or (complete and plain)
            # The search lasts longer while it mends hard rules, and ends soon if it finds nothing.
            mended = self.best.hard_violations < base.hard_violations
            rounds += 0.25 if mended else _ROUNDS / 3 if self.best is base else 1

    def _floor(self) -> float:
        """The gain over this round's path that edits must exceed to have any chance."""
        if self.best.hard_violations:
            return -math.inf
        return self.best.score - self._upper_bound - self._base.gain + _EPSILON

    def _try_each(self, edits: list[Edit], plain: bool) -> list[Edit]:
        """The edits worth combining.

        If `plain`, that is the best for each place and effect, of those that gain in the lattice
        or help some rule.
        """
        kept: list[Edit] = []
        by_effect: dict[tuple[float, ...], list[Edit]] = {}
        for edit in edits:
            trial = self._try([edit])
            if trial is None or not plain:
                kept += [edit] if trial or edits[0].gain > 0 else []
                continue
            rivals = by_effect.setdefault(tuple(trial.factors), [])
            helps = edit.gain > 0 or any(map(gt, trial.factors, self._base.factors))
            if helps and not touches(edit, rivals):
                rivals.append(edit)
                kept.append(edit)
        return kept

    def _try(self, edits: Sequence[Edit]) -> Candidate | None:
        base, gain = self._base, sum(edit.gain for edit in edits)
        if not edits or gain <= self._floor() or self._trials_left <= 0:
            return None
        return self.offer(edited(base.path, edits), base.gain + gain)

    def _try_sets(self, edits: list[Edit], limit: int) -> bool:
        """Try sets of the edits, which are in order, cheapest first. True if none is left."""
        heap: list[tuple[float, tuple[int, ...]]] = [(-edits[0].gain, (0,))] if edits else []
        trials = 0.0
        while heap and trials < limit:
            loss, chosen = heapq.heappop(heap)
            *others, last = (edits[n] for n in chosen)
            if last.gain <= 0 and -loss <= self._floor():
                continue
            possible = not touches(last, others)
            trials += 1 if possible and others else 0.1
            if possible and others:
                self._try([*others, last])
            if (following := chosen[-1] + 1) < len(edits):
                loss -= edits[following].gain
                heapq.heappush(heap, (loss + last.gain, (*chosen[:-1], following)))
                if possible:
                    heapq.heappush(heap, (loss, (*chosen, following)))
        return not heap

    def _keep_each_that_pays(self, edits: list[Edit]) -> None:
        """Keep each edit that pays by itself, on top of what this round has changed already."""
        for edit in edits:
            best, around = self.best, slice(max(edit.first - 1, 0), edit.end + 1)
            hopeless = (
                not best.hard_violations and best.gain + edit.gain + self._upper_bound <= best.score
            )
            if self._trials_left <= 0:
                return
            if not hopeless and (best.path[around] == self._base.path[around]).all():
                self.offer(edited(best.path, [edit]), best.gain + edit.gain)


def _promising(edits: list[Edit], violated: list[list[Penalty]]) -> list[Edit]:
    """The edits that cost less than all the violations that they reach."""
    stakes = [
        (
            list({mention for penalty in found for mention in penalty.mentions}),
            sum(c.cost for c in found),
        )
        for found in violated
    ]
    return [
        edit
        for edit in edits[:_TRIALS]
        if edit.gain + sum(stake for mentions, stake in stakes if _reaches(edit, mentions)) > 0
    ]


def _reaches(edit: Edit, mentions: Sequence[Mention]) -> bool:
    return any(edit.first <= end and first <= edit.end for first, end, _ in mentions)


def _keep_surest_values(
    context: ScoringContext, rules: Sequence[Constraint], climber: HillClimber, budget: int | None
) -> None:
    """Decode once more, with each label whose values are limited only where its surest ones are.

    In a long table every edit that deletes a value may put another beside it.
    """
    lattice, path = context.lattice, climber.best.path
    scores, label_ids = lattice.scores.copy(), tags_of(lattice).label_ids
    chances = marginals_of(lattice)[np.arange(len(path)), path]
    for scorer in climber.scorers:
        if not (found := scorer.value_groups(path)) or not scorer.seen_labels:
            continue
        groups = sorted(found[0], key=lambda group: -sum(chances[a:b].min() for a, b, _ in group))
        allowed = np.tile(~np.isin(label_ids, list(scorer.seen_labels)), (len(path), 1))
        for first, end, _ in chain.from_iterable(groups[: found[1]]):
            allowed[first:end] = path[first:end, None] == np.arange(len(label_ids))
        scores[~allowed] = -np.inf
    with suppress(InfeasibleError, BudgetError):
        path, score, _ = search(rescored(lattice, scores), rules, budget=budget)
        if score > -math.inf:
            climber.offer(path, path_score(lattice, path) - path_score(lattice, climber.start))


def _ban_and_decode(
    context: ScoringContext, rules: Sequence[Constraint], climber: HillClimber, budget: int | None
) -> None:
    """Decode again and again, each time with the spans that broke a hard rule ruled out."""
    lattice, path = context.lattice, climber.best.path
    scores, label_id = lattice.scores.copy(), tags_of(lattice).label_ids
    origin = path_score(lattice, climber.start)
    for _ in range(2 * _ROUNDS):
        hard = [scorer for scorer in climber.scorers if scorer.log_factor(path) == -math.inf]
        banned = False
        for penalty in (penalty for scorer in hard for penalty in penalties(context, scorer, path)):
            held = [
                mention for mention in penalty.mentions if label_id[path[mention[0]]] == mention[2]
            ]
            for first, end, label in held[:1] if penalty.fault in held else held:
                scores[first:end, label_id == label], banned = -np.inf, True
        if not banned:
            return
        try:
            path, score, _ = search(rescored(lattice, scores), rules, budget=budget)
        except (InfeasibleError, BudgetError):
            return
        if score == -math.inf:
            return
        climber.offer(path, path_score(lattice, path) - origin)


def _try_ranked_paths(
    context: ScoringContext,
    rules: Sequence[Constraint],
    upper_bound: float,
    climber: HillClimber,
    budget: int | None,
) -> bool:
    """Go down the ranked paths of a small problem. True if none that is left can win."""
    length = len(context.lattice)
    limit = 20_000 if length <= 16 else 500 if length <= 64 else 0
    if climber.best.hard_violations:
        limit = max(limit, min(5_000, 1_000_000 // (length + 1)))
    if not limit:
        return False
    if budget is not None:
        limit = budget // (length + 1)
    origin = path_score(context.lattice, climber.start)
    with suppress(BudgetError):
        for number, (path, score, proven) in enumerate(
            ranked_paths(context.lattice, rules, budget)
        ):
            if not proven:
                return False
            best = climber.best
            if not best.hard_violations and score - origin + upper_bound <= best.score + _EPSILON:
                break
            if number == limit:
                return False
            climber.offer(path, path_score(context.lattice, path) - origin)
        return True
    return False
