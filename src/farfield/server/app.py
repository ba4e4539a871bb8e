"""The routes put together, and the process that serves them."""

import socket
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, closing, contextmanager
from functools import partial
from importlib.resources import files
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from farfield.errors import FarfieldError
from farfield.server.errors import Refusal
from farfield.server.grobid import GrobidRoutes
from farfield.server.guard import Guard
from farfield.server.json_routes import JsonRoutes
from farfield.server.models import Offer, load_all
from farfield.server.responses import error_response
from farfield.server.review.folder import claimed
from farfield.server.review.reading import warm_up
from farfield.server.review.routes import ReviewRoutes
from farfield.server.review.store import Store
from farfield.server.service import Service
from farfield.server.settings import Settings
from farfield.server.workers import Pool

_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or SIGTERM. `announce` gets the page's address once the port is open."""
    with _bound(settings) as port:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        address = f"http://{host}:{port.getsockname()[1]}/"
        with claimed(settings.corrections, address), application(settings) as app:
            port.listen(2048)
            token = f"#token={quote(settings.token, safe='')}" if settings.token else ""
            announce(address + token)
            config = uvicorn.Config(
                app, log_level="warning", server_header=False, proxy_headers=False, ws="none"
            )
            uvicorn.Server(config).run([port])


@contextmanager
def application(settings: Settings) -> Iterator[ASGIApp]:
    """The ASGI application, with warm workers that last as long as the block."""
    store, prepare = Store(settings.corrections), partial(_prepare, settings.sources())
    with closing(Pool(settings.workers, settings.queue, settings.seconds, prepare)) as pool:
        service = Service(settings, pool, pool.prepared)
        review = ReviewRoutes(service, store)

        @asynccontextmanager
        async def lifespan(app: Starlette) -> AsyncIterator[None]:
            yield
            await review.teacher.finish()

        parts = GrobidRoutes(service), JsonRoutes(service), review
        errors = FarfieldError, HTTPException, ClientDisconnect
        app = Starlette(
            routes=[*_static(), *(route for part in parts for route in part.routes())],
            exception_handlers=dict.fromkeys(errors, _refused),
            lifespan=lifespan,
        )
        with closing(review.teacher):
            yield Guard(app, settings, lambda: pool.full)


def _prepare(sources: Mapping[str, str]) -> dict[str, Offer]:
    offers = load_all(sources)
    for offer in offers.values():
        warm_up(offer)
    return offers


@contextmanager
def _bound(settings: Settings) -> Iterator[socket.socket]:
    """The port is taken at once, so that a clash is reported early, but it is not yet open."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            settings.host, settings.port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP
        )[0]
    except (OSError, UnicodeError) as error:
        raise FarfieldError(f"{settings.host!r} is not an address. Check --host.") from error
    with socket.socket(family, kind, protocol) as port:
        try:
            if sys.platform == "win32":
                # There, SO_REUSEADDR would let this server share a port with a running one.
                port.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
            else:
                port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            port.bind(address)
        except OSError as error:
            raise FarfieldError(
                f"cannot listen on {settings.host}, port {settings.port}: {error.strerror}. "
                "Choose another --port or --host."
            ) from error
        yield port


def _static() -> Iterator[Route]:
    own = files("farfield.server") / "static"
    pages = {f"/{file.name}": file for file in own.iterdir()}
    pages |= {"/": own / "index.html", "/report.css": files("farfield.report") / "page.css"}
    for path, file in pages.items():
        if media := _MEDIA.get(file.name.rpartition(".")[2]):
            yield Route(path, partial(_file, file.read_bytes(), media))


async def _file(content: bytes, media: str, request: Request) -> Response:
    return Response(content, media_type=media)


async def _refused(request: Request, error: Exception) -> Response:
    status, message, more = 422, str(error), {}
    if isinstance(error, Refusal):
        status, more = error.status, error.more
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    return error_response(request.scope["path"], status, message, **more)
