"""Whole names of cities and whole job titles, which show where such a field begins and ends."""

import gzip
from functools import cache, partial
from importlib.resources import files
from itertools import pairwise

from farfield.core.batch import Batch
from farfield.features.views import Column
from farfield.tasks.resume.registries import VIEWS

LONGEST = 5  # in pieces


@cache
def _phrases(name: str) -> frozenset[str]:
    """Each is its pieces in small letters, with spaces between; see training/resumes/lists.py.

    The file is part of what its view is, so it never changes.
    """
    data = (files("farfield.tasks.resume") / f"{name}-1.txt.gz").read_bytes()
    return frozenset(gzip.decompress(data).decode().splitlines())


def _in_phrase(name: str, batch: Batch) -> Column:
    """A word's place in the longest listed phrase that holds it."""
    known, lower = _phrases(name), [word.lower() for word in batch.vocabulary]
    words, marks = [lower[k] for k in batch.types.tolist()], ["no"] * len(batch)
    for at, high in pairwise(batch.offsets.tolist()):
        while at < high:
            ends = range(min(at + LONGEST, high), at, -1) if words[at].isalpha() else ()
            end = next((end for end in ends if " ".join(words[at:end]) in known), at)
            if end > at:
                inner = ["inner"] * (end - at - 2)
                marks[at:end] = ["first", *inner, "last"] if end - at > 1 else ["only"]
            at = max(end, at + 1)
    return Column.of(marks)


VIEWS.add("entry-city@1", partial(_in_phrase, "cities"))
VIEWS.add("entry-title@1", partial(_in_phrase, "titles"))
