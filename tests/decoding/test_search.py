from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx
from support.enumeration import (
    best_by_enumeration,
    enumerate_scores,
    lattices_with_rules,
    score_by_hand,
)

import farfield as ff
from farfield._kernels.expansion import expand
from farfield._kernels.passes import EXACT, FROM_ANY, FROM_VITERBI
from farfield._kernels.search import prune
from farfield.core.lattice import best_path, part, tags_of
from farfield.decoding.exact import tables as solver
from farfield.decoding.exact.k_best import ranked_paths
from farfield.decoding.exact.relaxation import relaxed_search
from farfield.decoding.exact.search import search, search_many


def random_lattice(length, width, seed=0, scale=1.0, offsets=None):
    rng = np.random.default_rng(seed)
    scores, transitions = rng.normal(0, scale, (length, width)), rng.normal(size=(width, width))
    return ff.Lattice(scores, transitions, [f"x{k}" for k in range(width)], offsets)


def names(lattice, path):
    return [lattice.labels[k] for k in path]


def pruned(lattice, rules):
    """The score and status from the search that serves only when many rules are broken."""
    tables = solver.tables_of(tuple(rules), tags_of(lattice))
    space = solver.workspace_for(tables, len(lattice), 100_000, 1000)
    return solver.pruned_search(lattice, tables.counters, space, FROM_ANY, best_path(lattice))


def best_by_full_expansion(lattice, costs):
    """Claim 18 as written, with a count for every label. costs[k][c]: the entry after c others."""
    width = len(lattice.labels)
    delta = {(None, (0,) * width): 0.0}
    for row in lattice.scores.tolist():
        before, delta = delta, {}
        for ((i, counts), score), j in product(before.items(), range(width)):
            score += row[j] + (0 if i is None else lattice.transitions[i, j])
            if i != j:
                score += costs[j][counts[j]]
                counts = (*counts[:j], min(counts[j] + 1, len(costs[j]) - 1), *counts[j + 1 :])
            if score > delta.get((j, counts), -np.inf):
                delta[j, counts] = score
    return max(delta.values())


@settings(max_examples=200)
@given(lattices_with_rules(anchored=True, min_length=0))
def test_decode_agrees_with_enumeration(case):
    lattice, rules = case
    truth = best_by_enumeration(lattice, rules)
    if truth == -np.inf:
        with pytest.raises(ff.InfeasibleError):
            ff.decode(lattice, rules)
    else:
        best = ff.decode(lattice, rules)
        assert best.exact
        assert best.score == approx(truth) == score_by_hand(lattice, best.labels, rules)


@pytest.mark.parametrize("seed", range(8))
def test_multi_pass_gives_the_optimum_of_the_full_expansion(seed):
    lattice = random_lattice(40, 5, seed, scale=[1, 10][seed % 2])
    choices = [[0], [1e-4], [1, 0], [3, 1e-3], [0.1, 0]]
    factors = [choices[k] for k in np.random.default_rng(seed).integers(5, size=5)]
    rules = [ff.Reentry(*pair) for pair in zip(lattice.labels, factors, strict=True)]
    costs = [[np.log(f) if f else -np.inf for f in (1, *each)] for each in factors]
    best = ff.decode(lattice, rules)
    assert best.exact
    assert best.score == approx(best_by_full_expansion(lattice, costs))
    assert pruned(lattice, rules) == (approx(best.score), EXACT)


@pytest.mark.parametrize("kernel", [expand, prune])
def test_only_the_broken_rules_are_tracked(kernel):
    lattice = ff.Lattice(5 * np.eye(3)[[0, 1, 0, 2]], np.zeros((3, 3)), "abc")
    tables = solver.tables_of(tuple(ff.Reentry(label, 0) for label in "cba"), tags_of(lattice))
    space = solver.workspace_for(tables, 4, 1000, 100)
    solver.solve(
        kernel, lattice, lattice.offsets, tables.counters, space, FROM_VITERBI, best_path(lattice)
    )
    assert space.tracked[:2].tolist() == [2, -1]


@settings(max_examples=30)
@given(lattices_with_rules())
def test_pruning_and_prices_change_no_optimum(case):
    lattice, rules = case
    tables = solver.tables_of(tuple(rules), tags_of(lattice))
    if len(lattice) >= tables.least_length:
        score, _ = relaxed_search(lattice, tables, best_path(lattice), 1000)
        assert score == approx(best_by_enumeration(lattice, rules)) == pruned(lattice, rules)[0]


