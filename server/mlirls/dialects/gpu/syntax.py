"""The op syntax that the gpu dialect writes by hand."""

from __future__ import annotations

from typing import NamedTuple

from mlirls.dialects.gpu import dialect
from mlirls.dialects.gpu.values import TOKEN, gpu_enum
from mlirls.dialects.shared.functions import optional_dictionary, read_signature, set_signature
from mlirls.dialects.shared.warps import read_warp_execute
from mlirls.ir.attributes import UNIT, ArrayAttr, Attribute, DialectAttr, IntegerAttr, SymbolRefAttr
from mlirls.ir.problems import Severity
from mlirls.ir.tree import Argument
from mlirls.ir.types import I32, INDEX, Type
from mlirls.ir.versions import TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError
from mlirls.syntax.op_parser import OpParser, Use


@dialect.directive("AsyncDependencies")
def read_dependencies(p: OpParser) -> tuple[Type | None, list[Use]]:
    """`async [%a, %b]`, where both parts are optional."""
    start = p.position
    is_async = p.accept("async")
    if is_async and not p.result_count:
        p.fail("needs to be named when marked 'async'", start)
    return TOKEN if is_async else None, p.optional_enclosed("[", p.operand)


@dialect.directive("AllReduceOperation")
def read_reduction(p: OpParser) -> Attribute | None:
    if not p.peek()[:1].isalpha():
        return None
    kinds = gpu_enum(p, "AllReduceOperation")
    if p.peek() not in kinds.cases:
        p.fail("invalid op kind", meant=nearest(p.peek(), kinds.cases))
    return p.values.enum_attribute(p.definition.attributes["op"].constraint, p.enum(kinds).number)


@dialect.directive("OffloadingHandler")
def read_offloading_handler(p: OpParser) -> Attribute:
    if not p.accept("<"):
        return DialectAttr("gpu.select_object", (("target", None),), text="#gpu.select_object")
    handler = p.attribute()
    p.expect(">")
    return handler


@dialect.directive("LaunchDimType")
def read_size_type(p: OpParser, cluster: Use | None) -> tuple[Type | None, ...]:
    type = p.read_type() if p.accept(":") else INDEX
    return type, *[type if cluster else None] * 3


@dialect.directive("LaunchFuncOperands")
def read_kernel_operands(p: OpParser) -> tuple[list[Use], list[Type]]:
    pairs = p.enclosed("(", lambda: (p.operand(), p.colon_type())) if p.accept("args") else []
    return [use for use, _ in pairs], [type for _, type in pairs]


def _read_attributions(p: OpParser, keyword: str, with_attributes: bool = False) -> list[Argument]:
    """An optional `keyword(%buffer : type, ...)`."""
    start = p.position
    dictionaries = []

    def attribution() -> Argument:
        argument = p.argument()
        argument.type = p.colon_type()
        if with_attributes:
            dictionaries.append(optional_dictionary(p))
        p.optional_location()
        return argument

    arguments = p.enclosed("(", attribution) if p.accept(keyword) else []
    if any(dictionary.entries for dictionary in dictionaries):
        p.set(f"{keyword}_attrib_attrs", ArrayAttr(tuple(dictionaries)), start)
    if keyword == "workgroup" and (arguments or not p.since(TRUNK)):
        p.set("workgroup_attributions", IntegerAttr(len(arguments)), start)
    return arguments


@dialect.syntax("gpu.func")
def read_func(p: OpParser) -> None:
    p.define_symbol()
    signature = read_signature(p)
    if signature.inputs and not signature.arguments:
        p.fail("gpu.func requires named arguments", signature.start)
    set_signature(p, signature)
    buffers = [*_read_attributions(p, "workgroup", True), *_read_attributions(p, "private", True)]
    start = p.position
    if p.accept("kernel"):
        p.set("kernel" if p.since(TRUNK) else "gpu.kernel", UNIT, start)
    p.attr_dict(keyword=True)
    p.add_region(p.region([*signature.arguments, *buffers]))


@dialect.syntax("gpu.module", until=19)
def read_module(p: OpParser) -> None:
    p.define_symbol()
    if p.at("<"):
        start = p.position
        p.set("offloadingHandler", read_offloading_handler(p), start)
    if p.at("["):
        p.set("targets", p.attribute_of_kind(ArrayAttr))
    p.attr_dict(keyword=True)
    p.ensure_terminator(p.add_region(p.region()))


class _Level(NamedTuple):
    """The clusters, blocks or threads of a launch."""

    ids: list[Argument]
    sizes: list[Argument]
    operands: list[Use]


def _read_level(p: OpParser, name: str) -> _Level:
    """`(%x, %y, %z) in (%width = %a, %height = %b, %depth = %c)`."""
    start = p.position
    ids = p.enclosed("(", lambda: p.argument(INDEX))
    if len(ids) != 3:
        if p.since(TRUNK):
            p.fail(f"{name} expects 3 arguments, but got {len(ids)}", start)
        # MLIR 22 does not count them: it drops any extra id, and leaves a missing one without a name.
        p.warnings.append(ParseError(f"expected 3 ids, got {len(ids)}", start, p.end, severity=Severity.WARNING))
        ids = [*ids, *(Argument("", INDEX) for _ in range(3))][:3]
    p.expect("in")
    start = p.position
    sizes, operands = p.assignments()
    if len(sizes) != 3:
        p.fail(f"expected 3 sizes, got {len(sizes)}", start)
    for size in sizes:
        size.type = INDEX
    return _Level(ids, sizes, operands)


def _read_stream(p: OpParser) -> tuple[list[Use], list[Type]]:
    """An optional `<%stream : type>`."""
    if not p.accept("<"):
        return [], []
    use, type = p.operand(), p.colon_type()
    p.expect(">")
    return [use], [type]


@dialect.syntax("gpu.launch")
def read_launch(p: OpParser) -> None:
    has_stream = "asyncObject" in p.definition.groups
    streams, stream_types = _read_stream(p) if has_stream else ([], [])
    start = p.position
    token, dependencies = read_dependencies(p)
    if token:
        p.add_results(token)
    elif p.result_count:
        p.fail("gpu.launch requires 'async' keyword to return a value", start)
    clusters = _read_level(p, "clusters") if p.accept("clusters") else _Level([], [], [])
    p.expect("blocks")
    blocks = _read_level(p, "blocks")
    p.expect("threads")
    threads = _read_level(p, "threads")
    shared_size = [p.operand()] if p.accept("dynamic_shared_memory_size") else []
    for name in ("module", "function"):
        if name in p.definition.attributes and p.accept(name):
            p.expect("(")
            p.set(name, p.attribute_of_kind(SymbolRefAttr))
            p.expect(")")
    start = p.position
    if "cooperative" in p.definition.attributes and p.accept("cooperative"):
        p.set("cooperative", UNIT, start)
    buffers = [*_read_attributions(p, "workgroup"), *_read_attributions(p, "private")]
    p.add_operands(dependencies, TOKEN)
    p.add_operands([*blocks.operands, *threads.operands, *clusters.operands], INDEX)
    p.add_operands(shared_size, I32)
    p.add_operands(streams, stream_types)
    sizes = (len(dependencies), *[1] * 6, *[1 if clusters.ids else 0] * 3, len(shared_size))
    p.set_segments((*sizes, len(streams)) if has_stream else sizes)
    arguments = [*blocks.ids, *threads.ids, *blocks.sizes, *threads.sizes, *clusters.ids, *clusters.sizes, *buffers]
    p.add_region(p.region(arguments))
    p.attr_dict()


dialect.syntax("gpu.warp_execute_on_lane_0")(read_warp_execute)
