"""Rebuild the bundled model of pairs of references. Run it whenever the parser is retrained.

python training/library CORPORA [--keep FILE]

It needs scikit-learn. `--keep` stores the parsed citations in a file, and reuses them from there.
"""

import argparse
import pickle
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "references"))

import numpy as np
from printing import citations
from shelves import Library
from sklearn.ensemble import HistGradientBoostingClassifier

from farfield.tagger import model_file
from farfield.tasks.references.library.blocking import candidates
from farfield.tasks.references.library.features import FEATURES
from farfield.tasks.references.library.grouping import distinct_profiles, pair_table
from farfield.tasks.references.library.model import FILE, Trees

BUNDLED = Path(__file__).parents[2] / "src/farfield/bundled"
CIRCLES, TREES, DEPTH = 900, 120, 6


def pairs(cited: list[tuple[str, dict]]) -> tuple[np.ndarray, np.ndarray]:
    """The features and the truth of the pairs that blocking finds in one circle of writers."""
    profiles, nodes = distinct_profiles(item for _, item in cited)
    works = np.empty(len(profiles), object)
    works[nodes] = [work for work, _ in cited]
    first, second = candidates(profiles)
    return pair_table(profiles, first, second), works[first] == works[second]


def fitted(table: np.ndarray, same: np.ndarray) -> Trees:
    booster = HistGradientBoostingClassifier(
        learning_rate=0.2,
        max_iter=TREES,
        max_depth=DEPTH,
        min_samples_leaf=40,
        l2_regularization=3.0,
        max_features=0.4,
        monotonic_cst=list(FEATURES.values()),
        early_stopping=False,
        random_state=0,
    ).fit(table, same)
    inner = 2**DEPTH - 1
    columns, thresholds = np.zeros((TREES, inner), np.int32), np.zeros((TREES, inner), np.float32)
    leaves = np.zeros((TREES, inner + 1), np.float32)

    def copy(tree: int, nodes: np.ndarray, source: int, place: int) -> None:
        """A leaf above the last level becomes a subtree whose leaves are all alike."""
        node = nodes[source]
        if place >= inner:
            leaves[tree, place - inner] = node["value"]
            return
        columns[tree, place] = node["feature_idx"] + len(FEATURES) * (
            not node["missing_go_to_left"]
        )
        thresholds[tree, place] = min(node["num_threshold"], 1e30)
        for side, child in enumerate(("left", "right"), 1):
            copy(tree, nodes, source if node["is_leaf"] else node[child], 2 * place + side)

    for tree, [predictor] in enumerate(booster._predictors):
        copy(tree, predictor.nodes, 0, 0)
    leaves[0] += booster._baseline_prediction.item()
    trees = Trees(tuple(FEATURES), columns, thresholds, leaves)
    # The trees were read through private names, so see that they were read rightly.
    if np.mean(abs(trees(table) - booster.decision_function(table)) > 1e-3) > 1e-3:
        sys.exit("The copied trees do not score as scikit-learn's do.")
    return trees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--output", type=Path, default=BUNDLED / FILE)
    arguments = parser.parse_args()
    if arguments.keep and arguments.keep.exists():
        circles = pickle.loads(arguments.keep.read_bytes())
    else:
        library = Library(arguments.corpora)
        circles = [citations(library, circle) for circle in range(CIRCLES)]
        if arguments.keep:
            arguments.keep.write_bytes(pickle.dumps(circles))
    tables, truths = zip(*map(pairs, circles), strict=True)
    table, same = np.concatenate(tables), np.concatenate(truths)
    print(f"{sum(map(len, circles))} citations; {len(same)} pairs, {same.sum()} of one work")
    arguments.output.write_bytes(model_file.dumps(vars(fitted(table, same))))


if __name__ == "__main__":
    main()
