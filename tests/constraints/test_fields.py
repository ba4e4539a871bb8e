import math

import numpy as np
import pytest
from pytest import approx
from support.fields import TAGS, legal_paths, log_factor, recount, some_field_constraints, tiny

import farfield as ff
from farfield.constraints.values import number, sort_key
from farfield.decoding.decode import context_for


@pytest.mark.parametrize("seed", range(30))
def test_running_counts_equal_a_recount(seed):
    random = np.random.default_rng(seed)
    document, lattice = tiny(random, 6)
    words, context, paths = (
        document.text.split(),
        context_for(lattice, document),
        legal_paths(lattice),
    )
    scorers = [(rule, rule.scorer(context)) for rule in some_field_constraints(random)]
    for choice in random.integers(len(paths), size=40):
        path = paths[choice][0]
        for rule, scorer in scorers:
            count = recount(rule, words, path)
            assert scorer.log_factor(np.array(path, np.int32)) == approx(
                log_factor(rule.theta, count)
            )
            assert sum(v.count for v in scorer.violations(np.array(path, np.int32))) == approx(
                count
            )


def violations(rule, text, tags):
    document = ff.Document.from_tokens(text.split())
    lattice = ff.Lattice(np.zeros((len(tags.split()), 5)), np.zeros((5, 5)), TAGS)
    path = np.array([TAGS.index(tag) for tag in tags.split()], np.int32)
    scorer = rule.scorer(context_for(lattice, document))
    return scorer.log_factor(path), scorer.violations(path)


def test_a_time_agrees_with_each_of_its_spellings():
    rule = ff.SameValue("a", "time@1")
    assert violations(rule, "3:30 PM , 3:30 , 15:30", "B-a I-a O B-a O B-a") == (0, [])
    factor, (found,) = violations(rule, "3:30 PM , 15:30 , 3:30 AM", "B-a I-a O B-a O B-a I-a")
    assert factor == approx(-8)
    assert (found.span.text, [span.text for span in found.evidence]) == (
        "3:30 AM",
        ["3:30 PM", "15:30"],
    )


def test_an_ambiguous_time_is_in_order_if_some_reading_is():
    rule = ff.Order("a", "b", "time@1")
    assert violations(rule, "11:00 - 1:00", "B-a O B-b") == (0, [])
    assert violations(rule, "2pm - 1:00", "B-a O B-b")[0] == approx(-4)


def test_a_miss_points_at_the_word_and_cites_the_name():
    _, (found,) = violations(ff.LastWord("a"), "Dana Marsh . met MARSH", "B-a I-a I-a O O")
    assert (found.span.text, found.evidence[0].text) == ("MARSH", "Dana Marsh .")


def test_labels_without_prefixes_or_an_outside_tag():
    lattice = ff.Lattice([[1, 0], [0, 9], [2, 0]], np.zeros((2, 2)), ["x", "y"])
    best = ff.decode(
        lattice, [ff.SameValue("x", theta=0)], ff.Document.from_tokens(["p", "q", "r"])
    )
    assert (best.labels, best.score, best.exact) == (["y", "y", "x"], 11, True)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1,234.50", "1234.5"), ("1.234,50 €", "1234.5"), ("1,234", "1234"), ("1,5", "1.5"),
        ("1 234 567", "1234567"), ("1.234.567", "1234567"), ("-$20.00", "-20"), ("0,125", "0.125"),
        ("100", "100"), ("A-7", "7"), (".5", "0.5"), ("none", None),
    ],
)  # fmt: skip
def test_numbers_are_read_as_they_are_written(text, value):
    assert number(text) == value


def test_values_sort_as_people_expect():
    values = ["-2", "9", "10", "10.5", "a9", "a10", "nan"]
    assert sorted(set(values), key=sort_key) == values


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ff.SameValue("a", theta=-4), "theta is a factor"),
        (lambda: ff.SameValue("a", theta=math.nan), "theta is a factor"),
        (lambda: ff.SameValue("a", "tim@1"), "Did you mean 'time@1'"),
        (lambda: ff.SameValue("a", str.lower), "farfield.register"),
        (lambda: ff.LastWord(["a"]), "a label's name"),
        (lambda: ff.DistinctValues("a"), "limits nothing"),
        (lambda: ff.DistinctValues("a", at_least=3, at_most=2), "in order"),
        (lambda: ff.Order("a", "a/b"), "separate labels"),
        (lambda: violations(ff.SameValue("A"), "x", "O"), "Did you mean 'a'"),
        (lambda: ff.decode(tiny(np.random.default_rng(0), 2)[1], [ff.LastWord("a")]), "document="),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(ff.FarfieldError, match=message):
        make()


@pytest.mark.parametrize("normaliser", ["plain@1", "number@1"])
def test_a_tagger_invents_no_value_to_reach_the_fewest(normaliser):
    def bill(total):
        text = f"DELIVERY NOTE\nGoods as ordered\nTotal {total}\nThank you"
        return ff.Document(text, [ff.Span(37, 37 + len(str(total)), "total")])

    tagger = ff.train(map(bill, range(10, 400, 13)), task_constraints=False)
    rule = ff.DistinctValues("total", normaliser, at_least=1, at_most=1, theta=0)
    strict, note = tagger.with_constraints([rule]), "DELIVERY NOTE\nGoods as ordered\nThank you"
    assert strict.tag(note).spans == strict.tag(note).changes == ()
    doubtful = note + " for 25"
    assert tagger.tag(doubtful).spans == ()
    assert [span.text for span in strict.tag(doubtful).spans] == ["25"]
