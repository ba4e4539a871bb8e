"""Constraints on fields and on the parts of names, for wording that leaves little doubt.

The local models weigh a cue against all else, so a rare form around it can outvote it, and a list's
style then repeats the mistake.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Floats, Ints
from farfield.constraints.base import Constraint, Form, Violation, context_of
from farfield.core.batch import Batch
from farfield.core.document import Span
from farfield.core.lattice import Lattice, best_path, tags_of
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.tasks.references.patterns import YEAR

# For each token. It outweighs a list's style, but a person's correction still overrules it.
_PENALTY = 12.0
_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ŽА-Я]"
_WORD = r"[^\W\d_]"

_NAME = rf"(?:{_CAPITAL}(?:\.|[\w'’-]{{1,30}}) ){{1,2}}{_CAPITAL}[\w'’-]{{1,30}}"
# Without an "and", what follows a comma may as well be a place or a publisher.
_NAMES = rf"{_NAME}(?:, {_NAME}){{0,8}},? (?:and|et|und|e|&) {_NAME}"
_EDITED_BY = re.compile(
    r"[.,] ((?:[Ss]ous la dir(?:\.|ection) d(?:e |['’])|[Ee]dited by "
    rf"|[Hh](?:rsg\.|g\.|erausgegeben) von |[Aa] cura di )(?:{_NAMES}|{_CAPITAL}))"
)
_EDITORS_IN_BRACKETS = re.compile(rf"\(eds?\.? {_CAPITAL}")
# A thesis is written "sous la direction de" its supervisor.
_THESIS = re.compile(r"\b(?:th[èe]se|mémoire|doctorat|master|habilitation)\b", re.I)
_NEAR = 300  # characters
_KEY = re.compile(
    rf"^(?P<name>{_WORD}{{2,30}})(?: et al\.| (?:and|&) {_WORD}{{2,30}})? [(\[]{YEAR}[a-z]?[)\]] "
    rf"(?P<author>(?:{_CAPITAL}[\w-]{{0,20}}\.? ){{1,3}}(?P=name))(?:[.,]| and) ",
    re.M,
)

_INITIALS = re.compile(rf"(?:{_WORD}\.[ -]?)+|{_CAPITAL}{{1,3}}")
_WORD_LAST = re.compile(rf"(?:\w\. ?)+ ({_WORD}{{3,}})")
_WORD_FIRST = re.compile(rf"({_WORD}{{3,}}) {_CAPITAL}{{1,3}}")
_THREE_PARTS = re.compile(rf" {_WORD}{{3,30}} {_CAPITAL}")
_FEWEST_OTHERS = 4  # names with only initials, to show that a whole list has no others
_PREFIX = re.compile(r"(?:Ste?\.?|Sainte?|San|Sant[ao]|Mac|Abu|Van|Von|Del|Della)")
# In South Asia these follow a person's own name, and the two are cited together.
_ENDINGS = frozenset(("Devi", "Kumari", "Bai", "Rao", "Reddy", "Babu", "Murthy", "Prasad"))


class Demand(NamedTuple):
    """The tokens between two offsets of a batch's text should have a label, or should lack it."""

    start: int
    end: int
    label: str
    reason: str
    exclude: bool = False


class Wording(Constraint):
    """Penalises each token that does not meet a demand."""

    form = Form.UNARY
    compiled = True

    def demands(self, lattice: Lattice, batch: Batch) -> Iterator[Demand]:
        raise NotImplementedError

    def potentials(self, lattice: Lattice, batch: Batch | None) -> Floats:
        if batch is None:
            raise FarfieldError(f"{self.name} reads the words, so decode needs document=.")
        logs, tags = np.zeros(lattice.scores.shape), tags_of(lattice)
        for demand in self.demands(lattice, batch):
            first = batch.ends.searchsorted(demand.start, "right")
            end = batch.starts.searchsorted(demand.end)
            logs[first:end, tags.mask(demand.label) == demand.exclude] = -_PENALTY
        return logs

    def explain(
        self, batch: Batch, lattice: Lattice, path: Ints, firsts: Ints, ends: Ints
    ) -> list[Violation] | None:
        if not (demands := list(self.demands(lattice, batch))):
            return None
        starts = np.array([demand.start for demand in demands])
        middles = (batch.starts[firsts] + batch.ends[ends - 1]) // 2
        return [Violation(demands[np.abs(starts - at).argmin()].reason) for at in middles]


