"""Modules, functions, graphs, entry points and global variables."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.functions import (
    differ,
    first_difference,
    read_signature,
    read_visibility,
    set_signature,
    signature_of,
)
from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.attributes import read_attribute_named
from mlirls.dialects.spirv.enums import read_keyword_attribute, read_string_attribute
from mlirls.ir.attributes import ArrayAttr, DialectAttr, DictionaryAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlirls.ir.problems import Code, Fix, Part, Problem, Remedy, Undecided
from mlirls.ir.types import I32, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

SPEC_CONSTANTS = ("spirv.SpecConstant", "spirv.SpecConstantComposite")


def define_symbol(p: OpParser, optional: bool = False) -> None:
    if "sym_visibility" in p.definition.attributes:
        read_visibility(p)
    p.define_symbol(optional)


def read_flat_symbol(p: OpParser) -> SymbolRefAttr:
    start, reference = p.position, p.attribute_of_kind(SymbolRefAttr)
    if not reference.is_flat:
        p.fail("invalid kind of attribute specified: expected a flat symbol", start, Code.INVALID_ATTRIBUTE)
    return reference


def read_pointer_type(p: OpParser) -> Type:
    p.expect(":")
    start, type = p.position, p.read_type()
    if not types.is_a(type, types.POINTER):
        if type.is_foreign:
            raise Unreadable
        p.fail("expected spirv.ptr type", start, Code.INVALID_TYPE)
    return type


def read_variable_decorations(p: OpParser) -> None:
    """`bind(set, binding)` or `built_in("name")`, then the attributes."""
    if p.accept("bind"):
        for separator, name in (("(", "descriptor_set"), (",", "binding")):
            p.expect(separator)
            p.set(name, p.attribute(I32))
        p.expect(")")
    elif p.accept("built_in"):
        p.expect("(")
        p.set("built_in", p.attribute_of_kind(StringAttr))
        p.expect(")")
    p.attr_dict()


def resolve(
    op: Op, attribute: str, reference: SymbolRefAttr, kinds: tuple[str, ...], message: str, plain: bool = False
) -> Op | Problem:
    """The op that a reference names, or the error if it is missing or not of one of the kinds."""
    target = op.lookup(reference)
    if target is None:
        return op.undefined_symbol(attribute, reference, message, plain)
    if not target.is_a(*kinds):
        return op.error(message, attribute, plain=plain, note=(f"'{reference}' is this '{target.name}'", target))
    return target


def is_imported(op: Op) -> bool:
    linkage = op.get("linkage_attributes", DialectAttr)
    linkage_type = linkage and linkage.get("linkage_type")
    return isinstance(linkage_type, DialectAttr) and str(linkage_type.params[0][1]) == "Import"


# Modules


@dialect.syntax("spirv.module")
def read_module(p: OpParser) -> None:
    define_symbol(p, optional=True)
    read_keyword_attribute(p, "addressing_model", "AddressingModel")
    read_keyword_attribute(p, "memory_model", "MemoryModel")
    if p.accept("requires"):
        p.set("vce_triple", read_attribute_named(p, "spirv.vce"))
    p.attr_dict(keyword=True)
    p.ensure_block(p.add_region(p.region()))


def _is_of_another_dialect(op: Op) -> bool:
    """An op that we could not read may be a misspelt one of ours, and has its own error."""
    return not op.name.startswith("spirv.") and (op.is_known or op.is_generic)


@dialect.rule("spirv.module", every=True)
def module_holds_only_spirv(module: Op) -> Iterator[Problem]:
    """A `spirv.module` holds only SPIR-V's ops."""
    for block in module.regions[0].blocks:
        for op in block.ops:
            if _is_of_another_dialect(op):
                yield op.error("'spirv.module' can only contain spirv.* ops", plain=True)


