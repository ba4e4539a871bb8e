from itertools import pairwise, product

import numpy as np
import pytest

import farfield as ff
from farfield.core.batch import batch_of
from farfield.core.labels import read_tags, spell
from farfield.features.tokenisers import line_pieces, pieces
from farfield.models.stacked.style import log_partition
from farfield.models.stacked.votes import count_votes, tokens_of

TEXTS = ["a , b\nb , a a\na", "a , a\n, b"]
CLUES = (("lower@1",), ("lower@1[-1]",), ("lower@1 & lower@1[1]",), ("lower@1",))


def scene(scheme, tokeniser=line_pieces, texts=TEXTS):
    batch = batch_of([ff.Document(text) for text in texts], tokeniser)
    tags, rng = spell("xy", scheme), np.random.default_rng(0)
    scores, transitions = rng.normal(size=(len(batch), len(tags))), rng.normal(size=[len(tags)] * 2)
    lattice = ff.Lattice(scores / 4, transitions / 4, tags.names, batch.offsets)
    return batch, lattice, list(count_votes(tokens_of(batch, True, {}), lattice, CLUES, 0.25))


def paths(lattice, first, end):
    """Every legal path of one sequence: its tags, its weight and its (event, token, label)s."""
    for path in product(range(len(lattice.labels)), repeat=end - first):
        score = lattice.scores[range(first, end), path].sum()
        score += sum(lattice.transitions[step] for step in pairwise(path))
        if score > -np.inf:
            events = []
            for low, high, label in read_tags([[lattice.labels[k] for k in path]]):
                tokens = range(first + low, first + high)
                places = [*((0, t) for t in tokens), (1, tokens[0]), (2, tokens[-1])]
                events += [(event, t, "xy".index(label)) for event, t in places]
                events.append((3, tokens[0], 0))
            yield path, np.exp(score), events


def doubtful_cells(found, event, lattice):
    """The (token, label) of each ballot, read from the first score that it moves."""
    places, width = found[event].places[:, 0], len(lattice.labels)
    return [(p // width, "xy".index(lattice.labels[p % width][-1])) for p in places.tolist()]


@pytest.mark.parametrize("scheme", ["bio", "bioes"])
@pytest.mark.parametrize("one_sequence", [False, True])
def test_votes_are_the_chances_of_events_in_the_other_lines_of_the_document(scheme, one_sequence):
    texts = ["a b\nb\na", "a\na"] if one_sequence else TEXTS
    batch, lattice, found = scene(scheme, pieces if one_sequence else line_pieces, texts)
    chances = np.zeros((4, len(batch), 2))
    for first, end in pairwise(batch.offsets.tolist()):
        every = list(paths(lattice, first, end))
        total = sum(weight for _, weight, _ in every)
        for _, weight, events in every:
            for place in events:
                chances[place] += weight / total
    tokens = []
    for number, text in enumerate(texts):
        lines = [line for line, words in enumerate(text.split("\n")) for _ in words.split()]
        for words in map(str.split, [text] if one_sequence else text.split("\n")):
            for word, before, after in zip(words, ["^", *words], [*words[1:], "$"], strict=False):
                tokens.append((number, lines.pop(0), (word, before, (word, after), word)))
    for event in range(4):
        expected = []
        for t, label in doubtful_cells(found, event, lattice):
            number, line, keys = tokens[t]
            alike = [
                u
                for u, (n, other, theirs) in enumerate(tokens)
                if n == number and other != line and theirs[event] == keys[event]
            ]
            expected.append(chances[event, alike, label].sum() / (len(alike) + 1))
        assert len(expected) == (1 if event == 3 else 2) * len(batch)
        assert found[event].statistics[-1] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("scheme", ["bio", "bioes"])
@pytest.mark.parametrize("event", range(4))
def test_a_path_gains_exactly_what_its_events_were_voted(scheme, event):
    _, lattice, found = scene(scheme)
    each, rng = found[event], np.random.default_rng(1)
    weights = rng.normal(size=len(each.statistics))
    gains = dict(zip(doubtful_cells(found, event, lattice), weights @ each.statistics, strict=True))
    added = np.zeros_like(lattice.scores)
    each.add_to(added, weights)
    for path, _, events in paths(lattice, 0, 3):
        expected = sum(gains[t, label] for kind, t, label in events if kind == event)
        assert added[range(3), path].sum() == pytest.approx(expected, abs=1e-4)
    slopes = rng.normal(size=added.shape)
    assert each.gradient(slopes) @ weights == pytest.approx((slopes * added).sum(), abs=1e-3)


def test_the_log_partition_is_that_of_all_paths():
    batch, lattice, _ = scene("bio")
    cuts = pairwise(batch.offsets.tolist())
    totals = [sum(weight for _, weight, _ in paths(lattice, *each)) for each in cuts]
    assert log_partition(lattice) == pytest.approx(np.log(totals).sum())
