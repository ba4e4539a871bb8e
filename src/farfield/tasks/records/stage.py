"""The stage that fills a record."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.constraints.base import Constraint
from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE
from farfield.core.registry import component
from farfield.errors import FarfieldError, unknown
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import says_nothing
from farfield.pipeline.cells import RECORD, Cell, cell_of, value_of
from farfield.pipeline.stage import Trainer
from farfield.pipeline.tagging import Tagging
from farfield.tagger.correcting.spans import in_order
from farfield.tagger.evaluating import Evaluation
from farfield.tasks.records.evaluating import by_values
from farfield.tasks.records.features import Page
from farfield.tasks.records.field import Field, Value
from farfield.tasks.records.places import Places, shares
from farfield.tasks.records.proposing import candidates
from farfield.tasks.records.relations import Relation, broken_sums, support
from farfield.tasks.records.span_chances import SpanChances
from farfield.tasks.records.styles import LEVELS, Hints, Style, Styles, as_in_style, forms_in
from farfield.tasks.records.training import Learnt, learn
from farfield.tasks.records.values.kinds import CERTAIN, Mention

# The tagger's log-probability of a span counts for so much beside the field's own score, down to
# a floor: a low one for text, whose ends it knows best, and a high one for kinds with a syntax.
_SHARE_OF_TAGGER, _FLOOR_OF_TEXT, _FLOOR = 0.25, -12.0, -4.0
# From fewer names than this it learns little of where a new firm's name ends.
_MANY_FIRMS = 40
# Alone, the tagger gives no value that is less likely than this.
_LEAST_ALONE = -4.0
# What is added to the score of "none", by how surely the fields that are never empty are found.
# With few found, the document is of another sort. With most, a low score is only an unusual layout.
_FOUND, _ADDED_TO_NONE = (0.2, 0.55), (2.0, -2.5)
_NO_RULES = "a model for records learns how many values each field has, and takes no rules."


class _Ranking(NamedTuple):
    """A field's places in one document, their scores, and those of "no more"."""

    places: Places
    scores: Floats
    stops: Floats


