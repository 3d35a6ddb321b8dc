"""`llvm.func`, its parameters' attributes, `llvm.return` and landing pads."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.llvm import dialect
from mlirls.dialects.llvm.globals import comdat_names_a_selector, read_comdat
from mlirls.dialects.llvm.keywords import read_enum_keyword, read_flag
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.functions import differ, read_signature, set_signature, signature_of
from mlirls.dialects.shared.llvm_types import VOID, function_type, is_compatible, is_llvm
from mlirls.ir.attributes import Attribute, DialectAttr, IntegerAttr, TypeAttr, UnitAttr
from mlirls.ir.problems import Code, Problem
from mlirls.ir.types import I32, IntegerType, Type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.errors import ParseError
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_KIND_WORDS = {UnitAttr: "a unit", TypeAttr: "a type", IntegerAttr: "an integer"}
_PARAMETER_ATTRIBUTES: dict[str, tuple[type[Attribute], str | None]] = {
    f"llvm.{name}": (kind, carrier)
    for kind, carrier, names in (
        (UnitAttr, "pointer", "noalias readonly readnone writeonly nest nocapture nofree nofreeobj nonnull"),
        (TypeAttr, "pointer", "sret byval byref elementtype inalloca preallocated"),
        (IntegerAttr, "pointer", "align dereferenceable dereferenceable_or_null"),
        (UnitAttr, "integer", "signext zeroext"),
        (UnitAttr, None, "noundef inreg returned"),
        (IntegerAttr, None, "alignstack"),
    )
    for name in names.split()
}
"""The kind of each attribute's value, and of the parameter that may carry it."""
_ARGUMENTS_ONLY = {
    *("allocalign", "allocptr", "alignstack", "byref", "byval", "inalloca", "nest", "nocapture", "nofree"),
    *("preallocated", "readnone", "readonly", "returned", "sret", "writeonly"),
}


dialect.carries_over("llvm.func", since=TRUNK)


@dialect.syntax("llvm.func")
def read_function(p: OpParser) -> None:
    read_enum_keyword(p, "linkage", "external")
    read_enum_keyword(p, "visibility_")
    read_enum_keyword(p, "unnamed_addr")
    read_enum_keyword(p, "CConv", "ccc")
    p.define_symbol()
    signature = read_signature(p, allow_variadic=True)
    if len(signature.results) > 1:
        p.fail("failed to construct function type: expected zero or one function result", signature.start)
    for role, types in (("arguments", signature.inputs), ("results", signature.results)):
        for type in types:
            if not is_compatible(type):
                message = f"failed to construct function type: expected LLVM type for function {role}, got '{type}'"
                written = (mark for mark in p.marks if mark[0] == "type" and mark[3] is type)
                _, start, end, _ = next(written)
                raise ParseError(message, start, end, Code.INVALID_TYPE)
    result = signature.results[0] if signature.results else VOID
    set_signature(p, signature, function_type(result, signature.inputs, signature.is_variadic))
    _read_vscale_range(p)
    read_comdat(p)
    p.attr_dict(keyword=True)
    p.add_region(p.optional_region(signature.arguments))


def _read_vscale_range(p: OpParser) -> None:
    start = p.position
    if not p.accept("vscale_range"):
        return
    p.expect("(")
    least = IntegerAttr(p.integer(), I32)
    p.expect(",")
    most = IntegerAttr(p.integer(), I32)
    p.expect(")")
    text = f"#llvm.vscale_range<minRange = {least}, maxRange = {most}>"
    p.set("vscale_range", DialectAttr("llvm.vscale_range", (("minRange", least), ("maxRange", most)), text=text), start)


@dialect.parameter_rule("llvm")
def attribute_suits_its_parameter(
    op: Op, name: str, value: Attribute, type: Type, is_result: bool
) -> Iterator[Problem]:
    """An attribute of an argument or a result has the right kind of value and a type that can carry it, such as a
    pointer for `llvm.nonnull`. Some are only for arguments.
    """
    at = "res_attrs" if is_result else "arg_attrs"
    if is_result and type is VOID:
        yield op.error("cannot attach result attributes to functions with a void return", at, plain=True)
    if is_result and name.removeprefix("llvm.") in _ARGUMENTS_ONLY:
        yield op.error(f'"{name}" is not a valid result attribute', at, plain=True)
    if name not in _PARAMETER_ATTRIBUTES or value.is_foreign or (name == "llvm.nofreeobj" and not op.since(TRUNK)):
        return
    kind, carrier = _PARAMETER_ATTRIBUTES[name]
    if not isinstance(value, kind):
        yield op.error(f'"{name}" should be {_KIND_WORDS[kind]} attribute', at, plain=True)
    fits = is_llvm(type, "ptr") if carrier == "pointer" else isinstance(type, IntegerType)
    if carrier and not fits and not type.is_foreign and is_compatible(type):
        yield op.error(f"\"{name}\" attribute attached to non-{carrier} LLVM type '{type}'", at, plain=True)


