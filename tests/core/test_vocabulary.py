from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import farfield as ff
from farfield.core import vocabulary
from farfield.core.batch import batch_of

WORDS = st.lists(st.text("ab😀\ud800", min_size=1, max_size=40), max_size=10)


def batch(words):
    return batch_of([ff.Document.from_tokens(words)], None)


def by_token(function, words):
    made = batch(words)
    return made.by_word(function)[made.types].tolist()


@given(WORDS)
def test_each_distinct_word_is_listed_once_in_order(words):
    made = batch(words)
    assert made.vocabulary == list(dict.fromkeys(words))
    assert [made.vocabulary[kind] for kind in made.types] == words


@given(st.lists(WORDS, max_size=6))
def test_a_small_memory_forgets_but_never_errs(batches):
    with patch.object(vocabulary, "_REMEMBERED", 8), patch.object(vocabulary, "_KNOWN", []):
        for words in batches:
            assert by_token(hash, words) == list(map(hash, words))


def test_a_word_is_met_once_and_a_failure_leaves_no_trace():
    met = []

    def number(word):
        met.append(word)
        return int(word)

    with patch.object(vocabulary, "_KNOWN", []):
        assert by_token(number, ["1", "2", "1"]) == [1, 2, 1]
        assert by_token(number, ["3", "2"]) == [3, 2]
        assert met == ["1", "2", "3"]
        with pytest.raises(ValueError):
            by_token(number, ["4", "x"])
        assert by_token(number, ["4", "1"]) == [4, 1]
