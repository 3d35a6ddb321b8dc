"""Calls, invokes and their operand bundles."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from mlirls.dialects.llvm import dialect
from mlirls.dialects.llvm.keywords import read_enum_keyword
from mlirls.dialects.shared.branches import check_successors, read_destination
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.functions import differ, first_difference, read_call_signature, set_parameter_attributes
from mlirls.dialects.shared.llvm_types import VOID, function_type, is_llvm
from mlirls.ir.attributes import ArrayAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.types import DialectType, Type
from mlirls.ir.versions import BASE, TRUNK
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_TYPE_ATTRIBUTES = {"llvm.func": "function_type", "llvm.mlir.ifunc": "i_func_type"}
"""The ops that can be called, and the attribute that holds the type of each."""


class Bundle(NamedTuple):
    tag: StringAttr
    uses: list[Use]
    types: list[Type]


def _read_bundle(p: OpParser, number: int) -> Bundle:
    start = p.position
    if not p.at('"'):
        p.fail("expect operand bundle tag")
    tag = StringAttr(p.string())
    p.expect("(")
    uses, types = ([], []) if p.at(")") else (p.operands(), p.colon_types())
    p.expect(")")
    if len(uses) != len(types):
        expected = f"expected {len(uses)} types for operand bundle operands for operand bundle #{number}"
        p.fail(f"{expected}, but actually got {len(types)}", start)
    return Bundle(tag, uses, types)


def _optional_bundles(p: OpParser) -> list[Bundle]:
    numbers = itertools.count()
    return p.optional_enclosed("[", lambda: _read_bundle(p, next(numbers)))


def _read_bundles(p: OpParser) -> list[Bundle]:
    start = p.position
    bundles = _optional_bundles(p) if p.at("[") and p.since(20) else []
    if bundles:
        p.set("op_bundle_tags", ArrayAttr(tuple(bundle.tag for bundle in bundles)), start)
    return bundles


@dialect.directive("OpBundles")
def bundles_directive(p: OpParser) -> tuple[list[list[Use]] | None, list[list[Type]] | None, ArrayAttr | None]:
    bundles = _optional_bundles(p)
    if not bundles:
        return None, None, None
    tags = ArrayAttr(tuple(bundle.tag for bundle in bundles))
    return [bundle.uses for bundle in bundles], [bundle.types for bundle in bundles], tags


def _add_bundles(p: OpParser, bundles: list[Bundle], *other_segments: int) -> None:
    if "op_bundle_sizes" not in p.definition.attributes:
        if len(other_segments) > 1:
            p.set_segments(other_segments)
        return
    for bundle in bundles:
        p.add_operands(bundle.uses, bundle.types)
    sizes = [len(bundle.uses) for bundle in bundles]
    p.set_segments(sizes, "op_bundle_sizes")
    p.set_segments([*other_segments, sum(sizes)])


def _read_callee(p: OpParser) -> Use | None:
    """The pointer, if the call is indirect."""
    pointer = p.optional_operand()
    if pointer is None:
        p.set("callee", p.attribute_of_kind(SymbolRefAttr))
    return pointer


def _read_variadic_type(p: OpParser) -> None:
    if p.accept("vararg"):
        p.expect("(")
        p.set("var_callee_type", p.attribute_of_kind(TypeAttr))
        p.expect(")")


def _read_types(p: OpParser, pointer: Use | None, arguments: list[Use]) -> None:
    p.attr_dict()
    p.expect(":")
    start = p.position
    if pointer:
        p.add_operand(pointer, p.read_type())
        if not p.accept(","):
            p.fail("expected indirect call to have 2 trailing types", start)
    if not p.at("("):
        p.expected("trailing function type" if pointer else "direct call to have 1 trailing types")
    signature = read_call_signature(p)
    if len(signature.results) > 1:
        p.fail("expected function with 0 or 1 result", start)
    if signature.results == [VOID]:
        p.fail("expected a non-void result type", start)
    if any(each.entries for each in (*signature.input_attributes, *signature.result_attributes)) and p.until(20):
        p.fail("expected ')': a call's parameters take no attributes before MLIR 21", start)
    set_parameter_attributes(p, signature)
    p.add_operands(arguments, signature.inputs)
    p.add_results(*signature.results)


dialect.carries_over("llvm.call", "llvm.invoke", "llvm.call_intrinsic", until=19)


@dialect.syntax("llvm.call")
def read_call(p: OpParser) -> None:
    read_enum_keyword(p, "CConv", "ccc")
    read_enum_keyword(p, "TailCallKind", "none")
    pointer, arguments = _read_callee(p), p.operands("(")
    _read_variadic_type(p)
    bundles = _read_bundles(p)
    _read_types(p, pointer, arguments)
    _add_bundles(p, bundles, len(p.uses))


@dialect.syntax("llvm.invoke")
def read_invoke(p: OpParser) -> None:
    read_enum_keyword(p, "CConv", "ccc")
    pointer, arguments = _read_callee(p), p.operands("(")
    p.expect("to")
    normal = read_destination(p)
    p.expect("unwind")
    unwind = read_destination(p)
    _read_variadic_type(p)
    bundles = _read_bundles(p)
    _read_types(p, pointer, arguments)
    callee_operands = len(p.uses)
    for destination in (normal, unwind):
        p.add_successor(destination.block)
        p.add_operands(destination.uses, destination.types)
    _add_bundles(p, bundles, callee_operands, len(normal.uses), len(unwind.uses))


@dialect.syntax("llvm.call_intrinsic", since=21)
def read_intrinsic_call(p: OpParser) -> None:
    p.set("intrin", p.attribute_of_kind(StringAttr))
    arguments, bundles = p.operands("("), _read_bundles(p)
    _read_types(p, None, arguments)
    _add_bundles(p, bundles, len(arguments))


@dialect.rule("llvm.call_intrinsic")
def names_an_intrinsic(op: Op) -> Iterator[Problem]:
    """An intrinsic's name starts with `llvm.`."""
    if not (name := op.string("intrin") or "").startswith("llvm."):
        fix = Fix.reword(op.part("intrin"), name, f"llvm.{name}") if name else None
        yield op.error("intrinsic name must start with 'llvm.'", "intrin", fix=fix)


