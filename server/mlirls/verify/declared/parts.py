"""An op's named parts, as its predicates see them."""

from __future__ import annotations

from dataclasses import dataclass

from mlirls.catalog.predicates import derive
from mlirls.catalog.predicates.evaluation import walk
from mlirls.ir.attributes import Attribute
from mlirls.ir.definitions import Expr, OpConstraint, OpDef
from mlirls.ir.problems import NAME, Fix, Part, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import Type


def named_parts(predicate: Expr) -> list[str]:
    return list(dict.fromkeys(expr[1] for expr in walk(predicate) if expr[0] == "part"))


def _known(types: tuple[Type, ...]) -> tuple[Type, ...]:
    if any(type.is_foreign for type in types):
        raise Undecided
    return types


@dataclass(slots=True)
class Parts:
    signature: Signature
    definition: OpDef
    operand_groups: tuple[range, ...]
    result_groups: tuple[range, ...]

    def all_operands(self) -> tuple[Type, ...]:
        return _known(self.signature.operand_types)

    def all_results(self) -> tuple[Type, ...]:
        return _known(self.signature.result_types)

    def part(self, name: str) -> Type | tuple[Type, ...] | Attribute | None:
        if name not in self.definition.groups:
            return self._attribute(name)
        side, number = self.definition.groups[name]
        if side == "operand":
            group, at, types = (
                self.definition.operands[number],
                self.operand_groups[number],
                self.signature.operand_types,
            )
        else:
            group, at, types = self.definition.results[number], self.result_groups[number], self.signature.result_types
        held = _known(types[at.start : at.stop])
        return held if group.arity in ("variadic", "nested") else next(iter(held), None)

    def _attribute(self, name: str) -> Attribute | None:
        attribute, declared = self.signature.attributes.get(name), self.definition.attributes[name]
        if attribute.is_foreign if attribute else declared.default is not None:
            raise Undecided
        return attribute

    def place(self, name: str) -> Part:
        if name not in self.definition.groups:
            return Part("attribute", name)
        side, number = self.definition.groups[name]
        positions = (self.operand_groups if side == "operand" else self.result_groups)[number]
        return Part("operand_type" if side == "operand" else "result_type", positions[0]) if positions else NAME

    def blame(self, constraint: OpConstraint) -> tuple[Part, tuple[Fix, ...]]:
        """The part that most likely breaks a constraint, with a fix if its type follows from another's."""
        names = named_parts(constraint.predicate)
        for derivation in self.definition.derivations:
            if (
                derivation.source in names
                and derivation.target in names
                and derivation.target in self.definition.groups
            ):
                try:
                    source, found = self.part(derivation.source), self.part(derivation.target)
                except (Undecided, KeyError):
                    continue
                wanted = None if source is None else derive(derivation.transform, source)
                if isinstance(wanted, Type) and isinstance(found, Type) and wanted is not found:
                    at = self.place(derivation.target)
                    return at, (Fix.replace(at, str(wanted)),) if at.kind == "result_type" else ()
        return self.place(names[-1]) if names else NAME, ()
