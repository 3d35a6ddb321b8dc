"""The rules of `shape`. `!shape.size` and `!shape.shape` can hold an error, which `index` and tensors cannot."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.shape import dialect
from mlirls.dialects.shared.branches import regions_yield_the_results
from mlirls.dialects.shared.functions import declaration_is_not_public, differ, first_difference
from mlirls.dialects.shared.shapes import not_inferred, types_have_compatible_shapes
from mlirls.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, ElementsAttr, SymbolRefAttr
from mlirls.ir.problems import Code, Fix, Part, Problem
from mlirls.ir.types import INDEX, DialectType, ShapedType, TensorType, Type, is_dialect_type
from mlirls.verify.view import Op

_SIZE = DialectType("shape.size", (), "!shape.size")
_SHAPE = DialectType("shape.shape", (), "!shape.shape")
_LIBRARY = "shape.function_library"


def _can_hold_an_error(type: Type) -> bool:
    return is_dialect_type(type, "shape.size", "shape.shape", "shape.value_shape")


def _check_propagates(op: Op, result: DialectType) -> Iterator[Problem]:
    if any(map(_can_hold_an_error, op.operand_types)) and op.result_type is not result:
        yield op.error(
            "if at least one of the operands can hold error values then the result must be of type "
            f"`{result.name.removeprefix('shape.')}` to propagate them",
            Part("result_type"),
            fix=Fix.replace(Part("result_type"), str(result)),
        )


@dialect.rule("shape.add", "shape.mul", "shape.div", "shape.get_extent", "shape.num_elements", "shape.rank")
def errors_propagate_to_a_size(op: Op) -> Iterator[Problem]:
    """If an operand's type can hold an error, the result is a `!shape.size`, which can pass it on."""
    yield from _check_propagates(op, _SIZE)


@dialect.rule("shape.broadcast", "shape.shape_of")
def errors_propagate_to_a_shape(op: Op) -> Iterator[Problem]:
    """If an operand's type can hold an error, the result is a `!shape.shape`, which can pass it on."""
    yield from _check_propagates(op, _SHAPE)


def _check_extents(op: Op, count: int | None) -> Iterator[Problem]:
    inferred = TensorType((count,), INDEX)
    if op.result_type is not _SHAPE and not types_have_compatible_shapes(inferred, op.result_type):
        yield not_inferred(op, inferred)


@dialect.rule("shape.shape_of")
def result_has_an_extent_for_each_dimension(op: Op) -> Iterator[Problem]:
    """A tensor of extents is as long as the rank of the value whose shape it is."""
    if isinstance(shaped := op.type("arg"), ShapedType):
        yield from _check_extents(op, shaped.rank)


@dialect.rule("shape.const_shape")
def result_has_each_extent(op: Op) -> Iterator[Problem]:
    """The result is a `!shape.shape`, or a tensor of exactly as many indices as the constant has extents."""
    inferred = TensorType((op.require("shape", ElementsAttr).type.element_count,), INDEX)
    if op.result_type not in (_SHAPE, inferred):
        yield not_inferred(op, inferred)


@dialect.rule("shape.max", "shape.min")
def extreme_has_the_operands_type(op: Op) -> Iterator[Problem]:
    """The result has the type of both operands, or is a `!shape.size` if theirs differ."""
    left, right = op.operand_types
    if op.result_type is not (inferred := left if left is right else _SIZE):
        yield not_inferred(op, inferred)


@dialect.rule("shape.meet")
def meeting_operands_are_alike(op: Op) -> Iterator[Problem]:
    """The operands and the result are all sizes, or all shapes that can have the same rank."""
    left, right = op.operand_types
    if (left in (_SIZE, INDEX)) != (right in (_SIZE, INDEX)):
        yield op.error("requires all sizes or shapes", "arg1", plain=True)
    if isinstance(left, ShapedType) and isinstance(right, ShapedType):
        if not types_have_compatible_shapes(left, right):
            yield op.error("unequal shape cardinality", "arg1", plain=True)
        inferred: Type = right if right.shape == (None,) else left
    else:
        inferred = right if _can_hold_an_error(right) else left
    result = op.result_type
    if inferred in (_SIZE, INDEX) or result in (_SIZE, INDEX):
        fits = inferred in (_SIZE, INDEX) and result in (_SIZE, INDEX)
    else:
        fits = _SHAPE in (inferred, result) or types_have_compatible_shapes(inferred, result)
    if not fits:
        yield not_inferred(op, inferred)


