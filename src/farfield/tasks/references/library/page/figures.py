"""The page's two figures, as SVG."""

from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import combinations
from math import log2, sqrt

from farfield.tasks.references.library.graph import Node

MOST_PAPERS = 100
_WIDTH, _PLOT_HEIGHT, _MARGIN = 520, 130, 30
_MOST_YEARS, _EARLY_SHARE = 75, 0.02
_ROW, _AXIS, _LABEL_LETTERS = 22, 170, 46
# Each paper is tied to this many of those with which it shares the most references.
_CLOSEST = 2


def year_plot(works: list[Node]) -> str:
    """A bar for each year. The few earliest works share the first, to leave room."""
    years = sorted(work.year for work in works if work.year)
    if not years:
        return '<p class="hint">No work has a year.</p>'
    median = years[len(years) // 2]
    last = max(year for year in years if year <= median + _MOST_YEARS // 2)
    early = max(years[int(len(years) * _EARLY_SHARE)], last - _MOST_YEARS)
    first = min(early, last - 10)
    dated = [(max(w.year, first), len(w.cited_by)) for w in works if w.year and w.year <= last]
    counts = Counter(year for year, _ in dated)
    repeated = Counter(year for year, cited in dated if cited > 1)
    step = _round_step(max(counts.values()) / 4)
    top = -(-max(counts.values()) // step) * step
    width, base = (_WIDTH - _MARGIN - 12) / (last - first + 1), _PLOT_HEIGHT + 10
    parts = []
    for level in range(0, top + 1, step):
        y = base - _PLOT_HEIGHT * level / top
        parts.append(f'<path class="grid" d="M{_MARGIN} {y:.1f}H{_WIDTH - 12}"/>')
        parts.append(f'<text x="{_MARGIN - 5}" y="{y + 4:.1f}" text-anchor="end">{level}</text>')
    every = _round_step((last - first) / 8)
    for year in range(first, last + 1):
        x = _MARGIN + (year - first) * width
        pooled = year == first > years[0]
        name = f"{year} and earlier" if pooled else str(year)
        if counts[year]:
            heights = (_PLOT_HEIGHT * each[year] / top for each in (counts, repeated))
            bars = "".join(
                f'<rect class="{kind}" x="{x + width / 10:.1f}" y="{base - height:.1f}" '
                f'width="{width * 0.8:.1f}" height="{height:.1f}"/>'
                for kind, height in zip(("once", "often"), heights, strict=True)
            )
            parts.append(
                f'<g data-from="{0 if pooled else year}" data-to="{year}" data-name="{name}">'
                f"<title>{name}: {counts[year]:,}</title>{bars}</g>"
            )
        if pooled or (year % every == 0 and (first <= years[0] or (year - first) * width > 36)):
            parts.append(
                f'<text x="{x + width / 2:.1f}" y="{base + 16}" text-anchor="middle">'
                f"{'≤' if pooled else ''}{year}</text>"
            )
    left_out = len(works) - len(dated)
    note = f" Left out, without a likely year: {left_out:,}." if left_out else ""
    return (
        '<p class="hint"><i class="key once"></i>cited once <i class="key often"></i>cited more '
        "often</p>"
        + _svg("Works by year", base + 22, "".join(parts))
        + f'<p class="hint">The median is {median}.{note}</p>'
    )


def _round_step(least: float) -> int:
    return next(int(n * 10**p) for p in range(20) for n in (1, 2, 5) if n * 10**p >= least)


def paper_graph(papers: list[Node], works: list[Node]) -> str:
    """An arc diagram: the papers in a column from old to new, so that no label hides another."""
    references = Counter(paper for work in works for paper in work.counts())
    best = sorted(papers, key=lambda paper: (-len(paper.cited_by), -references[paper], paper.key))
    rows = sorted(best[:MOST_PAPERS], key=lambda paper: (paper.year or 10**9, paper.label))
    if not rows:
        return '<p class="hint">There are none.</p>'
    row_of = {paper: row for row, paper in enumerate(rows)}
    cites = {
        (row_of[paper], row): count
        for row, cited in enumerate(rows)
        for paper, count in cited.counts().items()
        if paper in row_of
    }
    shared = Counter(
        pair
        for work in works
        for pair in combinations(sorted(row_of[p] for p in work.counts() if p in row_of), 2)
    )
    ties = {
        pair: count
        for row in range(len(rows))
        for pair, count in [each for each in shared.most_common() if row in each[0]][:_CLOSEST]
        if pair not in cites and pair[::-1] not in cites
    }
    arcs = [
        *(_arc(rows, pair, "shares", count) for pair, count in ties.items()),
        *(_arc(rows, pair, "cites", count) for pair, count in cites.items()),
    ]
    hint = '<i class="key cites"></i>cites ' if cites else ""
    if ties:
        hint += '<i class="key shares"></i>shares the most references with'
    hint = hint or "None of them is known to cite another, or a work that another cites."
    cut = f" ({len(rows)} of {len(papers):,} are shown)" if len(rows) < len(papers) else ""
    arrow = (
        '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" '
        'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>'
    )
    figure = arrow + "".join(arcs) + "".join(_rows(rows, references))
    return f'<p class="hint">{hint.strip()}{cut}</p>' + _svg(
        "Who cites whom", _ROW * len(rows), figure
    )


def _y(row: int) -> float:
    return _ROW * (row + 0.5)


def _radius(paper: Node) -> float:
    return min(3.5 + 1.5 * sqrt(len(paper.counts())), _ROW / 2 - 1)


def _arc(rows: list[Node], pair: tuple[int, int], kind: str, count: int) -> str:
    one, other = pair
    reach = (_AXIS - 16) * (abs(one - other) / max(len(rows) - 1, 12)) ** 0.7
    # A cubic curve goes three quarters of the way to its control points.
    bend, end = _AXIS - 10 - reach / 0.75, _AXIS - _radius(rows[other]) * (kind == "cites")
    verb = "cites" if kind == "cites" else "shares references with"
    return (
        f'<path class="{kind}" data-rows="{one} {other}" stroke-width="{1 + log2(count) / 2:.1f}" '
        f'd="M{_AXIS} {_y(one)}C{bend:.0f} {_y(one)} {bend:.0f} {_y(other)} {end:.1f} {_y(other)}">'
        f"<title>{escape(rows[one].label)} {verb} {escape(rows[other].label)}: {count}</title>"
        "</path>"
    )


def _rows(rows: list[Node], references: "Counter[Node]") -> Iterator[str]:
    for row, paper in enumerate(rows):
        label = _cut(paper.label, _LABEL_LETTERS)
        room = _LABEL_LETTERS - len(label)
        title = _cut(paper.title, room) if room > 10 else ""
        about = f"{references[paper]:,} references; cited by {len(paper.counts()):,} of the papers"
        tip = "\n".join(filter(None, (paper.title, *paper.files, about)))
        yield (
            f'<g data-row="{row}" data-paper="{escape(paper.key)}" data-name="{escape(label)}">'
            f"<title>{escape(tip)}</title>"
            f'<circle cx="{_AXIS}" cy="{_y(row)}" r="{_radius(paper):.1f}"/>'
            f'<text x="{_AXIS + 16}" y="{_y(row) + 4}"><tspan>{escape(label)}</tspan> '
            f"{escape(title)}</text></g>"
        )


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def _svg(name: str, height: float, content: str) -> str:
    return f'<svg viewBox="0 0 {_WIDTH} {height}" role="group" aria-label="{name}">{content}</svg>'
