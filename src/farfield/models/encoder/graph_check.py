"""Refusing an ONNX model that could run other code than ONNX Runtime's, or read another file.

It walks the protocol buffer itself, so that tagging does not need the onnx package. Only the
fields that farfield writes are accepted. That leaves out functions, subgraphs, external data,
sparse tensors and operators of any domain but the standard one.
"""

from collections.abc import Iterator

from farfield.errors import FarfieldError

# By message of onnx.proto and field number: the message that the field holds, PLAIN for a value
# that cannot matter, or UNSET for one that must be empty or zero.
_PLAIN, _UNSET = "plain", "unset"
_FIELDS: dict[str, dict[int, str]] = {
    "model": {**dict.fromkeys((1, 2, 3), _PLAIN), 7: "graph", 8: "operator set"},
    "operator set": {1: _UNSET, 2: _PLAIN},
    "graph": {1: "node", 5: "tensor", **dict.fromkeys((2, 11, 12, 13), _PLAIN)},
    "node": {**dict.fromkeys((1, 2, 3, 4), _PLAIN), 5: "attribute", 7: _UNSET},
    "attribute": {**dict.fromkeys((1, 2, 3, 4, 7, 8, 20), _PLAIN), 5: "tensor"},
    "tensor": {**dict.fromkeys((1, 2, 4, 5, 7, 8, 9), _PLAIN), 14: _UNSET},
}
_FAULTS = {
    ("model", 25): "custom operators",
    ("operator set", 1): "custom operators",
    ("node", 7): "custom operators",
    ("tensor", 13): "external data",
    ("tensor", 14): "external data",
}
_VARINT, _SIZED, _WIDTHS = 0, 2, {1: 8, 5: 4}


def check_graph(data: memoryview, message: str = "model") -> None:
    """Raise an error unless the bytes are a plain, self-contained ONNX model."""
    for number, value in _fields(data):
        holds = _FIELDS[message].get(number)
        if holds is None or (holds == _UNSET and value):
            fault = _FAULTS.get((message, number), f"an unknown part ({message}, field {number})")
            raise FarfieldError(
                f"its encoder has {fault}. A model file may run no code and name no other file."
            )
        if holds in _FIELDS and isinstance(value, memoryview):
            check_graph(value, holds)


def _fields(data: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    at = 0
    while at < len(data):
        key, at = _varint(data, at)
        number, wire_type = divmod(key, 8)
        if wire_type == _VARINT:
            value, at = _varint(data, at)
            yield number, value
        else:
            size, at = (
                _varint(data, at) if wire_type == _SIZED else (_WIDTHS.get(wire_type, -1), at)
            )
            if not 0 <= size <= len(data) - at:
                raise FarfieldError("its encoder is not an ONNX model.")
            yield number, data[at : at + size]
            at += size


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    value = 0
    for count, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, at + count + 1
    raise FarfieldError("its encoder is not an ONNX model.")
