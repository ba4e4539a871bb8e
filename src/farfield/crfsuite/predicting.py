"""From a model and features to labels."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from farfield._kernels import logspace
from farfield._kernels.arrays import Ints
from farfield._kernels.chain import fill_path, viterbi, workspace
from farfield._kernels.states import state_scores
from farfield._kernels.vectors import LANES
from farfield.constraints.base import Constraint, as_constraints
from farfield.core.batch import batch_of
from farfield.core.document import Document
from farfield.core.lattice import (
    Lattice,
    assemble,
    best_path,
    part,
    path_score,
    position_scores,
    tags_of,
)
from farfield.crfsuite.corpus import Hint, choices, label_list, side_by_side
from farfield.crfsuite.encoding import Encoder, Features, sequences_of
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.model import Model
from farfield.errors import InfeasibleError

T = TypeVar("T")


class Predictions(list[T]):
    """A list with an entry for each sequence, which NumPy sees as 1-D whatever their lengths.

    scikit-learn needs that to join the folds of cross_val_predict.
    """

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.fromiter(self, object, len(self))

    def tolist(self) -> list[T]:
        return list(self)


class Scored:
    """Sequences' scores (T, K) laid end to end. `bounds` cut them, empty ones included.

    In `place`, {} stands for a sequence's number.
    """

    def __init__(self, model: Model, sequences: Iterable[Features], place: str) -> None:
        encoder = Encoder(model.vocabulary)
        for sequence in sequences:
            encoder.add(sequence, place)
        attributes = encoder.attributes()
        self.model, self.place = model, place
        self.bounds, self.offsets = encoder.offsets, attributes.offsets
        self.scores = model.weights.state_scores(attributes)

    def split(self, flat: list[T]) -> Predictions[list[T]]:
        return Predictions([flat[first:end] for first, end in pairwise(self.bounds)])

    def spelled(self, path: Ints) -> Predictions[list[str]]:
        labels = self.model.labels
        return self.split([labels[number] for number in path.tolist()])

    def best_path(self) -> Ints:
        return viterbi(self.scores, self.model.weights.transitions, self.offsets)

    def lattice(
        self, known: Iterable[Iterable[Hint] | None] | None = None, *, well_formed: bool = False
    ) -> Lattice:
        """The lattice in which only labellings that agree with what is known remain."""
        transitions, labels = self.model.weights.transitions, self.model.labels
        # Lattice's own checks would refuse an empty label, which CRFsuite allows.
        lattice = Lattice._adopt(self.scores.copy(), transitions.copy(), labels, self.offsets)
        if well_formed:
            lattice = assemble(lattice.scores, transitions, tags_of(lattice), self.offsets)
        for number, first, hints in () if known is None else self._beside(known, "known"):
            for t, hint in enumerate(hints):
                if hint is not None:
                    place = f"{self._named('known', number)}[{t}]"
                    names = choices(hint, place) or ()
                    allowed = [self.model.number(label, place) for label in names]
                    lattice.scores[first + t, np.delete(np.arange(len(labels)), allowed)] = -np.inf
        if well_formed and known is not None:
            blocked = np.isinf(position_scores(lattice, best_path(lattice))).nonzero()[0]
            if len(blocked):
                number = int(np.searchsorted(self.bounds, blocked[0], "right")) - 1
                raise InfeasibleError(f"no well-formed tags fit {self._named('known', number)}.")
        return lattice

    def constrained_path(
        self,
        lattice: Lattice,
        constraints: Iterable[Constraint],
        groups: Iterable[Hashable] | None,
        words: Iterable[Sequence[str]] | None,
    ) -> Ints:
        """The best path under constraints, each of which sees one document at a time."""
        from farfield.decoding.plan import Plan

        rules, documents = as_constraints(constraints), self._documents(groups)
        if not rules or not documents:
            return best_path(lattice)
        order = [number for members in documents.values() for number in members]
        lengths = np.diff(self.bounds)[order]
        offsets = np.cumsum([0, *lengths])
        rows = np.repeat(np.take(self.bounds, order) - offsets[:-1], lengths)
        rows += np.arange(len(rows))
        scores, labels = lattice.scores[rows], lattice.labels
        gathered = Lattice(scores, lattice.transitions, labels, offsets, well_formed=False)
        path = np.empty(len(rows), np.int32)
        if words is not None:
            sentences = [found for _, _, found in self._beside(words, "words")]
            texts = [
                Document.from_tokens([sentences[number] for number in members], id=name)
                for name, members in documents.items()
            ]
            path[rows] = Plan(rules).decode(gathered, batch_of(texts, None)).path
            return path
        cuts = offsets[np.cumsum([0, *map(len, documents.values())])].tolist()
        for name, (first, end) in zip(documents, pairwise(cuts), strict=True):
            try:
                decoded = Plan(rules).decode(part(gathered, first, end), None)
            except InfeasibleError as error:
                raise InfeasibleError(f"{name}: {error}") from None
            path[rows[first:end]] = decoded.path
        return path

    def fitted_rules(self, lattice: Lattice, y: Iterable[Iterable[str]]) -> list[Constraint]:
        from farfield.constraints.reentry import FittedReentry
        from farfield.training.validation import Validation

        gold = [
            self.model.number(label, f"y[{number}][{t}]")
            for number, _, labels in self._beside(y, "y")
            for t, label in enumerate(labels)
        ]
        if not gold:
            raise InputError("X and y hold no labelled token.")
        held_out = Validation(lattice, np.array(gold, np.int32), self.offsets)
        return list(FittedReentry(within="sequence").fit(held_out))

    def _documents(self, groups: Iterable[Hashable] | None) -> dict[str, list[int]]:
        """Each document's name, and its sequences that are not empty."""
        count = len(self.bounds) - 1
        keys = list(range(count) if groups is None else sequences_of(groups, "groups"))
        if len(keys) != count or not all(isinstance(key, Hashable) for key in keys):
            raise InputError(f"groups must hold one name or number for each of {count} sequences.")
        members: dict[Hashable, list[int]] = {}
        for number, key in enumerate(keys):
            if self.bounds[number + 1] > self.bounds[number]:
                members.setdefault(key, []).append(number)
        name = self.place.format if groups is None else "group {!r}".format
        return {name(key): numbers for key, numbers in members.items()}

    def _beside(self, values: Iterable[Any], name: str) -> Iterable[tuple[int, int, list[Any]]]:
        """Each sequence's number, its first position, and its values, one for each token."""
        pairs = side_by_side(pairwise(self.bounds), values, ("X", name))
        for number, ((first, end), found) in enumerate(pairs):
            found = [None] * (end - first) if found is None else found
            yield number, first, label_list(found, end - first, self._named(name, number))

    def _named(self, name: str, number: int) -> str:
        return f"{name}[{number}]" if "{}" in self.place else name


