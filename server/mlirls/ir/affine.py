"""Affine expressions, maps and integer sets."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import field
from typing import Literal

from mlirls.ir.base import Attribute, comma
from mlirls.ir.interning import Interned, interned

Operator = Literal["+", "*", "mod", "floordiv", "ceildiv"]


class AffineExpr(Interned):
    __slots__ = ()

    @property
    def depth(self) -> int:
        return self.measures[0] if isinstance(self, Binary) else 0

    @property
    def has_dims(self) -> bool:
        return self.measures[1] if isinstance(self, Binary) else isinstance(self, Dim)

    @property
    def known_divisor(self) -> int:
        """The largest number that is known to divide every value of it."""
        if isinstance(self, Binary):
            return self.measures[2]
        return abs(self.value) if isinstance(self, Constant) else 1

    def walk(self) -> Iterator[AffineExpr]:
        yield self
        if isinstance(self, Binary):
            yield from self.left.walk()
            yield from self.right.walk()


@interned
class Dim(AffineExpr):
    position: int

    def _print(self) -> str:
        return f"d{self.position}"


@interned
class Symbol(AffineExpr):
    position: int

    def _print(self) -> str:
        return f"s{self.position}"


@interned
class Constant(AffineExpr):
    value: int

    def _print(self) -> str:
        return str(self.value)


@interned
class Binary(AffineExpr):
    """`a - b` is held as `a + b * -1`, as in MLIR."""

    operator: Operator
    left: AffineExpr
    right: AffineExpr
    measures: tuple[int, bool, int] = field(default=(0, False, 1), compare=False)
    """`depth`, `has_dims` and `known_divisor`, worked out once."""

    def _settle(self, is_foreign: bool = False, holds_identified: bool = False) -> None:
        Interned._settle(self)
        left, right = self.left, self.right
        if self.operator == "*":
            divisor = left.known_divisor * right.known_divisor
        elif self.operator in ("+", "mod"):
            divisor = math.gcd(left.known_divisor, right.known_divisor)
        elif isinstance(right, Constant) and right.value and left.known_divisor % right.value == 0:
            divisor = left.known_divisor // abs(right.value)
        else:
            divisor = 1
        measures = max(left.depth, right.depth) + 1, left.has_dims or right.has_dims, divisor
        object.__setattr__(self, "measures", measures)

    def _print(self) -> str:
        if self.operator != "+":
            if self.operator == "*" and self.right is Constant(-1):
                return f"-{_tight(self.left)}"
            return f"{_tight(self.left)} {self.operator} {_tight(self.right)}"
        match self.right:
            case Constant(value) if value < 0:
                return f"{self.left} - {-value}"
            case Binary("*", term, Constant(-1)):
                return f"{self.left} - {_tight(term) if isinstance(term, Binary) and term.operator == '+' else term}"
            case Binary("*", term, Constant(factor)) if factor < 0:
                return f"{self.left} - {_tight(term)} * {-factor}"
        return f"{self.left} + {self.right}"


def combine(operator: Operator, left: AffineExpr, right: AffineExpr) -> AffineExpr:
    """`left operator right`, with the simplifications that MLIR makes. Two maps are equal only if these agree."""
    if operator == "+":
        return add(left, right)
    if operator == "*":
        return multiply(left, right)
    simpler = None
    if isinstance(right, Constant) and right.value:
        simpler = _modulo(left, right.value) if operator == "mod" else _quotient(operator, left, right.value)
    return simpler or Binary(operator, left, right)


def _folded(value: int) -> AffineExpr | None:
    return Constant(value) if -(2**63) <= value < 2**63 else None


def _term(expr: AffineExpr) -> tuple[AffineExpr, int]:
    """An expression as something times a number."""
    match expr:
        case Binary("*", base, Constant(factor)):
            return base, factor
    return expr, 1


def _belongs_right(left: AffineExpr, right: AffineExpr) -> bool:
    """Constants go last, symbols after dimensions, and lone dimensions or symbols in their order."""
    if isinstance(left, Dim | Symbol) and isinstance(right, Dim | Symbol) and type(left) is type(right):
        return left.position > right.position
    return isinstance(left, Constant) or (right.has_dims and not left.has_dims)


def add(left: AffineExpr, right: AffineExpr) -> AffineExpr:
    if isinstance(left, Constant) and isinstance(right, Constant):
        return _folded(left.value + right.value) or Binary("+", left, right)
    if _belongs_right(left, right):
        left, right = right, left
    (base, factor), (other_base, other_factor) = _term(left), _term(right)
    match left, right:
        case _, Constant(0):
            return left
        case Binary("+", rest, Constant(first)), Constant(second):
            return add(rest, Constant(first + second))
        case _ if base is other_base:
            return multiply(base, Constant(factor + other_factor))
        case Binary("+", rest, Constant() as constant), _:
            return add(add(rest, right), constant)
        case _, Binary("*", Binary("*", Binary("floordiv", dividend, divisor), times), Constant(-1)) if (
            dividend is left and times is divisor
        ):
            return combine("mod", left, divisor)
        case _, Binary("*", Binary("floordiv", dividend, Constant(size)), Constant(times)) if (
            dividend is left and size == -times > 0
        ):
            return combine("mod", left, Constant(size))
    return Binary("+", left, right)


def multiply(left: AffineExpr, right: AffineExpr) -> AffineExpr:
    if isinstance(left, Constant) and isinstance(right, Constant):
        return _folded(left.value * right.value) or Binary("*", left, right)
    if _belongs_right(left, right):
        left, right = right, left
    match left, right:
        case _, Constant(1):
            return left
        case _, Constant(0):
            return right
        case Binary("*", rest, Constant(first)), Constant(second):
            return multiply(rest, product) if (product := _folded(first * second)) else Binary("*", left, right)
        case Binary("*", rest, Constant() as constant), _:
            return multiply(multiply(rest, right), constant)
    return Binary("*", left, right)


def _quotient(operator: Operator, left: AffineExpr, divisor: int) -> AffineExpr | None:
    match left:
        case Constant(value):
            return _folded(value // divisor if operator == "floordiv" else -(-value // divisor))
        case _ if divisor == 1:
            return left
        case Binary("*", base, Constant(factor)) if factor % divisor == 0:
            return multiply(base, Constant(factor // divisor))
        case Binary("+", first, second) if operator == "floordiv" and (
            first.known_divisor % divisor == 0 or second.known_divisor % divisor == 0
        ):
            return add(combine(operator, first, Constant(divisor)), combine(operator, second, Constant(divisor)))
    return None


def _modulo(left: AffineExpr, modulus: int) -> AffineExpr | None:
    match left:
        case _ if modulus < 1:
            return None
        case Constant(value):
            return Constant(value % modulus)
        case _ if left.known_divisor % modulus == 0:
            return Constant(0)
        case Binary("+", multiple, rest) if multiple.known_divisor % modulus == 0:
            return combine("mod", rest, Constant(modulus))
        case Binary("+", rest, multiple) if multiple.known_divisor % modulus == 0:
            return combine("mod", rest, Constant(modulus))
        case Binary("mod", rest, Constant(inner)) if inner >= 1 and inner % modulus == 0:
            return combine("mod", rest, Constant(modulus))
    return None


def _tight(expr: AffineExpr) -> str:
    return f"({expr})" if isinstance(expr, Binary) else str(expr)


def _inputs(dims: int, symbols: int) -> str:
    return f"({comma(map(Dim, range(dims)))})" + (f"[{comma(map(Symbol, range(symbols)))}]" if symbols else "")


@interned
class AffineMap(Attribute):
    """Both the map and its attribute."""

    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    @staticmethod
    def identity(rank: int) -> AffineMap:
        return AffineMap(rank, 0, tuple(map(Dim, range(rank))))

    @property
    def inputs(self) -> int:
        return self.dims + self.symbols

    @property
    def is_identity(self) -> bool:
        return self.results == tuple(map(Dim, range(self.dims)))

    @property
    def is_permutation(self) -> bool:
        return self.dims == len(self.results) and self.is_projected_permutation()

    def is_projected_permutation(self, allow_zeros: bool = False) -> bool:
        results = [result for result in self.results if not (allow_zeros and result is Constant(0))]
        distinct_dims = {result for result in results if isinstance(result, Dim)}
        return not self.symbols and len(self.results) <= self.dims and len(distinct_dims) == len(results)

    @property
    def body(self) -> str:
        """The print without `affine_map<>`."""
        return f"{_inputs(self.dims, self.symbols)} -> ({comma(self.results)})"

    def _print(self) -> str:
        return f"affine_map<{self.body}>"


@interned
class IntegerSet(Attribute):
    """Each constraint is an expression, and whether it is `== 0` rather than `>= 0`."""

    dims: int
    symbols: int
    constraints: tuple[tuple[AffineExpr, bool], ...]

    @property
    def inputs(self) -> int:
        return self.dims + self.symbols

    def _print(self) -> str:
        constraints = (f"{expr} {'==' if equality else '>='} 0" for expr, equality in self.constraints)
        return f"affine_set<{_inputs(self.dims, self.symbols)} : ({comma(constraints)})>"
