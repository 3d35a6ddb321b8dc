"""MLIR's tokens, as patterns."""

from __future__ import annotations

import re

# In a set, the byte order mark would make each pattern with this far slower to compile.
SPACE = r"[ \t\r\n\0]*+(?:(?://[^\r\n]*+|\ufeff)[ \t\r\n\0]*+)*+"
BARE_ID = r"[A-Za-z_][A-Za-z0-9_$.]*+"
SUFFIX_ID = r"(?:[0-9]++|[A-Za-z_$.\-][A-Za-z0-9_$.\-]*+)"
STRING = r'"(?:[^"\\\r\n\v\f]++|\\[^\r\n])*+"'
VALUE = rf"%{SUFFIX_ID}"
USE = rf"{VALUE}(?:\#[0-9]++)?"
SYMBOL = rf"@(?:{BARE_ID}|{STRING})"
BLOCK = rf"\^{SUFFIX_ID}"
INTEGER = r"(?:0x[0-9A-Fa-f]++|[0-9]++)"
FLOAT = r"[0-9]++\.[0-9]*+(?:[eE][-+]?[0-9]++)?"
PLAIN_LOCATION = r'"[^"\\\r\n\v\f]++":[0-9]{1,9}+:[0-9]{1,9}+'
"""`"file":line:column`, in which nothing can be wrong. A dump may have one for each op."""

space = re.compile(SPACE).match
token = re.compile(
    rf"{BARE_ID}|{USE}|{SYMBOL}|[\^#!]{SUFFIX_ID}|{STRING}|{FLOAT}|{INTEGER}|->|\.\.\.|\{{-\#|\#-\}}|(?s:.)"
).match

_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")
_NAMED_ESCAPES = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


def unquote(literal: str) -> str:
    """The contents of a string literal. Raises ValueError for an unknown escape."""
    if "\\" not in literal:
        return literal[1:-1]
    data = literal[1:-1].encode(errors="replace")
    return _ESCAPE.sub(lambda m: _NAMED_ESCAPES.get(m[1]) or bytes.fromhex(m[1].decode("latin-1")), data).decode(
        errors="surrogateescape"
    )


def symbol_name(literal: str) -> str:
    """`@f` and `@"f"` as `f`."""
    try:
        return unquote(literal[1:]) if literal.startswith('@"') else literal[1:]
    except ValueError:
        return literal[2:-1]
