"""Output formats by name and by a file's suffix."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePath
from typing import Generic, Protocol, TypeVar

from farfield.errors import FarfieldError, unknown

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A program that opens such a file expects the format that its name gives.
_OF_A_FORMAT = re.compile(
    r"\.(?:xls[xm]?|docx?|pptx?|od[tsp]|rtf|pdf|epub|zip|parquet|[ct]sv|html?|xml|jsonl?|ya?ml"
    r"|md|tex|bib|ris|enw|rdf)"
)

log = logging.getLogger("farfield")


def harmless(text: str) -> str:
    """Text in which nothing can command a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def default_format(path: str | os.PathLike[str], default: str, known: Iterable[str]) -> str:
    """Return the default for a name with no known suffix, unless it promises another format."""
    suffix = PurePath(PurePath(path).name.lower().removesuffix(".gz")).suffix
    if _OF_A_FORMAT.fullmatch(suffix):
        raise FarfieldError(
            f"cannot write {path}: this result has no {suffix} format. "
            f"End the name in one of {', '.join(known)}."
        )
    if suffix:
        log.warning("no format ends in %s, so %s is written as %s.", suffix, path, default)
    return default


class OutputFormat(Protocol):
    """What each format's module declares. The first of its suffixes is given to new files."""

    @property
    def SUFFIXES(self) -> tuple[str, ...]: ...


Module = TypeVar("Module", bound=OutputFormat)


class OutputFormats(Generic[Module]):
    """Formats that are each one module.

    Args:
        names: The formats. The first is that of a file whose name does not tell.
        modules: Imports their modules, in that order. It waits until then to keep --help quick.
    """

    def __init__(self, names: Sequence[str], modules: Callable[[], Sequence[Module]]) -> None:
        self._names, self._modules, self.default = names, modules, names[0]

    def names(self) -> list[str]:
        return list(self._names)

    def __getitem__(self, name: str) -> Module:
        if name not in self._names:
            raise unknown("output format", name, self._names)
        return dict(zip(self._names, self._modules(), strict=True))[name]

    def name_for(self, path: str | os.PathLike[str]) -> str:
        """Return the format with the longest suffix that ends this file's name, ignoring .gz."""
        name = PurePath(path).name.lower().removesuffix(".gz")
        claims = [
            (s, each) for each in self.names() for s in self[each].SUFFIXES if name.endswith(s)
        ]
        if not claims:
            known = [suffix for each in self.names() for suffix in self[each].SUFFIXES[:1]]
            return default_format(path, self.default, known)
        longest = max((suffix for suffix, _ in claims), key=len)
        *others, last = [each for suffix, each in claims if suffix == longest]
        if others:
            raise FarfieldError(
                f"{path}: a {longest} file can be {', '.join(others)} or {last}. "
                "Say which with --to."
            )
        return last
