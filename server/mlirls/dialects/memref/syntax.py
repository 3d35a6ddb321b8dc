"""The hand-written syntax of memref's ops."""

from __future__ import annotations

from mlirls.dialects.memref import dialect
from mlirls.dialects.shared.buffers import read_prefetch_hints, read_ranked_memref, read_transfer_types
from mlirls.ir.attributes import UNIT, Attribute, ElementsAttr, TypeAttr
from mlirls.ir.problems import Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import INDEX, MemRefType, TensorType, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser, Use


def _subscripted(p: OpParser) -> tuple[Use, list[Use]]:
    return p.operand(), p.operands("[")


def _add_subscripted(p: OpParser, access: tuple[Use, list[Use]], type: Type) -> None:
    p.add_operand(access[0], type)
    p.add_operands(access[1], INDEX)


@dialect.syntax("memref.alloca_scope")
def alloca_scope(p: OpParser) -> None:
    p.add_results(*p.optional_arrow_types())
    p.ensure_terminator(p.add_region(p.region()))
    p.attr_dict()


@dialect.syntax("memref.dma_start")
def dma_start(p: OpParser) -> None:
    source = _subscripted(p)
    p.expect(",")
    destination = _subscripted(p)
    p.expect(",")
    count = p.operand()
    p.expect(",")
    tag = _subscripted(p)
    start = p.position
    strides = p.operands() if p.accept(",") else []
    if len(strides) not in (0, 2):
        p.fail("expected two stride related operands", start)
    types = read_transfer_types(p, "fewer/more types expected")
    _add_subscripted(p, source, types[0])
    _add_subscripted(p, destination, types[1])
    p.add_operand(count, INDEX)
    _add_subscripted(p, tag, types[2])
    p.add_operands(strides, INDEX)


@dialect.syntax("memref.generic_atomic_rmw")
def generic_atomic_rmw(p: OpParser) -> None:
    access = _subscripted(p)
    p.expect(":")
    type = read_ranked_memref(p)
    _add_subscripted(p, access, type)
    p.add_region(p.region())
    p.attr_dict()
    p.add_results(type.element)


@dialect.syntax("memref.prefetch")
def prefetch(p: OpParser) -> None:
    access = _subscripted(p)
    read_prefetch_hints(p)
    _add_subscripted(p, access, p.colon_type())


@dialect.syntax("memref.transpose")
def transpose(p: OpParser) -> None:
    source = p.operand()
    start = p.position
    p.set("permutation", p.affine_map(), start)
    p.attr_dict()
    p.add_operand(source, p.colon_type())
    p.expect("to")
    p.add_results(p.read_type())


@dialect.directive("GlobalMemrefOpTypeAndInitialValue")
def global_type_and_value(p: OpParser) -> tuple[TypeAttr, Attribute | None]:
    start = p.position
    type = p.read_type()
    if not isinstance(type, MemRefType) and type.is_foreign:
        raise Unreadable
    if not isinstance(type, MemRefType) or type.element_count is None:
        p.fail(f"type should be static shaped memref, but got '{type}'", start)
    stated = TypeAttr(type)
    p.mark("attribute", start, "type")
    if not p.accept("="):
        return stated, None
    if p.accept("uninitialized"):
        return stated, UNIT
    start = p.position
    value = p.attribute(TensorType(type.shape, type.element))
    if not isinstance(value, ElementsAttr) and not value.is_foreign:
        p.fail("initial value should be a unit or elements attribute", start)
    return stated, value


@dialect.infers("memref.distinct_objects")
def same_as_operands(signature: Signature) -> list[Type]:
    if not signature.operand_types:
        raise Undecided
    return list(signature.operand_types)
