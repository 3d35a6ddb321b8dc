"""From C++ expressions to the predicate language. What we do not understand becomes `unknown`."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from mlirls.catalog.importer import cpp
from mlirls.catalog.importer.classes import Class, Classes, normal
from mlirls.catalog.importer.cpp import Call, Lambda, Let, Literal, Name, Node, Operation
from mlirls.catalog.importer.records import Record, unqualified
from mlirls.catalog.importer.vocabulary import (
    DIALECT_FUNCTIONS,
    FUNCTIONS,
    METHODS,
    OP_METHODS,
    REFINED_CLASSES,
    UNKNOWN,
    combined,
    negated,
)
from mlirls.catalog.predicates.kinds import KIND_OF_CLASS, scalar_type
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.definitions import Expr

_DEEPEST_INLINING = 12
_LOOPS = {"all_of": "every", "any_of": "some", "none_of": "some"}
_CONSTANTS = {"kDynamic": DYNAMIC, "nullopt": None, "nullptr": None}


@dataclass(frozen=True)
class OpScope:
    """The names that an op's predicate can use."""

    values: frozenset[str] = frozenset()
    attributes: frozenset[str] = frozenset()
    optional_attributes: frozenset[str] = frozenset()
    """Those whose accessor gives an optional."""
    code: str = ""
    """The op's class, for the methods it defines."""


