"""Replacing a field of a tensor map."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvvm import dialect
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import I32, I64
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_PER_DIMENSION = {"box_dim": I32, "global_dim": I32, "global_stride": I64, "element_stride": I32}
_NUMBERS = {"global_address": I64, "rank": I32, **_PER_DIMENSION}


@dialect.rule("nvvm.tensormap.replace", since=TRUNK)
def new_value_suits_the_field(op: Op) -> Iterator[Problem]:
    """A field takes an integer or an attribute of its own kind, and an ordinal if each dimension has one."""
    field = op.enum("field") or ""
    if op.has("ord") != (field in _PER_DIMENSION):
        yield op.error(f"ordinal is {'not supported' if op.has('ord') else 'required'} for {field} field", "field")
    if field in _NUMBERS:
        if op.optional_type("new_value") != _NUMBERS[field]:
            yield op.error(f"new_value must be specified and must be an {_NUMBERS[field]} for {field} field", "field")
    elif (value := op.get("new_value_attr", DialectAttr)) is None or value.name != f"nvvm.tensormap_{field}":
        message = f"new_value_attr must be specified and must be a valid {field} attribute for {field} field"
        yield op.error(message, "field")
