"""The model file: a safetensors file of a JSON tree and its arrays, each deflated.

Loading builds registered components only, so it runs no code from the file.
"""

import hashlib
import json
import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from farfield.constraints.base import Constraint
from farfield.core.registry import COMPONENTS
from farfield.errors import FarfieldError
from farfield.features.lexicons import Lexicon
from farfield.tagger.field_types import check_fields

# Version 2 stores a lexicon only once, however many parts of the model read it.
VERSION = 2
MAX_UNPACKED_BYTES = 4 << 30

_PIECE = 1 << 16  # bytes that are unpacked at a time, and stay in the processor's cache
_SIGNATURE = "farfield-model"
_TYPES = {"|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"}


def dumps(component: object, code: list[Any] | None = None) -> bytes:
    """Equal components give equal bytes. What a file cannot hold goes in `code`, if it is given."""
    blobs: dict[str, bytes] = {}
    names = {cls: name for name, cls in COMPONENTS.entries.items()}
    arrays: dict[bytes, str] = {}
    shared: dict[str, int] = {}

    def encode(value: Any) -> Any:
        if type(value) in names:
            stored = {f.name: encode(getattr(value, f.name)) for f in fields(value) if f.init}
            node = {"component": names[type(value)], "fields": stored}
            if not isinstance(value, Lexicon):
                return node
            if (content := json.dumps(node)) in shared:
                return {"same": shared[content]}
            return node | {"number": shared.setdefault(content, len(shared))}
        if isinstance(value, np.ndarray) and value.dtype.str in _TYPES:
            # Like bytes side by side deflate far better than whole numbers do.
            planes = np.ascontiguousarray(value).reshape(-1, 1).view(np.uint8).T
            name = arrays.setdefault(data := planes.tobytes(), f"array{len(arrays)}")
            if name not in blobs:
                blobs[name] = zlib.compress(data, 3)
            return {"array": name, "type": value.dtype.str, "shape": value.shape}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Mapping):
            return {"keys": encode(list(value)), "values": encode(list(value.values()))}
        if isinstance(value, range):
            return {"range": [value.start, value.stop, value.step]}
        if isinstance(value, tuple | list):
            return [item if type(item) is str else encode(item) for item in value]
        if value is None or isinstance(value, str | int | float):
            return value
        if code is not None:
            code.append(value)
            return {"code": len(code) - 1}
        shown = value.name if isinstance(value, Constraint) else value
        raise FarfieldError(
            f"a model file holds no code, so it cannot hold {shown!r:.80}. Pass it when tagging "
            "instead or, for a class of your own, use farfield.register_constraint."
        )

    blobs["tree"] = zlib.compress(json.dumps(encode(component), separators=(",", ":")).encode())
    tensors = {name: np.frombuffer(blob, np.uint8) for name, blob in blobs.items()}
    # One metadata entry, since safetensors writes several in no fixed order.
    header = json.dumps({"version": VERSION, "sha256": _checksum(tensors)})
    return safetensors.numpy.save(tensors, metadata={_SIGNATURE: header})


def loads(
    data: bytes,
    origin: str,
    code: Sequence[Any] = (),
    import_task: Callable[[str], None] = lambda task: None,
    import_components: Callable[[], None] = lambda: None,
) -> Any:
    """The component in a model file's bytes. `origin` names the file in errors.

    `import_task` is given the task of each component that has one, before that is built.
    `import_components` is called for a component that is not registered.
    """
    try:
        tensors = _verified(data)
        return _Unpacker(tensors, code, import_task, import_components).tree()
    except FarfieldError as error:
        raise type(error)(f"{origin}: {error}") from error
    except (SafetensorError, zlib.error, LookupError, TypeError, ValueError, AttributeError,
            ArithmeticError, RecursionError) as error:  # fmt: skip
        raise FarfieldError(
            f"{origin} is damaged ({error}). Copy it again, or train it again."
        ) from error