@dataclass(frozen=True)
class _Translator:
    classes: Classes
    namespace: str
    op: OpScope
    variables: dict[str, Expr]
    depth: int = 0

    def __call__(self, node: Node) -> Expr:
        match node:
            case Literal(value):
                return value
            case Name(path):
                return self._name(path)
            case Let(name, value, body):
                return self._binding({name: self(value)})(body)
            case Operation(operator, operands):
                return self._operation(operator, operands)
            case Call(None, name, arguments):
                return self._function(name, arguments)
            case Call(receiver, name, arguments) if receiver is not None:
                return self._method(receiver, name, arguments)
        return UNKNOWN

    def _binding(self, variables: dict[str, Expr]) -> _Translator:
        return replace(self, variables=self.variables | variables, depth=self.depth + 1)

    def _condition(self, node: Node) -> Expr:
        match expr := self(node):
            case ["value", ["part", name] as part] if name in self.op.optional_attributes:
                return part
        return expr

    def _name(self, path: str) -> Expr:
        if path in self.variables:
            return self.variables[path]
        if path.startswith("$"):
            return ["part", path[1:]] if path[1:] in self.op.values | self.op.attributes else UNKNOWN
        owner, _, symbol = path.rpartition("::")
        if (found := self.classes.find(owner, self.namespace)) and found.kind == "enum" and found.record:
            for case in found.record.records("enumerants"):
                if case.text("symbol") == symbol:
                    return case.number("value")
        return _CONSTANTS.get(symbol, UNKNOWN)

    def _operation(self, operator: str, operands: tuple[Node, ...]) -> Expr:
        match operator, operands:
            case "&&" | "||", _:
                return combined("all" if operator == "&&" else "any", *map(self._condition, _chain(operator, operands)))
            case "!", (operand,):
                return negated(self._condition(operand))
            case "?:", (condition, chosen, other):
                return ["if", self._condition(condition), self(chosen), self(other)]
            case "()", (Lambda() as function, *arguments):
                return self._inline(function, arguments)
            case "()", (Call(None, Name("std::equal_to"), ()), left, right):
                return ["==", self(left), self(right)]
            case "==", (Call(None, Name("std::adjacent_find"), (Call(None, _, (items,)), _)), Call()):
                return ["not", ["repeats_neighbour", self(items)]]
        return _arithmetic(operator, [self(operand) for operand in operands])

    def _inline(self, function: Lambda, arguments: list[Node] | tuple[Node, ...]) -> Expr:
        if len(function.parameters) != len(arguments) or self.depth > _DEEPEST_INLINING:
            return UNKNOWN
        return self._binding(dict(zip(function.parameters, map(self, arguments), strict=True)))(function.body)

    def _function(self, name: Name, arguments: tuple[Node, ...]) -> Expr:
        owner, _, function = normal(name.path).removeprefix("llvm::").removeprefix("std::").rpartition("::")
        match function, arguments:
            case "isa" | "isa_and_nonnull" | "isa_and_present", (value,):
                return self._is_instance(self(value), name.templates)
            case "dyn_cast" | "dyn_cast_or_null" | "dyn_cast_if_present", (value,):
                return ["if", self._is_instance(self(value), name.templates), self(value), None]
            case "bool", (value,):
                return negated(negated(self._condition(value)))
            case _, (items, Lambda((parameter,), body)) if function in _LOOPS:
                loop = [
                    _LOOPS[function],
                    self.depth,
                    self(items),
                    self._binding({parameter: ["item", self.depth]})(body),
                ]
                return negated(loop) if function == "none_of" else loop
            case "get", _:
                return self._made(owner, [self(argument) for argument in arguments if not cpp.is_context(argument)])
        if not owner and (own := self._op_method(function, arguments)) is not UNKNOWN:
            return own
        count, qualified = len(arguments), f"{owner}::{function}" if owner else function
        meaning = (
            DIALECT_FUNCTIONS.get((qualified, count))
            or DIALECT_FUNCTIONS.get((f"{normal(self.namespace)}::{qualified}", count))
            or (FUNCTIONS.get((function, count)) if owner in ("", "VectorType", "ShapedType", "spirv") else None)
        )
        return meaning(*map(self, arguments)) if meaning else UNKNOWN

    def _op_method(self, method: str, arguments: tuple[Node, ...]) -> Expr:
        accessed = method.removeprefix("get").lower()
        for part in sorted(self.op.values | self.op.attributes) if method.startswith("get") and not arguments else ():
            plain = part.replace("_", "").lower()
            if accessed == plain:
                return ["value", ["part", part]] if part in self.op.attributes else ["part", part]
            if accessed == f"{plain}attr":
                return ["part", part]
        if function := cpp.method_in(self.op.code, method):
            return self._inline(function, arguments)
        meaning = OP_METHODS.get((method, len(arguments)))
        return meaning(*map(self, arguments)) if meaning and self.op.values else UNKNOWN

    def _is_cast_to_dialect_type(self, node: Node) -> bool:
        """We hold a value as its type, but such a type's `getType` gives a parameter."""
        if not (isinstance(node, Call) and node.name.path.endswith("cast") and node.name.templates):
            return False
        found = self.classes.find(node.name.templates[0], self.namespace)
        return found is not None and found.kind == "type"

    def _method(self, receiver: Node, name: Name, arguments: tuple[Node, ...]) -> Expr:
        if receiver in (Name("$_op"), Name("this")):
            return self._op_method(name.path, arguments)
        if receiver == Call(None, Name("getProperties"), ()):
            return self._name(f"${name.path}")
        owner = self(receiver)
        match name.path:
            case "isa" | "hasPromiseOrImplementsInterface":
                return self._is_instance(owner, name.templates)
            case "cast":
                return owner
            case "hasTrait" if name.templates:
                return self._implements(owner, normal(name.templates[0]))
        if name.path == "getType" and self._is_cast_to_dialect_type(receiver):
            return ["field", owner, "type"] if self.classes.has_parameter("type") else UNKNOWN
        if meaning := METHODS.get((name.path, len(arguments) + 1)):
            return meaning(owner, *map(self, arguments))
        if (accessor := re.fullmatch(r"get([A-Z])(\w*)", name.path)) and not arguments:
            parameter = accessor[1].lower() + accessor[2]
            return ["field", owner, parameter] if self.classes.has_parameter(parameter) else UNKNOWN
        return UNKNOWN

    def _find(self, cpp_name: str) -> Class | str | None:
        """A dialect's class, or the kind of a builtin one."""
        found = self.classes.find(cpp_name, self.namespace, guess=False)
        return found or KIND_OF_CLASS.get(normal(cpp_name)) or self.classes.find(cpp_name, self.namespace)

    def _is_instance(self, value: Expr, cpp_names: tuple[str, ...]) -> Expr:
        return combined("any", *(self._is_a(value, cpp_name) for cpp_name in cpp_names)) if cpp_names else UNKNOWN

    def _is_a(self, value: Expr, cpp_name: str) -> Expr:
        if refinement := REFINED_CLASSES.get(normal(cpp_name)):
            return refinement(value)
        match self._find(cpp_name):
            case str(kind):
                return self._implements(value, kind[1:]) if kind.startswith(":") else ["is", value, kind]
            case Class("type" | "family", name):
                return ["is", value, f"!{name}"]
            case Class("attribute", name):
                return ["is", value, f"#{name}"]
            case Class("interface", name):
                return self._implements(value, name)
        enum = self.classes.find(cpp_name.removesuffix("Attr"), self.namespace)
        return _is_case(value, enum.record) if enum and enum.kind == "enum" and enum.record else UNKNOWN

    def _implements(self, value: Expr, interface: str) -> Expr:
        return ["is", value, *self.classes.implementers(interface), f":{interface}"]

    def _made(self, cpp_name: str, arguments: list[Expr]) -> Expr:
        match self._find(cpp_name), arguments:
            case "integer", [width]:
                return ["integer", width]
            case "complex", [element]:
                return ["complex", element]
            case "vector", [sizes, *rest] if len(rest) in (1, 2):
                return ["vector", ["list", sizes] if isinstance(sizes, int) else sizes, *rest]
            case "ranked_tensor", [sizes, element]:
                return ["tensor", sizes, element]
            case str(kind), [] if scalar_type(kind):
                return ["scalar", kind]
            case Class("type", name, Record() as record), _ if _takes_just(record, len(arguments)):
                return ["dialect_type", name, ["list", *(key for key, _ in record.dag("parameters"))], *arguments]
        return UNKNOWN


