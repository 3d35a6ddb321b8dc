"""The `custom<>` directives of OpenACC's ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from mlirls.dialects.acc import dialect
from mlirls.dialects.acc.clause_rules import ANY_DEVICE
from mlirls.ir.attributes import (
    FALSE,
    TRUE,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from mlirls.ir.problems import Code
from mlirls.ir.tree import Region
from mlirls.ir.types import I32, UNKNOWN, MemRefType, Type, is_dialect_type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.syntax.reader import enum_value

Fields = tuple[object, ...]
_GANG_ROLES = {"num": "Num", "dim": "Dim", "static": "Static"}


def _array(items: Iterable[Attribute]) -> ArrayAttr:
    return ArrayAttr(tuple(items))


def _enum_attribute(p: OpParser, name: str, case: str) -> Attribute:
    definition = p.catalog.attribute(name)
    if not definition or not (enum := definition.params[0].enum):
        raise Unreadable
    return p.values.make_attribute(name, value=enum_value(enum, enum.cases[case]))


def _any_device(p: OpParser) -> Attribute:
    return _enum_attribute(p, "acc.device_type", ANY_DEVICE)


def _read_device_type(p: OpParser) -> Attribute:
    """An optional `[#acc.device_type<...>]` after a value."""
    if not p.accept("["):
        return _any_device(p)
    start, device_type = p.position, p.attribute()
    if not device_type.is_foreign and not (
        isinstance(device_type, DialectAttr) and device_type.name == "acc.device_type"
    ):
        p.fail("invalid kind of attribute specified: expected '#acc.device_type'", start, Code.INVALID_ATTRIBUTE)
    p.expect("]")
    return device_type


def _read_bare(p: OpParser) -> ArrayAttr:
    """An optional `[device types]` that opens a clause: those for which it has no value."""
    if not p.accept("["):
        return _array(())
    listed = p.separated(p.attribute)
    p.expect("]")
    return _array(listed)


@dataclass
class _Values:
    """The values of one clause, as they are read."""

    p: OpParser
    uses: list[Use] = field(default_factory=list)
    types: list[Type] = field(default_factory=list)
    device_types: list[Attribute] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)

    def read_operand(self) -> None:
        self.uses.append(self.p.operand())
        self.types.append(self.p.colon_type())

    def read_operands(self) -> None:
        self.p.separated(self.read_operand)

    def read_single(self) -> None:
        """`%value : type [device type]`."""
        self.read_operand()
        self.device_types.append(_read_device_type(self.p))

    def read_segments(self, read_contents: Callable[[], None]) -> None:
        """`{contents} [device type], ...`."""

        def segment() -> None:
            before = len(self.uses)
            self.p.expect("{")
            read_contents()
            self.p.expect("}")
            self.sizes.append(len(self.uses) - before)
            self.device_types.append(_read_device_type(self.p))

        self.p.separated(segment)

    @property
    def fields(self) -> Fields:
        return self.uses, self.types, _array(self.device_types)

    @property
    def segments(self) -> DenseArrayAttr:
        return DenseArrayAttr(I32, tuple(self.sizes))


@dialect.directive("DeviceTypeOperands")
def read_values(p: OpParser) -> Fields:
    values = _Values(p)
    p.separated(values.read_single)
    return values.fields


@dialect.directive("NumGangs", "DeviceTypeOperandsWithSegment")
def read_segmented_values(p: OpParser) -> Fields:
    values = _Values(p)
    values.read_segments(values.read_operands)
    return *values.fields, values.segments


@dialect.directive("DeviceTypeOperandsWithKeywordOnly")
def read_values_or_nothing(p: OpParser) -> Fields:
    if not p.accept("("):
        return None, None, None, _array([_any_device(p)])
    if _read_bare(p).items:  # MLIR reads this list, and then drops it.
        p.expect(",")
    fields = read_values(p)
    p.expect(")")
    return *fields, None


@dialect.directive("WaitClause")
def read_wait(p: OpParser) -> Fields:
    if not p.accept("("):
        return None, None, None, None, None, _array([_any_device(p)])
    values, devnums = _Values(p), []

    def contents() -> None:
        if has_devnum := p.accept("devnum"):
            p.expect(":")
        devnums.append(TRUE if has_devnum else FALSE)
        values.read_operands()

    if (bare := _read_bare(p)).items:
        p.expect(",")
    values.read_segments(contents)
    p.expect(")")
    return *values.fields, values.segments, _array(devnums), bare


@dialect.directive("GangClause")
def read_gang(p: OpParser) -> Fields:
    if not p.accept("("):
        return None, None, None, None, None, _array([_any_device(p)])
    values, roles = _Values(p), []

    def contents() -> None:
        complaint: str | None = "expect at least one of num, dim or static values"
        while complaint or p.peek() in _GANG_ROLES:
            role = p.optional_keyword(_GANG_ROLES) or p.fail(complaint or "")
            p.expect("=")
            values.read_operand()
            roles.append(_enum_attribute(p, "acc.gang_arg_type", _GANG_ROLES[role]))
            complaint = "new value expected after comma" if p.accept(",") else None

    bare = _read_bare(p)
    if not bare.items or p.accept(","):
        values.read_segments(contents)
    p.expect(")")
    return values.uses, values.types, _array(roles), _array(values.device_types), values.segments, bare


@dialect.directive("OperandWithKeywordOnly")
def read_operand_or_nothing(p: OpParser) -> Fields:
    if not p.accept("("):
        return None, None, UNIT
    use, type = p.operand(), p.colon_type()
    p.expect(")")
    return use, type, None


@dialect.directive("OperandsWithKeywordOnly")
def read_operands_or_nothing(p: OpParser) -> Fields:
    if not p.accept("("):
        return None, None, UNIT
    uses, types = p.separated(p.operand), p.colon_types()
    p.expect(")")
    return uses, types, None


@dialect.directive("CombinedConstructsLoop")
def read_combined_construct(p: OpParser) -> Attribute:
    constructs = ("kernels", "parallel", "serial")
    construct = p.optional_keyword(constructs) or p.expected("compute construct name", constructs)
    return _enum_attribute(p, "acc.combined_constructs", f"{construct}_loop")


@dialect.directive("LoopControl")
def read_loop_control(p: OpParser) -> tuple[Region | list[Use] | list[Type], ...]:
    """`control(%i : type) = (%lower : type) to (%upper : type) step (%step : type) { ... }`."""
    arguments, bounds = [], list[list[Use] | list[Type]]([[], [], [], [], [], []])
    if p.accept("control"):
        arguments, bounds = p.enclosed("(", p.typed_argument), []
        for separator in ("=", "to", "step"):
            p.expect(separator, "(")
            start, uses = p.position, p.operands()
            if len(uses) != len(arguments):
                p.fail(f"expected {len(arguments)} operands", start)
            bounds += uses, p.colon_types()
            p.expect(")")
    return p.region(arguments), *bounds


def _read_variable(p: OpParser, as_pointer: str, as_value: str) -> Use:
    if not p.optional_keyword((as_pointer, as_value)):
        p.expected(f"'{as_value}' or '{as_pointer}'", (as_pointer, as_value))
    p.expect("(")
    return p.operand()


@dialect.directive("Var")
def read_host_variable(p: OpParser) -> Use:
    return _read_variable(p, "varPtr", "var")


@dialect.directive("AccVar")
def read_device_variable(p: OpParser) -> Fields:
    use, type = _read_variable(p, "accPtr", "accVar"), p.colon_type()
    p.expect(")")
    return use, type


@dialect.directive("VarPtrType")
def read_variable_type(p: OpParser) -> Fields:
    """`type) varType(type)`. The second is by default what the first points to."""
    start, type = p.position, p.read_type()
    end = p.end
    p.expect(")")
    if p.accept("varType"):
        p.expect("(")
        stated = p.read_type()
        p.expect(")")
        return type, TypeAttr(stated)
    if is_dialect_type(type, "llvm.ptr") and not p.since(TRUNK):
        raise ParseError(f"'{type}' does not say what it points to: expected 'varType(...)' after it", start, end)
    return type, TypeAttr(type.element if isinstance(type, MemRefType) else UNKNOWN if type.is_foreign else type)


@dialect.directive("RecipeSym")
def read_recipe(p: OpParser) -> Attribute:
    return p.attribute_of_kind(SymbolRefAttr)


@dialect.directive("BindName")
def read_bind_names(p: OpParser) -> Fields:
    def name() -> Attribute:
        start, found = p.position, p.attribute()
        if not isinstance(found, SymbolRefAttr | StringAttr) and p.target.first.version == TRUNK:
            p.fail("expected symbol reference or string attribute", start, Code.INVALID_ATTRIBUTE)
        return found

    pairs = p.separated(lambda: (name(), _read_device_type(p)))
    symbols = [pair for pair in pairs if isinstance(pair[0], SymbolRefAttr)]
    strings = [pair for pair in pairs if isinstance(pair[0], StringAttr)]
    return tuple(_array(pair[field] for pair in listed) for field in (0, 1) for listed in (symbols, strings))


@dialect.directive("RoutineGangClause")
def read_routine_gang(p: OpParser) -> Fields:
    if not p.accept("("):
        return _array([_any_device(p)]), None, None

    def dimension() -> tuple[Attribute, Attribute]:
        p.expect("dim", ":")
        return p.attribute(), _read_device_type(p)

    if (bare := _read_bare(p)).items:
        p.expect(",")
    dimensions, device_types = zip(*p.separated(dimension), strict=True)
    p.expect(")")
    return bare, _array(dimensions), _array(device_types)


@dialect.directive("DeviceTypeArrayAttr")
def read_device_types(p: OpParser) -> Attribute:
    if not p.accept("("):
        return _array([_any_device(p)])
    if not p.at("["):
        p.expect("[")
    listed = _read_bare(p)
    p.expect(")")
    return listed


@dialect.directive("CombinedConstructsLoop", until=20)
def read_combined_clause(p: OpParser) -> Attribute | None:
    if not p.accept("combined"):
        return None
    p.expect("(")
    construct: Attribute = read_combined_construct(p)
    p.expect(")")
    return construct


@dialect.directive("BindName", until=21)
def read_bind_strings(p: OpParser) -> Fields:
    return tuple(map(_array, zip(*p.separated(lambda: (p.attribute(), _read_device_type(p))), strict=True)))


@dialect.directive("SymOperandList", until=21)
def read_values_with_recipes(p: OpParser) -> Fields:
    """`@recipe -> %value : type, ...`."""
    values = _Values(p)

    def entry() -> Attribute:
        recipe = p.attribute_of_kind(SymbolRefAttr)
        p.expect("->")
        values.read_operand()
        return recipe

    return values.uses, values.types, _array(p.separated(entry))
