"""Builds and checks what grammar/types.lark reads."""

from __future__ import annotations

import re
from typing import Any, NoReturn

from mlirls.catalog.predicates.kinds import HAND_WRITTEN_DIALECTS
from mlirls.ir import types
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import (
    Attribute,
    DialectAttr,
    DictionaryAttr,
    ForeignAttr,
    IntegerAttr,
    StridedLayoutAttr,
    StringAttr,
)
from mlirls.ir.problems import Code, Severity
from mlirls.ir.types import (
    ComplexType,
    DialectType,
    FloatType,
    ForeignType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    MicroscaledIntType,
    Shape,
    TensorType,
    TupleType,
    Type,
    VectorType,
)
from mlirls.ir.versions import OLDEST, TRUNK, name_of
from mlirls.support.spelling import nearest
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import ParseError
from mlirls.syntax.grammars import Grammar, Piece, wrong_token
from mlirls.syntax.numbers import INT64_MAX, decimal
from mlirls.syntax.values.builder import ValueBuilder

WIDEST_INTEGER = 2**24 - 1
MOST_DIMENSIONS = 200
KEYWORDS = frozenset(
    ("index", "none", "token", "mxi8", "complex", "tuple", "vector", "tensor", "memref", *types.FLOAT_WIDTHS)
)
FIRST_VERSIONS = {
    **dict.fromkeys(("f4E2M1FN", "f6E2M3FN", "f6E3M2FN", "f8E3M4", "f8E8M0FNU"), 20),
    **dict.fromkeys(("f8E5M3FNU", "token", "mxi8"), TRUNK),
}
_SCALARS = (IntegerType, IndexType, FloatType, ForeignType)
_size = re.compile(r"\?|[0-9]++(?!\.)").match
_plain_shape = re.compile(r"(?:(?:\?|[0-9]{1,18})x){1,16}+(?=[a-z!])").match
"""One that is all there, and in which nothing can be wrong."""


def read_dimensions(cursor: Cursor, allow_dynamic: bool = True, trailing_x: bool = True) -> Shape:
    """`4x?x`. An `x` is no token of its own, so no grammar's terminals can split this."""
    if allow_dynamic and trailing_x and (plain := cursor.match(_plain_shape)):
        return tuple([None if size == "?" else int(size) for size in plain[0].split("x")[:-1]])
    sizes: list[int | None] = []
    while found := cursor.match(_size):
        size = None if found[0] == "?" else decimal(found[0])
        if size is None and not allow_dynamic:
            cursor.fail("expected static shape", found.start())
        if size is not None and size > INT64_MAX:
            cursor.fail("invalid dimension", found.start())
        sizes.append(size)
        _limit_rank(len(sizes), found.start())
        if not cursor.at("x"):
            return wrong_token(cursor, "expected 'x' in dimension list") if trailing_x else tuple(sizes)
        cursor.advance(cursor.position + 1)
    if sizes and not trailing_x:
        wrong_token(cursor, "invalid dimension")
    return tuple(sizes)


def _limit_rank(rank: int, start: int) -> None:
    if rank > MOST_DIMENSIONS:
        message = f"a shape of more than {MOST_DIMENSIONS} dimensions is not checked"
        raise ParseError(message, start, start + 1, Code.LIMIT, severity=Severity.WARNING)


