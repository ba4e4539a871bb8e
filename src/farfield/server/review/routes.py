"""The routes under /review/, which only the page uses."""

import asyncio
import json
from collections import deque
from dataclasses import replace
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from farfield.errors import unknown
from farfield.server.errors import Refusal
from farfield.server.models import TEXT, Offer
from farfield.server.responses import json_response, text_response
from farfield.server.review import jobs
from farfield.server.review.edits import check_label
from farfield.server.review.record import Review
from farfield.server.review.store import Store
from farfield.server.review.teaching import Teacher
from farfield.server.service import Service
from farfield.server.uploads import json_of, upload_of, value_of

_UNDO_STEPS = 100
# So many documents keep their steps to undo.
_REMEMBERED = 32


class ReviewRoutes:
    def __init__(self, service: Service, store: Store) -> None:
        self.teacher = Teacher()
        self._service, self._store, self._folder = service, store, store.path.parent
        self._recent: dict[str, tuple[int, deque[Review]]] = {}

    def routes(self) -> list[Route]:
        one = "/review/documents/{id}"
        return [
            Route("/review/state", self.state),
            Route("/review/documents", self.add, methods=["POST"]),
            Route(one, self.show),
            Route(one, self.edit, methods=["POST"]),
            Route(one, self.remove, methods=["DELETE"]),
            Route(f"{one}/download", self.download),
            Route("/review/corrections", self.corrections),
            Route("/review/teach", self.teach, methods=["POST"]),
            Route("/review/use", self.use, methods=["POST"]),
        ]

    async def state(self, request: Request) -> Response:
        offers = self._offers()
        models = [
            offer.listed()
            | {"formats": offer.formats, "taught": self._taught(name)}
            | {"given": name in self._service.offers}
            for name, offer in offers.items()
        ]
        documents = [
            {"id": r.id, "name": r.name, "model": r.model, "version": r.version}
            | {"corrected": bool(r.anchors.spans)}
            for r in self._store.reviews().values()
            if r.model in offers
        ]
        state = {"models": models, "documents": documents, "teaching": dict(self.teacher.state)}
        return json_response(state | {"file": self._store.path.name})

    async def add(self, request: Request) -> Response:
        """`model` is one that is offered, or with `label` (repeated) a new set of labels."""
        name, labels = request.query_params.get("model", ""), request.query_params.getlist("label")
        offers, upload = self._offers(), await upload_of(request)
        if labels:
            for label in (name, *labels):
                check_label(label)
            if name in offers or self._reviews_of(name):
                raise Refusal(409, f"there is a model {name!r} already. Choose another name.")
            offers[name] = Offer(name, TEXT, (), tuple(dict.fromkeys(labels)))
        if name not in offers:
            raise Refusal(400, str(unknown("model", name[:80], offers)))
        found, warnings = await self._service.pool.run(partial(jobs.read, upload, offers[name]))
        taught = self._taught(name)
        reviews = [replace(r, taught=taught) for r in found]
        await asyncio.to_thread(self._store.save, reviews)
        return json_response({"ids": [review.id for review in reviews], "warnings": warnings})

    async def show(self, request: Request) -> Response:
        review = self._review(request)
        shown = await self._service.pool.run(partial(jobs.show, review, self._folder))
        return self._answer(*shown, self._history(review))

    async def edit(self, request: Request) -> Response:
        body = await json_of(request)
        review = self._review(request, value_of(body, "version", int))
        history = self._history(review)
        if undo := body.get("do") == "undo":
            if not history:
                raise Refusal(400, "there is nothing to undo.")
            earlier = replace(history[-1], version=review.version + 1, taught=review.taught)
            job = partial(jobs.show, earlier, self._folder, review)
        else:
            job = partial(jobs.edit, review, self._folder, body)
        changed, view = await self._service.pool.run(job)
        await asyncio.to_thread(self._store.save, [changed])
        if undo:
            history.pop()
        else:
            history.append(review)
        return self._answer(changed, view, history)

    async def remove(self, request: Request) -> Response:
        await asyncio.to_thread(self._store.save, (), [request.path_params["id"]])
        return json_response({})

    async def download(self, request: Request) -> Response:
        review, to = self._review(request), request.query_params.get("to", "")
        if to not in (formats := self._offers()[review.model].formats):
            raise Refusal(400, str(unknown("output format", to[:80], formats)))
        text = await self._service.pool.run(partial(jobs.write, review, self._folder, to))
        return text_response(text, formats[to])

    async def corrections(self, request: Request) -> Response:
        lines = self._store.lines_of(request.query_params.get("model", ""))
        return Response(lines, media_type="application/jsonl")

    async def teach(self, request: Request) -> Response:
        model = value_of(await json_of(request), "model", str)
        source = self._service.settings.sources().get(model)
        reviews = self._reviews_of(model) if model in self._offers() else []
        self.teacher.start(model, reviews, source, self._store.path)
        return json_response({}, 202)

    async def use(self, request: Request) -> Response:
        """Let the model that was just taught, or else the original, read a model's documents."""
        body, state = await json_of(request), self.teacher.state
        model, file = value_of(body, "model", str), None
        if body.get("taught"):
            if state.get("model") != model or "file" not in state:
                raise Refusal(409, "no model has just been taught on these documents. Teach one.")
            file = state["file"]
        reviews = [replace(r, taught=file, version=r.version + 1) for r in self._reviews_of(model)]
        await asyncio.to_thread(self._store.save, reviews)
        return json_response({})

    def _offers(self) -> dict[str, Offer]:
        """The models given at start, and the sets of labels in the file, with any labels added."""
        offers = dict(self._service.offers)
        for review in self._store.reviews().values():
            if review.own_labels:
                offer = offers.get(review.model, Offer(review.model, TEXT, (), ()))
                labels = tuple(dict.fromkeys((*offer.marks, *review.labels)))
                offers[review.model] = replace(offer, labels=labels, marks=labels)
        return offers

    def _reviews_of(self, model: str) -> list[Review]:
        return [review for review in self._store.reviews().values() if review.model == model]

    def _taught(self, model: str) -> str | None:
        return next((review.taught for review in self._reviews_of(model)), None)

    def _review(self, request: Request, version: int | None = None) -> Review:
        review, offers = self._store.get(request.path_params["id"], version), self._offers()
        if review.model not in offers:
            raise Refusal(409, f"this document needs the model {review.model}. Start with that.")
        labels = dict.fromkeys((*review.labels, *offers[review.model].marks))
        return replace(review, labels=tuple(labels))

    def _history(self, review: Review) -> deque[Review]:
        version, history = self._recent.get(review.id, (-1, deque()))
        return history if version == review.version else deque(maxlen=_UNDO_STEPS)

    def _answer(self, review: Review, view: str, history: deque[Review]) -> Response:
        if review.id not in self._recent or self._recent[review.id][0] <= review.version:
            self._recent.pop(review.id, None)
            self._recent[review.id] = review.version, history
        if len(self._recent) > _REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return text_response(f'{{"undo": {json.dumps(bool(history))}, "view": {view}}}', ".json")
