"""From a résumé's file or text to JSON Resume."""

import os
from typing import Any

from farfield.errors import FarfieldError
from farfield.formats.opening import File, content_of
from farfield.pipeline.pipeline import Model, Pipeline
from farfield.pipeline.sources import Source
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import completed, load


def parse_resume(
    path: File | None = None,
    *,
    text: str | None = None,
    model: Model | str | os.PathLike[str] = "resume",
    encoding: str | None = None,
) -> dict[str, Any]:
    """Parse a résumé in text, Markdown, PDF or DOCX, and return it as JSON Resume.

    `meta.confidence`, from 0 to 1, is the mean confidence of the name and of the fields of jobs and
    degrees. `meta.unparsed` keeps the text that fits no field.

    Args:
        path: The file: its path ("-" is standard input), its bytes, or an open file object.
        text: In place of `path`, the résumé itself as plain text or Markdown.
        model: A model trained for the resume task, or its file.
        encoding: That of a text file, if it is not UTF-8 and has no BOM.

    >>> job = ff.parse_resume("examples/resume.md")["work"][0]
    >>> job["position"], job["name"], job["startDate"]
    ('Survey Technician', 'Deltaline Dredging', '2021-03')
    >>> ff.parse_resume(text="Ann Lee\\nann@example.org")["basics"]
    {'name': 'Ann Lee', 'email': 'ann@example.org'}
    """
    if (path is None) == (text is None) or not isinstance(text, str | None):
        raise FarfieldError("give either a résumé's file, or the résumé as a string with text=.")
    if isinstance(path, str) and "\n" in path:
        raise FarfieldError("a string is taken as a path. Pass a résumé's own text as text=.")
    pipeline = resume_model(model)
    if path is None:
        source = Source(text or "")
    elif isinstance(path, str | os.PathLike):
        source = Source.of_file(path, encoding)
    else:
        source = Source(content_of(path), str(getattr(path, "name", "the résumé")), encoding)
    resume: dict[str, Any] = pipeline.extract(pipeline.read(source)[0])
    return resume


def resume_model(model: Model | str | os.PathLike[str]) -> Pipeline:
    """Load a model if need be, and check that it is one for résumés."""
    found = model if isinstance(model, Tagger | Pipeline) else load(model)
    if found.task != "resume":
        raise FarfieldError(
            f"this model was trained for the {found.task} task. Use one trained for resume."
        )
    return completed(found)
