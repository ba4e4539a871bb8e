from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.news import stories

import farfield as ff
from farfield.core.batch import batch_of
from farfield.tagger import model_file
from farfield.training.gold import gold_spans

STORIES = list(stories(12, seed=3))


def spans(*triples):
    return tuple(ff.Span(*triple) for triple in triples)


def orders(count):
    """Orders of one or two items, each with an amount inside it."""
    for n in range(count):
        text, found = "Order:", []
        for amount in range(n + 1, n + 2 + n % 2):
            start = len(text) + 1
            text += f" {amount} pears;"
            found += [(start, len(text) - 1, "item"), (start, len(text) - 7, "item/amount")]
        yield ff.Document(text + " thanks", spans(*found))


def test_the_model_file_is_the_same_on_any_number_of_threads():
    one, two = (ff.train(STORIES, "entities", iterations=8, threads=n) for n in (1, 2))
    assert model_file.dumps(one) == model_file.dumps(two)


def test_nested_labels_become_a_cascade_that_takes_rules():
    tagger = ff.train(orders(12))
    assert tagger.labels == ("item", "item/amount")
    found = tagger.tag("Order: 40 pears; 41 pears; thanks").spans
    assert [(s.label, s.text) for s in found[2:]] == [("item", "41 pears"), ("item/amount", "41")]
    banned = tagger.with_constraints([ff.Reentry("item/amount", 1, first=0, within="span:item")])
    tagged = banned.tag("Order: 40 pears; thanks")
    assert [span.label for span in tagged.spans] == ["item"]
    assert tagged.changes[0].before == spans((7, 9, "item/amount"))


def test_spans_that_do_not_fit_the_tokens_are_reported(caplog):
    given = spans((0, 3, "a"), (5, 14, "b"), (5, 9, "a"), (14, 15, "a"))
    tagger = ff.train([ff.Document("Dana left town now", given, id="x")] * 3)
    for fault in "inside a token", "overlap a longer one", "hold no token":
        assert any(fault in line and "document x" in line for line in caplog.messages)
    assert tagger.tag("Dana left town now").spans == spans((0, 4, "a"), (5, 14, "b"))


def test_adapting_learns_a_new_label_and_keeps_the_old():
    base = ff.train(STORIES, "entities", iterations=20, task_constraints=False)
    training_part = ff.Document.from_tokens(
        ["She", "joined", "Acme", "."], ["O", "O", "B-ORG", "O"]
    )
    adapted = ff.train([training_part] * 5, start=base)
    assert adapted.tag(training_part).spans == training_part.spans
    assert adapted.tag(STORIES[0]).spans == STORIES[0].spans


def test_templates_and_gazetteers_of_ones_own():
    ff.register("even@1", lambda word: str(len(word) % 2))
    words = ["ab", "abc", "Kes", "Lor", "abcd", "a"]
    training_part = ff.Document.from_tokens(words, ["B-even", "O", "B-town", "O", "B-even", "O"])
    tagger = ff.train(
        [training_part] * 9, templates=["even@1"], lexicons={"towns": ["Kes", "Mun"]}, c2=0.01
    )
    tagged = tagger.tag(ff.Document.from_tokens(["wxyz", "xyz", "Mun", "x"]))
    assert [(span.text, span.label) for span in tagged.spans] == [("wxyz", "even"), ("Mun", "town")]


def test_a_registered_function_may_give_a_vector():
    ff.register("vector@1", lambda word: np.array([int(word) - 50, 1.0]) / 10)
    numbers = [str(n) for n in range(0, 100, 7)]
    training_part = ff.Document.from_tokens(
        [[n] for n in numbers], [["big" if int(n) > 50 else "O"] for n in numbers]
    )
    tagged = ff.train([training_part], templates=["vector@1"]).tag(
        ff.Document.from_tokens([["3"], ["97"]])
    )
    assert [span.text for span in tagged.spans] == ["97"]


@pytest.mark.parametrize(("weights", "label"), [([5, 1], "a"), ([1, 5], "b")])
def test_the_heavier_document_wins(weights, label):
    lessons = [ff.Document("Ash", spans((0, 3, name))) for name in "ab"]
    assert ff.train(lessons, weights=weights).tag("Ash").spans[0].label == label


