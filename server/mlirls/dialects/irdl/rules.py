"""The rules of dialect definitions: their names, their lists and their references."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.dialects.irdl import dialect
from mlirls.ir.attributes import DialectAttr, StringAttr, SymbolRefAttr
from mlirls.ir.problems import Code, Fix, Problem
from mlirls.verify.view import Op

_DIALECT_NAME = re.compile(r"[A-Za-z_][A-Za-z_0-9$]*")
_LISTS = {
    "irdl.parameters": "parameter",
    "irdl.operands": "operand",
    "irdl.results": "result",
    "irdl.regions": "region",
}

dialect.carries_over(*_LISTS, until=19)


def _name_fault(name: str) -> str | None:
    if not name:
        return "is empty"
    for at, character in enumerate(name):
        if character == "_":
            if at == 0 or name[at - 1] == "_":
                return "should not contain leading or double underscores"
        elif not (character.isascii() and character.isalnum()):
            return "must contain only lowercase letters, digits and underscores"
        elif character.isupper():
            return "should not contain uppercase letters"
    return None


def _older_name_fault(name: str) -> str | None:
    if not name:
        return "is empty"
    if name[0].isdigit():
        return "must start with either a letter or an underscore"
    return None if re.fullmatch(r"\w+", name, re.ASCII) else "must contain only letters, digits and underscores"


def _names(op: Op) -> list[str]:
    return [name.value for name in op.array("names") if isinstance(name, StringAttr)]


def _children(op: Op) -> list[Op]:
    return [child for block in op.regions[0].blocks for child in block.ops]


@dialect.trait_rule("AtMostOneChildOf")
def lists_are_given_once(op: Op) -> Iterator[Problem]:
    """A definition has at most one list of each kind: parameters, operands, results, attributes and regions."""
    for name in op.definition.traits["AtMostOneChildOf"]:
        if len(found := [child for child in _children(op) if child.name == name]) > 1:
            message = "failed to verify AtMostOneChildOf trait: the operation contains at least two operations of type"
            yield op.error(f"{message} {name}", plain=True, note=("this is the second", found[1]))


@dialect.rule("irdl.dialect")
def dialect_name_is_a_namespace(op: Op) -> Iterator[Problem]:
    """A dialect's name starts with a letter or `_`, and goes on with letters, digits, `_` and `$`."""
    if not _DIALECT_NAME.fullmatch(op.symbol_name or ""):
        yield op.error("invalid dialect name", "sym_name")


@dialect.rule("irdl.dialect", "irdl.operation", "irdl.type", "irdl.attribute", since=21)
def name_is_in_snake_case(op: Op) -> Iterator[Problem]:
    """A definition's name has only lowercase letters, digits and underscores, with no underscore first or after
    another.
    """
    name, noun = op.symbol_name or "", op.name.removeprefix("irdl.")
    if noun in ("type", "attribute") and name.startswith(("!", "#")):
        name = name[1:]
    if fault := _name_fault(name):
        yield op.error(f"name of {noun} {fault}", "sym_name")


@dialect.rule("irdl.operation")
def lists_share_no_name(op: Op) -> Iterator[Problem]:
    """An operation's operands, results and regions all have different names."""
    owners: dict[str, str] = {}
    for child in _children(op):
        for name in _names(child) if child.name in _LISTS else ():
            kind = f"{_LISTS[child.name]}s"
            if (owner := owners.setdefault(name, kind)) != kind:
                yield op.error(f"contains a value named '{name}' for both its {owner} and {kind}", "sym_name")


@dialect.rule(*_LISTS)
def each_value_has_its_own_name(op: Op) -> Iterator[Problem]:
    """Each entry of the list has one variadicity, where the list takes them, and a well-formed name that no other entry
    has.
    """
    noun, names, count = _LISTS[op.name], _names(op), len(op.operand_types)
    lengths = [("names", "names", len(names))]
    if "names" not in op.definition.attributes:
        lengths.clear()
    if "variadicity" in op.definition.attributes:
        lengths.insert(
            0, ("variadicity", "variadicities", len(op.require("variadicity", DialectAttr).get("value", ())))
        )
    for attribute, plural, length in lengths:
        if length != count:
            message = f"the number of {noun}s and their {plural} must be the same"
            yield op.error(f"{message}, but got {count} and {length} respectively", attribute)
    first: dict[str, int] = {}
    for at, name in enumerate(names):
        if fault := _name_fault(name) if op.since(21) else _older_name_fault(name):
            yield op.error(f"name of {noun} #{at} {fault}", "names")
        if first.setdefault(name, at) != at:
            yield op.error(f"name of {noun} #{at} is a duplicate of the name of {noun} #{first[name]}", "names")


@dialect.rule("irdl.attributes")
def each_attribute_has_a_name(op: Op) -> Iterator[Problem]:
    """There are as many attribute names as constraints."""
    names, count = len(op.array("attributeValueNames")), len(op.operand_types)
    if names != count:
        message = "the number of attribute names and their constraints must be the same"
        yield op.error(f"{message} but got {names} and {count} respectively", "attributeValueNames")


@dialect.rule("irdl.region")
def region_has_a_block(op: Op) -> Iterator[Problem]:
    """A stated number of blocks is at least 1."""
    if (count := op.optional_integer("numberOfBlocks")) is not None and count < 1:
        yield op.error(f"the number of blocks is expected to be >= 1 but got {count}", "numberOfBlocks")


@dialect.rule("irdl.base")
def base_is_given_once(op: Op) -> Iterator[Problem]:
    """The base is given either by a reference, or by a name that starts with `!` or `#`."""
    if op.has("base_ref") == op.has("base_name"):
        yield op.error("the base type or attribute should be specified by either a name or a reference")
    if (name := op.string("base_name")) is not None and not name.startswith(("!", "#")):
        yield op.error("the base type or attribute name should start with '!' or '#'", "base_name")


@dialect.rule("irdl.base", "irdl.parametric")
def reference_names_a_definition(op: Op) -> Iterator[Problem]:
    """The reference names an `irdl.type` or an `irdl.attribute`, starting from its dialect, as in `@dialect::@name`."""
    attribute = "base_ref" if op.name == "irdl.base" else "base_type"
    reference, home = op.get(attribute, SymbolRefAttr), op.enclosing("irdl.dialect")
    if reference is None or home is None:
        return
    found = home.parent.lookup(reference)
    if found is None:
        qualified = SymbolRefAttr((home.symbol_name or "", *reference.path))
        fix = Fix.replace(op.part(attribute), str(qualified)) if home.parent.lookup(qualified) else None
        yield op.error(f"symbol '{reference}' not found", attribute, code=Code.UNDEFINED_SYMBOL, fix=fix)
    elif not found.is_a("irdl.type", "irdl.attribute"):
        message = f"symbol '{reference}' does not refer to a type or attribute definition (refers to '{found.name}')"
        yield op.error(message, attribute)
