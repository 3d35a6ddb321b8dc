"""The syntax of SPIR-V's types, none of which ODS declares."""

from __future__ import annotations

import re
from collections.abc import Callable

from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.enums import keyword_case
from mlirls.ir.attributes import Attribute
from mlirls.ir.base import comma
from mlirls.ir.problems import Code
from mlirls.ir.types import (
    DialectType,
    FloatType,
    IdentifiedType,
    IntegerType,
    TensorType,
    Type,
    TypeReference,
    VectorType,
)
from mlirls.ir.versions import TRUNK
from mlirls.syntax import tokens
from mlirls.syntax.errors import NO_KIND, Kind
from mlirls.syntax.grammars import DEEPEST_VALUE, too_deep
from mlirls.syntax.reader import Reader

Enclosing = tuple[str, ...]
"""The identifiers of the structs whose members are being read."""
Decoration = tuple[str, Attribute | None]

_FLOATS_WITHOUT_ENCODING = ("tf32", "f80", "f128")
_IMAGE_OPERANDS = {
    "dim": "Dim",
    "depthInfo": "ImageDepthInfo",
    "arrayedInfo": "ImageArrayedInfo",
    "samplingInfo": "ImageSamplingInfo",
    "samplerUseInfo": "ImageSamplerUseInfo",
    "imageFormat": "ImageFormat",
}
_times = re.compile("x").match
_container = re.compile(rf"!(spirv\.(?:ptr|struct|array|rtarray))(?={tokens.SPACE}<)").match


def _read_static_sizes(p: Reader, count: int, complaint: str) -> list[int]:
    start, sizes = p.position, p.dimensions(allow_dynamic=False)
    if len(sizes) != count:
        p.fail(complaint, start, Code.INVALID_TYPE)
    return [size or 0 for size in sizes]


def _read_nested(p: Reader, enclosing: Enclosing) -> Type:
    """A container in an identified struct may refer to that struct, so it cannot be read by its text alone."""
    if not enclosing or not (found := p.match(_container)):
        return p.read_type()
    if p.depth >= DEEPEST_VALUE:
        raise too_deep(p.position)
    p.depth += 1
    try:
        return _CONTAINERS[found[1]](p, enclosing)
    finally:
        p.depth -= 1


def _unfit_as_element(type: Type) -> str | None:
    if type.is_foreign or (isinstance(type, DialectType) and type.name.startswith("spirv.")):
        return None
    if isinstance(type, IntegerType):
        is_fit = type.width in types.INTEGER_WIDTHS
        return None if is_fit else f"only 1/8/16/32/64-bit integer type allowed but found '{type}'"
    if isinstance(type, FloatType):
        is_fit = type.name not in _FLOATS_WITHOUT_ENCODING
        return None if is_fit else f"only 8/16/32/64-bit float type allowed but found '{type}'"
    if not isinstance(type, VectorType):
        return f"cannot use '{type}' to compose SPIR-V types"
    if type.rank != 1:
        return f"only 1-D vector allowed but found '{type}'"
    if type.element_count > 4:
        return f"vector length has to be less than or equal to 4 but found {type.element_count}"
    if isinstance(type.element, FloatType) and (complaint := _unfit_as_element(type.element)):
        return f"vector element type must be a SPIR-V scalar type but found '{type.element}': {complaint}"
    return None


def _read_element(p: Reader, enclosing: Enclosing = ()) -> Type:
    start, element = p.position, _read_nested(p, enclosing)
    if isinstance(element, FloatType) and element.name == "bf16" and p.until(20):
        p.fail("cannot use 'bf16' to compose SPIR-V types", start, Code.INVALID_TYPE)
    if complaint := _unfit_as_element(element):
        scalar = element.element if isinstance(element, VectorType) else element
        lacks_encoding = isinstance(scalar, FloatType) and scalar.name in _FLOATS_WITHOUT_ENCODING
        p.fail(complaint, start, Code.INVALID_TYPE, kind=Kind.BEYOND_MLIR if lacks_encoding else NO_KIND)
    return element


