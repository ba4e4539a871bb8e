"""What a request brings: typed text, a file, or a JSON object."""

import asyncio
import json
import re
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

from python_multipart.multipart import FormParser, parse_options_header
from starlette.requests import Request

from farfield.formats.files import check_encoding
from farfield.pipeline.sources import Source
from farfield.server.errors import Refusal

T = TypeVar("T")

MOST_FIELDS = 10_000
_NOUNS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}


class Form(NamedTuple):
    """Each field's name and value, and each file's field, name and content, as they were sent."""

    fields: list[tuple[bytes, bytes]]
    files: list[tuple[bytes, bytes, bytes]]


async def form_of(request: Request) -> Form:
    """Starlette's own form would take raw UTF-8 for Latin-1, and all other encodings too."""
    if "form" not in request.scope:
        try:
            parsed = _multipart if has_file(request) else _urlencoded
            request.scope["form"] = await asyncio.to_thread(parsed, request, await request.body())
        except ValueError as error:
            raise Refusal(400, f"the form cannot be read: {error}") from error
    form: Form = request.scope["form"]
    return form


def _urlencoded(request: Request, body: bytes) -> Form:
    # Latin-1 gives each byte a character.
    pairs = parse_qsl(body.decode("latin-1"), True, encoding="latin-1", max_num_fields=MOST_FIELDS)
    return Form([(name.encode("latin-1"), value.encode("latin-1")) for name, value in pairs], [])


def _multipart(request: Request, body: bytes) -> Form:
    form = Form([], [])

    def add(own: list[T], part: T) -> None:
        if len(own) == MOST_FIELDS:
            raise ValueError(f"it has over {MOST_FIELDS:,} fields.")
        own.append(part)

    parser = FormParser(
        "multipart/form-data",
        lambda x: add(form.fields, (x.field_name or b"", x.value or b"")),
        lambda x: add(form.files, (x.field_name or b"", x.file_name or b"", _content(x))),
        boundary=_option(request, b"boundary"),
        # The whole request has a limit already, and no upload is to touch the disk here.
        config={"MAX_MEMORY_FILE_SIZE": len(body) + 1},
    )
    try:
        parser.write(body)
        parser.finalize()
        return Form(list(form.fields), list(form.files))
    finally:
        # The parser refers to itself, so what it holds would wait for the garbage collector.
        form.fields.clear()
        form.files.clear()


def _content(file: Any) -> bytes:
    content = bytes(file.file_object.getvalue())
    file.file_object.truncate(0)
    return content


def _option(request: Request, name: bytes) -> bytes | None:
    return parse_options_header(request.headers.get("content-type"))[1].get(name)


async def strings_of(request: Request, field: str) -> list[str]:
    """A form's values, in UTF-8 unless ?encoding= or the content's type names another."""
    found = [value for name, value in (await form_of(request)).fields if name == field.encode()]
    if not found:
        raise Refusal(400, f"the form field {field!r} is missing.")
    charset = (_option(request, b"charset") or b"UTF-8").decode("latin-1")
    check_encoding(encoding := request.query_params.get("encoding", charset))
    try:
        return [value.decode(encoding).removeprefix("\ufeff") for value in found]
    except UnicodeError:
        raise Refusal(
            422,
            f"the form field {field!r} is not in {encoding}. Send it as UTF-8, or name its "
            "encoding after the route, as in ?encoding=cp1252 for Western Windows or cp1251 for "
            "Cyrillic.",
        ) from None


async def file_of(request: Request, field: str) -> Source:
    files = (await form_of(request)).files
    if [name for name, _, _ in files] != [field.encode()]:
        raise Refusal(400, f"send one file, as the multipart field {field!r}.")
    [(_, path, content)] = files
    name = re.split(r"[/\\]", path.decode(errors="replace"))[-1][-200:] or "the file"
    return Source(content, name, request.query_params.get("encoding"))


def has_file(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/")


async def json_of(request: Request) -> dict[str, Any]:
    try:
        value = json.loads(await request.body())
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Refusal(400, "the body must be a JSON object, in UTF-8. See /openapi.json.")
    return value


async def upload_of(request: Request) -> Source:
    """The multipart field `file`, or the key `text` of a JSON body."""
    if has_file(request):
        source = await file_of(request, "file")
    else:
        source = Source(value_of(await json_of(request), "text", str))
    return source.in_format(request.query_params.get("format"))


def value_of(body: dict[str, Any], key: str, kind: type[T]) -> T:
    if type(value := body.get(key)) is not kind:
        raise Refusal(400, f"{key!r} must be {_NOUNS[kind]}.")
    return value


def flag_of(request: Request, name: str) -> bool:
    value = request.query_params.get(name, "false").lower()
    if value not in ("true", "false", "1", "0"):
        raise Refusal(400, f"{name} must be true or false.")
    return value in ("true", "1")
