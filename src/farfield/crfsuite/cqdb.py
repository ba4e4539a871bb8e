"""CRFsuite's string table: records, 256 hash tables and an array from ids to records."""

import struct

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from farfield._kernels.arrays import Longs
from farfield._kernels.names import Bytes, copy_runs, jenkins_hashes, probe
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.vocabulary import Vocabulary, vocabulary_of

_HEADER = struct.Struct("<4s5I")
_BYTE_ORDER = 0x62445371
_TABLES = 256
_RECORDS = _HEADER.size + 8 * _TABLES


def words_at(data: Bytes, places: Longs, what: str) -> Longs:
    """The 32-bit numbers that begin at these bytes."""
    if len(places) and places.max() + 4 > len(data):
        raise InputError(f"an offset of {what}, {places.max()}, points beyond its end")
    return sliding_window_view(data, 4)[places].view("<u4")[:, 0].astype(np.int64)


def words(data: Bytes, start: int, count: int, what: str) -> Longs:
    """`count` 32-bit numbers in a row."""
    if start + 4 * count > len(data):
        raise InputError(f"{what} ({count} numbers from offset {start}) runs beyond the end")
    return data[start : start + 4 * count].view("<u4").astype(np.int64)


def read(table: Bytes, count: int) -> Vocabulary:
    """The `count` strings of a table, in order of their ids."""
    byte_order, listed, ids_start = words(table, 12, 3, "the header").tolist()
    if byte_order != _BYTE_ORDER:
        raise InputError(f"the byte-order mark is {byte_order:#x}, not {_BYTE_ORDER:#x}")
    if listed != count:
        raise InputError(f"it lists {listed} names where the file's header has {count}")
    records = words(table, ids_start, count, "the array of ids")
    if (records < _RECORDS).any() or (words_at(table, records, "a name") != np.arange(count)).any():
        raise InputError("the array of ids does not lead to the names' records")
    sizes = words_at(table, records + 4, "a name") - 1
    ends = records + 8 + sizes
    if (sizes < 0).any() or (ends >= len(table)).any() or sizes.sum() > len(table):
        raise InputError("a name's length does not fit the table")
    if table[ends].any():
        raise InputError(f"name {table[ends].nonzero()[0][0]} does not end in NUL")
    vocabulary = vocabulary_of(table, records + 8, sizes)
    _check_hash_tables(table, records, _hashes(vocabulary))
    return vocabulary


def _check_hash_tables(table: Bytes, records: Longs, hashes: Longs) -> None:
    """They are not used here, but they are a checksum of every name."""
    directory = words(table, _HEADER.size, 2 * _TABLES, "the list of hash tables").reshape(-1, 2)
    if directory[:, 1].sum() != 2 * len(records):
        raise InputError("the hash tables do not have two slots for each name")
    slots = [words(table, start, 2 * size, "a hash table") for start, size in directory.tolist()]
    filled = np.concatenate(slots).reshape(-1, 2)
    filled = filled[filled[:, 1] > 0]
    expected = np.column_stack([hashes, records])[records.argsort()]
    if not np.array_equal(filled[filled[:, 1].argsort()], expected):
        raise InputError("the names do not match their hashes")


def _hashes(vocabulary: Vocabulary) -> Longs:
    hashes = np.empty(len(vocabulary), np.int64)
    jenkins_hashes(vocabulary.text, vocabulary.bounds, hashes)
    return hashes


def write(vocabulary: Vocabulary) -> bytes:
    count, (text, starts, sizes) = len(vocabulary), vocabulary.runs()
    places = starts + 9 * np.arange(count)
    body = np.zeros(len(text) + 9 * count, np.uint8)
    heads = np.column_stack([np.arange(count), sizes + 1]).astype("<u4")
    body[places[:, None] + np.arange(8)] = heads.view(np.uint8)
    copy_runs(text, starts, sizes, body, places + 8)

    hashes = _hashes(vocabulary)
    home = hashes % _TABLES
    slot_counts = 2 * np.bincount(home, minlength=_TABLES)
    first_slots = slot_counts.cumsum() - slot_counts
    owners = np.full(2 * count, -1, np.int64)
    probe(first_slots[home], slot_counts[home], hashes // _TABLES % slot_counts[home], owners)
    records = places + _RECORDS
    slots = np.column_stack([hashes, records])[owners] * (owners >= 0)[:, None]

    tables_start = _RECORDS + len(body)
    ids_start = tables_start + 16 * count
    directory = np.column_stack([(tables_start + 8 * first_slots) * (slot_counts > 0), slot_counts])
    size = ids_start + 4 * count
    header = _HEADER.pack(b"CQDB", size, 0, _BYTE_ORDER, count, ids_start if count else 0)
    return b"".join([header, packed(directory), body.tobytes(), packed(slots), packed(records)])


def packed(numbers: Longs) -> bytes:
    return numbers.astype("<u4").tobytes()