def _read_stride_and_close(p: Reader) -> int:
    stride = 0
    if p.accept(","):
        p.expect("stride", "=")
        start, stride = p.position, p.integer(32) % 2**32
        if not stride:
            p.fail("ArrayStride must be greater than zero", start, Code.INVALID_TYPE)
    p.expect(">")
    return stride


def read_array(p: Reader, enclosing: Enclosing = ()) -> Type:
    p.expect("<")
    start = p.position
    (count,) = _read_static_sizes(p, 1, "expected single integer for array element count")
    if not count:
        p.fail("expected array length greater than 0", start, Code.INVALID_TYPE)
    return types.array_of(_read_element(p, enclosing), count, _read_stride_and_close(p))


def read_runtime_array(p: Reader, enclosing: Enclosing = ()) -> Type:
    p.expect("<")
    element, stride = _read_element(p, enclosing), _read_stride_and_close(p)
    text = f"!spirv.rtarray<{element}{f', stride={stride}' if stride else ''}>"
    return DialectType(types.RUNTIME_ARRAY, (("elementType", element), ("stride", stride)), text)


def read_pointer(p: Reader, enclosing: Enclosing = ()) -> Type:
    p.expect("<")
    pointee = _read_element(p, enclosing)
    p.expect(",")
    storage_class = keyword_case(p, "StorageClass", "unknown storage class: {}")
    p.expect(">")
    return types.pointer_to(pointee, storage_class)


def _read_decoration(p: Reader) -> tuple[int, Decoration]:
    decoration = keyword_case(p, "Decoration", "unknown attribute: '{}'")
    return decoration.number, (str(decoration), p.attribute() if p.accept("=") else None)


def _read_decorations(p: Reader) -> tuple[Decoration, ...]:
    """Their order makes no difference to the type."""
    numbered = sorted(p.separated(lambda: _read_decoration(p)), key=lambda each: each[0])
    return tuple(decoration for _, decoration in numbered)


def _read_member(p: Reader, enclosing: Enclosing) -> tuple[Type, int | None, tuple[Decoration, ...]]:
    """`type [offset, decoration, ...]`."""
    type = _read_nested(p, enclosing)
    if not p.accept("[") or p.accept("]"):
        return type, None, ()
    offset = p.integer(32) % 2**32 if p.peek()[:1].isdigit() or p.at("-") else None
    decorations = _read_decorations(p) if offset is None or p.accept(",") else ()
    p.expect("]")
    return type, offset, decorations


def _printed(decorations: tuple[Decoration, ...]) -> list[str]:
    return [name if value is None else f"{name}={str(value).removesuffix(' : i64')}" for name, value in decorations]


def read_struct(p: Reader, enclosing: Enclosing = ()) -> Type:
    p.expect("<")
    start, identifier = p.position, p.optional_keyword()
    if identifier and p.sees(">"):
        if identifier not in enclosing:
            p.fail("recursive struct reference not nested in struct definition", start, Code.INVALID_TYPE)
        p.expect(">")
        return TypeReference(types.STRUCT, f"<{identifier}>", identifier)
    if identifier:
        if identifier in enclosing:
            p.fail("identifier already used for an enclosing struct", start, Code.INVALID_TYPE)
        p.expect(",")
        enclosing = (*enclosing, identifier)
    start, members = p.position, p.enclosed("(", lambda: _read_member(p, enclosing))
    offsets = tuple(offset for _, offset, _ in members if offset is not None)
    if offsets and len(offsets) != len(members):
        p.fail("offset specification must be given for all members", start, Code.INVALID_TYPE)
    decorations = _read_decorations(p) if p.sees(",") and p.since(22) and p.accept(",") else ()
    p.expect(">")

    def printed_member(type: Type, offset: int | None, decorations: tuple[Decoration, ...]) -> str:
        notes = ([] if offset is None else [str(offset)]) + _printed(decorations)
        return f"{type} [{comma(notes)}]" if notes else str(type)

    body = f"({comma(printed_member(*member) for member in members)})"
    params = (
        ("identifier", identifier),
        ("memberTypes", tuple(type for type, _, _ in members)),
        ("offsets", offsets),
        ("memberDecorations", tuple(each for _, _, each in members)),
        ("decorations", decorations),
    )
    parts = [*([identifier] if identifier else []), body, *_printed(decorations)]
    text = f"!spirv.struct<{comma(parts)}>"
    return (
        IdentifiedType(types.STRUCT, params, text, identifier)
        if identifier
        else DialectType(types.STRUCT, params, text)
    )


