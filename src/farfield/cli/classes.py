"""farfield classes"""

from typing import Annotated

from typer import Argument, Option

from farfield.cli import console, options
from farfield.errors import FarfieldError


def classes(
    vectors: Annotated[
        str,
        Argument(metavar="VECTORS", help="A word and its numbers on each line, commonest first."),
    ],
    output: options.Output = None,
    size: Annotated[
        list[int] | None,
        Option(
            min=2,
            max=65_536,
            metavar="N",
            help="The classes in one grouping. Repeatable.  [default: 100, 400 and 1600]",
        ),
    ] = None,
    words: Annotated[int, Option(min=2, metavar="N", help="The most words to read.")] = 300_000,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Group words into classes by their vectors, for train --lexicon."""
    console.check_output(output, vectors)

    from farfield.features.clustering import cluster, default_sizes
    from farfield.formats.vectors import read_vectors

    names, table = read_vectors(vectors, words, encoding)
    sizes = sorted(size or default_sizes(len(names)))
    if sizes[-1] > len(names):
        raise FarfieldError(f"{vectors} has {len(names)} words, too few for {sizes[-1]} classes.")
    rows = zip(names, *(column.tolist() for column in cluster(table, sizes, seed)), strict=True)
    console.emit(("\t".join(map(str, row)) + "\n" for row in rows), output)
