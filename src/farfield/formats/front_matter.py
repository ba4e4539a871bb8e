"""The YAML block that opens a Markdown manuscript, as the header that Pandoc would print for it."""

import re
from collections.abc import Iterator
from typing import Any

_BLOCK = re.compile(r"(?s)\s*---[ \t]*\r?\n(\w.{0,20000}?)\n(?:---|\.\.\.)[ \t]*\r?\n")


def with_printed_header(text: str) -> str:
    """Return Markdown with its title, authors and abstract in place of a block that has them."""
    if not (block := _BLOCK.match(text)):
        return text
    import yaml

    try:
        keys = yaml.load(block[1], yaml.BaseLoader)  # which makes only strings, lists and dicts
    except (yaml.YAMLError, RecursionError):
        return text
    if not isinstance(keys, dict) or not isinstance(keys.get("title"), str):
        return text
    return "\n\n".join([*filter(None, _paragraphs(keys)), text[block.end() :]])


def _paragraphs(keys: dict[str, Any]) -> Iterator[str]:
    yield f"# {_words(keys.pop('title'))}"
    yield _words(keys.pop("subtitle", ""))
    for key in "author", "authors", "affiliation", "affiliations", "institute":
        own = list(map(_named, _listed(keys.pop(key, []))))
        is_byline = key.startswith("author") and not any("\n" in each for each in own)
        yield (", " if is_byline else "\n\n").join(own)
    yield _words(keys.pop("date", ""))
    abstract, keywords = keys.pop("abstract", ""), _words(keys.pop("keywords", ""))
    yield from (f"{key}: {words}" for key, value in keys.items() if (words := _words(value)))
    yield f"## Abstract\n\n{abstract}" if abstract and isinstance(abstract, str) else ""
    yield f"**Keywords:** {keywords}" if keywords else ""


def _named(one: Any) -> str:
    """An author or an affiliation. The numbers that pair them are raised."""
    if not isinstance(one, dict):
        return _words(one)
    index, name = _words(one.pop("index", "")), _words(one.pop("name", ""))
    rows = [f"<sup>{index}</sup>{name}" if index else name]
    for words in map(_words, (x for value in one.values() for x in _listed(value))):
        if re.fullmatch(r"\d\d?(?:, ?\d\d?)*", words):
            rows[0] += f"<sup>{words}</sup>"
        elif words.lower() not in ("", "true", "false"):
            rows.append(words)
    return "\n\n".join(rows)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _words(value: Any) -> str:
    """A string, the strings of a list or those of a dict, on one line."""
    values = value.values() if isinstance(value, dict) else _listed(value)
    return ", ".join(" ".join(each.split()) for each in values if isinstance(each, str))