_CONTAINERS: dict[str, Callable[[Reader, Enclosing], Type]] = {
    types.ARRAY: read_array,
    types.RUNTIME_ARRAY: read_runtime_array,
    types.POINTER: read_pointer,
    types.STRUCT: read_struct,
}
dialect.type_syntax(types.ARRAY)(read_array)
dialect.type_syntax(types.RUNTIME_ARRAY)(read_runtime_array)
dialect.type_syntax(types.POINTER)(read_pointer)
dialect.type_syntax(types.STRUCT)(read_struct)


def _unfit_as_column(type: Type) -> str | None:
    if type.is_foreign:
        return None
    if not isinstance(type, VectorType):
        return f"matrix must be composed using vector type, got '{type}'"
    if type.rank != 1:
        return f"only 1-D vector allowed but found '{type}'"
    if not 2 <= type.element_count <= 4:
        limits = "less than or equal to 4 and greater than or equal 2"
        return f"matrix columns size has to be {limits}, but found {type.element_count}"
    if not isinstance(type.element, FloatType):
        return f"matrix columns' elements must be of Float type, got '{type.element}'"
    return _unfit_as_element(type.element)


@dialect.type_syntax(types.MATRIX)
def read_matrix(p: Reader) -> Type:
    p.expect("<")
    start = p.position
    (count,) = _read_static_sizes(p, 1, "expected single unsigned integer for number of columns")
    if not 2 <= count <= 4:
        p.fail("matrix is expected to have 2, 3, or 4 columns", start, Code.INVALID_TYPE)
    start, column = p.position, p.read_type()
    if complaint := _unfit_as_column(column):
        p.fail(complaint, start, Code.INVALID_TYPE)
    p.expect(">")
    params = (("columnType", column), ("columnCount", count))
    return DialectType(types.MATRIX, params, f"!spirv.matrix<{count} x {column}>")


@dialect.type_syntax(types.COOPERATIVE_MATRIX)
def read_cooperative_matrix(p: Reader) -> Type:
    p.expect("<")
    rows, columns = _read_static_sizes(p, 2, "expected row and column count")
    element = _read_element(p)
    p.expect(",")
    scope = keyword_case(p, "Scope", "invalid scope <id> attribute specification: {}")
    p.expect(",")
    use = keyword_case(p, "CooperativeMatrixUseKHR", "invalid use <id> attribute specification: {}")
    p.expect(">")
    params = (("elementType", element), ("rows", rows), ("columns", columns), ("scope", scope), ("use", use))
    text = f"!spirv.coopmatrix<{rows}x{columns}x{element}, {scope}, {use}>"
    return DialectType(types.COOPERATIVE_MATRIX, params, text)


@dialect.type_syntax(types.JOINT_MATRIX, until=19)
def read_joint_matrix(p: Reader) -> Type:
    p.expect("<")
    rows, columns = _read_static_sizes(p, 2, "expected rows and columns size")
    element = _read_element(p)
    p.expect(",")
    layout = keyword_case(p, "MatrixLayout", "invalid matrixLayout <id> attribute specification: {}")
    p.expect(",")
    scope = keyword_case(p, "Scope", "invalid scope <id> attribute specification: {}")
    p.expect(">")
    params = (("elementType", element), ("rows", rows), ("columns", columns), ("layout", layout), ("scope", scope))
    return DialectType(types.JOINT_MATRIX, params, f"!spirv.jointmatrix<{rows}x{columns}x{element}, {layout}, {scope}>")


