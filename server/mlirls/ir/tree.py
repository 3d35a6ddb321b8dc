"""The parse tree. Positions are relative, so that an edit rewrites nothing but its later siblings' offsets."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import chain
from operator import attrgetter
from typing import Any

from mlirls.ir.attributes import Attribute, StringAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Problem, Span
from mlirls.ir.types import UNKNOWN, Type
from mlirls.ir.versions import BASE

_offset = attrgetter("offset")


class Status(Enum):
    COMPLETE = "complete"
    RECOVERED = "recovered"
    """It has a syntax error."""
    OPAQUE = "opaque"
    """We have no definition of its syntax."""
    DIRECTIVE = "directive"
    """No op: a block's label, an alias definition, the `{-# #-}` section, or text that belongs to nothing."""


class Signature:
    """What an op is, apart from its place, the names of its values and the contents of its regions.

    Custom and generic form give equal signatures. Equal ops share one, and with it the verdict of
    every check that looked at nothing else.
    """

    __slots__ = (
        "__weakref__",
        "attributes",
        "declared_verdict",
        "definition",
        "identified",
        "is_complete",
        "is_foreign",
        "is_generic",
        "name",
        "operand_types",
        "passed_rules",
        "property_names",
        "region_count",
        "result_types",
        "rules_verdict",
        "status",
        "successor_count",
        "symbol_name",
        "version",
    )

    def __init__(
        self,
        name: str,
        definition: OpDef | None,
        status: Status,
        operand_types: tuple[Type, ...] = (),
        result_types: tuple[Type, ...] = (),
        attributes: dict[str, Attribute] | None = None,
        region_count: int = 0,
        successor_count: int = 0,
        is_generic: bool = False,
        property_names: tuple[str, ...] = (),
        version: int = BASE,
    ) -> None:
        self.name = name
        self.definition = definition
        self.status = status
        self.is_complete = status is Status.COMPLETE
        self.operand_types = operand_types
        """As the op's own text states or implies them; `UNKNOWN` where it does neither."""
        self.result_types = result_types
        self.attributes = attributes or {}
        """Properties, inherent and discardable attributes alike, as written: defaults are not filled in."""
        symbol = self.attributes.get("sym_name")
        self.symbol_name = symbol.value if isinstance(symbol, StringAttr) else None
        self.region_count = region_count
        self.successor_count = successor_count
        self.is_generic = is_generic
        self.property_names = property_names
        """The names written inside `<{ }>`."""
        self.version = version
        """The MLIR that the op was read as."""
        self.is_foreign: bool | None = None
        self.identified: tuple[Type | Attribute, ...] | None = None
        """Those of its types and attributes that hold an identified one, once that is known."""
        self.declared_verdict: Any = None
        self.rules_verdict: Any = None
        self.passed_rules: tuple[object, ...] = ()


class Node:
    """One op in the text."""

    __slots__ = ("block", "length", "offset", "operands", "regions", "results", "signature", "successors", "syntax")
    block: Block

    def __init__(
        self,
        signature: Signature,
        offset: int,
        length: int,
        results: tuple[tuple[str, int], ...] = (),
        operands: tuple[str, ...] = (),
        regions: tuple[Region, ...] = (),
        successors: tuple[str, ...] = (),
        syntax: SyntaxNotes | None = None,
    ) -> None:
        self.signature = signature
        self.offset = offset
        """From the start of its region."""
        self.length = length
        self.results = results
        """Each name with its count: `%a, %b:2` is `(("%a", 1), ("%b", 2))`."""
        self.operands = operands
        """As written, such as `%b#1`, in the order of the generic form."""
        self.regions = regions
        """One for each region of the op, written or not."""
        self.successors = successors
        self.syntax = syntax

    @property
    def parent(self) -> Node | None:
        return self.block.region.owner

    @property
    def start(self) -> int:
        """From the start of its chunk."""
        return self.block.region.start + self.offset

    def ancestors(self) -> Iterator[Node]:
        node = self.block.region.owner
        while node:
            yield node
            node = node.block.region.owner

    def walk(self, *, so_far: bool = False) -> Iterator[Node]:
        """This op and all inside it, parents first; or only those that have been read."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.regions:
                for region in node.regions[::-1]:
                    for block in () if so_far and region.is_postponed else region.blocks[::-1]:
                        pending += block.nodes[::-1]

    def region_at(self, offset: int) -> Region | None:
        """The region between whose braces an offset in the op lies. They are mostly in the order of the text."""
        likeliest = max(0, bisect_right(self.regions, offset, key=_offset) - 1)
        for region in chain(self.regions[likeliest : likeliest + 1], self.regions):
            if region.offset < offset < region.offset + region.length:
                return region
        return None

    def result_type(self, name: str, number: int = 0) -> Type:
        position = self.result_position(name) + number
        types = self.signature.result_types
        return types[position] if position < len(types) else UNKNOWN

    def result_position(self, name: str) -> int:
        position = 0
        for result, count in self.results:
            if result == name:
                break
            position += count
        return position


class SyntaxNotes:
    """What the parser found in an op's own text, for the few ops where it found anything."""

    __slots__ = ("has_counted_braces", "location_aliases", "problems", "reach")

    def __init__(
        self,
        problems: tuple[Problem, ...] = (),
        reach: int = 0,
        location_aliases: tuple[tuple[str, Span], ...] = (),
        has_counted_braces: bool = False,
    ) -> None:
        self.has_counted_braces = has_counted_braces
        """Its parse depends on whether the whole text lacks a `}`."""
        self.problems = problems
        self.reach = reach
        """How far from the op's start a failed parse looked."""
        self.location_aliases = location_aliases
        """Aliases in `loc(...)`, which may be defined further down."""


