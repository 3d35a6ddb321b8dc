"""Ops that hold a region and take no operands: functions, modules, and modules with ports."""

from __future__ import annotations

from mlirls.dialects.likely.scanning import END, own_tokens, read_dictionary, skip
from mlirls.dialects.likely.types import tied_type
from mlirls.dialects.shared.functions import FunctionSignature, read_signature, read_visibility, set_signature
from mlirls.ir.attributes import UNREAD, DictionaryAttr
from mlirls.ir.tree import Argument, Region
from mlirls.ir.types import UNKNOWN, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.guessing import Guesser

_DIRECTIONS = ("in", "out", "input", "output")
"""After another word, such as `inout`, a port's value may have another type than is written."""


def names_a_symbol(p: Guesser) -> bool:
    return "sym_name" in p.definition.attributes or "SymbolOpInterface" in p.definition.traits


def read_name(p: Guesser) -> None:
    """Keywords such as a visibility, and then the symbol."""
    for token, _ in own_tokens(p):
        if not token[0].isalpha() or token == "attributes":
            break
        read_visibility(p)
    if names_a_symbol(p):
        p.define_symbol(optional=True)


def read_function_type(p: Guesser) -> list[Argument]:
    """A signature like `func.func`'s, whose results may also be tied to its arguments."""

    def result(signature: FunctionSignature) -> Type:
        named = {each.name: each.type for each in signature.arguments}
        return tied_type(p, lambda name: named.get(name, UNKNOWN))

    signature = read_signature(p, result_type=result)
    set_signature(p, signature)
    for name, dictionaries in (("arg_attrs", signature.input_attributes), ("res_attrs", signature.result_attributes)):
        if any(map(_has_plain_key, dictionaries)):
            p.attributes[name] = UNREAD  # a function takes only dialects' attributes, so these mean something else
    return signature.arguments


def _has_plain_key(dictionary: DictionaryAttr) -> bool:
    return any("." not in key for key, _ in dictionary.entries)


def read_function(p: Guesser) -> None:
    read_name(p)
    arguments = read_function_type(p)
    if p.peek()[:1].isalpha():
        skip(p, ("attributes", "{", END))
    read_dictionary(p)
    region = p.add_region(p.optional_region(arguments))
    region.is_guess = not region.has_blocks or "SingleBlockImplicitTerminator" in p.definition.traits


def read_ports(p: Guesser, may_be_untyped: bool) -> list[Argument]:
    """Every value that is named before the region, as its argument."""
    arguments, previous = [], ""
    for token, depth in own_tokens(p):
        if token[0] == "^":
            raise Unreadable
        if token[0] == "%":
            arguments.append(argument := p.argument())
            if not (p.accept(":") or may_be_untyped):
                raise Unreadable
            if p.text[p.end - 1] == ":" and (not previous[:1].isalpha() or previous in _DIRECTIONS):
                argument.type = p.read_type()
        elif token in ("attributes", "{") and not depth:
            p.attr_dict(keyword=token != "{")
        previous = token
    # A name may be written again, as that of a result.
    return list({each.name: each for each in reversed(arguments)}.values())[::-1]


def guessed_region(p: Guesser, arguments: list[Argument]) -> Region:
    region = p.region(arguments)
    region.is_guess = True
    return region


def read_module(p: Guesser) -> None:
    read_name(p)
    arguments = read_ports(p, may_be_untyped=True)
    region = p.add_region(guessed_region(p, arguments) if p.at("{") else Region())
    region.is_guess = True
    if region.length:
        read_dictionary(p)
