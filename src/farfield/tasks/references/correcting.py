"""A reference list read again under a person's corrections of fields, names and types."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from farfield.core.document import Document, Span
from farfield.models.chain import Options
from farfield.tagger.correcting import redecoded
from farfield.tagger.correcting.spans import Cover, imposed, is_blank, touching
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.cues import NAMES
from farfield.tasks.references.features import NAME_TEMPLATES
from farfield.tasks.references.items.model import (
    TYPE_CHANCES,
    ReferenceTagger,
    ScoreSum,
    with_item_models,
)
from farfield.tasks.references.items.names import name_examples, name_parts
from farfield.tasks.references.items.types import TYPES
from farfield.tasks.references.teaching import residual, type_residual

NAME_PARTS = tuple(
    f"{role}/{part}"
    for role in NAMES
    for part in ("family", "given", "literal", "suffix", "others")
)
ITEM_TYPES = (
    *("article-journal", "paper-conference", "book", "chapter", "thesis", "report", "article"),
    *("webpage", "article-magazine", "article-newspaper", "dataset", "software", "patent"),
    *("standard", "legal_case", "legislation", "manuscript", "speech", "document"),
)
# Few iterations, since a person is waiting.
_OPTIONS = Options(c2=0.2, max_iterations=12, all_pairs=True, fixed_transitions=True, threads=1)
_MOST_NAME_LISTS = 20
_SURE = 0.6


def corrected_list(
    tagger: Tagger, document: Document, corrections: Sequence[Span], types: Mapping[int, str]
) -> Document:
    """What `ReferenceTagger.annotate` gives, with these spans and these lines' types fixed."""
    model = with_item_models(tagger).for_list(document)
    fields = redecoded(model, document, [span for span in corrections if "/" not in span.label])
    model = _with_names(model, fields, corrections)
    plain = model.completed(fields)
    adapted = _with_types(model, fields, plain, types)
    found = imposed(plain if adapted is model else adapted.completed(fields), corrections)
    kinds = [types.get(n, kind) for n, kind in enumerate(found.meta[TYPES])]
    chances = [1.0 if n in types else p for n, p in enumerate(found.meta[TYPE_CHANCES])]
    meta = {**found.meta, TYPES: kinds, TYPE_CHANCES: chances}
    return replace(found, meta=meta, changes=fields.changes)


def _with_names(
    model: ReferenceTagger, fields: Document, corrections: Sequence[Span]
) -> ReferenceTagger:
    """The model, adapted to the lists of names in which a part was corrected."""
    parts = [span for span in corrections if "/" in span.label]
    lists = replace(fields, spans=tuple(touching(fields.spans, parts)))
    plain = replace(lists, spans=(*lists.spans, *name_parts(lists, model.names)))
    found = Cover(plain.spans)
    mended = [
        span for span in parts if found.at(span.start, span.end, 1) != [span] * (not is_blank(span))
    ]
    latest = touching(lists.spans, mended[-_MOST_NAME_LISTS:])
    spans = touching(imposed(plain, corrections).spans, latest)
    if not (examples := list(name_examples(replace(plain, spans=tuple(spans))))):
        return model
    more = residual(model.names, examples, NAME_TEMPLATES, _OPTIONS)
    return replace(model, names=replace(model.names, model=ScoreSum(model.names.model, more)))


def _with_types(
    model: ReferenceTagger, fields: Document, plain: Document, types: Mapping[int, str]
) -> ReferenceTagger:
    """The model, adapted to the known types if it has one of them wrong."""
    guesses = plain.meta[TYPES]
    if all(guesses[line] == kind for line, kind in types.items()):
        return model
    # With the corrected lines alone as examples, their type would spread to every other.
    pairs = zip(guesses, plain.meta[TYPE_CHANCES], strict=True)
    known = [
        types.get(n, guess if chance > _SURE else None) for n, (guess, chance) in enumerate(pairs)
    ]
    more = type_residual(model, fields, known, _OPTIONS)
    classifiers = (*model.types.classifiers, *filter(None, [more]))
    return replace(model, types=replace(model.types, classifiers=classifiers))
