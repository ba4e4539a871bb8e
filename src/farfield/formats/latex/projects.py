"""Which of a folder's files only serve a LaTeX paper, and so are no documents of their own."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from farfield.errors import FarfieldError
from farfield.formats.files import read_text, suffix_of
from farfield.formats.latex.including import has_text, included_files
from farfield.formats.latex.labels import COMMENT
from farfield.formats.paths import LATEX_SUFFIXES

_MAIN = re.compile(r"\\document(?:class|style)\b")
_GRAPHIC = re.compile(
    r"\\include(?:graphics|pdf|svg)\*?(?:\s*+\[[^\[\]]{0,1000}+\])?\s*+\{+([^{}]{1,500}+)\}"
)
_GRAPHICS_PATH = re.compile(r"\\graphicspath\s*+\{((?:\s*+\{[^{}]{0,500}+\}){1,50})")
_GRAPHIC_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg")
_PICTURES = (".png", ".jpg", ".jpeg")
# What TeX's tools read besides the text, and what they leave beside the main file.
_TOOLING = re.compile(r".*\.(?:bst|[bcdl]bx|dtx|ins|eps|aux|[ot]tf)|latexmkrc|Makefile")
_LEFT = re.compile(
    r"\.(?:log|out|toc|lo[ft]|bbl|blg|bcf|fls|dvi|spl|run\.xml|fdb_latexmk|synctex(?:\.gz)?)"
)


def without_parts(files: Sequence[Path], encoding: str | None) -> list[Path]:
    """Return the files without those that belong to a main file among them."""
    texts = cache(partial(read_text, encoding=encoding))

    def read(path: Path) -> str:
        return texts(path.resolve())

    sources = {path: _source(path, read) for path in files if suffix_of(path) in LATEX_SUFFIXES}
    mains = [path for path, source in sources.items() if _MAIN.search(source)]
    parts = {part for main in mains for part in _named_by(main, read)}
    folders = {main.parent for main in mains}
    stems = {main.with_suffix("") for main in mains}
    # A spare picture lies among the figures. A PDF there may be another paper.
    galleries = {part.parent for part in parts if part.suffix.lower() in _GRAPHIC_SUFFIXES}
    galleries -= {folder.resolve() for folder in folders}

    def is_part(path: Path) -> bool:
        if folders.isdisjoint(path.parents):
            return False
        if path.resolve() in parts or _TOOLING.fullmatch(path.name) or not has_text(path.name):
            return True
        if source := sources.get(path):
            return not (_MAIN.search(source) or "\\bibitem" in source)
        if left := _LEFT.search(path.name):
            return left.end() == len(path.name) and path.parent / path.name[: left.start()] in stems
        return suffix_of(path) in _PICTURES and path.parent.resolve() in galleries

    return [path for path in files if not is_part(path)]


def _source(path: Path, read: Callable[[Path], str]) -> str:
    """A file that cannot be read gives "", and stays for its reader to report."""
    with suppress(FarfieldError):
        return COMMENT.sub("", read(path)) + "\n"
    return ""


def _named_by(main: Path, read: Callable[[Path], str]) -> Iterator[Path]:
    """Yield the files that the paper includes, and each that one of its figures may be."""
    included = included_files(main, read)
    yield from (path for path in included if path != main.resolve())
    parts = (path for path in included if suffix_of(path) not in (".bib", ".bbl"))
    source = "".join(_source(path, read) for path in dict.fromkeys([main, *parts]))
    searched = re.findall(r"\{([^{}]*)\}", "".join(_GRAPHICS_PATH.findall(source)[-1:]))
    for name in set(_GRAPHIC.findall(source)):
        for folder in ("", *searched):
            for suffix in ("", *_GRAPHIC_SUFFIXES):
                with suppress(OSError):
                    path = main.parent / folder / (name.strip().strip('"') + suffix)
                    if suffix_of(path) in _GRAPHIC_SUFFIXES and path.is_file():
                        yield path.resolve()
