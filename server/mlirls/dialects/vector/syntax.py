"""The hand-written syntax of vector's ops."""

from __future__ import annotations

from typing import NoReturn

from mlirls.dialects.shared.iterators import read_trait_dictionary
from mlirls.dialects.vector import dialect
from mlirls.dialects.vector.transfers import mask_type, projection_fault
from mlirls.ir.affine import AffineMap, Constant, Dim
from mlirls.ir.attributes import FALSE, ArrayAttr
from mlirls.ir.types import INDEX, UNKNOWN, MemRefType, ShapedType, TensorType, Type, VectorType
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser, Use


def _reject(p: OpParser, type: Type, message: str, start: int) -> NoReturn:
    if type.is_foreign and not isinstance(type, ShapedType):
        raise Unreadable
    p.fail(message, start)


def _two_types(p: OpParser) -> tuple[list[Type], int]:
    p.expect(":")
    start = p.position
    types = p.types()
    if len(types) != 2:
        p.fail("requires two types", start)
    return types, start


@dialect.syntax("vector.contract")
def contract(p: OpParser) -> None:
    read_trait_dictionary(p, "vector.iterator_type")
    operands = [p.operand()]
    for _ in range(2):
        p.expect(",")
        operands.append(p.operand())
    p.attr_dict()
    types = p.colon_types()[:2]
    if len(types) < 2:
        p.expected("','")
    p.expect("into")
    result = p.read_type()
    p.add_operands(operands, [*types, result])
    p.add_results(result)


@dialect.syntax("vector.outerproduct")
def outerproduct(p: OpParser) -> None:
    start = p.position
    operands = p.operands()
    if len(operands) < 2:
        p.fail("expected at least 2 operands", start)
    p.attr_dict()
    (lhs, rhs), start = _two_types(p)
    if not isinstance(lhs, VectorType):
        _reject(p, lhs, "expected vector type for operand #1", start)
    factors = [lhs, rhs] if isinstance(rhs, VectorType) else [lhs]
    for number, factor in enumerate(factors, 1):
        if not factor.shape:
            p.fail(f"expected 1-d vector for operand #{number}", start)
    result = VectorType(tuple(f.shape[0] for f in factors), lhs.element, tuple(f.scalable[0] for f in factors))
    p.add_operands(operands[:3], [lhs, rhs, result][: len(operands)])
    p.add_results(result)


@dialect.syntax("vector.mask")
def mask(p: OpParser) -> None:
    """Where no `vector.yield` is written, one hands on the results of the masked op."""
    condition = p.operand()
    passthru = p.operand() if p.accept(",") else None
    p.ensure_terminator(p.add_region(p.region()))
    p.attr_dict()
    p.add_operand(condition, p.colon_type())
    results = p.optional_arrow_types()
    p.add_results(*results)
    if passthru:
        if not results:
            p.fail("expects a result if passthru operand is provided", passthru.start)
        p.add_operand(passthru, results[0])


def _transfer_types(p: OpParser, is_write: bool) -> tuple[ShapedType, VectorType]:
    """Reads the attributes and the types, and fills in the permutation map and `in_bounds` if they are left out."""
    p.attr_dict()
    types, start = _two_types(p)
    base, vector = reversed(types) if is_write else types
    if not isinstance(base, MemRefType | TensorType) or base.shape is None:
        _reject(p, base, "requires memref or ranked tensor type", start)
    if not isinstance(vector, VectorType):
        _reject(p, vector, "requires vector type", start)
    if "permutation_map" not in p.attributes:
        rank = len(base.shape)
        moved = vector.rank - (base.element.rank if isinstance(base.element, VectorType) else 0)
        repeats_a_scalar = not rank and vector.shape == (1,) and p.until(20)
        if moved > rank and not repeats_a_scalar:
            p.fail("expected a custom permutation_map when rank(source) != rank(destination)", start)
        minor = (Constant(0),) if repeats_a_scalar else tuple(map(Dim, range(rank - moved, rank)))
        p.attributes["permutation_map"] = AffineMap(rank, 0, minor)
    if isinstance(permutation := p.attributes["permutation_map"], AffineMap):
        p.attributes.setdefault("in_bounds", ArrayAttr((FALSE,) * len(permutation.results)))
    return base, vector


def _add_mask(p: OpParser, mask: Use, base: ShapedType, vector: VectorType) -> None:
    permutation = p.attributes["permutation_map"]
    if isinstance(base.element, VectorType):
        p.fail("does not support masks with vector element type", mask.start)
    if not isinstance(permutation, AffineMap):
        p.add_operand(mask, UNKNOWN)
        return
    if len(permutation.results) != vector.rank:
        p.fail("expected the same rank for the vector and the results of the permutation map", mask.start)
    if fault := projection_fault(permutation):
        p.fail(fault, mask.start)
    p.add_operand(mask, mask_type(vector, permutation))


@dialect.syntax("vector.transfer_read")
def transfer_read(p: OpParser) -> None:
    source, indices = p.operand(), p.operands("[")
    p.expect(",")
    padding = p.operand()
    mask = p.operand() if p.accept(",") else None
    base, vector = _transfer_types(p, is_write=False)
    p.add_operand(source, base)
    p.add_operands(indices, INDEX)
    p.add_operand(padding, base.element)
    if mask:
        _add_mask(p, mask, base, vector)
    p.set_segments((1, len(indices), 1, int(mask is not None)))
    p.add_results(vector)


@dialect.syntax("vector.transfer_write")
def transfer_write(p: OpParser) -> None:
    value = p.operand()
    p.expect(",")
    destination, indices = p.operand(), p.operands("[")
    mask = p.operand() if p.accept(",") else None
    base, vector = _transfer_types(p, is_write=True)
    p.add_operands((value, destination), (vector, base))
    p.add_operands(indices, INDEX)
    if mask:
        _add_mask(p, mask, base, vector)
    p.set_segments((1, 1, len(indices), int(mask is not None)))
    if isinstance(base, TensorType):
        p.add_results(base)
