"""The corrections file. It is replaced whole, so that a killed server leaves no half of a line."""

import json
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from farfield.errors import FarfieldError
from farfield.formats.atomic import encoded
from farfield.formats.saved import packed
from farfield.server.errors import Refusal
from farfield.server.review.folder import private, stamp_of
from farfield.server.review.record import KEY, Review, line_of, review_of


class Saved(NamedTuple):
    """A line of the file. `version` is its digest. Another program's record has no review."""

    line: bytes
    version: str
    review: Review | None

    @classmethod
    def of(cls, line: bytes, review: Review | None) -> "Saved":
        return cls(line, blake2b(line, digest_size=8).hexdigest(), review)


class Store:
    """The reviews in a file. Records that the page did not write are kept as they are."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._stamp: tuple[int, ...] = ()
        self._lines: dict[str | int, Saved] = {}
        self._written: dict[str, str] = {}  # the version that this server saved last, by id
        self._latest_layout = "", "", ""  # a review's id, its text, and its layout as JSON
        if self.reviews():
            with suppress(OSError):  # Version 0.2 left the file open to other users.
                path.chmod(0o600)

    def reviews(self) -> dict[str, tuple[Review, str]]:
        """Each with its version, by id, oldest first. A file that has changed is read again."""
        with self._lock:
            if (stamp := stamp_of(self.path)) != self._stamp:
                self._lines, self._stamp = self._read() if stamp else {}, stamp
            return {x.review.id: (x.review, x.version) for x in self._lines.values() if x.review}

    def get(self, id: str) -> tuple[Review, str]:
        if (found := self.reviews().get(id)) is None:
            raise Refusal(404, "this document is no longer there. Choose another.")
        return found

    def changed_elsewhere(self, id: str) -> str:
        """Return who made a document's latest version, for a tab that has not seen it."""
        by_page = self._written.get(id) == self.get(id)[1]
        where = "in another tab" if by_page else f"in {self.path.name}, outside this page"
        return f"This document was changed {where}."

    def save(
        self,
        changed: Iterable[Review] = (),
        removed: Iterable[str] = (),
        seen: Mapping[str, str] | None = None,
    ) -> dict[str, str]:
        """Return the new versions once they are on disk. `seen` has those that were changed."""
        with self._lock:
            for id, version in (seen or {}).items():
                if self.get(id)[1] != version:
                    raise Refusal(409, self.changed_elsewhere(id))
            self.reviews()
            new = {r.id: Saved.of(encoded(line_of(r, self._layout_of(r))), r) for r in changed}
            lines = self._lines | new
            for id in removed:
                del lines[self.get(id)[0].id]
            with private(self.path) as file:
                file.writelines(each.line for each in lines.values())
                if stamp_of(self.path) != self._stamp:
                    raise Refusal(409, f"Another program is writing {self.path.name}.")
            self._lines, self._stamp = lines, stamp_of(self.path)
            self._written |= (versions := {id: each.version for id, each in new.items()})
            return versions

    def lines_of(self, ids: Iterable[str]) -> bytes:
        with self._lock:
            return b"".join(self._lines[id].line for id in ids if id in self._lines)

    def _layout_of(self, review: Review) -> str:
        document = review.document
        if self._latest_layout[:2] != (review.id, document.text):
            layout = json.dumps(packed(document.layout)) if document.layout else ""
            self._latest_layout = review.id, document.text, layout
        return self._latest_layout[2]

    def _read(self) -> dict[str | int, Saved]:
        try:
            data = self.path.read_bytes()
        except OSError as error:
            raise FarfieldError(f"cannot read {self.path}: {error.strerror}.") from error
        known, lines = {each.line: each for each in self._lines.values()}, dict[str | int, Saved]()
        for number, line in enumerate(data.splitlines(), 1):
            if line.strip():
                saved = known.get(line + b"\n") or Saved.of(
                    line + b"\n", self._parsed(line, number)
                )
                if saved.review and saved.review.id not in lines:
                    lines[saved.review.id] = saved
                else:
                    lines[number] = saved._replace(review=None)
        return lines

    def _parsed(self, line: bytes, number: int) -> Review | None:
        try:
            record = dict(json.loads(line))
            is_own = isinstance(record.get(KEY), dict) and "corrections" in record[KEY]
            return review_of(record) if is_own else None
        except FarfieldError as error:
            raise FarfieldError(f"{self.path}, line {number}: {error}") from error
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise FarfieldError(
                f"{self.path}, line {number}: this is not a record of corrections in UTF-8. "
                "Mend or remove the line, or name another file with --corrections."
            ) from error
