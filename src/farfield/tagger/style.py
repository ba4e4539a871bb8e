"""What a tagger's second stage finds in a document, in words."""

from farfield.core.batch import batch_of
from farfield.core.document import Document
from farfield.core.lattice import best_path
from farfield.features.tokenisers import TOKENISERS
from farfield.tagger.tagger import Tagger


def style_rules(tagger: Tagger, document: str | Document) -> list[str]:
    r"""Return the rules of a document's style in words, as mined from the local model's labels.

    Args:
        tagger: A model with a second stage. Any other gives no rules.
        document: A text or a `Document`, with one sequence for each reference or entry.

    >>> ff.style_rules(ff.load("references"), "Voss I: Salt. Marsh Rev 1998, 2:1-20.\n" * 4)
    [...'author is followed by title (4 of 4)'...]
    """
    stage = tagger.second_stage
    given = document if isinstance(document, Document) else Document(document)
    batch = batch_of([given], TOKENISERS[tagger.tokeniser])
    if stage is None or not len(batch):
        return []
    return stage.rules(batch, tagger.model.tags, best_path(tagger.model.lattice(batch)))
