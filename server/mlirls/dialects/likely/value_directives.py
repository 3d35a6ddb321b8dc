"""Directives that give operands or types."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import cycle

from mlirls.dialects.likely.directives import Parts, Read, imply_types, note_unread, pass_over
from mlirls.dialects.likely.scanning import choose_end, tokens_until
from mlirls.dialects.likely.types import have_one_type, require_own, sizes_after_type, tied_type
from mlirls.ir.definitions import OpDef, ValueDef
from mlirls.ir.types import UNKNOWN, FunctionType, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.formats.op_assembly import Slots, types_of
from mlirls.syntax.guessing import Guesser
from mlirls.syntax.op_parser import Use

_says_same = re.compile(r"Same|Match|Optional\w*Types").search
_Sized = tuple[Type, list[Use]]


def value_readers(parts: Parts, definition: OpDef) -> list[Read]:
    has_only_sizes = all(group.constraint.buildable and group not in parts.types for group in parts.operands)
    readers: list[Read] = []
    if len(parts.types) == len(parts.given_types) == 1 and not parts.operands and _says_same(parts.name):
        readers.append(_same_as_given)
    if parts.types and has_only_sizes:
        sides = {definition.groups[group.name][0] for group in parts.types}
        readers += [_function_type, _type_list] if len(sides) == 2 else [_type_list]
    if not parts.operands:
        return [*readers, pass_over]
    # Among types that we cannot place, a value may be a tie or a size, and need not be an operand at all.
    others = [group.constraint for group in parts.types if group is not _leader(parts)]
    return [*readers, _operand_list] if all(each.buildable or each.sole_class for each in others) else readers


def _leader(parts: Parts) -> ValueDef:
    return next((group for group in parts.operands if group in parts.types), parts.operands[0])


def _same_as_given(p: Guesser, slots: Slots, parts: Parts) -> None:
    given = slots.get(types_of(parts.given_types[0]))
    slots[types_of(parts.types[0].name)] = given[0] if isinstance(given, list) and len(given) == 1 else UNKNOWN


def _sized_type(p: Guesser, slots: Slots) -> _Sized:
    def type_of(name: str) -> Type:
        for group in p.definition.operands:
            types = slots.get(types_of(group.name))
            for use, type in zip(slots.get(group.name, ()), types if isinstance(types, list) else (), strict=False):
                if isinstance(use, Use) and use.name == name and isinstance(type, Type):
                    return type
        return UNKNOWN

    return tied_type(p, type_of), sizes_after_type(p)


def _sized_types(p: Guesser, slots: Slots, is_list: bool = True) -> list[_Sized]:
    if p.at("("):
        return p.enclosed("(", lambda: _sized_type(p, slots))
    return p.separated(lambda: _sized_type(p, slots)) if is_list else [_sized_type(p, slots)]


def _give(slots: Slots, parts: Parts, groups: Sequence[ValueDef], found: list[_Sized]) -> None:
    """The types to the groups in order, and their sizes to the operands that go with each."""
    varying = sum(group.arity != "one" for group in groups)
    spare = len(found) - len(groups) + varying
    if varying > 1 or spare < 0 or (spare and not varying):
        raise Unreadable
    for group in groups:
        count = 1 if group.arity == "one" else spare
        own, found = found[:count], found[count:]
        slots[types_of(group.name)] = [type for type, _ in own]
        if sizes := [use for _, uses in own for use in uses]:
            if group.name not in parts.sizes:
                raise Unreadable
            slots.setdefault(parts.sizes[group.name], []).extend(sizes)


def _function_type(p: Guesser, slots: Slots, parts: Parts) -> None:
    inputs = [group for group in parts.types if group in p.definition.operands]
    _give(slots, parts, inputs, p.enclosed("(", lambda: _sized_type(p, slots)))
    p.expect("->")
    _give(slots, parts, [group for group in parts.types if group not in inputs], _sized_types(p, slots, is_list=False))
    _require_arities(slots, parts)


def _type_list(p: Guesser, slots: Slots, parts: Parts) -> None:
    groups = parts.types
    if not p.accept(":"):
        p.accept("->")
    if p.at("(") and groups[0].arity == "one":
        raise Unreadable
    found = _sized_types(p, slots, is_list=len(groups) > 1 or groups[0].arity == "variadic")
    if len(found) == 1 < len(groups) and all(_share_a_type(p.definition, parts, group) for group in groups):
        _give(slots, parts, groups[:1], found)
        slots.update({types_of(group.name): found[0][0] for group in groups})
    elif len(groups) == 1 or all(group.arity == "one" for group in groups):
        _give(slots, parts, groups, found)
    else:
        raise Unreadable
    for group, (type, _) in zip(cycle(groups), found * len(groups)):
        require_own(group.constraint, type)
        if isinstance(type, FunctionType):
            raise Unreadable
    _require_arities(slots, parts)


def _share_a_type(definition: OpDef, parts: Parts, group: ValueDef) -> bool:
    return bool(_says_same(parts.name)) or have_one_type(definition, parts.types[0].name, group.name)


def _operand_list(p: Guesser, slots: Slots, parts: Parts) -> None:
    """Among any other words: the operands of the leading group, each with its offsets and the like in brackets."""
    lead = _leader(parts)
    start, found, types, sizes = p.position, list[tuple[Use, int]](), list[Type](), list[Use]()
    for token, depth in tokens_until(p, choose_end(p, parts.followers, takes_values=True)):
        if token[0] == "%":
            found.append((p.operand(), depth))
        elif token[0] == "@":
            p.symbol_reference()
        elif token == ":" and lead in parts.types and found:
            for at in range(sum(level == found[0][1] for _, level in found) - len(types)):
                p.expect("," if at else ":")
                types.append(p.read_type())
                sizes += sizes_after_type(p)
    uses, others = [use for use, _ in found], [group for group in parts.operands if group is not lead]
    if all(group.arity == "one" for group in parts.operands) and len(uses) == len(parts.operands) and not sizes:
        slots.update({group.name: [use] for group, use in zip(parts.operands, uses, strict=True)})
    else:
        slots[lead.name] = [use for use, depth in found if depth == found[0][1] or not others]
        _share_out([use for use in uses if use not in slots[lead.name]], sizes, lead, others, slots)
    if types:
        slots[types_of(lead.name)] = types
    for type in types:
        require_own(lead.constraint, type)
    if p.position > start:
        note_unread(p, parts)
    imply_types(p, slots, parts)
    _require_arities(slots, parts)


def _share_out(inner: list[Use], sizes: list[Use], lead: ValueDef, groups: list[ValueDef], slots: Slots) -> None:
    """Which of the groups gets an operand must make no difference to its type."""
    built = {group.constraint.buildable for group in groups}
    if groups and (len(built) > 1 or None in built or lead.constraint.buildable not in (None, *built)):
        raise Unreadable
    if sizes and not groups:
        raise Unreadable
    if sizes:
        slots[groups[0].name], groups = sizes, groups[1:] or groups
    for group, use in zip(cycle(groups), inner):
        slots.setdefault(group.name, []).append(use)


def _require_arities(slots: Slots, parts: Parts) -> None:
    for group in parts.operands:
        count = len(slots.get(group.name, ()))
        if (group.arity == "one" and count != 1) or (group.arity == "optional" and count > 1):
            raise Unreadable
