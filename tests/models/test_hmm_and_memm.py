from itertools import product

import numpy as np
import pytest
from pytest import approx
from support.enumeration import enumerate_scores

import farfield as ff
from farfield.core.batch import batch_of
from farfield.core.labels import spell
from farfield.models.base import TrainingData
from farfield.models.hmm import expected_counts, train_hmm
from farfield.models.memm import train_memm
from farfield.training.gold import gold_spans

NAMES = ["Ada", "Bo", "Cyd", "Dag", "Eli", "Fay", "Gus", "Hal", "Ida", "Jo", "Kit", "Lou"]


def sentences():
    for n, name in enumerate(NAMES):
        yield ["we", "met", name, "today"], ["O", "O", "B-PER", "O"]
        yield ["Sam", "Reed", "met", f"thing{n}"], ["B-PER", "I-PER", "O", "O"]


def data(templates, scheme="bio", **more):
    batch = batch_of([ff.Document.from_tokens(*pair) for pair in sentences()], None)
    tags = spell(["PER"], scheme)
    return TrainingData(batch, gold_spans(batch).path(tags, len(batch)), tags, templates, **more)


def batch(*lines):
    return batch_of([ff.Document.from_tokens([line.split() for line in lines])], None)


def test_an_hmm_is_a_distribution_over_words_and_tags():
    model = train_hmm(data(("word@1",)))
    words = [*model.encoder.values["word@1"], "unheard"]
    steps = np.exp(np.column_stack([model.weights.transitions, model.weights.end]))
    steps[:, :-1] *= model.tags.may_follow
    assert steps.sum(axis=1) == approx(1)
    emitted = model.weights.state_scores(model.encoder.encode(batch(" ".join(words))))
    assert np.exp(emitted + model.unknown).sum(axis=0) == approx(1, abs=1e-5)


def test_hmm_transitions_are_smoothed_counts():
    model = train_hmm(data(("word@1",)))
    begin, inside = map(model.names.index, ["B-PER", "I-PER"])
    assert np.exp(model.weights.transitions[begin, inside]) == approx(12.1 / 24.4)


def test_an_unknown_word_backs_off_to_its_shape():
    model = train_hmm(data(("word@1", "brief@1", "word@1[-1]")))
    assert model.encoder.templates == ("word@1", "brief@1")
    assert ff.decode(model.lattice(batch("we met Zed today"))).labels[2] == "B-PER"
    assert ff.decode(model.lattice(batch("we met thing99 today"))).labels[2] == "O"


def test_expected_counts_agree_with_enumeration():
    model, text = train_hmm(data(("word@1", "brief@1"))), batch("met Zed Reed", "Sam we")
    counts, likelihood = expected_counts(model, model.encoder.encode(text))
    scores = enumerate_scores(model.lattice(text))
    assert likelihood == approx(np.logaddexp.reduce(list(scores.values())))
    steps, reed = np.zeros((4, 4)), np.zeros(3)
    for tags, score in scores.items():
        path = [model.names.index(tag) for tag in tags]
        walk = [3, *path[:3], 3, *path[3:], 3]
        np.add.at(steps, (walk[:-1], walk[1:]), np.exp(score - likelihood))
        reed[path[2]] += np.exp(score - likelihood)
    assert counts.steps == approx(steps)
    attributes = [model.encoder.name(a) for a in range(model.encoder.count)]
    assert counts.values[attributes.index("word@1=Reed")] == approx(reed)


def test_baum_welch_learns_a_word_from_unlabelled_text():
    losses, text = [], batch(*["Zed Reed met"] * 4, "Zed")
    plain = train_hmm(data(("word@1",)))
    taught = train_hmm(
        data(("word@1",), unlabelled=text, progress=lambda _, loss: losses.append(loss))
    )
    before, after = (m.lattice(batch("met Zed")).marginals()[1, 1] for m in (plain, taught))
    assert plain.names[1] == "B-PER" and after > 1.5 * before
    assert losses[-1] < losses[1] < losses[0]


@pytest.mark.parametrize("scheme", ["io", "bio", "bioes"])
def test_a_memm_scores_each_path_as_a_product_of_its_choices(scheme):
    model, text = train_memm(data(("word@1", "brief@1[-1]"), scheme)), batch("Sam Zed met", "Bo")
    tags, weights = model.tags, model.weights
    states = weights.state_scores(model.encoder.encode(text))
    scores = enumerate_scores(model.lattice(text))
    assert np.exp(list(scores.values())).sum() == approx(1)
    for names, score in scores.items():
        path, chance = [model.names.index(name) for name in names], 1.0
        for t, j in enumerate(path):
            allowed = tags.may_start if t in (0, 3) else tags.may_follow[path[t - 1]]
            odds = np.exp(
                states[t] + (weights.start if t in (0, 3) else weights.transitions[path[t - 1]])
            )
            odds *= allowed & (tags.may_end | (t < 2))
            chance *= odds[j] / odds.sum()
        assert np.exp(score) == approx(chance)


@pytest.mark.parametrize(("kind", "decoder"), list(product(["hmm", "memm"], ["auto", "gibbs"])))
def test_both_train_save_and_decode_under_rules(kind, decoder, tmp_path):
    documents = [ff.Document.from_tokens(*pair) for pair in sentences()]
    ff.train(documents, task="generic", kind=kind).save(tmp_path / "model.ff")
    tagger, text = ff.load(tmp_path / "model.ff"), "Sam Reed met Ada today"
    assert [s.text for s in tagger.tag(text, decoder=decoder).spans] == ["Sam Reed", "Ada"]
    strict = tagger.with_constraints([ff.Reentry("PER", 0), ff.Anchor(0, "PER")])
    assert [s.start for s in strict.tag(text, decoder=decoder).spans] == [0]
    assert tagger.tag("").spans == ()


def test_a_memm_learns_from_a_vector_and_an_hmm_refuses_it():
    ff.register("odd-or-even@1", lambda word: np.array([1.0 if int(word) % 2 else -1.0]))
    numbers = [ff.Document.from_tokens([str(n)], ["B-odd" if n % 2 else "O"]) for n in range(60)]
    memm = ff.train(numbers, "generic", kind="memm", templates=["odd-or-even@1"])
    assert [len(memm.tag(number).spans) for number in ("100", "101")] == [0, 1]
    with pytest.raises(ff.FarfieldError, match="cannot learn from a vector"):
        ff.train(numbers, "generic", kind="hmm", templates=["odd-or-even@1"])


def test_an_hmm_over_lines_learns_sections_and_their_factors():
    lines = {"skills": "python and sql", "experience": "led a team", "education": "a degree"}
    order = ["skills", "experience", "education", "skills"]
    text = "\n".join(lines[label] for label in order)
    ends = np.cumsum([len(lines[label]) + 1 for label in order]).tolist()
    spans = [ff.Span(e - 1 - len(lines[x]), e - 1, x) for e, x in zip(ends, order, strict=True)]
    tagger = ff.train([ff.Document(text, tuple(spans))] * 24, task="resume", kind="hmm")
    assert {rule.labels[0] for rule in tagger.constraints} == {"experience", "education"}
    found = tagger.tag("sql or rust\nled the team\ndegree in law\npython").spans
    assert [span.label for span in found] == order
