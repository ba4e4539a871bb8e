"""The page around the documents. It is written in pieces, so that it can be streamed."""

import heapq
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from farfield.core.document import Document, Span
from farfield.core.html import Palette, escaped, page_frame, shortened
from farfield.core.labels import OUTSIDE
from farfield.errors import FarfieldError, quantity
from farfield.evaluation import Scores
from farfield.evaluation.scores import is_unknown
from farfield.formats.atomic import atomic, encoded
from farfield.pipeline.describing import style_rules
from farfield.pipeline.pipeline import Model
from farfield.report.article import Article
from farfield.tagger.evaluating import Evaluation

_REVIEWED = 100

# A tagged document, then its local and its true spans where they are known.
Entry = tuple[Document, Sequence[Span] | None, Sequence[Span] | None]


def write_report(
    results: Iterable[Document] | Evaluation,
    path: str | os.PathLike[str],
    *,
    tagger: Model | None = None,
) -> None:
    """Write tagged documents, or an evaluation, as one HTML page that needs no other file.

    Args:
        results: Documents from `tag`, or what `evaluate` returned.
        path: The file to write. It appears whole or not at all.
        tagger: The tagger that was used, to show the rules of each document's style.

    >>> tagger = ff.train(ff.read("examples/orders.jsonl"))
    >>> ff.write_report([tagger.tag("Ship it to Hull")], "orders.html")
    """
    if isinstance(results, Evaluation):
        pieces = evaluation_page(results, tagger=tagger)
    else:
        pieces = page(results if isinstance(results, Iterable) else [results], tagger=tagger)
    with atomic(path) as file:
        file.writelines(map(encoded, pieces))


def page(documents: Iterable[Document], *, tagger: Model | None = None) -> Iterator[str]:
    return _page(((document, None, None) for document in documents), tagger, "")


def evaluation_page(evaluation: Evaluation, *, tagger: Model | None = None) -> Iterator[str]:
    sides = zip(evaluation.predicted, evaluation.predicted_locally, evaluation.gold, strict=True)
    entries = (
        (whole, local.spans, [span for span in gold.spans if not is_unknown(span.label)])
        for whole, local, gold in sides
    )
    return _page(entries, tagger, _scores(evaluation) + _confusion(evaluation.whole))


def _page(entries: Iterable[Entry], tagger: Model | None, summary: str) -> Iterator[str]:
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    opening, closing = page_frame("farfield report", style, script)
    skip = '<a class="skip" href="#review">Skip to the least confident spans</a>'
    yield f"{opening}{skip}<main>{summary}\n"
    palette = Palette()
    counts, number, changes = Counter[str](), 0, 0
    doubtful: list[tuple[float, int, int, str]] = []
    for number, (document, local, gold) in enumerate(entries, 1):
        if not isinstance(document, Document):
            raise FarfieldError(f"a report shows tagged Documents, not {document!r:.60}.")
        article = Article(document, number, palette, local, gold)
        yield article.html(style_rules(tagger, document) if tagger else ())
        counts.update(span.label for span in document.spans)
        changes += len(document.changes)
        for n, span in enumerate(article.whole.spans):
            if span.confidence is not None:
                title = shortened(article.title)
                item = (
                    f'<li><a href="#{article.anchor("whole", n)}" title="{title}">'
                    f"<b>{span.confidence:.0%}</b> {palette.quoted(span)}</a></li>"
                )
                push = heapq.heappush if len(doubtful) < _REVIEWED else heapq.heappushpop
                push(doubtful, (-span.confidence, -number, -n, item))
    totals = ", ".join(
        quantity(count, noun)
        for count, noun in ((number, "document"), (counts.total(), "span"), (changes, "change"))
    )
    legend = "".join(f"<li>{palette.chip(x)} {counts[x]:,}</li>" for x in sorted(palette.numbers))
    yield (
        f"</main><aside><h1>farfield</h1><p>{totals}</p>"
        f'<ul id="legend" aria-label="Legend">{legend}</ul>'
        '<label><input type="checkbox" id="show-local" checked> Show the local model</label>'
        '<label><input type="checkbox" id="only-differences"> Only lines that differ</label>'
        '<section id="detail" aria-live="polite"><p class="hint">Click a span, or reach it with '
        "Tab, to see why it has its label. Outlined spans changed.</p></section>"
        '<h3>Least confident first</h3><ol id="review" tabindex="-1">'
        + "".join(entry[-1] for entry in sorted(doubtful, reverse=True))
        + f"</ol></aside>{closing}"
    )


def _scores(evaluation: Evaluation) -> str:
    rates = "<th>precision</th><th>recall</th><th>F1</th>"
    rows = "".join(
        f"<tr><th>{escaped(label)}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for label, *cells in evaluation.rows()
    )
    return (
        '<section class="card"><h2>Scores</h2><table id="scores"><thead><tr><td colspan="2"></td>'
        '<th colspan="3">local model</th><th colspan="3">whole document</th></tr>'
        f"<tr><td></td><th>{evaluation.unit}</th>{rates}{rates}<th>gain</th></tr></thead>{rows}</table>"
        + "".join(f'<p class="hint">{escaped(remark)}</p>' for remark in evaluation.remarks())
        + "</section>"
    )


def _confusion(scores: Scores) -> str:
    labels = [*sorted({label for pair in scores.confusion for label in pair} - {OUTSIDE}), OUTSIDE]
    errors = [count for (truth, guess), count in scores.confusion.items() if truth != guess]

    def cell(truth: str, guess: str) -> str:
        if not (count := scores.confusion.get((truth, guess), 0)):
            return "<td></td>"
        if truth == guess:
            return f'<td class="right">{count:,}</td>'
        return (
            f'<td class="wrong" style="--share:{(count / max(errors)) ** 0.5:.2f}">{count:,}</td>'
        )

    head = "".join(f"<th><span>{escaped(label)}</span></th>" for label in labels)
    rows = "".join(
        f"<tr><th>{escaped(truth)}</th>{''.join(cell(truth, guess) for guess in labels)}</tr>"
        for truth in labels
    )
    return (
        '<section class="card"><h2>Confusion</h2><p class="hint">Tokens, by their gold label in '
        "rows and their whole-document label in columns. O is no label.</p>"
        f'<table id="confusion" class="{"wide" if len(labels) > 9 else ""}">'
        f"<thead><tr><td></td>{head}</tr></thead>{rows}</table></section>"
    )
