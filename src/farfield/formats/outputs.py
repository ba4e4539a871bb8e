"""Output formats by name: each is one module of a package, so adding one takes one file."""

import logging
import os
import pkgutil
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import Generic, Protocol, TypeVar, cast

from farfield.errors import FarfieldError, unknown

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

log = logging.getLogger("farfield")


def harmless(text: str) -> str:
    """Text in which nothing can command a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


class OutputFormat(Protocol):
    """What each format's module declares. The first of its suffixes is given to new files."""

    SUFFIXES: tuple[str, ...]


Module = TypeVar("Module", bound=OutputFormat)


@dataclass(frozen=True)
class OutputFormats(Generic[Module]):
    """The formats in a package, named after their modules. Names that begin with _ are helpers.

    Args:
        package: The package's `__name__`.
        path: Its `__path__`.
        default: The format of a file whose name does not tell.
    """

    package: str
    path: Iterable[str]
    default: str

    def names(self) -> list[str]:
        """List the formats, the default first. Nothing is imported, which keeps --help quick."""
        found = [module.name for module in pkgutil.iter_modules(self.path) if module.name[0] != "_"]
        return sorted(found, key=lambda name: (name != self.default, name))

    def __getitem__(self, name: str) -> Module:
        if name not in self.names():
            raise unknown("output format", name, self.names())
        return cast(Module, import_module(f"{self.package}.{name}"))

    def name_for(self, path: str | os.PathLike[str]) -> str:
        """Return the format with the longest suffix that ends this file's name, ignoring .gz."""
        name = PurePath(path).name.lower().removesuffix(".gz")
        claims = [
            (s, each) for each in self.names() for s in self[each].SUFFIXES if name.endswith(s)
        ]
        if not claims:
            if suffix := PurePath(name).suffix:
                log.warning(
                    "no format ends in %s, so %s is written as %s.", suffix, path, self.default
                )
            return self.default
        longest = max((suffix for suffix, _ in claims), key=len)
        *others, last = [each for suffix, each in claims if suffix == longest]
        if others:
            raise FarfieldError(
                f"{path}: a {longest} file can be {', '.join(others)} or {last}. "
                "Say which with --to."
            )
        return last
