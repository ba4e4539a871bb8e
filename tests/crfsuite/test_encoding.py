import sys
from collections import Counter, OrderedDict
from decimal import Decimal

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

from farfield._kernels import dicts
from farfield.crfsuite.encoding import Encoder
from farfield.crfsuite.vocabulary import vocabulary_from
from farfield.errors import FarfieldError


def encoded(*tokens):
    encoder = Encoder(vocabulary_from(), learn=True)
    encoder.add(tokens)
    attributes, names = encoder.attributes(), encoder.vocabulary.names()
    found = [Counter() for _ in tokens]
    for t, counts in enumerate(found):
        for e in range(*attributes.rows[t : t + 2]):
            counts[names[attributes.ids[e]]] += float(attributes.values[e])
    return [dict(counts) for counts in found]


names = st.text("abé東😀\n ", max_size=12)
leaves = st.one_of(
    names, st.booleans(), st.integers(-9, 9), st.lists(names, unique=True), st.sets(names)
)
values = st.recursive(leaves, lambda inner: st.dictionaries(names, inner, max_size=3), max_leaves=6)


@given(st.lists(st.dictionaries(names, values, max_size=4), max_size=3))
def test_attributes_are_those_of_python_crfsuite(tokens):
    assert encoded(*tokens) == pycrfsuite.ItemSequence(tokens).items()


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        (["x", "y", "x"], {"x": 2, "y": 1}),
        (("x", b"y"), {"x": 1, "y": 1}),
        ({"a": "b", "a:b": 0.5}, {"a:b": 1.5}),
        (OrderedDict(a=np.str_("b"), c=np.float64(-1)), {"a:b": 1, "c": -1}),
        ({"a": np.float32(0.5), "b": np.True_, "c": Decimal(2)}, {"a": 0.5, "b": 1, "c": 2}),
        ({"v": np.array([0.5, -2]), "w": np.array(["x"])}, {"v:0": 0.5, "v:1": -2, "w:x": 1}),
        (np.array([3, 4]), {"0": 3, "1": 4}),
        ({"a\0b": "\udcff"}, {"a\0b:\udcff": 1}),
        ({"long": "x" * 100_000}, {"long:" + "x" * 100_000: 1}),
    ],
    ids=lambda case: repr(case)[:20],
)
def test_other_forms_of_features(token, expected):
    assert encoded({"first": 1}, token) == [{"first": 1}, expected]


def test_deep_nesting_and_many_names():
    deep = 2
    for _ in range(30):
        deep = {"k": deep}
    assert encoded(deep) == [{":".join("k" * 30): 2}]
    assert encoded(*({"n": str(n)} for n in range(5000))) == [{f"n:{n}": 1} for n in range(5000)]


@pytest.mark.parametrize(
    "value",
    [None, np.nan, np.inf, 10**400, 1e16, [1], np.array([np.nan]), np.eye(2), {3: 1}, len],
    ids=type,
)
def test_a_bad_value_is_located(value):
    with pytest.raises(FarfieldError, match=r"X\[0\]\[1\].*'outer:bad'"):
        encoded({"good": 1}, {"outer": {"bad": value}})


def test_a_dict_that_holds_itself_is_an_error():
    token = {}
    token["again"] = token
    with pytest.raises(FarfieldError, match="contains itself"):
        encoded(token)


def test_no_reference_is_kept_or_lost():
    value, inner = "".join(["un", "shared"]), ["x"]
    tokens = [{"a": value, "b": inner}]
    before = sys.getrefcount(value), sys.getrefcount(inner)
    Encoder(vocabulary_from(), learn=True).add(tokens)
    assert (sys.getrefcount(value), sys.getrefcount(inner)) == before


def test_without_a_gil_the_kernel_reads_only_a_private_copy(monkeypatch):
    tokens, read, encode = [{"word": "a", "inner": {"n": 2}}, ["b"]], [], dicts.encode
    expected = encoded(*tokens)
    monkeypatch.setattr("farfield.crfsuite.encoding._FREE_THREADED", True)
    monkeypatch.setattr(dicts, "encode", lambda *a: read.append(a[0]) or encode(*a))
    Encoder(vocabulary_from(), learn=True).add(tokens)
    assert read and id(tokens) not in read
    assert encoded(*tokens) == expected
