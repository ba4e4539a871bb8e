"""Which column of a CoNLL file holds what, judged from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

# A question mark says that nobody has labelled the word.
TAG = re.compile(r"O|\?|[BIESLU]-\S.*")
DOCUMENT_MARK = re.compile(r"\ufeff?\s*(?:(?i:-+docstart-*)|DOCSTART-*)(?:\s|$)")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:[ _]id)?\s*(?:=\s*(.*\S))?")
# CoNLL-U lists contractions ("3-4") and implied words ("5.1") beside the words themselves.
NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_METADATA = re.compile(r"#\s*(?:newpar\b|[\w.:-]+(?: \w+)?\s+=(?:\s|$))|# [\w.:-]+=")
_TAG_AMONG_FEATURES = re.compile(r"(?:^|\|)(?:NER?|ner|name)=([^|]+)")
_BLANKS = re.compile(r"[ \t]+")


@dataclass(frozen=True)
class Columns:
    """`tag` is None where there is none. `marked`: most tags are O or like B-x.

    `prefixed`: some are like B-x. `numbered`: the first column counts each sentence's words.
    """

    tabs: bool
    count: int
    word: int
    tag: int | None
    marked: bool
    prefixed: bool
    numbered: bool

    def split(self, line: str) -> list[str]:
        """The cells of a stripped line, by whichever separator gives the right number."""
        separator, other = ("\t", " ") if self.tabs else (" ", "\t")
        cells = line.split(separator)
        if len(cells) == self.count and other not in line and "" not in cells:
            return cells
        for split in _SPLITS[not self.tabs :]:
            if len(cells := split(line)) == self.count:
                return cells
        return _SPLITS[not self.tabs](line)

    def is_comment(self, line: str) -> bool:
        """Whether a line that starts with # is a comment, since # can also be a word."""
        if self.numbered or _METADATA.match(line):
            return True
        cells = self.split(line)
        if len(cells) != self.count:
            return not (self.marked and len(cells) > 1 and TAG.fullmatch(cells[-1]))
        return self.marked and self.tag is not None and not TAG.fullmatch(cells[self.tag])

    def tags(self, cells: Iterable[str]) -> list[str]:
        """The tags in these cells of the tag column."""
        if self.numbered and not self.marked and self.count == 10:
            return [found[1] if (found := _TAG_AMONG_FEATURES.search(c)) else "O" for c in cells]
        return ["O" if cell == "_" else cell for cell in cells]


def _at_tabs(line: str) -> list[str]:
    return [cell.strip(" ") for cell in line.split("\t") if cell.strip(" ")]


# A no-break space is part of a word, unless the line is short of columns without it.
_SPLITS: tuple[Callable[[str], list[str]], ...] = (_at_tabs, _BLANKS.split, str.split)


def word_lines(text: str) -> list[str]:
    """Some of the first lines that are surely neither comments nor marks."""
    lines = [line.strip(" \t") for line in text.splitlines()[:3000] if line.strip()]
    lines = [line for line in lines if not DOCUMENT_MARK.match(line)]
    plain = [line for line in lines if line[0] != "#"]
    return plain or [x for x in lines if not (_METADATA.match(x) or NEW_DOCUMENT.match(x))]


def mostly_tags(cells: list[str]) -> bool:
    return 2 * sum(TAG.fullmatch(cell) is not None for cell in cells) > len(cells)


def columns_of(lines: list[str]) -> Columns:
    """The layout that most of these lines have."""
    tabs = 2 * sum("\t" in line for line in lines) > len(lines)
    spaces = 2 * sum(" " in line for line in lines) > len(lines)
    split = _SPLITS[0 if tabs else 1 if spaces else 2]
    rows = [split(line) for line in lines]
    counts = Counter(map(len, rows))
    count = counts.most_common(1)[0][0] if rows else 1
    table = [list(column) for column in zip(*(r for r in rows if len(r) == count), strict=True)]
    numbered = count > 1 and _counts_words(table[0])
    word = int(numbered)
    marked = [c for c, column in enumerate(table) if mostly_tags(column)]
    tag = count - 1 if count - 1 > word else None
    if marked and marked[-1] > word and (numbered or set(table[-1]) != {"_"}):
        tag = marked[-1]
    elif count == 2 and marked == [0] and len(table[0]) > 2:
        word, tag = 1, 0
    prefixed = tag is not None and any(cell[:2] in ("B-", "I-") for cell in table[tag])
    return Columns(tabs, count, word, tag, tag in marked, prefixed, numbered)


def _counts_words(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if not NOT_A_WORD.fullmatch(cell)]
    if len(numbers) < 2 or not all(n.isdecimal() and len(n) < 10 for n in numbers):
        return False
    values = list(map(int, numbers))
    steps = list(zip([values[0] - 1, *values], values, strict=False))
    return values[0] <= 1 and all(after <= 1 or after == before + 1 for before, after in steps)
