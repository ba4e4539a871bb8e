"""From a model and features to labels."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from farfield._kernels import logspace
from farfield._kernels.arrays import Floats, Ints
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
from farfield.crfsuite.corpus import PartialLabel, choices, label_list, paired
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


class ScoredSequences:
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

    def labels_of(self, path: Ints) -> Predictions[list[str]]:
        labels = self.model.labels
        return self.split([labels[number] for number in path.tolist()])

    def best_path(self) -> Ints:
        return viterbi(self.scores, self.model.weights.transitions, self.offsets)

    def lattice(
        self,
        known: Iterable[Iterable[PartialLabel] | None] | None = None,
        *,
        well_formed: bool = False,
    ) -> Lattice:
        """The lattice in which only labellings that agree with what is known remain."""
        labels = self.model.labels
        lattice = lattice_of(self.model, self.scores, self.offsets, well_formed)
        for number, first, partial_labels in (
            () if known is None else self._aligned_with(known, "known")
        ):
            for t, partial in enumerate(partial_labels):
                if partial is not None:
                    place = f"{self._named('known', number)}[{t}]"
                    names = choices(partial, place) or ()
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
            sentences = [found for _, _, found in self._aligned_with(words, "words")]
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

    def fitted_constraints(self, lattice: Lattice, y: Iterable[Iterable[str]]) -> list[Constraint]:
        from farfield.constraints.reentry import FittedReentry
        from farfield.training.validation import Validation

        gold = [
            self.model.number(label, f"y[{number}][{t}]")
            for number, _, labels in self._aligned_with(y, "y")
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

    def _aligned_with(
        self, values: Iterable[Any], name: str
    ) -> Iterable[tuple[int, int, list[Any]]]:
        """Each sequence's number, its first position, and its values, one for each token."""
        pairs = paired(pairwise(self.bounds), values, ("X", name))
        for number, ((first, end), found) in enumerate(pairs):
            found = [None] * (end - first) if found is None else found
            yield number, first, label_list(found, end - first, self._named(name, number))

    def _named(self, name: str, number: int) -> str:
        return f"{name}[{number}]" if "{}" in self.place else name


def sequence_scores(model: Model, xseq: Features) -> Floats:
    """Return one sequence's scores (T, K). A batch's bookkeeping would take most of the time."""
    encoder = Encoder(model.vocabulary)
    length = encoder.add(xseq, "xseq")
    scores = np.empty((length + 2 * LANES, len(model.labels)))
    rows = encoder.rows[: length + 1]
    state_scores(model.weights.states, rows, encoder.ids, encoder.values, scores.ravel())
    return scores[:length]


def best_labels(model: Model, scores: Floats) -> list[str]:
    """Return the Viterbi labels for one sequence's scores."""
    labels, offsets = model.labels, np.array([0, len(scores)], np.int32)
    path = np.empty(len(scores), np.int32)
    fill_path(scores, model.weights.transitions, offsets, workspace(offsets, len(labels), 1), path)
    return [labels[number] for number in path.tolist()]


def lattice_of(model: Model, scores: Floats, offsets: Ints, well_formed: bool) -> Lattice:
    transitions = model.weights.transitions
    # Lattice's own checks would refuse an empty label, which CRFsuite allows.
    lattice = Lattice._adopt(scores.copy(), transitions.copy(), model.labels, offsets)
    return (
        assemble(lattice.scores, transitions, tags_of(lattice), offsets) if well_formed else lattice
    )


def probabilities(lattice: Lattice, paths: Iterable[Ints]) -> list[float]:
    """The probability of each path through one sequence."""
    last = logspace.forward(lattice.scores, lattice.transitions)[-1] if len(lattice) else [0.0]
    total = np.logaddexp.reduce(last)
    return [float(np.exp(min(path_score(lattice, path) - total, 0))) for path in paths]


def n_best_labels(
    lattice: Lattice, constraints: Iterable[Constraint], count: int
) -> list[tuple[list[str], float]]:
    """One sequence's best labellings under the constraints, each with its probability without."""
    from farfield.decoding.alternatives import n_best

    found = n_best(lattice, constraints, count)
    paths = [np.array([*map(lattice.labels.index, each.labels)], np.int32) for each in found]
    return list(zip((each.labels for each in found), probabilities(lattice, paths), strict=True))
