"""Runs an op's declared checks in MLIR's order."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from mlirls.catalog.model import AttributeDef, OpDef, ValueDef
from mlirls.catalog.predicates import Verdicts, verdicts_of
from mlirls.catalog.predicates.evaluation import CANNOT_TELL, compile_expression, verdict
from mlirls.catalog.predicates.functions import width
from mlirls.catalog.predicates.kinds import KIND_OF_CLASS, is_kind, scalar_type
from mlirls.ir.attributes import Attribute, DialectAttr, FloatAttr, IntegerAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Fix, Part, Problem, Severity, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import Type
from mlirls.verify.declared.failure import Failure, failure
from mlirls.verify.declared.groups import Side, check_counts, check_nested, split, too_many
from mlirls.verify.declared.parts import Parts, named_parts
from mlirls.verify.declared.properties import declared_names, intended_property, misspelt_property, unknown_properties
from mlirls.verify.declared.traits import TRAITS, Typed

MOST_REMEMBERED = 256
"""Valid signatures, for each op."""


@dataclass(frozen=True, slots=True)
class Declared:
    problems: tuple[Problem, ...] = ()
    undecided: int = 0
    """How many checks could not tell."""
    failed: bool = False
    """Whether a problem is an error."""
    operand_groups: tuple[range, ...] = ()
    """The positions of each `ValueDef`. Both are empty if they could not be worked out."""
    result_groups: tuple[range, ...] = ()


class _Plan:
    """What is worked out once for a definition."""

    def __init__(self, definition: OpDef) -> None:
        attributes = definition.attributes.values()
        self.names = declared_names(definition)
        self.name_set = frozenset(self.names)
        self.required = sorted(held.name for held in attributes if not held.optional and not held.property_kind)
        self.attributes = {held.name: verdicts_of(held.constraint) for held in attributes}
        self.constraints = [(held, compile_expression(held.predicate)) for held in definition.constraints]
        self.traits = [TRAITS[name] for name in definition.traits if name in TRAITS]
        read = {name for held in definition.constraints for name in named_parts(held.predicate)}
        read |= {group.segments for group in definition.operands if group.segments}
        self.shaping = [name for name in self.names if name in read or name not in definition.attributes]
        """The attributes that the checks on values look at."""
        self.valid: dict[Hashable, Declared] = {}
        """The verdicts of those checks."""


_plans: WeakKeyDictionary[OpDef, _Plan] = WeakKeyDictionary()


def check_declared(signature: Signature) -> Declared:
    definition = signature.definition
    if definition is None:
        return Declared()
    plan = _plans.get(definition) or _plans.setdefault(definition, _Plan(definition))
    try:
        declared = _check(signature, definition, plan)
    except Failure as failed:
        declared = Declared((failed.problem,), failed=True)
    except Undecided:
        declared = Declared(undecided=1)
    if plan.name_set.issuperset(signature.property_names):
        return declared
    blamed = [problem.at for problem in declared.problems if problem.severity is Severity.ERROR]
    warnings = [problem for problem in unknown_properties(signature, plan.names) if problem.at not in blamed]
    return replace(declared, problems=(*declared.problems, *warnings))


def _check(signature: Signature, definition: OpDef, plan: _Plan) -> Declared:
    shaping = tuple(map(signature.attributes.get, plan.shaping)) if plan.shaping else ()
    counts = signature.region_count, signature.successor_count
    key = (signature.operand_types, signature.result_types, counts, shaping, signature.is_generic)
    declared = plan.valid.get((*key, signature.property_names))
    if declared:
        undecided = _check_attributes(signature, definition, plan)
    else:
        check_counts(signature, definition)
        parts = Parts(
            signature, definition, split(signature, definition, "operand"), split(signature, definition, "result")
        )
        undecided = _check_attributes(signature, definition, plan)
        declared = Declared((), _check_values(parts, plan), False, parts.operand_groups, parts.result_groups)
        if len(plan.valid) >= MOST_REMEMBERED:
            plan.valid.clear()
        plan.valid[*key, signature.property_names] = declared
    return replace(declared, undecided=declared.undecided + undecided) if undecided else declared


def _check_attributes(signature: Signature, definition: OpDef, plan: _Plan) -> int:
    """Gives the number of undecided checks, as the other steps do."""
    for name in plan.required:
        if name not in signature.attributes:
            if written := intended_property(signature, name):
                raise Failure(misspelt_property(signature, written, name))
            raise failure(signature, Code.MISSING_ATTRIBUTE, f"requires attribute '{name}'")
    undecided = 0
    for name, attribute in signature.attributes.items():
        verdicts: Verdicts | None = plan.attributes.get(name)
        if verdicts is not None and not (is_accepted := verdicts[attribute]):
            if is_accepted is False:
                raise _unfit_attribute(signature, definition.attributes[name], attribute)
            undecided += 1
    return undecided


def _unfit_attribute(signature: Signature, declared: AttributeDef, attribute: Attribute) -> Failure:
    name, constraint, at = declared.name, declared.constraint, Part("attribute", declared.name)
    what = "property" if declared.property_kind else "attribute"
    words = f"{what} '{name}' failed to satisfy constraint: {constraint.summary}"
    if name in signature.property_names and not declared.property_kind and not _is_storable(declared, attribute):
        words += f" (Invalid attribute `{name}` in property conversion: {attribute})"
    fixes = []
    is_number = isinstance(attribute, IntegerAttr | FloatAttr) and type(attribute).__name__ == constraint.storage
    if is_number and signature.is_generic and (retyped := _retyped(declared, attribute)):
        fixes.append(Fix.replace(at, str(retyped)))
    return failure(signature, Code.CONSTRAINT, words, at, *fixes)


def _is_storable(declared: AttributeDef, attribute: Attribute) -> bool:
    constraint = declared.constraint
    if constraint.definition:
        return isinstance(attribute, DialectAttr) and attribute.name == constraint.definition
    if constraint.enum or constraint.storage not in KIND_OF_CLASS:
        return False
    try:
        return is_kind(attribute, KIND_OF_CLASS[constraint.storage])
    except Undecided:
        return True


def _retyped(declared: AttributeDef, number: Attribute) -> Attribute | None:
    """The same number with the type that the constraint wants, if it then fits."""
    type = scalar_type(declared.constraint.value_type or "")
    if type is None or not isinstance(number, IntegerAttr | FloatAttr):
        return None
    if isinstance(number, IntegerAttr) and not 0 <= number.value < 1 << width(type) - 1:
        return None
    retyped = replace(number, type=type)
    return retyped if verdicts_of(declared.constraint)[retyped] else None


def _check_values(parts: Parts, plan: _Plan) -> int:
    signature, definition = parts.signature, parts.definition
    undecided = _check_types(signature, "operand", definition.operands, parts.operand_groups, signature.operand_types)
    undecided += _check_types(signature, "result", definition.results, parts.result_groups, signature.result_types)
    for constraint, predicate in plan.constraints:
        holds = verdict(predicate, parts)
        if holds is False:
            at, fixes = parts.blame(constraint)
            raise failure(signature, Code.CONSTRAINT, f"failed to verify that {constraint.summary}", at, *fixes)
        undecided += holds is None
    if not plan.traits:
        return undecided
    if any(type.is_foreign for type in (*signature.operand_types, *signature.result_types)):
        return undecided + len(plan.traits)
    undecided += _check_traits(signature, plan)
    if definition.infers_result_types:
        _check_inferred(parts)
    return undecided


def _check_types(
    signature: Signature,
    side: Side,
    groups: tuple[ValueDef, ...],
    positions: tuple[range, ...],
    types: tuple[Type, ...],
) -> int:
    undecided = 0
    for group, held in zip(groups, positions, strict=True):
        if group.arity == "optional" and len(held) > 1:
            raise failure(signature, Code.STRUCTURE, too_many(side, held.start, len(held)), Part(side, held[1]))
        if group.arity == "nested":
            check_nested(signature, group, len(held))
        verdicts = verdicts_of(group.constraint)
        for position in held:
            is_accepted = verdicts[types[position]]
            if is_accepted is False:
                words = f"{side} #{position} must be {group.constraint.summary}, but got '{types[position]}'"
                at = Part("operand_type" if side == "operand" else "result_type", position)
                only = group.constraint.buildable if side == "result" else None
                raise failure(signature, Code.CONSTRAINT, words, at, *([Fix.replace(at, only)] if only else ()))
            undecided += is_accepted is None
    return undecided


def _check_traits(signature: Signature, plan: _Plan) -> int:
    operands = [Typed(type, Part("operand_type", at)) for at, type in enumerate(signature.operand_types)]
    results = [Typed(type, Part("result_type", at)) for at, type in enumerate(signature.result_types)]
    undecided = 0
    for trait in plan.traits:
        try:
            fault = next(trait(operands, results), None)
        except CANNOT_TELL:
            undecided += 1
            continue
        if fault:
            raise failure(signature, Code.CONSTRAINT, *fault)
    return undecided


def _check_inferred(parts: Parts) -> None:
    groups = zip(parts.definition.operands, parts.operand_groups, strict=True)
    inferred = parts.signature.operand_types[next(held.start for group, held in groups if group.arity == "one")]
    stated = parts.signature.result_types
    for position, type in enumerate(stated):
        if type is not inferred:
            wanted, found = (comma(f"'{type}'" for type in types) for types in ([inferred] * len(stated), stated))
            words = f"inferred type(s) {wanted} are incompatible with return type(s) of operation {found}"
            at = Part("result_type", position)
            raise failure(parts.signature, Code.CONSTRAINT, words, at, Fix.replace(at, str(inferred)))
