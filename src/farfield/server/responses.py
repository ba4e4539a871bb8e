"""Responses that can hold any text, even half of a surrogate pair."""

import json
from typing import Any

from starlette.responses import Response

from farfield.formats.atomic import encoded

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


def error_response(path: str, status: int, message: str) -> Response:
    """GROBID's clients know only 500 for input that cannot be read, and expect plain text."""
    if path.startswith("/api/"):
        response = text_response(message, status=500 if status in (422, 504) else status)
    else:
        response = json_response({"error": message}, status)
    if status == 503:
        response.headers["Retry-After"] = "1"
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
