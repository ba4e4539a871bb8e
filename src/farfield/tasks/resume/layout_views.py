"""What the section and entry models see of a cell's type and place, and of its résumé.

Sizes and distances are given as comparisons within the résumé, so no view depends on a template.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import median

from farfield.core.batch import Batch
from farfield.features.views import Column
from farfield.formats.markdown import RULE
from farfield.tasks.resume.cell_views import cues, dated, form, is_dated, unbulleted
from farfield.tasks.resume.cells import Cell
from farfield.tasks.resume.headings import BULLET, inline_section, section_named
from farfield.tasks.resume.layout import (
    Features,
    add_views,
    bucket,
    cell_numbers,
    with_before,
)
from farfield.tasks.resume.registries import VIEWS

_MAIN = ("experience", "education")
_TRUSTED = ("sure alike", "sure alike again", "sure plain", "weak alike", "inline False")


def look_of(cell: Cell) -> str:
    """Return all that a cell's type says. Cells of one résumé that play one part share it."""
    item = unbulleted(cell.text)
    start = len(cell.text) - len(item)
    return f"{round(2 * cell.size)} {cell.style_at(start)} {cell.level} {bool(start)} {cell.depth}"


def compared(size: float, other: float) -> str:
    """Return "<", "=" or ">". Half a point can be all that tells an employer from a title."""
    return "=" if abs(size - other) < 0.3 else ">" if size > other else "<"


def usual_size(cells: Sequence[Cell]) -> float:
    """Return the size of most characters."""
    sizes: Counter[float] = Counter()
    for cell in cells:
        sizes[cell.size] += len(cell.text)
    return max(sizes, key=sizes.__getitem__)


