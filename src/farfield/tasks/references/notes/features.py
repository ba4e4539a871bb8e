"""What the tagger sees of a note: its words, their clauses, and the cues on either side.

A document is one note.
"""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
import regex

from farfield.core.batch import Batch
from farfield.core.document import Tokens
from farfield.features.templates import window
from farfield.features.tokenisers import TOKENISERS
from farfield.features.views import Column, spread
from farfield.tasks.references.notes.vocabulary import form, kind
from farfield.tasks.references.registries import VIEWS

_TOKEN = regex.compile(
    r"""(?:https?://|www\.)[!#-'*-:=?-Z_a-z~]*[\w/]
    | \p{Han} | \p{Hiragana}+ | [\p{Katakana}ー]+
    | [[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]+ | \d+ | \S""",
    regex.VERBOSE | regex.V1,
)
_CAPITALISED = {"X", "XX", "XXXX", "Xx", "XxX"}
_WORDS = {*_CAPITALISED, "x", "xx", "caseless"}
_NUMBERS = {"d", "dd", "ddd"}
# The kinds that tell most about the clause they stand in, the most telling first.
_TELLING = (
    *("link", "ibid", "back", "editor", "month", "year", "signal", "prose", "locator", "legal"),
    *("volume", "edition", "publisher", "journal", "archive", "access", "idem"),
)
_CUES = {*_TELLING, ";", '"', "stop"} - {"journal", "archive"}


@TOKENISERS("note-pieces@1")
def note_pieces(text: str) -> Tokens:
    """Words, numbers, web addresses, ideographs and single signs, all in one sequence."""
    places = np.fromiter(chain.from_iterable(m.span() for m in _TOKEN.finditer(text)), np.int32)
    count = len(places) // 2
    offsets = np.array([0, count] if count else [0], np.int32)
    return Tokens(places[::2].copy(), places[1::2].copy(), offsets)


def _forms(batch: Batch) -> list[str]:
    return [form(batch.vocabulary[word]) for word in batch.types.tolist()]


def _kinds(batch: Batch) -> list[str]:
    """Each token's kind, with "stop" for a full stop that seems to end no abbreviation."""
    kinds = [kind(batch.vocabulary[word]) for word in batch.types.tolist()]
    forms, lengths = batch.memo(_forms), (batch.ends - batch.starts).tolist()
    for at in range(1, len(kinds)):
        before = kinds[at - 1]
        long = lengths[at - 1] > 4 or before in ("year", "ddd", "dd", ")", '"', "caseless")
        if forms[at] == "." and long and before not in ("back", "ibid"):
            kinds[at] = "stop"
    return kinds


def _clauses(batch: Batch) -> list[int]:
    """The token at which each run of words between signs begins, then T."""
    kinds, starts = batch.memo(_kinds), set(batch.offsets.tolist())
    signs = {",", ":", ";", ")", "(", '"', "stop", "?"}
    for at, (before, here) in enumerate(pairwise(kinds), 1):
        if here == "(" or (before in signs and before != "(" and here not in signs | {"."}):
            starts.add(at)
    return sorted(starts)


def _describe(kinds: Sequence[str], forms: Sequence[str]) -> str:
    words = [(each, shape) for each, shape in zip(kinds, forms, strict=True) if shape in _WORDS]
    content = [shape for each, shape in words if each not in ("function", "particle", "and")]
    capitals = sum(shape in _CAPITALISED for shape in content)
    if not content:
        case = "signs"
    elif capitals < len(content):
        case = "lower" if 3 * capitals < len(content) else "mixed"
    elif "function" in kinds or len(content) > 5:
        case = "Title"
    else:
        case = "initials" if "X" in content else "Word" if len(content) == 1 else "Words"
    return case + "".join(["+number"][: not _NUMBERS.isdisjoint(forms)])


def _by_clause(batch: Batch) -> dict[str, list[str]]:
    kinds, forms = batch.memo(_kinds), batch.memo(_forms)
    found: dict[str, list[str]] = {"case": [], "cue": [], "end": [], "length": []}
    for start, end in pairwise(batch.memo(_clauses)):
        present = set(kinds[start:end])
        found["case"].append(_describe(kinds[start:end], forms[start:end]))
        found["cue"].append(next((each for each in _TELLING if each in present), "none"))
        found["end"].append("word" if forms[end - 1] in _WORDS else kinds[end - 1])
        found["length"].append(str(min((end - start).bit_length(), 5)))
    return found


def _add_clause_view(aspect: str, name: str, step: int) -> None:
    def view(batch: Batch) -> Column:
        cuts, values = np.array(batch.memo(_clauses), np.int32), batch.memo(_by_clause)[aspect]
        notes = batch.offsets.searchsorted(cuts[:-1], "right").tolist()
        column = Column.of(
            values[at] if 0 <= at < len(notes) and notes[at] == note else "edge"
            for at, note in enumerate(notes, step)
        )
        return Column(spread(column.codes, cuts), column.values)

    VIEWS.add(f"note-{name}-{aspect}@1", view)


for _aspect in ("case", "cue", "end", "length"):
    for _name, _step in {"last": -1, "clause": 0, "next": 1, "second": 2}.items():
        _add_clause_view(_aspect, _name, _step)


def _nearest_cues(batch: Batch, step: int) -> list[tuple[str, int]]:
    """The nearest cue before (step 1) or after (step -1) each token, and how far off it is."""
    kinds = batch.memo(_kinds)
    found = [("edge", 0)] * len(kinds)
    for start, end in pairwise(batch.offsets.tolist()):
        cue, distance = "edge", 0
        for at in range(start, end)[::step]:
            distance += 1
            found[at] = cue, distance
            if kinds[at] in _CUES:
                cue, distance = kinds[at], 0
    return found


