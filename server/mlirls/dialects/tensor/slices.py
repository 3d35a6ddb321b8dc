"""Slices, padding and concatenation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from mlirls.dialects.shared.fixes import (
    result_element_as,
)
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.index_lists import check_slice_in_bounds, static_values
from mlirls.dialects.shared.shapes import (
    Size,
    as_kind,
    dropped_dims,
    plus,
    shape_of,
    shapes_compatible,
    wrong_result,
)
from mlirls.dialects.tensor import dialect
from mlirls.dialects.tensor.elements import check_yields_an_element
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import INDEX, TensorType, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


@dialect.rule("tensor.parallel_insert_slice")
def stands_in_a_parallel_terminator(op: Op) -> Iterator[Problem]:
    """A parallel insertion stands directly in an op such as `scf.forall.in_parallel`."""
    interface = "ParallelCombiningOpInterface" if op.until(21) else "InParallelOpInterface"
    if not op.parent.has_trait(interface):
        yield op.error(f"expected {interface} parent, got:{op.parent.name}", plain=True)


@dialect.rule("tensor.extract_slice", "tensor.insert_slice", "tensor.parallel_insert_slice", foreign=True)
def slice_has_the_stated_sizes(op: Op) -> Iterator[Problem]:
    """The slice lies within the whole tensor, and has its element type and the listed sizes, of which those of 1 may be
    left out.
    """
    outer, inner = ("source", "result") if op.name == "tensor.extract_slice" else ("dest", "source")
    whole, piece = as_kind(op.type(outer), TensorType), as_kind(op.type(inner), TensorType)
    sizes, place = static_values(op, "static_sizes"), op.type_part(inner)
    expected = TensorType(sizes, whole.element, whole.encoding)
    fix = Fix.replace(place, str(expected)) if inner == "result" else None
    if len(shape_of(piece)) > len(sizes):
        yield op.error("expected rank to be smaller or equal to the other rank. ", place, fix=fix, plain=True)
    if dropped_dims(sizes, shape_of(piece)) is None:
        message = f"expected type to be '{expected}' or a rank-reduced version. (size mismatch) "
        yield op.error(message, place, fix=fix, plain=True)
    if differ(piece.element, whole.element):
        yield op.error(
            f"expected element type to be '{whole.element}'",
            place,
            plain=True,
            fix=result_element_as(op, whole.element) if inner == "result" else None,
        )
    yield from check_slice_in_bounds(op, shape_of(whole))


@dialect.rule("tensor.pad", since=TRUNK)
def padding_is_not_negative(op: Op) -> Iterator[Problem]:
    """Padding only ever adds elements."""
    for name in ("static_low", "static_high"):
        for amount in static_values(op, name):
            if amount is not None and amount < 0:
                yield op.error(f"padding must be non-negative, got {amount}", name)


@dialect.rule("tensor.pad")
def result_is_the_padded_source(op: Op) -> Iterator[Problem]:
    """`low` and `high` have an amount for each dimension, and each size of the result is the source's plus both."""
    source, result = as_kind(op.type("source"), TensorType), op.result_type
    shape, low, high = shape_of(source), static_values(op, "static_low"), static_values(op, "static_high")
    if not len(shape) == len(low) == len(high):
        message = f"failed to infer expectedType from sourceType '{source}', specified resultType is '{result}'"
        yield op.error(message, "static_low" if len(low) != len(shape) else "static_high", plain=True)
    sizes = tuple(map(plus, map(plus, low, high), shape))
    found, expected = shape_of(result), TensorType(sizes, source.element)
    if len(found) < len(sizes) or any(size not in (None, stated) for size, stated in zip(sizes, found, strict=False)):
        message = f"specified type '{result}' does not match the inferred type '{expected}'"
        yield op.error(message, fix=Fix.replace(Part("result_type", 0), str(expected)), plain=True)


@dialect.rule("tensor.pad")
def body_gives_the_padding(op: Op) -> Iterator[Problem]:
    """The body takes an `index` for each dimension, and yields a value of the element type."""
    body, rank = op.regions[0].blocks[0], len(shape_of(op.result_type))
    if len(body.argument_types) != rank:
        yield op.error(f"expected the block to have {rank} arguments", plain=True)
    for number, type in enumerate(body.argument_types, 1):
        if differ(type, INDEX):
            yield op.error(f"expected block argument {number} to be an index")
    yield from check_yields_an_element(op, body, "expected yield type to match shape element type")


@dialect.rule("tensor.concat")
def inputs_add_up_to_the_result(op: Op) -> Iterator[Problem]:
    """The inputs have the result's rank and element type. Their sizes add up to the result's along `dim`, and equal it
    elsewhere.
    """
    inputs, result, axis = op.operand_types, op.result_type, op.integer("dim")
    rank = len(shape_of(result))
    if not inputs:
        yield op.error("requires at least one input")
    for at, type in enumerate(inputs):
        if len(shape_of(type)) != rank:
            yield op.error("rank of concatenated inputs must match result rank", Part("operand", at))
    for at, type in enumerate(inputs):
        if element_or_self(type) is not element_or_self(result):
            is_agreed = len(set(map(element_or_self, inputs))) == 1
            fix = result_element_as(op, element_or_self(type)) if is_agreed else None
            yield op.error("inputs and result element type must match", Part("operand", at), fix=fix)
    if axis >= rank:
        yield op.error("concatenation dim must be less than the tensor rank", "dim")
    sizes: list[Size] = []
    for dim, column in enumerate(zip(*map(shape_of, inputs), strict=True)):
        static = set(column) - {None}
        if dim != axis and len(static) > 1:
            yield op.error(f"static concatenation size mismatch along non-concatenated dimension {dim}")
        sizes.append(reduce(plus, column) if dim == axis else next(iter(static), None))
    if axis < 0:
        yield op.error("concatenation dim must not be negative", "dim")
    if not shapes_compatible(tuple(sizes), shape_of(result)):
        expected = TensorType(tuple(sizes), element_or_self(result))
        yield wrong_result(
            op, f"result type '{result}'does not match inferred shape '{expected}' static sizes", expected
        )
