"""What the section and entry models see of headings: their words, and the type that they share.

One résumé sets its headings alike. So a type is judged by how many sections its cells could name,
and that speaks for each cell in it, whatever its own words.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from farfield.tasks.resume.cell_views import is_dated
from farfield.tasks.resume.cells import Cell
from farfield.tasks.resume.headings import inline_section, loosely_named, section_named
from farfield.tasks.resume.layout import Features, add_views, bucket, with_before
from farfield.tasks.resume.layout_views import compared, look_of

_LONGEST = 50


def _type_of(cell: Cell) -> tuple[object, ...]:
    mark = "" if cell.text[0].isalnum() else cell.text[0]
    case = cell.text.isupper(), cell.text.islower()
    return cell.sidebar, look_of(cell), case, cell.text.endswith(":"), mark


def heading_types(cells: Sequence[Cell]) -> Features:
    # A capital matters less than the type does, so the words are judged as if they had one.
    named = [loosely_named(cell.text) for cell in cells]
    types = list(map(_type_of, cells))
    sections, hits, sizes = defaultdict(set), Counter[object](), Counter(types)
    for own, heading in zip(types, named, strict=True):
        if heading:
            sections[own].add(heading.section)
            hits[own] += 1
    shared = {own for own in sections if len(sections[own]) > 1 and 3 * hits[own] >= sizes[own]}
    # Of several such types, the smaller are those of subheadings.
    model: dict[bool, Cell] = {}
    for cell, own in sorted(zip(cells, types, strict=True), key=lambda x: (x[0].size, -x[0].level)):
        if own in shared:
            model[cell.sidebar] = cell
    repeats, largest = Counter(cell.text for cell in cells), max(cell.size for cell in cells)
    found: Features = defaultdict(list)
    last_typed = last_named = "top" if any(x and x.sure for x in named) else "headless"
    for (before, cell), own, heading in zip(with_before(cells), types, named, strict=True):
        inline = None if heading else inline_section(cell.text)
        section = heading.section if heading else inline[0].section if inline else "unknown"
        words = ("weak", "sure")[heading.sure] if heading else "inline" if inline else "no"
        if heading and repeats[cell.text] > 1:
            words += " again"
        if (usual := model.get(cell.sidebar)) is None:
            rank = "alone"
        else:
            deeper = usual.level > 0 and not 0 < cell.level <= usual.level
            rank = "<" if deeper else compared(cell.size, usual.size)
        is_short = len(cell.text) < _LONGEST and not is_dated(cell.text)
        typed = own in shared and is_short and rank == "="
        if cell.sidebar != before.sidebar or (cell.size == largest and rank == ">"):
            last_typed = last_named = "top"
        last_typed = section if typed else last_typed
        last_named = section if typed or words in ("sure", "inline") else last_named
        share = bucket(hits[own] / sizes[own], 0.01, 0.15, 0.34, 0.6)
        found["named"].append(f"{section} {words}")
        found["words"].append(words)
        found["typed"].append(f"{typed} {rank}")
        found["type-share"].append(f"{min(len(sections[own]), 3)} {share} {is_short}")
        found["last-typed"].append(last_typed if usual is None else f"{last_typed}!")
        found["last-named"].append(last_named)
    return found


def _design(cells: Sequence[Cell]) -> Features:
    """Type and place as they are, which mean something only within one design."""
    sizes = Counter(round(2 * x.size) for x in cells if (y := section_named(x.text)) and y.sure)
    own = round(2 * max(cell.size for cell in cells)), *(size for size, _ in sizes.most_common(1))
    return {
        "design": [str(own)] * len(cells),
        "left": [f"{cell.sidebar} {cell.beside or round(cell.left / 4)}" for cell in cells],
        "measured": [str(bool(cell.page)) for cell in cells],
    }


add_views(("design", "left", "measured"), _design)
add_views(("named", "words", "typed", "type-share", "last-typed", "last-named"), heading_types)
