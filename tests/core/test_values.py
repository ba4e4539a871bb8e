import numpy as np
import pytest

import farfield as ff

ZEROS = np.zeros((2, 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.zeros((2, 3)), ZEROS, "ab"), r"scores has shape \(2, 3\)"),
        ((ZEROS, np.zeros((1, 2)), "ab"), "transitions has shape"),
        (([[0, np.nan]], ZEROS, "ab"), r"scores\[0, 1\] is nan"),
        (([[0, np.inf]], ZEROS, "ab"), "is inf"),
        (([["x", "y"]], ZEROS, "ab"), "table of numbers"),
        ((ZEROS, ZEROS, "aa"), "given twice"),
        ((ZEROS, ZEROS, "ab", [0, 1]), "rise from 0 to 2"),
        ((ZEROS, ZEROS, "ab", [0, 2, 1, 2]), "rise from 0 to 2"),
    ],
)
def test_a_bad_lattice_is_refused(arguments, message):
    with pytest.raises(ff.FarfieldError, match=message):
        ff.Lattice(*arguments)


def test_a_lattice_leaves_the_callers_arrays_alone():
    scores = np.array([[0.0, 1.0]])
    assert ff.decode(ff.Lattice(scores, ZEROS, ["B-x", "I-x"])).labels == ["B-x"]
    assert ff.decode(ff.Lattice(scores, ZEROS, ["B-x", "I-x"], well_formed=False)).labels == ["I-x"]


def test_a_lattice_without_a_path_is_infeasible():
    with pytest.raises(ff.InfeasibleError):
        ff.decode(ff.Lattice(ZEROS, np.full((2, 2), -np.inf), "ab"))


def test_a_document_from_tokens_has_their_spans():
    document = ff.Document.from_tokens(
        [["Dana", "Marsh"], [], ["Hi"]], [["B-x", "I-x"], [], ["I-x"]]
    )
    assert document.text == "Dana Marsh\nHi"
    assert [span.text for span in document.spans] == ["Dana Marsh", "Hi"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ff.Document(["a"]), "from_tokens"),
        (lambda: ff.Document("ab", [ff.Span(1, 3, "x")], id=7), "document 7.*outside"),
        (lambda: ff.Document.from_tokens("a b"), "not one string"),
        (lambda: ff.Document.from_tokens(["a", ""]), "token 1 is empty"),
        (lambda: ff.Document.from_tokens(["a", 1]), "list of strings"),
        (lambda: ff.Document.from_tokens(["a", "b"], ["O"]), "2 tokens but 1 tags"),
    ],
)
def test_a_bad_document_is_refused(make, message):
    with pytest.raises(ff.FarfieldError, match=message):
        make()
