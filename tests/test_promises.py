"""What was released keeps working: the public signatures, and a model file of each kind.

The files in released/ are never regenerated. A new name or format version adds to them.
"""

import hashlib
import inspect
import json
import re
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
import safetensors.numpy
import typer.main

import farfield as ff
from farfield import crfsuite
from farfield.cli import app
from farfield.core.registry import COMPONENTS
from farfield.tagger import model_file
from farfield.tasks.loading import import_released_names

RELEASED = Path(__file__).with_name("released")
SIGNATURES = json.loads((RELEASED / "signatures.json").read_text("utf-8"))
SPANS = json.loads((RELEASED / "spans.json").read_text("utf-8"))
METHODS = {
    ff.Document: ["from_tokens", "tags", "to_dict", "with_unknown", "words"],
    ff.Lattice: ["marginals"],
    ff.Tagger: ["lattice", "save", "tag", "tag_many", "tokenise", "with_constraints"],
    crfsuite.CRF: [
        n for n, f in inspect.getmembers(crfsuite.CRF, inspect.isfunction) if n[0] != "_"
    ],
}
PRIVATE_ARGUMENTS = {"_pool", "tokens", "changes", "tagged_by"}
PUBLIC_IN_RECIPE = {"task", "tokeniser", "templates", "constraints", "fitted", "stacking"}


def parameters(function):
    """Each parameter as it is written, with * before one that is passed by keyword only."""
    if function is ff.Tagger or (isinstance(function, type) and issubclass(function, Exception)):
        return []
    return [
        "*" * (p.kind is p.KEYWORD_ONLY)
        + p.name
        + ("" if p.default is p.empty else f"={p.default!r}")
        for p in inspect.signature(function).parameters.values()
        if p.name not in PRIVATE_ARGUMENTS and (function, p.name) != (ff.Document, "source")
        if function is not ff.Recipe or p.name in PUBLIC_IN_RECIPE
    ]


def surface():
    found = {}
    for module in ff, crfsuite, crfsuite.metrics, crfsuite.scorers, crfsuite.utils:
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}.{name}"] = parameters(value) if callable(value) else []
    for owner, names in METHODS.items():
        found |= {f"{owner.__name__}.{name}": parameters(getattr(owner, name)) for name in names}
    for name, command in typer.main.get_command(app).commands.items():
        flags = (flag for parameter in command.params for flag in parameter.opts)
        found[f"farfield {name}"] = [f"*{flag}" for flag in flags if flag.startswith("-")]
    return found


def test_public_names_and_signatures_are_kept():
    today = surface()
    assert sorted(today) == sorted(SIGNATURES)
    for name, released in SIGNATURES.items():
        positional = [parameter for parameter in released if parameter[0] != "*"]
        # A parameter that had no default may gain one.
        now = [p.partition("=")[0] if p.partition("=")[0] in released else p for p in today[name]]
        added = set(now) - set(released)
        assert now[: len(positional)] == positional, name
        assert set(released) <= set(now), name
        assert all("=" in parameter or parameter.startswith("*-") for parameter in added), name


def test_the_manual_lists_every_public_name():
    manual = (Path(__file__).parents[1] / "docs/reference/api.md").read_text("utf-8")
    assert [name for name in (*ff.__all__, *crfsuite.__all__) if f"`{name}" not in manual] == []


@pytest.mark.parametrize("name", SPANS)
def test_a_released_model_file_gives_the_same_spans(name):
    spans = ff.load(RELEASED / name).tag(SPANS[name]["text"]).spans
    expected = SPANS[name]["spans"]
    assert [[s.start, s.end, s.label] for s in spans] == [span[:3] for span in expected]
    assert [s.confidence for s in spans] == pytest.approx([span[3] for span in expected], abs=1e-3)


def test_each_kind_of_component_is_in_a_released_file_that_opens():
    held = set()
    import_released_names()
    for path in RELEASED.rglob("*.ff"):
        model_file.loads(path.read_bytes(), path.name)
        tree = zlib.decompress(safetensors.numpy.load_file(path)["tree"].tobytes()).decode()
        held |= set(re.findall(r'"component":"([^"]+)"', tree))
    own = {n for n, kind in COMPONENTS.entries.items() if kind.__module__.startswith("farfield.")}
    assert own == held


def in_a_new_process(program):
    subprocess.run([sys.executable, "-c", program], check=True, cwd=RELEASED)


def test_a_bundled_model_imports_its_own_task_and_nothing_that_old_files_need():
    in_a_new_process("""
import sys, farfield as ff
from farfield.tasks.loading import BUNDLED
ff.load("entities")
assert not [name for name in sys.modules if name.startswith("farfield.tasks.res")]
list(map(ff.load, BUNDLED))
assert "farfield.compat.names" not in sys.modules
""")


@pytest.mark.extras
@pytest.mark.parametrize(
    "opening",
    [
        "import farfield; tagger = farfield.load('v1-resume.ff')",
        "import pickle; tagger = pickle.load(open('690bcfc/references-task.pickle', 'rb'))",
        "import pickle; tagger = pickle.load(open('151c972/finder.pickle', 'rb'))",
    ],
)
def test_a_released_file_opens_before_anything_is_imported(opening):
    in_a_new_process(f"{opening}; assert tagger.tag('Tam L. Locks and weirs. 2004.').spans")


@pytest.mark.parametrize(
    ("table", "digest"),
    [
        ("compat/reference-words.ff", "a8675df4f848686d"),
        ("compat/references.json", "e411a034d635e18d"),
        ("tasks/resume/words-1.txt.gz", "75199cdf4f282d7f"),
        ("bundled/english-words.ff", "d7ab1ee6b0082d34"),
        ("bundled/word-classes.ff", "4d306b97e0104dfd"),
    ],
)
def test_the_tables_that_released_files_read_never_change(table, digest):
    """To rebuild one in bundled/, first copy it to compat/ for the checkpoints of 0.1 and 0.2."""
    data = (Path(ff.__file__).parent / table).read_bytes()
    assert hashlib.sha256(data).hexdigest().startswith(digest)
