"""The ops that build, convert and take apart sparse tensors."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.restating import with_element, with_shape, with_sizes, with_type, with_types
from mlirls.dialects.shared.shapes import as_kind, check_inferred_results, shape_of
from mlirls.dialects.sparse_tensor import dialect
from mlirls.dialects.sparse_tensor.encodings import (
    COMPRESSED,
    Level,
    batch_shape,
    encoding_of,
    interleaved_start,
    level_shape,
    levels_of,
    optional_encoding,
    overhead_type,
)
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import DialectAttr, IntegerAttr, StridedLayoutAttr
from mlirls.ir.problems import Code, Part, Problem
from mlirls.ir.types import IntegerType, MemRefType, TensorType, Type, element_or_self
from mlirls.verify.view import Op, Value

_BUFFERS = {"positions": "posWidth", "coordinates": "crdWidth", "coordinates_buffer": "crdWidth", "values": None}
"""The ops that show a buffer, with the width of its elements."""
_RESULT = Part("result_type")


def named(*ops: str) -> list[str]:
    return [f"sparse_tensor.{op}" for op in ops]


def _constant(value: Value) -> int | None:
    found = value.constant
    return found.value if isinstance(found, IntegerAttr) else None


def _level_buffers(tensor: Type) -> Iterator[Type]:
    """The element type of each buffer but that of the values."""
    for level in levels_of(tensor):
        if level.format in COMPRESSED:
            yield overhead_type(tensor, "posWidth")
        shares_a_buffer = level.format == "singleton" and "soa" not in level.properties
        if level.format not in ("dense", "batch") and not shares_a_buffer:
            yield overhead_type(tensor, "crdWidth")


def _check_buffers(op: Op, tensor: Type, levels_group: str, values_group: str) -> Iterator[Problem]:
    buffers, levels = op.values(levels_group), levels_of(tensor)
    shared = len(levels) - interleaved_start(levels)
    if shared and buffers and shape_of(buffers[-1].type)[1:] != (shared,) and op.since(20):
        yield op.error("input/output trailing COO level-ranks don't match", buffers[-1], plain=True)
    wanted = list(_level_buffers(tensor))
    if len(buffers) != len(wanted):
        counts = f"the encoding has {len(wanted)} level buffers, but {len(buffers)} are given"
        yield op.error(f"inconsistent number of fields between input/output: {counts}", plain=True)
    for buffer, element in zip([*buffers, op.value(values_group)], [*wanted, element_or_self(tensor)], strict=True):
        if element_or_self(buffer.type) is not element:
            message = f"input/output element-types don't match: expected '{element}'"
            yield op.error(message, buffer, code=Code.TYPE_MISMATCH, plain=True)


@dialect.rule("sparse_tensor.assemble")
def buffers_make_up_the_tensor(op: Op) -> Iterator[Problem]:
    """The tensor has a static shape, and the buffers are those that its encoding stores, in order and with its
    position, coordinate and element types.
    """
    if None in shape_of(op.result_type):
        yield op.error("the sparse-tensor must have static shape", _RESULT, plain=True)
    yield from _check_buffers(op, op.result_type, "levels", "values")


@dialect.rule("sparse_tensor.disassemble")
def buffers_receive_the_tensor(op: Op) -> Iterator[Problem]:
    """The buffers are those that the tensor's encoding stores, in order and with its element types, and each is
    returned with the type that it was given with.
    """
    if op.type("out_values") is not op.type("ret_values"):
        yield op.error(
            "output values and return value type mismatch",
            "ret_values",
            plain=True,
            fix=with_type(op, op.type("out_values"), "ret_values"),
        )
    if any(out is not ret for out, ret in zip(op.types("out_levels"), op.types("ret_levels"), strict=False)):
        fix = with_types(op, (*op.types("out_levels"), *op.result_types[len(op.types("ret_levels")) :]))
        yield op.error("output levels and return levels type mismatch", "ret_levels", plain=True, fix=fix)
    yield from _check_buffers(op, op.type("tensor"), "ret_levels", "ret_values")


@dialect.rule("sparse_tensor.convert")
def conversion_keeps_the_shape(op: Op) -> Iterator[Problem]:
    """The result is no slice, and has the source's rank. Each of its sizes is the source's, or dynamic."""
    source, target = shape_of(op.type("source")), shape_of(op.result_type)
    if len(source) != len(target):
        yield op.error("unexpected conversion mismatch in rank", _RESULT, plain=True, fix=with_shape(op, source))
    if (encoding := optional_encoding(op.result_type)) and encoding["dimSlices"]:
        yield op.error("cannot convert to a sparse tensor slice", _RESULT, plain=True)
    for dim, (given, wanted) in enumerate(zip(source, target, strict=True)):
        if wanted not in (None, given):
            yield op.error(
                f"unexpected conversion mismatch in dimension {dim}",
                _RESULT,
                plain=True,
                fix=with_sizes(op, dict(enumerate(source))),
            )


@dialect.rule("sparse_tensor.reinterpret_map")
def reinterpretation_keeps_the_storage(op: Op) -> Iterator[Problem]:
    """The source and the result have the same levels, level sizes, position and coordinate widths, and element type."""
    source, target = as_kind(op.type("source"), TensorType), as_kind(op.result_type, TensorType)
    for aspect, measure in (
        ("Level rank", lambda tensor: len(levels_of(tensor))),
        ("Level type", levels_of),
        ("Crd/Pos width", _overhead_types),
        ("Element type", element_or_self),
        ("Level size", level_shape),
    ):
        if measure(source) != measure(target):
            fix = with_element(op, source.element) if measure is element_or_self else None
            yield op.error(f"{aspect} mismatch between source/dest tensors", _RESULT, plain=True, fix=fix)


def _overhead_types(tensor: Type) -> tuple[Type, Type]:
    return overhead_type(tensor, "posWidth"), overhead_type(tensor, "crdWidth")


def _is_coordinate_list(levels: tuple[Level, ...]) -> bool:
    has_the_formats = levels[0].format in COMPRESSED and all(level.format == "singleton" for level in levels[1:])
    return has_the_formats and "nonunique" not in levels[-1].properties


# Their verifiers complained, and then accepted the op.
dialect.covered_by_ods("sparse_tensor.lvl", "sparse_tensor.reorder_coo", "sparse_tensor.sort", until=19)


@dialect.rule("sparse_tensor.reorder_coo", since=20)
def reordering_keeps_the_storage(op: Op) -> Iterator[Problem]:
    """The input and the result are both coordinate lists, with the same map, widths and element type."""
    source, target = op.operand_types[0], op.result_type
    if not (_is_coordinate_list(levels_of(source)) and _is_coordinate_list(levels_of(target))):
        yield op.error("Expected COO sparse tensors only", plain=True)
    if encoding_of(source)["dimToLvl"] is not encoding_of(target)["dimToLvl"]:
        yield op.error("Unmatched dim2lvl map between input and result COO", _RESULT, plain=True)
    has_the_widths = _overhead_types(source) == _overhead_types(target)
    if not has_the_widths or element_or_self(source) is not element_or_self(target):
        yield op.error(
            "Unmatched storage format between input and result COO",
            _RESULT,
            plain=True,
            fix=with_element(op, element_or_self(source)) if has_the_widths else None,
        )


@dialect.rule("sparse_tensor.concatenate")
def inputs_fill_the_result(op: Op) -> Iterator[Problem]:
    """There are at least two inputs, with static shapes of the result's rank.

    Their sizes add up to the result's along the dimension, and equal it along the others.
    """
    result, along = shape_of(op.result_type), op.integer("dimension") % 2**64
    if len(op.operand_types) < 2:
        yield op.error("Need at least two tensors to concatenate.", plain=True)
    if along >= len(result):
        message = f"Concat-dimension is out of bounds for dimension-rank ({along} >= {len(result)})"
        yield op.error(message, "dimension", plain=True)
    shapes = [shape_of(type) for type in op.operand_types]
    for at, shape in enumerate(shapes):
        if None in shape:
            yield op.error(f"Input tensor ${at} has dynamic shape", Part("operand", at), plain=True)
        if len(shape) != len(result):
            ranks = f"(rank={len(shape)}) from the output tensor (rank={len(result)})."
            yield op.error(f"Input tensor ${at} has a different rank {ranks}", Part("operand", at), plain=True)
    for dim, (size, *parts) in enumerate(zip(result, *shapes, strict=True)):
        if dim == along and size not in (None, sum(parts)):
            message = "The concatenation dimension of the output tensor should be the sum of all the concatenation"
            yield op.error(
                f"{message} dimensions of the input tensors.",
                _RESULT,
                plain=True,
                fix=with_sizes(op, {dim: sum(parts)}),
            )
        if dim != along and len({size, *parts} - {None}) > 1:
            yield op.error(
                "All dimensions (expect for the concatenating one) should be equal.",
                plain=True,
                fix=with_sizes(op, {dim: parts[0]}) if len(set(parts)) == 1 else None,
            )


@dialect.rule(*named(*_BUFFERS))
def result_is_one_of_the_buffers(op: Op) -> Iterator[Problem]:
    """The tensor has the level or the coordinate list that is asked for, and the result is the memref in which its
    encoding stores that.
    """
    tensor, buffer = as_kind(op.type("tensor"), TensorType), op.name.partition(".")[2]
    levels, width = levels_of(tensor), _BUFFERS[buffer]
    element, found = overhead_type(tensor, width) if width else tensor.element, element_or_self(op.result_type)
    is_strided = False
    if buffer in ("positions", "coordinates"):
        if not 0 <= (level := op.integer("level")) < len(levels):
            yield op.error("requested level is out of bounds", "level", plain=True)
        if (IntegerType(found.width) if isinstance(found, IntegerType) else found) is not element:
            yield op.error(
                f"unexpected type for {buffer}: expected '{element}'",
                _RESULT,
                plain=True,
                fix=with_element(op, element),
            )
        is_strided = buffer == "coordinates" and level >= interleaved_start(levels)
    elif buffer == "values" and found is not element:
        yield op.error("unexpected mismatch in element types", _RESULT, plain=True, fix=with_element(op, element))
    elif buffer == "coordinates_buffer" and interleaved_start(levels) == len(levels):
        yield op.error("expected sparse tensor with a COO region", "tensor", plain=True)
    layout = StridedLayoutAttr((None,), None) if is_strided else None
    yield from check_inferred_results(op, [MemRefType((*batch_shape(tensor), None), element, layout)])


@dialect.rule(*named("slice.offset", "slice.stride"))
def slice_has_the_dimension(op: Op) -> Iterator[Problem]:
    """The dimension is one of the slice's."""
    if not 0 <= op.integer("dim") < len(shape_of(op.type("slice"))):
        yield op.error("requested dimension out of bound", "dim", plain=True)


