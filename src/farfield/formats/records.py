"""The JSON records of one file as documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from farfield.core import limits
from farfield.core.document import Document, Span
from farfield.errors import FarfieldError
from farfield.formats import label_studio
from farfield.formats.annotations import SHAPE, is_rejected, refuse_unknown_spans, spans_in
from farfield.formats.boxed_records import WORD_KEYS, with_boxes
from farfield.formats.files import Input, log
from farfield.formats.label_studio import objects
from farfield.formats.saved import saved_fields
from farfield.formats.tags import TagReader, is_number, is_tag
from farfield.formats.text_key import TextFinder

_TAG_KEYS = ("tags", "ner_tags", "labels", "ner", "ner_labels", "bio_tags", "label", "entities")


@dataclass(frozen=True)
class Record:
    """The keys that a record had, in their order."""

    keys: tuple[str, ...]


class Records:
    """Reads one file's records in turn, and remembers what concerns several of them."""

    def __init__(self, file: Input, labels: bool) -> None:
        self._labels, self._options = labels, file.tags
        self._finder = TextFinder(file.tags.text_key)
        file.tags.heeded.add("text_key")
        keys = "|".join(
            _TAG_KEYS if file.tags.column is None else [re.escape(str(file.tags.column))]
        )
        by_word = labels and any(f'"{key}"' in file.opening for key in WORD_KEYS)
        lists = re.findall(rf'"(?:{keys})":\s*\[([^][{{}}]*)', file.opening) if by_word else []
        # A record's keys have names, and no numbers.
        own = replace(file.tags, column=None) if type(file.tags.column) is int else file.tags
        self._spelling = TagReader(own, re.findall(r'"([^"]*)"', "".join(lists)), file.name)
        self._warned: set[str] = set()
        self._answers: dict[tuple[str, str], Document] = {}
        self._tasks: dict[tuple[str, int], int] = {}

    def document(self, record: Any, place: str) -> Document | None:
        """Return None for a record that is left out or kept for `rest`."""
        if not isinstance(record, dict):
            raise FarfieldError(f"{place}: expected a JSON object, found {record!r:.60}. {SHAPE}")
        id = record.get("id") if type(record.get("id")) in (str, int) else None
        if id is not None:
            place += f" (id {id!s:.80})"
        if self._labels and is_rejected(record):
            log.warning("%s was rejected, skipped or never annotated, so it is left out.", place)
            return None
        try:
            document = self._content(record, place)
            saved = saved_fields(record, document.text)
            if "layout" not in saved and not record.keys().isdisjoint(WORD_KEYS):
                document = with_boxes(document, record)
        except FarfieldError as error:
            raise FarfieldError(f"{place}: {error}") from error
        limits.check_size(len(document.text), place)
        own = {"text", "spans"} if id is None else {"text", "spans", "id"}
        if _has_changes(record):
            own.add("changes")
        meta = {key: value for key, value in record.items() if key not in own and key not in saved}
        if self._options.text_key and record.get("text", document.text) != document.text:
            meta["other_text"] = record["text"]
        fields = {key.removeprefix("farfield_"): value for key, value in saved.items()}
        if not self._labels:
            fields.pop("links", None)
        document = replace(document, id=id, meta=meta, source=Record(tuple(record)), **fields)
        if not self._labels:
            return document
        if record.get("_view_id") == "ner" and document.spans:
            self._add_answer(repr(record.get("_input_hash")), document)
            return None
        if "annotation_id" in record or "_input_hash" in record:
            self._compare(repr(record.get("_input_hash", id)), document, place)
        return document

    def rest(self) -> Iterator[Document]:
        """Yield a document for each text that has Prodigy's yes-or-no answers."""
        return iter(self._answers.values())

    def _add_answer(self, input_hash: str, document: Document) -> None:
        first = self._answers.get((input_hash, document.text), document)
        spans = sorted({*first.spans, *document.spans}, key=lambda s: (s.start, -s.end, s.label))
        self._answers[input_hash, document.text] = replace(first, spans=tuple(spans), partial=True)

    def _compare(self, task: str, document: Document, place: str) -> None:
        spans = hash(frozenset(document.spans))
        if self._tasks.setdefault((task, hash(document.text)), spans) != spans:
            log.warning(
                "%s labels the same text as an earlier record, but differently, and both are read. "
                "Keep one annotation of each task.",
                place,
            )

    def _content(self, record: dict[str, Any], place: str) -> Document:
        def warn(message: str) -> None:
            if message not in self._warned:
                self._warned.add(message)
                log.warning("%s: %s. Later records like it are not reported.", place, message)

        words = next((record[k] for k in WORD_KEYS if isinstance(record.get(k), list)), None)
        if self._labels:
            label_studio.refuse_paragraphs(record)
        named = self._finder.named(record)
        words = named if isinstance(named, list) else words
        if words is not None and (named is words or (named is None and "text" not in record)):
            tags = self._tags(record, len(words), beside_text=False) if self._labels else None
            texts: list[Any] = [
                word.get("text") if isinstance(word, dict) else word for word in words
            ]
            return Document.from_tokens(texts, tags)
        text = self._finder.text(record)
        if not self._labels:
            return Document(text)
        if (
            self._options.column not in record
            and (spans := spans_in(record, text, warn)) is not None
        ):
            return Document(text, spans)
        if words and (tags := self._tags(record, len(words), beside_text=True)):
            words = [word.get("text") if isinstance(word, dict) else word for word in words]
            return _aligned(Document.from_tokens(words, tags), text)
        refuse_unknown_spans(record)
        if words is None and any(_are_tags(record.get(key)) for key in _TAG_KEYS):
            raise FarfieldError('found a tag for each word, but no words. List them in "tokens".')
        return Document(text)

    def _tags(self, record: dict[str, Any], count: int, *, beside_text: bool) -> list[Any] | None:
        """Return a tag for each word. Beside a text, "tags" and "labels" may describe all of it."""
        if isinstance(named := self._options.column, str):
            if named not in record:
                raise FarfieldError(f"found no {named!r} among the keys {list(record)!r:.200}.")
            keys = [named]
        else:
            lists = [key for key in _TAG_KEYS if isinstance(record.get(key), list)]
            keys = [key for key in lists if len(record[key]) == count or _are_tags(record[key])]
            if not beside_text:
                keys = keys or [key for key in _TAG_KEYS[:4] if record.get(key) is not None]
        if not keys:
            if likely := [k for k, v in record.items() if k not in WORD_KEYS and _are_tags(v)]:
                raise FarfieldError(
                    f"if {likely[0]!r:.60} holds the tags, give it as --tag-column."
                )
            if not beside_text:
                refuse_unknown_spans(record)
            return None
        tags = record[keys[0]]
        if not isinstance(tags, list):
            raise FarfieldError(f"the tags must be a list of strings, found {tags!r:.60}.")
        if tags and all(isinstance(sentence, list) for sentence in tags):
            return [self._standard(sentence) for sentence in tags]
        return self._standard(tags)

    def _standard(self, tags: list[Any]) -> list[str]:
        if not (all(isinstance(tag, str) for tag in tags) or all(map(is_number, tags))):
            raise FarfieldError(f"expected a tag for each word, found {tags!r:.60}.")
        return self._spelling.standard(tags)


def _are_tags(value: Any) -> bool:
    strings = isinstance(value, list) and all(isinstance(each, str) for each in value)
    return (
        strings
        and all(map(is_tag, value))
        and any(tag[:2] in ("B-", "I-", "S-", "U-") for tag in value)
    )


def _has_changes(record: dict[str, Any]) -> bool:
    """Whether an earlier run of farfield left its explanations, which would now be stale."""
    return any({"before", "after", "rule"} <= set(each) for each in objects(record.get("changes")))


def _aligned(tagged: Document, text: str) -> Document:
    """Move the spans of some words to their text. If it is spelt otherwise, keep the words."""
    own, others = ([at for at, c in enumerate(x) if not c.isspace()] for x in (tagged.text, text))
    if "".join(tagged.text.split()) != "".join(text.split()):
        return tagged
    moved = dict(zip(own, others, strict=True))
    spans = []
    for span in tagged.spans:
        if inside := [moved[at] for at in range(span.start, span.end) if at in moved]:
            spans.append(Span(inside[0], inside[-1] + 1, span.label))
    return Document(text, tuple(spans))
