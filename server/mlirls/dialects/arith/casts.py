"""Which types each cast converts between. ODS has checked their kinds and shapes."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.arith import dialect
from mlirls.dialects.shared.casts import check_cast, crosses_index, incompatible_cast, keeping_the_width
from mlirls.dialects.shared.fixes import (
    op_as,
    results_as,
)
from mlirls.dialects.shared.shapes import as_kind, bit_width, types_have_compatible_shapes
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.types import TensorType, Type, element_or_self
from mlirls.ir.versions import TRUNK
from mlirls.verify.view import Op


def _width(type: Type) -> int:
    return bit_width(element_or_self(type)) or 0


def _widens(source: Type, target: Type) -> bool:
    return _width(source) < _width(target)


def _narrows(source: Type, target: Type) -> bool:
    return _width(source) > _width(target)


def _keeps_width(source: Type, target: Type) -> bool:
    return _width(source) == _width(target)


def _changes_only_the_format(source: Type, target: Type) -> bool:
    return _keeps_width(source, target) and element_or_self(source) is not element_or_self(target)


def _keeps_encoding(source: Type, target: Type) -> bool:
    encodings = {type.encoding for type in (source, target) if isinstance(type, TensorType) and type.shape is not None}
    return len(encodings) <= 1


def _the_other_way(op: Op) -> Fix | None:
    """A truncation for an extension that narrows, and the reverse, unless a sign would have to be chosen."""
    name = _OPPOSITES.get(op.name)
    return op_as(op, name) if name and not _keeps_width(op.operand_types[0], op.result_type) else None


def _between_integers(op: Op) -> Fix | None:
    source, target = op.operand_types[0], op.result_type
    extension = "arith.extui" if op.name == "arith.index_castui" else "arith.extsi"
    return None if _keeps_width(source, target) else op_as(op, extension if _widens(source, target) else "arith.trunci")


def _with_the_encoding(op: Op) -> Fix | None:
    source, target = (as_kind(type, TensorType) for type in (op.operand_types[0], op.result_type))
    return results_as(op, TensorType(target.shape, target.element, source.encoding))


_OPPOSITES = {
    "arith.extsi": "arith.trunci",
    "arith.extui": "arith.trunci",
    "arith.extf": "arith.truncf",
    "arith.truncf": "arith.extf",
    "arith.scaling_extf": "arith.scaling_truncf",
    "arith.scaling_truncf": "arith.scaling_extf",
}
_WIDER, _NARROWER = "the result must be wider than the operand", "the result must be narrower than the operand"


@dialect.rule("arith.extsi", "arith.extui", "arith.extf")
def extension_widens(op: Op) -> Iterator[Problem]:
    """An extension's result has wider elements than its operand."""
    return check_cast(op, _widens, _WIDER, _the_other_way)


@dialect.rule("arith.trunci", "arith.truncf")
def truncation_narrows(op: Op) -> Iterator[Problem]:
    """A truncation's result has narrower elements than its operand."""
    return check_cast(op, _narrows, _NARROWER, _the_other_way)


@dialect.rule("arith.bitcast")
def bitcast_keeps_the_width(op: Op) -> Iterator[Problem]:
    """A bitcast's operand and result have elements of the same width."""
    return check_cast(op, _keeps_width, "their widths differ", keeping_the_width)


@dialect.rule("arith.convertf", since=TRUNK)
def conversion_changes_only_the_format(op: Op) -> Iterator[Problem]:
    """The operand and the result are different floats of the same width."""
    return check_cast(op, _changes_only_the_format, "they must be two floats of one width")


@dialect.rule("arith.index_cast", "arith.index_castui")
def index_cast_has_one_index_side(op: Op) -> Iterator[Problem]:
    """An index cast goes from `index` to an integer, or from an integer to `index`."""
    return check_cast(op, crosses_index, "exactly one must be of 'index'", _between_integers)


@dialect.trait_rule("CastOpInterface")
def cast_keeps_the_encoding(op: Op) -> Iterator[Problem]:
    """A cast between ranked tensors keeps their encoding."""
    return check_cast(op, _keeps_encoding, "their encodings differ", _with_the_encoding)


@dialect.rule("arith.scaling_extf", "arith.scaling_truncf")
def scaled_cast_changes_the_width(op: Op) -> Iterator[Problem]:
    """A scaled cast keeps the shape. Its result's elements are wider for `scaling_extf`, and narrower for
    `scaling_truncf`.
    """
    is_compatible, reason = (_widens, _WIDER) if op.name == "arith.scaling_extf" else (_narrows, _NARROWER)
    source, target = op.type("in"), op.result_type
    if not types_have_compatible_shapes(source, target):
        yield incompatible_cast(op, "their shapes differ")
    if not is_compatible(source, target):
        yield incompatible_cast(op, reason, _the_other_way(op))
