"""How many operands, results, regions and successors an op has, and which of its values form each group."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal

from mlirls.ir.attributes import Attribute, DenseArrayAttr
from mlirls.ir.definitions import OpDef, ValueDef
from mlirls.ir.problems import NAME, Code, Edit, Fix, Part, Problem, Severity, Undecided
from mlirls.ir.tree import Signature
from mlirls.ir.types import I32
from mlirls.verify.declared.failure import Failure, failure
from mlirls.verify.declared.properties import SEGMENT_TRAITS, intended_property, misspelt_property, segment_names

Side = Literal["operand", "result"]
Counted = Literal["operand", "result", "region", "successor"]
_SMALL_COUNTS = {
    ("operand", 0): "requires zero operands",
    ("operand", 1): "requires a single operand",
    ("result", 0): "requires zero results",
    ("result", 1): "requires one result",
    ("region", 0): "requires zero regions",
    ("region", 1): "requires one region",
    ("successor", 1): "requires 1 successor",
}


def check_counts(signature: Signature, definition: OpDef) -> None:
    operands, results = ([group.arity != "one" for group in side] for side in (definition.operands, definition.results))
    _check_count(signature, "region", signature.region_count, [region.variadic for region in definition.regions])
    _check_count(signature, "result", len(signature.result_types), results)
    _check_count(signature, "successor", signature.successor_count, [to.variadic for to in definition.successors])
    _check_count(signature, "operand", len(signature.operand_types), operands)


def _check_count(signature: Signature, what: Counted, found: int, variable: list[bool]) -> None:
    least, is_open = variable.count(False), any(variable)
    if found == least or (is_open and found > least):
        return
    if what == "successor":
        words = f"requires {'at least ' if is_open else ''}{least} successors"
    else:
        words = f"expected {least} {'or more ' if is_open else ''}{what}s"
    words = words if is_open else _SMALL_COUNTS.get((what, least), words)
    message = f"{words}{'' if what == 'successor' else ','} but found {found}"
    raise failure(signature, Code.STRUCTURE, message, Part(what, least) if found > least else NAME)


def split(signature: Signature, definition: OpDef, side: Side) -> tuple[range, ...]:
    """The positions of each group of operands or results."""
    groups = definition.operands if side == "operand" else definition.results
    count = len(signature.operand_types if side == "operand" else signature.result_types)
    if SEGMENT_TRAITS[side] in definition.traits:
        return _ranges(_stated_sizes(signature, definition, side, groups, count))
    return _shared_out(groups, count)


@lru_cache(maxsize=4096)
def _shared_out(groups: tuple[ValueDef, ...], count: int) -> tuple[range, ...]:
    variable = sum(group.arity != "one" for group in groups)
    share = (count - len(groups) + variable) // (variable or 1)
    return _ranges([1 if group.arity == "one" else share for group in groups])


def _ranges(sizes: Sequence[int]) -> tuple[range, ...]:
    return tuple(range(start, end) for start, end in pairwise(accumulate(sizes, initial=0)))


def _stated_sizes(
    signature: Signature, definition: OpDef, side: Side, groups: Sequence[ValueDef], count: int
) -> Sequence[int]:
    name, legacy = segment_names(side)
    key = legacy if legacy in signature.attributes and name not in signature.attributes else name
    stated = signature.attributes.get(key)
    sizes = _integers(stated)
    is_dropped = key not in signature.property_names and (sizes is None or len(sizes) != len(groups))
    if is_dropped and count == 0:
        return [0] * len(groups)  # What MLIR starts from, and keeps if a discardable attribute does not fit.
    mended = _only_sizes(groups, count, sizes)
    if stated is None and not signature.is_generic and definition.has_custom_syntax:
        if mended is None:
            raise Undecided
        return mended
    if stated is None and (written := intended_property(signature, name)):
        raise Failure(misspelt_property(signature, written, name))
    if not (words := _fault(name, side, stated, groups, count)):
        return sizes or ()
    fixes = [] if mended is None else [_set_sizes(key, mended, is_written=stated is not None)]
    raise failure(signature, Code.SEGMENT_SIZES, words, Part("attribute", key), *fixes)


def _integers(attribute: Attribute | None) -> list[int] | None:
    if attribute and attribute.is_foreign:
        raise Undecided
    is_array = isinstance(attribute, DenseArrayAttr) and attribute.element is I32
    return [int(size) for size in attribute.values] if isinstance(attribute, DenseArrayAttr) and is_array else None


def _total_fault(name: str, what: str, sizes: Sequence[int], count: int) -> str | None:
    if any(size < 0 for size in sizes):
        return f"'{name}' attribute cannot have negative elements"
    if sum(sizes) != count:
        return (
            f"{what} count ({count}) does not match with the total size ({sum(sizes)}) specified in attribute '{name}'"
        )
    return None


def _fault(name: str, side: Side, stated: Attribute | None, groups: Sequence[ValueDef], count: int) -> str | None:
    if stated is None:
        return f"{_total_fault(name, side, (), count)}, which is missing"
    if (sizes := _integers(stated)) is None:
        return f"requires dense i32 array attribute '{name}' (expected DenseI32ArrayAttr for key `value`)"
    if len(sizes) != len(groups):
        return (
            f"'{name}' attribute for specifying {side} segments must have {len(groups)} elements, but got {len(sizes)}"
            f" (size mismatch in attribute conversion: {len(sizes)} vs {len(groups)})"
        )
    if words := _total_fault(name, side, sizes, count):
        return words
    for group, size, start in zip(groups, sizes, accumulate(sizes, initial=0), strict=False):
        if group.arity == "optional" and size > 1:
            return f"{too_many(side, start, size)} in '{name}'"
    for group, size, start in zip(groups, sizes, accumulate(sizes, initial=0), strict=False):
        if group.arity == "one" and not size and start == count:
            return f"'{name}' gives no {side} to '{group.name}', which needs one"
    return None


def as_read(groups: Sequence[ValueDef], at: Sequence[range]) -> tuple[range, ...]:
    """Whatever size is stated for a group of one, MLIR reads the value where it starts."""
    return tuple(
        range(held.start, held.start + 1) if group.arity == "one" else held
        for group, held in zip(groups, at, strict=True)
    )


def odd_sizes(signature: Signature, side: Side, groups: Sequence[ValueDef], at: Sequence[range]) -> Iterator[Problem]:
    for group, held in zip(groups, at, strict=True):
        if group.arity == "one" and len(held) != 1:
            words = f"'{segment_names(side)[0]}' gives {len(held)} {side}s to '{group.name}', which takes one"
            yield Problem(
                Code.SEGMENT_SIZES,
                f"'{signature.name}' op {words}",
                Part("attribute", segment_names(side)[0]),
                Severity.WARNING,
            )


def too_many(side: Side, start: int, size: int) -> str:
    return f"{side} group starting at #{start} requires 0 or 1 element, but found {size}"


def _only_sizes(groups: Sequence[ValueDef], count: int, stated: list[int] | None) -> list[int] | None:
    """The sizes that were meant, if that is evident."""
    sizes = [int(group.arity == "one") for group in groups]
    spare = count - sum(sizes)
    takers = [at for at, group in enumerate(groups) if group.arity != "one"]
    if spare and stated and len(takers) > 1:
        padded = stated + [0] * (len(groups) - len(stated))
        if len(stated) != len(groups) and not any(padded[len(groups) :]):
            meant = padded[: len(groups)]
            fits = not _fault("", "operand", DenseArrayAttr(I32, tuple(meant)), groups, count)
            return meant if fits else None
        takers = [at for at in takers if len(stated) == len(groups) and stated[at]]
    if spare and (len(takers) != 1 or (spare > 1 and groups[takers[0]].arity == "optional")):
        return None
    return [spare if spare and at == takers[0] else size for at, size in enumerate(sizes)]


def _set_sizes(name: str, sizes: Sequence[int], is_written: bool) -> Fix:
    text = str(DenseArrayAttr(I32, tuple(sizes)))
    edit = Edit(Part("attribute", name), text) if is_written else Edit(Part("properties"), f"{name} = {text}")
    return Fix(f"Set '{name}' to {text}", (edit,))


def check_nested(signature: Signature, group: ValueDef, count: int) -> None:
    """The sizes within a variadic of variadics."""
    name = group.segments or ""
    sizes = _integers(signature.attributes.get(name))
    if sizes is not None and (words := _total_fault(name, group.name, sizes, count)):
        fixes = [_set_sizes(name, [count], is_written=True)] if len(sizes) == 1 else []
        raise failure(signature, Code.SEGMENT_SIZES, words, Part("attribute", name), *fixes)
