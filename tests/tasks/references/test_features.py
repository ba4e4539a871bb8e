"""The views that read a whole reference, against plain loops over its words."""

from itertools import pairwise

import numpy as np
import pytest

import farfield as ff
from farfield.core.batch import batch_of
from farfield.tasks.references.context import rolled
from farfield.tasks.references.features import initials, reading_of, recurs
from farfield.tasks.references.phrases import LISTS, Phrases
from farfield.tasks.references.tokens import reference_pieces
from farfield.tasks.references.word_table import bundled_words


def batch(text):
    return batch_of([ff.Document(text)], reference_pieces)


def test_a_word_recurs_only_within_its_reference():
    rng = np.random.default_rng(0)
    lines = [list(rng.choice(["Vesk", "Marsh", "1990", "2004", "salt", ","], 7)) for _ in range(40)]
    expected = []
    for words in lines:
        for at, word in enumerate(words):
            names, opens = word not in ("salt", ","), words[0] not in ("salt", ",")
            again = [n for n, other in enumerate(words) if other == words[0]][1:2]
            years = word.isdigit() and any(map(str.isdigit, words[at + 1 :]))
            marks = word in words[at + 1 :], word in words[:at]
            awaited = opens and bool(again) and at <= again[0]
            expected.append(names * (marks[0] + 2 * marks[1]) + 4 * awaited + 8 * years)
    found = batch("\n".join(map(" ".join, lines)))
    assert recurs(found.memo(reading_of)).codes.tolist() == expected


def test_a_clause_is_listed_whatever_its_case_numbers_and_cues():
    found = batch("Quazzle, In CVPR 2019, the lancet 12, 7")
    column = bundled_words()["reference-phrases"].views["listed-clause@1"](found)
    values = dict(zip(found.tokens[0].words(found.text), column.codes.tolist(), strict=True))
    named = [column.values[values[word]] for word in ("Quazzle", "CVPR", "lancet", "7")]
    assert named == ["unlisted", "meeting", "journal", "no words"]


def test_a_table_of_names_must_fit_its_lists():
    with pytest.raises(ff.FarfieldError, match="does not fit"):
        Phrases(np.ones(1, np.uint32), np.full(1, 1 << len(LISTS), np.uint8))


@pytest.mark.parametrize("step", [-1, 1])
def test_rolling(step):
    for length in range(4):
        assert rolled(np.arange(length), step).tolist() == np.roll(range(length), step).tolist()


def test_initials_and_pairs_of_capitalised_words_are_counted_in_each_row_of_names():
    rng = np.random.default_rng(0)
    rows = [list(rng.choice(["Vesk", "Marsh", "K", "JR", ","], 8)) for _ in range(40)]
    expected = []
    for words in rows:
        pairs = sum({a, b} <= {"Vesk", "Marsh"} for a, b in pairwise(words))
        expected += [4 * min(sum(map(str.isupper, words)), 3) + min(pairs, 3)] * len(words)
    found = batch("\n".join(map(" ".join, rows)))
    assert initials(found.memo(reading_of)).codes.tolist() == expected
