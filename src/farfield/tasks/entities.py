"""Named entities in prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import cast

from farfield.constraints.agreement import Agreement, AgreementUnlessWorse
from farfield.constraints.base import Constraint
from farfield.constraints.consistency import Consistency
from farfield.core.document import Document
from farfield.features.lexicons import Lexicon
from farfield.features.tables import UNLISTED
from farfield.features.templates import window
from farfield.features.tokenisers.choosing import CANDIDATES
from farfield.models.chain import Options
from farfield.tagger import model_file
from farfield.training.recipe import Recipe, register_task

# What the training words alone can teach.
WORD_TEMPLATES = (
    "bias@1",
    "word@1",
    *window("folded@1", range(-2, 3)),
    *window("shape@1", range(-1, 2)),
    *window("brief@1", (-2, 2)),
    *(f"prefix{length}@1" for length in (2, 3, 4, 5)),
    *(f"suffix{length}@1" for length in (1, 2, 3, 4, 5)),
    *window("suffix3@1", (-1, 1)),
    "folded@1[-1] & folded@1",
    "folded@1 & folded@1[1]",
    "folded@1[-2] & folded@1[-1] & brief@1",
    "brief@1 & folded@1[1] & folded@1[2]",
    "folded@1[-1] & brief@1",
    "brief@1 & folded@1[1]",
    "brief@1[-1] & folded@1",
    "folded@1 & brief@1[1]",
    "brief@1[-1] & brief@1",
    "brief@1 & brief@1[1]",
    "brief@1[-1] & brief@1 & brief@1[1]",
    "brief@1[-2] & brief@1[-1] & brief@1",
    "brief@1 & brief@1[1] & brief@1[2]",
    "sequence-case@1 & brief@1",
)
CLASS_TEMPLATES = (
    *window("coarse-class", range(-2, 3)),
    *window("class", range(-1, 2)),
    *window("fine-class", range(-1, 2)),
    "coarse-class[-1] & coarse-class",
    "coarse-class & coarse-class[1]",
    "class & brief@1",
)
_NAME_LIKENESS = ("like-person", "like-organisation", "like-place")
NAME_TEMPLATES = (
    "usual-case & brief@1",
    "usual-case & brief@1 & sequence-case@1",
    *window("usual-case", (-1, 1)),
    *(template for view in _NAME_LIKENESS for template in window(view, range(-1, 2))),
    *(f"{view} & brief@1" for view in (*_NAME_LIKENESS, "like-other-name")),
    "listed-word",
    "listed-word & brief@1",
    "listed-phrase",
)

# Chosen on the development sets of CoNLL-2003, NCBI and WNUT-17. A miss costs most, since a CRF
# otherwise leaves out the names that it has not seen.
_COSTS = 2.0, 4.0
# The margin helps where the word classes can stand in for unseen words, and harms elsewhere.
_LEAST_KNOWN = 0.85


@cache
def bundled_lexicons(name: str) -> dict[str, Lexicon]:
    """The lexicons in a bundled file, which the script of that name in training/ made."""
    data = (files("farfield") / "bundled" / f"{name}.ff").read_bytes()
    return cast(dict[str, Lexicon], model_file.loads(data, f"the bundled {name}"))


@register_task("entities")
def recipe(kind: str) -> Recipe:
    general = Recipe(
        "entities",
        "words@2",
        (*WORD_TEMPLATES, *CLASS_TEMPLATES, *NAME_TEMPLATES),
        bundled_lexicons("english-words"),
        tokenisers=CANDIDATES,
        kind=kind,
        options=Options(c2=0.1, max_iterations=100),
        fitted=(AgreementUnlessWorse(), Consistency()),
        folds=3,
    )
    if kind != "crf":
        return general
    # Weights for unseen pairs too let a word speak against a tag. A short history saves memory.
    options = Options(c2=0.3, max_iterations=60, all_pairs=True, memories=4)
    return replace(general, min_count=3, scheme="bioes", options=options, costs=_costs)


def _costs(documents: Sequence[Document]) -> tuple[float, float]:
    sample = (document.text[:2000] for document in documents[:: len(documents) // 200 + 1])
    words = re.findall(r"(?<![@#/\w])[^\W\d_]{2,}", "\n".join(sample))
    class_of = bundled_lexicons("english-words")["english"].word_views("")["class"]
    known = sum(class_of(word) != UNLISTED for word in words)
    return _COSTS if known > _LEAST_KNOWN * len(words) else (0, 0)


def for_pretrained() -> tuple[Constraint, ...]:
    """The constraints for a transformer that none were fitted for, chosen on CoNLL's testa."""
    return Agreement(2.0), Consistency(0.15)
