"""What a data layout may say about each kind of key, and which attributes an op may carry."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from mlirls.dialects.dlti import dialect
from mlirls.dialects.dlti.entries import Key, entries_of, is_attribute, make_entry
from mlirls.dialects.shared.llvm_types import fields_of, is_llvm
from mlirls.ir.attributes import Attribute, DenseElementsAttr, IntegerAttr, StringAttr
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import I64, DialectType, FloatType, IndexType, IntegerType, Type, is_dialect_type
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import Breach
from mlirls.verify.view import Op

_LAYOUT = "dlti.dl_spec"
_ATTRIBUTES = (_LAYOUT, "dlti.map", "dlti.target_system_spec")
_ENDIANNESS = "dlti.endianness"
_KEYS_SINCE_21 = (
    "dlti.default_memory_space",
    "dlti.mangling_mode",
    "dlti.function_pointer_alignment",
    "dlti.legal_int_widths",
)
_NAMED_KEYS = (
    _ENDIANNESS,
    "dlti.stack_alignment",
    *(f"dlti.{kind}_memory_space" for kind in ("alloca", "program", "global")),
    *_KEYS_SINCE_21,
)
_UNDER_ALIGNED = "preferred alignment is expected to be at least as large as ABI alignment"


def _numbers(value: Attribute, counts: tuple[int, ...]) -> tuple[object, ...] | None:
    """The items of a dense integer constant that has one of these lengths."""
    if not isinstance(value, DenseElementsAttr) or not isinstance(value.type.element, IntegerType | IndexType):
        return None
    count = value.type.element_count
    if count is None or count not in counts or not value.values:
        return None
    return value.values * count if value.is_splat else value.values


def _is_i64(value: Attribute) -> bool:
    return isinstance(value, DenseElementsAttr) and value.type.element is I64


def _under_aligned(abi: object, preferred: object) -> bool:
    return isinstance(abi, int) and isinstance(preferred, int) and preferred % (1 << 64) < abi % (1 << 64)


def _number_fault(type: Type, value: Attribute) -> str | None:
    entry = f"data layout entry {make_entry(type, value)}"
    if not _is_i64(value):
        return f"expected a dense i64 elements attribute in the {entry}"
    if (alignments := _numbers(value, (1, 2))) is None:
        return f"expected 1 or 2 elements in the {entry}"
    if _under_aligned(alignments[0], alignments[-1]):
        return f"preferred alignment is expected to be greater than or equal to the abi alignment in {entry}"
    return None


def _pointer_fault(type: Type, value: Attribute) -> str | None:
    if (sizes := _numbers(value, (3, 4))) is None:
        return f"expected layout attribute for '{type}' to be a dense integer elements attribute with 3 or 4 elements"
    if not _is_i64(value):
        return f"expected i64 parameters for '{type}'"
    return _UNDER_ALIGNED if _under_aligned(sizes[1], sizes[2]) else None


def _struct_fault(type: Type, value: Attribute) -> str | None:
    if (alignments := _numbers(value, (1, 2))) is None:
        return f"expected layout attribute for '{type}' to be a dense integer elements attribute of 1 or 2 elements"
    if not _is_i64(value):
        return f"expected i64 entries for '{type}'"
    if fields_of(type) or (is_llvm(type, "struct") and type["name"]):
        return f"unexpected layout attribute for struct '{type}'"
    return _UNDER_ALIGNED if _under_aligned(alignments[0], alignments[-1]) else None


def _name_fault(name: str, value: Attribute) -> str | Breach | None:
    if name.startswith("builtin."):
        return "the 'builtin' dialect does not support identifier data layout entries"
    if name.startswith("dlti.") and name not in _NAMED_KEYS:
        return Breach(f"unknown data layout entry name: {name}", nearest(name, _NAMED_KEYS))
    if name == _ENDIANNESS and not (isinstance(value, StringAttr) and value.value in ("big", "little")):
        return f"'{name}' data layout entry is expected to be either 'big' or 'little'"
    return None


def _entry_fault(op: Op, key: Key, value: Attribute) -> str | Breach | None:
    if isinstance(key, StringAttr):
        if key.value in _KEYS_SINCE_21 and op.until(20):
            return f"unknown data layout entry name: {key.value}"
        return _name_fault(key.value, value)
    if isinstance(key, IndexType):
        fits = isinstance(value, IntegerAttr)
        return None if fits else "expected integer attribute in the data layout entry for 'index'"
    if isinstance(key, IntegerType | FloatType) or is_llvm(key, "ppc_fp128"):
        return _number_fault(key, value)
    if is_llvm(key, "ptr"):
        return _pointer_fault(key, value)
    if is_llvm(key, "struct"):
        return _struct_fault(key, value)
    if is_dialect_type(key, "ptr.ptr") and not is_attribute(value, "ptr.spec"):
        return f"expected layout attribute for '{key}' to be a #ptr.spec attribute"
    if is_llvm(key, "void", "token", "label", "metadata", "func", "target", "x86_amx"):
        return "data layout specified for a type that does not support it"
    return None if isinstance(key, DialectType) else "unexpected data layout for a built-in type"


def _has_layout(op: Op) -> bool:
    return op.name in ("builtin.module", "gpu.module") and _LAYOUT in op.attributes


def _check_layout(op: Op, spec: Attribute) -> Iterator[Problem]:
    entries = entries_of(spec)
    for key, value in entries.items():
        if not (key.is_foreign or value.is_foreign) and (fault := _entry_fault(op, key, value)):
            breach = fault if isinstance(fault, Breach) else Breach(fault)
            fix = (
                Fix.reword(op.part(_LAYOUT), key.value, breach.meant)
                if breach.meant and isinstance(key, StringAttr)
                else None
            )
            yield op.error(breach.message, _LAYOUT, fix=fix, plain=True, meant=breach.meant)
    for outer in filter(_has_layout, op.ancestors()):
        outer_spec = outer.attributes[_LAYOUT]
        for key, value in entries_of(outer_spec).items() if is_attribute(outer_spec, _LAYOUT) else ():
            if isinstance(key, StringAttr) and key.value in _NAMED_KEYS and entries.get(key, value) is not value:
                message = f"data layout does not combine with layouts of enclosing ops: they differ on {key}"
                yield op.error(message, _LAYOUT, plain=True, note=("enclosing op with data layout", outer))


def attribute_is_well_formed(name: str, op: Op, value: Attribute) -> Iterator[Problem]:
    """A `dlti.` attribute holds a value of the same name. In a data layout, each entry suits its key and agrees with
    the layouts around it.
    """
    if is_attribute(value, name):
        if name == _LAYOUT and _has_layout(op):
            yield from _check_layout(op, value)
    elif not value.is_foreign:
        yield op.error(f"'{name}' is expected to be a #{name} attribute", name, plain=True)


@dialect.discardable_rule("dlti.*")
def attribute_is_known(op: Op, value: Attribute) -> Iterator[Problem]:
    """An op's `dlti.` attributes are `dlti.dl_spec`, `dlti.map` and `dlti.target_system_spec`."""
    for name in op.attributes:
        if name.startswith("dlti.") and name not in _ATTRIBUTES and op.attributes[name] is value:
            message = f"attribute '{name}' not supported by dialect"
            at, meant = Part("attribute_name", name), nearest(name, _ATTRIBUTES)
            fix = Fix.reword(at, name, meant) if meant and not op.has(meant) else None
            yield op.error(message, at, fix=fix, plain=True, meant=meant)


for _name in _ATTRIBUTES:
    dialect.discardable_rule(_name)(partial(attribute_is_well_formed, _name))
