"""farfield resume"""

import json
import logging
from collections.abc import Callable
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from farfield.cli import console, options
from farfield.errors import FarfieldError

if TYPE_CHECKING:
    from farfield.formats.files import PathLike

log = logging.getLogger("farfield")


def resume(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH...", help="Text, Markdown, PDF or DOCX, folders, or - for stdin."),
    ],
    output: options.Output = None,
    model: options.OwnModel = "resume",
    encoding: options.Encoding = None,
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Log a bad file and go on, instead of stopping.")
    ] = False,
) -> None:
    """Parse résumés into JSON Resume. Several files, or a folder, give one JSON line each."""
    console.check_output(output, *paths, model)

    from farfield.formats.files import check_encoding
    from farfield.formats.reading import find_files
    from farfield.tasks.resume.parsing import parse_resume, resume_model

    check_encoding(encoding)
    files, alone = find_files(paths)
    tagger = resume_model(model)

    def parse(path: "PathLike") -> dict[str, Any]:
        parsed = parse_resume(path, model=tagger, encoding=encoding)
        return parsed if alone else parsed | {"meta": {"file": str(path), **parsed["meta"]}}

    if alone:
        indent = None if str(output).endswith(".jsonl") else 2
        console.emit([json.dumps(parse(files[0]), indent=indent, ensure_ascii=False), "\n"], output)
        return
    with console.progress("file", len(files), output) as count:
        lines = filter(None, count(_line(parse, path, skip_bad) for path in files))
        first = list(islice(lines, 1))
        if not first:
            raise FarfieldError(f"none of the {len(files):,} files could be parsed.")
        console.emit(chain(first, lines), output)


def _line(parse: Callable[["PathLike"], dict[str, Any]], path: "PathLike", skip_bad: bool) -> str:
    """Return a file's line of the output, or nothing if it is skipped."""
    try:
        return json.dumps(parse(path), ensure_ascii=False) + "\n"
    except FarfieldError as error:
        if not skip_bad:
            raise FarfieldError(f"{error} --skip-bad leaves such a file out.") from error
        log.warning("skipped %s", error)
        return ""
