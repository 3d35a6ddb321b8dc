"""TOSA's operators in an ARM graph: their lists of integers, and how their shapes relate."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.types import unmet
from mlirls.ir.attributes import Attribute, DenseElementsAttr, FloatAttr, ForeignAttr, IntegerAttr
from mlirls.ir.problems import Fix, Problem, Undecided
from mlirls.ir.types import F32, I8, I16, I32, TensorType, Type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op, integers_of

Size = int | None


def _named(names: str) -> list[str]:
    return [f"spirv.Tosa.{name}" for name in names.split()]


_POOLS = _named("AvgPool2D MaxPool2D")
_CONVOLUTIONS = _named("Conv2D Conv3D DepthwiseConv2D TransposeConv2D")
_REDUCTIONS = _named("ReduceAll ReduceAny ReduceMax ReduceMin ReduceProduct ReduceSum")
_BROADCASTING = _named(
    "Add ArithmeticRightShift BitwiseAnd BitwiseOr BitwiseXor Equal Greater GreaterEqual IntDiv LogicalAnd "
    "LogicalLeftShift LogicalOr LogicalRightShift LogicalXor Maximum Minimum Mul Pow Sub"
)
_LISTS = {"kernel": (1, 1), "pad": (2, 0), "out_pad": (2, None), "stride": (1, 1), "dilation": (1, 1)}
"""How many items each has for a spatial dimension, and the least that one may be."""
_ACCUMULATORS = {
    "i8": ("8-bit signless integer", "INT32"),
    "i16": ("16-bit signless integer", "INT48"),
    "f16": ("16-bit float", "FP16,FP32"),
    "bf16": ("bfloat16 type", "FP32"),
    "f32": ("32-bit float", "FP32"),
    "f8E4M3FN": ("f8E4M3FN type", "FP16"),
    "f8E5M2": ("f8E5M2 type", "FP16"),
}
"""By the input's elements: MLIR's words for them, and what may sum them."""
_LAYOUTS = {
    "MatMul": ("A, B, and output", "[N,H,C], [N,C,W], [N,H,W]"),
    "Gather": ("values, indices, and output", "[N,K,C], [N,W], [N,W,C]"),
    "Scatter": ("values_in, indices, and input", "[N,K,C], [N,W], [N,W,C]"),
    **dict.fromkeys(("AvgPool2D", "MaxPool2D", "Resize"), ("input and output", "[N,*,*,C] and [N,*,*,C]")),
    **dict.fromkeys(
        ("Conv2D", "TransposeConv2D"),
        ("input, weight, bias, and output", "[N,IH,IW,IC], [OC,KH,KW,IC], [OC/1], [N,OH,OW,OC]"),
    ),
    "Conv3D": ("input, weight, bias, and output", "[N,ID,IH,IW,IC], [OC,KD,KH,KW,IC], [OC/1], [N,OD,OH,OW,OC]"),
    "DepthwiseConv2D": ("input, weight, bias, and output", "[N,IH,IW,IC], [KH,KW,IC,M], [IC*M/1], [N,OH,OW,IC*M]"),
}
"""Tensors and their shapes, in MLIR's words. Sizes with the same name are equal, and `/1` also allows 1."""
_AXES = (("D", "d", "front", "back"), ("H", "y", "top", "bottom"), ("W", "x", "left", "right"))
_PER_DIMENSION = {
    "Pad": (("padding",), "input1"),
    "Reshape": (("shape",), "output"),
    "Slice": (("start", "size"), "input1"),
    "Tile": (("multiples",), "input1"),
}
"""Operands with an item for each dimension of a tensor."""


def _shape_of(type: Type) -> tuple[Size, ...]:
    if not (shape := types.as_a(type, types.TENSOR)["shape"]):
        raise Undecided
    return tuple(shape)


def _shape(op: Op, name: str) -> tuple[Size, ...]:
    return _shape_of(op.type(name))


def _element(op: Op, name: str) -> Type:
    return types.member_type(op.type(name))


