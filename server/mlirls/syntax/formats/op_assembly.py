"""Putting what a format read into the op, with the types that the format leaves out."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from mlirls.catalog import predicates
from mlirls.ir.attributes import DenseArrayAttr, type_of
from mlirls.ir.definitions import Derivation, OpDef, TypeConstraint, ValueDef
from mlirls.ir.problems import Undecided
from mlirls.ir.tree import Region, Signature, Status
from mlirls.ir.types import I32, UNKNOWN, Type, unspelt_type
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.target import Edition

Slots = dict[str, Any]
"""What was read so far. A group's operands, regions or successors are a list under its name, and its types a list
under `types_of(name)`; a nested group has a list of lists. A lone `Type` is the type of every value of its group."""
Step = Callable[["OpParser", Slots], object]

ALL_OPERANDS, ALL_RESULTS, ALL_REGIONS, ALL_SUCCESSORS = "<operands>", "<results>", "<regions>", "<successors>"
_IDENTITY = ["self"]
_MOST_UNKNOWN_RESULTS = 10_000


def types_of(name: str) -> str:
    return f"type {name}"


def flattened(group: ValueDef, items: Any) -> Any:
    """A function type gives a nested group's types in one list."""
    is_nested = group.arity == "nested" and type(items) is list and all(type(inner) is list for inner in items)
    return [item for inner in items for item in inner] if is_nested else items


def sole_type(p: OpParser, constraint: TypeConstraint) -> Type | None:
    """The only one that meets a constraint, if ODS knows how to build it."""
    if constraint.buildable:
        return p.values.parse_type(constraint.buildable)
    return unspelt_type(constraint.sole_class) if constraint.sole_class else None


def assembly_steps(definition: OpDef, written: Collection[str], edition: Edition) -> list[Step]:
    """`written` holds the slots that the format can fill."""
    steps = _resolutions(definition, written, edition)
    if definition.operands:
        steps.append(_operands(definition, written))
    if any(group.segments for group in definition.operands) or "AttrSizedOperandSegments" in definition.traits:
        steps += [] if ALL_OPERANDS in written else [_operand_segments(definition)]
    if definition.regions or definition.successors:
        steps.append(_regions_and_successors(definition))
    if definition.results or types_of(ALL_RESULTS) in written:
        steps.append(_results(definition, written, edition))
    if not definition.operands and (ALL_OPERANDS in written or types_of(ALL_OPERANDS) in written):
        steps.append(
            lambda p, slots: p.add_operands(slots.get(ALL_OPERANDS, ()), slots.get(types_of(ALL_OPERANDS), ()))
        )
    return steps


def _resolutions(definition: OpDef, written: Collection[str], edition: Edition) -> list[Step]:
    """Steps that give types to the groups that have none in the format."""
    steps: list[Step] = []
    known = {name for name in definition.groups if types_of(name) in written}
    lists = [(definition.operands, ALL_OPERANDS), (definition.results, ALL_RESULTS)]
    splits = [_split(groups, types_of(whole)) for groups, whole in lists if types_of(whole) in written]
    known.update(group.name for groups, whole in lists if types_of(whole) in written for group in groups)
    missing = [group for group in (*definition.operands, *definition.results) if group.name not in known]
    if not missing:
        return steps
    steps += splits
    derivations = [*_same_types(definition, known), *definition.derivations]
    while missing:
        usable = (each for each in derivations if each.source in known or each.source in definition.attributes)
        wanted = {group.name: group for group in missing}
        if derivation := next((each for each in usable if each.target in wanted), None):
            group = wanted[derivation.target]
            steps.append(_derived(definition, derivation, group))
        elif buildable := [group for group in missing if group.constraint.buildable or group.constraint.sole_class]:
            group = buildable[0]
            retyped = edition.registry.hooks(definition.dialect).retyped.get((definition.name, group.name))
            steps.append(_built(group, retyped if retyped and retyped < edition.version else None))
        else:
            break
        missing.remove(group)
        known.add(group.name)
    return steps


def _same_types(definition: OpDef, known: set[str]) -> list[Derivation]:
    if "SameOperandsAndResultType" in definition.traits:
        groups = (*definition.operands, *definition.results)
    elif "SameTypeOperands" in definition.traits:
        groups = definition.operands
    else:
        return []
    sources = sorted(groups, key=lambda group: (group.name not in known, not group.constraint.buildable))[:1]
    return [Derivation(group.name, source.name, None) for source in sources for group in groups]


def _split(groups: Sequence[ValueDef], whole: str) -> Step:
    """Share out `type(operands)` or `type(results)`, so that other types can be derived from a group's."""
    varying = sum(group.arity != "one" for group in groups)

    def run(_: OpParser, slots: Slots) -> None:
        types, at = slots.get(whole, []), 0
        for group in groups:
            if group.arity != "one" and varying > 1:
                return
            size = 1 if group.arity == "one" else max(0, len(types) - len(groups) + 1)
            part = types[at : at + size]
            slots[types_of(group.name)] = [part] if group.arity == "nested" else part
            at += size

    return run


def _built(group: ValueDef, other_until: int | None) -> Step:
    """If the text may be of a version in which the group had another type, nothing in it tells which."""
    slot = types_of(group.name)

    def run(p: OpParser, slots: Slots) -> None:
        is_open = other_until is not None and p.target.may_be(until=other_until)
        slots[slot] = UNKNOWN if is_open else sole_type(p, group.constraint)

    return run


