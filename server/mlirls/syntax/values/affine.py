"""Builds and checks what grammar/affine.lark reads."""

from __future__ import annotations

from typing import Literal, NoReturn

from mlirls.ir import affine
from mlirls.ir.affine import AffineExpr, AffineMap, Constant, Dim, IntegerSet, Symbol
from mlirls.ir.problems import Code
from mlirls.support.spelling import nearest
from mlirls.syntax import numbers
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import ParseError
from mlirls.syntax.grammars import DEEPEST_VALUE, Grammar, Piece, too_deep
from mlirls.syntax.reader import MapOfValues, PlacedName, Reader
from mlirls.syntax.values.builder import ValueBuilder

Constraint = tuple[AffineExpr, bool]
Operand = Piece[AffineExpr]


class AffineBuilder(ValueBuilder):
    messages = {
        "INTEGER": "expected affine expression",
        "'='": "expected '== affine-expr' or '>= affine-expr' at end of affine constraint",
    }

    def __init__(self, reader: Reader, takes_values: bool = False) -> None:
        super().__init__(reader)
        self.takes_values = takes_values
        self.names: dict[str, AffineExpr] = {}
        self.dims: list[PlacedName] = []
        self.symbols: list[PlacedName] = []

    def reject(self, cursor: Cursor, expected: list[str]) -> NoReturn:
        super().reject(cursor, [terminal for terminal in expected if terminal not in ("'+'", "'-'")])

    def _declare(self, token: Piece[str], kind: type[Dim | Symbol]) -> AffineExpr:
        if token.value in self.names:
            token.fail(f"redefinition of identifier '{token.value}'", Code.INVALID_ATTRIBUTE)
        declared = self.dims if kind is Dim else self.symbols
        self.names[token.value] = kind(len(declared))
        declared.append((token.value, token.start, token.end))
        return self.names[token.value]

    def new_dim(self, token: Piece[str]) -> None:
        self._declare(token, Dim)

    def new_symbol(self, token: Piece[str]) -> None:
        self._declare(token, Symbol)

    def inputs(self, *_: Piece[None]) -> None:
        return None

    def map(self, _: Piece[None], *results: Operand) -> AffineMap:
        return AffineMap(len(self.dims), len(self.symbols), tuple(result.value for result in results))

    def integer_set(self, _: Piece[None], *constraints: Piece[Constraint]) -> IntegerSet:
        stated = tuple(constraint.value for constraint in constraints)
        return IntegerSet(len(self.dims), len(self.symbols), stated or ((Constant(0), True),))

    def at_least(self, left: Operand, right: Operand) -> Constraint:
        return self.subtract(left, right), False

    def at_most(self, left: Operand, right: Operand) -> Constraint:
        return self.subtract(right, left), False

    def equal(self, left: Operand, right: Operand) -> Constraint:
        return self.subtract(left, right), True

    def constant(self, token: Piece[str]) -> AffineExpr:
        if (value := numbers.magnitude(token.value)) > numbers.INT64_MAX:
            token.fail("constant too large for index", Code.INVALID_ATTRIBUTE)
        return Constant(value)

    def name(self, token: Piece[str]) -> AffineExpr:
        if token.value not in self.names:
            suggestion = nearest(token.value, self.names)
            message = f"use of undeclared identifier '{token.value}'"
            raise ParseError(message, token.start, token.end, Code.INVALID_ATTRIBUTE, suggestion, meant=suggestion)
        return self.names[token.value]

    def dim_value(self, token: Piece[str], kind: type[Dim | Symbol] = Dim) -> AffineExpr:
        if not self.takes_values:
            token.fail("unexpected ssa identifier")
        return self.names.get(token.value) or self._declare(token, kind)

    def symbol_value(self, token: Piece[str]) -> AffineExpr:
        return self.dim_value(token, Symbol)

    def _bounded(self, expr: AffineExpr) -> AffineExpr:
        if expr.depth > DEEPEST_VALUE:
            raise too_deep(self.start)
        return expr

    def negate(self, operand: Operand) -> AffineExpr:
        return self._bounded(affine.multiply(operand.value, Constant(-1)))

    def add(self, left: Operand, right: Operand) -> AffineExpr:
        return self._bounded(affine.add(left.value, right.value))

    def subtract(self, left: Operand, right: Operand) -> AffineExpr:
        return self._bounded(affine.add(left.value, self.negate(right)))

    def multiply(self, left: Operand, right: Operand) -> AffineExpr:
        if left.value.has_dims and right.value.has_dims:
            message = (
                "non-affine expression: at least one of the multiply operands has to be either a constant or symbolic"
            )
            raise ParseError(message, left.start, right.end, Code.INVALID_ATTRIBUTE)
        return self._bounded(affine.multiply(left.value, right.value))

    def _divide(self, operator: Literal["mod", "floordiv", "ceildiv"], left: Operand, right: Operand) -> AffineExpr:
        if right.value.has_dims:
            message = f"non-affine expression: right operand of {operator} has to be either a constant or symbolic"
            right.fail(message, Code.INVALID_ATTRIBUTE)
        return self._bounded(affine.combine(operator, left.value, right.value))

    def modulo(self, left: Operand, right: Operand) -> AffineExpr:
        return self._divide("mod", left, right)

    def floor_divide(self, left: Operand, right: Operand) -> AffineExpr:
        return self._divide("floordiv", left, right)

    def ceil_divide(self, left: Operand, right: Operand) -> AffineExpr:
        return self._divide("ceildiv", left, right)


GRAMMAR = Grammar("affine", AffineBuilder, "map", "integer_set", "sum")


def read_map(reader: Reader) -> AffineMap:
    found: AffineMap = GRAMMAR.read("map", reader, AffineBuilder(reader))
    return found


def read_set(reader: Reader) -> IntegerSet:
    found: IntegerSet = GRAMMAR.read("integer_set", reader, AffineBuilder(reader))
    return found


def read_expression(reader: Reader, names: dict[str, AffineExpr]) -> AffineExpr:
    builder = AffineBuilder(reader)
    builder.names = names
    found: AffineExpr = GRAMMAR.read("sum", reader, builder)
    return found


def read_map_of_values(reader: Reader, opener: str | None) -> MapOfValues:
    builder = AffineBuilder(reader, takes_values=True)

    def expression() -> AffineExpr:
        found: AffineExpr = GRAMMAR.read("sum", reader, builder)
        return found

    results = reader.enclosed(opener, expression) if opener else [expression()]
    return MapOfValues(
        AffineMap(len(builder.dims), len(builder.symbols), tuple(results)), builder.dims, builder.symbols
    )
