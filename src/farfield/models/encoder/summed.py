"""A chain model and an encoder in one lattice."""

from dataclasses import dataclass

from farfield._kernels.arrays import Floats
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice, rescored
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.encoder import Encoder
from farfield.models.base import Model
from farfield.models.encoder.network import Network


@component("encoder-sum@1")
@dataclass(frozen=True, eq=False)
class Summed(Model):
    """score = (1 - share) * the chain's + share * the encoder's log-probability"""

    chain: Model
    network: Network
    share: float

    threaded = True
    uses_device = True

    def __post_init__(self) -> None:
        if self.network.names != self.chain.tags.names or not 0 < self.share < 1:
            raise FarfieldError("its encoder does not fit its chain model.")

    @property
    def title(self) -> str:
        return f"{self.chain.title} and {self.network.origin} (share {self.share:.2f})"

    @property
    def tags(self) -> TagSet:
        return self.chain.tags

    def lattice(self, batch: Batch) -> Lattice:
        return summed(self.chain.lattice(batch), self.network.logs(batch), self.share)

    def features(self) -> Encoder | None:
        return self.chain.features()

    def strongest(self, label: str, count: int) -> list[tuple[float, str]]:
        return self.chain.strongest(label, count)


def summed(lattice: Lattice, logs: Floats, share: float) -> Lattice:
    """A chain's lattice with an encoder's log-probabilities (T, K) mixed in."""
    rest = 1 - share
    return rescored(lattice, rest * lattice.scores + share * logs, rest * lattice.transitions)
