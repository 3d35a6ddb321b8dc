"""The syntax and rules of the cf dialect."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.cf import dialect
from mlirls.dialects.shared.branches import (
    Destination,
    case_fields,
    check_successors,
    nested_positions,
    read_case,
    read_destination,
)
from mlirls.dialects.shared.fixes import (
    integers_as,
)
from mlirls.dialects.shared.functions import differ
from mlirls.ir.attributes import ElementsAttr
from mlirls.ir.problems import Code, Problem, Severity
from mlirls.ir.types import IntegerType, Type
from mlirls.ir.versions import BASE
from mlirls.syntax.errors import ParseError
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op


def _read_case(p: OpParser, flag: Type) -> tuple[int, Destination]:
    start = p.position
    if not isinstance(flag, IntegerType) or p.until(BASE) or (value := p.optional_integer()) is None:
        return read_case(p)
    if not -(1 << flag.width) // 2 <= value < 1 << flag.width:
        raise ParseError(f"case value is out of range for '{flag}'", start, p.end).final()
    p.expect(":")
    return value, read_destination(p)


@dialect.directive("SwitchOpCases")
def read_cases(p: OpParser, flag: Type) -> tuple[object, ...]:
    """`default: ^block(...), 42: ^block(...), ...`."""
    p.expect("default", ":")
    default = read_destination(p)
    for use in default.uses:
        if "#" in use.name:
            p.fail("result number not allowed in argument list", use.start)
    cases = p.separated(lambda: _read_case(p, flag)) if p.accept(",") else []
    return *default, *case_fields(flag, cases)


@dialect.rule("cf.br", foreign=True)
def operands_fit_the_block(op: Op) -> Iterator[Problem]:
    """A branch passes a value of the right type for each argument of its destination."""
    return check_successors(op, "destOperands")


@dialect.rule("cf.cond_br", foreign=True)
def operands_fit_both_blocks(op: Op) -> Iterator[Problem]:
    """Each side of a conditional branch passes a value of the right type for each argument of its destination."""
    return check_successors(op, "trueDestOperands", "falseDestOperands")


@dialect.rule("cf.switch", foreign=True)
def each_case_has_a_value_and_operands(op: Op) -> Iterator[Problem]:
    """Each case has a value of the flag's type, and every destination gets a value of the right type for each of its
    arguments.
    """
    cases = nested_positions(op, "caseOperands", "case_operand_segments")
    yield from check_successors(op, "defaultOperands", *cases)
    values = op.require("case_values", ElementsAttr) if op.has("case_values") else None
    flag, destinations = op.type("flag"), op.successor_count - 1
    if values and differ(values.type.element, flag):
        yield op.error(f"'flag' type ('{flag}') should match case value type ('{values.type.element}')", "case_values")
    count = values.type.element_count if values else 0
    if count != destinations:
        message = f"number of case values ({count}) should match number of case destinations ({destinations})"
        yield op.error(message, "case_values")
    if len(cases) < destinations:
        message = f"'case_operand_segments' has {len(cases)} sizes for {destinations} case destinations"
        fix = integers_as(op, "case_operand_segments", [*map(len, cases), *[0] * (destinations - len(cases))])
        # MLIR does not check this, and reads past the sizes' end.
        yield op.error(message, "case_operand_segments", fix=fix, code=Code.SEGMENT_SIZES, severity=Severity.WARNING)
