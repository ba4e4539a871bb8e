"""Word vectors as text, as GloVe, fastText and word2vec write them."""

from itertools import islice

import numpy as np

from farfield._kernels.arrays import Float32s
from farfield.errors import FarfieldError
from farfield.formats.files import Input


def read_vectors(path: str, most: int, encoding: str | None = None) -> tuple[list[str], Float32s]:
    """The first `most` words and their vectors (N, D). Of a repeated word, the first counts."""
    file = Input(path, encoding=encoding)
    rows = ((number, line) for number, line in enumerate(file.lines(), 1) if line.strip())
    vectors: dict[str, Float32s] = {}
    width = 0
    for number, line in islice(rows, most + 1):
        # A word may hold a no-break space, so only plain spaces and tabs separate.
        fields = [field for field in line.replace("\t", " ").split(" ") if field]
        if not width and len(fields) == 2 and all(map(str.isdecimal, fields)):
            width = int(fields[1])
            continue
        width = width or len(fields) - 1
        try:
            vector = np.array(fields[-width:], np.float32)
        except ValueError:
            vector = np.zeros(0, np.float32)
        if not 1 < len(vector) == width < len(fields) or not np.isfinite(vector).all():
            raise FarfieldError(
                f"{file.name}, line {number}: expected a word and {max(width, 2)} numbers, found "
                f"{line[:40]!r}. Give vectors as text, such as fastText's .vec or GloVe's .txt."
            )
        vectors.setdefault(" ".join(fields[:-width]), vector)
    file.close()
    if not vectors:
        raise FarfieldError(f"{file.name} has no vectors. Each line holds a word and its numbers.")
    return list(vectors)[:most], np.stack(list(vectors.values())[:most])
