"""The IR as a rule sees it.

Whatever a rule reads beyond its own op's signature is recorded, so the engine knows which edits can change its
verdict. Reading something that we could not parse raises `Undecided`, which ends the rule without a verdict.
"""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from mlirls.ir import tree
from mlirls.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DenseElementsAttr,
    DialectAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import NAME, AnyCode, Code, Fix, Note, Part, Problem, Remedy, Severity, Undecided, rule_id
from mlirls.ir.types import Type
from mlirls.ir.versions import Versions
from mlirls.support.spelling import nearest
from mlirls.syntax.reader import enum_value
from mlirls.verify import scopes

if TYPE_CHECKING:
    from mlirls.verify.hooks import ParameterCheck
    from mlirls.verify.inspection import Inspection

A = TypeVar("A", bound=Attribute)
T = TypeVar("T")
_LONGEST_SPLAT = 1 << 16


class Op:
    """`name`, `is_known`, `parent` and the reporting methods work for any op; the rest need one that is sound."""

    __slots__ = ("_inspection", "_node", "name")

    def __init__(self, node: tree.Node, inspection: Inspection) -> None:
        self._node = node
        self.name = node.signature.name
        self._inspection = inspection

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Op) and other._node is self._node

    def __hash__(self) -> int:
        return id(self._node)

    # What the op is

    @property
    def is_known(self) -> bool:
        return self._node.signature.definition is not None

    @property
    def is_read(self) -> bool:
        """Whether it was read in full."""
        return self._node.signature.is_complete

    @property
    def is_generic(self) -> bool:
        return self._node.signature.is_generic

    @property
    def is_implicit(self) -> bool:
        """Whether it is a terminator that the text leaves out."""
        return not self._node.length

    @property
    def as_written(self) -> tree.Signature:
        """Its types and attributes, even if it fails its ODS checks. They say nothing of any other op."""
        return self._node.signature

    @property
    def successor_count(self) -> int:
        return len(self._node.successors)

    @property
    def operand_names(self) -> tuple[str, ...]:
        self._inspection.is_contextual = True
        return self._node.operands

    @property
    def definition(self) -> OpDef:
        if (definition := self._node.signature.definition) is None:
            raise Undecided
        return definition

    def has_trait(self, trait: str) -> bool:
        """Undecided if a project's copy of an op lacks a trait of ours: it may have it under another name."""
        if trait in self.definition.traits:
            return True
        target = self._inspection.rulebook.target
        if target.is_own(self.definition) and (known := target.base.op(self.name)) and trait in known.traits:
            raise Undecided
        return False

    def is_a(self, *names: str) -> bool:
        """Like comparing `name`, but undecided for an op that may be a misspelling or from a newer MLIR."""
        signature = self._node.signature
        if signature.definition is None and not signature.is_complete:
            raise Undecided
        return self.name in names

    @property
    def _signature(self) -> tree.Signature:
        if self._node is not self._inspection.subject:
            self._inspection.require_sound(self._node)
        return self._node.signature

    def _own_name(self, name: str) -> str:
        """What this version of the op calls the part that rules know by `name`."""
        definition = self._node.signature.definition
        if definition is None or name in definition.attributes or name in definition.groups:
            return name
        return self._inspection.rule_set(self._node).renamed.get(name, name)

    def _group(self, name: str) -> tuple[str, range]:
        """Whether a group holds operands or results, and where. One that this version of the op lacks is empty."""
        declared, groups = self._inspection.sound(self._node), self.definition.groups
        found = groups.get(name) or groups.get(self._own_name(name))
        if found is None:
            if self._inspection.rulebook.target.base.op(self.name) is self.definition:
                raise KeyError(name)
            return "operand", range(0)
        return found[0], (declared.operand_groups if found[0] == "operand" else declared.result_groups)[found[1]]

    # The version

    @property
    def versions(self) -> Versions:
        """Those that the op is judged as: the user's, or several if we cannot tell which that is."""
        return self._inspection.rule_set(self._node).versions

    def since(self, version: int) -> bool:
        """Whether the user surely has this version or a later one. If that is in doubt, so is the op's verdict."""
        return self._is_surely_in(Versions(since=version))

    def until(self, version: int) -> bool:
        return self._is_surely_in(Versions(until=version))

    def _is_surely_in(self, asked: Versions) -> bool:
        is_sure = asked.covers(self.versions)
        self._inspection.is_in_doubt |= not is_sure and asked.meets(self.versions)
        return is_sure

    def definition_of(self, name: str) -> OpDef | None:
        """Of an op that this one names."""
        return self._inspection.rulebook.target.catalog.op(name)

    def parameter_rule(self, attribute: str) -> ParameterCheck | None:
        """The rule that a dialect has for its attribute on this function's arguments and results."""
        check = self._inspection.rulebook.parameter_rule(attribute, self.versions)
        return check and (lambda *given: (replace(each, rule=rule_id(check)) for each in check(*given)))

    # Types

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return self._signature.operand_types

    @property
    def result_types(self) -> tuple[Type, ...]:
        return self._signature.result_types

    @property
    def result_type(self) -> Type:
        return self._signature.result_types[0]

    def positions(self, group: str) -> range:
        """Where a group of operands or results stands among all of them."""
        return self._group(group)[1]

    def types(self, group: str) -> tuple[Type, ...]:
        """Of a group of operands or results, by its ODS name."""
        (kind, positions), signature = self._group(group), self._node.signature
        types = signature.operand_types if kind == "operand" else signature.result_types
        return types[positions.start : positions.stop]

    def type(self, group: str) -> Type:
        return self._first(self.types(group), group)

    def _first(self, items: Sequence[T], group: str) -> T:
        if not items and self._own_name(group) not in self.definition.groups:
            raise Undecided
        return items[0]

    def optional_type(self, group: str) -> Type | None:
        return next(iter(self.types(group)), None)

    # Attributes

    @property
    def attributes(self) -> dict[str, Attribute]:
        """As written, discardable ones too."""
        return self._signature.attributes

    def has(self, name: str) -> bool:
        """Whether an attribute is written, or a group of values is not empty."""
        name = self._own_name(name)
        return name in self.attributes or (name in self.definition.groups and bool(self.positions(name)))

    def attr(self, name: str) -> Attribute | None:
        """As written, or its default."""
        found = self._signature.attributes.get(name := self._own_name(name))
        return self._inspection.default(self.definition, name) if found is None else found

    def get(self, name: str, kind: builtins.type[A]) -> A | None:
        """None if it is absent or of another kind."""
        found = self.attr(name)
        return found if isinstance(found, kind) else None

    def require(self, name: str, kind: builtins.type[A]) -> A:
        """An attribute that ODS requires, or gives a default."""
        found = self.get(name, kind)
        if found is None:
            raise Undecided
        return found

    def integer(self, name: str) -> int:
        return self.require(name, IntegerAttr).value

    def optional_integer(self, name: str) -> int | None:
        found = self.get(name, IntegerAttr)
        return found.value if found else None

    def flag(self, name: str) -> bool:
        """A unit attribute that is there, or a bool that is true."""
        found = self.attr(name)
        return bool(found.value) if isinstance(found, IntegerAttr) else found is not None

    def string(self, name: str) -> str | None:
        found = self.get(name, StringAttr)
        return found.value if found else None

    def type_attr(self, name: str) -> Type | None:
        found = self.get(name, TypeAttr)
        return found.value if found else None

    def array(self, name: str) -> tuple[Attribute, ...]:
        """Empty if it is absent."""
        found = self.get(name, ArrayAttr)
        return found.items if found else ()

    def integers(self, name: str) -> tuple[int, ...]:
        """The items of a dense array, an array of integers or a dense constant. Empty if it is absent."""
        found = self.attr(name)
        return () if found is None else integers_of(found)

    def enum_value(self, name: str) -> EnumValue | None:
        found = self.attr(name)
        if isinstance(found, DialectAttr) and found.params and isinstance(value := found.params[0][1], EnumValue):
            return value
        if isinstance(found, IntegerAttr) and (
            enum := self.definition.attributes[self._own_name(name)].constraint.enum
        ):
            return enum_value(enum, found.value % (1 << enum.width))
        if found is None:
            return None
        raise Undecided

    def enum(self, name: str) -> str | None:
        """An enum's case, by its keyword."""
        found = self.enum_value(name)
        return None if found is None else str(found)

    def flags(self, name: str) -> tuple[str, ...]:
        """The flags that are set in a bit enum."""
        found = self.enum_value(name)
        return found.keywords if found and found.number else ()

    # Values

    @property
    def operands(self) -> list[Value]:
        return [Value(self._inspection, type, self._node, at) for at, type in enumerate(self.operand_types)]

    @property
    def results(self) -> list[Value]:
        return [Value(self._inspection, type, None, at, self._node) for at, type in enumerate(self.result_types)]

    def values(self, group: str) -> list[Value]:
        kind, positions = self._group(group)
        values = self.operands if kind == "operand" else self.results
        return values[positions.start : positions.stop]

    def value(self, group: str) -> Value:
        return self._first(self.values(group), group)

    # The tree

    @property
    def parent(self) -> Op:
        """An op at the top of a file has the implicit module as its parent, which has none: see `is_top`."""
        if self.is_top:
            raise Undecided
        return Op(self._node.block.region.owner or self._inspection.module, self._inspection)

    @property
    def is_top(self) -> bool:
        """Whether this is the outermost op."""
        self._inspection.is_contextual = True
        return self._node is self._inspection.module

    def ancestors(self) -> Iterator[Op]:
        op = self
        while not op.is_top:
            op = op.parent
            yield op

    def enclosing(self, *names: str, trait: str | None = None) -> Op | None:
        """The nearest ancestor with one of the names or the trait. Undecided if an unknown one may have the trait."""
        return next((op for op in self.ancestors() if op.is_a(*names) or (trait and op.has_trait(trait))), None)

    @property
    def block(self) -> Block:
        if self.is_top:
            raise Undecided
        return Block(self._node.block, self._inspection)

    @property
    def regions(self) -> list[Region]:
        self._inspection.is_contextual |= bool(self._signature.region_count)
        return [Region(region, self._inspection) for region in self._node.regions]

    def region(self, name: str) -> Region:
        return self.regions[[region.name for region in self.definition.regions].index(self._own_name(name))]

    @property
    def successors(self) -> list[Block]:
        region = self._node.block.region
        self._inspection.watch(region)
        labels = scopes.labels(region)
        if any(name not in labels for name in self._node.successors):
            raise Undecided
        return [Block(labels[name], self._inspection) for name in self._node.successors]

    def walk(self) -> Iterator[Op]:
        """All ops inside this one, parents first."""
        for region in self._node.regions:
            yield from Region(region, self._inspection).walk()

    # Symbols

    @property
    def symbol_name(self) -> str | None:
        return self._node.signature.symbol_name

    def lookup(self, reference: SymbolRefAttr | str) -> Op | None:
        """A symbol in the nearest symbol table, which may be this op. None only if it is surely missing."""
        path = (reference,) if isinstance(reference, str) else reference.path
        found = self._inspection.lookup(self._node, path)
        return Op(found, self._inspection) if found else None

    def undefined_symbol(self, attribute: str, reference: SymbolRefAttr, message: str, plain: bool = False) -> Problem:
        """The error for a `lookup` that gave None, with the nearest name and its fix."""
        *outer, leaf = reference.path
        near = nearest(leaf, self._inspection.symbol_names(self._node, tuple(outer)))
        mended = near and str(SymbolRefAttr((*outer, near)))
        is_whole = mended and self.attributes.get(attribute) is reference
        fix = Fix.replace(Part("attribute", attribute), mended) if mended and is_whole else None
        return self.error(message, attribute, meant=mended, fix=fix, code=Code.UNDEFINED_SYMBOL, plain=plain)

    # Reporting

    def part(self, at: str | Part | Value | None) -> Part:
        """A name stands for an attribute, a region, an operand group's first operand or a result group's type."""
        if at is None or isinstance(at, Part):
            return at or NAME
        if isinstance(at, Value):
            return at.part_of(self._node)
        definition, at = self._node.signature.definition, self._own_name(at)
        if definition and at in definition.groups:
            kind = definition.groups[at][0]
            positions = self.positions(at)
            return Part("operand" if kind == "operand" else "result_type", positions[0]) if positions else NAME
        return Part("attribute", at)

    def type_part(self, group: str) -> Part:
        """The text that states the type of a group's first value."""
        kind, positions = self._group(group)
        return Part("operand_type" if kind == "operand" else "result_type", positions[0]) if positions else NAME

    def error(
        self,
        message: str,
        at: str | Part | Value | None = None,
        *,
        fix: Fix | None = None,
        code: AnyCode = Code.VERIFIER,
        plain: bool = False,
        note: tuple[str, Op] | tuple[str, Op, Remedy] | None = None,
        meant: str | None = None,
        is_beyond_mlir: bool = False,
        severity: Severity = Severity.ERROR,
    ) -> Problem:
        """An error on this op. Unless it is `plain`, `'dialect.name' op ` goes before the message, as in MLIR.

        `note` points at another op, and may say how that one could be mended. `meant` is a name to suggest.
        """
        return Problem(
            code,
            message if plain else f"'{self.name}' op {message}",
            self.part(at),
            severity,
            (fix,) if fix else (),
            (Note(note[0], note[1]._node),) if note else (),
            None if self._node is self._inspection.subject else self._node,
            meant=meant,
            remedy=note[2] if note and len(note) == 3 else None,
            is_beyond_mlir=is_beyond_mlir,
        )