@settings(max_examples=30)
@given(lattices_with_rules())
def test_any_budget_gives_a_legal_path_and_no_false_proof(case):
    lattice, rules = case
    truth = best_by_enumeration(lattice, rules)
    for budget in (1, 12):
        try:
            best = ff.decode(lattice, rules, budget=budget)
        except ff.InfeasibleError:
            assert truth == -np.inf
        except ff.BudgetError:
            assert any(rule.counter(tags_of(lattice)).hard for rule in rules)
        else:
            assert best.score == approx(score_by_hand(lattice, best.labels, rules))
            assert best.score == approx(truth) or not best.exact


@given(lattices_with_rules(max_length=4))
def test_ranked_gives_each_legal_path_once_and_best_first(case):
    lattice, rules = case
    truth = enumerate_scores(lattice, rules)
    found = {
        tuple(names(lattice, p)): s for p, s, _ in islice(ranked_paths(lattice, rules, None), 90)
    }
    assert list(found.values()) == approx(list(truth.values())[:90])
    assert found == approx({tags: truth[tags] for tags in found})


@pytest.mark.parametrize("within", [None, "sequence", (1, 5)])
def test_a_batch_is_searched_as_its_documents_are(within):
    lattice = random_lattice(30, 3, offsets=[0, 4, 9, 10, 18, 25, 30])
    rules = [ff.Reentry("x0", 0, within=within), ff.Reentry("x1", 0.2, within=within)]
    bounds = np.array([0, 9, 9, 10, 30], np.int32)
    path, exact = search_many(lattice, rules, bounds, best_path(lattice))
    alone = [search(part(lattice, *bounds[d : d + 2]), rules)[0] for d in range(4)]
    assert exact.all() and (path != best_path(lattice)).any()
    assert path.tolist() == np.concatenate(alone).tolist()


@pytest.mark.parametrize(("width", "least"), [(30, 0), (30, 1), (70, 0)])
def test_many_once_only_labels_give_a_legal_path(width, least):
    lattice = random_lattice(300, width)
    rules = [ff.Reentry(label, 0, min_entries=least) for label in lattice.labels]
    # A beam is tempted to spend x0 long before the end.
    best = ff.decode(lattice, [*rules, ff.Anchor(-1, "x0")], budget=10_000)
    assert not best.exact and best.labels[-1] == "x0"
    assert best.score == approx(score_by_hand(lattice, best.labels, rules))
    assert best.score > 300 * lattice.transitions.diagonal().mean() + 100


def test_a_long_document_is_still_exact():
    lattice = random_lattice(100_000, 3)
    best = ff.decode(lattice, [ff.Reentry("x0", [1, 0])])
    inside = np.array(best.labels) == "x0"
    assert best.exact and np.diff(inside, prepend=False)[inside].sum() == 2


def test_an_impossible_set_is_named_without_the_innocent():
    rules = [
        ff.Reentry("x2", 0),
        ff.Reentry("x0", 1, min_entries=2),
        ff.Reentry(["x1", "x2"], 1, first=0),
    ]
    with pytest.raises(ff.InfeasibleError) as caught:
        ff.decode(random_lattice(6, 3), rules)
    assert [rule.name in str(caught.value) for rule in rules] == [False, True, True]


def test_an_impossible_document_is_named():
    lattice, bounds = random_lattice(5, 3, offsets=[0, 4, 5]), np.array([0, 4, 5], np.int32)
    rules = [ff.Reentry("x0", 1, min_entries=2)]
    documents = [ff.Document("", id=name) for name in ("long", "short")]
    with pytest.raises(ff.InfeasibleError, match=r"^document short: "):
        search_many(lattice, rules, bounds, best_path(lattice), documents=documents)


def test_a_budget_that_finds_nothing_is_not_called_a_proof():
    lattice = random_lattice(20, 21)
    rules = [ff.Reentry(label, 1, min_entries=1) for label in lattice.labels]
    with pytest.raises(ff.BudgetError, match="raise budget="):
        ff.decode(lattice, rules, budget=100)
    with pytest.raises(ff.FarfieldError, match="budget must be"):
        ff.decode(lattice, rules, budget=0)
