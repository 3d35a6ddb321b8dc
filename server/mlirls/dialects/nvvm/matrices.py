"""Matrix loads and stores, and the `wmma` and `wgmma` products."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.nvvm.memory import Space, space_of
from mlirls.dialects.nvvm.mma import HALVES, Registers, shape_of
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import number_fix
from mlirls.dialects.shared.llvm_types import fields_of, struct_type
from mlirls.dialects.shared.restating import with_type
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import F32, F64, I32
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_DEEP_PRODUCTS = (("f16", "f16"), ("f16", "f32"), ("s8", "s32"), ("u8", "s32"))
_WMMA_PRODUCTS: dict[tuple[int, ...], tuple[tuple[str, str], ...]] = {
    **dict.fromkeys(((16, 16, 16), (32, 8, 16), (8, 32, 16)), _DEEP_PRODUCTS),
    (16, 16, 8): (("tf32", "f32"),),
    (8, 8, 4): (("f64", "f64"),),
}
"""By shape, the element types of the multiplicands and of the accumulator."""
_INVALID = "invalid attribute combination"


def _wmma_shape(op: Op) -> tuple[int, ...]:
    return tuple(op.integer(name) for name in "mnk")


def _fragment(shape: tuple[int, ...], element: str | None, matrix: str | None) -> Registers:
    """Empty if there is no such fragment."""
    accumulates = matrix == "c"
    if all(element != product[accumulates] for product in _WMMA_PRODUCTS.get(shape, ())):
        return ()
    if element in ("s8", "u8"):
        return (I32,) * (shape[matrix == "b"] // 8)
    if element == "f16":
        return (HALVES,) * (4 if accumulates else 8)
    if element == "f64":
        return (F64,) * (2 if accumulates else 1)
    return (I32,) * 4 if element == "tf32" else (F32 if element == "f32" else I32,) * 8


def _check_destination(op: Op, registers: Registers, element: str) -> Iterator[Problem]:
    if len(registers) > 1 and op.result_type is not struct_type(registers):
        message = f"expected destination type is a structure of {len(registers)} elements of type {element}"
        yield op.error(message, "res", fix=with_type(op, struct_type(registers)))
    if len(registers) == 1 and op.result_type is not registers[0]:
        fix = with_type(op, registers[0])
        yield op.error(
            f"expected destination type {'to be' if registers[0] is F64 else 'is'} {registers[0]}", "res", fix=fix
        )


@dialect.rule("nvvm.wmma.load", "nvvm.wmma.store")
def wmma_fragment_suits_the_shape(op: Op) -> Iterator[Problem]:
    """The pointer is generic, global or shared, and the registers are those of a supported fragment of this shape and
    element type."""
    is_load = bool(op.result_types)
    if space_of(op, "ptr") not in (Space.GENERIC, Space.GLOBAL, Space.SHARED):
        yield op.error(
            f"expected {'' if is_load else 'operands to be a '}source pointer in memory space 0, 1, 3", "ptr"
        )
    registers = _fragment(_wmma_shape(op), op.enum("eltype"), op.enum("frag") if is_load else "c")
    if not registers or (registers[0] is F64 and not op.since(BASE)):
        yield op.error(_INVALID, "eltype")
    elif not is_load:
        if len(op.types("args")) != len(registers):
            yield op.error(f"expected {len(registers)} data operands", "args")
        elif op.types("args") != registers:
            yield op.error(f"expected data operands of type '{registers[0]}'", "args")
    elif registers != (I32,):
        yield from _check_destination(op, registers, f"'{registers[0]}'")
    elif op.result_type is not struct_type(registers):
        fix = with_type(op, struct_type(registers))
        yield op.error("expected destination type is a structure of 1 elements of type 'i32'", "res", fix=fix)


@dialect.rule("nvvm.wmma.mma")
def arguments_are_three_fragments(op: Op) -> Iterator[Problem]:
    """The shape and the element types are a supported product. The operands are the registers of A, B and C, and the
    result has those of C."""
    shape, multiplied, accumulated = _wmma_shape(op), op.enum("eltypeA"), op.enum("eltypeB")
    if (multiplied, accumulated) not in _WMMA_PRODUCTS.get(shape, ()) or (multiplied == "f64" and not op.since(BASE)):
        yield op.error(_INVALID, "eltypeA")
    result = _fragment(shape, accumulated, "c")
    expected = _fragment(shape, multiplied, "a") + _fragment(shape, multiplied, "b") + result
    if len(op.operand_types) != len(expected):
        yield op.error(f"expected {len(expected)} arguments")
    for at, (found, type) in enumerate(zip(op.operand_types, expected, strict=True)):
        if found is not type:
            yield op.error(f"expected argument {at} to be of type '{type}'", Part("operand", at))
    yield from _check_destination(op, result, f"'{result[0]}'")


class Transfer(NamedTuple):
    """What `ldmatrix` or `stmatrix` can move in one shape."""

    elements: tuple[str, ...]
    layout: str | None = None
    counts: tuple[int, ...] = (1, 2, 4)


_PACKED = ("b8x16.b4x16_p64", "b8x16.b6x16_p32")
_TRANSFERS = {
    "nvvm.ldmatrix": {
        "8x8": Transfer(("b16",)),
        "8x16": Transfer(_PACKED, "row"),
        "16x16": Transfer(("b8", *_PACKED), "col", (1, 2)),
    },
    "nvvm.stmatrix": {"8x8": Transfer(("b16",)), "16x8": Transfer(("b8",), "col")},
}


def _either(choices: tuple[object, ...]) -> str:
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


@dialect.rule(*_TRANSFERS, until=21)
def tiles_are_in_shared_memory(op: Op) -> Iterator[Problem]:
    """One, two or four tiles move between shared memory and as many `i32` registers."""
    if space_of(op, "ptr") != Space.SHARED:
        yield op.error("expected source pointer in memory space 3", "ptr")
    count = op.integer("num") if op.result_types else len(op.types("sources"))
    if count not in Transfer(()).counts:
        yield op.error("expected num attribute to be 1, 2 or 4", "num" if op.result_types else "sources")
    if op.result_types:
        yield from _check_destination(op, (I32,) * count, "i32")


@dialect.rule(*_TRANSFERS, since=BASE)
def moved_matrices_suit_the_shape(op: Op) -> Iterator[Problem]:
    """The shape is supported, and the number of matrices, their layout, their element type and the result's registers
    suit it."""
    is_load, shape = bool(op.result_types), "x".join(map(str, shape_of(op)))
    if not is_load and len(op.types("sources")) not in Transfer(()).counts:
        yield op.error("expected num attribute to be 1, 2 or 4", "sources")
    if (transfer := _TRANSFERS[op.name].get(shape)) is None:
        yield op.error(f"expected shape to be {_either(tuple(_TRANSFERS[op.name]))}", "shape")
        return
    count, purpose = op.integer("num") if is_load else len(op.types("sources")), f"for {shape} matrix"
    if count not in transfer.counts:
        fix = number_fix(op, "num", *transfer.counts)
        yield op.error(f"expected num attribute to be {_either(transfer.counts)} {purpose}", "num", fix=fix)
    if transfer.layout and transfer.layout != op.enum("layout"):
        fix = case_fix(op, "layout", transfer.layout)
        yield op.error(f"expected layout to be {transfer.layout} {purpose}", "layout", fix=fix)
    if op.enum("eltType") not in transfer.elements:
        elements = _either(transfer.elements)
        fix = None if transfer.elements[1:] else case_fix(op, "eltType", transfer.elements[0])
        yield op.error(
            f"expected element type to be {elements if is_load else elements.upper()} {purpose}", "eltType", fix=fix
        )
    if is_load:
        yield from _check_destination(op, (I32,) * (2 * count if shape == "16x16" else count), "i32")


@dialect.rule("nvvm.movmatrix", since=TRUNK)
def moved_matrix_is_a_square_of_halves(op: Op) -> Iterator[Problem]:
    """It transposes an 8 by 8 matrix of `b16` into column order."""
    if shape_of(op) != (8, 8):
        yield op.error("expected shape to be 8x8", "shape")
    if op.enum("layout") != "col":
        yield op.error("expected layout to be col", "layout", fix=case_fix(op, "layout", "col"))
    if op.enum("eltType") != "b16":
        yield op.error("expected element type to be b16", "eltType", fix=case_fix(op, "eltType", "b16"))


class GroupProduct(NamedTuple):
    """What `wgmma` allows with one element type of A."""

    others: tuple[str, ...]
    accumulators: tuple[str, ...]
    k: int


_GROUP_PRODUCTS = {
    element: product
    for product in (
        GroupProduct(("f16",), ("f32", "f16"), 16),
        GroupProduct(("bf16",), ("f32", "f16"), 16),
        GroupProduct(("tf32",), ("f32",), 8),
        GroupProduct(("e4m3", "e5m2"), ("f32", "f16"), 32),
        GroupProduct(("u8", "s8"), ("s32",), 32),
        GroupProduct(("b1",), ("s32",), 256),
    )
    for element in product.others
}


@dialect.rule("nvvm.wgmma.mma_async")
def group_product_has_supported_types(op: Op) -> Iterator[Problem]:
    """The element types of A, B and D are a supported product, the result's fields have one type, and an integer
    product is not negated."""
    a, b, d = (op.enum(f"type{name}") or "" for name in "ABD")
    fields = fields_of(op.result_type) or ()
    if odd := next((field for field in fields if field is not fields[0]), None):
        yield op.error(f"all elements in struct must be same type but there is '{odd}'", "results")
    if d not in ("f32", "f16", "s32"):
        yield op.error(f"does not support the given output type {d}", "typeD")
    if d == "s32" and "neg" in (op.enum("scaleA"), op.enum("scaleB")):
        yield op.error("has s32 output, scaleA and scaleB cannot be neg", "typeD")
    if a not in _GROUP_PRODUCTS or b not in _GROUP_PRODUCTS[a].others or d not in _GROUP_PRODUCTS[a].accumulators:
        yield op.error(f"{d} += {a} * {b}, it is not supported.", "typeA")


@dialect.rule("nvvm.wgmma.mma_async")
def group_product_has_a_supported_shape(op: Op) -> Iterator[Problem]:
    """`m` is 64, and `n`, `k`, the layouts and the number of result fields suit the element types. Only an `s32`
    accumulator saturates."""
    (m, n, k), (a, b, d) = shape_of(op), (op.enum(f"type{name}") or "" for name in "ABD")
    if m != 64:
        yield op.error("shape 'm' must be 64", "shape", fix=Fix.reword(op.part("shape"), str(m), "64"))
    if k != _GROUP_PRODUCTS[a].k:
        fix = Fix.reword(op.part("shape"), str(k), str(_GROUP_PRODUCTS[a].k))
        yield op.error(f"shape 'k' must be {_GROUP_PRODUCTS[a].k} for input type {a}", "shape", fix=fix)
    if not 8 <= n <= 256 or n % (16 if d == "s32" and n > 32 else 8):
        yield op.error(f"has input type {a} n is set to {n}, it is not supported.", "shape")
    layouts = op.enum("layoutA"), op.enum("layoutB")
    if a not in ("f16", "bf16") and layouts != ("row", "col"):
        yield op.error(
            f"given layouts layout_a = {layouts[0]} and layout_b = {layouts[1]} for input types {a} and {b} "
            "requires transpose. However, this is only supported for: f16 and bf16",
            "layoutB" if layouts[0] == "row" else "layoutA",
        )
    expected, count = n // (4 if d == "f16" else 2), len(fields_of(op.result_type) or ())
    if count != expected:
        yield op.error(f"results {expected}, however output struct has {count} elements", "results")
    if d != "s32" and op.enum("satfinite") == "satfinite":
        message = f" `satfinite` can be only used with s32 accumulator, however the current accumulator is {d}"
        yield op.error(message, "satfinite", fix=case_fix(op, "satfinite", "wrapped"))
