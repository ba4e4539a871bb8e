"""GROBID's routes for references, under /api/. The plain functions run in a worker."""

from dataclasses import dataclass
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from farfield import __version__, format_references, parse_references
from farfield.core.document import Span
from farfield.errors import NothingFoundError
from farfield.pipeline.analysis import Known
from farfield.pipeline.sources import Source
from farfield.server.errors import Refusal
from farfield.server.models import LOADED, choose
from farfield.server.responses import json_response, text_response
from farfield.server.service import Service
from farfield.server.uploads import file_of, form_of, strings_of
from farfield.tasks.references import variables
from farfield.tasks.references.items.dates import parse_date
from farfield.tasks.references.writers import tei
from farfield.tasks.references.writers._xml import serialised

_EITHER = ["POST", "PUT"]


@dataclass(frozen=True)
class Wanted:
    """The model to use, and the form of the answer."""

    model: str
    bibtex: bool
    raw: bool

    def written(self, items: list[dict[str, Any]]) -> str:
        if self.bibtex:
            return format_references(items, "bibtex")
        return "".join(tei.write(items, raw=self.raw))


def citation(wanted: Wanted, string: str) -> str:
    items = parse_references([string], model=LOADED[wanted.model])
    if wanted.bibtex:
        return wanted.written(items)
    return serialised(tei.bibl_struct(items[0], raw=wanted.raw))


def citations(wanted: Wanted, strings: list[str]) -> str:
    return wanted.written(parse_references(strings, model=LOADED[wanted.model]))


def references(wanted: Wanted, file: Source) -> str:
    try:
        model, encoding = LOADED[wanted.model], file.encoding
        items = parse_references(file.content, model=model, name=file.name, encoding=encoding)
        return wanted.written(items)
    except NothingFoundError:
        return ""


def names(model: str, string: str) -> str:
    """The string is read as a reference that is known to be all authors."""
    pipeline = LOADED[model]
    part = pipeline.main_stage.part
    if not (row := part.of_rows([string])).text:
        return ""
    authors = Known((Span(0, len(row.text), f"{part.prefix}author"),))
    [analysis] = pipeline.run([row], anchors=[authors], excerpts=True)
    people = pipeline.exporter.result(analysis)[0].get("author", ())
    elements = list(map(tei.pers_name, people))
    for element in elements:
        element.set("xmlns", tei.NAMESPACE)
    return "".join(map(serialised, elements))


def date(string: str) -> str:
    when = variables.iso_date({"issued": parse_date(string)}, "issued")
    return when and serialised(Element("date", when=when))


@dataclass(frozen=True)
class GrobidRoutes:
    service: Service

    def routes(self) -> list[Route]:
        return [
            Route("/api/isalive", self.is_alive),
            Route("/api/version", self.version),
            Route("/api/processCitation", self.citation, methods=_EITHER),
            Route("/api/processCitationList", self.citations, methods=_EITHER),
            Route("/api/processReferences", self.references, methods=_EITHER),
            Route("/api/processCitationNames", self.names, methods=_EITHER),
            Route("/api/processDate", self.date, methods=_EITHER),
            Route("/api/{other:path}", self.not_offered, methods=["GET", *_EITHER]),
        ]

    async def is_alive(self, request: Request) -> Response:
        return text_response("true")

    async def version(self, request: Request) -> Response:
        return json_response({"version": __version__, "revision": "farfield"})

    async def citation(self, request: Request) -> Response:
        string, wanted = (await strings_of(request, "citations"))[0], await self._wanted(request)
        job = partial(citation, wanted, string)
        return _answer(string.strip() and await self.service.pool.run(job), wanted.bibtex)

    async def citations(self, request: Request) -> Response:
        strings, wanted = await strings_of(request, "citations"), await self._wanted(request)
        job = partial(citations, wanted, strings)
        return _answer("".join(strings).strip() and await self.service.pool.run(job), wanted.bibtex)

    async def references(self, request: Request) -> Response:
        file, wanted = await file_of(request, "input"), await self._wanted(request)
        found = await self.service.pool.run(partial(references, wanted, file))
        return _answer(found, wanted.bibtex)

    async def names(self, request: Request) -> Response:
        string, wanted = (await strings_of(request, "names"))[0], await self._wanted(request)
        job = partial(names, wanted.model, string)
        return _answer(string.strip() and await self.service.pool.run(job))

    async def date(self, request: Request) -> Response:
        string = (await strings_of(request, "date"))[0]
        return _answer(await self.service.pool.run(partial(date, string)))

    async def not_offered(self, request: Request) -> Response:
        offered = [route.path for route in self.routes()[:-1]]
        if request.url.path in offered:
            raise Refusal(405, "this route does not take that method.")
        raise Refusal(501, f"not offered. Of GROBID's routes, farfield has {', '.join(offered)}.")

    async def _wanted(self, request: Request) -> Wanted:
        raw = dict((await form_of(request)).fields).get(b"includeRawCitations") in (b"1", b"true")
        bibtex = "application/x-bibtex" in request.headers.get("accept", "")
        return Wanted(choose(self.service.offers, None, "references"), bibtex, raw)


def _answer(text: str, bibtex: bool = False) -> Response:
    return text_response(text, ".bib" if bibtex else ".xml") if text else Response(status_code=204)
