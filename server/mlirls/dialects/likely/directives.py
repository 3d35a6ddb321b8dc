"""A `custom<>` directive that we lack. What it is given to fill suggests what it reads."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from mlirls.dialects.likely.holders import guessed_region, read_function_type, read_ports
from mlirls.dialects.likely.scanning import read_dictionary, skip
from mlirls.dialects.likely.types import implied_type
from mlirls.dialects.shared.functions import read_visibility
from mlirls.ir.attributes import UNREAD, TypeAttr, type_of
from mlirls.ir.definitions import OpDef, ValueDef
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.formats.elements import (
    Custom,
    Directive,
    Element,
    FormatError,
    Text,
    Variable,
    is_directive,
    unwrapped,
)
from mlirls.syntax.formats.op_assembly import Slots, types_of
from mlirls.syntax.guessing import Guesser


class Parts(NamedTuple):
    """A directive's arguments, by kind."""

    name: str
    followers: Collection[str]
    operands: list[ValueDef]
    types: list[ValueDef]
    """The groups whose types it gives."""
    sizes: dict[str, str]
    """For some of those, the group of operands that is listed next."""
    given_types: list[str]
    attributes: list[str]
    regions: list[str]
    has_dictionary: bool


Read = Callable[[Guesser, Slots, Parts], None]


def parts_of(custom: Custom, definition: OpDef, followers: Collection[str]) -> Parts:
    has_dictionary = any(is_directive(each, "attr-dict") for each in custom.arguments)
    parts = Parts(custom.name, followers, [], [], {}, [], [], [], has_dictionary)
    for argument in (unwrapped(each, "qualified") for each in custom.arguments):
        match argument:
            case Directive("ref", (Directive("type", (Variable(name),)),)):
                parts.given_types.append(name)
            case Text() | Directive("ref" | "attr-dict" | "prop-dict"):
                pass
            case Directive("type", (group,)):
                parts.types.append(_group(definition, group))
            case Variable(name) if name in definition.attributes:
                parts.attributes.append(name)
            case Variable(name) if any(each.name == name and not each.variadic for each in definition.regions):
                parts.regions.append(name)
            case _:
                parts.operands.append(_group(definition, argument))
                if parts.types:
                    parts.sizes.setdefault(parts.types[-1].name, parts.operands[-1].name)
    return parts


def _group(definition: OpDef, element: Element) -> ValueDef:
    """`operands` and `results` stand for the only group of their kind."""
    sides = {"operands": definition.operands, "results": definition.results}
    if isinstance(element, Directive) and len(sides.get(element.name, ())) == 1:
        found: ValueDef | None = sides[element.name][0]
    else:
        groups = (*definition.operands, *definition.results)
        found = next((each for each in groups if Variable(each.name) == element), None)
    if found is None or found.arity == "nested":
        raise FormatError(f"no likely syntax fills {element}")
    return found


def attribute_readers(parts: Parts, definition: OpDef) -> list[Read]:
    """For a directive that gives only attributes."""
    storages = [definition.attributes[name].constraint.storage for name in parts.attributes]
    if parts.attributes == ["sym_visibility"]:
        return [lambda p, *_: read_visibility(p), pass_over]
    if "function_type" in parts.attributes:
        return [_signature, pass_over]
    if "sym_name" in parts.attributes:
        return [lambda p, *_: p.define_symbol(), pass_over]
    if len(storages) == 2 and storages[0] == "TypeAttr":
        return [_type_or_value, pass_over]
    return [lambda p, *_: read_dictionary(p), pass_over] if parts.has_dictionary else [pass_over]


def pass_over(p: Guesser, slots: Slots, parts: Parts) -> None:
    """Its attributes stay unread, and its types unknown unless ODS implies them."""
    if skip(p, parts.followers):
        note_unread(p, parts)
    imply_types(p, slots, parts)


def note_unread(p: Guesser, parts: Parts) -> None:
    for name in parts.attributes:
        p.attributes.setdefault(name, UNREAD)


def imply_types(p: Guesser, slots: Slots, parts: Parts) -> None:
    for group in parts.types:
        slots.setdefault(types_of(group.name), implied_type(p, group.constraint))


def _signature(p: Guesser, _: Slots, __: Parts) -> None:
    read_function_type(p)


def _type_or_value(p: Guesser, _: Slots, parts: Parts) -> None:
    """`: type`, `= value`, or both."""
    type = p.read_type() if p.accept(":") else None
    if p.accept("="):
        p.set(parts.attributes[1], value := p.attribute())
        type = type or type_of(value)
    if type:
        p.attributes[parts.attributes[0]] = TypeAttr(type)


def region_readers(parts: Parts) -> list[Read]:
    if len(parts.regions) > 1 or parts.operands or parts.types:
        raise FormatError("its values may be operands or arguments")
    return [lambda *_: None, _region]


def _region(p: Guesser, slots: Slots, parts: Parts) -> None:
    arguments = read_ports(p, may_be_untyped=False)
    if not p.at("{"):
        raise Unreadable
    slots[parts.regions[0]] = [guessed_region(p, arguments)]
    note_unread(p, parts)
