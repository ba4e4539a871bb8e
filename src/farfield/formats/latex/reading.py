"""The commands that are left once macros are expanded: type, structure, notes and definitions."""

import calendar
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.flow import Flow
from farfield.formats.latex.including import has_text, with_included_files
from farfield.formats.latex.labels import FLOATS, Labels, Sections
from farfield.formats.latex.tokens import VERBATIM, Macro, Stream, tokenise
from farfield.layout.lines import Line, Piece

_SIGNS = {"--": "–", "---": "—", "``": "“", "''": "”", "~": " ", "&": "\t"}
_SIZES = {
    **{"tiny": 5, "scriptsize": 7, "footnotesize": 8, "small": 9, "normalsize": 10},
    **{"large": 12, "Large": 14, "LARGE": 17, "huge": 20, "Huge": 25},
}
_DEFINING = re.compile(r"\\(?:[gex]?def|(?:re)?newcommand|providecommand|DeclareRobustCommand)")
# These are followed by a length or a number without braces.
_MEASURED = re.compile(
    r"\\(?:[hv]skip|kern|penalty|spacefactor|itemsep|par(?:skip|indent)|hangindent)"
)
_MEASURE = re.compile(r"[ =.+-]|\d+|pt|em|ex|[cm]m|plus|minus|fill?")
_CONDITION = re.compile(r"\\if(?!thenelse|f$)[a-zA-Z@]*")
_SETTING = re.compile(r"\\([a-zA-Z@]+)(true|false)")  # of a switch that \newif has made
_BIBLIOGRAPHY = ("thebibliography", "mcitethebibliography")
_PICTURES = ("picture", "tikzpicture", "pgfpicture")
_UNSEEN = ("comment", "filecontents", "filecontents*", "CCSXML", *_PICTURES)
# Environments that print their name.
_NAMED = {"abstract": r"\@date{\bf Abstract}\par"}
_NAMED |= dict.fromkeys(("keyword", "keywords", "IEEEkeywords"), r"{\bf Keywords:} ")
_LISTS = ("itemize", "enumerate", "description")
# Environments with this many arguments that are not printed.
_ARGUMENTS = {"tabular": 1, "tabular*": 2, "tabularx": 2, "longtable": 1, "array": 1, "minipage": 1}
_ARGUMENTS |= {"multicols": 1, "list": 2, "otherlanguage": 1, **dict.fromkeys(_BIBLIOGRAPHY, 1)}
# A résumé's class prints these, though they are given before the document begins. Each has what
# goes between its arguments.
_DETAILS = dict.fromkeys(
    """name firstname familyname lastname position tagline email phone mobile homepage social github
    linkedin location extrainfo personalinfo quote""".split(),  # noqa: SIM905
    " ",
) | {"address": ", "}


@dataclass(frozen=True, slots=True)
class _Group:
    """The state that braces and environments save and restore."""

    look: Piece = Piece("", 10.0)  # noqa: RUF009
    shown: bool = True
    items: Any = None  # the numbers of a list's items
    floating: str = ""  # what a caption here is called
    closing: Callable[[], None] | None = None


def read_latex(file: Input) -> Document:
    source = with_included_files(file.text(), file.path, file.encoding)
    if re.search(r"\\entry\{|biblatex auxiliary file", source[:5000]):
        raise FarfieldError(
            f"{file.name} is biblatex's .bbl, whose references are already in fields. "
            "Give the .bib file that it comes from."
        )
    reader = _Reader(file, _built_in(), Labels(source))
    # What comes before \begin{document} only defines things.
    reader.groups[0] = _Group(shown="\\begin{document}" not in source)
    reader.read(source)
    return reader.flow.document()


@cache
def _built_in() -> dict[str, Macro]:
    stream, found = Stream("macros.tex"), {}
    stream.push(tokenise((files(__package__) / "macros.tex").read_text("utf-8")))
    while token := stream.next():
        if _DEFINING.fullmatch(token):
            name, found[name] = stream.definition(token)
    return found


@cache
def _symbols() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


@cache
def _symbol(command: str) -> str:
    if command[1] in "#$%&_{}":
        return command[1]
    known = _symbols().latex_context.get_macro_spec(command[1:])
    printed = known and known.simplify_repl
    return printed if isinstance(printed, str) and not re.search("%[s(]", printed) else ""


