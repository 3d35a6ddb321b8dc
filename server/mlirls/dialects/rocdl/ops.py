"""The raw buffer ops and the kernel marker. MLIR does not verify a `#rocdl.target` that it parses."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm.functions import check_kernel_marker
from mlirls.dialects.rocdl import dialect
from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Problem
from mlirls.ir.types import I32, VectorType
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_ADDRESS = (VectorType((4,), I32), I32, I32, I32)
"""The resource, two offsets and the flags."""
_WRITES = ("store", "atomic.fadd", "atomic.fmax", "atomic.smax", "atomic.umin")


def _read_operands(p: OpParser, count: int) -> list[Use]:
    start, uses = p.position, p.operands()
    return uses if len(uses) == count else p.fail(f"expected {count} operands", start)


@dialect.syntax("rocdl.raw.buffer.load")
def read_buffer_load(p: OpParser) -> None:
    uses, type = _read_operands(p, len(_ADDRESS)), p.colon_type()
    p.add_operands(uses, _ADDRESS)
    p.add_results(type)


@dialect.syntax(*(f"rocdl.raw.buffer.{name}" for name in _WRITES))
def read_buffer_write(p: OpParser) -> None:
    uses, type = _read_operands(p, 1 + len(_ADDRESS)), p.colon_type()
    p.add_operands(uses, (type, *_ADDRESS))


@dialect.discardable_rule("rocdl.kernel")
def kernel_is_a_function(op: Op, value: Attribute) -> Iterator[Problem]:
    return check_kernel_marker(op, "rocdl.kernel", '"rocdl.kernel"')
