"""Image ops, and the image operands that follow them."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.spirv import dialect, types
from mlirls.dialects.spirv.enums import string_case
from mlirls.dialects.spirv.types import component_count, component_type
from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import DialectType, FloatType, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.view import Op, Value

_IMPLICIT_LOD, _EXPLICIT_LOD = "ImplicitLodOpInterface", "ExplicitLodOpInterface"
_WITH_OPERANDS = "SampleImplicitLod SampleProjDrefImplicitLod SampleExplicitLod Fetch DrefGather Read Write"
_MIPMAPPED = ("Dim1D", "Dim2D", "Dim3D", "Cube")
_SIZE_COMPONENTS = {"Dim1D": 1, "Buffer": 1, "Dim2D": 2, "Cube": 2, "Rect": 2, "Dim3D": 3}
_FLAGS, _FLAGS_UNTIL_20 = "image_operands", "imageoperands"

dialect.renamed({_FLAGS: _FLAGS_UNTIL_20}, "spirv.ImageDrefGather", until=20)


@dialect.directive("ImageOperands")
def read_image_operands(p: OpParser) -> Attribute | None:
    if not p.accept("["):
        return None
    flags = string_case(p, "ImageOperands", _FLAGS)
    p.expect("]")
    declared = p.definition.attributes.get(_FLAGS) or p.definition.attributes[_FLAGS_UNTIL_20]
    return p.values.enum_attribute(declared.constraint, flags.number)


def _image_of(op: Op) -> DialectType:
    image = op.operand_types[0]
    return types.as_a(image["imageType"] if types.is_a(image, types.SAMPLED_IMAGE) else image, types.IMAGE)


def _image_allows(op: Op, flag: str) -> Iterator[Problem]:
    if str(_image_of(op)["dim"]) not in _MIPMAPPED:
        message = f"{flag} must only be used with an image type that has a dim operand of 1D, 2D, 3D, or Cube"
        yield op.error(message, _FLAGS, plain=True)


def _bias_fits(op: Op, arguments: list[Value]) -> Iterator[Problem]:
    if not op.has_trait(_IMPLICIT_LOD):
        yield op.error("Bias is only valid with implicit-lod instructions", _FLAGS, plain=True)
    elif not arguments:
        yield op.error("Bias operand requires 1 argument", _FLAGS, plain=True)
    elif not isinstance(arguments[0].type, FloatType):
        yield op.error("Bias must be a floating-point type scalar", arguments[0], plain=True)
    yield from _image_allows(op, "Bias")


def _lod_fits(op: Op, arguments: list[Value]) -> Iterator[Problem]:
    if not op.has_trait(_EXPLICIT_LOD):  # Despite its words, MLIR counts no op as a fetch.
        yield op.error("Lod is only valid with explicit-lod and fetch instructions", _FLAGS, plain=True)
    elif not arguments:
        yield op.error("Lod operand requires 1 argument", _FLAGS, plain=True)
    elif not isinstance(arguments[0].type, FloatType):
        yield op.error("for sampling operations, Lod must be a floating-point type scalar", arguments[0], plain=True)
    yield from _image_allows(op, "Lod")


def _gradients_fit(op: Op, arguments: list[Value]) -> Iterator[Problem]:
    if not op.has_trait(_EXPLICIT_LOD):
        yield op.error("Grad is only valid with explicit-lod instructions", _FLAGS, plain=True)
    if len(arguments) < 2:
        yield op.error("Grad operand requires 2 arguments (scalars or vectors)", _FLAGS, plain=True)
    gradients, is_arrayed = [argument.type for argument in arguments], str(_image_of(op)["arrayedInfo"]) == "Arrayed"
    if not any(all(isinstance(each, kind) for each in gradients) for kind in (VectorType, FloatType)):
        yield op.error("Grad arguments must be a scalar or vector of floating-point type", arguments[0], plain=True)
    if set(map(component_count, gradients)) != {max(component_count(op.type("coordinate")) - is_arrayed, 1)}:
        yield op.error(
            "number of components of each Grad argument must equal the number of components in coordinate, minus the "
            "array layer component, if present",
            arguments[0],
            plain=True,
        )
    if not all(isinstance(component_type(each), FloatType) for each in gradients):
        yield op.error("Grad arguments must be a vector of floating-point type", arguments[0], plain=True)


_ARGUMENTS = (("Bias", 1, _bias_fits), ("Lod", 1, _lod_fits), ("Grad", 2, _gradients_fit))
"""The flags that MLIR supports arguments for, in the order of those arguments, with their number and their rule."""


@dialect.rule(*(f"spirv.Image{name}" for name in _WITH_OPERANDS.split()))
def arguments_fit_the_image_operands(op: Op) -> Iterator[Problem]:
    """Each of `Bias`, `Lod` and `Grad` suits the op and its image and has its arguments, and there are no other
    arguments.
    """
    flags, arguments = op.flags(_FLAGS), op.values("operand_arguments")
    if arguments and not op.has(_FLAGS):
        message = "the Image Operands should encode what operands follow, as per Image Operands"
        yield op.error(message, arguments[0], plain=True)
    if not op.since(21):
        return
    if "Lod" in flags and "Grad" in flags:
        yield op.error("it is invalid to set both the Lod and Grad bits", _FLAGS, plain=True)
    for flag, count, check in _ARGUMENTS:
        if flag in flags:
            yield from check(op, arguments[:count])
            arguments = arguments[count:]
    if arguments:
        yield op.error("too many image operand arguments have been provided", arguments[0], plain=True)


@dialect.rule("spirv.ImageQuerySize")
def size_has_a_component_for_each_dimension(op: Op) -> Iterator[Problem]:
    """The image is of a kind whose size needs no level of detail. The result has a component for each dimension, and
    one more if the image is arrayed.
    """
    image = _image_of(op)
    dim = str(image["dim"])
    if dim not in _SIZE_COMPONENTS:
        message = "the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect"
        yield op.error(message, "image", plain=True)
    if dim in _MIPMAPPED and (str(image["samplingInfo"]), str(image["samplerUseInfo"])) == (
        "SingleSampled",
        "NeedSampler",
    ):
        message = "if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2"
        yield op.error(message, "image", plain=True)
    expected, found = _SIZE_COMPONENTS[dim] + (str(image["arrayedInfo"]) == "Arrayed"), component_count(op.result_type)
    if found != expected:
        message = f"expected the result to have {expected} component(s), but found {found} component(s)"
        yield op.error(message, Part("result_type"), fix=types.resizing_fix(op, expected), plain=True)


@dialect.rule("spirv.SampledImage", since=TRUNK)
def result_wraps_the_image(op: Op) -> Iterator[Problem]:
    """The result is the sampled form of an image that can be sampled."""
    if types.as_a(op.result_type, types.SAMPLED_IMAGE)["imageType"] is not op.type("image"):
        fix = types.result_fix(f"!{types.SAMPLED_IMAGE}<{op.type('image')}>")
        yield types.unmet(op, "type of 'result' wraps the image type of 'image'", Part("result_type"), fix)
    if str(_image_of(op)["samplerUseInfo"]) == "NoSampler":
        message = "the sampled operand of the underlying image must be SamplerUnknown or NeedSampler"
        yield types.unmet(op, message, "image")
