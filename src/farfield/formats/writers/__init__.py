"""One module for each output format of documents."""

from typing import TYPE_CHECKING, Protocol

from farfield.formats.outputs import OutputFormat, OutputFormats

if TYPE_CHECKING:
    from farfield.core.document import Document


class Writer(OutputFormat, Protocol):
    """A module of this package."""

    def render(self, document: "Document") -> str:
        """Return one document's part of the file."""


def _writers() -> list[Writer]:
    from farfield.formats.writers import conll, jsonl, text

    return [jsonl, conll, text]


WRITERS = OutputFormats(("jsonl", "conll", "text"), _writers)
