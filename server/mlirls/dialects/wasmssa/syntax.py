"""The hand-written syntax of `wasmssa`, and the types that its formats leave out."""

from __future__ import annotations

from mlirls.dialects.shared.functions import read_body, read_signature, set_parameter_attributes
from mlirls.dialects.wasmssa import dialect
from mlirls.ir.attributes import UNIT, StringAttr, TypeAttr
from mlirls.ir.problems import Undecided
from mlirls.ir.tree import Region, Signature
from mlirls.ir.types import DialectType, FunctionType, Type
from mlirls.syntax.op_parser import OpParser


def local_of(element: Type) -> DialectType:
    return DialectType("wasmssa.local", (("elementType", element),), f"!wasmssa<local ref to {element}>")


def referenced(type: Type) -> Type | None:
    """What a reference to a local variable holds."""
    return type["elementType"] if isinstance(type, DialectType) and type.name == "wasmssa.local" else None


def _optional_word(p: OpParser) -> str | None:
    return p.optional_string() or p.optional_keyword()


def _read_name(p: OpParser) -> None:
    start = p.position
    if (word := _optional_word(p)) is not None:
        if word != "exported":
            p.fail(f"expecting either `exported` or symbol name. got {word}", start)
        p.set("exported", UNIT, start)
    p.define_symbol()


def _read_mutability(p: OpParser) -> None:
    """MLIR passes over any other word here."""
    start = p.position
    if _optional_word(p) == "mutable":
        p.set("isMutable", UNIT, start)


def _read_type_attribute(p: OpParser) -> None:
    start = p.position
    p.set("type", TypeAttr(p.read_type()), start)


@dialect.syntax("wasmssa.func")
def function(p: OpParser) -> None:
    _read_name(p)
    signature = read_signature(p)
    inputs = []
    for type in signature.inputs:
        if referenced(type) is None and not type.is_foreign:
            p.fail(f"invalid type for wasm.func argument. Expecting !wasm<local T>, got '{type}'", signature.start)
        inputs.append(referenced(type) or type)
    p.set("functionType", TypeAttr(FunctionType(tuple(inputs), tuple(signature.results))), signature.start)
    set_parameter_attributes(p, signature)
    p.attr_dict(keyword=True)
    read_body(p, signature.arguments)


@dialect.syntax("wasmssa.global")
def global_(p: OpParser) -> None:
    _read_name(p)
    _read_type_attribute(p)
    _read_mutability(p)
    p.expect(":")
    p.add_region(p.region())


@dialect.syntax("wasmssa.import_global")
def import_global(p: OpParser) -> None:
    for name, following in (("importName", "from"), ("moduleName", "as")):
        start = p.position
        p.set(name, StringAttr(p.string()), start)
        if not p.accept(f'"{following}"'):
            p.expect(following)
    p.define_symbol()
    _read_mutability(p)
    p.expect(":")
    _read_type_attribute(p)


@dialect.directive("ElseRegion")
def else_region(p: OpParser) -> Region:
    return p.region() if _optional_word(p) == "else" else Region()


@dialect.infers("wasmssa.local")
def declared_reference(op: Signature) -> list[Type]:
    if not isinstance(held := op.attributes.get("type"), TypeAttr):
        raise Undecided
    return [local_of(held.value)]


@dialect.infers("wasmssa.local_get", "wasmssa.local_tee")
def referenced_value(op: Signature) -> list[Type]:
    if (held := referenced(op.operand_types[0])) is None:
        raise Undecided
    return [held]
