"""What a model is made of, and what its second stage finds in a document, in words."""

import textwrap
from collections.abc import Iterator

from farfield.core.batch import batch_of
from farfield.core.document import Document
from farfield.core.lattice import best_path
from farfield.features.tokenisers import TOKENISERS
from farfield.pipeline.pipeline import Model, as_pipeline


def describe(model: Model, top: int) -> Iterator[str]:
    """Yield lines of text, with the `top` strongest features of each label."""
    pipeline = as_pipeline(model)
    if len(pipeline.stages) == 1:
        yield from pipeline.main_stage.described(top)
        return
    yield f"task: {pipeline.task}"
    yield f"stages: {', '.join(pipeline.stage_names)}"
    yield f"exports: {', '.join(pipeline.export.formats) if pipeline.export else 'none'}"
    if pipeline.lessons:
        yield f"lessons from corrections: {len(pipeline.lessons)}"
    for stage in pipeline.stages:
        whose = f", whose labels begin with {stage.part.prefix}" if stage.part.prefix else ""
        yield f"\nstage {stage.name}{whose}:"
        yield from (textwrap.indent(line, "    ") for line in stage.described(top))


def style_rules(tagger: Model, document: str | Document) -> list[str]:
    r"""Return the rules of a document's style in words, as mined from the local model's labels.

    Args:
        tagger: A model with a second stage. Any other gives no rules.
        document: A text or a `Document`, with one sequence for each reference or entry.

    >>> ff.style_rules(ff.load("references"), "Voss I: Salt. Marsh Rev 1998, 2:1-20.\n" * 4)
    [...'author is followed by title (4 of 4)'...]
    """
    tagger = as_pipeline(tagger).tagger
    stage = tagger.second_stage
    given = document if isinstance(document, Document) else Document(document)
    batch = batch_of([given], TOKENISERS[tagger.tokeniser])
    if stage is None or not len(batch):
        return []
    return stage.rules(batch, tagger.model.tags, best_path(tagger.model.lattice(batch)))
