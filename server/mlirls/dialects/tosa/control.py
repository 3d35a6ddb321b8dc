"""TOSA's conditionals, loops and variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.restating import with_type, with_types
from mlirls.dialects.shared.shapes import shapes_compatible
from mlirls.dialects.shared.symbols import resolve
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.tensors import is_integer
from mlirls.ir.attributes import DYNAMIC, SymbolRefAttr
from mlirls.ir.problems import Fix, Problem, Undecided
from mlirls.ir.types import ShapedType, TensorType, Type, element_or_self
from mlirls.verify.view import Block, Op


def _check_alike(
    op: Op, nouns: tuple[str, str], one: Type, other: Type, at: str | None = None, fix: Fix | None = None
) -> Iterator[Problem]:
    if not (isinstance(one, ShapedType) and isinstance(other, ShapedType)):
        return
    if differ(one.element, other.element):
        message = f"require same element type for {nouns[0]} ('{one.element}') and {nouns[1]} ('{other.element}')"
        yield op.error(message, at, fix=fix)
    if not shapes_compatible(one.shape, other.shape):
        yield op.error(f"require same shapes for {nouns[0]} ('{one}') and {nouns[1]} ('{other}')", at, fix=fix)


def _check_list(op: Op, noun: str, types: Sequence[Type], group: str, fix: Fix | None = None) -> Iterator[Problem]:
    expected = op.types(group)
    if len(types) != len(expected):
        yield op.error(f"require same number of values in {noun} ({len(types)}) and '{group}' ({len(expected)})")
    for one, other in zip(types, expected, strict=True):
        yield from _check_alike(op, (noun, f"'{group}'"), one, other, fix=fix)


def _block(op: Op, graph: str) -> Block:
    block = op.region(graph).entry
    if block is None:
        raise Undecided
    return block


def _yielded(op: Op, graph: str) -> tuple[Type, ...]:
    last = _block(op, graph).last
    if last is None or not last.is_a("tosa.yield"):
        raise Undecided
    return last.operand_types


def _check_arguments(op: Op, *graphs: str) -> Iterator[Problem]:
    for graph in graphs:
        yield from _check_list(op, f"'{graph}' arguments", _block(op, graph).argument_types, "input_list")


def _holds_one(type: Type) -> bool:
    return not isinstance(type, ShapedType) or type.element_count in (None, 1)


@dialect.rule("tosa.cond_if", since=21)
def branches_fit_the_conditional(op: Op) -> Iterator[Problem]:
    """The condition has one element, and both branches take the inputs' types and yield the results'."""
    yield from _check_arguments(op, "then_graph", "else_graph")
    ends = [(block := op.region(graph).entry) and block.last for graph in ("then_graph", "else_graph")]
    yielded = [end.as_written.operand_types for end in ends if end]
    fix = with_types(op, yielded[0]) if len(set(yielded)) == 1 else None
    for graph in ("then_graph", "else_graph"):
        yield from _check_list(op, f"'{graph}' results", _yielded(op, graph), "output_list", fix)
    if not _holds_one(condition := op.type("condition")):
        yield op.error(f"'condition' must be a size 1 tensor, got '{condition}'", "condition")


@dialect.rule("tosa.while_loop", since=21)
def loop_carries_its_inputs(op: Op) -> Iterator[Problem]:
    """The results, the arguments of both regions and what the body yields all match the inputs, and the condition
    yields one tensor of a single `i1`.
    """
    yield from _check_list(op, "'input_list'", op.operand_types, "output_list", with_types(op, op.operand_types))
    yield from _check_arguments(op, "cond_graph", "body_graph")
    yield from _check_list(op, "'body_graph' results", _yielded(op, "body_graph"), "input_list")
    conditions = _yielded(op, "cond_graph")
    if len(conditions) != 1:
        yield op.error("require 'cond_graph' only have one result")
    if not _holds_one(conditions[0]):
        yield op.error(f"'cond_graph' result must be a size 1 tensor, got '{conditions[0]}'")
    if not conditions[0].is_foreign and not is_integer(element_or_self(conditions[0]), 1):
        yield op.error(f"'cond_graph' result must be a boolean tensor, got '{conditions[0]}'")


def _variable_without_symbol(op: Op, name: str) -> Op | None:
    """In MLIR 21, a variable is no symbol, and may be declared anywhere in the module."""
    module = op.enclosing("builtin.module")
    variables = (each for each in module.walk() if each.name == "tosa.variable") if module else ()
    return next((each for each in variables if each.string("name") == name), None)


@dialect.rule("tosa.variable", since=21, until=21)
def variable_is_declared_once(op: Op) -> Iterator[Problem]:
    """No two variables of a module have one name."""
    if _variable_without_symbol(op, name := op.string("name") or "") != op:
        yield op.error(f"illegal to have multiple declaration of '{name}'", "name")


@dialect.rule("tosa.variable_read", "tosa.variable_write")
def access_fits_the_variable(op: Op) -> Iterator[Problem]:
    """The variable is declared by a `tosa.variable`, and what is read or written has its shape and element type."""
    name, group = op.string("name") or "", "output1" if op.result_types else "input1"
    message = f"'{name}' has not been declared by 'tosa.variable'"
    variable = _variable_without_symbol(op, name) if op.until(21) else None
    if variable is None:
        variable = yield from resolve(op, "name", SymbolRefAttr((name,)), ("tosa.variable",), message)
    if element := variable.type_attr("type"):
        declared = TensorType(
            tuple(None if size in (-1, DYNAMIC) else size for size in variable.integers("var_shape")), element
        )
        nouns, fix = (f"'{group}'", "the input tensor"), with_type(op, declared, group)
        yield from _check_alike(op, nouns, op.type(group), declared, group, fix)
