"""farfield resume"""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from farfield.cli import console, extracting, options


def resume(
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...", help="Files such as PDF, DOCX or text, folders, or - for stdin."
        ),
    ],
    output: options.Output = None,
    model: options.OwnModel = "resume",
    encoding: options.Encoding = None,
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Log a bad file and go on, instead of stopping.")
    ] = False,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
) -> None:
    """Parse résumés into JSON Resume. Several files, or a folder, give one JSON line each."""
    options.use_threads(threads)
    console.check_output(output, *paths, model)

    from farfield.pipeline.files import Extraction
    from farfield.tasks.resume.parsing import resume_model

    extraction = Extraction(partial(resume_model, model))
    extracting.write_exports(
        extraction, paths, None, output, encoding=encoding, skip_bad=skip_bad, cluster=cluster
    )
