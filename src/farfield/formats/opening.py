"""One file, its bytes or pasted text as one document: how every task and the server read."""

import os
import re
from contextlib import closing
from dataclasses import replace
from typing import IO, Any

import farfield.formats.readers.all  # noqa: F401
from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Input, Needed, PathLike
from farfield.formats.readers.documents import is_latex
from farfield.formats.refusals import refuse_as_document, refuse_binary
from farfield.formats.registry import container_named, container_of

File = PathLike | bytes | bytearray | IO[bytes] | IO[str]
# How HTML, LaTeX and RTF begin.
_MARKUP = re.compile(r"\s*[<%\\{]")
# Markdown begins with a YAML block or a heading, or has a heading that stands as a paragraph.
_MARKDOWN = re.compile(r"\A\s*+(?:---[ \t]*\r?\n\w+:|#{1,6} \S)|\n\r?\n#{1,6} \S.*+\n\r?\n")


def read_document(
    source: File,
    name: str | None = None,
    encoding: str | None = None,
    needed: Needed | None = None,
    format: str | None = None,
) -> Document:
    """Return a file's text and its layout, with the file's name as its id.

    Running heads and notes are in the text, marked in the layout. A file that holds data, such as
    BibTeX or a table, is refused.

    Args:
        source: The file: its path ("-" is standard input), its bytes, or an open file object.
        name: What to call it in place of its path. The suffix can tell its format.
        encoding: That of a text file, if it is not UTF-8 and has no BOM.
        needed: Says which scanned pages the job needs. By default it needs all.
        format: Its format, such as "markdown" or "text", whatever its name and its first bytes say.
    """
    if isinstance(source, str | os.PathLike):
        file = Input(source, encoding=encoding)
        file.name = name or file.name
    else:
        name = name or str(getattr(source, "name", "the file"))
        if isinstance(content := content_of(source), str):
            content, encoding = content.encode("utf-8", "replace"), None
        file = Input(name, encoding=encoding, content=content)
    file.needed = needed
    with closing(file):
        if not file.head:
            raise FarfieldError(f"{file.name} is empty.")
        refuse_binary(file)
        if format == "text":
            return _not_empty(Document(file.text(), id=file.name), file.name)
        if read := container_named(format) if format else container_of(file):
            document = read(file)
            limits.check_size(len(document.text), file.name)
            return replace(_not_empty(document, file.name), id=file.name)
        return typed_document(file.text(), file.name, file.suffix)


def whole_content(file: Input) -> bytes:
    """Return a file's bytes, to be read elsewhere. LaTeX comes with the files that it includes."""
    if not is_latex(file):
        return file.data()
    from farfield.formats.latex.including import with_included_files

    # The byte order mark outweighs any encoding that is named when it is read.
    source = with_included_files(file.text(), file.name, file.path, file.encoding)
    return source.encode("utf-8-sig")


def typed_document(text: str, name: str = "the text", suffix: str = "") -> Document:
    """Return pasted or typed text as a document, unless it is empty or holds data.

    Without a suffix, HTML, LaTeX, RTF and Markdown are known by their marks, and read as files are.
    """
    limits.check_size(len(text), name)
    text = text.removeprefix("\ufeff")
    if not suffix and _MARKUP.match(text):
        file = Input("pasted", content=text.encode("utf-8", "replace"))
        file.name = name
        if read := container_of(file):
            return replace(_not_empty(read(file), name), id=name)
    refuse_as_document(text, name, suffix)
    if not suffix and _MARKDOWN.search(text):
        return read_document(text.encode("utf-8", "replace"), name, format="markdown")
    return _not_empty(Document(text, id=name), name)


def _not_empty(document: Document, name: str) -> Document:
    if not document.text.strip():
        raise FarfieldError(f"{name} is empty.")
    return document


def content_of(source: Any) -> bytes | str:
    """Return bytes as they are, or all that an open file holds."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    try:
        content = source.read()
    except AttributeError:
        raise FarfieldError(
            f"expected a path, bytes or an open file, not {type(source).__name__}."
        ) from None
    except (OSError, ValueError) as error:
        raise FarfieldError(f"cannot read the file: {error}. Open it with mode 'rb'.") from error
    return content if isinstance(content, str) else bytes(content)
