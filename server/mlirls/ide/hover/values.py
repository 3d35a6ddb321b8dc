"""Hovers on types, attributes and enum cases."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.catalog.store import Catalog
from mlirls.ide.hover.ops import Describe, link, prose
from mlirls.ide.markup import Code, Paragraph, Piece, Table, code
from mlirls.ide.site import Site, Token
from mlirls.ir import attributes, types
from mlirls.ir.affine import AffineMap, IntegerSet
from mlirls.ir.attributes import Attribute
from mlirls.ir.base import Params, comma
from mlirls.ir.definitions import EnumDef, ParametricDef
from mlirls.ir.interning import Interned
from mlirls.ir.types import Type
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.reader import Reader

_LONGEST_ATTRIBUTE = 300
_MOST_CASES = 24
_MOST_PARTS_SEARCHED = 500
_sizes = re.compile(r"x(?:[0-9]+x)*").match
_ATTRIBUTE_WORDS = ("affine_map", "affine_set", "array", "dense", "dense_resource", "loc", "sparse", "strided")
_BRIEFS: dict[type, str] = {
    types.IndexType: "An integer as wide as the target's addresses, for sizes and subscripts.",
    types.NoneType: "The type that has no values.",
    types.TokenType: "A value that only ties its users to the op that made it. It holds no data.",
    types.MicroscaledIntType: "An 8-bit integer in a block whose elements share a scale.",
    types.ComplexType: "A complex number: a real and an imaginary part.",
    types.TupleType: "A fixed list of values, each of its own type.",
    types.FunctionType: "The type of a function: its inputs, then its results.",
    attributes.UnitAttr: "An attribute that means something by being there.",
    attributes.IntegerAttr: "An integer attribute.",
    attributes.FloatAttr: "A float attribute.",
    attributes.StringAttr: "A string attribute.",
    attributes.ArrayAttr: "An array of attributes.",
    attributes.DictionaryAttr: "A dictionary of attributes.",
    attributes.DenseArrayAttr: "A dense array of numbers.",
    attributes.SymbolRefAttr: "A reference to a symbol that is not defined here.",
    attributes.StridedLayoutAttr: "A layout: an element lies at the offset plus each subscript times its stride.",
    attributes.LocationAttr: "A source location.",
    attributes.DistinctAttr: "An attribute that equals only itself.",
}


def innermost(site: Site, whole: Type | Attribute, token: Token) -> Type | Attribute:
    """The type or attribute that starts at a token inside another, such as a tensor's element type."""
    found = written_at(site, token)
    if found is None and isinstance(whole, attributes.TypeAttr):
        return whole.value
    if found is None and isinstance(whole, attributes.ArrayAttr):
        items = whole.items[:_MOST_PARTS_SEARCHED]
        found = (
            next((item for item in items if str(item).partition(" : ")[0] == token.text), None)
            if token.text[0] != "#"
            else None
        )
    return found or _holder_of_case(whole, token.text) or whole


def written_at(site: Site, token: Token) -> Type | Attribute | None:
    """Read from the text alone, so that it works in an op that we cannot read."""
    start = token.span.start
    if site.text[start - 1] in "0123456789?]*" and (sizes := _sizes(token.text)):
        start += sizes.end()
    reader = Reader(site.text, start, site.chunk.engine.language.values, site.chunk.aliases)
    is_attribute = token.text[0] == "#" or token.text in _ATTRIBUTE_WORDS
    try:
        return reader.attribute() if is_attribute else reader.optional_type()
    except (ParseError, Unreadable):
        return None


def _holder_of_case(whole: Interned, word: str) -> Attribute | None:
    pending = [whole]
    for _ in range(_MOST_PARTS_SEARCHED):
        if not pending:
            break
        part = pending.pop()
        if isinstance(part, attributes.DialectAttr) and any(
            word in getattr(value, "keywords", ()) for _, value in part.params
        ):
            return part
        pending += part.children()
    return None


def about_case(enum: EnumDef, keyword: str) -> Iterator[Piece]:
    yield Code(f"{keyword} = {enum.cases[keyword]}")
    others = [case for case in enum.cases if case != keyword]
    listed = comma(map(code, others[:_MOST_CASES])) + ", …" * (len(others) > _MOST_CASES)
    yield Paragraph(
        f"A {'flag' if enum.is_bits else 'case'} of {code(enum.name)}." + f" The others: {listed}." * bool(others)
    )


