"""What the section and entry models see of a line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from farfield.core.batch import Batch
from farfield.features.views import Column, breaks_before
from farfield.formats.markdown import RULE
from farfield.tasks.resume.dates import ENGLISH, is_range, periods
from farfield.tasks.resume.headings import BULLET, Heading, heading_of, inline_section
from farfield.tasks.resume.registries import FUNCTIONS, VIEWS
from farfield.tasks.resume.vocabulary import word_class

_MARKS = re.compile(r"[#=*_\[<~-]*")
_PIECE = re.compile(r"[^\W\d_]+|\d+|\S")
_WORD = re.compile(r"[^\W\d_]{4,}")
_REACH = re.compile(
    r"\w@\w|www\.|://|\.(?:com|org|net|io|dev)\b|\d{3}[-. )]+\d{3}[-. ]?\d{3}|\+\d\d"
)
_COLUMN_NAMES = re.compile(r"(?i)(?=.*\t)\D*\b(?:dates?|period|duration|years?|from)\b\D*")
_CUES = {
    "role": "R", "rank": "R", "firm": "O", "body": "O", "school": "S", "degree": "G",
    "state": "P", "region": "P", "city": "P",
}  # fmt: skip


def inline_heading(line: str) -> tuple[Heading, int] | None:
    return inline_section(line, heading_of)


def _style(line: str, following: str) -> tuple[str, bool, bool]:
    marks = _MARKS.match(line)
    mark = "bullet" if BULLET.match(line) else marks[0][:3] if marks else ""
    if not mark and RULE.fullmatch(following):
        mark = "underlined"
    return mark, line.isupper(), line[-1] == ":"


def judge_headings(lines: Sequence[str], after_blank: Sequence[bool]) -> list[str | None]:
    """For each line of a résumé, "SECTION EVIDENCE" if it could be a heading.

    One résumé sets all its headings alike, so the sure ones show what the others look like.
    """
    found = [heading_of(line) for line in lines]
    styles = list(map(_style, lines, [*lines[1:], ""]))
    votes: Counter[tuple[str, bool, bool]] = Counter()
    spaced = []
    for at, heading in enumerate(found):
        if heading and heading.sure:
            votes[styles[at]] += 3 if heading.section in ("experience", "education") else 1
            spaced.append(after_blank[at])
    usual = max(votes, key=votes.__getitem__, default=None)
    blanks = 2 * sum(spaced) > len(spaced)
    shared = "gutter" if len(spaced) < 2 else "inline"
    judged: list[str | None] = []
    for line, heading, style, blank in zip(lines, found, styles, after_blank, strict=True):
        alike = style == usual
        marked = alike and (bool(style[0]) or (any(style) and blank >= blanks))
        if heading and heading.sure:
            judged.append(f"{heading.section} {'sure' if alike else 'unlike'}")
        elif inline := inline_heading(line):
            judged.append(f"{inline[0].section} {shared}")
        elif heading and (marked or (alike and blank >= blanks)):
            judged.append(
                f"{heading.section} {'marked' if marked else 'spaced' if blanks else 'weak'}"
            )
        elif marked and len(line) < 45 and not re.search(r"\d\d|\t", line):
            judged.append(f"unknown {'marked' if style[0] else 'weak'}")
        else:
            judged.append(None)
    return judged


def cues_of(classes: Iterable[str]) -> str:
    """Letters for a role, an organisation, a school, a degree and a place."""
    return "".join(sorted({_CUES.get(name, "") for name in classes}))


def case_of(text: str) -> str:
    words = _WORD.findall(text)
    small = sum(word[0].islower() for word in words)
    return "prose" if 3 * small > len(words) else "caps" if text.isupper() else "title"


def prose_cue(text: str) -> str:
    """A few small words may be a title all the same, as in "Floor manager"."""
    if text.count(" ") > 4 or text.endswith("."):
        return "p"
    return "r" if "small-role" in classes(text) else "t"


@lru_cache(maxsize=1 << 14)
def classes(line: str) -> list[str]:
    """The classes of a line's words, a run of one class once."""
    return [name for name, _ in groupby(map(word_class, _PIECE.findall(line[:200])))]


def opening(line: str) -> str:
    return " ".join(classes(line)[:2])


@lru_cache(maxsize=1 << 14)
def form(line: str) -> str:
    """How a line begins, is capitalised and ends."""
    if RULE.fullmatch(line):
        return "rule"
    if BULLET.match(line):
        return "bullet." if line.endswith(".") else "bullet"
    if line[0].islower():
        return "runs-on." if line.endswith(".") else "runs-on"
    end = line[-1] if line[-1] in ".:," else "" if len(line) < 70 else "+"
    return case_of(line[:60]) + end


@lru_cache(maxsize=1 << 14)
def dated(line: str) -> str:
    """Whether a line holds a range or a date, and whether that is all of it or inside prose."""
    found = periods(line[:300], ENGLISH)
    if not found:
        return "none"
    period = next(filter(is_range, found), found[0])
    before, after = line[: period.start()], line[period.end() :]
    if case_of(before or after[:30]) == "prose" and not before.endswith(("\t", "  ")):
        place = "in-prose"
    else:
        place = "last" if _WORD.search(before) else "first" if _WORD.search(after) else "alone"
    return f"{'range' if is_range(period) else 'date'} {place}"


