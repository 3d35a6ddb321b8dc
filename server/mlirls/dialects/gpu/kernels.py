"""The rules of kernels, of their launches and of the modules that hold them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from mlirls.dialects.gpu import dialect
from mlirls.dialects.shared.functions import first_difference, signature_of
from mlirls.ir.attributes import UNIT, Attribute, DenseArrayAttr, DialectAttr, IntegerAttr, SymbolRefAttr
from mlirls.ir.problems import Fix, Part, Problem
from mlirls.ir.types import I32, ForeignType, MemRefType, Type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op

_CONTAINER = "gpu.container_module"
_CLUSTER_SIZES = ("clusterSizeX", "clusterSizeY", "clusterSizeZ")
_is_chip = re.compile(r"sm_[0-9]+[af]?").fullmatch
_before_sm_20 = re.compile(r"sm_1?[0-9](?![0-9])").match

dialect.carries_over("gpu.func", "gpu.launch")


def address_space(memref: MemRefType) -> str | None:
    """The keyword of a `#gpu.address_space`. None for any other memory space."""
    space = memref.space
    return str(space["value"]) if isinstance(space, DialectAttr) and space.name == "gpu.address_space" else None


def _check_attributions(op: Op, buffers: Sequence[Type]) -> Iterator[Problem]:
    """The arguments after the fixed ones are workgroup buffers, and then private ones."""
    for at, type in enumerate(buffers):
        expected = "workgroup" if at < _workgroup_count(op) else "private"
        if isinstance(type, MemRefType):
            if address_space(type) not in (None, expected):
                yield op.error(f"expected memory space {expected} in attribution")
        elif not isinstance(type, ForeignType):
            yield op.error("expected memref type in attribution")


def _workgroup_count(op: Op) -> int:
    return (op.optional_integer("workgroup_attributions") or 0) % 2**32


def _is_kernel(function: Op) -> bool:
    is_inherent = "kernel" in function.definition.attributes and function.has("kernel")
    return is_inherent or function.attributes.get("gpu.kernel") is UNIT


@dialect.rule("gpu.module", since=21)
def targets_are_recent_enough(op: Op) -> Iterator[Problem]:
    """An NVVM target names a chip, which is `sm_20` or later."""
    # Each op that needs a later chip says so itself.
    for target in op.array("targets"):
        if not isinstance(target, DialectAttr) or target.name != "nvvm.target":
            continue
        if target["verifyTarget"] and not _is_chip(target["chip"]) and op.since(TRUNK):
            message = f'invalid NVVM target chip "{target["chip"]}", expected sm_<version>[a|f]'
            yield op.error(message, "targets", plain=True)
        if target["verifyTarget"] and _before_sm_20(target["chip"]):
            yield op.error("Minimum NVVM target SM version is sm_20", "targets", plain=True)


@dialect.rule("gpu.func")
def kernel_returns_nothing(op: Op) -> Iterator[Problem]:
    """A kernel has no results."""
    if _is_kernel(op) and signature_of(op).results:
        yield op.error("expected void return type for kernel function", "function_type")


@dialect.rule("gpu.func")
def body_takes_the_inputs_and_the_buffers(op: Op) -> Iterator[Problem]:
    """The body's arguments are the function's inputs, then its workgroup memrefs and then its private ones, each in its
    own memory space."""
    entry, inputs = op.regions[0].entry, signature_of(op).inputs
    if entry is None:
        yield op.error("expected body with at least one block")
        return
    arguments, least = entry.argument_types, len(inputs) + _workgroup_count(op)
    if len(arguments) < least:
        yield op.error(f"expected at least {least} arguments to body region")
    if (at := first_difference(arguments, inputs)) is not None:
        yield op.error(f"expected body region argument #{at} to be of type '{inputs[at]}', got '{arguments[at]}'")
    yield from _check_attributions(op, arguments[len(inputs) :])


@dialect.rule("gpu.return")
def return_gives_the_results(op: Op) -> Iterator[Problem]:
    """The returned values have the function's result types."""
    results, note = signature_of(op.parent).results, ("return type declared here", op.parent)
    if len(results) != len(op.operand_types):
        yield op.error(f"expected {len(results)} result operands", note=note)
    if (at := first_difference(op.operand_types, results)) is not None:
        yield op.error(f"unexpected type `'{op.operand_types[at]}'' for operand #{at}", Part("operand", at), note=note)


@dialect.rule("gpu.launch", "gpu.launch_func", since=TRUNK)
def launch_is_asynchronous_in_one_way(op: Op) -> Iterator[Problem]:
    """A launch has a stream, or else gives a token if it waits for any."""
    if op.has("asyncDependencies") and not op.has("asyncToken"):
        message = "dependency operands require the dependency-based async model i.e. returning a token"
        yield op.error(message, "asyncDependencies")
    if op.has("asyncToken") and op.has("asyncObject"):
        yield op.error("stream-based and dependency-based async models are mutually exclusive", "asyncObject")


