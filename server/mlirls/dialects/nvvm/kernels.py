"""The target, the ops that it supports, and the attributes of a kernel."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from mlirls.dialects.llvm.functions import check_kernel_marker
from mlirls.dialects.nvvm import dialect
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
from mlirls.ir.problems import Problem
from mlirls.ir.types import I32, Type
from mlirls.verify.view import Op

_chip = re.compile(r"sm_([0-9]{1,9})").match


@dialect.attribute_rule("nvvm.target")
def target_is_complete(target: DialectAttr) -> str | None:
    if not 0 <= target.get("O", 2) <= 3:
        return "The optimization level must be a number between 0 and 3."
    for name in ("triple", "chip"):
        if target.get(name) == "":
            return f"The target {name} cannot be empty."
    files = target.get("link")
    if isinstance(files, ArrayAttr) and not all(isinstance(file, StringAttr) for file in files.items):
        return "All the elements in the `link` array must be strings."
    return None


def _supports(chip: str, op: Op) -> bool:
    if not (found := _chip(chip)):
        return True
    if least := op.definition.traits.get("NVVMRequiresSM"):
        return int(found[1]) >= int(least[0])
    return chip.endswith("a") and found[1] in op.definition.traits["NVVMRequiresSMa"]


@dialect.trait_rule("NVVMRequiresSM", late=True)
@dialect.trait_rule("NVVMRequiresSMa", late=True)
def target_supports_the_op(op: Op) -> Iterator[Problem]:
    if (module := op.enclosing("gpu.module")) is None:
        return
    for target in module.array("targets"):
        if not isinstance(target, DialectAttr) or target.name != "nvvm.target":
            continue
        if target["verifyTarget"] and not _supports(target["chip"], op):
            yield op.error(f"is not supported on {target['chip']}", note=("the target is set here", module))


@dialect.discardable_rule("nvvm.kernel")
def kernel_is_a_function(op: Op, value: Attribute) -> Iterator[Problem]:
    return check_kernel_marker(op, "nvvm.kernel", "nvvm.kernel")


def _check_dimensions(name: str, op: Op, value: Attribute) -> Iterator[Problem]:
    if not (isinstance(value, DenseArrayAttr) and value.element is I32 and 1 <= len(value.values) <= 3):
        yield op.error(f"'\"{name}\"' attribute must be integer array with maximum 3 index", name, plain=True)


def _check_limit(name: str, op: Op, value: Attribute) -> Iterator[Problem]:
    if not isinstance(value, IntegerAttr):
        yield op.error(f"'\"{name}\"' attribute must be integer constant", name, plain=True)


for _name in ("nvvm.maxntid", "nvvm.reqntid", "nvvm.cluster_dim"):
    dialect.discardable_rule(_name)(partial(_check_dimensions, _name))
for _name in ("nvvm.minctasm", "nvvm.maxnreg", "nvvm.cluster_max_blocks"):
    dialect.discardable_rule(_name)(partial(_check_limit, _name))


@dialect.discardable_rule("nvvm.blocksareclusters")
def clusters_have_sizes(op: Op, value: Attribute) -> Iterator[Problem]:
    name = "nvvm.blocksareclusters"
    if not {"nvvm.reqntid", "nvvm.cluster_dim"} <= op.attributes.keys():
        message = f"'\"{name}\"' attribute must be used along with 'nvvm.reqntid' and 'nvvm.cluster_dim'"
        yield op.error(message, name, plain=True)


@dialect.parameter_rule("nvvm")
def grid_constant_is_passed_by_value(
    op: Op, name: str, value: Attribute, type: Type, is_result: bool
) -> Iterator[Problem]:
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