@dialect.rule("shape.assuming_all")
def some_witness_is_given(op: Op) -> Iterator[Problem]:
    """At least one witness is given."""
    if not op.operand_types:
        yield op.error("no operands specified")


@dialect.rule("shape.cstr_broadcastable")
def two_shapes_are_given(op: Op) -> Iterator[Problem]:
    """At least two shapes are given."""
    if len(op.operand_types) < 2:
        yield op.error("required at least 2 input shapes")


dialect.rule("shape.assuming")(regions_yield_the_results)
dialect.rule("shape.func")(declaration_is_not_public)


@dialect.rule("shape.reduce")
def body_takes_an_extent_and_the_accumulators(op: Op) -> Iterator[Problem]:
    """The body takes an `index`, an extent, and then values of the initial values' types.

    The extent is a `!shape.size` for a `!shape.shape`, and otherwise an `index`.
    """
    body, initial = op.regions[0].entry, op.types("initVals")
    arguments = body.argument_types if body else ()
    if len(arguments) != len(initial) + 2:
        yield op.error(f"ReduceOp body is expected to have {len(initial) + 2} arguments")
    if differ(arguments[0], INDEX):
        yield op.error("argument 0 of ReduceOp body is expected to be of IndexType")
    extent, name, source = (
        (_SIZE, "Size", "a ShapeType") if op.type("shape") is _SHAPE else (INDEX, "Index", "an extent tensor")
    )
    if differ(arguments[1], extent):
        yield op.error(
            f"argument 1 of ReduceOp body is expected to be of {name}Type if the ReduceOp operates on {source}"
        )
    if (at := first_difference(arguments[2:], initial)) is not None:
        message = f"type mismatch between argument {at + 2} of ReduceOp body and initial value {at}"
        yield op.error(message, Part("operand", at + 1))


@dialect.rule("shape.yield")
def yield_gives_the_results(op: Op) -> Iterator[Problem]:
    """The yielded values have the types of the enclosing op's results."""
    results = op.parent.result_types
    if len(results) != len(op.operand_types):
        yield op.error("number of operands does not match number of results of its parent")
    if (at := first_difference(op.operand_types, results)) is not None:
        yield op.error("types mismatch between yield op and its parent", Part("operand", at))


@dialect.discardable_rule("shape.lib")
def libraries_exist(op: Op, value: Attribute) -> Iterator[Problem]:
    """`shape.lib` stands on an op with a symbol table and names one or more `shape.function_library`s, no two of which
    map the same op.
    """

    def error(message: str, code: Code = Code.VERIFIER) -> Problem:
        return op.error(message, "shape.lib", plain=True, code=code)

    if not op.has_trait("SymbolTable"):
        yield error("shape.lib attribute may only be on op implementing SymbolTable")
    elif isinstance(value, SymbolRefAttr):
        if (library := op.lookup(value)) is None:
            yield error(f"shape function library {value} not found", Code.UNDEFINED_SYMBOL)
        elif not library.is_a(_LIBRARY):
            yield error(f"{value} required to be shape function library")
    elif not isinstance(value, ArrayAttr):
        yield error("only SymbolRefAttr or array of SymbolRefAttrs allowed as shape.lib attribute")
    else:
        mapped = set()
        for item in value.items:
            if not isinstance(item, SymbolRefAttr):
                yield error("only SymbolRefAttr allowed in shape.lib attribute array")
            elif (library := op.lookup(item)) is None or not library.is_a(_LIBRARY):
                yield error(f"{item} does not refer to FunctionLibraryOp")
            else:
                for name, _ in library.require("mapping", DictionaryAttr).entries:
                    if name in mapped:
                        yield error(f'only one op to shape mapping allowed, found multiple for `"{name}"`')
                    mapped.add(name)