@dialect.rule("gpu.launch")
def body_takes_ids_sizes_and_buffers(op: Op) -> Iterator[Problem]:
    """A cluster has all three sizes or none. The body's arguments are the ids and sizes, then the workgroup memrefs and
    then the private ones, each in its own memory space."""
    clusters = sum(op.has(size) for size in _CLUSTER_SIZES)
    if clusters not in (0, 3):
        yield op.error("cluster size must be all present")
    if (entry := op.regions[0].entry) is None:
        yield op.error("body region is empty" if op.since(TRUNK) else "expected body with at least one block")
        return
    found, least = len(entry.argument_types), 12 + 2 * clusters + _workgroup_count(op)
    if found < least and op.since(TRUNK):
        yield op.error(f"expected at least {least} region arguments, but got {found}")
    if found < 12 + _workgroup_count(op):
        yield op.error("unexpected number of region arguments")
    yield from _check_attributions(op, entry.argument_types[12 + 2 * clusters :])


@dialect.rule("gpu.launch")
def body_is_left_by_its_terminator(op: Op) -> Iterator[Problem]:
    """Each block of the body ends in `gpu.terminator` or in a branch."""
    for block in op.regions[0].blocks:
        if (last := block.last) is None or last.successor_count or last.is_a("gpu.terminator"):
            continue
        if not last.is_known or last.has_trait("IsTerminator"):  # Any other has an error of its own.
            note = ("in 'gpu.launch' body region", op)
            yield last.error("expected 'gpu.terminator' or a terminator with successors", plain=True, note=note)


@dialect.rule("gpu.launch_func")
def launch_is_in_a_container_module(op: Op) -> Iterator[Problem]:
    """The nearest module is marked as a `gpu.container_module`, and the cluster's sizes have one type."""
    module = op.enclosing("builtin.module")
    if module is None or module.attributes.get(_CONTAINER) is not UNIT:
        yield op.error(f"expected the closest surrounding module to have the '{_CONTAINER}' attribute")
    clusters = {op.optional_type(size) for size in _CLUSTER_SIZES}
    if None not in clusters and len(clusters) > 1:
        yield op.error("expects types of the cluster dimensions must be the same", "clusterSizeX")


@dialect.rule("gpu.launch_func")
def launch_names_a_kernel(op: Op) -> Iterator[Problem]:
    """The symbol names a kernel in a `gpu.module` or a `gpu.binary`, and the arguments have that kernel's input
    types."""
    # MLIR checks only the launches that stand directly in a function of the container module.
    if op.parent.is_top or not (module := op.parent.parent).is_a("builtin.module") or op.parent.is_a("builtin.module"):
        return
    reference = op.require("kernel", SymbolRefAttr)
    root = reference.path[0]
    container = module.lookup(root)
    if container is None:
        yield op.undefined_symbol("kernel", SymbolRefAttr((root,)), f"kernel container '{root}' is undefined")
    elif not container.is_a("gpu.module", "gpu.binary"):
        yield op.error(f"kernel module '{root}' is undefined", "kernel")
    elif container.name == "gpu.module":
        if kernel := module.lookup(reference):
            yield from _check_kernel(op, kernel, reference)
        else:
            yield op.undefined_symbol("kernel", reference, f"kernel function '{reference}' is undefined")


def _check_kernel(op: Op, kernel: Op, reference: SymbolRefAttr) -> Iterator[Problem]:
    note = ("see the kernel definition here", kernel)
    if not kernel.has_trait("FunctionOpInterface"):
        yield op.error(f"referenced kernel '{reference}' is not a function", "kernel", note=note)
    if not _is_kernel(kernel):
        yield op.error("kernel function is missing the 'gpu.kernel' attribute", "kernel", note=note)
    if kernel.name != "gpu.func":
        return  # A lowered kernel has converted types.
    found, expected = op.types("kernelOperands"), signature_of(kernel).inputs
    if len(found) != len(expected):
        yield op.error(f"got {len(found)} kernel operands but expected {len(expected)}", "kernel", note=note)
    if (at := first_difference(found, expected)) is not None:
        message = f"type of function argument {at} does not match: expected '{expected[at]}'"
        yield op.error(message, op.values("kernelOperands")[at], note=note)


@dialect.discardable_rule(_CONTAINER)
def container_is_a_module(op: Op, value: Attribute) -> Iterator[Problem]:
    """Only a `builtin.module` is marked as a `gpu.container_module`."""
    if value is UNIT and op.name != "builtin.module":
        message = f"expected '{_CONTAINER}' attribute to be attached to 'builtin.module'"
        yield op.error(message, Part("attribute_name", _CONTAINER), plain=True)


def _three_sizes(op: Op, name: str, value: Attribute) -> Fix | None:
    sizes = (
        value.values if isinstance(value, DenseArrayAttr) else (value.value,) if isinstance(value, IntegerAttr) else ()
    )
    if not 1 <= len(sizes) <= 3 or not all(isinstance(size, int) and 0 < size < 2**31 for size in sizes):
        return None
    return Fix.replace(op.part(name), str(DenseArrayAttr(I32, (*sizes, 1, 1)[:3])))


def _known_size_rule(name: str) -> Callable[[Op, Attribute], Iterator[Problem]]:
    def known_size_has_three_dimensions(op: Op, value: Attribute) -> Iterator[Problem]:
        """A known size is a dense array of three `i32`."""
        if not isinstance(value, DenseArrayAttr) or value.element is not I32:
            yield op.error(f"{name} must be a dense i32 array", name, fix=_three_sizes(op, name, value))
        elif len(value.values) != 3:
            yield op.error(f"{name} must contain exactly 3 elements", name, fix=_three_sizes(op, name, value))

    return known_size_has_three_dimensions


for _name in ("gpu.known_block_size", "gpu.known_grid_size", "gpu.known_cluster_size"):
    dialect.discardable_rule(_name)(_known_size_rule(_name))
