"""What a request brings: typed text, a file, or a JSON object."""

import json
import re
from typing import Any, TypeVar

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from farfield.pipeline.sources import Source
from farfield.server.errors import Refusal

T = TypeVar("T")

MOST_FIELDS = 10_000
_NOUNS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}


async def form_of(request: Request) -> FormData:
    # The whole request has a limit already, so a part needs none.
    return await request.form(max_files=1, max_fields=MOST_FIELDS, max_part_size=1 << 40)


async def file_of(request: Request, field: str) -> Source:
    form = await form_of(request)
    try:
        if not isinstance(file := form.get(field), UploadFile):
            raise Refusal(400, f"send the file as the multipart field {field!r}.")
        name = re.split(r"[/\\]", file.filename or "")[-1][-200:] or "the file"
        return Source(await file.read(), name, request.query_params.get("encoding"))
    finally:
        await form.close()


def has_file(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/")


async def json_of(request: Request) -> dict[str, Any]:
    try:
        value = json.loads(await request.body())
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Refusal(400, "the body must be a JSON object. See /openapi.json.")
    return value


async def upload_of(request: Request) -> Source:
    """The multipart field `file`, or the key `text` of a JSON body."""
    if has_file(request):
        return await file_of(request, "file")
    return Source(value_of(await json_of(request), "text", str))


def value_of(body: dict[str, Any], key: str, kind: type[T]) -> T:
    if type(value := body.get(key)) is not kind:
        raise Refusal(400, f"{key!r} must be {_NOUNS[kind]}.")
    return value


def flag_of(request: Request, name: str) -> bool:
    value = request.query_params.get(name, "false").lower()
    if value not in ("true", "false", "1", "0"):
        raise Refusal(400, f"{name} must be true or false.")
    return value in ("true", "1")
