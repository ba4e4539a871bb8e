"""The labelled papers: real ones, and rendered ones. Each is made once and kept in a folder."""

import logging
import pickle
import random
import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import farfield as ff
from farfield.formats.opening import read_document
from farfield.pipeline.analysis import Analysis, Known
from farfield.pipeline.parts import WHOLE
from farfield.tasks.paper.lines import LINES
from farfield.tasks.paper.parsing import of_pages
from farfield.tasks.paper.recipe import own_stages
from farfield.tasks.references.finding.stage import BODY
from farfield.tasks.references.lists import LIST, PARSED

from . import flowing, latex
from .articles import Article, from_jats
from .designs import Design
from .labelling import golds_of
from .printing import Printer
from .stock import Stock

Labelled = tuple[Analysis, dict[str, Known]]
# How many papers of each kind are rendered. "word" is a DOCX that LibreOffice prints.
RENDERED = {"journal": 320, "header": 600, "manuscript": 70, "thesis": 170, "latex": 96, "word": 12}
RENDERED |= {"docx": 80, "html": 30, "text": 30, "source": 24, "untitled": 45, "essay": 110}
RENDERED["front"] = 480  # short papers, for the sake of their first pages
RENDERED["typed"] = 120  # the same without pages
_FLOWING = {"docx": flowing.as_docx, "html": flowing.as_html, "text": flowing.as_text}
# The formats that some kinds take by turns.
_FORMS = {
    "untitled": ("docx", "html", "text", "docx", "printed"),
    "typed": ("text", "text", "docx"),
}
_SUFFIXES = {"docx": "docx", "html": "html", "text": "txt", "source": "tex"}


def names(stock: Stock) -> list[str]:
    real = [path.name.partition(".")[0] for path in stock.files]
    rendered = [f"{kind}.{number}" for kind, count in RENDERED.items() for number in range(count)]
    # "poor" ones have lost their fonts, and "later" ones their first two pages.
    kinds = {"real": real, "poor": real[::5], "later": real[2::5]}
    return [*(f"{kind}.{name}" for kind, own in kinds.items() for name in own), *rendered]


def labelled(stock: Stock, folder: Path, name: str) -> Labelled | None:
    """Delete `*.labels` to label the papers anew, and `*.paper` too to render them anew."""
    paper, labels = folder / f"{name}.paper", folder / f"{name}.labels"
    if not paper.exists():
        _keep(paper, _analysed(stock, name))
    if (made := pickle.loads(paper.read_bytes())) is None:
        return None
    parts, article = made
    if not labels.exists():
        stages = {stage.name: stage for stage in own_stages()}
        _keep(labels, golds_of(Analysis(dict(parts)), article, stages))
    golds = pickle.loads(labels.read_bytes())
    is_titled = any(span.label.endswith(">title") for span in golds["zones"].spans)
    # If its title was not found among its lines, its labels are wrong.
    return (Analysis(parts), golds) if is_titled or not article.title else None


def _keep(path: Path, value: object) -> None:
    path.with_suffix(".part").write_bytes(pickle.dumps(value))
    path.with_suffix(".part").rename(path)


def _analysed(stock: Stock, name: str) -> tuple[dict, Article] | None:
    """What the later stages need of the analysis by `references`, which may have its errors."""
    rng, (kind, key) = random.Random(name), name.split(".")
    content, article = _made(rng, stock, kind, key)
    try:
        document = read_document(content or b"", f"{name}.{_SUFFIXES.get(_form(kind, key), 'pdf')}")
        document = of_pages(document, 3, 4) if kind == "later" else document
    except ff.FarfieldError as error:
        logging.warning(f"left out: {error}")
        return None
    if document.layout is not None and document.layout.medium == "printed" and kind != "real":
        document = _degraded(
            rng, document, rng.uniform(0, 0.12) if kind == "poor" else rng.random()
        )
    [analysis] = ff.load("references").run([document])
    if not analysis.of(LINES):
        return None
    parts = {WHOLE: [document], BODY: [replace(x, meta={}, tokens=None) for x in analysis.of(BODY)]}
    lists = ((each, partial(list, each.meta[PARSED]())) for each in analysis.of(LIST))
    parts[LIST] = [
        replace(each, spans=(), changes=(), meta={"entries": each.meta["entries"], PARSED: items})
        for each, items in lists
    ]
    for each in (*parts[BODY], *parts[LIST]):
        inner = each
        while inner.origin is not None and inner.origin.whole.origin is not None:
            inner = inner.origin.whole
            vars(inner)["meta"] = {}
    return parts, article


def _form(kind: str, key: str) -> str:
    return _FORMS[kind][int(key) % len(_FORMS[kind])] if kind in _FORMS else kind


def _made(rng: random.Random, stock: Stock, kind: str, key: str) -> tuple[bytes | None, Article]:
    if kind in ("real", "poor", "later"):
        article = from_jats(path := stock.corpora / "papers/train" / f"{key}.xml.gz")
        article = article.without_header() if kind == "later" else article
        return path.with_name(f"{key}.pdf").read_bytes(), article
    if kind in ("latex", "source"):
        source, article = latex.source_of(
            rng, stock, list(latex.CLASSES)[int(key) % len(latex.CLASSES)]
        )
        return latex.typeset(source) if kind == "latex" else source.encode(), article
    if kind in _FORMS:
        design, form = (
            Design(rng, stock, "front" if kind == "typed" else "manuscript"),
            _form(kind, key),
        )
        if kind == "untitled":  # a chapter, or a manuscript whose title page is apart
            design.article = design.article.without_header()
        return _FLOWING[form](design) if form in _FLOWING else Printer(design).pdf(), design.article
    if kind in _FLOWING or kind == "word":
        design = Design(
            rng, stock, rng.choice(("manuscript", "manuscript", "journal", "journal", "thesis"))
        )
        content = _FLOWING.get(kind, flowing.as_docx)(design)
        return _printed_by_office(content) if kind == "word" else content, design.article
    real = (stock.headers[::2] + stock.headers[1::2])[int(key)] if kind == "header" else None
    design = Design(rng, stock, kind, real)
    return Printer(design).pdf(), design.article


def _printed_by_office(content: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paper.docx").write_bytes(content)
        profile = f"-env:UserInstallation={Path(tempfile.gettempdir(), 'farfield-office').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "paper.docx"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return Path(folder, "paper.pdf").read_bytes()


def _degraded(rng: random.Random, document: ff.Document, draw: float) -> ff.Document:
    """As its bare text, as OCR reads it, or with fonts whose names do not say how they look."""
    layout = document.layout
    words, lines = layout.words.copy(), layout.lines.copy()
    if draw < 0.05:
        pages = lines["page"][np.unique(words["line"])].tolist()
        rows = zip(document.text.replace("\t", "   ").split("\n"), pages, [1, *pages], strict=False)
        return ff.Document(
            "\n".join("\f" * (page > last) + row for row, page, last in rows), id=document.id
        )
    if draw < 0.12:
        noise = np.random.default_rng(rng.randrange(10**9)).normal(1, 0.04, len(lines))
        lines["size"] = (lines["size"] * noise).round(1)
        words["size"], words["font"] = lines["size"][words["line"]], 0
        words["raised"] = words["italic"] = False
    elif draw < 0.36:
        words["bold"] = False
        words["italic"] &= draw < 0.26
    return replace(document, layout=replace(layout, words=words, lines=lines))