class Argument:
    """A block argument."""

    __slots__ = ("block", "is_guess", "name", "position", "type")
    block: Block
    position: int

    def __init__(self, name: str, type: Type = UNKNOWN, is_guess: bool = False) -> None:
        self.name = name
        self.type = type
        self.is_guess = is_guess
        """The name stands in the text of an op that we could not read, which may define it or only use it."""


class Block:
    __slots__ = ("arguments", "label", "nodes", "offset", "region")

    def __init__(self, region: Region, label: str | None, offset: int) -> None:
        self.region = region
        self.label = label
        self.offset = offset
        """From the start of its region."""
        self.arguments: list[Argument] = []
        self.nodes: list[Node] = []
        """Its label, if it has one, is the first."""

    def add_argument(self, argument: Argument) -> None:
        argument.block, argument.position = self, len(self.arguments)
        self.arguments.append(argument)

    def index_at(self, offset: int) -> int:
        """The last op that starts at or before an offset in the region, or -1."""
        return bisect_right(self.nodes, offset, key=_offset) - 1


Definition = Node | Argument


class Region:
    """`{ ... }`, or a whole chunk. A region that is not written has length 0."""

    __slots__ = (
        "blocks",
        "cache",
        "dialect",
        "is_closed",
        "is_guess",
        "is_implied",
        "is_postponed",
        "length",
        "offset",
        "owner",
        "read_later",
        "terminator",
        "values",
    )
    read_later: Callable[[Any], None]

    def __init__(self, offset: int = 0, dialect: str | None = None) -> None:
        self.owner: Node | None = None
        self.offset = offset
        """From the start of its op."""
        self.length = 0
        self.dialect = dialect
        """The dialect whose prefix its ops may leave out: empty for none, None if we cannot know."""
        self.is_closed = True
        """If its `}` is missing, its length counts that one character all the same."""
        self.is_guess = False
        """We guessed its op's syntax, whose parser may add a block or a terminator to it, or let it shadow names."""
        self.is_implied = False
        """The custom form stands for a body that it does not show, so nothing is known of its blocks."""
        self.is_postponed = False
        self.blocks: list[Block] = []
        self.terminator: str | None = None
        """The op that the custom form adds to its last block if that does not end in a terminator."""
        self.values: dict[str, Definition] = {}
        """The first definition of each name directly in it."""
        self.cache: dict[str, Any] | None = None
        """Facts derived from its contents. An edit anywhere inside drops them."""

    @property
    def start(self) -> int:
        """From the start of its chunk."""
        start, owner = self.offset, self.owner
        while owner:
            region = owner.block.region
            start += owner.offset + region.offset
            owner = region.owner
        return start

    @property
    def has_blocks(self) -> bool:
        return self.is_postponed or bool(self.blocks)

    @property
    def parent(self) -> Region | None:
        return self.owner.block.region if self.owner else None

    def nodes(self) -> Iterator[Node]:
        for block in self.blocks:
            yield from block.nodes

    def block_at(self, offset: int) -> Block | None:
        """The block that holds an offset in the region."""
        return self.blocks[max(0, bisect_right(self.blocks, offset, key=_offset) - 1)] if self.blocks else None

    def find(self, name: str) -> Definition | None:
        """What a value's name means here."""
        region = self
        while (found := region.values.get(name)) is None and region.owner:
            region = region.owner.block.region
        return found

    def locate(self, offset: int) -> tuple[Region, Node | None]:
        """The innermost region around an offset in this one, and its op that holds the offset, if any."""
        region = self
        while True:
            block = region.block_at(offset)
            index = block.index_at(offset) if block else -1
            if block is None or index < 0 or offset > block.nodes[index].offset + block.nodes[index].length:
                return region, None
            node = block.nodes[index]
            offset -= node.offset
            inner = node.region_at(offset)
            if inner is None:
                return region, node
            region, offset = inner, offset - inner.offset


class PostponedRegion(Region):
    """It is read when its contents are first asked for, and is an ordinary region from then on."""

    __slots__ = ()

    def __init__(self, offset: int, length: int, dialect: str | None, read: Callable[[PostponedRegion], None]) -> None:
        super().__init__(offset, dialect)
        self.length, self.is_postponed, self.read_later = length, True, read
        del self.blocks, self.values

    def __getattr__(self, name: str) -> Any:
        if name not in ("blocks", "values"):
            raise AttributeError(name)
        self.read_later(self)
        return getattr(self, name)

    def fill(self, read: Region) -> None:
        self.blocks, self.values, self.is_postponed = read.blocks, read.values, False
        for block in self.blocks:
            block.region = self
        del self.read_later
        self.__class__ = Region  # type: ignore[assignment]  # `__getattr__` slows every attribute


def nodes_between(region: Region, start: int, end: int) -> Iterator[Node]:
    """The ops at any depth that touch a range of the chunk, parents first."""
    origin = region.start
    for block in region.blocks:
        for index in range(max(0, block.index_at(start - origin)), block.index_at(end - origin) + 1):
            node = block.nodes[index]
            if origin + node.offset + node.length >= start:
                yield node
                for inner in node.regions:
                    yield from nodes_between(inner, start, end)


def split_use(operand: str) -> tuple[str, int]:
    """`%b#1` as `("%b", 1)`."""
    name, _, number = operand.partition("#")
    return name, int(number[:18] or 0)
