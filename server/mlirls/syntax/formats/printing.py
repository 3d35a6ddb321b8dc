"""Printing a dialect's type or attribute from its format, as MLIR would."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import DenseArrayAttr, DialectAttr, quoted
from mlirls.ir.base import EnumValue
from mlirls.ir.definitions import ParamDef, ParametricDef
from mlirls.ir.types import DialectType
from mlirls.syntax.formats.elements import (
    Custom,
    Directive,
    Element,
    Group,
    Token,
    Variable,
    parse_format,
    unwrapped,
    walk,
)
from mlirls.syntax.formats.parametric import bound_names, members
from mlirls.syntax.formats.storage import DENSE_ARRAYS

_is_pretty = re.compile(r"[A-Za-z][\w.]*+(?:<.*>)?", re.ASCII | re.DOTALL).fullmatch


def spelled(sigil: str, name: str, body: str) -> str:
    """`#d.name<...>` where that form can hold the body, and else `#d<name ...>`."""
    dialect, _, mnemonic = name.partition(".")
    return f"{sigil}{name}{body}" if _is_pretty(mnemonic + body) else f"{sigil}{dialect}<{mnemonic}{body}>"


def body_of(value: DialectType | DialectAttr) -> str:
    """The print after the mnemonic."""
    text = str(value)[1:]
    return text[len(value.name) :] if text.startswith(value.name) else text[len(value.name) : -1]


def printed_value(value: Any, param: ParamDef, qualified: bool = False) -> str:
    match value:
        case EnumValue(number, keywords):
            cases = param.enum.cases if param.enum else {}
            separator = param.enum.separator if param.enum else ","
            return next((name for name, case in cases.items() if case == number), separator.join(keywords))
        case tuple():
            return ", ".join(printed_value(item, param, qualified) for item in value)
        case bool():
            return str(value).lower()
        case float():
            return f"{value:e}"
        case str():
            return quoted(value)
        case AffineMap() if param.kind == "affine_map":
            return value.body
        case DenseArrayAttr() if param.storage in DENSE_ARRAYS and not qualified:
            return f"[{str(value).partition(': ')[2][:-1]}]"
        case DialectType() | DialectAttr() if param.definition and not qualified:
            return body_of(value).lstrip() or str(value)
    return str(value)


def is_printable(definition: ParametricDef) -> bool:
    """A custom directive or a parameter's own parser comes with no printer."""
    if definition.format is None:
        return not definition.params and not definition.has_custom_syntax
    has_custom_parameter = any(param.has_custom_parser and not param.enum for param in definition.params)
    return not has_custom_parameter and not any(
        isinstance(each, Custom) for each in walk(parse_format(definition.format))
    )


class Printer:
    """Prints what follows the mnemonic."""

    def __init__(self, definition: ParametricDef, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
        self.definition = definition
        self.params = {param.name: param for param in definition.params}
        self.values = values
        self.present = {name for name, value in values.items() if name not in defaults or value != defaults[name]}
        self.text = ""
        self.wants_space, self.after_punctuation = True, False
        self.sequence(parse_format(definition.format or ""))

    def sequence(self, elements: Sequence[Element]) -> None:
        for element in elements:
            inner = unwrapped(element, "qualified")
            match inner:
                case Token(text) if inner.is_space:
                    self.text += text and " "
                    self.wants_space, self.after_punctuation = False, True
                case Token(text):
                    self.token(text)
                case Variable(name) if name in self.present:
                    self.variable(name, inner is not element)
                case Directive():
                    self.listing(inner, inner is not element)
                case Group(then, otherwise, anchor):
                    names = bound_names(anchor, self.definition) if anchor else []
                    self.sequence(then if self.present.isdisjoint(names) == inner.is_inverted else otherwise)

    def token(self, text: str) -> None:
        is_tight = len(text) == 1 and text in (">)}]," if self.after_punctuation else "<>(){}[],")
        self.text += f" {text}" if self.wants_space and not is_tight else text
        self.wants_space = text not in ("<", "(", "{", "[")
        self.after_punctuation = not (text[0].isalpha() or text[0] == "_")

    def variable(self, name: str, qualified: bool) -> None:
        space = " " if self.wants_space or not self.after_punctuation else ""
        self.text += space + printed_value(self.values[name], self.params[name], qualified)
        self.wants_space, self.after_punctuation = True, False

    def listing(self, directive: Directive, qualified: bool) -> None:
        items = []
        for member in members(directive, self.definition):
            name = bound_names(member, self.definition)[0]
            if name in self.present:
                value = printed_value(self.values[name], self.params[name], qualified or isinstance(member, Directive))
                items.append(f"{name} = {value}" if directive.name == "struct" else value)
        self.text += (" " if items and (self.wants_space or not self.after_punctuation) else "") + ", ".join(items)
        self.wants_space, self.after_punctuation = True, False
