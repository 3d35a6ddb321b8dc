"""Globals, aliases, comdats and the other ops that stand at a module's level."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.dialects.llvm.attributes import is_from_a_target
from mlirls.dialects.llvm.keywords import read_enum_keyword, read_flag
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.llvm_types import (
    array_type,
    is_compatible_outside,
    is_llvm,
    is_restricted_target_type,
    unwrap_arrays,
)
from mlirls.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DialectAttr,
    ElementsAttr,
    FloatAttr,
    IntegerAttr,
    SparseElementsAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.tree import Region
from mlirls.ir.types import I8, TOKEN, IntegerType, Type
from mlirls.ir.versions import BASE, TRUNK
from mlirls.syntax.cursor import one_of
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_DEFINING_LINKAGES = ("private", "internal", "linkonce", "weak", "linkonce_odr", "weak_odr", "external")
_GENERAL_DYNAMIC = 1
"""The mode of a bare `thread_local`."""


def read_comdat(p: OpParser) -> None:
    if p.accept("comdat"):
        p.expect("(")
        p.set("comdat", p.attribute_of_kind(SymbolRefAttr))
        p.expect(")")


def _read_thread_local(p: OpParser) -> None:
    start = p.position
    if not p.sees("thread_local") or not p.since(TRUNK):
        return read_flag(p, "thread_local", "thread_local_")
    p.expect("thread_local")
    mode, modes = _GENERAL_DYNAMIC, p.definition.attributes["tls_mode"].constraint.enum
    if modes and p.accept("("):
        if not p.peek() or p.peek() not in modes.cases:
            p.fail(f"invalid value for thread_local: expected {one_of([*filter(None, modes.cases)])}")
        mode = p.enum(modes).number
        p.expect(")")
    return p.set("tls_mode", IntegerAttr(mode), start)


def _read_qualifiers(p: OpParser) -> None:
    read_enum_keyword(p, "linkage", "external")
    read_enum_keyword(p, "visibility_")
    is_address_first = p.peek().endswith("unnamed_addr") and p.until(20)
    if not is_address_first:
        _read_thread_local(p)
    read_enum_keyword(p, "unnamed_addr")
    if is_address_first:
        _read_thread_local(p)


def _read_type(p: OpParser, name: str) -> None:
    start = p.position
    p.set(name, TypeAttr(p.read_type()), start)
    if p.at(","):
        p.fail("expected zero or one type")


@dialect.syntax("llvm.mlir.global")
def read_global(p: OpParser) -> None:
    _read_qualifiers(p)
    read_flag(p, "constant")
    p.define_symbol()
    p.expect("(")
    value = None if p.at(")") else p.attribute()
    if value:
        p.set("value", value)
    p.expect(")")
    read_comdat(p)
    p.attr_dict()
    if p.accept(":"):
        _read_type(p, "global_type")
        p.add_region(p.optional_region())
    elif isinstance(value, StringAttr):
        p.set("global_type", TypeAttr(array_type(value.byte_count, I8)))
        p.add_region(Region())
    else:
        p.fail("type can only be omitted for string globals", p.start)


@dialect.syntax("llvm.mlir.alias")
def read_alias(p: OpParser) -> None:
    _read_qualifiers(p)
    p.define_symbol()
    p.attr_dict()
    p.expect(":")
    _read_type(p, "alias_type")
    p.add_region(p.region())


def _can_be_stored(type: Type) -> bool:
    return type is not TOKEN and is_compatible_outside(type) and not is_llvm(type, "void", "token", "metadata", "label")


def _may_be_zero(value: Attribute) -> bool:
    pending, seen = [value], {value}
    while pending:
        part = pending.pop()
        if isinstance(part, ArrayAttr):
            pending += set(part.items) - seen
            seen.update(part.items)
        elif isinstance(part, SparseElementsAttr):
            pending.append(part.values)
        elif isinstance(part, DenseElementsAttr):
            if any(item not in (0, (0, 0)) for item in part.values or ()):
                return False
        elif not isinstance(part, ElementsAttr) and not (isinstance(part, IntegerAttr | FloatAttr) and part.value == 0):
            return False
    return True


@dialect.rule("llvm.mlir.global")
def global_type_suits_its_value(op: Op) -> Iterator[Problem]:
    """A global has a type that can be stored and that suits its value and linkage, such as an array of as many bytes
    for a string. Its alignment is a power of two.
    """
    type, value, linkage = op.require("global_type", TypeAttr).value, op.attr("value"), op.enum("linkage")
    if not _can_be_stored(type):
        yield op.error("expects type to be a valid element type for an LLVM global", "global_type")
    sizes, element = unwrap_arrays(type)
    holds_bytes = isinstance(element, IntegerType) and element.width == 8
    if isinstance(value, StringAttr) and not (holds_bytes and sizes == (value.byte_count,)):
        fitting = array_type(value.byte_count, I8)
        yield op.error(
            f"requires an i8 array type of the length equal to that of the string attribute: '{fitting}'",
            "global_type",
            fix=Fix.replace(Part("attribute", "global_type"), str(fitting)),
        )
    if is_restricted_target_type(type):
        yield op.error("this target extension type cannot be used in a global", "global_type")
    if value and is_llvm(type, "target"):
        yield op.error("global with target extension type can only be initialized with zero-initializer", "value")
    if linkage == "common" and value and not _may_be_zero(value):
        yield op.error("expected zero value for 'common' linkage", "value")
    if linkage == "appending" and not sizes:
        yield op.error("expected array type for 'appending' linkage", "global_type")
    alignment = op.optional_integer("alignment")
    if alignment is not None and (alignment % (1 << 64)).bit_count() != 1:
        yield op.error("alignment attribute is not a power of 2", "alignment", plain=True)


@dialect.rule("llvm.mlir.global")
def metadata_suits_the_global(op: Op) -> Iterator[Problem]:
    """`associated` names another symbol, and `absolute_symbol` lists pairs of integers of one type."""
    at = "absolute_symbol"
    if not (op.has(at) or op.has("associated")) or not op.since(TRUNK):
        return
    if (associated := op.get("associated", SymbolRefAttr)) and associated.leaf == op.symbol_name:
        yield op.error("associated cannot refer to the global itself", "associated")
    bounds = op.array(at)
    if op.has(at) and (not bounds or len(bounds) % 2):
        yield op.error(f"{at} must contain one or more integer range pairs", at)
    types = [bound.type for bound in bounds if isinstance(bound, IntegerAttr)]
    if len(types) != len(bounds):
        yield op.error(f"{at} operands must be integers", at)
    if len(set(types)) > 1:
        yield op.error(f"{at} range pair types must match", at)


@dialect.rule("llvm.mlir.global", "llvm.linker_options", "llvm.module_flags")
def stands_in_a_module(op: Op) -> Iterator[Problem]:
    """Globals, linker options and module flags stand directly in a module."""
    if not (op.parent.has_trait("SymbolTable") and op.parent.has_trait("IsIsolatedFromAbove")):
        yield op.error("must appear at the module level")


@dialect.rule("llvm.mlir.global")
def comdat_names_a_selector(op: Op) -> Iterator[Problem]:
    """`comdat` names an `llvm.comdat_selector`."""
    if reference := op.get("comdat", SymbolRefAttr):
        selector = op.lookup(reference)
        if selector is None:
            yield op.undefined_symbol("comdat", reference, "expected comdat symbol", plain=True)
        elif not selector.is_a("llvm.comdat_selector"):
            yield op.error("expected comdat symbol", "comdat", plain=True)


def initializer_return(op: Op) -> Op | None:
    """The `llvm.return` that ends the region of a global or an alias."""
    entry = op.regions[0].entry
    last = entry.last if entry else None
    return last if last and last.is_a("llvm.return") else None


def _check_effects(op: Op, message: str) -> Iterator[Problem]:
    for block in op.regions[0].blocks[:1]:
        for inner in block.ops:
            if inner.is_known and _has_side_effects(inner):
                yield inner.error(message, plain=True)


def _has_side_effects(op: Op) -> bool:
    """An op that does not describe its effects counts as having some."""
    if op.name == "llvm.inline_asm":
        return op.has("has_side_effects")
    return not op.has_trait("MemoryEffectOpInterface") or op.name in ("llvm.alloca", "llvm.load", "llvm.store")


@dialect.rule("llvm.mlir.global")
def initializer_gives_the_global(op: Op) -> Iterator[Problem]:
    """A global's region returns a value of the global's type, has no side effects, and does not stand beside an initial
    value.
    """
    if (last := initializer_return(op)) is None:
        return
    type, note = op.require("global_type", TypeAttr).value, ("it returns here", last)
    if not last.operand_types:
        yield op.error("initializer region cannot return void", note=note)
    elif differ(last.operand_types[0], type):
        message = f"initializer region type '{last.operand_types[0]}' does not match global type '{type}'"
        returned = last.operand_types[0]
        fix = None if returned.is_foreign else Fix.replace(op.part("global_type"), str(returned))
        yield op.error(message, "global_type", fix=fix, code=Code.TYPE_MISMATCH, note=note)
    yield from _check_effects(op, "ops with side effects not allowed in global initializers")
    if op.has("value"):
        yield op.error("cannot have both initializer value and region", "value")


@dialect.rule("llvm.mlir.alias")
def alias_gives_a_pointer(op: Op) -> Iterator[Problem]:
    """An alias has a type that can be stored and a linkage that defines it, and its region returns a pointer without
    side effects.
    """
    if not _can_be_stored(op.require("alias_type", TypeAttr).value):
        yield op.error("expects type to be a valid element type for an LLVM global alias", "alias_type")
    if (linkage := op.enum("linkage")) not in (*_DEFINING_LINKAGES, "available_externally"):
        options = f"{', '.join(_DEFINING_LINKAGES)} or available_externally"
        message = f"'{linkage}' linkage not supported in aliases, available options: {options}"
        yield op.error(message, "linkage", fix=case_fix(op, "linkage", "external"))
    if last := initializer_return(op):
        if not any(is_llvm(type, "ptr") or type.is_foreign for type in last.operand_types):
            yield op.error("initializer region must always return a pointer", note=("it returns here", last))
        yield from _check_effects(op, "ops with side effects are not allowed in alias initializers")


@dialect.rule("llvm.mlir.ifunc")
def ifunc_linkage_defines_it(op: Op) -> Iterator[Problem]:
    """An ifunc's linkage is `private`, `internal`, `external`, or one of the `linkonce` and `weak` kinds."""
    if (linkage := op.enum("linkage")) not in _DEFINING_LINKAGES:
        options = f"{', '.join(_DEFINING_LINKAGES[:-1])}, or external linkage"
        message = f"'{linkage}' linkage not supported in ifuncs, available options: {options}"
        yield op.error(message, "linkage", fix=case_fix(op, "linkage", "external"))


