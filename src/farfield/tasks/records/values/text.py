"""Text and identifiers, which are found by their letters and digits."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product
from typing import Self

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from farfield.core.registry import component
from farfield.tasks.records.values.kinds import (
    Kind,
    Match,
    Mention,
    Spelling,
    letters,
    spelt,
    words_of,
)

_CODE = re.compile(r"[^\W_]+(?:[-/._][^\W_]+)*")
_CLOSING = re.compile(r"[)\]”]?\.?")
# A word in capitals that has a vowel. One that has none, such as LLC, is an abbreviation,
# and so are some legal forms.
_CAPITALS = regex.compile(
    r"\b(?!(?:A[BGS]|S[AE]|SAS|SARL|UG|OHG)\.?(?: &|\Z))"
    r"(?=\p{Lu}*[^\P{Lu}B-DF-HJ-NP-TV-XZ])\p{Lu}+\b"
)
_CASES: Mapping[str, Callable[[str], str]] = {
    "printed": str,
    "title": lambda text: _CAPITALS.sub(lambda word: word[0].title(), text),
    "upper": str.upper,
    "lower": str.lower,
}
# A value of so many letters is also found with a slip or two, down to this similarity.
_LONG_ENOUGH, _SIMILAR = 8, 82
# If this share of cells mends a slip, a known text is recognised with one in so many letters.
_SLIPS, _LETTERS_A_SLIP = 0.005, 16
# A word is usual if so many of the sheet's texts have it. A long one is mended wherever it stands.
_USUAL, _LONG_WORD = 3, regex.compile(r"\p{L}{9,}")
# An account number is printed in up to so many groups.
_MOST_GROUPS = 8


@component("text-kind@1")
@dataclass(frozen=True)
class Text(Kind):
    """Any words. A value that the sheet has is written as it is `typed` there.

    Others get a `case`, a `joiner` between their lines and the sheet's own `words`, such as "Ltd."
    for "Limited", and lose the signs that are `dropped`. `slips` says that the documents have
    misprints, as scans do, which the sheet does not repeat.
    """

    name = "text"
    is_open = True
    typed: Mapping[str, str] = field(default_factory=dict)
    words: Mapping[str, str] = field(default_factory=dict)
    case: str = "printed"
    joiner: str = " "
    dropped: str = ""
    slips: bool = False

    def values(self, typed: str) -> tuple[str, ...]:
        return tuple(filter(None, [spelt(typed)]))

    def at(self, text: str, start: int, end: int) -> Mention:
        return Mention(start, end, (spelt(text[start:end]),))

    def find(self, typed: str, document: Spelling) -> list[Match]:
        value = spelt(typed)
        found = list(document.places(value)) or document.places(self._otherwise(value, document))
        return [Match(typed, mention.values[0], document.text, mention) for mention in found]

    def _otherwise(self, value: str, document: Spelling) -> str:
        """The letters of the words that are most like a value, if they are like enough."""
        found = fuzz.partial_ratio_alignment(value, document.letters, score_cutoff=_SIMILAR - 10)
        if found is None or len(value) < _LONG_ENOUGH:
            return ""
        if found.score == 100 and found.dest_start in document.starts:
            # Its last word was cut short, as "Inc." is for "Incorporated".
            end = min(x for x in document.ends if x >= found.dest_end)
            return document.letters[found.dest_start : end]
        starts = [
            x for x in range(found.dest_start - 9, found.dest_start + 9) if x in document.starts
        ]
        ends = [x for x in range(found.dest_end - 9, found.dest_end + 12) if x in document.ends]
        options = (document.letters[start:end] for start, end in product(starts, ends))
        best = max(options, key=lambda option: fuzz.ratio(value, option), default="")
        return best if fuzz.ratio(value, best) >= _SIMILAR else ""

    def fitted(self, matches: Sequence[Match]) -> Self:
        own = replace(self, typed={}, words=_rewritten(matches))
        forms = product(_CASES, (" ", ", "), ("", ",", " ", " -."))
        own = own.best(
            (replace(own, case=a, joiner=b, dropped=c) for a, b, c in forms), matches[:200]
        )
        slips = sum(_is_slip(match.value, spelt(match.typed)) for match in matches)
        return replace(own, slips=slips > max(1, _SLIPS * len(matches))).remembering(matches)

    def recognised(self, mention: Mention) -> Mention:
        value = mention.values[0]
        if not self.slips or value in self.typed:
            return mention
        most = len(value) // _LETTERS_A_SLIP
        near = process.extract(value, [*self.typed], scorer=Levenshtein.distance, score_cutoff=most)
        known = next((each for each, *_ in near if _is_slip(value, each)), value)
        return mention._replace(values=(known,))

    def remembering(self, matches: Sequence[Match]) -> Self:
        # Of the ways in which the same print was typed, the commonest in the whole column wins.
        counts = Counter(spelt(match.typed) for match in matches)
        spellings = Counter(match.typed for match in matches)

        def rank(match: Match) -> tuple[int, bool, int]:
            typed = spelt(match.typed)
            return counts[typed], typed == match.value, spellings[match.typed]

        own = {match.value: match.typed for match in sorted(matches, key=rank)}
        return replace(self, typed={**self.typed, **own})

    def written(self, value: str, text: str, mention: Mention) -> str:
        printed = unicodedata.normalize("NFC", text[mention.start : mention.end])
        if value in self.typed and not self._is_mistyped(printed, self.typed[value]):
            return self.typed[value]
        printed = _LONG_WORD.sub(self._mended, printed) if self.slips else printed
        closing = _CLOSING.match(text, mention.end)[0]  # type: ignore[index]
        if re.search(r"[(\[“][^)\]”]*\Z", printed):
            printed += closing[:1]
        # The full stop of an abbreviation is part of a name.
        if closing == "." and re.search(r"[\s.][^\W\d]{1,4}\Z", printed):
            printed += "."
        printed = re.sub(r"(?<=\w-)\n", "", printed)
        lines = [" ".join(line.split()) for line in printed.split("\n") if line.strip()]
        joined = _CASES.get(self.case, str)(self.joiner.join(lines).replace(",,", ","))
        words = (self.words.get(_word(word), word) for word in joined.split())
        return " ".join(words).translate(dict.fromkeys(map(ord, self.dropped)))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(word for text in {*self.typed.values()} for word in {*words_of(text)})

    def _is_mistyped(self, printed: str, typed: str) -> bool:
        """Whether the slip is the sheet's, which has a word of its own for a usual one."""
        own, other = {*words_of(printed)}, {*words_of(typed)}
        return (
            _is_slip(spelt(printed), spelt(typed))
            and min((self._counts[word] for word in own - other), default=0) >= _USUAL
            and any(self._counts[word] == 1 for word in other - own)
        )

    def _mended(self, found: regex.Match[str]) -> str:
        """A new word that is a usual one but for a letter inside it, as that one."""
        word = letters(found[0])
        usual = (x for x, count in self._counts.items() if count >= _USUAL and x[-2:] == word[-2:])
        near = process.extractOne(word, [*usual], scorer=Levenshtein.distance, score_cutoff=1)
        if self._counts[word] or not near or near[0][0] != word[0] or not found[0].isascii():
            return found[0]
        return str(near[0].upper() if found[0].isupper() else found[0][0] + near[0][1:])


