"""What every request passes first: who may ask, how much, and for how long."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from farfield.server.errors import Refusal, busy
from farfield.server.responses import error_response
from farfield.server.settings import Settings, is_loopback

# A label's hue is an inline style. No script runs but the page's own file.
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    b"connect-src 'self'; img-src data: blob:; base-uri 'none'; form-action 'none'; "
    b"frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


@dataclass(frozen=True)
class Guard:
    """ASGI middleware. `is_full` lets it turn a request away before reading its body."""

    app: ASGIApp
    settings: Settings
    is_full: Callable[[], bool]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            self._check(scope, Headers(scope=scope))
        except Refusal as error:
            response = error_response(scope["path"], error.status, error.message)
            return await response(scope, receive, with_headers)
        return await self.app(scope, self._limited(receive), with_headers)

    def _check(self, scope: Scope, headers: Headers) -> None:
        token, host = self.settings.token, headers.get("host", "")
        if is_loopback(self.settings.host):
            # A web page can make a browser call this address, but cannot forge these two headers.
            if not is_loopback(_host_name(host)):
                raise Refusal(403, "this server answers only to localhost or 127.0.0.1.")
            if headers.get("origin", f"http://{host}") != f"http://{host}":
                raise Refusal(403, "this server does not answer other sites' pages.")
        if token and scope["path"].startswith("/review"):
            given = headers.get("authorization", "").encode("latin-1")
            if not secrets.compare_digest(given, f"Bearer {token}".encode()):
                raise Refusal(
                    401, "this needs the token. Open the address that the server printed."
                )
        if (length := headers.get("content-length", "")).isdecimal():
            self._check_size(int(length))
        if scope["method"] in ("POST", "PUT") and self.is_full():
            raise busy()

    def _check_size(self, size: int) -> None:
        if size > (most := self.settings.megabytes) * 1e6:
            raise Refusal(413, f"the upload is over {most:g} MB. Split it, or raise --max-upload.")

    def _limited(self, receive: Receive) -> Receive:
        size, deadline = 0, asyncio.get_running_loop().time() + self.settings.seconds

        async def limited() -> Message:
            nonlocal size
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                seconds = self.settings.seconds
                raise Refusal(408, f"the upload took over {seconds:g} seconds.") from None
            size += len(message.get("body", b""))
            self._check_size(size)
            return message

        return limited


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""
