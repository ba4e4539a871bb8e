"""The commands that are left once macros are expanded: type, structure, notes and definitions."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any

from farfield.core.document import Document
from farfield.formats.files import Input
from farfield.formats.latex.citing import CITING, LIST_ENVIRONMENTS, Bibliography
from farfield.formats.latex.counters import FLOATS, Counters
from farfield.formats.latex.including import has_text, with_included_files
from farfield.formats.latex.labels import Labels
from farfield.formats.latex.missing import missing_file, missing_list, needs_only_its_list
from farfield.formats.latex.tables import with_each_head_once
from farfield.formats.latex.tokens import VERBATIM, Macro, Stream, tokenise
from farfield.formats.latex.typesetter import Group, Typesetter
from farfield.layout.lines import Line

_SIGNS = {"--": "–", "---": "—", "``": "“", "''": "”", "~": " ", "&": "\t"}
_SIZES = {
    **{"tiny": 5, "scriptsize": 7, "footnotesize": 8, "small": 9, "normalsize": 10},
    **{"large": 12, "Large": 14, "LARGE": 17, "huge": 20, "Huge": 25},
}
_DEFINING = re.compile(r"\\(?:[gex]?def|(?:re)?newcommand|providecommand|DeclareRobustCommand)")
# These are followed by a length or a number without braces.
_MEASURED = re.compile(
    r"\\(?:[a-z]*(?:[hv]skip|penalty)|kern|spacefactor|itemsep|par(?:skip|indent)|hang(?:indent|after)"
    r"|(?:left|right|baseline)skip|tabcolsep|tolerance|looseness|emergencystretch|vadjust)"
)
_MEASURE = re.compile(r"[ =.+-]|\d+|pt|em|ex|[cm]m|plus|minus|fill?|pre")
# The argument of an unknown environment that only says how large it is, or where it goes.
_PLACING = re.compile(r"[-+]?[\d.]*(?:pt|e[mx]|[cm]m|in|\\[a-z]*(?:width|height))?|[!*lrcLRiIoO]")
_CONDITION = re.compile(r"\\if(?!thenelse|f$)[a-zA-Z@]*")
_SETTING = re.compile(r"\\([a-zA-Z@]+)(true|false)")  # of a switch that \newif has made
_PICTURES = ("picture", "tikzpicture", "pgfpicture")
_UNSEEN = ("comment", "filecontents", "filecontents*", "CCSXML", *_PICTURES)
# Environments that print their name.
_NAMED = {"abstract": r"\@date{\bf Abstract}\par"}
_NAMED |= dict.fromkeys(("keyword", "keywords", "IEEEkeywords"), r"{\bf Keywords:} ")
_LISTS = ("itemize", "enumerate", "description")
# Environments with this many arguments that are not printed.
_TABLES = dict.fromkeys(("tabular", "longtable", "longtable*", "longtabu"), 1)
_TABLES |= dict.fromkeys(("tabular*", "tabularx", "tabulary", "xltabular"), 2)
_ARGUMENTS = {"array": 1, "minipage": 1, "multicols": 1, "list": 2, "otherlanguage": 1}
_ARGUMENTS |= _TABLES | dict.fromkeys(LIST_ENVIRONMENTS, 1)
# A résumé's class prints these, though they are given before the document begins. Each has what
# goes between its arguments.
_DETAILS = dict.fromkeys(
    """name firstname familyname lastname position tagline email phone mobile homepage social github
    linkedin location extrainfo personalinfo quote""".split(),  # noqa: SIM905
    " ",
) | {"address": ", "}


def read_latex(file: Input) -> Document:
    source = with_included_files(file.text(), file.name, file.path, file.encoding)
    source = with_each_head_once(source)
    reader = _Reader(file, _built_in(), Labels(source))
    # What comes before \begin{document} only defines things.
    reader.change(shown="\\begin{document}" not in source)
    reader.read(source)
    document = reader.flow.document()
    reader.refuse_if_incomplete(document)
    return document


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


class _Reader(Typesetter):
    def __init__(self, file: Input, built_in: dict[str, Macro], labels: Labels) -> None:
        super().__init__(file.name)
        self._file, self._built_in, self._macros = file, built_in, dict(built_in)
        self._notes = {"footnote": count(1), "endnote": count(1)}
        self._labels, self._counters = labels, Counters(labels.numbering)
        self._bibliography = Bibliography(self, labels)
        self._date: list[str] = []  # it waits for the end of the title block
        self._switches = {"\\iffalse": False}  # the conditions whose values are known
        self._missing: dict[str, bool] = {}  # files, and whether each would have printed its text
        self._in_maths = False

    def read(self, source: str) -> None:
        self.stream.push(tokenise(source))
        while token := self.stream.next():
            if token in self._macros:
                self.stream.expand(self._macros[token])
            elif token == "{":
                self.open()
            elif token == "}":
                self.close()
            elif token[0] == "\\" and token[1:]:
                self._command(token)
            elif token == "$" or (token == "_" and self._in_maths):
                self._in_maths ^= token == "$"
            elif token == "`" or (token == "'" and not self._in_maths):
                self.print("‘" if token == "`" else "’")
            elif token == "^":
                self.inside(self.stream.argument(), raised=True)
            else:
                self.print(_SIGNS.get(token, token.removeprefix(VERBATIM)))

    def refuse_if_incomplete(self, document: Document) -> None:
        """A job that needs only the list can do without a file that adds nothing to it."""
        cited = self._bibliography
        may_cite = [name for name, shown in self._missing.items() if shown]
        if may_cite and cited.follows_citations:
            raise missing_file(self.name, may_cite[0])
        if self._missing and not (
            cited.is_whole and needs_only_its_list(document, self._file.needed)
        ):
            raise missing_file(self.name, next(iter(self._missing)))

    def _command(self, command: str) -> None:
        stream = self.stream
        if _DEFINING.fullmatch(command):
            name, macro = stream.definition(command)
            # What redefines a known command, or a style's own, uses more of TeX than is read here.
            is_style = self._bibliography.is_open or self._file.suffix == ".bbl"
            new = command == "\\newcommand" and not is_style
            if (new or name not in self._built_in) and "@" not in name and name not in _FIXED:
                self._macros[name] = macro
        elif command in _OWN:
            _OWN[command](self)
        elif command in CITING:
            CITING[command](self._bibliography)
        elif command == "\\maketitle":  # not among _OWN, so that a file's own one is obeyed
            self._print_date()
        elif command[1:] in _SIZES:
            self.style(size=_SIZES[command[1:]])
        elif (setting := _SETTING.fullmatch(command)) and f"\\if{setting[1]}" in self._switches:
            self._switches[f"\\if{setting[1]}"] = setting[2] == "true"
        elif _CONDITION.fullmatch(command):
            self._condition(command)
        elif _MEASURED.fullmatch(command):
            self.print(" " if command == "\\hskip" else "")
            number, is_count = False, command.endswith(("penalty", "after"))
            while not (number and is_count) and (
                _MEASURE.fullmatch(stream.peek()) or (number and stream.peek() == "in")
            ):
                number = stream.next().isdigit()
            if number and stream.peek() == " ":
                stream.next()
        elif accent := _accent(command):
            letters = stream.argument()
            self.accent = accent + self.accent if letters else ""
            alone = command[1] if command in ("\\~", "\\^") else ""
            stream.push(letters or [VERBATIM + alone])
        elif symbol := " " if command[1].isspace() else _symbol(command):
            self.print(symbol)
        else:
            self._unknown(command[1:])

    def _unknown(self, name: str) -> None:
        """Print an unknown command's arguments apart. Many of them are an entry, such as a job."""
        stream, in_text = self.stream, not self._bibliography.is_open and not self._in_maths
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
            first, second = (self._macros.get(self.stream.name()) for _ in range(2))
            met = first == second
        elif command == "\\if" and self.stream.peek().isdigit():
            compared = self.stream.next()
            if len(compared) == 1:
                other = self.stream.next()
                compared += "".join(self._macros[other].body) if other in self._macros else other
            met = compared[0] == compared[1:2]
        if not met:
            self._skip_branch()

    def _skip_branch(self) -> None:
        depth = 0
        while (token := self.stream.next()) and (depth or token not in ("\\else", "\\fi")):
            if token == "\\fi":
                depth -= 1
            # A macro such as \iftoggle has its branches in braces, and no \fi.
            elif token in self._switches or (
                _CONDITION.fullmatch(token) and self.stream.peek() != "{"
            ):
                depth += 1

    def _new_switch(self) -> None:
        self._switches[self.stream.name()] = False

    def _let(self) -> None:
        name = self.stream.name()
        while self.stream.peek() in ("=", " "):
            self.stream.next()
        other = self.stream.next()
        if name not in self._built_in and name not in _FIXED and other in self._macros:
            self._macros[name] = self._macros[other]

    def _discard(self) -> None:
        self.stream.optional()
        self.stream.optional()
        self.stream.argument()
        self.stream.argument()

    def _paragraph(self) -> None:
        """An entry of a bibliography is one paragraph, whatever breaks it has."""
        if self._bibliography.is_open:
            self.print(" ")
        else:
            self.flow.end_paragraph()

    def _line(self) -> None:
        if self.stream.peek() == "*":
            self.stream.next()
        if self.stream.peek() == "[":
            self.stream.optional()
        if self._bibliography.is_open:
            self.print(" ")
        else:
            self.flow.break_line()

    def _heading(self) -> None:
        level, title = int(self.word()), self.stream.argument()
        self.flow.move(heading=level)
        self.inside(title, lambda: self.flow.move(heading=0), bold=True, size=16 - 2 * level)

    def _number(self) -> None:
        depth = int(self.word())
        if depth <= self._labels.numbering.deepest:
            self.print(f"{self._counters.next_section(depth).heading} ")

    def _keep_date(self) -> None:
        self._date = self.stream.argument()

    def _print_date(self) -> None:
        if self._date:
            self.stream.push(["\\@shown", "{", "\\par", *self._date, "\\par", "}"])
        self._date = []

    def _shown(self) -> None:
        tokens = self.stream.argument()
        self.open(shown=True)
        self.stream.push([*tokens, "}"])

    def _note(self, role: str) -> None:
        number = "".join(self.stream.optional() or []) or str(next(self._notes[role]))
        tokens, state = self.stream.argument(), self.flow.suspend(Line(role=role, note=number))
        self.inside(tokens, lambda: self.flow.resume(state), **Group().look._asdict())

    def _link(self, *, with_text: bool) -> None:
        address = self.stream.argument()
        link = "".join(address).replace(VERBATIM, "")
        plain = [VERBATIM + x if x in _SIGNS else x for x in address]
        self.inside(self.stream.argument() if with_text else plain, link=link)

    def _caption(self) -> None:
        tokens, outer = self.stream.argument(), self.flow.place
        self.flow.move(kind="caption")
        self.inside(tokens, lambda: self.flow.move(kind=outer.kind))
        if kind := self.groups[-1].floating:
            self.print(f"{kind} {self._counters.next_float(kind)}: ")

    def _begin(self) -> None:
        name, stream, outer = self.word(), self.stream, self.flow.place
        if name in _UNSEEN:
            while (token := stream.next()) and not (token == "\\end" and self.word() == name):
                pass
            return
        for _ in range(_ARGUMENTS.get(name, 0)):
            stream.optional()
            stream.argument()
        if stream.peek() == "[":
            stream.optional()
        while name not in _ARGUMENTS and stream.peek() == "{":
            if not _PLACING.fullmatch("".join(tokens := stream.argument()).strip()):
                stream.push(["{", *tokens, "}"])
                break
        self._paragraph()
        self.open(closing=self._paragraph)
        if name in _TABLES and not self._bibliography.is_open:
            self.flow.move(kind="table")
            self.change(closing=lambda: self.flow.move(kind=outer.kind))
        if name == "document":
            self.groups[-1] = Group()
        elif name == "appendices":
            self._counters.begin_appendix()
        elif name in _NAMED:
            stream.push(tokenise(_NAMED[name]))
        elif kind := FLOATS.get(name.rstrip("*")):
            self.change(floating=kind)
        elif name in LIST_ENVIRONMENTS:
            self._bibliography.begin()
        elif name in _LISTS and not self._bibliography.is_open:
            self.flow.move(depth=outer.depth + 1, indent=outer.indent + 20)
            self.change(
                items=count(1) if name == "enumerate" else None,
                closing=lambda: self.flow.move(depth=outer.depth, indent=outer.indent),
            )

    def _end(self) -> None:
        name = self.word()
        self.close()
        if name == "document":
            self.stream = Stream(self.name)

    def _item(self) -> None:
        self._paragraph()
        label, numbers = self.stream.optional(), self.groups[-1].items
        if label is not None:
            self.inside([*label, " "], bold=True)
        elif not self._bibliography.is_open:
            self.flow.label = f"{next(numbers)}." if numbers else "•"

    def _name(self) -> str:
        """A file's name, which TeX's own \\input takes without braces."""
        if self.stream.peek() == "{":
            return self.word()
        name = ""
        while (token := self.stream.peek()).strip() and token[0] not in "\\{}":
            name += self.stream.next()
        return name

    def _input(self, arguments: int = 1) -> None:
        """The files that could be found have taken their commands' places by now."""
        name = "".join(self._name() for _ in range(arguments))
        if has_text(name) and self.groups[-1].floating != "Figure":
            if self._bibliography.is_open:
                raise missing_file(self.name, name)
            self._missing.setdefault(name, self.groups[-1].shown)

    def _unlisted(self) -> None:
        """The same goes for a list that could be made."""
        raise missing_list(self.name, self.word())


