"""The OpenAPI description of the routes under /v1/."""

from collections.abc import Mapping
from typing import Any

from farfield import __version__
from farfield.server.models import TEXT, Offer

Schema = dict[str, Any]

_STRING: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean", "default": False}
_ERRORS = {
    "400": "A parameter is missing or wrong.",
    "403": "The Host or the Origin is another site's.",
    "408": "The upload was too slow.",
    "413": "The upload is too large.",
    "422": "The input cannot be read, or holds nothing to parse.",
    "500": "The worker crashed.",
    "501": "The server has no model of this kind.",
    "503": "The queue is full. Try again.",
    "504": "The work took too long.",
}


def _object(required: Schema, optional: Schema | None = None) -> Schema:
    return {"type": "object", "required": list(required), "properties": required | (optional or {})}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _json(description: str, schema: Schema) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _query(name: str, description: str, schema: Schema) -> Schema:
    return {"name": name, "in": "query", "description": description, "schema": schema}


def _post(name: str, summary: str, queries: list[Schema], body: Schema, answer: Schema) -> Schema:
    file = _object({"file": {"type": "string", "contentMediaType": "application/octet-stream"}})
    bodies = {"application/json": {"schema": body}, "multipart/form-data": {"schema": file}}
    errors = {status: _json(why, _object({"error": _STRING})) for status, why in _ERRORS.items()}
    operation = {
        "operationId": name,
        "summary": summary,
        "parameters": queries,
        "requestBody": {"required": True, "content": bodies},
        "responses": {"200": answer, **errors},
    }
    return {"post": operation}


def _export(offer: Offer, queries: list[Schema], text: Schema) -> Schema:
    formats = {"type": "string", "enum": list(offer.formats), "default": next(iter(offer.formats))}
    flags = [_query(flag, meaning, _FLAG) for flag, meaning in offer.flags.items()]
    body = {"anyOf": [text, _object({offer.kind: _list(_STRING)})]} if offer.takes_rows else text
    answer = _json("The result, in the format chosen.", {"type": ["array", "object"]})
    answer["content"]["*/*"] = {"schema": _STRING}
    summary = f"Run the {offer.kind} model on a text or a file"
    if offer.takes_rows:
        summary += ", or on rows"
    queries = [*queries, _query("to", "The format.", formats), *flags]
    return _post(offer.kind, f"{summary}.", queries, body, answer)


def description(models: Mapping[str, Offer]) -> Schema:
    offset = {"type": "integer", "description": "In Unicode code points."}
    place = {"start": offset, "end": offset, "label": _STRING, "text": _STRING}
    spans = _list(_object(place, {"confidence": {"type": "number"}}))
    change = {"before": spans, "after": spans, "rule": _STRING, "reason": _STRING}
    changes = _list(_object(change, {"evidence": spans}))
    document = _object({"text": _STRING, "spans": spans}, {"changes": changes})
    kinds = {"enum": sorted({offer.kind for offer in models.values()})}
    offers = _list(_object({"name": _STRING, "kind": kinds, "labels": _list(_STRING)}))
    text = _object({"text": _STRING})
    common = [
        _query("model", "By default the first that suits.", {"type": "string", "enum": [*models]}),
        _query("encoding", "That of a plain text file, if it is not UTF-8.", _STRING),
        _query("format", "That of the input, such as markdown, html, latex or text.", _STRING),
    ]
    local = _query("local", "Turn off all constraints and the second stage.", _FLAG)
    listing = {"200": _json("The models.", _object({"models": offers}))}
    paths = {
        "/v1/models": {
            "get": {"operationId": "models", "summary": "List the models.", "responses": listing}
        },
        "/v1/tag": _post(
            "tag",
            "Find the spans in a text, or in each document of a file.",
            [*common, local],
            text,
            _json("The tagged documents.", _object({"documents": _list(document)})),
        ),
    }
    for offer in reversed(list(models.values())):
        if offer.kind != TEXT:
            paths[f"/v1/{offer.kind}"] = _export(offer, [*common, local], text)
    info = {"title": "farfield", "version": __version__}
    return {"openapi": "3.1.0", "info": info, "paths": paths}
