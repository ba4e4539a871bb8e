"""farfield resume"""

import json
from typing import Annotated

from typer import Argument

from farfield.cli import console, options


def resume(
    file: Annotated[
        str, Argument(metavar="FILE", help="Text, Markdown, PDF or DOCX; - is standard input.")
    ],
    output: options.Output = None,
    model: options.OwnModel = "resume",
) -> None:
    """Parse a résumé into JSON Resume."""
    console.check_output(output, file, model)

    from farfield.tasks.resume.parsing import parse_resume

    parsed = parse_resume(file, model=model)
    console.emit([json.dumps(parsed, indent=2, ensure_ascii=False), "\n"], output)
