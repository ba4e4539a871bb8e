"""Learning the fields from typed values, or from spans that were marked on the page.

The fields are first trained alone, which shows the places of each value that are meant. The tagger
learns from those, with the other places unknown, and the fields then from what it proposes.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE, UNKNOWN
from farfield.errors import FarfieldError
from farfield.formats.value_sheets import cell_values, typed_values
from farfield.models.chain import Options
from farfield.pipeline.anchors import as_anchors, says_nothing
from farfield.pipeline.cells import CORRECTED
from farfield.pipeline.stage import Trainer
from farfield.tagger.tagger import Tagger
from farfield.tasks.records.features import Page
from farfield.tasks.records.field import Example, Field, Seen, label_of
from farfield.tasks.records.places import thinned
from farfield.tasks.records.proposing import candidates
from farfield.tasks.records.relations import Relation, added, counted
from farfield.tasks.records.reporting import Column, filled_in, report
from farfield.tasks.records.span_chances import SpanChances
from farfield.tasks.records.styles import EMPTY, FILLED, FORM, Hints, Style, Styles, merged
from farfield.tasks.records.tagger_examples import for_tagger
from farfield.tasks.records.values.firms import party_of
from farfield.tasks.records.values.inferring import kind_of
from farfield.tasks.records.values.kinds import Match
from farfield.training.recipe import Recipe

_RANKING = Options(c2=1.0, max_iterations=80)
# A place is taken to be meant if it has this share of the chance of its value's likeliest place.
_MEANT = 0.2
# If fewer of a column's cells are found, they were so by chance, as "no" is in "Invoice no."
_PRINTED = 0.2


class Learnt(NamedTuple):
    tagger: Tagger | Recipe
    fields: tuple[Field, ...]
    styles: tuple[Style, ...]
    relations: tuple[Relation, ...]


def learn(start: Learnt, documents: Sequence[Document], trainer: Trainer, quiet: bool) -> Learnt:
    """Return all that the stage holds, trained further on some labelled documents."""
    documents = filled_in(documents, quiet)
    pages, limits = list(map(Page, documents)), trainer.options(_RANKING)
    columns = list(_columns(start.fields, documents, pages))
    if not quiet:
        found = (Column(f.heading, f.kind, f.most, [x.complete for x in own]) for f, own in columns)
        report(list(found), documents)
    if not any(example.matches for _, examples in columns for example in examples):
        if isinstance(start.tagger, Tagger):
            return start
        raise FarfieldError(
            "none of the sheet's values was found in its document. Check that each row names the "
            "right file, and with `farfield tag entities FILE --to text` what is read of it."
        )
    styles, spans = [Style.of(page.text) for page in pages], [list[Span]() for _ in pages]
    fields, index = [field for field, _ in columns], Styles(styles)
    # A supplier's tenth invoice tells less than another's first.
    weights = [max(index.alike(style), 1) ** -0.5 for style in styles]
    for _, examples in columns:
        examples[:] = [x._replace(weight=w) for x, w in zip(examples, weights, strict=True)]

    def seen(
        field: Field,
        examples: Sequence[Example],
        tagged: Sequence[SpanChances | None],
        hints: Sequence[Mapping[str, Hints]],
    ) -> Iterator[Seen]:
        # A value that only its own row has would be new if the document were.
        typed = (each.seen.items() for each in fields if each is not field)
        others = {value for each in typed for value, count in each if count > 1}
        for example, proposals, own in zip(examples, tagged, hints, strict=True):
            right = [match.mention for places in example.matches for match in places]
            mentions = candidates(field, example.page, proposals, right)
            mentions = thinned(mentions, right, len(example.page.text))
            values = {mention.values[0] for mention in right}
            known = own.get(field.label, {}), others, index.is_usual
            yield field.features(example.page, mentions, *known, values)

    for field, examples in columns:
        alone = seen(field, examples, [None] * len(pages), [{}] * len(pages))
        _, chances = field.trained(examples, alone, limits)
        for number, (example, own) in enumerate(zip(examples, chances, strict=True)):
            clues = [FILLED] if example.matches else [EMPTY] if example.complete else []
            for places, shares in zip(example.matches, own, strict=True):
                clues += [FORM + form for match in places for form in field.kind.forms(match)]
                for (*_, mention), share in zip(places, shares, strict=True):
                    spans[number].append(
                        Span(*mention[:2], field.label if share > _MEANT else UNKNOWN)
                    )
                    clues += example.page.clues(mention) if share > _MEANT else ()
            if clues:
                more = {field.label: tuple(dict.fromkeys(clues))}
                styles[number] = replace(styles[number], clues={**styles[number].clues, **more})
    for document, marked in zip(documents, spans, strict=True):
        marked += [span for span in document.spans if span.label == UNKNOWN]
    tagger = trainer.tagger(start.tagger, list(map(for_tagger, documents, spans)))

    remembered = merged([*start.styles, *styles])
    index = Styles(remembered)
    hints = [index.hints(style, but_itself=True) for style in styles]
    tagged = [SpanChances(tagger, document) for document in documents]
    trained = (f.trained(x, seen(f, x, tagged, hints), limits)[0] for f, x in columns)
    return Learnt(tagger, tuple(trained), remembered, added(start.relations, _relations(columns)))


def _columns(
    fields: Sequence[Field], documents: Sequence[Document], pages: Sequence[Page]
) -> Iterator[tuple[Field, list[Example]]]:
    """Each field, with its kind and its counts, and what each document says of it."""
    rows, known = list(map(typed_values, documents)), {field.label: field for field in fields}
    headings = {field.label: field.heading for field in fields}
    for document, row in zip(documents, rows, strict=True):
        for heading in (*row, *(span.label for span in document.spans if not says_nothing(span))):
            headings.setdefault(label_of(heading), heading)
    rows = [{label_of(heading): cell for heading, cell in row.items()} for row in rows]
    for label, heading in headings.items():
        cells = [
            (typed, page.spelling)
            for document, row, page in zip(documents, rows, pages, strict=True)
            for typed in row.get(label) or [s.text for s in document.spans if s.label == label]
        ]
        old = known.get(label)
        field = old if old and old.most else Field(heading, kind_of(cells))
        examples = [_example(field, *each) for each in zip(documents, rows, pages, strict=True)]
        typed = sum(bool(row.get(label)) for row in rows)
        if field is not old and sum(bool(x.matches) for x in examples) < _PRINTED * typed:
            examples = [Example(example.page, [], False) for example in examples]
        matches = [places[0] for example in examples for places in example.matches]
        counts = [len(example.matches) for example in examples if example.matches]
        if field is old:
            field = replace(field, kind=field.kind.remembering(matches))
        elif matches:
            several = sum(count > 1 for count in counts) / len(counts)
            party = party_of(heading, matches) if field.kind.name == "text" else ""
            field = replace(field, kind=field.kind.fitted(matches), several=several, party=party)
        for places in (places for example in examples for places in example.matches):
            # Of an ambiguous place's readings, the sheet has said which is right.
            places[:] = [m._replace(mention=m.mention._replace(values=(m.value,))) for m in places]
        seen = Counter(field.seen) + Counter(m.value for m in matches if field.kind.is_open)
        optional = field.optional or any(each.complete and not each.matches for each in examples)
        most = max([field.most, *counts])
        yield replace(field, most=most, optional=optional, seen=dict(seen)), examples


def _example(field: Field, document: Document, row: Mapping[str, list[str]], page: Page) -> Example:
    if field.label in (corrected := document.meta.get(CORRECTED, {})):
        row = {field.label: cell_values(corrected[field.label])}
    if row:
        found = [field.kind.find(typed, page.spelling) for typed in row.get(field.label, ())]
        matches = {places[0].value: places for places in found if places}
        return Example(page, list(matches.values()), field.label in row and all(found))
    marked: dict[str, list[Match]] = {}
    for span in (span for span in document.spans if span.label == field.label):
        mention = field.kind.at(page.text, span.start, span.end)
        if value := mention.values[0]:
            match = Match(" ".join(span.text.split()), value, page.text, mention)
            marked.setdefault(value, []).append(match)
    is_whole = all(span.label != UNKNOWN for span in document.spans)
    blanks = [s for s in as_anchors(page.text, document.spans, ()) if s.label == OUTSIDE]
    return Example(page, list(marked.values()), is_whole or 0 < field.most <= len(marked), blanks)


def _relations(columns: Sequence[tuple[Field, list[Example]]]) -> Iterator[Relation]:
    rows: list[dict[str, str]] = [{} for _ in columns[0][1]]
    for field, examples in columns:
        for row, example in zip(rows, examples, strict=True):
            if len(example.matches) == 1:
                row[field.label] = example.matches[0][0].value
    kinds = {field.label: field.kind for field, _ in columns if field.several < 0.5}
    return counted(kinds, rows)
