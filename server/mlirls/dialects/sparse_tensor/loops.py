"""Iteration spaces, and the loops over them and over a tensor's elements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlirls.dialects.shared.branches import check_loop_values
from mlirls.dialects.shared.control import read_counter
from mlirls.dialects.shared.functions import differ, first_difference
from mlirls.dialects.shared.shapes import as_kind, check_inferred_results, shape_of
from mlirls.dialects.sparse_tensor import dialect
from mlirls.dialects.sparse_tensor.encodings import encoding_of, levels_of, optional_encoding
from mlirls.dialects.sparse_tensor.type_syntax import over_levels
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import ArrayAttr, IntegerAttr
from mlirls.ir.problems import Code, Problem, Undecided
from mlirls.ir.tree import Argument
from mlirls.ir.types import INDEX, UNKNOWN, DialectType, Type, element_or_self, is_dialect_type
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op, Region


def _iterator_over(space: Type) -> Type:
    if not isinstance(space, DialectType) or space.is_foreign:
        return UNKNOWN
    return over_levels("iterator", space["encoding"], space["loLvl"], space["hiLvl"])


def _read_slot(p: OpParser) -> Argument | None:
    """`%name`, or `_` for one that is not used."""
    if p.accept("_"):
        return None
    if not p.at("%"):
        p.fail('expecting SSA value or "_" for level coordinates')
    return read_counter(p)


def _used_bits(slots: Sequence[Argument | None]) -> IntegerAttr:
    return IntegerAttr(sum(1 << at for at, slot in enumerate(slots[:63]) if slot))


class _Header(NamedTuple):
    arguments: list[Argument]
    """The carried values, then the coordinates."""
    iterators: list[Type]


def _read_header(p: OpParser, spaces: list[Use], types_in_parentheses: bool) -> _Header:
    """`at(%coordinate, _) iter_args(%value = %initial) : space types -> result types`."""
    start = p.position
    coordinates = p.enclosed("(", lambda: _read_slot(p)) if p.accept("at") else []
    p.set("crdUsedLvls", _used_bits(coordinates), start)
    carries = p.accept("iter_args")
    carried, initial = p.assignments() if carries else ([], [])
    p.expect(":")
    start, types = p.position, p.enclosed("(", p.read_type) if types_in_parentheses else p.types()
    if len(types) != len(spaces):
        p.fail("mismatch in number of iteration space operands and iteration space types", start)
    if not all(type.is_foreign or is_dialect_type(type, "sparse_tensor.iter_space") for type in types):
        p.fail("expected sparse_tensor.iter_space type for iteration space operands", start, Code.INVALID_TYPE)
    start, results = p.position, p.arrow_types() if carries else []
    if len(results) != len(carried):
        p.fail("mismatch in number of iteration arguments and return values", start)
    for argument, type in zip(carried, results, strict=True):
        argument.type = type
    p.add_operands([*spaces, *initial], [*types, *results])
    p.add_results(*results)
    return _Header([*carried, *filter(None, coordinates)], [_iterator_over(type) for type in types])


@dialect.syntax("sparse_tensor.iterate")
def read_iterate(p: OpParser) -> None:
    start = p.position
    iterators = p.separated(lambda: read_counter(p))
    p.expect("in")
    spaces = p.operands()
    if len(iterators) != len(spaces):
        p.fail("mismatch in number of sparse iterators and sparse spaces", start)
    if len(spaces) != 1:
        p.fail("expected only one iterator/iteration space", start)
    header = _read_header(p, spaces, types_in_parentheses=False)
    iterators[0].type = header.iterators[0]
    p.ensure_terminator(p.add_region(p.region([*header.arguments, *iterators])))
    p.attr_dict()


@dialect.syntax("sparse_tensor.coiterate")
def read_coiterate(p: OpParser) -> None:
    """Each `case %iterator, _ {...}` names the spaces that have an element there."""
    spaces = p.operands("(")
    header = _read_header(p, spaces, types_in_parentheses=True)
    p.set_segments((len(spaces), len(p.result_types)))
    cases = []
    while p.accept("case"):
        start, slots = p.position, p.separated(lambda: _read_slot(p))
        if len(slots) > len(spaces):
            p.fail("parsed more value than expected.", start)
        cases.append(_used_bits(slots))
        shared = [Argument(argument.name, argument.type) for argument in header.arguments]
        own = [Argument(slot.name, type) for slot, type in zip(slots, header.iterators, strict=False) if slot]
        p.ensure_terminator(p.add_region(p.region([*shared, *own])))
    p.set("cases", ArrayAttr(tuple(cases)))
    p.attr_dict()


@dialect.rule("sparse_tensor.extract_iteration_space")
def space_continues_its_parent(op: Op) -> Iterator[Problem]:
    """The levels are a range that is not empty, and the result is the tensor's space over them.

    Unless they start at 0, a parent iterator with the same encoding ends where they start.
    """
    low, high, space = op.integer("loLvl"), op.integer("hiLvl"), as_kind(op.result_type, DialectType)
    if low % 2**64 >= high % 2**64:
        yield op.error("expected smaller level low than level high", "loLvl")
    if op.has("parentIter") == (low == 0):
        yield op.error("parent iterator should be specified iff level lower bound equals 0", "loLvl")
    if op.has("parentIter"):
        parent = as_kind(op.type("parentIter"), DialectType)
        if parent["encoding"] is not space["encoding"]:
            yield op.error("mismatch in parent iterator encoding and iteration space encoding.", "parentIter")
        if parent["hiLvl"] != space["loLvl"]:
            message = "parent iterator should be used to extract an iteration space from a consecutive level."
            yield op.error(message, "parentIter")
    inferred = over_levels("iter_space", encoding_of(op.type("tensor")), low % 2**64, high % 2**64)
    yield from check_inferred_results(op, [inferred])


@dialect.rule("sparse_tensor.extract_value")
def iterator_is_at_the_last_level(op: Op) -> Iterator[Problem]:
    """The iterator has the tensor's encoding, and reaches its last level."""
    tensor, iterator = op.type("tensor"), as_kind(op.type("iterator"), DialectType)
    if encoding_of(tensor) is not iterator["encoding"]:
        yield op.error("mismatch in tensor encoding and iterator encoding.", "iterator")
    if len(levels_of(tensor)) != iterator["hiLvl"]:
        yield op.error("must use last-level iterator to extract values.", "iterator")


