"""The set phrases of style manuals, which are rare in the training data and certain by shape."""

import re
from collections.abc import Iterator

from farfield.core.document import Span
from farfield.tasks.references.patterns import UNDATED, UPPER, YEAR

_NAMES = rf"{UPPER}[^();]{{2,120}}?"
# Each group is a span of its name. The tagger is shown the second string in the phrase's place, so
# that it reads the rest as usual; with None it sees the phrase itself.
_PHRASES = [
    (re.compile(pattern), stand_in)
    for pattern, stand_in in (
        (rf" \((?P<editor>(?P<translator>{_NAMES})), Eds?\. (?:&|and) Trans\.\)\.", "."),
        (
            rf" \((?:(?P<editor>{_NAMES}), Eds?\.; )?(?P<translator>{_NAMES}), Trans\.;? ?"
            r"(?:(?P<edition>\w+\.?) ed\.)?\)\.",
            ".",
        ),
        (rf"\(Original work published (?P<original>{YEAR})\)\.?", ""),
        (
            rf"(?<=[^\d\s][.,] )\((?P<note>(?=\w{{2}}(?! date))(?:{UNDATED}))\)\.(?= {UPPER})",
            "(2000).",
        ),
        (
            r"(?<= )\[(?P<tech>[^],]{0,40}(?:[Dd]issertation|[Tt]hesis)), "
            r"(?P<publisher>[^]]{3,150})\]",
            None,
        ),
        (r"(?<=[.,] )(?P<volumes>\d{1,2}) (?:vols|Bde)\.(?! ?\d)", None),
        (r"(?<=[\d)], )Article (?P<pages>e?\d+)\b", None),
        (rf"(?<=\d\. )(?P<note>Epub {YEAR}(?: [A-Z][a-z]{{2}}(?: \d\d?\b)?)?)", None),
        (r"(?<=[a-z][.?] )(?P<journal>\w*(?:[Aa]rX|Rx)iv)\.(?= https?:|$)", None),
    )
]


def phrases(text: str) -> Iterator[tuple[tuple[int, int], list[Span]]]:
    """The stretch that each phrase takes up, and the fields in it."""
    for pattern, _ in _PHRASES:
        if found := pattern.search(text):
            labels = (label for label, words in found.groupdict().items() if words)
            yield found.span(), [Span(*found.span(label), label) for label in labels]


def plain(text: str) -> str:
    """The reference as the tagger is to see it, with every other character in its place."""
    for pattern, stand_in in _PHRASES:
        if stand_in is not None and (found := pattern.search(text)):
            text = text[: found.start()] + stand_in.ljust(len(found[0])) + text[found.end() :]
    return text