def _arithmetic(operator: str, operands: list[Expr]) -> Expr:
    match operator, operands:
        case "{}", items:
            return ["list", *items]
        case "[]", [items, position]:
            return ["at", items, position]
        case "-", [operand]:
            return -operand if isinstance(operand, int | float) else ["-", 0, operand]
        case "~", [operand]:
            return ~operand if isinstance(operand, int) else ["complement", operand]
        case "|", [int(left), int(right)]:
            return left | right
        case "!=", [left, right]:
            return ["not", ["==", left, right]]
        case ">" | ">=", [left, right]:
            return [operator.replace(">", "<"), right, left]
        case "==" | "<" | "<=" | "+" | "-" | "*" | "/" | "%" | "&" | "|", [left, right]:
            return [operator, left, right]
    return UNKNOWN


def _takes_just(definition: Record, count: int) -> bool:
    """Whether a type's parameters are so many types. Others may have a custom form or a builder that changes them."""
    held = [item if isinstance(item, str) else item.text("cppType") for _, item in definition.dag("parameters")]
    return len(held) == count and all(unqualified(name).endswith(("Type", "TypeInterface")) for name in held)


def _chain(operator: str, operands: tuple[Node, ...]) -> list[Node]:
    """The operands of `a && b && c`, found without recursion: an enum can have thousands of cases."""
    first, rest = operands[0], [operands[1]]
    while isinstance(first, Operation) and first.operator == operator:
        rest.append(first.operands[1])
        first = first.operands[0]
    return [first, *reversed(rest)]


def enum_width(enum: Record) -> int:
    storage = enum.record("valueType")
    return enum.number("bitwidth") or (storage.number("bitwidth") if storage else 32)


def has_case_number(attribute: Expr, enum: Record) -> Expr:
    numbers = [case.number("value") % (1 << enum_width(enum)) for case in enum.records("enumerants")]
    if enum.is_a("BitEnumBase", "BitEnumAttr"):
        return ["not", ["&", ["unsigned", attribute], ~reduce(or_, numbers, 0)]]
    return ["in", ["unsigned", attribute], ["list", *numbers]]


def _is_case(attribute: Expr, enum: Record) -> Expr:
    is_typed = ["is", ["type", attribute], f"i{enum_width(enum)}"]
    return ["all", ["is", attribute, "integer_value"], is_typed, has_case_number(attribute, enum)]


def translate(text: str, classes: Classes, namespace: str, op: OpScope | None = None) -> Expr:
    """`namespace` is where the C++ stands. `op` is given for a predicate over a whole op."""
    try:
        return _Translator(classes, namespace, op or OpScope(), {} if op else {"$_self": ["self"]})(cpp.parse(text))
    except RecursionError:
        return UNKNOWN
