"""Training a pipeline's stages in turn, each inside the right spans of those before it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from farfield._kernels.arrays import ints
from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN
from farfield.errors import FarfieldError
from farfield.features.tokenisers import line_numbers
from farfield.formats.value_sheets import typed_values
from farfield.pipeline.analysis import WHOLE_DOCUMENT, Analysis, How, Known
from farfield.pipeline.anchors import as_anchors, last_name, layer_of, renamed, says_nothing
from farfield.pipeline.lessons import Lesson
from farfield.pipeline.mistakes import mistaken, verdicts
from farfield.pipeline.parts import Part
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.stage import Example, Stage, Trainer
from farfield.pipeline.tagging import UNMARKED

_EXCERPT = "farfield excerpt"
# So many mistakes of one kind are a habit. Two are too often a coincidence.
_HABIT = 3
_ORDER = "Put each stage after the one that finds the spans which it runs within."


def prepared(pipeline: Pipeline, document: Document, stage: str | None = None) -> Document:
    """Return a training document in the pipeline's labels, with its rows' classes as spans too."""
    part = pipeline.main_stage.part
    prefixes = tuple({step.part.prefix for step in pipeline.steps} - {""})
    if (
        not pipeline.main
        or not {WHOLE_DOCUMENT, _EXCERPT}.isdisjoint(document.meta)
        or (stage and pipeline[stage].part != part)
        or any(span.label.startswith(prefixes) for span in document.spans)
    ):
        return document
    document = part.labelled(document)
    spans = list(document.spans)
    for classifier in pipeline.classifiers(part):
        classes = document.meta.get(f"{classifier.name}s", ())
        rows = zip(part.rows(document), classes, strict=False)
        spans += [Span(a, b, classifier.layer + (x or UNKNOWN)) for (a, b), x in rows if a < b]
    # A corpus labels fields. Only an excerpt that was corrected says its rows' classes too.
    meta = {**document.meta, _EXCERPT: len(spans) > len(document.spans)}
    return replace(document, spans=tuple(renamed(spans, "", part.prefix)), meta=meta)


def is_excerpt(document: Document) -> bool:
    return _EXCERPT in document.meta


def train_pipeline(
    pipeline: Pipeline,
    documents: Sequence[Document],
    trainer_of: Callable[[Stage], Trainer],
    only: str | None = None,
) -> Pipeline:
    """Train each stage that the `prepared` documents have labels for, or `only` one.

    A stage that is trained already is adapted. If the pipeline has a `style`, then corrections
    teach its main stages a lesson each instead, which leaves other documents as they were.
    """
    by_step = [pipeline.runner.by_step(Known(d.spans, d.links)) for d in documents]
    labelled = {
        step.name
        for own in by_step
        for step, gold in zip(pipeline.steps, own, strict=True)
        if not all(map(says_nothing, gold.spans))
    }
    if any(map(typed_values, documents)):
        labelled |= {step.name for step in pipeline.steps if step.learns_values}
    wanted = {s.name for s in pipeline.steps if not s.on_request} if only is None else {only}
    wanted &= labelled | {s.name for s in pipeline.steps if s.on_request}
    for step in pipeline.steps:
        if step.name not in wanted and (step.name == only or not (only or step.is_trained)):
            later = pipeline.owner(step.part.prefix + UNKNOWN)
            if step.claims(UNKNOWN) and later and later is not step:
                raise FarfieldError(
                    f"the stage {later.name} comes after {step.name} and takes its labels. {_ORDER}"
                )
            hint = f" They begin with {step.part.prefix}." if step.part.prefix else ""
            raise FarfieldError(f"the training data has no labels for the stage {step.name}.{hint}")
    if not wanted:
        raise FarfieldError(f"the training data has no labels for any stage of {pipeline.task}.")
    as_lessons = [
        only is None and is_correction(pipeline, document) and bool(pipeline.style)
        for document in documents
    ]
    lessons = [d for d, is_lesson in zip(documents, as_lessons, strict=True) if is_lesson]
    for name in [name for name in pipeline.stage_names if name in wanted]:
        by_lesson = pipeline[name].part == pipeline.main_stage.part
        own = [d for d, x in zip(documents, as_lessons, strict=True) if not (x and by_lesson)]
        pipeline = _with_trained(pipeline, name, own, trainer_of)
    for document in lessons:
        for part in pipeline.main_parts:
            pipeline = _with_lesson(pipeline, document, part, trainer_of)
    return pipeline


def check_takes_values(model: object, documents: Sequence[Document]) -> None:
    """Refuse the rows of a sheet of values, unless the model or the recipe has a stage for them."""
    steps = model.steps if isinstance(model, Pipeline) else ()
    if not any(step.learns_values for step in steps) and any(map(typed_values, documents)):
        raise FarfieldError(
            "a sheet of values is for the task records. Others need labelled spans."
        )


def is_correction(pipeline: Pipeline, document: Document) -> bool:
    """Whether it holds a person's corrections of the pipeline's results, and is no corpus."""
    return len(pipeline.steps) > 1 and bool(document.meta.get(_EXCERPT, True))


def _with_trained(
    pipeline: Pipeline,
    name: str,
    documents: Sequence[Document],
    trainer_of: Callable[[Stage], Trainer],
) -> Pipeline:
    """A stage that runs again on another part learns from that part's excerpts as from its own."""
    stage, analyses, golds = pipeline[name], [], []
    steps = [(number, step) for number, step in enumerate(pipeline.steps) if step.name == name]
    for document, (number, step) in product(documents, steps):
        labelled = pipeline.runner.by_step(Known(document.spans))[number].spans
        if stage.on_request or labelled or not document.spans:
            own, prefix = _golds(pipeline, document), step.part.prefix
            analysis, (spans, links, _) = _before_step(pipeline, number, document, own), own[number]
            if stage.on_request:
                spans = tuple(span for span in document.spans if span.label.startswith(prefix))
            analyses.append(analysis.with_part(stage.part, analysis.of(step.part)))
            golds.append(Known(tuple(renamed(spans, prefix, stage.part.prefix)), links))
    if not any(analysis.of(stage.part) for analysis in analyses):
        if stage.is_trained:
            return pipeline
        raise FarfieldError(
            f"the labels for the stage {name} lie in nothing that it runs within. {_ORDER}"
        )
    return pipeline.with_stage(stage.trained(analyses, golds, trainer_of(stage)))


