"""A reader of the C++ expressions that ODS embeds: predicates, type transforms, builder calls and defaults."""

from __future__ import annotations

import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""\s+|//[^\n]*|/\*.*?\*/
    |(?P<token>"(?:[^"\\]|\\.)*"|\d[\w.]*(?:(?<=[eE])[-+]\d+)?|\$?\w+|::|->|&&|\|\||[=!<>]=|\S)""",
    re.VERBOSE | re.DOTALL,
)
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_TEMPLATE_TOKEN = re.compile(r"\w+|::|[,*&<>]")


class Untranslatable(Exception):
    """The text is beyond the C++ that we read."""


@dataclass(frozen=True)
class Literal:
    value: bool | int | float | str


@dataclass(frozen=True)
class Name:
    path: str
    templates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Call:
    """A function or constructor if `receiver` is None, else a method or field."""

    receiver: Node | None
    name: Name
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Operation:
    """An operator, `?:`, `[]` for an index, `{}` for a list, or `()` for a call of a callable value."""

    operator: str
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Lambda:
    parameters: tuple[str, ...]
    body: Node


@dataclass(frozen=True)
class Let:
    """A local variable, and the rest of the body that declares it."""

    name: str
    value: Node
    body: Node


Node = Literal | Name | Call | Operation | Lambda | Let
UNREAD = Name("<unread>")
"""Stands for a parenthesis that we could not read, so that the rest of a condition still counts."""


def parse(text: str) -> Node:
    reader = _Reader(text.strip().rstrip(";"))
    try:
        node = reader.expression()
    except (Untranslatable, RecursionError):
        return UNREAD
    return UNREAD if reader.peek() else node


def method_in(code: str, name: str) -> Lambda | None:
    """A method that the body of a class defines just once."""
    heads = list(re.finditer(rf"\b{re.escape(name)}\s*(\([^()]*\))\s*(?:const\s*)?(?=\{{)", code))
    if len(heads) != 1:
        return None
    try:
        return _Reader(f"[]{heads[0][1]}{code[heads[0].end() :]}").function()
    except (Untranslatable, RecursionError):
        return None


def is_context(node: Node) -> bool:
    return node == Name("$_ctxt") or (isinstance(node, Call) and node.name.path == "getContext")


def _is_word(token: str) -> bool:
    return token.lstrip("$").isidentifier()


