"""farfield's own routes, under /v1/. The plain functions run in a worker."""

import json
from dataclasses import dataclass
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from farfield.errors import unknown
from farfield.pipeline.analysis import How
from farfield.pipeline.files import Extraction
from farfield.pipeline.sources import Source, documents_in
from farfield.server.errors import Refusal
from farfield.server.models import LOADED, TEXT, choose
from farfield.server.openapi import description
from farfield.server.responses import json_response, text_response
from farfield.server.service import Service
from farfield.server.uploads import flag_of, has_file, json_of, upload_of, value_of


def tag(model: str, source: Source, local: bool) -> str:
    tagged = LOADED[model].tag_many(documents_in(source), local=local)
    return json.dumps({"documents": [each.to_dict() for each in tagged]}, ensure_ascii=False)


def extract(model: str, source: Source, to: str, how: How) -> bytes:
    results = Extraction(LOADED[model], how).results(source)
    return LOADED[model].exporter.file(results, to, len(results) == 1)


@dataclass(frozen=True)
class JsonRoutes:
    service: Service

    def routes(self) -> list[Route]:
        return [
            Route("/openapi.json", self.openapi),
            Route("/v1/models", self.models),
            Route("/v1/tag", self.tag, methods=["POST"]),
            Route("/v1/{task}", self.extract, methods=["POST"]),
        ]

    async def openapi(self, request: Request) -> Response:
        return json_response(description(self.service.offers))

    async def models(self, request: Request) -> Response:
        return json_response({"models": [each.listed() for each in self.service.offers.values()]})

    async def tag(self, request: Request) -> Response:
        model, local = self._model(request, TEXT), flag_of(request, "local")
        job = partial(tag, model, await upload_of(request), local)
        return text_response(await self.service.pool.run(job), ".json")

    async def extract(self, request: Request) -> Response:
        """The export of a task's model. Rows, such as single references, are under its name."""
        if (task := request.path_params["task"]) in (TEXT, "models"):
            raise Refusal(404, "there is no such route. See /openapi.json.")
        offer = self.service.offers[self._model(request, task)]
        if (to := request.query_params.get("to", next(iter(offer.formats)))) not in offer.formats:
            raise Refusal(400, str(unknown("output format", to[:80], offer.formats)))
        body = {} if has_file(request) else await json_of(request)
        if offer.takes_rows and task in body:
            source = Source.of_rows(value_of(body, task, list), "the list")
        else:
            source = await upload_of(request)
        flags = frozenset(flag for flag in offer.flags if flag_of(request, flag))
        job = partial(extract, offer.name, source, to, How(flag_of(request, "local"), flags=flags))
        return text_response(await self.service.pool.run(job), offer.formats[to])

    def _model(self, request: Request, kind: str) -> str:
        return choose(self.service.offers, request.query_params.get("model"), kind)
