"""The default search under constraints that Viterbi cannot hold.

It starts from the best path without them and edits only what their violations point to. The
number of paths that it tries is bounded, so its time is linear in the document.
"""

import heapq
import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from operator import gt, lt
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Constraint, Judge, Scene
from farfield.constraints.reentry import Reentry
from farfield.constraints.tracking import Run
from farfield.core.lattice import path_score, rescored, tags_of
from farfield.decoding.edits import Edit, Editor, edited, touches
from farfield.decoding.moves import (
    Charge,
    charges,
    doubts,
    group_moves,
    self_contained,
    single_edits,
)
from farfield.decoding.search import ranked, search
from farfield.errors import BudgetError, InfeasibleError

_ROUNDS = 12
_TRIALS = 200  # in a round, of combinations and again of single edits
_PLACES = 32
_DOUBTS = 8
_EPSILON = 1e-9


def repair(
    scene: Scene, rules: Sequence[Reentry], constraints: Sequence[Constraint], start: Ints
) -> tuple[Ints, bool]:
    """A path that keeps every hard rule and scores no less than `start`, and whether it is best.

    The scene's lattice holds every Bias, and `start` is its best path under `rules`.
    """
    judges = [constraint.judge(scene) for constraint in constraints]
    if all(judge.log_factor(start) >= judge.ceiling for judge in judges):
        return start, True
    climber = _Climber(scene, [*judges, *(rule.judge(scene) for rule in rules)], start)
    climber.climb(_DOUBTS)
    if climber.best.breaches:
        climber.climb(8 * _DOUBTS)
    if climber.best.breaches:
        _retreat(scene, rules, climber)
        climber.climb(_DOUBTS)
    exact = _walk(scene, rules, sum(judge.ceiling for judge in judges), climber)
    if climber.best.breaches:
        named = zip([*constraints, *rules], climber.judges, strict=True)
        hard = [c.name for c, judge in named if judge in climber.refusing]
        where = "the lattice" if scene.document is None else scene.document.name
        if exact:
            others = " along with the other rules" if rules else ""
            raise InfeasibleError(f"no labelling of {where} meets {' and '.join(hard)}{others}.")
        raise BudgetError(
            f"the search found no labelling of {where} that meets {' and '.join(hard)}. "
            "There may be none: give a theta above 0 to allow a violation at a price."
        )
    return climber.best.path, exact


class _Standing(NamedTuple):
    """A path, its lattice score less the start's, and each judge's log factor.

    Fewer breaches of hard rules win. Then `score` does, which leaves those rules out.
    """

    path: Ints
    gain: float
    factors: list[float]
    breaches: float
    score: float

    def beats(self, other: "_Standing") -> bool:
        if abs(self.breaches - other.breaches) > _EPSILON:
            return self.breaches < other.breaches
        return self.score > other.score + _EPSILON


