"""What a pipeline is given to read, and the readers that make documents of it."""

import io
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from farfield.core.document import Document
from farfield.core.registry import Registry
from farfield.errors import FarfieldError
from farfield.formats.files import Input, Needed, PathLike
from farfield.formats.opening import File, content_of, read_document, typed_document, whole_content
from farfield.formats.reading import read

_FILE_NAME = re.compile(r"\S+\.(?:pdf|docx|txt|odt|rtf|tex|bbl|bib|ris|md|png|jpe?g|tiff?)", re.I)
_SUFFIX = re.compile(r"(\.[A-Za-z0-9]{1,8}){1,2}\Z")


@dataclass(frozen=True)
class Source:
    """Typed text (a str), a file's content, or the rows of the main stage's excerpt, one by one.

    `name` is for ids, messages and its suffix, and `format` overrules that and the content's own
    marks. It needs no file system, so any process or machine can be sent one.
    """

    content: str | bytes | list[str]
    name: str = "the text"
    encoding: str | None = None
    format: str | None = None

    @classmethod
    def of(
        cls,
        given: str | bytes | os.PathLike[str],
        name: str | None = None,
        encoding: str | None = None,
    ) -> "Source":
        """Return the source of a text (a str), a file (a Path) or a file's content (bytes)."""
        if isinstance(given, os.PathLike):
            return cls.of_file(given, encoding, name)
        if not isinstance(given, str | bytes):
            raise FarfieldError(f"expected text, bytes or a Path, not {type(given).__name__}.")
        if isinstance(given, str) and _FILE_NAME.fullmatch(given) and "://" not in given:
            raise FarfieldError(
                f"a string is read as pasted text. For a file, pass Path({given!r})."
            )
        return cls(given, name or ("the text" if isinstance(given, str) else "the file"), encoding)

    @classmethod
    def of_arguments(
        cls, path: File | None, text: str | None, encoding: str | None, noun: str
    ) -> "Source":
        """Return the source for a function that takes a file or `text=`, such as a "paper"."""
        if (path is None) == (text is None) or not isinstance(text, str | None):
            raise FarfieldError(
                f"give either a {noun}'s file, or the {noun} as a string with text=."
            )
        if isinstance(path, str) and "\n" in path:
            raise FarfieldError(f"a string is taken as a path. Pass a {noun}'s own text as text=.")
        if path is None:
            return cls(text or "")
        if isinstance(path, str | os.PathLike):
            return cls.of_file(path, encoding)
        return cls(content_of(path), str(getattr(path, "name", f"the {noun}")), encoding)

    @classmethod
    def of_rows(cls, rows: Iterable[str], name: str) -> "Source":
        if isinstance(rows, Mapping | bytearray) or not isinstance(rows, Iterable):
            raise FarfieldError(
                f"expected text, bytes, a Path or a list of strings, not {type(rows).__name__}."
            )
        for number, row in enumerate(found := list(rows)):
            if not isinstance(row, str):
                way_out = (
                    "Pass each file in a call of its own."
                    if isinstance(row, bytes | os.PathLike)
                    else 'Give "" for a missing value; in pandas, use fillna("").'
                )
                raise FarfieldError(
                    f"{name}, index {number}: expected a string, found {row!r:.60}. {way_out}"
                )
        return cls(found, name)

    @classmethod
    def of_file(cls, path: PathLike, encoding: str | None, name: str | None = None) -> "Source":
        with closing(Input(path, encoding=encoding)) as file:
            return cls(whole_content(file), name or file.name, encoding)

    @property
    def joined(self) -> str | bytes:
        """The content, with any rows as the lines of one text."""
        return "\n".join(self.content) if isinstance(self.content, list) else self.content

    def document(self, needed: Needed | None = None) -> Document:
        """Return it as one document. `needed` is as for `read_document`."""
        if isinstance(content := self.joined, bytes):
            return read_document(content, self.name, self.encoding, needed, self.format)
        if self.format:
            return read_document(io.StringIO(content), self.name, None, needed, self.format)
        return typed_document(content, self.name)

    def in_format(self, format: str | None) -> "Source":
        return replace(self, format=format)

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """The content in a temporary file, which errors call by the source's name."""
        suffix, content = _SUFFIX.search(self.name.removesuffix(".gz")), self.joined
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "source" + (suffix[0] if suffix else ""))
            path.write_bytes(
                content.encode(errors="replace") if isinstance(content, str) else content
            )
            try:
                yield path
            except FarfieldError as error:
                raise FarfieldError(str(error).replace(str(path), self.name)) from error


# Each makes documents of a source. A pipeline names its own.
READERS: Registry[Callable[[Source], list[Document]]] = Registry("reader")


@READERS("documents@1")
def documents_in(source: Source) -> list[Document]:
    """Typed text is one document. A file is read as `read` does it, without its labels."""
    if isinstance(source.content, str) and not source.format:
        return [Document(source.content)]
    with source.as_file() as path:
        found = read(path, format=source.format, labels=False, encoding=source.encoding)
        return [replace(each, id=source.name) if each.id == path.name else each for each in found]
