"""farfield check"""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit

from farfield.cli import console, options
from farfield.formats.paths import find_files

_BY_SUFFIX = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html"}
_HAS_FINDINGS = 3


def check(
    manuscript: Annotated[
        str,
        Argument(
            metavar="MANUSCRIPT",
            help="A PDF, DOCX, LaTeX, HTML or text file, a LaTeX project's folder, or - for stdin.",
        ),
    ],
    to: Annotated[
        str | None,
        options.choice(("text", "json", "html"), "[default: by the suffix of -o, else text]"),
    ] = None,
    output: options.Output = None,
    model: options.OwnModel = "paper",
    encoding: options.Encoding = None,
) -> None:
    """Find what is wrong with a manuscript's citations and its list of references.

    The exit status is 3 if there are findings.
    """
    from farfield.formats.files import check_encoding
    from farfield.formats.writers.jsonl import json_file
    from farfield.tasks.paper.checking import report

    check_encoding(encoding)
    console.check_output(output, manuscript, model, encoding=encoding)
    to = to or options.format_of(output, _BY_SUFFIX, "text")
    files, _ = find_files(manuscript, encoding)
    if len(files) > 1:
        several = f"{manuscript} holds {len(files):,} files, such as {files[0]} and {files[1]}."
        raise BadParameter(f"{several} Name one.", param_hint="MANUSCRIPT")
    manuscript = str(files[0])
    found = report.report_on(manuscript, model=model, encoding=encoding)
    match to:
        case "json":
            pieces = [json_file(found.findings)]
        case "html":
            pieces = [
                report.as_html(found, "stdin" if manuscript == "-" else Path(manuscript).name)
            ]
        case _:
            pieces = list(map(console.harmless, report.as_text(found)))
    console.emit(pieces, output)
    if found.findings:
        raise Exit(_HAS_FINDINGS)