def _add_cue_view(name: str, step: int) -> None:
    def view(batch: Batch) -> Column:
        return Column.of(f"{cue} {min(far // 4, 2)}" for cue, far in _nearest_cues(batch, step))

    VIEWS.add(name, view)


_add_cue_view("note-cue-before@1", 1)
_add_cue_view("note-cue-after@1", -1)


@VIEWS("note-ahead@1")
def ahead(batch: Batch) -> Column:
    """What first follows the token in its citation, if it is in one: a year, a cue or prose."""
    kinds = batch.memo(_kinds)
    found = [""] * len(kinds)
    for start, end in pairwise(batch.offsets.tolist()):
        nearest, prose = "edge", 0
        for at in reversed(range(start, end)):
            found[at] = f"{nearest} {min(prose, 2)}"
            prose += kinds[at] == "prose"
            if kinds[at] in ("year", "back", "ibid", "signal", "locator", "link", ";"):
                nearest, prose = kinds[at], 0
    return Column.of(found)


@VIEWS("note-sentence@1")
def sentence(batch: Batch) -> Column:
    """How many words of prose, and whether a year, lie between the full stops or semicolons."""
    kinds = batch.memo(_kinds)
    ends = (at for at, each in enumerate(kinds, 1) if each in ("stop", ";"))
    cuts = sorted({*batch.offsets.tolist(), *ends})
    column = Column.of(
        f"{min(kinds[start:end].count('prose'), 3)} {'year' in kinds[start:end]}"
        for start, end in pairwise(cuts)
    )
    return Column(spread(column.codes, np.array(cuts, np.int32)), column.values)


@VIEWS("note-enclosure@1")
def enclosure(batch: Batch) -> Column:
    """Whether the token is in quotation marks, and whether in brackets."""
    forms, joined = batch.memo(_forms), batch.memo(_joined)
    found = []
    for start, end in pairwise(batch.offsets.tolist()):
        quoted = bracketed = False
        for at in range(start, end):
            touches = at + 1 < end and joined[at + 1]
            if forms[at] == '"':
                quoted = not quoted and (touches or not joined[at])
            elif forms[at] == "'" and not (joined[at] and touches and forms[at + 1] in _WORDS):
                quoted = not joined[at]
            bracketed = forms[at] == "(" or (bracketed and forms[at] != ")")
            found.append(f"{quoted:d}{bracketed:d}")
    return Column.of(found)


def _joined(batch: Batch) -> list[bool]:
    joined: list[bool] = (batch.starts == np.roll(batch.ends, 1)).tolist()
    return joined


@VIEWS("note-spaced@1")
def spaced(batch: Batch) -> Column:
    return Column(np.array(batch.memo(_joined), np.bool_), ["yes", "no"])


@VIEWS("note-italic@1")
def italic(batch: Batch) -> Column:
    """Upright type means less in a note that has no italics at all."""
    marks = np.zeros(len(batch.text), np.int32)
    for document, base in zip(batch.documents, batch.bases.tolist(), strict=False):
        if stretches := document.layout and document.layout.ranges("italic"):
            own = marks[base : base + len(document.text)]
            own[:] = 1
            for start, end in stretches:
                own[start:end] = 2
    return Column(marks[batch.starts], ["unknown", "upright", "italic"])


_KIND, _FORM = "note-kind@1", "note-form@1"

TEMPLATES = (
    "bias@1",
    *window("folded@1", range(-2, 3)),
    *window(_KIND, range(-4, 5)),
    "suffix3@1",
    f"{_FORM} & length@1",
    f"{_FORM}[-1] & length@1[-2] & {_FORM}[-2] & {_FORM}",
    f"note-spaced@1 & {_FORM} & note-spaced@1[1]",
    f"{_KIND}[-2] & {_KIND}[-1]",
    f"{_KIND}[-1] & {_KIND}",
    f"{_KIND} & {_KIND}[1]",
    f"{_KIND}[1] & {_KIND}[2]",
    f"{_KIND} & {_FORM}[1] & {_KIND}[2]",
    f"{_FORM}[-3] & {_FORM}[-2] & {_FORM}[-1]",
    f"{_FORM}[-1] & {_FORM} & {_FORM}[1]",
    f"{_FORM} & {_FORM}[1] & {_FORM}[2] & {_FORM}[3]",
    f"{_FORM}[1] & {_FORM}[2] & {_FORM}[3]",
    "note-italic@1[-1] & note-italic@1",
    f"note-italic@1 & {_FORM}",
    "note-italic@1 & note-italic@1[1] & note-italic@1[2]",
    f"note-enclosure@1 & {_FORM}",
    "note-enclosure@1[-1] & note-enclosure@1",
    "note-clause-case@1 & note-clause-length@1",
    "note-clause-case@1 & note-clause-cue@1",
    f"note-clause-cue@1 & {_FORM}",
    "note-clause-case@1 & note-clause-end@1 & note-last-end@1",
    "note-clause-case@1 & note-clause-end@1 & note-next-case@1",
    "note-clause-case@1 & note-next-cue@1",
    f"note-next-cue@1 & note-next-case@1 & {_FORM}",
    "note-next-cue@1 & note-second-cue@1",
    "note-last-case@1 & note-last-end@1 & note-clause-case@1",
    "note-last-cue@1 & note-clause-cue@1",
    "note-sentence@1 & note-clause-case@1",
    "note-sentence@1[-1] & note-sentence@1",
    "note-cue-before@1",
    "note-cue-after@1",
    f"note-cue-before@1 & {_FORM}",
    f"note-cue-after@1 & {_FORM}",
    f"note-ahead@1 & {_FORM}",
    "note-ahead@1 & note-clause-case@1",
)
