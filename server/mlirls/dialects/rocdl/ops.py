"""The raw buffer ops, the target and the kernel marker."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.rocdl import dialect
from mlirls.dialects.shared.targets import check_kernel_marker, target_fault
from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import I32, VectorType
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_ADDRESS = (VectorType((4,), I32), I32, I32, I32)
"""The resource, two offsets and the flags."""
_WRITES = ("store", "atomic.fadd", "atomic.fmax", "atomic.smax", "atomic.umin")


@dialect.syntax("rocdl.raw.buffer.load")
def read_buffer_load(p: OpParser) -> None:
    uses, type = p.operands(), p.colon_type()
    p.add_operands(uses, _ADDRESS)
    p.add_results(type)


@dialect.syntax(*(f"rocdl.raw.buffer.{name}" for name in _WRITES))
def read_buffer_write(p: OpParser) -> None:
    uses, type = p.operands(), p.colon_type()
    p.add_operands(uses, (type, *_ADDRESS))


@dialect.attribute_rule("rocdl.target")
def target_is_complete(target: DialectAttr) -> str | None:
    if target.get("abi") == "":  # Whatever its message says, MLIR accepts any other version.
        return "Invalid ABI version, it must be `400`, `500` or '600'."
    return target_fault(target)


@dialect.discardable_rule("rocdl.kernel")
def kernel_is_a_function(op: Op, value: Attribute) -> Iterator[Problem]:
    return check_kernel_marker(op, "rocdl.kernel", '"rocdl.kernel"')
