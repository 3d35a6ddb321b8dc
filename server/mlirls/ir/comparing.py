"""Whether two types differ, when they may have parts that we have no definition of."""

from __future__ import annotations

import re

from mlirls.ir.types import UNKNOWN, DialectType, FoldingType, ForeignType, Type

_words = re.compile(r'"(?:[^"\\]|\\.)*"|[!#][\w.$]+|\d+\.[\d.e+-]*|\w+|\S').findall
_has_one_spelling = re.compile(r"(?:[1-9]\d*x|x)*(?:0|[1-9]\d*|[su]?i\d+|b?f\d+|index)|[!#]\w+\.[\w.]+").fullmatch


def surely_differ(first: Type, second: Type) -> bool:
    """A foreign type may have many spellings, so only a plain difference counts: one number, name or scalar type."""
    if first is second or UNKNOWN in (first, second) or FoldingType in (type(first), type(second)):
        return False
    if not (first.is_foreign or second.is_foreign):
        return True
    if type(first) is not type(second):
        return not isinstance(first, ForeignType | DialectType) or not isinstance(second, ForeignType | DialectType)
    if getattr(first, "shape", None) != getattr(second, "shape", None):
        return True
    left, right = _words(str(first)), _words(str(second))
    changes = {(a, b) for a, b in zip(left, right, strict=False) if a != b}
    if len(left) != len(right) or len(changes) != 1:
        return False
    short, long = sorted(changes.pop(), key=len)
    # Inside one of its own types, a dialect may let another go without its prefix.
    return long.partition(".")[2] != short and all(map(_has_one_spelling, (short, long)))
