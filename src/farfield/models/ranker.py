"""A log-linear model that chooses among options.

P(option) ∝ exp(the sum of the weights of its features)
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs


class Choice(NamedTuple):
    """The options, as rows of a table, and which are right. One of those is meant, not all."""

    rows: Longs
    right: Bools
    weight: float = 1.0


class Options:
    """A table that is filled with a row of features for each option."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.index = {feature: number for number, feature in enumerate(known)}
        self.index = defaultdict(count(len(self.index)).__next__, self.index)
        self._columns, self._ends = array("i"), [0]

    def add(self, options: Iterable[Iterable[str]]) -> Longs:
        """Return the rows of these options."""
        index, first = self.index, len(self._ends) - 1
        for features in options:
            self._columns.extend(map(index.__getitem__, features))
            self._ends.append(len(self._columns))
        return np.arange(first, len(self._ends) - 1)

    def table(self) -> Any:
        from scipy import sparse

        shape = len(self._ends) - 1, len(self.index)
        return sparse.csr_array((np.ones(len(self._columns)), self._columns, self._ends), shape)

    def vector(self, weights: Mapping[str, float]) -> Floats:
        return np.array([weights.get(feature, 0.0) for feature in self.index])


def fit_ranker(
    choices: Iterable[tuple[Sequence[Sequence[str]], int]], c2: float, prior: Mapping[str, float]
) -> dict[str, float]:
    """Return the weights of features, given each choice's options and the right one's index."""
    options = Options(prior)
    rows = ((options.add(own), right) for own, right in choices)
    made = [Choice(own, own == own[right]) for own, right in rows]
    weights = fit_log_linear(options.table(), made, c2, options.vector(prior))
    return dict(zip(options.index, weights.round(3).tolist(), strict=True))


def bagged(table: Any, choices: Sequence[Choice], kept: Bools) -> tuple[Any, list[Choice]]:
    """Return them with a copy of each choice that has only the `kept` features.

    Those then get weights that serve when the others, which are stronger, are missing.
    """
    from scipy import sparse

    copies = [choice._replace(rows=choice.rows + table.shape[0]) for choice in choices]
    both = sparse.vstack([table, table @ sparse.diags(kept.astype(float))], "csr")
    return both, [*choices, *copies]


def fit_log_linear(
    table: Any, choices: Sequence[Choice], c2: float | Floats, prior: Floats, **limits: float
) -> Floats:
    """Maximise the log-likelihood of the right options, less c2 |w - prior|^2.

    `limits` are SciPy's options for L-BFGS, such as `maxiter`.
    """
    from scipy.optimize import minimize

    rows, right = (np.concatenate([choice[n] for choice in choices]) for n in (0, 1))
    sizes, counts = np.array([(len(each.rows), each.right.sum()) for each in choices]).T
    shares = np.array([choice.weight for choice in choices])

    def totals(scores: Floats, sizes: Longs) -> tuple[float, Floats]:
        """The weighted sum of each choice's log-sum-exp, and its gradient."""
        firsts = sizes.cumsum() - sizes
        tops = np.maximum.reduceat(scores, firsts)
        powers = np.exp(scores - tops.repeat(sizes))
        sums = np.add.reduceat(powers, firsts)
        return float(shares @ (tops + np.log(sums))), powers * (shares / sums).repeat(sizes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores, moved = (table @ weights)[rows], weights - prior
        (everything, errors), (wanted, chances) = (
            totals(scores, sizes),
            totals(scores[right], counts),
        )
        errors[right] -= chances
        gradient = table.T @ np.bincount(rows, errors, table.shape[0]) + 2 * c2 * moved
        return everything - wanted + float((c2 * moved) @ moved), gradient

    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B", options=limits).x)
