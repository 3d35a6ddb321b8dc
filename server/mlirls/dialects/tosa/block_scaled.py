"""The TOSA ops on tensors that have one scale for each block of their last dimension."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.shapes import shapes_compatible
from mlirls.dialects.tosa import dialect
from mlirls.dialects.tosa.tensors import check_same_elements, shape, show, sizes
from mlirls.ir.problems import Problem
from mlirls.verify.view import Op

_BLOCK_SIZE = 32  # The only case of the `block_size` enum.
_PRODUCT_DIMENSIONS = {
    "a_data": ("batch", "height", "channels"),
    "a_scale": ("batch", "height", "C/block_size"),
    "b_data": ("b batch", "width", "channels"),
    "b_scale": ("b batch", "width", "C/block_size"),
}


@dialect.rule("tosa.cast_from_block_scaled", "tosa.cast_to_block_scaled")
def each_block_has_a_scale(op: Op) -> Iterator[Problem]:
    input, output = shape(op, "input_data"), shape(op, "output_data")
    if not shapes_compatible(input, output):
        message = f"require compatible shapes for input_data ('{op.type('input_data')}') and output_data"
        yield op.error(f"{message} ('{op.type('output_data')}')", "output_data")
    if input and input[-1] is not None and input[-1] % _BLOCK_SIZE:
        message = f"expect last dimension of input_data ({input[-1]}) to be divisible by block_size ({_BLOCK_SIZE})"
        yield op.error(message, op.type_part("input_data"))
    side = "input" if op.has("input_scale") else "output"
    data, scale, at = shape(op, f"{side}_data"), shape(op, f"{side}_scale"), op.type_part(f"{side}_scale")
    if not data or not scale:
        return
    if not shapes_compatible(data[:-1], scale[:-1]):
        yield op.error(
            f"require compatible shapes for {side}_data ('{op.type(f'{side}_data')}') and {side}_scale "
            f"('{op.type(f'{side}_scale')}') except for the last dimension",
            at,
        )
    if data[-1] is not None and scale[-1] not in (None, data[-1] // _BLOCK_SIZE):
        message = f"expect last dimension of {side}_scale ({scale[-1]}) to be equal to last dimension of {side}_data"
        yield op.error(f"{message} / block_size ({data[-1] // _BLOCK_SIZE})", at)


@dialect.rule("tosa.matmul_t_block_scaled")
def scaled_matrices_agree(op: Op) -> Iterator[Problem]:
    yield from check_same_elements(op, "a_data", "b_data", nouns="A_data and B_data")
    known: dict[str, int] = {}
    for name, dims in _PRODUCT_DIMENSIONS.items():
        for dim, size in zip(dims, sizes(op, name, 3), strict=True):
            if size is not None and known.setdefault(dim, size) != size:
                message = f"expected {dim.removeprefix('b ')} of {name} to match size {known[dim]}, got {size}"
                yield op.error(message, op.type_part(name))
    batch, other, channels = known.get("batch"), known.get("b batch"), known.get("channels")
    if batch is not None and other not in (None, 1, batch):
        message = f"expect B matrix batch size to be broadcast compatible with A, got D={other} vs N={batch}"
        yield op.error(message, op.type_part("b_data"))
    if channels is not None and channels % _BLOCK_SIZE:
        message = f"expect C to be a multiple of block size, got C={channels}, block_size={_BLOCK_SIZE}"
        yield op.error(message, op.type_part("a_data"))
    if channels is not None and (blocks := known.get("C/block_size")) not in (None, channels // _BLOCK_SIZE):
        message = f"expect scale operands dimension 2 to equal C/block_size ({channels}/{_BLOCK_SIZE}), got {blocks}"
        yield op.error(message, op.type_part("a_scale"))
    output = sizes(op, "output_data", 3)
    expected = (other if batch is None else batch, known.get("height"), known.get("width"))
    if not shapes_compatible(output, expected):
        message = f"expected output shape {show(output)} to be compatible with expected output shape {show(expected)}"
        yield op.error(message, "output_data")
