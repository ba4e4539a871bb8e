"""Pages whose content is damaged. PDFium draws what comes before the damage, and says nothing.

A packed stream ends in a checksum. All of them are checked in a few milliseconds, without parsing
the file, and only if something is amiss does pypdf say which pages that concerns.
"""

import base64
import io
import logging
import re
import zlib
from collections.abc import Iterator
from typing import Any

_STREAM = re.compile(rb"stream\r?\n?")
_LENGTH = re.compile(rb"/Length\s+(\d{1,10})\s*[/>]")
_LONGEST_DICTIONARY = 5_000
# Pictures hold no text, and unpacking them would take most of the time.
_NO_TEXT = re.compile(rb"/Subtype\s*/(?:Image|XML)|/EmbeddedFile")
# Between streams a file is text, but for a few short strings, and single zeros in those in UTF-16.
_CONTROLS, _MOST_CONTROLS = bytes([*range(1, 9), *range(14, 32)]), 50
_PARTS_OF_FONTS = ("/DescendantFonts", "/FontDescriptor", "/Widths", "/W", "/Encoding")
_STREAMS_OF_FONTS = ("/ToUnicode", "/FontFile", "/FontFile2", "/FontFile3")
_BLOCK = 1 << 20
_MOST_UNPACKED = 200 * _BLOCK  # of one stream. What is longer is not checked to its end.
_ZEROS = bytes(64)


def has_bad_stream(data: bytes) -> bool:
    """Return whether a stream fails its check, as in an encrypted file, or noise lies between."""
    at = 0
    while opening := _STREAM.search(data, at):
        if _is_noise(data[at : opening.start()]):
            return True
        before = data[max(at, opening.start() - _LONGEST_DICTIONARY) : opening.start()]
        at = opening.end()
        if before.endswith(b"end"):
            return True
        if not before.rstrip().endswith(b">>"):
            continue
        if (end := data.find(b"endstream", at)) < 0:
            return True
        dictionary = before.rpartition(b"obj")[2]
        filters = [name.decode() for name in re.findall(rb"/(\w+Decode)\b", dictionary)]
        # A stream whose end is overwritten seems to run on to the end of a later one.
        if (length := _LENGTH.search(dictionary)) and end - at > int(length[1]) + 10:
            return True
        if not _NO_TEXT.search(dictionary) and not _is_sound(data[at:end], filters):
            return True
        at = end + len(b"endstream")
    return _is_noise(data[at:])


def _is_noise(between: bytes) -> bool:
    controls = len(between) - len(between.translate(None, _CONTROLS))
    return controls > _MOST_CONTROLS or bytes(_MOST_CONTROLS) in between


def damaged_pages(data: bytes) -> list[int]:
    """Return the numbers of the pages whose text lies in a stream that is damaged or missing."""
    import pypdf

    # pypdf reports each oddity of a file, which farfield's users cannot act on.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    sound: dict[int, bool] = {}
    try:
        pages = list(pypdf.PdfReader(io.BytesIO(data)).pages)
    except Exception:  # It raises almost any error. PDFium has opened the file, and is believed.
        return []
    return [number for number, page in enumerate(pages, 1) if not _page_is_sound(page, sound)]


def _page_is_sound(page: Any, known: dict[int, bool]) -> bool:
    from pypdf.errors import DependencyError

    try:
        for stream in _streams(page):
            if id(stream) not in known:
                filters = stream["/Filter"] if "/Filter" in stream else []  # noqa: SIM401
                names = filters if isinstance(filters, list) else [filters]
                known[id(stream)] = _is_sound(stream._data, [x.get_object()[1:] for x in names])
            if not known[id(stream)]:
                return False
    except DependencyError:  # AES needs a package that may not be there.
        return True
    except Exception:  # An object that is missing or cannot be parsed surfaces as any error.
        return False
    return True


def _streams(page: Any) -> Iterator[Any]:
    """A page's content, the forms that it can draw, and its fonts' programs and maps to Unicode."""
    from pypdf.generic import NullObject

    contents = page.get("/Contents", NullObject())
    if not isinstance(contents, NullObject):
        found = contents.get_object()
        yield from (part.get_object() for part in (found if isinstance(found, list) else [found]))
    waiting, seen = [page], set()
    while waiting:
        resources = _entry(waiting.pop(), "/Resources")
        for font in _entry(resources, "/Font").values():
            yield from _streams_of_font(font)
        for form in (each.get_object() for each in _entry(resources, "/XObject").values()):
            if isinstance(form, dict) and form.get("/Subtype") == "/Form" and id(form) not in seen:
                seen.add(id(form))
                waiting.append(form)
                yield form


def _streams_of_font(given: Any) -> Iterator[Any]:
    """Raises LookupError if a part of the font is missing, since its letters or spaces are lost."""
    from pypdf.generic import IndirectObject, NullObject

    part = given.get_object()
    if isinstance(given, IndirectObject) and (part is None or isinstance(part, NullObject)):
        raise LookupError(given)
    if isinstance(part, dict):
        for name in (name for name in (*_PARTS_OF_FONTS, *_STREAMS_OF_FONTS) if name in part):
            yield from _streams_of_font(part.get(name))
            # A font's program is full of zeros, so only one with a checksum can be judged.
            if name in _STREAMS_OF_FONTS and _is_packed(stream := _entry(part, name)):
                yield stream
    elif isinstance(part, list) and len(part) == 1:
        yield from _streams_of_font(part[0])


def _is_packed(stream: Any) -> bool:
    return "/Filter" in stream and "/FlateDecode" in str(stream["/Filter"])


def _entry(dictionary: Any, key: str) -> Any:
    found = dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None
    return found if isinstance(found, dict) else {}


def _is_sound(data: bytes, filters: list[str]) -> bool:
    if filters[:1] == ["ASCII85Decode"]:
        try:
            return _is_sound(base64.a85decode(data.strip(), adobe=True), filters[1:])
        except ValueError:
            return False
    if filters[:1] != ["FlateDecode"]:
        # Unpacked content has no checksum, but holds zeros only in a picture that is drawn inline.
        return bool(filters) or _ZEROS not in data or b"EI" in data
    return not data.strip() or _unpacks(data)


def _unpacks(data: bytes) -> bool:
    """Some programs leave out the checksum or its end, so it is compared here and not by zlib."""
    unpacker, rest, checksum = zlib.decompressobj(-zlib.MAX_WBITS), data[2:], 1
    try:
        for _ in range(_MOST_UNPACKED // _BLOCK):
            block = unpacker.decompress(rest, _BLOCK)
            checksum, rest = zlib.adler32(block, checksum), unpacker.unconsumed_tail
            if unpacker.eof:
                return checksum.to_bytes(4).startswith(unpacker.unused_data.rstrip()[:4])
            if not block:  # It may end in a flush, without a last block.
                return data.rstrip(b"\r\n").endswith(b"\0\0\xff\xff")
    except zlib.error:
        return False
    return True