@lru_cache(maxsize=1 << 14)
def cues(line: str) -> str:
    """The kinds of field that a line seems to hold."""
    if _REACH.search(line[:300]):
        return "@"
    if bullet := BULLET.match(line):
        # An item that is dated, or made of names, can be a whole entry.
        item = line[bullet.end() :]
        inner = cues(item) if item and not BULLET.match(item) else ""
        return "bD" if "D" in inner else "bN" if inner.isupper() else "b"
    if form(line).startswith("runs-on") and dated(line).endswith(("none", "prose")):
        return "l"
    when = "" if dated(line).endswith(("none", "prose")) else "D"
    return when + (cues_of(classes(line)) if case_of(line[:60]) != "prose" else prose_cue(line))


def heading(line: str) -> str:
    if _COLUMN_NAMES.fullmatch(line):
        return "columns"
    found = heading_of(line)
    return "no" if found is None else "sure" if found.sure else "perhaps"


FUNCTIONS.add("resume-classes@1", classes)
FUNCTIONS.add("resume-opening@1", opening)
FUNCTIONS.add("resume-form@1", form)
FUNCTIONS.add("resume-dated@1", dated)
FUNCTIONS.add("resume-cues@1", cues)
FUNCTIONS.add("resume-heading@1", heading)


def _documents(batch: Batch) -> Iterator[tuple[list[str], list[bool]]]:
    """Each document's lines, and whether a blank line comes before each."""
    lines = [batch.vocabulary[kind] for kind in batch.types.tolist()]
    blank = (batch.memo(breaks_before) > 1).tolist()
    for first, end in pairwise(batch.bounds.tolist()):
        yield lines[first:end], blank[first:end]


def _judged(batch: Batch) -> list[list[str | None]]:
    return [judge_headings(lines, blank) for lines, blank in _documents(batch)]


@VIEWS("resume-opens@1")
def opens(batch: Batch) -> Column:
    """The section that this line may open, and on what evidence."""
    return Column.of(value or "no" for values in batch.memo(_judged) for value in values)


@VIEWS("resume-may-open@1")
def may_open(batch: Batch) -> Column:
    """The evidence alone."""
    return Column.of(
        (value or "no").split()[-1] for values in batch.memo(_judged) for value in values
    )


def _under(batch: Batch) -> list[tuple[str, str]]:
    """For each line: the last sure heading's section, and the last doubtful one since."""
    found = []
    for values in batch.memo(_judged):
        trusted = ("sure", "marked", "gutter")
        headed = any(value and value.endswith(trusted) for value in values)
        section, doubt = "top" if headed else "headless", ""
        for value in values:
            if value and value.endswith(trusted) and (section != "top" or "unknown" not in value):
                section, doubt = value.split()[0], ""
            elif value:
                doubt = value
            found.append((section, doubt))
    return found


@VIEWS("resume-under@1")
def under(batch: Batch) -> Column:
    return Column.of(section + ("?" if doubt else "") for section, doubt in batch.memo(_under))


@VIEWS("resume-maybe-under@1")
def maybe_under(batch: Batch) -> Column:
    return Column.of(doubt or None for _, doubt in batch.memo(_under))


@VIEWS("resume-line@1")
def line_number(batch: Batch) -> Column:
    """How far the line is from the top."""
    places = np.arange(len(batch)) - np.repeat(batch.bounds[:-1], np.diff(batch.bounds))
    return Column(np.digitize(places, [1, 2, 3, 5, 9]), ["0", "1", "2", "3-4", "5-8", "9+"])


def _is_preamble(line: str, number: int) -> bool:
    found = heading_of(line)
    is_heading = found is not None and (found.sure or number == 0)
    return is_heading or form(line) == "rule" or bool(_COLUMN_NAMES.fullmatch(line))


def _likeness(batch: Batch) -> list[tuple[str, str]]:
    """A section's first entry shows how the others begin: how far above their dates, and how."""
    found = []
    for lines, _ in _documents(batch):
        first = next((at for at, line in enumerate(lines[:4]) if not _is_preamble(line, at)), 0)
        has_date = [not dated(line).endswith(("none", "prose")) for line in lines]
        # Dates that run over two or three lines count at their first.
        heads = [
            at
            for at, line in enumerate(lines)
            if has_date[at] and not (at and classes(lines[at - 1]) in (["link"], ["-"]))
        ]
        lead = heads[0] - first if heads and heads[0] - first < 4 else None
        starts = set() if lead is None else {at - lead for at in heads}
        for at, line in enumerate(lines):
            near = next((str(step) for step in (0, 1, 2, -1) if at - step in starts), "far")
            same = (form(line) == form(lines[first])) + 2 * (cues(line) == cues(lines[first]))
            found.append(
                ("first", "first") if at == first else ("no" if lead is None else near, str(same))
            )
    return found


@VIEWS("resume-in-step@1")
def in_step(batch: Batch) -> Column:
    """How many lines ago an entry began, if each begins as far above its dates as the first."""
    return Column.of(step for step, _ in batch.memo(_likeness))


@VIEWS("resume-like-first@1")
def like_first(batch: Batch) -> Column:
    """Whether the line has the form and the cues of the first entry's first line."""
    return Column.of(same for _, same in batch.memo(_likeness))
