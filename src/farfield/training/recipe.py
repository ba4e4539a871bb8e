"""How a task is learnt."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any

from farfield.constraints.base import Constraint, HeldOutScores
from farfield.core.document import Document
from farfield.core.labels import OUTSIDE, covers
from farfield.core.lattice import tags_of
from farfield.errors import FarfieldError, unknown
from farfield.features.lexicons import Lexicon
from farfield.models import chain
from farfield.models.chain import Options
from farfield.tagger.tagger import Tagger
from farfield.training.held_out import FitStage

# What is being trained, the iteration, the most iterations that there will be, and the loss.
Progress = Callable[[str, int, int, float], None]


@dataclass(frozen=True)
class TrainingJob:
    """What belongs to one call of `train`, and not to the task.

    `asked` is a digest of the arguments that change the recipe, for the checkpoint.
    """

    dev: Sequence[Document] = ()
    unlabelled: Sequence[Document] = ()
    start: Tagger | None = None
    seed: int = 0
    progress: Progress | None = None
    checkpoint: Path | None = None
    asked: str = ""
    start_is_bundled: bool = False
    pool: "chain.Pool | None" = None
    device: str | None = None
    level: str = ""


@dataclass(frozen=True)
class Recipe:
    """How a task is learnt: a tokeniser, feature templates, and what the whole document adds.

    Args:
        task: The task's name.
        tokeniser: "pieces@2", "words@2", "lines@1" or another registered name.
        templates: The feature templates, such as "lower@1[-1] & shape@1".
        constraints: Constraints to use as they are.
        fitted: Constraints to fit on held-out predictions, in turn.
        stacking: The second stage, such as `Stacking(clues=...)` for each document's style.

    The other fields are private. One of `tokenisers` replaces `tokeniser` if it fits the data
    better. `inner` gives the recipe for the labels inside an outer label, by default this one
    without its constraints. `prepare` is applied to each training document, and `finish` names what
    is applied to each tagged one. `costs` gives, for the training
    documents, those of a CRF's margin. `adapting_c2` replaces the penalty when a model is adapted,
    and it then gains the `adapting_templates`.
    `encoder_cues` are the templates, of few values each, that an `encoder` sees beside the words.

    >>> ff.Recipe("talks", "pieces@2", ("lower@1", "shape@1"), fitted=(ff.SameValue("room"),)).task
    'talks'
    """

    task: str
    tokeniser: str
    templates: tuple[str, ...]
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)
    _: KW_ONLY
    tokenisers: tuple[str, ...] = ()
    min_count: int = 1
    scheme: str = "bio"
    kind: str = "crf"
    options: Options = field(default_factory=Options)
    costs: Callable[[Sequence[Document]], tuple[float, float]] | None = None
    adapting_c2: float | None = None
    adapting_templates: tuple[str, ...] = ()
    encoder: str | None = None
    encoder_cues: tuple[str, ...] = ("letter-case@1",)
    epochs: int | None = None
    stacking: FitStage | None = None
    constraints: tuple[Constraint, ...] = ()
    fitted: tuple[Constraint, ...] = ()
    folds: int = 4
    group_by: str | None = None
    inner: Callable[[str], "Recipe"] | None = None
    prepare: Callable[[Document], Document] | None = None
    finish: str | None = None

    def for_adapting(self) -> "Recipe":
        """Return it for a model that has its second stage and its constraints already."""
        c2 = self.options.c2 if self.adapting_c2 is None else self.adapting_c2
        options = replace(self.options, c2=c2)
        return replace(self, constraints=(), fitted=(), stacking=None, options=options)

    def as_data(self) -> dict[str, Any] | None:
        """Return the arguments that make it, if they load from a file without the user's code."""
        public = ("task", "tokeniser", "templates", "lexicons", "constraints", "fitted", "stacking")
        given = {name: vars(self)[name] for name in (*public, "kind")}
        parts = filter(None, (*self.constraints, *self.fitted, self.stacking))
        built_in = all(type(each).__module__.startswith("farfield.") for each in parts)
        return given if built_in and Recipe(**given) == self else None


@dataclass(frozen=True)
class IfLabelled(Constraint):
    """A recipe's own constraint, which is left out if the training data lacks its labels."""

    needs_fitting = True

    constraint: Constraint

    @property
    def name(self) -> str:
        return self.constraint.name

    def fit(self, held_out: HeldOutScores) -> tuple[Constraint, ...]:
        if applies(self.constraint, tags_of(held_out.lattice).labels):
            return self.constraint.fit(held_out)
        return ()


def applies(constraint: Constraint, labels: Collection[str]) -> bool:
    """Whether each name in a constraint is one of these labels, a parent of one, or a tag."""
    return all(
        name == OUTSIDE or any(covers(name, label) or name[1:] == f"-{label}" for label in labels)
        for name in constraint.named_labels
    )


# From the kind of model to a Recipe, or to a pipeline with one in each stage.
Task = Callable[[str], Any]
_TASKS: dict[str, Task] = {}


def register_task(name: str) -> Callable[[Task], Task]:
    """Return a decorator that adds a task to those that `task_recipe` knows."""

    def register(task: Task) -> Task:
        if _TASKS.get(name, task).__module__ != task.__module__:
            raise FarfieldError(f"the task {name!r} is registered already. Pick a new name.")
        _TASKS[name] = task
        return task

    return register


def task_plan(name: str, kind: str, default: str | None = None) -> Any:
    """Return a task's `Recipe` or untrained pipeline, or that of `default` if there is none."""
    if name not in _TASKS and default is None:
        raise unknown("task", name, _TASKS)
    plan = _TASKS[name if name in _TASKS else str(default)](kind)
    if isinstance(plan, Recipe):
        return replace(plan, task=name, kind=kind)
    return replace(plan, task=name)


def task_recipe(name: str, kind: str, default: str | None = None) -> Recipe:
    if not isinstance(recipe := task_plan(name, kind, default), Recipe):
        raise FarfieldError(f"the task {name} has several stages, and this model is one tagger.")
    return recipe
