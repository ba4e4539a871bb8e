"""Where a JSON record keeps its text."""

from typing import Any

from farfield.errors import FarfieldError
from farfield.formats import label_studio
from farfield.formats.annotations import SHAPE, quotes_fit


class TextFinder:
    """Finds the text of each record of one file.

    Args:
        key: The key that the user has named, if any. "a.b" is the key b inside a.
    """

    def __init__(self, key: str | None) -> None:
        self._key = key
        self._quoted = "text"  # the key of a task's data whose words were last quoted

    def named(self, record: dict[str, Any]) -> Any:
        """Return what is under the user's key: a text or a list of words. Without one, None."""
        if self._key is None:
            return None
        found: Any = record
        for part in self._key.split("."):
            found = found.get(part) if isinstance(found, dict) else None
        data = label_studio.data_of(record)
        found = record.get(self._key, data.get(self._key, found))
        if found is None:
            raise FarfieldError(f"found no {self._key!r} among the keys {[*record, *data]!r:.200}.")
        if not isinstance(found, str | list):
            raise FarfieldError(f"{self._key!r} must be a text or its words, found {found!r:.60}.")
        return found

    def text(self, record: dict[str, Any]) -> str:
        if isinstance(named := self.named(record), str):
            return named
        data = label_studio.data_of(record)
        if "text" in record and "text" not in data:
            if not isinstance(record["text"], str):
                raise FarfieldError(f'"text" must be a string, found {record["text"]!r:.60}.')
            return str(record["text"])
        if texts := {key: value for key, value in data.items() if isinstance(value, str)}:
            return texts[self._labelled(record, texts)]
        if isinstance(record.get("data"), str):
            return str(record["data"])
        raise FarfieldError(
            f'found no "text" among the keys {list(record)!r:.200}. '
            f"Name its key with --text-key. {SHAPE}"
        )

    def _labelled(self, record: dict[str, Any], texts: dict[str, str]) -> str:
        """Label Studio's export does not say which text was labelled, but its quotations tell."""
        if len(texts) == 1:
            return next(iter(texts))
        fitting = [key for key, text in texts.items() if quotes_fit(record, text)]
        if self._quoted not in fitting and len({texts[key] for key in fitting}) == 1:
            self._quoted = fitting[0]
        if self._quoted not in texts:
            raise FarfieldError(
                f"the text could be any of {list(texts)!r:.200}. Name its key with --text-key."
            )
        return self._quoted
