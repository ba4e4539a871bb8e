"""From a résumé's file or text to JSON Resume."""

from typing import Any

from farfield.formats.opening import File
from farfield.pipeline.sources import Source
from farfield.tasks.loading import Named, pipeline_for


def parse_resume(
    path: File | None = None,
    *,
    text: str | None = None,
    model: Named = "resume",
    encoding: str | None = None,
    format: str | None = None,
) -> dict[str, Any]:
    """Parse a résumé in text, Markdown, PDF or DOCX, and return it as JSON Resume.

    `meta.confidence`, from 0 to 1, is the mean confidence of the name and of the fields of jobs and
    degrees. `meta.unparsed` keeps the text that fits no field.

    Args:
        path: The file: its path ("-" is standard input), its bytes, or an open file object.
        text: In place of `path`, the résumé itself as plain text or Markdown.
        model: A model trained for the resume task, or its file.
        encoding: That of a text file, if it is not UTF-8 and has no BOM.
        format: "markdown", "html", "latex" or "text", say, if its name or its marks do not tell.

    >>> job = ff.parse_resume("examples/resume.md")["work"][0]
    >>> job["position"], job["name"], job["startDate"]
    ('Survey Technician', 'Deltaline Dredging', '2021-03')
    >>> ff.parse_resume(text="Ann Lee\\nann@example.org")["basics"]
    {'name': 'Ann Lee', 'email': 'ann@example.org'}
    """
    source = Source.of_arguments(path, text, encoding, "résumé").in_format(format)
    pipeline = pipeline_for("resume", model)
    resume: dict[str, Any] = pipeline.extract(pipeline.read(source)[0])
    return resume
