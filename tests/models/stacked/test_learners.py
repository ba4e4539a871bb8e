import random
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from farfield.models.stacked.ripper import ripper
from farfield.models.stacked.subgroups import best_subgroups

TOKENS = frozenset(range(12))
subsets = st.frozensets(st.sampled_from(sorted(TOKENS)), min_size=1, max_size=11)


def bits(members):
    return sum(1 << member for member in members)


@given(st.lists(subsets, max_size=7), subsets, st.integers(1, 3), st.integers(1, 3))
def test_subgroup_discovery_is_exhaustive(selectors, target, length, count):
    def cover(rule):
        return TOKENS.intersection(*(selectors[n] for n in rule))

    def f1(tokens):
        return 2 * len(tokens & target) / (len(tokens) + len(target))

    rules = (r for n in range(length) for r in combinations(range(len(selectors)), n + 1))
    best = sorted(map(f1, set(map(cover, rules))), reverse=True)[:count]
    found = best_subgroups(
        list(map(bits, selectors)), bits(target), length=length, count=count, threshold=0.5
    )
    assert [f1(cover(rule)) for rule in found] == approx([q for q in best if q >= 0.5])
    assert all(len(rule) <= length for rule in found)


def test_ripper_recovers_a_disjunction_from_noisy_examples():
    rng, size = random.Random(0), 900
    selectors = [rng.getrandbits(size) for _ in range(10)]
    target = selectors[0] & selectors[1] & selectors[2] | selectors[3] & selectors[4]
    noise = bits(rng.sample(range(size), 9))
    assert sorted(map(sorted, ripper(selectors, target ^ noise, size))) == [[0, 1, 2], [3, 4]]


def test_ripper_finds_no_rule_in_noise():
    rng, size = random.Random(0), 900
    selectors = [rng.getrandbits(size) for _ in range(10)]
    assert ripper(selectors, bits(rng.sample(range(size), 30)), size) == []
