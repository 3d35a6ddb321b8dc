"""The `custom<>` directives of OpenMP's clauses."""

from __future__ import annotations

from collections.abc import Iterable

from mlirls.dialects.omp import dialect
from mlirls.ir.attributes import UNIT, ArrayAttr, Attribute, IntegerAttr, SymbolRefAttr
from mlirls.ir.definitions import EnumDef
from mlirls.ir.problems import Code
from mlirls.ir.types import Type
from mlirls.ir.versions import TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.syntax.reader import enum_value

Fields = tuple[object, ...]

HINTS = {"uncontended": 1, "contended": 2, "nonspeculative": 4, "speculative": 8}
_CHUNKED_SCHEDULES = ("static", "dynamic", "guided")
_KEYWORD_CLAUSES = ("memoryorderkind", "cancellationconstructtype", "bindkind", "procbindkind")
"""The enums that `custom<ClauseAttr>` reads. No op has two."""


def enum_named(p: OpParser, mnemonic: str) -> EnumDef:
    definition = p.catalog.attribute(f"omp.{mnemonic}")
    if not definition or not (enum := definition.params[0].enum):
        raise Unreadable
    return enum


def enum_attribute(p: OpParser, mnemonic: str, number: int) -> Attribute:
    return p.values.make_attribute(f"omp.{mnemonic}", value=enum_value(enum_named(p, mnemonic), number))


def _read_word(p: OpParser, choices: Iterable[str], complaint: str) -> str:
    """The complaint has `{}` for the word."""
    start, known = p.position, list(choices)
    word = p.optional_keyword(known) or p.keyword()
    if word not in known:
        meant = nearest(word, known)
        hint = "" if meant else f"; expected one of {', '.join(known)}"
        raise ParseError(complaint.format(word) + hint, start, p.end, Code.INVALID_ATTRIBUTE, meant, meant=meant)
    return word


def read_case(p: OpParser, mnemonic: str, complaint: str = "invalid clause value: '{}'") -> Attribute:
    start, enum = p.position, enum_named(p, mnemonic)
    number = enum.cases[_read_word(p, enum.cases, complaint)]
    p.mark("enum", start, (enum, enum_value(enum, number)))
    return enum_attribute(p, mnemonic, number)


def typed_operand(p: OpParser) -> tuple[Use, Type]:
    return p.operand(), p.colon_type()


def after_arrow(p: OpParser) -> OpParser:
    p.expect("->")
    return p


@dialect.directive("ClauseAttr")
def keyword_clause(p: OpParser) -> Attribute:
    for attribute in p.definition.attributes.values():
        if (mnemonic := (attribute.constraint.definition or "").removeprefix("omp.")) in _KEYWORD_CLAUSES:
            return read_case(p, mnemonic)
    raise Unreadable


@dialect.directive("SynchronizationHint")
def hint_clause(p: OpParser) -> Attribute:
    if p.accept("none"):
        return IntegerAttr(0)
    words = p.separated(lambda: _read_word(p, HINTS, "{} is not a valid hint"))
    return IntegerAttr(sum(HINTS[word] for word in set(words)))


@dialect.directive("AllocateAndAllocator")
def allocate_clause(p: OpParser) -> Fields:
    """`%allocator : type -> %variable : type, ...`."""
    entries = p.separated(lambda: (*typed_operand(p), *typed_operand(after_arrow(p))))
    allocators, allocator_types, variables, types = map(list, zip(*entries, strict=True))
    return variables, types, allocators, allocator_types


@dialect.directive("OrderClause")
def order_clause(p: OpParser) -> Fields:
    modifier = None
    if p.peek() in enum_named(p, "order_mod").cases:
        modifier = read_case(p, "order_mod")
        p.expect(":")
    return read_case(p, "orderkind"), modifier


@dialect.directive("AlignedClause")
def aligned_clause(p: OpParser) -> Fields:
    """`%variable : type -> alignment, ...`."""
    variables, types, alignments = zip(
        *p.separated(lambda: (*typed_operand(p), after_arrow(p).attribute())), strict=True
    )
    return list(variables), list(types), ArrayAttr(alignments)


