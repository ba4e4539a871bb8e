"""The corrections file. It is replaced whole, so that a killed server leaves no half of a line."""

import json
import threading
from collections.abc import Iterable
from pathlib import Path

from farfield.errors import FarfieldError
from farfield.formats.atomic import atomic, encoded
from farfield.formats.writers.jsonl import json_line
from farfield.server.errors import Refusal
from farfield.server.review.record import KEY, Review, line_of, review_of


class Store:
    """The reviews in a file. Records that the page did not write are kept as they are."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._stamp: tuple[int, ...] = ()
        self._lines: dict[str | int, bytes] = {}
        self._reviews: dict[str, Review] = {}
        self._latest_layout = "", "", ""  # a review's id, its text, and its layout as JSON
        if not path.parent.is_dir() or path.is_dir():
            raise FarfieldError(f"cannot keep corrections in {path}. Name a file in a folder.")
        self.reviews()

    def reviews(self) -> dict[str, Review]:
        """By id, oldest first. The file is read again if another program has changed it."""
        with self._lock:
            if (stamp := self._stamp_now()) != self._stamp:
                self._read(self.path.read_bytes() if stamp else b"")
                self._stamp = stamp
            return self._reviews

    def get(self, id: str, version: int | None = None) -> Review:
        if (review := self.reviews().get(id)) is None:
            raise Refusal(404, "this document is no longer there. Choose another.")
        if version not in (None, review.version):
            raise Refusal(409, "this document was changed in another tab. Check it and try again.")
        return review

    def save(self, changed: Iterable[Review] = (), removed: Iterable[str] = ()) -> None:
        """Return once the file is on disk. A review must be one version ahead of the saved one."""
        with self._lock:
            reviews, lines = dict(self.reviews()), dict(self._lines)
            for review in changed:
                if review.version:
                    self.get(review.id, review.version - 1)
                reviews[review.id] = review
                lines[review.id] = encoded(line_of(review, self._layout_of(review)))
            for id in removed:
                del reviews[self.get(id).id], lines[id]
            try:
                with atomic(self.path) as file:
                    file.writelines(lines.values())
            except FarfieldError as error:
                raise Refusal(507, f"not saved: {error} Mend that, and try again.") from error
            self._reviews, self._lines, self._stamp = reviews, lines, self._stamp_now()

    def lines_of(self, model: str) -> bytes:
        with self._lock:
            own = (id for id, review in self.reviews().items() if review.model == model)
            return b"".join(self._lines[id] for id in own)

    def _layout_of(self, review: Review) -> str:
        document = review.document
        if self._latest_layout[:2] != (review.id, document.text):
            layout = json_line(document.layout.to_dict()).rstrip() if document.layout else ""
            self._latest_layout = review.id, document.text, layout
        return self._latest_layout[2]

    def _stamp_now(self) -> tuple[int, ...]:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read(self, data: bytes) -> None:
        lines: dict[str | int, bytes] = {}
        reviews: dict[str, Review] = {}
        for number, line in enumerate(data.splitlines(), 1):
            if not line.strip():
                continue
            try:
                record = dict(json.loads(line))
                own = isinstance(record.get(KEY), dict) and "corrections" in record[KEY]
                review = review_of(record) if own else None
            except FarfieldError as error:
                raise FarfieldError(f"{self.path}, line {number}: {error}") from error
            except (ValueError, TypeError, KeyError, RecursionError) as error:
                raise FarfieldError(
                    f"{self.path}, line {number}: this is not a record of corrections in UTF-8. "
                    "Mend or remove the line, or name another file with --corrections."
                ) from error
            if review is None or review.id in reviews:
                lines[number] = line + b"\n"
            else:
                reviews[review.id], lines[review.id] = review, line + b"\n"
        self._lines, self._reviews = lines, reviews
