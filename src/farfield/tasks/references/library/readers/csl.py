"""CSL-JSON: an array of items, one item, or one on each line. Every variable is kept."""

import json
from typing import Any

from farfield.errors import FarfieldError
from farfield.tasks.references.writers._checks import checked

_LISTS: dict[str, type] = {
    **dict.fromkeys(("files", "keys", "papers", "possible-repeats", "doubtful", "et-al"), str),
    "citations": dict,
}


def read(text: str, name: str) -> list[dict[str, Any]]:
    found = _values(text, name)
    if len(found) == 1 and isinstance(found[0], dict):
        # pandoc keeps its items under "references", and Better BibTeX under "items".
        found = [found[0].get("references") or found[0].get("items") or found]
    items = found[0] if len(found) == 1 else found
    try:
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict) and {"title", "author", "issued"} & item.keys():
                item.setdefault("type", "document")
        items = [dict(item) for item in checked(items)]
    except FarfieldError as error:
        raise FarfieldError(f"{name} is JSON, but not CSL-JSON: {error}") from error
    if not items:
        raise FarfieldError(f"{name} holds no items.")
    for number, item in enumerate(items, 1):
        item["id"] = item.get("id") if item.get("id") not in (None, "") else f"item{number}"
        item["custom"] = _custom(item.get("custom") or {}, str(item["id"]))
    return items


def _custom(custom: dict[str, Any], key: str) -> dict[str, Any]:
    """Another program may use one of farfield's names for something else. That gets "own-"."""

    def clashes(name: str, value: Any) -> bool:
        if name in _LISTS:
            return not (isinstance(value, list) and all(isinstance(x, _LISTS[name]) for x in value))
        return name == "key" and value != key

    renamed = {
        f"own-{name}" if clashes(name, value) else name: value for name, value in custom.items()
    }
    return renamed | {"key": key}


def _values(text: str, name: str) -> list[Any]:
    decoder, values, at = json.JSONDecoder(), [], 0
    try:
        while at < len(text):
            if text[at].isspace():
                at += 1
            else:
                value, at = decoder.raw_decode(text, at)
                values.append(value)
    except (ValueError, RecursionError) as error:
        raise FarfieldError(f"{name} is not valid JSON: {error}.") from error
    return values