def _output_fix(op: Op, shape: Sequence[Size]) -> Fix | None:
    is_static = all(size and size > 0 for size in shape)
    return types.result_fix(types.tensor_of(tuple(shape), _element(op, "output"))) if is_static else None


def _size_fix(op: Op, dimension: int, size: int) -> Fix | None:
    made = _shape(op, "output")
    return _output_fix(op, (*made[:dimension], size, *made[dimension + 1 :]))


def _differ(one: Sequence[Size], other: Sequence[Size]) -> bool:
    return len(one) != len(other) or any(
        None not in pair and pair[0] != pair[1] for pair in zip(one, other, strict=True)
    )


def _integers(op: Op, name: str) -> tuple[int, ...]:
    """Empty unless it is a row of `i32` in an ARM tensor."""
    value = op.attr(name)
    if not isinstance(value, ForeignAttr):
        return ()
    if value.elements is None:
        raise Undecided
    return integers_of(value.elements) if value.elements.type.rank == 1 and value.elements.type.element is I32 else ()


@dialect.directive("IntegerList", since=TRUNK)
def read_integer_list(p: OpParser) -> Attribute:
    items = tuple(p.enclosed("[", lambda: p.integer(32)))
    shape, values = (len(items),), items[:1] if len(set(items)) == 1 else items
    return ForeignAttr("<<dense>>", "", types.tensor_of(shape, I32), DenseElementsAttr(TensorType(shape, I32), values))


@dialect.rule(*_POOLS, *_CONVOLUTIONS, "spirv.Tosa.Transpose", foreign=True, since=TRUNK)
def lists_cover_each_dimension(op: Op) -> Iterator[Problem]:
    """A list of sizes, steps or paddings has its items for each dimension, and none is too small."""
    dimensions = 3 if op.name == "spirv.Tosa.Conv3D" else 2
    for name, declared in op.definition.attributes.items():
        if name in _LISTS or name == "perms":
            items, (each, least) = _integers(op, name), _LISTS.get(name, (0, None))
            has_length = len(items) == each * dimensions if each else 1 <= len(items) <= 6
            if not has_length or (least is not None and min(items) < least):
                yield op.error(f"attribute '{name}' failed to satisfy constraint: {declared.constraint.summary}", name)
    if op.has("perms") and len(_integers(op, "perms")) != len(_shape(op, "input1")):
        yield unmet(op, "the number of elements of perms must be rank(input1)", "perms")


@dialect.rule("spirv.Tosa.AvgPool2D", *_CONVOLUTIONS, foreign=True, since=TRUNK)
def accumulator_suits_the_input(op: Op) -> Iterator[Problem]:
    """The type of the input's elements decides the accumulator's."""
    if row := _ACCUMULATORS.get(str(_element(op, "input"))):
        allowed = "INT32" if op.name in _POOLS and row[1] == "INT48" else row[1]
        if op.enum("acc_type") not in allowed.split(","):
            fix = case_fix(op, "acc_type", allowed.split(",")[-1])
            yield unmet(op, f"acc_type must be one in [{allowed}] when type has value {row[0]}", "acc_type", fix)


@dialect.rule(*_named(" ".join(_LAYOUTS)), foreign=True, since=TRUNK)
def shapes_follow_the_layout(op: Op) -> Iterator[Problem]:
    """The tensors agree on each dimension that they share, such as the batch or the channels."""
    tensors, layout = _LAYOUTS[op.name.rpartition(".")[2]]
    names, patterns = (words.replace(" and ", " ").replace(", ", " ").split() for words in (tensors, layout))
    sizes = [
        (label, size, name, at)
        for name, pattern in zip(names, patterns, strict=True)
        for at, (label, size) in enumerate(zip(pattern.strip("[]").split(","), _shape(op, name), strict=True))
        if size is not None and label != "*" and not (label.endswith("/1") and size == 1)
    ]
    known: dict[str, int] = {}
    for label, size, name, at in sizes:
        factors = [known.get(factor) for factor in label.removesuffix("/1").split("*")]
        expected = size if None in factors else math.prod(filter(None, factors))
        if known.setdefault(label.removesuffix("/1"), expected) != size:
            fix = _size_fix(op, at, expected) if name == "output" else None
            yield unmet(op, f"shapes of {tensors} must satisfy {layout}", name, fix)


