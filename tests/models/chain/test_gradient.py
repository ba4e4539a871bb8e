import numpy as np
import pytest
from support.chains import matrix, negative_log_likelihood, plain_tags, random_data

from farfield.core.labels import spell
from farfield.core.lattice import Lattice, best_path
from farfield.models.chain import ChainWeights, Options
from farfield.models.chain.fit import likelihood
from farfield.models.chain.problem import build_problem
from farfield.models.chain.support import support_of

LENGTHS = [1, 7, 3, 3, 2, 12, 1, 5, 4]


def check_against_finite_differences(rng, problem, options):
    support = support_of(problem, options)
    weights = rng.normal(size=len(support)).astype(np.float32)
    gradient = np.empty_like(weights)

    def oracle(vector):
        table = np.zeros(support.shape)
        table.reshape(-1)[support.cells] = vector
        return negative_log_likelihood(problem, table)

    loss = likelihood(problem, support)(weights, gradient)
    assert loss == pytest.approx(oracle(weights), rel=1e-5, abs=1e-4)
    for direction in rng.normal(size=(3, len(support))):
        rise = oracle(weights + 1e-5 * direction) - oracle(weights - 1e-5 * direction)
        assert gradient @ direction == pytest.approx(rise / 2e-5, rel=1e-4, abs=1e-3)


@pytest.mark.parametrize("labels", [1, 2, 9, 16, 17, 35, 70])
@pytest.mark.parametrize("valued", [False, True])
def test_gradient_for_any_number_of_labels(labels, valued):
    rng = np.random.default_rng(labels)
    problem = build_problem(*random_data(rng, LENGTHS, labels, valued=valued), plain_tags(labels))
    check_against_finite_differences(rng, problem, Options(all_pairs=labels == 9))


@pytest.mark.parametrize("partial", [False, True])
def test_gradient_with_a_scheme_a_base_and_sample_weights(partial):
    rng = np.random.default_rng(0)
    tags = spell("abcd", "bioes")
    attributes, _ = random_data(rng, LENGTHS, len(tags), valued=True)
    base, other = (
        Lattice(
            rng.normal(size=(len(attributes), len(tags))),
            rng.normal(size=(len(tags), len(tags))),
            tags.names,
            attributes.offsets,
        )
        for _ in range(2)
    )
    gold = best_path(other)
    if partial:
        gold = np.eye(len(tags), dtype=bool)[gold] | (rng.random(base.scores.shape) < 0.2)
        gold[::4] = True
    importance = rng.integers(0, 4, len(LENGTHS)) / 2
    problem = build_problem(attributes, gold, tags, base=base, sample_weights=importance)
    check_against_finite_differences(rng, problem, Options())


def test_gradient_over_several_shards_and_blocks():
    rng = np.random.default_rng(0)
    problem = build_problem(*random_data(rng, [400, *rng.integers(1, 20, 70)], 20), plain_tags(20))
    check_against_finite_differences(rng, problem, Options())


@pytest.mark.parametrize("labels", [1, 5, 17, 40])
@pytest.mark.parametrize("valued", [False, True])
def test_scores_are_a_matrix_product(labels, valued):
    rng = np.random.default_rng(labels)
    attributes, _ = random_data(rng, LENGTHS, labels, count=12, valued=valued)
    states, ends = rng.normal(size=(12, labels)), rng.normal(size=(2, labels))
    expected = matrix(attributes) @ states
    expected[attributes.offsets[:-1]] += ends[0]
    expected[attributes.offsets[1:] - 1] += ends[1]
    weights = ChainWeights(states, np.zeros((labels, labels)), *ends)
    assert weights.scores(attributes) == pytest.approx(expected, abs=1e-5)
