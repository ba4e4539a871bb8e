"""The largest inputs that farfield accepts. Each is far above real use."""

from collections.abc import Collection

from farfield.errors import FarfieldError

DOCUMENT_CHARACTERS = 10_000_000
# A record holds its text, escaped, beside its spans and perhaps its tokens.
LINE_CHARACTERS = 50_000_000
# For files that cannot be streamed, such as a PDF.
WHOLE_FILE_BYTES = 200_000_000
# A packed file is refused when it has passed both: this size, and this many times its own.
UNPACKED_BYTES = 50_000_000
UNPACKED_RATIO = 500
# Of the parts of a DOCX or an ODT that hold its text.
XML_BYTES = 100_000_000
# In HTML and XML that is read whole; for RTF and LaTeX, their tokens.
TAGS = 5_000_000
PAGES = 5_000
LABELS = 1_000
LABEL_DEPTH = 16
NESTING = 100


def check_size(characters: int, place: str) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise FarfieldError(
            f"{place}: the document is over the limit of {DOCUMENT_CHARACTERS:,} characters. "
            "Split it into several."
        )


def check_line(characters: int, place: str) -> None:
    if characters > LINE_CHARACTERS:
        raise FarfieldError(
            f"{place}: the line or record is over the limit of {LINE_CHARACTERS:,} characters. "
            "Give each document its own."
        )


def check_pages(pages: int, place: str) -> None:
    if pages > PAGES:
        raise FarfieldError(
            f"{place}: the document is over the limit of {PAGES:,} pages. "
            "Save the pages that you need as a file of their own."
        )


def check_labels(labels: Collection[str]) -> None:
    """Refuse a set of distinct labels that no model should be trained on."""
    if len(labels) > LABELS:
        raise FarfieldError(
            f"the data has {len(labels):,} labels, over the limit of {LABELS:,}. Some are "
            f"{', '.join(sorted(labels)[:5])}. Check that the last column holds the tags."
        )
    for label in labels:
        if label.count("/") >= LABEL_DEPTH:
            raise FarfieldError(
                f"the label {label[:60]!r} is nested over the limit of {LABEL_DEPTH} levels."
            )
