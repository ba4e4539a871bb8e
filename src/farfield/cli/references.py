"""farfield references"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

from farfield.cli import console, options
from farfield.errors import FarfieldError
from farfield.tasks.references.writers import GRAPHS, WRITERS

if TYPE_CHECKING:
    from farfield.formats.files import PathLike
    from farfield.tasks.references.batch import Item, Map, Parser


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
    if lines:
        if to or cluster:
            raise BadParameter("it takes neither --to nor --cluster.", param_hint="--lines")
        console.check_output(output, *paths, finder)
        console.emit(_labelled_lines(paths, finder, encoding, skip_bad), output)
        return
    folder = output if per_file and output is not None and output.is_dir() else None
    if folder is None:
        console.check_output(output, *paths, model, finder, note_model)
    target = to or (WRITERS.name_for(output) if output and not folder else WRITERS.default)

    from farfield.formats.files import check_encoding
    from farfield.formats.reading import find_files
    from farfield.runtime.executor import executor
    from farfield.tasks.references import batch
    from farfield.tasks.references.library import keys, merging

    check_encoding(encoding)
    files, alone = find_files(paths)
    # Rows are parsed in runs that cross files, so only one order gives one result.
    files = sorted(files, key=str) if merge else files
    places = [] if folder is None else _places(files, folder, WRITERS[target].SUFFIXES[0], paths)
    with ExitStack() as stack:
        parser = batch.Parser(model, finder, note_model, local, notes, encoding)
        if cluster is not None:
            parser = parser.with_models()
        spread = partial(stack.enter_context(executor(cluster)).map, crashed=batch.crashed)
        count = stack.enter_context(
            console.progress("row" if by_row else "file", None if by_row else len(files), output)
        )
        if by_row:
            written = _rows(files, alone, column, target, parser, spread, count, merge)
            console.emit(written, output)
            return
        lists = count(batch.parse_files(files, parser, spread, skip_bad))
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
            found = merging.merged(lists, within=merge)
        console.emit(WRITERS[target].write(_begun(found)), output)


def _labelled_lines(
    paths: list[str], finder: str | None, encoding: str | None, skip_bad: bool
) -> Iterator[str]:
    from farfield.formats.files import Input
    from farfield.formats.reading import find_files
    from farfield.formats.writers.jsonl import render
    from farfield.tasks.loading import load
    from farfield.tasks.references.finding import labelled_lines

    tagger = load(finder or "finder")
    for path in find_files(paths)[0]:
        try:
            file = Input(path)
            document = labelled_lines(file.data(), file.name, encoding, tagger)
        except FarfieldError as error:
            if not skip_bad:
                raise
            console.log.warning("skipped %s", error)
        else:
            yield render(replace(document, id=file.name))


def _begun(values: Iterable[Any]) -> Iterator[Any]:
    """Fetch the first value now, so that bad input fails before any output is written."""
    rest = iter(values)
    return chain(list(islice(rest, 1)), rest)


def _places(files: list["PathLike"], folder: Path, suffix: str, paths: list[str]) -> list[Path]:
    """Name each input's output after it: paper.bib, then paper-2.bib."""
    from farfield.tasks.references.variables import UniqueKeys

    stems = UniqueKeys()
    places = [folder / (stems.add(Path(file).stem) + suffix) for file in files]
    for place in places:
        console.check_output(place, *paths)
    return places


def _rows(
    files: list["PathLike"],
    alone: bool,
    column: str | None,
    target: str,
    parser: "Parser",
    spread: "Map",
    count: console.Counter,
    merge: bool,
) -> Iterator[str]:
    """Return the output for --each-line or --column. As CSV, a table keeps its own columns."""
    from farfield.formats.tables import Column
    from farfield.tasks.references import batch
    from farfield.tasks.references.library import keys, merging
    from farfield.tasks.references.writers.csv import write_beside

    table = Column(files, column, parser.encoding, same_header=target == "csv" and not merge)
    if merge:
        rows = ((row.file, item) for row, item in count(batch.parse_rows(table, parser, spread)))
        return WRITERS[target].write(_begun(merging.merged_rows(rows)))
    parsed, again = tee(_begun(count(batch.parse_rows(table, parser, spread))))
    items = keys.with_unique_ids(
        item if alone else keys.cited_in([row.file], item) for row, item in parsed
    )
    both = ((row.cells, item) for (row, _), item in zip(again, items, strict=True))
    if target != "csv" or table.header is None:
        return WRITERS[target].write(item for _, item in both)
    return chain(table.bom, write_beside(table.header.names, both, table.header.delimiter))
