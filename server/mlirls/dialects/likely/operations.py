"""Ops with no region: operands among whatever else, and then their types."""

from __future__ import annotations

from dataclasses import dataclass, field

from mlirls.dialects.likely.holders import names_a_symbol, read_name
from mlirls.dialects.likely.scanning import own_tokens, read_dictionary
from mlirls.dialects.likely.types import have_one_type, implied_type, require_own
from mlirls.ir.definitions import ValueDef
from mlirls.ir.types import I1, UNKNOWN, FunctionType, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.guessing import Guesser
from mlirls.syntax.op_parser import Use


@dataclass
class _Head:
    """What stands before the types."""

    uses: list[Use] = field(default_factory=list)
    types: dict[Use, Type] = field(default_factory=dict)
    """Of those that have theirs beside them, as in `ins(%a, %b : i8, i8)`."""
    ports: list[Type] = field(default_factory=list)
    """The types in `(name: type, ...)`."""
    others: list[str] = field(default_factory=list)
    """All tokens but operands, commas and the attribute dictionary."""


def read_operation(p: Guesser) -> None:
    if names_a_symbol(p):
        read_name(p)
    head = _read_head(p)
    inputs, results = _read_types(p)
    read_dictionary(p)
    untyped = [use for use in head.uses if use not in head.types]
    if results is None or len(inputs) != len(untyped):
        inputs, results = _completed(p, head, untyped, inputs, results)
    types = head.types | dict(zip(untyped, inputs, strict=True))
    p.add_operands(head.uses, [types[use] for use in head.uses])
    p.add_results(*results)
    if UNKNOWN in (*inputs, *results):
        raise Unreadable


def _read_head(p: Guesser) -> _Head:
    head, run = _Head(), list[Use]()
    for token, depth in own_tokens(p):
        if token[0] == "^":
            raise Unreadable
        if token[0] == "%":
            head.uses.append(use := p.operand())
            run.append(use)
        elif token == "{" and not depth:
            p.attr_dict()
        elif token in (":", "->") and not depth and p.choose((True, False)):
            break
        elif token == ":" and depth and run:
            for use in run:
                p.expect(":" if use is run[0] else ",")
                head.types[use] = p.read_type()
            run = []
        elif token == ":" and depth == 1 and not p.definition.operands and p.text[p.end - 1].isalnum():
            p.expect(":")
            head.ports += [p.read_type()] if p.values.starts_type(p) else []
        elif token != ",":
            head.others.append(token)
            run = []
            if token[0] == "@":
                p.symbol_reference()
    return head


def _read_types(p: Guesser) -> tuple[list[Type], list[Type] | None]:
    """Those after the colon, and those after the arrow if there is one."""
    inputs = p.colon_types() if p.at(":") else []
    if len(inputs) == 1 and isinstance(inputs[0], FunctionType):
        return list(inputs[0].inputs), list(inputs[0].results)
    if not (p.accept("->") or (inputs and p.accept("to"))):
        return inputs, None
    return inputs, p.enclosed("(", lambda: _named_type(p)) if p.at("(") else p.types()


def _named_type(p: Guesser) -> Type:
    saved = p.save()
    if not ((p.optional_string() or p.optional_keyword()) and p.accept(":")):
        p.restore(saved)
    return p.read_type()


def _completed(
    p: Guesser, head: _Head, untyped: list[Use], written: list[Type], results: list[Type] | None
) -> tuple[list[Type], list[Type]]:
    """The types of the untyped operands and of the results, where the text has only some and ODS gives the others."""
    definition = p.definition
    if not written or not untyped:
        implied = [implied_type(p, group.constraint) for group in _groups_of(p, untyped, head)]
        if results is not None and written:
            raise Unreadable
        return implied, _results_alone(p, head, written) if results is None else results
    groups = _groups_of(p, untyped, head)
    if head.others:
        raise Unreadable
    if len(written) == 1 and all(have_one_type(definition, groups[0].name, group.name) for group in groups):
        is_shared = len(groups) == len({group.name for group in groups}) or _has_same_operands(p)
        written = written * len(groups) if is_shared else written
    if len(written) != len(groups):
        raise Unreadable
    for group, type in zip(groups, written, strict=True):
        require_own(group.constraint, type)
    typed = list(zip(groups, written, strict=True))
    return written, [_derived(p, group, typed) for group in definition.results] if results is None else results


def _has_same_operands(p: Guesser) -> bool:
    return not p.definition.traits.keys().isdisjoint(("SameOperandsAndResultType", "SameTypeOperands"))


def _groups_of(p: Guesser, untyped: list[Use], head: _Head) -> list[ValueDef]:
    """The group of each, if the text can have only one order."""
    groups = p.definition.operands
    if not untyped:
        return []
    if head.types or sum(group.arity != "one" for group in groups) > 1 or (head.others and len(groups) > 1):
        raise Unreadable
    spare = len(untyped) - sum(group.arity == "one" for group in groups)
    spread = [group for group in groups for _ in range(1 if group.arity == "one" else spare)]
    if len(spread) != len(untyped):
        raise Unreadable
    return spread


def _derived(p: Guesser, result: ValueDef, operands: list[tuple[ValueDef, Type]]) -> Type:
    if result.arity != "one":
        raise Unreadable
    same = (type for group, type in operands if have_one_type(p.definition, group.name, result.name))
    return next(same, None) or implied_type(p, result.constraint)


def _results_alone(p: Guesser, head: _Head, written: list[Type]) -> list[Type]:
    """No operand waits for a type, so those that are written are the results'."""
    groups, is_constant = p.definition.results, "ConstantLike" in p.definition.traits
    if not written and len(groups) == 1 and groups[0].arity == "variadic" and len(head.ports) == p.result_count:
        return head.ports
    implied = [_derived(p, group, []) for group in groups if not written or group.arity == "one"]
    if not groups or (len(implied) == len(groups) and UNKNOWN not in implied):
        return implied
    if is_constant and head.others in (["true"], ["false"]) and not written:
        return [I1]
    if not written or (len(groups) > 1 and len(groups) != len(written)):
        raise Unreadable
    for group, type in () if is_constant else zip(groups * len(written), written, strict=False):
        require_own(group.constraint, type)
    return written
