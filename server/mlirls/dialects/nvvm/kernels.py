"""The target, the ops that it supports, and the attributes of a kernel."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from mlirls.catalog.store import Catalog
from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.llvm_kernels import check_kernel_marker
from mlirls.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
)
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Problem
from mlirls.ir.types import I32, Type
from mlirls.ir.versions import BASE
from mlirls.verify.view import Op

_chip = re.compile(r"sm_([0-9]{1,9})(?:([af])$)?").match
_SUFFIXES = {None: 0, "f": 2, "a": 3}
"""A chip's rank is ten times its number, plus what its suffix adds. Trunk's traits hold ranks."""
_LEAST_RANK = 200


@dialect.attribute_rule("nvvm.target", since=BASE)
def target_is_complete(target: DialectAttr) -> str | None:
    """The optimization level is from 0 to 3, the triple and the chip are not empty, and the files to link are
    strings."""
    if not 0 <= target.get("O", 2) <= 3:
        return "The optimization level must be a number between 0 and 3."
    for name in ("triple", "chip"):
        if target.get(name) == "":
            return f"The target {name} cannot be empty."
    files = target.get("link")
    if isinstance(files, ArrayAttr) and not all(isinstance(file, StringAttr) for file in files.items):
        return "All the elements in the `link` array must be strings."
    return None


def _meets(chip: int, needed: int) -> bool:
    """An `a` feature is in one chip, an `f` feature in the later chips of a family, and any other in all later ones."""
    if needed % 10 == _SUFFIXES["a"]:
        return chip == needed
    if needed % 10 == _SUFFIXES["f"]:
        return chip % 10 > 0 and chip // 100 == needed // 100 and chip >= needed
    return chip >= needed


def _supports(chip: str, definition: OpDef) -> bool:
    numbers = [int(each) for each in definition.traits.get("NVVMRequiresSM", ()) if each.isdigit()]
    ranks = [number if number >= _LEAST_RANK else 10 * number for number in numbers]
    ranks += [10 * int(each) + _SUFFIXES["a"] for each in definition.traits.get("NVVMRequiresSMa", ())]
    if not ranks or not (found := _chip(chip)):
        return True
    return any(_meets(10 * int(found[1]) + _SUFFIXES[found[2]], rank) for rank in ranks)


def _definitions(op: Op) -> list[OpDef]:
    """In each version that the op is judged as."""
    since, until = op.versions
    others = (Catalog.shipped(version).op(op.name) for version in range(since, until + 1) if since < until)
    return [op.definition, *filter(None, others)]


@dialect.trait_rule("NVVMRequiresSM", late=True)
@dialect.trait_rule("NVVMRequiresSMa", late=True)
def target_supports_the_op(op: Op) -> Iterator[Problem]:
    """Each NVVM target of the enclosing `gpu.module` is a chip that has this instruction."""
    if (module := op.enclosing("gpu.module")) is None:
        return
    for target in module.array("targets"):
        if not isinstance(target, DialectAttr) or target.name != "nvvm.target":
            continue
        if target["verifyTarget"] and not any(_supports(target["chip"], each) for each in _definitions(op)):
            yield op.error(f"is not supported on {target['chip']}", note=("the target is set here", module))


@dialect.discardable_rule("nvvm.kernel")
def kernel_is_a_function(op: Op, value: Attribute) -> Iterator[Problem]:
    """Only an `llvm.func` is marked as a kernel."""
    return check_kernel_marker(op, "nvvm.kernel", "nvvm.kernel")


def launch_size_has_up_to_three_dimensions(name: str, op: Op, value: Attribute) -> Iterator[Problem]:
    """A size of a block or a cluster is a dense array of one to three `i32`."""
    if not (isinstance(value, DenseArrayAttr) and value.element is I32 and 1 <= len(value.values) <= 3):
        yield op.error(f"'\"{name}\"' attribute must be integer array with maximum 3 index", name, plain=True)


def launch_limit_is_an_integer(name: str, op: Op, value: Attribute) -> Iterator[Problem]:
    """A limit on blocks or registers is an integer."""
    if not isinstance(value, IntegerAttr):
        yield op.error(f"'\"{name}\"' attribute must be integer constant", name, plain=True)


for _name in ("nvvm.maxntid", "nvvm.reqntid", "nvvm.cluster_dim"):
    dialect.discardable_rule(_name)(partial(launch_size_has_up_to_three_dimensions, _name))
for _name in ("nvvm.minctasm", "nvvm.maxnreg", "nvvm.cluster_max_blocks"):
    dialect.discardable_rule(_name)(partial(launch_limit_is_an_integer, _name))


@dialect.discardable_rule("nvvm.blocksareclusters")
def clusters_have_sizes(op: Op, value: Attribute) -> Iterator[Problem]:
    """`nvvm.blocksareclusters` comes with both `nvvm.reqntid` and `nvvm.cluster_dim`."""
    name = "nvvm.blocksareclusters"
    if not {"nvvm.reqntid", "nvvm.cluster_dim"} <= op.attributes.keys():
        message = f"'\"{name}\"' attribute must be used along with 'nvvm.reqntid' and 'nvvm.cluster_dim'"
        yield op.error(message, name, plain=True)


@dialect.parameter_rule("nvvm")
def grid_constant_is_passed_by_value(
    op: Op, name: str, value: Attribute, type: Type, is_result: bool
) -> Iterator[Problem]:
    """`nvvm.grid_constant` is a unit attribute, on a kernel's argument that also has `llvm.byval`."""
    if name != "nvvm.grid_constant" or is_result:
        return
    arguments = (each for each in op.array("arg_attrs") if isinstance(each, DictionaryAttr))
    if "nvvm.kernel" not in op.attributes:
        fault = "attribute must be present only on kernel arguments"
    elif value is not UNIT:
        fault = "must be a unit attribute"
    elif any(each.get(name) and not each.get("llvm.byval") for each in arguments):
        fault = "attribute requires the argument to also have attribute 'llvm.byval'"
    else:
        return
    yield op.error(f"'\"{name}\"' {fault}", "arg_attrs", plain=True)
