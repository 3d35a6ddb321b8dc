"""Reading encodings, slices, and the types that hold an encoding."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from mlirls.dialects.sparse_tensor import dialect
from mlirls.dialects.sparse_tensor.encodings import COMPRESSED, ENCODING, Level, inverse
from mlirls.ir.affine import AffineExpr, AffineMap, Dim, Symbol
from mlirls.ir.attributes import Attribute, DialectAttr, FloatAttr, IntegerAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code
from mlirls.ir.types import INDEX, DialectType, Type
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Reader

_SLICE = "sparse_tensor.slice"
_FORMATS = ("dense", "batch", *COMPRESSED, "singleton", "structured")
_PROPERTIES = ("nonunique", "nonordered", "soa")
_WIDTHS = {"posWidth": "position", "crdWidth": "index"}
_VALUES = ("explicitVal", "implicitVal")
_UNSET: dict[str, Any] = {
    **{"lvlTypes": (), "dimToLvl": None, "lvlToDim": None, "dimSlices": ()},
    **dict.fromkeys(_WIDTHS, 0),
    **dict.fromkeys(_VALUES),
}


def _read_word(p: Reader, known: Collection[str], complaint: str, missing: str = "expected valid keyword") -> str:
    start, word = p.position, p.optional_keyword(known) or p.optional_keyword() or p.fail(missing)
    if word not in known:
        meant = nearest(word, known)
        raise ParseError(f"{complaint}: {word}", start, p.end, Code.INVALID_ATTRIBUTE, meant, meant=meant)
    return word


def _read_known_attribute(p: Reader) -> Attribute:
    if (found := p.attribute()).is_foreign:
        raise Unreadable
    return found


def _make_slice(offset: int | None, size: int | None, stride: int | None) -> DialectAttr:
    body = f"({comma('?' if number is None else number for number in (offset, size, stride))})"
    params = (("offset", offset), ("size", size), ("stride", stride))
    return DialectAttr(_SLICE, params, None, f"#sparse_tensor<slice{body}>")


@dialect.attribute_syntax(_SLICE)
def read_slice(p: Reader) -> Attribute:
    """`(offset, size, stride)`, each a number or `?`."""
    numbers: list[int | None] = []
    for before, part in (("(", "offset"), (",", "size"), (",", "stride")):
        p.expect(before)
        start, number = p.position, None if p.accept("?") else p.integer()
        if number is not None and (number < 0 or (number == 0 and part != "offset")):
            subject = "offset/size/stride" if number else part
            p.fail(f"expect positive value or ? for slice {subject}", start, Code.INVALID_ATTRIBUTE)
        numbers.append(number)
    p.expect(")")
    return _make_slice(*numbers)


def _read_level(p: Reader) -> Level:
    start = p.position
    missing = "expected valid level format (e.g. dense, compressed or singleton)"
    format = _read_word(p, _FORMATS, "unknown level format", missing)
    sizes = p.optional_enclosed("[", lambda: p.integer(32)) if format == "structured" else []
    if any(size < 0 for size in sizes):
        p.fail("expected structured size to be >= 0", start, Code.INVALID_ATTRIBUTE)
    if format == "structured" and len(sizes) != 2:
        p.fail("expected exactly 2 structured sizes", start, Code.INVALID_ATTRIBUTE)
    if sizes != sorted(sizes):
        p.fail("expected n <= m in n_out_of_m", start, Code.INVALID_ATTRIBUTE)
    missing = "expected valid level property (e.g. nonordered, nonunique or high)"
    written = p.optional_enclosed("(", lambda: _read_word(p, _PROPERTIES, "unknown level property", missing))
    if written and format not in (*COMPRESSED, "singleton"):
        p.fail("invalid level type: level format doesn't support the properties", start, Code.INVALID_ATTRIBUTE)
    return Level(format, tuple(name for name in _PROPERTIES if name in written), tuple(sizes))


class _MapReader:
    """`[symbols] {levels} (dimension = expression : slice, ...) -> (level = expression : format, ...)`."""

    def __init__(self, p: Reader) -> None:
        self.p = p
        self.symbols: dict[str, AffineExpr] = {}
        self.levels: dict[str, AffineExpr] = {}
        self.dims: dict[str, AffineExpr] = {}
        self.from_levels: list[AffineExpr] = []
        self.to_levels: list[AffineExpr] = []

    def read(self) -> dict[str, Any]:
        p = self.p
        p.optional_enclosed("[", lambda: self._declare(self.symbols, Symbol))
        p.optional_enclosed("{", lambda: self._declare(self.levels, Dim))
        slices = p.enclosed("(", self._read_dimension)
        p.expect("->")
        start, levels = p.position, p.enclosed("(", self._read_level)
        if self.levels and len(self.levels) != len(levels):
            counts = f"Declared {len(self.levels)} level-variables; but got {len(levels)} level-specifiers."
            p.fail(f"Level-rank mismatch between forward-declarations and specifiers. {counts}", start)
        map = AffineMap(len(self.dims), len(self.symbols), tuple(self.to_levels))
        stated = AffineMap(len(levels), len(self.symbols), tuple(self.from_levels))
        return {
            "lvlTypes": tuple(levels),
            "dimToLvl": map,
            "lvlToDim": stated if stated.results else inverse(map),
            "dimSlices": tuple(each or _make_slice(0, None, 1) for each in slices) if any(slices) else (),
        }

    def _read_name(self) -> str:
        return self.p.optional_keyword() or self.p.fail("expected bare identifier")

    def _declare(self, names: dict[str, AffineExpr], kind: type[Dim | Symbol]) -> None:
        start, name = self.p.position, self._read_name()
        if name in self.symbols or name in self.levels or name in self.dims:
            self.p.fail(f"redefinition of identifier '{name}'", start, Code.INVALID_ATTRIBUTE)
        names[name] = kind(len(names))

    def _read_dimension(self) -> Attribute | None:
        p = self.p
        self._declare(self.dims, Dim)
        if p.accept("="):
            self.from_levels.append(p.affine_expression(self.symbols | self.levels))
        if not p.accept(":"):
            return None
        start, slice = p.position, _read_known_attribute(p)
        if not isinstance(slice, DialectAttr) or slice.name != _SLICE:
            p.fail("expected SparseTensorDimSliceAttr", start, Code.INVALID_ATTRIBUTE)
        return slice

    def _read_level(self) -> Level:
        p = self.p
        if self.levels:
            start, name = p.position, self._read_name()
            if name not in self.levels and name not in self.dims and name not in self.symbols:
                p.fail(f"use of undeclared identifier '{name}'", start, Code.INVALID_ATTRIBUTE)
            if self.levels.get(name) is not Dim(len(self.to_levels)):
                message = f"The variable '{name}' was not forward-declared as level {len(self.to_levels)}."
                p.fail(f"Level-variable ordering mismatch. {message}", start, Code.INVALID_ATTRIBUTE)
            p.expect("=")
        self.to_levels.append(p.affine_expression(self.symbols | self.dims))
        p.expect(":")
        return _read_level(p)


def _read_entry(p: Reader) -> dict[str, Any]:
    key = _read_word(p, ("map", *_WIDTHS, *_VALUES), "unexpected key")
    p.expect("=")
    if key == "map":
        return _MapReader(p).read()
    start, value = p.position, _read_known_attribute(p)
    if key in _WIDTHS:
        if not isinstance(value, IntegerAttr):
            p.fail(f"expected an integral {_WIDTHS[key]} bitwidth", start, Code.INVALID_ATTRIBUTE)
        return {key: value.value % 2**32}
    if not isinstance(value, IntegerAttr | FloatAttr) and getattr(value, "name", None) != "complex.number":
        p.fail(f"expected a numeric value for {key}", start, Code.INVALID_ATTRIBUTE)
    return {key: value}


def _print_map(map: AffineMap, levels: tuple[Level, ...], slices: tuple[Attribute, ...]) -> str:
    symbols = f"[{comma(Symbol(at) for at in range(map.symbols))}]" if map.symbols else ""
    dims = comma(f"{Dim(at)} : {slices[at]}" if slices else Dim(at) for at in range(map.dims))
    stored = comma(f"{result} : {level}" for result, level in zip(map.results, levels, strict=True))
    return f"{symbols}({dims}) -> ({stored})"


def _make_encoding(p: Reader, given: dict[str, Any]) -> DialectAttr:
    params = _UNSET | given
    map = _print_map(params["dimToLvl"] or AffineMap.identity(0), params["lvlTypes"], params["dimSlices"])
    extras = "".join(f", {key} = {params[key]}" for key in (*_WIDTHS, *_VALUES) if params[key])
    return p.values.make_attribute(ENCODING, f"<{{ map = {map}{extras} }}>", **params)


@dialect.attribute_syntax(ENCODING)
def read_encoding(p: Reader) -> Attribute:
    """`<{ key = value, ... }>`, where a comma may end the list."""
    p.expect("<", "{")
    given: dict[str, Any] = {}
    while p.peek()[:1].isalpha():
        given |= _read_entry(p)
        if not p.accept(","):
            break
    p.expect("}", ">")
    return _make_encoding(p, given)


@dialect.type_syntax("sparse_tensor.storage_specifier")
def read_specifier(p: Reader) -> Type:
    """Encodings that lay out their buffers alike give the same type."""
    p.expect("<")
    encoding = p.short_attribute(ENCODING)
    p.expect(">")
    if not isinstance(encoding, DialectAttr):
        raise Unreadable
    levels = tuple(
        level._replace(properties=("soa",) if "soa" in level.properties else ()) for level in encoding["lvlTypes"]
    )
    same = AffineMap.identity(len(levels))
    layout = {"lvlTypes": levels, "dimToLvl": same, "lvlToDim": same, "dimSlices": encoding["dimSlices"]}
    encoding = _make_encoding(p, layout)
    return p.values.make_type("sparse_tensor.storage_specifier", f"<{encoding}>", encoding=encoding)


@dialect.directive("LevelRange")
def read_level_range(p: Reader) -> tuple[int, int] | tuple[IntegerAttr, IntegerAttr]:
    """`1` or `1 to 3`, in an op or in a type."""
    start, low = p.position, p.integer() % 2**64
    high = (p.integer() if p.accept("to") else low + 1) % 2**64
    if high <= low and p.since(20):
        p.fail("expect larger level upper bound than lower bound", start)
    return (IntegerAttr(low, INDEX), IntegerAttr(high, INDEX)) if isinstance(p, OpParser) else (low, high)


def over_levels(kind: str, encoding: Attribute, low: int, high: int) -> DialectType:
    """An `iter_space` or an `iterator`."""
    name, levels = f"sparse_tensor.{kind}", str(low) if high == low + 1 else f"{low} to {high}"
    params = (("encoding", encoding), ("loLvl", low), ("hiLvl", high))
    return DialectType(name, params, f"!{name}<{str(encoding).removeprefix(f'#{ENCODING}')}, lvls = {levels}>")
