"""farfield inspect"""

from typing import Annotated

from typer import Option

from farfield.cli import console, options


def inspect(
    model: options.Model,
    top: Annotated[
        int, Option(min=0, metavar="N", help="How many of each label's strongest features to list.")
    ] = 5,
) -> None:
    """Show a model's labels, features and constraints."""
    from farfield.pipeline.describing import describe
    from farfield.tasks.loading import load

    console.emit(console.harmless(line) + "\n" for line in describe(load(model), top))
