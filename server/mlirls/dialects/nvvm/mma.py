"""The `mma` ops: a warp multiplies matrices whose fragments its threads hold in registers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.llvm_types import fields_of, struct_type
from mlirls.dialects.shared.restating import with_type
from mlirls.ir.attributes import UNIT, DialectAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.types import F16, F32, F64, I16, I32, IntegerType, Type, VectorType
from mlirls.ir.versions import BASE, TRUNK
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

Registers = tuple[Type, ...]

HALVES = VectorType((2,), F16)
_DENSE, _SPARSE = "nvvm.mma.sync", "nvvm.mma.sp.sync"
_SCALED, _SPARSE_SCALED = "nvvm.mma.block_scale", "nvvm.mma.sp.block_scale"
_SPARSITY: dict[str, Registers] = {"sparseMetadata": (I32,), "selector": (I32,)}
_SCALES: dict[str, Registers] = {"scaleA": (I32, I16, I16), "scaleB": (I32, I16, I16)}
_EXTRA_OPERANDS = {_DENSE: {}, _SPARSE: _SPARSITY, _SCALED: _SCALES, _SPARSE_SCALED: _SPARSITY | _SCALES}
_PTX_TYPES = ("multiplicandAPtxType", "multiplicandBPtxType")
_KEYWORDS = {
    "shape": "shape",
    "b1_op": "b1Op",
    "int_overflow": "intOverflowBehavior",
    "layout_a": "layoutA",
    "layout_b": "layoutB",
    "multiplicand_a_ptx_type": "multiplicandAPtxType",
    "multiplicand_b_ptx_type": "multiplicandBPtxType",
    "ordered_metadata": "orderedMetadata",
    "scale_vec_size": "scaleVecSize",
    "block_scale_format": "blockScaleFormat",
    "kind": "kind",
}
"""How trunk writes each attribute."""
_SATURATING = ("s4", "u4", "s8", "u8")
_INTEGERS = (*_SATURATING, "b1")
_NARROW_FLOATS = ("e4m3", "e5m2", "e3m2", "e2m3", "e2m1")
_DEPTHS = {"tf32": 4, "bf16": 8, "f16": 8, "s8": 16, "u8": 16, "s4": 32, "u4": 32, "b1": 128}
"""How much of `k` one register of each of a warp's threads covers."""
_SPARSE_DEPTHS = {name: depth for name, depth in _DEPTHS.items() if name != "b1"} | dict.fromkeys(_NARROW_FLOATS, 32)
_SCALINGS = {"mxf4": (("x2", "ue8m0"),), "mxf4nvf4": (("x2", "ue8m0"), ("x4", "ue4m3"))}


class Fragments(NamedTuple):
    """The registers of A and B, and the choices for those of C and of the result."""

    a: Registers
    b: Registers
    c: tuple[Registers, ...]
    results: tuple[Registers, ...]


def shape_of(op: Op) -> tuple[int, ...]:
    return tuple(size for _, size in op.require("shape", DialectAttr).params)


def _ptx_type(type: Type, accumulates: bool) -> str | None:
    while fields := fields_of(type):
        type = fields[0]
    if isinstance(type, IntegerType):
        return "s32" if accumulates else None
    return {F64: "f64", F16: "f16", HALVES: "f16", F32: "f32" if accumulates else "tf32"}.get(type)


def _read_group(p: OpParser, keyword: str) -> list[Use]:
    p.expect(keyword)
    return p.optional_enclosed("[", p.operand)


def _read_property(p: OpParser) -> None:
    """`keyword = value`, or a flag's keyword alone."""
    start, attributes = p.position, p.definition.attributes
    keyword = p.keyword([keyword for keyword, name in _KEYWORDS.items() if name in attributes])
    name = _KEYWORDS[keyword]
    if name in p.attributes:
        p.fail(f"duplicate property '{keyword}'", start)
    constraint = attributes[name].constraint
    if constraint.definition is None:
        return p.set(name, UNIT, start)
    p.expect("=")
    start = p.position
    if constraint.enum:
        return p.set(name, p.values.enum_attribute(constraint, p.enum(constraint.enum).number), start)
    return p.set(name, p.short_attribute(constraint.definition), start)


