import math
from dataclasses import dataclass, replace

import numpy as np
import pytest
from pytest import approx
from support.fields import (
    TAGS,
    legal_paths,
    log_factor,
    long_problem,
    mentions,
    recount,
    said_twice,
    some_field_constraints,
    tiny,
)

import farfield as ff
from farfield.constraints.consistency import LONGEST_NAME
from farfield.core.labels import tag_set
from farfield.core.lattice import path_score, rescored
from farfield.decoding.local.edits import Editor, edited
from farfield.decoding.local.search import HillClimber
from farfield.models.base import Model


def by_hand(rules, words, path):
    """The log of all factors on a path, from each constraint's definition."""
    found = [(label, " ".join(words[t] for t in places)) for label, places in mentions(path)]
    total = 0.0
    for rule in rules:
        if isinstance(rule, ff.Anchor):
            total += log_factor(0, TAGS[path[rule.at]][2:] in rule.labels)
        elif isinstance(rule, ff.Reentry):
            entries = sum(label == "b" for label, _ in found)
            total += sum(log_factor(rule.factors[min(n, 1)], 1) for n in range(entries - 1))
        elif isinstance(rule, ff.Rule):
            texts = [text for _, text in found]
            total += log_factor(rule.theta, sum(texts[:n].count(x) for n, x in enumerate(texts)))
        elif isinstance(rule, ff.Consistency):
            for n, (label, text) in enumerate(found):
                for other_label, other in found[:n]:
                    short, long = sorted((text.lower().split(), other.lower().split()), key=len)
                    places = sum(long[t : t + len(short)] == short for t in range(len(long)))
                    if label != other_label and len(long) <= LONGEST_NAME:
                        total -= 4 * rule.strength * len(short) * places
        else:
            total += log_factor(rule.theta, recount(rule, words, path))
    return total


def everything(random, length):
    return [
        *some_field_constraints(random),
        ff.Reentry("b", [float(random.choice([0.3, 2.0])), 0]),
        ff.Anchor(int(random.integers(length)), "a", exclude=True),
        ff.Consistency(0.4),
        ff.Rule(said_twice, theta=0.2),
    ]


@dataclass
class Given(Model):
    """A model and a second stage whose scores are chosen by the test."""

    scores: ff.Lattice
    extra: np.ndarray
    name = "second stage"
    tags = tag_set(tuple(TAGS))

    def lattice(self, batch):
        return self.scores

    def refine(self, batch, lattice):
        return rescored(lattice, lattice.scores + self.extra)

    def explain(self, batch, lattice, path, firsts, ends):
        return [ff.Violation("the test says so")] * len(firsts)


@pytest.mark.parametrize("seed", range(30))
def test_a_second_stage_and_every_kind_of_constraint_compose(seed):
    random = np.random.default_rng(seed)
    document, local = tiny(random, 5)
    rules, words = everything(random, 5), document.text.split()
    given = Given(local, random.normal(size=(5, 5)))
    tagger = ff.Tagger("generic", "pieces@1", given, given).with_constraints(rules)
    lattice = tagger.lattice(document)
    score, path = max((own + by_hand(rules, words, p), p) for p, own in legal_paths(lattice))
    if score == -math.inf:
        with pytest.raises(ff.InfeasibleError, match="DistinctValues"):
            ff.decode(lattice, rules, document)
        return
    best = ff.decode(lattice, rules, document)
    assert (best.labels, best.score, best.exact) == ([TAGS[k] for k in path], approx(score), True)
    spans = [(span.label, span.text.split()) for span in tagger.tag(document).spans]

    def anchored(path):
        return by_hand([r for r in rules if isinstance(r, ff.Anchor)], words, path) == -math.inf

    # A tagger leaves out what only `at_least` asks for, if the scores give it under 1%.
    chances = [(math.exp(own), mentions(p)) for p, own in legal_paths(lattice) if not anchored(p)]
    free = max(chances, key=lambda pair: pair[0])[1]

    def invented(label, places):
        share = sum(c for c, found in chances if (label, places) in found)
        is_new = not any(x == label and {*places} & {*others} for x, others in free)
        return label == "a" and is_new and share < 0.01 * sum(c for c, _ in chances)

    kept = [each for each in mentions(path) if not invented(*each)]
    assert spans == [(label, [words[t] for t in places]) for label, places in kept]


@pytest.mark.parametrize("seed", range(4))
def test_on_a_long_document_hard_rules_hold_and_the_score_is_true(seed):
    random = np.random.default_rng(seed)
    document, lattice = tiny(random, 66, spread=8)
    rules, words = everything(random, 66), document.text.split()
    best = ff.decode(lattice, rules, document)
    start = ff.decode(lattice, [r for r in rules if isinstance(r, ff.Reentry | ff.Anchor)])

    def score(labelling):
        path = [TAGS.index(tag) for tag in labelling.labels]
        return path_score(lattice, np.array(path)) + by_hand(rules, words, path)

    assert best.score == approx(score(best))
    assert best.score >= max(score(start) - 1e-9, -1e9)


