"""The two bundled models, from labelled résumés."""

from dataclasses import replace

import farfield as ff
from farfield.tasks.resume import wrapping
from farfield.tasks.resume.layout import CELLS, cell_tokens

SMALLEST_WEIGHT = 0.03
# Invented sections are easier to tell apart than real ones, so their model is held back.
SECTIONS_C2 = 15.0


def pruned(tagger: ff.Tagger) -> ff.Tagger:
    inner = {label: pruned(each) for label, each in tagger.inner.items()}
    return replace(tagger, model=tagger.model.pruned(SMALLEST_WEIGHT), inner=inner)


def wrapping_model(documents: list[ff.Document]) -> ff.Tagger:
    """Label each cell as wrapped, as an item or as other text."""
    cut = [replace(document, tokens=cell_tokens(document.text)) for document in documents]
    tagger = ff.train(cut, templates=wrapping.TEMPLATES, c2=1.0, iterations=80, threads=1)
    return pruned(replace(tagger, tokeniser=CELLS))


def cascade(documents: list[ff.Document], progress=None) -> ff.Tagger:
    """Label sections, entries and fields."""
    return pruned(ff.train(documents, task="resume", c2=SECTIONS_C2, threads=1, progress=progress))
