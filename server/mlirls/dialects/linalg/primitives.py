"""`map`, `reduce`, `transpose`, `broadcast`, `softmax` and the Winograd transforms."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.linalg import dialect
from mlirls.dialects.linalg.loops import body_operands, scalar_of
from mlirls.dialects.shared.fixes import (
    dimensions_between,
    permutation_between,
)
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.shapes import Size, as_kind, is_permutation, shape_of, shapes_compatible, show_size, times
from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Part, Problem, Undecided
from mlirls.ir.types import Shape, ShapedType
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


def _listed(shape: Shape) -> str:
    return comma(str(DYNAMIC if size is None else size) for size in shape)


def _mismatch(op: Op, message: str, at: str | Part, fix: Fix | None = None) -> Problem:
    """MLIR's words show a dynamic size as the number that it is stored as."""
    return op.error(message + f" ({DYNAMIC} stands for '?')" * (str(DYNAMIC) in message), at, fix=fix)


def wrong_mapper_arity(operands: int, arguments: int) -> str:
    return f"expects number of operands to match the arity of mapper, but got: {operands} and {arguments}"


@dialect.rule("linalg.map")
def mapper_takes_an_element_of_each_operand(op: Op) -> Iterator[Problem]:
    """The body of a `linalg.map` takes an element of each input and then of the output; older releases leave the output
    out.
    """
    if op.regions[0].is_implied:
        return
    arguments = op.regions[0].blocks[0].argument_types
    if len(arguments) != (count := len(body_operands(op))):
        yield op.error(wrong_mapper_arity(count, len(arguments)))
    for at, (type, argument) in enumerate(zip(op.types("inputs"), arguments, strict=False)):
        if differ(scalar_of(type), argument):
            message = f"expected element type of input '{scalar_of(type)}' to match bbArg type '{argument}'"
            yield op.error(message, Part("operand", at))


@dialect.rule("linalg.map")
def inputs_have_the_outputs_shape(op: Op) -> Iterator[Problem]:
    """Each input of a `linalg.map` has the shape of its output."""
    output = shape_of(op.type("init"))
    for at, shape in enumerate(map(shape_of, op.types("inputs"))):
        if shape != output:
            message = f"expected shape of input ({_listed(shape)}) to match shape of output ({_listed(output)})"
            yield _mismatch(op, message, Part("operand", at))


@dialect.rule("linalg.reduce")
def inits_lack_the_reduced_dimensions(op: Op) -> Iterator[Problem]:
    """The inputs have one shape, and each has an output of that shape without the reduced `dimensions`."""
    if not (count := len(op.operand_types)):
        yield op.error("expected at least one input")
    if count % 2:
        yield op.error(
            "expected equal number of inputs and outputs (required by SameVariadicOperandSize), "
            f"got {count // 2 + 1} input(s) and {count // 2} output(s)"
        )
    for group, noun in (("inputs", "input"), ("inits", "output")):
        for at, type in enumerate(op.types(group)):
            if shape_of(type) != shape_of(op.type(group)):
                yield op.error(
                    f"expects all {noun}s to have the same shapes. Shape at {noun}-index {at} is not equal to the "
                    f"shape at {noun}-index 0.",
                    Part("operand", op.positions(group)[at]),
                )
    source, init, dims = shape_of(op.type("inputs")), shape_of(op.type("inits")), op.integers("dimensions")
    if not all(0 <= dim < len(source) for dim in dims):
        yield op.error(
            f"dimensions for reduction should be in the range [0, {len(source) - 1}].",
            "dimensions",
            fix=dimensions_between(op, source, init),
        )
    kept = tuple(size for dim, size in enumerate(source) if dim not in dims)
    if len(kept) != len(init):
        yield op.error(
            f"number of dimensions after reduction {len(kept)} doesn't match the init rank {len(init)}",
            "inits",
            fix=dimensions_between(op, source, init),
        )
    if kept != init:
        message = f"init dimensions [{_listed(init)}] doesn't match input dimensions after reduction [{_listed(kept)}]"
        yield _mismatch(op, message, "inits", dimensions_between(op, source, init))


@dialect.rule("linalg.reduce")
def combiner_takes_an_element_of_each_operand(op: Op) -> Iterator[Problem]:
    """The body of a `linalg.reduce` takes an element of each input and then of each output."""
    if op.regions[0].is_implied:
        return
    arguments = op.regions[0].blocks[0].argument_types
    if len(arguments) != len(op.operand_types):
        yield op.error("mismatching number of operands and block arguments")
    for at, (scalar, argument) in enumerate(zip(map(scalar_of, op.operand_types), arguments, strict=True)):
        if differ(scalar, argument):
            noun = "input" if at in op.positions("inputs") else "output"
            message = f"{noun} element type '{scalar}' does not match corresponding block argument type '{argument}'"
            yield op.error(message, Part("operand", at))


@dialect.rule("linalg.transpose")
def init_is_the_permuted_input(op: Op) -> Iterator[Problem]:
    """The permutation names each dimension once, and the output has the input's sizes in that order."""
    source, init, order = shape_of(op.type("input")), shape_of(op.type("init")), op.integers("permutation")
    if not is_permutation(order):
        yield op.error("permutation is not valid", "permutation", fix=permutation_between(op, source, init))
    if len(source) != len(init):
        ranks = [f"({len(shape)})" if op.since(TRUNK) else len(shape) for shape in (source, init)]
        yield op.error(f"input rank {ranks[0]} does not match init rank {ranks[1]}", "init")
    if len(order) != len(source):
        yield op.error(
            f"size of permutation {len(order)} does not match the argument rank {len(source)}",
            "permutation",
            fix=permutation_between(op, source, init),
        )
    for at, (size, dim) in enumerate(zip(init, order, strict=True)):
        if size != source[dim]:
            message = f"dim(result, {at}) = {_listed((size,))} doesn't match dim(input, permutation[{at}])"
            yield _mismatch(op, f"{message} = {_listed((source[dim],))}", "init", permutation_between(op, source, init))


