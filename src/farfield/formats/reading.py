"""Files and folders to a stream of documents."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Input, PathLike, check_encoding, log
from farfield.formats.paths import find_files
from farfield.formats.readers import all as _  # noqa: F401
from farfield.formats.readers import jsonl
from farfield.formats.records import Records
from farfield.formats.refusals import recognised
from farfield.formats.registry import Documents, Format, format_named
from farfield.formats.tags import TagOptions
from farfield.formats.value_sheets import is_sheet, read_sheet


def read(
    paths: PathLike | Iterable[PathLike],
    *,
    format: str | None = None,
    labels: bool = True,
    skip_bad: bool = False,
    encoding: str | None = None,
    tag_column: int | str | None = None,
    tag_names: Iterable[str] | None = None,
    text_key: str | None = None,
) -> Iterator[Document]:
    """Yield the documents in some files, in order and one at a time.

    A sheet of values gives the files that it names, each with its row in `meta["typed_values"]`.

    Args:
        paths: Files, folders or "-" (standard input).
        format: That of every file, such as "conll". By default each file's is recognised.
        labels: If false, documents have no spans, and faults in the labels do not matter.
        skip_bad: Log a document that cannot be read and go on, instead of raising FarfieldError.
        encoding: That of text files without a BOM, such as "cp1251". By default UTF-8.
        tag_column: Where each word's tag is: a column counted from 1, or a column's or key's name.
        tag_names: The tags that the numbers 0, 1, 2... stand for.
        text_key: The key of the text in JSON records. "a.b" is the key b inside a.

    >>> first = next(ff.read("examples/orders.jsonl"))
    >>> [span.label for span in first.spans]
    ['ITEM', 'PERSON', 'TOWN']
    """
    check_encoding(encoding)
    tags = TagOptions.checked(tag_column, tag_names, text_key)
    files, alone = find_files(paths, encoding, projects=format in (None, "latex"))
    chosen = None if format is None else format_named(format)
    opened = partial(Input, alone=alone, encoding=encoding, tags=tags)

    def contents() -> Documents:
        for path in files:
            yield from _contents(opened, path, alone, chosen, labels)
        tags.warn_of_unheeded()

    return _documents(contents(), skip_bad)


def read_each_line(
    paths: Iterable[PathLike],
    *,
    format: str | None,
    skip_bad: bool,
    encoding: str | None,
    text_key: str | None = None,
) -> Iterator[list[Document]]:
    """Yield a document for each line of text or JSON, in lists of those that have arrived."""
    if format not in (None, "text", "jsonl"):
        raise FarfieldError(f"only text and jsonl can be read line by line, not {format}.")
    files, alone = find_files(paths, projects=False)
    for path in files:
        opened = Input(
            path,
            alone=alone,
            encoding=encoding,
            interactive=True,
            tags=TagOptions(text_key=text_key),
        )
        with closing(opened) as file:
            as_json = format == "jsonl" or (format is None and jsonl.recognises(file))
            records, count = Records(file, labels=False), 0
            for lines in file.line_blocks():
                numbered = enumerate(lines, count + 1)
                count += len(lines)
                if as_json:
                    yield list(_documents(jsonl.in_lines(numbered, file.name, records), skip_bad))
                else:
                    yield [Document(line, id=file.id(number)) for number, line in numbered]


def _documents(contents: Documents, skip_bad: bool) -> Iterator[Document]:
    spellings = _Spellings()
    for found in contents:
        if isinstance(found, Document):
            yield spellings.unified(found)
        elif skip_bad:
            log.warning("skipped %s", found)
        else:
            raise found


class _Spellings:
    """The labels read so far, to notice one that is spelt in two ways."""

    def __init__(self) -> None:
        self._meant: dict[str, str] = {}
        self._composed: dict[str, str] = {}
        self._folded: dict[str, str] = {}

    def unified(self, document: Document) -> Document:
        """Give labels that differ only in how their accents are encoded the first such spelling."""
        labels = dict.fromkeys(span.label for span in document.spans)
        for label in labels:
            if label not in self._meant:
                self._add(label, document)
        if all(self._meant[label] == label for label in labels):
            return document
        spans = (replace(span, label=self._meant[span.label]) for span in document.spans)
        return replace(document, spans=tuple(spans))

    def _add(self, label: str, document: Document) -> None:
        composed = unicodedata.normalize("NFC", label)
        meant = self._meant[label] = self._composed.setdefault(composed, label)
        if (other := self._folded.setdefault(composed.casefold(), meant)) != meant:
            log.warning(
                "the labels %r and %r differ only in case, and count as two. If they are one, "
                "spell it one way. The second is first in %s.",
                other,
                label,
                document.name,
            )


def _contents(
    opened: Callable[[PathLike], Input],
    path: PathLike,
    alone: bool,
    chosen: Format | None,
    labels: bool,
) -> Documents:
    begun = False
    try:
        with closing(opened(path)) as file:
            if labels and not chosen and is_sheet(file):
                contents = read_sheet(file)
            else:
                contents = (chosen or recognised(file, labels)).read(file, labels)
            for found in contents:
                begun = True
                yield found
    except FarfieldError as error:
        # One bad file among many can be skipped. The unknown remainder of a file cannot.
        if begun or alone:
            raise
        yield error