def _window_law(name: str) -> str:
    """MLIR's words for the output's sizes."""
    if name in _POOLS:
        law = "O{0} = ((I{0} + pad_{2} + pad_{3} - kernel_{1}) / stride_{1}) + 1"
        shapes = "input and output must satisfy [N,IH,IW,C] and [N,OH,OW,C]"
    else:
        law = "O{0} = ((I{0} - 1 + pad_{2} + pad_{3} - (K{0} - 1) * dilation_{1}) / stride_{1}) + 1"
        if "Transpose" in name:
            law = "O{0} = (I{0} - 1) * stride_{1} + out_pad_{2} + out_pad_{3} + K{0}"
        layout = "[N,IH,IW,*], [KH,KW,*,*]" if "Depthwise" in name else "[N,IH,IW,*], [*,KH,KW,*]"
        layout = "[N,ID,IH,IW,*], [*,KD,KH,KW,*], [N,OD,OH,OW,*]" if "3D" in name else f"{layout}, [N,OH,OW,*]"
        shapes = f"input, weight, and output must satisfy {layout}"
    depth, height, width = (law.format(*axis) for axis in _AXES)
    return f"shapes of {shapes}, with {f'{depth}, ' * ('3D' in name)}{height} and {width}"


@dialect.rule(*_POOLS, *_CONVOLUTIONS, foreign=True, since=TRUNK)
def windows_fill_the_output(op: Op) -> Iterator[Problem]:
    """The output has a position for each step of the window over the padded input."""
    is_transposed = op.has("out_pad")
    strides, pads = _integers(op, "stride"), _integers(op, "out_pad" if is_transposed else "pad")
    dilations = _integers(op, "dilation") or (1,) * len(strides)
    kernel = _integers(op, "kernel") or _shape(op, "weight")[0 if "Depthwise" in op.name else 1 :]
    if op.name in _POOLS and any(pad >= (kernel[at // 2] or 0) for at, pad in enumerate(pads)):
        yield unmet(
            op, "op pad values must satisfy pad_top/pad_bottom < kernel_y and pad_left/pad_right < kernel_x", "pad"
        )
    for at, stride in enumerate(strides):
        if is_transposed and (extent := kernel[at]) and min(pads[2 * at : 2 * at + 2]) <= -extent:
            size, _, before, after = _AXES[at + 1]
            yield op.error(f"expected out_pad_{before} and out_pad_{after} to be > -K{size}", "out_pad")
        given, window, made = _shape(op, "input")[at + 1], kernel[at], _shape(op, "output")[at + 1]
        if given is None or window is None or made is None:
            continue
        padding = pads[2 * at] + pads[2 * at + 1]
        if is_transposed:
            wanted, rest = (given - 1) * stride + padding + window, 0
        else:
            wanted, rest = divmod(given - 1 + padding - (window - 1) * dilations[at] + stride, stride)
        if op.name in _POOLS and (given + padding - window) % stride:
            _, axis, before, after = _AXES[at + 1]
            span = f"input_{('height', 'width')[at]} + pad_{before} + pad_{after} - kernel_{axis}"
            found = f"({given} + {pads[2 * at]} + {pads[2 * at + 1]} - {window}) / {stride}"
            yield op.error(f"expected {span} to be wholly divisible by stride_{axis}, got {found}", "stride")
        if rest or made != wanted:
            yield unmet(op, _window_law(op.name), "output", None if rest else _size_fix(op, at + 1, wanted))


@dialect.rule(*_BROADCASTING, "spirv.Tosa.Select", since=TRUNK)
def output_is_the_broadcast(op: Op) -> Iterator[Problem]:
    """Along each dimension, an input has the output's size or 1."""
    is_select = op.name == "spirv.Tosa.Select"
    names = ("condition", "true_value", "false_value") if is_select else ("input1", "input2")
    shapes = [_shape(op, name) for name in (*names, "output")]
    for at, (*given, made) in enumerate(zip(*shapes, strict=True) if len(set(map(len, shapes))) == 1 else ()):
        sizes = set(given) - {1} or {1}
        if None in sizes or made is None or sizes == {made}:
            continue
        fix = _size_fix(op, at, max(filter(None, sizes))) if len(sizes) == 1 else None
        if not is_select:
            words = "the shape of input1 and input2 are compatible for broadcasting and the broadcast shape"
            yield unmet(op, f"{words} is equal to the output shape", "output", fix)
        inputs = "shape of inputs: condition, true_value, and false_value"
        if len(sizes) > 1:
            yield unmet(op, f"the {inputs} are compatible for broadcasting", "condition")
        yield unmet(op, f"the broadcast {inputs} is equal to the output shape", "output", fix)


@dialect.rule(*_REDUCTIONS, *_named("ArgMax Reverse"), since=TRUNK)
def axis_is_a_dimension(op: Op) -> Iterator[Problem]:
    """The axis is one of the input's, and a reduction leaves 1 along it."""
    name, axis = op.definition.operands[0].name, op.integer("axis")
    given, made = _shape(op, name), _shape(op, "output")
    if op.name == "spirv.Tosa.ArgMax" and len(made) != max(1, len(given) - 1):
        fix = _output_fix(op, (*given[:axis], *given[axis + 1 :]) or (1,)) if axis < len(given) else None
        yield unmet(op, "output rank must be equal to max(1, rank(input))", "output", fix)
    if axis >= len(given):
        yield unmet(op, f"axis attribute value should be lower than rank({name})", "axis")
    reduced = (*given[:axis], 1, *given[axis + 1 :])
    if op.name in _REDUCTIONS and None not in given and _differ(made, reduced):
        words = "shape of output must match the shape of input with the dimension at axis replaced by 1"
        yield unmet(op, words, "output", _output_fix(op, reduced))


@dialect.rule("spirv.Tosa.Concat", since=TRUNK)
def output_is_the_concatenation(op: Op) -> Iterator[Problem]:
    """The inputs are alike but along the axis, where their sizes add up to the output's."""
    pieces, made, axis = [_shape_of(type) for type in op.operand_types], _shape(op, "output"), op.integer("axis")
    if not pieces:
        yield unmet(op, "variadic input1 must has at least 1 elements")
    if any(types.member_type(type) is not _element(op, "output") for type in op.operand_types):
        yield unmet(op, "all elements of variadic input1 must have same element type", "input1")
    if any(len(piece) != len(made) for piece in pieces):
        yield unmet(op, "all elements of variadic input1 must have same element type and rank as output", "input1")
    if axis >= len(made):
        yield unmet(op, "axis attribute value should be lower than rank(output)", "axis")
    along = [piece[axis] for piece in pieces]
    total = None if None in along else sum(filter(None, along))
    joined, *others = {(*piece[:axis], total, *piece[axis + 1 :]) for piece in pieces}
    if any(_differ(made, shape) for shape in (joined, *others)):
        fix = None if others else _output_fix(op, joined)
        yield unmet(op, "shape of output must match the concatenation of input1 along axis", "output", fix)


@dialect.rule(*_named("Reshape Transpose"), foreign=True, since=TRUNK)
def rearranging_keeps_the_elements(op: Op) -> Iterator[Problem]:
    """The output has as many elements as the input."""
    if len({types.member_count(op.type(name)) for name in ("input1", "output")} - {None}) > 1:
        yield unmet(op, "all of {input1, output} have same element count", "output")


@dialect.rule(*_named(" ".join(_PER_DIMENSION)), since=TRUNK)
def operands_cover_each_dimension(op: Op) -> Iterator[Problem]:
    """A shape, a start or a size has an item for each dimension, and a padding has two."""
    names, tensor = _PER_DIMENSION[op.name.rpartition(".")[2]]
    for name in names:
        each = 2 if name == "padding" else 1
        if _differ(_shape(op, name), (each * len(_shape(op, tensor)),)):
            yield unmet(op, f"the number of elements of {name} must be rank({tensor}){' * 2' * (each - 1)}", name)


@dialect.rule("spirv.Tosa.Table", since=TRUNK)
def table_covers_the_input(op: Op) -> Iterator[Problem]:
    """A table has 256 entries for bytes, and 513 for 16-bit integers."""
    for element, size in ((I8, 256), (I16, 513)):
        if _element(op, "input1") is element and _shape(op, "table") != (size,):
            words = f"table must have size {size} if input1 has element type {element.width}-bit signless integer"
            yield unmet(op, words, "table")


@dialect.rule("spirv.Tosa.Clamp", since=TRUNK)
def limits_are_ordered_elements(op: Op) -> Iterator[Problem]:
    """The limits are numbers of the input's element type, and the lower is not above the upper."""
    low, high = op.attr("min_val"), op.attr("max_val")
    if not isinstance(low, IntegerAttr | FloatAttr) or not isinstance(high, IntegerAttr | FloatAttr):
        raise Undecided
    if not low.type is high.type is _element(op, "input"):
        yield unmet(op, "all of {input, output, min_val, max_val} have same element type", "min_val")
    if math.isnan(low.value) or math.isnan(high.value):
        yield unmet(op, "min_val and max_val must not be NaN", "min_val")
    if low.value > high.value:
        yield unmet(op, "min_val must be <= max_val", "min_val")


@dialect.rule(*_named("FFT2D RFFT2D"), since=TRUNK)
def spectrum_has_two_planes(op: Op) -> Iterator[Problem]:
    """The input's sides are powers of two, and the result holds the real and the imaginary plane."""
    planes, (batch, height, width) = types.as_a(op.result_type, types.STRUCT)["memberTypes"], _shape(op, "input_real")
    is_real = op.name == "spirv.Tosa.RFFT2D"
    wanted = types.tensor_of((batch, height, width // 2 + 1 if width and is_real else width), F32)
    fix = types.result_fix(f"!spirv.struct<({wanted}, {wanted})>")
    if len(planes) != 2 or not all(
        types.is_a(plane, types.TENSOR) and len(plane["shape"] or ()) == 3 and str(plane["elementType"]) == "f32"
        for plane in planes
    ):
        summary = op.definition.results[0].constraint.summary
        yield op.error(f"result #0 must be {summary}, but got '{op.result_type}'", "output", fix=fix)
    words = "satisfy [N,H,W/2 + 1] when input_real has shape [N,H,W]" if is_real else "match the shape of input_real"
    if any(_differ(_shape_of(plane), _shape_of(wanted)) for plane in planes):
        yield unmet(op, f"shapes of output_real and output_imag must {words}", "output", fix)
    if any(size and size.bit_count() != 1 for size in _shape(op, "input_real")[1:]):
        yield unmet(op, "dimensions 1, 2 of input_real must be powers of two", "input_real")


@dialect.rule("spirv.Tosa.Rescale", since=TRUNK)
def scaling_fits_its_settings(op: Op) -> Iterator[Problem]:
    """The multiplier's width and length follow from the settings, and only narrow integers may be unsigned."""
    if _element(op, "multiplier") is not (I32 if op.flag("scale32") else I16):
        yield unmet(op, "multiplier must have element type i32 when scale32 is true, otherwise i16", "multiplier")
    for name in ("multiplier", "shift"):
        if _differ(_shape(op, name), _shape(op, "input")[-1:] if op.flag("per_channel") else (1,)):
            words = "input_shape[rank(input) - 1] when per_channel is true, otherwise length 1"
            yield unmet(op, f"{name} must have length {words}", name)
    for flag in ("input_unsigned", "output_unsigned"):
        for name in ("input", "output") if op.flag(flag) else ():
            if _element(op, name) not in (I8, I16):
                allowed = "[8-bit signless integer,16-bit signless integer]"
                yield unmet(op, f"if {flag} is true then {name} must have a type in {allowed}", name)
