"""A table with a header and a row for each word: its sentence, the word and its tag."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.registry import Documents, Evidence, reader
from farfield.formats.tables import Header, cells_of, find_header, rows
from farfield.formats.tags import TAG, TagReader

# Column names in lower case, with only their letters.
_WORD = re.compile(r"words?|tokens?|form")
_TAG = re.compile(r"(?:ner?|bio|iob|entity)?(?:tags?|labels?)|ner?|bio|iob|entity")
_SENTENCE = re.compile(r"sent(?:ence)?(?:id|idx|no|nr|num|number|index)?")
_DOCUMENT = re.compile(r"doc(?:ument)?(?:id|idx|no|nr|num|number|index)?")


@dataclass
class _Part:
    """One document, as far as it has been read."""

    id: str
    lines: list[int] = field(default_factory=list)
    sentences: list[list[list[str]]] = field(default_factory=list)


def _place(names: list[str], pattern: re.Pattern[str]) -> int | None:
    found = [
        c for c, name in enumerate(names) if pattern.fullmatch(re.sub(r"[\W_]", "", name.lower()))
    ]
    return found[-1] if found else None


def _header(file: Input, opening: str) -> Header | None:
    def fits(names: list[str]) -> bool:
        others = (_place(names, pattern) for pattern in (_TAG, _SENTENCE))
        told = file.tags.column in names or any(place is not None for place in others)
        return told and _place(names, _WORD) is not None

    return find_header(opening, fits) if _WORD.search(opening.lower()) else None


def _recognises(file: Input) -> bool:
    # In a text, a line further down could look like a header by chance.
    opening = file.opening if file.suffix in (".csv", ".tsv") else file.opening.partition("\n")[0]
    return _header(file, opening[:20_000]) is not None and "-DOCSTART-" not in file.opening


@reader("csv", _recognises, Evidence.SYNTAX)
def read_csv(file: Input, labels: bool) -> Documents:
    header = _header(file, file.opening)
    if header is None or (word := _place(header.names, _WORD)) is None:
        raise FarfieldError(f"{file.name}: found no header such as sentence,word,tag. Add one.")
    tag = _tag_column(header.names, file, labels)
    spelling = None
    if labels and tag is not None:
        lines = file.opening.splitlines()[len(header.titles) + 1 : 3000]
        first = (
            row[tag].strip() for line in lines if len(row := cells_of(line, header.delimiter)) > tag
        )
        spelling = TagReader(file.tags, filter(None, first), file.name)
    for number, part in enumerate(_parts(file, header, word), 1):
        try:
            yield _document(part, part.id or file.id(number), word, tag, spelling, file.name)
        except FarfieldError as error:
            yield error


def _tag_column(names: list[str], file: Input, labels: bool) -> int | None:
    given, stripped = file.tags.column, [name.strip() for name in names]
    if isinstance(given, int) and given <= len(names):
        return given - 1
    if isinstance(given, str) and given in stripped:
        return stripped.index(given)
    likely = [c for c, name in enumerate(names) if _place([name], _TAG) is not None]
    if labels and (given is not None or len(likely) != 1):
        raise FarfieldError(
            f"{file.name}: which of the columns {', '.join(stripped)!s:.200} holds the tags? "
            "Give its name or number as --tag-column."
        )
    return likely[0] if likely else None


def _parts(file: Input, header: Header, word: int) -> Iterator[_Part]:
    """Yield the documents. Without a column for them, each sentence is one."""
    sentence, document = _place(header.names, _SENTENCE), _place(header.names, _DOCUMENT)
    # Between tabs, a quotation mark is most often a word.
    quoted = header.delimiter != "\t" or bool(
        re.search(r'(?m)(?:^|\t)"[^\t\n]+"(?:\t|\r?$)', file.opening)
    )
    part, size, current, ended = _Part(""), 0, "", True
    for line, cells in rows(file, header, quoted=quoted):
        cells = [cell.strip() for cell in cells]
        # An empty cell for the sentence or the document continues the one above.
        own = cells[sentence] if sentence is not None else ""
        ended |= not any(cells) if sentence is None else own not in ("", current)
        current = own or current
        if not cells[word] and not any(TAG.fullmatch(cell) and cell != "O" for cell in cells):
            continue
        name = cells[document] if document is not None else ""
        if name not in ("", part.id) or (ended and document is None):
            if part.lines:
                yield part
            part, size, ended = _Part(name), 0, True
        if ended:
            part.sentences.append([])
        part.sentences[-1].append(cells)
        part.lines.append(line)
        size, ended = size + len(cells[word]) + 1, False
        limits.check_size(size, f"{file.name}, line {part.lines[0]}")
    if part.lines:
        yield part


def _document(
    part: _Part, id: str | int, word: int, tag: int | None, spelling: TagReader | None, name: str
) -> Document:
    table = [row for sentence in part.sentences for row in sentence]
    for line, row in zip(part.lines, table, strict=True):
        tagged = (
            spelling is None or tag is None or re.fullmatch(r"[^\s\[]\S*|[BIMESLU]-\S.*", row[tag])
        )
        if not (row[word] and tagged):
            raise FarfieldError(
                f"{name}, line {line}: expected one word and its tag, such as O or B-PER, "
                f"but found {row!r:.100}."
            )

    def column(c: int) -> list[list[str]]:
        return [[row[c] for row in sentence] for sentence in part.sentences]

    try:
        tags = None
        if spelling is not None and tag is not None:
            respelt = iter(spelling.standard([row[tag] for row in table]))
            tags = [[next(respelt) for _ in sentence] for sentence in part.sentences]
        features = range(word + 1, len(table[0]) if tag is None else tag)
        return Document.from_tokens(column(word), tags, id, columns=map(column, features))
    except FarfieldError as error:
        raise FarfieldError(f"{name}, line {part.lines[0]}: {error}") from error
