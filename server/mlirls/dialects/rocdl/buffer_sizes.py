"""The size of a buffer, whose type the text leaves out. It was an `i32` until MLIR 21, and is an `i64` in 22."""

from __future__ import annotations

from functools import lru_cache

from mlirls.dialects.rocdl import dialect
from mlirls.ir.types import I64, UNKNOWN
from mlirls.ir.versions import BASE
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.formats import op_syntax
from mlirls.syntax.op_parser import OpParser

_declared = lru_cache(maxsize=8)(op_syntax)


@dialect.syntax("rocdl.make.buffer.rsrc", since=BASE, until=BASE)
def read_with_a_size(p: OpParser) -> None:
    """For an op whose only `i64` operand is the size. Where the text may be older, the size may have either type."""
    if (read := _declared(p.definition, p.edition)) is None:
        raise Unreadable
    read(p)
    if p.target.may_be(until=BASE - 1):
        p.operand_types[:] = [UNKNOWN if type is I64 else type for type in p.operand_types]
