"""Responses that can hold any text, even half of a surrogate pair."""

import json
from typing import Any

from starlette.responses import Response

from farfield.formats.atomic import encoded

# The command's messages name this option where a file is not in UTF-8.
_ENCODING = "--encoding"
_MEDIA = {
    "json": "application/json",
    "xml": "application/xml",
    "bib": "application/x-bibtex",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def json_response(value: Any, status: int = 200) -> Response:
    return text_response(json.dumps(value, ensure_ascii=False), ".json", status)


def text_response(text: str | bytes, suffix: str = ".txt", status: int = 200) -> Response:
    """Text as the type that a file's suffix stands for."""
    media = _MEDIA.get(suffix.rpartition(".")[2], "text/plain")
    charset = "" if suffix == ".xlsx" else "; charset=utf-8"
    return Response(encoded(text), status, media_type=media + charset)


def error_response(path: str, status: int, message: str, **more: Any) -> Response:
    """GROBID's clients know only 500 for input that cannot be read, and expect plain text."""
    if _ENCODING in message and path.startswith("/review/"):
        more["needs"] = "encoding"
    elif _ENCODING in message:
        message += " In a request, that is ?encoding=NAME after the route."
    if path.startswith("/api/"):
        response = text_response(message, status=500 if status in (422, 504) else status)
    else:
        response = json_response({"error": message, **more}, status)
    if status == 503:
        response.headers["Retry-After"] = "1"
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
