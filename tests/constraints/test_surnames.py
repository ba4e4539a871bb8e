"""A lone word whose label conflicts with that of a full name which ends in it."""

from dataclasses import replace

import numpy as np
import pytest

import farfield as ff
from farfield.constraints.agreement import WeighedAgreement
from farfield.constraints.agreement.surnames import fit_surnames
from farfield.core.batch import batch_of
from farfield.core.labels import tag_set
from farfield.tagger import model_file
from farfield.training.validation import Validation

TAGS = tag_set(("O", "B-person", "I-person", "B-town", "I-town", "B-club", "I-club"))
TOWNS = "Hull", "Bath", "York", "Ely"


def scored(texts, gap=12.0, doubt=20.0):
    """A model that is `gap` sure that a lone town is one, and `doubt` sure of the full names."""
    documents = [ff.Document.from_tokens([x.split() for x in text.split("\n")]) for text in texts]
    batch = batch_of(documents, None)
    words = [word for text in texts for word in text.split()]
    scores = np.tile([0.0, *[-40] * 6], (len(words), 1))
    for t, word in enumerate(words):
        if word == "Ann":
            scores[t] = [-40, 0, -40, -doubt, -40, -doubt, -40]
        elif word == "Real":
            scores[t] = [-40, -40, -40, -40, -40, 0, -40]
        elif word == "New":
            scores[t] = [-40, -40, -40, 0, -40, -40, -40]
        elif word in TOWNS and words[t - 1] in ("Ann", "Real", "New"):
            scores[t] = [-40, -40, 0, -40, 0, -40, 0]
        elif word in TOWNS:
            scores[t] = [-40, -gap, -40, 0, -40, -gap, -40]
    return ff.Lattice(scores, np.zeros((7, 7)), TAGS.names, batch.offsets), batch


@pytest.fixture(scope="module")
def rule():
    """Fitted where people are thanked, towns are lived in, and a club's town stays a town."""
    texts, gold = [], []
    for town in TOWNS * 15:
        texts += [
            f"so Ann {town} left\nwe thank {town} again",
            f"so Real {town} won\nwe live in {town} now",
        ]
        gold += [0, 1, 2, 0, 0, 0, 1, 0, 0, 5, 6, 0, 0, 0, 0, 3, 0]
    lattice, batch = scored(texts)
    [fitted] = ff.Agreement().fit(
        Validation(lattice, np.array(gold, np.int32), batch.bounds, batch)
    )
    return replace(WeighedAgreement.unfitted(TAGS), surnames=fitted.surnames)


def lone_labels(rule, text, anchor=None, **sureness):
    lattice, batch = scored([text], **sureness)
    if anchor:
        lattice.scores[anchor[0], np.array(TAGS.names) != anchor[1]] = -np.inf
    labels, words = ff.decode(lattice, [rule], batch.documents[0]).labels, text.split()
    lone = (t for t, word in enumerate(words) if word in TOWNS and words[t - 1].islower())
    return [labels[t][2:] for t in lone]


def test_only_the_labels_that_the_data_shortens_so_are_followed(rule):
    assert rule.surnames.shortened == ("person",)
    assert lone_labels(rule, "so Real Hull won\nwe thank Hull again") == ["town"]


@pytest.mark.parametrize("gap", [2, 5, 12])
def test_the_surroundings_decide_however_sure_the_word_makes_the_model(rule, gap):
    assert lone_labels(rule, "so Ann Hull left\nwe thank Hull again", gap=gap) == ["person"]
    assert lone_labels(rule, "so Ann Hull left\nwe live in Hull now", gap=gap) == ["town"]


def test_no_fixed_reward_gets_both(rule):
    plain = replace(rule, surnames=None)
    assert lone_labels(plain, "so Ann Hull left\nwe thank Hull again") == ["town"]
    assert lone_labels(plain, "so Ann Hull left\nwe live in Hull now", gap=2) == ["person"]


def test_unseen_surroundings_follow_the_full_name_but_not_in_its_own_sentence(rule):
    assert lone_labels(rule, "so Ann Hull left\nthey ran past Hull then") == ["person"]
    assert lone_labels(rule, "so Ann Hull ran past Hull then") == ["town"]


def test_the_word_alone_does_not_outvote_the_full_name_however_often_it_stands(rule):
    text = "so Ann Hull left" + "\nwe thank Hull again" * 2 + "\nthey ran past Hull then" * 20
    assert lone_labels(rule, text) == ["person"] * 22


