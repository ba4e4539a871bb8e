"""Rebuild the bundled `lists`, which follows marked lines: python training/lists CORPORA

It needs `pip install faker`, and takes about ten minutes on one core.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from fitting import fit

import farfield as ff
from examples import examples
from farfield.tasks.lists.following import Follower
from farfield.tasks.lists.rows import Rows
from farfield.tasks.lists.stage import UNTRAINED, Listing

LISTS = 8_000
BUNDLED = Path(__file__).parents[2] / "src/farfield/bundled"


def save(follower: Follower) -> None:
    # Half precision is enough, and halves the file.
    *weights, trust = (
        w.astype(np.float16).astype(float) for w in (*follower.weights, follower.trust)
    )
    stage = Listing(
        "fields", UNTRAINED, follower=replace(follower, weights=(*weights,), trust=trust)
    )
    ff.Pipeline("lists", [stage], Rows(), reader="lists@1").save(BUNDLED / "lists.ff")


if __name__ == "__main__":
    save(fit(examples(Path(sys.argv[1]), LISTS), LISTS, print))
