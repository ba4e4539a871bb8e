"""What holds whichever solver the planner picks."""

import signal
import threading

import numpy as np
import pytest
from support.fields import tiny

import farfield as ff
from farfield.core.labels import tag_set
from farfield.decoding.exact import k_best, tables
from farfield.decoding.local.search import HillClimber
from farfield.models.base import Model


class Given(Model):
    def __init__(self, scores):
        self.scores = scores

    @property
    def tags(self):
        return tag_set(self.scores.labels)

    def lattice(self, batch):
        return self.scores


@pytest.mark.parametrize("length", [6, 16, 17, 60, 200])
@pytest.mark.parametrize("seed", range(3))
def test_tag_and_decode_agree_under_consistency(length, seed):
    document, lattice = tiny(np.random.default_rng(seed), length)
    rules = [ff.Consistency(0.1)]
    tagged = ff.Tagger("generic", "pieces@1", Given(lattice)).with_constraints(rules).tag(document)
    tags, cut = ff.decode(lattice, rules, document).labels, lattice.offsets[1]
    words = document.text.split()
    decoded = ff.Document.from_tokens([words[:cut], words[cut:]], [tags[:cut], tags[cut:]])
    assert tagged.spans == decoded.spans


def test_the_budget_limits_local_search(monkeypatch):
    trials, offer = [], HillClimber.offer
    monkeypatch.setattr(HillClimber, "offer", lambda *a: trials.append(1) or offer(*a))
    document, lattice = tiny(np.random.default_rng(0), 100)
    free = ff.decode(lattice, [ff.SameValue("a")], document)
    assert len(trials) > 20
    trials.clear()
    assert ff.decode(lattice, [ff.SameValue("a")], document, budget=1).score < free.score
    assert len(trials) == 1


def test_the_budget_limits_a_constraints_own_search():
    document, lattice = tiny(np.random.default_rng(0), 100)
    scores = [ff.decode(lattice, [ff.Consistency()], document, budget=b).score for b in (1, None)]
    assert scores[0] < scores[1]


@pytest.mark.parametrize("rules", [[], [ff.Anchor(0, "a")], [ff.SameValue("a")]])
def test_a_bad_budget_is_refused_under_any_constraints(rules):
    document, lattice = tiny(np.random.default_rng(0), 4)
    with pytest.raises(ff.FarfieldError, match="budget"):
        ff.decode(lattice, rules, document, budget=0)


@pytest.mark.parametrize("scale", [0.0, 1.0])
def test_each_of_the_n_best_costs_one_search(monkeypatch, scale):
    searches, search = [], k_best.search_from
    monkeypatch.setattr(k_best, "search_from", lambda *a: searches.append(1) or search(*a))
    random = np.random.default_rng(0)
    lattice = ff.Lattice(random.normal(0, scale, (500, 4)) + 0.1, np.zeros((4, 4)), "abcd")
    assert len(ff.n_best(lattice, [ff.Reentry("a", 0)], 10)) == 10
    assert len(searches) == 10


@pytest.fixture
def ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_the_sampler(ctrl_c):
    lattice = ff.Lattice(np.zeros((20_000, 4)), np.zeros((4, 4)), "abcd")
    ff.decode(ff.Lattice([[0.0]], [[0.0]], "a"), decoder=ff.Gibbs(1))
    with pytest.raises(KeyboardInterrupt):
        ctrl_c()
        ff.decode(lattice, decoder=ff.Gibbs(10**6))  # hours, if nothing stops it


def test_ctrl_c_tells_the_exact_search_to_stop(ctrl_c, monkeypatch):
    def endless(counters, space, *rest):
        ctrl_c()
        while not space.stop[0]:
            pass

    lattice = ff.Lattice(np.zeros((3, 2)), np.zeros((2, 2)), "ab")
    rules = tables.tables_of((ff.Reentry("a", 0),), tag_set(lattice.labels))
    monkeypatch.setattr(tables, "_LONG_SEARCH", 1)
    space, path = tables.workspace_for(rules, 3, 100, 10), np.array([0, 1, 0], np.int32)
    with pytest.raises(KeyboardInterrupt):
        tables.solve(endless, lattice, lattice.offsets, rules.counters, space, 1, path)
    assert tables.pruned_search(lattice, rules.counters, space, 1, path)[0] == -np.inf
    space.stop[0] = 0
    assert tables.pruned_search(lattice, rules.counters, space, 1, path)[0] == 0