@pytest.mark.parametrize("task", ["generic", "entities"])
def test_an_unknown_stretch_teaches_nothing_but_an_unlabelled_one_does(task):
    def found(*rest):
        lessons = [ff.Document("to Ash now", spans((3, 6, "a")))] * 2
        return (
            ff.train(lessons + [ff.Document("to Ash now", rest)] * 6, task).tag("to Ash now").spans
        )

    assert found(ff.Span(3, 10, "?")) == spans((3, 6, "a")) and found() == ()


def test_development_data_stops_training_early():
    def iterations(**options):
        seen = []
        ff.train(STORIES, c2=1e-4, c1=1e-4, progress=lambda _, n, *rest: seen.append(n), **options)
        return max(seen)

    mislabelled = replace(STORIES[0], spans=[replace(s, label="LOC") for s in STORIES[0].spans])
    assert iterations(dev=[mislabelled]) < iterations()


def test_one_long_document_is_enough_to_fit_on():
    lines = [line.split() for story in STORIES for line in story.text.split("\n")]
    whole = ff.Document.from_tokens(lines)
    shifts = [whole.text.index(story.text) for story in STORIES]
    given = [
        (s.start + n, s.end + n, s.label)
        for d, n in zip(STORIES, shifts, strict=True)
        for s in d.spans
    ]
    tagger = ff.train([replace(whole, spans=spans(*given))], "entities", iterations=20)
    assert tagger.tag(STORIES[0]).spans == STORIES[0].spans


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"documents": []}, "no labelled spans"),
        ({"documents": "train.conll"}, r"farfield\.read"),
        ({"task": "entity"}, "Did you mean 'entities'"),
        ({"kind": "svm"}, "unknown kind"),
        ({"c2": -1}, "c2 must be"),
        ({"seed": -1}, "seed must be"),
        ({"constraints": [ff.Reentry("LOK", 0)]}, "Did you mean 'LOC'"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ff.FarfieldError, match=message):
        ff.train(**{"documents": STORIES, **arguments})


def test_documents_without_spans_are_reported(caplog):
    ff.train([*orders(3), ff.Document("Read me first.", id="README")], iterations=2)
    assert "1 of 4 documents have no spans" in caplog.text and "README" in caplog.text


def test_a_new_label_leaves_what_was_fitted_for_the_old_ones():
    old = ff.train(STORIES, "entities", iterations=20)
    lesson = ff.Document.from_tokens(["It", "cost", "40", "euros"], ["O", "O", "B-SUM", "I-SUM"])
    new = ff.train([lesson], start=old)
    document = old.tokenise(STORIES[0])
    lattice, batch = old.lattice(document), batch_of([document], None)
    added = len(new.model.tags) - len(lattice.labels)
    wider = ff.Lattice(
        np.pad(lattice.scores, ((0, 0), (0, added)), constant_values=-np.inf),
        np.pad(lattice.transitions, (0, added)),
        new.model.tags.names,
        lattice.offsets,
    )
    before = old.constraints[0].potentials(lattice, batch)
    unfitted = ff.Agreement().potentials(lattice, batch)
    assert np.abs(before - unfitted).max() > 0.1
    # The second is what a released model holds after it was adapted to a new label.
    for rule in new.constraints[0], old.constraints[0]:
        assert rule.potentials(wider, batch)[:, :-added] == pytest.approx(before, abs=1e-5)


def test_a_second_crf_refuses_a_new_label_before_it_can_fail_on_a_document():
    old = ff.train(STORIES, iterations=4, stacking=ff.Stacking("stacked-crf"))
    with pytest.raises(ff.FarfieldError, match="cannot learn a new one"):
        ff.train([ff.Document("40", spans((0, 2, "SUM")))], start=old)


def test_one_sentence_with_a_new_label_leaves_other_text_as_it_was():
    text = (Path(__file__).parents[2] / "examples/news.txt").read_text("utf-8")
    old = ff.load("entities")
    new = ff.train([ff.Document("She took aspirin today.", [ff.Span(9, 16, "DRUG")])], start=old)
    assert [span.text for span in new.tag("She took aspirin today.").spans] == ["aspirin"]
    assert new.tag(text).spans == old.tag(text).spans


@pytest.mark.parametrize(("label", "warned"), [("PER", True), ("?", False)])
def test_only_a_labelled_span_is_reported_for_crossing_sentences(label, warned, caplog):
    document = ff.Document.from_tokens([["We", "met", "Ann"], ["Lee", "left"]])
    gold_spans(batch_of([replace(document, spans=spans((7, 14, label)))], None))
    assert ("end of a sentence" in caplog.text) == warned
