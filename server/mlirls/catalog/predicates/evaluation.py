"""Compiles the predicate language to closures.

An expression is a JSON constant, or a list of a name and its arguments. Beside the functions of `functions` and
those that dialects register, there are:

    ["self"]                        the value under test
    ["part", name]                  an op's attribute, or the types of its group of values
    ["all_operands"]                their types; and `all_results`
    ["all", ...], ["any", ...]      in three-valued logic
    ["if", condition, then, else]
    ["every", n, list, condition]   and `some`; ["item", n] is the item in turn
    ["unknown"]                     what we could not translate
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import Any

from mlirls.catalog.predicates.functions import FUNCTIONS
from mlirls.ir.definitions import Expr
from mlirls.ir.problems import Undecided

Scope = tuple[Any, dict[int, Any]]
"""The subject, and the items of the loops around an expression."""
Compiled = Callable[[Scope], Any]

CANNOT_TELL = (Undecided, TypeError, AttributeError, LookupError, ValueError, ArithmeticError, RecursionError)
"""C++ may cast a value to what it is not, and so call a function on what it does not take."""
Function = Callable[..., Any]
_finders: list[Callable[[str], Function | None]] = []
_FORMS = {"self", "part", "all_operands", "all_results", "all", "any", "if", "every", "some", "item"}


def add_function_finder(finder: Callable[[str], Function | None]) -> None:
    """For a higher layer's functions. It is asked for one only when an expression with that name is compiled."""
    _finders.append(finder)


def _function(name: str) -> Function | None:
    return FUNCTIONS.get(name) or next(filter(None, (find(name) for find in _finders)), None)


def _cannot_tell(scope: Scope) -> Any:
    raise Undecided


def _subject(scope: Scope) -> Any:
    return scope[0]


def _decide(tests: Iterable[tuple[Compiled, Scope]], decisive: bool) -> bool:
    """`decisive` as soon as a test gives it, even if another cannot tell."""
    is_undecided = False
    for test, scope in tests:
        try:
            if bool(test(scope)) is decisive:
                return decisive
        except CANNOT_TELL:
            is_undecided = True
    if is_undecided:
        raise Undecided
    return not decisive


def compile_expression(expr: Expr) -> Compiled:
    if not isinstance(expr, list):
        return lambda scope: expr
    match expr:
        case ["self"]:
            return _subject
        case [str(name), *operands] if name not in _FORMS and (function := _function(name)):
            return _call(function, operands)
        case ["item", number]:
            return lambda scope: scope[1][number]
        case ["part", name]:
            return lambda scope: scope[0].part(name)
        case ["all_operands"]:
            return lambda scope: scope[0].all_operands()
        case ["all_results"]:
            return lambda scope: scope[0].all_results()
        case ["all" | "any" as form, *conditions]:
            tests = [compile_expression(condition) for condition in conditions]
            return lambda scope: _decide(zip(tests, repeat(scope)), form == "any")
        case ["if", *branches] if len(branches) == 3:
            test, chosen, other = map(compile_expression, branches)
            return lambda scope: chosen(scope) if test(scope) else other(scope)
        case ["every" | "some" as form, number, listed, condition]:
            items, test = compile_expression(["items", listed]), compile_expression(condition)
            return lambda scope: _decide(
                ((test, (scope[0], {**scope[1], number: item})) for item in items(scope)), form == "some"
            )
    return _cannot_tell


def _call(function: Function, operands: list[Expr]) -> Compiled:
    if (constants := operands[1:]) and list not in map(type, constants):
        if operands[0] == ["self"]:
            return lambda scope: function(scope[0], *constants)
        subject = compile_expression(operands[0])
        return lambda scope: function(subject(scope), *constants)
    arguments = [compile_expression(operand) for operand in operands]
    if len(arguments) == 1:
        (only,) = arguments
        return lambda scope: function(only(scope))
    return lambda scope: function(*[argument(scope) for argument in arguments])


def verdict(predicate: Compiled, subject: object) -> bool | None:
    try:
        return bool(predicate((subject, {})))
    except CANNOT_TELL:
        return None


def walk(expr: Expr) -> Iterator[list[Any]]:
    """An expression and all inside it, but for constants."""
    if isinstance(expr, list):
        yield expr
        for operand in expr[1:]:
            yield from walk(operand)


def is_decidable(expr: Expr) -> bool:
    """Whether all of it is translated."""
    return all(part[0] in _FORMS or _function(part[0]) for part in walk(expr))
