import re

import numpy as np
import pytest
from support.news import SCHEMES

import farfield as ff
from farfield.constraints.agreement import (
    AgreementUnlessWorse,
    MentionAgreement,
    WeighedAgreement,
    evidence,
)
from farfield.core.batch import batch_of
from farfield.core.labels import tag_set
from farfield.decoding.plan import Plan
from farfield.tagger.annotating import annotate
from farfield.training.validation import Validation

TAGS = tag_set(tuple(SCHEMES["bio"]))
WIDTH = len(TAGS)


def scene(text, scores):
    """Sure of O, but for the given {position: {tag: score}}."""
    document = ff.Document.from_tokens([line.split() for line in text.split("\n")])
    table = np.tile([0.0, -20, -20, -20, -20], (len(document.tokens), 1))
    for position, row in scores.items():
        table[position, [TAGS.names.index(tag) for tag in row]] = list(row.values())
    lattice = ff.Lattice(table, np.zeros((WIDTH, WIDTH)), TAGS.names, document.tokens.offsets)
    return document, lattice


def labels_under(rule, text, scores):
    document, lattice = scene(text, scores)
    return [label for label in ff.decode(lattice, [rule], document).labels if label != "O"]


def test_doubtful_short_forms_follow_a_sure_full_name_however_many_they_are():
    text = "so Ann Bay left" + "\nto Bay again" * 6
    full = {1: {"B-a": 9, "B-b": 8}, 2: {"I-a": 9, "I-b": 7.5}}
    scores = full | {5 + 3 * n: {"B-a": 9, "B-b": 9.7} for n in range(6)}
    assert labels_under(MentionAgreement.unfitted(TAGS), text, scores)[-1] == "B-b"
    assert labels_under(WeighedAgreement.unfitted(TAGS), text, scores) == ["B-a", "I-a"] + 6 * [
        "B-a"
    ]


def test_a_relative_counts_by_the_square_of_its_confidence():
    scores = {1: {"B-a": 0}, 3: {"B-a": np.log(9)}, 5: {"B-b": np.log(1.5)}}
    document, lattice = scene("to Bay or Bay or Bay", scores)
    batch = batch_of([document], None)
    [found] = evidence(WeighedAgreement.unfitted(TAGS), lattice, batch, np.array([0]))[:, :WIDTH]
    beliefs, weights = np.array([[0.1, 0.9, 0, 0, 0], [0.4, 0, 0, 0.6, 0]]), np.array([0.81, 0.36])
    assert found == pytest.approx(weights @ beliefs / (weights.sum() + 0.3), abs=1e-5)


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("The case of Ann Bay in May", {3: {"B-a": 3}, 4: {"I-a": 3}}),
        ("The case of Ann in Cole", {3: {"B-a": 0.5}, 5: {"B-b": 0.5}}),
    ],
)
def test_unrelated_words_cannot_remove_one_of_a_few_names(text, scores):
    document, lattice = scene(text, scores)
    shape = WeighedAgreement.unfitted(TAGS).weights.shape
    rule = WeighedAgreement(tags=TAGS.names, weights=np.ones(shape, np.float32))
    potentials = rule.potentials(lattice, batch_of([document], None))
    assert not potentials.any()


def changes_in_random_documents(rule):
    draw = np.random.default_rng(0)
    words = ["Ash", "Ash", "ash", "Bay", "Ashby", "Cole", "AB", "Inc", "of", "to", "(", ")"]
    documents = [
        ff.Document.from_tokens(draw.choice(words, (draw.integers(1, 4), size)).tolist())
        for size in draw.integers(1, 9, 300)
    ]
    batch = batch_of(documents, None)
    scores = draw.normal(size=(len(batch), WIDTH)) * 1.5 + [2, 0, 0, 0, 0]
    lattice = ff.Lattice(scores, np.zeros((WIDTH, WIDTH)), TAGS.names, batch.offsets)
    for document in annotate(batch, lattice, None, Plan([rule]), 1.0):
        for change in document.changes:
            yield document, change


def with_noise(kind):
    weights = kind.unfitted(TAGS).weights
    noise = np.random.default_rng(1).normal(size=weights.shape).astype(np.float32)
    return kind(tags=TAGS.names, weights=weights + noise / 2)


RULES = ff.Agreement(), ff.Consistency(), with_noise(MentionAgreement), with_noise(WeighedAgreement)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: type(rule).__name__)
def test_every_reason_names_evidence_that_exists(rule):
    changes = list(changes_in_random_documents(rule))
    assert sum(bool(change.evidence) for _, change in changes) > max(50, 0.8 * len(changes))
    for document, change in changes:
        reason, own = change.reason, (*change.before, *change.after)
        if not change.evidence:
            assert re.match("its own words|the local model gave its words", reason)
        for span in change.evidence:
            assert all(span.end <= each.start or span.start >= each.end for each in own)
            around = [
                (s.start, s.end, s.label) for s in document.spans if s.start <= span.start < s.end
            ]
            assert around == ([] if span.label == "O" else [(span.start, span.end, span.label)])
        if change.evidence and not re.search("scores of|beside it|occurs without", reason):
            stated = re.search(r"(?:is|are|suggest|part of) (no name|a|b)\b", reason)[1]
            assert change.evidence[0].label == stated.replace("no name", "O")
        if re.match("the same word is|a word of it|a longer name", reason):
            words = {word for each in own for word in each.text.lower().split()}
            assert words & set(change.evidence[0].text.lower().split())
        if "occurs without" in reason:
            assert any(word.islower() for word in change.evidence[0].text.split())


@pytest.mark.parametrize(("name", "decides"), [("Ann Bay", 1), ("Ann of Bay", 0), ("ANN BAY", 0)])
def test_only_what_stands_and_is_spelt_like_a_surname_speaks_as_one(name, decides):
    size = len(name.split())
    scores = {n: {"I-a" if n else "B-a": 20} for n in range(size)} | {size + 1: {"B-b": 20}}
    document, lattice = scene(f"{name}\nto Bay", scores)
    rule = WeighedAgreement.unfitted(TAGS)
    [heard] = evidence(rule, lattice, batch_of([document], None), np.array([2]))
    surname, any_word = heard[:-1].reshape(-1, WIDTH).sum(axis=1)[-5:-3]
    assert (surname > 0.5, any_word > 0.5) == (decides, True)


@pytest.mark.parametrize("repeating", [False, True])
def test_what_cannot_be_told_from_chance_is_left_out(repeating):
    """Posts with two names, which are the same in a few of them or in all."""
    draw, count = np.random.default_rng(0), 700
    same = repeating | (draw.random(count) < 0.1)
    posts = [["Ash", "met", "Ash" if each else "Cole"] for each in same]
    batch = batch_of([ff.Document.from_tokens(post) for post in posts], None)
    first, second = draw.choice([1, 3], (2, count))
    gold = np.column_stack([first, 0 * first, first if repeating else second]).ravel()
    scores = 2 * np.eye(WIDTH)[gold] + draw.normal(size=(len(gold), WIDTH)) * (gold > 0)[:, None]
    lattice = ff.Lattice(2 * scores, np.zeros((WIDTH, WIDTH)), TAGS.names, batch.offsets)
    held_out = Validation(lattice, gold.astype(np.int32), batch.bounds, batch)
    for constraint in AgreementUnlessWorse(), ff.Consistency():
        assert len(constraint.fit(held_out)) == repeating
