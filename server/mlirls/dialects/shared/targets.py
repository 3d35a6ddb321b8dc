"""What the attributes that name a GPU target have in common."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.ir.attributes import ArrayAttr, DialectAttr, StringAttr
from mlirls.ir.problems import Problem
from mlirls.verify.view import Op


def target_fault(target: DialectAttr) -> str | None:
    if not 0 <= target.get("O", 2) <= 3:
        return "The optimization level must be a number between 0 and 3."
    for name in ("triple", "chip"):
        if target.get(name) == "":
            return f"The target {name} cannot be empty."
    files = target.get("link")
    if isinstance(files, ArrayAttr) and not all(isinstance(file, StringAttr) for file in files.items):
        return "All the elements in the `link` array must be strings."
    return None


def check_kernel_marker(op: Op, name: str, shown: str) -> Iterator[Problem]:
    if op.is_known and op.name != "llvm.func":
        yield op.error(f"'{shown}' attribute attached to unexpected op: it marks an 'llvm.func'", name, plain=True)
