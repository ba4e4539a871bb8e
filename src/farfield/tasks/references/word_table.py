"""In which kinds of field each word is usual, as counted in records and lists of names.

The table is a bundled file that the views `word-field@1` and `clause-field@1` read. A table with
other contents therefore needs new versions of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.tagger import model_file

FIELDS = ("given", "family", "title", "journal", "meeting", "publisher", "place", "organisation")
FILE = "reference-words.ff"


@component("reference-words@1")
@dataclass(frozen=True, eq=False)
class WordTable:
    """`words` holds N words in lower case, one a line.

    costs (N, fields): how much rarer the word is in each field than in the one where it is
    commonest, in half nats.
    """

    words: str
    costs: NDArray[np.uint8]

    def __post_init__(self) -> None:
        if self.costs.shape != (self.words.count("\n") + 1, len(FIELDS)):
            raise FarfieldError("the table of words does not fit its costs.")

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.words.split("\n"), range(len(self.costs)), strict=True))

    def costs_of(self, words: Sequence[str]) -> NDArray[np.int32]:
        """The costs (words, fields), which are all 0 for a word that is not in the table."""
        rows = np.fromiter(map(self._rows.get, map(str.lower, words), repeat(-1)), np.int64)
        return (self.costs[rows] * (rows >= 0)[:, None]).astype(np.int32)


@cache
def bundled_table() -> WordTable:
    table: WordTable = model_file.loads((files("farfield") / "bundled" / FILE).read_bytes(), FILE)
    return table
