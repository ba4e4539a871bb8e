r"""A paper's files as one source: each \input is replaced by its file, and the list by its entries.

Only the main file's folder and those below are looked in, so that a stranger's paper cannot quote
other files. A command whose file is not found stays, for the reader to refuse if it is obeyed.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.files import read_text
from farfield.formats.latex.biblatex import entries_of, is_biblatex

# What TeX does not obey is matched first, and passed over.
_INERT = (
    r"\\[\\%]|%.*|\\verb\*?(?P<edge>[^\sa-zA-Z]).{0,500}?(?P=edge)"
    r"|\\begin\{(?P<block>verbatim|lstlisting|minted|comment)\}(?s:.*?)(?:\\end\{(?P=block)\}|\Z)"
)
_BRACED = r"\s*+\{{\s*+(?P<{}>[^{{}}]{{0,1000}}+)\}}".format
_OPTION = r"(?:\s*+\[[^\[\]]{0,1000}+\])"
_INPUT = re.compile(
    rf"{_INERT}|\\(?:input|include|subfile|(?:sub)?import\*?{_BRACED('folder')}){_BRACED('name')}"
    r"|\\input\s++(?P<bare>[^\s\\{}%]++)"
)
_LIST = re.compile(
    rf"{_INERT}|\\(?P<command>bibliography|addbibresource){_OPTION}?{_BRACED('names')}"
    rf"|\\(?P<prints>printbibliography)\b{_OPTION}?"
)
_WRITTEN = re.compile(
    rf"\\begin\{{filecontents\*?\}}{_OPTION}?{_BRACED('name')}"
    r"(?P<text>(?s:.*?))(?:\\end\{filecontents|\Z)"
)
_BEGIN, _END = r"\begin{document}", r"\end{document}"
_LAST_LINE = re.compile(r"(?m)^\s*?\\endinput\b")
# Drawings, and the files of TeX's own distribution that papers name with \input.
_WITHOUT_TEXT = re.compile(
    r".*\.(?:sty|cls|clo|def|cfg|fd|ldf|pgf|tikz|(?:pdf|eps|ps)_tex|(?:pdf|pdftex|pstex)_t)"
    r"|(?:glyphtounicode|epsf|psfig|xy|xypic|amssym|tcilatex|pictex|binhex|insbox)(?:\.tex)?"
)
_MOST_FILES = 5_000


def has_text(name: str) -> bool:
    """Return whether an included file may print something, or define what does."""
    return not _WITHOUT_TEXT.fullmatch(name)


def with_included_files(source: str, name: str, path: Path | None, encoding: str | None) -> str:
    """Return the source of the file at `path`, joined with all that it names and that is found."""
    if is_biblatex(source):
        return _list_of_bbl(source, name)
    project = _Project(name, path, partial(read_text, encoding=encoding))
    return project.with_list(project.joined(source, (path.resolve(),)) if path else source)


def included_files(path: Path, read: Callable[[Path], str]) -> list[Path]:
    """Return the files that belong to this one, up to any fault that reading it will report."""
    project = _Project(str(path), path, read)
    with suppress(FarfieldError):
        source = project.joined(read(path), (path.resolve(),))
        if any(x["command"] or x["prints"] for x in _LIST.finditer(source)):
            made = project.made_list()
            project.files += filter(None, [made, *project.databases(source).values()])
    return project.files


def _list_of_bbl(text: str, name: str) -> str:
    from farfield.formats.latex.listing import list_of

    return list_of(entries_of(text, name))


def _database_names(source: str) -> list[str]:
    lists = (command["names"] or "" for command in _LIST.finditer(source))
    names = (name.strip() for names in lists for name in names.split(","))
    return [name.removesuffix(".bib") + ".bib" for name in names if name]


class _Project:
    """`main` is None for a paper that is pasted or uploaded, which can open no file."""

    def __init__(self, name: str, main: Path | None, read: Callable[[Path], str]) -> None:
        self._name, self._read_text, self._size = name, read, 0
        self.files: list[Path] = []  # those that have been read
        self._folder = main.parent.resolve() if main else None
        self._found = cache(self._first_found)
        self._job = main.name.partition(".tex")[0] if main else ""

    def joined(self, source: str, open_files: tuple[Path, ...]) -> str:
        def content(command: re.Match[str]) -> str:
            name = (command["name"] or command["bare"] or "").strip().strip('"')
            if not (name and has_text(name)):
                return command[0]
            name = os.path.join(command["folder"] or "", name)  # noqa: PTH118
            beside = open_files[-1].parent / name
            if not (path := self._found(f"{name}.tex", name, f"{beside}.tex", str(beside))):
                return command[0]
            if path in open_files or len(open_files) > limits.NESTING:
                raise FarfieldError(f"{self._name}: {name[:80]!r} includes itself.")
            # A part that can be typeset alone has a preamble of its own.
            text = _LAST_LINE.split(self._read(path), maxsplit=1)[0]
            if _BEGIN in text and _BEGIN in source:
                text = text.partition(_BEGIN)[2].partition(_END)[0]
            # The braces keep its last line break and the next from making an empty line.
            return self.joined(text, (*open_files, path)).rstrip("\n") + "\n{}"

        return _INPUT.sub(content, source)

    def with_list(self, source: str) -> str:
        """Put in the list that BibTeX has made, or else one of the cited entries of the .bib."""
        commands = [x for x in _LIST.finditer(source) if x["command"] or x["prints"]]
        # To biblatex, \bibliography only names the files.
        places = [x for x in commands if x["prints"]]
        places = places or [x for x in commands if x["command"] == "bibliography"]
        if not places:
            return source
        listed, pieces, at = self._list(source), list[str](), 0
        for command in commands:
            pieces += source[at : command.start()], listed if command is places[0] else ""
            at = command.end()
        return "".join([*pieces, source[at:]])

    def made_list(self) -> Path | None:
        return self._found(f"{self._job}.bbl")

    def databases(self, source: str) -> dict[str, Path | None]:
        """Return each .bib, if it is found. Where a journal's class names it, any may be meant."""
        if not (names := _database_names(source)) and self._folder:
            beside = (x.name.removesuffix(".gz") for x in self._folder.glob("*.bib*"))
            names = sorted(name for name in beside if name.endswith(".bib"))
        return {name: self._found(name.replace("\\jobname", self._job)) for name in names}

    def _list(self, source: str) -> str:
        r"""Return the list, or else \bibliography with the name of the file that it lacks."""
        if made := self.made_list():
            if "\\bibitem" in (text := self._read(made)):
                return text
            if "\\entry{" in text:
                return _list_of_bbl(text, str(made))
        from farfield.formats.latex.listing import list_of_cited

        written = {x["name"]: x["text"] for x in _WRITTEN.finditer(source)}
        texts, lacking = {}, []
        for name, path in (named := self.databases(source)).items():
            if path or name in written:
                texts[str(path or name)] = self._read(path) if path else written[name]
            else:
                lacking.append(name)
        listed = list_of_cited(source, texts, are_all=not lacking) if texts else None
        if listed is None and texts and not lacking:
            raise FarfieldError(
                f"{self._name} takes its references from {', '.join(named)[:80]!r}, which has none "
                "of the cited works. Put the .bbl or the .bib that has them beside it."
            )
        return listed or f"\\bibliography{{{''.join(lacking[:1])}}}"

    def _first_found(self, *names: str) -> Path | None:
        if self._folder is None:
            return None
        for name in names:
            for packed in ("", ".gz"):
                path = Path(os.path.realpath(self._folder / (name + packed)))
                if path.is_relative_to(self._folder) and os.path.isfile(path):  # noqa: PTH113
                    hidden = any(x.startswith(".") for x in path.relative_to(self._folder).parts)
                    return None if hidden else path
        return None

    def _read(self, path: Path) -> str:
        text = self._read_text(path)
        self._size += len(text)
        self.files.append(path)
        limits.check_size(self._size, self._name)
        if len(self.files) > _MOST_FILES:
            raise FarfieldError(f"{self._name} includes over the limit of {_MOST_FILES:,} files.")
        return text
