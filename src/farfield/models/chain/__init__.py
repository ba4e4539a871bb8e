"""A linear-chain CRF over numbered attributes: its weights, and how they are fitted."""

from typing import TYPE_CHECKING

import lazy_loader  # type: ignore[import-untyped]

from farfield.models.chain.options import Options as Options
from farfield.models.chain.weights import ChainWeights as ChainWeights

# Fitting is imported when it is first asked for, so that a command that only tags starts sooner.
if TYPE_CHECKING:
    from farfield.models.chain.fit import fit_chain as fit_chain
    from farfield.models.chain.shards import Pool as Pool
    from farfield.models.chain.shards import Shard as Shard
else:
    _WAITING = {"fit": ["fit_chain"], "shards": ["Pool", "Shard"]}
    __getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs=_WAITING)
