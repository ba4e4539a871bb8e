"""A fitted model. It never changes, so any number of threads may use it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from farfield.crfsuite.errors import InputError
from farfield.crfsuite.vocabulary import Vocabulary
from farfield.errors import unknown
from farfield.models.chain import ChainWeights


@dataclass(frozen=True, eq=False)
class Model:
    """The labels, the attributes and their weights. As in CRFsuite, start and end weights are 0."""

    labels: tuple[str, ...]
    vocabulary: Vocabulary
    weights: ChainWeights

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    def number(self, label: object, place: str) -> int:
        if not isinstance(label, str) or label not in self._numbers:
            raise InputError(f"{place}: {unknown('label', label, self.labels)}")
        return self._numbers[label]

    @cached_property
    def state_features(self) -> dict[tuple[str, str], float]:
        return self._pairs(self.vocabulary.names(), self.weights.states)

    @cached_property
    def transition_features(self) -> dict[tuple[str, str], float]:
        return self._pairs(list(self.labels), self.weights.transitions)

    def _pairs(self, names: list[str], table: np.ndarray) -> dict[tuple[str, str], float]:
        rows, columns = table.nonzero()
        found = zip(rows.tolist(), columns.tolist(), table[rows, columns].tolist(), strict=True)
        return {(names[row], self.labels[column]): weight for row, column, weight in found}


def model_of(
    labels: tuple[str, ...],
    vocabulary: Vocabulary,
    cells: np.ndarray,
    amounts: np.ndarray,
    transitions: np.ndarray,
) -> Model:
    """Return a model whose flat table of state weights has these amounts in these cells.

    Released pickles name this function, so it keeps its name, its place and its arguments.
    """
    states, none = np.zeros((len(vocabulary), len(labels)), np.float32), np.zeros(len(labels))
    np.add.at(states.reshape(-1), cells, amounts.astype(np.float32))
    return Model(labels, vocabulary, ChainWeights(states, np.array(transitions), none, none))
