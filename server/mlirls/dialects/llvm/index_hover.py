"""What each index into an aggregate selects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.llvm import dialect
from mlirls.dialects.shared.llvm_types import fields_of, is_llvm
from mlirls.ir.attributes import DenseArrayAttr, TypeAttr
from mlirls.ir.problems import Part
from mlirls.ir.types import Type, VectorType
from mlirls.verify.hooks import Explanation
from mlirls.verify.view import Op

_DYNAMIC_INDEX = -(2**31)
_HEADING = ("index", "selects")


@dialect.explains("llvm.getelementptr")
def explain_the_indices(op: Op, part: Part) -> list[Explanation]:
    attributes = op.as_written.attributes
    stored, element = attributes.get("rawConstantIndices"), attributes.get("elem_type")
    if part != Part("attribute", "rawConstantIndices"):
        return []
    if not (isinstance(stored, DenseArrayAttr) and stored.values and isinstance(element, TypeAttr)):
        return []
    names = iter(op.operand_names[1:])
    first, *others = (next(names, "?") if each == _DYNAMIC_INDEX else int(each) for each in stored.values)
    rows = [(f"`{first}`", f"steps of one `{element.value}` from the base"), *_path(element.value, others)]
    return [Explanation("The address, index by index", table=[_HEADING, *rows])]


@dialect.explains("llvm.extractvalue", "llvm.insertvalue")
def explain_the_position(op: Op, part: Part) -> list[Explanation]:
    signature = op.as_written
    stored = signature.attributes.get("position")
    if part != Part("attribute", "position") or not (isinstance(stored, DenseArrayAttr) and signature.operand_types):
        return []
    rows = _path(signature.operand_types[0], [int(each) for each in stored.values])
    return [Explanation("The position, index by index", table=[_HEADING, *rows])]


def _path(whole: Type, indices: Sequence[int | str]) -> Iterator[tuple[str, str]]:
    """It ends at an index that selects nothing we know of."""
    for index in indices:
        if isinstance(whole, VectorType):
            kind, whole = "element", whole.element
        elif is_llvm(whole, "array"):
            kind, whole = "element", whole["elementType"]
        elif isinstance(index, int) and 0 <= index < len(fields := fields_of(whole) or ()):
            kind, whole = "field", fields[index]
        else:
            return
        yield f"`{index}`", f"{kind} {index} (`{whole}`)"
