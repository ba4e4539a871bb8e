"""One module for each output format of documents."""

from typing import TYPE_CHECKING, Protocol

from farfield.formats.outputs import OutputFormat, OutputFormats

if TYPE_CHECKING:
    from farfield.core.document import Document


class Writer(OutputFormat, Protocol):
    """A module of this package."""

    def render(self, document: "Document") -> str:
        """Return one document's part of the file."""


WRITERS: OutputFormats[Writer] = OutputFormats(__name__, __path__, default="jsonl")
