"""Transform ops with bodies: what may stand in them, and what flows in and out."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shared.branches import check_edge
from mlirls.dialects.shared.functions import differ
from mlirls.dialects.shared.restating import with_types
from mlirls.dialects.transform import dialect
from mlirls.dialects.transform.handles import Kind, consumers, kind_of
from mlirls.dialects.transform.sequences import check_yielded
from mlirls.ir.problems import Part, Problem, Undecided
from mlirls.ir.types import I1, DialectType, IntegerType, Type, is_dialect_type
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Block, Op, Region, Value

_TOP_LEVEL = "PossibleTopLevelTransformOpTrait"
_CHILD_INTERFACES = {
    "transform.apply_patterns": ("children", "PatternDescriptorOpInterface"),
    "transform.apply_conversion_patterns": ("pattern children", "ConversionPatternDescriptorOpInterface"),
    "transform.func.cast_and_call": ("children", "TypeConverterBuilderOpInterface"),
}


def body_of(op: Op) -> Block:
    """The block that ODS demands."""
    body = op.regions[0].entry
    if body is None:
        raise Undecided
    return body


def _ops(region: Region) -> list[Op]:
    return region.entry.ops if region.entry else []


def first_without(ops: list[Op], interface: str) -> Op | None:
    return next((op for op in ops if op.is_known and not op.has_trait(interface)), None)


def _yielded(region: Region) -> tuple[Type, ...]:
    last = region.entry.last if region.entry else None
    if last is None:
        raise Undecided
    return last.operand_types


def _yields(region: Region, types: tuple[Type, ...]) -> bool:
    return len(yielded := _yielded(region)) == len(types) and not any(map(differ, yielded, types))


@dialect.trait_rule(_TOP_LEVEL)
def body_takes_the_root_handle(op: Op) -> Iterator[Problem]:
    """The body is one block of handle arguments, of which the first is a handle to an op and has the operand's type.

    Only at the top level may the operands be left out.
    """
    if not op.regions or len(op.regions[0].blocks) != 1:
        yield op.error("expects a single-block region" if op.regions else "expects at least one region")
    arguments = body_of(op).argument_types
    if not arguments:
        yield op.error("expects the entry block to have at least one argument")
    if kind_of(arguments[0]) is not Kind.OPERATION:
        yield op.error("expects the first entry block argument to be of type implementing TransformHandleTypeInterface")
    if op.operand_types and differ(op.operand_types[0], arguments[0]):
        yield op.error("expects the type of the block argument to match the type of the operand", Part("operand", 0))
    if None in map(kind_of, arguments):
        yield op.error(
            "expects trailing entry block arguments to be of type implementing TransformHandleTypeInterface, "
            "TransformValueHandleTypeInterface or TransformParamTypeInterface"
        )
    if len(op.operand_types) != len(arguments) and (outer := op.enclosing(trait=_TOP_LEVEL)):
        yield op.error("expects operands to be provided for a nested op", note=("it is nested in this op", outer))


def _check_consumed_once(op: Op, handle: Value, noun: str, at: Part | None = None) -> Iterator[Problem]:
    if len(found := consumers(handle)) > 1:
        message = f"{noun} #{handle.position} has more than one potential consumer"
        yield op.error(message, at, plain=at is not None, note=("it is consumed again here", found[1]))


@dialect.rule("transform.sequence")
def sequence_holds_transforms(op: Op) -> Iterator[Problem]:
    """A sequence holds only transform ops, takes its operands' types and yields its results'.

    No handle in it is consumed twice.
    """
    body = body_of(op)
    if op.has("extra_bindings") and not op.has("root"):
        yield op.error("does not expect extra operands when used as top-level", "extra_bindings")
    for argument in body.arguments:
        yield from _check_consumed_once(op, argument, "block argument")
    children = body.ops
    if stranger := first_without(children[:-1], "TransformOpInterface"):
        yield op.error("expected children ops to implement TransformOpInterface", note=("this one does not", stranger))
    if not _yields(op.regions[0], op.result_types):
        yield op.error(
            "expects the types of the terminator operands to match the types of the result",
            fix=with_types(op, _yielded(op.regions[0])),
        )
    if op.has("root"):
        yield from check_edge(op, None, 0, op.operand_types, body.argument_types)
    for child in children:
        for at, result in enumerate(child.results if child.is_known else ()):
            yield from _check_consumed_once(child, result, "result", Part("result", at))


@dialect.rule("transform.named_sequence", since=TRUNK)
def named_sequence_holds_transforms(op: Op) -> Iterator[Problem]:
    """Each op of the body is a transform op."""
    if stranger := first_without(_ops(op.regions[0])[:-1], "TransformOpInterface"):
        message = "expected children ops to implement TransformOpInterface"
        yield op.error(message, plain=True, note=("this one does not", stranger))


@dialect.rule("transform.alternatives")
def alternatives_yield_the_results(op: Op) -> Iterator[Problem]:
    """Each alternative takes the scope's type, and yields values of the results' types."""
    for at, region in enumerate(op.regions):
        if not _yields(region, op.result_types):
            message = "expects terminator operands to have the same type as results of the operation"
            yield op.error(
                f"{message}, which alternative #{at} does not",
                fix=with_types(op, _yielded(region)) if len(set(map(_yielded, op.regions))) == 1 else None,
            )
    for at, region in enumerate(op.regions):
        if op.has("scope") and region.entry:
            yield from check_edge(op, None, at, op.operand_types, region.entry.argument_types)


@dialect.rule("transform.foreach")
def foreach_takes_targets_and_yields_results(op: Op) -> Iterator[Problem]:
    """The body's arguments have the targets' types, and what it yields has the results'."""
    body = body_of(op)
    if len(op.operand_types) != len(body.argument_types):
        yield op.error("expects the same number of targets as the body has block arguments")
    if any(map(differ, op.operand_types, body.argument_types)):
        yield op.error("expects co-indexed targets and the body's block arguments to have the same op/value/param type")
    yielded = body.last.operand_types if body.last else ()
    if len(yielded) != len(op.result_types):
        yield op.error("expects the same number of results as the yield terminator has operands")
    if any(map(differ, op.result_types, yielded)):
        yield op.error(
            "expects co-indexed results and yield operands to have the same op/value/param type",
            fix=with_types(op, yielded),
        )


