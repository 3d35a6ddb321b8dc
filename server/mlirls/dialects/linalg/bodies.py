"""A named op's custom form implies a body, which MLIR can build only for some element types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.linalg import dialect
from mlirls.dialects.linalg.layouts import BINARY, NEWER_UNARY, UNARY
from mlirls.dialects.linalg.loops import scalar_of, short_name, wrong_yield_type
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import F64, I1, I32, INDEX, ComplexType, FloatType, IntegerType, Type
from mlirls.ir.versions import BASE
from mlirls.verify.view import Op

_MOVERS = ("transpose", "broadcast")
_UNARY = (*UNARY, *NEWER_UNARY)
_UNCAST_BINARY = (*BINARY, "max_unsigned", "min_unsigned")


def _arithmetic_fault(function: str, left: Type, right: Type) -> str | None:
    """Why the body cannot apply a binary function to two scalars."""
    if type(left) is not type(right) or not isinstance(left, ComplexType | FloatType | IntegerType):
        kinds = "allComplex, allFloatingPoint, or allInteger"
        return f"Cannot build binary Linalg operation: expects {kinds}, got '{left}' and '{right}'"
    if left is I1 and right is I1 and function in ("sub", "div"):
        return f"unsupported operation: {function} with bools"
    if function.endswith("_unsigned") and (left is I1 or not isinstance(left, IntegerType)):
        return f"unsupported operation: unsigned {function.removesuffix('_unsigned')} not on uint"
    if function == "powf" and not isinstance(left, FloatType):
        return f"'math.powf' op operand #0 must be floating-point-like, but got '{left}'"
    if isinstance(left, IntegerType) and left.sign:
        return f"'arith.{function}i' op operand #0 must be signless-integer-like, but got '{left}'"
    if left is not right:
        name = f"arith.{function}{'f' if isinstance(left, FloatType) else 'i'}"
        return f"'{name}' op requires the same type for all operands and results"
    return None


def _select_fault(condition: Type, yes: Type, no: Type) -> str | None:
    if condition is not I1:
        return f"'arith.select' op operand #0 must be bool-like, but got '{condition}'"
    if yes is not no:
        return "'arith.select' op failed to verify that all of {true_value, false_value, result} have same type"
    return None


def _elementwise_fault(function: str, inputs: Sequence[Type]) -> str | None:
    if function in _MOVERS or len(inputs) != (1 if function in _UNARY else 3 if function == "select" else 2):
        return None
    if function in _UNARY:
        return None if isinstance(inputs[0], FloatType) else f"unsupported non numeric type: '{inputs[0]}' is no float"
    return _select_fault(*inputs) if function == "select" else _arithmetic_fault(function, *inputs)


@dialect.trait_rule("LinalgOp")
def elementwise_ops_do_not_cast(op: Op) -> Iterator[Problem]:
    """The inputs and the output of an elementwise op have one element type, on which its function is defined. The
    condition of a select is `i1`.
    """
    function = (op.enum("kind") or "" if op.name == "linalg.elementwise" else short_name(op)).removesuffix("_signed")
    if function not in (*_UNARY, *_UNCAST_BINARY, *_MOVERS, "select") or not op.regions[0].is_implied:
        return
    *inputs, output = map(scalar_of, op.operand_types)
    if fault := _elementwise_fault(function, inputs):
        yield op.error(fault, "inputs", plain=True)
    if inputs and inputs[-1] is not output:
        message = f"'linalg.yield' op {wrong_yield_type(1, inputs[-1], output)}"
        yield op.error(message, Part("operand", len(inputs)), plain=True)


def _cast_fault(op: Op, source: Type, target: Type) -> str | None:
    if source is target or isinstance(target, ComplexType):
        return None
    if not all(isinstance(each, IntegerType | FloatType) or each is INDEX for each in (source, target)):
        return "only integers, floats and 'index' convert to each other"
    if any(isinstance(each, IntegerType) and each.sign for each in (source, target)):
        return "an integer must be signless-fixed-width-integer-like"
    if target is INDEX or (source is INDEX and isinstance(target, FloatType)):
        return "'index' converts only to an integer"
    if isinstance(source, FloatType) and isinstance(target, FloatType) and source.width == target.width:
        return "they are floats of one width" if op.until(BASE) else None
    return None


@dialect.trait_rule("LinalgOp")
def inputs_are_cast_to_the_output(op: Op) -> Iterator[Problem]:
    """The inputs' elements can be converted to the output's, and those can be accumulated as the op's name says."""
    name = short_name(op)
    accumulates = op.has_trait("ContractionOpInterface") or op.has_trait("ConvolutionOpInterface")
    if not (accumulates or name == "copy") or not op.regions[0].is_implied:
        return
    *inputs, output = map(scalar_of, op.operand_types)
    # A pool's window gives only its shape.
    for at, source in enumerate(inputs[:1] if name.startswith("pooling_") else inputs):
        if fault := _cast_fault(op, source, output):
            yield op.error(f"could not cast operand of type '{source}' to '{output}': {fault}", Part("operand", at))
        if op.has_trait("ContractionOpInterface") and isinstance(output, ComplexType) != isinstance(
            source, ComplexType
        ):
            message = f"expected add/mul op in the body: '{source}' is not complex"
            yield op.error(message, Part("operand", at), plain=True)
    function = "_".join(name.split("_")[-2:]) if name.endswith("_unsigned") else "add"
    if accumulates and (fault := _arithmetic_fault(function, output, output)):
        yield op.error(fault, Part("operand", len(inputs)), plain=True)


@dialect.rule("linalg.fill_rng_2d")
def random_fill_takes_two_doubles_and_a_seed(op: Op) -> Iterator[Problem]:
    """A random fill takes two `f64` bounds and an `i32` seed, and fills with what an `f64` converts to."""
    if not op.regions[0].is_implied:
        return
    *inputs, output = map(scalar_of, op.operand_types)
    for at, (found, expected) in enumerate(zip(inputs, (F64, F64, I32), strict=True)):
        if fault := _arithmetic_fault("mul" if expected is F64 else "add", expected, found):
            yield op.error(f"{fault}: operand #{at} must be '{expected}'", Part("operand", at), plain=True)
    if fault := _cast_fault(op, F64, output):
        yield op.error(f"could not cast operand of type 'f64' to '{output}': {fault}", "outputs")
