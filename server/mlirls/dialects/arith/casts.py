"""Which types each cast converts between. ODS has checked their kinds and shapes."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.arith import dialect
from mlirls.dialects.shared.casts import cast_rule, crosses_index, incompatible_cast
from mlirls.dialects.shared.shapes import bit_width, types_have_compatible_shapes
from mlirls.ir.problems import Problem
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


_WIDER, _NARROWER = "the result must be wider than the operand", "the result must be narrower than the operand"

dialect.rule("arith.extsi", "arith.extui", "arith.extf")(cast_rule(_widens, _WIDER))
dialect.rule("arith.trunci", "arith.truncf")(cast_rule(_narrows, _NARROWER))
dialect.rule("arith.bitcast")(cast_rule(_keeps_width, "their widths differ"))
dialect.rule("arith.convertf", since=TRUNK)(cast_rule(_changes_only_the_format, "they must be two floats of one width"))
dialect.rule("arith.index_cast", "arith.index_castui")(cast_rule(crosses_index, "exactly one must be of 'index'"))
dialect.trait_rule("CastOpInterface")(cast_rule(_keeps_encoding, "their encodings differ"))


@dialect.rule("arith.scaling_extf", "arith.scaling_truncf")
def scaled_cast_changes_the_width(op: Op) -> Iterator[Problem]:
    is_compatible, reason = (_widens, _WIDER) if op.name == "arith.scaling_extf" else (_narrows, _NARROWER)
    source, target = op.type("in"), op.result_type
    if not types_have_compatible_shapes(source, target):
        yield incompatible_cast(op, "their shapes differ")
    if not is_compatible(source, target):
        yield incompatible_cast(op, reason)