@dialect.rule(*named("storage_specifier.get", "storage_specifier.set"))
def specifier_has_the_field(op: Op) -> Iterator[Problem]:
    """The encoding has the field: `val_mem_sz` takes no level and the others an existing one, offsets and strides need
    a slice, and a singleton level has no positions.
    """
    kind, level, encoding = op.enum("specifierKind"), op.optional_integer("level"), encoding_of(op.type("specifier"))
    if kind in ("dim_offset", "dim_stride") and not encoding["dimSlices"]:
        yield op.error("requested slice data on non-slice tensor", "specifierKind", plain=True)
    if kind == "val_mem_sz":
        if level is not None:
            yield op.error("redundant level argument for querying value memory size", "level", plain=True)
    elif level is None:
        yield op.error("missing level argument", "specifierKind", plain=True)
    elif not 0 <= level < len(encoding["lvlTypes"]):
        yield op.error("requested level is out of bounds", "level", plain=True)
    elif kind == "pos_mem_sz" and encoding["lvlTypes"][level].format == "singleton":
        yield op.error("requested position memory size on a singleton level", "level", plain=True)


@dialect.rule("sparse_tensor.crd_translate")
def coordinates_fit_both_ranks(op: Op) -> Iterator[Problem]:
    """There is a coordinate for each dimension on one side, and for each level on the other, as the direction says."""
    map = op.require("encoder", DialectAttr)["dimToLvl"]
    ranks = (map.dims, len(map.results)) if op.enum("direction") == "dim_to_lvl" else (len(map.results), map.dims)
    if (len(op.operand_types), len(op.result_types)) != ranks:
        yield op.error(f"Coordinate rank mismatch with encoding: it takes {ranks[0]} to {ranks[1]}", plain=True)


