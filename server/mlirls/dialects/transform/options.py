"""The operands and options of the transform ops that have no body."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.restating import with_type
from mlirls.dialects.transform import dialect
from mlirls.dialects.transform.handles import same_kind
from mlirls.dialects.transform.syntax import PARAM_OPERAND
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, DictionaryAttr, quoted
from mlirls.ir.base import comma
from mlirls.ir.problems import Edit, Fix, Part, Problem, Severity
from mlirls.ir.types import I64, DialectType
from mlirls.support.spelling import nearest
from mlirls.verify.view import Op

_LOWER_TO_LLVM = ("arith", "cf", "complex", "func", "index", "math", "memref", "nvvm", "ub", "vector")
_DO_NOT_LOWER_TO_LLVM = (
    *("affine", "amdgpu", "arm_neon", "arm_sve", "bufferization", "builtin", "gpu", "irdl", "linalg", "llvm"),
    *("nvgpu", "pdl", "pdl_interp", "rocdl", "scf", "sparse_tensor", "tensor", "transform", "x86vector", "xegpu"),
)


@dialect.rule("transform.num_associations")
def count_is_an_i64(op: Op) -> Iterator[Problem]:
    """The count is a parameter that can hold an `i64`."""
    type, message = str(op.result_type), None
    if type == "!transform.affine_map":
        message = "expected affine map attribute, got 0 : i64"
    elif type == "!transform.type":
        message = "expected type attribute, got 0 : i64"
    elif isinstance(op.result_type, DialectType) and (held := op.result_type.get("type", I64)) is not I64:
        message = f"expected the type of the parameter attribute ('i64') to match the parameter type ('{held}')"
    if message:
        yield op.error(message, "num", plain=True, fix=Fix.replace(op.type_part("num"), "!transform.param<i64>"))


@dialect.rule("transform.split_handle")
def parts_are_of_the_handles_kind(op: Op) -> Iterator[Problem]:
    """Each result is the same kind of handle as the operand, to ops, values or parameters, and `overflow_result` is the
    position of one of them.
    """
    overflow = op.optional_integer("overflow_result")
    if overflow is not None and not 0 <= overflow < len(op.result_types):
        yield op.error("overflow_result is not a valid result index", "overflow_result")
    for at, type in enumerate(op.result_types):
        if not same_kind(op.type("handle"), type):
            message = "expects result types to implement the same transform interface as the operand type"
            yield op.error(message, Part("result_type", at), fix=with_type(op, op.type("handle"), at))


def _operand_markers(option: Attribute) -> Iterator[int]:
    if isinstance(option, DialectAttr) and option.name == PARAM_OPERAND:
        yield option["index"].value
    elif isinstance(option, ArrayAttr):
        for item in option.items:
            yield from _operand_markers(item)


dialect.carries_over("transform.apply_registered_pass", until=20)


@dialect.rule("transform.apply_registered_pass", since=21)
def each_dynamic_option_has_one_marker(op: Op) -> Iterator[Problem]:
    """Each operand for a pass's options is named exactly once among the options."""
    options, count = op.get("options", DictionaryAttr), len(op.positions("dynamic_options"))
    used = set()
    for _, option in options.entries if options else ():
        for index in _operand_markers(option):
            if not 0 <= index < count:
                message = f"dynamic option index {index} is out of bounds for the number of dynamic options: {count}"
                yield op.error(message, "options")
            if index in used:
                yield op.error(f"dynamic option index {index} is already used in options", "options")
            used.add(index)
    if len(used) != count:
        message = "a param operand does not have a corresponding param_operand attr in the options dict"
        yield op.error(message, "dynamic_options")


@dialect.rule("transform.apply_conversion_patterns.dialect_to_llvm")
def dialect_lowers_to_llvm(op: Op) -> Iterator[Problem]:
    """The named dialect is one that has patterns for conversion to LLVM."""
    name = op.string("dialect_name") or ""
    if name in _DO_NOT_LOWER_TO_LLVM:
        message = f"dialect does not implement ConvertToLLVMPatternInterface or extension was not loaded: {name}"
        yield op.error(message, "dialect_name")
    elif name not in _LOWER_TO_LLVM:
        # Whether any other dialect is loaded depends on the tool, so only a misspelling is an error.
        near = nearest(name, _LOWER_TO_LLVM)
        yield op.error(
            f"unknown dialect or dialect not loaded: {name}",
            "dialect_name",
            meant=near,
            fix=Fix.replace(Part("attribute", "dialect_name"), quoted(near)) if near else None,
            severity=Severity.ERROR if near else Severity.WARNING,
        )


@dialect.rule("transform.affine.simplify_bounded_affine_ops")
def each_value_has_bounds(op: Op) -> Iterator[Problem]:
    """Each bounded value has one lower and one upper bound."""
    count = len(op.positions("bounded_values"))
    for side in ("lower", "upper"):
        if (found := len(op.integers(f"{side}_bounds"))) != count:
            yield op.error(f"incorrect number of {side} bounds, expected {count} but found {found}", f"{side}_bounds")


@dialect.rule("transform.bufferization.one_shot_bufferize")
def bufferization_options_agree(op: Op) -> Iterator[Problem]:
    """`memcpy_op` is `memref.copy` or `linalg.copy`, and `print_conflicts` and `dump_alias_sets` come with
    `test_analysis_only`.
    """
    if op.string("memcpy_op") not in (None, "memref.copy", "linalg.copy"):
        yield op.error("unsupported memcpy op", "memcpy_op")
    for name in ("print_conflicts", "dump_alias_sets"):
        if op.flag(name) and not op.flag("test_analysis_only"):
            edit = Edit(Part("properties"), "test_analysis_only = true")
            if op.has("test_analysis_only"):
                edit = Edit(op.part("test_analysis_only"), "true")
            yield op.error(
                f"'{name}' requires 'test_analysis_only'",
                name,
                fix=Fix("Only analyse, with 'test_analysis_only'", (edit,)),
            )


@dialect.rule("transform.gpu.map_forall_to_blocks")
def grid_has_three_dimensions(op: Op) -> Iterator[Problem]:
    """`grid_dims` has three sizes, or none."""
    if len(dims := op.integers("grid_dims")) not in (0, 3):
        sizes = comma((*dims, 1, 1)[:3])
        fix = Fix.replace(op.part("grid_dims"), f"array<i64: {sizes}>" if op.is_generic else f"[{sizes}]")
        yield op.error("transform requires empty or size-3 grid_dims", "grid_dims", fix=fix if len(dims) < 3 else None)


@dialect.rule("transform.tune.knob")
def selection_is_an_option(op: Op) -> Iterator[Problem]:
    """A knob's selected value is one of its options."""
    options, selected = op.get("options", ArrayAttr), op.attr("selected")
    if options and selected is not None and selected not in options.items:
        message = "provided `selected` attribute is not an element of `options` array of attributes"
        yield op.error(message, "selected")
