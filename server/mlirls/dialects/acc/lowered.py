"""The ops into which trunk lowers OpenACC's constructs on the way to a GPU."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.acc import CLAUSE_CODE, dialect
from mlirls.dialects.acc.data import is_pointer_like
from mlirls.dialects.shared.functions import differ
from mlirls.ir.attributes import Attribute, DialectAttr, IntegerAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Part, Problem
from mlirls.ir.tree import Argument
from mlirls.ir.types import INDEX, MemRefType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Reader
from mlirls.verify.view import Op

_DIMENSIONS = (*(f"{level}_{axis}" for level in ("block", "thread") for axis in "xyz"), "sequential")
_SCALING, _FIXED = "dynamic_shared_memory_scaling_bytes", "dynamic_shared_memory_fixed_bytes"
_ACCUMULATIONS = ("acc.reduction_accumulate", "acc.reduction_accumulate_array")


def _read_dimension(p: Reader) -> str:
    return p.optional_keyword(_DIMENSIONS) or p.expected("one of ::mlir::gpu::Processor enum names", _DIMENSIONS)


def _read_dimensions(p: Reader, mnemonic: str) -> Attribute:
    listed = tuple(p.enclosed("[", lambda: _read_dimension(p)))
    return DialectAttr(f"acc.{mnemonic}", (("array", listed),), text=f"#acc<{mnemonic}[{comma(listed)}]>")


@dialect.attribute_syntax("acc.par_dim", since=TRUNK)
def read_parallel_dimension(p: Reader) -> Attribute:
    p.expect("<")
    dimension = _read_dimension(p)
    p.expect(">")
    return DialectAttr("acc.par_dim", (("value", dimension),), text=f"#acc.par_dim<{dimension}>")


@dialect.attribute_syntax("acc.par_dims", since=TRUNK)
def read_parallel_dimensions(p: Reader) -> Attribute:
    return _read_dimensions(p, "par_dims")


@dialect.attribute_syntax("acc.active_par_dims", since=TRUNK)
def read_active_dimensions(p: Reader) -> Attribute:
    return _read_dimensions(p, "active_par_dims")


@dialect.syntax("acc.compute_region", since=TRUNK)
def read_compute_region(p: OpParser) -> None:
    """`stream(%s : type) launch(%a = %width) ins(%b = %value) : (types) -> types {...} <{properties}>`."""
    streams = p.enclosed("(", lambda: (p.operand(), p.colon_type())) if p.accept("stream") else []
    widths, launched = p.assignments() if p.accept("launch") else ([], [])
    p.add_operands(launched, INDEX)
    inputs: list[Argument] = []
    if p.accept("ins"):
        inputs, captured = p.assignments()
        p.expect(":")
        p.add_operands(captured, p.enclosed("(", p.read_type))
    for argument, type in zip((*widths, *inputs), p.operand_types, strict=True):
        argument.type = type
    for stream in streams:
        p.add_operand(*stream)
    p.set_segments((len(widths), len(inputs), len(streams)))
    p.add_results(*p.optional_arrow_types())
    p.ensure_terminator(p.add_region(p.region([*widths, *inputs])))
    p.properties()
    p.attr_dict()


@dialect.rule("acc.compute_region", since=TRUNK)
def region_receives_its_widths_and_inputs(op: Op) -> Iterator[Problem]:
    """Each width comes from `acc.par_width`, and the region has an argument for each width and input."""
    for width in op.values("launchArgs"):
        if not (width.owner and width.owner.is_a("acc.par_width")):
            yield op.error("launch arguments must be results of acc.par_width operations", width)
    needed = len(op.positions("launchArgs")) + len(op.positions("inputArgs"))
    if (entry := op.regions[0].entry) and (found := len(entry.argument_types)) != needed:
        yield op.error(f"expected {needed} block arguments (launch + input), got {found}")


@dialect.rule("acc.predicate_region", since=TRUNK)
def predicated_code_is_in_a_compute_region(op: Op) -> Iterator[Problem]:
    """It has a body without arguments, somewhere inside an `acc.compute_region`."""
    if (entry := op.regions[0].entry) is None:
        yield op.error("region needs to have at least one block")
    elif entry.argument_types:
        yield op.error("region cannot have any arguments")
    if not op.enclosing("acc.compute_region"):
        yield op.error("must be nested within an acc.compute_region operation")


@dialect.rule("acc.kernel_environment", since=TRUNK)
def queues_are_bare_or_have_values(op: Op) -> Iterator[Problem]:
    """`async` and `wait` are given with values or without, but not both ways."""
    if op.has("asyncOnly") and op.has("asyncOperand"):
        yield op.error("async-only cannot appear with async operand", "asyncOnly", code=CLAUSE_CODE, plain=True)
    if op.has("waitOnly") and (op.has("waitOperands") or op.has("waitDevnum")):
        message = "wait-only cannot appear with wait operands or devnum"
        yield op.error(message, "waitOnly", code=CLAUSE_CODE, plain=True)


@dialect.rule("acc.reduction_init", "acc.reduction_combine_region", since=TRUNK)
def only_the_initializer_yields_storage(op: Op) -> Iterator[Problem]:
    """An initializer yields the private storage, and a combiner yields nothing."""
    if not (entry := op.regions[0].entry) or not (last := entry.last):
        return
    yielded, note = last.operand_types, ("it yields here", last)
    if not op.result_types:
        if yielded:
            yield op.error("region must be terminated by acc.yield with no operands", note=note)
    elif len(yielded) != 1:
        yield op.error("region must yield exactly one value (private storage)", note=note)
    elif differ(yielded[0], op.result_type):
        yield op.error("yielded value type must match var type", code=Code.TYPE_MISMATCH, note=note)


@dialect.rule(*_ACCUMULATIONS, since=TRUNK)
def accumulation_spans_a_dimension(op: Op) -> Iterator[Problem]:
    """The value fits its destination, and is accumulated across at least one dimension."""
    if op.has("value"):
        if not isinstance(destination := op.type("memref"), MemRefType):
            yield op.error("pointer-like destination must have an element type", "memref")
        elif differ(destination.element, op.type("value")):
            yield op.error("pointer-like element type must match value type", "value", code=Code.TYPE_MISMATCH)
    if not op.require("par_dims", DialectAttr)["array"]:
        yield op.error("par_dims must specify at least one parallel dimension", "par_dims")


@dialect.rule("acc.gpu_shared_memory", since=TRUNK)
def shared_memory_has_a_size(op: Op) -> Iterator[Problem]:
    """The slot has a positive size, and lies in workgroup memory."""
    for name in ("num_copies", "static_upper_bound_bytes"):
        if op.integer(name) <= 0:
            yield op.error(f"{name} must be positive", name)
    if op.has(_SCALING) != op.has(_FIXED):
        yield op.error(f"{_SCALING} and {_FIXED} must both be present or both be absent")
    for name in (_SCALING, _FIXED):
        if (op.optional_integer(name) or 0) < 0:
            yield op.error(f"{name} must be non-negative", name)
    space = op.result_type.space if isinstance(op.result_type, MemRefType) else None
    if str(space) != "#gpu.address_space<workgroup>":
        yield op.error("result memref must use #gpu.address_space<workgroup>", Part("result_type"))


@dialect.rule("acc.map_info", since=TRUNK)
def map_describes_its_object(op: Op) -> Iterator[Problem]:
    """A descriptor or bounds come with their descriptor kind, and a size is a count of bytes, or -1."""
    if is_pointer_like(op.type("var")) and op.type_attr("varType") is op.type("var"):
        yield op.error("varType must capture the element type of var", "varType")
    if op.has("desc") and not op.flags("descKind"):
        yield op.error("desc requires a descKind other than none", "desc")
    if op.has("bounds") and "openacc" not in op.flags("descKind"):
        yield op.error("bounds require descKind openacc", "bounds")
    for size in op.values("size"):
        if isinstance(constant := size.constant, IntegerAttr) and constant.value < -1:
            yield op.error("size must be -1, 0, or a positive byte count", size)
