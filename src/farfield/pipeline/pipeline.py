"""Stages in order and an export: one value, and one model file."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

from farfield.constraints.base import Constraint, as_constraints
from farfield.core.document import Document
from farfield.core.lattice import Lattice
from farfield.core.registry import component
from farfield.decoding.plan import Decoder
from farfield.errors import FarfieldError, unknown, warn_unused
from farfield.formats.atomic import atomic
from farfield.pipeline.analysis import WHOLE_DOCUMENT, Analysis, How, Known
from farfield.pipeline.classifying import Classifying
from farfield.pipeline.exports import Export
from farfield.pipeline.lessons import STYLES, Lesson
from farfield.pipeline.parts import Part
from farfield.pipeline.running import Runner
from farfield.pipeline.sources import READERS, Source
from farfield.pipeline.stage import Again, Stage
from farfield.pipeline.tagging import Tagging
from farfield.tagger import model_file
from farfield.tagger.tagger import Tagger, as_documents, groups, unpickle

log = logging.getLogger("farfield")


@component("pipeline@1")
@dataclass(frozen=True, eq=False, repr=False)
class Pipeline:
    """Stages that run in turn, each inside what the earlier ones found, and an export.

    A task gives one with recipes in its stages, and `train` returns it trained. It has every
    method of a `Tagger`, and serves wherever one does.

    Args:
        task: The task's name.
        stages: `Tagging` and `Classifying` stages, in order.
        export: What `extract` and `farfield tag --to` give, such as a `Table`.

    The other fields are private. `reader` names what makes documents of a file. If there is a
    `main` stage, then `tag` is that stage alone, on a text that is already its excerpt. `style`
    names what shows the style of such an excerpt; with it, corrections are kept as `lessons`.

    >>> words = ff.Recipe("words", "pieces@2", ("lower@1", "shape@1"))
    >>> ff.Pipeline("orders", [ff.Tagging("words", words)], ff.Table({"Town": "TOWN"}))
    <Pipeline for orders: words>
    """

    task: str
    stages: Sequence[Stage]
    export: Export | None = None
    _: KW_ONLY
    reader: str = "documents@1"
    main: str | None = None
    style: str | None = None
    lessons: tuple[Lesson, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "stages", tuple(self.stages))
        if not all(isinstance(stage, Stage) for stage in self.stages):
            raise FarfieldError("a pipeline's stages are such as farfield.Tagging(name, recipe).")
        if len(set(self.stage_names)) < len(self.stages):
            raise FarfieldError(f"two stages have one name, among {', '.join(self.stage_names)}.")
        if not isinstance(self.export, Export | None):
            raise FarfieldError(f"an export is such as a farfield.Table, not {self.export!r:.60}.")
        _ = self.main_stage, READERS[self.reader], self.style and STYLES[self.style]

    def __repr__(self) -> str:
        return f"<Pipeline for {self.task}: {', '.join(self.stage_names)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        code: list[Any] = []
        return unpickle, (model_file.dumps(self, code), code, self.tagger.model.device)

    def __getitem__(self, name: str) -> Stage:
        if name not in self.stage_names:
            raise unknown("stage", name, self.stage_names)
        return self.stages[self.stage_names.index(name)]

    @property
    def stage_names(self) -> tuple[str, ...]:
        """The names of its stages, in order."""
        return tuple(stage.name for stage in self.stages)

    @cached_property
    def steps(self) -> tuple[Stage, ...]:
        """The stages as they run: each `Again` is replaced by those that it repeats."""
        each = (s.repeated(self.stages) if isinstance(s, Again) else [s] for s in self.stages)
        return tuple(chain.from_iterable(each))

    @cached_property
    def runner(self) -> Runner:
        marks = partial(_style_marks, self.style, self.main_stage)
        return Runner(self.steps, self.lessons, marks)

    @cached_property
    def main_stage(self) -> Tagging:
        """The stage `main`, or else the last that finds spans."""
        found = [s for s in self.stages if isinstance(s, Tagging) and self.main in (None, s.name)]
        if not found:
            raise FarfieldError("a pipeline needs a Tagging stage.")
        return found[-1]

    @property
    def main_parts(self) -> list[Part]:
        """The parts that the main stage runs on."""
        return [step.part for step in self.steps if step.name == self.main]

    @property
    def tagger(self) -> Tagger:
        return self.main_stage.model

    @property
    def exporter(self) -> Export:
        if self.export is None:
            raise FarfieldError(f"this model for {self.task} has no export. It only gives spans.")
        return self.export

    @cached_property
    def all_labels(self) -> tuple[str, ...]:
        """The labels of all stages, as the whole document has them."""
        found = (step.part.prefix + label for step in self.steps for label in step.labels)
        return tuple(dict.fromkeys(found))

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that `tag` can give."""
        return self.tagger.labels if self.main else tuple(sorted(self.all_labels))

    @property
    def takes_any_label(self) -> bool:
        """Whether a person can add labels, as to a lone tagger, which teaching then gives it."""
        return self.main_stage.takes_any_label or (len(self.steps) == 1 and not self.export)

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return self.tagger.constraints

    @property
    def group_by(self) -> str | None:
        return self.tagger.group_by

    def with_stage(self, stage: Stage) -> "Pipeline":
        """Return it with this stage in place of the one of that name."""
        old = self[stage.name]
        return replace(self, stages=[stage if each is old else each for each in self.stages])

    def with_tagger(self, name: str, tagger: Tagger) -> "Pipeline":
        """Return it with another tagger in a stage. What was taught to the old one is dropped."""
        stage = self[name]
        if not isinstance(stage, Tagging):
            raise FarfieldError(f"the stage {name} has no tagger.")
        if stage.tagger is tagger:
            return self
        lessons = () if name == self.main else self.lessons
        return replace(self.with_stage(replace(stage, tagger=tagger)), lessons=lessons)

    def on(self, device: str | None) -> "Pipeline":
        """Return it with its taggers on an accelerator, if they can use one."""
        moved = [
            replace(stage, tagger=stage.model.on(device)) if isinstance(stage, Tagging) else stage
            for stage in self.stages
        ]
        return replace(self, stages=moved)

    def owner(self, label: str) -> Stage | None:
        """Return the step that decides the spans with this label in the whole document."""
        return self.runner.owner(label)

    def constraints_by_stage(
        self, constraints: Iterable[Constraint]
    ) -> dict[str, list[Constraint]]:
        """Return the constraints by the names of the stages whose labels they name."""
        found: dict[str, list[Constraint]] = {}
        for constraint in constraints:
            named = () if self.main else constraint.named_labels
            stage = (self.owner(named[0]) if named else None) or self.main_stage
            for parent in stage.part.prefix.split("/")[:-1] if named else ():
                constraint = constraint.inside(parent)
            found.setdefault(stage.name, []).append(constraint)
        return found

    def read(self, source: Source) -> list[Document]:
        return READERS[self.reader](source)

    def run(
        self,
        documents: Iterable[Document],
        how: How = How(),  # noqa: B008
        anchors: Sequence[Known] | None = None,
        *,
        excerpts: bool = False,
    ) -> list[Analysis]:
        """Return the analysis of each document of a batch, under its anchors if it has any.

        With `excerpts`, the documents are already what the main stage reads, such as bare
        reference lists, and only the stages of that part run.
        """
        return self.runner.run(documents, how, anchors, self.main_stage.part if excerpts else None)

    def extract(self, source: str | bytes | os.PathLike[str] | Document) -> Any:
        """Run all stages on one document, and return the export's result as plain JSON values.

        Args:
            source: Text (a str), a file (a Path), a file's content (bytes), or a `Document`.
                One with all stages' labels, as `analyse`, `correct` and the page give, keeps them.

        >>> ff.load("references").extract("Okoro N. Tolls. J Transp Mem. 2016;31:5-7.")[0]["title"]
        'Tolls'
        """
        return self.exporter.result(self._analysis(source, How(explained=False)))

    def analyse(self, source: str | bytes | os.PathLike[str] | Document) -> Document:
        """Return a document with the spans and links of all stages, to correct and to train on.

        Args:
            source: As for `extract`.

        >>> found = ff.load("references").analyse("Okoro N. Tolls. J Transp Mem. 2016;31:5-7.")
        >>> [span.text for span in found.spans if span.label == "reference>title"]
        ['Tolls']
        """
        return self._analysis(source, How()).to_correct(self.task)

    def _analysis(self, source: str | bytes | os.PathLike[str] | Document, how: How) -> Analysis:
        found = [source] if isinstance(source, Document) else self.read(Source.of(source))
        if len(found) != 1:
            raise FarfieldError(f"found {len(found)} documents. Pass each one that `read` gives.")
        [given], [analysis] = found, self.run(found, how)
        if self.main and given.tagged_by == (self.task, self.labels):
            log.warning("%s is tagged anew. To keep corrections, begin with `analyse`.", given.name)
        elif WHOLE_DOCUMENT in given.meta and (given.spans or given.tagged_by):
            return self.runner.agreeing_with(analysis, given, self.all_labels)
        return analysis

    def tag(
        self, document: str | Document, *, local: bool = False, decoder: Decoder = "auto"
    ) -> Document:
        """As `Tagger.tag`."""
        if self.main and not self.lessons:
            return self.tagger.tag(document, local=local, decoder=decoder)
        given = document if isinstance(document, Document) else Document(document)
        return next(self.tag_many([given], local=local, decoder=decoder))

    def tag_many(
        self, documents: Iterable[str | Document], *, local: bool = False, decoder: Decoder = "auto"
    ) -> Iterator[Document]:
        """As `Tagger.tag_many`."""
        decoder = self.usable_decoder(decoder)
        if self.main and not self.lessons:
            return self.tagger.tag_many(documents, local=local, decoder=decoder)
        given, how = as_documents(documents), How(local, decoder)
        if self.main:
            main = self.main_stage
            begun = (Analysis.of_document(each, how, main.part) for each in given)
            tagged = (self.runner.run_step(main, [each], [Known()])[0] for each in begun)
            return (each.of(main.part)[0] for each in tagged)
        found = (self.run(batch, how) for batch in groups(given, self.group_by))
        tagged_by = self.task, self.labels
        return (replace(each.document, tagged_by=tagged_by) for each in chain.from_iterable(found))

    def usable_decoder(self, decoder: Decoder, option: str = "decoder") -> Decoder:
        """Return the decoder, or the default with a warning if no stage would use it."""
        if decoder == "auto" or any(step.uses_decoder for step in self.steps):
            return decoder
        warn_unused(option, "this model chooses its spans without one")
        return "auto"

    def tagger_for(self, excerpt: Document) -> Tagger:
        """Return the main stage's tagger, with the lessons that suit this text."""
        main = self.main_stage
        stage = self.runner.with_lessons(main, Analysis.of_document(excerpt, How(), main.part))
        assert isinstance(stage, Tagging)
        return stage.model

    def annotate(self, document: str | Document, *, local: bool = False) -> Document:
        """Return `tag`'s result with what the later stages add inside it.

        For references these are the parts of names, and each line's type in `meta["types"]`.

        Args:
            document: A text or a `Document`.
            local: As for `tag`.

        >>> ff.load("references").annotate("Tam L. Weirs. Leeds: Aire Press; 2004.").meta["types"]
        ['book']
        """
        if not self.main:
            return self.tag(document, local=local)
        [given], part = as_documents([document]), self.main_stage.part
        [found] = self.run([given], How(local), excerpts=True)[0].of(part)
        meta, spans = dict(given.meta), found.spans
        for stage in self.classifiers(part):
            classes, rows = stage.by_row(found, spans), range(len(part.rows(found)))
            meta[f"{stage.name}s"] = [classes.get(row, stage.default) for row in rows]
            spans = tuple(span for span in spans if not stage.claims(span.label))
        return replace(found, spans=spans, meta=meta)

    def classifiers(self, part: Part) -> list[Classifying]:
        return [step for step in self.steps if isinstance(step, Classifying) and step.part == part]

    def with_constraints(self, constraints: Iterable[Constraint]) -> "Pipeline":
        """As `Tagger.with_constraints`. Each goes to the stage whose labels it names."""
        pipeline = self
        for name, own in self.constraints_by_stage(as_constraints(constraints)).items():
            pipeline = pipeline.with_stage(self[name].with_constraints(own))
        return pipeline

    def tokenise(self, document: str | Document) -> Document:
        """As `Tagger.tokenise`, for the main stage."""
        return self.tagger.tokenise(document)

    def lattice(self, document: str | Document, *, local: bool = False) -> Lattice:
        """As `Tagger.lattice`, for the main stage."""
        return self.tagger.lattice(document, local=local)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, with every stage in it."""
        if untrained := [step.name for step in self.steps if not step.is_trained]:
            raise FarfieldError(f"the stage {untrained[0]} is not trained. Use farfield.train.")
        data = model_file.dumps(self)
        with atomic(Path(path)) as file:
            file.write(data)


# `load` and `train` promise a Tagger, and a pipeline has all that one offers.
Tagger.register(Pipeline)
Model = Tagger | Pipeline


def as_pipeline(model: Model) -> Pipeline:
    """Return a pipeline as it is, and a tagger as the pipeline of that one stage."""
    if isinstance(model, Pipeline):
        return model
    if not isinstance(model, Tagger):
        raise FarfieldError(f"expected a Tagger, found {model!r:.60}. Use farfield.load.")
    return Pipeline(model.task, [Tagging("spans", model)], main="spans")


def _style_marks(style: str | None, main: Tagging, excerpts: Sequence[Document]) -> list[str]:
    return [mark for each in excerpts for mark in STYLES[style](main.model, each)] if style else []