_OWN: dict[str, Callable[[_Reader], None]] = {
    "\\it": lambda reader: reader.style(italic=True),
    "\\em": lambda reader: reader.style(italic=not reader.groups[-1].look.italic),
    "\\upshape": lambda reader: reader.style(italic=False),
    "\\bf": lambda reader: reader.style(bold=True),
    "\\rm": lambda reader: reader.style(bold=False, italic=False),
    "\\@raised": lambda reader: reader.style(raised=True),
    "\\@tab": lambda reader: reader.print("\t"),
    "\\@unskip": _Reader.unskip,
    "\\footnote": lambda reader: reader._note("footnote"),
    "\\endnote": lambda reader: reader._note("endnote"),
    "\\url": lambda reader: reader._link(with_text=False),
    "\\href": lambda reader: reader._link(with_text=True),
    **dict.fromkeys(("\\input", "\\include", "\\subfile"), _Reader._input),
    **dict.fromkeys(("\\import", "\\subimport"), lambda reader: reader._input(2)),
    "\\bibliography": _Reader._unlisted,
    "\\begingroup": _Reader.open,
    "\\endgroup": _Reader.close,
    "\\else": _Reader._skip_branch,
    "\\csname": lambda reader: reader.stream.push(
        ["\\" + "".join(reader.stream.until("\\endcsname"))]
    ),
    "\\let": _Reader._let,
    "\\newif": _Reader._new_switch,
    "\\par": _Reader._paragraph,
    "\\\\": _Reader._line,
    "\\begin": _Reader._begin,
    "\\end": _Reader._end,
    "\\item": _Reader._item,
    "\\@heading": _Reader._heading,
    "\\@shown": _Reader._shown,
    "\\@number": _Reader._number,
    "\\@appendix": lambda reader: reader._counters.begin_appendix(),
    "\\@dated": _Reader._keep_date,
    "\\@date": _Reader._print_date,
    "\\@ref": lambda reader: reader.print(reader._labels.numbers.get(reader.word()) or "?"),
    "\\@caption": _Reader._caption,
    "\\@discard": _Reader._discard,
}
_FIXED = {*_OWN, *CITING}  # no file can redefine these
