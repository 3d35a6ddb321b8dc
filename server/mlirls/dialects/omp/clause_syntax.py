"""The `custom<>` directives of OpenMP's clauses."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from mlirls.catalog.model import EnumDef
from mlirls.dialects.omp import dialect
from mlirls.ir.attributes import UNIT, ArrayAttr, Attribute, DenseArrayAttr, IntegerAttr, SymbolRefAttr
from mlirls.ir.problems import Code
from mlirls.ir.spelling import did_you_mean, nearest
from mlirls.ir.tree import Argument
from mlirls.ir.types import I1, I64, Type
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.syntax.reader import enum_value

Fields = tuple[object, ...]

HINTS = {"uncontended": 1, "contended": 2, "nonspeculative": 4, "speculative": 8}
_CHUNKED_SCHEDULES = ("static", "dynamic", "guided")
_KEYWORD_CLAUSES = {
    "memory_order": "memoryorderkind",
    "cancel_directive": "cancellationconstructtype",
    "bind_kind": "bindkind",
    "proc_bind_kind": "procbindkind",
}
"""The attributes that `custom<ClauseAttr>` reads, with their enums. No op has two."""


def _enum(p: OpParser, mnemonic: str) -> EnumDef:
    definition = p.catalog.attribute(f"omp.{mnemonic}")
    if not definition or not (enum := definition.params[0].enum):
        raise Unreadable
    return enum


def _case(p: OpParser, mnemonic: str, number: int) -> Attribute:
    return p.values.make_attribute(f"omp.{mnemonic}", value=enum_value(_enum(p, mnemonic), number))


def _read_word(p: OpParser, choices: Iterable[str], complaint: str) -> str:
    """The complaint has `{}` for the word."""
    start, known = p.position, list(choices)
    word = p.optional_keyword(known) or p.keyword()
    if word not in known:
        meant = nearest(word, known)
        hint = did_you_mean(meant) or f"; expected one of {', '.join(known)}"
        raise ParseError(complaint.format(word) + hint, start, p.end, Code.INVALID_ATTRIBUTE, meant)
    return word


def _read_case(p: OpParser, mnemonic: str, complaint: str = "invalid clause value: '{}'") -> Attribute:
    start, enum = p.position, _enum(p, mnemonic)
    number = enum.cases[_read_word(p, enum.cases, complaint)]
    p.mark("enum", start, (enum, enum_value(enum, number)))
    return _case(p, mnemonic, number)


def _typed_operand(p: OpParser) -> tuple[Use, Type]:
    return p.operand(), p.colon_type()


def _arrow(p: OpParser) -> OpParser:
    p.expect("->")
    return p


@dialect.directive("ClauseAttr")
def keyword_clause(p: OpParser) -> Attribute:
    for name, mnemonic in _KEYWORD_CLAUSES.items():
        if name in p.definition.attributes:
            return _read_case(p, mnemonic)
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
    entries = p.separated(lambda: (*_typed_operand(p), *_typed_operand(_arrow(p))))
    allocators, allocator_types, variables, types = map(list, zip(*entries, strict=True))
    return variables, types, allocators, allocator_types


@dialect.directive("OrderClause")
def order_clause(p: OpParser) -> Fields:
    modifier = None
    if p.peek() in _enum(p, "order_mod").cases:
        modifier = _read_case(p, "order_mod")
        p.expect(":")
    return _read_case(p, "orderkind"), modifier


@dialect.directive("AlignedClause")
def aligned_clause(p: OpParser) -> Fields:
    """`%variable : type -> alignment, ...`."""
    variables, types, alignments = zip(*p.separated(lambda: (*_typed_operand(p), _arrow(p).attribute())), strict=True)
    return list(variables), list(types), ArrayAttr(alignments)


@dialect.directive("Copyprivate")
def copyprivate_clause(p: OpParser) -> Fields:
    """`%variable -> @copy : type, ...`."""
    entries = p.separated(lambda: (p.operand(), _arrow(p).attribute_of_kind(SymbolRefAttr), p.colon_type()))
    variables, functions, types = zip(*entries, strict=True)
    return list(variables), list(types), ArrayAttr(functions)


@dialect.directive("DependVarList")
def depend_clause(p: OpParser) -> Fields:
    """`kind -> %variable : type, ...`."""
    entries = p.separated(lambda: (_read_case(p, "clause_task_depend"), *_typed_operand(_arrow(p))))
    kinds, variables, types = zip(*entries, strict=True)
    return list(variables), list(types), ArrayAttr(kinds)


@dialect.directive("LinearClause")
def linear_clause(p: OpParser) -> Fields:
    """`%variable = %step : type, ...`."""

    def entry() -> tuple[Use, Type, Use]:
        variable = p.operand()
        p.expect("=")
        step, type = _typed_operand(p)
        return variable, type, step

    return tuple(map(list, zip(*p.separated(entry), strict=True)))


def _read_granularity(p: OpParser, clause: str, mnemonic: str) -> Fields:
    """`strict, %size : type`, or the size alone."""
    modifier = None
    if p.peek()[:1].isalpha():
        modifier = _read_case(p, mnemonic, f"invalid {clause} modifier : '{{}}'")
        p.expect(",")
    if not p.at("%"):
        p.fail(f"expected {clause} operand")
    return modifier, *_typed_operand(p)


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
    kind = _read_case(p, "schedulekind", "expected schedule kind, but found '{}'")
    chunk, chunk_type = _typed_operand(p) if takes_chunk and p.accept("=") else (None, None)
    if not p.accept(","):
        return kind, None, None, chunk, chunk_type
    start, cases = p.position, _enum(p, "sched_mod").cases
    # MLIR's messages here start with a space.
    modifiers = p.separated(lambda: _read_word(p, cases, " unknown modifier type: {}"))
    if len(modifiers) > 2:
        p.fail(" unexpected modifier(s): a schedule takes at most two", start)
    if len(modifiers) == 2 and (modifiers[0] == "simd" or modifiers[1] != "simd"):
        p.fail(" incorrect modifier order: only 'simd' can be the second", start)
    first = "none" if modifiers[0] == "simd" else modifiers[0]
    return kind, _case(p, "sched_mod", cases[first]), UNIT if "simd" in modifiers else None, chunk, chunk_type


@dialect.directive("MapClause")
def map_types(p: OpParser) -> Attribute:
    """MLIR passes over any word that it does not know."""
    flags = dict(_enum(p, "clause_map_flags").cases)
    flags.update(tofrom=flags["to"] | flags["from"], delete=flags.pop("del"), private=flags.pop("priv"))
    number = 0
    for word in p.separated(p.keyword):
        number |= flags.get(word, 0)
    return _case(p, "clause_map_flags", number)


@dialect.directive("CaptureType")
def capture_type(p: OpParser) -> Attribute:
    return _read_case(p, "variable_capture_kind")


@dialect.directive("MembersIndex")
def member_indices(p: OpParser) -> Attribute:
    def path() -> Attribute:
        p.expect("[")
        indices = p.separated(p.integer)
        p.expect("]")
        return ArrayAttr(tuple(map(IntegerAttr, indices)))

    return ArrayAttr(tuple(p.separated(path)))


@dataclass
class _Binding:
    """A clause that binds values to arguments of the op's region: `name(byref @symbol %value -> %argument : type)`."""

    p: OpParser
    name: str
    maps_privates: bool
    uses: list[Use] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    types: list[Type] = field(default_factory=list)
    symbols: list[Attribute] = field(default_factory=list)
    by_reference: list[int] = field(default_factory=list)
    map_indices: list[int] = field(default_factory=list)
    modifier: Attribute | None = None
    needs_barrier: bool = False

    @property
    def _reduces(self) -> bool:
        return self.name.endswith("reduction")

    def read(self) -> None:
        p = self.p
        p.expect("(")
        if self.name == "reduction" and p.accept("mod"):
            p.expect(":")
            self.modifier = _read_case(p, "reduction_modifier")
            p.expect(",")
        p.separated(self._read_entry)
        start, self.types = p.position, p.colon_types()
        if len(self.types) != len(self.uses):
            p.fail(f"invalid `{self.name}` format: {len(self.uses)} values, but {len(self.types)} types", start)
        p.expect(")")
        self.needs_barrier = self.name == "private" and p.accept("private_barrier")
        for argument, type in zip(self.arguments, self.types, strict=True):
            argument.type = type

    def _read_entry(self) -> None:
        p = self.p
        if self._reduces:
            self.by_reference.append(int(p.accept("byref")))
        if self._reduces or self.name == "private":
            self.symbols.append(p.attribute_of_kind(SymbolRefAttr))
        self.uses.append(p.operand())
        self.arguments.append(_arrow(p).argument())
        p.optional_location()
        if self.name == "private" and self.maps_privates:
            self.map_indices.append(self._read_map_index() if p.accept("[") else -1)

    def _read_map_index(self) -> int:
        self.p.expect("map_idx", "=")
        index = self.p.integer()
        self.p.expect("]")
        return index

    def fields(self) -> Fields:
        symbols = ArrayAttr(tuple(self.symbols)) if self.symbols else None
        if self._reduces:
            by_reference = DenseArrayAttr(I1, tuple(self.by_reference)) if self.uses else None
            found = self.uses, self.types, by_reference, symbols
            return (self.modifier, *found) if self.name == "reduction" else found
        if self.name != "private":
            return self.uses, self.types
        private = self.uses, self.types, symbols, UNIT if self.needs_barrier else None
        indices = DenseArrayAttr(I64, tuple(self.map_indices)) if self.uses else None
        return (*private, indices) if self.maps_privates else private


