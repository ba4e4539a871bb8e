"""A model's scores on labelled documents, with and without the whole document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from farfield.core.document import Document
from farfield.decoding.plan import Decoder
from farfield.errors import FarfieldError
from farfield.evaluation.scores import is_unknown
from farfield.formats.value_sheets import typed_values
from farfield.pipeline.analysis import WHOLE_DOCUMENT, How
from farfield.pipeline.anchors import as_anchors, layer_of, rivals_among, says_nothing
from farfield.pipeline.pipeline import Model, Pipeline, as_pipeline
from farfield.pipeline.training import check_takes_values
from farfield.tagger.evaluating import Evaluation, as_tagged, labelled


def evaluate(
    tagger: Model, documents: Iterable[Document], *, decoder: Decoder = "auto"
) -> Evaluation:
    """Tag labelled documents in full and with the local model alone, and score both.

    The result prints as a table. It has `f1`, the scores `whole` and `local`, and the `gain`.
    The documents of a sheet are scored by their values.

    Args:
        tagger: The model to score.
        documents: Documents with their right spans, which it did not learn from.
        decoder: As for `Tagger.tag`.

    >>> orders = list(ff.read("examples/orders.jsonl"))
    >>> ff.evaluate(ff.train(orders[:18]), orders[18:])
    <Evaluation: F1 ... local, ... whole-document>
    """
    pipeline, gold = as_pipeline(tagger), labelled(documents)
    check_takes_values(pipeline, gold)
    model: Model | AllStages = tagger
    if are_whole(pipeline, gold):
        model, labels = AllStages(pipeline), pipeline.all_labels
    else:
        finish, labels = pipeline.tagger.finish if pipeline.main else None, pipeline.labels
        gold = [as_tagged(document, finish) for document in gold]
    found = [*model.tag_many(gold, decoder=decoder)], [*model.tag_many(gold, local=True)]
    unknown = sorted(
        {s.label for d in gold for s in d.spans if not is_unknown(s.label)} - {*labels}
    )
    note = f"The model has no label {', '.join(unknown)}; those spans count as missed."
    return where_known(Evaluation(gold, *found, (note,) if unknown else ()), pipeline)


def are_whole(pipeline: Pipeline, gold: Sequence[Document]) -> bool:
    """Whether the documents have the labels of all stages, though `tag` is only the main one."""
    return bool(pipeline.main) and all(WHOLE_DOCUMENT in document.meta for document in gold)


@dataclass(frozen=True)
class AllStages:
    """Tags with all of a pipeline's stages, even if it has a main one."""

    pipeline: Pipeline

    def tag_many(
        self, documents: Sequence[Document], *, local: bool = False, decoder: Decoder = "auto"
    ) -> list[Document]:
        return [each.document for each in self.pipeline.run(documents, How(local, decoder))]


def where_known(evaluation: Evaluation, pipeline: Pipeline) -> Evaluation:
    """Return an evaluation without the predictions that the true labels cannot judge."""
    gold, predicted = evaluation.gold, evaluation.predicted
    if any(typed := list(map(typed_values, gold))):
        if not all(typed):
            raise FarfieldError(
                "a sheet is scored by values, and other files by spans. Give one sort."
            )
        return next(s for s in pipeline.steps if s.learns_values).scored_by_values(evaluation)
    whole, local = (list(map(_judged, gold, x)) for x in (predicted, evaluation.predicted_locally))
    left = sum(len(a.spans) - len(b.spans) for a, b in zip(predicted, whole, strict=True))
    note = f"Predicted spans that are left out, since nobody has labelled their place: {left:,}."
    return Evaluation(gold, whole, local, (*evaluation.notes, note) if left else evaluation.notes)


def _judged(gold: Document, found: Document) -> Document:
    # A record of the page leaves out each layer that nobody has touched, and so may have no `?`.
    reviewed = WHOLE_DOCUMENT in gold.meta and "review" in gold.meta
    if not reviewed and not any(is_unknown(span.label) for span in gold.spans):
        return found
    anchors = as_anchors(gold.text, gold.spans, {span.label for span in found.spans})
    # A class is judged only by a class, since the span that has it may be unknown.
    rivals = rivals_among(s for s in anchors if not ("/" in layer_of(s.label) and says_nothing(s)))
    links = tuple(link for link in found.links if rivals(link.source))
    return replace(found, spans=tuple(filter(rivals, found.spans)), links=links)