@dialect.rule("spirv.EntryPoint")
def entry_point_names_a_function_and_variables(op: Op) -> Iterator[Problem]:
    """An entry point names a `spirv.func`, and its interface names `spirv.GlobalVariable` ops."""
    if op.parent.name != "spirv.module":
        return
    function = op.require("fn", SymbolRefAttr)
    message = f"function '{function.leaf}' not found in 'spirv.module'"
    if isinstance(found := resolve(op, "fn", function, ("spirv.func",), message, plain=True), Problem):
        yield found
    for variable in op.array("interface"):
        if not isinstance(variable, SymbolRefAttr) or not variable.is_flat:
            message = f"expected symbol reference for interface specification instead of '{variable}'"
            yield op.error(message, "interface", plain=True)
            continue
        message = f"expected spirv.GlobalVariable symbol reference instead of'{variable}'"
        if isinstance(found := resolve(op, "interface", variable, ("spirv.GlobalVariable",), message, True), Problem):
            yield found


@dialect.rule("spirv.module", every=True)
def entry_points_are_distinct(module: Op) -> Iterator[Problem]:
    """A function is an entry point at most once for each execution model."""
    first: dict[object, Op] = {}
    for op in (op for block in module.regions[0].blocks for op in block.ops if op.name == "spirv.EntryPoint"):
        earlier = first.setdefault((op.attr("fn"), op.attr("execution_model")), op)
        if earlier != op:
            note = ("the first is here", earlier)
            yield op.error("duplicate of a previous EntryPointOp", code=Code.REDEFINITION, plain=True, note=note)


@dialect.syntax("spirv.EntryPoint", "spirv.ARM.GraphEntryPoint")
def read_entry_point(p: OpParser) -> None:
    if p.name == "spirv.EntryPoint":
        read_string_attribute(p, "execution_model", "ExecutionModel")
    p.set("fn", read_flat_symbol(p))
    has_interface = p.accept(",")
    start = p.position
    p.set("interface", ArrayAttr(tuple(p.separated(lambda: read_flat_symbol(p)) if has_interface else ())), start)


# Functions and graphs


@dialect.syntax("spirv.func", "spirv.ARM.Graph")
def read_function(p: OpParser) -> None:
    define_symbol(p)
    signature = read_signature(p)
    set_signature(p, signature)
    if p.name == "spirv.func":
        read_string_attribute(p, "function_control", "FunctionControl")
    p.attr_dict(keyword=True)
    p.add_region(p.optional_region(signature.arguments))


def _decoration_of(function: Op, position: int) -> str | None:
    dictionary = next(iter(function.array("arg_attrs")[position:]), None)
    decoration = dictionary.get("spirv.decoration") if isinstance(dictionary, DictionaryAttr) else None
    return str(decoration.params[0][1]) if isinstance(decoration, DialectAttr) else None


def holds_physical_buffer_pointer(type: Type) -> bool:
    """Whether it is such a pointer, or an array of them."""
    return types.is_physical_buffer_pointer(types.member_type(type) if types.is_a(type, types.ARRAY) else type)


@dialect.rule("spirv.func")
def function_has_a_spirv_signature(op: Op) -> Iterator[Problem]:
    """A function has at most one result, and a parameter that leads to a physical buffer is decorated as aliased or as
    restricted.
    """
    signature = signature_of(op)
    if len(signature.results) > 1:
        yield op.error("cannot have more than one result", "function_type")
    for position, type in enumerate(signature.inputs):
        if not types.is_a(type, types.POINTER):
            continue
        pointee, decoration = types.pointee_of(type), _decoration_of(op, position)
        if types.is_a(pointee, types.POINTER):
            if types.is_physical_buffer_pointer(pointee) and decoration not in ("AliasedPointer", "RestrictPointer"):
                yield op.error(
                    "with a pointer points to a physical buffer pointer must be decorated either 'AliasedPointer' or "
                    "'RestrictPointer'",
                    "function_type",
                )
        elif holds_physical_buffer_pointer(pointee if types.is_a(pointee, types.ARRAY) else type):
            if decoration not in ("Aliased", "Restrict"):
                message = "with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'"
                yield op.error(message, "function_type")


