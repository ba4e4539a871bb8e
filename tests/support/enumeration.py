"""Tiny lattices, rules of every kind, and their scores by brute force.

The oracle reads tags as strings and shares no code with the product.
"""

import math
from itertools import product

import numpy as np
from hypothesis import strategies as st

from farfield import Lattice
from farfield.constraints.anchor import Anchor
from farfield.constraints.reentry import Reentry

TAG_SETS = [
    ("a", "b", "c"),
    ("O", "a", "b"),
    ("O", "B-a", "I-a", "B-b"),
    ("B-a", "I-a", "B-b", "I-b"),
    ("O", "B-a", "E-a", "S-a"),
    ("a", "a/x", "a/y", "b"),
    ("a/x/p", "a/x/q", "a/y", "b"),
    ("B-a", "B-a/x", "I-a/x", "O"),
]
FACTORS = [0, 0, 0.05, 0.5, 1, 2, 20]


def label_of(tag):
    return tag[2:] if tag[:2] in ("B-", "I-", "E-", "S-") else tag


def names_in(tags):
    """Every name that covers one of these tags: the labels and their parents."""
    parts = [label_of(tag).split("/") for tag in tags]
    return sorted({"/".join(p[:n]) for p in parts for n in range(1, len(p) + 1)})


def _in_group(tag, names):
    return any(tag == name or (label_of(tag) + "/").startswith(name + "/") for name in names)


def _enters(before, tag, names):
    if not _in_group(tag, names):
        return False
    if before is None or not _in_group(before, names):
        return True
    if len(names) > 1 or label_of(tag) != names[0] or tag == "O":
        return False
    return tag[:2] in ("B-", "S-") or before in ("E-" + names[0], "S-" + names[0])


def _scopes(tags, offsets, within):
    if within is None:
        return [tags]
    if within == "sequence":
        return [tags[offsets[s] : offsets[s + 1]] for s in range(len(offsets) - 1)]
    if not isinstance(within, str):
        return [tags[within[0] : within[1]]]
    parent, spans = [within[len("span:") :]], []
    for before, tag in zip([None, *tags], tags, strict=False):
        if _enters(before, tag, parent):
            spans.append([])
        if _in_group(tag, parent):
            spans[-1].append(tag)
    return spans


def rule_factor(rule, tags, offsets):
    """What a Reentry or an Anchor multiplies the weight of a list of tag names by."""
    if isinstance(rule, Anchor):
        held = [tags[rule.at]] if isinstance(rule.at, int) else tags[rule.at[0] : rule.at[1]]
        return float(all(_in_group(tag, rule.labels) != rule.exclude for tag in held))
    weight = 1.0
    for scope in _scopes(list(tags), offsets, rule.within):
        pairs = zip([None, *scope], scope, strict=False)
        entries = sum(_enters(before, tag, rule.labels) for before, tag in pairs)
        weight *= entries >= rule.min_entries
        for n in range(entries):
            weight *= rule.factors[min(n, len(rule.factors)) - 1] if n else rule.first
    return weight


def score_by_hand(lattice, tags, rules=()):
    """The score of a list of tag names, with the logs of the rules' factors."""
    path, offsets = [lattice.labels.index(tag) for tag in tags], lattice.offsets.tolist()
    score = sum(lattice.scores[t, k] for t, k in enumerate(path))
    score += sum(
        lattice.transitions[path[t - 1], path[t]] for t in range(len(path)) if t not in offsets
    )
    if score == -math.inf:
        return score
    weight = math.prod(rule_factor(rule, tags, offsets) for rule in rules)
    return float(score + math.log(weight)) if weight else -math.inf


def enumerate_scores(lattice, rules=()):
    """{tuple of tag names: score} of every legal labelling, best first."""
    every = product(lattice.labels, repeat=len(lattice))
    scored = [(tags, score_by_hand(lattice, tags, rules)) for tags in every]
    return dict(sorted((pair for pair in scored if pair[1] > -math.inf), key=lambda p: -p[1]))


def best_by_enumeration(lattice, rules=()):
    """The best score, or -inf if no labelling is legal."""
    return next(iter(enumerate_scores(lattice, rules).values()), -math.inf)


def random_lattice(rng, tags, length):
    """Scores that are close, far apart or tied; a few forbidden; cut into sequences or not."""
    scale = rng.choice([0.5, 2.0, 30.0])
    scores = rng.normal(0, scale, (length, len(tags)))
    transitions = rng.normal(0, 1, (len(tags), len(tags)))
    if rng.random() < 0.2:
        scores, transitions = scores.round(), transitions.round()
    if rng.random() < 0.3:
        scores[rng.random(scores.shape) < 0.1] = -np.inf
        transitions[rng.random(transitions.shape) < 0.1] = -np.inf
    cuts = np.flatnonzero(rng.random(length) < rng.choice([0, 0.3]))
    return Lattice(scores, transitions, tags, sorted({0, *cuts.tolist(), length}))


def random_reentry(rng, tags, length):
    names = names_in(tags)
    within = str(rng.choice(["document", "document", "sequence", "span", "range"]))
    if within == "span":
        parent = str(rng.choice([name.rpartition("/")[0] or name for name in names]))
        within, names = f"span:{parent}", [name for name in names if _in_group(name, [parent])]
    elif within == "range":
        start = int(rng.integers(length + 1))
        within = (start, start + int(rng.integers(1, 5)))
    return Reentry(
        rng.choice(names, rng.choice([1, 1, 2])).tolist(),
        rng.choice(FACTORS, rng.choice([1, 1, 2, 3])).tolist(),
        first=rng.choice(FACTORS[1:]) if rng.random() < 0.3 else 1,
        min_entries=rng.choice([0, 0, 0, 0, 0, 1, 2]),
        within=within,
    )


def random_anchor(rng, tags, length):
    start = int(rng.integers(length))
    at = [start, start - length, (start, start + 2)][rng.integers(3)]
    return Anchor(at, str(rng.choice(names_in(tags))), exclude=bool(rng.integers(2)))


_generators = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def tiny_lattices(draw, tag_sets=TAG_SETS, min_length=1, max_length=5):
    rng = draw(_generators)
    tags = tag_sets[rng.integers(len(tag_sets))]
    lengths = rng.integers(min_length, max_length + 1, 2)
    return random_lattice(rng, tags, int(lengths.max()))


@st.composite
def reentry_rules(draw, lattice, max_size=4):
    rng = draw(_generators)
    count = rng.integers(1, max_size + 1)
    return [random_reentry(rng, lattice.labels, len(lattice)) for _ in range(count)]


@st.composite
def anchors(draw, lattice, max_size=2):
    rng = draw(_generators)
    count = rng.integers(max_size + 1) if len(lattice) else 0
    return [random_anchor(rng, lattice.labels, len(lattice)) for _ in range(count)]


@st.composite
def lattices_with_rules(draw, *, anchored=False, **sizes):
    """(lattice, rules)."""
    lattice = draw(tiny_lattices(**sizes))
    return lattice, draw(reentry_rules(lattice)) + (draw(anchors(lattice)) if anchored else [])
