"""Documents to a file."""

from collections.abc import Iterable

from farfield.core.document import Document
from farfield.formats.atomic import save
from farfield.formats.files import PathLike
from farfield.formats.writers import WRITERS


def write(
    documents: Document | Iterable[Document], path: PathLike, *, format: str | None = None
) -> None:
    """Write documents with their spans. The file appears only when it is whole.

    Args:
        documents: One document or many.
        path: The file, which is packed if its name ends in .gz.
        format: "jsonl", "conll" or "text". By default the suffix tells, else it is "jsonl".

    >>> import os
    >>> ff.write(ff.read("examples/orders.conll"), os.devnull, format="jsonl")
    """
    render = WRITERS[format or WRITERS.name_for(path)].render
    save(map(render, [documents] if isinstance(documents, Document) else documents), path)
