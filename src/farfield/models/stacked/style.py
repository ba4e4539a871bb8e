"""The style stage: a context's style, acting on the scores through weights that labels share.

It serves any unit: the words of a list, the lines of a document, or entries that have one class.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, count, repeat
from weakref import WeakKeyDictionary

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.chain import span_probabilities
from farfield.constraints.base import Violation
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import (
    Lattice,
    best_path,
    is_spent,
    marginals_of,
    path_score,
    rescored,
    tags_of,
)
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.lexicons import Lexicon
from farfield.features.templates import resolve
from farfield.models.stacked.reasons import vote_reasons
from farfield.models.stacked.style_rules import StyleRules, line_rules
from farfield.models.stacked.votes import (
    EVENTS,
    GENERAL,
    LABEL,
    STATISTICS,
    EventVotes,
    Units,
    count_votes,
    tokens_of,
    views_in,
)

Clues = tuple[tuple[str, ...], ...]
# From the voted lattice to a loss, and its derivative by each score.
Aim = Callable[[Lattice], tuple[float, Floats]]

# Each weight is held near the mean of its statistic's weights, and that mean loosely near 0.
# Lists are the sample, so with few of them the stage has in effect four weights.
_SPREAD_PENALTY = 20.0
_SIZE_PENALTY = 2.0
_EVALUATIONS = 20
_NUDGE = 1e-4
_POOLED = 20
_PSEUDO_VOTES = 0.25

# The default clues where the tokens are lines.
LINE_CLUES = (
    "indent@1 & gap@1 & gap@1[1]",
    "brief@1",
    "first-word@1",
    "last-word@1",
    f"{LABEL}[-1] & indent@1 & gap@1",
)


def clues_from(form: str = "brief@1", kind: str = "folded@1") -> Clues:
    """The clues of each event, from a coarse and a finer view of a token."""
    return (
        ("lower@1", "lower@1 & lower@1[1]", kind),
        (
            f"{form}[-1] & gap@1 & {form}",
            f"{form}[-2] & {form}[-1]",
            f"{kind} & {kind}[1]",
            f"{LABEL}[-1]",
            f"{LABEL}[-1] & {form}[-1]",
        ),
        (
            f"{form} & gap@1[1] & {form}[1]",
            f"{form}[-1] & {form}",
            f"{kind}[1] & {kind}[2]",
            f"{LABEL}[1]",
        ),
    )


@component("style@1")
@dataclass(frozen=True, eq=False)
class Style:
    """For each kind of event, its clues and the weights of their statistics.

    No weight belongs to a label. A voter that is alone in its context keeps its scores.
    `lexicons` are those that the clues read. The last two fields are for `count_votes`.
    """

    clues: Clues
    weights: tuple[Floats, ...]
    by_line: bool = False
    lexicons: Mapping[str, Lexicon] | None = None
    pseudo_votes: float = _PSEUDO_VOTES
    centred: bool = False

    def __post_init__(self) -> None:
        sizes = [(len(GENERAL) + len(STATISTICS) * len(own),) for own in self.clues]
        if not 0 < len(sizes) <= len(EVENTS) or [np.shape(w) for w in self.weights] != sizes:
            raise FarfieldError("the second stage's weights do not fit its clues.")
        if not (all(np.isfinite(w).all() for w in self.weights) and self.pseudo_votes > 0):
            raise FarfieldError("the second stage's weights are not all finite.")
        resolve(views_in(self.clues), self.lexicons or {})

    @property
    def name(self) -> str:
        return "style"

    def refine(self, batch: Batch, lattice: Lattice) -> Lattice:
        units = self._units(batch)
        # Only explanations need the votes again, and nothing explains a spent lattice.
        if is_spent(lattice) or not units.can_vote:
            return self.voted(units, lattice)
        return _voted(lattice, self._votes(batch, lattice), self.weights)

    def voted(self, units: Units, lattice: Lattice) -> Lattice:
        """As `refine`, for a lattice over other units than the tokens of a batch."""
        if not units.can_vote:
            return lattice
        return _voted(lattice, self._counted(units, lattice), self.weights)

    def _counted(self, units: Units, lattice: Lattice) -> Iterator[EventVotes]:
        return count_votes(units, lattice, self.clues, self.pseudo_votes, self.centred)

    def _units(self, batch: Batch) -> Units:
        return tokens_of(batch, self.by_line, self.lexicons or {})

    def _votes(self, batch: Batch, lattice: Lattice) -> list[EventVotes]:
        known = batch.memo(_votes_by_lattice).setdefault(lattice, {})
        if self not in known:
            known[self] = list(self._counted(self._units(batch), lattice))
        return known[self]

    def for_tags(self, tags: TagSet) -> "Style":
        return self

    def rules(self, batch: Batch, tags: TagSet, path: Ints) -> list[str]:
        if are_lines(batch):
            return line_rules(batch, self._units(batch), next(chain(*self.clues)), tags, path)
        return list(StyleRules(batch, tags, path, self._units(batch).voters).rules())

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        events = list(zip(self.clues, self.weights, self._votes(batch, lattice), strict=True))
        return vote_reasons(batch, self._units(batch).voters, lattice, path, firsts, ends, events)


def by_log_votes(clue: str, weight: float) -> Style:
    """The simplest style: a label gains `weight` times the log of 1 + its votes under one clue."""
    weights = weight * np.array([name == "votes" for name in GENERAL + STATISTICS], np.float64)
    return Style(((clue,),), (weights,), pseudo_votes=1.0)


def are_lines(batch: Batch) -> bool:
    """Whether the tokens are lines, or parts of lines, and not words."""
    return 2 * sum(" " in word for word in batch.vocabulary) > len(batch.vocabulary)


def _votes_by_lattice(batch: Batch) -> WeakKeyDictionary[Lattice, dict[Style, list[EventVotes]]]:
    return WeakKeyDictionary()


def _voted(lattice: Lattice, found: Iterable[EventVotes], weights: tuple[Floats, ...]) -> Lattice:
    scores = lattice.scores if is_spent(lattice) else lattice.scores.copy()
    # Unlike a loop, this lets go of one kind's votes before the next are counted.
    deque(map(EventVotes.add_to, found, repeat(scores), weights), 0)
    return rescored(lattice, scores)


def fit_style(
    units: Units,
    lattice: Lattice,
    gold: Ints,
    clues: Clues,
    progress: Callable[[int, float], None] | None = None,
    *,
    of_lines: bool = False,
) -> Style:
    """The weights with the fewest expected errors on held-out scores, or for lines the likeliest.

    For words, likelihood is dominated by lists that are labelled wrongly throughout and with
    confidence, which no vote can mend, and it shrinks every weight for them. For lines it is the
    expected errors that mislead, since one wrong heading counts for all the lines of its section.
    """
    from scipy.optimize import minimize

    pooled = replace(units, contexts=_pooled(units))
    # Most lines look like many others, so for them the votes by chance are a large share.
    found = list(count_votes(pooled, lattice, clues, _PSEUDO_VOTES, centred=of_lines))
    aim = _likelihood(lattice, gold) if of_lines else _risk(units, lattice, gold)
    cuts = np.cumsum([len(each.statistics) for each in found])[:-1]
    if of_lines:
        # The other statistics grow with any votes at all. Where all lines look alike, they would
        # learn how often a label recurs, which is not style and is left to the re-entry factors.
        penalty = np.eye(len(names := _names(clues)))
        basis = penalty[:, np.isin(names, ("recall", "precision"))]
    else:
        penalty, basis = _penalty(clues), _whitening(found)
    evaluations = count(1)

    def objective(point: Floats) -> tuple[float, Floats]:
        weights = basis @ point
        loss, score_gradient = aim(_voted(lattice, found, tuple(np.split(weights, cuts))))
        loss += float(weights @ penalty @ weights)
        gradient = np.concatenate([each.gradient(score_gradient) for each in found])
        if progress:
            progress(next(evaluations), loss)
        return loss, basis.T @ (gradient + 2 * penalty @ weights)

    limits = {"maxfun": _EVALUATIONS, "ftol": 1e-4}
    start = np.zeros(basis.shape[1])
    best = minimize(objective, start, jac=True, method="L-BFGS-B", options=limits)
    return Style(clues, tuple(np.split(basis @ best.x, cuts)), centred=of_lines)


def _risk(units: Units, lattice: Lattice, gold: Ints) -> Aim:
    tags = tags_of(lattice)
    # Where a sequence has several lines, one label may have many spans in a row. A wrong boundary
    # between them is then an error too.
    kind = np.arange(len(tags)) if len(units.voters) > len(lattice.offsets) else tags.label_ids
    wrong = (kind != kind[gold][:, None]) & units.counted()[:, None]
    return lambda voted: expected_errors(voted, wrong, _NUDGE)


def expected_errors(lattice: Lattice, wrong: Bools, nudge: float) -> tuple[float, Floats]:
    """The expected number of `wrong` (T, K) tags, and its derivative by each score.

    That derivative is the tag's covariance with the number of errors, which is also how fast its
    marginal grows when every error is rewarded a little. The lattice's scores are used up.
    """
    marginals = marginals_of(lattice)
    np.add(lattice.scores, nudge, out=lattice.scores, where=wrong)
    growth = marginals_of(lattice)
    growth -= marginals
    growth /= nudge
    return float(marginals.sum(where=wrong)), growth


def _likelihood(lattice: Lattice, gold: Ints) -> Aim:
    """How much less likely the right tags are than under `lattice`, in logs."""
    right = np.arange(len(gold)), gold
    before = log_partition(lattice)

    def aim(voted: Lattice) -> tuple[float, Floats]:
        errors = marginals_of(voted)
        errors[right] -= 1
        possible = np.isfinite(lattice.scores[right])
        gain = (voted.scores[right][possible] - lattice.scores[right][possible]).sum()
        return log_partition(voted) - before - float(gain), errors

    return aim


def log_partition(lattice: Lattice) -> float:
    """log Z = the score of any path - its log probability. The best path's does not underflow."""
    path, cuts, steps = best_path(lattice), lattice.offsets, lattice.transitions
    never = np.zeros_like(steps, np.bool_)
    chances = span_probabilities(lattice.scores, steps, cuts, never, path, cuts[:-1], cuts[1:])
    return path_score(lattice, path) - float(np.log(np.maximum(chances, 1e-300)).sum())