def _with_lesson(
    pipeline: Pipeline, document: Document, part: Part, trainer_of: Callable[[Stage], Trainer]
) -> Pipeline:
    """The pipeline with what a document's corrections teach the stages of one part, if anything."""
    steps = list(zip(pipeline.steps, _golds(pipeline, document), strict=True))
    while steps and (steps[-1][0].part != part or all(map(says_nothing, steps[-1][1].spans))):
        steps.pop()
    analysis, residuals, lines = _start(pipeline, document), {}, set[str]()
    habitual: dict[str, tuple[str, ...]] = {}
    mended: dict[str, tuple[str, ...]] = {}
    for step, gold in steps:
        if step.part != part:
            analysis = _after_step(pipeline, step, analysis, document, gold)
            continue
        stage, examples = (
            pipeline.runner.with_lessons(step, analysis),
            step.examples([analysis], [gold]),
        )
        said = [span for span in gold.spans if not says_nothing(span)]
        if said and (more := stage.residual(examples, trainer_of(step))):
            found = stage.run([analysis], [Known()])[0].document.spans
            judged = list(verdicts(document, found, pipeline.all_labels))
            for table, least in (habitual, _HABIT), (mended, 1):
                table[step.name] = tuple(
                    label.removeprefix(part.prefix)
                    for label in sorted(mistaken(document.text, judged, least))
                    if pipeline.owner(label) is step
                    if last_name(label) not in document.meta.get(UNMARKED, ())
                )
            residuals[step.name], stage = more, stage.plus(more)
            lines.update(*map(_labelled_lines, examples))
        # The next stage learns from what this one will find, which may be more than was corrected.
        [analysis] = stage.run([analysis], [Known(tuple(said))])
    if not residuals:
        return pipeline
    marks = pipeline.runner.marks_of(analysis.of(part))
    lesson = Lesson.of(lines, marks, residuals=residuals, habits=habitual, mended=mended)
    return replace(pipeline, lessons=(*pipeline.lessons, lesson))


def _labelled_lines(example: Example) -> set[str]:
    text = example.document.text
    starts = [span.start for span in example.spans if not says_nothing(span)]
    return set(map(text.split("\n").__getitem__, line_numbers(text, ints(starts)).tolist()))


def _golds(pipeline: Pipeline, document: Document) -> list[Known]:
    """Each step's labelled spans. What is unknown around its part is unknown inside it too."""
    unknown = [span for span in document.spans if last_name(span.label) == UNKNOWN]
    found = []
    for step, gold in zip(
        pipeline.steps, pipeline.runner.by_step(Known(document.spans, document.links)), strict=True
    ):
        prefix = step.part.prefix
        around = [
            span
            for span in unknown
            if len(span.label) <= len(prefix) and prefix.startswith(span.label[:-1])
            if layer_of(span.label) == layer_of(prefix)
        ]
        found.append(Known((*gold.spans, *around), gold.links))
    return found


def _start(pipeline: Pipeline, document: Document) -> Analysis:
    given = pipeline.main_stage.part if is_excerpt(document) else None
    return Analysis.of_document(document, How(), given)


def _before_step(
    pipeline: Pipeline, number: int, document: Document, golds: Sequence[Known]
) -> Analysis:
    """The document as the steps before this one leave it.

    A stage that is trained on request judges the others, so it must see their own errors.
    """
    analysis, stage = _start(pipeline, document), pipeline.steps[number]
    for step, gold in zip(pipeline.steps[:number], golds, strict=False):
        own = Known() if stage.on_request and step.part == stage.part else gold
        analysis = _after_step(pipeline, step, analysis, document, own)
    return analysis


def _after_step(
    pipeline: Pipeline, step: Stage, analysis: Analysis, document: Document, gold: Known
) -> Analysis:
    """The analysis after a step: with the right spans where known, else its own guesses."""
    if analysis.given not in (None, step.part):
        return analysis
    if gold.spans and not any(last_name(span.label) == UNKNOWN for span in gold.spans):
        return step.given(analysis, gold)
    anchors = as_anchors(document.text, document.spans, pipeline.all_labels) if gold.spans else ()
    known = pipeline.runner.by_step(Known(anchors, gold.links))[pipeline.steps.index(step)]
    return pipeline.runner.run_step(step, [analysis], [known])[0]
