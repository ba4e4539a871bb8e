"""The parts of names, as labels inside the spans of authors, editors and translators.

A tagger of its own reads the names of a list, one span a line, so that the list's style applies.
Its labels also say which part of a name comes first: that lets the chain pair each family name
with its given names. Outside this module the labels are `author/family`, `author/given`,
`author/literal`, `author/suffix` and `author/others`, and the same for the other roles.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN
from farfield.tagger.tagger import How, Tagger
from farfield.tasks.references.cues import NAMES

Name = dict[str, str]

_SECOND = {"family": "given", "given": "family"}
_SIGNS = " ,.;:()[]/&、，．・"
# What may stand between the two parts of one name, after the family name or after the given.
_WITHIN = {
    "family": re.compile(r"[\s.,(，]*(?:(?:Jr|Sr|I+)\b[\s.,]*)?"),
    "given": re.compile(r"[\s.]*"),
}
_PARTICLES = frozenset(
    """af al av bin d' d’ da dal dalla das de degli dei del della delle dem den der des di do dos du
    e el het i ibn in la las le lo los of op te ten ter 't und van vanden vander vom von y zu zum
    zur""".split()  # noqa: SIM905
)
# Korean names are never inverted, so a comma parts two people.
_HANGUL = re.compile(r"[가-힣]+(?:(?: ?[,·・] ?| )[가-힣]+)*")
_INITIAL = re.compile(r"(?<![^\W\d_])(?:\w\w?|[A-Z]{3})\Z")


def _name_lists(document: Document) -> list[list[Span]]:
    """The name spans that open their references, and the others, whose style may differ."""
    groups: list[list[Span]] = [[], []]
    for span in document.spans:
        if span.label in NAMES:
            line = document.text[max(span.start - 12, 0) : span.start]
            groups[span.start > 11 and "\n" not in line].append(span)
    return [group for group in groups if group]


def _lines(spans: Sequence[Span]) -> tuple[str, list[int]]:
    """The spans' texts, one a line, and where each begins."""
    text = "\n".join(span.text for span in spans)
    return text, [0, *accumulate(len(span.text) + 1 for span in spans)]


def name_parts(document: Document, tagger: Tagger, *, local: bool = False) -> list[Span]:
    """The nested spans inside the names of a tagged list."""
    groups = _name_lists(document)
    texts = list(map(_lines, groups))
    found = []
    tagged = tagger.run([Document(text) for text, _ in texts], How(local, explained=False))
    for group, (text, starts), result in zip(groups, texts, tagged, strict=True):
        line, shift, role = 0, 0, ""
        for span in result.spans:
            while span.start >= starts[line]:
                line, shift, role = line + 1, group[line].start - starts[line], group[line].label
            part = span.label.removesuffix("-after")
            start, end = _bare(text, span, part)
            if start < end:
                label = f"{role}/{part}"
                found.append(
                    Span(start + shift, end + shift, label, text[start:end], span.confidence)
                )
    return found


def _bare(text: str, span: Span, part: str) -> tuple[int, int]:
    """A part without the signs around it, but with an initial's full stop."""
    start = span.end - len(span.text.lstrip(_SIGNS))
    end = span.start + len(span.text.rstrip(_SIGNS))
    after = text[end : end + 1]
    if after == ")":
        end += text.count("(", start, end) > text.count(")", start, end)
    elif after == "." and part != "family":
        end += part != "given" or bool(_INITIAL.search(text, max(start, end - 4), end))
    return start, end


def name_examples(document: Document) -> Iterator[Document]:
    """What the tagger of names learns from a list whose names have nested spans."""
    nested = sorted((s for s in document.spans if "/" in s.label), key=lambda span: span.start)
    places = [span.start for span in nested]
    for group in _name_lists(document):
        text, starts = _lines(group)
        spans = []
        for outer, first in zip(group, starts, strict=False):
            inside = nested[bisect_left(places, outer.start - 1) : bisect_left(places, outer.end)]
            if all(_part(span) == UNKNOWN for span in inside):
                spans.append(Span(first, first + len(outer.text), UNKNOWN))
                continue
            parts = []
            for span in inside:
                start, end = max(span.start, outer.start), min(span.end, outer.end)
                words = document.text[start:end]
                start, end = end - len(words.lstrip(_SIGNS)), start + len(words.rstrip(_SIGNS))
                if start < end:
                    shift = first - outer.start
                    parts.append(Span(start + shift, end + shift, span.label.partition("/")[2]))
            spans += _ordered(parts, text)
        if any(span.label != UNKNOWN for span in spans):
            yield Document(text, tuple(spans), document.id)


def _ordered(parts: list[Span], text: str) -> Iterator[Span]:
    """Each name's first part takes in the signs after it, and its second is labelled as second."""
    for person in _persons(parts, text):
        for number, (span, following) in enumerate(pairwise([*person, None])):
            if span is not None:
                label = span.label + "-after" * (number > 0 and span.label in _SECOND)
                end = following.start if following else span.end
                yield Span(span.start, span.start + len(text[span.start : end].rstrip()), label)


def _part(span: Span) -> str:
    return span.label.rpartition("/")[2]


def _persons(parts: Sequence[Span], text: str) -> list[list[Span]]:
    """The parts, grouped by the name that they belong to."""
    persons: list[list[Span]] = []
    wanted, end = None, 0
    for span in parts:
        part = span.label.rpartition("/")[2]
        if part == wanted and _WITHIN[_SECOND[part]].fullmatch(text, end, span.start):
            persons[-1].append(span)
            wanted = None
        elif part == "suffix" and persons:
            persons[-1].append(span)
        else:
            persons.append([span])
            wanted, end = _SECOND.get(part), span.end
    return persons


def csl_names(parts: Sequence[Span], text: str) -> list[Name]:
    """The names that the nested spans of one field spell. "et al." is no name."""
    names: list[Name] = []
    for person in _persons(parts, text):
        name = {}
        for span in person:
            name[span.label.rpartition("/")[2]] = text[span.start : span.end]
        if _HANGUL.fullmatch(printed := text[person[0].start : person[-1].end]):
            names += ({"literal": each} for each in re.split(r" ?[,·・] ?", printed))
        elif "literal" in name:
            names.append({"literal": name["literal"]})
        elif "family" in name:
            names.append(_with_particles(name))
        elif "given" in name:
            names.append({"family": name["given"]})
    return names


def _with_particles(name: Name) -> Name:
    """As in BibTeX, a particle is a word in lower case before the family name.

    After the given names it must be a known one, since "Xiao ming" is a given name.
    """
    family, given = name["family"].split(), name.get("given", "").split()
    if len(name) == 2 and len(family) == 1 and given and given[-1] not in _PARTICLES:
        return {"family": family[0], "given": " ".join(given)}
    before = next(at for at, w in enumerate(family) if not w.islower() or at == len(family) - 1)
    own = (at for at in range(len(given), 0, -1) if given[at - 1] not in _PARTICLES)
    after = next(own, len(given))
    parts = {
        "family": " ".join(family[before:]),
        "given": " ".join(given[:after]),
        "dropping-particle": " ".join(given[after:]),
        "non-dropping-particle": " ".join(family[:before]),
        "suffix": name.get("suffix", ""),
    }
    return {key: value for key, value in parts.items() if value}