def _number(token: str) -> int | float:
    try:
        if re.fullmatch(r"\d+\.\d*([eE][-+]?\d+)?f?|\d+[eE][-+]?\d+f?", token):
            return float(token.rstrip("f"))
        digits = token.rstrip("uUlL")
        return int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0)
    except ValueError:
        raise Untranslatable from None


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens = [match["token"] for match in _TOKEN.finditer(text) if match["token"]]
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else ""

    def take(self) -> str:
        if not (token := self.peek()):
            raise Untranslatable
        self.at += 1
        return token

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self.at += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise Untranslatable

    def skip_group(self) -> list[str]:
        """The tokens inside the bracket that opens here."""
        start, closer = self.at, _CLOSERS[self.take()]
        while not self.accept(closer):
            if self.peek() in _CLOSERS:
                self.skip_group()
            else:
                self.take()
        return self.tokens[start + 1 : self.at - 1]

    def expression(self) -> Node:
        condition = self.binary(0)
        if not self.accept("?"):
            return condition
        chosen = self.expression()
        self.expect(":")
        return Operation("?:", (condition, chosen, self.expression()))

    def binary(self, lowest: int) -> Node:
        left = self.unary()
        while True:
            is_shift = self.peek() in ("<", ">") and self.peek(1) == self.peek()
            operator = self.peek() * (1 + is_shift)
            if _PRECEDENCE.get(operator, -1) < lowest:
                return left
            self.at += 1 + is_shift
            left = Operation(operator, (left, self.binary(_PRECEDENCE[operator] + 1)))

    def unary(self) -> Node:
        if self.peek() in ("!", "-", "~", "*", "&"):
            return Operation(self.take(), (self.unary(),))
        node = self.primary()
        while True:
            if self.accept(".") or self.accept("->"):
                self.accept("template")
                node = Call(node, self.name(), self.items() if self.peek() == "(" else ())
            elif self.peek() == "[":
                node = Operation("[]", (node, *self.items()))
            elif self.peek() == "(":
                node = Operation("()", (node, *self.items()))
            else:
                return node

    def primary(self) -> Node:
        token = self.peek()
        if token == "(":
            return self.parenthesis()
        if token == "{":
            return Operation("{}", self.items())
        if token == "[":
            return self.function()
        if token[:1].isdigit():
            return Literal(_number(self.take()))
        if token.startswith('"'):
            text = ""
            while self.peek().startswith('"'):
                text += re.sub(r"\\(.)", r"\1", self.take()[1:-1])
            return Literal(text)
        if token in ("true", "false"):
            return Literal(self.take() == "true")
        name = self.name()
        if self.peek() == "{":
            return Call(None, name, (Operation("{}", self.items()),))
        return Call(None, name, self.items()) if self.peek() == "(" else name

    def parenthesis(self) -> Node:
        start = self.at
        try:
            self.take()
            node = self.expression()
            self.expect(")")
        except Untranslatable:
            self.at = start
            self.skip_group()
            return UNREAD
        is_cast = isinstance(node, Name) and (_is_word(self.peek()) or self.peek()[:1].isdigit())
        return self.unary() if is_cast else node

    def items(self) -> tuple[Node, ...]:
        closer, items = _CLOSERS[self.take()], []
        while not self.accept(closer):
            items.append(self.expression())
            if self.peek() != closer:
                self.expect(",")
        return tuple(items)

    def name(self) -> Name:
        self.accept("::")
        path: list[str] = []
        templates: tuple[str, ...] = ()
        while True:
            if not _is_word(self.peek()):
                raise Untranslatable
            path.append(self.take())
            templates = self.templates() or templates
            if not self.accept("::"):
                return Name("::".join(path), templates)

    def templates(self) -> tuple[str, ...]:
        """Template arguments, if the `<` here opens some rather than compares."""
        if self.peek() != "<":
            return ()
        depth, ahead, arguments = 1, 1, [""]
        while _TEMPLATE_TOKEN.fullmatch(token := self.peek(ahead)):
            ahead += 1
            depth += (token == "<") - (token == ">")
            if depth == 0:
                self.at += ahead
                return tuple(arguments)
            if token == "," and depth == 1:
                arguments.append("")
            else:
                arguments[-1] += token
        return ()

    def function(self) -> Lambda:
        self.skip_group()
        declared = " ".join(self.skip_group()) if self.peek() == "(" else ""
        if self.accept("->"):
            self.name()
        self.expect("{")
        parameters = tuple(parameter.split()[-1] for parameter in declared.split(",") if parameter.strip())
        return Lambda(parameters, self.statements() or UNREAD)

    def statements(self) -> Node | None:
        """What the rest of a block returns, through its closing brace."""
        while self.accept(";"):
            pass
        if self.accept("}"):
            return None
        if self.peek() == "return":
            value = self.returned()
            self.statements()
            return value
        if self.accept("if"):
            condition = self.parenthesis()
            chosen = self.statements() if self.accept("{") else self.returned()
            return Operation("?:", (condition, chosen or UNREAD, self.statements() or UNREAD))
        while self.peek() in ("static", "constexpr", "const"):
            self.take()
        kind = self.name()
        self.accept("&")
        variable = self.name().path
        if self.peek() == "[":
            self.skip_group()
        value = self.expression() if self.accept("=") else Call(None, kind, self.arguments())
        self.expect(";")
        return Let(variable, value, self.statements() or UNREAD)

    def arguments(self) -> tuple[Node, ...]:
        if self.peek() != "(":
            raise Untranslatable
        return self.items()

    def returned(self) -> Node:
        self.expect("return")
        value = self.expression()
        self.expect(";")
        return value
