"""The toolkit that reads one op: what declarative formats and hand-written parsers are built from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from mlirls.ir.attributes import UNIT, Attribute, DenseArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import EnumDef, OpDef
from mlirls.ir.problems import Code, Span
from mlirls.ir.tree import Argument, Block, Region
from mlirls.ir.types import I32, UNKNOWN, Type
from mlirls.syntax import tokens
from mlirls.syntax.errors import Kind
from mlirls.syntax.reader import Aliases, Reader, ValueReader

_use = re.compile(tokens.USE).match
_block = re.compile(tokens.BLOCK).match

MarkKind = Literal[
    "name",
    "result",
    "use",
    "argument",
    "label",
    "successor",
    "symbol",
    "type",
    "value",
    "enum",
    "attribute",
    "attribute_name",
    "properties",
    "location",
    "region",
]
Mark = tuple[MarkKind, int, int, Any]
"""What a range of the text is: the kind, the start, the end, and a payload.

The payload is the name as written for values, labels and successors; the name without `@` for a `symbol` outside an
attribute; the `Type` for a `type`; the `Attribute` for a `value`; the `EnumDef` and `EnumValue` for an `enum`; and the
attribute's name for `attribute` (the text that gave it its value) and `attribute_name`.
"""


class Use(NamedTuple):
    """An operand as written, such as `%x#1`."""

    name: str
    start: int


class RegionReader(Protocol):
    """The parser of the tree, which calls an op's parser and is called back for its regions."""

    @property
    def text(self) -> str: ...
    @property
    def values(self) -> ValueReader: ...
    @property
    def aliases(self) -> Aliases: ...
    def region(self, p: OpParser, arguments: Sequence[Argument]) -> Region: ...
    def wrapped_op(self, p: OpParser) -> Region: ...


