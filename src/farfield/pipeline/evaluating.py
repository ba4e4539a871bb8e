"""A model's scores on labelled documents, with and without the whole document."""

from collections.abc import Iterable, Sequence

from farfield.core.document import Document
from farfield.decoding.plan import Decoder
from farfield.pipeline.analysis import How
from farfield.pipeline.pipeline import Model, Pipeline, as_pipeline
from farfield.pipeline.training import WHOLE_DOCUMENT
from farfield.tagger.evaluating import Evaluation, labelled


def evaluate(
    tagger: Model, documents: Iterable[Document], *, decoder: Decoder = "auto"
) -> Evaluation:
    """Tag labelled documents in full and with the local model alone, and score both.

    The result prints as a table. It has `f1`, the scores `whole` and `local`, and the `gain`.

    Args:
        tagger: The model to score.
        documents: Documents with their right spans, which it did not learn from.
        decoder: As for `Tagger.tag`.

    >>> orders = list(ff.read("examples/orders.jsonl"))
    >>> ff.evaluate(ff.train(orders[:18]), orders[18:])
    <Evaluation: F1 ... local, ... whole-document>
    """
    pipeline, gold = as_pipeline(tagger), labelled(documents)
    if pipeline.main and all(WHOLE_DOCUMENT in document.meta for document in gold):
        labels = pipeline.all_labels
        found = [_analysed(pipeline, gold, how) for how in (How(False, decoder), How(True))]
    else:
        labels = pipeline.labels
        gold = labelled(gold, pipeline.tagger.finish) if pipeline.main else gold
        found = [[*tagger.tag_many(gold, decoder=decoder)], [*tagger.tag_many(gold, local=True)]]
    unknown = sorted({span.label for d in gold for span in d.spans} - set(labels))
    note = f"The model has no label {', '.join(unknown)}; those spans count as missed."
    return Evaluation(gold, found[0], found[1], (note,) if unknown else ())


def _analysed(pipeline: Pipeline, gold: Sequence[Document], how: How) -> list[Document]:
    return [analysis.document for analysis in pipeline.run(gold, how)]