@dialect.directive("Copyprivate", "CopyPrivateVarList")
def copyprivate_clause(p: OpParser) -> Fields:
    """`%variable -> @copy : type, ...`."""
    entries = p.separated(lambda: (p.operand(), after_arrow(p).attribute_of_kind(SymbolRefAttr), p.colon_type()))
    variables, functions, types = zip(*entries, strict=True)
    return list(variables), list(types), ArrayAttr(functions)


@dialect.directive("DependVarList")
def depend_clause(p: OpParser) -> Fields:
    """`kind -> %variable : type, ...`."""
    entries = p.separated(lambda: (read_case(p, "clause_task_depend"), *typed_operand(after_arrow(p))))
    kinds, variables, types = zip(*entries, strict=True)
    return list(variables), list(types), ArrayAttr(kinds)


@dialect.directive("LinearClause")
def linear_clause(p: OpParser) -> Fields:
    """`%variable = %step : type, ...`."""

    def entry() -> tuple[Use, Type, Use]:
        variable = p.operand()
        p.expect("=")
        step, type = typed_operand(p)
        return variable, type, step

    return tuple(map(list, zip(*p.separated(entry), strict=True)))


def _read_granularity(p: OpParser, clause: str, mnemonic: str) -> Fields:
    """`strict, %size : type`, or the size alone."""
    modifier = None
    if p.peek()[:1].isalpha():
        modifier = read_case(p, mnemonic, f"invalid {clause} modifier : '{{}}'")
        p.expect(",")
    if not p.at("%"):
        p.fail(f"expected {clause} operand")
    return modifier, *typed_operand(p)


@dialect.directive("GrainsizeClause")
def grainsize_clause(p: OpParser) -> Fields:
    return _read_granularity(p, "grainsize", "grainsizetype")


@dialect.directive("NumTasksClause")
def num_tasks_clause(p: OpParser) -> Fields:
    return _read_granularity(p, "num_tasks", "numtaskstype")


@dialect.directive("ScheduleClause")
def schedule_clause(p: OpParser) -> Fields:
    """`kind = %chunk : type, modifier, simd`, of which only the kind is required."""
    takes_chunk = p.peek() in _CHUNKED_SCHEDULES
    kind = read_case(p, "schedulekind", "expected schedule kind, but found '{}'")
    chunk, chunk_type = typed_operand(p) if takes_chunk and p.accept("=") else (None, None)
    if not p.accept(","):
        return kind, None, None, chunk, chunk_type
    start, cases = p.position, enum_named(p, "sched_mod").cases
    # MLIR's messages here start with a space.
    modifiers = p.separated(lambda: _read_word(p, cases, " unknown modifier type: {}"))
    if len(modifiers) > 2:
        p.fail(" unexpected modifier(s): a schedule takes at most two", start)
    if len(modifiers) == 2 and (modifiers[0] == "simd" or modifiers[1] != "simd"):
        p.fail(" incorrect modifier order: only 'simd' can be the second", start)
    first = "none" if modifiers[0] == "simd" else modifiers[0]
    return kind, enum_attribute(p, "sched_mod", cases[first]), UNIT if "simd" in modifiers else None, chunk, chunk_type


@dialect.directive("MapClause")
def map_types(p: OpParser) -> Attribute:
    """MLIR passes over any word that it does not know."""
    flags = dict(enum_named(p, "clause_map_flags").cases)
    flags.update(tofrom=flags["to"] | flags["from"], delete=flags.pop("del"), private=flags.pop("priv"))
    number = 0
    for word in p.separated(p.keyword):
        number |= flags.get(word, 0)
    return enum_attribute(p, "clause_map_flags", number)


@dialect.directive("CaptureType")
def capture_type(p: OpParser) -> Attribute | None:
    if p.until(20) and p.peek() not in enum_named(p, "variable_capture_kind").cases:
        p.keyword()
        return None
    return read_case(p, "variable_capture_kind")


@dialect.directive("MembersIndex")
def member_indices(p: OpParser) -> ArrayAttr:
    def path() -> Attribute:
        p.expect("[")
        indices = p.separated(p.integer)
        p.expect("]")
        return ArrayAttr(tuple(map(IntegerAttr, indices)))

    return ArrayAttr(() if p.at(":") and p.since(TRUNK) else tuple(p.separated(path)))
