"""What a project's returns and calls owe to its functions, though only its C++ says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mlirls.dialects.likely import dialect
from mlirls.dialects.shared.functions import check_call_types, check_return, signature_of
from mlirls.ir.attributes import SymbolRefAttr
from mlirls.ir.problems import Problem, Undecided
from mlirls.ir.types import DialectType, ForeignType, Type
from mlirls.verify.view import Op

_is_token = re.compile(r"token|event|future|promise|async|chain|control", re.IGNORECASE).search


def _is_own_function(function: Op, user: Op) -> bool:
    return function.definition.dialect == user.definition.dialect and function.has_trait("FunctionOpInterface")


def _require_plain(found: Sequence[Type], declared: Sequence[Type]) -> None:
    """A dialect may wrap a function's values in a type of its own, such as a future, or add a token to them."""
    wrappers = [type for type in (*found, *declared) if isinstance(type, DialectType | ForeignType)]
    if len(found) != len(declared):
        shorter, longer = sorted((found, declared), key=len)
        if [type for type in longer if not (type in wrappers and _is_token(str(type)))] == list(shorter):
            raise Undecided
    for pair in zip(found, declared, strict=False):
        inner, outer = sorted(pair, key=lambda type: len(str(type)))
        if inner is not outer and outer in wrappers and str(inner) in str(outer).partition("<")[2]:
            raise Undecided


@dialect.trait_rule("IsTerminator", foreign=True)
def return_gives_the_results(op: Op) -> Iterator[Problem]:
    """A project's op that returns from one of its functions must have the function's results as its operands."""
    definition = op.definition
    is_return = "ReturnLike" in definition.traits or op.name.lower().endswith(".return")
    if not is_return or definition.successors or [group.arity for group in definition.operands] != ["variadic"]:
        return
    function = op.parent
    if _is_own_function(function, op) and op.block.region == function.regions[0]:
        results = signature_of(function).results
        _require_plain(op.operand_types, results)
        # Where nothing verifies a return, tests are careless about how many results they declare.
        if definition.has_verifier or len(results) == len(op.operand_types):
            yield from check_return(op, function)


@dialect.trait_rule("CallOpInterface", foreign=True)
def call_fits_the_callee(op: Op) -> Iterator[Problem]:
    """A project's plain call must name a function, and have that function's signature."""
    definition, reference = op.definition, op.get("callee", SymbolRefAttr)
    is_plain = [group.arity for group in (*definition.operands, *definition.results)] == ["variadic"] * 2
    is_checked = "SymbolUserOpInterface" in definition.traits and op.name.lower().endswith("call")
    if reference is None or not (is_plain and is_checked and len(definition.results) == 1) or definition.successors:
        return
    callee = op.lookup(reference)
    if callee is None and not any(each.lookup(reference) for each in op.ancestors()):
        yield op.undefined_symbol("callee", reference, f"'{reference.leaf}' does not reference a valid function")
    elif callee and _is_own_function(callee, op):
        signature = signature_of(callee)
        _require_plain(op.operand_types, signature.inputs)
        _require_plain(op.result_types, signature.results)
        yield from check_call_types(op, callee)
