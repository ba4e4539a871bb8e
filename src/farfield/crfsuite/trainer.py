"""python-crfsuite's Trainer."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from farfield.crfsuite import model_file, training
from farfield.crfsuite.corpus import PartialLabel, label_list
from farfield.crfsuite.encoding import Encoder, Features, ItemSequence
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.log import TrainingLog
from farfield.crfsuite.settings import DEFAULTS, MEANINGS, algorithm_named, checked
from farfield.crfsuite.vocabulary import vocabulary_from
from farfield.errors import unknown
from farfield.formats.atomic import check_writable

# CRFsuite's own names for the parameters, where the estimator's differ.
_RENAMED = {
    "min_freq": "feature.minfreq",
    "all_possible_states": "feature.possible_states",
    "all_possible_transitions": "feature.possible_transitions",
    "pa_type": "type",
    **{name: name.replace("_", ".", 1) for name in DEFAULTS["l2sgd"] if "calibration" in name},
}


class Trainer:
    """Collects labelled sequences and trains a CRFsuite model file, as pycrfsuite.Trainer does.

    A subclass can follow the training by overriding `message` or the methods named `on_...`.
    Afterwards `logparser` has `iterations` and `last_iteration`.

    Args:
        algorithm: "lbfgs" (the default), "l2sgd", "ap", "pa" or "arow".
        params: Values for some of `params()`, such as {"c1": 0.1, "feature.minfreq": 2}.
        verbose: Whether to print a line for each iteration.

    >>> import os
    >>> from farfield import crfsuite as pycrfsuite
    >>> trainer = pycrfsuite.Trainer(params={"max_iterations": 2}, verbose=False)
    >>> trainer.append([{"word": "Ada"}, {"word": "left"}], ["PER", "O"])
    >>> trainer.train(os.devnull)
    >>> trainer.logparser.iterations[0]["num"]
    1
    """

    logparser: TrainingLog | None = None

    def __init__(
        self,
        algorithm: str | None = None,
        params: Mapping[str, Any] | None = None,
        verbose: bool = True,
    ) -> None:
        self.verbose = verbose
        self._sequences: list[tuple[bytes, list[PartialLabel], int]] = []
        self._no_names = vocabulary_from()
        self.select(algorithm or "lbfgs")
        self.set_params(params or {})

    def append(self, xseq: Features, yseq: Iterable[PartialLabel], group: int = 0) -> None:
        """Add a copy of one sequence. `train` can hold out all those of one group."""
        # Pickling is the quickest way to copy dicts of features, and takes the least memory.
        try:
            copy = pickle.dumps(xseq)
        except (TypeError, AttributeError, pickle.PicklingError):
            copy = pickle.dumps(xseq := ItemSequence(xseq))
        length = Encoder(self._no_names).add(xseq, "xseq")
        self._sequences.append((copy, label_list(yseq, length, "yseq"), group))

    def clear(self) -> None:
        """Forget the sequences."""
        self._sequences = []

    def select(self, algorithm: str, type: str = "crf1d") -> None:
        """Choose the algorithm, with its default parameters."""
        if type != "crf1d":
            raise InputError(f"the only type of model is 'crf1d', not {type!r}.")
        self._algorithm = algorithm_named(algorithm)
        self._settings = dict(DEFAULTS[self._algorithm])

    def params(self) -> list[str]:
        """Return the names of the algorithm's parameters."""
        return [_RENAMED.get(name, name) for name in self._settings]

    def get(self, name: str) -> Any:
        """Return a parameter's value."""
        return self._settings[self._own_name(name)]

    def set(self, name: str, value: Any) -> None:
        """Change a parameter. A number may be given as a string."""
        own = self._own_name(name)
        self._settings[own] = checked(own, value, DEFAULTS[self._algorithm][own])

    def get_params(self) -> dict[str, Any]:
        """Return every parameter's value."""
        return {name: self.get(name) for name in self.params()}

    def set_params(self, params: Mapping[str, Any]) -> None:
        """Change several parameters."""
        for name, value in params.items():
            self.set(name, value)

    def help(self, name: str) -> str:
        """Return what a parameter means."""
        return MEANINGS[self._own_name(name)]

    def train(self, model: model_file.FilePath, holdout: int = -1) -> None:
        """Train, and write the model to this file.

        Args:
            model: The file. "" trains without saving, as when only the held-out scores are wanted.
            holdout: A group that is not learnt, but scored after each iteration.
        """
        if model:
            check_writable(model)
        learnt = [each for each in self._sequences if holdout < 0 or each[2] != holdout]
        held_out = [each for each in self._sequences if holdout >= 0 and each[2] == holdout]
        if not learnt:
            raise InputError(
                "there is nothing to learn from. Append sequences that are not held out."
            )
        parameters = {**self._settings, "algorithm": self._algorithm}
        dev = _labelled(held_out) if held_out else None
        fitted, self.logparser = training.train(
            parameters, _labelled(learnt), dev, observe=self._observe
        )
        if self.verbose:
            self.on_optimization_end(f"Trained in {self.logparser.training_seconds:.2f} s\n")
        if model:
            model_file.write(fitted, model)
        if self.verbose:
            self.on_end("")

    def message(self, message: str) -> None:
        """Receive each piece of the log, and print it if the trainer is verbose."""
        if self.verbose:
            print(message, end="", flush=True)

    def on_start(self, log: str) -> None:
        self.message(log)

    def on_featgen_progress(self, log: str, percent: int) -> None:
        self.message(log)

    def on_featgen_end(self, log: str) -> None:
        self.message(log)

    def on_prepared(self, log: str) -> None:
        self.message(log)

    def on_iteration(self, log: str, info: dict[str, Any]) -> None:
        self.message(log)

    def on_optimization_end(self, log: str) -> None:
        self.message(log)

    def on_end(self, log: str) -> None:
        self.message(log)

    def _observe(self, log: TrainingLog) -> None:
        self.logparser = log
        if not self.verbose:
            self.message(log.log[-1])
        elif log.last_iteration is not None:
            self.on_iteration(log.log[-1], log.last_iteration)
        else:
            self.on_start("")
            self.on_featgen_progress("", 100)
            self.on_featgen_end(log.log[-1])
            self.on_prepared("")

    def _own_name(self, name: str) -> str:
        names = dict(zip(self.params(), self._settings, strict=True))
        if name not in names:
            raise InputError(str(unknown(f"parameter of {self._algorithm}", name, names)))
        return names[name]


def _labelled(
    sequences: list[tuple[bytes, list[PartialLabel], int]],
) -> tuple[Iterator[Features], Iterator[list[PartialLabel]]]:
    return (pickle.loads(copy) for copy, _, _ in sequences), (labels for _, labels, _ in sequences)
