"""The two stages of the bundled model, from labelled résumés."""

from dataclasses import replace

import farfield as ff
from farfield.tasks.resume import wrapping
from farfield.tasks.resume.layout import CELLS

SMALLEST_WEIGHT = 0.03
# Invented sections are easier to tell apart than real ones, so their model is held back.
SECTIONS_C2 = 15.0
# Its weights are then small, and a line without a heading is told by the sum of many.
SMALLEST_SECTION_WEIGHT = 0.001


def pruned(tagger: ff.Tagger, smallest: float = SMALLEST_WEIGHT) -> ff.Tagger:
    inner = {label: pruned(each) for label, each in tagger.inner.items()}
    return replace(tagger, model=tagger.model.pruned(smallest), inner=inner)


def wrapping_model(documents: list[ff.Document]) -> ff.Tagger:
    """Label each cell as wrapped, as an item or as other text."""
    options = {"tokeniser": CELLS, "c2": 1.0, "iterations": 80, "threads": 1}
    return pruned(ff.train(documents, templates=wrapping.TEMPLATES, **options))


def cascade(documents: list[ff.Document], progress=None) -> ff.Tagger:
    """Label sections, entries and fields."""
    tagger = ff.train(documents, task="resume", c2=SECTIONS_C2, threads=1, progress=progress)
    return pruned(tagger.tagger, SMALLEST_SECTION_WEIGHT)
