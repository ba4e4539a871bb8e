"""CoNLL and its kin: a word a line, a blank line after each sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError, quantity
from farfield.formats.columns import (
    DOCUMENT_MARK,
    NEW_DOCUMENT,
    NOT_A_WORD,
    Columns,
    columns_of,
    word_lines,
)
from farfield.formats.files import Input, log
from farfield.formats.registry import Documents, Evidence, reader
from farfield.formats.tags import TAG, TagReader

_SUFFIXES = {".conll", ".conllu", ".conllup", ".iob", ".iob2", ".bio", ".bioes", ".tsv"}
_SENTENCE_END = re.compile(r"(?m)^[.!?。]([ \t].{0,200})?\r?$")
_SEVERAL_WORDS = re.compile(r"(?m)^[ \t]*+(?!#|-DOCSTART)\S++[ \t]++\S")
_SPREADSHEET = re.compile(r"""(?:[,;]"?|\t")(?:O|[BI]-[\w-]+)"?$""")
_LABEL_STUDIO = re.compile(r"-DOCSTART- -X- O\r?\n\S+ -X- _ ")
# Without marks, a corpus of any size would be one document.
UNMARKED_LINES = 10_000


@dataclass(frozen=True)
class Lines:
    """A document's lines as they were read, and which of them are its tokens."""

    lines: list[str]
    words: list[int]
    separator: str


@dataclass
class _Part:
    first_line: int
    lines: list[str] = field(default_factory=list)
    id: str | None = None
    marked: bool = False
    has_words: bool = False


def _recognises(file: Input) -> bool:
    if file.suffix in _SUFFIXES or DOCUMENT_MARK.match(file.opening):
        return True
    if not (lines := word_lines(file.opening)):
        return False
    columns = columns_of(lines)
    if columns.marked or (columns.numbered and columns.tabs and columns.count > 2):
        return True
    # Without tags like B-x, it takes many even rows, in sentences, with punctuation set apart.
    rows = [row for row in map(columns.split, lines) if len(row) == columns.count]
    if len(rows) < 8 or len(rows) < 0.9 * len(lines) or not _SENTENCE_END.search(file.opening):
        return False
    if columns.count == 1:
        # Text from a PDF can have a letter on most of its lines, and several words on a few.
        return not _SEVERAL_WORDS.search(file.opening)
    return columns.tabs or not any(row[-1].islower() for row in rows)


@reader("conll", _recognises, Evidence.LAYOUT)
def read_conll(file: Input, labels: bool) -> Documents:
    lines = word_lines(file.opening)
    if 2 * sum(bool(_SPREADSHEET.search(line[-100:])) for line in lines) > len(lines):
        raise FarfieldError(
            f"{file.name}: the columns are quoted, or separated by commas or semicolons. "
            "Add a header such as word,tag, or save it with tabs and without quotation marks."
        )
    columns = _columns(file, lines, labels)
    first = (
        (cells[columns.tag] for cells in map(columns.split, lines) if len(cells) > columns.tag)
        if labels and columns.tag is not None
        else None
    )
    tags = None if first is None else TagReader(file.tags, first, file.name)
    by_sentence = bool(_LABEL_STUDIO.match(file.opening)) and file.opening.count("-DOCSTART-") == 1
    if by_sentence:
        log.warning(
            "%s has Label Studio's one document mark for all its tasks, so each run of lines is "
            "read as a document. Its JSON export keeps the texts as they were.",
            file.name,
        )
    for number, part in enumerate(_parts(file, columns, by_sentence), 1):
        try:
            document = _document(part, part.id or file.id(number), columns, tags, labels, file.name)
        except FarfieldError as error:
            yield error
            continue
        if number == 1 and not part.marked:
            log.warning(
                "%s does not begin with a document mark, so up to %s lines count as one document, "
                "and its constraints reach between unrelated sentences. "
                "Put a -DOCSTART- line before each document.",
                file.name,
                f"{UNMARKED_LINES:,}",
            )
        yield document


def _columns(file: Input, lines: list[str], labels: bool) -> Columns:
    given = file.tags.column if labels else None
    if isinstance(given, str):
        raise FarfieldError(f"{file.name} has no column named {given!r}. Give its number, from 1.")
    columns = columns_of(lines, labels=labels, tag=given and given - 1)
    if not (labels and lines) or columns.tag is None:
        return columns
    widest = max(len(cells) for cells in map(columns.split, lines) if columns.fits(cells))
    if columns.tag >= widest or columns.word >= columns.count:
        raise FarfieldError(f"{file.name}: --tag-column is {given}, but found {widest} columns.")
    if columns.word > columns.numbered and columns.tag > columns.word:
        log.warning("%s: the words are taken from column %d.", file.name, columns.word + 1)
    others = [*columns.rivals, *range(columns.count, widest)]
    if given is None and (others or columns.tag not in (0, columns.count - 1)):
        log.warning(
            "%s: the tags are taken from column %d%s. --tag-column chooses another.",
            file.name,
            columns.tag + 1,
            "".join(f", not {other + 1}" for other in others[:1])
            + (" or a later one" if len(others) > 1 else ""),
        )
    return columns


