"""Teaching a reference model from corrected lists, without changing how it reads other lists.

Each list gives a `Correction`: small models of fields, names and types, trained to add to the
scores that the model already gives. The model's own weights stay as they are.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from farfield._kernels.arrays import Bools
from farfield.core.batch import Batch, batch_of
from farfield.core.document import Document, Tokens
from farfield.features.encoder import fit_encoder
from farfield.features.tokenisers import TOKENISERS, line_numbers
from farfield.models.chain import Options, fit_chain
from farfield.models.crf import Crf
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.conventions import reconciled, widened
from farfield.tasks.references.corrected import ITEMS, labelled
from farfield.tasks.references.features import NAME_TEMPLATES, TEMPLATES
from farfield.tasks.references.items.model import (
    Correction,
    ReferenceTagger,
    boundaries,
    with_item_models,
)
from farfield.tasks.references.items.names import name_examples
from farfield.tasks.references.items.types import TYPES, fit_types
from farfield.tasks.references.tokens import reference_pieces
from farfield.training.gold import UNKNOWN, gold_spans
from farfield.training.pipeline import train_tagger
from farfield.training.recipe import Recipe, TrainingJob

# An item need not hold these, so text that none of its values accounts for may be any of them.
_UNJUDGED = (
    "location",
    "series",
    "tech",
    "note",
    "edition",
    "translator",
    "number",
    "isbn",
    "date",
)
# A few examples must outweigh what the model learnt from thousands, so the recipe's c2 is scaled.
_C2_SCALE = 0.3


def train_references(recipe: Recipe, documents: Sequence[Document], job: TrainingJob) -> Tagger:
    """Lists that say their types teach fields, names and types. Others train fields as usual."""
    typed = [labelled(d) if ITEMS in d.meta else d for d in documents if _has_types(d)]
    if job.start:
        plain = [document for document in documents if not _has_types(document)]
    else:
        plain = [_outer(document) if _has_types(document) else document for document in documents]
    tagger = job.start if job.start and not plain else train_tagger(recipe, plain, job)
    options = replace(recipe.options, c2=recipe.options.c2 * _C2_SCALE)
    for document in typed:
        tagger = taught(with_item_models(tagger), document, options)
    return tagger


def _has_types(document: Document) -> bool:
    return ITEMS in document.meta or TYPES in document.meta


def _outer(document: Document) -> Document:
    return replace(document, spans=tuple(s for s in document.spans if "/" not in s.label))


def taught(tagger: ReferenceTagger, document: Document, options: Options) -> ReferenceTagger:
    """The tagger with one more correction, from a list with nested spans and types."""
    if not document.text.strip():
        return tagger
    before, bare = tagger.for_list(document), reconciled(document)
    known = {*tagger.model.tags.labels, UNKNOWN}
    spans = (s if s.label in known else replace(s, label=UNKNOWN) for s in _outer(bare).spans)
    fields = residual(before, [widened(replace(bare, spans=tuple(spans)))], TEMPLATES, options)
    examples = list(name_examples(bare))
    correction = Correction(
        references=tuple(line for line in document.text.split("\n") if line.strip()),
        boundaries=tuple(sorted(set(boundaries(replace(tagger, corrections=()), document)))),
        fields=fields,
        names=residual(before.names, examples, NAME_TEMPLATES, options) if examples else None,
        types=None,
    )
    corrected = replace(tagger, corrections=(*tagger.corrections, correction))
    # The types are learnt from the fields as the model will now label them.
    types = type_residual(before, corrected.tag(document), document.meta[TYPES], options)
    return replace(tagger, corrections=(*tagger.corrections, replace(correction, types=types)))


def residual(
    tagger: Tagger, documents: list[Document], templates: Sequence[str], options: Options
) -> Crf:
    """The CRF whose scores, added to the tagger's, best explain the documents."""
    batch, tags = batch_of(documents, TOKENISERS[tagger.tokeniser]), tagger.model.tags
    encoder = fit_encoder(batch, templates)
    base = tagger.model.lattice(batch)
    weights = fit_chain(encoder.encode(batch), _allowed(batch, tagger), tags, options, base=base)
    return Crf(tags.names, encoder, weights).pruned(0.002)


def _allowed(batch: Batch, tagger: Tagger) -> Bools:
    """The tags (T, K) that each token may have."""
    tags, spans = tagger.model.tags, gold_spans(batch)
    gold = spans.path(tags, len(batch))
    allowed: Bools = np.eye(len(tags), dtype=np.bool_)[gold]
    if ITEMS in batch.documents[0].meta:
        unjudged = [tags.labels.index(label) for label in _UNJUDGED if label in tags.labels]
        allowed[tags.label_ids[gold] < 0] = np.isin(tags.label_ids, [-1, *unjudged])
    if (unknown := spans.unknown(len(batch))) is not None:
        allowed[unknown] = True
    return allowed


def type_residual(
    tagger: ReferenceTagger, tagged: Document, types: Sequence[str | None], options: Options
) -> Crf | None:
    """A line whose type is None was not reviewed, and is left out."""
    tokens = reference_pieces(tagged.text)
    lines = line_numbers(tagged.text, tokens.starts)
    reviewed = np.array([bool(kind) for kind in types] + [False]).take(lines, mode="clip")
    kept, offsets = np.unique(lines[reviewed], return_index=True)
    if not len(kept):
        return None
    cuts = np.append(offsets, reviewed.sum()).astype(np.int32)
    some = replace(tagged, tokens=Tokens(tokens.starts[reviewed], tokens.ends[reviewed], cuts))
    gold = [str(types[line]) for line in kept.tolist()]
    return fit_types(batch_of([some], None), gold, replace(options, ends=False), base=tagger.types)
