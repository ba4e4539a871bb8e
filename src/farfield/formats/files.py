"""Paths to bytes, and bytes to text. Every reader gets its input from here."""

import codecs
import gzip
import io
import logging
import os
import re
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import nullcontext
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.tags import TagOptions

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"
_BLOCK = 1 << 18
# Two ASCII bytes in a row are never inside a character, in UTF-8 or in UTF-16.
_WHOLE_CHARACTERS = re.compile(rb"(?s).*[\x00-\x7f]{2}|")
# Those of UTF-8 and UTF-16. That of UTF-32 begins like one of them.
_BOM = re.compile(rb"\xef\xbb\xbf|\xff\xfe(?!\0\0)|\xfe\xff")

log = logging.getLogger("farfield")


def read_bytes(path: PathLike) -> bytes:
    """A whole file, unpacked if it is gzip. "-" is standard input."""
    return Input(path).data()


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A file of one document as text, without a BOM and with every line break as \\n."""
    return Input(path, encoding=encoding).text()


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The same for bytes already read. `name` is for messages."""
    limits.check_size(len(data) // 4, name)
    return "".join(_unix_lines(_decoded([data], name, encoding, whole=True)))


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
        encoding: That of a text without a BOM. By default UTF-8, else Windows-1252.
        interactive: Pass on each line of a pipe as it arrives, without waiting for a full block.
        tags: What the user has said about its tags.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        alone: bool = True,
        encoding: str | None = None,
        interactive: bool = False,
        tags: TagOptions = TagOptions(),  # noqa: B008
    ) -> None:
        self.path = None if path == STANDARD_INPUT else Path(path)
        self.name = "standard input" if self.path is None else str(self.path)
        self.alone, self.encoding, self.tags = alone, encoding, tags
        self.suffix = suffix_of(self.name)
        self._unread = _blocks(self.path, self.name, interactive)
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

    def data(self) -> bytes:
        found = bytearray(self.head)
        for block in self._unread:
            found += block
            if len(found) > limits.WHOLE_FILE_BYTES:
                raise FarfieldError(
                    f"{self.name}: this kind of file is read whole, and it is over the limit of "
                    f"{limits.WHOLE_FILE_BYTES // 10**6} MB. Split it."
                )
        return bytes(found)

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


def _blocks(path: Path | None, name: str, interactive: bool) -> Generator[bytes]:
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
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


def _encoding(sample: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Judging one character turns off the guessing by how the text looks, which misreads short
    # files. What remains is: the BOM's encoding, else the first of these that can decode it.
    match = from_bytes(
        sample,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise _not_text(name)
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _decoded(
    blocks: Iterable[bytes], name: str, given: str | None, *, whole: bool = False
) -> Iterator[str]:
    check_encoding(given)
    decoder, encoding, line = None, "ascii", 1
    for block in chain(blocks, [b""]):
        if decoder is None and given and not _BOM.match(block):
            encoding, decoder = given, codecs.getincrementaldecoder(given)()
        # ASCII reads the same in UTF-8 and Windows-1252, so the choice can wait.
        if decoder is None and not block.isascii():
            sample = block
            if len(block) == _BLOCK and not whole:
                sample = block[: _WHOLE_CHARACTERS.match(block).end() // 2 * 2]  # type: ignore[union-attr]
            encoding = _encoding(sample, name)
            decoder = codecs.getincrementaldecoder(encoding)()
            if encoding == "cp1252" and b"\0" not in block:
                log.warning(
                    "%s is not UTF-8, so it is read as Windows-1252. If it is in another "
                    "encoding, name that, as in --encoding cp1251.",
                    name,
                )
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode()
        except UnicodeError as error:
            line += (
                block.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
            )
            cause = f"this is not {given}" if encoding == given else "the encoding changes here"
            raise FarfieldError(
                f"{name}, line {line}: {cause}, or the file is cut short. "
                "Save all of it as UTF-8, or name its encoding with --encoding."
            ) from error
        if "\0" in text:
            raise _not_text(name)
        line += text.count("\n")
        yield text


def _not_text(name: str) -> FarfieldError:
    return FarfieldError(
        f"{name} is not text in UTF-8, UTF-16 with a BOM or Windows-1252. "
        "If it is an archive, unpack it. If it is text, name its encoding with --encoding."
    )


def _unix_lines(texts: Iterable[str]) -> Iterator[str]:
    breaks = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(breaks.decode, texts)
    yield breaks.decode("", final=True)
