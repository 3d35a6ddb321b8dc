"""Comparisons, bit-vector ops, quantifiers and solvers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.functions import first_difference
from mlirls.dialects.shared.restating import with_types
from mlirls.dialects.shared.shapes import check_inferred_results
from mlirls.dialects.smt import dialect
from mlirls.dialects.smt.types import bit_vector, is_value, width_of
from mlirls.ir.attributes import IntegerAttr, type_of
from mlirls.ir.problems import Code, Problem, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import UNKNOWN, IntegerType, Type, is_dialect_type
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op, Region

_COMPARISONS = ("smt.eq", "smt.distinct")
_QUANTIFIERS = ("smt.forall", "smt.exists")
_WIDTH_BITS = 63


def _read_integer(p: OpParser) -> int:
    """Of any size."""
    value = p.optional_integer()
    return p.fail("expected integer value") if value is None else value


@dialect.syntax(*_COMPARISONS)
def read_comparison(p: OpParser) -> None:
    uses = p.operands()
    p.attr_dict()
    p.add_operands(uses, p.colon_type())
    p.add_results(p.values.make_type("smt.bool"))


@dialect.syntax("smt.int.constant")
def read_integer_constant(p: OpParser) -> None:
    start, value = p.position, _read_integer(p)
    p.set("value", IntegerAttr(value, IntegerType(value.bit_length() + 1, "s")), start)
    p.attr_dict()
    p.add_results(p.values.make_type("smt.int"))


@dialect.syntax("smt.bv.repeat")
def read_repeat(p: OpParser) -> None:
    """`4 times %bits : type`."""
    start, count = p.position, _read_integer(p)
    if count <= 0:
        p.fail("integer must be positive", start)
    if count.bit_length() > _WIDTH_BITS:
        p.fail(f"integer must fit into {_WIDTH_BITS} bits", start)
    p.expect("times")
    use = p.operand()
    p.attr_dict()
    p.add_operand(use, type := p.colon_type())
    if type.is_foreign:
        p.add_results(UNKNOWN)
        return
    if not is_dialect_type(type, "smt.bv"):
        p.fail("input must have bit-vector type", use.start, Code.INVALID_TYPE)
    if (width := count * width_of(type)).bit_length() > _WIDTH_BITS:
        product = "result bit-width (provided integer times bit-width of the input type)"
        p.fail(f"{product} must fit into {_WIDTH_BITS} bits", start)
    p.add_results(bit_vector(width))


@dialect.infers("smt.bv.constant", "smt.bv.concat")
def bit_vector_result(op: Signature) -> list[Type]:
    parts = op.operand_types if op.name == "smt.bv.concat" else [type_of(op.attributes.get("value"))]
    return [bit_vector(sum(map(width_of, parts)))]


@dialect.rule("smt.bv.constant", "smt.bv.concat")
def result_has_the_inferred_width(op: Op) -> Iterator[Problem]:
    """The result is as wide as the constant, or as both parts together."""
    return check_inferred_results(op, bit_vector_result(op.as_written))


@dialect.rule(*_COMPARISONS)
def comparison_has_two_sides(op: Op) -> Iterator[Problem]:
    """At least two values are compared."""
    if (count := len(op.operand_types)) < 2:
        yield op.error(f"'inputs' must have at least size 2, but got {count}")


@dialect.rule("smt.bv.extract")
def extracted_bits_are_in_the_input(op: Op) -> Iterator[Problem]:
    """The extracted bits, from the first on for the result's width, lie within the input."""
    first, length, width = op.integer("lowBit") % 2**32, width_of(op.result_type), width_of(op.type("input"))
    if (needed := (first + length) % 2**32) > width:
        yield op.error(
            f"range to be extracted is too big, expected range starting at index {first} of length {length} requires "
            f"input width of at least {needed}, but the input width is only {width}",
            "lowBit",
        )


@dialect.rule("smt.bv.repeat")
def result_holds_whole_copies(op: Op) -> Iterator[Problem]:
    """The result's width is a multiple of the input's."""
    if width_of(op.result_type) % width_of(op.type("input")):
        yield op.error("result bit-vector width must be a multiple of the input bit-vector width", "result")


def _ends(region: Region) -> tuple[tuple[Type, ...], tuple[Type, ...]]:
    """The types that a region takes, and those that it yields."""
    if not (entry := region.entry) or not (last := entry.last):
        raise Undecided
    return entry.argument_types, last.operand_types


def _lists_differ(one: Sequence[Type], other: Sequence[Type]) -> bool:
    return len(one) != len(other) or first_difference(one, other) is not None


@dialect.rule("smt.solver")
def solver_body_has_its_signature(op: Op) -> Iterator[Problem]:
    """The body's arguments have the inputs' types, and what it yields has the results'."""
    arguments, yielded = _ends(op.regions[0])
    if _lists_differ(yielded, op.result_types):
        yield op.error(
            "types of yielded values must match return values", code=Code.TYPE_MISMATCH, fix=with_types(op, yielded)
        )
    if _lists_differ(arguments, op.operand_types):
        yield op.error("block argument types must match the types of the 'inputs'", code=Code.TYPE_MISMATCH)


@dialect.rule("smt.check")
def each_outcome_yields_the_results(op: Op) -> Iterator[Problem]:
    """The `sat`, `unknown` and `unsat` regions each yield values of the results' types."""
    for outcome, region in zip(("sat", "unknown", "unsat"), op.regions, strict=True):
        if _lists_differ(_ends(region)[1], op.result_types):
            message = f"types of yielded values in '{outcome}' region must match return values"
            yield op.error(message, code=Code.TYPE_MISMATCH)


@dialect.rule(*_QUANTIFIERS)
def quantifier_binds_values_in_a_formula(op: Op) -> Iterator[Problem]:
    """The bound variables are SMT values other than functions, with a name each if any has one, and the body yields one
    `!smt.bool`.

    `no_pattern` comes without patterns.
    """
    if op.flag("noPattern") and len(op.regions) > 1:
        yield op.error("patterns and the no_pattern attribute must not be specified at the same time", "noPattern")
    variables, yielded = _ends(op.regions[0])
    if op.has("boundVarNames") and len(op.array("boundVarNames")) != len(variables):
        yield op.error("number of bound variable names must match number of block arguments", "boundVarNames")
    if not all(map(is_value, variables)):
        yield op.error("bound variables must by any non-function SMT value")
    if len(yielded) != 1:
        yield op.error("must have exactly one yielded value")
    if not yielded[0].is_foreign and not is_dialect_type(yielded[0], "smt.bool"):
        yield op.error("yielded value must be of '!smt.bool' type", code=Code.TYPE_MISMATCH)


@dialect.rule(*_QUANTIFIERS)
def patterns_are_terms_over_the_variables(op: Op) -> Iterator[Problem]:
    """Each pattern takes the bound variables, holds only `smt` ops other than quantifiers, and yields at least one
    term.
    """
    body, *patterns = op.regions
    for number, pattern in enumerate(patterns):
        name, (arguments, terms) = f"'patterns' region #{number}", _ends(pattern)
        if _lists_differ(arguments, _ends(body)[0]):
            yield op.error(f"block argument number and types of the 'body' and {name} must match")
        if not terms:
            yield op.error(f"{name} must have at least one yielded value")
        for inner in pattern.walk():
            if inner.is_a(*_QUANTIFIERS):
                message = f"the {name} must not contain any variable binding operations"
                yield op.error(message, note=("first violating operation here", inner))
            if not inner.name.startswith("smt."):
                message = f"the {name} may only contain SMT dialect operations"
                yield op.error(message, note=("first non-SMT operation here", inner))
