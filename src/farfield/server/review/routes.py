"""The routes under /review/, which only the page uses."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from farfield.core.document import Span
from farfield.core.layout import Layout
from farfield.errors import unknown
from farfield.formats.pictures import has_pictures, page_picture
from farfield.server.errors import Refusal
from farfield.server.models import TEXT
from farfield.server.responses import json_response, text_response
from farfield.server.review import jobs, reading, view
from farfield.server.review.catalogue import Catalogue, Choice, Current
from farfield.server.review.folder import Folder
from farfield.server.review.sheet import Sheet
from farfield.server.review.store import Store
from farfield.server.review.teaching import Teacher, check_teachable
from farfield.server.review.undoing import Steps
from farfield.server.service import Service
from farfield.server.uploads import flag_of, json_of, upload_of, value_of


def picture(file: Path, layout: Layout, number: int) -> bytes:
    return page_picture(file.read_bytes(), layout, number)


class ReviewRoutes:
    def __init__(self, service: Service, store: Store) -> None:
        self._service, self._store, self._folder = service, store, Folder(store.path)
        self._catalogue = Catalogue(service.offers, store, self._folder)
        self._run, self._steps, self.teacher = service.pool.run, Steps(), Teacher()
        self._folder.discard_all_but(store.reviews())

    def routes(self) -> list[Route]:
        one = "/review/documents/{id}"
        return [
            Route("/review/state", self.state),
            Route("/review/documents", self.add, methods=["POST"]),
            Route(one, self.show),
            Route(one, self.edit, methods=["POST"]),
            Route(one, self.remove, methods=["DELETE"]),
            Route(f"{one}/cells", partial(self.describe, view.cells_of)),
            Route(f"{one}/targets", partial(self.describe, view.targets_of)),
            Route(f"{one}/words", partial(self.describe, view.words_of)),
            Route(f"{one}/pages/{{number:int}}", self.picture),
            Route(f"{one}/download", self.download),
            Route("/review/corrections", self.corrections),
            Route("/review/rename", self.rename, methods=["POST"]),
            Route("/review/teach", self.teach, methods=["POST"]),
            Route("/review/use", self.use, methods=["POST"]),
        ]

    async def state(self, request: Request) -> Response:
        state = {"models": self._catalogue.listed(), "teaching": dict(self.teacher.state)}
        return json_response(state | {"file": self._store.path.name, "run": self._steps.run})

    async def add(self, request: Request) -> Response:
        """`model` is one that is offered, or with `label` (repeated) a new set of labels."""
        name, labels = request.query_params.get("model", ""), request.query_params.getlist("label")
        catalogue, upload = self._catalogue, await upload_of(request)
        offer = catalogue.new_offer(name, labels) if labels else catalogue.offer(name)
        job = partial(reading.read, upload, offer, catalogue.taught(name), flag_of(request, "hint"))
        reviews, warnings, suits = await self._run(job)

        def save() -> None:
            self._store.save(reviews)
            if isinstance(upload.content, bytes) and has_pictures(upload.content):
                self._folder.keep(reviews[0].id, upload.content)

        await asyncio.to_thread(save)
        return json_response({"ids": [r.id for r in reviews], "warnings": warnings, "suits": suits})

    async def show(self, request: Request) -> Response:
        """`at` is a span of the whole document to look for, and `seen` the tab's last version."""
        current, query = self._document(request), request.query_params
        wanted = None
        if "at" in query:
            start, end, label = f"{query['at']},,".split(",", 2)
            if not (start.isdecimal() and end.isdecimal() and len(start + end) < 20):
                raise Refusal(400, "`at` is a start, an end and a label, with commas between.")
            wanted = Span(int(start), int(end), label.removesuffix(",,"))
        shown = await self._run(partial(jobs.show, current.review, query.get("tab", ""), wanted))
        return self._answer(current, shown, notice=self._notice(current, query.get("seen")))

    async def edit(self, request: Request) -> Response:
        """An edit needs the latest `version`. To undo one's own `step` does not."""
        body = await json_of(request)
        current, tab = self._document(request), str(body.get("tab", ""))
        review, notice = current.review, self._notice(current, value_of(body, "version", str))
        if undo := body.get("do") == "undo":
            earlier, did = self._steps.undone(review, value_of(body, "step", str))
            job = partial(jobs.undo, earlier, tab, did)
        elif notice:
            raise Refusal(409, notice)
        else:
            job = partial(jobs.edit, review, tab, body)
        changed, did, shown = await self._run(job)
        step = None
        said = [(each.anchors, each.labels, each.typed) for each in (changed, review)]
        if said[0] != said[1]:
            seen = {review.id: current.saved}
            versions = await asyncio.to_thread(self._store.save, [changed], seen=seen)
            current = current._replace(saved=versions[review.id])
            step = None if undo else self._steps.add(review, changed, did)
        if undo:
            self._steps.forget(body["step"])
        return self._answer(current, shown, notice=notice, did=did, step=step)

    async def remove(self, request: Request) -> Response:
        await asyncio.to_thread(self._store.save, (), [id := request.path_params["id"]])
        self._folder.discard([self._folder.upload(id)])
        self._steps.forget_document(id)
        return json_response({})

    async def describe(self, what: Callable[[Sheet], Any], request: Request) -> Response:
        review, tab = self._document(request).review, request.query_params.get("tab", "")
        return text_response(await self._run(partial(jobs.describe, what, review, tab)), ".json")

    async def picture(self, request: Request) -> Response:
        review, number = self._document(request).review, request.path_params["number"]
        layout, file = review.document.layout, self._folder.upload(review.id)
        if not (layout and 0 < number <= len(layout.pages) and file.is_file()):
            raise Refusal(404, "this document has no such picture.")
        drawn = await self._run(partial(picture, file, layout.between(0, 0), number))
        return Response(drawn, media_type="image/jpeg")

    async def download(self, request: Request) -> Response:
        """With `all`, one file has the results of all the documents of this one's model."""
        review, to = self._document(request).review, request.query_params.get("to", "")
        offer = self._catalogue.offer(review.model)
        if to not in offer.formats:
            raise Refusal(400, str(unknown("output format", to[:80], offer.formats)))
        job = partial(jobs.write, review, to)
        if flag_of(request, "all") and offer.kind != TEXT:
            reviews = [each.review for each in self._catalogue.documents(review.model)]
            results = [(r.name, await self._run(partial(jobs.result, r))) for r in reviews]
            job = partial(jobs.write_all, review, results, to)
        return text_response(await self._run(job), offer.formats[to])

    async def corrections(self, request: Request) -> Response:
        documents = self._catalogue.documents(request.query_params.get("model", ""))
        lines = self._store.lines_of(each.review.id for each in documents)
        return Response(lines, media_type="application/jsonl")

    async def rename(self, request: Request) -> Response:
        """A model that was taught knows the old name, so it is taught again."""
        body = await json_of(request)
        model, old, new = (value_of(body, key, str) for key in ("model", "old", "new"))
        self.teacher.check_idle()
        if was_taught := self._catalogue.taught(model):
            check_teachable([each.review for each in self._catalogue.documents(model)])
        await asyncio.to_thread(self._catalogue.rename, model, old, new)
        for each in self._catalogue.documents(model):
            self._steps.forget_document(each.review.id)
        if was_taught:
            self._teach(model)
        return json_response({})

    async def teach(self, request: Request) -> Response:
        self._teach(value_of(await json_of(request), "model", str))
        return json_response({}, 202)

    async def use(self, request: Request) -> Response:
        """Let the model that was taught last, or else the original, read a model's documents."""
        body = await json_of(request)
        if (choice := self._catalogue.choices.get(model := value_of(body, "model", str))) is None:
            raise Refusal(409, "no model has been taught on these documents. Teach one.")
        self._catalogue.choose(model, replace(choice, in_use=bool(body.get("taught"))))
        return json_response({})

    def _teach(self, model: str) -> None:
        catalogue, source = self._catalogue, self._service.settings.sources().get(model)
        offer, reviews = catalogue.offer(model), [x.review for x in catalogue.documents(model)]
        labels = offer.marks if offer.takes_any_label and (not source or offer.kind == TEXT) else ()
        taken = [choice.file for choice in catalogue.choices.values()]

        def choose(file: str) -> None:
            catalogue.choose(model, Choice(file, True, labels))

        self.teacher.start(model, reviews, source, self._store.path, taken, choose)

    def _document(self, request: Request) -> Current:
        return self._catalogue.document(request.path_params["id"])

    def _notice(self, current: Current, seen: str | None) -> str | None:
        """What has happened to a document since a tab saw it, if anything has."""
        if seen in (None, current.version):
            return None
        if str(seen).startswith(current.saved):
            return "Another model reads this document now."
        return self._store.changed_elsewhere(current.review.id)

    def _answer(self, current: Current, shown: str, **facts: str | None) -> Response:
        pictures = self._folder.upload(current.review.id).is_file()
        head = json.dumps({"version": current.version, "pictures": pictures, **facts})
        return text_response(f'{head[:-1]}, "view": {shown}}}', ".json")