_REGION_CLAUSES = {
    "PrivateRegion": ("private",),
    "PrivateReductionRegion": ("private", "reduction"),
    "InReductionPrivateRegion": ("in_reduction", "private"),
    "InReductionPrivateReductionRegion": ("in_reduction", "private", "reduction"),
    "TaskReductionRegion": ("task_reduction",),
    "UseDeviceAddrUseDevicePtrRegion": ("use_device_addr", "use_device_ptr"),
    "TargetOpRegion": ("has_device_addr", "host_eval", "in_reduction", "map_entries", "private"),
}
"""The clauses that may stand before a region, in the only order that MLIR reads."""


def _register_region(directive: str, names: tuple[str, ...]) -> None:
    @dialect.directive(directive)
    def clauses_and_region(p: OpParser) -> Fields:
        clauses = [_Binding(p, name, maps_privates=directive == "TargetOpRegion") for name in names]
        for clause in clauses:
            if p.accept(clause.name):
                clause.read()
        if p.peek() in names:
            p.fail(f"expected '{{' to begin a region; these clauses go once each, in order: {', '.join(names)}")
        region = p.region([argument for clause in clauses for argument in clause.arguments])
        return region, *(value for clause in clauses for value in clause.fields())


for _directive, _names in _REGION_CLAUSES.items():
    _register_region(_directive, _names)