@dialect.rule("llvm.invoke")
def unwinds_to_a_landing_pad(op: Op) -> Iterator[Problem]:
    """An invoke's destinations get operands that fit their arguments, and the one for unwinding starts with
    `llvm.landingpad`.
    """
    yield from check_successors(op, "normalDestOperands", "unwindDestOperands")
    ops, at = op.successors[1].ops, Part("successor", 1)
    if not ops:
        yield op.error("must have at least one operation in unwind destination", at, plain=True)
    elif not ops[0].is_a("llvm.landingpad"):
        yield op.error("first operation in unwind destination should be a llvm.landingpad operation", at, plain=True)


@dialect.rule("llvm.call", "llvm.invoke", "llvm.call_intrinsic", "llvm.intr.assume", since=20)
def each_bundle_has_a_tag(op: Op) -> Iterator[Problem]:
    """Each operand bundle has one tag, which is a string."""
    tags, count = op.array("op_bundle_tags"), len(op.integers("op_bundle_sizes"))
    if not all(isinstance(tag, StringAttr) for tag in tags):
        yield op.error("operand bundle tag must be a StringAttr", "op_bundle_tags", plain=True)
    if len(tags) != count:
        message = f"expected {count} operand bundle tags, but actually got {len(tags)}"
        yield op.error(message, "op_bundle_tags", plain=True)


@dialect.rule("llvm.call", "llvm.invoke")
def variadic_type_fits_the_call(op: Op) -> Iterator[Problem]:
    """The type in `vararg(...)` is variadic, its parameters are the types of the first operands, and it returns the
    call's result.
    """
    at = "var_callee_type"
    if not is_llvm(stated := op.type_attr(at), "func"):
        return
    arguments = op.types("callee_operands")[0 if op.has("callee") else 1 :]
    params, returned, result = stated["params"], stated["returnType"], op.optional_type("result")
    fitting = function_type(result or VOID, arguments[: len(params)], is_variadic=True)
    fix = None if fitting.is_foreign else Fix.replace(op.part(at), str(fitting))
    if not stated["varArg"]:
        yield op.error("expected var_callee_type to be a variadic function type", at, fix=fix)
    if len(params) > len(arguments):
        yield op.error(f"expected var_callee_type to have at most {len(arguments)} parameters", at, fix=fix)
    if (wrong := first_difference(params, arguments)) is not None:
        yield op.error(
            f"var_callee_type parameter type mismatch: '{params[wrong]}' != '{arguments[wrong]}'", at, fix=fix
        )
    if result is None and returned is not VOID:
        yield op.error("expected var_callee_type to return void", at, fix=fix)
    if result and differ(returned, result):
        yield op.error(f"var_callee_type return type mismatch: '{returned}' != '{result}'", at, fix=fix)