@dialect.rule("linalg.broadcast")
def init_is_the_input_with_added_dimensions(op: Op) -> Iterator[Problem]:
    """`dimensions` names the output's dimensions that the input lacks, and the others have the input's sizes."""
    source, init, added = shape_of(op.type("input")), shape_of(op.type("init")), op.integers("dimensions")
    if len(source) + len(added) != len(init):
        yield op.error(
            f"input rank plus added dimensions does not match init rank. input rank: {len(source)}, "
            f"dimensions size: {len(added)}, init rank: {len(init)}",
            "dimensions",
            fix=dimensions_between(op, init, source),
        )
    for at, dim in enumerate(added):
        if not 0 <= dim < len(init):
            message = f"dimension {at} is out of range. expected range: [0, {len(init) - 1}], got: {dim}"
            yield op.error(message, "dimensions", fix=dimensions_between(op, init, source))
    if len(set(added)) != len(added) and op.since(TRUNK):
        yield op.error(
            "dimensions should not contain duplicates", "dimensions", fix=dimensions_between(op, init, source)
        )
    kept = (dim for dim in range(len(init)) if dim not in added)
    for at, (size, dim) in enumerate(zip(source, kept, strict=False)):
        if size != init[dim]:
            sizes = f"input: {_listed((size,))}, init: {_listed((init[dim],))}"
            yield _mismatch(
                op, f"input dim {at} should match init dim {dim}. {sizes}", "init", dimensions_between(op, init, source)
            )


@dialect.rule("linalg.softmax")
def softmax_keeps_the_shape(op: Op) -> Iterator[Problem]:
    """The output has the input's shape, and `dimension` is one of its dimensions."""
    source, output = (as_kind(op.type(group), ShapedType).shape or () for group in ("input", "output"))
    if not shapes_compatible(source, output):
        yield op.error("incompatible output shape", "output")
    if not 0 <= op.integer("dimension") < len(source):
        # Elsewhere, a negative dimension counts from the end.
        dim = op.integer("dimension") + len(source)
        fix = Fix.replace(Part("attribute", "dimension"), str(dim)) if 0 <= dim < len(source) else None
        yield op.error("incorrect dimension specified", "dimension", fix=fix)


def _tile_sizes(op: Op) -> tuple[int, int, int]:
    """Of F(m, r): an output tile, the filter, and an input tile."""
    name = op.enum("fmr")
    m, r = map(int, name.split("_")[1:]) if name else (op.integer("m"), op.integer("r"))
    if m < 1:
        raise Undecided
    return m, r, m + r - 1


dialect.carries_over(*(f"linalg.winograd_{part}_transform" for part in ("filter", "input", "output")), until=20)


def _check_output(op: Op, expected: Shape) -> Iterator[Problem]:
    if not shapes_compatible(expected, shape_of(op.type("output"))):
        yield op.error(f"the output shape is not expected: it should be [{comma(map(show_size, expected))}]", "output")


@dialect.rule("linalg.winograd_filter_transform")
def filter_becomes_a_tile(op: Op) -> Iterator[Problem]:
    """For F(m, r), the filter's height and width are r, though one may be 1. The output has m + r - 1 in place of each
    r, and then the channels and the filters.
    """
    (filters, height, width, channels), (_, r, tile) = shape_of(op.type("filter")), _tile_sizes(op)
    for noun, size in (("height", height), ("width", width)):
        if size not in (r, 1):
            yield op.error(f"expect filter {noun} either equals to r or 1", "filter")
    if r not in (height, width):
        yield op.error("expect either filter height or width equals to r", "filter")
    yield from _check_output(op, (tile if height == r else 1, tile if width == r else 1, channels, filters))


@dialect.rule("linalg.winograd_input_transform")
def input_is_cut_into_tiles(op: Op) -> Iterator[Problem]:
    """For F(m, r), the output has a tile's two sizes of m + r - 1, the number of tiles along the height and the width,
    the batch and the channels.
    """
    (batch, *image, channels), (m, r, tile) = shape_of(op.type("input")), _tile_sizes(op)
    tiles: list[Size] = []
    counts: list[Size] = []
    for size, stated in zip(image, shape_of(op.type("output")), strict=False):
        is_untouched = size is not None and stated == 1
        tiles.append(1 if is_untouched else tile)
        counts.append(size if size is None or is_untouched else max(0, size - r + 1) // m)
    yield from _check_output(op, (*tiles, *counts, batch, channels))


@dialect.rule("linalg.winograd_output_transform")
def tiles_are_joined(op: Op) -> Iterator[Problem]:
    """For F(m, r), each tile has sizes of m + r - 1 or 1, and gives m rows and columns, or one, of the output image."""
    value, (m, _, tile) = shape_of(op.type("value")), _tile_sizes(op)
    image: list[Size] = []
    for noun, size, count in zip(("height", "width"), value, value[2:], strict=False):
        if count is not None and size not in (None, 1, tile):
            yield op.error(f"expect input {noun} equals to input tile size", "value")
        image.append(None if size is None else times(1 if size == 1 else m, count))
    yield from _check_output(op, (value[4], *image, value[5]))
