"""Sequence labelling that reads the whole document."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from farfield._moved import MovedModules
from farfield.deferred import IMPORTERS

if TYPE_CHECKING:
    from farfield.api import cross_validate, load, read_rules, train
    from farfield.constraints.agreement import Agreement
    from farfield.constraints.anchor import Anchor
    from farfield.constraints.base import Constraint, Violation, register_constraint
    from farfield.constraints.consistency import Consistency
    from farfield.constraints.fields import DistinctValues, LastWord, Order, SameValue
    from farfield.constraints.reentry import FittedReentry, Reentry
    from farfield.constraints.rule import Rule
    from farfield.core.document import Change, Document, Span
    from farfield.core.lattice import Labelling, Lattice
    from farfield.core.layout import Layout
    from farfield.core.registry import register
    from farfield.core.spans import Link
    from farfield.decoding.alternatives import n_best
    from farfield.decoding.decode import decode, sample
    from farfield.decoding.gibbs import Gibbs
    from farfield.decoding.verifying import verify_and_anchor
    from farfield.errors import BudgetError, FarfieldError, InfeasibleError
    from farfield.formats.reading import read
    from farfield.formats.writing import write
    from farfield.report.pages import write_report
    from farfield.tagger.correcting import correct
    from farfield.tagger.evaluating import evaluate
    from farfield.tagger.style import style_rules
    from farfield.tagger.tagger import Tagger
    from farfield.tasks.references.evaluation import evaluate_references
    from farfield.tasks.references.parser import parse_references
    from farfield.tasks.references.writers import format_references
    from farfield.tasks.resume.parsing import parse_resume
    from farfield.tasks.seminars.record import record
    from farfield.training.recipe import Recipe, register_task
    from farfield.training.stacking import Stacking

__version__ = "0.2.0"

sys.meta_path.append(MovedModules())
IMPORTERS.append(lambda found: import_module("farfield.catalogue").import_until(found))

# Names are imported on first use, so that `farfield --help` never waits for NumPy or Numba.
_HOMES = {
    "Agreement": "constraints.agreement",
    "Anchor": "constraints.anchor",
    "BudgetError": "errors",
    "Change": "core.document",
    "Consistency": "constraints.consistency",
    "Constraint": "constraints.base",
    "DistinctValues": "constraints.fields",
    "Document": "core.document",
    "FarfieldError": "errors",
    "FittedReentry": "constraints.reentry",
    "Gibbs": "decoding.gibbs",
    "InfeasibleError": "errors",
    "Labelling": "core.lattice",
    "LastWord": "constraints.fields",
    "Lattice": "core.lattice",
    "Layout": "core.layout",
    "Link": "core.spans",
    "Order": "constraints.fields",
    "Recipe": "training.recipe",
    "Reentry": "constraints.reentry",
    "Rule": "constraints.rule",
    "SameValue": "constraints.fields",
    "Span": "core.document",
    "Stacking": "training.stacking",
    "Tagger": "tagger.tagger",
    "Violation": "constraints.base",
    "correct": "tagger.correcting",
    "cross_validate": "api",
    "decode": "decoding.decode",
    "evaluate": "tagger.evaluating",
    "evaluate_references": "tasks.references.evaluation",
    "format_references": "tasks.references.writers",
    "load": "api",
    "n_best": "decoding.alternatives",
    "parse_references": "tasks.references.parser",
    "parse_resume": "tasks.resume.parsing",
    "read": "formats.reading",
    "read_rules": "api",
    "record": "tasks.seminars.record",
    "register": "core.registry",
    "register_constraint": "constraints.base",
    "register_task": "training.recipe",
    "register_tokeniser": "features.tokenisers",
    "sample": "decoding.decode",
    "style_rules": "tagger.style",
    "train": "api",
    "verify_and_anchor": "decoding.verifying",
    "write": "formats.writing",
    "write_report": "report.pages",
}

__all__ = [
    "Agreement",
    "Anchor",
    "BudgetError",
    "Change",
    "Consistency",
    "Constraint",
    "DistinctValues",
    "Document",
    "FarfieldError",
    "FittedReentry",
    "Gibbs",
    "InfeasibleError",
    "Labelling",
    "LastWord",
    "Lattice",
    "Layout",
    "Link",
    "Order",
    "Recipe",
    "Reentry",
    "Rule",
    "SameValue",
    "Span",
    "Stacking",
    "Tagger",
    "Violation",
    "correct",
    "cross_validate",
    "decode",
    "evaluate",
    "evaluate_references",
    "format_references",
    "load",
    "n_best",
    "parse_references",
    "parse_resume",
    "read",
    "read_rules",
    "record",
    "register",
    "register_constraint",
    "register_task",
    "register_tokeniser",
    "sample",
    "style_rules",
    "train",
    "verify_and_anchor",
    "write",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'farfield' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"farfield.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
