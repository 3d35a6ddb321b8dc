"""Polynomials, such as `1 + -3x + x**2`, and the constants that are made of them."""

from __future__ import annotations

from mlirls.dialects.polynomial import dialect
from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.problems import Code
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Reader


def _read_coefficient(p: Reader, kind: str) -> float | None:
    if kind == "int":
        return p.optional_integer()
    start, found = p.position, p.optional_float()
    if found is None and p.optional_integer() is not None:
        p.fail("unexpected decimal integer literal for a floating point value", start)
    return found


def _show(coefficient: float, exponent: int) -> str:
    power = "x" if exponent == 1 else f"x**{exponent}"
    return f"{coefficient}" if exponent == 0 else power if coefficient == 1 else f"{coefficient}{power}"


def _read_polynomial(p: Reader, kind: str) -> DialectAttr:
    """`kind` is `int` or `float`."""
    start, variables = p.position, set()
    terms: dict[int, float] = {}
    p.expect("<")
    while not terms or p.accept("+"):
        term, coefficient, exponent = p.position, _read_coefficient(p, kind), 0
        if variable := p.optional_keyword():
            variables.add(variable)
            exponent = 1
            if p.accept("*"):
                p.expect("*")
                exponent = p.integer()
        elif coefficient is None:
            p.fail("expected a monomial")
        if exponent in terms:
            p.fail("parsed polynomial must have unique exponents among monomials", term, Code.INVALID_ATTRIBUTE)
        terms[exponent] = 1 if coefficient is None else coefficient
    if not p.accept(">"):
        p.fail("expected + and more monomials, or > to end polynomial attribute")
    if len(variables) > 1:
        message = f"polynomials must have one indeterminate, but there were multiple: {', '.join(sorted(variables))}"
        p.fail(message, start, Code.INVALID_ATTRIBUTE)
    name, ordered = f"polynomial.{kind}_polynomial", tuple(sorted(terms.items()))
    text = " + ".join(_show(coefficient, exponent) for exponent, coefficient in ordered)
    return DialectAttr(name, (("polynomial", ordered),), None, f"#{name}<{text}>")


@dialect.attribute_syntax("polynomial.int_polynomial")
def int_polynomial(p: Reader) -> Attribute:
    return _read_polynomial(p, "int")


@dialect.attribute_syntax("polynomial.float_polynomial")
def float_polynomial(p: Reader) -> Attribute:
    return _read_polynomial(p, "float")


@dialect.syntax("polynomial.constant")
def constant(p: OpParser) -> None:
    """`int<1 + x> : type` or `float<...> : type`."""
    start = p.position
    if (kind := p.optional_keyword(("int", "float"))) is None:
        raise Unreadable  # In the long form, the attribute's own parser takes the type that follows it.
    polynomial, type = _read_polynomial(p, kind), p.colon_type()
    p.set("value", p.values.make_attribute(f"polynomial.typed_{kind}_polynomial", type=type, value=polynomial), start)
    p.add_results(type)
