"""farfield paper"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Option

from farfield.cli import console, options
from farfield.cli.extracting import inputs_of
from farfield.errors import warn_unused

_FORMATS = ("tei", "jats", "markdown", "json")
_BY_SUFFIX = {
    ".jats.xml": "jats",
    ".nxml": "jats",
    ".xml": "tei",
    ".tei": "tei",
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".jsonl": "json",
}


def paper(
    command: Context,
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...",
            help="Papers (PDF, DOCX, HTML, LaTeX, text, scans), folders, or - for stdin.",
        ),
    ],
    to: Annotated[
        str | None, options.choice(_FORMATS, "[default: by the suffix of -o, else tei]")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE|FOLDER",
            help="In a folder, each paper gets a file such as NAME.tei.xml. [default: stdout]",
        ),
    ] = None,
    places: Annotated[
        bool, Option("--places", help="In JSON, add sentences and the boxes of all texts.")
    ] = False,
    model: options.OwnModel = "paper",
    local: options.Local = False,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBadFiles = False,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
) -> None:
    """Parse whole papers: header, sections, and citations linked to their references."""
    options.use_threads(threads)
    output = None if str(output) == "-" else output
    inputs = inputs_of(command, paths, encoding, skip_bad, cluster, "farfield.tasks.paper.parsing")
    from farfield.pipeline.analysis import How
    from farfield.pipeline.files import Extraction
    from farfield.tasks.paper import parsing, writers
    from farfield.tasks.paper.export import Paper

    folder = output if output and (output.is_dir() or not (inputs.alone or output.suffix)) else None
    to = to or ("tei" if folder else options.format_of(output, _BY_SUFFIX, "tei"))
    if not folder and to in ("tei", "jats"):
        if len(inputs.files) > 1:
            raise BadParameter(
                f"a file of {to.upper()} holds one paper. Give a folder.", param_hint="-o"
            )
        inputs = replace(inputs, alone=True)
    if places and to != "json":
        warn_unused("--places", "only JSON has them")
    how = How(local, flags=frozenset(["places"] if places else []))
    extraction = Extraction(partial(parsing.paper_model, model), how)
    if folder is None:
        console.check_output(output, *paths, model, encoding=encoding)
        inputs.write(extraction, to, output)
        return
    folder.mkdir(parents=True, exist_ok=True)
    targets = inputs.outputs_in(folder, writers.SUFFIXES[to], paths)
    with inputs.results(extraction, output) as by_file:
        for target, results in zip(targets, by_file, strict=True):
            if results:
                console.emit(Paper().write(results, to, True), target)
