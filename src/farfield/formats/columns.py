"""Which column of a CoNLL file holds what, judged from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from farfield.core.labels import read_tags
from farfield.formats.tags import TAG, is_tag

DOCUMENT_MARK = re.compile(r"\ufeff?\s*(?:(?i:-+docstart-*)|DOCSTART-*)(?:\s|$)")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:[ _]id)?\s*(?:=\s*(.*\S))?")
# CoNLL-U lists contractions ("3-4") and implied words ("5.1") beside the words themselves.
NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_METADATA = re.compile(r"#\s*(?:newpar\b|[\w.:-]+(?: \w+)?\s+=(?:\s|$))|# [\w.:-]+=")
_TAG_AMONG_FEATURES = re.compile(r"(?:^|\|)(?:NER?|ner|name)=([^|]+)")
# NameTag numbers each span, and lists the outermost first: ORG_1-LOC_2.
_NUMBERED_SPAN = re.compile(r"(.+?)_\d+(?=-|$)")
_BLANKS = re.compile(r"[ \t]+")
# The syntactic chunks of CoNLL-2000 and of CoNLL-2003, English and German.
_CHUNKS = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP NC VC PC".split())  # noqa: SIM905


@dataclass(frozen=True)
class Columns:
    """The layout of a file. Columns are counted from 0.

    Args:
        tabs: Whether tabs separate the columns.
        count: How many every line has. Tags of nested spans may follow them.
        word: The column of the words.
        tag: The column of the tags, if there is one.
        marked: Whether most of its tags are O or like B-x.
        prefixed: Whether some are like B-x.
        numbered: Whether the first column counts each sentence's words.
        rivals: The other columns that could be the tags.
        spaced: Whether labels hold spaces, though spaces separate the columns.
    """

    tabs: bool
    count: int
    word: int
    tag: int | None
    marked: bool
    prefixed: bool
    numbered: bool
    rivals: tuple[int, ...] = ()
    spaced: bool = False

    def split(self, line: str) -> list[str]:
        """The cells of a stripped line, by whichever separator gives the right number."""
        separator, other = ("\t", " ") if self.tabs else (" ", "\t")
        cells = line.split(separator)
        if len(cells) == self.count and other not in line and "" not in cells:
            return cells
        for split in _SPLITS[not self.tabs :]:
            if len(cells := split(line)) == self.count:
                return cells
        cells = _SPLITS[not self.tabs](line)
        return _with_whole_label(cells, self.count) if self.spaced else cells

    def fits(self, cells: list[str]) -> bool:
        """Whether a line has the file's columns, and after them only tags of nested spans."""
        if len(cells) <= self.count:
            return len(cells) == self.count
        return self.marked and _has_nested(cells, self.count)

    def is_comment(self, line: str) -> bool:
        """Whether a line that starts with # is a comment, since # can also be a word."""
        if self.numbered or _METADATA.match(line):
            return True
        cells = self.split(line)
        if len(cells) != self.count:
            return not (self.marked and len(cells) > 1 and is_tag(cells[-1]))
        return (
            self.marked
            and self.tag is not None
            and not is_tag(cells[min(self.tag, self.count - 1)])
        )

    def tags(self, cells: Iterable[str]) -> list[str]:
        """The tags in these cells of the tag column."""
        if self.numbered and not self.marked and self.count == 10 and self.tag == 9:
            return list(_tags_among_features(cells))
        return ["O" if cell == "_" else cell for cell in cells]


def _tags_among_features(cells: Iterable[str]) -> Iterator[str]:
    before = None
    for cell in cells:
        tag = found[1] if (found := _TAG_AMONG_FEATURES.search(cell)) else "O"
        span = None if TAG.fullmatch(tag) else _NUMBERED_SPAN.match(tag)
        yield tag if span is None else ("I-" if span[0] == before else "B-") + span[1]
        before = span and span[0]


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
    unknown = cells.count("-") if "O" in cells else 0
    return 2 * sum(map(is_tag, cells)) > len(cells) - unknown


def columns_of(lines: list[str], *, labels: bool = False, tag: int | None = None) -> Columns:
    """Return the layout that most of these lines have.

    Args:
        lines: As `word_lines` gives them.
        labels: Whether the tags will be read. If not, of several tag columns the last is taken,
            which leaves the others as features.
        tag: The tag column, if the user has said which it is.
    """
    tabs = 2 * sum("\t" in line for line in lines) > len(lines)
    spaces = 2 * sum(" " in line for line in lines) > len(lines)
    rows = list(map(_SPLITS[0 if tabs else 1 if spaces else 2], lines))
    spaced = 0 if tabs else _count_with_spaced_labels(rows)
    rows = [_with_whole_label(row, spaced) for row in rows] if spaced else rows
    count = _column_count(rows)
    rows = [row for row in rows if len(row) == count or _has_nested(row, count)]
    table = [list(column) for column in zip(*rows, strict=False)][:count]
    numbered = count > 1 and _counts_words(table[0])
    word = int(numbered)
    marked = [c for c, column in enumerate(table) if mostly_tags(column)]
    found = Columns(
        tabs,
        count,
        word,
        count - 1 if count - 1 > word else None,
        False,
        False,
        numbered,
        spaced=bool(spaced),
    )
    if tag is not None:
        found = replace(found, tag=tag, word=word + (tag == word))
    elif marked and marked[-1] > word and (labels or numbered or set(table[-1]) != {"_"}):
        candidates = _without_chunks({c: table[c] for c in marked if c > word})
        chosen = _outer(candidates) if labels else marked[-1]
        found = replace(found, tag=chosen, rivals=tuple(c for c in candidates if c != chosen))
    elif count == 2 and marked == [0] and len(table[0]) > 2:
        found = replace(found, word=1, tag=0)
    if found.tag is None or not table:
        return found
    before_tags = range(found.word, min(found.tag, count))
    first = next((c for c in before_tags if not _are_ids(table[c])), None)
    column = min(found.tag, count - 1)
    # A column in capitals is a feature, such as the part of speech of words that are numbers.
    if first is not None and not "".join(table[first]).isupper():
        found = replace(found, word=first)
    prefixed = any(cell[:2] in ("B-", "I-") for cell in table[column])
    return replace(found, marked=column in marked, prefixed=prefixed)


