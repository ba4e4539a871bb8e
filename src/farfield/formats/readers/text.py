"""Plain text: a file is one document."""

from farfield.core.document import Document
from farfield.formats.files import Input
from farfield.formats.registry import Documents, Evidence, reader


@reader("text", lambda file: True, Evidence.NONE)
def read_plain(file: Input, labels: bool) -> Documents:
    yield Document(file.text(), id=file.id())
