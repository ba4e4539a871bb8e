"""How a task is learnt."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from farfield.constraints.base import Constraint
from farfield.core.document import Document
from farfield.features.lexicons import Lexicon
from farfield.models.base import SecondStage
from farfield.models.chain import Options
from farfield.tagger.held_out import HeldOut


@dataclass(frozen=True)
class Recipe:
    """A tokeniser, features, a kind of model, and what the whole document adds to it.

    constraints: used as they are. fitted: each is handed to `fit_constraint` in turn.
    inner: the recipe for the labels inside each outer span; by default this one, without rules.
    prepare: applied to each training document. finish: the registered name of what is applied
    to each tagged one.
    """

    task: str
    tokeniser: str
    templates: tuple[str, ...]
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)
    min_count: int = 1
    scheme: str = "bio"
    kind: str = "crf"
    options: Options = field(default_factory=Options)
    second_stage: Callable[[HeldOut], SecondStage | None] | None = None
    constraints: tuple[Constraint, ...] = ()
    fitted: tuple[object, ...] = ()
    folds: int = 4
    group_by: str | None = None
    inner: Callable[[str], "Recipe"] | None = None
    prepare: Callable[[Document], Document] | None = None
    finish: str | None = None