def best_labels(model: Model, xseq: Features) -> list[str]:
    """Plain Viterbi for one sequence, where a batch's bookkeeping would take most of the time."""
    encoder, weights, labels = Encoder(model.vocabulary), model.weights, model.labels
    length = encoder.add(xseq, "xseq")
    scores = np.empty((length + 2 * LANES, len(labels)))
    rows, path = encoder.rows[: length + 1], np.empty(length, np.int32)
    state_scores(weights.states, rows, encoder.ids, encoder.values, scores.ravel())
    offsets = np.array(encoder.offsets, np.int32)
    fill_path(
        scores[:length], weights.transitions, offsets, workspace(offsets, len(labels), 1), path
    )
    return [labels[number] for number in path.tolist()]


def probabilities(lattice: Lattice, paths: Iterable[Ints]) -> list[float]:
    """The probability of each path through one sequence."""
    last = logspace.forward(lattice.scores, lattice.transitions)[-1] if len(lattice) else [0.0]
    total = np.logaddexp.reduce(last)
    return [float(np.exp(min(path_score(lattice, path) - total, 0))) for path in paths]


def ranking(
    lattice: Lattice, constraints: Iterable[Constraint], count: int
) -> list[tuple[list[str], float]]:
    """One sequence's best labellings under the constraints, each with its probability without."""
    from farfield.decoding.alternatives import n_best

    found = n_best(lattice, constraints, count)
    paths = [np.array([*map(lattice.labels.index, each.labels)], np.int32) for each in found]
    return list(zip((each.labels for each in found), probabilities(lattice, paths), strict=True))
