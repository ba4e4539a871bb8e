"""farfield resume"""

from functools import partial
from typing import Annotated

from typer import Argument, Context

from farfield.cli import console, options
from farfield.cli.extracting import inputs_of


def resume(
    command: Context,
    paths: Annotated[
        list[str],
        Argument(
            metavar="PATH...", help="Files such as PDF, DOCX or text, folders, or - for stdin."
        ),
    ],
    output: options.Output = None,
    model: options.OwnModel = "resume",
    encoding: options.Encoding = None,
    skip_bad: options.SkipBadFiles = False,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
) -> None:
    """Parse résumés into JSON Resume. Several files, or a folder, give one JSON line each."""
    options.use_threads(threads)
    console.check_output(output, *paths, model, encoding=encoding)
    options.format_of(output, {".json": "json", ".jsonl": "json"}, "json")  # checks any other

    module = "farfield.tasks.resume.recipe"
    inputs = inputs_of(command, paths, encoding, skip_bad, cluster, module)
    from farfield.pipeline.files import Extraction
    from farfield.tasks.loading import pipeline_for

    inputs.write(Extraction(partial(pipeline_for, "resume", model)), None, output)
