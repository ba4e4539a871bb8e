"""A sound recipe for any spans in any text."""

from farfield.constraints.agreement import AgreementIfBetter
from farfield.features.templates import window
from farfield.features.tokenisers.choosing import CANDIDATES
from farfield.models.chain import Options
from farfield.training.recipe import Recipe, register_task

TEMPLATES = (
    "bias@1",
    "word@1",
    *window("folded@1", range(-3, 4)),
    *window("brief@1", range(-2, 3)),
    *window("shape@1", range(-1, 2)),
    *window("gap@1", range(2)),
    *(f"{side}{length}@1" for side in ("prefix", "suffix") for length in (2, 3, 4)),
    "folded@1[-1] & folded@1",
    "folded@1 & folded@1[1]",
    "folded@1[-2] & folded@1[-1]",
    "folded@1[-1] & brief@1",
    "brief@1 & folded@1[1]",
    "brief@1[-1] & brief@1 & brief@1[1]",
    "gap@1 & brief@1 & gap@1[1]",
    "line-head@1",
    "in-sequence@1",
)


@register_task("generic")
def recipe(kind: str) -> Recipe:
    return Recipe(
        "generic",
        "pieces@2",
        TEMPLATES,
        tokenisers=CANDIDATES,
        kind=kind,
        options=Options(c2=0.1),
        fitted=(AgreementIfBetter(),),
    )