def _pooled(units: Units) -> Ints:
    """The contexts, with lone voters joined into lists that show what mixed styles are like."""
    contexts = np.unique(units.contexts)
    lone = np.diff(units.voters.searchsorted(contexts)) == 1
    joined = np.append(False, lone[1:] & lone[:-1]) & (np.cumsum(lone) % _POOLED != 1)
    return contexts.compress(np.append(~joined, True))


def _names(clues: Clues) -> list[str]:
    """The statistic that each weight belongs to."""
    return [name for own in clues for name in GENERAL + STATISTICS * len(own)]


def _penalty(clues: Clues) -> Floats:
    """The matrix of the quadratic penalty on all the weights."""
    names = np.array(_names(clues))
    same = names[:, None] == names
    mean = same / same.sum(axis=1)
    return np.asarray(_SPREAD_PENALTY * (np.eye(len(names)) - mean) + _SIZE_PENALTY * mean)


def _whitening(found: list[EventVotes]) -> Floats:
    """A basis in which the statistics are uncorrelated, so that few steps are needed."""
    from scipy.linalg import block_diag

    moments = block_diag(*(s @ s.T / max(s.shape[1], 1) for s in (b.statistics for b in found)))
    return np.asarray(
        0.3 * np.linalg.inv(np.linalg.cholesky(moments + 0.01 * np.eye(len(moments)))).T
    )