class Value:
    """An operand, a result or a block argument. Two are equal if they are the same SSA value."""

    __slots__ = ("_definition", "_index", "_inspection", "_user", "type")

    def __init__(
        self,
        inspection: Inspection,
        type: Type,
        user: tree.Node | None,
        index: int,
        definition: tree.Definition | None = None,
    ) -> None:
        self.type = type
        self._inspection = inspection
        self._user = user
        self._index = index
        self._definition = definition

    def _resolve(self) -> tuple[tree.Definition, int]:
        self._inspection.is_contextual = True
        if self._user:
            return self._inspection.resolve(self._user, self._index)
        assert self._definition
        return self._definition, self._index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Value) and self._resolve() == other._resolve()

    def __hash__(self) -> int:
        return hash(self._resolve())

    @property
    def owner(self) -> Op | None:
        """The op that defines it, or None for a block argument."""
        definition, _ = self._resolve()
        return Op(definition, self._inspection) if isinstance(definition, tree.Node) else None

    @property
    def block(self) -> Block:
        """Where it is defined."""
        return Block(self._resolve()[0].block, self._inspection)

    @property
    def position(self) -> int:
        """Among its op's results, or its block's arguments."""
        return self._resolve()[1]

    @property
    def constant(self) -> Attribute | None:
        """Its value, if a constant op defines it."""
        owner = self.owner
        return owner.attr("value") if owner and owner.has_trait("ConstantLike") else None

    @property
    def uses(self) -> list[tuple[Op, int]]:
        """Each op that uses it, with the operand's position."""
        definition, position = self._resolve()
        self._inspection.watch(definition.block.region)
        users = scopes.users(definition.block.region).get((definition, position), ())
        return [(Op(node, self._inspection), index) for node, index in users]

    def part_of(self, node: tree.Node) -> Part:
        if self._user is node:
            return Part("operand", self._index)
        return Part("result_type", self._index) if self._definition is node else NAME


