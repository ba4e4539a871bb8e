"""Values that BibTeX and RIS write alike."""

import re
from typing import Any

from farfield.tasks.references.items.dates import parse_date

# In a field of its own, 2004-04 is a month. In running text it may be a range of years.
_MONTH = re.compile(r"(\d{4})[-/](0?[1-9]|1[0-2])(?:/+(?:\D.*)?)?")


def date_of(text: str) -> dict[str, Any] | None:
    month = _MONTH.fullmatch(text)
    return {"date-parts": [[int(month[1]), int(month[2])]]} if month else parse_date(text)


def doi_of(text: str) -> str:
    return re.sub(r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi:)", "", text)
