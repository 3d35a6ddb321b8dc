"""The format of a type or an attribute, compiled to closures that read its parameters."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from mlirls.ir.definitions import ParamDef, ParametricDef
from mlirls.ir.problems import Code
from mlirls.ir.types import F64
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.elements import (
    Custom,
    Directive,
    Element,
    FormatError,
    Group,
    Text,
    Token,
    Variable,
    is_directive,
    parse_format,
    unwrapped,
    without_space,
)
from mlirls.syntax.formats.storage import attribute_reader, member_reader, read_number, type_reader
from mlirls.syntax.grammars import wrong_token
from mlirls.syntax.reader import Reader
from mlirls.syntax.target import Edition

Found = dict[str, Any]
Step = Callable[["Reader", Found], object]
ParamReader = Callable[["Reader"], Any]
_INTEGER_WIDTH = re.compile(r"int(8|16|32)_t|\b(?:unsigned|int)\b(?! long)")


def parameter_reader(param: ParamDef, qualified: bool = False, among: Collection[str] = ()) -> ParamReader:
    """How MLIR reads a parameter that has no parser of its own. An attribute may have to be `among` some."""
    item = member_reader(among) if among else _item_reader(param, qualified)
    return (lambda reader: tuple(reader.separated(lambda: item(reader)))) if param.is_array else item


def _item_reader(param: ParamDef, qualified: bool) -> ParamReader:
    if enum := param.enum:
        return lambda reader: reader.enum(enum)
    match param.kind:
        case "int":
            narrow = _INTEGER_WIDTH.search(param.cpp_type)
            width = int(narrow[1] or 32) if narrow else 64
            return lambda reader: reader.integer(width)
        case "bool":
            return lambda reader: bool(reader.integer(1))
        case "float":
            return lambda reader: read_number(reader, F64)
        case "string":
            return lambda reader: reader.string()
        case "affine_map":
            return lambda reader: reader.affine_map()
        case "type" | "self_type":
            return type_reader(param.storage, param.definition, qualified)
        case "attribute":
            return attribute_reader(param.storage, param.definition, qualified)
    raise FormatError(f"cannot read a {param.cpp_type}")


def attempt(read: Callable[[Any], Any], reader: Reader) -> Any:
    """None if the reading fails on its first token."""
    start = reader.position
    try:
        return read(reader)
    except ParseError as error:
        if reader.position != start or error.code is not Code.SYNTAX:
            raise
        return None


def members(directive: Directive, definition: ParametricDef) -> Sequence[Element]:
    """What `params` or `struct(...)` lists."""
    if directive.name == "struct" and not any(is_directive(argument, "params") for argument in directive.arguments):
        return directive.arguments
    return [Variable(param.name) for param in definition.params if param.kind != "self_type"]


def bound_names(element: Element, definition: ParametricDef) -> list[str]:
    """The parameters that an element gives values to."""
    if isinstance(element, Variable):
        return [element.name]
    if isinstance(element, Custom) or (isinstance(element, Directive) and element.name != "ref"):
        is_list = isinstance(element, Directive) and element.name in ("params", "struct")
        inner = members(element, definition) if is_list and isinstance(element, Directive) else element.arguments
        return [name for each in inner for name in bound_names(each, definition)]
    return []


def compile_parametric(definition: ParametricDef, edition: Edition) -> Callable[[Reader], Found]:
    """Raises `FormatError` if a part needs a hook that is missing."""
    try:
        step = _Compiler(definition, edition).sequence(parse_format(definition.format or ""))
    except (ParseError, LookupError) as error:
        raise FormatError(str(error)) from error

    def read(reader: Reader) -> Found:
        found: Found = {}
        step(reader, found)
        return found

    return read


class _Compiler:
    def __init__(self, definition: ParametricDef, edition: Edition) -> None:
        self.definition = definition
        self.edition = edition
        self.dialect = definition.name.partition(".")[0]
        self.params = {param.name: param for param in definition.params}

    def sequence(self, elements: Sequence[Element]) -> Step:
        steps = [self.element(element) for element in without_space(elements)]

        def run(reader: Reader, found: Found) -> None:
            for step in steps:
                step(reader, found)

        return run

    def element(self, element: Element, insist: bool = True) -> Step:
        """If we `insist`, only a parameter whose C++ type is an optional may be absent."""
        match element:
            case Token(text):
                return lambda reader, _: reader.expect(text)
            case Variable(name):
                return self.variable(name, False, insist)
            case Directive("qualified", (Variable(name),)):
                return self.variable(name, True, insist)
            case Directive("params") | Directive("qualified", (Directive("params"),)):
                return self.positional(element.name == "qualified")
            case Directive("struct"):
                return self.struct(members(element, self.definition))
            case Custom():
                return self.custom(element)
            case Group():
                return self.group(element)
        raise FormatError(f"unexpected {element}")

    def variable(self, name: str, qualified: bool, insist: bool) -> Step:
        param = self.params[name]
        hooks = self.edition.registry.hooks(self.dialect)
        read = hooks.parameter_parsers.get(f"{self.definition.name}.{name}", self.edition.version)
        if read is None and param.has_custom_parser and not param.enum:
            raise FormatError(f"{name} has a parser of its own")
        value_of = read or parameter_reader(param, qualified, hooks.attribute_classes.get(param.storage or "", ()))
        may_be_absent = param.optional and not (insist and "optional" not in param.cpp_type.lower())

        def step(reader: Reader, found: Found) -> None:
            if (value := attempt(value_of, reader) if may_be_absent else value_of(reader)) is not None:
                found[name] = tuple(value) if type(value) is list else value

        return step

    def positional(self, qualified: bool) -> Step:
        params = [param for param in self.params.values() if param.kind != "self_type"]
        steps = [self.variable(param.name, qualified, insist=False) for param in params]

        def run(reader: Reader, found: Found) -> None:
            for at, step in enumerate(steps):
                if at and params[at - 1].name in found and not reader.accept(","):
                    if all(param.optional for param in params[at:]):
                        return
                    reader.expect(",")
                step(reader, found)

        return run

    def struct(self, listed: Sequence[Element]) -> Step:
        steps = {bound_names(member, self.definition)[0]: self.element(member) for member in listed}
        required = [name for name in steps if not self.params[name].optional]

        def run(reader: Reader, found: Found) -> None:
            seen: set[str] = set()
            while key := reader.optional_keyword():
                if key in seen or key not in steps:
                    suggestion = None if key in seen else nearest(key, steps.keys() - seen)
                    message = f"duplicate or unknown struct parameter name: {key}"
                    raise ParseError(
                        message, reader.end - len(key), reader.end, Code.INVALID_ATTRIBUTE, suggestion, meant=suggestion
                    )
                seen.add(key)
                reader.expect("=")
                steps[key](reader, found)
                if (len(seen) == len(steps) == len(required)) or not reader.accept(","):
                    break
            else:
                if seen or required:
                    wrong_token(reader, "expected a parameter name in struct")
            if missing := next((name for name in required if name not in seen), None):
                reader.fail(f"struct is missing required parameter: {missing}", None, Code.INVALID_ATTRIBUTE)

        return run

    def custom(self, custom: Custom) -> Step:
        hook = self.edition.directive(self.dialect, custom.name)
        if hook is None:
            raise FormatError(f"custom<{custom.name}> has no hook")
        outputs = bound_names(custom, self.definition)
        inputs = [
            unwrapped(argument, "ref")
            for argument in custom.arguments
            if isinstance(argument, Text) or is_directive(argument, "ref")
        ]

        def run(reader: Reader, found: Found) -> None:
            given = hook(reader, *(found.get(each.name) if isinstance(each, Variable) else each[0] for each in inputs))
            if outputs and given is not None:
                for name, value in zip(outputs, given if len(outputs) > 1 else (given,), strict=True):
                    if value is not None:
                        found[name] = tuple(value) if type(value) is list else value

        return run

    def group(self, group: Group) -> Step:
        first, *rest = without_space(group.then)
        then, otherwise = self.sequence(rest), self.sequence(group.otherwise)
        if isinstance(first, Token):
            return lambda reader, found: (then if reader.accept(first.text) else otherwise)(reader, found)
        guard = self.element(first, insist=False)

        def run(reader: Reader, found: Found) -> None:
            start = reader.position
            guard(reader, found)
            (then if reader.position != start else otherwise)(reader, found)

        return run