@dialect.rule(*_CHILD_INTERFACES)
def children_describe_patterns(op: Op) -> Iterator[Problem]:
    """The body holds only ops that describe what this op applies: rewrite patterns, conversion patterns or type
    conversions.
    """
    noun, interface = _CHILD_INTERFACES[op.name]
    if len(op.regions) > 2:
        yield op.error("expected 1 or 2 regions")
    if stranger := first_without(_ops(op.regions[0]), interface):
        yield op.error(f"expected {noun} ops to implement {interface}", note=("this one does not", stranger))


@dialect.rule("transform.apply_conversion_patterns")
def default_converter_is_one_op(op: Op) -> Iterator[Problem]:
    """The region of the default type converter holds exactly one op, which builds a type converter."""
    for region in op.regions[1:]:
        if len(converters := _ops(region)) != 1:
            yield op.error("expected exactly one op in default type converter region")
        if stranger := first_without(converters, "TypeConverterBuilderOpInterface"):
            message = "expected default converter child op to implement TypeConverterBuilderOpInterface"
            yield op.error(message, note=("this one does not", stranger))


@dialect.rule("transform.func.cast_and_call")
def callee_is_given_once(op: Op) -> Iterator[Problem]:
    """The function to call is given either by a handle or by its name."""
    if not op.has("function") and not op.has("function_name"):
        yield op.error("expected a function handle or name to call")
    if op.has("function") and op.has("function_name"):
        yield op.error("function handle and name are mutually exclusive", "function_name")


@dialect.rule("transform.with_pdl_patterns")
def patterns_come_with_one_transform(op: Op) -> Iterator[Problem]:
    """Beside its `pdl.pattern`s the body holds exactly one top-level transform, such as a sequence, and this op is not
    nested in another of its kind.
    """
    others = [child for child in body_of(op).ops if not child.is_a("pdl.pattern")]
    if stranger := first_without(others, _TOP_LEVEL):
        message = "expects only pattern and top-level transform ops in its body"
        yield op.error(message, note=("this is neither", stranger))
    if len(others) > 1:
        yield op.error("expects only one non-pattern op in its body", note=("this is the second", others[1]))
    if outer := op.enclosing(op.name):
        yield op.error("cannot be nested", note=("it is in this op", outer))
    if not others:
        yield op.error("expects at least one non-pattern op")