@dialect.syntax(*_EXTRA_OPERANDS)
def read_mma(p: OpParser) -> None:
    matrices = [_read_group(p, name) for name in "ABC"]
    extras = [(_read_group(p, name), types) for name, types in _EXTRA_OPERANDS[p.name].items()]
    if p.peek()[:1].isalpha() and p.since(TRUNK):
        p.separated(lambda: _read_property(p))
    p.attr_dict()
    p.expect(":")
    start = p.position
    types = p.enclosed("(", p.read_type)
    is_scaled = p.name in (_SCALED, _SPARSE_SCALED)
    if len(types) != 3:
        counted = f"expected one type for each operand segment but got {len(types)} types"
        p.fail("expected exactly 3 types" if is_scaled else counted, start)
    p.add_results(*p.arrow_types())
    for uses, type in zip(matrices, types, strict=True):
        p.add_operands(uses, type)
    for uses, fixed in extras:
        p.add_operands(uses, fixed)
    p.set_segments([*map(len, matrices), *(1 for uses, _ in extras for _ in uses)])
    for name, type in zip(_PTX_TYPES, types, strict=False):
        if name in p.attributes or type.is_foreign:
            continue
        # The dense op's parser names a multiplicand's type as it would an accumulator's.
        if inferred := _ptx_type(type, accumulates=p.name == _DENSE):
            p.set(name, p.values.enum_attribute(p.definition.attributes[name].constraint, inferred))
        elif not is_scaled:
            p.fail(f"attribute {name} is not provided explicitly and cannot be inferred", start)
    if p.name == _SPARSE_SCALED:
        p.attributes.setdefault("orderedMetadata", UNIT)


def _tall_fragments(element: str, depth: int, k: int, is_sparse: bool) -> Fragments | None:
    """For `m16n8`. Sparsity doubles `k` and halves A."""
    steps = (1, 2) if not is_sparse else (2,) if element in _NARROW_FLOATS else (2, 4)
    if k not in (depth * step for step in steps):
        return None
    register, count = HALVES if element == "f16" else I32, k // depth
    a, b = (register,) * (count if is_sparse else 2 * count), (register,) * count
    if element in _INTEGERS:
        return Fragments(a, b, ((I32,) * 4,), ((I32,) * 4,))
    floats = ((HALVES,) * 2, (F32,) * 4)
    return Fragments(a, b, floats, floats[1:] if element in ("tf32", "bf16") else floats)


def _square_fragments(element: str, k: int, depth: int | None) -> Fragments | None:
    """For `m8n8`."""
    if element == "f16" and k == 4:
        floats = ((HALVES,) * 4, (F32,) * 8)
        return Fragments((HALVES,) * 2, (HALVES,) * 2, floats, floats)
    if (element == "f64" and k == 4) or (element in _INTEGERS and k == depth):
        register = F64 if element == "f64" else I32
        return Fragments((register,), (register,), ((register,) * 2,), ((register,) * 2,))
    return None


def _has_long_fragments(op: Op) -> bool:
    """Trunk gives narrow floats twice the registers. Where the version is open, A's registers tell."""
    return op.since(TRUNK) or (not op.until(BASE) and len(op.types("operandA")) == 4)


@dialect.rule(_DENSE, _SPARSE)
def mma_fragments_suit_the_shape(op: Op) -> Iterator[Problem]:
    """The shape is supported for the element type, and A, B, C and the result each have the registers of their
    fragment."""
    (m, n, k), element, is_sparse = shape_of(op), op.enum(_PTX_TYPES[0]), op.name == _SPARSE
    if element is None:
        yield op.error(f"requires attribute '{_PTX_TYPES[0]}'")
        return
    depth, fragments = (_SPARSE_DEPTHS if is_sparse else _DEPTHS).get(element), None
    if not is_sparse and element in ("e4m3", "e5m2") and not op.until(BASE):
        depth = 16
    if m == 16 and depth is None:
        yield op.error(f"invalid shape or multiplicand type: {element}", _PTX_TYPES[0], plain=True)
    elif m == 16 and depth:
        if any(
            _ptx_type(type, True) != _ptx_type(op.result_type, True) for type in op.types("operandC")[:1]
        ) and op.since(BASE):
            yield op.error("ctype does not match dtype", "res")
        # MLIR 19 holds `bf16` in the registers of `f16`.
        fragments = _tall_fragments(
            "f16" if element == "bf16" and op.versions.until == 19 else element, depth, k, is_sparse
        )
        if fragments and is_sparse and element in _NARROW_FLOATS and _has_long_fragments(op):
            fragments = fragments._replace(a=fragments.a * 2, b=fragments.b * 2)
    elif m == 8:
        fragments = _square_fragments(element, k, depth)
    if fragments is None or n != 8:
        yield op.error(f"unimplemented variant for MMA shape <{m}, {n}, {k}>", "shape")
    else:
        yield from _check_registers(op, fragments)