def _ends(region: Region) -> tuple[tuple[Type, ...], tuple[Type, ...]]:
    """The types that a body takes, and those that it yields."""
    if not (entry := region.entry) or not (last := entry.last) or not last.is_a("sparse_tensor.yield"):
        raise Undecided
    return entry.argument_types, last.operand_types


@dialect.rule("sparse_tensor.iterate", "sparse_tensor.coiterate")
def loop_fits_its_space(op: Op) -> Iterator[Problem]:
    """The loop has a result for each carried value, and asks for no more coordinates than its space has levels."""
    if len(op.positions("initArgs")) != len(op.result_types):
        yield op.error("mismatch in number of loop-carried values and defined values")
    space = as_kind(next(iter(op.operand_types), None), DialectType)
    if (op.integer("crdUsedLvls") % 2**64).bit_length() > space.get("hiLvl", 0) - space.get("loLvl", 0):
        yield op.error("required out-of-bound coordinates", "crdUsedLvls")


@dialect.rule("sparse_tensor.iterate")
def iteration_carries_its_values(op: Op) -> Iterator[Problem]:
    """The body takes the carried values, the coordinates and then the space's iterator, and yields values of the
    results' types.
    """
    arguments, yielded = _ends(op.regions[0])
    count = len(arguments) - op.integer("crdUsedLvls").bit_count() - 1
    carried = arguments[:count] if count >= 0 else arguments
    yield from check_loop_values(op, op.types("initArgs"), carried, yielded or None, op.result_types)
    if not arguments or differ(arguments[-1], _iterator_over(op.type("iterSpace"))):
        yield op.error("mismatch in iterator and iteration space type", "iterSpace", code=Code.TYPE_MISMATCH)
    if count < 0:
        yield op.error("mismatch in number of basic block args and defined values")
    if len(yielded) != count:
        yield op.error("number mismatch between iter args and results.")


@dialect.rule("sparse_tensor.coiterate")
def each_case_is_distinct_and_carries_the_values(op: Op) -> Iterator[Problem]:
    """No two cases name the same spaces, and each takes and yields values of the results' types."""
    results = op.result_types
    for number, region in enumerate(op.regions):
        arguments, yielded = _ends(region)
        if len(arguments) < len(results) or len(yielded) != len(results):
            yield op.error(f"number mismatch between iter args and results on {number}th region")
        roles = {"iter operand": op.types("initArgs"), "iter region arg": arguments, "yield value": yielded}
        for role, types in roles.items():
            if (at := first_difference(types, results)) is not None:
                message = f"types mismatch between {at}th {role} and defined value on {number}th region"
                yield op.error(message, code=Code.TYPE_MISMATCH)
    if len(set(op.integers("cases"))) != len(op.regions):
        yield op.error("contains duplicated cases.", "cases")


@dialect.rule("sparse_tensor.foreach")
def foreach_body_fits_the_tensor(op: Op) -> Iterator[Problem]:
    """The body takes an `index` for each dimension, an element and the carried values, and yields values of the
    results' types.

    An `order` has a dimension for each level.
    """
    tensor, initial, (arguments, yielded) = op.type("tensor"), op.types("initArgs"), _ends(op.regions[0])
    rank, order = len(shape_of(tensor)), op.get("order", AffineMap)
    if order and order.dims != (len(levels_of(tensor)) if optional_encoding(tensor) else rank):
        yield op.error("Level traverse order does not match tensor's level rank", "order", plain=True)
    if len(arguments) != rank + 1 + len(initial):
        yield op.error("Unmatched number of arguments in the block", plain=True)
    if len(initial) != len(op.result_types):
        yield op.error("Mismatch in number of init arguments and results", plain=True)
    for role, types in (("init arguments", initial), ("yield values", yielded)):
        if len(types) != len(initial) or first_difference(types, op.result_types) is not None:
            yield op.error(f"Mismatch in types of {role} and results", code=Code.TYPE_MISMATCH, plain=True)
    if (at := first_difference(arguments, [INDEX] * rank)) is not None:
        yield op.error(f"Expecting Index type for argument at index {at}", code=Code.TYPE_MISMATCH, plain=True)
    if differ(arguments[rank], element := element_or_self(tensor)):
        message = "Unmatched element type between input tensor and block argument"
        yield op.error(f"{message}, expected:{element}, got: {arguments[rank]}", code=Code.TYPE_MISMATCH, plain=True)
