"""CRFsuite's model file: a header, the features, two string tables and two indexes."""

import os
import struct
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Longs
from farfield._kernels.names import Bytes
from farfield.crfsuite import cqdb
from farfield.crfsuite.errors import InputError, MissingModelError, UnreadableModelError
from farfield.crfsuite.model import Model, model_of
from farfield.crfsuite.vocabulary import vocabulary_from
from farfield.formats.atomic import atomic

T = TypeVar("T")
FilePath = str | os.PathLike[str]

HEADER = struct.Struct("<4sI4s9I")
_CHUNK = struct.Struct("<4sII")
_VERSION = 100
_STATE, _TRANSITION = 0, 1
_FEATURE = np.dtype([("kind", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])
# Any more, times the largest feature value, could overflow a float32.
_LARGEST_WEIGHT = 1e20


def read(path: FilePath) -> Model:
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        kind = MissingModelError if isinstance(error, FileNotFoundError) else UnreadableModelError
        raise kind(f"cannot read the model {path}: {error.strerror}.") from error
    return parse(content, str(path))


def parse(content: bytes, name: str) -> Model:
    if content[:4] != b"lCRF"[: len(content)]:
        raise InputError(f"{name} is not a CRFsuite model: it does not begin with 'lCRF'.")
    try:
        return _parse(np.frombuffer(bytearray(content), np.uint8))
    except InputError as error:
        raise InputError(f"{name} is damaged: {error}. Copy it again, as binary.") from None
    except MemoryError:
        raise InputError(f"{name} has too many labels and attributes to fit in memory.") from None


def _parse(data: Bytes) -> Model:
    if len(data) < HEADER.size:
        raise InputError(f"it ends at byte {len(data)}, within its header")
    _, size, kind, version, _, labels, attributes, *starts = HEADER.unpack_from(data.data)
    if size != len(data):
        raise InputError(f"it has {len(data)} bytes, but its header says {size}")
    if (kind, version) != (b"FOMC", _VERSION):
        raise InputError(f"bytes 8 to 15 give the type {kind!r} and the version {version}")
    if not labels:
        raise InputError("byte 20 says that it has no labels")

    def section(number: int, title: str, magic: bytes, parser: Callable[[Bytes], T]) -> T:
        start = starts[number]
        try:
            if data[start : start + 4].tobytes() != magic:
                raise InputError(f"{magic.decode()} is not there")
            length = int(cqdb.words(data, start + 4, 1, "the size")[0])
            if not _CHUNK.size <= length <= size - start:
                raise InputError(f"its size, {length}, does not fit the file")
            return parser(data[start : start + length])
        except InputError as error:
            raise InputError(f"in the {title} at byte {start}, {error}") from None

    features = section(0, "features", b"FEAT", lambda c: _features(c, labels, attributes))
    names = section(1, "label table", b"CQDB", lambda c: cqdb.read(c, labels)).names()
    vocabulary = section(2, "attribute table", b"CQDB", lambda c: cqdb.read(c, attributes))
    section(3, "label index", b"LFRF", lambda c: _check(c, data, labels, features, _TRANSITION))
    section(4, "attribute index", b"AFRF", lambda c: _check(c, data, attributes, features, _STATE))

    cells = features["source"].astype(np.int64) * labels + features["label"]
    state, weights = features["kind"] == _STATE, features["weight"]
    transitions = np.bincount(cells[~state], weights[~state], labels**2).reshape(labels, labels)
    return model_of(tuple(names), vocabulary, cells[state], weights[state], transitions)


def _features(chunk: Bytes, labels: int, attributes: int) -> NDArray[Any]:
    count = _CHUNK.unpack_from(chunk.data)[2]
    if _CHUNK.size + count * _FEATURE.itemsize != len(chunk):
        raise InputError(f"{count} features do not make {len(chunk)} bytes")
    features = chunk[_CHUNK.size :].view(_FEATURE)
    sources = np.where(features["kind"] == _STATE, attributes, labels)
    valid = (features["kind"] <= _TRANSITION) & (features["source"] < sources)
    with np.errstate(invalid="ignore"):
        valid &= (features["label"] < labels) & (np.abs(features["weight"]) <= _LARGEST_WEIGHT)
    if not valid.all():
        raise InputError(f"feature {valid.argmin()} is {features[valid.argmin()]}")
    return features


def _check(index: Bytes, data: Bytes, count: int, features: NDArray[Any], kind: int) -> None:
    """The index must list each source's own features, and all of them."""
    starts = cqdb.words(index, _CHUNK.size, count, "the array of offsets")
    sizes = cqdb.words_at(data, starts, "a list")
    own = features["kind"] == kind
    if (sizes != np.bincount(features["source"][own], minlength=count)).any():
        raise InputError("the lists' lengths do not match the features")
    sources = np.repeat(np.arange(count), sizes)
    ranks = np.arange(len(sources)) - (sizes.cumsum() - sizes)[sources]
    listed = cqdb.words_at(data, starts[sources] + 4 + 4 * ranks, "a list")
    if (listed >= len(own)).any() or (features["source"][listed] != sources).any():
        raise InputError("the lists do not match the features")


def serialise(model: Model) -> bytes:
    tables = [
        _listed(model.weights.states, _STATE),
        _listed(model.weights.transitions, _TRANSITION),
    ]
    features = np.concatenate(tables)
    labels, attributes = len(model.labels), len(model.vocabulary)
    parts = [
        _CHUNK.pack(b"FEAT", _CHUNK.size + features.nbytes, len(features)) + features.tobytes(),
        cqdb.write(vocabulary_from(model.labels)),
        cqdb.write(model.vocabulary),
    ]
    parts[-1] += bytes(-sum(map(len, parts)) % 4)
    for magic, table, count, spare, first in (
        (b"LFRF", tables[1], labels, 2, len(tables[0])),
        (b"AFRF", tables[0], attributes, 0, 0),
    ):
        start = HEADER.size + sum(map(len, parts))
        parts.append(_index(magic, start, np.bincount(table["source"], None, count), spare, first))
    *starts, size = np.cumsum([HEADER.size, *map(len, parts)]).tolist()
    if size >= 2**32:
        raise InputError("this model would exceed CRFsuite's 4 GB. Raise c1 or min_freq.")
    header = HEADER.pack(b"lCRF", size, b"FOMC", _VERSION, 0, labels, attributes, *starts)
    return b"".join([header, *parts])


def _listed(weights: NDArray[Any], kind: int) -> NDArray[Any]:
    sources, labels = weights.nonzero()
    features = np.empty(len(sources), _FEATURE)
    features["kind"], features["source"], features["label"] = kind, sources, labels
    features["weight"] = weights[sources, labels]
    return features


def _index(magic: bytes, start: int, sizes: Longs, spare: int, first: int) -> bytes:
    """An index of features that are numbered from `first` on, in order of their sources."""
    before = sizes.cumsum() - sizes
    lists = np.insert(first + np.arange(sizes.sum()), before, sizes)
    count = len(sizes) + spare
    offsets = start + _CHUNK.size + 4 * (count + before + np.arange(len(sizes)))
    body = cqdb.packed(offsets) + bytes(4 * spare) + cqdb.packed(lists)
    return _CHUNK.pack(magic, _CHUNK.size + len(body), count) + body


def write(model: Model, path: FilePath) -> None:
    if not model.vocabulary.runs()[0].all() or "\0" in "".join(model.labels):
        warnings.warn(
            "some names hold a NUL, where CRFsuite cuts them short: it will ignore those features.",
            stacklevel=3,
        )
    with atomic(path) as file:
        file.write(serialise(model))
