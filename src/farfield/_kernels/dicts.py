"""Turn a sequence's feature dicts into attribute numbers, without making a Python object.

This is the one kernel that reads Python objects. It holds the GIL, uses only functions of CPython's
stable ABI, and runs no Python code, so nothing that it borrows can change under it. It knows dicts,
lists, strings, bytes and numbers. At anything else it gives up, and leaves the token to its caller.
"""

from farfield._kernels.arrays import Float32s, Ints, Longs
from farfield._kernels.jit import c_function, intrinsic, kernel, step
from farfield._kernels.names import SLACK, Bytes, locate
from farfield._kernels.vectors import Pointer, pointer, shift

# The square of a value must fit a float32.
LARGEST_VALUE = 1e15

# Why `encode` gave up.
UNUSUAL, NO_ROOM_FOR_IDS, NO_ROOM_FOR_NAME, NO_ROOM_FOR_NAMES = range(-1, -5, -1)

# `work` holds what the C functions hand back, then a (container, position, prefix) for each level
# of nesting, then the name being spelled.
_DEPTH = 8
_KEY, _VALUE, _DATA, _SIZE, _LEVELS = range(5)
_NAME = _LEVELS + 3 * _DEPTH

_INT, _LIST, _BYTES, _STR, _DICT = (1 << bit for bit in (24, 25, 27, 28, 29))
_COLON = ord(":")


_take_gil = c_function("PyGILState_Ensure", "intc")
_give_gil = c_function("PyGILState_Release", "void", "intc")
_clear_error = c_function("PyErr_Clear", "void")
_error = c_function("PyErr_Occurred", "object")
_flags = c_function("PyType_GetFlags", "ulong", "object")
_is_subtype = c_function("PyType_IsSubtype", "intc", "object", "object")
_list_size = c_function("PyList_Size", "intp", "object")
_list_item = c_function("PyList_GetItem", "object", "object", "intp")
_dict_next = c_function("PyDict_Next", "intc", "object", "out", "out", "out")
_utf8 = c_function("PyUnicode_AsUTF8AndSize", "intp", "object", "out")
_bytes = c_function("PyBytes_AsStringAndSize", "intc", "object", "out", "out")
_int_value = c_function("PyLong_AsDouble", "float64", "object")
_float_value = c_function("PyFloat_AsDouble", "float64", "object")
_type_of, _as_bytes, _copy = intrinsic("type_of"), intrinsic("as_bytes"), intrinsic("copy_bytes")


@step
def _spell(thing: int, length: int, work: Pointer, capacity: int) -> int:
    """Add a string and a colon to the name, and return its length without that colon."""
    flags = _flags(_type_of(thing))
    if flags & _STR:
        work[_DATA] = _utf8(thing, shift(work, _SIZE))
    elif flags & _BYTES:
        _bytes(thing, shift(work, _DATA), shift(work, _SIZE))
    else:
        return UNUSUAL
    if not work[_DATA]:
        _clear_error()
        return UNUSUAL
    end: int = length + work[_SIZE]
    if end >= capacity:
        return NO_ROOM_FOR_NAME
    name = _as_bytes(shift(work, _NAME))
    _copy(shift(name, length), _as_bytes(work[_DATA]), work[_SIZE])
    name[end] = _COLON
    return end


@step
def _next(work: Pointer, depth: int, capacity: int, float_type: int) -> tuple[int, int, float]:
    """Spell the token's next attribute. Returns the new depth, the name's length and the value.

    The depth is -1 at the token's end. A negative length is a reason to give up.
    """
    while depth >= 0:
        level = shift(work, _LEVELS + 3 * depth)
        container, flags = level[0], _flags(_type_of(level[0]))
        if flags & _LIST:
            if level[1] < _list_size(container):
                level[1] += 1
                return (
                    depth,
                    _spell(_list_item(container, level[1] - 1), level[2], work, capacity),
                    1.0,
                )
        elif not flags & _DICT:
            return depth, UNUSUAL, 0.0
        elif _dict_next(container, shift(level, 1), shift(work, _KEY), shift(work, _VALUE)):
            length, thing = _spell(work[_KEY], level[2], work, capacity), work[_VALUE]
            flags = _flags(_type_of(thing))
            if length < 0:
                return depth, length, 0.0
            if flags & (_STR | _BYTES):
                return depth, _spell(thing, length + 1, work, capacity), 1.0
            if flags & (_DICT | _LIST) and depth + 1 < _DEPTH:
                level[3], level[4], level[5] = thing, 0, length + 1
                depth += 1
                continue
            if not (flags & _INT or _is_subtype(_type_of(thing), float_type)):
                return depth, UNUSUAL, 0.0
            value = _int_value(thing) if flags & _INT else _float_value(thing)
            if (value == -1 and _error()) or not abs(value) <= LARGEST_VALUE:
                _clear_error()
                return depth, UNUSUAL, 0.0
            return depth, length, value
        depth -= 1
    return depth, 0, 0.0


@step
def _encode(
    sequence: int,
    float_type: int,
    work: Longs,
    text: Bytes,
    bounds: Longs,
    table: Longs,
    count: int,
    learn: bool,
    rows: Longs,
    position: int,
    ids: Ints,
    values: Float32s,
) -> tuple[int, int]:
    space, capacity = pointer(work), 8 * (len(work) - _NAME) - SLACK
    name, used = _as_bytes(shift(space, _NAME)), rows[position]
    names, bound, slots = pointer(text), pointer(bounds), pointer(table)
    length_of_sequence: int = _list_size(sequence)
    if position + length_of_sequence >= len(rows):
        return NO_ROOM_FOR_IDS, count
    for t in range(length_of_sequence):
        space[_LEVELS], space[_LEVELS + 1], space[_LEVELS + 2] = _list_item(sequence, t), 0, 0
        depth = 0
        while True:
            depth, length, value = _next(space, depth, capacity, float_type)
            if length < 0:
                return length, count
            if depth < 0:
                break
            number, slot, stamp = locate(name, length, names, bound, slots, len(table) - 1)
            if number < 0 and learn:
                if count + 1 >= len(bounds) or bound[count] + length + SLACK > len(text):
                    return NO_ROOM_FOR_NAMES, count
                _copy(shift(names, bound[count]), name, length)
                bound[count + 1], slots[slot] = bound[count] + length, stamp | (count + 1)
                number, count = count, count + 1
            if number >= 0 and (learn or value != 0):
                if used == len(ids):
                    return NO_ROOM_FOR_IDS, count
                pointer(ids)[used], pointer(values)[used] = number, value
                used += 1
        pointer(rows)[position + t + 1] = used
    return length_of_sequence, count


@kernel
def encode(
    sequence: int,
    float_type: int,
    work: Longs,
    text: Bytes,
    bounds: Longs,
    table: Longs,
    count: int,
    learn: bool,
    rows: Longs,
    position: int,
    ids: Ints,
    values: Float32s,
) -> tuple[int, int]:
    """Append the attributes of the list whose id() is `sequence`, from token `position` on.

    text, bounds and table hold `count` names, as in names.py; unknown ones are added or, without
    `learn`, left out. Returns the number of tokens or a reason for giving up, and the new count.
    """
    held = _take_gil()
    outcome = _encode(
        sequence, float_type, work, text, bounds, table, count, learn, rows, position, ids, values
    )
    _give_gil(held)
    return outcome
