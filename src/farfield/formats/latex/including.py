r"""A paper's files as one source: each \input is replaced by its file, and the list by its entries.

Only the main file's folder and those below are looked in, so that a stranger's paper cannot quote
other files. A command whose file is not found stays, for the reader to refuse if it is obeyed.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.files import read_text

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


def with_included_files(source: str, path: Path | None, encoding: str | None) -> str:
    """Return the source of the file at `path`, joined with all that it names and that is found."""
    if path is None:
        return source
    project = _Project(path, encoding, len(source))
    return project.with_list(project.joined(source, (path.resolve(),)))


def included_files(path: Path, encoding: str | None) -> list[Path]:
    """Return the files that reading this one reads too, up to any fault that it reports."""
    project = _Project(path, encoding, 0)
    with suppress(FarfieldError):
        source = project.joined(read_text(path, encoding), (path.resolve(),))
        project.with_list(source)
        if _database_names(source):  # a .bbl may have stood in for them
            project.files += project.databases(source)
    return project.files


def _database_names(source: str) -> list[str]:
    lists = (command["names"] or "" for command in _LIST.finditer(source))
    return [name.strip() for names in lists for name in names.split(",") if name]


class _Project:
    def __init__(self, main: Path, encoding: str | None, size: int) -> None:
        self._main, self._encoding, self._size = main, encoding, size
        self.files: list[Path] = []  # those that have been read
        self._folder = main.parent.resolve()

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
                raise FarfieldError(f"{self._main}: {name[:80]!r} includes itself.")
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
        if not places or (listed := self._list(source)) is None:
            return source
        pieces, at = list[str](), 0
        for command in commands:
            pieces += source[at : command.start()], listed if command is places[0] else ""
            at = command.end()
        return "".join([*pieces, source[at:]])

    def databases(self, source: str) -> list[Path]:
        """Return the .bib files that are found. A journal's class may name them itself."""
        tried = _database_names(source) or sorted(x.name for x in self._folder.glob("*.bib"))
        return [path for x in tried if (path := self._found(x.removesuffix(".bib") + ".bib"))]

    def _list(self, source: str) -> str | None:
        made = self._found(self._main.name.partition(".tex")[0] + ".bbl")
        # biblatex's .bbl holds fields, and no \bibitem.
        if made and "\\bibitem" in (text := self._read(made)):
            return text
        if not (paths := self.databases(source)):
            return None
        from farfield.formats.latex.listing import list_of_cited

        databases = {str(path): self._read(path) for path in paths}
        return list_of_cited(source, databases, are_all=len(paths) == len(_database_names(source)))

    def _found(self, *names: str) -> Path | None:
        for name in names:
            for packed in ("", ".gz"):
                path = Path(os.path.realpath(self._folder / (name + packed)))
                if path.is_relative_to(self._folder) and os.path.isfile(path):  # noqa: PTH113
                    hidden = any(x.startswith(".") for x in path.relative_to(self._folder).parts)
                    return None if hidden else path
        return None

    def _read(self, path: Path) -> str:
        text = read_text(path, self._encoding)
        self._size += len(text)
        self.files.append(path)
        limits.check_size(self._size, str(self._main))
        if len(self.files) > _MOST_FILES:
            raise FarfieldError(f"{self._main} includes over the limit of {_MOST_FILES:,} files.")
        return text
