"""How OpenMP's clauses were written before MLIR 22."""

from __future__ import annotations

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clause_syntax import Fields, after_arrow, member_indices, typed_operand
from mlirls.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DenseElementsAttr, IntegerAttr, SymbolRefAttr
from mlirls.ir.tree import Argument, Region
from mlirls.ir.types import I1, I32, IntegerType, Type, VectorType
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import integers_of

MAP_BITS = {"to": 0x1, "from": 0x2, "always": 0x4, "del": 0x8, "implicit": 0x200, "close": 0x400, "present": 0x1000}
"""The flags of a map, when its type was a plain number."""
_MAP_WORDS = {**MAP_BITS, "del": 0, "delete": MAP_BITS["del"], "tofrom": MAP_BITS["to"] | MAP_BITS["from"]}
_MAP_WORDS_OF_21 = {**_MAP_WORDS, "return_param": 0x40, "ompx_hold": 0x2000}
_NOT_GIVEN = None, None, None, None


@dialect.directive("MapClause", until=21)
def map_type_number(p: OpParser) -> Attribute:
    flags, number = _MAP_WORDS_OF_21 if p.since(21) else _MAP_WORDS, 0
    for word in p.separated(p.keyword):
        number |= flags.get(word, 0)
    return IntegerAttr(number, IntegerType(64, "u"))


@dialect.directive("MembersIndex", until=19)
def member_matrix(p: OpParser) -> Attribute:
    start, rows = p.position, [integers_of(row) for row in member_indices(p).items]
    if len({len(row) for row in rows}) > 1:
        p.fail("expected as many indices for each member", start)
    return DenseElementsAttr(VectorType((len(rows), len(rows[0])), I32), tuple(each for row in rows for each in row))


@dialect.directive("MapEntries", until=19)
def map_entries(p: OpParser) -> Fields:
    """`%map -> %argument, ... : types`. The names after the arrows define nothing."""

    def entry() -> Use:
        use = p.operand()
        if p.accept("->"):
            p.argument()
            p.marks.pop()
        return use

    return p.separated(entry), p.colon_types()


def _bound_value(p: OpParser, arguments: list[Argument]) -> tuple[Use, Type, Attribute]:
    """`@symbol %value -> %argument : type`."""
    symbol, use = p.attribute_of_kind(SymbolRefAttr), p.operand()
    arguments.append(after_arrow(p).typed_argument())
    return use, arguments[-1].type, symbol


def _reductions(entries: list[tuple[bool, Use, Type, Attribute]]) -> Fields:
    by_reference, uses, types, symbols = zip(*entries, strict=True)
    return list(uses), list(types), DenseArrayAttr(I1, tuple(map(int, by_reference))), ArrayAttr(symbols)


def _bound_clause(p: OpParser, name: str, arguments: list[Argument]) -> Fields:
    if not p.accept(name):
        return _NOT_GIVEN
    p.expect("(")
    entries = p.separated(lambda: (p.accept("byref"), *_bound_value(p, arguments)))
    p.expect(")")
    return _reductions(entries)


@dialect.directive("ReductionVarList", until=19)
def reduction_list(p: OpParser) -> Fields:
    """`byref @symbol -> %value : type, ...`."""

    def entry() -> tuple[bool, Use, Type, Attribute]:
        by_reference, symbol = p.accept("byref"), p.attribute_of_kind(SymbolRefAttr)
        return by_reference, *typed_operand(after_arrow(p)), symbol

    return _reductions(p.separated(entry))


@dialect.directive("PrivateList", until=19)
def private_list(p: OpParser) -> Fields:
    def entry() -> tuple[Use, Type, Attribute]:
        symbol, use = p.attribute_of_kind(SymbolRefAttr), p.operand()
        after_arrow(p).argument()
        p.marks.pop()
        return use, p.colon_type(), symbol

    uses, types, symbols = zip(*p.separated(entry), strict=True)
    return list(uses), list(types), ArrayAttr(symbols)


@dialect.directive("Wsloop", until=19)
def reductions_and_region(p: OpParser) -> Fields:
    arguments: list[Argument] = []
    reductions = _bound_clause(p, "reduction", arguments)
    return p.region(arguments), *reductions


@dialect.directive("ParallelRegion", until=19)
def reductions_privates_and_region(p: OpParser) -> Fields:
    arguments: list[Argument] = []
    reductions = _bound_clause(p, "reduction", arguments)
    uses, types, _, symbols = _bound_clause(p, "private", arguments)
    return p.region(arguments), *reductions, uses, types, symbols


@dialect.directive("AtomicReductionRegion", until=19)
def atomic_region(p: OpParser) -> Region:
    return p.region() if p.accept("atomic") else Region()


@dialect.directive("CleanupReductionRegion", until=19)
def cleanup_region(p: OpParser) -> Region:
    return p.region() if p.accept("cleanup") else Region()