def _check_registers(op: Op, fragments: Fragments) -> Iterator[Problem]:
    for name, choices in zip("ABC", ((fragments.a,), (fragments.b,), fragments.c), strict=True):
        if (found := op.types(f"operand{name}")) not in choices:
            expected = " ".join(f"{len(choice)}x{choice[0]}" for choice in choices)
            message = (
                f"Could not match types for the {name} operands; expected one of {expected} but got {comma(found)}"
            )
            yield op.error(message, f"operand{name}")
    if op.result_type not in (results := [struct_type(choice) for choice in fragments.results]):
        expected = f"expected one of {comma(results)} but got {op.result_type}"
        fix = with_type(
            op, struct_type(accumulated) if (accumulated := op.types("operandC")) in fragments.results else None
        )
        yield op.error(f"Could not match allowed types for the result; {expected}", "res", fix=fix)


@dialect.rule(_DENSE, _SPARSE)
def attributes_suit_the_element(op: Op) -> Iterator[Problem]:
    """A product of `b1` names its bit operation, and one of other integers its overflow behavior. In a dense product
    other than `m8n8k4` of `f16`, A is in row order and B in column order."""
    element, shape = op.enum(_PTX_TYPES[0]), shape_of(op)
    needed = "b1Op" if element == "b1" else "intOverflowBehavior" if element in _SATURATING else None
    if needed and not op.has(needed):
        yield op.error(f"op requires {needed} attribute", _PTX_TYPES[0])
    is_free = op.name == _SPARSE or (element, shape) == ("f16", (8, 8, 4))
    if not is_free and (op.enum("layoutA"), op.enum("layoutB")) != ("row", "col") and op.since(BASE):
        fix = case_fix(op, "layoutB", "col") if op.enum("layoutA") == "row" else None
        yield op.error(
            "requires layoutA = #nvvm.mma_layout<row> and layoutB = #nvvm.mma_layout<col> "
            f"for shape <{comma(shape)}> with element types {element} and {op.enum(_PTX_TYPES[1])}. "
            "Only m8n8k4 with f16 supports other layouts.",
            "layoutB" if op.enum("layoutA") == "row" else "layoutA",
            fix=fix,
        )


def _scaling_fix(op: Op, size: str, format: str) -> Fix | None:
    # Only where one change is enough.
    if op.enum("blockScaleFormat") == format:
        return case_fix(op, "scaleVecSize", size)
    return case_fix(op, "blockScaleFormat", format) if op.enum("scaleVecSize") == size else None


@dialect.rule(_SCALED, _SPARSE_SCALED)
def scaling_suits_the_shape(op: Op) -> Iterator[Problem]:
    """The shape is supported, and the kind, the element types and the scales' size and format suit it. A sparse product
    has ordered metadata."""
    is_sparse, (m, n, k) = op.name == _SPARSE_SCALED, shape_of(op)
    kind, scaling = op.enum("kind") or "", (op.enum("scaleVecSize"), op.enum("blockScaleFormat"))
    shallow, variant = 64 if is_sparse else 32, f"mma.m16n8k{k}"
    if is_sparse and not op.has("orderedMetadata"):
        yield op.error("'orderedMetadata' attribute is mandatory")
    elif (m, n) != (16, 8) or k not in (shallow, 2 * shallow):
        yield op.error(f"unsupported Geom for {'sparse ' * is_sparse}mma with block scaling", "shape")
    elif k == shallow:
        if (kind, *scaling) != ("mxf8f6f4", "x1", "ue8m0"):
            yield op.error(f"unsupported Kind, ScaleVecSize and BlockScaleFormat attributes for {variant}", "kind")
    elif any(op.enum(name) != "e2m1" for name in _PTX_TYPES):
        yield op.error(f"unsupported MMATypes attribute for {variant}.(mxf4nvf4|mxf4)", _PTX_TYPES[0])
    elif kind not in _SCALINGS:
        yield op.error(f"unsupported Kind attribute for {variant}", "kind")
    elif scaling not in _SCALINGS[kind] and ((kind, *scaling) != ("mxf4nvf4", "x4", "ue8m0") or op.until(BASE)):
        wrong = "ScaleVecSize attribute" if scaling[0] != "x2" else "BlockScaleFormat attribute"
        wrong = wrong if kind == "mxf4" else "ScaleVecSize and BlockScaleFormat attributes"
        fix = _scaling_fix(op, *_SCALINGS[kind][-1])
        yield op.error(f"unsupported {wrong} for {variant}.{kind}", "scaleVecSize", fix=fix)
