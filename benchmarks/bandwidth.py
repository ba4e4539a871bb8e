"""Where a fit's time goes on one thread, and how near its kernels come to memory bandwidth.

python benchmarks/bandwidth.py CORPORA
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from against_crfsuite import labelled
from common import table
from dict_features import prepare, read_sentences

from farfield._kernels.chain import marginals, viterbi
from farfield.core.labels import tag_set
from farfield.crfsuite.corpus import read_labelled
from farfield.crfsuite.encoding import Encoder
from farfield.crfsuite.vocabulary import vocabulary_from
from farfield.models.chain import Options
from farfield.models.chain.fit import likelihood
from farfield.models.chain.lbfgs import Descent
from farfield.models.chain.problem import build_problem
from farfield.models.chain.shards import Shard, shards_of
from farfield.models.chain.support import curvatures, support_of

OPTIONS = Options(ends=False, all_transitions=False, memories=6, ceiling=30)


def least(work: Callable[[], object], rounds: int = 3) -> float:
    """The least processor time, in milliseconds."""
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return 1000 * min(times)


def traffic(shard: Shard) -> tuple[int, int]:
    """The bytes that must pass once, and those of the weights and slopes that are looked up."""
    once = sum(value.nbytes for value in vars(shard).values() if isinstance(value, np.ndarray))
    # A weight is read; its slope is read and written.
    looked_up = 3 * (len(shard.dense) * shard.fixed[0].nbytes + 4 * len(shard.sparse))
    return once + 3 * shard.parameters.nbytes, looked_up


def profile(X: list, y: list) -> dict[str, float]:
    def read() -> tuple:
        encoder = Encoder(vocabulary_from(), learn=True)
        labels = read_labelled(encoder, X, y)
        return encoder.attributes(), labels.gold, tag_set(labels.names)

    def lay_out() -> tuple:
        problem = build_problem(*data, well_formed=False)
        support = support_of(problem, OPTIONS)
        objective = likelihood(problem, support)
        return problem, support, objective, curvatures(problem, support, OPTIONS.ceiling)

    def timed(weights: np.ndarray, slopes: np.ndarray) -> float:
        began = time.process_time()
        loss = objective(weights, slopes)
        gradients.append(1000 * (time.process_time() - began))
        return loss

    data, gradients, rests = read(), [], []
    problem, support, objective, bends = lay_out()
    descent = Descent(timed, bends, OPTIONS)
    for _ in range(10):
        before = len(gradients)
        rests.append(least(descent.step, 1) - sum(gradients[before:]))
    gradient, rest = min(gradients), min(rests[OPTIONS.memories :])
    once, looked_up = np.sum(list(map(traffic, shards_of(problem, support))), axis=0).tolist()
    weights = support.unpack(descent.state.weights)
    lattice = weights.state_scores(data[0]), weights.transitions, data[0].offsets
    return {
        "Reading the dicts, ms": least(read, 1),
        "Choosing pairs and laying out shards, ms": least(lay_out, 1),
        "One gradient, ms": gradient,
        "The optimiser's share of an iteration, ms": rest,
        "Gradient: data streamed, GB/s": once / gradient / 1e6,
        "Gradient: weights and slopes looked up, GB/s": looked_up / gradient / 1e6,
        "Optimiser: history streamed, GB/s": 2 * descent.state.history.nbytes / rest / 1e6,
        "Tagging: scores, ms": least(lambda: weights.state_scores(data[0])),
        "Tagging: Viterbi, ms": least(lambda: viterbi(*lattice), 2),
        "Tagging: marginals, ms": least(lambda: marginals(*lattice), 2),
    }


def main(corpora: Path) -> None:
    sentences = read_sentences(corpora, "eng.train")
    X = prepare(sentences)[0]
    nine, many = (profile(X, labelled(sentences, count)) for count in (9, 45))
    table(["eng.train", "9 labels", "45 labels"], [[name, nine[name], many[name]] for name in nine])
    large = np.ones(1 << 26, np.float32)
    print(f"\nOne core reads memory at {large.nbytes / least(large.max, 5) / 1e6:.1f} GB/s.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