@pytest.mark.parametrize("times", [1, 3, 30])
def test_the_bearers_mentions_do_not_outvote_surroundings_that_say_town(rule, times):
    text = "so Ann Hull left" + "\nwe thank Hull again" * times + "\nwe live in Hull now"
    assert lone_labels(rule, text) == ["person"] * times + ["town"]


def test_the_towns_mentions_decide_unseen_surroundings_but_not_clear_ones(rule):
    text = "so Ann Hull left" + "\nwe live in Hull now" * 3
    assert lone_labels(rule, f"{text}\nthey ran past Hull then")[-1] == "town"
    assert lone_labels(rule, f"{text}\nwe thank Hull again")[-1] == "person"


def test_a_pronoun_before_it_adds_only_to_surroundings_that_lean_to_the_town(rule):
    def reward(line):
        logs = rule.potentials(*scored([f"so Ann Hull left\n{line}"]))[-2]
        return logs[TAGS.names.index("B-person")] - logs[TAGS.names.index("B-town")]

    assert reward("She was often seen in Hull then") < reward("It was often seen in Hull then") - 1
    assert reward("He will go and thank Hull again") == reward("It will go and thank Hull again")


def test_the_odds_are_not_on_the_bearer_if_the_namesake_has_a_full_name_too(rule):
    text = "so Ann Hull left\nso {} won\nthey ran past Hull then"
    assert lone_labels(rule, text.format("New Bath")) == ["person"]
    assert lone_labels(rule, text.format("New Hull")) == ["town"]


def test_the_namesake_does_not_draw_a_mention_that_the_model_has_right(rule):
    lattice, batch = scored(["so Ann Hull left\nwe thank Hull again" + "\nwe live in Hull now" * 2])
    lattice.scores[6, TAGS.names.index("B-person")] = 0.2
    labels = ff.decode(lattice, [replace(rule, strength=3.0)], batch.documents[0]).labels
    assert [labels[t] for t in (6, 11, 16)] == ["B-person", "B-town", "B-town"]


def test_a_doubtful_full_name_is_not_followed(rule):
    text = "so Ann Hull left\nthey ran past Hull then"
    assert lone_labels(rule, text, gap=1.6, doubt=0.05) == ["town"]


def test_a_word_that_comes_before_the_full_name_is_less_likely_its_short_form(rule):
    lone = "they ran past Hull then\n" * 4
    assert lone_labels(rule, f"news\nso Ann Hull left\n{lone}".strip()) == ["person"] * 4
    assert lone_labels(rule, f"news\n{lone}so Ann Hull left") == ["town"] * 4


def test_a_word_of_which_the_model_is_unsure_is_left_to_the_weights(rule):
    given = scored(["so Ann Hull left\nthey ran past Hull then"], gap=1)
    assert (rule.potentials(*given) == replace(rule, surnames=None).potentials(*given)).all()


def test_clear_surroundings_keep_the_town_though_the_model_is_unsure(rule):
    assert lone_labels(rule, "so Ann Hull left\nwe live in Hull now", gap=1) == ["town"]


def test_a_label_that_a_person_fixed_stays_and_is_evidence(rule):
    text = "so Ann Hull left\nthey ran past Hull then\nthey ran past Hull then"
    assert lone_labels(rule, text) == ["person", "person"]
    assert lone_labels(rule, text, anchor=(7, "B-town")) == ["town", "town"]


def test_documents_of_a_batch_do_not_hear_each_other(rule):
    texts = [
        "so Ann Hull left\nwe thank Hull again",
        "we thank Hull again",
        "so Ann Hull ran to Hull",
    ]
    together = rule.potentials(*scored(texts))
    assert together == pytest.approx(np.vstack([rule.potentials(*scored([x])) for x in texts]))


def test_it_is_stored_and_outlives_a_new_label(rule):
    wider = model_file.loads(model_file.dumps(rule), "a file").for_tags(
        tag_set((*TAGS.names, "B-x"))
    )
    lattice, batch = scored(["so Ann Hull left\nwe thank Hull again"])
    scores = np.column_stack([lattice.scores, np.full(len(lattice), -40)])
    lattice = ff.Lattice(scores, np.zeros((8, 8)), wider.tags, batch.offsets)
    assert ff.decode(lattice, [wider], batch.documents[0]).labels[-2] == "B-person"


def test_it_can_be_fitted_without_one_lone_name():
    batch = scored(["so Ann Hull left"])[1]
    assert not fit_surnames(
        ("person",), batch, TAGS, np.array([0, 1, 2, 0], np.int32)
    ).weights.any()
