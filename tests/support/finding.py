"""What the finder's stage alone makes of a document."""

from typing import NamedTuple

from farfield.pipeline.analysis import How
from farfield.pipeline.sources import Source
from farfield.tasks.references.finding.entries import Entry
from farfield.tasks.references.lists import ENTRIES, LIST
from farfield.tasks.references.notes.works import NOTES, WITH_NOTES
from farfield.tasks.references.parser import finder_of


class Found(NamedTuple):
    entries: list[Entry]
    notes: list
    listed: list


def find(source, finder="finder"):
    pipeline = finder_of("references", finder)
    [found] = pipeline.run(pipeline.read(Source.of(source)), How(flags=frozenset([WITH_NOTES])))
    entries = [entry for each in found.of(LIST) for entry in each.meta[ENTRIES]]
    return Found(entries, found.of(NOTES), found.of(LIST))


def labelled_lines(source):
    return finder_of("references").extract(source)