@component("record-filling@1")
@dataclass(frozen=True, eq=False, repr=False)
class Filling(Tagging):
    """Gives each field its values: as spans, and as cells in the document's `meta["record"]`.

    The tagger is the local model, and proposes spans. Each field then chooses among those and the
    places that have the syntax of its kind, by what the whole document shows.
    """

    learns_values: ClassVar[bool] = True

    fields: tuple[Field, ...] = ()
    styles: tuple[Style, ...] = ()
    relations: tuple[Relation, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(field.label for field in self.fields)

    @property
    def uses_decoder(self) -> bool:
        return False

    @cached_property
    def _index(self) -> Styles:
        return Styles(self.styles)

    @cached_property
    def _typed(self) -> set[str]:
        return {value for field in self.fields for value in field.seen}

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        return [self._filled(*pair, how.local) for pair in zip(documents, anchors, strict=True)]

    def _filled(self, document: Document, anchors: Sequence[Span], local: bool) -> Document:
        page, tagged, text = Page(document), SpanChances(self.model, document), document.text
        hints, labels = self._index.hints(Style.of(text)), self.labels
        given: dict[str, list[Mention]] = {label: [] for label in labels}
        for span in (span for span in anchors if not says_nothing(span)):
            if span.label not in given:
                raise unknown("field", span.label, labels)
            kind = self.fields[labels.index(span.label)].kind
            given[span.label].append(kind.at(text, span.start, span.end))
        rankings = {
            field.label: self._ranking(field, page, tagged, hints.get(field.label, {}), local)
            for field in self.fields
        }
        if not local:
            rankings = self._settled(self._judged(rankings, hints), given)
        cells, spans, chosen = {}, list[Span](), {}
        blanks = [span for span in anchors if span.label == OUTSIDE]
        for field in self.fields:
            places, scores, stops = rankings[field.label]
            values, complete = field.chosen(places, scores, stops, given[field.label])
            # To blank a value's place empties its cell. The next best would only be a guess.
            gone = Places([value.mention for value in values]).touching(blanks)
            values = [value for value, is_gone in zip(values, gone, strict=True) if not is_gone]
            values.sort(key=lambda value: places.numbers.get(value.mention.values[0], -1))
            chosen[field.label] = values, complete
        single = {x: own[0].mention.values[0] for x, (own, _) in chosen.items() if len(own) == 1}
        notes = broken_sums(self.relations, {x: value for x, value in single.items() if value})
        for field in self.fields:
            field = replace(field, kind=field.kind.in_forms(forms_in(hints.get(field.label, {}))))
            note = "" if given[field.label] else notes.get(field.label, "")
            cells[field.heading], own = _cell(field, document, *chosen[field.label], note)
            spans += own
        return replace(document, spans=in_order(spans), meta={**document.meta, RECORD: cells})

    def _ranking(
        self, field: Field, page: Page, tagged: SpanChances, hints: Hints, local: bool
    ) -> _Ranking:
        mentions = candidates(replace(field, seen={}) if local else field, page, tagged)
        logs = tagged.logs(field.label, [mention[:2] for mention in mentions])
        if local:
            return _Ranking(Places(mentions), logs, np.full(field.most + 1, _LEAST_ALONE))
        mentions = [as_in_style(field.kind.recognised(mention), hints) for mention in mentions]
        _, rows, stops = field.features(page, mentions, hints, self._typed, self._index.is_usual)
        own, stop = field.scores(rows), field.scores(stops)
        if not mentions:
            return _Ranking(Places(mentions), own, stop)
        # The tagger says which place is likelier. Whether there is any is for the field to say.
        is_unlearnt = field.party and len(field.seen) < _MANY_FIRMS
        floor = _FLOOR_OF_TEXT if field.kind.name == "text" and not is_unlearnt else _FLOOR
        scores = own + _SHARE_OF_TAGGER * np.maximum(logs - logs.max(), floor)
        scores += np.logaddexp.reduce(own) - np.logaddexp.reduce(scores)
        return _Ranking(Places(mentions), scores, stop)

    def _judged(
        self, rankings: Mapping[str, _Ranking], hints: Mapping[str, Hints]
    ) -> dict[str, _Ranking]:
        """The rankings, with "none" likelier if the document seems to be of another sort."""
        always = [
            rankings[field.label] for field in self.fields if field.most and not field.optional
        ]
        found = [1 - shares(each.scores, each.stops[0])[1] for each in always]
        added = np.interp(np.mean(found), _FOUND, _ADDED_TO_NONE) if found else 0.0
        judged = dict(rankings)
        for field in self.fields:
            # In a known style the layout is not unusual, so a low score means an empty cell.
            is_known = field.optional and LEVELS[-1] in hints.get(field.label, {})
            stops = rankings[field.label].stops.copy()
            stops[0] += max(added, 0.0) if is_known else added
            judged[field.label] = rankings[field.label]._replace(stops=stops)
        return judged

    def _settled(
        self, rankings: Mapping[str, _Ranking], given: Mapping[str, Sequence[Mention]]
    ) -> dict[str, _Ranking]:
        """The rankings, with each value's score lowered if it goes against the other fields'."""
        chances = {}
        for label, (places, scores, stops) in rankings.items():
            sums = np.bincount(places.values, shares(scores, stops[0])[0]).tolist()
            chances[label] = dict(zip(places.numbers, sums, strict=True))
        sure = {label: {own[-1].values[0]: 1.0} for label, own in given.items() if own}
        kinds = {field.label: field.kind for field in self.fields}
        factors = support(self.relations, kinds, chances | sure)
        found = {}
        for label, ranking in rankings.items():
            logs = np.log([factors[label].get(value, 1.0) for value in ranking.places.numbers])
            found[label] = ranking._replace(scores=ranking.scores + logs[ranking.places.values])
        return found

    def trained(
        self, analyses: Sequence[Analysis], golds: Sequence[Known], trainer: Trainer
    ) -> "Filling":
        documents = [replace(a.source, spans=g.spans) for a, g in zip(analyses, golds, strict=True)]
        start = Learnt(self.start, self.fields, self.styles, self.relations)
        learnt = replace(self, **learn(start, documents, trainer, trainer.is_trial)._asdict())
        if learnt.model.constraints or learnt.model.second_stage:
            raise FarfieldError(_NO_RULES)
        return learnt

    def untrained(self) -> "Filling":
        return replace(self, fields=(), styles=(), relations=())

    def scored_by_values(self, evaluation: Evaluation) -> Evaluation:
        return by_values(evaluation, {field.heading: field.kind for field in self.fields})

    def with_constraints(self, constraints: Iterable[Constraint]) -> "Filling":
        raise FarfieldError(_NO_RULES)

    def described(self, top: int) -> Iterable[str]:
        yield f"task: records, with the styles of {len(self.styles):,} documents"
        for field in self.fields:
            yield f"\n{field.heading}: {field.kind.name}, at most {field.most} in a row"
            strongest = sorted(field.weights.items(), key=lambda pair: -pair[1])[:top]
            yield from (f"{weight:>9.2f}  {feature}" for feature, weight in strongest)


def _cell(
    field: Field, document: Document, values: Sequence[Value], complete: float, note: str
) -> tuple[Cell, list[Span]]:
    found, spans, text = [], [], document.text
    notes = [note] if note else []
    for mention, chance in values:
        printed = " ".join(text[mention.start : mention.end].split())
        readings = [field.kind.written(x, text, mention) if x else printed for x in mention.values]
        if mention.certainty < CERTAIN and len(set(readings)) > 1:
            notes.append(f"{printed} is ambiguous: it may be {readings[1]}.")
            chance *= mention.certainty
        spans.append(Span(*mention[:2], field.label, text[mention.start : mention.end], chance))
        found.append(value_of(document, spans[-1], readings[0]))
    return cell_of(field.label, found, complete, " ".join(notes)), spans
