"""The page of a library. It is whole without its script, which only filters and highlights."""

from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files
from urllib.parse import quote

from farfield.core.html import page_frame, printable
from farfield.tasks.references.library.graph import Citation, Node
from farfield.tasks.references.library.page.figures import paper_graph, year_plot

# More would make the page slow to open.
MOST_WORKS, MOST_CITATIONS = 3000, 100


def page(nodes: list[Node]) -> str:
    works = sorted(
        (node for node in nodes if node.cited_by or not node.files),
        key=lambda work: (-len(work.cited_by), -work.counts().total(), work.label.casefold()),
    )
    papers = [node for node in nodes if node.files]
    shown = works[:MOST_WORKS]
    anchors = {work.key: (f"w{number}", work.label) for number, work in enumerate(shown)}
    totals = {
        "papers": len(papers),
        "works": len(works),
        "references": sum(len(work.cited_by) for work in works),
        "works cited more than once": sum(len(work.cited_by) > 1 for work in works),
    }
    style, script = ((files(__name__) / f"page.{x}").read_text("utf-8") for x in ("css", "js"))
    opening, closing = page_frame("What these papers cite", style, script)
    most = max((len(work.cited_by) for work in works), default=0) or 1
    cut = ""
    if len(shown) < len(works):
        cut = f"These are the first {len(shown):,} of {len(works):,}. "
    return printable(
        f"""{opening}
<header><h1>What these papers cite</h1><dl>
{"".join(f"<div><dt>{name}</dt><dd>{count:,}</dd></div>" for name, count in totals.items())}
</dl></header>
<div id="figures">
<section><h2>Years of the cited works</h2>{year_plot(works)}</section>
<section><h2>The papers</h2>{paper_graph(papers, works)}</section>
</div>
<section id="works"><h2>Most cited works</h2>
<p class="hint">{cut}Open a work to see where and how it is cited.</p>
<p id="filters" hidden><input type="search" aria-label="Search the works"
 placeholder="Names, titles, sentences"> <button hidden></button> <output></output></p>
<ol>
{"".join(_work(work, anchors, most) for work in shown)}</ol>
<button id="more" hidden>Show more</button></section>
{closing}"""
    )


def _work(work: Node, anchors: Mapping[str, tuple[str, str]], most: int) -> str:
    count = len(work.cited_by)
    badges = '<b class="own">in the folder</b>' if work.files else ""
    if work.repeats:
        badges += '<b class="doubt">possible repeat</b>'
    by = escape("\n".join(paper.key for paper in work.counts()))
    return (
        f'<li id="{anchors[work.key][0]}" data-year="{work.year or ""}" data-by="{by}">'
        f'<details><summary><span class="count" style="--share:{count / most:.0%}">{count}</span>'
        f'<span><bdi class="title">{escape(work.title or work.label)}</bdi><small>'
        f"<bdi>{escape(work.label)}</bdi> <i><bdi>{escape(work.venue)}</bdi></i> {badges}</small>"
        f"</span></summary><div>{''.join(_details(work, anchors))}</div></details></li>\n"
    )


def _details(work: Node, anchors: Mapping[str, tuple[str, str]]) -> Iterator[str]:
    yield f"<p><bdi>{escape(work.authors)}</bdi>"
    if work.doi:
        address = "https://doi.org/" + quote(work.doi, errors="replace")
        yield f' <a href="{address}" rel="noreferrer">doi:{escape(work.doi)}</a>'
    yield "</p>"
    if others := [anchors[key] for key in work.repeats if key in anchors]:
        links = (f'<a href="#{anchor}">{escape(label)}</a>' for anchor, label in others)
        yield f"<p>May be the same work as {', '.join(links)}.</p>"
    yield from map(_citation, work.cited_by[:MOST_CITATIONS])
    if len(work.cited_by) > MOST_CITATIONS:
        yield f"<p>And {len(work.cited_by) - MOST_CITATIONS:,} more.</p>"


def _citation(citation: Citation) -> str:
    paper = citation.paper
    file = paper.files[0] if paper.title else ""
    sentences = (
        f"<blockquote><bdi>{escape(text)}</bdi> <small>{escape(place)}</small></blockquote>"
        for text, place in citation.sentences
    )
    return (
        f"<h3><bdi>{escape(paper.label)}</bdi> <small>{escape(file)}</small></h3>"
        f'<p class="printed" dir="auto">{escape(citation.printed)}</p>{"".join(sentences)}'
    )
