"""What the field model sees of the other entries of a section, which follow one pattern.

If the first job's head has two phrases, they are a title and an employer, whatever their words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from farfield.core.batch import Batch
from farfield.features.views import Column
from farfield.tasks.resume.layout import located
from farfield.tasks.resume.registries import VIEWS

# A phrase's cell and its place in that, and the kinds of field that it seems to hold.
_Phrase = tuple[tuple[str, str], str]
_NO_FIELDS = {",", "|", "(", ")", ":", ";", "at", "“", "”", "-", "/", "@", "D", "U", "K", "p", "Dp"}


def _sections(batch: Batch) -> Iterator[list[list[_Phrase | None]]]:
    """For each entry of each section, the phrase of each word that may be in a field."""
    cells, slots, phrases, cues = (
        [str(own.values[code]) for code in own.codes.tolist()]
        for own in (VIEWS[f"entry-{name}@1"](batch) for name in ("cell", "slot", "phrase", "cues"))
    )
    holdings = [phrase.partition(" ")[0] for phrase in phrases]
    words: list[_Phrase | None] = [
        None if held in _NO_FIELDS or "p" in cue else ((cell, slot), held)
        for cell, slot, held, cue in zip(cells, slots, holdings, cues, strict=True)
    ]
    entries = zip(batch.memo(located), pairwise(batch.bounds.tolist()), strict=True)
    for _, group in groupby(entries, lambda entry: id(entry[0][0])):
        section, reached = list[list[_Phrase | None]](), -1
        for (_, offsets), (low, high) in group:
            # The same résumé may be given twice in a row.
            if offsets and offsets[0] <= reached:
                yield section
                section = []
            section.append(words[low:high])
            reached = offsets[0] if offsets else reached
        yield section


def _patterns(batch: Batch) -> list[tuple[str, str, str]]:
    found = []
    for section in _sections(batch):
        heads = [list(dict.fromkeys(filter(None, entry))) for entry in section]
        at_place: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for place, held in (phrase for head in heads for phrase in head):
            at_place[place].update({"all", *(x for x in "RGSOP" if x in held)})
        for number, (entry, head) in enumerate(zip(section, heads, strict=True)):
            more = max(min(len(head) - len(heads[0]), 1), -1)
            begins_alike = [place for place, _ in head[:1]] == [place for place, _ in heads[0][:1]]
            like = f"{more} {begins_alike}" if number else "first"
            described = {None: ("none", like, "none")} | {
                phrase: (f"{min(at, 4)}/{min(len(head), 5)}", like, _others(phrase, at_place))
                for at, phrase in enumerate(head)
            }
            last = "none"
            for phrase in entry:
                order, *rest = described[phrase]
                last = order if phrase else last
                found.append((order if phrase else f"after {last}", rest[0], rest[1]))
    return found


def _others(phrase: _Phrase, at_place: dict[tuple[str, str], Counter[str]]) -> str:
    """The kinds of field that half of the other entries, or more, seem to have in this place."""
    place, held = phrase
    counts, others = at_place[place], at_place[place]["all"] - 1
    if not others:
        return "alone"
    return "".join(x for x in "RGSOP" if 2 * (counts[x] - (x in held)) >= others) or "words"


@VIEWS("entry-order@1")
def order(batch: Batch) -> Column:
    """Which of how many phrases of its entry's head the word is in, or follows."""
    return Column.of(own[0] for own in batch.memo(_patterns))


@VIEWS("entry-like-first@1")
def like_first(batch: Batch) -> Column:
    """Whether the entry has more or fewer phrases than the section's first, and begins alike."""
    return Column.of(own[1] for own in batch.memo(_patterns))


@VIEWS("entry-column@1")
def in_others(batch: Batch) -> Column:
    """What the other entries seem to have where the word's phrase stands."""
    return Column.of(own[2] for own in batch.memo(_patterns))