@dialect.rule("llvm.func")
def linkage_and_inlining_suit_the_function(op: Op) -> Iterator[Problem]:
    """A function is not `common`, and one without a body is `external` or `extern_weak`. One with a body takes LLVM's
    types, and `no_inline` goes with `optimize_none` but not with `always_inline`.
    """
    linkage = op.enum("linkage") or "external"
    external = case_fix(op, "linkage", "external")
    if linkage == "common":
        yield op.error("functions cannot have 'common' linkage", "linkage", fix=external)
    if op.regions[0].entry is None:
        if linkage not in ("external", "extern_weak"):
            yield op.error("external functions must have 'external' or 'extern_weak' linkage", "linkage", fix=external)
        if op.has("function_entry_count") and op.since(TRUNK):
            yield op.error('external functions cannot have "function_entry_count" attribute', "function_entry_count")
        return
    if op.has("no_inline") and op.has("always_inline"):
        yield op.error("no_inline and always_inline attributes are incompatible", "always_inline", plain=True)
    if op.has("optimize_none") and not op.has("no_inline"):
        yield op.error("with optimize_none must also be no_inline", "optimize_none")
    for at, type in enumerate(signature_of(op).inputs):
        if not is_compatible(type):
            yield op.error(f"entry block argument #{at} is not of LLVM type", "function_type")


dialect.rule("llvm.func")(comdat_names_a_selector)


@dialect.rule("llvm.func")
def exceptions_have_one_type(op: Op) -> Iterator[Problem]:
    """All landing pads and resumes of a function have the same type of exception."""
    if not op.has("personality"):  # It can have no landing pad, and its body need not be walked on each edit.
        return
    first: Type | None = None
    for inner in op.walk():
        if inner.name in ("llvm.landingpad", "llvm.resume"):
            is_resume = inner.name == "llvm.resume"
            role, type = ("input", inner.operand_types[0]) if is_resume else ("result", inner.result_type)
            if differ(first := first or type, type):
                message = f"'{inner.name}' should have a consistent {role} type inside a function"
                yield op.error(message, plain=True, note=(f"this one is '{type}', not '{first}'", inner))


@dialect.rule("llvm.return")
def returns_what_the_function_promises(op: Op) -> Iterator[Problem]:
    """A return has a value of the function's result type, or none if the function has no result."""
    function = op.enclosing("llvm.func")
    if function is None:
        return
    promised, note = signature_of(function).results, ("when returning from function", function)
    if not promised and op.operand_types:
        yield op.error("expected no operands", "arg", note=note)
    elif promised and not op.operand_types:
        yield op.error(f"expected 1 operand, of type '{promised[0]}'", note=note)
    elif promised and differ(promised[0], op.operand_types[0]):
        message = f"mismatching result types: expected '{promised[0]}', got '{op.operand_types[0]}'"
        yield op.error(message, "arg", code=Code.TYPE_MISMATCH, note=note)


@dialect.syntax("llvm.landingpad")
def read_landing_pad(p: OpParser) -> None:
    read_flag(p, "cleanup")
    while p.accept("("):
        p.keyword(("catch", "filter"))
        p.add_operand(p.operand(), p.colon_type())
        p.expect(")")
    p.attr_dict()
    p.add_results(p.colon_type())


@dialect.rule("llvm.landingpad")
def landing_pad_has_constant_clauses(op: Op) -> Iterator[Problem]:
    """A landing pad is in a function with a `personality`, and has `cleanup` or a clause. What it catches is a null
    pointer or a global's address.
    """
    function = op.enclosing("llvm.func")
    if function and not function.has("personality"):
        yield op.error("llvm.landingpad needs to be in a function with a personality", plain=True)
    if not op.has("cleanup") and not op.operand_types:
        yield op.error("landingpad instruction expects at least one clause or cleanup attribute", plain=True)
    for at, clause in enumerate(op.operands):
        if is_llvm(clause.type, "array"):  # A filter.
            continue
        owner = clause.owner
        if owner and owner.is_a("llvm.bitcast"):
            source = owner.operands[0].owner
            if not (source and source.is_a("llvm.mlir.addressof")):
                note = ("global addresses expected as operand to bitcast used in clauses for landingpad", owner)
                yield op.error("constant clauses expected", clause, plain=True, note=note)
        elif not (owner and owner.is_a("llvm.mlir.zero", "llvm.mlir.addressof")):
            yield op.error(f"clause #{at} is not a known constant - null, addressof, bitcast", clause, plain=True)
