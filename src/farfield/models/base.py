"""What a model is, and what one is trained from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield.constraints.base import Witness
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice
from farfield.features.lexicons import Lexicon
from farfield.models.chain import Options, Pool


class Model(Protocol):
    """Scores each token from its neighbourhood."""

    @property
    def tags(self) -> TagSet: ...

    def lattice(self, batch: Batch) -> Lattice:
        """One lattice for the whole batch, with the batch's offsets."""


class SecondStage(Witness, Protocol):
    """Rescores a model's lattice with what each context of the batch shows."""

    @property
    def name(self) -> str: ...

    def refine(self, batch: Batch, lattice: Lattice) -> Lattice: ...


@dataclass(frozen=True, eq=False)
class Course:
    """Everything that training one local model takes.

    dev: a batch, and how good a lattice of it is. `start` is a model to adapt.
    unknown (T,): tokens whose tag in `gold` means nothing. weights (T,): each token's document's.
    """

    batch: Batch
    gold: Ints
    tags: TagSet
    templates: tuple[str, ...]
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)
    min_count: int = 1
    options: Options = field(default_factory=Options)
    dev: tuple[Batch, Callable[[Lattice], float]] | None = None
    unlabelled: Batch | None = None
    start: Model | None = None
    unknown: Bools | None = None
    weights: Floats | None = None
    progress: Callable[[int, float], None] | None = None
    checkpoint: Path | None = None
    pool: Pool | None = None
