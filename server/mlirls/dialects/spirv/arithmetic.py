"""Arithmetic, logic and the extended instruction sets, where ODS does not say it all."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.types import component_count, component_type, total_width
from mlirls.ir.problems import Code, Part, Problem
from mlirls.ir.types import I32, ForeignType, IntegerType, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op

_RESULT = Part("result_type")
_EXTENDED = ("spirv.IAddCarry", "spirv.ISubBorrow", "spirv.SMulExtended", "spirv.UMulExtended")
_DOT_PRODUCTS = tuple(f"spirv.{sign}Dot{saturation}" for sign in ("S", "U", "SU") for saturation in ("", "AccSat"))


@dialect.syntax("spirv.GL.FClamp", "spirv.GL.SClamp", "spirv.GL.UClamp", "spirv.GL.Fma")
@dialect.syntax("spirv.GL.NClamp", "spirv.GL.SmoothStep", since=TRUNK)
def read_ternary(p: OpParser) -> None:
    """`%x, %y, %z : type`, or `(%x, %y, %z) : (types) -> type`."""
    is_functional = p.at("(")
    uses = p.operands("(" if is_functional else None)
    p.attr_dict()
    p.expect(":")
    if is_functional:
        function = p.function_type()
        p.add_operands(uses, function.inputs)
        p.add_results(*function.results)
    else:
        type = p.read_type()
        p.add_operands(uses, type)
        p.add_results(type)


@dialect.syntax(*_EXTENDED)
def read_extended(p: OpParser) -> None:
    p.attr_dict()
    uses = p.operands()
    p.expect(":")
    start, result = p.position, p.read_type()
    if isinstance(result, ForeignType):
        raise Unreadable
    if not types.is_a(result, types.STRUCT) or types.member_count(result) != 2:
        p.fail("expected spirv.struct type with two members", start, Code.INVALID_TYPE)
    p.add_operands(uses, [types.member_type(result)] * 2)
    p.add_results(result)


@dialect.rule(*_EXTENDED)
def result_is_a_pair_of_the_operand_type(op: Op) -> Iterator[Problem]:
    """The result is a struct of two members, both of the operands' type."""
    members = types.as_a(op.result_type, types.STRUCT)["memberTypes"]
    fix = types.result_fix(f"!spirv.struct<({op.operand_types[0]}, {op.operand_types[0]})>")
    if len(members) != 2:
        yield op.error("expected result struct type containing two members", _RESULT, fix=fix)
    if len({*members, *op.operand_types}) != 1:
        yield op.error(
            "expected all operand types and struct member types are the same",
            _RESULT,
            fix=fix if len(set(op.operand_types)) == 1 else None,
        )


@dialect.rule(*_DOT_PRODUCTS)
def dot_product_is_packed_and_wide_enough(op: Op) -> Iterator[Problem]:
    """Factors that are packed in an integer have 32 bits and a format, and vectors have no format. The result has at
    least as many bits as a factor.
    """
    factor = op.type("vector1")
    if not isinstance(factor, IntegerType):
        if op.has("format"):
            yield op.error(f"with invalid format attribute for vector operands of type '{factor}'", "format")
    elif not op.has("format"):
        yield op.error("requires Packed Vector Format attribute for integer vector operands")
    elif factor.width != 32:
        message = f"with specified Packed Vector Format ({op.enum('format')}) requires integer vector operands"
        yield op.error(f"{message} to be 32-bits wide", op.type_part("vector1"))
    if (needed := total_width(factor)) > (width := total_width(op.result_type)):
        message = f"insufficient bit-width ({width} bits) for the specified vector operand type ({needed} bits)"
        yield op.error(f"result type has {message}", _RESULT)


dialect.covered_by_ods("spirv.ShiftLeftLogical", "spirv.ShiftRightArithmetic", "spirv.ShiftRightLogical")


@dialect.rule("spirv.Select")
def vector_condition_selects_components(op: Op) -> Iterator[Problem]:
    """Where the condition is a vector, the result is a vector of the same length."""
    condition, result = op.type("condition"), op.result_type
    if not isinstance(condition, VectorType):
        return
    when = "when condition is of vector type"
    if not isinstance(result, VectorType):
        yield op.error(f"result expected to be of vector type {when}", _RESULT)
    elif result.element_count != condition.element_count:
        yield op.error(f"result should have the same number of elements as the condition {when}", _RESULT)


@dialect.rule("spirv.GL.FrexpStruct")
def result_holds_significand_and_exponent(op: Op) -> Iterator[Problem]:
    """The result is a struct of the operand's type and of as many 32-bit integers."""
    operand, members = op.type("operand"), types.as_a(op.result_type, types.STRUCT)["memberTypes"]
    fix = types.result_fix(f"!spirv.struct<({operand}, {types.components(component_count(operand), I32)})>")
    if len(members) != 2:
        yield op.error("result type must be a struct type with two memebers", _RESULT, fix=fix, plain=True)
    significand, exponent = members
    if significand is not operand:
        yield op.error(
            "member zero of the resulting struct type must be the same type as the operand",
            _RESULT,
            fix=fix,
            plain=True,
        )
    subject, component = "member one of the resulting struct type", component_type(exponent)
    if not isinstance(component, IntegerType) or component.width != 32:
        must_be = "mustbe" if isinstance(exponent, VectorType) else "must be"  # As MLIR spells it.
        yield op.error(f"{subject} {must_be} a scalar or vector of 32 bit integer type", _RESULT, fix=fix, plain=True)
    if component_count(exponent) != component_count(operand):
        yield op.error(
            f"{subject} must have the same number of components as the operand type", _RESULT, fix=fix, plain=True
        )


@dialect.rule("spirv.GL.Ldexp", "spirv.CL.ldexp", "spirv.CL.pown", "spirv.CL.rootn")
def each_significand_has_an_exponent(op: Op) -> Iterator[Problem]:
    """The two operands are both scalars, or vectors of one length."""
    significand, exponent = op.operand_types
    if isinstance(significand, VectorType) != isinstance(exponent, VectorType):
        yield op.error("operands must both be scalars or vectors", Part("operand", 1))
    if component_count(significand) != component_count(exponent):
        yield op.error("operands must have the same number of elements", Part("operand", 1))
