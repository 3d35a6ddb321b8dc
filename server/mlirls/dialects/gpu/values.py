"""The types and attributes that the gpu dialect writes by hand."""

from __future__ import annotations

import re
from collections.abc import Callable

from mlirls.dialects.gpu import dialect
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, DictionaryAttr, IntegerAttr, StringAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import EnumDef
from mlirls.ir.problems import Code
from mlirls.ir.types import F16, F32, F64, I32, DialectType, IntegerType, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.reader import Reader, enum_value

TOKEN = DialectType("gpu.async.token", (), "!gpu.async.token")
_HANDLES = ("gpu.sparse.dntensor_handle", "gpu.sparse.spmat_handle", "gpu.sparse.spgemmop_handle")
_MATRIX_ELEMENTS = (IntegerType(8, "s"), IntegerType(8, "u"), I32, F16, F32, F64)
_TARGETS = ("nvvm.target", "rocdl.target", "spirv.target_env", "xevm.target")
_size = re.compile(r"(\d{1,18}|\?)\s*x").match


def _without_parameters(name: str) -> Callable[[Reader], Type]:
    return lambda _: DialectType(name, (), f"!{name}")


for _name in (TOKEN.name, *_HANDLES):
    dialect.type_syntax(_name)(_without_parameters(_name))


@dialect.type_syntax("gpu.mma_matrix")
def read_matrix(p: Reader) -> Type:
    """`<16x16xf16, "AOp">`."""
    start = p.position
    p.expect("<")
    shape = []
    while size := p.match(_size):
        if size[1] == "?":
            p.fail("expected static shape", size.start())
        shape.append(int(size[1]))
    element = p.read_type()
    p.expect(",")
    operand = p.keyword_or_string()
    p.expect(">")
    if operand not in ("AOp", "BOp", "COp"):
        p.fail("operand expected to be one of AOp, BOp or COp", start, Code.INVALID_TYPE)
    if len(shape) != 2:
        p.fail("MMAMatrixType must have exactly two dimensions", start, Code.INVALID_TYPE)
    if element not in _MATRIX_ELEMENTS:
        p.fail("MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64", start, Code.INVALID_TYPE)
    params = (("shape", tuple(shape)), ("elementType", element), ("operand", operand))
    return DialectType("gpu.mma_matrix", params, f'!gpu.mma_matrix<{shape[0]}x{shape[1]}x{element}, "{operand}">')


def gpu_enum(p: Reader, name: str) -> EnumDef:
    found = p.catalog.enum("gpu", name)
    if found is None:
        raise Unreadable
    return found


@dialect.directive("Object")
def read_object(p: Reader) -> tuple[EnumValue, StringAttr]:
    """`format = "data"`, or the data alone for a fat binary."""
    formats = gpu_enum(p, "CompilationTarget")
    format = enum_value(formats, formats.cases["fatbin"])
    if p.peek()[:1].isalpha():
        format = p.enum(formats)
        p.expect("=")
    return format, p.attribute_of_kind(StringAttr)


def _is_target(attribute: Attribute) -> bool:
    return isinstance(attribute, DialectAttr) and attribute.name in _TARGETS


@dialect.attribute_rule("gpu.object")
def object_has_a_target(attribute: DialectAttr) -> str | None:
    """An object's target is a GPU target attribute, such as `#nvvm.target`."""
    if not _is_target(attribute["target"]):
        return "the target attribute must implement or promise the `gpu::TargetAttrInterface`"
    return None


@dialect.attribute_rule("gpu.select_object")
def selection_is_an_index_or_a_target(attribute: DialectAttr) -> str | None:
    """An object is selected by an index that is not negative, or by a GPU target attribute."""
    target = attribute.get("target")
    if isinstance(target, IntegerAttr):
        return "the object index must be positive" if target.value < 0 else None
    return None if target is None or _is_target(target) else "the target attribute must be a GPU Target attribute"


@dialect.attribute_rule("gpu.kernel_metadata")
def kernel_has_a_name(attribute: DialectAttr) -> str | None:
    """The kernel's name is not empty, and each of its arguments has a dictionary of attributes."""
    if not attribute["name"].value:
        return "the kernel name can't be empty"
    if not all(isinstance(item, DictionaryAttr) for item in attribute.get("arg_attrs", ArrayAttr(())).items):
        return "all attributes in the array must be a dictionary attribute"
    return None


@dialect.attribute_rule("gpu.kernel_table")
def kernels_have_distinct_names(attribute: DialectAttr) -> str | None:
    """No two kernels of a table have the same name."""
    names = [kernel["name"] for kernel in attribute.get("kernel_table", ())]
    return "expected all kernels to be uniquely named" if len(set(names)) != len(names) else None
