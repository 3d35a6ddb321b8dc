"""Builds and checks what grammar/attributes.lark reads."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NoReturn

from mlirls.ir import attributes
from mlirls.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DenseResourceAttr,
    DialectAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    ForeignAttr,
    IntegerAttr,
    LocationAttr,
    StridedLayoutAttr,
    StringAttr,
    TypeAttr,
)
from mlirls.ir.problems import Code
from mlirls.ir.types import F64, I64, NONE, DialectType, FloatType, IndexType, IntegerType, ShapedType, Type
from mlirls.ir.versions import TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax import numbers, tokens
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.errors import ParseError
from mlirls.syntax.grammars import NO_MATCH, Grammar, Piece, wrong_token
from mlirls.syntax.reader import Reader
from mlirls.syntax.values import affine, builtin_types, elements, typed_elements
from mlirls.syntax.values.builder import ValueBuilder
from mlirls.syntax.values.elements import Literal

KEYWORDS = frozenset(
    "true false unit affine_map affine_set array dense sparse dense_resource strided distinct loc".split()  # noqa: SIM905
)
_LONGEST_KEPT_LITERAL = 80
_blob = re.compile(r'"0x(?:[0-9A-Fa-f]{8})[0-9A-Fa-f]*+"').fullmatch
_negative = re.compile(r"(?<![eE])-").search
Entry = tuple[Piece[str], Attribute]
Resource = tuple[str, Piece[str]]


class AttributeBuilder(ValueBuilder):
    messages = {
        "HASH_LOCATION": "expected location instance",
        "BOOLEAN": "expected element literal of primitive type",
        "'?'": "expected a 64-bit signed integer or '?'",
        "'at'": "expected 'at' in callsite location",
        "'offset'": "expected 'offset' after comma",
        ("{", "NAME"): "expected attribute name",
        ("{", "'}'"): "expected ',' or '}' in attribute dictionary",
        ("array", "BOOLEAN"): "expected integer or floating point literal",
        ("array", "':'"): "expected ':' after dense array type",
        ("array", "','"): "expected '>' to close an array attribute",
        ("dense", "'<'"): "expected '<' after 'dense'",
        ("loc", "'['"): "expected '[' in fused location",
        ("loc", "'('"): "expected '(' in location",
        ("loc", "')'"): "expected ')' in location",
        ("distinct", "INTEGER"): "expected distinct ID",
        **{
            (f"affine_{kind}", f"'{c}'"): f"expected '{c}' in {words}"
            for c in "<>"
            for kind, words in (("map", "affine map"), ("set", "integer set"))
        },
    }

    def __init__(self, reader: Reader, type: Type | None = None) -> None:
        super().__init__(reader)
        self.type = type

    def reject(self, cursor: Cursor, expected: list[str]) -> NoReturn:
        if cursor.position != self.start:
            super().reject(cursor, ["NAME"] if "NAME" in expected else expected)
        found = cursor.peek()
        if len(found) > 3 and (suggestion := nearest(found, KEYWORDS | builtin_types.KEYWORDS)):
            message = "expected attribute value"
            raise ParseError(message, self.start, self.start + len(found), replacement=suggestion, meant=suggestion)
        wrong_token(cursor, "expected attribute value")

    def TYPE_AS_ATTRIBUTE(self) -> object:
        type = self.reader.optional_type()
        return NO_MATCH if type is None else TypeAttr(type)

    def LITERAL_TYPE(self) -> Type | None:
        return self.reader.read_type() if self.type is None and self.reader.accept(":") else self.type

    def SYMBOL_REFERENCE(self) -> object:
        return self.reader.symbol_reference() if self.reader.at("@") else NO_MATCH

    def MAP_BODY(self) -> Attribute:
        return affine.read_map(self.reader)

    def SET_BODY(self) -> Attribute:
        return affine.read_set(self.reader)

    def NUMBER_BLOCK(self) -> Literal | None:
        if block := elements.scan_block(self.reader.text, self.reader.position):
            self.reader.advance(block.parts[0].end)
        return block

    def DENSE_TYPE_FIRST(self) -> object:
        reader = self.reader
        is_typed = reader.values.starts_type(reader) and not reader.at("(") and reader.target.may_be(since=TRUNK)
        return typed_elements.read(reader) if is_typed else NO_MATCH

    def HASH_LOCATION(self) -> object:
        start = self.reader.position
        if not self.reader.at("#"):
            return NO_MATCH
        found = self.reader.attribute()
        if not isinstance(found, LocationAttr | DialectAttr | ForeignAttr):
            self.reader.fail(f"expected location attribute, but got {found}", start, Code.INVALID_ATTRIBUTE)
        return found

    def positive(self, token: Piece[str]) -> str:
        return token.value

    def negative(self, token: Piece[str]) -> str:
        return f"-{token.value}"

    def number_attribute(self, number: Piece[str], stated: Piece[Type | None]) -> Attribute:
        literal, is_float = number.value, "." in number.value
        type = stated.value or (F64 if is_float else I64)
        if type.is_foreign:
            return ForeignAttr("<<number>>", f"<{literal[:_LONGEST_KEPT_LITERAL]}>", type)
        if isinstance(type, FloatType):
            self._check_signs([number], type)
            try:
                return FloatAttr(numbers.float_value(literal, type), type)
            except numbers.Misfit as misfit:
                mended = f"{literal}.0" if literal.lstrip("-").isdigit() else None
                raise ParseError(misfit.args[0], number.start, number.end, Code.INVALID_ATTRIBUTE, mended) from None
        if is_float:
            number.fail("floating point value not valid for specified type", Code.INVALID_ATTRIBUTE)
        if not isinstance(type, IntegerType | IndexType):
            number.fail("integer literal not valid for specified type", Code.INVALID_ATTRIBUTE)
        if literal[0] == "-" and isinstance(type, IntegerType) and type.sign == "u":
            number.fail("negative integer literal not valid for unsigned integer type", Code.INVALID_ATTRIBUTE)
        if (value := numbers.integer_value(literal, type)) is None:
            number.fail("integer constant out of range for attribute", Code.INVALID_ATTRIBUTE)
        return IntegerAttr(value, type)

    def string(self, token: Piece[str], type: Piece[Type | None]) -> Attribute:
        return StringAttr(self.key(token), None if type.value is NONE else type.value)

    def true(self) -> Attribute:
        return attributes.TRUE

    def false(self) -> Attribute:
        return attributes.FALSE

    def unit(self) -> Attribute:
        return attributes.UNIT

    def array(self, *items: Piece[Attribute]) -> Attribute:
        return ArrayAttr(tuple([item.value for item in items]))

    def key(self, token: Piece[str]) -> str:
        try:
            return tokens.unquote(token.value) if token.value[0] == '"' else token.value
        except ValueError:
            token.fail("unknown escape in string literal")

    def entry(self, key: Piece[str], value: Piece[Attribute] | None = None) -> Entry:
        if not key.value:
            key.fail("expected valid attribute name")
        return key, value.value if value else attributes.UNIT

    def dictionary(self, *entries: Piece[Entry]) -> Attribute:
        values: dict[str, Attribute] = {}
        for entry in entries:
            key, value = entry.value
            if key.value in values:
                key.fail(f"duplicate key '{key.value}' in dictionary attribute", Code.INVALID_ATTRIBUTE)
            values[key.value] = value
        return DictionaryAttr.of(values)

    def dynamic(self) -> None:
        return None

    def static(self, number: Piece[str]) -> int:
        if "." in number.value or (value := numbers.magnitude(number.value)) > numbers.INT64_MAX:
            number.fail("expected a 64-bit signed integer or '?'")
        return -value if number.value[0] == "-" else value

    def strides(self, *strides: Piece[int | None]) -> tuple[int | None, ...]:
        return tuple(stride.value for stride in strides)

    def strided(self, strides: Piece[tuple[int | None, ...]], offset: Piece[int | None] | None = None) -> Attribute:
        if 0 in strides.value and not self.reader.target.may_be(since=20):
            strides.fail("strides must not be zero", Code.INVALID_ATTRIBUTE)
        return StridedLayoutAttr(strides.value, offset.value if offset else 0)

    def distinct(self, number: Piece[str], value: Piece[Attribute] | None = None) -> Attribute:
        if (identifier := numbers.magnitude(number.value)) >> 64:
            number.fail("expected an unsigned 64-bit integer")
        return DistinctAttr(identifier, value.value if value else attributes.UNIT)

    def file_location(self, name: Piece[str], *positions: Piece[str]) -> None:
        self.key(name)
        for position in positions:
            if numbers.magnitude(position.value) >> 32:
                position.fail("expected integer line or column number in FileLineColRange")

    def location_attribute(self, *_: Piece[Any]) -> Attribute:
        return LocationAttr(self.reader.text[self.start : self.reader.end].partition("(")[2][:-1].strip())

    def scalar(self, token: Piece[str]) -> Literal:
        return Literal((), 1, [token])

    def run(self, token: Piece[str]) -> Literal:
        return Literal((), token.value.count(",") + 1, [token])

    def element(self, real: Piece[Literal], imaginary: Piece[Literal] | None = None) -> Literal:
        return Literal((), 2, real.value.parts + imaginary.value.parts) if imaginary else real.value

    def elements(self, *items: Piece[Literal]) -> Literal:
        inner = items[0].value.shape if items else ()
        size = count = 0
        parts = []
        for at, item in enumerate(items):
            literal = item.value
            if literal.shape != inner:
                _odd_one_out(items, at).fail(
                    "tensor literal is invalid; ranks are not consistent between elements", Code.INVALID_ATTRIBUTE
                )
            size += literal.count if not inner and len(literal.parts) == 1 else 1
            count += literal.count
            parts += literal.parts
        return Literal((size, *inner), count, parts)

    def dense_array(self, stated: Piece[Type], *items: Piece[Literal]) -> Attribute:
        type, parts = stated.value, [item.value.parts[0] for item in items]
        if type.is_foreign:
            return ForeignAttr("<<array>>", f"<{type}>")
        if not isinstance(type, IntegerType | FloatType):
            stated.fail(f"expected integer or float type, got: '{type}'", Code.INVALID_ATTRIBUTE)
        if type.width != 1 and type.width % 8:
            stated.fail("element type bitwidth must be a multiple of 8", Code.INVALID_ATTRIBUTE)
        if number := next((part for part in parts if type.width == 1 and part.value[0] not in "tf"), None):
            number.fail("expected 'true' or 'false' values for i1 type", Code.INVALID_ATTRIBUTE)
        self._check_signs(parts, type)
        # Unlike a dense constant, an array takes a negative literal for an unsigned type.
        is_unsigned = isinstance(type, IntegerType) and type.sign == "u"
        values = elements.scalar_values(parts, IntegerType(type.width) if is_unsigned else type)
        return DenseArrayAttr(
            type, tuple(value % (1 << type.width) for value in values) if is_unsigned else tuple(values)
        )

    def dense(self, block: Piece[Any], *pieces: Piece[Any]) -> Attribute:
        type = self._elements_type(pieces[-1])
        literal = block if block.value else pieces[0] if len(pieces) > 1 else self._no_elements()
        if not isinstance(type, ShapedType):
            tensor = self.reader.values.tensor_view(type)
            held = elements.dense(literal, tensor, self.reader.target) if tensor else None
            return ForeignAttr("<<dense>>", "", type, held)
        self._check_signs(literal.value.parts, type.element)
        return elements.dense(literal, type, self.reader.target)

    def sparse(self, *pieces: Piece[Any]) -> Attribute:
        type = self._elements_type(pieces[-1])
        if not isinstance(type, ShapedType):
            return ForeignAttr("<<sparse>>", "", type)
        indices, values = pieces[:-1] or (self._no_elements(), self._no_elements())
        return elements.sparse(indices, values, type, self.reader.target)

    def dense_resource(self, key: Piece[str], stated: Piece[Type | None]) -> Attribute:
        type = self._shaped_type(stated, "`dense_resource` expected a shaped type")
        if not isinstance(type, ShapedType):
            return ForeignAttr("<<dense_resource>>", f"<{key.value}>", type)
        return DenseResourceAttr(type, key.value)

    def _check_signs(self, literals: Sequence[Piece[str]], type: Type) -> None:
        if not isinstance(type, FloatType) or not type.name.endswith("FNU"):
            return
        if self.reader.target.first.version == TRUNK or type.name == "f8E5M3FNU":
            for literal in filter(lambda each: _negative(each.value), literals):
                message = "negative floating point literal for a type with no signed representation"
                literal.fail(message, Code.INVALID_ATTRIBUTE)

    def _no_elements(self) -> Piece[Literal]:
        return Piece(Literal((), 0, []), self.start, self.reader.end)

    def _placed(self, stated: Piece[Type | None]) -> Piece[Type | None]:
        """A type that the context supplied has no text, so the whole attribute stands for it."""
        return stated if self.type is None else Piece(stated.value, self.start, self.reader.end)

    def _shaped_type(self, stated: Piece[Type | None], complaint: str) -> Type:
        """A builtin shaped type, or a dialect's that may be shaped."""
        type = stated.value
        if type is None:
            wrong_token(self.reader, "expected ':'")
        definition = self.reader.target.catalog.type(type.name) if isinstance(type, DialectType) else None
        is_shaped = definition and not definition.traits.isdisjoint(("ShapedType", "ShapedTypeInterface"))
        by_hand = isinstance(type, DialectType) and definition is None
        if not (isinstance(type, ShapedType) or type.is_foreign or is_shaped or by_hand):
            self._placed(stated).fail(complaint, Code.INVALID_ATTRIBUTE)
        return type

    def _elements_type(self, stated: Piece[Type | None]) -> Type:
        type = self._shaped_type(stated, "elements literal must be a shaped type")
        if isinstance(type, ShapedType) and (type.shape is None or None in type.shape):
            self._placed(stated).fail("elements literal type must have static shape", Code.INVALID_ATTRIBUTE)
        return type

    def resource(self, key: Piece[str], value: Piece[str]) -> Resource:
        return key.value, value

    def group(self, owner: Piece[str], *resources: Piece[Resource]) -> list[Resource]:
        """The builtin dialect's resources: those of others are not ours to judge."""
        return [resource.value for resource in resources] if owner.value == "builtin" else []

    def section(self, name: Piece[str], *groups: Piece[list[Resource]]) -> None:
        if name.value not in ("dialect_resources", "external_resources"):
            name.fail(f"unknown key '{name.value}' in file metadata dictionary")
        for key, blob in (entry for group in groups for entry in group.value if name.value == "dialect_resources"):
            if len(blob.value) % 2 or not _blob(blob.value):
                message = f"expected hex string blob for key '{key}' to encode alignment in first 4 bytes"
                blob.fail(message, Code.INVALID_ATTRIBUTE)
            if (alignment := int.from_bytes(bytes.fromhex(blob.value[3:11]), "little")).bit_count() != 1:
                blob.fail(
                    f"expected hex string blob for key '{key}' to encode alignment in first 4 bytes, "
                    f"but got non-power-of-2 value: {alignment}",
                    Code.INVALID_ATTRIBUTE,
                )

    def metadata(self, *_: Piece[None]) -> None:
        return None


def _odd_one_out(items: Sequence[Piece[Literal]], at: int) -> Piece[Literal]:
    """The item at `at` is the first whose shape differs from that of those before it."""
    is_majority = at == 1 and len(items) > 2 and items[2].value.shape == items[1].value.shape
    return items[at - 1 if is_majority or not items[at - 1].value.shape else at]


GRAMMAR = Grammar("attributes", AttributeBuilder, "attribute", "metadata")
