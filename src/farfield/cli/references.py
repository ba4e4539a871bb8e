"""farfield references"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from farfield.cli import console, options


class Bibliography(StrEnum):
    csl = "csl"
    bibtex = "bibtex"
    ris = "ris"


_BY_SUFFIX = {".bib": Bibliography.bibtex, ".ris": Bibliography.ris}


def references(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="A list as text or DOCX, a paper as PDF, or - for stdin."),
    ],
    to: Annotated[
        Bibliography | None, Option(help="[default: by the suffix of -o, else csl]")
    ] = None,
    output: options.Output = None,
    model: options.OwnModel = "references",
    local: options.Local = False,
) -> None:
    """Parse a reference list into CSL-JSON, BibTeX or RIS."""
    console.check_output(output, file, model)

    from farfield import format_references, parse_references
    from farfield.formats.files import Input

    source = Input(file)
    items = parse_references(source.data(), model=model, local=local, name=source.name)
    target = to or _BY_SUFFIX.get(Path(output or "").suffix.lower(), Bibliography.csl)
    console.emit([format_references(items, to=target.value)], output)