def _with_whole_label(cells: list[str], count: int) -> list[str]:
    """Join the words of a label such as "B-Full Name", which the last column holds."""
    first, *rest = cells[count - 1 :] or [""]
    if first[1:2] == "-" and TAG.fullmatch(first) and rest and not any(map(TAG.fullmatch, rest)):
        return [*cells[: count - 1], " ".join([first, *rest])]
    return cells


def _count_with_spaced_labels(rows: list[list[str]]) -> int:
    """The number of columns if the last holds labels with spaces, and else 0."""
    count = min(map(len, rows), default=0)
    if count < 2:
        return 0
    joined = [_with_whole_label(row, count) for row in rows]
    if not all(len(row) == count and TAG.fullmatch(row[-1]) for row in joined):
        return 0
    if all(row[1:3] == ["-X-", "_"] for row in rows):  # Label Studio's, whose labels are free text
        return count
    # Elsewhere "B-PER x" beside "B-PER" is a line with a cell too many.
    labels = set(_labels([row[-1] for row in joined]))
    spaced = [label for label in labels if " " in label]
    return count if spaced and not any(x.partition(" ")[0] in labels for x in spaced) else 0


def _has_nested(cells: list[str], count: int) -> bool:
    tags = cells[count - 1 :]
    return (
        1 < count < len(cells)
        and all(map(TAG.fullmatch, tags))
        and (tags[0] != "O" or set(tags) == {"O"})
    )


def _column_count(rows: list[list[str]]) -> int:
    """The usual number, unless the shortest rows are whole and the longer add nested spans."""
    counts = Counter(map(len, rows))
    if not counts:
        return 1
    least = min(counts)
    ragged = all(_has_nested(row, least) for row in rows if len(row) > least)
    outer = [row[least - 1] for row in rows]
    # One row that has lost its last column is a fault, and does not make the others ragged.
    if ragged and 5 * counts[least] >= len(rows) and not _are_chunks(outer):
        return least
    return counts.most_common(1)[0][0]


def _labels(column: list[str]) -> list[str]:
    return [cell[2:] for cell in column if cell[1:2] == "-"]


def _are_chunks(column: list[str]) -> bool:
    labels = _labels(column)
    return 2 * sum(label in _CHUNKS for label in labels) > len(labels)


def _without_chunks(columns: dict[int, list[str]]) -> dict[int, list[str]]:
    """Leave out chunks: those with the usual names, or that cover a long text with other labels."""
    *_, last = columns.values()

    def covers_text(column: list[str]) -> bool:
        labels = _labels(column)
        dense = len(column) >= 50 and len(labels) > 0.7 * len(column)
        return dense and bool(_labels(last)) and set(labels).isdisjoint(_labels(last))

    return {c: x for c, x in columns.items() if not (_are_chunks(x) or covers_text(x))} or columns


def _outer(columns: dict[int, list[str]]) -> int:
    """Return the first column with spans if the last holds spans nested in it, else the last."""
    spans = {c: {(a, b) for a, b, _ in read_tags([column])} for c, column in columns.items()}
    last = max(columns)
    first = next((c for c in columns if spans[c]), last)
    inside = sum(any(tag != "O" for tag in columns[first][a:b]) for a, b in spans[last])
    # The same spans again are another opinion on them, as when `tag` has added a column.
    repeated = 2 * len(spans[first] & spans[last]) > len(spans[first])
    return first if inside >= 0.9 * len(spans[last]) and not repeated else last


def _are_ids(cells: list[str]) -> bool:
    """Whether a column cannot be the words: it is all one id, or nearly all numbers."""
    numbers = sum(cell[0].isdigit() for cell in cells)
    return len(cells) >= 8 and (
        (len(set(cells)) == 1 and not cells[0].isalpha()) or numbers >= 0.9 * len(cells)
    )


def _counts_words(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if not NOT_A_WORD.fullmatch(cell)]
    if len(numbers) < 2 or not all(n.isdecimal() and len(n) < 10 for n in numbers):
        return False
    values = list(map(int, numbers))
    steps = list(zip([values[0] - 1, *values], values, strict=False))
    return values[0] <= 1 and all(after <= 1 or after == before + 1 for before, after in steps)
