"""The hand-written syntax of linalg's ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mlirls.dialects.linalg import dialect
from mlirls.dialects.linalg.layouts import ELEMENTWISE_INPUTS, NEWER_UNARY, UNARY, layout_of
from mlirls.dialects.linalg.primitives import wrong_mapper_arity
from mlirls.dialects.shared.index_lists import wrapped
from mlirls.dialects.shared.iterators import read_trait_dictionary
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DialectAttr, DictionaryAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Code, Severity
from mlirls.ir.tree import Argument, Signature, Status
from mlirls.ir.types import I64, ShapedType, TensorType, Type, element_or_self
from mlirls.ir.versions import BASE
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.declared import check_declared

_GROUPS = ("ins", "outs")


class _Operands(NamedTuple):
    inputs: list[Type]
    outputs: list[Type]


class _Payload(NamedTuple):
    name: str
    definition: OpDef | None
    attributes: dict[str, Attribute]
    start: int
    end: int


def _group(p: OpParser, keyword: str) -> list[Type]:
    if not p.accept(keyword):
        return []
    p.expect("(")
    uses, types = p.operands(), p.colon_types()
    p.expect(")")
    p.add_operands(uses, types)
    return types


def _ins_and_outs(p: OpParser) -> _Operands:
    p.properties()
    p.attr_dict()
    # Here, unlike later in the op, an attribute of the wrong class is not dropped in silence.
    p.property_names += [name for name in p.definition.attributes if name in p.attributes.keys() - p.property_names]
    operands = _Operands(_group(p, "ins"), _group(p, "outs"))
    if "AttrSizedOperandSegments" in p.definition.traits:
        p.set_segments(map(len, operands))
    return operands


def _named(p: OpParser, arity: int) -> None:
    start = p.position
    has_outputs = bool(_ins_and_outs(p).outputs)
    if len(p.uses) != arity and nearest(p.peek(), _GROUPS):
        p.expected("'ins' or 'outs'", _GROUPS)
    p.attr_dict()
    p.add_results(*p.optional_arrow_types())
    if len(p.uses) != arity:
        message = f"[parseNamedStructuredOpRegion] ods-gen generated region expects {arity} args, got {len(p.uses)}"
        p.fail(message, start if has_outputs else None)
    p.add_region(p.implied_region())


def _optional_maps(p: OpParser) -> bool:
    if not p.accept("indexing_maps"):
        return False
    p.expect("=")
    start = p.position
    maps = p.attribute_of_kind(ArrayAttr)
    if not all(isinstance(item, AffineMap) or item.is_foreign for item in maps.items):
        p.fail("element of indexing_maps array is not an affine_map", start)
    p.set("indexing_maps", maps, start)
    return True


@dialect.syntax("linalg.*")
def named_op(p: OpParser) -> None:
    name = p.definition.name.removeprefix("linalg.")
    if "indexing_maps" in p.definition.attributes:
        _optional_maps(p)
    layout = layout_of(name)
    if not layout and name not in ELEMENTWISE_INPUTS:
        raise Unreadable
    _named(p, len(layout) if layout else ELEMENTWISE_INPUTS[name] + 1)


@dialect.syntax("linalg.contract", "linalg.scaled_contract")
def contract(p: OpParser) -> None:
    if not _optional_maps(p):
        p.expected("'indexing_maps' attribute", ("indexing_maps",))
    _named(p, 3 if p.definition.name == "linalg.contract" else 5)


@dialect.syntax("linalg.elementwise")
def elementwise(p: OpParser) -> None:
    if is_keyed := p.until(BASE):
        p.expect("kind", "=")
    start = p.position
    kind = p.attribute() if is_keyed else p.short_attribute("linalg.elementwise_kind")
    if kind.is_foreign:
        raise Unreadable
    if not isinstance(kind, DialectAttr) or kind.name != "linalg.elementwise_kind":
        p.fail("expected ElementwiseKind attribute", start)
    p.set("kind", kind, start)
    has_maps, function = _optional_maps(p), str(kind["value"])
    arity = 2 if function in (*UNARY, *NEWER_UNARY) else 4 if function == "select" else 3
    _named(p, arity)
    if not has_maps and isinstance(last := p.operand_types[-1], ShapedType):
        p.attributes.setdefault("indexing_maps", ArrayAttr((AffineMap.identity(last.rank or 0),) * arity))


@dialect.syntax("linalg.generic")
def generic(p: OpParser) -> None:
    read_trait_dictionary(p, "linalg.iterator_type")
    _ins_and_outs(p)
    if p.accept("attrs"):
        p.expect("=")
        p.attr_dict()
    p.add_region(p.region())
    p.add_results(*p.optional_arrow_types())


@dialect.syntax("linalg.yield")
def yield_(p: OpParser) -> None:
    uses = p.operands()
    p.attr_dict()
    if uses:
        p.add_operands(uses, p.colon_types())


def _destination_style(p: OpParser, list_attribute: str | None) -> None:
    """The results are not written: there is one for each output that is a tensor."""
    outputs = _ins_and_outs(p).outputs
    p.add_results(*(type for type in outputs if isinstance(type, TensorType) and type.shape is not None))
    if list_attribute:
        p.expect(list_attribute, "=")
        start = p.position
        p.set(list_attribute, DenseArrayAttr(I64, tuple(map(wrapped, p.enclosed("[", p.integer)))), start)
    p.attr_dict()


@dialect.syntax("linalg.transpose", "linalg.broadcast")
def rearrangement(p: OpParser) -> None:
    _destination_style(p, "permutation" if p.definition.name == "linalg.transpose" else "dimensions")
    p.add_region(p.implied_region())


def _payload(p: OpParser) -> _Payload:
    """`{ arith.addf {attributes} }`: the one op of a body that is not written."""
    p.expect("{")
    start = p.position
    name, end = p.keyword(), p.end
    if not p.catalog.op(name) and (near := nearest(name, p.catalog.op_names(name.partition(".")[0]))):
        raise ParseError(f"unregistered operation '{name}'", start, p.end, Code.UNKNOWN_OP, near, meant=near)
    attributes = dict(p.attribute_of_kind(DictionaryAttr).entries) if p.at("{") else {}
    p.expect("}")
    return _Payload(name, p.catalog.op(name), attributes, start, end)


def _check_payload(payload: _Payload, operands: Sequence[Type], result: Type) -> None:
    name, definition, attributes, start, end = payload
    signature = Signature(name, definition, Status.COMPLETE, tuple(operands), (result,), attributes, is_generic=True)
    for problem in check_declared(signature).problems:
        if problem.severity is Severity.ERROR:
            raise ParseError(problem.message, start, end, problem.code)


def _body_argument(p: OpParser) -> Argument:
    argument = p.argument()
    argument.type = p.colon_type()
    if p.at("{"):
        p.attribute()
    p.optional_location()
    return argument


@dialect.syntax("linalg.map", "linalg.reduce")
def map_or_reduce(p: OpParser) -> None:
    is_reduce = p.definition.name == "linalg.reduce"
    short = _payload(p) if p.at("{") else None
    _destination_style(p, "dimensions" if is_reduce else None)
    if not short:
        start, count = p.position, len(p.uses)
        arguments = p.enclosed("(", lambda: _body_argument(p))
        if not is_reduce and len(arguments) == count - 1 and p.target.may_be(until=21) and p.since(22):
            # It lacks the output's element, as it did before MLIR 22, so it is read as that.
            p.fail(wrong_mapper_arity(count, len(arguments)), start)
        p.add_region(p.region(arguments))
        return
    # A reduction hands its payload the accumulator first; a map does not hand it the output at all.
    if p.operand_types:
        *inputs, output = map(element_or_self, p.operand_types)
        _check_payload(short, [output, *inputs] if is_reduce else inputs, output)
    p.add_region(p.implied_region())
