"""Every public name can be used from help(): its arguments are described, and its example runs."""

import doctest
import inspect
import re
import shutil
from pathlib import Path

import pytest

import farfield as ff
from farfield import crfsuite

PUBLIC = {name: getattr(ff, name) for name in ff.__all__}
PUBLIC |= {
    f"Tagger.{name}": getattr(ff.Tagger, name)
    for name in ("lattice", "save", "tag", "tag_many", "tokenise", "with_constraints")
}
PUBLIC |= {
    f"crfsuite.{name}": value
    for name in crfsuite.__all__
    if callable(value := getattr(crfsuite, name))
}
# Users never call these, or their docstrings say which of the arguments are public.
WITHOUT_ARGUMENTS = (ff.Tagger, ff.Recipe, ff.FarfieldError, ff.BudgetError, ff.InfeasibleError)
PRIVATE = {"self", "tokens", "changes", "source", "tagged_by", "args", "kwargs"}


@pytest.mark.parametrize("name", PUBLIC)
def test_each_argument_is_described(name):
    value = PUBLIC[name]
    arguments = () if value in WITHOUT_ARGUMENTS else inspect.signature(value).parameters
    public = [each for each in arguments if each not in PRIVATE and each[0] != "_"]
    assert ">>>" in value.__doc__
    assert [each for each in public if not re.search(rf"\b{each}\b", value.__doc__)] == []


@pytest.mark.extras
@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_prints_what_it_shows(name, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"ff": ff, "__name__": "example"}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(example) == (0, len(example.examples))