class TypeBuilder(ValueBuilder):
    messages = {
        "_X": "expected 'x' in dimension list",
        "SIZE": "invalid dimension",
        ("vector", "']'"): "missing ']' closing scalable dimension",
        ("(", "'->'"): "expected '->' in function type",
        ("(", "')'"): "expected ')'",
        ("memref", "'>'"): "expected ',' or '>' in memref type",
        **{
            (kind, "'<'"): f"expected '<' in {kind} type" for kind in ("complex", "tuple", "vector", "tensor", "memref")
        },
        **{(kind, "'>'"): f"expected '>' in {kind} type" for kind in ("complex", "tuple", "vector", "tensor")},
    }

    def reject(self, cursor: Cursor, expected: list[str]) -> NoReturn:
        if cursor.position != self.start:
            super().reject(cursor, expected)
        found = cursor.peek()
        if len(found) > 3 and (suggestion := nearest(found, KEYWORDS)):
            message = "expected non-function type"
            raise ParseError(message, self.start, self.start + len(found), replacement=suggestion, meant=suggestion)
        wrong_token(cursor, "expected non-function type")

    def DIMENSIONS(self) -> Shape:
        return read_dimensions(self.reader)

    def integer(self, token: Piece[str]) -> Type:
        sign: Any
        sign, _, digits = token.value.partition("i")
        if (width := decimal(digits)) > WIDEST_INTEGER:
            message = (
                "invalid integer width" if width >> 32 else f"integer bitwidth is limited to {WIDEST_INTEGER} bits"
            )
            token.fail(message, Code.INVALID_TYPE)
        return IntegerType(width, sign)

    def floating(self, token: Piece[str]) -> Type:
        self._require_version(token)
        return FloatType(token.value)

    def newer(self, keyword: Piece[str]) -> Type:
        self._require_version(keyword)
        return types.TOKEN if keyword.value == "token" else types.MXI8

    def _require_version(self, keyword: Piece[str]) -> None:
        if not self.reader.target.may_be(since := FIRST_VERSIONS.get(keyword.value, OLDEST)):
            keyword.fail(f"expected non-function type: '{keyword.value}' is new in MLIR {name_of(since)}")

    def index(self) -> Type:
        return types.INDEX

    def none(self) -> Type:
        return types.NONE

    def complex(self, element: Piece[Type]) -> Type:
        if not isinstance(element.value, IntegerType | FloatType | ForeignType):
            element.fail("invalid element type for complex", Code.INVALID_TYPE)
        return ComplexType(element.value)

    def type_list(self, *items: Piece[Type]) -> tuple[Type, ...]:
        return tuple([item.value for item in items])

    def tuple_of(self, *items: Piece[Type]) -> Type:
        return TupleType(self.type_list(*items))

    def function(self, inputs: Piece[tuple[Type, ...]], results: Piece[tuple[Type, ...] | Type]) -> Type:
        return FunctionType(inputs.value, results.value if isinstance(results.value, tuple) else (results.value,))

    def unranked(self) -> None:
        return None

    def fixed_size(self, token: Piece[str]) -> tuple[int, bool]:
        if (size := decimal(token.value)) > INT64_MAX:
            token.fail("invalid dimension")
        return size, False

    def scalable_size(self, token: Piece[str]) -> tuple[int, bool]:
        return self.fixed_size(token)[0], True

    def vector_shape(self, *sizes: Piece[tuple[int, bool]]) -> list[tuple[int, bool]]:
        return [size.value for size in sizes]

    def vector(self, sizes: Piece[list[tuple[int, bool]]], element: Piece[Type]) -> Type:
        shape = tuple(size for size, _ in sizes.value)
        _limit_rank(len(shape), sizes.start)
        is_builtin_element = isinstance(element.value, (*_SCALARS, MicroscaledIntType))
        if not (is_builtin_element or self._implements(element.value, "VectorElementTypeInterface")):
            element.fail("failed to verify 'elementType': VectorElementTypeInterface instance", Code.INVALID_TYPE)
        if 0 in shape:
            got = ", ".join(map(str, shape))
            sizes.fail(f"vector types must have positive constant sizes but got {got}", Code.INVALID_TYPE)
        return VectorType(shape, element.value, tuple(scalable for _, scalable in sizes.value))

    def tensor(
        self, shape: Piece[Shape | None], element: Piece[Type], encoding: Piece[Attribute] | None = None
    ) -> Type:
        if not isinstance(element.value, (*_SCALARS, MicroscaledIntType, ComplexType, VectorType, DialectType)):
            element.fail(f"invalid tensor element type: '{element.value}'", Code.INVALID_TYPE)
        tensor = TensorType(shape.value, element.value, encoding.value if encoding else None)
        if encoding:
            if shape.value is None:
                encoding.fail("cannot apply encoding to unranked tensor", Code.INVALID_TYPE)
            if breach := self.reader.values.judge_encoding(tensor):
                error = ParseError(breach.message, encoding.start, encoding.end, Code.INVALID_TYPE)
                error.rule = breach.rule
                raise error
        return tensor

    def memref(self, shape: Piece[Shape | None], element: Piece[Type], *extras: Piece[Attribute]) -> Type:
        is_builtin_element = isinstance(element.value, (*_SCALARS, ComplexType, VectorType, MemRefType))
        if not (is_builtin_element or self._implements(element.value, "MemRefElementTypeInterface")):
            element.fail("invalid memref element type", Code.INVALID_TYPE)
        layout = space = None
        for extra in extras:
            if not self._is_layout(extra.value, may_be=len(extras) > 1 and extra is extras[0]):
                if space:
                    extra.fail("multiple memory spaces specified in memref type", Code.INVALID_TYPE)
                space = extra
            elif shape.value is None:
                extra.fail("cannot have affine map for unranked memref type", Code.INVALID_TYPE)
            elif space:
                space.fail("expected memory space to be last in memref type", Code.INVALID_TYPE)
            else:
                layout = extra
        return MemRefType(
            shape.value,
            element.value,
            _layout(layout, len(shape.value or ())) if layout else None,
            _space(space, takes_any=self.reader.target.may_be(since=TRUNK)) if space else None,
        )

    def _implements(self, type: Type, interface: str) -> bool:
        if not isinstance(type, DialectType):
            return False
        definition = self.reader.target.catalog.type(type.name)
        if (type.name, interface) == ("spirv.ptr", "VectorElementTypeInterface"):
            return self.reader.target.may_be(since=TRUNK)
        if definition is None:
            return type.name.partition(".")[0] not in HAND_WRITTEN_DIALECTS
        return interface in definition.traits or "FloatType" in definition.traits

    def _is_layout(self, attribute: Attribute, may_be: bool) -> bool:
        if isinstance(attribute, DialectAttr):
            definition = self.reader.target.catalog.attribute(attribute.name)
            return definition is not None and "MemRefLayoutAttrInterface" in definition.traits
        return may_be if isinstance(attribute, ForeignAttr) else isinstance(attribute, AffineMap | StridedLayoutAttr)


def _layout(layout: Piece[Attribute], rank: int) -> Attribute | None:
    match layout.value:
        case AffineMap(dims) if dims != rank:
            layout.fail(f"memref layout mismatch between rank and affine map: {rank} != {dims}", Code.INVALID_TYPE)
        case AffineMap(is_identity=True):
            return None
        case StridedLayoutAttr(strides) if len(strides) != rank:
            layout.fail("expected the number of strides to match the rank", Code.INVALID_TYPE)
    return layout.value


def _space(space: Piece[Attribute], takes_any: bool) -> Attribute | None:
    if not (
        takes_any or isinstance(space.value, IntegerAttr | StringAttr | DictionaryAttr | DialectAttr | ForeignAttr)
    ):
        space.fail("unsupported memory space Attribute", Code.INVALID_TYPE)
    return None if isinstance(space.value, IntegerAttr) and space.value.value == 0 else space.value


GRAMMAR = Grammar("types", TypeBuilder, "type")
