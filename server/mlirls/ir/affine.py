"""Affine expressions, maps and integer sets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from mlirls.ir.base import Attribute, comma
from mlirls.ir.interning import Interned, interned

Operator = Literal["+", "*", "mod", "floordiv", "ceildiv"]


class AffineExpr(Interned):
    __slots__ = ()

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
