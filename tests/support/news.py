"""Invented news, and oracles for label consistency that share no code with the product."""

import itertools
import math
import random

import numpy as np
from hypothesis import strategies as st

import farfield as ff

SCHEMES = {
    "io": ["O", "I-a", "I-b"],
    "bio": ["O", "B-a", "I-a", "B-b", "I-b"],
    "bioes": ["O", *(f"{prefix}-{kind}" for kind in "ab" for prefix in "BIES")],
}
_SYLLABLES = ["bar", "den", "fol", "gim", "hul", "kes", "lor", "mun", "pav", "rix", "sel", "tov"]


def stories(count, seed):
    """Each name is introduced with a telling context, and comes back in one that tells nothing."""
    rng = random.Random(seed)

    def name():
        return "".join(rng.choices(_SYLLABLES, k=3)).title()

    for number in range(count):
        given, family, town = name(), name(), name()
        lines = [
            [("We met Dr.", "O"), (given, "B-PER"), (family, "I-PER"), ("today .", "O")],
            [("We flew to", "O"), (town, "B-LOC"), ("at noon .", "O")],
            [("All eyes were on", "O"), (family, "B-PER"), ("again .", "O")],
            [("All eyes were on", "O"), (town, "B-LOC"), ("again .", "O")],
        ]
        rng.shuffle(lines)
        words = [[word for text, _ in line for word in text.split()] for line in lines]
        tags = [[tag for text, tag in line for _ in text.split()] for line in lines]
        yield ff.Document.from_tokens(words, tags, id=number)


def mentions(sentences):
    """(first, end, kind) of each span in lists of tags."""
    found, position = [], 0
    for tags in sentences:
        for t, tag in enumerate(tags):
            joins = (
                t > 0 and tag[0] in "IE" and tags[t - 1][0] in "BI" and tags[t - 1][2:] == tag[2:]
            )
            if joins:
                found[-1][1] += 1
            elif tag != "O":
                found.append([position + t, position + t + 1, tag[2:]])
        position += len(tags)
    return found


def recount(words, sentences, exact=lambda a, b: -4.0, within=lambda long, short: -4.0):
    """The log factor of the consistency model, pair by pair."""
    named = [
        ([word.lower() for word in words[first:end]], kind)
        for first, end, kind in mentions(sentences)
        if end - first <= 8
    ]
    total = 0.0
    for (short, a), (long, b) in itertools.permutations(named, 2):
        if a != b and short == long:
            total += len(short) * exact(a, b) / 2
        elif a != b:
            places = sum(long[i : i + len(short)] == short for i in range(len(long)))
            total += places * len(short) * within(b, a)
    return total


def cut(values, offsets):
    return [list(values[a:b]) for a, b in itertools.pairwise(offsets)]


def all_paths(lattice):
    """Each path that the lattice allows, as names, with its score."""
    heads = set(lattice.offsets.tolist())
    for path in itertools.product(range(len(lattice.labels)), repeat=len(lattice)):
        score = sum(
            lattice.scores[t, k] + (0 if t in heads else lattice.transitions[path[t - 1], k])
            for t, k in enumerate(path)
        )
        if score > -math.inf:
            yield tuple(lattice.labels[k] for k in path), score


def context(sentences, scheme, seed, scale=1.0):
    """A document and a random lattice for it."""
    document, labels = ff.Document.from_tokens(sentences), SCHEMES[scheme]
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(len(document.tokens), len(labels))) * scale
    transitions = rng.normal(size=(len(labels), len(labels))) * scale / 2
    return document, ff.Lattice(scores, transitions, labels, document.tokens.offsets)


def scenes(longest=12, schemes=tuple(SCHEMES)):
    sentence = st.lists(
        st.sampled_from(["Ash", "ASH", "Bay", "Cole"]), min_size=1, max_size=longest
    )
    sentences = st.lists(sentence, min_size=1, max_size=2)
    return st.builds(context, sentences, st.sampled_from(schemes), st.integers(0, 10_000))
