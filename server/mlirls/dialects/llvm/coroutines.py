"""The coroutine intrinsic whose form does not show which of the two token types it takes."""

from __future__ import annotations

from mlirls.dialects.llvm import dialect
from mlirls.dialects.shared.llvm_types import SIMPLE_TYPES
from mlirls.ir.types import I1, UNKNOWN
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser


@dialect.syntax("llvm.intr.coro.suspend")
def read_suspend(p: OpParser) -> None:
    """Wherever trunk's `token` is read, so is `!llvm.token`."""
    p.add_operand(p.operand(), UNKNOWN if p.target.may_be(TRUNK) else SIMPLE_TYPES["token"])
    p.expect(",")
    p.add_operand(p.operand(), I1)
    p.attr_dict()
    p.add_results(p.colon_type())
