import copy
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

import farfield as ff

NEWS = (Path(__file__).parents[2] / "examples/news.txt").read_text("utf-8")


@pytest.mark.parametrize(
    "passed_on", [lambda x: x, copy.copy, replace, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_short_text_is_explained_as_it_is_in_a_batch(passed_on):
    tagger = ff.load("entities")
    in_batch = next(tagger.tag_many([NEWS, NEWS])).changes
    assert in_batch
    assert passed_on(tagger.tag(NEWS)).changes == in_batch


def test_tagging_again_forgets_the_changes_that_were_never_read():
    tagger = ff.load("entities")
    assert tagger.tag(tagger.tag(NEWS), local=True).changes == ()
