"""The clauses that OpenMP has gained or respelt since MLIR 22."""

from __future__ import annotations

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clause_syntax import Fields, after_arrow, enum_named, read_case, typed_operand
from mlirls.ir.attributes import UNIT, ArrayAttr, Attribute, DenseArrayAttr, SymbolRefAttr
from mlirls.ir.tree import Argument
from mlirls.ir.types import I1, INDEX, Type, is_dialect_type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser, Use

ITERATED = "omp.iterated"


def _uses_and_types(entries: list[tuple[Use, Type]]) -> Fields:
    return [use for use, _ in entries], [type for _, type in entries]


@dialect.directive("TypedValues", since=TRUNK)
def typed_values(p: OpParser) -> Fields:
    return _uses_and_types(p.separated(lambda: typed_operand(p)))


@dialect.directive("Locators", since=TRUNK)
def locators(p: OpParser) -> Fields:
    """`%value : type, ...`. The plain ones, then those that an iterator gives."""
    entries = p.separated(lambda: typed_operand(p))
    groups = ([each for each in entries if is_dialect_type(each[1], ITERATED) is wanted] for wanted in (False, True))
    return tuple(field for group in groups for field in _uses_and_types(group))


@dialect.directive("Dependences", since=TRUNK)
def dependences(p: OpParser) -> Fields:
    """`kind -> %value : type, ...`. The plain ones, then those that an iterator gives."""
    entries = p.separated(lambda: (read_case(p, "clause_task_depend"), typed_operand(after_arrow(p))))
    fields: Fields = ()
    for wanted in (False, True):
        group = [(kind, value) for kind, value in entries if is_dialect_type(value[1], ITERATED) is wanted]
        fields += *_uses_and_types([value for _, value in group]), ArrayAttr(tuple(kind for kind, _ in group))
    return fields


@dialect.directive("GroupMemory", since=TRUNK)
def group_memory(p: OpParser) -> Fields:
    """`cgroup, fallback(kind), %size : type`, of which only the size is required."""
    access = fallback = None
    while not p.at("%"):
        if fallback is None and p.accept("fallback"):
            p.expect("(")
            fallback = read_case(p, "fallback_modifier")
            p.expect(")")
        elif access is None and p.sees("cgroup"):
            access = read_case(p, "access_group_modifier")
        else:
            p.fail("expected dyn_groupprivate_size operand")
        p.accept(",")
    return access, fallback, *typed_operand(p)


@dialect.directive("LinearVariables", since=TRUNK)
def linear_variables(p: OpParser) -> Fields:
    """`%variable : type = %step : type, val(...), ...`."""

    def entry() -> tuple[tuple[Use, Type], tuple[Use, Type], Attribute]:
        if p.at("@"):
            raise Unreadable
        is_modified = p.peek() in enum_named(p, "linear_modifier").cases
        modifier = read_case(p, "linear_modifier") if is_modified else UNIT
        p.expect(*"(" * is_modified)
        variable = typed_operand(p)
        p.expect("=")
        step = typed_operand(p)
        p.expect(*")" * is_modified)
        return variable, step, modifier

    variables, steps, modifiers = zip(*p.separated(entry), strict=True)
    listed = ArrayAttr(modifiers) if any(modifier is not UNIT for modifier in modifiers) else None
    return *_uses_and_types(list(variables)), *_uses_and_types(list(steps)), listed


@dialect.directive("Reduced", since=TRUNK)
def reduced_values(p: OpParser) -> Fields:
    """`byref @symbol %value, ... : types`."""
    entries = p.separated(lambda: (int(p.accept("byref")), p.attribute_of_kind(SymbolRefAttr), p.operand()))
    by_reference, symbols, uses = zip(*entries, strict=True)
    return list(uses), p.colon_types(), DenseArrayAttr(I1, by_reference), ArrayAttr(symbols)


@dialect.directive("IteratorRanges", since=TRUNK)
def iterator_ranges(p: OpParser) -> Fields:
    """`(%i: type, ...) = (%lower to %upper step %step, ...) {...}`."""

    def variable() -> Argument:
        argument = p.argument(INDEX)
        if p.accept(":"):
            argument.type = p.read_type()
        p.optional_location()
        return argument

    def bounds() -> tuple[Use, Use, Use]:
        lower = p.operand()
        p.expect("to")
        upper = p.operand()
        p.expect("step")
        return lower, upper, p.operand()

    variables = p.enclosed("(", variable)
    p.expect("=")
    start, ranges = p.position, p.enclosed("(", bounds)
    if len(ranges) != len(variables):
        p.fail(f"expected {len(variables)} ranges, one for each variable", start)
    types = [argument.type for argument in variables]
    return p.region(variables), *(field for at in range(3) for field in ([each[at] for each in ranges], types))
