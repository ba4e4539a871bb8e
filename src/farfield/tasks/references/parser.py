"""From a list or a paper to CSL-JSON items."""

import os
from typing import TYPE_CHECKING, Any

from farfield.errors import FarfieldError

if TYPE_CHECKING:
    from farfield.tagger.tagger import Tagger


def parse_references(
    source: str | bytes | os.PathLike[str],
    *,
    model: "str | os.PathLike[str] | Tagger" = "references",
    local: bool = False,
    name: str | None = None,
) -> list[dict[str, Any]]:
    """The references in pasted text (a str), a file (a Path) or a file's content (bytes).

    A file is a PDF, a DOCX or plain text. `local` reads each reference without regard to the
    list's style. `name` is what messages call the source.
    """
    from farfield.tagger.tagger import Tagger
    from farfield.tasks.operations import load
    from farfield.tasks.references.finding import find_references
    from farfield.tasks.references.items import csl_items
    from farfield.tasks.references.items.phrases import plain

    entries = find_references(source, name)
    tagger = model if isinstance(model, Tagger) else load(model)
    if not {"author", "title"} & set(tagger.labels):
        raise FarfieldError(
            f"this model does not label references: its labels are {', '.join(tagger.labels)}. "
            "Use `references`, or a model trained with --task references."
        )
    text = "\n".join(plain(entry.text) for entry in entries)
    return csl_items(entries, tagger.tag(text, local=local))
