from collections import Counter

import numpy as np
import pytest
from pytest import approx
from support.fields import said_twice, tiny

import farfield as ff


def invoice(amounts, beliefs):
    """Each amount in a line of its own, with its scores as (no span, item, total)."""
    document = ff.Document.from_tokens([[str(amount)] for amount in amounts], id="INV-7")
    offsets = range(len(amounts) + 1)
    return document, ff.Lattice(beliefs, np.zeros((3, 3)), ["O", "B-item", "B-total"], offsets)


def adds_up(spans):
    items = [span for span in spans if span.label == "item"]
    for total in (span for span in spans if span.label == "total"):
        if sum(int(item.text) for item in items) != int(total.text):
            yield ff.Violation("the items do not add up", total, items)


@pytest.mark.parametrize("theta", [0, 1e-4])
def test_a_missed_item_is_found_in_a_long_document(theta):
    filler = [[0, -30, -30]] * 200
    beliefs = [[0, 9, 0], [1, 0, -9], [0.5, 0, -9], [0, 9, 0], *filler, [0, 0, 20]]
    document, lattice = invoice([10, 25, 7, 5, *[1] * 200, 40], beliefs)
    best = ff.decode(lattice, [ff.Rule(adds_up, theta=theta)], document)
    assert best.labels == ["B-item", "B-item", "O", "B-item", *["O"] * 200, "B-total"]


class Repeats:
    def __init__(self):
        self.seen, self.pairs = Counter(), 0

    def add(self, span):
        self.pairs += self.seen[span.text]
        self.seen[span.text] += 1

    def remove(self, span):
        self.seen[span.text] -= 1
        self.pairs -= self.seen[span.text]

    def count(self):
        return self.pairs


@pytest.mark.parametrize("seed", range(5))
def test_a_tally_gives_the_same_answer_with_fewer_calls(seed):
    document, lattice = tiny(np.random.default_rng(seed), 8)
    calls = []

    def counted(spans):
        calls.append(spans)
        return said_twice(spans)

    slow = ff.decode(lattice, [ff.Rule(counted)], document)
    slow_calls = len(calls)
    fast = ff.decode(lattice, [ff.Rule(counted, tally=Repeats)], document)
    assert (fast.labels, fast.score) == (slow.labels, approx(slow.score))
    assert len(calls) - slow_calls < slow_calls


def test_a_rule_may_take_the_document_and_only_some_labels():
    document, lattice = invoice([1, 2], [[0, 1, -1], [0, 0, 1]])

    def no_items(spans, document):
        return [f"{document.id} has an item" for _ in spans]

    assert ff.decode(lattice, [ff.Rule(no_items, labels="item")], document).labels == [
        "O",
        "B-total",
    ]


@pytest.mark.parametrize(
    ("function", "tally", "cause"),
    [
        (lambda spans: [1 / 0], None, "ZeroDivisionError"),
        (lambda spans: True, None, "not iterable"),
        (lambda spans: spans, None, "must give Violations"),
        (lambda spans: [ff.Violation("no", "item")], None, "must be Spans"),
        (lambda spans: [ff.Violation("no", count=-1)], None, "from 0 up"),
        (lambda spans: [], Repeats, "its tally counts 1, its function 0"),
        (lambda spans: [], object, "no attribute 'add'"),
    ],
)
def test_a_failure_names_the_rule_and_the_document(function, tally, cause):
    document, lattice = invoice([1, 1], [[0, 1, 0], [0, 0, 1]])
    with pytest.raises(ff.FarfieldError, match=f"rule mine failed on document INV-7: .*{cause}"):
        ff.decode(lattice, [ff.Rule(function, tally=tally, name="mine")], document)
