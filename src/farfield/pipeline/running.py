"""Running a pipeline's stages in turn: on a batch, or again on one document under new anchors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from farfield.core.document import Document, Span
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import as_anchors, rivals_among, says_nothing
from farfield.pipeline.lessons import Lesson, hashes, where_taught
from farfield.pipeline.parts import Part, lifted, lowered
from farfield.pipeline.rows import Rows
from farfield.pipeline.stage import Stage


@dataclass(frozen=True, eq=False)
class Runner:
    """A pipeline's steps and lessons. `marks_of` gives the style of excerpts, as strings."""

    steps: tuple[Stage, ...]
    lessons: tuple[Lesson, ...]
    marks_of: Callable[[Sequence[Document]], list[str]]

    def owner(self, label: str) -> Stage | None:
        """Return the step that decides the spans with this label in the whole document."""
        for step in reversed(self.steps):
            prefix = step.part.prefix
            if label.startswith(prefix) and step.claims(label.removeprefix(prefix)):
                return step
        return None

    def by_step(self, known: Known) -> list[Known]:
        """Return, for each step, the known spans and links whose labels it decides."""
        if not any(known):
            return [known] * len(self.steps)
        owners = {x: self.owner(x) for x in {span.label for span in (*known.spans, *known.kept)}}
        return [
            Known(
                tuple(span for span in known.spans if owners[span.label] is step),
                tuple(link for link in known.links if self.owner(link.source.label) is step),
                tuple(span for span in known.kept if owners[span.label] is step),
            )
            for step in self.steps
        ]

    def run(
        self,
        documents: Iterable[Document],
        how: How,
        anchors: Sequence[Known] | None,
        given: Part | None,
    ) -> list[Analysis]:
        """As `Pipeline.run`. If the documents are excerpts already, `given` is their part."""
        if anchors and any(step.part.row_labels for step in self.steps):
            unaided = self.run(documents, how, None, given)
            return [self.run_again(*pair) for pair in zip(unaided, anchors, strict=True)]
        analyses = [Analysis.of_document(document, how, given) for document in documents]
        known = [self.by_step(each) for each in anchors or [Known()] * len(analyses)]
        for number, step in enumerate(self.steps):
            analyses = self.run_step(step, analyses, [each[number] for each in known])
        return analyses

    def run_again(
        self, before: Analysis, anchors: Known, rewritten: Document | None = None
    ) -> Analysis:
        """Return a document's analysis under other anchors. Stages before theirs do not run.

        If the document is `rewritten`, all stages run, but not on the rows that it had before.
        """
        earlier = [before]
        while earlier[0].previous is not None:
            earlier.insert(0, earlier[0].previous)
        analysis, rows = earlier[0], before.rows
        for number, step in enumerate(self.steps):
            if step.part.row_labels and step.labels and number not in rows:
                found = (each.of(step.part) for each in earlier[number : number + 2])
                rows[number] = Rows.of(step.part, *found)
        if rewritten:
            analysis = replace(Analysis.of_document(rewritten, before.how), rows=rows)
        for number, (step, known) in enumerate(zip(self.steps, self.by_step(anchors), strict=True)):
            if (after := earlier[number + 1]).previous is analysis and after.known == known:
                analysis = after
            elif number in rows:
                analysis = self._run_by_rows(step, analysis, known, rows[number])
            else:
                [analysis] = self.run_step(step, [analysis], [known])
        return analysis

    def agreeing_with(self, analysis: Analysis, gold: Document, labels: Sequence[str]) -> Analysis:
        """Return the analysis that has a labelled document's spans and links.

        Only those that the stages get wrong are anchored, so the rest keep their confidence.
        """
        anchors, fixed = as_anchors(gold.text, gold.spans, labels), set[Span]()
        while True:
            found = analysis.document
            rivals, spans = rivals_among(found.spans), set(found.spans)
            spans -= {link.source for link in {*found.links} ^ {*gold.links}}
            wrong = {s for s in anchors if (rivals(s) if says_nothing(s) else s not in spans)}
            if wrong <= fixed:
                return analysis
            fixed |= wrong
            links = tuple(link for link in gold.links if link.source in fixed)
            known = Known(tuple(span for span in anchors if span in fixed), links)
            analysis = self.run_again(analysis, known)

    def run_step(
        self, step: Stage, analyses: Sequence[Analysis], anchors: Sequence[Known]
    ) -> list[Analysis]:
        """Return the analyses after one step, which is given the lessons that suit each."""
        if analyses and analyses[0].given not in (None, step.part):
            results = list(analyses)
        elif any(step.name in lesson.residuals for lesson in self.lessons):
            pairs = zip(analyses, anchors, strict=True)
            results = [self._run_with_lessons(step, *pair) for pair in pairs]
        else:
            results = step.run(analyses, anchors)
        return [step.after(*each) for each in zip(analyses, results, anchors, strict=True)]

    def with_lessons(self, step: Stage, analysis: Analysis) -> Stage:
        """Return a step with the lessons that suit a document built in."""
        for lesson in self._lessons_for(step.part, analysis):
            if step.name in lesson.residuals:
                step = step.plus(lesson.residuals[step.name])
        return step

    def _run_by_rows(self, step: Stage, analysis: Analysis, known: Known, rows: Rows) -> Analysis:
        part = step.part
        # The lessons are chosen by the whole excerpt, before any row is decoded by itself.
        self._lessons_for(part, analysis)

        def decode(some: Document, anchors: Sequence[Span]) -> Document:
            own = Known(tuple(lifted(some, anchors, part.prefix)))
            return self.run_step(step, [analysis.with_part(part, [some])], [own])[0].of(part)[0]

        found = (
            rows.revised(each, lowered(each, known.spans, part.prefix), decode)
            for each in analysis.of(part)
        )
        return step.after(analysis, analysis.with_part(part, found), known)

    def _run_with_lessons(self, step: Stage, analysis: Analysis, known: Known) -> Analysis:
        own = [x for x in self._lessons_for(step.part, analysis) if step.name in x.residuals]
        [before] = step.run([analysis], [known])
        if not own:
            return before
        [after] = self.with_lessons(step, analysis).run([analysis], [known])
        pairs = zip(before.of(step.part), after.of(step.part), strict=True)
        return after.with_part(step.part, (where_taught(*pair, step.name, own) for pair in pairs))

    def _lessons_for(self, part: Part, analysis: Analysis) -> list[Lesson]:
        if self.lessons and part not in analysis.lessons:
            excerpts = analysis.of(part)
            lines = hashes(line for each in excerpts for line in each.text.split("\n"))
            marks = hashes(self.marks_of(excerpts))
            analysis.lessons[part] = [each for each in self.lessons if each.suits(lines, marks)]
        return analysis.lessons.get(part, [])
