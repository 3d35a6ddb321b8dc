"""The syntax and rules of the ml_program dialect."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.ml_program import dialect
from mlirls.dialects.shared.functions import check_return, declaration_is_not_public, differ, read_function
from mlirls.ir.attributes import Attribute, StringAttr, SymbolRefAttr, TypeAttr
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.types import Type
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_VISIBILITIES = ("public", "private", "nested")
_LOADS = ("ml_program.global_load", "ml_program.global_load_const", "ml_program.global_load_graph")
_STORES = ("ml_program.global_store", "ml_program.global_store_graph")

dialect.syntax("ml_program.func", "ml_program.subgraph")(read_function)
dialect.rule("ml_program.func", "ml_program.subgraph")(declaration_is_not_public)


@dialect.directive("SymbolVisibility")
def read_required_visibility(p: OpParser) -> StringAttr:
    visibility = p.optional_keyword(_VISIBILITIES)
    return StringAttr(visibility or p.expected("'public', 'private', or 'nested'", _VISIBILITIES))


@dialect.directive("TypedInitialValue")
def read_initial_value(p: OpParser) -> tuple[TypeAttr, Attribute | None]:
    value = None
    if p.accept("("):
        value = p.attribute()
        p.expect(")")
    return TypeAttr(p.colon_type()), value


@dialect.directive("TokenOrdering")
def read_ordering(p: OpParser) -> tuple[list[Use], Type]:
    """`ordering(%a, %b -> type)`, with `()` for no tokens."""
    if not p.accept("ordering"):
        p.expected("'ordering'", ("ordering",))
    p.expect("(")
    if p.accept("("):
        p.expect(")")
        tokens = []
    else:
        tokens = p.operands()
    p.expect("->")
    produced = p.read_type()
    p.expect(")")
    return tokens, produced


@dialect.rule("ml_program.global")
def immutable_global_has_a_value(op: Op) -> Iterator[Problem]:
    """A global that is not `mutable` has an initial value."""
    if not op.flag("is_mutable") and not op.has("value"):
        yield op.error("immutable global must have an initial value", "sym_name")


def _find_global(op: Op, reference: SymbolRefAttr) -> Op | None:
    """The plain load and store also look in the symbol tables around the nearest."""
    looks_outwards = op.name in ("ml_program.global_load", "ml_program.global_store")
    for scope in (op, *(op.ancestors() if looks_outwards else ())):
        if (
            (scope == op or scope.has_trait("SymbolTable"))
            and (found := scope.lookup(reference))
            and found.is_a("ml_program.global")
        ):
            return found
    return None


@dialect.rule(*_LOADS, *_STORES)
def access_fits_the_global(op: Op) -> Iterator[Problem]:
    """The name is that of an `ml_program.global` of the loaded or stored type.

    Only a mutable one is stored to, and only an immutable one is loaded as a constant.
    """
    reference = op.require("global", SymbolRefAttr)
    found = _find_global(op, reference)
    if found is None:
        yield op.undefined_symbol("global", reference, f"undefined global: {reference}")
        return
    declared, note = found.require("type", TypeAttr).value, ("the global is declared here", found)
    if op.name in _STORES:
        if not found.flag("is_mutable"):
            yield op.error(f"cannot store to an immutable global {reference}", "global", note=note)
        if differ(declared, op.type("value")):
            yield op.error(f"cannot store to a global typed '{declared}' from '{op.type('value')}'", "value", note=note)
        return
    if op.name == "ml_program.global_load_const" and found.flag("is_mutable"):
        yield op.error(f"cannot load as const from mutable global {reference}", "global", note=note)
    if differ(declared, op.result_type):
        fix = Fix.replace(op.part("result"), str(declared))
        yield op.error(
            f"cannot load from global typed '{declared}' as '{op.result_type}'", "result", fix=fix, note=note
        )


@dialect.rule("ml_program.return")
def operands_are_the_results(op: Op) -> Iterator[Problem]:
    """The returned values have the function's result types."""
    return check_return(op, op.parent)


@dialect.rule("ml_program.output")
def operands_are_the_outputs(op: Op) -> Iterator[Problem]:
    """The output values have the subgraph's result types."""
    return check_return(op, op.parent, verb="output")