@dialect.rule("llvm.comdat")
def comdat_holds_only_selectors(op: Op) -> Iterator[Problem]:
    """An `llvm.comdat` holds nothing but `llvm.comdat_selector` ops."""
    for block in op.regions[0].blocks:
        for inner in block.ops:
            if not inner.is_a("llvm.comdat_selector"):
                yield inner.error("only comdat selector symbols can appear in a comdat region", plain=True)


dialect.carries_over("llvm.mlir.global_ctors", "llvm.mlir.global_dtors", until=20)


@dialect.rule("llvm.mlir.global_ctors", "llvm.mlir.global_dtors")
def structors_are_defined_functions(op: Op) -> Iterator[Problem]:
    """Each constructor or destructor is a function with a body, and has a priority and its data, which is a symbol or
    `#llvm.zero`.
    """
    name = op.name.removeprefix("llvm.mlir.global_")
    if "data" not in op.definition.attributes:
        if len(op.array(name)) != len(op.array("priorities")):
            yield op.error(f"mismatch between the number of {name} and the number of priorities", name, plain=True)
    elif len({len(op.array(each)) for each in (name, "priorities", "data")}) != 1:
        yield op.error(f"{name}, priorities, and data must have the same number of elements", name, plain=True)
    for item in op.array("data"):
        is_symbol = isinstance(item, SymbolRefAttr) and item.is_flat
        if not is_symbol and not (isinstance(item, DialectAttr) and item.name == "llvm.zero"):
            yield op.error("data element must be symbol or #llvm.zero", "data", plain=True)
    for reference in (item for item in op.array(name) if isinstance(item, SymbolRefAttr)):
        function, message = op.lookup(reference), f"'{reference.leaf}' does not reference a valid LLVM function"
        if function is None:
            yield op.undefined_symbol(name, reference, message)
        elif not function.is_a("llvm.func"):
            yield op.error(message, name)
        elif function.regions[0].entry is None:
            yield op.error(f"'{reference.leaf}' does not have a definition", name)


@dialect.rule("llvm.module_flags")
def holds_only_module_flags(op: Op) -> Iterator[Problem]:
    """Each item is a module flag. On trunk, only flags that `require` may share a key."""
    keys: set[Attribute] = set()
    for flag in op.array("flags"):
        if not (isinstance(flag, DialectAttr) and flag.name == "llvm.mlir.module_flag"):
            if not is_from_a_target(flag) or op.until(BASE):
                yield op.error("expected a module flag attribute", "flags")
        elif str(flag["behavior"]) != "require":
            if (key := flag["key"]) in keys and op.since(TRUNK):
                yield op.error(f"expected module flag key '{key.value}' to be unique for non-require flags", "flags")
            keys.add(key)