@component("name-cues@1")
@dataclass(frozen=True)
class NameCues(Wording):
    """Editors follow "edited by" and the like, and an author follows a key that has that name."""

    def demands(self, lattice: Lattice, batch: Batch) -> Iterator[Demand]:
        text, announced = batch.text, "these words announce editors"
        for cue in _EDITED_BY.finditer(text):
            before = text[max(cue.start() - _NEAR, 0) : cue.start()].rpartition("\n")[2]
            after = text[cue.end() : cue.end() + _NEAR].partition("\n")[0]
            if not _THESIS.search(f"{before} {after}"):
                yield Demand(*cue.span(1), "editor", announced)
        for cue in _EDITORS_IN_BRACKETS.finditer(text):
            yield Demand(*cue.span(), "editor", announced)
            if cue.start() > 1 and text[cue.start() - 1] == " ":
                yield Demand(cue.start() - 2, cue.start(), "editor", announced, exclude=True)
        for key in _KEY.finditer(text):
            yield Demand(*key.span("author"), "author", "the key before it has the same name")


@component("double-family-names@1")
@dataclass(frozen=True)
class DoubleFamilyNames(Wording):
    """A word between the initials and a family name may belong to the family name.

    It does where the other names of its line or its list have only initials, and in the likes of
    "St John P" and "P. Uma Devi".
    """

    def demands(self, lattice: Lattice, batch: Batch) -> Iterator[Demand]:
        path = None
        for number, document in enumerate(batch.documents):
            if _THREE_PARTS.search(document.text):
                path = best_path(lattice) if path is None else path
                own = path[batch.bounds[number] : batch.bounds[number + 1]]
                spans, base = context_of(lattice, batch, number).spans(own), batch.bases[number]
                for demand in _double_names(spans, document.text):
                    yield demand._replace(start=base + demand.start, end=base + demand.end)


def _double_names(spans: list[Span], text: str) -> Iterator[Demand]:
    lines: dict[int, list[int]] = {}
    line = 0
    for at, span in enumerate(spans):
        line += text.count("\n", spans[at - 1].start if at else 0, span.start)
        if span.label.startswith("given"):
            lines.setdefault(line, []).append(at)
    givens = [at for own in lines.values() for at in own]
    spelt = {at for at in givens if not _INITIALS.fullmatch(_given(spans[at]))}
    abbreviated = 2 * len(spelt) <= len(givens)
    alone_in_list = len(spelt) == 1 and len(givens) > _FEWEST_OTHERS
    for own in lines.values():
        odd = sorted(spelt.intersection(own))
        alone = alone_in_list or (abbreviated and len(odd) == 1 < len(own))
        for at in odd:
            yield from _joined(spans, at, alone)


def _given(span: Span) -> str:
    return span.text.rstrip(",; ")


def _joined(spans: list[Span], at: int, alone: bool) -> Iterator[Demand]:
    """The family name with the nearest word of the given names at `at`, if that belongs to it."""
    given, text = spans[at], _given(spans[at])
    reason = "the other names have only initials" if alone else "these two words are one name"
    if given.label == "given" and at + 1 < len(spans) and (word := _WORD_LAST.fullmatch(text)):
        family = spans[at + 1]
        if family.label == "family-after" and (alone or family.text in _ENDINGS):
            yield Demand(given.start + word.start(1), family.end, family.label, reason)
    elif given.label == "given-after" and at and (word := _WORD_FIRST.fullmatch(text)):
        family = spans[at - 1]
        if "," not in family.text and (alone or _PREFIX.fullmatch(family.text)):
            yield Demand(family.start, given.start + word.end(1), family.label, reason)