@cache
def _accent(command: str) -> str:
    """The combining character that this command puts on its argument, or ""."""
    if len(command) != 2 and command[1:] not in ("hat", "tilde", "bar", "dot", "ddot", "vec"):
        return ""
    marked = unicodedata.normalize("NFD", _symbols().latex_to_text(command + "{a}"))
    return marked[1] if len(marked) == 2 and unicodedata.combining(marked[1]) else ""


def _spelt(token: str) -> str:
    return f"{token} " if token[0] == "\\" and token[1:].isalpha() else token.removeprefix(VERBATIM)


class _Reader:
    def __init__(self, file: Input, built_in: dict[str, Macro], labels: Labels) -> None:
        self.flow, self.groups, self._stream = Flow(file.name), [_Group()], Stream(file.name)
        self._file, self._built_in, self._macros = file, built_in, dict(built_in)
        self._notes = {"footnote": count(1), "endnote": count(1)}
        self._labels, self._floats = labels, {name: count(1) for name in FLOATS.values()}
        self._sections = Sections()
        self._date: list[str] = []  # it waits for the end of the title block
        self._entries: Any = None  # inside a bibliography, the numbers of its entries
        self._switches = {"\\iffalse": False}  # the conditions whose values are known
        self._accent = self._last = ""
        self._space = self._in_maths = self._in_quotes = False

    def read(self, source: str) -> None:
        self._stream.push(tokenise(source))
        while token := self._stream.next():
            if token in self._macros:
                self._stream.expand(self._macros[token])
            elif token == "{":
                self._open()
            elif token == "}":
                self._close()
            elif token[0] == "\\" and token[1:]:
                self._command(token)
            elif token == "$" or (token == "_" and self._in_maths):
                self._in_maths ^= token == "$"
            elif token == "`" or (token == "'" and self._in_quotes):
                self._in_quotes = token == "`" or self._stream.peek().isalpha()
                self._print("‘" if token == "`" else "’")
            elif token == "^":
                self._inside(self._stream.argument(), raised=True)
            else:
                self._print(_SIGNS.get(token, token.removeprefix(VERBATIM)))

    def _print(self, text: str) -> None:
        """A space waits for the next text, so that \\unskip can take it back."""
        if text.isspace() and text != "\t":
            self._space = True
        elif text and self.groups[-1].shown:
            if self._accent:
                text = {"ı": "i", "ȷ": "j"}.get(text[0], text[0]) + self._accent + text[1:]
            self.flow.add(f" {text}" if self._space else text, self.groups[-1].look)
            self._accent, self._space, self._last = "", False, text[-1]

    def _open(self, **changes: Any) -> None:
        if len(self.groups) > limits.NESTING:
            raise FarfieldError(
                f"{self._file.name}: braces are nested over the limit of {limits.NESTING} levels."
            )
        changes.setdefault("closing", None)
        self.groups.append(replace(self.groups[-1], **changes))

    def _close(self) -> None:
        if len(self.groups) > 1 and (closing := self.groups.pop().closing):
            closing()

    def _set(self, **look: Any) -> None:
        self.groups[-1] = replace(self.groups[-1], look=self.groups[-1].look._replace(**look))

    def _inside(
        self, tokens: list[str], closing: Callable[[], None] | None = None, **look: Any
    ) -> None:
        self._open(closing=closing)
        self._set(**look)
        self._stream.push([*tokens, "}"])

    def _word(self) -> str:
        return "".join(self._stream.argument()).replace(VERBATIM, "").strip()

    def _command(self, command: str) -> None:
        stream = self._stream
        if _DEFINING.fullmatch(command):
            name, macro = stream.definition(command)
            # What redefines a known command, or a style's own, uses more of TeX than is read here.
            new = (
                command == "\\newcommand" and self._entries is None and self._file.suffix != ".bbl"
            )
            if (new or name not in self._built_in) and "@" not in name and name not in _OWN:
                self._macros[name] = macro
        elif command in _OWN:
            _OWN[command](self)
        elif command == "\\maketitle":  # not among _OWN, so that a file's own one is obeyed
            self._print_date()
        elif command[1:] in _SIZES:
            self._set(size=_SIZES[command[1:]])
        elif (setting := _SETTING.fullmatch(command)) and f"\\if{setting[1]}" in self._switches:
            self._switches[f"\\if{setting[1]}"] = setting[2] == "true"
        elif _CONDITION.fullmatch(command):
            self._condition(command)
        elif _MEASURED.fullmatch(command):
            self._print(" " if command == "\\hskip" else "")
            number = False
            while _MEASURE.fullmatch(stream.peek()) and not (number and command == "\\penalty"):
                number = stream.next().isdigit()
            if number and stream.peek() == " ":
                stream.next()
        elif accent := _accent(command):
            letters = stream.argument()
            self._accent = accent + self._accent if letters else ""
            alone = command[1] if command in ("\\~", "\\^") else ""
            stream.push(letters or [VERBATIM + alone])
        elif symbol := " " if command[1].isspace() else _symbol(command):
            self._print(symbol)
        else:
            self._unknown(command[1:])

    def _unknown(self, name: str) -> None:
        """Print an unknown command's arguments apart. Many of them are an entry, such as a job."""
        stream, in_text = self._stream, self._entries is None and not self._in_maths
        is_detail, is_entry = in_text and name in _DETAILS, in_text and name.startswith("cv")
        option = stream.optional() if is_detail or is_entry else None
        arguments = []
        while stream.peek() == "{":
            arguments.append(stream.argument())
            while is_entry and stream.peek() == " ":
                stream.next()
        is_entry |= in_text and len(arguments) > 2
        between = _DETAILS[name] if is_detail else "\\@tab" if in_text else " "
        tokens = [x for each in arguments if each for x in (between, "{", *each, "}")][1:]
        if is_detail and tokens:
            end = "\\ " if name == "firstname" else "\\par"
            mark = ["{", "\\@raised", *option, "}"] if option and name == "address" else []
            tokens = ["\\@shown", "{", *mark, *tokens, end, "}"]
        stream.push(["\\par", *tokens, "\\par"] if is_entry else tokens)

    def _condition(self, command: str) -> None:
        r"""Decide \ifx, a switch, or \if before a digit. Any other condition counts as met.

        Styles ask \ifx whether a command is defined yet. Authors hide text with \if0, and choose
        a title page with \if1\blind.
        """
        met = self._switches.get(command, True)
        if command == "\\ifx":
            first, second = (self._macros.get(self._stream.name()) for _ in range(2))
            met = first == second
        elif command == "\\if" and self._stream.peek().isdigit():
            compared = self._stream.next()
            if len(compared) == 1:
                other = self._stream.next()
                compared += "".join(self._macros[other].body) if other in self._macros else other
            met = compared[0] == compared[1:2]
        if not met:
            self._skip_branch()

    def _skip_branch(self) -> None:
        depth = 0
        while (token := self._stream.next()) and (depth or token not in ("\\else", "\\fi")):
            if token == "\\fi":
                depth -= 1
            # A macro such as \iftoggle has its branches in braces, and no \fi.
            elif token in self._switches or (
                _CONDITION.fullmatch(token) and self._stream.peek() != "{"
            ):
                depth += 1

    def _new_switch(self) -> None:
        self._switches[self._stream.name()] = False

    def _let(self) -> None:
        name = self._stream.name()
        while self._stream.peek() in ("=", " "):
            self._stream.next()
        other = self._stream.next()
        if name not in self._built_in and name not in _OWN and other in self._macros:
            self._macros[name] = self._macros[other]

    def _discard(self) -> None:
        self._stream.optional()
        self._stream.optional()
        self._stream.argument()
        self._stream.argument()

    def _paragraph(self) -> None:
        """An entry of a bibliography is one paragraph, whatever breaks it has."""
        if self._entries is None:
            self.flow.end_paragraph()
        else:
            self._print(" ")

    def _line(self) -> None:
        if self._stream.peek() == "*":
            self._stream.next()
        if self._stream.peek() == "[":
            self._stream.optional()
        if self._entries is None:
            self.flow.break_line()
        else:
            self._print(" ")

    def _heading(self) -> None:
        level, title = int(self._word()), self._stream.argument()
        self.flow.move(heading=level)
        self._inside(title, lambda: self.flow.move(heading=0), bold=True, size=16 - 2 * level)

    def _number(self) -> None:
        depth = int(self._word())
        if depth <= self._labels.deepest:
            self._print(f"{self._sections.next(depth)} ")

    def _keep_date(self) -> None:
        self._date = self._stream.argument()

    def _print_date(self) -> None:
        if self._date:
            self._stream.push(["\\@shown", "{", "\\par", *self._date, "\\par", "}"])
        self._date = []

    def _shown(self) -> None:
        tokens = self._stream.argument()
        self._open(shown=True)
        self._stream.push([*tokens, "}"])

    def _note(self, role: str) -> None:
        number = "".join(self._stream.optional() or []) or str(next(self._notes[role]))
        tokens, state = self._stream.argument(), self.flow.suspend(Line(role=role, note=number))
        self._inside(tokens, lambda: self.flow.resume(state), **_Group().look._asdict())

    def _link(self, *, with_text: bool) -> None:
        address = self._stream.argument()
        link = "".join(address).replace(VERBATIM, "")
        plain = [VERBATIM + x if x in _SIGNS else x for x in address]
        self._inside(self._stream.argument() if with_text else plain, link=link)

    def _doi(self) -> None:
        tokens = self._stream.argument()
        bare = "".join(tokens).lstrip(VERBATIM).startswith("10.") and self._last not in ":/"
        prefix = ["doi", ":"] if bare else []
        self._stream.push([*prefix, "\\url", "{", *tokens, "}"])

    def _cite(self, form: str) -> None:
        notes = [self._stream.optional(), self._stream.optional()]
        texts = ["".join(map(_spelt, note)) for note in notes if note is not None]
        keys = [key.strip() for key in self._word().split(",")]
        self._stream.push(tokenise(self._labels.citation(keys, texts, form)))

    def _caption(self) -> None:
        if kind := self.groups[-1].floating:
            self._print(f"{kind} {next(self._floats[kind])}: ")

    def _unless_empty(self) -> None:
        tested, tokens = self._word(), self._stream.argument()
        self._stream.push(tokens if tested else [])

    def _month(self) -> None:
        months = {f"{number:02}": name for number, name in enumerate(calendar.month_name)}
        self._print(months.get(self._word().zfill(2), ""))

    def _begin(self) -> None:
        name, stream, outer = self._word(), self._stream, self.flow.place
        if name in _UNSEEN:
            while (token := stream.next()) and not (token == "\\end" and self._word() == name):
                pass
            return
        for _ in range(_ARGUMENTS.get(name, 0)):
            stream.optional()
            stream.argument()
        if stream.peek() == "[":
            stream.optional()
        self._paragraph()
        self._open(closing=self._paragraph)
        if name == "document":
            self.groups[-1] = _Group()
        elif name == "appendices":
            self._sections.begin_appendix()
        elif name in _NAMED:
            stream.push(tokenise(_NAMED[name]))
        elif kind := FLOATS.get(name.rstrip("*")):
            self.groups[-1] = replace(self.groups[-1], floating=kind)
        elif name in _BIBLIOGRAPHY:
            self._bibliography()
        elif name in _LISTS and self._entries is None:
            self.flow.move(depth=outer.depth + 1, indent=outer.indent + 20)
            self.groups[-1] = replace(
                self.groups[-1],
                items=count(1) if name == "enumerate" else None,
                closing=lambda: self.flow.move(depth=outer.depth, indent=outer.indent),
            )

    def _end(self) -> None:
        name = self._word()
        self._close()
        if name == "document":
            self._stream = Stream(self._file.name)

    def _item(self) -> None:
        self._paragraph()
        label, numbers = self._stream.optional(), self.groups[-1].items
        if label is not None:
            self._inside([*label, " "], bold=True)
        elif self._entries is None:
            self.flow.label = f"{next(numbers)}." if numbers else "•"

    def _bibliography(self) -> None:
        def closing() -> None:
            self._entries = None
            self.flow.end_paragraph()

        self.flow.move(heading=1)
        self.flow.add("References", Piece("", 14.0, bold=True))
        self.flow.move(heading=0)
        # Before its first entry a style only defines things.
        self._entries, self.groups[-1] = count(1), _Group(shown=False, closing=closing)

    def _entry(self) -> None:
        label = self._stream.optional()
        self._stream.argument()
        if self._entries is None:
            self._open()
            self._bibliography()
        self.flow.end_paragraph()
        self.groups[-1] = replace(self.groups[-1], look=_Group().look, shown=True)
        # natbib's label, such as Tam et al.(2004), is for the citations and is not printed here.
        if label is None or self._labels.numbers_entries:
            label = [str(next(self._entries))]
        key = "".join(x for x in label if x[0] not in "\\{}$^")
        if re.fullmatch(r"[\w+]{1,12}", key) and "\\citeauthoryear" not in label:
            self._stream.push(["[", *label, "]", " "])

    def _name(self) -> str:
        """A file's name, which TeX's own \\input takes without braces."""
        if self._stream.peek() == "{":
            return self._word()
        name = ""
        while (token := self._stream.peek()).strip() and token[0] not in "\\{}":
            name += self._stream.next()
        return name

    def _input(self, arguments: int = 1) -> None:
        """The files that could be found have taken their commands' places by now."""
        name = "".join(self._name() for _ in range(arguments))
        if has_text(name) and self.groups[-1].floating != "Figure":
            self._refuse(f"includes {name[:80]!r}", "that file")

    def _refuse(self, cause: str, needed: str) -> None:
        raise FarfieldError(
            f"{self._file.name} {cause}, which is not with it. Give the path of the main file, "
            f"with {needed} in its folder or below, or give the PDF."
        )

    def _unlisted(self) -> None:
        self._refuse("takes its references from another file", "the .bbl or the .bib")


