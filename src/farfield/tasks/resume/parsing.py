"""From a résumé's file to JSON Resume."""

import os
from contextlib import closing
from dataclasses import replace
from typing import Any

from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import load
from farfield.tasks.resume.export import json_resume
from farfield.tasks.resume.outline import outline
from farfield.tasks.resume.page import page_of
from farfield.tasks.resume.sources import read_lines


def parse_resume(
    path: str | os.PathLike[str], *, model: Tagger | str | os.PathLike[str] = "resume"
) -> dict[str, Any]:
    """The résumé in a text, Markdown, PDF or DOCX file, as JSON Resume. "-" is standard input."""
    if not isinstance(path, str | os.PathLike):
        raise FarfieldError(f"expected the path of a résumé, found {path!r:.80}.")
    with closing(Input(path)) as file:
        page = page_of(read_lines(file.data(), file.name))
    tagger = model if isinstance(model, Tagger) else load(model)
    if tagger.task != "resume":
        raise FarfieldError(
            f"this model was trained for the {tagger.task} task. Use one trained for resume."
        )
    # Without its finishing step, the tagger keeps the entries among the spans.
    tagged = replace(tagger, finish=None).tag(page.text)
    return json_resume(list(outline(tagged, page)), page)