class _Climber:
    def __init__(self, scene: Scene, judges: list[Judge], start: Ints) -> None:
        self._scene, self.judges, self.start = scene, judges, start
        self._ceiling = sum(judge.ceiling for judge in judges)
        self.refusing: list[Judge] = []
        self.best = self._base = self.weigh(start, 0.0)
        self._trades: list[_Standing] = []

    def weigh(self, path: Ints, gain: float) -> _Standing:
        factors = [judge.log_factor(path) for judge in self.judges]
        if (total := sum(factors)) > -math.inf:
            return _Standing(path, gain, factors, 0.0, gain + total)
        breaches = total = 0.0
        for judge, factor in zip(self.judges, factors, strict=True):
            if factor > -math.inf:
                total += factor
                continue
            count = getattr(judge, "count", None)
            found = count(path) if count else sum(v.count for v in judge.violations(path))
            breaches += max(found, 1e-6)
            if judge not in self.refusing:
                self.refusing.append(judge)
        return _Standing(path, gain, factors, breaches, gain + total)

    def offer(self, path: Ints, gain: float) -> _Standing:
        if (standing := self.weigh(path, gain)).beats(self.best):
            self.best = standing
        return standing

    def climb(self, doubted: int) -> None:
        """Rounds of edits, while they bring a better path or show a new place to edit."""
        visited: dict[Run, None] = {}
        finished, rounds = True, 0.0
        while rounds < _ROUNDS:
            base = self._base = self.best
            editor = Editor(self._scene.lattice, base.path, self._floor())
            disputes = [
                (judge, charges(self._scene, judge, base.path))
                for judge, factor in zip(self.judges, base.factors, strict=True)
                if factor < 0
            ]
            runs = [run for _, found in disputes for charge in found for run in charge.runs]
            for judge, _ in disputes:
                runs += doubts(self._scene, judge, base.path, doubted)
            traded = self._traded()
            fresh = [run for run in dict.fromkeys(runs + traded) if run not in visited]
            if finished and not fresh:
                return
            places = fresh[: _PLACES + doubted]
            earlier = list(islice(reversed(visited), _PLACES))
            visited.update(dict.fromkeys(places))

            for judge, found in disputes:
                if len(found) > 1 or any(len(charge.runs) > 2 for charge in found):
                    for edits in group_moves(editor, judge, found):
                        self._try(edits)
            # Soft templates seldom need more than one edit of the obvious sort.
            plain = not base.breaches and all(self_contained(judge) for judge, _ in disputes)
            edits = single_edits(editor, places + earlier, 6 if plain else 16)
            if plain:
                edits = _promising(edits, [found for _, found in disputes], traded)
            edits = self._try_each(edits[:_TRIALS], plain, traded)
            if not (complete := self._combine(edits, _TRIALS // 16 if plain else _TRIALS)):
                self._sweep(edits)
            finished = self.best is base or (complete and plain)
            # The search lasts longer while it mends hard rules, and ends soon if it finds nothing.
            mended = self.best.breaches < base.breaches
            rounds += 0.25 if mended else _ROUNDS / 3 if self.best is base else 1

    def _floor(self) -> float:
        """The gain over this round's path that edits must exceed to have any chance."""
        if self.best.breaches:
            return -math.inf
        return self.best.score - self._ceiling - self._base.gain + _EPSILON

    def _try_each(self, edits: list[Edit], plain: bool, traded: list[Run]) -> list[Edit]:
        """The edits worth combining.

        If `plain`, that is the best for each place and effect, of those that gain in the lattice,
        help some rule, or may complete a trade.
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
            completes = any(edit.first < end and first < edit.end for first, end, _ in traded)
            if (helps or completes) and not touches(edit, rivals):
                rivals.append(edit)
                kept.append(edit)
        return kept

    def _try(self, edits: Sequence[Edit]) -> _Standing | None:
        base, gain = self._base, sum(edit.gain for edit in edits)
        if not edits or gain <= self._floor():
            return None
        trial = self.offer(edited(base.path, edits), base.gain + gain)
        if trial is not self.best and len(self._trades) < 2:
            new, old = trial.factors, base.factors
            if any(map(gt, new, old)) and any(map(lt, new, old)):
                self._trades.append(trial)
        return trial

    def _traded(self) -> list[Run]:
        """Where edits that mended one rule broke another. A further edit there may pay."""
        trades, self._trades = self._trades, []
        return [
            run
            for trade in trades
            if trade.gain - self._base.gain > self._floor()
            for judge, factor in zip(self.judges, trade.factors, strict=True)
            if factor < 0
            for charge in charges(self._scene, judge, trade.path)[:4]
            for run in charge.runs
        ]

    def _combine(self, edits: list[Edit], limit: int) -> bool:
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

    def _sweep(self, edits: list[Edit]) -> None:
        """Keep each edit that pays by itself, on top of what this round has changed already."""
        for edit in edits:
            best, around = self.best, slice(max(edit.first - 1, 0), edit.end + 1)
            hopeless = not best.breaches and best.gain + edit.gain + self._ceiling <= best.score
            if not hopeless and (best.path[around] == self._base.path[around]).all():
                self.offer(edited(best.path, [edit]), best.gain + edit.gain)


def _promising(edits: list[Edit], disputes: list[list[Charge]], traded: list[Run]) -> list[Edit]:
    """The edits that cost less than all the disputes that they reach, or may complete a trade."""
    stakes = [
        (list({run for charge in found for run in charge.runs}), sum(c.price for c in found))
        for found in disputes
    ]
    return [
        edit
        for edit in edits[:_TRIALS]
        if _reaches(edit, traded)
        or edit.gain + sum(stake for runs, stake in stakes if _reaches(edit, runs)) > 0
    ]


def _reaches(edit: Edit, runs: Sequence[Run]) -> bool:
    return any(edit.first <= end and first <= edit.end for first, end, _ in runs)


def _retreat(scene: Scene, rules: Sequence[Reentry], climber: _Climber) -> None:
    """Decode again and again, each time with the spans that broke a hard rule ruled out."""
    lattice, path = scene.lattice, climber.best.path
    scores, kind = lattice.scores.copy(), tags_of(lattice).kind
    origin = path_score(lattice, climber.start)
    for _ in range(2 * _ROUNDS):
        hard = [judge for judge in climber.judges if judge.log_factor(path) == -math.inf]
        banned = False
        for charge in (charge for judge in hard for charge in charges(scene, judge, path)):
            held = [run for run in charge.runs if kind[path[run[0]]] == run[2]]
            for first, end, label in held[:1] if charge.fault in held else held:
                scores[first:end, kind == label], banned = -np.inf, True
        if not banned:
            return
        try:
            path, score, _ = search(rescored(lattice, scores), rules)
        except (InfeasibleError, BudgetError):
            return
        if score == -math.inf:
            return
        climber.offer(path, path_score(lattice, path) - origin)


def _walk(scene: Scene, rules: Sequence[Reentry], ceiling: float, climber: _Climber) -> bool:
    """Go down the ranked paths of a small problem. True if none that is left can win."""
    length = len(scene.lattice)
    limit = 20_000 if length <= 16 else 500 if length <= 64 else 0
    if climber.best.breaches:
        limit = max(limit, min(5_000, 1_000_000 // (length + 1)))
    if not limit:
        return False
    origin = path_score(scene.lattice, climber.start)
    with suppress(BudgetError):
        for number, (path, score) in enumerate(ranked(scene.lattice, rules)):
            best = climber.best
            if not best.breaches and score - origin + ceiling <= best.score + _EPSILON:
                break
            if number == limit:
                return False
            climber.offer(path, path_score(scene.lattice, path) - origin)
        return True
    return False