def about_type(catalog: Catalog, type: Type, describe: Describe) -> Iterator[Piece]:
    yield Code(str(type))
    if isinstance(type, types.DialectType):
        yield from _about_parametric(catalog.type(type.name), type.params, describe)
    elif isinstance(type, types.ForeignType) and (definition := catalog.type(type.name)):
        yield from _about_unread(definition, describe)
    elif isinstance(type, types.IntegerType):
        sign = {"": "signless", "s": "signed", "u": "unsigned"}[type.sign]
        yield Paragraph(f"A {type.width}-bit {sign} integer.")
    elif isinstance(type, types.FloatType):
        yield Paragraph(f"A {type.width}-bit float.")
    elif isinstance(type, types.ShapedType):
        yield Paragraph(f"A {str(type).partition('<')[0]} of {_shape(type)}.")
    else:
        yield Paragraph(_BRIEFS.get(type.__class__, "We have no definition of this type, so it is not checked."))


def about_attribute(catalog: Catalog, attribute: Attribute, word: str, describe: Describe) -> Iterator[Piece]:
    """`word` is the token under the cursor."""
    definition = catalog.attribute(attribute.name) if isinstance(attribute, attributes.DialectAttr) else None
    enums = (param.enum for param in definition.params) if definition else ()
    if enum := next((enum for enum in enums if enum and word in enum.cases), None):
        yield from about_case(enum, word)
        return
    if isinstance(attribute, attributes.ElementsAttr):
        is_splat = isinstance(attribute, attributes.DenseElementsAttr) and attribute.is_splat
        keyword = {attributes.SparseElementsAttr: "sparse", attributes.DenseResourceAttr: "dense_resource"}.get(
            type(attribute), "dense"
        )
        is_short = is_splat or (attribute.type.element_count or 0) <= _MOST_CASES
        yield Code(str(attribute) if is_short else f"{keyword}<…> : {attribute.type}")
        yield Paragraph(f"A constant of {_shape(attribute.type)}{', all equal' * is_splat}.")
        return
    text = str(attribute)
    yield Code(text[:_LONGEST_ATTRIBUTE] + "…" * (len(text) > _LONGEST_ATTRIBUTE))
    if isinstance(attribute, attributes.DialectAttr):
        yield from _about_parametric(definition, attribute.params, describe)
    elif isinstance(attribute, attributes.ForeignAttr) and (definition := catalog.attribute(attribute.name)):
        yield from _about_unread(definition, describe)
    elif isinstance(attribute, AffineMap | IntegerSet):
        inputs = f"{_counted(attribute.dims, 'dimension')} and {_counted(attribute.symbols, 'symbol')}"
        if isinstance(attribute, AffineMap):
            yield Paragraph(f"An affine map from {inputs} to {_counted(len(attribute.results), 'result')}.")
        else:
            yield Paragraph(f"A set over {inputs}, with {_counted(len(attribute.constraints), 'constraint')}.")
    elif not isinstance(attribute, attributes.TypeAttr):
        yield Paragraph(_BRIEFS.get(type(attribute), "We have no definition of this attribute, so it is not checked."))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _shape(type: types.ShapedType) -> str:
    count, element = type.element_count, code(type.element)
    if type.shape is None:
        return f"unknown rank, with elements of {element}"
    if count is None:
        return (
            f"rank {type.rank}, with {_counted(type.shape.count(None), 'dynamic dimension')} and elements of {element}"
        )
    scalable = "a multiple of " * (isinstance(type, types.VectorType) and type.is_scalable)
    return f"rank {type.rank}, with {scalable}{_counted(count, 'element')} of {element}"


def _parameter(value: object) -> object:
    if type(value) is tuple:
        return comma(map(_parameter, value))
    return str(value).lower() if isinstance(value, bool) else value


def _about_unread(definition: ParametricDef, describe: Describe) -> Iterator[Piece]:
    """One that is declared, but whose parser is C++."""
    if definition.summary and definition.description:
        yield Paragraph(definition.summary, is_title=True)
    yield from prose(definition, describe)
    rows = [(code(each.name), code(each.cpp_type.removeprefix("::"))) for each in definition.params]
    if rows:
        yield Table([("parameter", "C++ type"), *rows[:_MOST_CASES]])
    yield Paragraph("We lack its syntax, so it is not checked.")
    yield from link(definition)


def _about_parametric(definition: ParametricDef | None, params: Params, describe: Describe) -> Iterator[Piece]:
    if definition:
        yield from prose(definition, describe)
    rows = [(code(name), code(_parameter(value))) for name, value in params if value not in (None, (), "")]
    if rows:
        yield Table([("parameter", "value"), *rows[:_MOST_CASES]])
    if definition:
        yield from link(definition)
