"""The many spellings of a word's tag, brought to O and prefixed labels such as B-PER."""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from farfield.errors import FarfieldError, warn_unused

# A question mark says that nobody has labelled the word.
TAG = re.compile(r"O|\?|[BIMESLU]-\S.*")
# The label of spans whose tags are a bare B and I.
UNNAMED = "ENTITY"
_BARE = frozenset("BIMESLU")
_SUFFIXED = re.compile(r"(\S+)[-_]([BIMESLU])")
_NUMBER = re.compile(r"-?[0-9]{1,9}")
# The tag that Hugging Face gives to what is left out of the loss.
_IGNORED = -100
# What a file must have for each argument of `read` to act on it.
_NEEDS = {
    "tag_column": "such a column of tags",
    "tag_names": "numbers for tags",
    "text_key": "JSON records",
}

log = logging.getLogger("farfield")


@dataclass(frozen=True)
class TagOptions:
    """What the user has said about where files keep their words and tags.

    Args:
        column: The tags' column, counted from 1, or its name in a header or a record.
        names: The tags that the numbers 0, 1, 2... stand for.
        text_key: The key of the text in JSON records.
    """

    column: int | str | None = None
    names: tuple[str, ...] | None = None
    text_key: str | None = None
    # The readers note here which of `read`'s arguments they have heeded.
    heeded: set[str] = field(default_factory=set, compare=False)

    def warn_of_unheeded(self) -> None:
        given = {"tag_column": self.column, "tag_names": self.names, "text_key": self.text_key}
        for name, value in given.items():
            if value is not None and name not in self.heeded:
                warn_unused(name, f"none of the files has {_NEEDS[name]}")

    @classmethod
    def checked(
        cls, column: int | str | None, names: Iterable[str] | None, text_key: str | None = None
    ) -> "TagOptions":
        if not isinstance(text_key, str | None):
            raise FarfieldError(f"the key of the text must be a string, not {text_key!r:.60}.")
        if isinstance(column, str) and _NUMBER.fullmatch(column):
            column = int(column)
        if not (column is None or isinstance(column, str) or (type(column) is int and column > 0)):
            raise FarfieldError(f"the tag column is a number from 1 up or a name, not {column!r}.")
        if names is None:
            return cls(column, None, text_key)
        listed = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else ()
        if not listed or not all(isinstance(name, str) and name for name in listed):
            raise FarfieldError(
                f'the tag names must be a list like ["O", "B-PER"], not {names!r:.60}.'
            )
        return cls(column, listed, text_key)


def parse_tag_names(text: str, name: str) -> list[str]:
    """Read a name on each line, all on one line, or a JSON list or mapping with the numbers."""
    if not text.lstrip().startswith(("[", "{")):
        names = [line.strip() for line in text.splitlines() if line.strip()]
        if len(names) == 1:
            return re.findall(r"[^\s,]+", names[0])
        if not any(re.search(r"^\d+[\s:,]|[\s:,]\d+$", each) for each in names):
            return names
    else:
        try:
            found = json.loads(text)
            found = (
                found.get("id2label", found.get("names", found))
                if isinstance(found, dict)
                else found
            )
            if isinstance(found, dict):
                pairs = [(k, v) if isinstance(v, str) else (v, k) for k, v in found.items()]
                by_number = {int(number): tag for number, tag in pairs}
                found = [by_number[number] for number in range(len(by_number))]
            return list(found)
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
    raise FarfieldError(
        f"{name}: write one tag on each line, in the order of their numbers from 0."
    )


def is_number(tag: object) -> bool:
    return type(tag) is int or (isinstance(tag, str) and bool(_NUMBER.fullmatch(tag)))


def is_tag(cell: str) -> bool:
    """Whether the cell is O or marks a place in a span, in any spelling but a bare letter."""
    return bool(TAG.fullmatch(cell) or _SUFFIXED.fullmatch(cell))


class TagReader:
    """Respells the tags of one file.

    Args:
        options: What the user has said.
        sample: The file's first tags. They show whether B is a prefix by itself or a label, and
            the same of the B in PER-B.
        name: The file's, for messages.
    """

    def __init__(self, options: TagOptions, sample: Iterable[str], name: str) -> None:
        self._options, self._names = options, options.names
        seen = set(options.names or sample)
        self._has_outside = "O" in seen
        inside = seen - {"O", "?", "-", "_"}
        self._bare = inside <= _BARE and ("B" in inside or inside == {"I"})
        self._suffixed = all(
            _SUFFIXED.fullmatch(t) and not TAG.fullmatch(t) for t in inside
        ) and any(t[-1] == "B" for t in inside)
        if self._bare:
            log.warning("%s: the tags name no label, so it is %s.", name, UNNAMED)

    def standard(self, tags: Sequence[str | int]) -> list[str]:
        """Return one document's tags respelt. Labels without any prefix stay as they are."""
        if self._options.column is not None:
            self._options.heeded.add("tag_column")
        distinct = set(tags)
        numbered = all(map(is_number, distinct))
        respelt = {t: self._prefixed(self._named(int(t)) if numbered else str(t)) for t in distinct}
        # spaCy writes a hyphen for a word that nobody has labelled. Without any O it might mean O.
        if respelt.get("-") == "-" and (self._has_outside or "O" in distinct):
            respelt["-"] = "?"
        return [respelt[tag] for tag in tags]

    def _named(self, number: int) -> str:
        if self._names is None:
            raise FarfieldError(
                "the tags are whole numbers, which do not say where a span begins. Write their "
                "names in a file, one a line from number 0 (O, B-PER, I-PER...), and give it as "
                "--tag-names."
            )
        if number != _IGNORED and not 0 <= number < len(self._names):
            raise FarfieldError(
                f"found the tag {number}, but the names are for 0 to {len(self._names) - 1}."
            )
        self._options.heeded.add("tag_names")
        return "?" if number == _IGNORED else self._names[number]

    def _prefixed(self, tag: str) -> str:
        if self._bare and tag in _BARE:
            return f"{tag}-{UNNAMED}"
        if self._suffixed:
            found = _SUFFIXED.fullmatch(tag)
            return f"{found[2]}-{found[1]}" if found else "O" if tag == "-" else tag
        # B-ORG|B-LOC gives a word's outer span first.
        return re.sub(r"\|[BIMESLU]-.*", "", tag)
