"""The clauses that bind values to the arguments of an op's region."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from mlirls.dialects.omp import dialect
from mlirls.dialects.omp.clause_syntax import Fields, after_arrow, read_case
from mlirls.ir.attributes import UNIT, ArrayAttr, Attribute, DenseArrayAttr, SymbolRefAttr
from mlirls.ir.tree import Argument
from mlirls.ir.types import I1, I64, Type
from mlirls.syntax import tokens
from mlirls.syntax.op_parser import OpParser, Use

_starts_with_label = re.compile(rf"\{{{tokens.SPACE}\^").match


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
            self.modifier = read_case(p, "reduction_modifier")
            p.expect(",")
        p.separated(self._read_entry)
        start, self.types = p.position, p.colon_types()
        if len(self.types) != len(self.uses):
            p.fail(f"invalid `{self.name}` format: {len(self.uses)} values, but {len(self.types)} types", start)
        p.expect(")")
        self.needs_barrier = self.name == "private" and p.since(21) and p.accept("private_barrier")
        for argument, type in zip(self.arguments, self.types, strict=True):
            argument.type = type

    def _read_entry(self) -> None:
        p = self.p
        if self._reduces:
            self.by_reference.append(int(p.accept("byref")))
        if self._reduces or self.name == "private":
            self.symbols.append(p.attribute_of_kind(SymbolRefAttr))
        self.uses.append(p.operand())
        self.arguments.append(after_arrow(p).argument())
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
        barrier = (UNIT if self.needs_barrier else None,) if self.p.since(21) else ()
        private = self.uses, self.types, symbols, *barrier
        indices = DenseArrayAttr(I64, tuple(self.map_indices)) if self.uses else None
        return (*private, indices) if self.maps_privates else private


_REGION_CLAUSES = {
    "PrivateRegion": ("private",),
    "PrivateReductionRegion": ("private", "reduction"),
    "InReductionPrivateRegion": ("in_reduction", "private"),
    "InReductionPrivateReductionRegion": ("in_reduction", "private", "reduction"),
    "TaskReductionRegion": ("task_reduction",),
    "UseDeviceAddrUseDevicePtrRegion": ("use_device_addr", "use_device_ptr"),
    "HostEvalInReductionMapPrivateRegion": ("host_eval", "in_reduction", "map_entries", "private"),
    "MappedRegion": ("has_device_addr", "host_eval", "map_entries", "private"),
    "TargetOpRegion": ("has_device_addr", "host_eval", "in_reduction", "map_entries", "private"),
}
"""The clauses that may stand before a region, in the only order that MLIR reads."""


def _register_region(directive: str, names: tuple[str, ...]) -> None:
    @dialect.directive(directive)
    def clauses_and_region(p: OpParser) -> Fields:
        clauses = [_Binding(p, name, maps_privates=p.name == "omp.target") for name in names]
        for clause in clauses:
            if p.accept(clause.name):
                clause.read()
        if p.peek() in names:
            p.fail(f"expected '{{' to begin a region; these clauses go once each, in order: {', '.join(names)}")
        arguments = [argument for clause in clauses for argument in clause.arguments]
        if arguments and p.target.may_be(until=19) and _starts_with_label(p.text, p.position):
            p.fail("invalid block name in region with named arguments")  # Failing here lets MLIR 19's reading win.
        return p.region(arguments), *(value for clause in clauses for value in clause.fields())


for _directive, _names in _REGION_CLAUSES.items():
    _register_region(_directive, _names)