def _spaces(cells: Sequence[Cell]) -> list[str]:
    """The white space above each cell, against the résumé's closest lines."""
    steps: list[float | str] = []
    bottom = 0.0
    for before, cell in with_before(cells):
        if cell is before or (before.page, before.sidebar) != (cell.page, cell.sidebar):
            steps.append("new page" if before.page != cell.page else "new column")
        else:
            steps.append("beside" if cell.beside else cell.top - bottom)
        bottom = max(bottom, cell.bottom) if cell.beside else cell.bottom
    measured = sorted(step for step in steps if isinstance(step, float) and step > 0)
    usual = measured[len(measured) // 4] if measured else 1.0
    return [
        step if isinstance(step, str) else bucket(step / usual, 0, 1.12, 1.35, 1.7, 2.4)
        for step in steps
    ]


def _type_and_place(cells: Sequence[Cell]) -> Features:
    found: Features = defaultdict(list, space=_spaces(cells))
    body, largest = usual_size(cells), max(cell.size for cell in cells)
    margins = {
        side: min(cell.left for cell in cells if cell.sidebar == side)
        for side in {cell.sidebar for cell in cells}
    }
    row_start = cells[0]
    for (before, cell), after in zip(with_before(cells), [*cells[1:], None], strict=True):
        style = cell.style_at(len(cell.text) - len(unbulleted(cell.text)))
        mixed = "+" if style != cell.style_at(len(cell.text) - 2) else ""
        shift = bucket(cell.left - row_start.left, -40, -2, 2, 40)
        row_start = row_start if cell.beside else cell
        size = bucket(cell.size / body, 0.97, 1.03, 1.12, 1.3, 1.7)
        found["look"].append(look_of(cell))
        found["style"].append(style + mixed + ("#" if cell.level else ""))
        found["size"].append("largest" if cell.size == largest > body else size)
        found["resized"].append(compared(cell.size, before.size))
        found["shift"].append("beside" if cell.beside else shift)
        found["indent"].append(
            f"{bucket(cell.left - margins[cell.sidebar], 2, 30, 170)} {cell.depth}"
        )
        found["row"].append(f"{cell.beside} {bool(after and after.beside)}")
        found["sidebar"].append(str(cell.sidebar))
    return found


def _heading_look(cell: Cell) -> tuple[object, ...]:
    marks = cell.text[0] if not cell.text[0].isalnum() else ""
    return look_of(cell), cell.text.isupper(), cell.text.endswith(":"), marks


def _headings(cells: Sequence[Cell]) -> Features:
    """One résumé sets all its headings alike, so the sure ones show what the others look like."""
    named = [section_named(cell.text) for cell in cells]
    largest = max(cell.size for cell in cells)
    repeats = Counter(cell.text for cell in cells)
    sections, members = defaultdict(set), defaultdict(list)
    for cell, heading in zip(cells, named, strict=True):
        members[cell.sidebar, _heading_look(cell)].append(cell)
        if heading and heading.sure:
            sections[cell.sidebar, _heading_look(cell)].add(heading.section)
    ranked = sorted(sections, key=lambda key: sum(4 if x in _MAIN else 1 for x in sections[key]))
    usual = {key[0]: key for key in ranked}
    # A look that most other text shares says nothing.
    telling = {}
    for own in usual.values():
        headings = sum(section_named(cell.text) is not None for cell in members[own])
        telling[own] = 4 * headings >= len(members[own])
    lefts = {key: median(cell.left for cell in members[key]) for key in telling}
    found: Features = defaultdict(list)
    under, doubt = "top" if usual else "headless", ""
    for (before, cell), heading in zip(with_before(cells), named, strict=True):
        key = usual.get(cell.sidebar)
        if key is None:
            likeness = "alone"
        elif key == (cell.sidebar, _heading_look(cell)):
            likeness = "alike" if telling[key] else "plain"
        else:
            model = members[key][0]
            lower = cell.size < model.size - 0.3 or (
                model.level > 0 and not 0 < cell.level <= model.level
            )
            likeness = "lower" if lower else "unlike"
        section, evidence = "", "no"
        if heading:
            section = heading.section
            evidence = f"{'sure' if heading.sure else 'weak'} {likeness}"
            evidence += " again" * min(repeats[cell.text] - 1, 2)
        elif inline := inline_section(cell.text):
            section, evidence = inline[0].section, f"inline {bool(usual)}"
        elif likeness == "alike" and len(cell.text) < 50 and not is_dated(cell.text):
            section, evidence = "unknown", "alike"
        if cell.sidebar != before.sidebar or (cell.size == largest and likeness == "unlike"):
            under, doubt = "top", ""
        trusted = evidence in _TRUSTED
        trusted |= evidence.startswith("sure") and section in _MAIN and likeness != "lower"
        if trusted or (evidence == "alike" and under != "top"):
            under, doubt = section, ""
        elif section:
            doubt = f"{section} {evidence}"
        found["opens"].append(f"{section} {evidence}")
        found["may-open"].append(evidence)
        found["likeness"].append(
            f"{likeness} {key is not None and abs(cell.left - lefts[key]) < 3}"
        )
        found["under"].append(f"{under}?" if doubt else under)
        found["maybe-under"].append(doubt)
    return found


def _entry_heads(cells: Sequence[Cell]) -> Features:
    """Without headings, the heads of jobs and of degrees are what shows where a line is."""
    kinds = []
    for cell, after in pairwise([*cells, cells[-1]]):
        held = cues(cell.text)
        studied = "G" in held or ("S" in held and "R" not in held)
        # Text that was copied out of a page can have each end of a range on a line of its own.
        is_range = dated(cell.text).startswith("range") or len(after.text) < 3
        is_job = is_range and is_dated(cell.text)
        kinds.append("study" if studied else "job" if is_job else "")
    found: Features = defaultdict(list)
    for name, order in (("past", kinds), ("ahead", kinds[::-1])):
        seen: Counter[str] = Counter()
        last, distance = "none", 0
        for kind in order:
            found[f"heads-{name}"].append(f"{min(seen['job'], 2)} {min(seen['study'], 2)}")
            found[f"head-{name}"].append(f"{last} {bucket(distance, 1, 2, 4, 8, 16)}")
            seen[kind] += 1
            last, distance = (kind, 0) if kind else (last, distance + 1)
    for name in ("heads-ahead", "head-ahead"):
        found[name].reverse()
    short = [len(cell.text) < 45 for cell in cells]
    found["short"] = [
        f"{sum(short[max(at - 3, 0) : at])} {sum(short[at + 1 : at + 4])}"
        for at in range(len(cells))
    ]
    return found


add_views(
    ("look", "style", "size", "resized", "space", "shift", "indent", "row", "sidebar"),
    _type_and_place,
)
add_views(("opens", "may-open", "likeness", "under", "maybe-under"), _headings)
add_views(("heads-past", "heads-ahead", "head-past", "head-ahead", "short"), _entry_heads)


@VIEWS("cell-number@1")
def number(batch: Batch) -> Column:
    """How far the cell is from the start of its résumé or section."""
    counts = (len(numbers) for _, numbers in batch.memo(cell_numbers))
    return Column.of(bucket(at, 1, 2, 3, 5, 9) for count in counts for at in range(count))


def _is_preamble(cell: Cell, after: Cell) -> bool:
    """Whether it is a rule under a heading, or the name of a table's column."""
    is_caption = cues(cell.text) == "K" and (cell.beside or cues(after.text) == "K")
    return is_caption or bool(RULE.fullmatch(cell.text))


def _against_first(batch: Batch) -> Iterator[tuple[str, str]]:
    """A section's first entry shows how the others begin: how far above their dates, and how."""
    for layout, numbers in batch.memo(cell_numbers):
        if not numbers:
            continue
        cells, opens = [layout.cells[at] for at in numbers], layout.memo(_headings)["may-open"]
        first = int(opens[numbers[0]] != "no" and len(cells) > 1)
        while first + 1 < len(cells) and _is_preamble(cells[first], cells[first + 1]):
            first += 1
        ahead, distance = [], 9
        for cell in reversed(cells):
            distance = 0 if is_dated(cell.text) else min(distance + 1, 9)
            ahead.append(distance)
        ahead.reverse()
        model = cells[first]
        for at, cell in enumerate(cells):
            if at <= first:
                yield "first" if at == first else "above", "first" if at == first else "above"
                continue
            off = ahead[at] - ahead[first]
            step = "undated" if ahead[first] > 5 else "far" if abs(off) > 2 else str(off)
            same = (
                look_of(cell) == look_of(model),
                abs(cell.left - model.left) < 3 and cell.beside == model.beside,
                form(cell.text)[:4] == form(model.text)[:4],
                is_dated(cell.text) == is_dated(model.text),
                bool(BULLET.match(model.text)),
            )
            yield step, "".join("y" if alike else "n" for alike in same)


def _firsts(batch: Batch) -> list[tuple[str, str]]:
    return list(_against_first(batch))


@VIEWS("cell-in-step@1")
def in_step(batch: Batch) -> Column:
    """How much further the cell is above dates than the section's first cell is."""
    return Column.of(step for step, _ in batch.memo(_firsts))


@VIEWS("cell-like-first@1")
def like_first(batch: Batch) -> Column:
    """In which ways the cell is like the section's first."""
    return Column.of(same for _, same in batch.memo(_firsts))


@VIEWS("cell-since@1")
def since(batch: Batch) -> Column:
    """Which kinds of field the cell repeats of the short cells just above it, and which it adds."""
    values = []
    for layout, numbers in batch.memo(cell_numbers):
        held = [{*cues(layout.cells[at].text)} & {*"DRGSOp"} for at in numbers]
        for at, own in enumerate(held):
            above = set[str]().union(
                *takewhile(lambda x: "p" not in x, held[max(at - 3, 0) : at][::-1])
            )
            values.append(f"{''.join(sorted(own & above))} {bool(own - above)} {bool(above)}")
    return Column.of(values)
