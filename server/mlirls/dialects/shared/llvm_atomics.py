"""What LLVM asks of an atomic load or store."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.llvm_types import is_compatible_float, is_llvm
from mlirls.ir.problems import Problem
from mlirls.ir.types import FloatType, IntegerType, Type
from mlirls.verify.view import Op


def can_be_atomic(type: Type) -> bool:
    if isinstance(type, IntegerType) or (isinstance(type, FloatType) and is_compatible_float(type)):
        return type.width >= 8 and type.width.bit_count() == 1
    return is_llvm(type, "ptr", "ppc_fp128")


def check_ordering(op: Op, is_load: bool, is_aligned: bool) -> Iterator[Problem]:
    ordering = op.enum("ordering") or "not_atomic"
    if ordering == "not_atomic":
        if op.has("syncscope"):
            yield op.error("expected syncscope to be null for non-atomic access", "syncscope")
    elif ordering in ("acq_rel", "release" if is_load else "acquire"):
        fix = case_fix(op, "ordering", "acquire" if is_load else "release")
        yield op.error(f"unsupported ordering '{ordering}'", "ordering", fix=fix)
    elif not is_aligned:
        yield op.error("expected alignment for atomic access", "ordering")
