"""An op's inherent attributes and properties: those it needs, and the constraint on each."""

from __future__ import annotations

from dataclasses import replace

from mlirls.catalog.predicates import accepts, verdicts_of
from mlirls.catalog.predicates.functions import width
from mlirls.catalog.predicates.kinds import KIND_OF_CLASS, is_kind, scalar_type
from mlirls.ir.attributes import Attribute, DenseArrayAttr, DialectAttr, FloatAttr, ForeignAttr, IntegerAttr
from mlirls.ir.definitions import AttrConstraint, AttributeDef, OpDef
from mlirls.ir.problems import Code, Fix, Part, Severity, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import NONE
from mlirls.verify.declared.failure import Failure, failure
from mlirls.verify.declared.properties import intended_property, misspelt_property


class AttributeChecks:
    def __init__(self, definition: OpDef) -> None:
        self._declared = definition.attributes
        self._has_custom_syntax = definition.has_custom_syntax
        self._required = sorted(name for name, declared in self._declared.items() if _is_required(declared))
        self._verdicts = {name: verdicts_of(declared.constraint) for name, declared in self._declared.items()}

    def check(self, signature: Signature) -> int:
        """Gives the number of checks that could not tell."""
        for name in self._required:
            if name not in signature.attributes:
                raise _missing(signature, self._declared[name])
        undecided = 0
        for name, attribute in signature.attributes.items():
            verdicts = self._verdicts.get(name)
            if verdicts is not None and not (is_accepted := verdicts[attribute]):
                if is_accepted is False or _is_of_another_dialect(self._declared[name].constraint, attribute):
                    raise self._unfit(signature, self._declared[name], attribute)
                undecided += 1
        return undecided

    def _unfit(self, signature: Signature, declared: AttributeDef, attribute: Attribute) -> Failure:
        name, at = declared.name, Part("attribute", declared.name)
        words = _unsatisfied(declared)
        retyped = _retyped(declared.constraint, attribute) if signature.is_generic else None
        fixes = [Fix.replace(at, str(retyped))] if retyped else []
        if declared.property_kind or _is_storable(declared.constraint, attribute):
            return failure(signature, Code.CONSTRAINT, words, at, *fixes)
        if signature.is_generic or not self._has_custom_syntax or name in signature.property_names:
            conversion = f" (Invalid attribute `{name}` in property conversion: {attribute})"
            return failure(
                signature, Code.CONSTRAINT, words + conversion * (name in signature.property_names), at, *fixes
            )
        # After a hand-written parser, MLIR drops an attribute of the wrong class in silence.
        if not declared.optional:
            return failure(signature, Code.CONSTRAINT, f"requires attribute '{name}', and this {words}", at)
        dropped = failure(signature, Code.CONSTRAINT, f"{words}, so MLIR drops it", at)
        return Failure(replace(dropped.problem, severity=Severity.WARNING))


def _is_of_another_dialect(constraint: AttrConstraint, attribute: Attribute) -> bool:
    """Whatever `#accc<...>` may be, it is not the attribute of `acc` that is asked for."""
    if not constraint.definition or not isinstance(attribute, ForeignAttr) or not attribute.name[:1].isalpha():
        return False
    return attribute.name.partition(".")[0] != constraint.definition.partition(".")[0]


def _is_required(declared: AttributeDef) -> bool:
    """An empty default can fail the attribute's own constraint."""
    element = declared.default and scalar_type(declared.default.removeprefix("array<").removesuffix(">"))
    if element and accepts(declared.constraint, DenseArrayAttr(element, ())) is False:
        return declared.constraint.storage.startswith("Dense")
    return not declared.optional and not declared.property_kind


def _unsatisfied(declared: AttributeDef) -> str:
    what = "property" if declared.property_kind else "attribute"
    return f"{what} '{declared.name}' failed to satisfy constraint: {declared.constraint.summary}"


def _missing(signature: Signature, declared: AttributeDef) -> Failure:
    if written := intended_property(signature, declared.name):
        return Failure(misspelt_property(signature, written, declared.name))
    words = _unsatisfied(declared) if declared.optional else f"requires attribute '{declared.name}'"
    return failure(signature, Code.MISSING_ATTRIBUTE, words)


def _is_storable(constraint: AttrConstraint, attribute: Attribute) -> bool:
    """Whether an attribute that fails a constraint is at least of its class."""
    if constraint.definition:
        return isinstance(attribute, DialectAttr) and attribute.name == constraint.definition
    if constraint.enum or constraint.storage not in KIND_OF_CLASS:
        return False
    try:
        return is_kind(attribute, KIND_OF_CLASS[constraint.storage])
    except Undecided:
        return True


def _retyped(constraint: AttrConstraint, number: Attribute) -> Attribute | None:
    """The same number with the type that the constraint wants, if it then fits."""
    type = scalar_type(constraint.value_type or "")
    if type is None or type is NONE or not isinstance(number, IntegerAttr | FloatAttr):
        return None
    if isinstance(number, IntegerAttr) and number.value.bit_length() >= width(type):
        return None
    retyped = replace(number, type=type)
    return retyped if accepts(constraint, retyped) else None