class OpParser(Reader):
    """Reading methods only read. `add_...` and `set` put what was read into the op, in the generic form's order."""

    __slots__ = (
        "attributes",
        "compares_names",
        "definition",
        "has_counted_braces",
        "location_aliases",
        "marks",
        "name",
        "operand_types",
        "property_names",
        "region_dialect",
        "regions",
        "result_count",
        "result_types",
        "start",
        "successors",
        "tree",
        "uses",
    )
    definition: OpDef

    def __init__(self, tree: RegionReader, start: int) -> None:
        Reader.__init__(self, tree.text, start, tree.values, tree.aliases)
        self.tree = tree
        self.start = start
        self.name = ""
        self.result_count = 0
        """How many results the text names before the `=`."""
        self.uses: list[Use] = []
        self.operand_types: list[Type] = []
        self.result_types: list[Type] = []
        self.attributes: dict[str, Attribute] = {}
        self.property_names: list[str] = []
        self.regions: list[Region] = []
        self.successors: list[str] = []
        self.marks: list[Mark] = []
        self.location_aliases: list[tuple[str, Span]] = []
        self.region_dialect: str | None = None
        self.has_counted_braces = False
        self.compares_names = False
        """A parser sets this if it treats a repeated value differently, as affine subscripts do."""

    def mark(self, kind: MarkKind, start: int, payload: object = None) -> None:
        """Record what the text from `start` to the last token is. A short form may have no text at all."""
        if start < self.end:
            self.marks.append((kind, start, self.end, payload))

    def depend_on(self, other: OpParser, reach: int) -> None:
        """An edit to anything that another reading of the op looked at may make that one win."""
        self.used_aliases += other.used_aliases
        self.has_counted_braces |= other.has_counted_braces
        if (reach := max(reach, other.reach, other.position)) > self.position:
            self.reach = max(self.reach, reach)

    def read_type(self) -> Type:
        start = self.position
        found = self.values.read_type(self)
        self.marks.append(("type", start, self.end, found))
        return found

    def short_type(self, definition: str) -> Type:
        start = self.position
        found = super().short_type(definition)
        self.mark("type", start, found)
        return found

    def attribute(self, type: Type | None = None) -> Attribute:
        start = self.position
        found = self.values.read_attribute(self, type)
        self.marks.append(("value", start, self.end, found))
        return found

    def short_attribute(self, definition: str) -> Attribute:
        start = self.position
        found = super().short_attribute(definition)
        self.mark("value", start, found)
        return found

    def symbol_reference(self) -> SymbolRefAttr:
        start = self.position
        found = super().symbol_reference()
        self.mark("value", start, found)
        return found

    def optional_symbol_name(self) -> str | None:
        start = self.position
        found = super().optional_symbol_name()
        if found is not None:
            self.mark("symbol", start, found)
        return found

    def enum(self, enum: EnumDef) -> EnumValue:
        start = self.position
        found = super().enum(enum)
        self.mark("enum", start, (enum, found))
        return found

    def optional_operand(self) -> Use | None:
        return self.operand() if self.at("%") else None

    def operand(self) -> Use:
        start = self.position
        found = _use(self.text, start)
        if not found:
            self.fail("expected SSA operand", kind=Kind.SHARED)
        self.advance(found.end())
        self.marks.append(("use", start, self.end, name := found[0]))
        return Use(name, start)

    def operands(self, opener: str | None = None) -> list[Use]:
        """Any number between commas, bare or in the given brackets."""
        if opener:
            return self.enclosed(opener, self.operand)
        return self.separated(self.operand) if self.initial == "%" else []

    def add_operand(self, use: Use, type: Type) -> None:
        self.uses.append(use)
        self.operand_types.append(type)

    def add_operands(self, uses: Sequence[Use], types: Type | Sequence[Type]) -> None:
        """With one type for all, or one each."""
        if isinstance(types, Type):
            types = [types] * len(uses)
        elif len(types) != len(uses):
            message = f"number of operands and types do not match: got {len(uses)} operands and {len(types)} types"
            self.fail(message, uses[0].start if uses else self.start)
        self.uses += uses
        self.operand_types += types

    def add_results(self, *types: Type) -> None:
        self.result_types += types

    def set(self, name: str, value: Attribute, start: int | None = None) -> None:
        """Give the op an attribute. Its text runs from `start` to the last token, or is where `value` was read."""
        self.attributes[name] = value
        if start is not None and start < self.end:
            self.marks.append(("attribute", start, self.end, name))
            return
        for _, first, last, payload in reversed(self.marks):
            if payload is value:
                self.marks.append(("attribute", first, last, name))
                return

    def set_segments(self, sizes: Iterable[int], name: str = "operandSegmentSizes") -> None:
        self.attributes[name] = DenseArrayAttr(I32, tuple(sizes))

    def define_symbol(self, optional: bool = False) -> None:
        """`@name`, as `sym_name`."""
        start = self.position
        name = self.optional_symbol_name() if optional else self.symbol_name()
        if name is not None:
            self.set("sym_name", StringAttr(name), start)

    def attr_dict(self, keyword: bool = False) -> dict[str, Attribute]:
        """An optional `{...}`, or `attributes {...}`, whose entries go into the op."""
        if not (self.accept("attributes") if keyword else self.at("{")):
            return {}
        return self._entries()

    def properties(self) -> None:
        """An optional `<{...}>`, whose entries go into the op."""
        if not self.accept("<"):
            return
        start = self.position
        if self.at("{"):
            self.marks.append(("properties", start + 1, start + 1, None))
            entries = self._entries()
            self.property_names += entries
            if not entries:
                self._check_takes_properties(start)
        elif isinstance(aliased := self.attribute(), DictionaryAttr):
            self.attributes.update(aliased.entries)
        elif not aliased.is_foreign and self.catalog.op(self.name):
            self._check_takes_properties(start, aliased)
            words = "expected DictionaryAttr to set properties"
            self.fail(
                f"invalid properties {aliased} for op {self.name}: {words}",
                start,
                Code.INVALID_ATTRIBUTE,
                kind=Kind.SHARED,
            )
        self.expect(">")

    def _check_takes_properties(self, start: int, written: object = "{}") -> None:
        """Not for a named property, which another version of the op may have."""
        op = self.catalog.op(self.name)
        if op and not op.attributes and not any(trait.startswith("AttrSized") for trait in op.traits):
            words = "this operation does not support properties"
            self.fail(
                f"invalid properties {written} for op {self.name}: {words}",
                start,
                Code.INVALID_ATTRIBUTE,
                kind=Kind.SHARED,
            )

    def _entries(self) -> dict[str, Attribute]:
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            start = self.position
            name = self.string() if self.initial == '"' else self.optional_keyword()
            if not name:
                self.fail(
                    "expected attribute name" if name is None else "expected valid attribute name",
                    start,
                    kind=Kind.SHARED,
                )
            if name in entries:
                self.fail(f"duplicate key '{name}' in dictionary attribute", start, Code.REDEFINITION, kind=Kind.SHARED)
            self.mark("attribute_name", start, name)
            if self.accept("="):
                start = self.position
                entries[name] = self.attribute()
            else:
                entries[name] = UNIT
            self.mark("attribute", start, name)

        self.enclosed("{", entry)
        self.attributes.update(entries)
        return entries

    def optional_location(self) -> None:
        if self.initial == "l" and self.sees("loc"):
            start = self.position
            later = self.values.read_location(self)
            self.location_aliases += [(name, Span(first, last).shifted(-self.start)) for name, first, last in later]
            self.mark("location", start)

    def argument(self, type: Type = UNKNOWN) -> Argument:
        """The bare `%name` of a region's argument. Its `type` may also be assigned later."""
        start = self.position
        found = _use(self.text, start)
        if not found:
            self.fail("expected SSA operand", kind=Kind.SHARED)
        self.advance(found.end())
        if "#" in (name := found[0]):
            self.fail("result number not allowed in argument list", start, kind=Kind.SHARED)
        self.marks.append(("argument", start, self.end, name))
        return Argument(name, type)

    def typed_argument(self) -> Argument:
        """`%name: type`, with an optional location."""
        argument = self.argument()
        if not self.accept(":"):
            self.expected("':' and type for SSA operand")
        argument.type = self.read_type()
        self.optional_location()
        return argument

    def assignments(self) -> tuple[list[Argument], list[Use]]:
        """`(%argument = %operand, ...)`."""

        def assignment() -> tuple[Argument, Use]:
            argument = self.argument()
            self.optional_location()
            self.expect("=")
            return argument, self.operand()

        pairs = self.enclosed("(", assignment)
        return [argument for argument, _ in pairs], [use for _, use in pairs]

    def successor(self) -> str:
        start = self.position
        found = self.match(_block)
        if not found:
            self.expected("block name", kind=Kind.SHARED)
        self.mark("successor", start, found[0])
        return found[0]

    def add_successor(self, name: str) -> None:
        self.successors.append(name)

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        """`{ ... }`. Without `arguments`, its first block may declare its own."""
        if not self.at("{"):
            self.expected("'{' to begin a region")
        start = self.position
        region = self.tree.region(self, arguments)
        self.mark("region", start, region)
        return region

    def optional_region(self, arguments: Sequence[Argument] = ()) -> Region:
        """An empty region if none is written."""
        return self.region(arguments) if self.at("{") else Region()

    def implied_region(self) -> Region:
        """A body that the custom form does not show. Checks that look into it end undecided."""
        region = Region()
        region.is_implied = True
        return region

    def wrapped_op(self) -> Region:
        """One op in generic form, as the only op of a region without braces."""
        return self.tree.wrapped_op(self)

    def add_region(self, region: Region) -> Region:
        """Every region that the op declares must be added, in order; `Region()` is an absent one."""
        self.regions.append(region)
        return region

    def ensure_block(self, region: Region) -> None:
        if not region.has_blocks:
            region.blocks.append(Block(region, None, 0))

    def ensure_terminator(self, region: Region, name: str | None = None) -> None:
        """Let the region's last block end in an unwritten terminator: by default, the one that ODS names."""
        self.ensure_block(region)
        region.terminator = name or self.definition.traits["SingleBlockImplicitTerminator"][0]