@dialect.rule("spirv.ARM.Graph")
def graph_maps_tensors_to_tensors(op: Op) -> Iterator[Problem]:
    """A graph has at least one result, and all its arguments and results are ARM tensors."""
    signature = signature_of(op)
    if not signature.results:
        yield op.error("there should be at least one result", "function_type")
    for noun, listed in (("argument", signature.inputs), ("result", signature.results)):
        for position, type in enumerate(listed):
            if not types.is_a(type, types.TENSOR):
                yield op.error(f"type of {noun} #{position} must be a TensorArmType, but got '{type}'", "function_type")


@dialect.rule("spirv.func", "spirv.ARM.Graph")
def entry_block_fits_the_signature(op: Op) -> Iterator[Problem]:
    """The entry block has an argument for each parameter of the function or graph, of the same type."""
    if (entry := op.regions[0].entry) is None:
        return
    noun = "function" if op.name == "spirv.func" else "graph"
    found, inputs = entry.argument_types, signature_of(op).inputs
    if len(found) != len(inputs):
        yield op.error(f"entry block must have {len(inputs)} arguments to match {noun} signature", "function_type")
    elif (at := first_difference(found, inputs)) is not None:
        yield op.error(
            f"type of entry block argument #{at}('{found[at]}') must match the type of the corresponding argument "
            f"in {noun} signature('{inputs[at]}')",
            "function_type",
        )


@dialect.rule("spirv.func", every=True)
def function_suits_its_module(function: Op) -> Iterator[Problem]:
    """In a `spirv.module`, a function holds only SPIR-V's ops, and has a body unless it is imported."""
    if function.parent.name != "spirv.module":
        return
    blocks = function.regions[0].blocks
    if not blocks and not is_imported(function):
        message = "cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)"
        yield function.error(f"'spirv.module' {message}", "sym_name", plain=True)
    for op in (op for block in blocks for op in block.ops if _is_of_another_dialect(op)):
        yield op.error("functions in 'spirv.module' can only contain spirv.* ops", plain=True)


@dialect.rule("spirv.Return", "spirv.ReturnValue")
def return_fits_the_function(op: Op) -> Iterator[Problem]:
    """A return has a value of the function's result type, or none if the function has no result."""
    if (function := op.enclosing("spirv.func")) is None:
        return
    results, note = (
        signature_of(function).results,
        ("the function is declared here", function, Remedy.CHANGE_THE_DECLARED_RESULTS),
    )
    if not op.operand_types:
        if results:
            yield op.error("cannot be used in functions returning value", note=note)
    elif not results:
        yield op.error("returns 1 value but enclosing function requires 0 results", "value", note=note)
    elif differ(found := op.type("value"), results[0]):
        message = f" return value's type ('{found}') mismatch with function's result type ('{results[0]}')"
        yield op.error(message, "value", code=Code.TYPE_MISMATCH, note=note)


@dialect.rule("spirv.ARM.GraphOutputs")
def outputs_fit_the_graph(op: Op) -> Iterator[Problem]:
    """There is an output for each result of the graph, of the same type."""
    if (graph := op.enclosing("spirv.ARM.Graph")) is None:
        return
    found, results, note = op.operand_types, signature_of(graph).results, ("the graph is declared here", graph)
    if len(found) != len(results):
        message = f"is returning {len(found)} value(s) but enclosing spirv.ARM.Graph requires {len(results)} result(s)"
        yield op.error(message, note=note)
    elif (at := first_difference(found, results)) is not None:
        message = f"type of return operand {at} ('{found[at]}') doesn't match graph result type ('{results[at]}')"
        yield op.error(message, Part("operand", at), code=Code.TYPE_MISMATCH, plain=True, note=note)


