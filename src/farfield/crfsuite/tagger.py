"""What `CRF.tagger_` is: the methods of pycrfsuite.Tagger."""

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
    """Each thread has its own current sequence. Opening another model does not change the CRF."""

    def __init__(self, model: Model, well_formed: bool) -> None:
        self._opened: Model | None = model
        self.well_formed = well_formed
        self._current = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self._opened, self.well_formed)

    def open(self, name: model_file.FilePath) -> "closing[Tagger]":
        return self._use(model_file.read(name))

    def open_inmemory(self, value: bytes) -> "closing[Tagger]":
        return self._use(model_file.parse(bytes(value), "the model in memory"))

    def close(self) -> None:
        self._use(None)

    def labels(self) -> list[str]:
        return list(self._model.labels)

    def set(self, xseq: Features) -> None:
        """Make this the sequence that tag, marginal and probability refer to."""
        scored = predicting.Scored(self._model, [xseq], "xseq")
        self._current.lattice = scored.lattice(well_formed=self.well_formed)
        self._current.marginals = None

    def tag(self, xseq: Features | None = None) -> list[str]:
        if xseq is not None:
            self.set(xseq)
        return labelling(self._lattice, best_path(self._lattice), 0, True).labels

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
    def _lattice(self) -> Lattice:
        lattice: Lattice | None = getattr(self._current, "lattice", None)
        if lattice is None:
            raise InputError("this thread has given the tagger no sequence. Call set(xseq) first.")
        return lattice