def _parts(file: Input, columns: Columns, by_sentence: bool) -> Iterator[_Part]:
    part, size = _Part(1), 0
    for number, line in enumerate(file.lines(), 1):
        size += len(line) + 1
        if size > limits.DOCUMENT_CHARACTERS:
            limits.check_size(size, f"{file.name}, line {part.first_line}")
        if not line or line.isspace():
            part.lines.append("")
            full = not part.marked and len(part.lines) >= UNMARKED_LINES
            if part.has_words and (full or by_sentence):
                yield part
                part, size = _Part(number + 1), 0
            continue
        # A BOM comes in mid-file when files are concatenated.
        line = line.strip(" \t\ufeff") or line
        mark = line[0] in "-D" and DOCUMENT_MARK.match(line)
        named = line[0] == "#" and NEW_DOCUMENT.match(line)
        if mark or named:
            if part.has_words or (mark and part.marked):
                yield part
                part, size = _Part(number), 0
            part.marked = True
            part.id = named[1] if named else part.id
        elif not part.has_words:
            part.has_words = line[0] != "#" or not columns.is_comment(line)
        part.lines.append(line)
    if part.has_words or part.marked:
        yield part


def _document(
    part: _Part,
    id: str | int,
    columns: Columns,
    spelling: TagReader | None,
    labels: bool,
    name: str,
) -> Document:
    rows: list[list[str]] = []
    places: list[int] = []
    cuts = [0]
    for place, line in enumerate([*part.lines, ""]):
        if not line:
            if len(rows) > cuts[-1]:
                cuts.append(len(rows))
        elif not _is_aside(line, columns):
            rows.append(columns.split(line))
            places.append(place)
    for place, row in zip(places, rows, strict=True):
        if len(row) != columns.count and not columns.fits(row):
            raise FarfieldError(
                f"{name}, line {part.first_line + place}: found "
                f"{quantity(len(row), 'column')} where other lines have {columns.count}. "
                + (
                    "If a word contains a space, separate the columns with tabs."
                    if len(row) > columns.count and not columns.tabs
                    else "Give every word the same columns."
                )
            )
    table = [list(column) for column in zip(*rows, strict=False)][: columns.count]
    table = table or [[]] * columns.count

    def in_sentences(column: list[str]) -> list[list[str]]:
        return [column[first:end] for first, end in pairwise(cuts)]

    tags = None
    if spelling is not None and columns.tag is not None:
        column = columns.tag
        cells = [row[column] if column < len(row) else "O" for row in rows]
        try:
            tags = spelling.standard(columns.tags(cells))
        except FarfieldError as error:
            raise FarfieldError(f"{name}, line {part.first_line + places[0]}: {error}") from error
        if wrong := _not_tags(set(tags), columns):
            t = next(t for t, tag in enumerate(tags) if tag in wrong)
            raise FarfieldError(
                f"{name}, line {part.first_line + places[t]}: {tags[t]!r:.60} is not a tag. "
                "Write the capital letter O, or a prefix and a label, as in B-PER. "
                "If the line is a heading, remove it."
            )
    # The last column of an unlabelled file is no tag, but one that could be is never passed on.
    end = columns.tag if labels or columns.marked or "O" in table[-1] else columns.count
    document = Document.from_tokens(
        in_sentences(table[columns.word]),
        None if tags is None else in_sentences(tags),
        id,
        columns=map(in_sentences, table[columns.word + 1 : end]),
    )
    return replace(document, source=Lines(part.lines, places, "\t" if columns.tabs else " "))


def _is_aside(line: str, columns: Columns) -> bool:
    if line[0] == "#":
        return bool(NEW_DOCUMENT.match(line)) or columns.is_comment(line)
    if line[0] in "-D":
        return bool(DOCUMENT_MARK.match(line))
    return columns.numbered and bool(NOT_A_WORD.fullmatch(line.split(None, 1)[0]))


def _not_tags(tags: set[str], columns: Columns) -> set[str]:
    """Among prefixed tags, those without a prefix. Among bare labels, the misspelt tags."""
    prefixed = columns.prefixed or any(tag[:2] in ("B-", "I-") for tag in tags)
    if columns.marked and prefixed:
        return {tag for tag in tags if not TAG.fullmatch(tag)}
    # Brackets are how the CoNLL tasks of 2005 and 2012 mark spans.
    misspelt = {tag for tag in tags if re.match(r"B_|b-|\(\w+\*|\*\)", tag)}
    return misspelt | (tags & {"0", "o"} if columns.marked or prefixed else set())