@component("identifier-kind@1")
@dataclass(frozen=True)
class Identifier(Text):
    """A code with digits in it. It is never matched by likeness: one digit makes it another."""

    name = "identifier"

    def mentions(self, text: str) -> list[Mention]:
        codes, places = list(_CODE.finditer(text)), set()
        for number, code in enumerate(codes):
            run = [code]
            for other in codes[number + 1 : number + _MOST_GROUPS]:
                gap = text[run[-1].end() : other.start()]
                # Only an account number's groups of four go on in the next line.
                wraps = gap == "\n" and len(run[-1][0]) == 4 >= len(other[0]) and other[0].isdigit()
                if not (wraps or gap in (" ", " / ", " - ", "-\n")) or other[0].islower():
                    break
                run.append(other)
            ends = [each.end() for each in run if re.search(r"\d", each[0])]
            starts = [code.start()] if len(code[0]) < 5 or code.end() in ends else []
            places |= set(product(starts, ends[:1] + ends[-1:]))
            # "No.1234" has lost the space after its caption.
            if code.end() in ends and (glued := re.match(r"[^\W\d]+\.", code[0])):
                places.add((code.start() + glued.end(), code.end()))
        return [self.at(text, *place) for place in sorted(places)]

    def values(self, typed: str) -> tuple[str, ...]:
        is_code = 8 * sum(map(str.isdigit, typed)) >= len(typed) and not re.search(r"[,\n]", typed)
        return super().values(typed) if is_code else ()

    def _otherwise(self, value: str, document: Spelling) -> str:
        """A spreadsheet drops the zeros that a number begins with."""
        padded = ("0" * count + value for count in range(1, 10))
        return next((each for each in padded if any(document.places(each))), "")

    def remembering(self, matches: Sequence[Match]) -> Self:
        return self


def _is_slip(printed: str, typed: str) -> bool:
    """Whether a few letters differ. One digit for another, or any more, makes another address."""
    edits = Levenshtein.editops(printed, typed)
    for change, at, other in ((x.tag, x.src_pos, x.dest_pos) for x in edits):
        pair = printed[at : at + (change != "insert")] + typed[other : other + (change != "delete")]
        if pair.isdigit() or (
            change != "replace" and at in (0, len(printed) - (change == "delete"))
        ):
            return False
    return 0 < len(edits) <= len(printed) // _LETTERS_A_SLIP


def _word(word: str) -> str:
    return letters(word) or word


def _rewritten(matches: Sequence[Match]) -> dict[str, str]:
    """The printed words that were typed as another word more than once, and more often than not."""
    seen: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for match in {match.typed: match for match in matches}.values():
        printed, typed = list(map(_word, match.printed.split())), match.typed.split()
        for change, a, b, c, d in SequenceMatcher(
            None, printed, [*map(_word, typed)]
        ).get_opcodes():
            if change == "equal" or b - a == d - c == 1:
                for word, other in zip(printed[a:b], typed[c:d], strict=True):
                    seen[word][None if change == "equal" else other] += 1
    usual = {word: counts.most_common(1)[0] for word, counts in seen.items()}
    return {word: other for word, (other, count) in usual.items() if other and count > 1}
