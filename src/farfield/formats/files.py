"""Paths to bytes, and bytes to text. Every reader gets its input from here."""

import codecs
import gzip
import io
import logging
import sys
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.paths import STANDARD_INPUT
from farfield.formats.paths import PathLike as PathLike
from farfield.formats.tags import TagOptions

# Given the document so far and its pages that are left for OCR, those of them that a job needs,
# the most promising first. It is asked again as they are read.
Needed = Callable[[Document, list[int]], list[int]]
_BLOCK = 1 << 18
# A byte order mark names its encoding. That of UTF-32 begins like that of UTF-16.
_MARKS = {
    codecs.BOM_UTF8: "UTF-8-sig",
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "UTF-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "UTF-16"),
}

log = logging.getLogger("farfield")


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A file of one document as text, without a BOM and with every line break as \\n."""
    return Input(path, encoding=encoding).text()


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except (LookupError, TypeError, ValueError) as error:
        raise FarfieldError(
            f"unknown encoding {encoding!r}. Some names are utf-8, cp1251, gbk and shift_jis."
        ) from error


def suffix_of(path: PathLike) -> str:
    """The suffix in lower case, looking past .gz."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


class Input:
    """One file, read once from start to end. `head` and `opening` look without consuming.

    Args:
        path: The file, or "-" for standard input.
        alone: Whether it is the only input, so that ids need not name it.
        encoding: That of a text without a BOM. By default UTF-8.
        interactive: Pass on each line of a pipe as it arrives, without waiting for a full block.
        tags: What the user has said about its tags.
        content: Its bytes, if they are read already. Then `path` is only its name.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        alone: bool = True,
        encoding: str | None = None,
        interactive: bool = False,
        tags: TagOptions = TagOptions(),  # noqa: B008
        content: bytes | None = None,
    ) -> None:
        self.path = None if path == STANDARD_INPUT or content is not None else Path(path)
        self.name = "standard input" if path == STANDARD_INPUT else str(self.path or path)
        self.alone, self.encoding, self.tags = alone, encoding, tags
        self.needed: Needed | None = None
        self.suffix = suffix_of(self.name)
        self._unread = _blocks(self.path, content, self.name, interactive)
        self.head = next(self._unread, b"")
        self._texts = _decoded(chain([self.head], self._unread), self.name, encoding)

    def close(self) -> None:
        self._unread.close()

    def id(self, number: int | None = None) -> str | int:
        """An id for the file's only document, or for its n-th."""
        if number is None:
            return self.path.name if self.path and self.alone else self.name
        return number if self.alone else f"{self.name}:{number}"

    @cached_property
    def opening(self) -> str:
        """The first few thousand lines; the last may be cut short."""
        return next(self._texts, "")

    @cached_property
    def ascii_head(self) -> str:
        """The ASCII of its first bytes, to recognise a file that may yet name its encoding."""
        return self.head[:20_000].translate(None, bytes([0, *range(128, 256)])).decode()

    def data(self) -> bytes:
        found, size = [self.head], len(self.head)
        for block in self._unread:
            found.append(block)
            if (size := size + len(block)) > limits.WHOLE_FILE_BYTES:
                raise FarfieldError(
                    f"{self.name}: this kind of file is read whole, and it is over the limit of "
                    f"{limits.WHOLE_FILE_BYTES // 10**6} MB. Split it."
                )
        return b"".join(found)

    def blocks(self, *, keep_breaks: bool = False) -> Iterator[str]:
        texts = chain([self.opening], self._texts)
        return texts if keep_breaks else _unix_lines(texts)

    def text(self, *, keep_breaks: bool = False) -> str:
        """The file as one document."""
        found, size = [], 0
        for block in self.blocks(keep_breaks=keep_breaks):
            found.append(block)
            size += len(block)
            limits.check_size(size, self.name)
        return "".join(found)

    def lines(self) -> Iterator[str]:
        """Lines without their breaks. Form feeds and Unicode separators do not end one."""
        return chain.from_iterable(self.line_blocks())

    def line_blocks(self) -> Iterator[list[str]]:
        """The same lines, in lists of those that were read together."""
        begun: list[str] = []
        count = 1
        for block in self.blocks():
            *whole, rest = block.split("\n")
            if whole:
                whole[0] = "".join([*begun, whole[0]])
                begun = []
                count += len(whole)
                yield whole
            begun.append(rest)
            limits.check_line(sum(map(len, begun)), f"{self.name}, line {count}")
        if last := "".join(begun):
            yield [last]


class _Counted(io.RawIOBase):
    """A pipe cannot tell how much of it has been read."""

    def __init__(self, stream: Any, interactive: bool) -> None:
        self._stream, self._interactive, self._ended = stream, interactive, False
        self.count = 0
        self.ahead = b""
        self.ahead = self.read(2)

    def read(self, size: int = -1) -> bytes:
        data, self.ahead = bytearray(self.ahead[:size]), self.ahead[size:]
        # A buffered read would loop in C, and miss a Ctrl-C while it waits for a slow pipe.
        while len(data) < size and not self._ended:
            if self._interactive and data.endswith((b"\n", b"\n\0")):
                break
            piece = self._stream.read1(size - len(data))
            self._ended = not piece
            self.count += len(piece)
            data += piece
        return bytes(data)


def _blocks(
    path: Path | None, content: bytes | None, name: str, interactive: bool
) -> Generator[bytes]:
    try:
        given = io.BytesIO(content) if content is not None else None
        with path.open("rb") if path else nullcontext(given or sys.stdin.buffer) as file:
            packed = _Counted(file, interactive)
            stream: Any = gzip.open(packed) if packed.ahead == b"\x1f\x8b" else packed  # noqa: SIM115
            size = 0
            while block := stream.read(_BLOCK):
                size += len(block)
                if size > max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * packed.count):
                    raise FarfieldError(
                        f"{name}: this unpacks to over {limits.UNPACKED_RATIO} times its size, "
                        "which is past the limit. If you trust it, unpack it first."
                    )
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise FarfieldError(f"{name}: this gzip file is damaged or cut short ({error}).") from error
    except OSError as error:
        raise FarfieldError(f"cannot read {name}: {error.strerror or error}.") from error


def _decoded(blocks: Iterator[bytes], name: str, given: str | None) -> Iterator[str]:
    check_encoding(given)
    head = next(blocks)
    marked = next((each for mark, each in _MARKS.items() if head.startswith(mark)), None)
    encoding, line = marked or given or "UTF-8", 1
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in chain([head], blocks, [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line += (
                block.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
            )
            if b"\0" in block and encoding == "UTF-8":
                raise _not_text(name) from error
            raise FarfieldError(
                f"{name}, line {line}: this is not {encoding}, or the file is cut short. Save it "
                "as UTF-8, or name its encoding, as in --encoding cp1252 for Western Windows or "
                "cp1251 for Cyrillic."
            ) from error
        if "\0" in text:
            raise _not_text(name)
        line += text.count("\n")
        yield text


def _not_text(name: str) -> FarfieldError:
    return FarfieldError(
        f"{name} is not text in UTF-8 or with a BOM, nor in a format that is read. "
        "If it is an archive, unpack it. If it is text, name its encoding with --encoding."
    )


def _unix_lines(texts: Iterable[str]) -> Iterator[str]:
    breaks = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(breaks.decode, texts)
    yield breaks.decode("", final=True)