def _checksum(tensors: Mapping[str, NDArray[np.uint8]]) -> str:
    digest = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name}:{tensor.dtype}:{tensor.shape}:".encode())
        digest.update(tensor.data)
    return digest.hexdigest()


def _verified(data: bytes) -> dict[str, NDArray[np.uint8]]:
    size = int.from_bytes(data[:8], "little")
    if data.startswith(b"lCRF"):
        raise FarfieldError("this is a CRFsuite model. Open it with farfield.crfsuite.load.")
    if _SIGNATURE.encode() not in data[8 : 8 + size]:
        raise FarfieldError("this is not a farfield model file, or its start is damaged.")
    header = json.loads(json.loads(data[8 : 8 + size])["__metadata__"][_SIGNATURE])
    if header["version"] not in range(1, VERSION + 1):
        raise FarfieldError(
            f"this model has format version {header['version']}, and this farfield reads up to "
            f"version {VERSION}. Install a newer farfield."
        )
    tensors = safetensors.numpy.load(data)
    if _checksum(tensors) != header["sha256"]:
        raise ValueError("its checksum does not match")
    return tensors


@dataclass
class _Unpacker:
    _tensors: Mapping[str, NDArray[np.uint8]]
    _code: Sequence[Any]
    _import_task: Callable[[str], None]
    _import_components: Callable[[], None]
    _shared: dict[int | None, Any] = field(default_factory=dict)
    _bytes_left: int = field(default_factory=lambda: MAX_UNPACKED_BYTES)

    def tree(self) -> Any:
        [text] = self._inflate("tree", [MAX_UNPACKED_BYTES // 8])
        self._bytes_left -= len(text)
        return self._decode(json.loads(text))

    def _inflate(self, name: str, sizes: Iterable[int]) -> Iterator[bytes]:
        """Yield a tensor's content in pieces of at most these sizes."""
        stream, rest = zlib.decompressobj(), self._tensors[name].data
        for size in sizes:
            # zlib copies what it leaves over, so it gets no more than the piece could take up.
            given = rest[: 2 * size + 1024]
            yield stream.decompress(given, size)
            rest = rest[len(given) - len(stream.unconsumed_tail) :]
        if stream.decompress(rest, 1):
            raise ValueError("it unpacks to more than it states")

    def _array(self, name: str, dtype: str, shape: list[int]) -> NDArray[Any]:
        """The first bytes of all numbers come first."""
        size, width = math.prod(shape), np.dtype(dtype).itemsize
        self._bytes_left -= size * width
        if self._bytes_left < 0:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB")
        joined = np.empty((size, width), np.uint8)
        parts = [plane[at : at + _PIECE] for plane in joined.T for at in range(0, size, _PIECE)]
        for part, piece in zip(parts, self._inflate(name, map(len, parts)), strict=True):
            part[:] = np.frombuffer(piece, np.uint8).reshape(len(part))
        return joined.view(dtype).reshape(shape)

    def _decode(self, node: Any) -> Any:
        match node:
            case list():
                return tuple([item if type(item) is str else self._decode(item) for item in node])
            case {"component": name, "fields": stored}:
                if isinstance(task := stored.get("task"), str):
                    self._import_task(task)
                if name not in COMPONENTS:
                    self._import_components()
                values = {key: self._decode(value) for key, value in stored.items()}
                check_fields(COMPONENTS[name], values)
                built = self._shared[node.get("number")] = COMPONENTS[name](**values)
                return built
            case {"same": int(number)}:
                return self._shared[number]
            case {"array": name, "type": dtype, "shape": shape} if (
                dtype in _TYPES and min([0, *shape]) == 0
            ):
                return self._array(name, dtype, shape)
            case {"keys": keys, "values": values}:
                return dict(zip(self._decode(keys), self._decode(values), strict=True))
            case {"code": number}:
                return self._code[number]
            case {"range": limits}:
                return range(*limits)
            case dict():
                raise ValueError(f"it holds an entry with the keys {sorted(node)}")
        return node
