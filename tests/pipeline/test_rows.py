"""Corrections in a list whose rows stand by themselves."""

import pytest
from support.papers import REFERENCES

import farfield as ff
from farfield.pipeline.analysis import Known
from farfield.pipeline.following import Row, followers, mistakes_in

TEXT = "\n".join(REFERENCES[:12])


def spans_of(text, parts, confidence=1.0):
    return [ff.Span(at := text.index(x), at + len(x), parts[x], x, confidence) for x in parts]


def row(name, title, confidence, label="author"):
    text = f"{name}. {title}."
    return Row(text, spans_of(text, {name: label, title: "title"}, confidence))


def following(rows, corrected, label):
    """The rows that follow when the names of the first few are given a label."""
    made = []
    for number, each in enumerate(rows[:corrected]):
        name = ff.Span(0, each.spans[0].end, label, each.spans[0].text)
        made += [(number, x) for x in mistakes_in(each, [name, each.spans[1]], [name])]
    return {number for number, _, _ in followers(made, rows)}


def test_a_row_follows_with_the_same_words_a_doubt_that_the_list_bears_out_or_a_habit():
    rows = [row("Tam", "Locks", 1), row("Bell", "Salt", 1), row("Voss", "Tolls", 1)]
    rows += [row("Tam", "Weirs", 1), row("Okoro", "Tides", 0.6), row("Marsh", "Drovers", 1)]
    rows += [row("Ann Lee", "Ferries", 0.6)]
    assert following(rows, 1, "editor") == {3}
    assert following([*rows, row("Finch", "Canals", 1, "editor")], 1, "editor") == {3, 4}
    assert following(rows, 3, "editor") == {3, 4, 5}


@pytest.fixture(scope="module")
def unaided():
    return ff.load("references").run([ff.Document(TEXT)])[0]


def anchor(words, label, after=0):
    return ff.Span(at := TEXT.index(words, after), at + len(words), f"reference>{label}", words)


def test_the_result_depends_on_the_anchors_and_not_on_the_edits_before(unaided):
    model, analysis = ff.load("references"), unaided
    marks = [anchor("Journal of Transport Memory", "series"), anchor("Dividend", "note")]
    for some in [anchor("1990", "O")], marks[::-1], marks:
        analysis = model.runner.run_again(analysis, Known(tuple(some)))
    [fresh] = model.run([ff.Document(TEXT)], anchors=[Known(tuple(marks))])
    assert analysis.document.spans == fresh.document.spans != unaided.document.spans


def test_what_is_put_back_does_not_follow(unaided):
    model, journal = ff.load("references"), "Journal of Transport Memory"

    def journals(kept):
        known = Known((anchor(journal, "series"),), kept=kept)
        spans = model.runner.run_again(unaided, known).document.spans
        return [span for span in spans if span.label == "reference>journal"]

    assert journals(()) == []
    assert journals(kept := (anchor(journal, "journal", 300),)) == list(kept)


def test_two_corrections_may_meet_inside_a_token(unaided):
    marks = anchor("port Memory", "journal"), anchor("Journal of Trans", "note")
    found = ff.load("references").runner.run_again(unaided, Known(marks)).document.spans
    assert {*marks} <= {*found}
