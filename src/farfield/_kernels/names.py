"""Byte strings numbered in order of arrival, with no Python object for any of them.

Name n is text[bounds[n]:bounds[n + 1]]. `table` is an open hash table, under half full and a power
of two in size, whose slot is 0 or else 32 bits of a name's hash above its number plus one.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Longs
from farfield._kernels.jit import intrinsic, kernel, step
from farfield._kernels.vectors import Pointer, pointer, shift

Bytes: TypeAlias = NDArray[np.uint8]

# Names are read a word at a time, so a buffer of them needs this many bytes to spare.
SLACK = 8
_NUMBER = 0xFFFFFFFF

_eight_bytes = intrinsic("eight_bytes")


@step
def _word(name: Pointer, at: int, length: int) -> int:
    """Up to eight bytes from `at` on, without those beyond the name's end."""
    word: int = _eight_bytes(name, at) << (8 * max(0, at + 8 - length))
    return word


@step
def locate(
    name: Pointer, length: int, text: Pointer, bounds: Pointer, table: Pointer, mask: int
) -> tuple[int, int, int]:
    """The name's number, or -1; the slot that it has or would have; and its hash, in place."""
    mixed = length
    for at in range(0, length, 8):
        word = _word(name, at, length)
        mixed = (mixed ^ (mixed >> 32) ^ word ^ (word >> 29)) * 0x2545F4914F6CDD1D
    mixed = (mixed ^ (mixed >> 32)) * 0x2545F4914F6CDD1D
    slot, stamp = (mixed >> 24) & mask, mixed & ~_NUMBER
    while table[slot]:
        if table[slot] & ~_NUMBER == stamp:
            number = (table[slot] & _NUMBER) - 1
            other, difference = shift(text, bounds[number]), 0
            if bounds[number + 1] - bounds[number] == length:
                for at in range(0, length, 8):
                    difference |= _word(name, at, length) ^ _word(other, at, length)
                if difference == 0:
                    return number, slot, stamp
        slot = (slot + 1) & mask
    return -1, slot, stamp


@kernel
def index_names(text: Bytes, bounds: Longs, table: Longs) -> int:
    """Fill an empty table. Returns the number of a name that came before, or -1."""
    for n in range(len(bounds) - 1):
        name, length = shift(pointer(text), bounds[n]), bounds[n + 1] - bounds[n]
        number, slot, stamp = locate(
            name, length, pointer(text), pointer(bounds), pointer(table), len(table) - 1
        )
        if number >= 0:
            return n
        table[slot] = stamp | (n + 1)
    return -1


@kernel
def copy_runs(source: Bytes, starts: Longs, sizes: Longs, target: Bytes, places: Longs) -> None:
    """Copy sizes[n] bytes from source[starts[n]] to target[places[n]]."""
    for n in range(len(starts)):
        given, taken = shift(pointer(source), starts[n]), shift(pointer(target), places[n])
        for i in range(sizes[n]):
            taken[i] = given[i]


@step
def _turn(value: int, bits: int) -> int:
    value &= _NUMBER
    return (value << bits | value >> (32 - bits)) & _NUMBER


@step
def _little(name: Pointer, at: int, length: int) -> int:
    word = 0
    for i in range(min(4, length - at)):
        word |= np.int64(name[at + i]) << (8 * i)  # type: ignore[assignment]
    return word


@kernel
def jenkins_hashes(text: Bytes, bounds: Longs, hashes: Longs) -> None:
    """Bob Jenkins's lookup3 `hashlittle`, with seed 0, of each name and a closing NUL."""
    for n in range(len(hashes)):
        name, length = shift(pointer(text), bounds[n]), bounds[n + 1] - bounds[n]
        a = b = c = 0xDEADBEEF + length + 1
        for at in range(0, length + 1, 12):
            a += _little(name, at, length)
            b += _little(name, at + 4, length)
            c += _little(name, at + 8, length)
            if at + 12 <= length:
                for bits in (4, 6, 8, 16, 19, 4):
                    a, b, c = b, (c + b) & _NUMBER, (a - c) ^ _turn(c, bits)
        for bits in (14, 11, 25, 16, 4, 14, 24):
            a, b, c = b, (c ^ b) - _turn(b, bits), a
        hashes[n] = b & _NUMBER


@kernel
def probe(starts: Longs, sizes: Longs, wanted: Longs, owners: Longs) -> None:
    """Put each n in the first vacant (-1) slot from wanted[n] on, within its own run of slots."""
    for n in range(len(wanted)):
        slot = wanted[n]
        while owners[starts[n] + slot] >= 0:
            slot = (slot + 1) % sizes[n]
        owners[starts[n] + slot] = n