@dialect.type_syntax(types.TENSOR, since=21)
def read_tensor(p: Reader) -> Type:
    p.expect("<")
    start, shape = p.position, None
    if p.accept("*"):
        if not p.match(_times):
            p.expected("'x' in dimension list")
    elif not (shape := p.dimensions()):
        p.fail("arm.tensors do not support rank zero", start, Code.INVALID_TYPE)
    elif 0 in shape:
        p.fail("arm.tensors do not support zero dimensions", start, Code.INVALID_TYPE)
    elif None in shape and any(shape):
        p.fail("arm.tensor shape dimensions must be either fully dynamic or completed shaped", start, Code.INVALID_TYPE)
    element = _read_element(p)
    p.expect(">")
    return types.tensor_of(shape, element)


@dialect.tensor_view(types.TENSOR)
def as_builtin_tensor(type: DialectType) -> TensorType | None:
    return TensorType(type["shape"], type["elementType"]) if type["shape"] and all(type["shape"]) else None


@dialect.type_syntax(types.IMAGE)
def read_image(p: Reader) -> Type:
    p.expect("<")
    params: list[tuple[str, object]] = [("elementType", _read_element(p))]
    for name, enum in _IMAGE_OPERANDS.items():
        p.expect(",")
        params.append((name, keyword_case(p, enum, "unknown attribute: '{}'")))
    p.expect(">")
    return DialectType(types.IMAGE, tuple(params), f"!spirv.image<{comma(value for _, value in params)}>")


@dialect.type_syntax(types.SAMPLED_IMAGE)
def read_sampled_image(p: Reader) -> Type:
    p.expect("<")
    start, image = p.position, p.read_type()
    if types.is_a(image, types.IMAGE):
        if str(image["dim"]) in ("SubpassData", "Buffer"):
            p.fail(f"sampled image Dim must not be SubpassData or Buffer, got {image['dim']}", start, Code.INVALID_TYPE)
    elif not image.is_foreign:
        p.fail(f"sampled image must be composed using image type, got '{image}'", start, Code.INVALID_TYPE)
    p.expect(">")
    return DialectType(types.SAMPLED_IMAGE, (("imageType", image),), f"!spirv.sampled_image<{image}>")


@dialect.type_syntax(types.SAMPLER, since=TRUNK)
def read_sampler(_: Reader) -> Type:
    return DialectType(types.SAMPLER)


@dialect.type_syntax(types.NAMED_BARRIER, since=TRUNK)
def read_named_barrier(_: Reader) -> Type:
    return DialectType(types.NAMED_BARRIER)


@dialect.type_rule(types.STRUCT, since=TRUNK)
def members_are_spirv_types(struct: DialectType) -> str | None:
    """Each member of a struct has one of SPIR-V's types."""

    def is_fit(type: Type) -> bool:
        is_own = isinstance(type, DialectType) and type.name.startswith("spirv.")
        return is_own or types.is_scalar(type) or types.is_composite(type)

    return None if all(map(is_fit, struct["memberTypes"])) else "member type must be a valid SPIR-V type"


@dialect.type_rule(
    types.ARRAY, types.RUNTIME_ARRAY, types.POINTER, types.COOPERATIVE_MATRIX, types.TENSOR, types.IMAGE, since=TRUNK
)
def element_has_an_encoding(container: DialectType) -> str | None:
    """An element is no number that SPIR-V cannot encode, and no vector of such numbers or of just one."""
    element = container["pointeeType" if container.name == types.POINTER else "elementType"]
    if isinstance(element, FloatType) and not types.is_scalar(element):
        return f"only 8/16/32/64-bit float type allowed but found '{element}'"
    if isinstance(element, VectorType) and element.element_count == 1:
        return "SPIR-V does not allow one-element vectors"
    if isinstance(element, VectorType) and not types.is_scalar(element.element):
        return f"vector element type must be a SPIR-V scalar type but found '{element.element}'"
    return None
