"""Whether an item is wholly right."""

from collections.abc import Mapping
from typing import Any

from farfield.tasks.references.alignment import letters

# The variables that identify a work. Place, series, edition and notes are not judged.
JUDGED = (
    *("type", "author", "editor", "issued", "title", "container-title", "volume", "issue", "page"),
    *("publisher", "DOI", "URL", "arXiv"),
)
_FAMILY = ("literal", "dropping-particle", "non-dropping-particle", "family")


def wrong_variables(truth: Mapping[str, Any], item: Mapping[str, Any]) -> list[str]:
    """The judged variables that differ in their letters and digits. A date is its year."""
    return [name for name in JUDGED if _value(truth, name) != _value(item, name)]


def _value(item: Mapping[str, Any], variable: str) -> object:
    value = item.get(variable)
    if variable in ("author", "editor"):
        return [
            (letters("".join(name.get(key, "") for key in _FAMILY)), letters(name.get("given", "")))
            for name in value or ()
        ]
    if variable == "arXiv" and item.get("archive") == "arXiv":
        value = item.get("number")
    elif variable == "issued":
        value = next(iter(((value or {}).get("date-parts") or [[]])[0]), "")
    return letters(str(value or ""))