@pytest.mark.parametrize("seed", range(10))
def test_edits_are_the_best_of_their_window(seed):
    random = np.random.default_rng(seed)
    _, lattice = tiny(random, 6)
    paths = legal_paths(lattice)
    path, own = paths[random.integers(len(paths))]
    rivals = sorted(((s - own, p) for p, s in paths if p[5] == path[5] and p != path), reverse=True)
    start = np.array(path, np.int32)
    editor = Editor(lattice, start, -math.inf)
    found = [(edit.gain, tuple(edited(start, [edit]))) for edit in editor.alternatives((0, 1), 5)]
    assert found[:5] == [(approx(gain), p) for gain, p in rivals[:5]]


def repeated(words, margins):
    """Words that are the label a by these margins, with a sure O after each."""
    scores = np.zeros((2 * len(words), 2))
    scores[::2, 1], scores[1::2, 1] = margins, -50
    document = ff.Document.from_tokens([token for word in words for token in (word, ",")])
    return document, ff.Lattice(scores, np.zeros((2, 2)), ["O", "B-a"])


def test_thousands_of_violations_take_few_trials(monkeypatch):
    trials, evaluate = [], HillClimber.evaluate
    monkeypatch.setattr(HillClimber, "evaluate", lambda *a: trials.append(1) or evaluate(*a))
    document, lattice = repeated(["p", "p", "p", "q", "r"] * 1000, [9, 9, 9, 1, 6] * 1000)
    best = ff.decode(lattice, [ff.SameValue("a")], document)
    assert best.labels[::2] == ["B-a", "B-a", "B-a", "O", "B-a"] * 1000
    assert len(trials) < 2000


@pytest.mark.parametrize(
    "rule", [ff.SameValue("a", theta=0), ff.DistinctValues("a", at_most=1, theta=0)]
)
def test_the_surest_value_wins_over_the_commonest(rule):
    document, lattice = repeated(["p", "p", "p", "q", "r", "r"] * 20, [1, 1, 1, 9, 2, 2] * 20)
    assert ff.decode(lattice, [rule], document).labels[::2] == ["O", "O", "O", "B-a", "O", "O"] * 20


def test_a_long_table_of_rival_values_is_cut_down_to_one_for_each_label():
    random = np.random.default_rng(0)
    words = list(map(str, random.integers(0, 400, 1500)))
    scores = random.normal(-3, 2, (len(words), 5)) * (np.arange(5) > 0)
    lattice = ff.Lattice(scores, random.normal(0, 1, (5, 5)), ["O", "B-a", "I-a", "B-b", "I-b"])
    rules = [ff.DistinctValues(label, at_least=1, at_most=1, theta=0) for label in "ab"]
    best = ff.decode(lattice, rules, ff.Document.from_tokens(words))
    spans = ff.Document.from_tokens(words, best.labels).spans
    assert sorted(label for label, _ in {(s.label, s.text) for s in spans}) == ["a", "b"]


def test_missing_values_are_sought_where_they_are_likeliest():
    document, lattice = repeated(list("pppppppppppqrs") * 4, [*[-1] * 11, -3, -9, -2] * 4)
    best = ff.decode(lattice, [ff.DistinctValues("a", at_least=3, theta=0)], document)
    assert best.score == approx(-6)


def test_an_unproven_failure_is_no_claim_of_infeasibility():
    rule = ff.DistinctValues("a", at_least=2, theta=0)
    document, lattice = repeated(["p"] * 3, 1)
    lattice.scores[1::2, 1] = -np.inf
    with pytest.raises(ff.InfeasibleError, match=r"document 7 meets DistinctValues\(a\)"):
        ff.decode(lattice, [rule], replace(document, id=7))
    document, lattice = repeated(["p"] * 1000, 1)
    lattice.scores[1::2, 1] = -np.inf
    with pytest.raises(ff.BudgetError, match="theta above 0"):
        ff.decode(lattice, [rule], document)


@pytest.mark.parametrize("decoder", ["auto", "gibbs"])
def test_an_empty_document_cannot_hold_a_required_value(decoder):
    lattice = ff.Lattice(np.zeros((0, 2)), np.zeros((2, 2)), ["O", "a"])
    required = ff.DistinctValues("a", at_least=1, theta=0)
    with pytest.raises(ff.InfeasibleError, match="DistinctValues"):
        ff.decode(lattice, [required], ff.Document.from_tokens([]), decoder=decoder)


def test_the_hill_climber_finds_the_optimum_of_long_documents():
    """Over 64 tokens no ranked paths are tried, so this is the search that real documents get."""
    found = wanted = 0
    for seed in range(60):
        document, lattice, rules, best, start = long_problem(seed, hard=0)
        score = ff.decode(lattice, rules, document).score
        assert start - 1e-9 <= score <= best + 1e-9
        wanted += best > start + 1e-9
        found += best > start + 1e-9 and score == approx(best)
    assert wanted > 25
    assert found >= 0.85 * wanted
