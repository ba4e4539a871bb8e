"""The kernels that read words agree with the plain functions that training uses."""

import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import farfield as ff
from farfield._kernels import spelling
from farfield.core.batch import batch_of
from farfield.core.registry import FUNCTIONS
from farfield.features.tables import word_table
from farfield.features.values import Numbering

VIEWS = ["word@1", "lower@1", "folded@1", "shape@1", "brief@1", "prefix2@1", "suffix3@1"]
WORDS = st.lists(st.text("aaAAb1٣²-–.#@éΣσİǅ中😀\u0301\0", min_size=1, max_size=7), min_size=1)


def batch(words):
    return batch_of([ff.Document.from_tokens(words)], None)


@given(WORDS, WORDS)
def test_each_view_has_the_number_of_its_functions_value(seen, words):
    table = word_table("class", {word: [str(len(word))] for word in batch(seen).vocabulary})
    functions = {view: FUNCTIONS[view] for view in VIEWS} | table.word_views("class")
    known = {v: tuple(dict.fromkeys(map(f, [*seen, *words[::2]]))) for v, f in functions.items()}
    numbering, made = Numbering(known, (), {"class": table}), batch(words)
    for view, numbers in zip(numbering.views, numbering.table(made).tolist(), strict=True):
        values = [functions[view](made.vocabulary[kind]) for kind in made.types]
        assert numbers == [known[view].index(x) + 1 if x in known[view] else -1 for x in values]


@given(WORDS)
def test_traits_tell_words_apart_as_strings_do(words):
    made = batch(words)
    for row, spell in (spelling.EXACT, str), (spelling.CASELESS, str.lower):
        pairs = set(zip(made.traits[row].tolist(), map(spell, made.vocabulary), strict=True))
        assert len(pairs) == len(dict(pairs)) == len({word for _, word in pairs})
    for word, (acronym, checksum) in zip(
        made.vocabulary, made.traits[[spelling.ACRONYM, spelling.CHECKSUM]].T, strict=True
    ):
        assert (acronym >= 0) == (word.isupper() and 2 <= len(word.replace(".", "")) <= 6)
        if word.isascii():
            assert checksum == zlib.crc32((word.replace(".", "") or word).lower().encode())


def test_a_long_batch_scores_as_its_documents_do_alone():
    random, words = np.random.default_rng(0), ["Dana", "Marsh", "of", "Oslo", "said", ".", "zq7"]
    documents = [ff.Document.from_tokens(random.choice(words, (70, 9)).tolist()) for _ in range(9)]
    model = ff.load("entities").model
    apart = np.vstack([model.lattice(batch_of([each], None)).scores for each in documents])
    assert model.lattice(batch_of(documents, None)).scores == pytest.approx(apart, abs=1e-4)
