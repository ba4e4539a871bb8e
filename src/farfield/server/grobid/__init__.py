"""GROBID's routes, under /api/. references.py and papers.py do their work."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from farfield import __version__
from farfield.pipeline.sources import Source
from farfield.server.errors import Refusal
from farfield.server.grobid import papers, references
from farfield.server.models import choose
from farfield.server.responses import json_response, text_response
from farfield.server.service import Service
from farfield.server.uploads import file_of, form_of, strings_of
from farfield.tasks.paper.writers.tei import Options

_EITHER = ["POST", "PUT"]


@dataclass(frozen=True)
class GrobidRoutes:
    service: Service

    def routes(self) -> list[Route]:
        forms = {
            "processCitation": self.citation,
            "processCitationList": self.citations,
            "processReferences": self.reference_list,
            "processCitationNames": self.citation_names,
            "processDate": self.date,
            "processFulltextDocument": self.full_text,
            "processHeaderDocument": self.header,
            "processHeaderNames": self.header_names,
            "processAffiliations": self.affiliations,
        }
        return [
            Route("/api/isalive", self.is_alive),
            Route("/api/version", self.version),
            *(Route(f"/api/{name}", answer, methods=_EITHER) for name, answer in forms.items()),
            Route("/api/{other:path}", self.not_offered, methods=["GET", *_EITHER]),
        ]

    async def is_alive(self, request: Request) -> Response:
        return text_response("true")

    async def version(self, request: Request) -> Response:
        return json_response({"version": __version__, "revision": "farfield"})

    async def citation(self, request: Request) -> Response:
        string, wanted = (await strings_of(request, "citations"))[0], await self._wanted(request)
        return await self._of_string(partial(references.citation, wanted), string, wanted.bibtex)

    async def citations(self, request: Request) -> Response:
        strings, wanted = await strings_of(request, "citations"), await self._wanted(request)
        job = partial(references.citations, wanted, strings)
        return _answer("".join(strings).strip() and await self.service.pool.run(job), wanted.bibtex)

    async def reference_list(self, request: Request) -> Response:
        file, wanted = await _input(request), await self._wanted(request)
        found = await self.service.pool.run(partial(references.references, wanted, file))
        return _answer(found, wanted.bibtex)

    async def citation_names(self, request: Request) -> Response:
        string = (await strings_of(request, "names"))[0]
        return await self._of_string(partial(references.names, self._model("references")), string)

    async def date(self, request: Request) -> Response:
        return await self._of_string(references.date, (await strings_of(request, "date"))[0])

    async def full_text(self, request: Request) -> Response:
        file, wanted = await _input(request), await self._wanted_of_paper(request)
        return _answer(await self.service.pool.run(partial(papers.full_text, wanted, file)))

    async def header(self, request: Request) -> Response:
        file, wanted = await _input(request), await self._wanted_of_paper(request)
        job = partial(papers.header, wanted, file, bibtex := _asks_for_bibtex(request))
        return _answer(await self.service.pool.run(job), bibtex)

    async def header_names(self, request: Request) -> Response:
        string = (await strings_of(request, "names"))[0]
        return await self._of_string(partial(papers.names, self._model("paper")), string)

    async def affiliations(self, request: Request) -> Response:
        string = (await strings_of(request, "affiliations"))[0]
        raw = await _is_set(request, "includeRawAffiliations")
        job = partial(papers.affiliations, self._model("paper"), raw)
        return await self._of_string(job, string)

    async def not_offered(self, request: Request) -> Response:
        offered = [route.path for route in self.routes()[:-1]]
        if request.url.path in offered:
            raise Refusal(405, "this route does not take that method.")
        raise Refusal(501, f"not offered. Of GROBID's routes, farfield has {', '.join(offered)}.")

    def _model(self, task: str) -> str:
        return choose(self.service.offers, None, task)

    async def _of_string(
        self, job: Callable[[str], str], string: str, bibtex: bool = False
    ) -> Response:
        return _answer(string.strip() and await self.service.pool.run(partial(job, string)), bibtex)

    async def _wanted(self, request: Request) -> references.Wanted:
        raw = await _is_set(request, "includeRawCitations")
        return references.Wanted(self._model("references"), _asks_for_bibtex(request), raw)

    async def _wanted_of_paper(self, request: Request) -> papers.Wanted:
        options = Options(
            sentences=await _is_set(request, "segmentSentences"),
            coordinates=re.findall(r"\w+", " ".join(await _values(request, "teiCoordinates"))),
            raw_affiliations=await _is_set(request, "includeRawAffiliations"),
            raw_references=await _is_set(request, "includeRawCitations"),
            ids=await _is_set(request, "generateIDs"),
        )
        first, last = await _page(request, "start") or 1, await _page(request, "end") or sys.maxsize
        if last < first:
            raise Refusal(400, f"start is page {first}, which comes after end, page {last}.")
        return papers.Wanted(self._model("paper"), options, first, last)


async def _input(request: Request) -> Source:
    """Java's clients send a stream without a file's name, which makes it a plain field."""
    form = await form_of(request)
    if not form.files and (content := dict(form.fields).get(b"input", b"")).startswith(b"%PDF"):
        return Source(content, "the file")
    return await file_of(request, "input")


async def _values(request: Request, option: str) -> list[str]:
    fields = (await form_of(request)).fields
    return [value.decode("latin-1").strip() for name, value in fields if name == option.encode()]


async def _is_set(request: Request, option: str) -> bool:
    return any(value.lower() in ("1", "true") for value in await _values(request, option))


async def _page(request: Request, option: str) -> int | None:
    """Clients send -1 or 0 for no limit."""
    value = next(filter(None, await _values(request, option)), "0")
    if not re.fullmatch(r"-?[0-9]{1,10}", value):
        raise Refusal(400, f"{option} must be the number of a page, from 1.")
    return max(int(value), 0) or None


def _asks_for_bibtex(request: Request) -> bool:
    return "application/x-bibtex" in request.headers.get("accept", "")


def _answer(text: str, bibtex: bool = False) -> Response:
    return text_response(text, ".bib" if bibtex else ".xml") if text else Response(status_code=204)
