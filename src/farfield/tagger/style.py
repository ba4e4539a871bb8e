"""What a tagger's second stage finds in a document, in words."""

from farfield.core.batch import batch_of
from farfield.core.document import Document
from farfield.core.lattice import best_path
from farfield.features.tokenisers import TOKENISERS
from farfield.tagger.tagger import Tagger


def style_rules(tagger: Tagger, document: str | Document) -> list[str]:
    """The rules of a document's style: "author ends at ':' before a capitalised word (21 of 22)".

    They are mined from the local model's labels. A tagger without a second stage gives none.
    """
    stage = tagger.second_stage
    given = document if isinstance(document, Document) else Document(document)
    batch = batch_of([given], TOKENISERS[tagger.tokeniser])
    if stage is None or not len(batch):
        return []
    return stage.rules(batch, tagger.model.tags, best_path(tagger.model.lattice(batch)))
