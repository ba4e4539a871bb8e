"""farfield references"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, BadParameter, Context, Option

from farfield.cli import console, options
from farfield.cli.extracting import Inputs, inputs_of
from farfield.errors import warn_unused
from farfield.tasks.references.writers import GRAPHS, WRITERS

if TYPE_CHECKING:
    from farfield.pipeline.files import Extraction
    from farfield.tasks.references.items.item import Item

T = TypeVar("T")


def references(
    command: Context,
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...",
            help="Papers or lists (PDF, DOCX, text), libraries (BibTeX, RIS, CSL-JSON), folders, "
            "or - for stdin.",
        ),
    ],
    to: Annotated[
        str | None, options.choice(WRITERS.names(), "[default: by the suffix of -o, else csl]")
    ] = None,
    output: options.Output = None,
    each_line: Annotated[
        bool, Option("--each-line", help="Every line is one reference, and gives one item.")
    ] = False,
    column: Annotated[
        str | None,
        Option(metavar="NAME", help="Read CSV: every cell of this column gives one item."),
    ] = None,
    per_file: Annotated[
        bool,
        Option(
            "--per-file",
            help="Keep each file's list whole, instead of making one item of a work that several "
            "cite. If -o is a folder, each list gets a file in it.",
        ),
    ] = False,
    merge: Annotated[
        bool,
        Option("--merge", help="Make one item of a work that is repeated in one file or in rows."),
    ] = False,
    notes: Annotated[
        bool, Option("--notes", help="After a list, add the works that only the notes cite.")
    ] = False,
    model: options.OwnModel = "references",
    finder: Annotated[
        str | None, Option(metavar="MODEL", help="Your own model for finding and cutting lists.")
    ] = None,
    note_model: Annotated[
        str | None, Option(metavar="MODEL", help="Your own model for the citations in notes.")
    ] = None,
    lines: Annotated[
        bool,
        Option(
            "--lines",
            help="Write each file's lines with the finder's labels, as JSON Lines to correct and "
            "to train on with --from finder.",
        ),
    ] = False,
    local: options.Local = False,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBadFiles = False,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
) -> None:
    """Parse the references of papers, lists or a table into one library."""
    options.use_threads(threads)
    by_row = each_line or column is not None
    if each_line and column is not None:
        raise BadParameter("give either it or --column.", param_hint="--each-line")
    for flag, given in {"--per-file": per_file, "--notes": notes, "--lines": lines}.items():
        if given and by_row:
            raise BadParameter("it is for papers and lists, not for rows.", param_hint=flag)
    if merge and (per_file or lines):
        raise BadParameter("it takes neither --per-file nor --lines.", param_hint="--merge")
    output = None if str(output) == "-" else output
    if lines and to:
        raise BadParameter("it always writes JSON Lines.", param_hint="--lines")
    folder = output if per_file and not lines and output is not None and output.is_dir() else None
    if folder is None:
        console.check_output(output, *paths, model, finder, note_model, encoding=encoding)
    target = to or (
        WRITERS.name_for(output) if output and not (folder or lines) else WRITERS.default
    )
    module = None if by_row else "farfield.tasks.references.parser"
    inputs = inputs_of(command, paths, encoding, skip_bad, cluster, module)
    from farfield.formats.writers.jsonl import render
    from farfield.pipeline.files import Extraction
    from farfield.tasks.references import parser

    if lines:
        only_fields = model != "references" and (finder or not parser.has_finder(model))
        idle = {"--notes": notes, "--per-file": per_file, "--note-model": note_model}
        _warn_of({**idle, "--model": only_fields}, "--lines runs only the finder, on each file")
    elif by_row:
        idle = {"--finder": finder, "--note-model": note_model}
        _warn_of(idle, "each row is one reference already")
    if merge:
        # Rows are parsed in runs that cross files, so only one order gives one result.
        inputs = replace(inputs, files=sorted(inputs.files, key=str))
    load = parser.finder_of if lines else parser.pipeline_of
    pipeline = partial(load, model, finder or "finder", note_model or "notes")
    extraction = Extraction(pipeline, parser.how_of(local, notes))
    if by_row:
        _write_rows(inputs, extraction, column, target, output, merge)
    elif lines:
        with inputs.results(extraction, output) as by_file:
            console.emit((render(body) for found in by_file for _, body in found), output)
    elif folder is not None:
        places = inputs.outputs_in(folder, WRITERS[target].SUFFIXES[0], paths)
        with inputs.results(extraction, output) as by_file:
            for place, found in zip(places, by_file, strict=True):
                if found and (items := found[0][1]):
                    console.emit(WRITERS[target].write(items), place)
    else:
        if target in GRAPHS and not per_file:
            from farfield.tasks.paper.citable import Citations, with_paper_stages

            extraction = Citations(partial(with_paper_stages, pipeline), extraction.how)
        _write_library(inputs, extraction, target, output, per_file, merge)


def _warn_of(idle: Mapping[str, object], reason: str) -> None:
    """Say of each of these options that was given that it has no effect."""
    for flag, given in idle.items():
        if given:
            warn_unused(flag, reason)


def _write_library(
    inputs: Inputs,
    extraction: "Extraction",
    target: str,
    output: Path | None,
    per_file: bool,
    merge: bool,
) -> None:
    """Write the items of all files as one library. For a graph, each result is a whole paper."""
    from farfield.tasks.references.library import keys

    with inputs.results(extraction, output) as by_file:
        lists = (found[0] if found else ("", list["Item"]()) for found in by_file)
        items: Iterable[Item]
        if inputs.alone and not merge and target not in GRAPHS:
            [(_, items)] = lists
        elif per_file:
            cited = (keys.cited_in([name], item) for name, own in lists for item in own)
            items = keys.with_unique_ids(cited)
        else:
            from farfield.tasks.references.library import merging

            papers = (paper for found in by_file for _, paper in found)
            items = merging.merged(papers if target in GRAPHS else lists, within=merge)
        console.emit(WRITERS[target].write(_with_first_fetched(items)), output)


def _write_rows(
    inputs: Inputs,
    extraction: "Extraction",
    column: str | None,
    target: str,
    output: Path | None,
    merge: bool,
) -> None:
    """Write the items for --each-line or --column. As CSV, a table keeps its own columns."""
    from farfield.formats.tables import Column
    from farfield.pipeline.files import over_rows
    from farfield.tasks.references.library import keys, merging
    from farfield.tasks.references.writers.csv import write_beside

    table = Column(inputs.files, column, inputs.encoding, same_header=target == "csv" and not merge)
    with inputs.mapping(extraction) as apply, console.progress("row", None, output) as count:
        parsed = count(over_rows(table, apply))
        if merge:
            merged = merging.merged_rows((row.file, item) for row, item in parsed)
            console.emit(WRITERS[target].write(_with_first_fetched(merged)), output)
            return
        parsed, rows = tee(_with_first_fetched(parsed))
        items = keys.with_unique_ids(
            item if inputs.alone else keys.cited_in([row.file], item) for row, item in parsed
        )
        both = ((row.cells, item) for (row, _), item in zip(rows, items, strict=True))
        if target != "csv" or (header := table.header) is None:
            console.emit(WRITERS[target].write(item for _, item in both), output)
        else:
            beside = write_beside(header.names, both, header.delimiter)
            console.emit(chain(table.bom, header.written_titles(), beside), output)


def _with_first_fetched(values: Iterable[T]) -> Iterator[T]:
    """Fetch the first value now, so that bad input fails before any output is written."""
    rest = iter(values)
    return chain(list(islice(rest, 1)), rest)
