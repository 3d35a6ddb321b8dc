"""Runs an op's declared checks in MLIR's order."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import dropwhile
from operator import getitem
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mlirls.catalog.predicates import Verdicts, verdicts_of
from mlirls.catalog.predicates.evaluation import CANNOT_TELL, compile_expression, verdict
from mlirls.ir.base import comma
from mlirls.ir.definitions import OpDef, ValueDef
from mlirls.ir.problems import Code, Fix, Part, Problem, Severity, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import ShapedType, Type
from mlirls.support.memo import Memo
from mlirls.verify.declared.attributes import AttributeChecks
from mlirls.verify.declared.failure import Failure, cast_incompatible, failure
from mlirls.verify.declared.groups import Side, as_read, check_counts, check_nested, odd_sizes, split, too_many
from mlirls.verify.declared.parts import Parts, named_parts
from mlirls.verify.declared.properties import declared_names, unknown_properties
from mlirls.verify.declared.traits import AGREEMENTS, TRAITS, Trait, Typed

MOST_REMEMBERED = 256
"""Valid signatures, for each op."""


class Declared(NamedTuple):
    problems: tuple[Problem, ...] = ()
    undecided: int = 0
    """How many checks could not tell."""
    failed: bool = False
    """Whether the op is unfit for rules that assume these checks passed. It is whenever a problem is an error."""
    operand_groups: tuple[range, ...] = ()
    """The positions of each `ValueDef`. Both are empty if `failed`."""
    result_groups: tuple[range, ...] = ()


class _Grouping(NamedTuple):
    """What holds for all the signatures of an op that differ only in their types and in the values of attributes."""

    declared: Declared
    """The verdict if all types fit."""
    verdicts: list[Verdicts]
    """On the type of each operand, and then of each result."""


class _Plan:
    """What is worked out once for a definition."""

    def __init__(self, definition: OpDef) -> None:
        self.names = declared_names(definition)
        self.name_set = frozenset(self.names)
        self.attributes = AttributeChecks(definition)
        self.constraints = [(held, compile_expression(held.predicate)) for held in definition.constraints]
        self.traits = [TRAITS[name] for name in definition.traits if name in TRAITS]
        later = dropwhile(lambda name: name != "CastOpInterface", definition.traits)
        self.traits_after_cast = [TRAITS[name] for name in later if name in TRAITS]
        """What these would reject in a cast's source and result, MLIR has already called an incompatible cast."""
        self.only_agreements = all(name in AGREEMENTS for name in definition.traits if name in TRAITS)
        read = {name for held in definition.constraints for name in named_parts(held.predicate)}
        self.related = [name for name in definition.attributes if name in read]
        """The attributes that those constraints look at."""
        nested = {group.segments for group in definition.operands}
        self.sizes = [name for name in self.names if name in nested or name not in definition.attributes]
        """The attributes that say which values form a group."""
        self.groupings: Memo[Hashable, _Grouping] = Memo(MOST_REMEMBERED)
        self.valid: Memo[Hashable, Declared] = Memo(MOST_REMEMBERED)
        """The verdicts of the checks on values."""


_plans: WeakKeyDictionary[OpDef, _Plan] = WeakKeyDictionary()


def plan_of(definition: OpDef) -> _Plan:
    return _plans.get(definition) or _plans.setdefault(definition, _Plan(definition))


def check_declared(signature: Signature) -> Declared:
    definition = signature.definition
    if definition is None:
        return Declared()
    plan = plan_of(definition)
    try:
        declared = _check(signature, definition, plan)
    except Failure as failed:
        declared = Declared((failed.problem,), failed=True)
    except Undecided:
        declared = Declared(undecided=1, failed=True)
    if plan.name_set.issuperset(signature.property_names):
        return declared
    blamed = [problem.at for problem in declared.problems if problem.severity is Severity.ERROR]
    warnings = [problem for problem in unknown_properties(signature, plan.names) if problem.at not in blamed]
    return declared._replace(problems=(*declared.problems, *warnings))


