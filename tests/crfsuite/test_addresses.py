from itertools import groupby

import pytest
import usaddress

import farfield as ff
from farfield.crfsuite import load

ADDRESS = "9858 Ombersley Brook Parkway South Rd Suite 350"
RIGHT = [
    "AddressNumber",
    *["StreetName"] * 4,
    "StreetNamePostType",
    "OccupancyType",
    "OccupancyIdentifier",
]


def features(address):
    return usaddress.tokens2features(usaddress.tokenize(address))


def test_a_ban_removes_the_repeated_label_error():
    crf, tokens = load(usaddress.MODEL_PATH), features(ADDRESS)
    assert crf.predict_single(tokens) == usaddress.TAGGER.tag(tokens)
    with pytest.raises(usaddress.RepeatedLabelError):
        usaddress.tag(ADDRESS)
    ban = [ff.Reentry(label, 0) for label in crf.classes_]
    labels = ff.decode(crf.lattice(tokens), ban).labels
    assert len(list(groupby(labels))) == len(set(labels))
    assert crf.predict([tokens], constraints=ban) == [labels]


def test_fitted_penalties_lower_the_errors_that_they_were_fitted_on():
    crf, X, y = load(usaddress.MODEL_PATH), [features(ADDRESS)] * 30, [RIGHT] * 30
    before = crf.score(X, y)
    assert crf.set_params(constraints=crf.fit_reentry(X, y)).score(X, y) > before
