"""The rules of `wasmssa`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.shared.shapes import as_kind, bit_width, not_inferred
from mlirls.dialects.wasmssa import dialect
from mlirls.dialects.wasmssa.syntax import declared_reference, referenced, referenced_value
from mlirls.ir.attributes import SymbolRefAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import F32, F64, I32, I64, FunctionType, IntegerType, Type
from mlirls.verify.view import Op

_SAME_BITS: dict[Type, Type] = {I32: F32, F32: I32, I64: F64, F64: I64}


@dialect.rule("wasmssa.func")
def arguments_refer_to_the_inputs(op: Op) -> Iterator[Problem]:
    """The entry block has an argument for each of the function's inputs, which is a local reference to that type."""
    if (entry := op.regions[0].entry) is None:
        return
    inputs, arguments = as_kind(op.type_attr("functionType"), FunctionType).inputs, entry.argument_types
    if len(inputs) != len(arguments):
        message = "entry block should have same number of arguments as function type. Function type has"
        yield op.error(f"{message} {len(inputs)}, entry block has {len(arguments)}", "functionType", plain=True)
    for at, (input, argument) in enumerate(zip(inputs, arguments, strict=True)):
        if (held := referenced(argument)) is None:
            message = f"entry block argument type should be LocalRefType, got '{argument}' for block argument {at}"
            yield op.error(message, plain=True)
        elif differ(input, held):
            message = f"func argument type #{at}('{input}') doesn't match entry block referenced type ('{held}')"
            yield op.error(message, "functionType", plain=True)


@dialect.rule("wasmssa.global")
def initializer_is_constant(op: Op) -> Iterator[Problem]:
    """A global's initializer holds only constant expressions."""
    for child in op.regions[0].walk():
        if not child.is_a("wasmssa.return") and not child.has_trait("ConstantExprOpTrait"):
            message = f"expected a constant initializer for this operator, got '{child.name}'"
            yield op.error(message, plain=True, note=("this is not constant", child))


@dialect.rule("wasmssa.global_get")
def initializer_reads_a_constant_import(op: Op) -> Iterator[Problem]:
    """An initializer reads only globals that are imported and not mutable."""
    if not op.enclosing(trait="ConstantExpressionInitializerOpTrait"):
        return
    reference = op.require("global", SymbolRefAttr)
    if (source := op.lookup(reference)) is None:
        yield op.undefined_symbol("global", reference, f"symbol {reference} is undefined", plain=True)
    elif not source.is_a("wasmssa.import_global") or source.flag("isMutable"):
        message = "global.get op is considered constant if it's referring to a import.global symbol marked non-mutable"
        yield op.error(message, "global", plain=True)


@dialect.trait_rule("LabelBranchingOpInterface")
def exit_has_a_label(op: Op) -> Iterator[Problem]:
    """The exit level, counted from 0, is that of an enclosing block, loop or if."""
    level = op.optional_integer("exitLevel") or 0
    depth = len(list(takewhile(lambda outer: outer.has_trait("LabelLevelOpInterface"), op.ancestors())))
    if level >= depth:
        yield op.error(f"exits to level {level}, but is nested in {depth} block, loop or if op(s)", "exitLevel")


@dialect.rule("wasmssa.local_set", "wasmssa.local_tee")
def stored_value_fits_the_local(op: Op) -> Iterator[Problem]:
    """The stored value has the type that the local refers to."""
    if referenced(op.type("localVar")) is not op.type("value"):
        other = "result type of local.set" if op.name == "wasmssa.local_set" else "output type of local.tee"
        yield op.error(f"input type and {other} do not match", op.type_part("value"), plain=True)


@dialect.rule("wasmssa.local", "wasmssa.local_get", "wasmssa.local_tee")
def result_has_the_locals_type(op: Op) -> Iterator[Problem]:
    """A local's declaration gives a reference to its type, and reading it gives a value of that type."""
    (inferred,) = (declared_reference if op.name == "wasmssa.local" else referenced_value)(op.as_written)
    if inferred is not op.result_type:
        yield not_inferred(op, inferred)


@dialect.rule("wasmssa.extend")
def low_bits_are_a_narrower_integer(op: Op) -> Iterator[Problem]:
    """The low bits to extend are 8, 16 or 32, and fewer than the input has."""
    bits, input = op.integer("bitsToTake"), as_kind(op.type("input"), IntegerType)
    if bits not in (8, 16, 32):
        yield op.error(f"extend op can only take 8, 16 or 32 bits. Got {bits}", "bitsToTake", plain=True)
    if bits >= input.width:
        yield op.error(
            f"trying to extend the {bits} low bits from a '{input}' value is illegal", "bitsToTake", plain=True
        )


@dialect.rule("wasmssa.reinterpret")
def only_the_type_changes(op: Op) -> Iterator[Problem]:
    """The result has another type than the input, of the same width."""
    input, result = op.type("input"), op.result_type
    fix = with_type(op, _SAME_BITS.get(input))
    if input is result:
        yield op.error("reinterpret input and output type should be distinct", "result", plain=True, fix=fix)
    if bit_width(input) != bit_width(result):
        message = f"input type ('{input}') and output type ('{result}') have incompatible bit widths"
        yield op.error(message, "result", plain=True, fix=fix)
