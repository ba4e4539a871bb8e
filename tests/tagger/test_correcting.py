from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.announcements import labelled
from support.news import stories

import farfield as ff

TEXT = (
    "All eyes were on Tovsel again .\nWe met Dr. Ann Bell today .\nAll eyes were on Tovsel again ."
)
WORDS = [(i, j) for i in range(len(TEXT)) for j in [TEXT.replace("\n", " ").find(" ", i)] if j > i]


@pytest.fixture(scope="module")
def tagger():
    return ff.train(stories(20, seed=0), iterations=30, task_constraints=False)


def found(document):
    return [(span.text, span.label) for span in document.spans]


@pytest.mark.parametrize("label", ["PER", "LOC", "O"])
def test_a_correction_mends_its_repeat_and_says_so(tagger, label):
    before = tagger.tag(TEXT)
    after = ff.correct(tagger, before, [ff.Span(17, 23, label)])
    own = [("Tovsel", label)] * (label != "O")
    assert found(after) == [*own, ("Ann Bell", "PER"), *own]
    reasons = [(change.reason, change.evidence[0].start) for change in after.changes]
    assert reasons == [("the same words were corrected", 17)] * (found(before) != found(after))
    assert found(tagger.tag(TEXT)) == found(before)


def test_a_correction_reaches_other_words_in_the_same_surroundings(tagger):
    text = "We flew to Tovsel at noon .\nWe flew to Munpav at noon ."
    assert {span.label for span in tagger.tag(text).spans} == {"LOC"}
    corrections = [ff.Span(11, 17, "PER")]
    text += "\nWe flew to Kesrix at noon .\nWe flew to Hulgim at noon ."
    corrections += [ff.Span(39, 45, "PER"), ff.Span(67, 73, "PER")]
    assert found(ff.correct(tagger, text, corrections))[-1] == ("Hulgim", "PER")


@given(
    st.lists(
        st.tuples(st.sampled_from(WORDS), st.integers(0, 15), st.sampled_from("POLN")),
        min_size=1,
        max_size=4,
    )
)
def test_the_last_correction_always_holds_and_spans_never_overlap(tagger, drawn):
    names = {"P": "PER", "L": "LOC", "O": "O", "N": "NEW"}
    spans = [ff.Span(a, min(b + more, len(TEXT)), names[x]) for (a, b), more, x in drawn]
    result, last = ff.correct(tagger, TEXT, spans).spans, spans[-1]
    touching = [span for span in result if span.start < last.end and last.start < span.end]
    assert touching == [last] * (last.label != "O")
    assert all(a.end <= b.start for a, b in combinations(result, 2))


def test_a_correction_overrules_a_hard_constraint(tagger):
    strict = tagger.with_constraints([ff.Reentry("LOC", 0)])
    both = [ff.Span(17, 23, "LOC"), ff.Span(77, 83, "LOC")]
    assert set(both) <= set(ff.correct(strict, TEXT, both).spans)


def test_an_inner_label_is_anchored_in_its_own_tagger():
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
    documents = []
    for a, b in combinations(names, 2):
        end = 4 + len(a)
        spans = (
            (4, end + 1 + len(b), "who"),
            (4, end, "who/a"),
            (end + 1, end + 1 + len(b), "who/b"),
        )
        documents.append(ff.Document(f"Ask {a} {b} now", [ff.Span(*span) for span in spans]))
    tagger = ff.train(documents, iterations=20, task_constraints=False)
    fixed = ff.correct(tagger, "Ask Gil Hal now\nAsk Gil Hal now", [ff.Span(4, 7, "who/b")])
    assert [span.label for span in fixed.spans if span.text == "Gil"] == ["who/b", "who/b"]


def test_moving_the_end_of_a_trimmed_field_frees_the_words_let_go():
    tagger = ff.load("references")
    text = "Tam L. Locks and weirs. Canal Review. 2004;3:1-9."
    assert ("Locks and weirs", "title") in found(tagger.tag(text))
    fixed = found(ff.correct(tagger, text, [ff.Span(7, 12, "title")]))
    assert [words for words, label in fixed if label == "title"] == ["Locks"]
    assert ("2004", "date") in fixed


def test_bad_arguments_are_refused(tagger):
    with pytest.raises(ff.FarfieldError, match="outside the text"):
        ff.correct(tagger, "short", [ff.Span(2, 9, "PER")])
    with pytest.raises(ff.FarfieldError, match=r"Use farfield\.load"):
        ff.correct("entities", labelled("[a b]"), [])
