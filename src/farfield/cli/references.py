"""farfield references"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, tee
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from farfield.cli import console, options
from farfield.cli.extracting import begun, named_after, spreading, start_workers
from farfield.tasks.references.writers import GRAPHS, WRITERS

if TYPE_CHECKING:
    from farfield.formats.files import PathLike
    from farfield.pipeline.files import Map
    from farfield.tasks.references.items.item import Item


def references(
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
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Log a bad file and go on, instead of stopping.")
    ] = False,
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
        console.check_output(output, *paths, model, finder, note_model)
    target = to or (
        WRITERS.name_for(output) if output and not (folder or lines) else WRITERS.default
    )
    if not by_row:
        start_workers(paths, cluster, "farfield.tasks.references.parser")

    from farfield.formats.files import check_encoding
    from farfield.formats.reading import find_files
    from farfield.formats.writers.jsonl import render
    from farfield.pipeline.files import Extraction, over_files
    from farfield.tasks.references import parser
    from farfield.tasks.references.library import keys

    check_encoding(encoding)
    files, alone = find_files(paths)
    # Rows are parsed in runs that cross files, so only one order gives one result.
    files = sorted(files, key=str) if merge else files
    places = (
        [] if folder is None else named_after(files, folder, WRITERS[target].SUFFIXES[0], paths)
    )
    load = parser.finder_of if lines else parser.pipeline_of
    pipeline = partial(load, model, finder or "finder", note_model or "notes")
    extraction = Extraction(pipeline, parser.how_of(local, notes))
    if is_graph := target in GRAPHS and not (by_row or per_file):
        from farfield.tasks.paper import citable

        extraction = citable.Citations(partial(citable.with_paper_stages, pipeline), extraction.how)
    with (
        spreading(extraction, cluster) as spread,
        console.progress(
            "row" if by_row else "file", None if by_row else len(files), output
        ) as count,
    ):
        if by_row:
            console.emit(
                _rows(files, alone, column, target, encoding, spread, count, merge), output
            )
            return
        results = count(over_files(files, encoding, spread, skip_bad))
        if lines:
            console.emit((render(body) for found in results for _, body in found), output)
            return
        lists = (next(iter(found), ("", list["Item"]())) for found in results)
        if folder is not None:
            for place, (_, items) in zip(places, lists, strict=True):
                if items:
                    console.emit(WRITERS[target].write(items), place)
            return
        found: Iterable[Item]
        if alone and not merge and target not in GRAPHS:
            [(_, found)] = lists
        elif per_file:
            cited = (keys.cited_in([name], item) for name, items in lists for item in items)
            found = keys.with_unique_ids(cited)
        else:
            from farfield.tasks.references.library import merging

            papers = (paper for each in results for _, paper in each)
            found = merging.merged(papers if is_graph else lists, within=merge)
        console.emit(WRITERS[target].write(begun(found)), output)


def _rows(
    files: list["PathLike"],
    alone: bool,
    column: str | None,
    target: str,
    encoding: str | None,
    spread: "Map",
    count: console.Counter,
    merge: bool,
) -> Iterator[str]:
    """Return the output for --each-line or --column. As CSV, a table keeps its own columns."""
    from farfield.formats.tables import Column
    from farfield.pipeline.files import over_rows
    from farfield.tasks.references.library import keys, merging
    from farfield.tasks.references.writers.csv import write_beside

    table = Column(files, column, encoding, same_header=target == "csv" and not merge)
    if merge:
        rows = ((row.file, item) for row, item in count(over_rows(table, spread)))
        return WRITERS[target].write(begun(merging.merged_rows(rows)))
    parsed, again = tee(begun(count(over_rows(table, spread))))
    items = keys.with_unique_ids(
        item if alone else keys.cited_in([row.file], item) for row, item in parsed
    )
    both = ((row.cells, item) for (row, _), item in zip(again, items, strict=True))
    if target != "csv" or table.header is None:
        return WRITERS[target].write(item for _, item in both)
    return chain(table.bom, write_beside(table.header.names, both, table.header.delimiter))
