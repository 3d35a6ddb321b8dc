"""The attributes by which a GPU's dialect marks an LLVM function."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.ir.problems import Problem
from mlirls.verify.view import Op


def check_kernel_marker(op: Op, name: str, shown: str) -> Iterator[Problem]:
    if op.is_known and op.name != "llvm.func":
        yield op.error(f"'{shown}' attribute attached to unexpected op: it marks an 'llvm.func'", name, plain=True)
