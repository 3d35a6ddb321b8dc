"""The hand-written syntax and the rules of `pdl_interp`."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.pdl_interp import dialect
from mlirls.dialects.shared.functions import differ, read_function
from mlirls.dialects.shared.patterns import (
    check_range_elements,
    element_of,
    may_infer_its_types,
    named_operands,
    range_of,
    range_result,
)
from mlirls.ir.attributes import UNIT, Attribute, ElementsAttr
from mlirls.ir.problems import Problem, Severity
from mlirls.ir.types import Type
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_SWITCHES = ("attribute", "operand_count", "operation_name", "result_count", "type", "types")

dialect.syntax("pdl_interp.func")(read_function)
dialect.directive("CreateOperationOpAttributes")(named_operands)
dialect.directive("RangeType")(range_result)


@dialect.directive("CreateOperationOpResults")
def created_results(p: OpParser) -> tuple[list[Use], list[Type], Attribute | None]:
    if not p.accept("->"):
        return [], [], None
    if p.accept("<"):
        p.expect("inferred", ">")
        return [], [], UNIT
    p.expect("(")
    operands, types = p.operands(), p.colon_types()
    p.expect(")")
    return operands, types, None


@dialect.syntax("pdl_interp.foreach")
def foreach(p: OpParser) -> None:
    variable = p.typed_argument()
    p.expect("in")
    p.add_operand(p.operand(), range_of(variable.type))
    p.add_region(p.region([variable]))
    p.attr_dict()
    p.expect("->")
    p.add_successor(p.successor())


@dialect.rule("pdl_interp.foreach")
def variable_is_an_element(op: Op) -> Iterator[Problem]:
    """The body has one argument, which has the type of the range's elements."""
    body = op.regions[0].entry
    variables = body.argument_types if body else ()
    if len(variables) != 1:
        yield op.error("requires exactly one argument")
    if differ(variables[0], element_of(op.type("values"))):
        yield op.error("operand must be a range of loop variable type", "values")


@dialect.rule("pdl_interp.create_range")
def range_has_one_element_type(op: Op) -> Iterator[Problem]:
    """Each operand is an element of the resulting range, or a range of such elements."""
    yield from check_range_elements(op)


@dialect.rule("pdl_interp.create_operation")
def results_can_be_inferred(op: Op) -> Iterator[Problem]:
    """An operation with `<inferred>` results states no result types, and is one that can infer them."""
    if not op.flag("inferredResultTypes"):
        return
    if op.has("inputResultTypes"):
        yield op.error("with inferred results cannot also have explicit result types", "inputResultTypes")
    name = op.string("name") or ""
    definition = op.definition_of(name)
    if definition is None or not may_infer_its_types(definition):
        yield op.error(
            f"has inferred results, but the created operation '{name}' does not support result type inference "
            "(or is not registered)",
            "name",
            severity=Severity.ERROR if definition else Severity.WARNING,
        )


@dialect.rule(*(f"pdl_interp.switch_{name}" for name in _SWITCHES))
def each_case_has_a_value(op: Op) -> Iterator[Problem]:
    """A switch has as many case values as destinations, beside the default."""
    dense = op.get("caseValues", ElementsAttr)
    cases, values = op.successor_count - 1, dense.type.element_count if dense else len(op.array("caseValues"))
    if cases != values:
        message = f"expected number of cases to match the number of case values, got {cases} but expected {values}"
        yield op.error(message, "caseValues")
