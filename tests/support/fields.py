"""Tiny documents with constraints of every kind, and their scores worked out the slow way."""

import math
from itertools import combinations, product

import numpy as np

import farfield as ff

TAGS = ["O", "B-a", "I-a", "B-b", "I-b"]
WORDS = ["1", "2", "3", "X", "x", "."]


def tiny(random, length, spread=2.0):
    words = [str(word) for word in random.choice(WORDS, length)]
    cut = int(random.integers(1, length + 1))
    document = ff.Document.from_tokens([words[:cut], words[cut:]])
    scores, transitions = random.normal(0, spread, (length, 5)), random.normal(0, 0.5, (5, 5))
    return document, ff.Lattice(scores, transitions, TAGS, [0, cut, length])


def legal_paths(lattice):
    """Each well-formed path with its own score."""
    scores, transitions = lattice.scores.tolist(), lattice.transitions.tolist()
    heads, paths = set(lattice.offsets.tolist()), [((), 0.0)]
    for t, row in enumerate(scores):
        longer = (
            ((*path, k), score + row[k] + (0 if t in heads else transitions[path[-1]][k]))
            for path, score in paths
            for k in range(len(row))
        )
        paths = [(path, score) for path, score in longer if score > -math.inf]
    return paths


def mentions(path):
    """(label, positions) of each span."""
    found = []
    for t, k in enumerate(path):
        if TAGS[k][0] == "B":
            found.append((TAGS[k][2], [t]))
        elif TAGS[k][0] == "I":
            found[-1][1].append(t)
    return found


def recount(rule, words, path):
    """The number of a template's violations, from its definition."""

    def own(label):
        return [places for name, places in mentions(path) if name == label]

    def value(places):
        return [words[t].lower() for t in places if words[t] != "."]

    def key(places):
        return value(places) or [words[t] for t in places]

    if isinstance(rule, ff.SameValue):
        spans = own(rule.label)
        return min((sum(len(s) for s in spans if key(s) != key(v)) for v in spans), default=0)
    if isinstance(rule, ff.LastWord):
        lasts = {value(span)[-1] for span in own(rule.label) if value(span)}
        inside = [t for span in own(rule.label) for t in span]
        return sum(word.lower() in lasts and t not in inside for t, word in enumerate(words))
    if isinstance(rule, ff.DistinctValues):
        found = len({tuple(key(span)) for span in own(rule.label)})
        most = found if rule.at_most is None else rule.at_most
        return max(rule.at_least - found, 0) + max(found - most, 0)
    pairs = list(product(own(rule.first_label), own(rule.second_label)))
    if rule.by == "position":
        return sum(a[0] > b[0] for a, b in pairs)

    def size(places):
        return next((words[t] for t in places if words[t].isdigit()), None)

    return sum(bool(size(a) and size(b)) and size(a) >= size(b) for a, b in pairs)


def said_twice(spans):
    """A rule of a user's own: no two spans with the same text."""
    for one, other in combinations(spans, 2):
        if one.text == other.text:
            yield ff.Violation("said twice", other, (one,))


def some_field_constraints(random, hard=0.25):
    def theta():
        return 0.0 if random.random() < hard else float(np.exp(-random.uniform(0.3, 4)))

    rules = [
        ff.SameValue("a", theta=theta()),
        ff.SameValue("b", theta=theta()),
        ff.LastWord("a", theta=theta()),
        ff.DistinctValues("b", at_most=1, theta=theta()),
        ff.DistinctValues("a", at_least=int(random.integers(1, 4)), at_most=3, theta=theta()),
        ff.Order("a", "b", "number@1", theta=theta()),
        ff.Order("b", "a", by="position", theta=theta()),
    ]
    return [rules[n] for n in random.choice(len(rules), random.integers(1, 4), replace=False)]


def log_factor(theta, count):
    return 0.0 if not count else count * math.log(theta) if theta else -math.inf


def long_problem(seed, hard, doubtful=6):
    """A few doubtful words among many that can only be O, with constraints on them.

    Returns the document, its lattice, the constraints, the best score by enumeration, and the
    score of the Viterbi path.
    """
    random = np.random.default_rng(seed)
    short, small = tiny(random, doubtful)
    rules, words, cut = (
        some_field_constraints(random, hard),
        short.text.split(),
        int(small.offsets[1]),
    )
    scored = [
        (own, own + sum(log_factor(rule.theta, recount(rule, words, path)) for rule in rules))
        for path, own in legal_paths(small)
    ]
    filler = ["."] * 70
    scores = np.insert(small.scores, [cut] * len(filler), [0, *[-np.inf] * 4], axis=0)
    offsets = [0, cut, *range(cut + 1, cut + len(filler) + 1), len(scores)]
    lattice = ff.Lattice(scores, small.transitions, TAGS, offsets)
    document = ff.Document.from_tokens([words[:cut], *map(list, filler), words[cut:]])
    return document, lattice, rules, max(total for _, total in scored), max(scored)[1]