@dialect.rule("sparse_tensor.lvl", since=20)
def tensor_has_the_level(op: Op) -> Iterator[Problem]:
    """A constant index is that of one of the tensor's levels."""
    level = _constant(op.value("index"))
    if level is not None and not 0 <= level < len(levels_of(op.type("source"))):
        yield op.error("Level index exceeds the rank of the input sparse tensor", "index", plain=True)


@dialect.rule("sparse_tensor.compress")
def coordinates_reach_the_last_level(op: Op) -> Iterator[Problem]:
    """There is a coordinate for each level but the last."""
    if len(op.positions("lvlCoords")) != len(levels_of(op.type("tensor"))) - 1:
        yield op.error("incorrect number of coordinates", "lvlCoords")


@dialect.rule("sparse_tensor.push_back")
def something_is_pushed(op: Op) -> Iterator[Problem]:
    """A constant count of values to push is at least 1."""
    if op.has("n") and (count := _constant(op.value("n"))) is not None and count < 1:
        yield op.error("n must be not less than 1", "n")


@dialect.rule("sparse_tensor.sort", since=20)
def buffers_hold_what_is_sorted(op: Op) -> Iterator[Problem]:
    """`perm_map` is a permutation of at least one key, and each buffer is long enough for the `n` entries that are
    sorted.
    """
    keys = op.require("perm_map", AffineMap)
    if not keys.dims:
        yield op.error("Expected rank(perm_map) > 1, got 0", "perm_map", plain=True)
    if not keys.is_permutation:
        yield op.error(f"Expected a permutation map, got {keys.body}", "perm_map", plain=True)
    if (count := _constant(op.value("n"))) is None:
        return
    interleaved = count * (keys.dims + (op.optional_integer("ny") or 0))
    for buffer, needed, rule in (
        (op.value("xy"), interleaved, "dimension(xy) >= n * (rank(perm_map) + ny)"),
        *((buffer, count, "dimension(y) >= n") for buffer in op.values("ys")),
    ):
        if (size := shape_of(buffer.type)[0]) is not None and size < needed:
            yield op.error(f"Expected {rule} got {size} < {needed}", buffer, plain=True)
