"""The symbols of a file that is not open, found without parsing it, so that a whole workspace can be searched."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mlirls.ide.navigation.outline import Kind
from mlirls.ir.attributes import bare_or_quoted
from mlirls.ir.problems import Span
from mlirls.syntax.tokens import STRING, SYMBOL, symbol_name

_names = re.compile(
    rf"""^\ufeff?[ \t]*+(?:
        (?P<op>[A-Za-z_][\w.]*+)(?:[ \t]++(?:\w++(?:\([^()\r\n]*+\))?|{STRING}))*+[ \t]++(?P<custom>{SYMBOL})
        (?P<body>[^\r\n]*\{{\}}?[ \t]*+\r?$)?
        |"(?P<generic_op>[\w.]++)"\(\)[^\r\n]*?\bsym_name[ ]?=[ ]?(?P<generic>{STRING})
        |\}}\)[^\r\n]*?\bsym_name[ ]?=[ ]?(?P<after_body>{STRING})
    )""",
    re.VERBOSE | re.MULTILINE | re.ASCII,
).finditer
_is_function = re.compile(r"(?i)func|named_sequence|subgraph").search
_is_module = re.compile(r"(?i)module").search
_is_variable = re.compile(r"(?i)(?:global|globalvariable|specconstant\w*|alias|recipe|routine)$").search
_only_uses = re.compile(r"(?i)call|launch|invoke|include|instan").search


class Found(NamedTuple):
    name: str
    kind: Kind
    span: Span


def symbols_in(text: str) -> Iterator[Found]:
    """In the custom form, the op's name or its body tells a definition from a use."""
    for match in _names(text):
        group = next(name for name in ("custom", "generic", "after_body") if match[name])
        op = match["op"] or match["generic_op"] or ""
        is_definition = match["body"] or _is_function(op) or _is_module(op) or _is_variable(op)
        if group != "custom" or (is_definition and not _only_uses(op)):
            name = symbol_name("@" + match[group].removeprefix("@"))
            kind: Kind = "function" if _is_function(op) else "module" if _is_module(op) else "variable"
            yield Found(f"@{bare_or_quoted(name)}", kind, Span(*match.span(group)))
