"""The user's own `*-opt` has the last word: in a chunk that it accepts, what we hold against its dialects is a hint."""

from __future__ import annotations

import re
from dataclasses import replace

from mlirls.analysis.diagnostics import Diagnostic
from mlirls.analysis.document import Document
from mlirls.ir.problems import Code, OwnCode, Severity
from mlirls.opt.locations import without_locations
from mlirls.opt.opinion import Verdicts

_UNREAD = (Code.SYNTAX, Code.UNKNOWN_OP, Code.INVALID_TYPE, Code.INVALID_ATTRIBUTE)
_PREFIX = re.compile(r"(?<![\w.%@^])(\w+)[.<]")
_MOST_LOOKED_AT = 2000


def deferring(diagnostic: Diagnostic, document: Document, verdicts: Verdicts) -> Diagnostic:
    is_warning = diagnostic.severity is Severity.WARNING and diagnostic.code in _UNREAD
    if diagnostic.op_start is None or not (diagnostic.severity is Severity.ERROR or is_warning):
        return diagnostic
    chunk, node = document.node_at(diagnostic.op_start)
    verdict = verdicts.get(chunk.text)
    if not node or not verdict or verdict.dialects is None:
        return diagnostic
    if isinstance(diagnostic.code, OwnCode) or diagnostic.is_beyond_mlir:
        return diagnostic
    start, end = diagnostic.span.shifted(-chunk.start)
    first = max(min(node.start, start), start - _MOST_LOOKED_AT)
    around = chunk.text[first : end + _MOST_LOOKED_AT]
    if not without_locations(around)[start - first : end - first].strip():  # the tool was not shown it
        return diagnostic
    # The tool passes over the generic ops, the types and the attributes of a dialect that it lacks.
    name = node.signature.name
    known = document.engine.catalog.dialect_names
    involved = {each for each in _PREFIX.findall(f"{name} {chunk.text[start:end][:_MOST_LOOKED_AT]}") if each in known}
    is_custom = f'"{name}"' not in chunk.text[node.start : node.start + min(node.length, _MOST_LOOKED_AT)]
    if involved <= {"builtin", *verdict.dialects, *name.split(".")[:is_custom]}:
        return replace(diagnostic, severity=Severity.HINT, message=f"{diagnostic.message} (but your *-opt accepts it)")
    return diagnostic
