"""`read`, with the formats that only a task can make labelled documents of."""

import re

from farfield.formats.files import Input
from farfield.formats.reading import read as read
from farfield.formats.registry import Documents, Evidence, reader

_CSL_KEY = re.compile(r'"(?:container-title|date-parts|family|literal)"\s*:|"custom"\s*:\s*\{')


def _is_csl(file: Input) -> bool:
    opening = file.opening
    is_json = opening.lstrip().startswith(("[", "{")) and bool(re.search(r'"type"\s*:', opening))
    return is_json and bool(_CSL_KEY.search(opening)) and not re.search(r'"text"\s*:', opening)


@reader("csl", _is_csl, Evidence.VOCABULARY)
def _read_csl(file: Input, labels: bool) -> Documents:
    from farfield.tasks.references.corrected import read_csl

    return read_csl(file, labels)
