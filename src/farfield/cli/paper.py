"""farfield paper"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from farfield.cli import console, extracting, options

_FORMATS = {"tei": ".xml", "jats": ".jats.xml", "markdown": ".md", "json": ".json"}
_BY_SUFFIX = {
    ".jats.xml": "jats",
    ".nxml": "jats",
    ".md": "markdown",
    ".json": "json",
    ".jsonl": "json",
}


def paper(
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...",
            help="Papers (PDF, DOCX, HTML, LaTeX, text, scans), folders, or - for stdin.",
        ),
    ],
    to: Annotated[
        str | None, options.choice(tuple(_FORMATS), "[default: by the suffix of -o, else tei]")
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
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Log a bad file and go on, instead of stopping.")
    ] = False,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
) -> None:
    """Parse whole papers: header, sections, and citations linked to their references."""
    options.use_threads(threads)
    output = None if str(output) == "-" else output
    extracting.start_workers(paths, cluster, "farfield.tasks.paper.parsing")

    from farfield.formats.files import check_encoding
    from farfield.formats.reading import find_files
    from farfield.pipeline.analysis import How
    from farfield.pipeline.files import Extraction, over_files
    from farfield.tasks.paper import parsing, writers
    from farfield.tasks.paper.export import Paper

    check_encoding(encoding)
    files, alone = find_files(paths)
    folder = output if output and (output.is_dir() or not (alone or output.suffix)) else None
    named = (x for suffix, x in _BY_SUFFIX.items() if str(output).lower().endswith(suffix))
    to = to or ("tei" if folder else next(named, "tei"))
    if len(files) > 1 and not folder and to in ("tei", "jats"):
        raise BadParameter(
            f"a file of {to.upper()} holds one paper. Give a folder.", param_hint="-o"
        )
    how = How(local, flags=frozenset(["places"] * places))
    extraction = Extraction(partial(parsing.paper_model, model), how)
    if folder is None:
        console.check_output(output, *paths, model)
        given = list(map(str, files)) if to in ("tei", "jats") else paths
        extracting.write_exports(
            extraction, given, to, output, encoding=encoding, skip_bad=skip_bad, cluster=cluster
        )
        return
    folder.mkdir(parents=True, exist_ok=True)
    targets = extracting.named_after(files, folder, writers.SUFFIXES[to], paths)
    with (
        extracting.spreading(extraction, cluster) as spread,
        console.progress("file", len(files), output) as count,
    ):
        each = count(over_files(files, encoding, spread, skip_bad))
        for target, results in zip(targets, each, strict=True):
            if results:
                console.emit(Paper().write(results, to, True), target)
