"""python-crfsuite's Tagger, which is also what `CRF.tagger_` is."""

import threading
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.core.lattice import Lattice, best_path, labelling
from farfield.crfsuite import model_file, predicting
from farfield.crfsuite.corpus import label_list
from farfield.crfsuite.encoding import Features
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.model import Model
from farfield.formats.atomic import atomic

_HEADER_FIELDS = (
    *("magic", "size", "type", "version", "num_features", "num_labels", "num_attrs"),
    *("off_features", "off_labels", "off_attrs", "off_labelrefs", "off_attrrefs"),
)


@dataclass(frozen=True)
class Info:
    """A model's contents. As in python-crfsuite, the header's values and the ids are strings."""

    header: dict[str, str]
    labels: dict[str, str]
    attributes: dict[str, str]
    transitions: dict[tuple[str, str], float]
    state_features: dict[tuple[str, str], float]


class Tagger:
    """Labels sequences with a CRFsuite model file, as pycrfsuite.Tagger does.

    Make one without arguments, and `open` a model. Each thread has its own current sequence.

    Args:
        model: For `CRF.tagger_`, the CRF's model. Opening another does not change the CRF.
        well_formed: Never predict what the tag scheme rules out, such as I-PER after O.

    >>> from farfield import crfsuite as pycrfsuite
    >>> crf = pycrfsuite.CRF().fit([[["Ada"], ["left"]]], [["PER", "O"]])
    >>> tagger = pycrfsuite.Tagger()
    >>> with tagger.open(crf.modelfile.name):
    ...     tagger.tag([["Ada"], ["left"]]), tagger.marginal("PER", 0) > 0.5
    (['PER', 'O'], True)
    """

    def __init__(self, model: Model | None = None, well_formed: bool = False) -> None:
        self._opened = model
        self.well_formed = well_formed
        self._current = threading.local()

    def __getstate__(self) -> dict[str, Any]:
        content = None if self._opened is None else model_file.serialise(self._opened)
        return vars(self) | {"_opened": content, "_current": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._use(state["_opened"] and model_file.parse(state["_opened"], "the pickled model"))

    def open(self, name: model_file.FilePath) -> "closing[Tagger]":
        """Read a model file. The result can be used in a `with` statement, which closes it."""
        return self._use(model_file.read(name))

    def open_inmemory(self, value: bytes) -> "closing[Tagger]":
        """The same for the content of a model file."""
        return self._use(model_file.parse(bytes(value), "the model in memory"))

    def close(self) -> None:
        """Forget the model."""
        self._use(None)

    def labels(self) -> list[str]:
        """Return the model's labels."""
        return list(self._model.labels)

    def set(self, xseq: Features) -> None:
        """Make this the sequence that tag, marginal and probability refer to."""
        self._current.scores = predicting.sequence_scores(self._model, xseq)
        self._current.lattice = self._current.marginals = None

    def tag(self, xseq: Features | None = None) -> list[str]:
        """Return the most probable labels for this sequence, or else for the current one."""
        if xseq is not None:
            self.set(xseq)
        if self.well_formed:
            return labelling(self._lattice, best_path(self._lattice), 0, True).labels
        return predicting.best_labels(self._model, self._scores)

    def marginal(self, y: str, pos: int) -> float:
        """The probability of label y at a position."""
        lattice = self._lattice
        if not 0 <= pos < len(lattice):
            raise InputError(f"there is no position {pos} in a sequence of {len(lattice)} tokens.")
        if self._current.marginals is None:
            self._current.marginals = lattice.marginals()
        table: Floats = self._current.marginals
        return float(table[pos, self._model.number(y, "y")])

    def probability(self, yseq: Iterable[str]) -> float:
        """The probability of a whole labelling."""
        labels = label_list(yseq, len(self._lattice), "yseq")
        path = [self._model.number(label, f"yseq[{t}]") for t, label in enumerate(labels)]
        return predicting.probabilities(self._lattice, [np.array(path, np.int32)])[0]

    def info(self) -> Info:
        """Return the model's header, labels, attributes and weights."""
        model = self._model
        values = model_file.HEADER.unpack_from(model_file.serialise(model))
        header = {
            name: f"0x{value:X}" if name.startswith("off_") else str(value)
            for name, value in zip(_HEADER_FIELDS, values, strict=True)
        }
        return Info(
            header | {"magic": values[0].decode(), "type": values[2].decode()},
            {name: str(number) for number, name in enumerate(model.labels)},
            {name: str(number) for number, name in enumerate(model.vocabulary.names())},
            dict(model.transition_features),
            dict(model.state_features),
        )

    def dump(self, filename: model_file.FilePath | None = None) -> None:
        """Write the model in CRFsuite's text format, to a file or to standard output."""
        info = self.info()
        sections = {
            "FILEHEADER": [f"{name}: {value}" for name, value in info.header.items()],
            "LABELS": [f"{number:>5}: {name}" for name, number in info.labels.items()],
            "ATTRIBUTES": [f"{number:>5}: {name}" for name, number in info.attributes.items()],
            "TRANSITIONS": [f"(1) {a} --> {b}: {w:f}" for (a, b), w in info.transitions.items()],
            "STATE_FEATURES": [
                f"(0) {a} --> {b}: {w:f}" for (a, b), w in info.state_features.items()
            ],
        }
        text = "".join(
            "\n  ".join([f"{title} = {{", *lines]) + "\n}\n\n" for title, lines in sections.items()
        )
        if filename is None:
            print(text, end="")
            return
        with atomic(filename) as file:
            file.write(text.encode("utf-8", "backslashreplace"))

    def _use(self, model: Model | None) -> "closing[Tagger]":
        self._opened, self._current = model, threading.local()
        return closing(self)

    @property
    def _model(self) -> Model:
        if self._opened is None:
            raise InputError("this tagger is closed. Open a model first.")
        return self._opened

    @property
    def _scores(self) -> Floats:
        scores: Floats | None = getattr(self._current, "scores", None)
        if scores is None:
            raise InputError("this thread has given the tagger no sequence. Call set(xseq) first.")
        return scores

    @property
    def _lattice(self) -> Lattice:
        scores = self._scores
        lattice: Lattice | None = self._current.lattice
        if lattice is None:
            offsets = np.unique(np.array([0, len(scores)], np.int32))
            lattice = predicting.lattice_of(self._model, scores, offsets, self.well_formed)
            self._current.lattice = lattice
        return lattice