def _check(signature: Signature, definition: OpDef, plan: _Plan) -> Declared:
    operands, results, attribute = signature.operand_types, signature.result_types, signature.attributes.get
    counts = len(operands), len(results), signature.region_count, signature.successor_count
    form = counts, signature.is_generic, signature.property_names, *map(attribute, plan.sizes)
    key = form, operands, results, *map(attribute, plan.related)
    if declared := plan.valid.get(key):
        undecided = plan.attributes.check(signature)
    else:
        grouping = plan.groupings.get(form)
        if grouping and all(map(getitem, grouping.verdicts, operands + results)):
            undecided, declared = plan.attributes.check(signature), grouping.declared
        else:
            undecided, declared = _check_groups(signature, definition, plan, form)
        parts = Parts(signature, definition, declared.operand_groups, declared.result_groups)
        if doubts := _check_relations(parts, plan):
            declared = declared._replace(undecided=declared.undecided + doubts)
        plan.valid.keep(key, declared)
    return declared._replace(undecided=declared.undecided + undecided) if undecided else declared


def _check_groups(signature: Signature, definition: OpDef, plan: _Plan, form: Hashable) -> tuple[int, Declared]:
    """Gives the number of undecided checks on attributes too, which MLIR makes in between."""
    check_counts(signature, definition)
    operands, results = split(signature, definition, "operand"), split(signature, definition, "result")
    on_attributes = plan.attributes.check(signature)
    undecided = _check_types(signature, "operand", definition.operands, operands, signature.operand_types)
    undecided += _check_types(signature, "result", definition.results, results, signature.result_types)
    warnings = (
        *odd_sizes(signature, "operand", definition.operands, operands),
        *odd_sizes(signature, "result", definition.results, results),
    )
    declared = Declared(
        warnings, undecided, False, as_read(definition.operands, operands), as_read(definition.results, results)
    )
    groups = zip(definition.operands + definition.results, operands + results, strict=True)
    verdicts = [verdicts_of(group.constraint) for group, held in groups for _ in held]
    is_aligned = sum(map(len, operands)) == len(signature.operand_types)
    if not undecided and is_aligned and sum(map(len, results)) == len(signature.result_types):
        plan.groupings.keep(form, _Grouping(declared, verdicts))
    return on_attributes, declared


def _check_relations(parts: Parts, plan: _Plan) -> int:
    """Gives the number of undecided checks, as the other steps do."""
    signature, definition, undecided = parts.signature, parts.definition, 0
    for constraint, predicate in plan.constraints:
        holds = verdict(predicate, parts)
        if holds is False:
            at, fixes = parts.blame(constraint)
            raise failure(signature, Code.CONSTRAINT, f"failed to verify that {constraint.summary}", at, *fixes)
        undecided += holds is None
    if not plan.traits:
        return undecided
    types = {*signature.operand_types, *signature.result_types}
    if plan.only_agreements and len(types) == 1 and signature.operand_types and signature.result_types:
        return undecided
    if any(type.is_foreign for type in types):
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
        if fault and trait in plan.traits_after_cast and _fails_as_a_cast(trait, operands[0], results):
            raise failure(signature, Code.CONSTRAINT, f"{cast_incompatible(signature)}: {fault[0]}", fault[1])
        if fault:
            raise failure(signature, Code.CONSTRAINT, *fault)
    return undecided


def _fails_as_a_cast(trait: Trait, source: Typed, results: list[Typed]) -> bool:
    """A cast compares sizes, but not the kinds of container or whether they scale, as `Elementwise` also does."""
    if trait is TRAITS["Elementwise"]:
        shapes = {each.type.shape if isinstance(each.type, ShapedType) else "scalar" for each in (source, *results)}
        return len(shapes - {None}) > 1
    return next(trait([source], results), None) is not None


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