class Block:
    __slots__ = ("_inspection", "_raw")

    def __init__(self, raw: tree.Block, inspection: Inspection) -> None:
        self._raw = raw
        self._inspection = inspection

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Block) and other._raw is self._raw

    def __hash__(self) -> int:
        return id(self._raw)

    @property
    def region(self) -> Region:
        return Region(self._raw.region, self._inspection)

    @property
    def argument_types(self) -> tuple[Type, ...]:
        self._inspection.require_arguments(self._raw)
        return tuple([argument.type for argument in self._raw.arguments])

    @property
    def arguments(self) -> list[Value]:
        self._inspection.require_arguments(self._raw)
        return [Value(self._inspection, each.type, None, each.position, each) for each in self._raw.arguments]

    @property
    def ops(self) -> list[Op]:
        """With the implicit terminator, if there is one."""
        return [Op(node, self._inspection) for node in self._inspection.nodes(self._raw)]

    @property
    def last(self) -> Op | None:
        """The last op, which may be an implicit terminator, or no terminator at all."""
        node = self._inspection.last(self._raw)
        return Op(node, self._inspection) if node else None


class Region:
    __slots__ = ("_inspection", "_raw")

    def __init__(self, raw: tree.Region, inspection: Inspection) -> None:
        self._raw = raw
        self._inspection = inspection

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and other._raw is self._raw

    def __hash__(self) -> int:
        return id(self._raw)

    @property
    def owner(self) -> Op:
        return Op(self._raw.owner or self._inspection.module, self._inspection)

    @property
    def is_implied(self) -> bool:
        return self._raw.is_implied

    @property
    def blocks(self) -> list[Block]:
        if self._raw.is_implied:
            raise Undecided
        return [Block(block, self._inspection) for block in self._raw.blocks]

    @property
    def entry(self) -> Block | None:
        if self._raw.is_implied:
            raise Undecided
        return Block(self._raw.blocks[0], self._inspection) if self._raw.blocks else None

    def walk(self) -> Iterator[Op]:
        """All ops inside it, parents first. Implied bodies are passed over."""
        for block in self._raw.blocks:
            for op in Block(block, self._inspection).ops:
                yield op
                yield from op.walk()


def integers_of(attribute: Attribute) -> tuple[int, ...]:
    """The items of a dense array, an array of integers or a dense constant. Undecided for anything else."""
    items: tuple[object, ...] = (None,)
    if isinstance(attribute, DenseArrayAttr):
        items = attribute.values
    elif isinstance(attribute, ArrayAttr):
        items = tuple(item.value if isinstance(item, IntegerAttr) else None for item in attribute.items)
    elif isinstance(attribute, DenseElementsAttr) and attribute.values is not None:
        count = attribute.type.element_count or 0
        if not attribute.is_splat or count <= _LONGEST_SPLAT:
            items = attribute.values * count if attribute.is_splat else attribute.values
    integers = tuple([item for item in items if isinstance(item, int)])
    if len(integers) != len(items):
        raise Undecided
    return integers
