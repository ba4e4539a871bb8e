"""What a model is, and what one is trained from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Protocol

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.constraints.base import Violation
from farfield.core.batch import Batch
from farfield.core.labels import TagSet, tag_set
from farfield.core.lattice import Lattice
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder
from farfield.features.lexicons import Lexicon
from farfield.models import chain
from farfield.models.chain import Options


class Model:
    """Scores each token from its neighbourhood. To add one, see `kinds.py`."""

    # Whether it was trained elsewhere, so that farfield can only fit what comes after it.
    pretrained: ClassVar[bool] = False
    # Whether it runs threads of its own.
    threaded: ClassVar[bool] = False
    # Whether torch runs or trains it, on `device`.
    uses_device: ClassVar[bool] = False
    device: str | None = None

    @property
    def title(self) -> str:
        """What it is, for a person to read."""
        return type(self).__name__

    @property
    def tags(self) -> TagSet:
        raise NotImplementedError

    def lattice(self, batch: Batch) -> Lattice:
        """One lattice for the whole batch, with the batch's offsets."""
        raise NotImplementedError

    def on(self, device: str | None) -> "Model":
        """The same model on an accelerator, if it can use one."""
        return self

    def features(self) -> Encoder | None:
        """Its templates and their attributes, if it has any."""
        return None

    def strongest(self, label: str, count: int) -> list[tuple[float, str]]:
        """The attributes that speak most for a label, each after its weight."""
        return []


@dataclass(frozen=True, eq=False)
class ChainModel(Model):
    """A model with a weight for each attribute and tag, and for each transition between tags."""

    names: tuple[str, ...]
    encoder: Encoder
    weights: chain.ChainWeights

    def __post_init__(self) -> None:
        if self.weights.states.shape != (self.encoder.count, len(self.names)):
            raise FarfieldError("a model's weights do not fit its attributes and tags.")

    @cached_property
    def tags(self) -> TagSet:
        return tag_set(self.names)

    def features(self) -> Encoder:
        return self.encoder


class SecondStage(Protocol):
    """Rescores a model's lattice with what each context of the batch shows."""

    @property
    def name(self) -> str: ...

    def refine(self, batch: Batch, lattice: Lattice) -> Lattice: ...

    def for_tags(self, tags: TagSet) -> "SecondStage":
        """Return it for a model that has been adapted to these tags."""

    def rules(self, batch: Batch, tags: TagSet, path: Ints) -> list[str]:
        """The style that it sees in the local model's path, in words."""

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation]:
        """Say, for each run of tokens, why it has the tags of `path` and not those of `lattice`."""


@dataclass(frozen=True, eq=False)
class TrainingData:
    """Everything that training one local model takes.

    costs: of any wrong tag, and of O on a token that is in a span.
    dev: a batch, and how good a lattice of it is. `start` is a model to adapt, which gains
    the `templates` that it lacks.
    unknown (T,): tokens whose tag in `gold` means nothing. weights (T,): each token's document's.
    """

    batch: Batch
    gold: Ints
    tags: TagSet
    templates: tuple[str, ...]
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)
    min_count: int = 1
    options: Options = field(default_factory=Options)
    costs: tuple[float, float] = (0, 0)
    dev: tuple[Batch, Callable[[Lattice], float]] | None = None
    unlabelled: Batch | None = None
    start: Model | None = None
    unknown: Bools | None = None
    weights: Floats | None = None
    progress: Callable[[int, float], None] | None = None
    checkpoint: Path | None = None
    pool: "chain.Pool | None" = None

    def allowed(self) -> Ints | Bools:
        """The gold tags (T,), or with partial labels the tags (T, K) that each token may have."""
        if self.unknown is None:
            return self.gold
        return np.eye(len(self.tags), dtype=np.bool_)[self.gold] | self.unknown[:, None]

    def margins(self) -> Floats:
        """By how much (T, K) each token's right tag should lead each other."""
        (wrong, missed), outside = self.costs, self.tags.label_ids < 0
        table = np.where(~outside[:, None] & outside, missed, wrong) * (1.0 - np.eye(len(outside)))
        return np.asarray(table[self.gold])

    def refuse_what_needs_a_crf(self) -> None:
        if self.start is not None:
            raise FarfieldError(
                "only a CRF can be adapted to more data. Train a new model instead."
            )
        if self.unknown is not None or self.weights is not None:
            raise FarfieldError("only a CRF learns from weights, or from spans labelled '?'.")


Trainer = Callable[[TrainingData], Model]