def _derived(definition: OpDef, derivation: Derivation, group: ValueDef) -> Step:
    """A `transform` of None takes the source's first type."""
    name, transform = derivation.source, derivation.transform
    source, target = types_of(name), types_of(group.name)
    origin = next((each for each in (*definition.operands, *definition.results) if each.name == name), None)
    takes_first = origin is not None and (transform is None or origin.arity in ("one", "optional"))
    is_copy = transform in (None, _IDENTITY)

    def run(p: OpParser, slots: Slots) -> None:
        given: Any
        if origin is None:
            given = p.attributes.get(name)
            given = type_of(given) if is_copy else given
        elif type(given := slots.get(source)) is list:
            given = flattened(origin, given)
            given = (given[0] if given else None) if takes_first else tuple(given)
        if given is not None and not is_copy:
            given = predicates.derive(transform, given)
        if given is None:
            given = sole_type(p, group.constraint) or UNKNOWN
        elif type(given) is tuple:
            given = [list(given)] if group.arity == "nested" else list(given)
        slots[target] = given

    return run


def _operands(definition: OpDef, written: Collection[str]) -> Step:
    groups = [(group, group.name, types_of(group.name)) for group in definition.operands]
    fallbacks: Slots = {slot: [] if slot in written else UNKNOWN for _, _, slot in groups}
    all_types = types_of(ALL_OPERANDS)

    def one_by_one(p: OpParser, slots: Slots) -> None:
        for group, name, slot in groups:
            uses, types = slots.get(name, ()), slots.get(slot) or fallbacks[slot]
            if group.arity == "nested":
                uses, types = flattened(group, uses), flattened(group, types)
            if type(types) is not list:
                p.uses += uses
                p.operand_types += [types] * len(uses)
            elif uses or (types and slot in written):
                p.add_operands(uses, types)

    def together(p: OpParser, slots: Slots) -> None:
        uses = slots.get(ALL_OPERANDS) or [
            use for group, name, _ in groups for use in flattened(group, slots.get(name, []))
        ]
        if all_types in written:
            p.add_operands(uses, slots.get(all_types, []))
            return
        types: list[Type] = []
        for group, _, slot in groups:
            stated = flattened(group, slots.get(slot, fallbacks[slot]))
            count = 1 if group.arity == "one" else len(uses) - len(groups) + 1
            types += stated if type(stated) is list else [stated] * count
        p.add_operands(uses, types)

    return together if ALL_OPERANDS in written or all_types in written else one_by_one


def _operand_segments(definition: OpDef) -> Step:
    has_segments = "AttrSizedOperandSegments" in definition.traits

    def run(p: OpParser, slots: Slots) -> None:
        sizes = []
        for group in definition.operands:
            uses = slots.get(group.name, [])
            sizes.append(len(flattened(group, uses)))
            if group.segments:
                p.attributes.setdefault(group.segments, DenseArrayAttr(I32, tuple(map(len, uses))))
        if has_segments:
            p.attributes.setdefault("operandSegmentSizes", DenseArrayAttr(I32, tuple(sizes)))

    return run


def _regions_and_successors(definition: OpDef) -> Step:
    successors = (ALL_SUCCESSORS, *(successor.name for successor in definition.successors))

    def run(p: OpParser, slots: Slots) -> None:
        if ALL_REGIONS in slots:
            p.regions += slots[ALL_REGIONS]
        else:
            for region in definition.regions:
                p.regions += slots.get(region.name) or ([] if region.variadic else [Region()])
        for name in successors:
            p.successors += slots.get(name, ())

    return run


def _results(definition: OpDef, written: Collection[str], edition: Edition) -> Step:
    if (all_types := types_of(ALL_RESULTS)) in written:
        return lambda p, slots: p.add_results(*slots.get(all_types, ()))
    groups = [(group, types_of(group.name)) for group in definition.results]
    singles = sum(group.arity == "one" for group in definition.results)
    has_segments = "AttrSizedResultSegments" in definition.traits
    is_implied = not any(slot in written for _, slot in groups)
    infer = edition.registry.hooks(definition.dialect).inferences.get(definition.name, edition.version)

    def run(p: OpParser, slots: Slots) -> None:
        results, sizes = p.result_types, []
        for group, slot in groups:
            types = slots.get(slot, [] if slot in written else UNKNOWN)
            if type(types) is not list:
                spare = min(p.result_count - singles, 1 if group.arity == "optional" else _MOST_UNKNOWN_RESULTS)
                types = [types] * (1 if group.arity == "one" else min(spare, p.result_count - len(results)))
            results += types
            sizes.append(len(types))
        if has_segments:
            p.attributes.setdefault("resultSegmentSizes", DenseArrayAttr(I32, tuple(sizes)))
        if infer and (is_implied or UNKNOWN in results) and not any(each.is_foreign for each in p.operand_types):
            signature = Signature(
                definition.name, definition, Status.COMPLETE, tuple(p.operand_types), (), p.attributes
            )
            try:
                results[:] = infer(signature)
            except Undecided:
                pass
            except Exception as error:
                edition.registry.hook_failed(definition.name, error)

    return run
