import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import farfield as ff
from farfield import Document, FarfieldError, Span
from farfield.evaluation import paired_bootstrap, score

TAGS = st.sampled_from(["O", "O", "B-A", "I-A", "B-B", "I-B"])
SENTENCES = st.lists(
    st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=6), min_size=1, max_size=4
)


def document(tags):
    return Document.from_tokens([["w"] * len(sentence) for sentence in tags], tags)


@given(SENTENCES)
def test_scores_equal_seqeval(sentences):
    from seqeval.metrics.sequence_labeling import get_entities, precision_recall_fscore_support

    gold, guess = ([[pair[side] for pair in pairs] for pairs in sentences] for side in (0, 1))
    scores = score([document(gold)], [document(guess)])
    labels = sorted({entity[0] for entity in get_entities(gold + guess)})
    assert list(scores.labels) == labels
    if labels:
        *rates, support = precision_recall_fscore_support(gold, guess, zero_division=0)
        ours = [(c.precision, c.recall, c.f1) for c in scores.labels.values()]
        assert np.array(ours) == approx(100 * np.array(rates).T)
        assert [c.gold for c in scores.labels.values()] == list(support)
        micro = precision_recall_fscore_support(gold, guess, average="micro", zero_division=0)
        assert scores.f1 == approx(100 * micro[2])


@pytest.mark.parametrize(
    ("gold", "guess", "expected"),
    [
        ("O B-ORG I-ORG O B-PER", "O I-ORG I-ORG O B-PER", (100, 100, 100)),
        ("U-LOC U-LOC O B-PER L-PER", "B-LOC L-LOC O B-PER L-PER", (50, 100 / 3, 40)),
        (
            "AUTHOR AUTHOR TITLE TITLE ORGANIZATION",
            "AUTHOR AUTHOR TITLE TITLE TITLE",
            (50, 100 / 3, 40),
        ),
    ],
)
def test_every_tag_scheme_scores_as_in_conlleval(gold, guess, expected):
    scores = score([document([gold.split()])], [document([guess.split()])])
    assert (scores.precision, scores.recall, scores.f1) == approx(expected)
    assert "conlleval" in str(scores)


def test_tokens_are_scored_by_their_labels():
    gold, guess = "AUTHOR AUTHOR TITLE TITLE ORGANIZATION", "AUTHOR AUTHOR TITLE TITLE TITLE"
    scores = score([document([gold.split()])], [document([guess.split()])])
    assert list(scores.labels) == ["AUTHOR", "ORGANIZATION", "TITLE"]
    assert scores.token_accuracy == 80
    assert scores.confusion["ORGANIZATION", "TITLE"] == 1
    assert scores.tokens["TITLE"].f1 == 80


def test_nested_spans_count_each_and_blanks_at_the_ends_do_not():
    text = "at Acme Ltd today"
    gold = Document(text, (Span(0, 11, "job"), Span(2, 12, "job/employer")))
    guess = Document(text, (Span(0, 7, "job"), Span(3, 11, "job/employer")))
    scores = score([gold], [guess])
    assert (scores.labels["job"].f1, scores.labels["job/employer"].f1) == (0, 100)


@pytest.mark.parametrize("others", [[], [Document("b")], [Document("a")] * 2])
def test_other_documents_are_refused(others):
    with pytest.raises(FarfieldError, match="differ"):
        score([Document("a")], others)


def scores_with(right):
    gold = [Document("ab", (Span(0, 1, "x"),))] * len(right)
    return score(gold, [Document("ab", (Span(0, 1 if ok else 2, "x"),)) for ok in right])


def test_the_bootstrap_agrees_with_drawing_documents_one_by_one():
    random = np.random.default_rng(1)
    before, after = random.random(80) < 0.6, random.random(80) < 0.7
    gain = paired_bootstrap(scores_with(before), scores_with(after))
    drawn = 100 * (after.astype(int) - before)[random.integers(80, size=(20_000, 80))].mean(axis=1)
    assert gain.points == approx(100 * (after.mean() - before.mean()))
    assert gain.p == approx((drawn <= 0).mean(), abs=0.02)
    assert [gain.low, gain.high] == approx(np.percentile(drawn, [2.5, 97.5]), abs=1.3)


def test_no_change_or_one_document_is_not_significant():
    assert paired_bootstrap(scores_with([True, False]), scores_with([True, False])).p == 1
    assert paired_bootstrap(scores_with([False]), scores_with([True])).p == 0.5


def test_links_that_only_pass_through_a_tagger_are_not_scored():
    spans = (Span(0, 4, "PER"), Span(9, 12, "PER"))
    gold = Document("Dana met Lin", spans, links=[ff.Link(*spans)])
    assert ff.evaluate(ff.train([gold], iterations=3), [gold]).whole.gold == 2
