"""Renames a string in MLIR bytecode. `mlir-opt` has no flag that gives its standard input another name."""

from __future__ import annotations

_MAGIC_LENGTH = 4
_NEWEST_VERSION = 6
_STRING_SECTION = 0
_IS_ALIGNED = 0x80


def with_string_replaced(data: bytes, old: bytes, new: bytes) -> bytes:
    """All else refers to strings by number, so only their table changes. A layout that we do not know is left alone."""
    try:
        version, at = _read_number(data, _MAGIC_LENGTH)
        at = data.index(b"\0", at) + 1  # the producer's name
        table = None
        while at < len(data):
            head = at
            length, at = _read_number(data, head + 1)
            if data[head] & _IS_ALIGNED:
                alignment, at = _read_number(data, at)
                at += -at % alignment
                table = None  # this section must not move
            elif data[head] == _STRING_SECTION:
                table = head, at, at + length
            at += length
        if table is None or version > _NEWEST_VERSION or at != len(data):
            return data
        head, start, end = table
        strings = [new + b"\0" if each == old + b"\0" else each for each in _strings(data[start:end])]
    except (IndexError, ValueError, ZeroDivisionError):
        return data
    body = b"".join([_number(len(strings)), *(_number(len(each)) for each in reversed(strings)), *strings])
    return data[: head + 1] + _number(len(body)) + body + data[end:]


def _strings(table: bytes) -> list[bytes]:
    """Their count, their lengths from last to first, and then the strings, each with a zero at its end."""
    count, at = _read_number(table, 0)
    strings, end = [], len(table)
    for _ in range(count):
        length, at = _read_number(table, at)
        strings.append(table[end - length : end])
        end -= length
    if at != end:
        raise ValueError("the lengths do not add up")
    return strings[::-1]


def _read_number(data: bytes, at: int) -> tuple[int, int]:
    """And where it ends. The lowest bit that is set says how many bytes it has."""
    if data[at] == 0:
        return int.from_bytes(data[at + 1 : at + 9], "little"), at + 9
    size = (data[at] & -data[at]).bit_length()
    return int.from_bytes(data[at : at + size], "little") >> size, at + size


def _number(value: int) -> bytes:
    size = max(1, (value.bit_length() + 6) // 7)
    return ((value << 1 | 1) << size - 1).to_bytes(size, "little")
