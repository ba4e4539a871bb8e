"""From a paper's plain values to the text of a file."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

SUFFIXES = {"tei": ".tei.xml", "jats": ".jats.xml", "markdown": ".md", "json": ".json"}


def written(paper: Mapping[str, Any], to: str) -> str:
    """Return a paper as "tei", "jats" or "markdown"."""
    return str(import_module(f"{__name__}.{to}").write(paper))
