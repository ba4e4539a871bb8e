"""farfield's own routes, under /v1/. The plain functions run in a worker."""

import json
from dataclasses import asdict, dataclass, replace
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from farfield.core.document import Document
from farfield.errors import unknown
from farfield.formats.reading import read
from farfield.server.errors import Refusal
from farfield.server.models import LOADED, choose
from farfield.server.openapi import description
from farfield.server.responses import json_response, text_response
from farfield.server.service import Service
from farfield.server.uploads import Upload, flag_of, has_file, json_of, upload_of, value_of
from farfield.tasks.references.parser import parse_references
from farfield.tasks.references.writers import WRITERS, format_references
from farfield.tasks.resume.parsing import parse_resume


def documents_in(upload: Upload) -> list[Document]:
    """Typed text is one document. A file is read as `farfield tag` reads it."""
    if isinstance(upload.content, str):
        return [Document(upload.content)]
    with upload.as_file() as path:
        found = read(path, labels=False, encoding=upload.encoding)
        return [replace(each, id=upload.name) if each.id == path.name else each for each in found]


def tag(model: str, upload: Upload, local: bool) -> str:
    tagged = LOADED[model].tag_many(documents_in(upload), local=local)
    return json.dumps({"documents": [each.to_dict() for each in tagged]}, ensure_ascii=False)


def references(model: str, given: Upload | list[str], to: str, local: bool, notes: bool) -> str:
    parse = partial(parse_references, model=LOADED[model], local=local, notes=notes)
    if isinstance(given, list):
        return format_references(parse(given), to)
    return format_references(parse(given.content, name=given.name, encoding=given.encoding), to)


def resume(model: str, upload: Upload) -> str:
    with upload.as_file() as path:
        parsed = parse_resume(path, model=LOADED[model], encoding=upload.encoding)
    return json.dumps(parsed, ensure_ascii=False)


@dataclass(frozen=True)
class JsonRoutes:
    service: Service

    def routes(self) -> list[Route]:
        return [
            Route("/openapi.json", self.openapi),
            Route("/v1/models", self.models),
            Route("/v1/tag", self.tag, methods=["POST"]),
            Route("/v1/references", self.references, methods=["POST"]),
            Route("/v1/resume", self.resume, methods=["POST"]),
        ]

    async def openapi(self, request: Request) -> Response:
        return json_response(description(list(self.service.offers)))

    async def models(self, request: Request) -> Response:
        return json_response({"models": list(map(asdict, self.service.offers.values()))})

    async def tag(self, request: Request) -> Response:
        model, local = self._model(request, "text"), flag_of(request, "local")
        job = partial(tag, model, await upload_of(request), local)
        return text_response(await self.service.pool.run(job), ".json")

    async def references(self, request: Request) -> Response:
        model, to = self._model(request, "references"), request.query_params.get("to", "csl")
        if to not in WRITERS.names():
            raise Refusal(400, str(unknown("output format", to[:80], WRITERS.names())))
        body = {} if has_file(request) else await json_of(request)
        given = value_of(body, "references", list) if "references" in body else None
        flags = flag_of(request, "local"), flag_of(request, "notes")
        source = await upload_of(request) if given is None else given
        text = await self.service.pool.run(partial(references, model, source, to, *flags))
        return text_response(text, WRITERS[to].SUFFIXES[0])

    async def resume(self, request: Request) -> Response:
        job = partial(resume, self._model(request, "resume"), await upload_of(request))
        return text_response(await self.service.pool.run(job), ".json")

    def _model(self, request: Request, kind: str) -> str:
        return choose(self.service.offers, request.query_params.get("model"), kind)
