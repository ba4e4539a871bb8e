"""Plain text: a file is one document."""

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.registry import Documents, Evidence, reader


@reader("text", lambda file: True, Evidence.NONE)
def read_plain(file: Input, labels: bool) -> Documents:
    if labels and file.suffix == ".csv":
        raise FarfieldError(
            f"{file.name} is a table, but has no header such as sentence,word,tag above a row for "
            "each word. Other tables hold no labels that can be read."
        )
    yield Document(file.text(), id=file.id())