_OWN: dict[str, Callable[[_Reader], None]] = {
    "\\it": lambda reader: reader._set(italic=True),
    "\\em": lambda reader: reader._set(italic=not reader.groups[-1].look.italic),
    "\\upshape": lambda reader: reader._set(italic=False),
    "\\bf": lambda reader: reader._set(bold=True),
    "\\rm": lambda reader: reader._set(bold=False, italic=False),
    "\\@raised": lambda reader: reader._set(raised=True),
    "\\@tab": lambda reader: reader._print("\t"),
    "\\@unskip": lambda reader: setattr(reader, "_space", False),
    "\\@stop": lambda reader: reader._print("" if reader._last in ".?!" else "."),
    "\\footnote": lambda reader: reader._note("footnote"),
    "\\endnote": lambda reader: reader._note("endnote"),
    "\\url": lambda reader: reader._link(with_text=False),
    "\\href": lambda reader: reader._link(with_text=True),
    **dict.fromkeys(("\\input", "\\include", "\\subfile"), _Reader._input),
    **dict.fromkeys(("\\import", "\\subimport"), lambda reader: reader._input(2)),
    "\\bibliography": _Reader._unlisted,
    "\\printbibliography": _Reader._unlisted,
    "\\begingroup": _Reader._open,
    "\\endgroup": _Reader._close,
    "\\else": _Reader._skip_branch,
    "\\csname": lambda reader: reader._stream.push(
        ["\\" + "".join(reader._stream.until("\\endcsname"))]
    ),
    "\\let": _Reader._let,
    "\\newif": _Reader._new_switch,
    "\\par": _Reader._paragraph,
    "\\\\": _Reader._line,
    "\\begin": _Reader._begin,
    "\\end": _Reader._end,
    "\\item": _Reader._item,
    "\\bibitem": _Reader._entry,
    "\\@heading": _Reader._heading,
    "\\@shown": _Reader._shown,
    "\\@doi": _Reader._doi,
    "\\@cite": lambda reader: reader._cite("p"),
    "\\@citet": lambda reader: reader._cite("t"),
    "\\@citeauthor": lambda reader: reader._cite("author"),
    "\\@citeyear": lambda reader: reader._cite("year"),
    "\\@number": _Reader._number,
    "\\@appendix": lambda reader: reader._sections.begin_appendix(),
    "\\@dated": _Reader._keep_date,
    "\\@date": _Reader._print_date,
    "\\@ref": lambda reader: reader._print(reader._labels.numbers.get(reader._word()) or "?"),
    "\\@caption": _Reader._caption,
    "\\@month": _Reader._month,
    "\\@discard": _Reader._discard,
    "\\@unlessempty": _Reader._unless_empty,
}