@dialect.rule("spirv.FunctionCall")
def call_fits_the_callee(op: Op) -> Iterator[Problem]:
    """The callee is a `spirv.func`, and the operands and the result have the types that it declares."""
    operands, results, reference = op.operand_types, op.result_types, op.require("callee", SymbolRefAttr)
    message = f"callee function '{reference.leaf}' not found in nearest symbol table"
    if isinstance(callee := resolve(op, "callee", reference, ("spirv.func",), message), Problem):
        yield callee
        return
    signature = signature_of(callee)
    note = (f"the callee has type '{signature}'", callee)
    if len(operands) != len(signature.inputs):
        counts = f"expected {len(signature.inputs)}, but provided {len(operands)}"
        yield op.error(f"has incorrect number of operands for callee: {counts}", "callee", note=note)
    elif (at := first_difference(operands, signature.inputs)) is not None:
        mismatch = f"expected operand type '{signature.inputs[at]}', but provided '{operands[at]}'"
        message = f"operand type mismatch: {mismatch} for operand number {at}"
        yield op.error(message, Part("operand", at), code=Code.TYPE_MISMATCH, note=note)
    elif len(results) != len(signature.results):
        counts = f"expected {len(signature.results)}, but provided {len(results)}"
        yield op.error(f"has incorrect number of results has for callee: {counts}", "callee", note=note)
    elif results:
        message = f"result type mismatch: expected '{signature.results[0]}', but provided '{results[0]}'"
        yield from types.check_result_type(op, signature.results[0], message)


# Global variables


@dialect.syntax("spirv.GlobalVariable")
def read_global_variable(p: OpParser) -> None:
    define_symbol(p)
    if p.accept("initializer"):
        p.expect("(")
        p.set("initializer", read_flat_symbol(p))
        p.expect(")")
    read_variable_decorations(p)
    type = read_pointer_type(p)
    p.set("type", TypeAttr(type), p.marks[-1][1])


def declared_type(symbol: Op) -> Type:
    """Of a global variable or a specialization constant."""
    if symbol.name == "spirv.SpecConstant":
        type = getattr(symbol.attr("default_value"), "type", None)
    else:
        type = symbol.type_attr("type")
    if not isinstance(type, Type):
        raise Undecided
    return type


@dialect.rule("spirv.GlobalVariable")
def global_variable_is_a_static_pointer(op: Op) -> Iterator[Problem]:
    """A global variable is a pointer, in a storage class other than `Function` and `Generic`. Its initializer is a
    specialization constant, or before MLIR 22 also a variable, and an imported one has none.
    """
    type = declared_type(op)
    if not types.is_a(type, types.POINTER):
        yield op.error("result must be of a !spv.ptr type", "type")
    elif (storage_class := types.storage_class_of(type)) in ("Generic", "Function"):
        fix = Fix.reword(op.part("type"), storage_class, "Private") if storage_class == "Function" else None
        yield op.error(f"storage class cannot be '{storage_class}'", "type", fix=fix)
    if initializer := op.get("initializer", SymbolRefAttr):
        message = "initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op"
        kinds = SPEC_CONSTANTS if op.since(22) else (*SPEC_CONSTANTS, "spirv.GlobalVariable")
        if isinstance(found := resolve(op, "initializer", initializer, kinds, message), Problem):
            yield found
        if is_imported(op):
            yield op.error("with Import linkage type must not have an initializer", "initializer", is_beyond_mlir=True)


@dialect.rule("spirv.mlir.addressof")
def address_has_the_variable_type(op: Op) -> Iterator[Problem]:
    """An address names a `spirv.GlobalVariable`, and has that variable's type."""
    reference, message = op.require("variable", SymbolRefAttr), "expected spirv.GlobalVariable symbol"
    if isinstance(variable := resolve(op, "variable", reference, ("spirv.GlobalVariable",), message), Problem):
        yield variable
        return
    type = declared_type(variable)
    yield from types.check_result_type(
        op, type, f"result type mismatch with the referenced global variable's type '{type}'"
    )