@dialect.rule("transform.structured.replace")
def replacement_is_one_closed_op(op: Op) -> Iterator[Problem]:
    """The body holds one op, which has no operands and uses no value from outside."""
    children = body_of(op).ops
    if len(children) != 1:
        yield op.error("expected one operation in block")
    replacement = children[0]
    if replacement.operand_types:
        yield replacement.error("expected replacement without operands")
    if replacement.regions and not replacement.has_trait("IsIsolatedFromAbove"):
        yield replacement.error("expect op that is isolated from above")


@dialect.rule("transform.irdl.collect_matching")
def body_defines_one_op(op: Op) -> Iterator[Problem]:
    """The body is one `irdl.dialect`, which defines exactly one operation and no types or attributes."""
    children = body_of(op).ops
    if len(children) != 1:
        yield op.error("expects a single operation in the body")
    if not children[0].is_a("irdl.dialect"):
        yield op.error("expects the body operation to be irdl.dialect")
    defined = [child.name for child in _ops(children[0].regions[0])]
    if defined.count("irdl.operation") != 1:
        yield op.error("expects IRDL to contain exactly one operation")
    if "irdl.type" in defined or "irdl.attribute" in defined:
        yield op.error("IRDL types and attributes are not yet supported")


@dialect.rule("transform.tune.alternatives")
def selected_region_exists(op: Op) -> Iterator[Problem]:
    """Each region yields values of the results' types, and the selected region is one of them."""
    for region in op.regions:
        if region.entry:
            yield from check_yielded(op, region.entry, op.result_types, plain=False)
    selected = op.optional_integer("selected_region_attr")
    if selected is not None and not 0 <= selected < len(op.regions):
        message = f"'selected_region' attribute specifies region at index {selected} while op has only"
        yield op.error(f"{message} {len(op.regions)} regions", "selected_region_attr")


def _check_smt_type(op: Op, at: int, nouns: tuple[str, str], solver: Type, parameter: Type) -> Iterator[Problem]:
    """That a solver's type can stand for what a parameter holds."""
    if solver.is_foreign:
        return
    subject = f"the type of {nouns[0]} #{at}"
    if not is_dialect_type(solver, "smt.bool", "smt.int", "smt.bv"):
        yield op.error(f"{subject} is expected to be either a !smt.bool, a !smt.int, or a !smt.bv")
    if not (isinstance(solver, DialectType) and isinstance(parameter, DialectType) and parameter.params):
        return
    held = parameter["type"]
    shown = f"'{solver}'" if solver.name == "smt.bv" else solver
    fault = f"{subject} is {shown} though the corresponding {nouns[1]} type ('{parameter}') is not wrapping"
    if solver.name == "smt.bool" and held is not I1:
        yield op.error(f"{fault} i1")
    if solver.name == "smt.bv" and isinstance(held, IntegerType) and held.width != solver["width"]:
        yield op.error(f"{fault} an integer type of the same bitwidth")


@dialect.rule("transform.smt.constrain_params")
def solver_types_fit_the_parameters(op: Op) -> Iterator[Problem]:
    """The body holds only `smt` ops, with an argument for each operand and a yielded value for each result.

    Each is a `!smt.bool`, `!smt.int` or `!smt.bv` that suits its parameter's type.
    """
    body = body_of(op)
    if len(body.argument_types) != len(op.operand_types):
        yield op.error("must have the same number of block arguments as operands")
    for at, pair in enumerate(zip(body.argument_types, op.operand_types, strict=True)):
        yield from _check_smt_type(op, at, ("block arg", "operand"), *pair)
    if stranger := next((child for child in body.ops if not child.name.startswith("smt.")), None):
        yield op.error("ops contained in region should belong to SMT-dialect", note=("this one does not", stranger))
    if last := body.last:
        if len(last.operand_types) != len(op.result_types):
            yield last.error("expected terminator to have as many operands as the parent op has results")
        for at, pair in enumerate(zip(last.operand_types, op.result_types, strict=True)):
            yield from _check_smt_type(last, at, ("terminator operand", "result"), *pair)
