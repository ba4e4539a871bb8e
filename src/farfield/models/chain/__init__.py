"""A linear-chain CRF over numbered attributes: its weights, and how they are fitted."""

from farfield.models.chain.fit import fit_chain as fit_chain
from farfield.models.chain.options import Options as Options
from farfield.models.chain.shards import Pool as Pool
from farfield.models.chain.shards import Shard as Shard
from farfield.models.chain.weights import ChainWeights as ChainWeights