@dialect.rule("llvm.call")
def callee_can_be_called(op: Op) -> Iterator[Problem]:
    """The callee is a function or a pointer, and the operands and the result fit the function's type."""
    reference = op.get("callee", SymbolRefAttr)
    if reference is None:
        if not op.types("callee_operands"):
            yield op.error("must have either a `callee` attribute or at least an operand")
        elif not is_llvm(op.operand_types[0], "ptr"):
            yield op.error(f"indirect call expects a pointer as callee: '{op.operand_types[0]}'", Part("operand", 0))
    elif (callee := op.lookup(reference)) is None:
        message = f"'{reference.leaf}' does not reference a symbol in the current scope"
        yield op.undefined_symbol("callee", reference, message)
    elif callee.is_a("llvm.mlir.alias") and not op.until(BASE):
        return
    elif not callee.is_a(*_TYPE_ATTRIBUTES):
        others = ", IFunc, or alias" if op.versions.since == TRUNK else " or IFunc" * (op.versions.until >= BASE)
        message = f"'{reference.leaf}' does not reference a valid LLVM function{others}"
        yield op.error(message, "callee", note=(f"it names this '{callee.name}'", callee))
    elif is_llvm(type := callee.require(_TYPE_ATTRIBUTES[callee.name], TypeAttr).value, "func"):
        yield from _check_signature(op, type, (f"the callee has type '{type}'", callee))
    elif not type.is_foreign:
        yield op.error(f"callee does not have a functional type: '{type}'", "callee")


@dialect.rule("llvm.invoke")
def invoked_callee_can_be_called(op: Op) -> Iterator[Problem]:
    """What is invoked is a function or a pointer, and the operands and the result fit the function's type."""
    return (problem for problem in callee_can_be_called(op) if op.since(TRUNK))


def _check_signature(op: Op, type: DialectType, note: tuple[str, Op]) -> Iterator[Problem]:
    arguments, params, returned = op.types("callee_operands"), type["params"], type["returnType"]
    count, is_trunk = f"incorrect number of operands ({len(arguments)})", op.versions.since == TRUNK
    if type["varArg"] and not op.has("var_callee_type"):
        yield op.error(f"missing var_callee_type attribute for vararg call: add vararg({type})", "callee", note=note)
    if is_trunk and len(arguments) != len(params) and (len(arguments) < len(params) or not type["varArg"]):
        message = f"incorrect number of operands for callee: expected {len(params)}, but got {len(arguments)}"
        yield op.error(message, "callee", note=note)
    if type["varArg"] and len(arguments) < len(params):
        yield op.error(f"{count} for varargs callee (expecting at least: {len(params)})", "callee", note=note)
    if not type["varArg"] and len(arguments) != len(params):
        yield op.error(f"{count} for callee (expecting: {len(params)})", "callee", note=note)
    if (at := first_difference(arguments, params)) is not None:
        message = f"operand type mismatch for operand {at}: '{arguments[at]}' != '{params[at]}'"
        if is_trunk:
            types = f"expected operand type '{params[at]}', but provided '{arguments[at]}'"
            message = f"operand type mismatch: {types} for operand number {at}"
        yield op.error(message, Part("operand", at), code=Code.TYPE_MISMATCH, note=note)
    result = op.optional_type("result")
    if result is None and returned is not VOID:
        yield op.error("expected function call to produce a value", "callee", note=note)
    elif result and returned is VOID:
        yield op.error("calling function with void result must not produce values", "result", note=note)
    elif result and differ(result, returned):
        fix = Fix.replace(op.type_part("result"), str(returned))
        message = f"result type mismatch: '{result}' != '{returned}'"
        yield op.error(message, "result", fix=fix, code=Code.TYPE_MISMATCH, note=note)


@dialect.rule("llvm.inline_asm")
def assembly_is_no_forced_tail_call(op: Op) -> Iterator[Problem]:
    """Inline assembly is not `musttail`."""
    if op.enum("tail_call_kind") == "musttail":
        fix = case_fix(op, "tail_call_kind", "tail")
        yield op.error("tail call kind 'musttail' is not supported by this operation", "tail_call_kind", fix=fix)
